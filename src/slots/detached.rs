//! Lives that go on without a value, in an arena.
//!
//! A detached slot is closed, and its generation is the one before its handle's. An arena's only
//! other closed slots are worn out or have no storage, so the state needs no mask of its own.

use super::Slots;
use super::bits::{WORD, bit};
use crate::handle::Key;

impl Slots {
    #[inline(always)]
    pub(crate) fn detached_len(&self) -> usize {
        self.detached
    }

    /// The life that goes on in `slot`, if that slot is detached.
    pub(crate) fn detached_key(&self, slot: usize, storage: usize) -> Option<Key> {
        let generation = self.generation(slot);
        let is_closed = self.detached > 0 && slot < storage && !self.is_usable(slot);
        (is_closed && !generation.is_worn_out()).then(|| Key::new(slot, generation))
    }

    /// `key` is live.
    pub(crate) fn detach(&mut self, key: Key) {
        self.generations.as_flattened_mut()[key.slot()] = key.life.before();
        self.live -= 1;
        self.detached += 1;
        self.mark_closed(key.slot());
    }

    /// Ends a detached life, which makes its slot idle.
    pub(crate) fn end_detached(&mut self, key: Key) {
        self.generations.as_flattened_mut()[key.slot()] = key.life.after();
        self.detached -= 1;
        self.open(key.slot()..key.slot() + 1);
    }

    pub(crate) fn end_all_detached(&mut self) {
        while self.detached > 0 {
            let slot = self.first_closed();
            self.end_detached(Key::new(slot, self.generation(slot)));
        }
    }

    /// The slots that are detached, if these are an arena's.
    pub(crate) fn detached_slots(&self, storage: usize) -> impl DoubleEndedIterator<Item = usize> {
        let closed = self.slots_in(storage, |index| !self.usable_mask(index));
        closed.filter(|&slot| !self.generation(slot).is_worn_out())
    }

    /// For an arena's slots, fresh from a save.
    #[cfg(feature = "serde")]
    pub(crate) fn count_detached(&mut self, storage: usize) {
        self.detached = self.detached_slots(storage).count();
    }

    /// Makes `key` the life in progress in its slot, which is live or idle.
    pub(crate) fn set_life(&mut self, key: Key) {
        let slot = key.slot();
        self.raise_watermark_past(slot);
        if self.hand_word() == slot / WORD && self.hand & bit(slot) != 0 {
            self.empty_hand();
        }
        if !self.start_life_if_idle(key) {
            assert!(self.generation(slot).is_live(), "a closed slot cannot have a life");
            self.generations.as_flattened_mut()[slot] = key.life.during();
        }
    }

    /// Notes that this arena takes its handles from another.
    pub(crate) fn mark_as_mirror(&mut self) {
        self.mirrors = true;
    }
}
