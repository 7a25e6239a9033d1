//! A pool beside its model.

mod acquire;
mod actions;
mod idle;
mod model;
mod objects;
mod odds;
mod recipe;
mod snapshot;
mod timers;

use actions::{Action, Settings};
use idle::Idle;
use model::Model;
use odds::Odds;
use recipe::Logging;
use snapshot::Snapshot;
use spawnpool::{Handle, Pool};

use super::dice::{Dice, Selection};
use super::reads::check_reads;
use super::runner::{Batching, Calls, Subject};
use super::script::Verb;
use super::values::{Value, assert_holds};
use super::{ledger, recipe_log};

type LoggingPool<V, const HOOK: bool, const OVERWRITES: bool> =
    Pool<V, Logging<V, HOOK, OVERWRITES>>;

/// `HOOK` and `OVERWRITES` are the recipe's `HAS_RELEASE_HOOK` and `RESET_OVERWRITES`.
pub struct Checked<V: Value, const HOOK: bool, const OVERWRITES: bool> {
    pool: LoggingPool<V, HOOK, OVERWRITES>,
    spare: LoggingPool<V, HOOK, OVERWRITES>,
    model: Model<V>,
    calls: Calls,
    /// Set while `tick_with`'s callback runs, and so after it has panicked.
    shown_to_callback: Option<Handle<V>>,
}

impl<V: Value, const HOOK: bool, const OVERWRITES: bool> Subject for Checked<V, HOOK, OVERWRITES> {
    type Action = Action;

    fn new(mut settings: Dice) -> Self {
        let (pool, stock) = Self::build(Settings::new(&mut settings));
        let (spare, model) = (Self::build(Settings::EMPTY).0, Model::new(stock));
        Self { pool, spare, model, calls: Calls::Batched, shown_to_callback: None }
    }

    fn action(verb: Verb, dice: &mut Dice) -> Action {
        Action::new(verb, dice)
    }

    fn step(&mut self, action: Action) {
        self.find_idle();
        self.perform(action);
        let (has_released, log) = (!self.model.lives.ended.is_empty(), recipe_log::take());
        assert!(log.reset_kinds.is_empty() && log.acquire_hooks == 0, "no life began");
        let model = &mut self.model;
        model.collect_ended();
        model.hooks_run.extend(log.released);
        let due = if HOOK { &model.hooks_due[..] } else { &[] };
        assert_eq!(model.hooks_run, due, "one release hook for each life that ends");
        model.hooks_run.clear();
        model.hooks_due.clear();
        if has_released && !model.stock.pooled {
            self.check_shrunk();
        }
    }

    fn check(&mut self, dice: &mut Dice) {
        let Self { pool, spare, model, .. } = self;
        check_reads!(*pool, *spare, model.lives, dice);
        assert_eq!(pool.next_recycled(), model.next_recycled());
        let (stats, stock) = (pool.stats(), &model.stock);
        assert_eq!(
            (stats.live + stats.idle, stats.peak, stats.grown),
            (stock.objects, stock.peak, stock.grown)
        );
        assert_eq!((pool.capacity(), pool.limit()), (stock.objects, stock.limit));
        // One kind has all the odds, whatever number stands for them.
        if stock.odds.kinds() > 1 {
            assert_eq!(pool.weights(), stock.odds.weights());
        }
        let probe = model.lives.pick(dice.target());
        assert_eq!(pool.kind(probe), model.lives.live.get(&probe).map(|life| life.kind));
        assert_holds::<V>(stock.objects + spare.capacity());
        if dice.one_in(8) {
            let snapshot = Snapshot::of(pool);
            assert!(stock.idle.as_ref().is_none_or(|idle| *idle == Idle::of(&snapshot)));
            self.check_timers(&snapshot);
        }
    }

    fn recover(&mut self) {
        let Self { pool, model, .. } = self;
        recipe_log::take();
        model.lives.keep_only(&pool.keys().collect::<Vec<_>>());
        model.lives.ended.clear();
        model.hooks_due.clear();
        model.hooks_run.clear();
        // A panic may come before or after a rebuild or a new limit takes effect.
        let (snapshot, stats) = (Snapshot::of(pool), pool.stats());
        model.set_recycling(snapshot.parts.ages.is_some());
        let (stock, mix) = (&mut model.stock, snapshot.parts.mix.as_ref());
        (stock.objects, stock.peak, stock.grown) = (pool.capacity(), stats.peak, stats.grown);
        (stock.limit, stock.pooled) = (pool.limit(), pool.recipe().pooled);
        stock.idle = Some(Idle::of(&snapshot));
        stock.turn = snapshot.parts.random_order.is_none().then_some(snapshot.parts.round_robin);
        stock.odds = Odds::new(&pool.recipe().weights, mix.and_then(|mix| mix.weights.clone()));
        stock.odds.has_been_mix |= mix.is_some();
        self.recover_clock(&snapshot);
    }

    fn outcome(&self) -> Vec<u8> {
        postcard::to_stdvec(&(&self.pool, &self.model.lives.history)).unwrap()
    }
}

impl<V: Value, const HOOK: bool, const OVERWRITES: bool> Batching for Checked<V, HOOK, OVERWRITES> {
    fn set_calls(&mut self, calls: Calls) {
        self.calls = calls;
    }

    fn issued(&self) -> Vec<(usize, u32)> {
        self.model.lives.issued()
    }
}

impl<V: Value, const HOOK: bool, const OVERWRITES: bool> Checked<V, HOOK, OVERWRITES> {
    fn perform(&mut self, action: Action) {
        let Self { pool, spare, model, .. } = self;
        let lives = &mut model.lives;
        match action {
            Action::Acquire(order) => self.acquire(order),
            Action::AcquireRepeatedly(order, count) => {
                // While a slot is worn out, the model reads the whole pool after each acquire.
                let affordable = 40_000 / (100 + model.stock.objects);
                (0..count.min(affordable)).for_each(|_| self.acquire(order))
            }
            Action::PickBadly { draws_kind_well } => self.pick_badly(draws_kind_well),
            Action::AcquireMany(count) => self.acquire_many(count),
            Action::Release(target) => {
                let handle = lives.pick(target);
                self.release(handle);
            }
            Action::ReleaseMany(targets) => {
                let handles = lives.pick_many(targets);
                match self.calls {
                    Calls::Single => handles.into_iter().for_each(|handle| self.release(handle)),
                    Calls::Batched => {
                        assert_eq!(pool.release_many(handles.clone()), lives.end_each(&handles))
                    }
                }
            }
            Action::Reject(selection) => self.reject(selection),
            Action::RecallMasked(mask) => assert_eq!(
                pool.recall_masked(&mask.bits()[..]),
                lives.end_where(|handle| mask.has(handle.index()))
            ),
            Action::RecallAll => assert_eq!(pool.recall_all(), model.recall()),
            Action::RecallWith => {
                let mut shown = Vec::new();
                let recalled = pool.recall_with(|handle, object| {
                    shown.push((handle, object.id()));
                    ledger::user_code();
                });
                assert_eq!(shown, lives.entries::<V>());
                assert_eq!(recalled, model.recall());
            }
            Action::Clear => {
                pool.clear();
                model.recall();
                model.collect_ended();
                self.note_trim(0);
            }
            Action::Prewarm(count) => self.prewarm(count),
            Action::Trim { keep_idle } => {
                assert_eq!(pool.trim(keep_idle), self.note_trim(keep_idle))
            }
            // These three work on a clone, which leaves the pool as it was if a drop panics.
            Action::WithLimit(limit) => {
                *pool = pool.clone().with_limit(limit);
                self.note_limit(limit);
            }
            Action::WithRecycling(limit) => {
                *pool = pool.clone().with_recycling(limit);
                model.set_recycling(true);
                self.note_limit(limit);
            }
            Action::WithoutRecycling => {
                *pool = pool.clone().without_recycling();
                model.set_recycling(false);
            }
            Action::Rebuild { next, live } => self.rebuild(next, live),
            Action::ReleaseAfter(target, ticks) => {
                let handle = lives.pick(target);
                assert_eq!(pool.release_after(handle, ticks), self.note_timer(handle, ticks));
            }
            Action::ReleaseEachWithin(targets, ticks) => self.release_each_within(targets, ticks),
            Action::CancelRelease(target) => {
                let handle = lives.pick(target);
                let timer = lives.live.get_mut(&handle).and_then(|life| life.due.take());
                assert_eq!(pool.cancel_release(handle), timer.is_some());
            }
            Action::TickBy(ticks) => assert_eq!(pool.tick_by(ticks), self.note_ticks(ticks)),
            Action::TickWith(ticks) => self.tick_with(ticks),
            Action::SetWeights(weights) => {
                assert_eq!(pool.set_weights(weights), model.stock.odds.choose(weights))
            }
            Action::EditRecipe(weights) => {
                pool.recipe_mut().weights = weights.into();
                model.stock.odds.follow_recipe(weights);
            }
            Action::Copy(by) => by.swap(pool, spare),
            Action::Wear(wear) => {
                // How many slots lie past the last object is no part of the model.
                *pool = wear.apply(pool, |slot| slot < model.extent());
                model.stock.idle = None;
            }
        }
    }

    fn release(&mut self, handle: Handle<V>) {
        assert_eq!(self.pool.release(handle), self.model.lives.end(handle).is_some());
    }

    fn reject(&mut self, selection: Selection) {
        let rejected = self.model.lives.live_where(|handle| selection.has(handle.index()));
        if self.calls == Calls::Single {
            return rejected.into_iter().for_each(|handle| self.release(handle));
        }
        let mut unvisited = self.model.lives.live.keys();
        self.pool.retain(|handle, _| {
            assert_eq!(unvisited.next(), Some(&handle));
            ledger::user_code();
            !selection.has(handle.index())
        });
        assert_eq!(unvisited.len(), 0);
        self.model.lives.end_each(&rejected);
    }
}
