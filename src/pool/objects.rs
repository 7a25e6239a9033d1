//! Building and destroying objects.

use core::mem;

use scopeguard::guard;

use super::Pool;
use super::parts::{Parts, Pick};
use crate::error::CapacityError;
use crate::handle::MAX_SLOTS;
use crate::recipe::Recipe;
use crate::slots::grown_storage;
use crate::store::PoolStore;

/// A rule for what storage becomes when it must grow by some slots.
type Growth = fn(usize, usize) -> Result<usize, CapacityError>;

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    /// Builds up to `count` more idle objects, stopping at the limit, and returns how many it
    /// built. Each is O(1), amortised, or O(kinds) in a mix. Call it with a small count each frame
    /// to spread the cost:
    ///
    /// ```
    /// let mut bullets = spawnpool::Pool::from_prefab([0u8; 64], 0).with_limit(250);
    /// let mut frames = 0;
    /// while bullets.prewarm(100)? > 0 {
    ///     frames += 1;
    /// }
    /// assert_eq!((frames, bullets.idle_len()), (3, 250));
    /// # Ok::<(), spawnpool::CapacityError>(())
    /// ```
    ///
    /// An unpooled pool builds nothing.
    ///
    /// # Errors
    /// If that takes more than [`MAX_SLOTS`](crate::MAX_SLOTS) slots, or the allocator refuses.
    pub fn prewarm(&mut self, count: usize) -> Result<usize, CapacityError> {
        let count = match self.limit() {
            _ if !self.parts.pooled => 0,
            MAX_SLOTS => count,
            limit => count.min(limit.saturating_sub(self.capacity())),
        };
        self.read_weights()?;
        self.reserve_objects(count, grown_storage)?;
        for _ in 0..count {
            let kind = self.parts.kinds.as_ref().map_or(0, |kinds| {
                let dealt = || kinds.odds.kind_dealt(self.capacity() % kinds.odds.total());
                kinds.missing().next().unwrap_or_else(dealt)
            });
            self.build_one(kind)?;
        }
        Ok(count)
    }

    /// Destroys idle objects until at most `keep_idle` are left, gives back the storage past the
    /// last object, and returns how many it destroyed. Live objects keep their handles, and stale
    /// handles stay stale. O(capacity).
    ///
    /// ```
    /// let mut sparks = spawnpool::Pool::from_prefab([0.0; 8], 10_000);
    /// assert_eq!(sparks.trim(100), 9_900);
    /// assert_eq!(sparks.capacity(), 100);
    /// ```
    pub fn trim(&mut self, keep_idle: usize) -> usize {
        let surplus = self.idle_len().saturating_sub(keep_idle);
        self.parts.edit().random.stop();
        // The parts catch up once at the end, also if dropping an object panics.
        let mut this = guard(self, |this| {
            this.parts.kinds_mut().into_iter().for_each(|kinds| kinds.regroup(this.store.slots()));
            this.store.shrink_storage();
            this.parts.edit().shrink_to(this.store.storage());
            this.parts.timers_mut().shrink_to(this.store.storage());
        });
        let Self { store, parts, .. } = &mut **this;
        // From the highest idle slot down: destroy the surplus, then move the rest into the gaps.
        let mut end = store.storage();
        loop {
            let Some(slot) = store.slots().idle_slots(end).next_back() else { break };
            end = slot;
            if store.slots().idle_len() > keep_idle {
                drop(store.take(slot));
                continue;
            }
            let gap = store.first_closed();
            if gap > slot {
                break;
            }
            let object = store.take(slot);
            store.put(gap, object);
            parts.kinds_mut().into_iter().for_each(|kinds| kinds.label(gap, kinds.kind_in(slot)));
        }
        surplus
    }

    /// Releases and destroys every object, and gives back the storage. The pool stays usable, and
    /// old handles stay stale. To keep the objects for reuse, call [`recall_all`](Self::recall_all)
    /// instead. O(capacity).
    ///
    /// ```
    /// let mut bullets = spawnpool::Pool::from_prefab("bullet", 64);
    /// let (shot, _) = bullets.acquire()?;
    /// bullets.clear();
    /// assert_eq!((bullets.capacity(), bullets.get(shot)), (0, None));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn clear(&mut self) {
        self.recall_all();
        self.trim(0);
    }

    /// Replaces this pool with `next`, taking its objects, recipe, limit, recycling and statistics.
    /// Live objects of both pools are released first, and the handles of both stay stale.
    /// O(capacity).
    ///
    /// Assigning with `=` instead would let an old handle name a new object.
    ///
    /// ```
    /// # use spawnpool::Pool;
    /// let mut enemies = Pool::from_prefabs(["bat"], 10)?;
    /// let (veteran, _) = enemies.acquire()?;
    /// enemies.rebuild(Pool::from_prefabs(["bat", "ogre"], 30)?);
    /// enemies.acquire()?;
    /// assert!(enemies.get(veteran).is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rebuild<AnyTag>(&mut self, mut next: Pool<T, R, AnyTag>) {
        next.recall_all();
        self.clear();
        next.store.inherit(&self.store);
        next.continue_deal_of(self);
        drop(mem::replace(self, next.with_tag()));
    }

    /// Makes storage for `count` more objects.
    pub(super) fn reserve_objects(
        &mut self,
        count: usize,
        growth: Growth,
    ) -> Result<(), CapacityError> {
        match count.saturating_sub(self.store.storage() - self.capacity()) {
            0 => Ok(()),
            missing => self.grow_storage(missing, growth),
        }
    }

    fn grow_storage(&mut self, missing: usize, growth: Growth) -> Result<(), CapacityError> {
        let (storage, limit) = (self.store.storage(), self.limit());
        let grown = growth(storage, missing)?;
        // Only retired slots take the storage past the limit, and they come slowly.
        let needed = storage + missing;
        let grown = grown.min(if needed <= limit { limit } else { needed + storage / 16 });
        self.store.try_allocate(grown)?;
        self.parts.edit().try_reserve(grown)?;
        self.store.try_extend_to(grown)
    }

    /// A closed slot that has storage and is not worn out.
    fn spare_slot(&mut self) -> Result<usize, CapacityError> {
        let slot = self.store.first_closed();
        if let Some(beyond) = slot.checked_sub(self.store.storage()) {
            self.grow_storage(beyond + 1, grown_storage)?;
        }
        Ok(slot)
    }

    /// Fills a new pool with `count` objects, or more if it takes more to have one of each kind.
    /// Grouping them once keeps this O(count + kinds).
    pub(super) fn build_first(&mut self, count: usize) -> Result<(), CapacityError> {
        let weighted = self.parts.kinds.as_ref().map_or(0, |kinds| kinds.missing().count());
        let count = count.max(weighted);
        self.reserve_objects(count, grown_storage)?;
        let Self { store, recipe, parts, .. } = self;
        let Some(kinds) = parts.kinds_mut() else {
            (0..count).for_each(|slot| store.put(slot, recipe.build(0)));
            return Ok(());
        };
        let mut unbuilt_kinds = 0..kinds.odds.weights().len();
        for slot in 0..count {
            let unbuilt = unbuilt_kinds.find(|&kind| kinds.odds.weights()[kind] > 0);
            let kind = unbuilt.unwrap_or_else(|| kinds.odds.kind_dealt(slot % kinds.odds.total()));
            store.put(slot, recipe.build(kind));
            kinds.label(slot, kind);
        }
        kinds.regroup(store.slots());
        Ok(())
    }

    pub(super) fn build_one(&mut self, kind: usize) -> Result<(), CapacityError> {
        let slot = self.spare_slot()?;
        let object = self.recipe.build(kind);
        self.put_idle(slot, object, kind);
        Ok(())
    }

    fn put_idle(&mut self, slot: usize, object: T, kind: usize) {
        self.store.put(slot, object);
        self.parts.edit().object_added(slot, kind);
    }

    /// Retires a worn-out slot, and moves its object to a fresh one. The limit counts objects, so
    /// the pool keeps its size.
    #[cold]
    pub(super) fn leave_worn_out_slot(&mut self, worn_out: Pick) -> Result<(), CapacityError> {
        let fresh = self.spare_slot()?;
        let object = take_idle(&mut self.store, &mut self.parts, worn_out);
        self.put_idle(fresh, object, worn_out.kind);
        Ok(())
    }
}

fn take_idle<T>(store: &mut PoolStore<T>, parts: &mut Parts, pick: Pick) -> T {
    parts.edit().object_removed(pick);
    store.take(pick.slot)
}

/// Takes out the object that an unpooled pool has just released, and gives back unused storage.
pub(super) fn take_released<T>(store: &mut PoolStore<T>, parts: &mut Parts, slot: usize) -> T {
    let kind = parts.kind_in(slot);
    let position = parts.list(kind).len().saturating_sub(1);
    let object = take_idle(store, parts, Pick { slot, kind, position });
    // Growth doubles, so waiting for three empty quarters keeps both amortised O(1).
    if !store.slots().has_usable_from(store.storage() / 4) {
        store.shrink_values();
        parts.edit().shrink_to(store.storage());
    }
    object
}
