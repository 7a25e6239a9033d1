use alloc::vec::Vec;

use crate::CapacityError;

/// The free slots as a dense list, so that a random pick is O(1) at any fill.
///
/// Its memory is reserved with the pool's and stays untouched until the first pick, which
/// therefore does not allocate.
#[derive(Default)]
pub(crate) struct IdleIndex {
    in_use: bool,
    list: Vec<u32>,
    /// Where each listed slot is in `list`.
    positions: Vec<u32>,
}

impl IdleIndex {
    #[inline]
    pub(crate) fn in_use(&self) -> bool {
        self.in_use
    }

    #[inline]
    pub(crate) fn slots(&self) -> &[u32] {
        &self.list
    }

    pub(crate) fn try_reserve(&mut self, extent: usize) -> Result<(), CapacityError> {
        self.list.try_reserve_exact(extent.saturating_sub(self.list.len()))?;
        self.positions.try_reserve_exact(extent.saturating_sub(self.positions.len()))?;
        if self.in_use && self.positions.len() < extent {
            self.positions.resize(extent, 0);
        }
        Ok(())
    }

    pub(crate) fn start(&mut self, extent: usize, free: impl Iterator<Item = usize>) {
        self.in_use = true;
        self.positions.resize(extent, 0);
        free.for_each(|slot| self.push(slot));
    }

    #[inline]
    pub(crate) fn push(&mut self, slot: usize) {
        if self.in_use {
            self.positions[slot] = self.list.len() as u32;
            self.list.push(slot as u32);
        }
    }

    /// `likely_position` saves a cache miss when it is right.
    #[inline]
    pub(crate) fn remove(&mut self, slot: usize, likely_position: usize) {
        if self.in_use {
            let position = match self.list.get(likely_position) {
                Some(&listed) if listed as usize == slot => likely_position,
                _ => self.positions[slot] as usize,
            };
            let last = self.list[self.list.len() - 1];
            self.positions[last as usize] = position as u32;
            self.list.swap_remove(position);
        }
    }

    pub(crate) fn shrink_to(&mut self, extent: usize) {
        self.positions.truncate(extent);
        self.positions.shrink_to(extent);
        self.list.shrink_to(extent);
    }

    /// The caller has reserved room for the source's slots.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.in_use = source.in_use;
        self.list.clone_from(&source.list);
        self.positions.clone_from(&source.positions);
    }

    pub(crate) fn check_invariants(&self, free: impl Iterator<Item = usize>) {
        let mut count = 0;
        for slot in free.filter(|_| self.in_use) {
            assert_eq!(self.list[self.positions[slot] as usize] as usize, slot);
            count += 1;
        }
        assert_eq!(self.list.len(), count);
    }
}
