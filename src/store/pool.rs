//! Objects that stay built: every live or idle slot holds one.

use alloc::vec::Vec;
use core::mem;

use super::{PoolStore, Rejected, place};
use crate::handle::Key;
use crate::slots::{Bits, ChosenLife, Reuse, Slots};
use crate::unwind::OnPanic;

/// An idle slot outside the hand.
#[derive(Clone, Copy)]
pub(crate) enum Choice {
    /// One from the pool's lists.
    Listed(usize),
    /// The first of these.
    FirstOf(Bits),
}

impl Choice {
    #[inline(always)]
    fn next_life(self, slots: &mut Slots) -> Option<ChosenLife<'_>> {
        match self {
            Self::Listed(slot) => slots.next_life_at(slot),
            Self::FirstOf(wanted) => slots.next_life_among(wanted),
        }
    }
}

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

    /// Whether `acquire_chosen(choice)` would succeed.
    #[inline(always)]
    pub(crate) fn is_ready(&mut self, choice: Choice) -> bool {
        choice.next_life(&mut self.slots).is_some()
    }

    /// Like `acquire`, for a choice that is ready.
    #[inline(always)]
    pub(crate) fn acquire_chosen(
        &mut self,
        choice: Choice,
        prepare: impl FnOnce(&mut T),
    ) -> (Key, &mut T) {
        let Some(next) = choice.next_life(&mut self.slots) else {
            unreachable!("the choice is ready")
        };
        // SAFETY: the slot is idle, so it holds an object.
        let object = unsafe { &mut *place(&mut self.values, next.slot()) };
        prepare(object);
        (next.start(), object)
    }

    /// Ends the life in `slot` and starts the next, after `prepare` has had the object. If that
    /// panics, the life goes on and `on_panic` gets the store.
    #[inline(always)]
    pub(crate) fn renew(
        &mut self,
        slot: usize,
        prepare: impl FnOnce(&mut T),
        on_panic: impl FnMut(&mut Self),
    ) -> (Key, &mut T) {
        let guard = OnPanic { state: self, undo: on_panic };
        let Self { slots, values } = &mut *guard.state;
        // SAFETY: `renew` calls this only once it has found the slot live, so it holds an object.
        let key = slots.renew(slot, || prepare(unsafe { &mut *place(values, slot) }));
        mem::forget(guard);
        // SAFETY: the slot is live again, so it holds an object.
        (key, unsafe { self.value_mut(slot) })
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
    pub(crate) fn release(&mut self, key: Key, reuse: Reuse) -> Option<&mut T> {
        // SAFETY: the slot is now idle, so it still holds its object.
        if self.end_life(key, reuse) { Some(unsafe { self.value_mut(key.slot()) }) } else { None }
    }

    /// The object in a live or idle slot.
    pub(crate) fn object_mut(&mut self, slot: usize) -> &mut T {
        assert!(self.slots.is_usable(slot), "a closed slot holds no object");
        // SAFETY: the slot is live or idle, so it holds an object.
        unsafe { self.value_mut(slot) }
    }

    /// Shows each live object to `keep`, and each that it rejects to `tidy`. Those go to `release`
    /// in batches, also after a panic.
    #[inline(always)]
    pub(crate) fn retain(
        &mut self,
        keep: impl FnMut(Key, &mut T) -> bool,
        mut tidy: impl FnMut(&mut T),
        release: impl FnMut(Rejected<'_, Self>),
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
        self.truncate_storage(self.storage_in_use());
    }

    /// Like `shrink_storage`, but keeps the masks and generations of a single word. They are small,
    /// and a pool that keeps emptying would spend most of its time on making them again.
    pub(crate) fn shrink_values(&mut self) {
        if self.slots.word_count() > 1 {
            return self.shrink_storage();
        }
        self.truncate_values(self.storage_in_use());
    }

    fn storage_in_use(&self) -> usize {
        self.slots.usable_slots().next_back().map_or(0, |last| last + 1)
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

    pub(crate) fn offer(&mut self, slot: usize) {
        self.slots.offer(slot);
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

    #[inline(always)]
    pub(crate) fn raise_watermark_past(&mut self, slot: usize) {
        self.slots.raise_watermark_past(slot);
    }

    pub(crate) fn first_closed(&mut self) -> usize {
        self.slots.first_closed()
    }
}
