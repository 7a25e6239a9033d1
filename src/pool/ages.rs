//! Recycling: at the limit, the oldest life ends to make room for the next.

use super::Pool;
use super::acquire::begin_life;
use super::parts::Parts;
use super::release::end_life;
use crate::error::AcquireError;
use crate::handle::{Handle, Key};
use crate::recipe::Recipe;
use crate::slots::SlotQueue;
use crate::store::PoolStore;

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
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
    /// Objects that are live when recycling is turned on count as older the lower their slot.
    ///
    /// # Panics
    /// If that memory is not there. A pool with no objects yet needs none.
    #[must_use]
    #[track_caller]
    pub fn with_recycling(self, limit: usize) -> Self {
        let mut pool = self.with_limit(limit);
        if pool.parts.ages.is_none() {
            let mut ages = SlotQueue::new();
            ages.try_reserve(pool.store.storage()).unwrap_or_else(|error| error.panic());
            pool.store.slots().live_slots().for_each(|slot| ages.push(slot));
            pool.parts.edit().ages = Some(ages);
        }
        pool
    }

    /// Stops recycling and keeps the limit, so that an acquire at the limit fails. O(1).
    ///
    /// ```
    /// let voices = spawnpool::Pool::from_prefab("hum", 1).with_recycling(1);
    /// let mut voices = voices.without_recycling();
    /// assert!(voices.acquire().is_ok() && voices.acquire().is_err());
    /// ```
    #[must_use]
    pub fn without_recycling(mut self) -> Self {
        self.parts.edit().ages = None;
        self
    }

    /// The live object that any acquire would release now: the oldest, if the pool recycles and is
    /// at its limit. Ask before an acquire, to free what the object stands for. O(1).
    ///
    /// ```
    /// let mut voices = spawnpool::Pool::from_prefab("hum", 1).with_recycling(1);
    /// let mut stopped = Vec::new();
    /// for _ in 0..3 {
    ///     stopped.extend(voices.next_recycled());
    ///     voices.acquire()?;
    /// }
    /// assert_eq!(stopped.len(), 2);
    /// # Ok::<(), spawnpool::AcquireError>(())
    /// ```
    #[inline]
    pub fn next_recycled(&self) -> Option<Handle<Tag>> {
        let ages = self.parts.ages.as_ref().filter(|_| self.len() >= self.limit())?;
        self.store.slots().live_key(ages.oldest()?).map(Key::tagged)
    }

    /// The life that must end before another can start, if the pool is at its limit.
    #[inline]
    pub(super) fn victim(&self) -> Result<Option<Handle<Tag>>, AcquireError> {
        if self.len() < self.limit() {
            Ok(None)
        } else {
            self.next_recycled().map(Some).ok_or(self.full())
        }
    }

    /// The slots of the two oldest lives, unless the oldest is its slot's last.
    #[inline(always)]
    pub(super) fn renewable_oldest(&self) -> Option<[usize; 2]> {
        let slots = self.parts.ages.as_ref()?.oldest_two()?;
        self.store.slots().renewable_key(slots[0]).and(Some(slots))
    }

    /// Does what a release of `oldest` and an acquire would, without the slot ever being idle.
    #[inline(always)]
    pub(super) fn renew(&mut self, [oldest, next]: [usize; 2]) -> (Handle<Tag>, &mut T) {
        let Self { store, recipe, parts, .. } = self;
        let turn = |object: &mut T| {
            recipe.on_release(object);
            begin_life(recipe, object, 0);
        };
        // If the recipe panics, the old life has ended and the new one has not begun.
        let end = |store: &mut _| end_oldest(store, parts);
        let (key, object) = store.renew(oldest, turn, end);
        parts.oldest_renewed(next);
        (key.tagged(), object)
    }
}

#[cold]
#[inline(never)]
fn end_oldest<T>(store: &mut PoolStore<T>, parts: &mut Parts) {
    let oldest = parts.ages.as_ref().and_then(SlotQueue::oldest);
    if let Some(key) = oldest.and_then(|slot| store.slots().live_key(slot)) {
        end_life(store, parts, key);
    }
}
