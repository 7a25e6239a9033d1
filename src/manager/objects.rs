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
    /// Calls [`Pool::acquire`] on the pool with this name or id, at the same cost.
    ///
    /// ```
    /// let mut pools = spawnpool::PoolManager::new();
    /// let bats = pools.register("bat", 10)?;
    /// let (by_name, _) = pools.acquire("bat")?;
    /// let (by_id, health) = pools.acquire(bats)?;
    /// *health += 5;
    /// assert_eq!((pools[by_name], pools[by_id]), (10, 15));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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

    /// Calls [`Pool::acquire_next`] on one pool, at the same cost: its objects take turns.
    ///
    /// ```
    /// let mut sounds = spawnpool::PoolManager::new();
    /// sounds.register("step", 0.5)?;
    /// let (first, _) = sounds.acquire_next("step")?;
    /// sounds.release(first);
    /// let (second, _) = sounds.acquire_next("step")?;
    /// assert_ne!(first.handle().index(), second.handle().index());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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

    /// Calls [`Pool::acquire_kind`] on one pool, at the same cost.
    ///
    /// ```
    /// use spawnpool::{Pool, PoolManager};
    ///
    /// let mut pools = PoolManager::new();
    /// pools.register_pool("cave", Pool::from_prefabs(["bat", "ogre"], 8)?)?;
    /// assert_eq!(*pools.acquire_kind("cave", 1)?.1, "ogre");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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

    /// Calls [`Pool::acquire_random`] on one pool, at the same cost.
    ///
    /// ```
    /// use spawnpool::{Pool, PoolManager};
    ///
    /// let mut pools = PoolManager::new();
    /// pools.register_pool("loot", Pool::from_prefabs(["coin", "gem"], 8)?)?;
    /// let (_, item) = pools.acquire_random("loot", &mut rand::rng())?;
    /// assert!(matches!(*item, "coin" | "gem"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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

    /// Calls [`Pool::acquire_random_with`] on one pool, at the same cost. `pick(n)` answers with a
    /// number in `0..n`.
    ///
    /// ```
    /// let mut pools = spawnpool::PoolManager::new();
    /// pools.register("bat", 10)?;
    /// let roll = 0x9e37_79b9_u32; // from your own generator
    /// assert!(pools.acquire_random_with("bat", |sides| roll % sides).is_ok());
    /// assert!(pools.acquire_random_with("bat", |sides| sides).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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

    /// Acquires from the pool named `path`. If there is none yet, `load` supplies the recipe, and
    /// the pool is made as by [`Pool::from_recipe`] with a count of 5. Later calls do not load
    /// again, and cost what [`acquire`](Self::acquire) does.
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
    ///
    /// ```
    /// let mut pools = spawnpool::PoolManager::new();
    /// pools.register("bat", 10)?;
    /// let (bat, _) = pools.acquire("bat")?;
    /// assert!(pools.release(bat));
    /// assert!(!pools.release(bat)); // a second release does no harm
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn release(&mut self, handle: PoolHandle<T>) -> bool {
        let Some(pool) = self.owner_mut(handle) else { return false };
        pool.release(handle.handle())
    }

    /// Calls [`Pool::release_after`] on the object's own pool, at the same cost. False if `handle`
    /// is not live.
    ///
    /// ```
    /// let mut pools = spawnpool::PoolManager::new();
    /// pools.register("spark", 1.0)?;
    /// let (spark, _) = pools.acquire("spark")?;
    /// pools.release_after(spark, 2);
    /// assert_eq!([pools.tick(), pools.tick()], [0, 1]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    /// As [`Pool::release_after`].
    #[track_caller]
    pub fn release_after(&mut self, handle: PoolHandle<T>, ticks: u32) -> bool {
        self.owner_mut(handle).is_some_and(|pool| pool.release_after(handle.handle(), ticks))
    }

    /// Cancels a live object's timer, and says whether it had one. O(1).
    ///
    /// ```
    /// let mut pools = spawnpool::PoolManager::new();
    /// pools.register("coin", 5)?;
    /// let (coin, _) = pools.acquire("coin")?;
    /// pools.release_after(coin, 600);
    /// assert!(pools.cancel_release(coin));
    /// assert_eq!(pools.tick_by(600), 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cancel_release(&mut self, handle: PoolHandle<T>) -> bool {
        self.owner_mut(handle).is_some_and(|pool| pool.cancel_release(handle.handle()))
    }

    /// Lets one tick pass in every pool, and returns how many objects that released. O(pools), plus
    /// O(1) for each timer due.
    pub fn tick(&mut self) -> usize {
        self.tick_by(1)
    }

    /// Lets `ticks` ticks pass in every pool, and returns how many objects that released. O(pools),
    /// plus O(1) for each timer due.
    ///
    /// ```
    /// let mut pools = spawnpool::PoolManager::new();
    /// pools.register("smoke", 1.0)?;
    /// let (smoke, _) = pools.acquire("smoke")?;
    /// pools.release_after(smoke, 20); // here a tick is a millisecond
    /// assert_eq!([pools.tick_by(16), pools.tick_by(16)], [0, 1]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn tick_by(&mut self, ticks: u32) -> usize {
        self.tick_with(ticks, |_, _| {})
    }

    /// Like [`tick_by`](Self::tick_by), and shows each object to `expired` just before it is
    /// released. It finishes one pool before it starts the next. The same cost.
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

    /// Releases the objects that `keep` rejects, in all pools. Visits every live object, and skips
    /// empty slots 64 at a time.
    ///
    /// ```
    /// let mut fuses = spawnpool::PoolManager::new();
    /// fuses.register("cracker", 1)?;
    /// fuses.register("bomb", 3)?;
    /// let (cracker, bomb) = (fuses.acquire("cracker")?.0, fuses.acquire("bomb")?.0);
    /// fuses.retain(|_, ticks| { *ticks -= 1; *ticks > 0 });
    /// assert_eq!((fuses.get(cracker), fuses.get(bomb)), (None, Some(&2)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(PoolHandle<T>, &mut T) -> bool) {
        for (id, entry) in self.entries.iter_mut() {
            entry.pool.retain(|handle, object| keep(PoolId(id).handle(handle), object));
        }
    }

    /// Like [`retain`](Self::retain), in one pool.
    ///
    /// ```
    /// let mut heights = spawnpool::PoolManager::new();
    /// heights.register("rain", 1)?;
    /// heights.acquire("rain")?;
    /// heights.retain_in("rain", |_, height| { *height -= 1; *height > 0 })?;
    /// assert!(heights.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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

    /// Releases every live object of one pool, and returns how many there were. It costs what
    /// [`Pool::recall_all`] does.
    ///
    /// ```
    /// let mut pools = spawnpool::PoolManager::new();
    /// pools.register("bullet", 1)?;
    /// pools.register("bat", 10)?;
    /// pools.acquire("bullet")?;
    /// pools.acquire("bat")?;
    /// assert_eq!((pools.recall("bullet")?, pools.len()), (1, 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such pool.
    pub fn recall<'k>(&mut self, pool: impl Into<PoolKey<'k>>) -> Result<usize, ManagerError> {
        self.pool_mut(pool).map(Pool::recall_all)
    }

    /// Releases every live object of every pool, and returns how many there were. For each pool it
    /// costs what [`Pool::recall_all`] does.
    pub fn recall_all(&mut self) -> usize {
        self.pools_mut().map(|(_, _, pool)| pool.recall_all()).sum()
    }

    /// Like [`recall_all`](Self::recall_all), but visits every live object, and shows it to `tidy`
    /// before any release hook.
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

    /// Replaces one pool with `next`, as [`Pool::rebuild`] does: its live objects are released, and
    /// their handles stay stale. The name and id stay. O(capacity).
    ///
    /// ```
    /// use spawnpool::{Pool, PoolManager};
    ///
    /// let mut pools = PoolManager::new();
    /// let bats = pools.register("bat", 10)?;
    /// let (veteran, _) = pools.acquire(bats)?;
    /// pools.rebuild(bats, Pool::from_prefab(25, 100))?;
    /// assert_eq!(*pools.acquire(bats)?.1, 25);
    /// assert_eq!(pools.get(veteran), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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
