//! The invariants as code. The model tests and fuzz targets run it after every step.

use super::bits::{WORD, bit};
use super::{Reuse, Slots};
use crate::generation::Generation;

impl Slots {
    pub(crate) fn check_invariants(&self, storage: usize, reuse: Reuse) {
        let raised = self.watermark / WORD;
        assert_eq!(self.generations.len(), self.words.len());
        let ends = self.floors.iter().map(|floor| floor.end as usize);
        assert!([self.words.len() * WORD].into_iter().chain(ends).is_sorted_by(|a, b| a < b));
        assert!(self.floors.iter().all(|floor| !floor.generation.is_live()));
        assert!(self.watermark % WORD == 0 && raised <= self.words.len());
        assert!(storage <= self.words.len() * WORD);
        assert!(self.hand == 0 || self.hand_word() < raised);
        if reuse == Reuse::List {
            assert!(self.hand == 0 && self.idle_words.members().all(|index| index < raised));
        } else {
            assert!(self.idle_words.members().eq((0..raised).filter(|&i| self.words[i].idle != 0)));
        }
        let usable_words = (0..self.words.len()).filter(|&index| self.usable_mask(index) != 0);
        assert!(self.usable_words.members().eq(usable_words));

        let mut closed_words = self.closed_words.members().peekable();
        let (mut live, mut usable) = (0, 0);
        for (index, word) in self.words.iter().enumerate() {
            let hand = if index == self.hand_word() { self.hand } else { 0 };
            let not_live = word.idle | hand | word.closed;
            assert_eq!(
                (word.idle & hand) | ((word.idle | hand) & word.closed),
                0,
                "one state each"
            );
            let is_listed = closed_words.next_if_eq(&index).is_some();
            for (offset, &stored) in self.generations[index].iter().enumerate() {
                let slot = index * WORD + offset;
                let is_live = index < raised && not_live & bit(slot) == 0;
                assert!(stored <= Generation::WORN_OUT);
                assert!(not_live & bit(slot) == 0 || !stored.is_live());
                assert_eq!(self.generation(slot).is_live(), is_live, "odd means live");
                if word.closed & bit(slot) == 0 {
                    assert!(slot < storage, "usable slots have storage");
                    usable += 1;
                } else {
                    assert!(is_listed || stored.is_worn_out());
                }
                live += usize::from(is_live);
            }
        }
        assert_eq!((self.live, self.usable), (live, usable));
    }
}
