//! Slots as a save holds them: nothing of the watermark, the masks or the word sets.

use serde::{Deserialize, Serialize};

use super::Slots;
use super::bits::{Bits, WORD, bit};
use crate::CapacityError;
use crate::generation::Generation;
use crate::handle::MAX_SLOTS;
use crate::save::{List, LoadError, ensure};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Slots")]
pub(crate) struct SlotsRecord {
    storage: u32,
    generations: List<u32>,
    closed: List<u32>,
    next: List<u32>,
}

impl Slots {
    pub(crate) fn record(&self, storage: usize) -> SlotsRecord {
        let closed = (0..storage.div_ceil(WORD))
            .flat_map(|index| Bits::new(index, self.words[index].closed));
        SlotsRecord {
            storage: storage as u32,
            generations: (0..storage.max(self.used_len()))
                .map(|slot| self.generation(slot).get())
                .collect(),
            closed: List::of_slots(closed.take_while(|&slot| slot < storage)),
            next: List::of_slots(Bits::new(self.hand_word(), self.hand)),
        }
    }
}

impl SlotsRecord {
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
        slots.try_remember(listed)?;
        slots.try_extend_to(storage)?;
        slots.open(0..storage);
        slots.raise_watermark_past(MAX_SLOTS);

        for slot in self.closed.slots() {
            ensure!(slots.is_usable(slot), "closed slot {slot} is out of range or listed twice");
            slots.close(slot);
        }
        for (slot, &generation) in self.generations.iter().enumerate() {
            let stored = Generation::new(generation);
            ensure!(stored.is_some(), "slot {slot} has generation {generation}, above 2^31");
            slots.generations[slot / WORD][slot % WORD] = stored.unwrap_or(Generation::UNUSED);
            if generation % 2 == 1 {
                ensure!(slots.is_usable(slot), "slot {slot} is live but closed or without storage");
                slots.words[slot / WORD].idle &= !bit(slot);
                slots.live += 1;
            }
        }
        slots.set_hand(self.next.slots().next().map_or(0, |slot| slot / WORD), 0);
        for slot in self.next.slots() {
            ensure!(
                slot / WORD == slots.hand_word(),
                "next slot {slot} is not in the first one's group of 64"
            );
            let is_free =
                slots.words.get(slot / WORD).is_some_and(|word| word.idle & bit(slot) != 0);
            ensure!(is_free, "next slot {slot} is not free, or is listed twice");
            slots.words[slot / WORD].idle &= !bit(slot);
            slots.hand |= bit(slot);
        }
        slots.index_words();
        Ok((slots, storage))
    }
}
