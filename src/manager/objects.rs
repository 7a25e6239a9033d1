//! Manager methods that deal in objects.

use core::ops::{Index, IndexMut};

use super::PoolManager;
use super::error::{InstantiateError, ManagerError};
use super::handle::{PoolHandle, PoolId, PoolKey};
use crate::error::{AcquireError, LookupError};
use crate::handle::Handle;
use crate::pool::Pool;
use crate::recipe::Recipe;

impl<T, R: Recipe<T>> PoolManager<T, R> {
    /// [`Pool::acquire`] on one pool. O(1).
    ///
    /// # Errors
    /// If there is no such pool, or it has nothing to hand out.
    #[inline(always)]
    pub fn acquire<'k>(
        &mut self,
        pool: impl Into<PoolKey<'k>>,
    ) -> Result<(PoolHandle<T>, &mut T), ManagerError> {
        let (id, entry) = self.entry_mut(pool.into())?;
        attribute(id, entry.pool.acquire())
    }

    /// [`Pool::acquire_next`] on one pool, at the same cost.
    ///
    /// # Errors
    /// As [`acquire`](Self::acquire).
    #[inline]
    pub fn acquire_next<'k>(
        &mut self,
        pool: impl Into<PoolKey<'k>>,
    ) -> Result<(PoolHandle<T>, &mut T), ManagerError> {
        let (id, entry) = self.entry_mut(pool.into())?;
        attribute(id, entry.pool.acquire_next())
    }

    /// [`Pool::acquire_kind`] on one pool, at the same cost.
    ///
    /// # Errors
    /// As [`acquire`](Self::acquire), or if the pool has no such kind.
    #[inline]
    pub fn acquire_kind<'k>(
        &mut self,
        pool: impl Into<PoolKey<'k>>,
        kind: usize,
    ) -> Result<(PoolHandle<T>, &mut T), ManagerError> {
        let (id, entry) = self.entry_mut(pool.into())?;
        attribute(id, entry.pool.acquire_kind(kind))
    }

    /// [`Pool::acquire_random`] on one pool. O(1).
    ///
    /// # Errors
    /// As [`acquire`](Self::acquire).
    #[cfg(feature = "rand")]
    #[inline]
    pub fn acquire_random<'k, G: rand::Rng + ?Sized>(
        &mut self,
        pool: impl Into<PoolKey<'k>>,
        rng: &mut G,
    ) -> Result<(PoolHandle<T>, &mut T), ManagerError> {
        let (id, entry) = self.entry_mut(pool.into())?;
        attribute(id, entry.pool.acquire_random(rng))
    }

    /// [`Pool::acquire_random_with`] on one pool. O(1).
    ///
    /// # Errors
    /// As [`acquire`](Self::acquire), or if the answer is out of range.
    #[inline]
    pub fn acquire_random_with<'k>(
        &mut self,
        pool: impl Into<PoolKey<'k>>,
        pick: impl FnMut(u32) -> u32,
    ) -> Result<(PoolHandle<T>, &mut T), ManagerError> {
        let (id, entry) = self.entry_mut(pool.into())?;
        attribute(id, entry.pool.acquire_random_with(pick))
    }

    /// Acquires from the pool named `path`. If there is none yet, `load` supplies the recipe and
    /// the pool is made, with 5 objects; later calls do not load again. O(1), amortised.
    ///
    /// ```
    /// use spawnpool::{PoolManager, Prefab};
    ///
    /// let load = |path: &str| match path {
    ///     "fx/spark" => Ok(Prefab::new(1)),
    ///     "boss/dragon" => Ok(Prefab::new(900).unpooled()),
    ///     _ => Err("no such file"),
    /// };
    /// let mut pools = PoolManager::new();
    /// let (dragon, _) = pools.instantiate("boss/dragon", load)?;
    /// pools.release(dragon); // destroyed, not kept
    /// assert_eq!(pools.pool("boss/dragon")?.capacity(), 0);
    /// assert!(pools.instantiate("fx/sprak", load).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Passes on the loader's error, with nothing changed; otherwise as [`acquire`](Self::acquire).
    pub fn instantiate<E>(
        &mut self,
        path: &str,
        load: impl FnOnce(&str) -> Result<R, E>,
    ) -> Result<(PoolHandle<T>, &mut T), InstantiateError<E>> {
        let id = match self.id(path) {
            Some(id) => id,
            None => {
                let recipe = load(path)
                    .map_err(|cause| InstantiateError::Load { path: path.into(), cause })?;
                self.register_recipe(path.into(), recipe)?
            }
        };
        Ok(self.acquire(id)?)
    }

    #[inline]
    fn owner(&self, handle: PoolHandle<T>) -> Option<&Pool<T, R>> {
        self.entries.get(handle.pool().0).map(|entry| &entry.pool)
    }

    #[inline]
    fn owner_mut(&mut self, handle: PoolHandle<T>) -> Option<&mut Pool<T, R>> {
        self.entries.get_mut(handle.pool().0).map(|entry| &mut entry.pool)
    }

    /// Returns a live object to its own pool. False if `handle` is not live. O(1).
    #[inline(always)]
    pub fn release(&mut self, handle: PoolHandle<T>) -> bool {
        let Some(pool) = self.owner_mut(handle) else { return false };
        pool.release(handle.handle())
    }

    /// [`Pool::release_after`] on the object's own pool, at the same cost.
    ///
    /// # Panics
    /// As `Pool::release_after`.
    #[track_caller]
    pub fn release_after(&mut self, handle: PoolHandle<T>, ticks: u32) -> bool {
        self.owner_mut(handle).is_some_and(|pool| pool.release_after(handle.handle(), ticks))
    }

    /// [`Pool::cancel_release`] on the object's own pool. O(1).
    pub fn cancel_release(&mut self, handle: PoolHandle<T>) -> bool {
        self.owner_mut(handle).is_some_and(|pool| pool.cancel_release(handle.handle()))
    }

    /// [`tick_by(1)`](Self::tick_by), at the same cost.
    pub fn tick(&mut self) -> usize {
        self.tick_by(1)
    }

    /// [`Pool::tick_by`] on every pool. Returns how many objects it released. O(pools), plus the
    /// timers due.
    pub fn tick_by(&mut self, ticks: u32) -> usize {
        self.tick_with(ticks, |_, _| {})
    }

    /// [`Pool::tick_with`] on every pool, one pool after another, at the cost of
    /// [`tick_by`](Self::tick_by).
    ///
    /// ```
    /// let (mut sounds, mut stopped) = (spawnpool::PoolManager::new(), Vec::new());
    /// sounds.register("boom", 0.8)?;
    /// let (boom, _) = sounds.acquire("boom")?;
    /// sounds.release_after(boom, 2);
    /// sounds.tick_with(2, |handle, _volume| stopped.push(handle));
    /// assert_eq!(stopped, [boom]);
    /// # Ok::<(), spawnpool::ManagerError>(())
    /// ```
    pub fn tick_with(
        &mut self,
        ticks: u32,
        mut expired: impl FnMut(PoolHandle<T>, &mut T),
    ) -> usize {
        (self.pools_mut())
            .map(|(id, _, pool)| {
                pool.tick_with(ticks, |handle, object| expired(id.handle(handle), object))
            })
            .sum()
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
    pub fn get_pair_mut(&mut self, a: PoolHandle<T>, b: PoolHandle<T>) -> Option<[&mut T; 2]> {
        if a.pool() == b.pool() {
            return self.owner_mut(a)?.get_disjoint_mut([a.handle(), b.handle()]);
        }
        let [of_a, of_b] = self.disjoint_pools_mut([a.pool(), b.pool()])?;
        Some([of_a.get_mut(a.handle())?, of_b.get_mut(b.handle())?])
    }

    /// Several pools at once, as for bullets against enemies. `None` if an id is stale or comes
    /// twice. O(N²).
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

    /// The live objects of all pools. A sweep of each.
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (PoolHandle<T>, &T)> {
        self.entries.iter().flat_map(|(id, entry)| in_pool(PoolId(id), entry.pool.iter()))
    }

    /// The live objects of all pools. A sweep of each.
    #[inline]
    pub fn iter_mut(&mut self) -> impl DoubleEndedIterator<Item = (PoolHandle<T>, &mut T)> {
        self.entries.iter_mut().flat_map(|(id, entry)| in_pool(PoolId(id), entry.pool.iter_mut()))
    }

    /// The live objects of all pools, without their handles.
    #[inline]
    pub fn values(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.pools().flat_map(|(_, _, pool)| pool.values())
    }

    /// The live objects of all pools, without their handles.
    #[inline]
    pub fn values_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut T> {
        self.pools_mut().flat_map(|(_, _, pool)| pool.values_mut())
    }

    /// The live objects of one pool. A sweep.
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

    /// The live objects of one pool. A sweep.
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

    /// Releases the objects that `keep` rejects, in all pools. A sweep of each.
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(PoolHandle<T>, &mut T) -> bool) {
        for (id, entry) in self.entries.iter_mut() {
            entry.pool.retain(|handle, object| keep(PoolId(id).handle(handle), object));
        }
    }

    /// Releases the objects that `keep` rejects, in one pool. A sweep.
    ///
    /// # Errors
    /// If there is no such pool.
    #[inline]
    pub fn retain_in<'k>(
        &mut self,
        pool: impl Into<PoolKey<'k>>,
        mut keep: impl FnMut(PoolHandle<T>, &mut T) -> bool,
    ) -> Result<(), ManagerError> {
        let (id, entry) = self.entry_mut(pool.into())?;
        entry.pool.retain(|handle, object| keep(id.handle(handle), object));
        Ok(())
    }

    /// [`Pool::recall_all`] on one pool, at the same cost. Returns how many came back.
    ///
    /// # Errors
    /// If there is no such pool.
    pub fn recall<'k>(&mut self, pool: impl Into<PoolKey<'k>>) -> Result<usize, ManagerError> {
        self.pool_mut(pool).map(Pool::recall_all)
    }

    /// [`Pool::recall_all`] on every pool, at that cost each. Returns how many came back.
    pub fn recall_all(&mut self) -> usize {
        self.pools_mut().map(|(_, _, pool)| pool.recall_all()).sum()
    }

    /// [`Pool::recall_with`] on every pool. Returns how many came back.
    ///
    /// ```
    /// let (mut pools, mut score) = (spawnpool::PoolManager::new(), 0);
    /// pools.register("coin", 5)?;
    /// pools.acquire("coin")?;
    /// pools.recall_with(|_, value| score += *value);
    /// assert_eq!((score, pools.len()), (5, 0));
    /// # Ok::<(), spawnpool::ManagerError>(())
    /// ```
    pub fn recall_with(&mut self, mut tidy: impl FnMut(PoolHandle<T>, &mut T)) -> usize {
        (self.pools_mut())
            .map(|(id, _, pool)| pool.recall_with(|handle, object| tidy(id.handle(handle), object)))
            .sum()
    }

    /// [`Pool::rebuild`] on one pool, which keeps its name and id. O(capacity).
    ///
    /// # Errors
    /// If there is no such pool.
    pub fn rebuild<'k>(
        &mut self,
        pool: impl Into<PoolKey<'k>>,
        next: Pool<T, R>,
    ) -> Result<(), ManagerError> {
        // Not a return value yet, which Rust would leak if dropping `next` panicked.
        let found = self.pool_mut(pool);
        let Ok(pool) = found else {
            drop(next);
            return found.map(drop);
        };
        pool.rebuild(next);
        Ok(())
    }
}

#[inline]
fn in_pool<T, V>(
    id: PoolId,
    entries: impl DoubleEndedIterator<Item = (Handle<T>, V)> + ExactSizeIterator,
) -> impl DoubleEndedIterator<Item = (PoolHandle<T>, V)> + ExactSizeIterator {
    entries.map(move |(handle, object)| (id.handle(handle), object))
}

/// Adds the pool's id to a handle or an error.
#[inline(always)]
fn attribute<T>(
    id: PoolId,
    acquired: Result<(Handle<T>, &mut T), AcquireError>,
) -> Result<(PoolHandle<T>, &mut T), ManagerError> {
    match acquired {
        Ok((handle, object)) => Ok((id.handle(handle), object)),
        Err(cause) => Err(ManagerError::Acquire { pool: id, cause }),
    }
}

/// # Panics
/// If the handle is not live, saying why. `get` is the checked twin.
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
/// If the handle is not live, saying why. `get_mut` is the checked twin.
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
