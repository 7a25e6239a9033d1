use alloc::collections::TryReserveError;
use alloc::vec::Vec;

use super::bits::{Bits, WORD, bit, bits_from};

/// A set of word indices that finds its lowest member in O(1).
///
/// Three levels of bits share one allocation. A bit in an upper level says that the node below it
/// is not zero. A top node covers 2^24 slots, so there are at most 64 of them.
pub(super) struct WordSet {
    nodes: Vec<u64>,
    middle: usize,
    top: usize,
    /// No leaf before this one has a member.
    lowest_leaf: usize,
}

impl WordSet {
    pub(super) const fn new() -> Self {
        Self { nodes: Vec::new(), middle: 0, top: 0, lowest_leaf: 0 }
    }

    /// Allocates what `reset(words)` needs.
    pub(super) fn try_reserve(&mut self, words: usize) -> Result<(), TryReserveError> {
        self.nodes.try_reserve_exact(Self::level_ends(words)[2].saturating_sub(self.nodes.len()))
    }

    fn level_ends(words: usize) -> [usize; 3] {
        let (mut nodes, mut end) = (words, 0);
        [(); 3].map(|()| {
            nodes = nodes.div_ceil(WORD);
            end += nodes;
            end
        })
    }

    /// Empties the set and lays it out for indices below `words`.
    pub(super) fn reset(&mut self, words: usize) {
        let end;
        [self.middle, self.top, end] = Self::level_ends(words);
        self.nodes.clear();
        self.nodes.resize(end, 0);
        self.lowest_leaf = 0;
    }

    /// Empties the set in O(1). Indices must then be [admitted](Self::admit) again, in order.
    #[inline]
    pub(super) fn clear(&mut self) {
        self.nodes[self.top..].fill(0);
        self.lowest_leaf = self.nodes.len();
    }

    /// Wipes what `clear` left in the nodes that `word` is the first to use.
    #[inline]
    pub(super) fn admit(&mut self, word: usize) {
        if word % WORD == 0 {
            self.nodes[word / WORD] = 0;
            if word % (WORD * WORD) == 0 {
                self.nodes[self.middle + word / (WORD * WORD)] = 0;
            }
        }
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, word: usize) {
        let leaf = word / WORD;
        let before = self.nodes[leaf];
        self.nodes[leaf] = before | bit(word);
        if before == 0 {
            self.lowest_leaf = self.lowest_leaf.min(leaf);
            self.nodes[self.middle + leaf / WORD] |= bit(leaf);
            self.nodes[self.top + leaf / (WORD * WORD)] |= bit(leaf / WORD);
        }
    }

    /// `insert` kept out of line, so that a release is small enough to inline.
    #[inline(never)]
    pub(super) fn insert_apart(&mut self, word: usize) {
        self.insert(word);
    }

    /// Takes the condition as data, because after a random pick it is a coin toss.
    #[inline(always)]
    pub(super) fn remove_if(&mut self, word: usize, remove: bool) {
        let leaf = word / WORD;
        self.nodes[leaf] &= !(u64::from(remove) << (word % WORD));
        if self.nodes[leaf] == 0 {
            let middle = &mut self.nodes[self.middle + leaf / WORD];
            *middle &= !bit(leaf);
            if *middle == 0 {
                self.nodes[self.top + leaf / (WORD * WORD)] &= !bit(leaf / WORD);
            }
        }
    }

    #[inline]
    pub(super) fn first(&mut self) -> Option<usize> {
        if self.nodes.get(self.lowest_leaf).is_none_or(|&leaf| leaf == 0) {
            self.lowest_leaf = self.descend()?;
        }
        Bits::new(self.lowest_leaf, self.nodes[self.lowest_leaf]).next()
    }

    fn descend(&self) -> Option<usize> {
        let mut tops = self.nodes[self.top..].iter().enumerate();
        let middle = tops.find_map(|(index, &top)| Bits::new(index, top).next())?;
        Bits::new(middle, self.nodes[self.middle + middle]).next()
    }

    /// The lowest member in `start..end`, all of which must be admitted. Skips 64 words a step.
    pub(super) fn first_in(&self, start: usize, end: usize) -> Option<usize> {
        let mut wanted = bits_from(start);
        (start / WORD..end.div_ceil(WORD)).find_map(|leaf| {
            Bits::new(leaf, self.nodes[leaf] & core::mem::replace(&mut wanted, !0)).next()
        })
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        self.nodes.clone_from(&source.nodes);
        (self.middle, self.top) = (source.middle, source.top);
        self.lowest_leaf = source.lowest_leaf;
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.nodes.shrink_to_fit();
    }

    /// The members in order, as `first` finds them.
    pub(super) fn members(&self) -> impl Iterator<Item = usize> {
        let mut rest = Self::new();
        rest.copy_from(self);
        core::iter::from_fn(move || rest.first().inspect(|&word| rest.remove_if(word, true)))
    }
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeSet;

    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// The upper levels need 2^18 and 2^24 slots to matter, more than the model tests reach.
    #[test]
    fn agrees_with_a_btree_across_all_levels() {
        const WORDS: usize = 3 << 18;
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut set = WordSet::new();
        set.reset(WORDS);
        for _ in 0..3 {
            let mut model = BTreeSet::new();
            for _ in 0..2000 {
                let near = rng.random_range(0..12) * 65_000;
                let word = near + rng.random_range(0..3) * 4096 + rng.random_range(0..3) * 50;
                let victim = model.range(word..).next().copied();
                assert_eq!(set.first_in(word, WORDS), victim);
                match victim {
                    Some(victim) if rng.random_bool(0.55) => {
                        set.remove_if(victim, true);
                        model.remove(&victim);
                    }
                    _ => {
                        set.insert(word);
                        set.remove_if(word, false);
                        model.insert(word);
                    }
                }
                assert_eq!(set.first(), model.first().copied());
            }
            assert!(set.members().eq(model));
            set.clear();
            assert_eq!(set.first(), None);
            (0..WORDS).for_each(|word| set.admit(word));
        }
    }

    #[test]
    fn admitting_a_word_keeps_the_earlier_members() {
        let mut set = WordSet::new();
        set.reset(10_000);
        set.clear();
        for word in 0..10_000 {
            set.admit(word);
            if word % 100 == 0 {
                set.insert(word);
            }
        }
        assert!(set.members().eq((0..10_000).step_by(100)));
        set.reset(1);
        set.shrink_to_fit();
        assert!(set.nodes.capacity() < 10);
    }
}
