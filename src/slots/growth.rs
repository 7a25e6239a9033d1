//! Which slots exist and which are usable: growth, retirement and shrinking.

use alloc::vec::Vec;
use core::mem;
use core::ops::Range;

use super::bits::{Bits, WORD, bit, bits_from, low_bits};
use super::{Slots, Word};
use crate::error::CapacityError;
use crate::handle::MAX_SLOTS;

/// What `storage` becomes when it must grow by `missing`. The rule is the crate's own rather than
/// `Vec`'s, because handles depend on it.
#[inline]
pub(crate) fn grown_storage(storage: usize, missing: usize) -> Result<usize, CapacityError> {
    match storage.checked_add(missing) {
        Some(needed) if needed <= MAX_SLOTS => Ok(needed.max(storage * 2).min(MAX_SLOTS)),
        _ => Err(CapacityError::TooManySlots),
    }
}

/// What `storage` becomes when it grows by `missing` one slot at a time, doubling whenever it is
/// full. A batch uses this, so that it leaves the state that single calls would.
#[inline]
pub(crate) fn doubled_storage(storage: usize, missing: usize) -> Result<usize, CapacityError> {
    grown_storage(storage, missing)?;
    let unit = storage.max(1);
    Ok(((storage + missing).div_ceil(unit).next_power_of_two() * unit).min(MAX_SLOTS))
}

/// Pads a per-slot table to at least `len` entries.
#[inline]
pub(crate) fn try_lengthen<T: Clone>(
    table: &mut Vec<T>,
    len: usize,
    padding: T,
) -> Result<(), CapacityError> {
    if let Some(missing) = len.checked_sub(table.len()) {
        table.try_reserve_exact(missing)?;
        table.resize(len, padding);
    }
    Ok(())
}

/// `Vec::shrink_to_fit`, which would abort if the allocator refused.
pub(super) fn try_shrink<T: Copy>(table: &mut Vec<T>) -> Result<(), CapacityError> {
    if table.capacity() > table.len() {
        let mut exact = Vec::new();
        exact.try_reserve_exact(table.len())?;
        exact.extend_from_slice(table);
        *table = exact;
    }
    Ok(())
}

impl Slots {
    /// Adds closed slots until there are at least `count`.
    pub(crate) fn try_extend_to(&mut self, count: usize) -> Result<(), CapacityError> {
        let (old_words, words) = (self.words.len(), count.div_ceil(WORD));
        if words <= old_words {
            return Ok(());
        }
        // Everything that can fail comes before `words` changes.
        self.words.try_reserve_exact(words - old_words)?;
        if words > WORD {
            self.word_sets().into_iter().try_for_each(|set| set.try_reserve(words))?;
        }
        self.generations.try_reserve_exact(words - old_words)?;
        self.unfold_to(words);
        self.words.resize(words, Word::CLOSED);
        if words > WORD {
            self.index_words();
        } else {
            (old_words..words).for_each(|index| self.closed_words.insert(index));
        }
        Ok(())
    }

    /// Makes room, so that `clone_from(source)` allocates nothing.
    pub(crate) fn try_reserve_like(&mut self, source: &Self) -> Result<(), CapacityError> {
        self.floors.try_reserve_exact(source.floors.len().saturating_sub(self.floors.len()))?;
        self.try_extend_to(source.words.len() * WORD)
    }

    fn word_sets(&mut self) -> [&mut super::WordSet; 3] {
        [&mut self.idle_words, &mut self.usable_words, &mut self.closed_words]
    }

    /// Builds the three word sets afresh.
    pub(super) fn index_words(&mut self) {
        let words = self.words.len();
        self.word_sets().into_iter().for_each(|set| set.reset(words));
        for (index, word) in self.words.iter().enumerate() {
            if word.idle != 0 && index < self.watermark / WORD {
                self.idle_words.insert(index);
            }
            if word.closed != !0 {
                self.usable_words.insert(index);
            }
            if word.closed != 0 {
                self.closed_words.insert(index);
            }
        }
    }

    /// Makes the closed slots in `range` idle.
    pub(crate) fn open(&mut self, range: Range<usize>) {
        let mut wanted = bits_from(range.start);
        for index in range.start / WORD..range.end.div_ceil(WORD) {
            let word = &mut self.words[index];
            let opened =
                word.closed & mem::replace(&mut wanted, !0) & low_bits(range.end - index * WORD);
            if opened == 0 {
                continue;
            }
            word.closed &= !opened;
            word.idle |= opened;
            self.usable += opened.count_ones() as usize;
            self.usable_words.insert(index);
            if index < self.watermark / WORD {
                self.idle_words.insert(index);
            }
        }
    }

    /// Takes the idle `slot` out of use. It keeps its generation.
    pub(crate) fn close(&mut self, slot: usize) {
        self.offer(slot);
        self.hand = 0;
        self.mark_closed(slot);
    }

    /// `slot` is usable, and in no mask nor in the hand.
    pub(super) fn mark_closed(&mut self, slot: usize) {
        let index = slot / WORD;
        self.words[index].closed |= bit(slot);
        self.closed_words.insert(index);
        if self.words[index].closed == !0 {
            self.usable_words.remove(index);
        }
        self.usable -= 1;
    }

    /// Closes every slot from `start` up, none of which is live.
    pub(crate) fn close_from(&mut self, start: usize) {
        self.raise_watermark_past(MAX_SLOTS);
        self.empty_hand();
        let mut wanted = bits_from(start);
        for word in self.words.iter_mut().skip(start / WORD) {
            let closing = word.idle & mem::replace(&mut wanted, !0);
            word.idle &= !closing;
            word.closed |= closing;
            self.usable -= closing.count_ones() as usize;
        }
        self.index_words();
    }

    /// The lowest closed slot that is not worn out. It may be one that does not exist yet.
    pub(crate) fn first_closed(&mut self) -> usize {
        while let Some(index) = self.closed_words.first() {
            let mut closed = Bits::new(index, self.words[index].closed);
            match closed.find(|&slot| !self.generation(slot).is_worn_out()) {
                Some(slot) => return slot,
                None => self.closed_words.remove(index),
            }
        }
        let mut beyond = self.words.len() * WORD;
        while self.generation(beyond).is_worn_out() {
            beyond += 1;
        }
        beyond
    }

    #[inline]
    pub(crate) fn word_count(&self) -> usize {
        self.words.len()
    }

    #[inline]
    pub(crate) fn usable_mask(&self, index: usize) -> u64 {
        self.words.get(index).map_or(0, |word| !word.closed)
    }

    pub(crate) fn is_usable(&self, slot: usize) -> bool {
        self.usable_mask(slot / WORD) & bit(slot) != 0
    }

    /// The first word from `index` on with a usable slot. O(1).
    pub(crate) fn next_usable_word(&self, index: usize) -> Option<usize> {
        self.usable_words.first_from(index)
    }

    /// Whether any slot from `start` up is usable. O(1).
    pub(crate) fn has_usable_from(&self, start: usize) -> bool {
        self.usable_mask(start / WORD) & bits_from(start) != 0
            || self.next_usable_word(start / WORD + 1).is_some()
    }

    /// The slots in `0..end` whose bits are set in `mask_of` their word's index.
    pub(crate) fn slots_in(
        &self,
        end: usize,
        mask_of: impl Fn(usize) -> u64,
    ) -> impl DoubleEndedIterator<Item = usize> {
        (0..end.div_ceil(WORD).min(self.words.len()))
            .flat_map(move |index| Bits::new(index, mask_of(index) & low_bits(end - index * WORD)))
    }

    pub(crate) fn usable_slots(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.slots_in(MAX_SLOTS, |index| self.usable_mask(index))
    }

    #[inline]
    pub(crate) fn idle_mask(&self, index: usize) -> u64 {
        self.usable_mask(index) & !self.live_words().get(index)
    }

    pub(crate) fn idle_slots(&self, end: usize) -> impl DoubleEndedIterator<Item = usize> {
        self.slots_in(end, |index| self.idle_mask(index))
    }

    /// Frees the words from `storage` up, where all slots are closed. If there is no memory for
    /// their floors, they stay.
    pub(crate) fn try_shrink_to(&mut self, storage: usize) -> Result<(), CapacityError> {
        let words = storage.div_ceil(WORD);
        let folded = self.try_fold_from(words);
        self.words.truncate(self.generations.len());
        self.watermark = self.watermark.min(self.words.len() * WORD);
        self.index_words();
        folded?;
        self.word_sets().into_iter().try_for_each(|set| set.try_shrink())?;
        try_shrink(&mut self.generations)?;
        try_shrink(&mut self.words)
    }
}
