use alloc::vec::Vec;

use super::try_lengthen;
use crate::CapacityError;

/// Stands for the queue's two ends, as if they were one more slot.
const ENDS: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Link {
    older: u32,
    newer: u32,
}

const UNLINKED: Link = Link { older: ENDS, newer: ENDS };

/// Slots from oldest to newest, any of which can leave in O(1): a ring of links, one per slot.
pub(crate) struct SlotQueue {
    links: Vec<Link>,
    ends: Link,
}

impl SlotQueue {
    pub(crate) const fn new() -> Self {
        Self { links: Vec::new(), ends: UNLINKED }
    }

    pub(crate) fn try_reserve(&mut self, storage: usize) -> Result<(), CapacityError> {
        try_lengthen(&mut self.links, storage, UNLINKED)
    }

    #[inline]
    fn link_mut(&mut self, slot: u32) -> &mut Link {
        self.links.get_mut(slot as usize).unwrap_or(&mut self.ends)
    }

    #[inline]
    pub(crate) fn push(&mut self, slot: usize) {
        let newest = self.ends.older;
        self.links[slot] = Link { older: newest, newer: ENDS };
        self.link_mut(newest).newer = slot as u32;
        self.ends.older = slot as u32;
    }

    #[inline]
    pub(crate) fn remove(&mut self, slot: usize) {
        let Link { older, newer } = self.links[slot];
        self.link_mut(older).newer = newer;
        self.link_mut(newer).older = older;
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.ends = UNLINKED;
    }

    /// Oldest first.
    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        let mut next = self.ends.newer as usize;
        core::iter::from_fn(move || {
            let newer = self.links.get(next)?.newer as usize;
            Some(core::mem::replace(&mut next, newer))
        })
    }

    pub(crate) fn shrink_to(&mut self, storage: usize) {
        self.links.truncate(storage);
        self.links.shrink_to_fit();
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.links.clone_from(&source.links);
        self.ends = source.ends;
    }

    pub(crate) fn check_invariants(&self, members: impl Iterator<Item = usize>) {
        let mut queued: Vec<usize> = self.iter().take(self.links.len() + 1).collect();
        let newest = queued.iter().fold(ENDS, |older, &slot| {
            assert_eq!(self.links[slot].older, older);
            slot as u32
        });
        assert_eq!(self.ends.older, newest);
        queued.sort_unstable();
        assert!(queued.into_iter().eq(members));
    }
}
