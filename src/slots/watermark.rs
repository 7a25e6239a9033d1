//! Recall in O(1). It drops the watermark to 0, and each word's generations catch up when the
//! watermark next rises past it.

use super::Slots;
use super::bits::WORD;

impl Slots {
    /// Ends every life.
    #[inline]
    pub(crate) fn recall(&mut self) {
        (self.watermark, self.live, self.hand) = (0, 0, 0);
        self.idle_words.clear();
    }

    /// Raises the watermark past `slot`, or as far as it goes.
    #[inline(always)]
    pub(crate) fn raise_watermark_past(&mut self, slot: usize) {
        if self.watermark <= slot {
            self.raise_watermark_by_words(slot);
        }
    }

    fn raise_watermark_by_words(&mut self, slot: usize) {
        while self.watermark <= slot {
            let Some((index, idle)) = self.raise_watermark() else { return };
            self.mark_idle(index, idle);
        }
    }

    /// Raises the watermark past the next word with a usable slot, and returns that word's index
    /// and idle slots. The caller puts those in the hand or marks them idle.
    #[inline(always)]
    pub(super) fn raise_watermark(&mut self) -> Option<(usize, u64)> {
        let mut index = self.watermark / WORD;
        if self.words.get(index)?.closed == !0 {
            index = self.skip_closed_words()?;
        }
        let word = &mut self.words[index];
        if !word.has_no_live() {
            self.generations[index].iter_mut().for_each(|stored| *stored = stored.ended());
        }
        word.idle = 0;
        self.idle_words.admit(self.watermark / WORD..index + 1);
        self.watermark = (index + 1) * WORD;
        Some((index, !word.closed))
    }

    /// The next word with a usable slot. If there is none, the watermark goes to the top.
    #[cold]
    fn skip_closed_words(&mut self) -> Option<usize> {
        let found = self.next_usable_word(self.watermark / WORD);
        if found.is_none() {
            self.idle_words.admit(self.watermark / WORD..self.words.len());
            self.watermark = self.words.len() * WORD;
        }
        found
    }
}
