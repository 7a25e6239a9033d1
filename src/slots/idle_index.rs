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
    /// Where each listed slot is in `list`. Empty until a slot leaves other than by a pick.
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

    pub(crate) fn try_reserve(&mut self, storage: usize) -> Result<(), CapacityError> {
        self.list.try_reserve_exact(storage.saturating_sub(self.list.len()))?;
        self.positions.try_reserve_exact(storage.saturating_sub(self.positions.len()))?;
        if (1..storage).contains(&self.positions.len()) {
            self.positions.resize(storage, 0);
        }
        Ok(())
    }

    pub(crate) fn start(&mut self, free: impl Iterator<Item = usize>) {
        self.in_use = true;
        self.list.extend(free.map(|slot| slot as u32));
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, slot: usize) {
        if self.in_use {
            self.note_position(slot as u32, self.list.len());
            self.list.push(slot as u32);
        }
    }

    #[inline(always)]
    fn note_position(&mut self, slot: u32, position: usize) {
        if let Some(noted) = self.positions.get_mut(slot as usize) {
            *noted = position as u32;
        }
    }

    #[inline(always)]
    pub(crate) fn remove_at(&mut self, position: usize) {
        self.note_position(self.list[self.list.len() - 1], position);
        self.list.swap_remove(position);
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, slot: usize, storage: usize) {
        if self.in_use {
            if self.positions.is_empty() {
                self.note_positions(storage);
            }
            self.remove_at(self.positions[slot] as usize);
        }
    }

    #[cold]
    fn note_positions(&mut self, storage: usize) {
        self.positions.resize(storage, 0);
        (0..self.list.len()).for_each(|position| self.note_position(self.list[position], position));
    }

    pub(crate) fn shrink_to(&mut self, storage: usize) {
        self.positions.truncate(storage);
        self.positions.shrink_to(storage);
        self.list.shrink_to(storage);
    }

    /// The caller has reserved room for the source's slots.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.in_use = source.in_use;
        self.list.clone_from(&source.list);
        self.positions.clone_from(&source.positions);
    }

    pub(crate) fn check_invariants(&self, free: impl Iterator<Item = usize>) {
        let mut listed: Vec<usize> = self.list.iter().map(|&slot| slot as usize).collect();
        let noted = |(position, &slot): (usize, &usize)| self.positions[slot] as usize == position;
        assert!(self.positions.is_empty() || listed.iter().enumerate().all(noted));
        listed.sort_unstable();
        assert!(listed.into_iter().eq(free.filter(|_| self.in_use)));
    }
}
