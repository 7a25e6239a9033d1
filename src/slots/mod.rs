//! Which slots are live, and which is handed out next. Holds no values.
//!
//! A slot is *live*, *idle* or *closed*. docs/design.md defines the terms, and
//! [`Slots::check_invariants`] spells out what the unchecked code relies on.

mod batch;
mod bits;
mod detached;
mod floors;
mod growth;
mod invariants;
mod order;
mod queue;
#[cfg(feature = "serde")]
mod record;
mod single;
#[cfg(test)]
mod tests;
mod walk;
mod watermark;
mod word_set;

use alloc::vec::Vec;

#[cfg(feature = "serde")]
pub(crate) use bits::bit;
pub(crate) use bits::{Bits, WORD};
use floors::Floor;
pub(crate) use growth::{doubled_storage, grown_storage, try_lengthen};
pub(crate) use queue::SlotQueue;
#[cfg(feature = "serde")]
pub(crate) use record::{SlotsRecord, SlotsRecordV1};
pub(crate) use single::ChosenLife;
pub(crate) use walk::{LiveSlots, LiveWords, Stretch};
use word_set::WordSet;

use crate::error::LookupError;
use crate::generation::Generation;
use crate::handle::Key;

/// The state of 64 neighbouring slots. A slot in neither mask, nor in the hand, is live.
#[derive(Clone, Copy)]
struct Word {
    /// From the watermark up, this leaves out the slots whose lives a recall ended.
    idle: u64,
    closed: u64,
}

impl Word {
    const CLOSED: Self = Self { idle: 0, closed: !0 };

    #[inline(always)]
    fn has_no_live(&self) -> bool {
        self.idle | self.closed == !0
    }
}

/// How the slots that are released will be found again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reuse {
    /// Through the hand, which takes a released slot if it is empty.
    Hand,
    /// Through the masks and `idle_words`, or by a handle.
    Masks,
    /// Through a list that the pool keeps. `idle_words` is then not kept up, and must be rebuilt or
    /// cleared before it is used again.
    List,
}

pub(crate) struct Slots {
    /// Below the watermark, odd means live, so a lookup never reads `words`.
    generations: Vec<[Generation; WORD]>,
    words: Vec<Word>,
    /// A multiple of 64. No slot from here up is live, whatever its generation says.
    watermark: usize,
    live: usize,
    /// Idle slots of one word, taken out of its `idle` mask to be handed out first.
    hand: u64,
    /// The first slot of that word.
    hand_base: u32,
    /// How many slots are live or idle.
    usable: usize,
    /// How many closed slots have a life that goes on.
    detached: usize,
    /// The words below the watermark with a bit in `idle`.
    idle_words: WordSet,
    /// The words with a slot that is live or idle.
    usable_words: WordSet,
    /// Includes every word with a closed slot that is not worn out.
    closed_words: WordSet,
    /// The generations past the last word, where every slot is closed.
    floors: Vec<Floor>,
    /// Whether a handle from another arena has been inserted here.
    mirrors: bool,
}

impl Slots {
    pub(crate) const fn new() -> Self {
        Self {
            generations: Vec::new(),
            words: Vec::new(),
            watermark: 0,
            live: 0,
            hand: 0,
            hand_base: 0,
            usable: 0,
            detached: 0,
            idle_words: WordSet::new(),
            usable_words: WordSet::new(),
            closed_words: WordSet::new(),
            floors: Vec::new(),
            mirrors: false,
        }
    }

    #[inline(always)]
    pub(crate) const fn live_len(&self) -> usize {
        self.live
    }

    #[inline(always)]
    pub(crate) fn usable_len(&self) -> usize {
        self.usable
    }

    #[inline(always)]
    pub(crate) fn idle_len(&self) -> usize {
        self.usable - self.live
    }

    #[inline(always)]
    fn hand_word(&self) -> usize {
        self.hand_base as usize / WORD
    }

    #[inline(always)]
    fn set_hand(&mut self, index: usize, mask: u64) {
        self.hand = mask;
        self.hand_base = (index * WORD) as u32;
    }

    /// The slot's true generation, whichever side of the watermark it is on.
    #[inline]
    pub(crate) fn generation(&self, slot: usize) -> Generation {
        match self.generations.as_flattened().get(slot) {
            Some(&stored) if slot < self.watermark => stored,
            Some(stored) => stored.ended(),
            None => self.floor_of(slot),
        }
    }

    #[inline]
    pub(crate) fn live_key(&self, slot: usize) -> Option<Key> {
        let generation = self.generation(slot);
        generation.is_live().then(|| Key::new(slot, generation))
    }

    /// For prefetching only: `slot` may be out of range.
    #[inline]
    pub(crate) fn generation_address(&self, slot: usize) -> *const Generation {
        self.generations.as_flattened().as_ptr().wrapping_add(slot)
    }

    /// Says why `key` is not live.
    pub(crate) fn diagnose(&self, key: Key, storage: usize) -> LookupError {
        match self.generation(key.slot()) {
            _ if key == Key::NULL => LookupError::Null,
            _ if self.detached_key(key.slot(), storage) == Some(key) => LookupError::Detached,
            Generation::UNUSED if key.slot() >= storage => LookupError::OutOfRange,
            current if current < key.life.during() => LookupError::NeverIssued,
            current if current.is_live() => LookupError::Reused,
            _ => LookupError::Released,
        }
    }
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
        self.idle_words.copy_from(&source.idle_words);
        self.usable_words.copy_from(&source.usable_words);
        self.closed_words.copy_from(&source.closed_words);
        self.floors.clone_from(&source.floors);
        (self.detached, self.mirrors) = (source.detached, source.mirrors);
        (self.hand, self.hand_base) = (source.hand, source.hand_base);
        (self.watermark, self.live, self.usable) = (source.watermark, source.live, source.usable);
    }
}
