//! Values that move in and out: only live slots hold one.

use core::{mem, ptr};

use super::{ArenaStore, drop_values, place};
use crate::error::CapacityError;
use crate::handle::Key;
use crate::slots::{Reuse, doubled_storage, grown_storage};

/// How many slots the first insert makes. It is the same for every value type, because handles
/// depend on it.
const FIRST_STORAGE: usize = 8;

impl<T> ArenaStore<T> {
    /// Hands the value back if no slot is ready for it.
    #[inline(always)]
    pub(crate) fn insert(&mut self, value: T) -> Result<Key, T> {
        let Some(next) = self.slots.next_life() else { return Err(value) };
        let key = next.start();
        // SAFETY: the slot was idle, so it has storage. This gives the new life its value.
        unsafe { place(&mut self.values, key.slot()).write(value) };
        Ok(key)
    }

    /// A slot must be ready. If `make` fails or panics, the key it saw is stale for good.
    #[inline]
    pub(crate) fn insert_with<E>(
        &mut self,
        make: impl FnOnce(Key) -> Result<T, E>,
    ) -> Result<Key, E> {
        let mut next = self.slots.next_life().expect("a slot is ready");
        next.spend_key();
        self.values[next.key().slot()].write(make(next.key())?);
        Ok(next.start())
    }

    /// Inserts up to `count` values and returns how many.
    #[inline]
    pub(crate) fn insert_many(&mut self, count: usize, mut make: impl FnMut(Key) -> T) -> usize {
        let values = self.values.as_mut_slice();
        self.slots.start_many(count, |key| {
            // SAFETY: the slot is idle, so it has storage. It goes live only after this write.
            unsafe { values.get_unchecked_mut(key.slot()) }.write(make(key));
        })
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, key: Key) -> Option<T> {
        if !self.end_life(key, Reuse::Hand) {
            if self.slots.detached_len() > 0 {
                self.end_if_detached(key);
            }
            return None;
        }
        // SAFETY: the slot was live, so it held a value. Now it is idle, so this read is the last.
        Some(unsafe { place(&mut self.values, key.slot()).read() })
    }

    /// `remove` for a side table, whose slots are chosen by the handles.
    #[inline(always)]
    pub(crate) fn remove_bypassing_hand(&mut self, key: Key) -> Option<T> {
        // SAFETY: the slot was live, so it held a value. Now it is idle, so this read is the last.
        self.end_life(key, Reuse::Masks)
            .then(|| unsafe { place(&mut self.values, key.slot()).read() })
    }

    #[cold]
    fn end_if_detached(&mut self, key: Key) {
        if self.is_detached(key) {
            self.slots.end_detached(key);
        }
    }

    pub(crate) fn detach(&mut self, key: Key) -> Option<T> {
        self.slots.contains(key).then(|| {
            self.slots.detach(key);
            // SAFETY: the slot was live, so it held a value. Now it is closed, so this read is the
            // last.
            unsafe { place(&mut self.values, key.slot()).read() }
        })
    }

    /// Starts a life that is detached from the outset. A slot must be ready.
    pub(crate) fn reserve_key(&mut self) -> Key {
        let key = self.slots.next_life().expect("a slot is ready").start();
        self.slots.detach(key);
        key
    }

    /// `fill`, for the common case of an idle slot. Otherwise it hands the value back.
    #[inline(always)]
    pub(crate) fn fill_if_idle(&mut self, key: Key, value: T) -> Result<(), T> {
        if !self.slots.start_life_if_idle(key) {
            return Err(value);
        }
        // SAFETY: the slot was idle, so it has storage. This gives the new life its value.
        unsafe { place(&mut self.values, key.slot()).write(value) };
        Ok(())
    }

    /// Makes `key` live with `value`, in a slot that is live, idle or detached. Returns the value
    /// that the slot held, and the new one.
    pub(crate) fn fill(&mut self, key: Key, value: T) -> (Option<T>, &mut T) {
        if let Some(detached) = self.slots.detached_key(key.slot(), self.storage()) {
            self.slots.end_detached(detached);
        }
        let was_live = self.slots.live_key(key.slot()).is_some();
        self.slots.set_life(key);
        let place = &mut self.values[key.slot()];
        // SAFETY: a live slot holds a value. The next line overwrites it, so this read is the last.
        let old = was_live.then(|| unsafe { place.assume_init_read() });
        (old, place.write(value))
    }

    /// See [`Slots::mark_as_mirror`](crate::slots::Slots::mark_as_mirror).
    pub(crate) fn mark_as_mirror(&mut self) {
        self.slots.mark_as_mirror();
    }

    /// Drops the values that `keep` rejects.
    #[inline(always)]
    pub(crate) fn retain(&mut self, keep: impl FnMut(Key, &mut T) -> bool) {
        // SAFETY: `judge` passes each rejected value once, and its slot is released before anything
        // else can reach the store, even if this drop panics.
        let dispose = |value| unsafe { ptr::drop_in_place(value) };
        self.judge(keep, dispose, |rejected| _ = rejected.release(Reuse::Hand));
    }

    /// The first live key from slot `start` on that `wanted` accepts.
    #[inline]
    pub(crate) fn find(
        &mut self,
        start: usize,
        mut wanted: impl FnMut(Key, &mut T) -> bool,
    ) -> Option<Key> {
        let Self { slots, values } = self;
        // SAFETY: `find_live` shows only live slots, and each of those holds a value.
        let accept = |slot| unsafe { wanted(slots.key_unchecked(slot), &mut *place(values, slot)) };
        slots.live_key(slots.find_live(start, accept)?)
    }

    /// Makes the idle `slot` the next to be filled.
    pub(crate) fn offer(&mut self, slot: usize) {
        self.slots.offer(slot);
    }

    pub(crate) fn clear(&mut self) {
        self.slots.end_all_detached();
        let slots = scopeguard::guard(&mut self.slots, |slots| slots.recall());
        if mem::needs_drop::<T>() {
            // SAFETY: live slots hold values. The guard makes them idle next, also after a panic,
            // and until then no user code can reach the store.
            unsafe { drop_values(&mut self.values, slots.live_slots()) };
        }
    }

    /// Retires worn-out slots until one that can go live is next. False if no slot is left idle.
    #[inline]
    pub(crate) fn ready_next_slot(&mut self) -> bool {
        while self.slots.next_life().is_none() {
            let Some(worn_out) = self.slots.next_idle() else { return false };
            self.slots.close(worn_out);
        }
        true
    }

    /// Adds slots until `additional` are idle, and the next of them is ready.
    #[inline]
    pub(crate) fn try_reserve(&mut self, additional: usize) -> Result<(), CapacityError> {
        while additional > 0 && (!self.ready_next_slot() || self.slots.idle_len() < additional) {
            self.grow_to(grown_storage(self.storage(), additional - self.slots.idle_len())?)?;
        }
        Ok(())
    }

    /// Like `try_reserve`, but grows as that many single inserts would.
    #[inline]
    pub(crate) fn try_make_room(&mut self, count: usize) -> Result<(), CapacityError> {
        while count > 0 && (!self.ready_next_slot() || self.slots.idle_len() < count) {
            let missing = count - self.slots.idle_len();
            if self.storage() > 0 {
                self.grow_to(doubled_storage(self.storage(), missing)?)?;
            } else {
                let beyond_first = missing.saturating_sub(FIRST_STORAGE);
                self.grow_to(doubled_storage(FIRST_STORAGE, beyond_first)?)?;
                // Alone in the hand, so an arena that holds one value at a time keeps reusing it.
                self.slots.offer(0);
            }
        }
        Ok(())
    }

    /// Adds idle slots until `storage` have room for a value.
    #[cold]
    pub(crate) fn grow_to(&mut self, storage: usize) -> Result<(), CapacityError> {
        let old = self.storage();
        self.try_extend_to(storage)?;
        self.slots.open(old..self.values.len());
        Ok(())
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        let last_detached = self.slots.detached_slots(self.storage()).next_back();
        let last = self.slots.last_live_before(self.storage()).max(last_detached);
        let storage = last.map_or(0, |last| last + 1);
        self.slots.close_from(storage);
        self.truncate_storage(storage);
    }
}
