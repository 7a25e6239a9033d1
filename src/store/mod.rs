//! Values beside their slots, behind a safe interface. This is where values can be uninitialised.
//!
//! Two invariants hold between calls, and whenever user code can reach the store:
//! - Every live or idle slot has storage: it is below `values.len()`.
//! - Every live slot holds an initialised value, and in a pool so does every idle one.
#![allow(unsafe_code)]

mod arena;
mod clone;
mod iter;
mod join;
mod pool;
mod prefetch;
mod retain;

use alloc::vec::Vec;
use core::mem::{self, MaybeUninit};

pub(crate) use iter::{Entries, EntriesMut};
pub(crate) use pool::Choice;
use prefetch::{prefetch, prefetch_whole};
pub(crate) use retain::Rejected;

use crate::error::{CapacityError, LookupError};
use crate::handle::{Key, MAX_SLOTS};
use crate::slots::{Reuse, Slots};
use crate::unwind::finish_despite_panic;

pub(crate) type ArenaStore<T> = Store<T, false>;
pub(crate) type PoolStore<T> = Store<T, true>;

pub(crate) struct Store<T, const HOLDS_IDLE: bool> {
    slots: Slots,
    values: Vec<MaybeUninit<T>>,
}

impl<T, const HOLDS_IDLE: bool> Store<T, HOLDS_IDLE> {
    pub(crate) const fn new() -> Self {
        Self { slots: Slots::new(), values: Vec::new() }
    }

    #[inline(always)]
    pub(crate) const fn slots(&self) -> &Slots {
        &self.slots
    }

    /// How many slots have room for a value.
    #[inline]
    pub(crate) fn storage(&self) -> usize {
        self.values.len()
    }

    /// The slots of one word that hold a value.
    #[inline]
    fn held_mask(slots: &Slots, index: usize) -> u64 {
        if HOLDS_IDLE { slots.usable_mask(index) } else { slots.live_words().get(index) }
    }

    fn held_slots(slots: &Slots) -> impl Iterator<Item = usize> {
        slots.slots_in(MAX_SLOTS, |index| Self::held_mask(slots, index))
    }

    /// Every value, idle ones included, with its slot.
    #[cfg(feature = "serde")]
    pub(crate) fn held(&self) -> impl Iterator<Item = (usize, &T)> {
        // SAFETY: `held_slots` yields only slots that hold a value.
        Self::held_slots(&self.slots).map(|slot| (slot, unsafe { self.value(slot) }))
    }

    /// # Safety
    /// `slot` holds a value.
    #[inline(always)]
    pub(crate) unsafe fn value(&self, slot: usize) -> &T {
        // SAFETY: the caller promises a value, so the slot has storage and is initialised.
        unsafe { &*(self.values.as_ptr() as *const T).add(slot) }
    }

    /// # Safety
    /// `slot` holds a value.
    #[inline(always)]
    pub(crate) unsafe fn value_mut(&mut self, slot: usize) -> &mut T {
        // SAFETY: the caller promises a value, so the slot has storage and is initialised.
        unsafe { &mut *place(&mut self.values, slot) }
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: Key) -> Option<&T> {
        // SAFETY: the key is live, so its slot holds a value.
        if self.slots.contains(key) { Some(unsafe { self.value(key.slot()) }) } else { None }
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, key: Key) -> Option<&mut T> {
        // SAFETY: the key is live, so its slot holds a value.
        if self.slots.contains(key) { Some(unsafe { self.value_mut(key.slot()) }) } else { None }
    }

    pub(crate) fn is_detached(&self, key: Key) -> bool {
        self.slots.detached_key(key.slot(), self.storage()) == Some(key)
    }

    #[inline]
    pub(crate) fn check(&self, key: Key) -> Result<(), LookupError> {
        if self.slots.contains(key) {
            Ok(())
        } else {
            Err(self.slots.diagnose(key, self.storage()))
        }
    }

    #[inline]
    pub(crate) fn try_get(&self, key: Key) -> Result<&T, LookupError> {
        // SAFETY: the key is live, so its slot holds a value.
        self.check(key).map(|()| unsafe { self.value(key.slot()) })
    }

    #[inline]
    pub(crate) fn try_get_mut(&mut self, key: Key) -> Result<&mut T, LookupError> {
        // SAFETY: the key is live, so its slot holds a value.
        self.check(key).map(|()| unsafe { self.value_mut(key.slot()) })
    }

    /// `slice::get_disjoint_mut` would do, but it is newer than Rust 1.85.
    #[inline]
    pub(crate) fn get_disjoint_mut<const N: usize>(
        &mut self,
        keys: [Key; N],
    ) -> Option<[&mut T; N]> {
        let disjoint =
            (0..N).all(|i| self.slots.contains(keys[i]) && !keys[..i].contains(&keys[i]));
        let values = self.values.as_mut_ptr();
        // SAFETY: each key is live, so its slot holds a value. Live keys that differ have
        // different slots, so the borrows do not overlap.
        disjoint.then(|| keys.map(|key| unsafe { (*values.add(key.slot())).assume_init_mut() }))
    }

    /// Releases the slot, and leaves its value to the caller.
    #[inline(always)]
    fn end_life(&mut self, key: Key, reuse: Reuse) -> bool {
        let values = &self.values;
        self.slots.release(key, reuse, || prefetch_whole(values.as_ptr().wrapping_add(key.slot())))
    }

    /// Starts loading what a lookup of `key` will read.
    #[inline]
    pub(crate) fn prefetch(&self, key: Key) {
        prefetch(self.slots.generation_address(key.slot()));
        prefetch(self.values.as_ptr().wrapping_add(key.slot()));
    }

    /// Allocates the values of `storage` slots without touching them. Growth does this first: it
    /// is the largest request, so the likeliest to be refused.
    pub(crate) fn try_allocate(&mut self, storage: usize) -> Result<(), CapacityError> {
        Ok(self.values.try_reserve_exact(storage.saturating_sub(self.values.len()))?)
    }

    /// Gives the first `storage` slots room for a value. The new ones are closed.
    pub(crate) fn try_extend_to(&mut self, storage: usize) -> Result<(), CapacityError> {
        if storage > self.values.len() {
            self.try_allocate(storage)?;
            self.slots.try_extend_to(storage)?;
            // SAFETY: the room was just allocated, and `MaybeUninit` needs no initialising.
            unsafe { self.values.set_len(storage) };
        }
        Ok(())
    }

    /// Frees the storage of the slots from `storage` up, which are all closed.
    fn truncate_storage(&mut self, storage: usize) {
        self.truncate_values(storage);
        // The slots are still whole if this fails, only larger than they need be.
        let _ = self.slots.try_shrink_to(storage);
    }

    fn truncate_values(&mut self, storage: usize) {
        assert!(!self.slots.has_usable_from(storage));
        self.values.truncate(storage);
        self.values.shrink_to_fit();
    }

    pub(crate) fn check_invariants(&self, reuse: Reuse) {
        self.slots.check_invariants(self.storage(), reuse);
        let detached =
            if HOLDS_IDLE { 0 } else { self.slots.detached_slots(self.storage()).count() };
        assert_eq!(self.slots.detached_len(), detached);
    }
}

/// Where the value of `slot` goes.
///
/// # Safety
/// `slot` has storage.
#[inline(always)]
unsafe fn place<T>(values: &mut Vec<MaybeUninit<T>>, slot: usize) -> *mut T {
    // SAFETY: the caller promises that the slot is within `values`.
    unsafe { (values.as_mut_ptr() as *mut T).add(slot) }
}

/// Drops the values in `doomed`, going on past one that panics, as `Vec` does.
///
/// # Safety
/// The slots differ and hold values that nothing uses afterwards.
unsafe fn drop_values<T>(values: &mut [MaybeUninit<T>], doomed: impl Iterator<Item = usize>) {
    finish_despite_panic((values, doomed), |(values, doomed)| {
        for slot in doomed {
            // SAFETY: the caller promises a value here. The slot has already left `doomed`, so a
            // panic in its drop does not drop it again.
            unsafe { values[slot].assume_init_drop() };
        }
    });
}

impl<T, const HOLDS_IDLE: bool> Drop for Store<T, HOLDS_IDLE> {
    fn drop(&mut self) {
        if mem::needs_drop::<T>() {
            // SAFETY: `held_slots` yields each slot with a value once, and this is the store's
            // last use.
            unsafe { drop_values(&mut self.values, Self::held_slots(&self.slots)) };
        }
    }
}
