//! Manager methods that end lives.

use super::PoolManager;
use super::error::ManagerError;
use super::handle::{PoolHandle, PoolId, PoolKey};
use crate::pool::Pool;
use crate::recipe::Recipe;

impl<T, R: Recipe<T>> PoolManager<T, R> {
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
