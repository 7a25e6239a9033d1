//! The generations of slots whose memory was given back.
//!
//! Those slots must remember enough that their old handles stay stale. Neighbours of similar
//! generation share one *floor*, the highest among them, and start from it when they return.

use alloc::vec::Vec;
use core::iter;

use super::Slots;
use super::bits::WORD;
use crate::error::CapacityError;
use crate::generation::Generation;

/// Folding aims for at most this many floors.
const FEW: usize = 64;

/// How many lives a slot may lose to its floor. Folding takes the first of these that leaves few
/// floors, or else the last, so a slot that is used far more than the rest keeps a floor to itself.
const SLACKS: [u32; 5] = [0, 1 << 4, 1 << 8, 1 << 12, 1 << 16];

/// The generation of the slots from the previous floor's end to this one's.
#[derive(Clone, Copy)]
pub(super) struct Floor {
    pub(super) end: u32,
    pub(super) generation: Generation,
}

impl Slots {
    /// The generation of a slot past the last word.
    pub(super) fn floor_of(&self, slot: usize) -> Generation {
        let index = self.floors.partition_point(|floor| floor.end as usize <= slot);
        self.floors.get(index).map_or(Generation::UNUSED, |floor| floor.generation)
    }

    /// The exact generations from the first slot of word `index` up, none of which is live.
    fn floors_from(&self, index: usize) -> impl Iterator<Item = Floor> + Clone {
        let stored = self.generations[index..].as_flattened().iter();
        let ends = (index * WORD + 1) as u32..;
        let single =
            stored.zip(ends).map(|(stored, end)| Floor { end, generation: stored.ended() });
        single.chain(self.floors.iter().copied())
    }

    /// Replaces the generations from word `index` up with floors.
    pub(super) fn try_fold_from(&mut self, index: usize) -> Result<(), CapacityError> {
        // A mirror must accept the next handle of its source, so it gives up no life.
        let slacks = if self.mirrors { &SLACKS[..1] } else { &SLACKS };
        // Unused slots at the end get no floor, so that spare storage has no effect on handles.
        let is_used = |floor: &Floor| floor.generation != Generation::UNUSED;
        let end = self.floors_from(index).filter(is_used).last().map_or(0, |last| last.end);
        let exact = || self.floors_from(index).take_while(move |floor| floor.end <= end);
        let folded = |slack| fold(exact(), slack);
        let slack = slacks.iter().find(|&&slack| folded(slack).nth(FEW).is_none());
        let mut floors = Vec::new();
        for floor in folded(*slack.unwrap_or(&slacks[slacks.len() - 1])) {
            floors.try_reserve(1)?;
            floors.push(floor);
        }
        self.floors = floors;
        self.generations.truncate(index);
        Ok(())
    }

    /// Gives the slots of `words` words a generation each. The memory is reserved.
    pub(super) fn unfold_to(&mut self, words: usize) {
        let start = self.generations.len() * WORD;
        self.generations.resize(words, [Generation::UNUSED; WORD]);
        if !self.floors.is_empty() {
            raise(&mut self.generations, start, self.floors.iter().copied());
            self.floors.retain(|floor| floor.end as usize > words * WORD);
        }
    }

    /// Ends every life, and makes every handle that `past` issued stale here too.
    pub(crate) fn inherit(&mut self, past: &Self) {
        self.recall();
        raise(&mut self.generations, 0, past.floors_from(0));
        let start = self.generations.len() * WORD;
        let both = past.floors_from(0).chain(self.floors.iter().copied());
        let mut ends: Vec<u32> = both.map(|floor| floor.end).collect();
        ends.retain(|&end| end as usize > start);
        ends.sort_unstable();
        ends.dedup();
        let higher = |last: usize| self.floor_of(last).max(past.generation(last));
        let floors = ends.iter().map(|&end| Floor { end, generation: higher(end as usize - 1) });
        self.floors = fold(floors, 0).collect();
    }
}

/// Lifts each generation from slot `start` up to its floor.
fn raise(
    generations: &mut [[Generation; WORD]],
    mut start: usize,
    floors: impl Iterator<Item = Floor>,
) {
    let generations = generations.as_flattened_mut();
    for Floor { end, generation } in floors {
        let end = generations.len().min(end as usize);
        generations[start..end].iter_mut().for_each(|stored| *stored = generation.max(*stored));
        start = end;
    }
}

/// Merges neighbours that lie within `slack` lives of each other, and leaves off unused slots at
/// the end. A worn-out slot stays alone, so that the size of a save bounds how many there are.
fn fold(floors: impl Iterator<Item = Floor>, slack: u32) -> impl Iterator<Item = Floor> {
    let mut floors = floors.peekable();
    iter::from_fn(move || {
        let mut merged = floors.next()?;
        let mut lowest = merged.generation;
        while let Some(&Floor { end, generation }) = floors.peek() {
            let (low, high) = (lowest.min(generation), merged.generation.max(generation));
            if high.is_worn_out() || high.lives_since(low) > slack {
                return Some(merged);
            }
            (lowest, merged) = (low, Floor { end, generation: high });
            floors.next();
        }
        (merged.generation != Generation::UNUSED).then_some(merged)
    })
}
