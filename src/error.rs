use core::error::Error;
use core::fmt::{self, Display, Formatter};

use crate::handle::MAX_SLOTS;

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
    /// Its life has ended, and the slot is not live.
    Released,
    /// Its life has ended, and a later life of the slot is live.
    Reused,
    /// Its life goes on without a value: it is detached, or came from `reserve_key`.
    Detached,
    /// The slot has not reached that generation: the handle is forged, is from another container,
    /// or was issued after the snapshot that the container was rolled back to.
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
            Self::Detached => "the handle is detached or reserved, so it has no value",
            Self::NeverIssued => "the handle was never issued by this container",
        })
    }
}

impl Error for LookupError {}

/// A call failed because its handle is not live, or because the container could not grow. Nothing
/// has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UpdateError {
    /// The handle is not live.
    Lookup(LookupError),
    /// The container could not grow.
    Capacity(CapacityError),
}

impl Display for UpdateError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lookup(error) => error.fmt(f),
            Self::Capacity(error) => error.fmt(f),
        }
    }
}

impl Error for UpdateError {}

/// A pool had no object to hand out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AcquireError {
    /// The request would take the pool past its limit.
    Full {
        /// The most objects the pool may have.
        limit: u32,
    },
    /// The closure given to `acquire_random_with` answered outside the range it was asked for.
    BadPick {
        /// What it answered.
        pick: u32,
        /// The end of that range: how many idle objects or shares of weight there were.
        idle: u32,
    },
    /// `acquire_kind` was asked for a kind that the recipe lacks.
    UnknownKind {
        /// The kind it was asked for, or `u32::MAX` for any above that.
        kind: u32,
        /// How many kinds the recipe has.
        kinds: u32,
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
            Self::UnknownKind { kind, kinds } => {
                write!(f, "there is no kind {kind}: the pool's kinds are 0..{kinds}")
            }
            Self::Capacity(error) => error.fmt(f),
        }
    }
}

impl Error for AcquireError {}

/// A mix of prefabs could not be made, or given new weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PrefabError {
    /// The list of prefabs is empty.
    Empty,
    /// Every prefab has weight zero.
    NoWeight,
    /// `set_weights` did not get one weight for each kind.
    WeightCount {
        /// How many weights it got.
        weights: usize,
        /// How many kinds the recipe has.
        kinds: usize,
    },
    /// There is no room for the objects or their kinds.
    Capacity(CapacityError),
}

impl Display for PrefabError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("the list of prefabs is empty"),
            Self::NoWeight => f.write_str("every prefab has weight zero"),
            Self::WeightCount { weights, kinds } => {
                write!(f, "there are {weights} weights for {kinds} kinds")
            }
            Self::Capacity(error) => error.fmt(f),
        }
    }
}

impl Error for PrefabError {}
