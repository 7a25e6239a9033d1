//! A pool's parts as a save holds them.

use alloc::vec::Vec;
use core::marker::PhantomData;

use serde::{Deserialize, Serialize};

use super::Pool;
use super::kinds::{ALL_WORDS, Kinds, or_one_kind};
use super::parts::Parts;
use crate::handle::{Key, MAX_SLOTS};
use crate::recipe::Recipe;
use crate::record::{List, LoadError, corrupt, ensure};
use crate::slots::{Bits, SlotQueue, Slots, WORD, bit, try_lengthen};
use crate::store::PoolStore;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Parts")]
pub(crate) struct PartsRecord {
    limit: u32,
    peak: u32,
    grown: u64,
    round_robin: u32,
    kinds: List<u32>,
    mix: Option<MixRecord>,
    random_order: Option<List<u32>>,
    ages: Option<List<u32>>,
    timers: List<(u32, u32)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Mix")]
struct MixRecord {
    recipe_kinds: u32,
    weights: Option<List<u32>>,
    dealt: u64,
    listed_words: u32,
    listed: List<u32>,
    turns: List<u32>,
}

/// The parts of format version 1.
#[derive(Deserialize)]
#[serde(rename = "Books")]
pub(crate) struct PartsRecordV1 {
    limit: u32,
    peak: u32,
    grown: u64,
    round_robin: u32,
    kinds: List<u32>,
    // Nothing uses this, but a binary format can only get past a field by reading it.
    #[serde(rename = "built")]
    _built: List<u64>,
    random_order: Option<List<u32>>,
    ages: Option<List<u32>>,
    timers: List<(u32, u32)>,
}

impl From<PartsRecordV1> for PartsRecord {
    fn from(old: PartsRecordV1) -> Self {
        Self {
            limit: old.limit,
            peak: old.peak,
            grown: old.grown,
            round_robin: old.round_robin,
            kinds: old.kinds,
            mix: None,
            random_order: old.random_order,
            ages: old.ages,
            timers: old.timers,
        }
    }
}

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    pub(crate) fn parts_record(&self) -> PartsRecord {
        let (parts, slots) = (&self.parts, self.store.slots());
        let labelled = slots.usable_slots().take_while(|_| parts.kinds.is_some());
        let live_keys = slots.live_slots().filter_map(|slot| slots.live_key(slot));
        let timer = |key| Some((Key::slot(key) as u32, parts.timers.ticks_left(key)?));
        PartsRecord {
            limit: parts.limit as u32,
            peak: parts.peak as u32,
            grown: parts.grown,
            round_robin: parts.robin.start() as u32,
            kinds: List::of_slots(labelled.map(|slot| parts.kind_in(slot))),
            mix: parts.kinds.as_ref().map(|kinds| self.mix_record(kinds)),
            random_order: parts.random.is_in_use().then(|| List(parts.random.list().into())),
            ages: parts.ages.as_ref().map(|ages| List::of_slots(ages.iter())),
            timers: live_keys.filter_map(timer).collect(),
        }
    }

    fn mix_record(&self, kinds: &Kinds) -> MixRecord {
        let (listed_words, listed, turns) = kinds.listing();
        MixRecord {
            recipe_kinds: self.kind_count() as u32,
            weights: self.chosen_weights().map(|chosen| List(chosen.into())),
            dealt: kinds.odds.dealt_under(or_one_kind(self.weights())),
            listed_words: listed_words as u32,
            listed: listed.collect(),
            turns: turns.collect(),
        }
    }

    /// Builds a pool around `slots`. `saved` gives the object of a slot, or `None` if the save left
    /// it to the recipe.
    pub(crate) fn restore(
        (mut slots, storage): (Slots, usize),
        mut saved: impl FnMut(usize) -> Option<T>,
        record: &PartsRecord,
        mut recipe: R,
    ) -> Result<Self, LoadError> {
        let parts = record.restore(&slots, storage, recipe.weights(), recipe.is_pooled())?;
        if parts.lists_idle() {
            slots.empty_hand();
        }
        let last_kind = recipe.weights().len().saturating_sub(1);
        let store = PoolStore::try_from_slots(slots, storage, |slot| {
            // An object of a kind that `recipe_mut` took away is replaced before it is used.
            let kind = parts.kind_in(slot).min(last_kind);
            Ok::<T, LoadError>(saved(slot).unwrap_or_else(|| recipe.build(kind)))
        })?;
        let mut pool = Self { store, recipe, parts, tag: PhantomData };
        // If the kinds have changed, the next acquire catches up, as it would have in the original.
        if pool.parts.kinds.as_ref().map_or(1, |kinds| kinds.listing().2.len()) >= pool.kind_count()
        {
            pool.read_weights()?;
        }
        Ok(pool)
    }
}

impl PartsRecord {
    fn restore(
        &self,
        slots: &Slots,
        storage: usize,
        weights: &[u32],
        pooled: bool,
    ) -> Result<Parts, LoadError> {
        let mut parts = Parts::new(pooled);
        let (mut state, robin) = (parts.edit(), self.round_robin as usize);
        (state.limit, state.peak) = (self.limit as usize, self.peak as usize);
        (state.grown, state.robin) = (self.grown, Bits::starting_at(robin));
        ensure!(state.limit <= MAX_SLOTS, "the limit {} is above 2^30", state.limit);
        ensure!(robin <= MAX_SLOTS, "the round-robin position {robin} is above 2^30");
        ensure!(state.peak >= slots.live_len(), "the peak {} is below the live count", state.peak);
        if self.mix.is_some() || !self.kinds.is_empty() {
            state.kinds = Some(self.restore_kinds(slots, storage, weights)?);
        }
        state.ages = self.ages.as_ref().map(|_| SlotQueue::new());
        state.try_reserve(storage)?;
        if let Some(order) = &self.random_order {
            let is_whole = lists_each_once(order, slots.idle_slots(storage), storage)?;
            ensure!(is_whole, "random_order does not list each idle slot once");
            // Version 1 kept this list for a mix too, which now has one for each kind.
            if state.kinds.is_none() {
                state.random.start_with(order);
            }
        }
        if let (Some(order), Some(ages)) = (&self.ages, &mut state.ages) {
            let is_whole = lists_each_once(order, slots.live_slots(), storage)?;
            ensure!(is_whole, "ages does not list each live slot once");
            order.slots().for_each(|slot| ages.push(slot));
        }
        ensure!(
            self.timers.is_sorted_by(|a, b| a.0 < b.0),
            "timers are out of order, or a slot has two"
        );
        for &(slot, ticks) in self.timers.iter() {
            let key = slots.live_key(slot as usize);
            let key = key.ok_or_else(|| corrupt!("slot {slot} has a timer but is not live"))?;
            state.timers.set(key, ticks, storage)?;
        }
        drop(state);
        Ok(parts)
    }

    fn restore_kinds(
        &self,
        slots: &Slots,
        storage: usize,
        weights: &[u32],
    ) -> Result<Kinds, LoadError> {
        let (found, due) = (self.kinds.len(), slots.usable_len());
        ensure!(found == due, "{found} objects have a kind, but there are {due}");
        let weights = or_one_kind(weights);
        let groups = self.mix.as_ref().map_or(weights.len(), |mix| mix.turns.len());
        let taken_away = self.mix.as_ref().map_or(groups, |mix| mix.recipe_kinds as usize)..groups;

        let mut kinds = Kinds::default();
        kinds.try_add_groups(groups)?;
        kinds.try_reserve(storage)?;
        for (slot, kind) in slots.usable_slots().zip(self.kinds.slots()) {
            let is_known = kind < groups.min(weights.len()) || taken_away.contains(&kind);
            ensure!(is_known, "slot {slot} has kind {kind}, which the recipe lacks");
            kinds.label(slot, kind);
        }
        let chosen = self.mix.as_ref().and_then(|mix| mix.weights.as_deref());
        if let Some(chosen) = chosen {
            let is_possible = chosen.len() <= groups && chosen.iter().any(|&weight| weight > 0);
            ensure!(is_possible, "the weights {chosen:?} do not suit {groups} kinds");
        }
        kinds.odds.try_reserve(chosen.unwrap_or(weights).len())?;
        kinds.odds.set(chosen.unwrap_or(weights));
        kinds.odds.overridden = chosen.is_some();
        match &self.mix {
            Some(mix) => mix.restore_listing(&mut kinds, slots, storage)?,
            None => kinds.regroup(slots),
        }
        Ok(kinds)
    }
}

impl MixRecord {
    fn restore_listing(
        &self,
        kinds: &mut Kinds,
        slots: &Slots,
        storage: usize,
    ) -> Result<(), LoadError> {
        let words = self.listed_words as usize;
        let covers_live = || slots.last_live_before(storage).is_none_or(|last| last / WORD < words);
        ensure!(
            words <= ALL_WORDS && covers_live(),
            "listed_words is {words}, which does not fit the live slots"
        );
        let is_whole = lists_each_once(&self.listed, slots.idle_slots(words * WORD), storage)?;
        ensure!(is_whole, "listed does not list each idle slot of its words once");
        ensure!(self.turns.slots().all(|turn| turn <= MAX_SLOTS), "a turn is above 2^30");
        kinds.count_objects(slots);
        kinds.set_listing(words, &self.listed, &self.turns);
        kinds.odds.set_dealt(self.dealt);
        Ok(())
    }
}

/// Whether `list` holds exactly the slots of `members`, which are below `storage`, in any order.
fn lists_each_once(
    list: &List<u32>,
    members: impl Iterator<Item = usize>,
    storage: usize,
) -> Result<bool, LoadError> {
    let mut unlisted = Vec::new();
    try_lengthen(&mut unlisted, storage.div_ceil(WORD), 0u64)?;
    let count = members.map(|slot| unlisted[slot / WORD] |= bit(slot)).count();
    let mut tick_off = |slot: usize| {
        let word = unlisted.get_mut(slot / WORD).filter(|word| **word & bit(slot) != 0);
        word.map(|word| *word ^= bit(slot)).is_some()
    };
    Ok(count == list.len() && list.slots().all(&mut tick_off))
}
