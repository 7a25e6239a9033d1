//! Objects that stay built: every live or idle slot holds one.

use alloc::vec::Vec;
use core::mem;

use super::{PoolStore, place};
use crate::handle::Key;

impl<T> PoolStore<T> {
    /// Refills the hand if need be, and says whether `acquire` would succeed.
    #[inline(always)]
    pub(crate) fn ready_hand(&mut self) -> bool {
        self.slots.next_life().is_some()
    }

    /// Starts the next life in the hand, which must be ready, after `prepare` has had the object.
    #[inline(always)]
    pub(crate) fn acquire(&mut self, prepare: impl FnOnce(&mut T)) -> (Key, &mut T) {
        let Some(next) = self.slots.next_life_in_hand() else { unreachable!("the hand is ready") };
        // SAFETY: the slot is idle, so it holds an object.
        let object = unsafe { &mut *place(&mut self.values, next.key().slot()) };
        prepare(object);
        (next.start(), object)
    }

    /// Whether `acquire_at(slot)` would succeed.
    #[inline(always)]
    pub(crate) fn is_ready_at(&mut self, slot: usize) -> bool {
        self.slots.next_life_at(slot).is_some()
    }

    /// Like `acquire`, for a slot that is ready outside the hand.
    #[inline(always)]
    pub(crate) fn acquire_at(
        &mut self,
        slot: usize,
        prepare: impl FnOnce(&mut T),
    ) -> (Key, &mut T) {
        let Some(next) = self.slots.next_life_at(slot) else { unreachable!("the slot is ready") };
        // SAFETY: the slot is idle, so it holds an object.
        let object = unsafe { &mut *place(&mut self.values, slot) };
        prepare(object);
        (next.start(), object)
    }

    /// Ends the life in `slot` and starts the next, after `prepare` has had the object.
    #[inline(always)]
    pub(crate) fn renew(&mut self, slot: usize, prepare: impl FnOnce(&mut T)) -> Key {
        let values = &mut self.values;
        // SAFETY: `renew` calls this only once it has found the slot live, so it holds an object.
        self.slots.renew(slot, || prepare(unsafe { &mut *place(values, slot) }))
    }

    /// Starts up to `count` lives and returns how many.
    #[inline]
    pub(crate) fn acquire_many(
        &mut self,
        count: usize,
        mut prepare: impl FnMut(Key, &mut T),
    ) -> usize {
        let values = self.values.as_mut_slice();
        self.slots.start_many(count, |key| {
            // SAFETY: the slot is idle, so it holds an object.
            prepare(key, unsafe { values.get_unchecked_mut(key.slot()).assume_init_mut() });
        })
    }

    /// Ends a life and lends out the object, which is now idle.
    #[inline(always)]
    pub(crate) fn release(&mut self, key: Key, may_use_hand: bool) -> Option<&mut T> {
        // SAFETY: the slot is now idle, so it still holds its object.
        if self.end_life(key, may_use_hand) {
            Some(unsafe { self.value_mut(key.slot()) })
        } else {
            None
        }
    }

    /// The object in a live or idle slot.
    pub(crate) fn object_mut(&mut self, slot: usize) -> &mut T {
        assert!(self.slots.is_usable(slot), "a closed slot holds no object");
        // SAFETY: the slot is live or idle, so it holds an object.
        unsafe { self.value_mut(slot) }
    }

    /// Shows each live object to `keep`, and each that it rejects to `tidy`. `release` then gets
    /// the index of each word with rejected slots, and their mask.
    #[inline(always)]
    pub(crate) fn retain(
        &mut self,
        keep: impl FnMut(Key, &mut T) -> bool,
        mut tidy: impl FnMut(&mut T),
        release: impl FnMut(&mut Self, usize, u64),
    ) {
        // SAFETY: `judge` passes a pointer to a live object that nothing else borrows.
        self.judge(keep, |object| tidy(unsafe { &mut *object }), release);
    }

    /// Opens the closed `slot` with an idle object in it.
    pub(crate) fn put(&mut self, slot: usize, object: T) {
        debug_assert!(!self.slots.is_usable(slot));
        self.values[slot].write(object);
        self.slots.open(slot..slot + 1);
    }

    /// Closes the idle `slot` and gives up its object.
    pub(crate) fn take(&mut self, slot: usize) -> T {
        self.slots.close(slot);
        // SAFETY: `close` accepts only an idle slot, which holds an object. Now it is closed, so
        // this read is the last.
        unsafe { self.values[slot].assume_init_read() }
    }

    /// Frees the storage past the last object.
    pub(crate) fn shrink_storage(&mut self) {
        let last = self.slots.usable_slots().next_back();
        self.truncate_storage(last.map_or(0, |last| last + 1));
    }

    /// Drops every object, live or idle. Their handles stay stale.
    pub(crate) fn destroy_all(&mut self) {
        let mut slots = self.slots.clone();
        slots.recall();
        slots.close_from(0);
        drop(mem::replace(self, Self { slots, values: Vec::new() }));
        self.shrink_storage();
    }

    // The slot operations below open and close nothing, so they cannot break the invariants.

    #[inline]
    pub(crate) fn recall(&mut self) {
        self.slots.recall();
    }

    /// See `Slots::inherit`.
    pub(crate) fn inherit(&mut self, past: &Self) {
        self.slots.inherit(&past.slots);
    }

    /// See `Slots::release_word`.
    #[inline(always)]
    pub(crate) fn release_word(&mut self, index: usize, mask: u64, may_use_hand: bool) {
        assert!(mask & !self.slots.live_words().get(index) == 0, "only live slots are released");
        self.slots.release_word(index, mask, may_use_hand);
    }

    #[inline(always)]
    pub(crate) fn next_idle(&mut self) -> Option<usize> {
        self.slots.next_idle()
    }

    #[inline(always)]
    pub(crate) fn next_idle_from(&mut self, start: usize) -> Option<usize> {
        self.slots.next_idle_from(start)
    }

    #[inline(always)]
    pub(crate) fn empty_hand(&mut self) {
        self.slots.empty_hand();
    }

    pub(crate) fn raise_watermark_past(&mut self, slot: usize) {
        self.slots.raise_watermark_past(slot);
    }

    pub(crate) fn first_closed(&mut self) -> usize {
        self.slots.first_closed()
    }
}
