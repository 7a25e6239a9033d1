//! Slots as a save holds them: nothing of the watermark, the masks or the word sets.

use serde::{Deserialize, Serialize};

use super::Slots;
use super::bits::{Bits, WORD, bit};
use super::floors::Floor;
use crate::error::CapacityError;
use crate::generation::Generation;
use crate::handle::MAX_SLOTS;
use crate::record::{List, LoadError, corrupt, ensure};

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Slots")]
pub(crate) struct SlotsRecord {
    storage: u32,
    generations: List<u32>,
    closed: List<u32>,
    #[serde(alias = "next")]
    hand: List<u32>,
    #[serde(default)]
    floors: List<(u32, u32)>,
    #[serde(default)]
    mirrors: bool,
}

/// The slots of format version 1.
#[derive(Deserialize)]
#[serde(rename = "Slots")]
pub(crate) struct SlotsRecordV1 {
    storage: u32,
    generations: List<u32>,
    closed: List<u32>,
    next: List<u32>,
}

impl From<SlotsRecordV1> for SlotsRecord {
    fn from(SlotsRecordV1 { storage, generations, closed, next }: SlotsRecordV1) -> Self {
        Self { storage, generations, closed, hand: next, floors: List::default(), mirrors: false }
    }
}

impl Slots {
    pub(crate) fn record(&self, storage: usize) -> SlotsRecord {
        // The list reaches into the last word, because the floors start where that word ends.
        let least = storage.max((self.words.len() * WORD).saturating_sub(WORD - 1));
        let is_used = |&slot: &usize| self.generation(slot) != Generation::UNUSED;
        let listed = (least..self.words.len() * WORD).rfind(is_used).map_or(least, |last| last + 1);
        SlotsRecord {
            storage: storage as u32,
            generations: (0..listed).map(|slot| self.generation(slot).get()).collect(),
            closed: List::of_slots(self.slots_in(storage, |index| !self.usable_mask(index))),
            hand: List::of_slots(Bits::new(self.hand_word(), self.hand)),
            floors: self.floors.iter().map(|floor| (floor.end, floor.generation.get())).collect(),
            mirrors: self.mirrors,
        }
    }

    /// Only the lives in progress, as if the other slots had never been used.
    pub(crate) fn record_of_live(&self) -> SlotsRecord {
        let storage = self.last_live_before(MAX_SLOTS).map_or(0, |last| last + 1);
        let generation = |slot| self.live_key(slot).map_or(0, |key| key.life.during().get());
        SlotsRecord {
            storage: storage as u32,
            generations: (0..storage).map(generation).collect(),
            ..SlotsRecord::default()
        }
    }
}

impl SlotsRecord {
    /// Whether [`Slots::record_of_live`] could have made this.
    pub(crate) fn is_of_live(&self) -> bool {
        self.closed.is_empty() && self.floors.is_empty()
    }

    /// The slots, and how many have storage.
    pub(crate) fn restore(&self) -> Result<(Slots, usize), LoadError> {
        let (storage, listed) = (self.storage as usize, self.generations.len());
        ensure!(
            storage <= listed,
            "storage is {storage} slots, but only {listed} generations are listed"
        );
        if listed > MAX_SLOTS {
            return Err(CapacityError::TooManySlots.into());
        }
        let mut slots = Slots::new();
        slots.mirrors = self.mirrors;
        slots.try_extend_to(listed)?;
        slots.open(0..storage);
        slots.raise_watermark_past(MAX_SLOTS);
        for slot in self.closed.slots() {
            ensure!(slots.is_usable(slot), "closed slot {slot} is out of range or listed twice");
            slots.close(slot);
        }
        self.restore_generations(&mut slots)?;
        self.restore_hand(&mut slots)?;
        self.restore_floors(&mut slots)?;
        slots.index_words();
        // An unpooled pool keeps its first word even with no storage.
        if slots.words.len() > storage.div_ceil(WORD).max(1) {
            slots.try_shrink_to(storage)?;
        }
        Ok((slots, storage))
    }

    fn restore_generations(&self, slots: &mut Slots) -> Result<(), LoadError> {
        for (slot, &number) in self.generations.iter().enumerate() {
            let Some(generation) = Generation::new(number) else {
                return Err(corrupt!("slot {slot} has generation {number}, above 2^31"));
            };
            slots.generations[slot / WORD][slot % WORD] = generation;
            if generation.is_live() {
                ensure!(slots.is_usable(slot), "slot {slot} is live but closed or without storage");
                slots.words[slot / WORD].idle &= !bit(slot);
                slots.live += 1;
            }
        }
        Ok(())
    }

    fn restore_hand(&self, slots: &mut Slots) -> Result<(), LoadError> {
        slots.set_hand(self.hand.slots().next().map_or(0, |slot| slot / WORD), 0);
        for slot in self.hand.slots() {
            ensure!(
                slot / WORD == slots.hand_word(),
                "slot {slot} of the hand is not in the first one's group of 64"
            );
            ensure!(
                slots.words.get(slot / WORD).is_some_and(|word| word.idle & bit(slot) != 0),
                "slot {slot} of the hand is not idle, or is listed twice"
            );
            slots.words[slot / WORD].idle &= !bit(slot);
            slots.hand |= bit(slot);
        }
        Ok(())
    }

    fn restore_floors(&self, slots: &mut Slots) -> Result<(), LoadError> {
        slots.floors.try_reserve_exact(self.floors.len()).map_err(CapacityError::from)?;
        let mut start = (slots.words.len() * WORD) as u32;
        for &(end, number) in self.floors.iter() {
            ensure!(
                start < end && end as usize <= MAX_SLOTS,
                "the floor that ends at slot {end} is out of order or out of range"
            );
            let is_possible =
                |floor: &Generation| !floor.is_live() && (!floor.is_worn_out() || end == start + 1);
            let Some(generation) = Generation::new(number).filter(is_possible) else {
                return Err(corrupt!("slots {start} to {end} cannot have the floor {number}"));
            };
            slots.floors.push(Floor { end, generation });
            start = end;
        }
        Ok(())
    }
}
