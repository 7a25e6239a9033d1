//! Objects that stay built: every open slot holds one.

use alloc::vec::Vec;
use core::mem;

use super::{PoolStore, held_mut, prefetch_whole};
use crate::handle::Key;
use crate::slots::Slots;

impl<T> PoolStore<T> {
    /// Whether `acquire` would succeed.
    #[inline(always)]
    pub(crate) fn is_ready(&mut self) -> bool {
        self.slots.vacancy().is_some()
    }

    /// Starts the next life, after `prepare` has had the object. The store must be ready.
    #[inline(always)]
    pub(crate) fn acquire(&mut self, prepare: impl FnOnce(usize, &mut T)) -> (Key, &mut T) {
        let vacancy = self.slots.vacancy_in_hand().expect("the store is ready");
        let slot = vacancy.key().slot();
        // SAFETY: Storage and Held, as the slot is open.
        let object = unsafe { held_mut(&mut self.values, slot) };
        prepare(slot, object);
        (vacancy.occupy(), object)
    }

    /// Starts up to `count` lives and returns how many.
    #[inline]
    pub(crate) fn acquire_many(
        &mut self,
        count: usize,
        mut prepare: impl FnMut(Key, &mut T),
    ) -> usize {
        let values = self.values.as_mut_slice();
        // SAFETY: Storage and Held, as the slots are open.
        self.slots.occupy_many(count, |key| prepare(key, unsafe { held_mut(values, key.slot()) }))
    }

    /// Ends a life and lends out the object, which is now idle.
    #[inline(always)]
    pub(crate) fn release(&mut self, key: Key) -> Option<&mut T> {
        // SAFETY: Storage and Held, as the slot is still open.
        self.end_life(key).then(|| unsafe { held_mut(&mut self.values, key.slot()) })
    }

    /// See [`Slots::release_past_hand`].
    #[inline(always)]
    pub(crate) fn release_past_hand(&mut self, key: Key) -> Option<&mut T> {
        // SAFETY: Storage and Held, as the slot is still open.
        self.slots.release_past_hand(key).then(|| unsafe { held_mut(&mut self.values, key.slot()) })
    }

    /// Opens the closed `slot` with an idle object in it.
    pub(crate) fn put(&mut self, slot: usize, object: T) {
        debug_assert!(!self.slots.is_open(slot));
        self.values[slot].write(object);
        self.slots.open(slot..slot + 1);
    }

    /// Closes the free `slot` and gives up its object.
    pub(crate) fn take(&mut self, slot: usize) -> T {
        self.slots.close(slot);
        // SAFETY: Held, as `close` accepts only a free slot. Now it is closed, so this read is
        // the last.
        unsafe { self.values[slot].assume_init_read() }
    }

    /// Drops every object, live or idle, and the storage. Generations stay.
    pub(crate) fn destroy_all(&mut self) {
        let mut slots = self.slots.clone();
        slots.recall();
        slots.close_from(0);
        slots.shrink_to(0);
        drop(mem::replace(self, Self { slots, values: Vec::new() }));
    }

    /// Makes the handles of `past`, which has no objects left, stale here too.
    pub(crate) fn inherit(&mut self, past: &mut Self) {
        assert_eq!(past.slots.open_len(), 0);
        self.slots.inherit(mem::replace(&mut past.slots, Slots::new()));
        past.values.clear();
    }

    // The slot operations below open and close nothing, so they cannot break the invariants.

    #[inline(always)]
    pub(crate) fn offer(&mut self, slot: usize) {
        prefetch_whole(self.values.as_ptr().wrapping_add(slot));
        self.slots.offer(slot);
    }

    #[inline(always)]
    pub(crate) fn next_free_from(&mut self, start: usize) -> Option<usize> {
        self.slots.next_free_from(start)
    }

    pub(crate) fn empty_hand(&mut self) {
        self.slots.empty_hand();
    }

    pub(crate) fn first_closed(&mut self) -> usize {
        self.slots.first_closed()
    }
}
