//! The invariants as code. The model tests and fuzz targets run it after every step.

use super::Slots;
use super::bits::{WORD, bit};
use crate::handle::WORN_OUT;

impl Slots {
    /// `extent` is the length of the value storage.
    pub(crate) fn check_invariants(&self, extent: usize) {
        let raised = self.watermark / WORD;
        let past_words = self.generations[self.words.len()..].as_flattened();
        assert!(past_words.iter().all(|&stored| stored % 2 == 0 && stored <= WORN_OUT));
        assert!(self.watermark % WORD == 0 && raised <= self.words.len());
        assert_eq!(extent.div_ceil(WORD), self.words.len());
        assert!(self.hand == 0 || self.hand_word() < raised);
        assert!(self.free_words.members().eq((0..raised).filter(|&i| self.words[i].free != 0)));

        let mut closed_words = self.closed_words.members().peekable();
        let (mut live, mut open) = (0, 0);
        for (index, word) in self.words.iter().enumerate() {
            let hand = if index == self.hand_word() { self.hand } else { 0 };
            let free = if index < raised { word.free } else { !word.closed };
            assert_eq!((free & hand) | ((free | hand) & word.closed), 0, "one state a slot");
            let listed = closed_words.next_if_eq(&index).is_some();
            for (offset, &stored) in self.generations[index].iter().enumerate() {
                let slot = index * WORD + offset;
                let is_live = (free | hand | word.closed) & bit(slot) == 0;
                assert!(stored <= WORN_OUT);
                assert_eq!(self.generation(slot) % 2 == 1, is_live, "odd means live");
                if word.closed & bit(slot) == 0 {
                    assert!(slot < extent, "open slots have storage");
                    open += 1;
                } else {
                    assert!(stored % 2 == 0 && (listed || stored == WORN_OUT));
                }
                live += usize::from(is_live);
            }
        }
        assert_eq!((self.live, self.open), (live, open));
    }
}
