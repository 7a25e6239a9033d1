//! Values beside their slots, behind a safe interface. This is where values can be uninitialised.
//!
//! Two invariants hold between calls, and whenever user code runs:
//! - **Storage**: every open slot is below `values.len()`.
//! - **Held**: a value is initialised if its slot is live (arena) or open (pool).
#![allow(unsafe_code)]

mod arena;
mod copy;
mod iter;
mod pool;

use alloc::vec::Vec;
use core::mem::{self, MaybeUninit};

pub(crate) use iter::{Entries, EntriesMut};

use crate::handle::Key;
use crate::slots::{Bits, Slots};
use crate::unwind::finish_despite_panic;
use crate::{CapacityError, LookupError};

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

    #[inline]
    pub(crate) fn slots(&self) -> &Slots {
        &self.slots
    }

    /// How many slots have storage.
    #[inline]
    pub(crate) fn extent(&self) -> usize {
        self.values.len()
    }

    /// The slots of one word that hold a value.
    #[inline]
    fn held_mask(slots: &Slots, index: usize) -> u64 {
        if HOLDS_IDLE { slots.open_mask(index) } else { slots.live_words().get(index) }
    }

    fn held_slots(slots: &Slots) -> impl Iterator<Item = usize> {
        (0..slots.word_count()).flat_map(|index| Bits::new(index, Self::held_mask(slots, index)))
    }

    /// Every value, idle ones included, with its slot.
    #[cfg(feature = "serde")]
    pub(crate) fn held(&self) -> impl Iterator<Item = (usize, &T)> {
        // SAFETY: Held.
        Self::held_slots(&self.slots)
            .map(|slot| (slot, unsafe { self.values[slot].assume_init_ref() }))
    }

    #[inline]
    pub(crate) fn get(&self, key: Key) -> Option<&T> {
        // SAFETY: the key is live.
        self.slots.contains(key).then(|| unsafe { self.get_unchecked(key) })
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, key: Key) -> Option<&mut T> {
        // SAFETY: the key is live.
        self.slots.contains(key).then(|| unsafe { self.get_unchecked_mut(key) })
    }

    /// # Safety
    /// The key's slot holds a value.
    #[inline]
    pub(crate) unsafe fn get_unchecked(&self, key: Key) -> &T {
        // SAFETY: Storage and Held.
        unsafe { self.values.get_unchecked(key.slot()).assume_init_ref() }
    }

    /// # Safety
    /// The key's slot holds a value.
    #[inline]
    pub(crate) unsafe fn get_unchecked_mut(&mut self, key: Key) -> &mut T {
        // SAFETY: Storage and Held.
        unsafe { held_mut(&mut self.values, key.slot()) }
    }

    #[inline]
    pub(crate) fn check(&self, key: Key) -> Result<(), LookupError> {
        if self.slots.contains(key) { Ok(()) } else { Err(self.slots.diagnose(key, self.extent())) }
    }

    #[inline]
    pub(crate) fn try_get(&self, key: Key) -> Result<&T, LookupError> {
        // SAFETY: the key is live.
        self.check(key).map(|()| unsafe { self.get_unchecked(key) })
    }

    #[inline]
    pub(crate) fn try_get_mut(&mut self, key: Key) -> Result<&mut T, LookupError> {
        // SAFETY: the key is live.
        self.check(key).map(|()| unsafe { self.get_unchecked_mut(key) })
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
        // SAFETY: Storage and Held for live keys; live keys that differ have different slots.
        disjoint.then(|| keys.map(|key| unsafe { (*values.add(key.slot())).assume_init_mut() }))
    }

    /// Releases the slot, and leaves its value to the caller.
    #[inline(always)]
    fn end_life(&mut self, key: Key) -> bool {
        let values = self.values.as_ptr();
        self.slots.release(key, || prefetch_whole(values.wrapping_add(key.slot())))
    }

    /// The first live key from slot `start` on that `wanted` accepts.
    #[inline]
    pub(crate) fn find(
        &mut self,
        start: usize,
        mut wanted: impl FnMut(Key, &mut T) -> bool,
    ) -> Option<Key> {
        let Self { slots, values } = self;
        // SAFETY: `find_live` yields live slots; Storage and Held.
        let accept = |slot| unsafe { wanted(slots.key_unchecked(slot), held_mut(values, slot)) };
        slots.live_key(slots.find_live(start, accept)?)
    }

    /// Releases the slots that `keep` rejects, and leaves their values where they are.
    #[inline]
    pub(crate) fn retain_without_drop(&mut self, mut keep: impl FnMut(Key, &mut T) -> bool) {
        let values = self.values.as_mut_slice();
        // Large values outrun the processor's own prefetcher, but fetching empty slots is waste.
        let ahead = if self.slots.live_len() > values.len() / 2 { 64 } else { 0 };
        self.slots.retain(|key| {
            if size_of::<T>() >= 32 {
                prefetch(values.as_ptr().wrapping_add(key.slot() + ahead));
            }
            // SAFETY: `retain` yields live keys; Storage and Held.
            keep(key, unsafe { held_mut(values, key.slot()) })
        });
    }

    /// Releases every slot in O(1), and leaves the values where they are.
    #[inline]
    pub(crate) fn recall_without_drop(&mut self) {
        self.slots.recall();
    }

    /// Starts loading what a lookup of `key` will read.
    #[inline]
    pub(crate) fn prefetch(&self, key: Key) {
        prefetch(self.slots.generation_address(key.slot()));
        prefetch(self.values.as_ptr().wrapping_add(key.slot()));
    }

    /// Allocates the storage of `extent` slots without touching it. Growth does this first: it is
    /// the largest request, so the likeliest to be refused.
    pub(crate) fn try_allocate(&mut self, extent: usize) -> Result<(), CapacityError> {
        Ok(self.values.try_reserve_exact(extent.saturating_sub(self.values.len()))?)
    }

    /// Gives the first `extent` slots storage. The new ones are closed.
    pub(crate) fn try_extend_to(&mut self, extent: usize) -> Result<(), CapacityError> {
        if extent > self.values.len() {
            self.try_allocate(extent)?;
            self.slots.try_extend_to(extent)?;
            // SAFETY: the room was just allocated, and `MaybeUninit` needs no initialising.
            unsafe { self.values.set_len(extent) };
        }
        Ok(())
    }

    /// Frees the storage past the last open slot.
    pub(crate) fn shrink_storage(&mut self) {
        let extent = self.slots.open_slots().next_back().map_or(0, |last| last + 1);
        self.values.truncate(extent);
        self.values.shrink_to_fit();
        self.slots.shrink_to(extent);
    }

    pub(crate) fn check_invariants(&self) {
        self.slots.check_invariants(self.extent());
    }
}

/// # Safety
/// `values[slot]` exists and is initialised.
#[inline]
unsafe fn held_mut<T>(values: &mut [MaybeUninit<T>], slot: usize) -> &mut T {
    // SAFETY: as the caller promises.
    unsafe { values.get_unchecked_mut(slot).assume_init_mut() }
}

/// Drops the values in `doomed`, going on past one that panics, as `Vec` does.
///
/// # Safety
/// The slots differ and hold values that nothing uses afterwards.
unsafe fn drop_values<T>(values: &mut [MaybeUninit<T>], doomed: impl Iterator<Item = usize>) {
    finish_despite_panic((values, doomed), |(values, doomed)| {
        for slot in doomed {
            // SAFETY: as the caller promises; a slot leaves `doomed` before its value is dropped.
            unsafe { values[slot].assume_init_drop() };
        }
    });
}

/// Stores that miss the cache wait in line; asked for first, their misses overlap.
#[inline]
fn prefetch_whole<T>(value: *const T) {
    const LINE: usize = 64;
    let (start, size) = (value.cast::<u8>(), size_of::<T>().min(4 * LINE));
    (0..size).step_by(LINE).for_each(|offset| prefetch(start.wrapping_add(offset)));
    if size > 16 {
        prefetch(start.wrapping_add(size - 1));
    }
}

#[inline]
fn prefetch<T>(address: *const T) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    // SAFETY: SSE is enabled, and a prefetch of any address is only a hint.
    unsafe {
        core::arch::x86_64::_mm_prefetch(address.cast(), core::arch::x86_64::_MM_HINT_T0);
    }
    // Other targets have no stable prefetch in Rust 1.85.
    let _ = address;
}

impl<T, const HOLDS_IDLE: bool> Drop for Store<T, HOLDS_IDLE> {
    fn drop(&mut self) {
        if mem::needs_drop::<T>() {
            // SAFETY: Held, and this is the store's last use.
            unsafe { drop_values(&mut self.values, Self::held_slots(&self.slots)) };
        }
    }
}
