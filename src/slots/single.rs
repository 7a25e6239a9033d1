//! The hot path: lookup, acquire and release of one slot, without bounds checks.
//!
//! Everything here rests on two invariants: `watermark <= 64 * words.len()`, with `generations`
//! at least as long as `words`; and a hand that is not empty lies below the watermark.
#![allow(unsafe_code)]

use core::num::NonZeroU64;

use super::bits::{WORD, bit};
use super::{Slots, rarely};
use crate::handle::{Key, WORN_OUT};

impl Slots {
    /// # Safety
    /// `slot` is below the watermark.
    #[inline]
    unsafe fn stored(&self, slot: usize) -> u32 {
        // SAFETY: `generations` reaches the watermark.
        unsafe { *self.generations.as_flattened().get_unchecked(slot) }
    }

    /// # Safety
    /// `slot` is below the watermark.
    #[inline]
    unsafe fn store(&mut self, slot: usize, generation: u32) {
        // SAFETY: `generations` reaches the watermark.
        unsafe { *self.generations.as_flattened_mut().get_unchecked_mut(slot) = generation }
    }

    /// # Safety
    /// `slot` is live.
    #[inline]
    pub(crate) unsafe fn key_unchecked(&self, slot: usize) -> Key {
        // SAFETY: live slots are below the watermark.
        Key::new(slot, unsafe { self.stored(slot) })
    }

    #[inline]
    pub(crate) fn contains(&self, key: Key) -> bool {
        // SAFETY: the slot was just compared with the watermark.
        key.slot() < self.watermark && unsafe { self.stored(key.slot()) } == key.generation()
    }

    /// The life that starts next. `None` if no slot is free or the next one is worn out.
    #[inline(always)]
    pub(crate) fn vacancy(&mut self) -> Option<Vacancy<'_>> {
        if self.hand == 0 {
            rarely();
            self.refill_hand();
        }
        self.vacancy_in_hand()
    }

    /// `vacancy` without the refill, which the compiler can merge with an earlier call.
    #[inline(always)]
    pub(crate) fn vacancy_in_hand(&mut self) -> Option<Vacancy<'_>> {
        let hand = NonZeroU64::new(self.hand)?;
        let slot = (self.hand_base | hand.trailing_zeros()) as usize;
        // SAFETY: the hand is not empty, so it lies below the watermark.
        let generation = unsafe { self.stored(slot) };
        let (key, rest) = (Key::new(slot, generation), hand.get() & (hand.get() - 1));
        (generation < WORN_OUT).then_some(Vacancy { key, rest, slots: self })
    }

    /// Ends the life that `key` names. False if it is not live. Calls `goes_next` if the slot will
    /// be the next handed out.
    #[inline(always)]
    pub(crate) fn release(&mut self, key: Key, goes_next: impl FnOnce()) -> bool {
        if !self.end_life(key) {
            return false;
        }
        let (slot, index) = (key.slot(), key.slot() / WORD);
        if self.hand == 0 {
            // A release followed by an acquire then never touches the bitset.
            self.set_hand(index, bit(slot));
            goes_next();
        } else {
            // SAFETY: the slot was live, and `words` reaches the watermark.
            let word = unsafe { self.words.get_unchecked_mut(index) };
            let before = word.free;
            word.free = before | bit(slot);
            if before == 0 {
                self.free_words.insert_apart(index);
            }
        }
        true
    }

    /// `release` for when the next acquire will choose its own slot and has no use for the hand.
    #[inline(always)]
    pub(crate) fn release_past_hand(&mut self, key: Key) -> bool {
        let ended = self.end_life(key);
        if ended {
            self.mark_free(key.slot() / WORD, bit(key.slot()));
        }
        ended
    }

    /// The caller must then mark the slot free.
    #[inline(always)]
    fn end_life(&mut self, key: Key) -> bool {
        let live = self.contains(key);
        if live {
            // SAFETY: live slots are below the watermark.
            unsafe { self.store(key.slot(), key.generation() + 1) };
            self.live -= 1;
        }
        live
    }
}

/// The lowest slot of the hand, about to go live. Dropping this leaves it free.
pub(crate) struct Vacancy<'a> {
    slots: &'a mut Slots,
    key: Key,
    /// The hand without this slot.
    rest: u64,
}

impl Vacancy<'_> {
    #[inline]
    pub(crate) fn key(&self) -> Key {
        self.key
    }

    /// Makes the key stale for good, unless `occupy` follows.
    #[inline]
    pub(crate) fn burn(&mut self) {
        // SAFETY: the slot is in the hand, which lies below the watermark.
        unsafe { self.slots.store(self.key.slot(), self.key.generation() + 1) };
    }

    #[inline]
    pub(crate) fn occupy(self) -> Key {
        // SAFETY: the slot is in the hand, which lies below the watermark.
        unsafe { self.slots.store(self.key.slot(), self.key.generation()) };
        self.slots.hand = self.rest;
        self.slots.live += 1;
        self.key
    }
}
