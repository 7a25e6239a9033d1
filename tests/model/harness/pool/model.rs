//! What a pool should hold, and what each acquire should do to it.

use std::collections::VecDeque;

use spawnpool::{AcquireError, Handle, MAX_SLOTS};

use super::super::lives::{LAST_LIFE, Lives};
use super::super::recipe_log;
use super::super::values::Value;
use super::actions::Order;
use super::idle::Idle;
use super::odds::Odds;

pub struct Model<V> {
    pub lives: Lives<Handle<V>>,
    pub stock: Stock<V>,
    pub now: u64,
    /// The ids that the release hook should see during this action, in order.
    pub hooks_due: Vec<u32>,
    pub hooks_run: Vec<u32>,
}

/// All that a rebuild replaces.
pub struct Stock<V> {
    pub objects: usize,
    /// `None` once the pool has put objects where the model cannot predict, until it looks again.
    pub idle: Option<Idle>,
    pub odds: Odds,
    pub limit: usize,
    /// If the pool recycles, its lives from the oldest on. Some may have ended.
    pub ages: Option<VecDeque<Handle<V>>>,
    pub pooled: bool,
    pub peak: usize,
    pub grown: u64,
    /// Where round robin looks next. From a random pick to the next recall, it is not by slot.
    pub turn: Option<usize>,
}

impl<V> Stock<V> {
    pub fn new(objects: usize, odds: Odds, pooled: bool) -> Self {
        let (idle, ages, limit) = (None, None, MAX_SLOTS);
        Self { objects, idle, odds, limit, ages, pooled, peak: 0, grown: 0, turn: Some(0) }
    }

    pub fn full(&self) -> AcquireError {
        AcquireError::Full { limit: self.limit as u32 }
    }
}

impl<V: Value> Model<V> {
    pub fn new(stock: Stock<V>) -> Self {
        Self { lives: Lives::new(), stock, now: 0, hooks_due: Vec::new(), hooks_run: Vec::new() }
    }

    pub fn idle_len(&self) -> usize {
        self.stock.objects - self.lives.live.len()
    }

    /// One past the last slot with an object.
    pub fn extent(&self) -> usize {
        let last_live = self.lives.live.keys().next_back().map(|handle| handle.index());
        let last_idle = self.stock.idle.as_ref().and_then(Idle::last_slot);
        last_live.max(last_idle).map_or(0, |last| last + 1)
    }

    /// Makes the objects of ended lives idle, or destroys them.
    pub fn collect_ended(&mut self) {
        for (handle, life) in self.lives.ended.drain(..) {
            self.hooks_due.push(V::shows(life.id));
            if !self.stock.pooled {
                self.stock.objects -= 1;
            } else if let Some(idle) = &mut self.stock.idle {
                idle.add(handle.index(), life.kind, handle.generation() == LAST_LIFE);
            }
        }
    }

    pub fn recall(&mut self) -> usize {
        self.stock.turn = Some(0);
        self.lives.end_where(|_| true)
    }

    pub fn set_recycling(&mut self, recycles: bool) {
        let by_slot = || self.lives.live.keys().copied().collect();
        self.stock.ages = recycles.then(|| self.stock.ages.take().unwrap_or_else(by_slot));
    }

    pub fn next_recycled(&mut self) -> Option<Handle<V>> {
        let (ages, live) = (self.stock.ages.as_mut()?, &self.lives.live);
        while !live.contains_key(ages.front()?) {
            ages.pop_front();
        }
        ages.front().copied().filter(|_| live.len() >= self.stock.limit)
    }

    /// Recycles the oldest life if the pool is at its limit.
    pub fn make_room(&mut self) -> Result<(), AcquireError> {
        if self.lives.live.len() >= self.stock.limit {
            let oldest = self.next_recycled().ok_or(self.stock.full())?;
            self.lives.end(oldest);
            self.collect_ended();
        }
        Ok(())
    }

    /// Checks the object that an acquire handed out, once room is made, and returns its kind.
    pub fn begin(
        &mut self,
        (handle, object): (Handle<V>, &mut V),
        order: Order,
        reset_overwrites: bool,
    ) -> usize {
        let log = recipe_log::take();
        self.hooks_run.extend(log.released);
        let (&[kind], 1) = (&log.reset_kinds[..], log.acquire_hooks) else {
            panic!("a life needs one reset and one acquire hook");
        };
        assert_eq!(object.id(), V::shows(kind as u32), "the object was not reset");
        match order {
            Order::Packed | Order::RoundRobin => self.stock.odds.check_dealt(kind),
            Order::Kind(wanted) => assert_eq!(kind, wanted),
            Order::Random(_) => self.stock.turn = None,
        }
        if matches!(order, Order::RoundRobin) && !self.stock.odds.has_been_mix {
            self.take_turn(handle.index());
        }
        if self.idle_len() == 0 {
            assert_eq!(log.built_kinds, [kind], "the pool grows by one object");
            self.stock.objects += 1;
            self.stock.grown += 1;
        } else if let Some(idle) = &mut self.stock.idle {
            let converts = idle.counts()[kind] == 0;
            let builds = converts && !reset_overwrites;
            assert_eq!(log.built_kinds, builds.then_some(kind).as_slice());
            let (old_kind, may_retire) = (idle.take(handle.index()), !idle.worn_out().is_empty());
            match old_kind {
                Some(old_kind) => assert_eq!(old_kind != kind, converts, "its own kind was idle"),
                None => assert!(may_retire, "only a worn-out slot's object moves"),
            }
            self.stock.idle.take_if(|_| may_retire);
        }
        object.set(self.lives.begin(handle, kind));
        self.stock.ages.iter_mut().for_each(|ages| ages.push_back(handle));
        self.stock.peak = self.stock.peak.max(self.lives.live.len());
        kind
    }

    fn take_turn(&mut self, slot: usize) {
        let idle = self.stock.idle.as_ref().expect("single acquires know the idle objects");
        let Some(turn) = &mut self.stock.turn else { return };
        let due = idle.next_from(*turn).unwrap_or(slot);
        assert!(slot == due || idle.worn_out().contains(&due), "it was slot {due}'s turn");
        *turn = slot + 1;
    }
}
