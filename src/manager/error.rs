use alloc::string::String;
use core::error::Error;
use core::fmt::{self, Display, Formatter};

use super::handle::PoolId;
use crate::error::{AcquireError, CapacityError};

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
