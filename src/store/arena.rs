//! Values that move in and out: only live slots hold one.

use core::mem;

use super::{ArenaStore, drop_values};
use crate::CapacityError;
use crate::handle::Key;
use crate::slots::grown_extent;

impl<T> ArenaStore<T> {
    /// Hands the value back if no slot is ready for it.
    #[inline(always)]
    pub(crate) fn insert(&mut self, value: T) -> Result<Key, T> {
        let Some(vacancy) = self.slots.vacancy() else { return Err(value) };
        let key = vacancy.occupy();
        // SAFETY: Storage, as the slot is open. The write restores Held.
        unsafe { self.values.get_unchecked_mut(key.slot()) }.write(value);
        Ok(key)
    }

    /// Call after `make_room`. If `make` fails or panics, the key it saw is stale for good.
    #[inline]
    pub(crate) fn insert_with<E>(
        &mut self,
        make: impl FnOnce(Key) -> Result<T, E>,
    ) -> Result<Key, E> {
        let mut vacancy = self.slots.vacancy().expect("room was made");
        vacancy.burn();
        self.values[vacancy.key().slot()].write(make(vacancy.key())?);
        Ok(vacancy.occupy())
    }

    /// Inserts up to `count` values and returns how many.
    #[inline]
    pub(crate) fn insert_many(&mut self, count: usize, mut make: impl FnMut(Key) -> T) -> usize {
        let values = self.values.as_mut_slice();
        self.slots.occupy_many(count, |key| {
            // SAFETY: Storage, as the slot is open. It goes live only after this write.
            unsafe { values.get_unchecked_mut(key.slot()) }.write(make(key));
        })
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, key: Key) -> Option<T> {
        // SAFETY: Storage and Held, as the slot was live. Now it is free, so this read is the last.
        self.end_life(key)
            .then(|| unsafe { self.values.get_unchecked(key.slot()).assume_init_read() })
    }

    /// Makes the free `slot` the next to be filled.
    pub(crate) fn offer(&mut self, slot: usize) {
        self.slots.offer(slot);
    }

    pub(crate) fn clear(&mut self) {
        let slots = scopeguard::guard(&mut self.slots, |slots| slots.recall());
        if mem::needs_drop::<T>() {
            // SAFETY: Held. The guard frees these slots next, also after a panic, and until then
            // no user code can reach the store.
            unsafe { drop_values(&mut self.values, slots.live_slots()) };
        }
    }

    /// Retires worn-out slots until a usable one is next. False if none is left.
    #[inline]
    pub(crate) fn has_room(&mut self) -> bool {
        while self.slots.vacancy().is_none() {
            let Some(slot) = self.slots.worn_out_in_hand() else { return false };
            self.slots.close(slot);
        }
        true
    }

    /// Opens slots until `additional` are free, the next of them usable.
    #[inline]
    pub(crate) fn try_reserve(&mut self, additional: usize) -> Result<(), CapacityError> {
        while additional > 0 && (!self.has_room() || self.slots.free_len() < additional) {
            self.grow(additional - self.slots.free_len())?;
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self, missing: usize) -> Result<(), CapacityError> {
        let extent = self.extent();
        self.try_extend_to(grown_extent(extent, missing)?)?;
        self.slots.open(extent..self.values.len());
        Ok(())
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        let extent = self.slots.last_live_before(self.extent()).map_or(0, |last| last + 1);
        self.slots.close_from(extent);
        self.shrink_storage();
    }
}
