//! The actions that build and destroy objects.

use std::marker::PhantomData;

use spawnpool::Pool;

use super::super::recipe_log;
use super::super::runner::Calls;
use super::super::values::Value;
use super::actions::{AtLimit, Settings};
use super::idle::Idle;
use super::model::Stock;
use super::odds::Odds;
use super::recipe::Logging;
use super::snapshot::Snapshot;
use super::{Checked, LoggingPool};

impl<V: Value, const HOOK: bool, const OVERWRITES: bool> Checked<V, HOOK, OVERWRITES> {
    pub(super) fn build(settings: Settings) -> (LoggingPool<V, HOOK, OVERWRITES>, Stock<V>) {
        let Settings { weights, pooled, prewarmed, at_limit, headroom } = settings;
        recipe_log::take();
        let recipe = Logging { weights: weights.into(), pooled, value: PhantomData };
        let (pool, odds) = (Pool::from_recipe(recipe, prewarmed), Odds::new(weights, None));
        let weighted = (0..odds.kinds()).filter(|&kind| odds.weight_of(kind) > 0).count();
        let objects = if pooled && prewarmed > 0 { prewarmed.max(weighted) } else { 0 };
        assert_built(objects, &odds);
        let (stock, limit) = (Stock::new(objects, odds, pooled), objects + headroom);
        match at_limit {
            None => (pool, stock),
            Some(AtLimit::Fail) => (pool.with_limit(limit), Stock { limit, ..stock }),
            Some(AtLimit::Recycle) => {
                (pool.with_recycling(limit), Stock { limit, ages: Some([].into()), ..stock })
            }
        }
    }

    /// Looks where the idle objects are, if the model has lost track of them.
    pub(super) fn find_idle(&mut self) -> &Idle {
        self.model.stock.idle.get_or_insert_with(|| Idle::of(&Snapshot::of(&self.pool)))
    }

    pub(super) fn prewarm(&mut self, count: usize) {
        let mut expected = self.find_idle().counts();
        let (pool, stock) = (&mut self.pool, &mut self.model.stock);
        let room = if stock.pooled { stock.limit.saturating_sub(stock.objects) } else { 0 };
        let built = match self.calls {
            Calls::Single if count > 0 => (0..count).map(|_| pool.prewarm(1)).sum(),
            _ => pool.prewarm(count),
        };
        assert_eq!(built, Ok(count.min(room)));
        assert_built(count.min(room), &stock.odds).into_iter().for_each(|kind| expected[kind] += 1);
        stock.objects += count.min(room);
        stock.idle = None;
        assert_eq!(self.find_idle().counts(), expected);
    }

    /// A trim may move idle objects, but must not change their kinds.
    pub(super) fn note_trim(&mut self, keep_idle: usize) -> usize {
        let destroyed = self.model.idle_len().saturating_sub(keep_idle);
        self.model.stock.objects -= destroyed;
        let before = self.model.stock.idle.take().expect("it was read after the last change");
        let after = self.find_idle().counts();
        assert!(after.into_iter().zip(before.counts()).all(|(after, before)| after <= before));
        destroyed
    }

    pub(super) fn note_limit(&mut self, limit: usize) {
        self.model.stock.limit = limit;
        self.note_trim(limit.saturating_sub(self.model.lives.live.len()));
    }

    pub(super) fn rebuild(&mut self, settings: Settings, live: usize) {
        let (mut next, mut stock) = Self::build(settings);
        let handles: Vec<_> = (0..live).filter_map(|_| Some(next.acquire().ok()?.0)).collect();
        let Self { pool, model, .. } = self;
        model.hooks_due.extend(next.values().map(V::id));
        (stock.peak, stock.grown) = (next.stats().peak, next.stats().grown);
        stock.objects = if stock.pooled { next.capacity() } else { 0 };
        recipe_log::take();

        pool.rebuild(next);
        model.recall();
        model.collect_ended();
        model.stock = stock;
        for handle in handles {
            if !model.lives.has_seen(handle) {
                model.lives.forbid(handle);
            }
        }
    }

    /// An unpooled pool gives its storage back whenever the top three quarters are empty.
    pub(super) fn check_shrunk(&self) {
        let (storage, extent) = (Snapshot::of(&self.pool).slots.storage, self.model.extent());
        assert!(storage == extent || storage / 4 < extent, "{storage} slots for {extent}");
    }
}

/// Checks that `count` objects were built ahead, all of kinds with weight, and returns the kinds.
fn assert_built(count: usize, odds: &Odds) -> Vec<usize> {
    let log = recipe_log::take();
    assert!(log.has_no_hook() && log.built_kinds.iter().all(|&kind| odds.weight_of(kind) > 0));
    assert_eq!(log.built_kinds.len(), count);
    log.built_kinds
}
