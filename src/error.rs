use alloc::string::String;
use core::error::Error;
use core::fmt::{self, Display, Formatter};

use crate::{MAX_SLOTS, PoolId};

/// A container could not grow. Its contents are untouched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CapacityError {
    /// It would need more than [`MAX_SLOTS`] slots.
    TooManySlots,
    /// The allocator refused the memory.
    OutOfMemory,
}

impl CapacityError {
    /// How the std-style growth methods report the error.
    #[cold]
    #[track_caller]
    pub(crate) fn panic(self) -> ! {
        panic!("{self}")
    }
}

impl From<alloc::collections::TryReserveError> for CapacityError {
    fn from(_: alloc::collections::TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

impl Display for CapacityError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooManySlots => write!(f, "a container holds at most {MAX_SLOTS} slots"),
            Self::OutOfMemory => f.write_str("not enough memory for more slots"),
        }
    }
}

impl Error for CapacityError {}

/// Why a handle names nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LookupError {
    /// It is the null handle.
    Null,
    /// The container has no slot with that index.
    OutOfRange,
    /// Its object is gone and the slot is empty.
    Released,
    /// Its object is gone and the slot holds a newer one.
    Reused,
    /// The slot has not reached that generation: the handle is forged, is from another container,
    /// or is from a future that was rolled back.
    NeverIssued,
}

impl LookupError {
    /// How `Index` reports the error.
    #[cold]
    #[track_caller]
    pub(crate) fn panic(self, handle: impl fmt::Debug) -> ! {
        panic!("cannot look up {handle:?}: {self}")
    }
}

impl Display for LookupError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Null => "the handle is null",
            Self::OutOfRange => "the handle's index is out of range",
            Self::Released => "the handle is stale: its object was released",
            Self::Reused => "the handle is stale: its slot holds a newer object",
            Self::NeverIssued => "the handle was never issued by this container",
        })
    }
}

impl Error for LookupError {}

/// A pool had no object to hand out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AcquireError {
    /// The request would take the pool past its limit.
    Full {
        /// The most objects the pool may have.
        limit: u32,
    },
    /// The closure given to `acquire_random_with` answered outside `0..idle`.
    BadPick {
        /// What it answered.
        pick: u32,
        /// How many objects there were to pick from.
        idle: u32,
    },
    /// The pool could not grow.
    Capacity(CapacityError),
}

impl From<CapacityError> for AcquireError {
    fn from(error: CapacityError) -> Self {
        Self::Capacity(error)
    }
}

impl Display for AcquireError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Full { limit } => write!(f, "the pool is full: its limit is {limit}"),
            Self::BadPick { pick, idle } => write!(f, "random pick {pick} is outside 0..{idle}"),
            Self::Capacity(error) => error.fmt(f),
        }
    }
}

impl Error for AcquireError {}

/// A mix of prefabs could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PrefabError {
    /// The list of prefabs is empty.
    Empty,
    /// Every prefab has weight zero.
    NoWeight,
    /// There is no room for the objects to prewarm.
    Capacity(CapacityError),
}

impl Display for PrefabError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("the list of prefabs is empty"),
            Self::NoWeight => f.write_str("every prefab has weight zero"),
            Self::Capacity(error) => error.fmt(f),
        }
    }
}

impl Error for PrefabError {}

/// A [`PoolManager`](crate::PoolManager) refused a call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ManagerError {
    /// No pool has this name.
    UnknownName(String),
    /// The pool with this id was removed, or belongs to another manager.
    UnknownId(PoolId),
    /// A pool has this name already.
    DuplicateName(String),
    /// The pool had no object to hand out.
    Acquire {
        /// The pool, by id: a full pool is routine, and copying its name would allocate.
        pool: PoolId,
        /// Why not.
        cause: AcquireError,
    },
    /// There is no room for another pool.
    Capacity(CapacityError),
}

impl Display for ManagerError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownName(name) => write!(f, "no pool is named {name:?}"),
            Self::UnknownId(id) => write!(f, "no pool has the id {id:?}"),
            Self::DuplicateName(name) => write!(f, "a pool named {name:?} is already registered"),
            Self::Acquire { pool, cause } => write!(f, "pool {pool:?}: {cause}"),
            Self::Capacity(error) => error.fmt(f),
        }
    }
}

impl Error for ManagerError {}

/// [`PoolManager::instantiate`](crate::PoolManager::instantiate) failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InstantiateError<E> {
    /// The loader failed, and the manager is unchanged.
    Load {
        /// The path it was asked for.
        path: String,
        /// The loader's own error.
        cause: E,
    },
    /// The pool could not be made, or had no object to hand out.
    Manager(ManagerError),
}

impl<E> From<ManagerError> for InstantiateError<E> {
    fn from(error: ManagerError) -> Self {
        Self::Manager(error)
    }
}

impl<E: Display> Display for InstantiateError<E> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Load { path, cause } => write!(f, "cannot load prefab {path:?}: {cause}"),
            Self::Manager(error) => error.fmt(f),
        }
    }
}

impl<E: fmt::Debug + Display> Error for InstantiateError<E> {}
