//! What a pool's save tells about it and no method does, such as where the idle objects are.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::super::lives::LAST_LIFE;

#[derive(Deserialize)]
struct Save {
    state: Snapshot,
}

#[derive(Deserialize)]
pub struct Snapshot {
    pub slots: Slots,
    pub parts: Parts,
}

#[derive(Deserialize)]
pub struct Slots {
    pub storage: usize,
    generations: Vec<u32>,
    closed: BTreeSet<usize>,
}

#[derive(Deserialize)]
pub struct Parts {
    pub round_robin: usize,
    kinds: Vec<usize>,
    pub mix: Option<Mix>,
    pub random_order: Option<Vec<usize>>,
    pub ages: Option<Vec<usize>>,
    /// Slots, with the ticks that they have left.
    pub timers: Vec<(usize, u64)>,
}

#[derive(Deserialize)]
pub struct Mix {
    pub weights: Option<Vec<u32>>,
}

impl Snapshot {
    pub fn of(pool: &impl Serialize) -> Self {
        serde_json::from_slice::<Save>(&serde_json::to_vec(pool).unwrap()).unwrap().state
    }

    /// The kind in each slot that has an idle object.
    pub fn idle(&self) -> BTreeMap<usize, usize> {
        let Slots { storage, generations, closed } = &self.slots;
        let kinds = self.parts.kinds.iter().copied().chain(std::iter::repeat(0));
        let objects = (0..*storage).filter(|slot| !closed.contains(slot)).zip(kinds);
        objects.filter(|&(slot, _)| generations[slot] % 2 == 0).collect()
    }

    pub fn is_worn_out(&self, slot: usize) -> bool {
        self.slots.generations[slot] > LAST_LIFE
    }
}
