//! A pool's books as a save holds them.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::Pool;
use super::books::Books;
use super::engine::Engine;
use crate::save::{List, LoadError, ensure};
use crate::slots::SlotQueue;
use crate::store::PoolStore;
use crate::{MAX_SLOTS, Recipe};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Books")]
pub(crate) struct BooksRecord {
    limit: u32,
    peak: u32,
    grown: u64,
    round_robin: u32,
    kinds: List<u32>,
    built: List<u64>,
    // TOML has no null, so it leaves these two out when they are `None`.
    random_order: Option<List<u32>>,
    ages: Option<List<u32>>,
    timers: List<(u32, u32)>,
}

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    pub(crate) fn books_record(&self) -> BooksRecord {
        let (books, slots) = (&self.engine.books, self.store().slots());
        let mixed = slots.usable_slots().take_while(|_| !books.mix.is_single());
        let timers = books.timers.pending().filter(|&(key, _)| slots.contains(key));
        BooksRecord {
            limit: books.limit as u32,
            peak: books.peak as u32,
            grown: books.grown,
            round_robin: books.robin as u32,
            kinds: mixed.map(|slot| books.mix.kind_in(slot) as u32).collect(),
            built: List(books.mix.built()),
            random_order: books.idle.in_use().then(|| List(books.idle.slots().into())),
            ages: books.ages.as_ref().map(|ages| List::of_slots(ages.iter())),
            timers: timers.map(|(key, ticks)| (key.slot() as u32, ticks)).collect(),
        }
    }

    pub(crate) fn restore(
        store: PoolStore<T>,
        record: &BooksRecord,
        recipe: R,
    ) -> Result<Self, LoadError> {
        let books = record.restore(&store, recipe.weights(), recipe.is_pooled())?;
        Ok(Self::from_engine(Engine { store, recipe, books }))
    }
}

impl BooksRecord {
    fn restore<T>(
        &self,
        store: &PoolStore<T>,
        weights: &[u32],
        pooled: bool,
    ) -> Result<Books, LoadError> {
        let (slots, storage) = (store.slots(), store.storage());
        let mut books = Books::new(weights, pooled);
        (books.limit, books.peak) = (self.limit as usize, self.peak as usize);
        (books.grown, books.robin) = (self.grown, self.round_robin as usize);
        ensure!(books.limit <= MAX_SLOTS, "the limit {} is above 2^30", books.limit);
        ensure!(books.robin <= MAX_SLOTS, "the round-robin position {} is above 2^30", books.robin);
        ensure!(books.peak >= slots.live_len(), "the peak {} is below the live count", books.peak);
        books.ages = self.ages.as_ref().map(|_| SlotQueue::new());
        books.try_reserve(storage)?;

        let (found, due) =
            (self.kinds.len(), if books.mix.is_single() { 0 } else { slots.usable_len() });
        ensure!(found == due, "{found} objects have a kind, where the recipe calls for {due}");
        for (slot, kind) in slots.usable_slots().zip(self.kinds.slots()) {
            ensure!(kind < weights.len(), "slot {slot} has kind {kind}, which the recipe lacks");
            books.mix.set_kind(slot, kind);
        }
        let (found, due) = (self.built.len(), books.mix.built().len());
        ensure!(found == due, "{found} kinds have a count, where the recipe calls for {due}");
        books.mix.set_built(&self.built);

        if let Some(order) = &self.random_order {
            ensure!(
                lists_each_once(order, slots.idle_slots(storage)),
                "random_order does not list each idle slot once"
            );
            books.idle.start(order.slots());
        }
        if let (Some(order), Some(ages)) = (&self.ages, &mut books.ages) {
            ensure!(
                lists_each_once(order, slots.live_slots()),
                "ages does not list each live slot once"
            );
            order.slots().for_each(|slot| ages.push(slot));
        }
        ensure!(
            self.timers.is_sorted_by(|a, b| a.0 < b.0),
            "timers are out of order, or a slot has two"
        );
        for &(slot, ticks) in self.timers.iter() {
            let key = slots.live_key(slot as usize);
            ensure!(key.is_some(), "slot {slot} has a timer but is not live");
            key.map(|key| books.timers.set(key, ticks, storage)).transpose()?;
        }
        books.review(slots.usable_len());
        Ok(books)
    }
}

fn lists_each_once(order: &List<u32>, slots: impl Iterator<Item = usize>) -> bool {
    let mut sorted: Vec<usize> = order.slots().collect();
    sorted.sort_unstable();
    sorted.into_iter().eq(slots)
}
