//! Manager methods that look up and visit live objects.

use core::ops::{Index, IndexMut};

use super::PoolManager;
use super::error::ManagerError;
use super::handle::{PoolHandle, PoolId, PoolKey};
use crate::error::LookupError;
use crate::handle::Handle;
use crate::pool::Pool;
use crate::recipe::Recipe;

impl<T, R: Recipe<T>> PoolManager<T, R> {
    #[inline]
    fn owner(&self, handle: PoolHandle<T>) -> Option<&Pool<T, R>> {
        self.entries.get(handle.pool().0).map(|entry| &entry.pool)
    }

    #[inline]
    pub(super) fn owner_mut(&mut self, handle: PoolHandle<T>) -> Option<&mut Pool<T, R>> {
        self.entries.get_mut(handle.pool().0).map(|entry| &mut entry.pool)
    }

    /// Whether `handle` is live. O(1).
    #[inline]
    pub fn contains_key(&self, handle: PoolHandle<T>) -> bool {
        self.get(handle).is_some()
    }

    /// The object that `handle` names, if it is live. O(1).
    #[inline]
    pub fn get(&self, handle: PoolHandle<T>) -> Option<&T> {
        self.owner(handle)?.get(handle.handle())
    }

    /// The object that `handle` names, if it is live. O(1).
    #[inline]
    pub fn get_mut(&mut self, handle: PoolHandle<T>) -> Option<&mut T> {
        self.owner_mut(handle)?.get_mut(handle.handle())
    }

    /// Two objects at once, from one pool or two. `None` if either is not live, or they are the
    /// same. O(1).
    ///
    /// ```
    /// let mut health = spawnpool::PoolManager::new();
    /// health.register("vampire", 5)?;
    /// health.register("sheep", 10)?;
    /// let (vampire, sheep) = (health.acquire("vampire")?.0, health.acquire("sheep")?.0);
    /// let [drinker, drained] = health.get_pair_mut(vampire, sheep).unwrap();
    /// *drinker += std::mem::take(drained);
    /// assert_eq!((health[vampire], health[sheep]), (15, 0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn get_pair_mut(&mut self, a: PoolHandle<T>, b: PoolHandle<T>) -> Option<[&mut T; 2]> {
        if a.pool() == b.pool() {
            return self.owner_mut(a)?.get_disjoint_mut([a.handle(), b.handle()]);
        }
        let [of_a, of_b] = self.disjoint_pools_mut([a.pool(), b.pool()])?;
        Some([of_a.get_mut(a.handle())?, of_b.get_mut(b.handle())?])
    }

    /// Borrows several pools mutably at once, for example to test bullets against enemies. `None`
    /// if an id is stale or comes twice. O(N²).
    ///
    /// ```
    /// let mut positions = spawnpool::PoolManager::new();
    /// let ids = [positions.register("bullet", 7)?, positions.register("bat", 7)?];
    /// let [bullets, bats] = positions.disjoint_pools_mut(ids).unwrap();
    /// bullets.acquire()?;
    /// bats.acquire()?;
    /// bats.retain(|_, bat| !bullets.values().any(|bullet| bullet == bat));
    /// assert!(bats.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn disjoint_pools_mut<const N: usize>(
        &mut self,
        ids: [PoolId; N],
    ) -> Option<[&mut Pool<T, R>; N]> {
        Some(self.entries.get_disjoint_mut(ids.map(|id| id.0))?.map(|entry| &mut entry.pool))
    }

    /// How many objects are live, in all pools. O(pools).
    pub fn len(&self) -> usize {
        self.pools().map(|(_, _, pool)| pool.len()).sum()
    }

    /// Whether no object is live. O(pools).
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Visits the live objects of all pools with their handles, pool by pool, and skips empty slots
    /// 64 at a time.
    ///
    /// ```
    /// let mut health = spawnpool::PoolManager::new();
    /// health.register("ogre", 90)?;
    /// health.register("bat", 10)?;
    /// let (_ogre, bat) = (health.acquire("ogre")?.0, health.acquire("bat")?.0);
    /// assert_eq!(health.iter().min_by_key(|&(_, points)| points), Some((bat, &10)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (PoolHandle<T>, &T)> {
        self.entries.iter().flat_map(|(id, entry)| in_pool(PoolId(id), entry.pool.iter()))
    }

    /// Like [`iter`](Self::iter), with mutable objects.
    #[inline]
    pub fn iter_mut(&mut self) -> impl DoubleEndedIterator<Item = (PoolHandle<T>, &mut T)> {
        self.entries.iter_mut().flat_map(|(id, entry)| in_pool(PoolId(id), entry.pool.iter_mut()))
    }

    /// Like [`iter`](Self::iter), without the handles.
    #[inline]
    pub fn values(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.pools().flat_map(|(_, _, pool)| pool.values())
    }

    /// Like [`iter_mut`](Self::iter_mut), without the handles.
    ///
    /// ```
    /// let mut heights = spawnpool::PoolManager::new();
    /// heights.register("leaf", 3.0)?;
    /// let (leaf, _) = heights.acquire("leaf")?;
    /// heights.values_mut().for_each(|height| *height -= 0.5);
    /// assert_eq!(heights[leaf], 2.5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn values_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut T> {
        self.pools_mut().flat_map(|(_, _, pool)| pool.values_mut())
    }

    /// Visits the live objects of one pool with their handles, and skips empty slots 64 at a time.
    ///
    /// ```
    /// let mut pools = spawnpool::PoolManager::new();
    /// pools.register("bat", 10)?;
    /// pools.register("ogre", 90)?;
    /// let (bat, _ogre) = (pools.acquire("bat")?.0, pools.acquire("ogre")?.0);
    /// assert!(pools.iter_in("bat")?.eq([(bat, &10)]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such pool.
    #[inline]
    pub fn iter_in<'k>(
        &self,
        pool: impl Into<PoolKey<'k>>,
    ) -> Result<
        impl DoubleEndedIterator<Item = (PoolHandle<T>, &T)> + ExactSizeIterator,
        ManagerError,
    > {
        self.entry(pool.into()).map(|(id, entry)| in_pool(id, entry.pool.iter()))
    }

    /// Like [`iter_in`](Self::iter_in), with mutable objects.
    ///
    /// ```
    /// let mut health = spawnpool::PoolManager::new();
    /// health.register("troll", 50)?;
    /// let (troll, _) = health.acquire("troll")?;
    /// health.iter_mut_in("troll")?.for_each(|(_, points)| *points += 1);
    /// assert_eq!(health[troll], 51);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such pool.
    #[inline]
    pub fn iter_mut_in<'k>(
        &mut self,
        pool: impl Into<PoolKey<'k>>,
    ) -> Result<
        impl DoubleEndedIterator<Item = (PoolHandle<T>, &mut T)> + ExactSizeIterator,
        ManagerError,
    > {
        self.entry_mut(pool.into()).map(|(id, entry)| in_pool(id, entry.pool.iter_mut()))
    }
}

#[inline]
fn in_pool<T, V>(
    id: PoolId,
    entries: impl DoubleEndedIterator<Item = (Handle<T>, V)> + ExactSizeIterator,
) -> impl DoubleEndedIterator<Item = (PoolHandle<T>, V)> + ExactSizeIterator {
    entries.map(move |(handle, object)| (id.handle(handle), object))
}

/// # Panics
/// If the handle is not live, saying why. `get` gives `None` instead.
impl<T, R: Recipe<T>> Index<PoolHandle<T>> for PoolManager<T, R> {
    type Output = T;

    #[inline]
    #[track_caller]
    fn index(&self, handle: PoolHandle<T>) -> &T {
        let Some(pool) = self.owner(handle) else { pool_is_gone(handle) };
        &pool[handle.handle()]
    }
}

/// # Panics
/// If the handle is not live, saying why. `get_mut` gives `None` instead.
impl<T, R: Recipe<T>> IndexMut<PoolHandle<T>> for PoolManager<T, R> {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, handle: PoolHandle<T>) -> &mut T {
        let Some(pool) = self.owner_mut(handle) else { pool_is_gone(handle) };
        &mut pool[handle.handle()]
    }
}

#[cold]
#[track_caller]
fn pool_is_gone<T>(handle: PoolHandle<T>) -> ! {
    if handle.is_null() {
        LookupError::Null.panic(handle);
    }
    panic!("cannot look up {handle:?}: {}", ManagerError::UnknownId(handle.pool()))
}
