use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::mem;

use crate::CapacityError;
use crate::slots::try_lengthen;

/// Which kind each object is, and which to build next. A pool of kind 0 alone keeps nothing here.
pub(super) struct Mix {
    shares: BinaryHeap<Share>,
    kinds: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Share {
    kind: u32,
    weight: u32,
    built: u64,
}

/// The greatest is the kind with the fewest objects for its weight. Kinds with none come first,
/// so no kind is missing from a pool with at least as many objects as kinds.
impl Ord for Share {
    fn cmp(&self, other: &Self) -> Ordering {
        let scaled = |a: &Self, b: &Self| u128::from(a.built) * u128::from(b.weight);
        (scaled(other, self), self.weight, other.kind).cmp(&(
            scaled(self, other),
            other.weight,
            self.kind,
        ))
    }
}

impl PartialOrd for Share {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Mix {
    pub(super) fn new(weights: &[u32]) -> Self {
        let weights = if weights.len() > 1 { weights } else { &[] };
        let shares = (0..).zip(weights).map(|(kind, &weight)| Share { kind, weight, built: 0 });
        Self { shares: shares.filter(|share| share.weight > 0).collect(), kinds: Vec::new() }
    }

    #[inline]
    pub(super) fn is_single(&self) -> bool {
        self.shares.is_empty()
    }

    /// How many objects it takes to have one of each kind, if there is a mix.
    pub(super) fn kind_count(&self) -> usize {
        self.shares.len()
    }

    #[inline]
    pub(super) fn kind_in(&self, slot: usize) -> usize {
        self.kinds.get(slot).map_or(0, |&kind| kind as usize)
    }

    pub(super) fn set_kind(&mut self, slot: usize, kind: usize) {
        if let Some(entry) = self.kinds.get_mut(slot) {
            *entry = kind as u32;
        }
    }

    pub(super) fn next_kind(&self) -> usize {
        self.shares.peek().map_or(0, |share| share.kind as usize)
    }

    /// Counts one object of `next_kind`.
    pub(super) fn count_built(&mut self) {
        if let Some(mut share) = self.shares.peek_mut() {
            share.built = share.built.saturating_add(1);
        }
    }

    /// How many of each kind have been built, by kind.
    #[cfg(feature = "serde")]
    pub(super) fn built(&self) -> Vec<u64> {
        let mut built = self.zero_counts();
        self.shares.iter().for_each(|share| built[share.kind as usize] = share.built);
        built
    }

    pub(super) fn set_built(&mut self, built: &[u64]) {
        let mut shares = mem::take(&mut self.shares).into_vec();
        for share in &mut shares {
            share.built = built.get(share.kind as usize).copied().unwrap_or(0);
        }
        self.shares = shares.into();
    }

    /// Counts only the objects in `slots`, so that growth replaces the kinds that were destroyed.
    pub(super) fn recount(&mut self, slots: impl Iterator<Item = usize>) {
        let mut built = self.zero_counts();
        for slot in slots {
            if let Some(count) = built.get_mut(self.kind_in(slot)) {
                *count += 1;
            }
        }
        self.set_built(&built);
    }

    fn zero_counts(&self) -> Vec<u64> {
        alloc::vec![0; self.shares.iter().map(|share| share.kind as usize + 1).max().unwrap_or(0)]
    }

    pub(super) fn try_reserve(&mut self, storage: usize) -> Result<(), CapacityError> {
        if self.is_single() { Ok(()) } else { try_lengthen(&mut self.kinds, storage, 0) }
    }

    pub(super) fn shrink_to(&mut self, storage: usize) {
        self.kinds.truncate(storage);
        self.kinds.shrink_to_fit();
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        self.shares.clone_from(&source.shares);
        self.kinds.clone_from(&source.kinds);
    }
}
