//! Making and configuring a pool.

use core::marker::PhantomData;

use super::Pool;
use super::parts::Parts;
use crate::error::{CapacityError, PrefabError};
use crate::handle::MAX_SLOTS;
use crate::recipe::{FromFn, Prefab, Recipe};
use crate::store::PoolStore;

impl<T: Clone> Pool<T> {
    /// A pool of clones of `prefab`, `count` of them built now. O(count).
    ///
    /// A reset is `clone_from`, which a derived `Clone` does not forward to its fields. If `T`
    /// owns buffers, write `clone_from` by hand or use [`from_fn`](Pool::from_fn); otherwise each
    /// acquire allocates.
    ///
    /// ```
    /// #[derive(Clone)]
    /// struct Bullet { speed: f32 }
    ///
    /// let mut bullets = spawnpool::Pool::from_prefab(Bullet { speed: 4.0 }, 64);
    /// let (shot, bullet) = bullets.acquire()?;
    /// bullet.speed = 9.0;
    /// bullets.release(shot);
    /// assert_eq!(bullets.acquire()?.1.speed, 4.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    /// If there is no room for `count` objects. To get an error instead, pass 0 and then call
    /// [`prewarm`](Self::prewarm).
    #[track_caller]
    pub fn from_prefab(prefab: T, count: usize) -> Self {
        Self::from_recipe(Prefab::new(prefab), count)
    }

    /// A pool with a mix of `prefabs` that spawn equally often. It builds `count` objects now, or
    /// one of each kind if that is more. O(count + kinds). For other odds, see
    /// [`Prefab::weighted`].
    ///
    /// ```
    /// let mut enemies = spawnpool::Pool::from_prefabs(["bat", "imp"], 10)?;
    /// let (first, second) = (enemies.acquire()?.0, enemies.acquire()?.0);
    /// assert_ne!(enemies[first], enemies[second]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If `prefabs` is empty, or there is no room for `count` objects.
    pub fn from_prefabs(
        prefabs: impl IntoIterator<Item = T>,
        count: usize,
    ) -> Result<Self, PrefabError> {
        Self::try_from_recipe(Prefab::mix(prefabs)?, count.max(1)).map_err(PrefabError::Capacity)
    }
}

impl<T, Build: FnMut() -> T, Reset: FnMut(&mut T)> Pool<T, FromFn<Build, Reset>> {
    /// A pool whose objects come from `build`, `count` of them now, and pass through `reset` at
    /// each acquire. O(count). To name the type, see [`FnPool`](crate::FnPool).
    ///
    /// ```
    /// let mut paths = spawnpool::Pool::from_fn(|| Vec::<u32>::with_capacity(256), Vec::clear, 8);
    /// let (_, path) = paths.acquire()?;
    /// assert!(path.is_empty() && path.capacity() >= 256);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    /// If there is no room for `count` objects. To get an error instead, pass 0 and then call
    /// [`prewarm`](Self::prewarm).
    #[track_caller]
    pub fn from_fn(build: Build, reset: Reset, count: usize) -> Self {
        Self::from_recipe(FromFn::new(build, reset), count)
    }
}

impl<T, R: Recipe<T>> Pool<T, R> {
    /// A pool that follows `recipe`. It builds `count` objects now, or one of each kind that has
    /// weight if that is more. If `count` is 0 or the recipe is unpooled, it builds none.
    /// O(count + kinds).
    ///
    /// ```
    /// use spawnpool::{Pool, Prefab};
    ///
    /// let enemies = Pool::from_recipe(Prefab::weighted([("bat", 70), ("imp", 30)])?, 16);
    /// assert_eq!((enemies.idle_len(), enemies.weights()), (16, &[70, 30][..]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    /// If there is no room for `count` objects. To get an error instead, pass 0 and then call
    /// [`prewarm`](Self::prewarm).
    #[track_caller]
    pub fn from_recipe(recipe: R, count: usize) -> Self {
        match Self::try_from_recipe(recipe, count) {
            Ok(pool) => pool,
            Err(error) => error.panic(),
        }
    }

    pub(crate) fn try_from_recipe(recipe: R, count: usize) -> Result<Self, CapacityError> {
        let parts = Parts::new(recipe.is_pooled());
        let mut pool = Self { store: PoolStore::new(), recipe, parts, tag: PhantomData };
        pool.read_weights()?;
        if count > 0 && pool.parts.pooled {
            pool.build_first(count)?;
        }
        Ok(pool)
    }
}

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    /// Caps the number of objects. An acquire fails when that many are live, unless the pool
    /// [recycles](Self::with_recycling). Idle objects over the limit are destroyed now, which is
    /// O(capacity); live ones are left alone.
    ///
    /// ```
    /// let mut mines = spawnpool::Pool::from_prefab("mine", 0).with_limit(1);
    /// assert!(mines.acquire().is_ok() && mines.acquire().is_err());
    /// ```
    #[must_use]
    pub fn with_limit(mut self, limit: usize) -> Self {
        self.parts.edit().limit = limit.min(MAX_SLOTS);
        if self.capacity() > limit {
            self.trim(limit.saturating_sub(self.len()));
        }
        self
    }

    /// Changes the handle type to `Handle<NewTag>`, to keep apart two pools of one `T`. O(1).
    ///
    /// ```
    /// # use spawnpool::{Handle, Pool};
    /// struct Hostile;
    /// let mut shots = Pool::from_prefab(0.0, 8).with_tag::<Hostile>();
    /// let shot: Handle<Hostile> = shots.acquire()?.0;
    /// # Ok::<(), spawnpool::AcquireError>(())
    /// ```
    pub fn with_tag<NewTag>(self) -> Pool<T, R, NewTag> {
        Pool { store: self.store, recipe: self.recipe, parts: self.parts, tag: PhantomData }
    }
}
