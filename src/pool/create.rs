//! Making and configuring a pool.

use super::Pool;
use super::engine::Engine;
use crate::recipe::FromFn;
use crate::slots::SlotQueue;
use crate::{CapacityError, MAX_SLOTS, Prefab, PrefabError, Recipe};

impl<T: Clone> Pool<T> {
    /// A pool of clones of `prefab`, `count` of them built now. O(count).
    ///
    /// A reset is `clone_from`, which a derived `Clone` does not forward to its fields. If `T`
    /// owns buffers, write `clone_from` by hand or use [`from_fn`](Pool::from_fn); otherwise each
    /// acquire allocates.
    ///
    /// # Panics
    /// Where [`prewarm`](Self::prewarm) fails; pass 0 and call that to get an error instead.
    #[track_caller]
    pub fn from_prefab(prefab: T, count: usize) -> Self {
        Self::from_recipe(Prefab::new(prefab), count)
    }

    /// A pool with an even mix of `prefabs`. It builds `count` objects now, or one of each if that
    /// is more. O(count log kinds). For an uneven mix, see [`Prefab::weighted`].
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
    /// # Panics
    /// Where [`prewarm`](Self::prewarm) fails; pass 0 and call that to get an error instead.
    #[track_caller]
    pub fn from_fn(build: Build, reset: Reset, count: usize) -> Self {
        Self::from_recipe(FromFn::new(build, reset), count)
    }
}

impl<T, R: Recipe<T>> Pool<T, R> {
    /// A pool that follows `recipe`. It builds `count` objects now; unless that is 0, at least one
    /// of each kind. O(count).
    ///
    /// # Panics
    /// Where [`prewarm`](Self::prewarm) fails; pass 0 and call that to get an error instead.
    #[track_caller]
    pub fn from_recipe(recipe: R, count: usize) -> Self {
        match Self::try_from_recipe(recipe, count) {
            Ok(pool) => pool,
            Err(error) => error.panic(),
        }
    }

    pub(crate) fn try_from_recipe(recipe: R, count: usize) -> Result<Self, CapacityError> {
        let mut pool = Self::from_engine(Engine::new(recipe));
        if count > 0 {
            pool.prewarm(count.max(pool.engine.books.mix.kind_count()))?;
        }
        Ok(pool)
    }
}

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    /// Caps the number of objects. An acquire fails when that many are live. Idle objects over the
    /// limit are destroyed now, which is O(capacity); live ones are left alone.
    #[must_use]
    pub fn with_limit(mut self, limit: usize) -> Self {
        self.engine.books.ages = None;
        self.engine.books.limit = limit.min(MAX_SLOTS);
        if self.capacity() > limit {
            self.trim(limit.saturating_sub(self.len()));
        }
        self.engine.books.review(self.engine.store.slots().usable_len());
        self
    }

    /// Like [`with_limit`](Self::with_limit), but an acquire at the limit releases the oldest live
    /// object and reuses it, in O(1). For decals and audio voices. O(capacity), and 8 bytes a slot.
    ///
    /// ```
    /// let mut decals = spawnpool::Pool::from_prefab("scorch", 2).with_recycling(2);
    /// let (oldest, _) = decals.acquire()?;
    /// decals.acquire()?;
    /// decals.acquire()?;
    /// assert!(decals.len() == 2 && !decals.contains_key(oldest));
    /// # Ok::<(), spawnpool::AcquireError>(())
    /// ```
    ///
    /// # Panics
    /// If that memory is not there. A pool with no objects yet needs none.
    #[must_use]
    #[track_caller]
    pub fn with_recycling(mut self, limit: usize) -> Self {
        let known_ages = self.engine.books.ages.take();
        let mut pool = self.with_limit(limit);
        let Engine { store, books, .. } = &mut pool.engine;
        books.ages = Some(known_ages.unwrap_or_else(|| {
            let mut ages = SlotQueue::new();
            ages.try_reserve(store.storage()).unwrap_or_else(|error| error.panic());
            store.slots().live_slots().for_each(|slot| ages.push(slot));
            ages
        }));
        books.review(store.slots().usable_len());
        pool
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
        Pool::from_engine(self.engine)
    }
}
