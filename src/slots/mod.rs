//! Which slots are live, and which is handed out next. Holds no values.
//!
//! A slot is *closed* (not in use), *free* or *live*. docs/design.md draws the states, and
//! [`Slots::check_invariants`] spells out what the unchecked code relies on.

mod audit;
mod batch;
mod bits;
mod choice;
mod idle_index;
mod queue;
#[cfg(feature = "serde")]
mod record;
mod shape;
mod single;
#[cfg(test)]
mod tests;
mod walk;
mod word_set;

use alloc::vec::Vec;

pub(crate) use bits::{Bits, WORD};
pub(crate) use idle_index::IdleIndex;
pub(crate) use queue::SlotQueue;
#[cfg(feature = "serde")]
pub(crate) use record::SlotsRecord;
pub(crate) use shape::{grown_extent, try_lengthen};
pub(crate) use walk::LiveSlots;
use word_set::WordSet;

use crate::LookupError;
use crate::handle::Key;

/// The most slots one container holds: 2^30, on every platform.
pub const MAX_SLOTS: usize = 1 << 30;

/// The state of 64 neighbouring slots. A slot in neither mask, nor in the hand, is live.
#[derive(Clone, Copy)]
struct Word {
    /// Meaningless from the watermark up, where every open slot is free.
    free: u64,
    closed: u64,
}

impl Word {
    const CLOSED: Self = Self { free: 0, closed: !0 };

    #[inline]
    fn is_vacant(&self) -> bool {
        self.free | self.closed == !0
    }
}

pub(crate) struct Slots {
    /// Below the watermark, odd means live, so a lookup never reads `words`. After a shrink it is
    /// longer than `words`, and the slots past those are closed.
    generations: Vec<[u32; WORD]>,
    words: Vec<Word>,
    /// The words below the watermark with a bit in `free`.
    free_words: WordSet,
    /// Includes every word with a closed slot that could open again.
    closed_words: WordSet,
    /// Free slots of one word, taken out of its `free` mask to be handed out first.
    hand: u64,
    /// The first slot of that word.
    hand_base: u32,
    /// A multiple of 64. No slot from here up is live, whatever its generation says.
    watermark: usize,
    live: usize,
    /// Free plus live.
    open: usize,
}

impl Slots {
    pub(crate) const fn new() -> Self {
        Self {
            generations: Vec::new(),
            words: Vec::new(),
            free_words: WordSet::new(),
            closed_words: WordSet::new(),
            hand: 0,
            hand_base: 0,
            watermark: 0,
            live: 0,
            open: 0,
        }
    }

    #[inline]
    pub(crate) fn live_len(&self) -> usize {
        self.live
    }

    #[inline]
    pub(crate) fn open_len(&self) -> usize {
        self.open
    }

    #[inline]
    pub(crate) fn free_len(&self) -> usize {
        self.open - self.live
    }

    #[inline]
    fn hand_word(&self) -> usize {
        self.hand_base as usize / WORD
    }

    #[inline]
    fn set_hand(&mut self, index: usize, mask: u64) {
        (self.hand, self.hand_base) = (mask, (index * WORD) as u32);
    }

    /// The slot's generation as the outside sees it, which the watermark does not affect.
    #[inline]
    pub(crate) fn generation(&self, slot: usize) -> u32 {
        let stored = self.generations.as_flattened().get(slot).copied().unwrap_or(0);
        if slot < self.watermark { stored } else { ended(stored) }
    }

    #[inline]
    pub(crate) fn live_key(&self, slot: usize) -> Option<Key> {
        let generation = self.generation(slot);
        (generation % 2 == 1).then(|| Key::new(slot, generation))
    }

    /// For prefetching only: `slot` may be out of range.
    #[inline]
    pub(crate) fn generation_address(&self, slot: usize) -> *const u32 {
        self.generations.as_flattened().as_ptr().wrapping_add(slot)
    }

    /// Why `key`, which is not live, is not.
    pub(crate) fn diagnose(&self, key: Key, extent: usize) -> LookupError {
        match self.generation(key.slot()) {
            _ if key == Key::NULL => LookupError::Null,
            0 if key.slot() >= extent => LookupError::OutOfRange,
            current if current < key.generation() => LookupError::NeverIssued,
            current if current % 2 == 1 => LookupError::Reused,
            _ => LookupError::Released,
        }
    }

    /// Ends every life in O(1). The generations catch up as the watermark rises again.
    #[inline]
    pub(crate) fn recall(&mut self) {
        (self.watermark, self.live, self.hand) = (0, 0, 0);
        self.free_words.clear();
    }

    /// Brings one more word below the watermark. False if there is none.
    fn raise_watermark(&mut self) -> bool {
        let Some((index, free)) = self.raise_and_take() else { return false };
        if free != 0 {
            self.mark_free(index, free);
        }
        true
    }

    /// Brings one more word below the watermark, and leaves its free slots for the caller to put
    /// in the hand or the bitset.
    #[inline(always)]
    fn raise_and_take(&mut self) -> Option<(usize, u64)> {
        let index = self.watermark / WORD;
        let word = self.words.get_mut(index)?;
        word.free = 0;
        let free = !word.closed;
        self.watermark += WORD;
        self.free_words.admit(index);
        if free != 0 {
            self.generations[index].iter_mut().for_each(|stored| *stored = ended(*stored));
        }
        Some((index, free))
    }
}

/// The generation that follows a live one. A free one stays as it is.
#[inline]
fn ended(generation: u32) -> u32 {
    (generation + 1) & !1
}

/// Tells the compiler to lay this path out of the way of the loop around it.
#[cold]
#[inline]
fn rarely() {}

impl Clone for Slots {
    fn clone(&self) -> Self {
        let mut clone = Self::new();
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        self.generations.clone_from(&source.generations);
        self.words.clone_from(&source.words);
        self.free_words.copy_from(&source.free_words);
        self.closed_words.copy_from(&source.closed_words);
        (self.hand, self.hand_base) = (source.hand, source.hand_base);
        (self.watermark, self.live, self.open) = (source.watermark, source.live, source.open);
    }
}
