//! Release after a number of ticks.

use alloc::vec::Vec;
use core::mem;

use scopeguard::guard;

use super::Pool;
use crate::error::{CapacityError, UpdateError};
use crate::generation::Generation;
use crate::handle::{Handle, Key};
use crate::recipe::Recipe;
use crate::slots::{Bits, Slots, try_lengthen};

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    /// Releases a live object once `ticks` more ticks have passed; 0 counts as 1. This replaces
    /// any timer it had, and an early release cancels it. False if `handle` is not live.
    ///
    /// O(1), after a first call that allocates 12.6 bytes a slot.
    ///
    /// ```
    /// let mut sparks = spawnpool::Pool::from_prefab("spark", 4);
    /// let (spark, _) = sparks.acquire()?;
    /// sparks.release_after(spark, 2);
    /// assert_eq!([sparks.tick(), sparks.tick()], [0, 1]);
    /// assert!(!sparks.contains_key(spark));
    /// # Ok::<(), spawnpool::AcquireError>(())
    /// ```
    ///
    /// # Panics
    /// If that memory is not there. The checked twin is
    /// [`try_release_after`](Self::try_release_after).
    #[inline(always)]
    #[track_caller]
    pub fn release_after(&mut self, handle: Handle<Tag>, ticks: u32) -> bool {
        match self.try_release_after(handle, ticks) {
            Ok(()) => true,
            Err(UpdateError::Lookup(_)) => false,
            Err(UpdateError::Capacity(error)) => error.panic(),
        }
    }

    /// Like [`release_after`](Self::release_after), and says why it failed. The same cost.
    ///
    /// # Errors
    /// If `handle` is not live, or there is no memory for the pool's timers.
    #[inline(always)]
    pub fn try_release_after(
        &mut self,
        handle: Handle<Tag>,
        ticks: u32,
    ) -> Result<(), UpdateError> {
        self.store.check(handle.key).map_err(UpdateError::Lookup)?;
        let timers = self.parts.timers_mut();
        timers.set(handle.key, ticks.max(1), self.store.storage()).map_err(UpdateError::Capacity)
    }

    /// Cancels a live object's timer, and says whether it had one. O(1).
    ///
    /// ```
    /// let mut pickups = spawnpool::Pool::from_prefab("coin", 4);
    /// let (coin, _) = pickups.acquire()?;
    /// pickups.release_after(coin, 600);
    /// assert!(pickups.cancel_release(coin));
    /// assert_eq!(pickups.tick_by(600), 0);
    /// # Ok::<(), spawnpool::AcquireError>(())
    /// ```
    pub fn cancel_release(&mut self, handle: Handle<Tag>) -> bool {
        self.contains_key(handle) && self.parts.timers_mut().cancel(handle.key)
    }

    /// Lets one tick pass, and returns how many objects it released. O(1) for each timer due.
    #[inline]
    pub fn tick(&mut self) -> usize {
        self.tick_by(1)
    }

    /// Lets `ticks` ticks pass, and returns how many objects that released: earliest first, then
    /// in slot order. O(1) for each timer due. If a hook panics, time stops at its tick.
    #[inline]
    pub fn tick_by(&mut self, ticks: u32) -> usize {
        self.tick_with(ticks, |_, _| {})
    }

    /// Like [`tick_by`](Self::tick_by), and shows each object to `expired` just before it is
    /// released. The same cost. If `expired` panics, that object stays live until the next tick.
    ///
    /// ```
    /// let (mut debris, mut freed_bodies) = (spawnpool::Pool::from_prefab(0, 4), Vec::new());
    /// let (chunk, body) = debris.acquire()?;
    /// *body = 17;
    /// debris.release_after(chunk, 3);
    /// debris.tick_with(3, |_, body| freed_bodies.push(*body));
    /// assert_eq!(freed_bodies, [17]);
    /// # Ok::<(), spawnpool::AcquireError>(())
    /// ```
    #[inline]
    pub fn tick_with(&mut self, ticks: u32, mut expired: impl FnMut(Handle<Tag>, &mut T)) -> usize {
        let was_live = self.len();
        let timers = self.parts.timers_mut();
        if was_live == 0 {
            timers.clear();
        }
        if timers.pass_if_none_is_due(ticks) {
            return 0;
        }
        // The timers leave the pool while they run, so that they can release its objects.
        let mut state = guard((mem::take(timers), &mut *self), |(mut timers, pool)| {
            timers.shrink_to(pool.store.storage());
            *pool.parts.timers_mut() = timers;
        });
        let (timers, pool) = &mut *state;
        timers.pass(ticks, |key| {
            if let Some(object) = pool.store.get_mut(key) {
                expired(key.tagged(), object);
                pool.release(key.tagged());
            }
        });
        was_live - pool.len()
    }
}

/// Entries in a node of the tree.
const FANOUT: usize = 16;

/// Enough levels for 2^30 slots.
const MOST_LEVELS: usize = 8;

type Node = [u64; FANOUT];

/// A tree of due times, in slot order. A leaf entry is a slot's due time, and each entry above is
/// no later than any timer below it. A tick therefore visits only the nodes with something due.
///
/// A time in the past stands for no timer, so nothing needs wiping: moving the clock past the
/// latest timer cancels them all. And a timer names a life, so release need not touch it.
#[derive(Default)]
pub(super) struct Timers {
    now: u64,
    /// The entry above the top node.
    earliest: u64,
    /// No timer is due after this.
    latest: u64,
    /// For each slot, the generation that its timer was set for. Empty until the first is set.
    lives: Vec<Generation>,
    /// The leaves, then each level above them.
    nodes: Vec<Node>,
    level_starts: [u32; MOST_LEVELS],
    levels: usize,
}

impl Timers {
    /// Ticks from now until `time`. A time in the past gives more than `u32::MAX`.
    #[inline(always)]
    fn until(&self, time: u64) -> u64 {
        time.wrapping_sub(self.now)
    }

    #[inline(always)]
    fn past(&self) -> u64 {
        self.now.wrapping_sub(1)
    }

    #[inline(always)]
    pub(super) fn set(
        &mut self,
        key: Key,
        ticks: u32,
        storage: usize,
    ) -> Result<(), CapacityError> {
        if key.slot() >= self.lives.len() {
            self.try_cover(storage)?;
        }
        let (now, ticks) = (self.now, u64::from(ticks));
        let due = now.wrapping_add(ticks);
        let no_later = |time: u64| if time.wrapping_sub(now) < ticks { time } else { due };
        let mut index = key.slot();
        self.lives[index] = key.life.during();
        let entries = self.nodes.as_flattened_mut();
        entries[index] = due;
        for &start in &self.level_starts[1..self.levels] {
            index /= FANOUT;
            let entry = &mut entries[start as usize * FANOUT + index];
            *entry = no_later(*entry);
        }
        self.earliest = no_later(self.earliest);
        if self.until(self.latest) as i64 <= ticks as i64 {
            self.latest = due;
        }
        Ok(())
    }

    /// The ticks left on the timer of a live `key`.
    pub(super) fn ticks_left(&self, key: Key) -> Option<u32> {
        self.lives.get(key.slot()).filter(|&&life| life == key.life.during())?;
        self.until(self.nodes.as_flattened()[key.slot()]).try_into().ok()
    }

    fn cancel(&mut self, key: Key) -> bool {
        let had_timer = self.ticks_left(key).is_some();
        if had_timer {
            self.lives[key.slot()] = Generation::UNUSED;
            self.nodes.as_flattened_mut()[key.slot()] = self.past();
        }
        had_timer
    }

    /// Forgets every timer, in O(1).
    #[inline]
    pub(super) fn clear(&mut self) {
        if self.until(self.latest) as i64 >= 0 {
            self.now = self.latest.wrapping_add(1);
        }
    }

    #[inline(always)]
    fn pass_if_none_is_due(&mut self, ticks: u32) -> bool {
        let none_is_due = self.levels == 0 || self.until(self.earliest) > ticks.into();
        if none_is_due {
            self.now = self.now.wrapping_add(ticks.into());
        }
        none_is_due
    }

    /// Moves the clock on by `ticks`, calling `fire` with each timer's key, which may be stale.
    fn pass(&mut self, ticks: u32, mut fire: impl FnMut(Key)) {
        let end = self.now.wrapping_add(ticks.into());
        while self.until(self.earliest) <= self.until(end) {
            self.now = self.earliest;
            self.earliest = self.fire_under(self.levels - 1, 0, &mut fire);
        }
        self.now = end;
    }

    /// Fires the timers under one node that are due now, and returns the node's next due time.
    fn fire_under(&mut self, level: usize, index: usize, fire: &mut impl FnMut(Key)) -> u64 {
        if level == 0 {
            return self.fire_leaf(index, fire);
        }
        let node = self.level_starts[level] as usize + index;
        for entry in due_at(&self.nodes[node], self.now) {
            let child = index * FANOUT + entry;
            self.nodes[node][entry % FANOUT] = match level {
                1 => self.fire_leaf(child, fire),
                _ => self.fire_under(level - 1, child, fire),
            };
        }
        earliest_from(&self.nodes[node], self.now.wrapping_add(1), self.past())
    }

    #[inline(always)]
    fn fire_leaf(&self, index: usize, fire: &mut impl FnMut(Key)) -> u64 {
        let Some(leaf) = self.nodes.get(index) else { return self.past() };
        for entry in due_at(leaf, self.now) {
            let slot = index * FANOUT + entry;
            if let Some(&life) = self.lives.get(slot).filter(|life| life.is_live()) {
                fire(Key::new(slot, life));
            }
        }
        earliest_from(leaf, self.now.wrapping_add(1), self.past())
    }

    /// Once timers are in use, makes room for those of `storage` slots.
    pub(super) fn try_reserve(&mut self, storage: usize) -> Result<(), CapacityError> {
        if (1..storage).contains(&self.lives.len()) { self.try_cover(storage) } else { Ok(()) }
    }

    #[cold]
    fn try_cover(&mut self, storage: usize) -> Result<(), CapacityError> {
        let node_count: usize = level_sizes(storage).sum();
        self.nodes.try_reserve_exact(node_count.saturating_sub(self.nodes.len()))?;
        let kept = self.lives.len();
        try_lengthen(&mut self.lives, storage, Generation::UNUSED)?;
        self.lay_out(kept);
        Ok(())
    }

    #[inline]
    pub(super) fn shrink_to(&mut self, storage: usize) {
        if storage < self.lives.len() {
            self.lives.truncate(storage);
            self.lay_out(storage);
            self.lives.shrink_to_fit();
            self.nodes.shrink_to_fit();
        }
    }

    /// Sizes the tree for `lives`, keeping the timers of the first `kept` slots.
    fn lay_out(&mut self, kept: usize) {
        let past = self.past();
        self.nodes.truncate(kept.div_ceil(FANOUT));
        self.nodes.resize(level_sizes(self.lives.len()).sum(), [past; FANOUT]);
        let mut start = 0;
        (self.levels, self.earliest) = (0, past);
        for size in level_sizes(self.lives.len()) {
            self.level_starts[self.levels] = start as u32;
            self.levels += 1;
            let above = start + size;
            for index in 0..size {
                let earliest = earliest_from(&self.nodes[start + index], self.now, past);
                let parent = self.nodes.as_flattened_mut().get_mut(above * FANOUT + index);
                *parent.unwrap_or(&mut self.earliest) = earliest;
            }
            start = above;
        }
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        (self.now, self.earliest, self.latest) = (source.now, source.earliest, source.latest);
        (self.level_starts, self.levels) = (source.level_starts, source.levels);
        self.lives.clone_from(&source.lives);
        self.nodes.clone_from(&source.nodes);
    }

    pub(super) fn check_invariants(&self, slots: &Slots) {
        for key in slots.live_slots().filter_map(|slot| slots.live_key(slot)) {
            let Some(ticks) = self.ticks_left(key).map(u64::from) else { continue };
            assert!(self.until(self.earliest) <= ticks && ticks <= self.until(self.latest));
            let mut index = key.slot();
            for &start in &self.level_starts[..self.levels] {
                assert!(
                    self.until(self.nodes.as_flattened()[start as usize * FANOUT + index]) <= ticks
                );
                index /= FANOUT;
            }
        }
    }
}

/// How many nodes each level has, from the leaves up.
fn level_sizes(slots: usize) -> impl Iterator<Item = usize> {
    let leaves = (slots > 0).then(|| slots.div_ceil(FANOUT));
    core::iter::successors(leaves, |&nodes| (nodes > 1).then(|| nodes.div_ceil(FANOUT)))
}

#[inline(always)]
fn due_at(node: &Node, time: u64) -> Bits {
    Bits::new(0, node.iter().rev().fold(0, |mask, &entry| mask << 1 | u64::from(entry == time)))
}

/// The node's first due time from `start` on, or `none` if all its entries are in the past.
#[inline(always)]
fn earliest_from(node: &Node, start: u64, none: u64) -> u64 {
    let ticks = node.iter().fold(u64::MAX, |least, entry| least.min(entry.wrapping_sub(start)));
    if ticks <= u32::MAX.into() { start.wrapping_add(ticks) } else { none }
}
