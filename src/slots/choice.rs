//! Deciding which free slot is handed out next, by putting it in the hand.

use core::mem;

use super::Slots;
use super::bits::{Bits, WORD, bit, bits_from};
use crate::handle::WORN_OUT;

impl Slots {
    /// Moves the lowest word with free slots into the empty hand. Taking the lowest keeps live
    /// slots packed, and makes the order independent of the watermark.
    pub(super) fn refill_hand(&mut self) -> bool {
        let (index, free) = if let Some(index) = self.free_words.first() {
            self.free_words.remove_if(index, true);
            (index, mem::take(&mut self.words[index].free))
        } else {
            // Straight into the hand, which spares all three levels of the word set two writes.
            let Some(raised) = self.raise_to_free_slots() else { return false };
            raised
        };
        self.set_hand(index, free);
        true
    }

    /// `raise_and_take` until it finds a free slot.
    #[inline(always)]
    fn raise_to_free_slots(&mut self) -> Option<(usize, u64)> {
        while self.free_len() > 0 {
            let (index, free) = self.raise_and_take()?;
            if free != 0 {
                return Some((index, free));
            }
        }
        None
    }

    fn raise_to_free_word(&mut self) -> Option<usize> {
        let (index, free) = self.raise_to_free_slots()?;
        self.mark_free(index, free);
        Some(index)
    }

    #[inline(always)]
    pub(super) fn mark_free(&mut self, index: usize, mask: u64) {
        self.words[index].free |= mask;
        self.free_words.insert(index);
    }

    /// Puts the hand back in the bitset.
    #[inline(always)]
    pub(crate) fn empty_hand(&mut self) {
        if self.hand != 0 {
            let hand = mem::take(&mut self.hand);
            self.mark_free(self.hand_word(), hand);
        }
    }

    /// Makes the `free` masks complete, up to and including that of `slot`.
    #[inline(always)]
    fn expose(&mut self, slot: usize) {
        if self.hand != 0 || slot >= self.watermark {
            self.expose_apart(slot);
        }
    }

    #[inline(never)]
    fn expose_apart(&mut self, slot: usize) {
        while slot >= self.watermark && self.raise_watermark() {}
        self.empty_hand();
    }

    /// Makes the free `slot` the next to be handed out.
    #[inline(always)]
    pub(crate) fn offer(&mut self, slot: usize) {
        self.expose(slot);
        let index = slot / WORD;
        let free = &mut self.words[index].free;
        assert!(*free & bit(slot) != 0, "only a free slot can be offered");
        *free &= !bit(slot);
        self.free_words.remove_if(index, *free == 0);
        self.set_hand(index, bit(slot));
    }

    /// The first free slot from `start` on, wrapping round at the end.
    #[inline(always)]
    pub(crate) fn next_free_from(&mut self, start: usize) -> Option<usize> {
        self.expose(start);
        let index = start / WORD;
        let near = self.words.get(index).map_or(0, |word| word.free & bits_from(start));
        Bits::new(index, near).next().or_else(|| self.next_free_after_word(index))
    }

    fn next_free_after_word(&mut self, index: usize) -> Option<usize> {
        let found = (self.free_words.first_in(index + 1, self.watermark / WORD))
            .or_else(|| self.raise_to_free_word())
            .or_else(|| self.free_words.first())?;
        Bits::new(found, self.words[found].free).next()
    }

    /// The slot at the front of the hand, if it has run out of generations.
    pub(crate) fn worn_out_in_hand(&self) -> Option<usize> {
        Bits::new(self.hand_word(), self.hand)
            .next()
            .filter(|&slot| self.generation(slot) == WORN_OUT)
    }
}
