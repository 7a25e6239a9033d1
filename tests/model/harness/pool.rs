use std::marker::PhantomData;

use serde::{Deserialize, Serialize};
use spawnpool::{AcquireError, Handle, MAX_SLOTS, Pool, Recipe};

use super::model::Model;
use super::reads::{check_reads, mask};
use super::script::{Op, Verb};
use super::values::{Value, ledger};
use super::{Subject, assert_holds, swap_for_copy, worn};

/// A reset object shows its kind. With `HOOK`, each release is logged.
#[derive(Clone, Serialize, Deserialize)]
pub struct Logging<V, const HOOK: bool> {
    weights: Vec<u32>,
    pooled: bool,
    value: PhantomData<V>,
}

impl<V: Value, const HOOK: bool> Recipe<V> for Logging<V, HOOK> {
    const HAS_RELEASE_HOOK: bool = HOOK;

    fn build(&mut self, kind: usize) -> V {
        assert!(self.weights[kind] > 0);
        V::new(kind as u32)
    }
    fn reset(&mut self, object: &mut V, kind: usize) {
        ledger::user_code();
        object.set(kind as u32);
    }
    fn on_acquire(&mut self, _: &mut V) {
        ledger::user_code();
    }
    fn on_release(&mut self, object: &mut V) {
        if HOOK {
            ledger::hook_ran(object.id());
            ledger::user_code();
        }
    }
    fn weights(&self) -> &[u32] {
        &self.weights
    }
    fn is_pooled(&self) -> bool {
        self.pooled
    }
}

pub type LoggingPool<V, const HOOK: bool> = Pool<V, Logging<V, HOOK>>;

/// The model's side of what is not about single lives.
struct Stock {
    objects: usize,
    limit: usize,
    recycles: bool,
    pooled: bool,
    peak: usize,
    grown: u64,
    now: u64,
}

pub struct Checked<V: Value, const HOOK: bool> {
    pool: LoggingPool<V, HOOK>,
    spare: LoggingPool<V, HOOK>,
    model: Model<Handle<V>>,
    stock: Stock,
}

fn build<V: Value, const HOOK: bool>(setup: u8, count: usize) -> (LoggingPool<V, HOOK>, Stock) {
    let (weights, kinds) = if setup % 3 == 0 { (vec![2, 0, 1], 2) } else { (vec![1], 1) };
    let pooled = setup % 7 != 0;
    let pool = Pool::from_recipe(Logging { weights, pooled, value: PhantomData }, count);
    let objects = if pooled && count > 0 { count.max(kinds) } else { 0 };
    let stock =
        Stock { objects, limit: MAX_SLOTS, recycles: false, pooled, peak: 0, grown: 0, now: 0 };
    let limit = objects + usize::from(setup / 16);
    match setup % 4 {
        0 => (pool.with_limit(limit), Stock { limit, ..stock }),
        1 => (pool.with_recycling(limit), Stock { limit, recycles: true, ..stock }),
        _ => (pool, stock),
    }
}

impl<V: Value, const HOOK: bool> Subject for Checked<V, HOOK> {
    fn new(setup: u8) -> Self {
        let (pool, stock) = build(setup, usize::from(setup) * 7 % 150);
        Self { pool, spare: build(2, 0).0, model: Model::new(), stock }
    }

    fn step(&mut self, op: Op) {
        self.model.ended.clear();
        ledger::take_hooked();
        let Self { pool, spare, model, stock } = self;
        match op.verb {
            Verb::Spawn => self.acquire(op),
            Verb::SpawnMany => self.acquire_many(op.count()),
            Verb::End => {
                let handle = model.pick_or_forge(op);
                assert_eq!(pool.release(handle), model.end(handle).is_some());
            }
            Verb::EndMany => {
                let handles = model.pick_many(op);
                let released = pool.release_many(handles.iter().copied());
                assert_eq!(released, model.end_where(|handle, _| handles.contains(&handle)));
            }
            Verb::Filter if op.how % 4 == 0 => {
                let released = pool.recall_masked(&mask(op)[3..]);
                assert_eq!(
                    released,
                    model.end_where(|h, _| h.index() < op.how.into() && op.selects(h.index()))
                );
            }
            Verb::Filter => {
                let mut unvisited = model.live.keys();
                pool.retain(|handle, _| {
                    assert_eq!(unvisited.next(), Some(&handle));
                    ledger::user_code();
                    !op.selects(handle.index())
                });
                model.end_where(|handle, _| op.selects(handle.index()));
            }
            Verb::EndAll => self.end_all(op),
            Verb::Resize => self.resize(op),
            Verb::Replace => {
                let (next, next_stock) = build(op.how, op.count());
                pool.rebuild(next);
                let ended = model.end_where(|_, _| true);
                *stock = next_stock;
                stock.objects += if stock.pooled { 0 } else { ended };
            }
            Verb::Special => self.timers(op),
            // The pool that is replaced runs its own hooks as it drops.
            Verb::Copy => return swap_for_copy(pool, spare, op.how),
            Verb::Wear => return *pool = worn(pool, op),
            Verb::Arm => unreachable!("the runner takes these out"),
        }
        let (mut hooked, mut ended) = (ledger::take_hooked(), self.model.ended.clone());
        ended.iter_mut().for_each(|id| *id = V::shows(*id));
        hooked.sort_unstable();
        ended.sort_unstable();
        assert_eq!(hooked, if HOOK { ended } else { Vec::new() }, "one release hook for each life");
        if !self.stock.pooled {
            self.stock.objects -= self.model.ended.len();
        }
    }

    fn check(&mut self, op: Op) {
        check_reads!(self.pool, self.model, op);
        self.spare.check_invariants();
        let (stats, stock) = (self.pool.stats(), &self.stock);
        assert_eq!(
            (stats.live + stats.idle, stats.peak, stats.grown),
            (stock.objects, stock.peak, stock.grown)
        );
        assert_eq!((self.pool.capacity(), self.pool.limit()), (stock.objects, stock.limit));
        let probe = self.model.pick_or_forge(op);
        assert_eq!(self.pool.kind(probe), self.model.live.get(&probe).map(|life| life.kind));
        assert_holds::<V>(stock.objects + self.spare.capacity());
    }

    fn recover(&mut self) {
        self.model.keep_only(&self.pool.keys().collect::<Vec<_>>());
        let stats = self.pool.stats();
        (self.stock.objects, self.stock.peak, self.stock.grown) =
            (self.pool.capacity(), stats.peak, stats.grown);
        // A panic may come before or after a rebuild takes effect, and stops the clock early.
        let books = &serde_json::to_value(&self.pool).unwrap()["state"];
        for timer in books["parts"]["timers"].as_array().unwrap() {
            let [slot, ticks] = [0, 1].map(|field| timer[field].as_u64().unwrap());
            let (handle, _) = self.pool.get_by_index(slot as usize).unwrap();
            self.model.live.get_mut(&handle).unwrap().due = Some(self.stock.now + ticks);
        }
        self.stock.limit = self.pool.limit();
        self.stock.recycles = !books["parts"]["ages"].is_null();
        self.stock.pooled = self.pool.recipe().pooled;
    }

    fn outcome(&self) -> Vec<u8> {
        postcard::to_stdvec(&(&self.pool, &self.model.history)).unwrap()
    }
}

impl Stock {
    /// Does what the pool must do before it hands out an object, and says how many are then idle.
    fn make_room<V>(&mut self, model: &mut Model<Handle<V>>) -> Result<usize, AcquireError> {
        if model.live.len() >= self.limit {
            let oldest =
                model.live.iter().min_by_key(|(_, life)| life.id).filter(|_| self.recycles);
            model.end(*oldest.ok_or(self.full())?.0);
        }
        // `step` takes an unpooled pool's destroyed objects off afterwards.
        let destroyed = if self.pooled { 0 } else { model.ended.len() };
        if self.objects - destroyed == model.live.len() {
            self.objects += 1;
            self.grown += 1;
        }
        self.peak = self.peak.max(model.live.len() + 1);
        Ok(self.objects - destroyed - model.live.len())
    }

    fn full(&self) -> AcquireError {
        AcquireError::Full { limit: self.limit as u32 }
    }
}

fn begin<V: Value>(model: &mut Model<Handle<V>>, handle: Handle<V>, object: &mut V, kind: usize) {
    assert_eq!(object.id(), V::shows(kind as u32), "the object was not reset");
    object.set(model.begin(handle, kind));
}

impl<V: Value, const HOOK: bool> Checked<V, HOOK> {
    fn acquire(&mut self, op: Op) {
        let Self { pool, model, stock, .. } = self;
        if op.how == 255 {
            let error = pool.acquire_random_with(|idle| idle).err();
            return assert!(matches!(
                error,
                Some(AcquireError::BadPick { .. } | AcquireError::Full { .. })
            ));
        }
        let mut offered = None;
        let acquired = match op.how % 8 {
            0 | 1 => pool.acquire_next(),
            // Some scripts never pick at random, because the first pick changes the paths for good.
            2 | 3 if op.n % 4 == 0 && stock.limit % 2 == 0 => {
                pool.acquire_random_with(|idle| u32::from(op.n / 4) % *offered.insert(idle))
            }
            _ => pool.acquire(),
        };
        let acquired = acquired.map(|(handle, _)| handle);
        let idle = stock.make_room(model);
        assert_eq!(acquired.err(), idle.err());
        let is_mix = pool.weights().len() > 1;
        assert!(is_mix || offered.is_none_or(|offered| Ok(offered as usize) == idle));
        if let Ok(handle) = acquired {
            let kind = pool.kind(handle).unwrap();
            begin(model, handle, &mut pool[handle], kind);
        }
    }

    fn acquire_many(&mut self, count: usize) {
        let Self { pool, model, stock, .. } = self;
        let fits = count <= stock.limit.saturating_sub(model.live.len())
            || (stock.recycles && stock.limit > 0);
        // A zero-sized object cannot show its kind, so those are looked up afterwards.
        let first = model.history.len();
        let mut pool = scopeguard::guard((pool, &mut *model), |(pool, model)| {
            for handle in model.history[first..].iter().filter(|_| V::shows(1) == 0) {
                model
                    .live
                    .entry(*handle)
                    .and_modify(|life| life.kind = pool.kind(*handle).unwrap_or(0));
            }
        });
        let (pool, model) = &mut *pool;
        let result = pool.acquire_many(count, |handle, object| {
            stock.make_room(model).unwrap();
            begin(model, handle, object, object.id() as usize % 3);
            ledger::user_code();
        });
        assert_eq!(result, if fits { Ok(()) } else { Err(stock.full()) });
        assert_eq!(model.history.len() - first, if fits { count } else { 0 });
    }

    fn end_all(&mut self, op: Op) {
        let Self { pool, model, stock, .. } = self;
        let live = model.live.len();
        match op.how % 6 {
            0 => {
                pool.clear();
                stock.objects = if stock.pooled { 0 } else { live };
            }
            1 => {
                let mut shown = Vec::new();
                assert_eq!(pool.recall_with(|handle, _| shown.push(handle)), live);
                assert!(shown.iter().eq(model.live.keys()));
            }
            _ => assert_eq!(pool.recall_all(), live),
        }
        model.end_where(|_, _| true);
    }

    fn resize(&mut self, op: Op) {
        let Self { pool, model, stock, .. } = self;
        let (count, idle) = (op.count(), stock.objects - model.live.len());
        match op.how % 5 {
            0 | 1 => {
                let built = if stock.pooled {
                    count.min(stock.limit.saturating_sub(stock.objects))
                } else {
                    0
                };
                assert_eq!(pool.prewarm(count), Ok(built));
                stock.objects += built;
            }
            2 | 3 => {
                assert_eq!(pool.trim(count), idle.saturating_sub(count));
                stock.objects -= idle.saturating_sub(count);
            }
            _ => {
                // Limiting a clone leaves the pool as it was if a drop panics.
                let recycles = stock.recycles && op.how % 2 == 0;
                let copy = pool.clone();
                *pool = if recycles {
                    copy.with_recycling(count)
                } else {
                    copy.with_limit(count).without_recycling()
                };
                ledger::take_hooked();
                (stock.limit, stock.recycles) = (count, recycles);
                stock.objects = stock.objects.min(count.max(model.live.len()));
            }
        }
    }

    fn timers(&mut self, op: Op) {
        let Self { pool, model, stock, .. } = self;
        let (handle, ticks) = (model.pick(op.n), u32::from(op.how / 8 % 4));
        let life = model.live.get_mut(&handle);
        match op.how % 8 {
            0 => assert_eq!(
                pool.cancel_release(handle),
                life.is_some_and(|life| life.due.take().is_some())
            ),
            1 | 2 => {
                stock.now += u64::from(ticks);
                let released = pool.tick_by(ticks);
                assert_eq!(
                    released,
                    model.end_where(|_, life| life.due.is_some_and(|due| due <= stock.now))
                );
            }
            _ => {
                assert_eq!(pool.release_after(handle, ticks), life.is_some());
                life.into_iter()
                    .for_each(|life| life.due = Some(stock.now + u64::from(ticks.max(1))));
            }
        }
    }
}
