//! Values that move in and out: only live slots hold one.

use core::{mem, ptr};

use super::{ArenaStore, drop_values, place};
use crate::error::CapacityError;
use crate::handle::Key;
use crate::slots::grown_storage;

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
        if !self.end_life(key) {
            return None;
        }
        // SAFETY: the slot was live, so it held a value. Now it is idle, so this read is the last.
        Some(unsafe { place(&mut self.values, key.slot()).read() })
    }

    /// Drops the values that `keep` rejects.
    #[inline(always)]
    pub(crate) fn retain(&mut self, keep: impl FnMut(Key, &mut T) -> bool) {
        // SAFETY: `judge` passes each rejected value once, and releases its slot before anything
        // else can reach the store, even if this drop panics.
        let dispose = |value| unsafe { ptr::drop_in_place(value) };
        self.judge(keep, dispose, |store, index, mask| store.slots.release_word(index, mask));
    }

    /// Makes the idle `slot` the next to be filled.
    pub(crate) fn offer(&mut self, slot: usize) {
        self.slots.offer(slot);
    }

    pub(crate) fn clear(&mut self) {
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

    /// Opens slots until `additional` are idle, and the next of them is ready.
    #[inline]
    pub(crate) fn try_reserve(&mut self, additional: usize) -> Result<(), CapacityError> {
        while additional > 0 && (!self.ready_next_slot() || self.slots.idle_len() < additional) {
            self.grow_to(grown_storage(self.storage(), additional - self.slots.idle_len())?)?;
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
        let storage = self.slots.last_live_before(self.storage()).map_or(0, |last| last + 1);
        self.slots.close_from(storage);
        self.shrink_storage();
    }
}
