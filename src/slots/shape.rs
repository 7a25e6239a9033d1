//! Which slots exist and which are open: growth, retirement and shrinking.

use alloc::vec::Vec;
use core::mem;
use core::ops::Range;

use super::bits::{Bits, WORD, bit, bits_from, low_bits};
use super::{MAX_SLOTS, Slots, Word};
use crate::CapacityError;
use crate::handle::WORN_OUT;

/// The length to give per-slot storage that must grow by `missing`. The policy is the crate's own
/// rather than `Vec`'s, because handles depend on it.
pub(crate) fn grown_extent(extent: usize, missing: usize) -> Result<usize, CapacityError> {
    match extent.checked_add(missing) {
        Some(needed) if needed <= MAX_SLOTS => Ok(needed.max(extent * 2).min(MAX_SLOTS)),
        _ => Err(CapacityError::TooManySlots),
    }
}

/// Pads a per-slot table to at least `len` entries.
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
        let words = count.div_ceil(WORD);
        if words > self.words.len() {
            // Everything that can fail comes before `words` changes.
            self.words.try_reserve_exact(words - self.words.len())?;
            self.free_words.try_reserve(words)?;
            self.closed_words.try_reserve(words)?;
            self.try_remember(count)?;
            self.words.resize(words, Word::CLOSED);
            self.index_words();
        }
        Ok(())
    }

    /// Makes sure that the first `count` slots have a generation.
    pub(crate) fn try_remember(&mut self, count: usize) -> Result<(), CapacityError> {
        try_lengthen(&mut self.generations, count.div_ceil(WORD), [0; WORD])
    }

    /// How many slots have a generation.
    pub(crate) fn remembered_len(&self) -> usize {
        self.generations.len() * WORD
    }

    pub(super) fn index_words(&mut self) {
        self.free_words.reset(self.words.len());
        self.closed_words.reset(self.words.len());
        for (index, word) in self.words.iter().enumerate() {
            if word.free != 0 && index < self.watermark / WORD {
                self.free_words.insert(index);
            }
            if word.closed != 0 {
                self.closed_words.insert(index);
            }
        }
    }

    /// Makes the closed slots in `range` free.
    pub(crate) fn open(&mut self, range: Range<usize>) {
        let mut wanted = bits_from(range.start);
        for index in range.start / WORD..range.end.div_ceil(WORD) {
            let word = &mut self.words[index];
            let opened =
                word.closed & mem::replace(&mut wanted, !0) & low_bits(range.end - index * WORD);
            word.closed &= !opened;
            word.free |= opened;
            self.open += opened.count_ones() as usize;
            if opened != 0 && index < self.watermark / WORD {
                self.free_words.insert(index);
            }
        }
    }

    /// Takes the free `slot` out of use. It keeps its generation.
    pub(crate) fn close(&mut self, slot: usize) {
        self.offer(slot);
        self.hand = 0;
        self.words[slot / WORD].closed |= bit(slot);
        self.closed_words.insert(slot / WORD);
        self.open -= 1;
    }

    /// Closes every slot from `start` up, none of which is live.
    pub(crate) fn close_from(&mut self, start: usize) {
        while self.raise_watermark() {}
        self.empty_hand();
        let mut wanted = bits_from(start);
        for word in self.words.iter_mut().skip(start / WORD) {
            let closing = word.free & mem::replace(&mut wanted, !0);
            word.free &= !closing;
            word.closed |= closing;
            self.open -= closing.count_ones() as usize;
        }
        self.index_words();
    }

    /// The lowest closed slot with generations left. It may be one that does not exist yet.
    pub(crate) fn first_closed(&mut self) -> usize {
        while let Some(index) = self.closed_words.first() {
            let mut closed = Bits::new(index, self.words[index].closed);
            match closed.find(|&slot| self.generation(slot) != WORN_OUT) {
                Some(slot) => return slot,
                None => self.closed_words.remove_if(index, true),
            }
        }
        let mut beyond = self.words.len() * WORD;
        while self.generation(beyond) == WORN_OUT {
            beyond += 1;
        }
        beyond
    }

    #[inline]
    pub(crate) fn word_count(&self) -> usize {
        self.words.len()
    }

    #[inline]
    pub(crate) fn open_mask(&self, index: usize) -> u64 {
        self.words.get(index).map_or(0, |word| !word.closed)
    }

    pub(crate) fn is_open(&self, slot: usize) -> bool {
        self.open_mask(slot / WORD) & bit(slot) != 0
    }

    /// The open slots in `0..end` for which `select` keeps the bit, a word's live mask given.
    fn open_slots_where(
        &self,
        end: usize,
        select: impl Fn(u64) -> u64,
    ) -> impl DoubleEndedIterator<Item = usize> {
        (0..end.div_ceil(WORD).min(self.words.len())).flat_map(move |index| {
            let wanted = select(self.live_words().get(index)) & low_bits(end - index * WORD);
            Bits::new(index, self.open_mask(index) & wanted)
        })
    }

    pub(crate) fn open_slots(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.open_slots_where(MAX_SLOTS, |_| !0)
    }

    pub(crate) fn free_slots(&self, end: usize) -> impl DoubleEndedIterator<Item = usize> {
        self.open_slots_where(end, |live| !live)
    }

    /// How many slots it takes to cover every one that was ever used.
    pub(super) fn used_len(&self) -> usize {
        let generations = self.generations.as_flattened();
        generations.iter().rposition(|&generation| generation != 0).map_or(0, |last| last + 1)
    }

    /// Frees what can be freed from `extent` up, where all slots are closed. Generations that have
    /// been used stay, or their handles would come back.
    pub(crate) fn shrink_to(&mut self, extent: usize) {
        let words = extent.div_ceil(WORD);
        self.generations.truncate(extent.max(self.used_len()).div_ceil(WORD));
        self.words.truncate(words);
        self.watermark = self.watermark.min(words * WORD);
        self.index_words();
        self.generations.shrink_to_fit();
        self.words.shrink_to_fit();
        self.free_words.shrink_to_fit();
        self.closed_words.shrink_to_fit();
    }

    /// Ends every life, and makes every handle that `past` issued stale here too. All of `past`
    /// is closed. The longer of the two tables is kept, so nothing is allocated.
    pub(crate) fn inherit(&mut self, mut past: Self) {
        self.recall();
        while self.raise_watermark() {}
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
