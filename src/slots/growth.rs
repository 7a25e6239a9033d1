//! Which slots exist and which are usable: growth, retirement and shrinking.

use alloc::vec::Vec;
use core::mem;
use core::ops::Range;

use super::bits::{Bits, WORD, bit, bits_from, low_bits};
use super::{Slots, Word};
use crate::error::CapacityError;
use crate::generation::Generation;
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
        self.try_remember(count)?;
        self.words.resize(words, Word::CLOSED);
        if words > WORD {
            self.index_words();
        } else {
            (old_words..words).for_each(|index| self.closed_words.insert(index));
        }
        Ok(())
    }

    /// Makes sure that the first `count` slots have a generation.
    pub(crate) fn try_remember(&mut self, count: usize) -> Result<(), CapacityError> {
        try_lengthen(&mut self.generations, count.div_ceil(WORD), [Generation::UNUSED; WORD])
    }

    /// How many slots have a generation.
    pub(crate) fn remembered_len(&self) -> usize {
        self.generations.len() * WORD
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

    /// How many slots it takes to cover every one that was ever used.
    pub(super) fn used_len(&self) -> usize {
        let generations = self.generations.as_flattened();
        generations
            .iter()
            .rposition(|&stored| stored != Generation::UNUSED)
            .map_or(0, |last| last + 1)
    }

    /// Frees what can be freed from `storage` up, where all slots are closed. Generations that have
    /// been used stay, or their handles would come back.
    pub(crate) fn shrink_to(&mut self, storage: usize) {
        let words = storage.div_ceil(WORD);
        self.generations.truncate(storage.max(self.used_len()).div_ceil(WORD));
        self.words.truncate(words);
        self.watermark = self.watermark.min(words * WORD);
        self.index_words();
        self.generations.shrink_to_fit();
        self.words.shrink_to_fit();
        self.word_sets().into_iter().for_each(|set| set.shrink_to_fit());
    }

    /// Ends every life, and makes every handle that `past` issued stale here too. All of `past`
    /// is closed. The longer of the two tables is kept, so nothing is allocated.
    pub(crate) fn inherit(&mut self, mut past: Self) {
        self.recall();
        self.raise_watermark_past(MAX_SLOTS);
        if past.generations.len() > self.generations.len() {
            mem::swap(&mut self.generations, &mut past.generations);
        }
        let own = self.generations.as_flattened_mut();
        for (own, &other) in own.iter_mut().zip(past.generations.as_flattened()) {
            *own = other.max(*own);
        }
        self.recall();
    }
}
