use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::ops::Range;

use super::bits::{Bits, WORD, bit, bits_from};
use super::growth::try_shrink;
use crate::error::CapacityError;

/// A set of word indices that finds its next member in O(1).
///
/// Up to 64 words, it is one mask and allocates nothing. Past that, it is three levels of bits in
/// one allocation, where a bit in an upper level says that the node below it is not zero. A top
/// node covers 2^24 slots, so there are at most 64 of them.
pub(super) struct WordSet {
    /// The members, while `nodes` is empty.
    few: u64,
    /// The leaves, then the middle level, then the top.
    nodes: Vec<u64>,
    middle: usize,
    top: usize,
    /// No leaf before this one has a member.
    lowest_leaf: usize,
}

impl WordSet {
    pub(super) const fn new() -> Self {
        Self { few: 0, nodes: Vec::new(), middle: 0, top: 0, lowest_leaf: 0 }
    }

    /// Allocates what `reset(words)` needs.
    #[inline]
    pub(super) fn try_reserve(&mut self, words: usize) -> Result<(), TryReserveError> {
        self.nodes.try_reserve_exact(Self::level_ends(words)[2].saturating_sub(self.nodes.len()))
    }

    #[inline]
    fn level_ends(words: usize) -> [usize; 3] {
        let (mut nodes, mut end) = (if words <= WORD { 0 } else { words }, 0);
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
        (self.few, self.lowest_leaf) = (0, 0);
    }

    /// Empties the set in O(1), by wiping only the top level. Indices must then be
    /// [admitted](Self::admit) again, in order.
    #[inline]
    pub(super) fn clear(&mut self) {
        // An empty `fill` still calls `memset`, which is slow on an empty `Vec`'s pointer.
        if !self.nodes.is_empty() {
            self.nodes[self.top..].fill(0);
        }
        (self.few, self.lowest_leaf) = (0, self.nodes.len());
    }

    /// Wipes what `clear` left in the nodes of the last of `words`, unless an earlier call did.
    /// The other words must not have been members at the `clear`.
    #[inline]
    pub(super) fn admit(&mut self, words: Range<usize>) {
        let leaf = (words.end - 1) / WORD;
        if words.start <= leaf * WORD && !self.nodes.is_empty() {
            self.nodes[leaf] = 0;
            if words.start <= leaf / WORD * WORD * WORD {
                self.nodes[self.middle + leaf / WORD] = 0;
            }
        }
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, word: usize) {
        let Some(leaf) = self.nodes.get_mut(word / WORD) else {
            self.few |= bit(word);
            return;
        };
        let before = *leaf;
        *leaf = before | bit(word);
        if before == 0 {
            self.insert_leaf(word / WORD);
        }
    }

    #[inline(never)]
    fn insert_leaf(&mut self, leaf: usize) {
        self.lowest_leaf = self.lowest_leaf.min(leaf);
        self.nodes[self.middle + leaf / WORD] |= bit(leaf);
        self.nodes[self.top + leaf / (WORD * WORD)] |= bit(leaf / WORD);
    }

    /// `insert` as a call, so that a release is small enough to inline.
    #[inline(never)]
    pub(super) fn insert_out_of_line(&mut self, word: usize) {
        self.insert(word);
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, word: usize) {
        let Some(leaf) = self.nodes.get_mut(word / WORD) else {
            self.few &= !bit(word);
            return;
        };
        *leaf &= !bit(word);
        if *leaf == 0 {
            self.remove_leaf(word / WORD);
        }
    }

    #[inline(never)]
    fn remove_leaf(&mut self, leaf: usize) {
        let middle = &mut self.nodes[self.middle + leaf / WORD];
        *middle &= !bit(leaf);
        if *middle == 0 {
            self.nodes[self.top + leaf / (WORD * WORD)] &= !bit(leaf / WORD);
        }
    }

    #[inline(always)]
    pub(super) fn first(&mut self) -> Option<usize> {
        if self.nodes.is_empty() {
            return Bits::new(0, self.few).next();
        }
        if self.nodes.get(self.lowest_leaf).is_none_or(|&leaf| leaf == 0) {
            self.lowest_leaf = self.first_leaf_under(self.first_middle_from(0)?)?;
        }
        Bits::new(self.lowest_leaf, self.nodes[self.lowest_leaf]).next()
    }

    /// The lowest member from `start` on. `start` must be admitted.
    pub(super) fn first_from(&self, start: usize) -> Option<usize> {
        if self.nodes.is_empty() {
            return first_bit_from(&[self.few], start);
        }
        let (leaves, middles) = self.nodes[..self.top].split_at(self.middle);
        first_bit_from(leaves, start).or_else(|| {
            // The nodes after those of `start` may not be admitted, so only its own are read.
            let (own_leaf, own_middle) = (start / WORD, start / (WORD * WORD));
            let later = middles.get(own_middle)? & bits_from(own_leaf) << 1;
            let leaf = (Bits::new(own_middle, later).next())
                .or_else(|| self.first_leaf_under(self.first_middle_from(own_middle + 1)?))?;
            Bits::new(leaf, leaves[leaf]).next()
        })
    }

    fn first_middle_from(&self, start: usize) -> Option<usize> {
        let tops = &self.nodes[self.top..];
        (start / WORD..tops.len()).find_map(|top| first_bit_from(tops, start.max(top * WORD)))
    }

    fn first_leaf_under(&self, middle: usize) -> Option<usize> {
        Bits::new(middle, self.nodes[self.middle + middle]).next()
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        self.nodes.clone_from(&source.nodes);
        (self.middle, self.top) = (source.middle, source.top);
        (self.few, self.lowest_leaf) = (source.few, source.lowest_leaf);
    }

    pub(super) fn try_shrink(&mut self) -> Result<(), CapacityError> {
        try_shrink(&mut self.nodes)
    }

    /// The members in order, as `first` finds them.
    pub(super) fn members(&self) -> impl Iterator<Item = usize> {
        let mut rest = Self::new();
        rest.copy_from(self);
        core::iter::from_fn(move || rest.first().inspect(|&word| rest.remove(word)))
    }
}

/// The first set bit from `start` on, within the node that holds `start`.
#[inline]
fn first_bit_from(nodes: &[u64], start: usize) -> Option<usize> {
    Bits::new(start / WORD, nodes.get(start / WORD)? & bits_from(start)).next()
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
                assert_eq!(set.first_from(word), victim);
                match victim {
                    Some(victim) if rng.random_bool(0.55) => {
                        set.remove(victim);
                        model.remove(&victim);
                    }
                    _ => {
                        set.insert(word);
                        model.insert(word);
                    }
                }
                assert_eq!(set.first(), model.first().copied());
            }
            assert!(set.members().eq(model));
            set.clear();
            assert_eq!(set.first(), None);
            (0..WORDS).for_each(|word| set.admit(word..word + 1));
        }
    }

    #[test]
    fn admitting_a_word_keeps_the_earlier_members() {
        let mut set = WordSet::new();
        set.reset(10_000);
        set.clear();
        for word in 0..10_000 {
            set.admit(word..word + 1);
            if word % 100 == 0 {
                set.insert(word);
            }
        }
        assert!(set.members().eq((0..10_000).step_by(100)));
        set.reset(1);
        set.try_shrink().unwrap();
        assert_eq!(set.nodes.capacity(), 0);
    }
}
