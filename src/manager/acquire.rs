//! Manager methods that start lives.

use super::PoolManager;
use super::error::{InstantiateError, ManagerError};
use super::handle::{PoolHandle, PoolId, PoolKey};
use crate::error::AcquireError;
use crate::handle::Handle;
#[cfg(doc)]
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
