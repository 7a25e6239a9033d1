//! The hot path: lookup, acquire and release of one slot, without bounds checks.
//!
//! Everything here rests on two invariants: `generations` and `words` reach the watermark, and a
//! hand that is not empty lies below it.
#![allow(unsafe_code)]

use super::bits::{Bits, WORD, bit};
use super::{Reuse, Slots, Word, rarely};
use crate::generation::Generation;
use crate::handle::Key;

impl Slots {
    /// # Safety
    /// `slot` is below the watermark.
    #[inline(always)]
    unsafe fn stored(&self, slot: usize) -> Generation {
        // SAFETY: `generations` reaches the watermark, and its arrays lie end to end.
        unsafe { *(self.generations.as_ptr() as *const Generation).add(slot) }
    }

    /// # Safety
    /// `slot` is below the watermark.
    #[inline(always)]
    unsafe fn store(&mut self, slot: usize, generation: Generation) {
        // SAFETY: `generations` reaches the watermark, and its arrays lie end to end.
        unsafe { *(self.generations.as_mut_ptr() as *mut Generation).add(slot) = generation }
    }

    /// # Safety
    /// `slot` is below the watermark.
    #[inline(always)]
    unsafe fn word_of(&mut self, slot: usize) -> &mut Word {
        // SAFETY: `words` reaches the watermark.
        unsafe { &mut *self.words.as_mut_ptr().add(slot / WORD) }
    }

    /// # Safety
    /// `slot` is live.
    #[inline(always)]
    pub(crate) unsafe fn key_unchecked(&self, slot: usize) -> Key {
        // SAFETY: live slots are below the watermark.
        Key::new(slot, unsafe { self.stored(slot) })
    }

    #[inline(always)]
    pub(crate) fn contains(&self, key: Key) -> bool {
        let slot = key.slot();
        // SAFETY: the slot was just compared with the watermark.
        slot < self.watermark && unsafe { self.stored(slot) }.get() == key.life.during().get()
    }

    /// The life that starts next. `None` if no slot is idle or the next one is worn out.
    #[inline(always)]
    pub(crate) fn next_life(&mut self) -> Option<NextLife<'_>> {
        if self.hand == 0 {
            rarely();
            self.refill_hand();
        }
        self.next_life_in_hand()
    }

    /// `next_life` without the refill, which the compiler can merge with an earlier call.
    #[inline(always)]
    pub(crate) fn next_life_in_hand(&mut self) -> Option<NextLife<'_>> {
        let hand = self.hand;
        if hand == 0 {
            return None;
        }
        let slot = (self.hand_base | hand.trailing_zeros()) as usize;
        // SAFETY: the hand is not empty, so it lies below the watermark.
        let generation = unsafe { self.stored(slot) };
        if generation.is_worn_out() {
            return None;
        }
        Some(NextLife { key: Key::new(slot, generation), rest: hand & (hand - 1), slots: self })
    }

    /// The next life of a slot from a pool's list of idle slots. `None` if the slot is worn out or
    /// above the watermark, or is not idle after all.
    #[inline(always)]
    pub(crate) fn next_life_at(&mut self, slot: usize) -> Option<ChosenLife<'_>> {
        if slot >= self.watermark {
            return None;
        }
        // SAFETY: the slot was just compared with the watermark.
        let (idle, generation) = unsafe { (self.word_of(slot).idle, self.stored(slot)) };
        if idle & bit(slot) == 0 || generation.is_worn_out() {
            return None;
        }
        let (key, rest) = (Key::new(slot, generation), idle ^ bit(slot));
        Some(ChosenLife { key, rest, empties_word: false, slots: self })
    }

    /// The next life of the first idle slot among `wanted`. `None` if there is no such slot, if it
    /// is worn out, or if the hand is not empty.
    #[inline(always)]
    pub(crate) fn next_life_among(&mut self, wanted: Bits) -> Option<ChosenLife<'_>> {
        if wanted.base >= self.watermark || self.hand != 0 {
            return None;
        }
        // SAFETY: the word's first slot was just compared with the watermark.
        let idle = unsafe { self.word_of(wanted.base) }.idle;
        let found = idle & wanted.mask;
        if found == 0 {
            return None;
        }
        let slot = wanted.base + found.trailing_zeros() as usize;
        // SAFETY: the slot is in that same word, and the watermark is a multiple of 64.
        let generation = unsafe { self.stored(slot) };
        if generation.is_worn_out() {
            return None;
        }
        let (key, rest) = (Key::new(slot, generation), idle ^ (found & found.wrapping_neg()));
        Some(ChosenLife { key, rest, empties_word: rest == 0, slots: self })
    }

    /// Starts the life that `key` names, whatever generation its slot had. False unless that slot
    /// is idle, outside the hand and below the watermark.
    #[inline(always)]
    pub(crate) fn start_life_if_idle(&mut self, key: Key) -> bool {
        let slot = key.slot();
        // SAFETY: the slot is compared with the watermark first.
        let idle = if slot < self.watermark { unsafe { self.word_of(slot) }.idle } else { 0 };
        let is_idle = idle & bit(slot) != 0;
        if is_idle {
            let rest = idle ^ bit(slot);
            ChosenLife { key, rest, empties_word: rest == 0, slots: self }.start();
        }
        is_idle
    }

    /// The life in progress in `slot`, if there is one and it is not the slot's last.
    #[inline(always)]
    pub(crate) fn renewable_key(&self, slot: usize) -> Option<Key> {
        if slot >= self.watermark {
            return None;
        }
        // SAFETY: the slot was just compared with the watermark.
        let generation = unsafe { self.stored(slot) };
        if !generation.is_live_before_its_last() {
            return None;
        }
        Some(Key::new(slot, generation))
    }

    /// Calls `prepare`, then ends the life in `slot` and starts the next. The slot must have a
    /// [`renewable_key`](Self::renewable_key).
    #[inline(always)]
    pub(crate) fn renew(&mut self, slot: usize, prepare: impl FnOnce()) -> Key {
        let Some(old) = self.renewable_key(slot) else { unreachable!("the slot is renewable") };
        prepare();
        let next = Key::new(slot, old.life.after());
        // SAFETY: the slot is live, so it is below the watermark.
        unsafe { self.store(slot, next.life.during()) };
        next
    }

    /// Ends the life that `key` names. False if it is not live. If the slot goes to the hand,
    /// this calls `goes_next`.
    #[inline(always)]
    pub(crate) fn release(&mut self, key: Key, reuse: Reuse, goes_next: impl FnOnce()) -> bool {
        if !self.contains(key) {
            return false;
        }
        let slot = key.slot();
        // SAFETY: live slots are below the watermark.
        unsafe { self.store(slot, key.life.after()) };
        self.live -= 1;
        if matches!(reuse, Reuse::Hand) && self.hand == 0 {
            // A release followed by an acquire then never touches the masks.
            self.set_hand(slot / WORD, bit(slot));
            goes_next();
        } else {
            // SAFETY: the slot was live, so it is below the watermark.
            let word = unsafe { self.word_of(slot) };
            let before = word.idle;
            word.idle = before | bit(slot);
            if before == 0 && !matches!(reuse, Reuse::List) {
                self.idle_words.insert_out_of_line(slot / WORD);
            }
        }
        true
    }
}

/// The lowest slot of the hand, about to go live. Dropping this leaves it idle.
pub(crate) struct NextLife<'a> {
    slots: &'a mut Slots,
    key: Key,
    /// The hand without this slot.
    rest: u64,
}

impl NextLife<'_> {
    #[inline(always)]
    pub(crate) fn key(&self) -> Key {
        self.key
    }

    /// Makes the key stale for good, unless `start` follows. Call it before user code sees the key.
    #[inline(always)]
    pub(crate) fn spend_key(&mut self) {
        // SAFETY: the slot is in the hand, which lies below the watermark.
        unsafe { self.slots.store(self.key.slot(), self.key.life.after()) };
    }

    #[inline(always)]
    pub(crate) fn start(self) -> Key {
        // SAFETY: the slot is in the hand, which lies below the watermark.
        unsafe { self.slots.store(self.key.slot(), self.key.life.during()) };
        self.slots.hand = self.rest;
        self.slots.live += 1;
        self.key
    }
}

/// An idle slot outside the hand, about to go live. Dropping this leaves it idle.
pub(crate) struct ChosenLife<'a> {
    slots: &'a mut Slots,
    key: Key,
    /// The word's `idle` mask without this slot.
    rest: u64,
    /// Whether the word must leave `idle_words`.
    empties_word: bool,
}

impl ChosenLife<'_> {
    #[inline(always)]
    pub(crate) fn slot(&self) -> usize {
        self.key.slot()
    }

    #[inline(always)]
    pub(crate) fn start(self) -> Key {
        let Self { slots, key, rest, empties_word } = self;
        // SAFETY: whatever made this found the slot below the watermark, which has not moved since.
        unsafe {
            slots.store(key.slot(), key.life.during());
            slots.word_of(key.slot()).idle = rest;
        }
        slots.live += 1;
        if empties_word {
            slots.idle_words.remove(key.slot() / WORD);
        }
        key
    }
}
