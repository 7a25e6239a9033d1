//! A pool's idle objects, by slot and kind.

use std::collections::{BTreeMap, BTreeSet};

use super::super::lives::MOST_KINDS;
use super::snapshot::Snapshot;

#[derive(Debug, Default, PartialEq)]
pub struct Idle {
    kinds: BTreeMap<usize, usize>,
    counts: [usize; MOST_KINDS],
    worn_out: BTreeSet<usize>,
}

impl Idle {
    pub fn of(snapshot: &Snapshot) -> Self {
        let mut idle = Self::default();
        for (slot, kind) in snapshot.idle() {
            idle.add(slot, kind, snapshot.is_worn_out(slot));
        }
        idle
    }

    pub fn add(&mut self, slot: usize, kind: usize, is_worn_out: bool) {
        assert_eq!(self.kinds.insert(slot, kind), None);
        self.counts[kind] += 1;
        self.worn_out.extend(is_worn_out.then_some(slot));
    }

    /// Returns the object's kind.
    pub fn take(&mut self, slot: usize) -> Option<usize> {
        assert!(!self.worn_out.contains(&slot), "slot {slot} is worn out");
        self.kinds.remove(&slot).inspect(|&kind| self.counts[kind] -= 1)
    }

    pub fn counts(&self) -> [usize; MOST_KINDS] {
        self.counts
    }

    pub fn last_slot(&self) -> Option<usize> {
        self.kinds.keys().next_back().copied()
    }

    /// The first slot from `start` on, wrapping round.
    pub fn next_from(&self, start: usize) -> Option<usize> {
        self.kinds.range(start..).chain(&self.kinds).next().map(|(&slot, _)| slot)
    }

    pub fn worn_out(&self) -> &BTreeSet<usize> {
        &self.worn_out
    }
}
