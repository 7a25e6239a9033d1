//! Filling a store to match a set of slots: clone, map and load.

use alloc::vec::Vec;
use core::mem::{self, MaybeUninit};

use scopeguard::{ScopeGuard, guard};

use super::{Store, drop_values};
use crate::error::CapacityError;
use crate::slots::{Bits, Reuse, Slots, WORD};

impl<T, const HOLDS_IDLE: bool> Store<T, HOLDS_IDLE> {
    /// Asks `make` for the value of each slot that holds one, in order.
    pub(crate) fn try_from_slots<E: From<CapacityError>>(
        slots: Slots,
        storage: usize,
        mut make: impl FnMut(usize) -> Result<T, E>,
    ) -> Result<Self, E> {
        assert!(slots.usable_slots().next_back().is_none_or(|last| last < storage));
        let mut values = Vec::new();
        values.try_reserve_exact(storage).map_err(CapacityError::from)?;
        values.resize_with(storage, MaybeUninit::uninit);
        fill(&mut values, || Self::held_slots(&slots), &mut make)?;
        Ok(Self { slots, values })
    }
}

/// Writes a value to each of `slots`, or to none if `make` fails or panics.
fn fill<T, E, I: Iterator<Item = usize>>(
    values: &mut [MaybeUninit<T>],
    slots: impl Fn() -> I,
    mut make: impl FnMut(usize) -> Result<T, E>,
) -> Result<(), E> {
    let mut state = guard((values, 0), |(values, written)| {
        // SAFETY: `slots` gives the same distinct slots each time, and the first `written` of
        // them hold values that no store owns yet.
        unsafe { drop_values(values, slots().take(written)) };
    });
    let (values, written) = &mut *state;
    for slot in slots() {
        values[slot].write(make(slot)?);
        *written += 1;
    }
    ScopeGuard::into_inner(state);
    Ok(())
}

impl<T: Clone, const HOLDS_IDLE: bool> Store<T, HOLDS_IDLE> {
    /// Plain data needs no drops, so whole words can be overwritten, which compiles to a copy.
    fn overwrite_values(&mut self, source: &Self) {
        let chunks = self.values.chunks_mut(WORD).zip(source.values.chunks(WORD));
        for (index, (to, from)) in chunks.enumerate() {
            let copy = |to: &mut MaybeUninit<T>, from: &MaybeUninit<T>| {
                // SAFETY: both callers pass only slots that hold a value in the source.
                to.write(unsafe { from.assume_init_ref() }.clone());
            };
            match Self::held_mask(&source.slots, index) {
                u64::MAX => to.iter_mut().zip(from).for_each(|(to, from)| copy(to, from)),
                held => Bits::new(0, held).for_each(|offset| copy(&mut to[offset], &from[offset])),
            }
        }
    }

    /// Values that both sides hold go through `clone_from`, to keep their buffers. On return
    /// `values` suits the source's slots; after a panic it still suits this store's.
    fn replace_values(&mut self, source: &Self) {
        for index in 0..self.slots.word_count() {
            let surplus =
                Self::held_mask(&self.slots, index) & !Self::held_mask(&source.slots, index);
            Bits::new(index, surplus).for_each(|slot| self.discard(slot));
        }
        let Self { slots, values } = self;
        for slot in Self::held_slots(slots) {
            // SAFETY: the slot holds a value here, and in the source too, as the others are gone.
            unsafe { values[slot].assume_init_mut().clone_from(source.value(slot)) };
        }
        let missing = || {
            (0..source.slots.word_count()).flat_map(|index| {
                Bits::new(
                    index,
                    Self::held_mask(&source.slots, index) & !Self::held_mask(slots, index),
                )
            })
        };
        // SAFETY: `missing` yields only slots that hold a value in the source.
        let clone = |slot: usize| Ok(unsafe { source.value(slot) }.clone());
        let Ok(()) = fill::<T, core::convert::Infallible, _>(values, missing, clone);
    }

    /// Drops the value that `slot` holds.
    fn discard(&mut self, slot: usize) {
        if let Some(key) = self.slots.live_key(slot) {
            self.end_life(key, Reuse::Hand);
        }
        if HOLDS_IDLE {
            self.slots.close(slot);
        }
        // SAFETY: the slot held a value, and has just been marked as holding none.
        unsafe { self.values[slot].assume_init_drop() };
    }
}

impl<T: Clone, const HOLDS_IDLE: bool> Clone for Store<T, HOLDS_IDLE> {
    fn clone(&self) -> Self {
        let mut clone = Self::new();
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        let own_storage = self.storage();
        // With this much room, copying the slots below cannot fail half way.
        (self.try_allocate(source.storage()))
            .and_then(|()| self.slots.try_reserve_like(&source.slots))
            .and_then(|()| self.try_extend_to(source.storage()))
            .unwrap_or_else(|error| error.panic());
        if !HOLDS_IDLE {
            // An arena must not be left with closed slots if a clone panics: they would count as
            // detached.
            self.slots.open(own_storage..self.values.len());
        }
        if mem::needs_drop::<T>() {
            self.replace_values(source);
        } else {
            self.overwrite_values(source);
        }
        self.slots.clone_from(&source.slots);
        self.values.truncate(source.storage());
    }
}
