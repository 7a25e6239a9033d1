//! The iterator over the lives that two stores share.

use core::iter::FusedIterator;

use super::iter::{Reference, Source};
use crate::handle::Key;
use crate::slots::{Bits, LiveWords};

impl<'a, A, RA> Source<'a, A, RA> {
    #[inline]
    pub(crate) fn join<B, RB>(self, right: Source<'a, B, RB>) -> Joined<'a, A, RA, B, RB> {
        let words = [self.slots.live_words(), right.slots.live_words()];
        Joined { left: self, right, words, shared: Bits::new(0, 0), next_word: 0 }
    }
}

pub(crate) struct Joined<'a, A, RA, B, RB> {
    left: Source<'a, A, RA>,
    right: Source<'a, B, RB>,
    words: [LiveWords<'a>; 2],
    /// The slots of the word before `next_word` that are live on both sides and not yet visited.
    shared: Bits,
    next_word: usize,
}

impl<A, RA: Reference<A>, B, RB: Reference<B>> Joined<'_, A, RA, B, RB> {
    #[inline(always)]
    fn advance(&mut self) -> Option<()> {
        let ([left, right], index) = (&self.words, self.next_word);
        if index >= left.len().min(right.len()) {
            return None;
        }
        self.shared = Bits::new(index, left.get(index) & right.get(index));
        self.next_word += 1;
        Some(())
    }

    /// The next pair in this word. A slot can be live on both sides with different lives.
    #[inline(always)]
    fn next_in_word(&mut self) -> Option<(Key, RA, RB)> {
        loop {
            let slot = self.shared.next()?;
            // SAFETY: the slot is live on both sides, and `shared` has each slot only once.
            let ((key, left), (other, right)) =
                unsafe { (self.left.entry(slot), self.right.entry(slot)) };
            if key.life == other.life {
                return Some((key, left, right));
            }
        }
    }
}

impl<A, RA: Reference<A>, B, RB: Reference<B>> Iterator for Joined<'_, A, RA, B, RB> {
    type Item = (Key, RA, RB);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(pair) = self.next_in_word() {
                return Some(pair);
            }
            self.advance()?;
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.left.slots.live_len().min(self.right.slots.live_len())))
    }
}

impl<A, RA: Reference<A>, B, RB: Reference<B>> FusedIterator for Joined<'_, A, RA, B, RB> {}
