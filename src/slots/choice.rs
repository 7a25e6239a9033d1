//! Deciding which free slot is handed out next, by putting it in the hand.

use core::mem;

use super::Slots;
use super::bits::{Bits, WORD, bit, bits_from};
use crate::handle::WORN_OUT;

impl Slots {
    /// Moves the lowest word with free slots into the empty hand. Taking the lowest keeps live
    /// slots packed, and makes the order independent of the watermark.
    pub(super) fn refill_hand(&mut self) -> bool {
        let Some(index) = self.first_free_word() else { return false };
        self.free_words.remove_if(index, true);
        let free = mem::take(&mut self.words[index].free);
        self.set_hand(index, free);
        true
    }

    #[inline]
    fn first_free_word(&mut self) -> Option<usize> {
        self.free_words.first().or_else(|| self.raise_to_free_word())
    }

    fn raise_to_free_word(&mut self) -> Option<usize> {
        while self.free_len() > 0 && self.raise_watermark() {
            let index = self.watermark / WORD - 1;
            if self.words[index].free != 0 {
                return Some(index);
            }
        }
        None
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
