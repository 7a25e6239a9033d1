//! Which idle slot is handed out next.

use core::mem;

use super::Slots;
use super::bits::{Bits, WORD, bit, bits_from};

impl Slots {
    /// Moves the idle slots of the lowest word that has any into the empty hand. Taking the lowest
    /// keeps live slots packed, and makes the order independent of the watermark.
    pub(super) fn refill_hand(&mut self) -> bool {
        let (index, idle) = if let Some(index) = self.idle_words.first() {
            self.idle_words.remove(index);
            (index, mem::take(&mut self.words[index].idle))
        } else {
            let Some(raised) = self.raise_watermark() else { return false };
            raised
        };
        self.set_hand(index, idle);
        true
    }

    /// `mask` is not empty, and its word is below the watermark.
    #[inline(always)]
    pub(super) fn mark_idle(&mut self, index: usize, mask: u64) {
        self.words[index].idle |= mask;
        self.idle_words.insert(index);
    }

    /// Puts the hand back in its word's `idle` mask.
    #[inline(always)]
    pub(crate) fn empty_hand(&mut self) {
        if self.hand != 0 {
            let hand = mem::take(&mut self.hand);
            self.mark_idle(self.hand_word(), hand);
        }
    }

    /// Makes the idle `slot` the next to be handed out, and the only one in the hand.
    #[inline]
    pub(crate) fn offer(&mut self, slot: usize) {
        self.raise_watermark_past(slot);
        self.empty_hand();
        let index = slot / WORD;
        let idle = &mut self.words[index].idle;
        assert!(*idle & bit(slot) != 0, "only an idle slot can be offered");
        *idle &= !bit(slot);
        if *idle == 0 {
            self.idle_words.remove(index);
        }
        self.set_hand(index, bit(slot));
    }

    /// The slot that is handed out next unless another is offered. It may be worn out.
    #[inline]
    pub(crate) fn next_idle(&mut self) -> Option<usize> {
        if self.hand == 0 {
            self.refill_hand();
        }
        Bits::new(self.hand_word(), self.hand).next()
    }

    /// The whole of the next word, wrapping round at the end, if no slot of `rest` is marked idle.
    #[inline]
    pub(crate) fn word_after_used_up(&self, rest: Bits) -> Option<Bits> {
        let index = rest.base / WORD;
        let is_used_up = rest.base < self.watermark && self.words.get(index)?.idle & rest.mask == 0;
        is_used_up.then(|| Bits::new(if index + 1 < self.words.len() { index + 1 } else { 0 }, !0))
    }

    /// The first idle slot from `start` on, wrapping round at the end. Empties the hand.
    pub(crate) fn next_idle_from(&mut self, start: usize) -> Option<usize> {
        self.empty_hand();
        self.raise_watermark_past(start);
        let own_word = self.words.get(start / WORD).map_or(0, |word| word.idle);
        if let Some(near) = Bits::new(start / WORD, own_word & bits_from(start)).next() {
            return Some(near);
        }
        let next_word = start / WORD + 1;
        let ahead = |this: &Self| {
            (next_word < this.watermark / WORD).then(|| this.idle_words.first_from(next_word))?
        };
        let found = ahead(self).or_else(|| {
            self.raise_watermark_past(self.watermark);
            ahead(self).or_else(|| self.idle_words.first())
        })?;
        Bits::new(found, self.words[found].idle).next()
    }
}
