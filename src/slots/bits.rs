/// Slots to a bitset word.
pub(crate) const WORD: usize = 64;

/// The mask of `index` within its word.
#[inline(always)]
pub(crate) fn bit(index: usize) -> u64 {
    1 << (index % WORD)
}

/// The mask of `index` and everything above it within its word.
#[inline(always)]
pub(crate) fn bits_from(index: usize) -> u64 {
    !0 << (index % WORD)
}

/// The mask of the lowest `count` bits, or of all 64.
#[inline(always)]
pub(crate) fn low_bits(count: usize) -> u64 {
    if count < WORD { bit(count) - 1 } else { !0 }
}

/// The set bits of one word, as indices into the whole bitset.
#[derive(Clone, Copy)]
pub(crate) struct Bits {
    pub(super) base: usize,
    pub(super) mask: u64,
}

impl Bits {
    #[inline(always)]
    pub(crate) fn new(word: usize, mask: u64) -> Self {
        Self { base: word * WORD, mask }
    }

    /// The indices from `start` to the end of its word.
    #[inline]
    pub(crate) fn starting_at(start: usize) -> Self {
        Self::new(start / WORD, bits_from(start))
    }

    /// The lowest index, or the end of the word if there is none.
    #[inline]
    pub(crate) fn start(self) -> usize {
        self.base + self.mask.trailing_zeros() as usize
    }

    /// All the indices after `index`, which is in this word.
    #[inline(always)]
    pub(crate) fn after(self, index: usize) -> Self {
        Self { base: self.base, mask: !1 << (index % WORD) }
    }
}

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.mask == 0 {
            return None;
        }
        let lowest = self.mask.trailing_zeros() as usize;
        self.mask &= self.mask - 1;
        Some(self.base + lowest)
    }
}

impl DoubleEndedIterator for Bits {
    #[inline(always)]
    fn next_back(&mut self) -> Option<usize> {
        let highest = self.mask.checked_ilog2()? as usize;
        self.mask &= !bit(highest);
        Some(self.base + highest)
    }
}
