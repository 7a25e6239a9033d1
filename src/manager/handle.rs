use alloc::string::String;
use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};

use crate::handle::Handle;

/// Names a pool in its [`PoolManager`](crate::PoolManager), without the cost of hashing a name.
///
/// It goes stale when the pool is removed, even if the name is registered again. The `Default`
/// names no pool.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PoolId(pub(crate) Handle<PoolId>);

impl PoolId {
    /// Turns a handle from this pool into one that the manager takes. It cannot check that the
    /// handle came from this pool. O(1).
    ///
    /// ```
    /// let mut pools = spawnpool::PoolManager::new();
    /// let bats = pools.register("bat", 10)?;
    /// let (bat, _) = pools.pool_mut(bats)?.acquire()?;
    /// assert_eq!(pools[bats.handle(bat)], 10);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub const fn handle<T>(self, handle: Handle<T>) -> PoolHandle<T> {
        PoolHandle { pool: self, handle }
    }
}

impl fmt::Debug for PoolId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A [`Handle`] that knows its pool. It is 16 bytes, also inside an `Option`, and is `Copy`, `Eq`,
/// `Ord`, `Hash`, `Send` and `Sync` whatever `T` is. Every method is O(1).
pub struct PoolHandle<T> {
    pool: PoolId,
    handle: Handle<T>,
}

impl<T> PoolHandle<T> {
    /// The handle that names nothing in any manager. It is also the `Default`.
    pub const fn null() -> Self {
        PoolId(Handle::null()).handle(Handle::null())
    }

    /// Whether this is the [`null`](Self::null) handle.
    pub const fn is_null(self) -> bool {
        self.handle.is_null()
    }

    /// The pool that the object belongs to.
    ///
    /// ```
    /// let mut pools = spawnpool::PoolManager::new();
    /// pools.register("bat", 10)?;
    /// let (bat, _) = pools.acquire("bat")?;
    /// assert_eq!(pools.name(bat.pool()), Some("bat"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub const fn pool(self) -> PoolId {
        self.pool
    }

    /// The object's handle within its pool, for calling that pool's own methods.
    ///
    /// **Do not use it as the key of a side table that covers several pools.** Each pool numbers
    /// its slots from 0, so objects of different pools can have equal handles, and would share one
    /// entry. Key a `HashMap` by the whole `PoolHandle`, or keep one
    /// [`SecondaryMap`](crate::SecondaryMap) for each pool.
    ///
    /// ```
    /// let mut pools = spawnpool::PoolManager::new();
    /// pools.register("bat", 10)?;
    /// pools.register("ogre", 90)?;
    /// let (bat, ogre) = (pools.acquire("bat")?.0, pools.acquire("ogre")?.0);
    /// assert_eq!(bat.handle(), ogre.handle()); // two objects, one key
    ///
    /// let names = std::collections::HashMap::from([(bat, "Flap"), (ogre, "Grim")]);
    /// assert_eq!(names[&bat], "Flap");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub const fn handle(self) -> Handle<T> {
        self.handle
    }

    #[inline]
    fn parts(self) -> (PoolId, Handle<T>) {
        (self.pool, self.handle)
    }
}

// Written out because the derives would put bounds on `T`.

impl<T> Clone for PoolHandle<T> {
    #[inline]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for PoolHandle<T> {}

impl<T> Default for PoolHandle<T> {
    fn default() -> Self {
        Self::null()
    }
}

impl<T> PartialEq for PoolHandle<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl<T> Eq for PoolHandle<T> {}

impl<T> PartialOrd for PoolHandle<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for PoolHandle<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.parts().cmp(&other.parts())
    }
}

impl<T> Hash for PoolHandle<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.parts().hash(state);
    }
}

/// Prints as `0v1/3v1`: the pool, then the object.
impl<T> fmt::Debug for PoolHandle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}/{:?}", self.pool, self.handle)
    }
}

/// A pool's name or its [`PoolId`]. Where a method takes `impl Into<PoolKey>`, pass either.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PoolKey<'a> {
    /// Costs one hash lookup.
    Name(&'a str),
    /// Costs one generation check.
    Id(PoolId),
}

impl<'a> From<&'a str> for PoolKey<'a> {
    #[inline]
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

impl<'a> From<&'a String> for PoolKey<'a> {
    #[inline]
    fn from(name: &'a String) -> Self {
        Self::Name(name)
    }
}

impl From<PoolId> for PoolKey<'_> {
    #[inline]
    fn from(id: PoolId) -> Self {
        Self::Id(id)
    }
}
