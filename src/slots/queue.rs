use alloc::vec::Vec;
use core::hint::black_box;

use super::try_lengthen;
use crate::error::CapacityError;

/// Stands in `oldest` while the queue is empty.
const NO_SLOT: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Link {
    older: u32,
    newer: u32,
}

/// Slots from oldest to newest, any of which can leave in O(1). They form a ring, in which the
/// oldest follows the newest.
pub(crate) struct SlotQueue {
    links: Vec<Link>,
    oldest: u32,
}

impl SlotQueue {
    pub(crate) const fn new() -> Self {
        Self { links: Vec::new(), oldest: NO_SLOT }
    }

    pub(crate) fn try_reserve(&mut self, storage: usize) -> Result<(), CapacityError> {
        try_lengthen(&mut self.links, storage, Link { older: 0, newer: 0 })
    }

    #[inline(always)]
    pub(crate) fn oldest(&self) -> Option<usize> {
        let oldest = self.oldest as usize;
        (oldest < self.links.len()).then_some(oldest)
    }

    /// Adds `slot` as the newest.
    #[inline(always)]
    pub(crate) fn push(&mut self, slot: usize) {
        let (links, pushed) = (self.links.as_mut_slice(), slot as u32);
        links[slot] = match links.get_mut(self.oldest as usize) {
            Some(oldest) => {
                let newest = core::mem::replace(&mut oldest.older, pushed);
                links[newest as usize].newer = pushed;
                Link { older: newest, newer: self.oldest }
            }
            None => {
                self.oldest = pushed;
                Link { older: pushed, newer: pushed }
            }
        };
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, slot: usize) {
        let links = self.links.as_mut_slice();
        let Link { older, newer } = links[slot];
        links[older as usize].newer = newer;
        links[newer as usize].older = older;
        if self.oldest == slot as u32 {
            self.oldest = if newer == self.oldest { NO_SLOT } else { newer };
        }
    }

    /// The oldest slot, and the one that follows it in the ring.
    #[inline(always)]
    pub(crate) fn oldest_two(&self) -> Option<[usize; 2]> {
        let oldest = self.oldest as usize;
        let next = self.links.get(oldest)?.newer as usize;
        // Slots mostly age in order. With a branch on that, the next call need not wait for this
        // load; `black_box` keeps the compiler from merging the two arms.
        if next == oldest + 1 {
            Some([oldest, oldest + 1])
        } else {
            Some([oldest, black_box(next)])
        }
    }

    /// Turns the ring, so that `slot` is the oldest and those that were older are the newest.
    #[inline(always)]
    pub(crate) fn rotate_to(&mut self, slot: usize) {
        self.oldest = slot as u32;
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.oldest = NO_SLOT;
    }

    /// Oldest first.
    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        core::iter::successors(self.oldest(), |&slot| {
            let newer = self.links[slot].newer;
            (newer != self.oldest).then_some(newer as usize)
        })
    }

    pub(crate) fn shrink_to(&mut self, storage: usize) {
        self.links.truncate(storage);
        self.links.shrink_to_fit();
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.links.clone_from(&source.links);
        self.oldest = source.oldest;
    }

    pub(crate) fn check_invariants(&self, members: impl Iterator<Item = usize>) {
        let mut queued: Vec<usize> = self.iter().take(self.links.len() + 1).collect();
        let newer = |slot: usize| self.links[self.links[slot].newer as usize];
        assert!(queued.iter().all(|&slot| newer(slot).older as usize == slot));
        queued.sort_unstable();
        assert!(queued.into_iter().eq(members));
    }
}
