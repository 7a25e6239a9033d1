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

    /// Puts the hand back in the bitset.
    #[inline]
    pub(crate) fn empty_hand(&mut self) {
        if self.hand != 0 {
            let index = self.hand_word();
            self.words[index].free |= mem::take(&mut self.hand);
            self.free_words.insert(index);
        }
    }

    /// Makes the free `slot` the next to be handed out.
    #[inline]
    pub(crate) fn offer(&mut self, slot: usize) {
        while slot >= self.watermark && self.raise_watermark() {}
        self.empty_hand();
        let index = slot / WORD;
        let free = &mut self.words[index].free;
        assert!(*free & bit(slot) != 0, "only a free slot can be offered");
        *free &= !bit(slot);
        self.free_words.remove_if(index, *free == 0);
        self.set_hand(index, bit(slot));
    }

    /// The first free slot from `start` on, wrapping round at the end.
    #[inline]
    pub(crate) fn next_free_from(&mut self, start: usize) -> Option<usize> {
        while start >= self.watermark && self.raise_watermark() {}
        self.empty_hand();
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
