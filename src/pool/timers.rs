//! Release after a number of ticks.

use alloc::vec::Vec;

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
    /// O(1), after a first call that allocates 8.3 bytes a slot, unless
    /// [`reserve_timers`](Self::reserve_timers) has.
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
    /// If that memory is not there. [`try_release_after`](Self::try_release_after) returns the
    /// error instead.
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

    /// Allocates the timers of the objects that are built, so that the first
    /// [`release_after`](Self::release_after) need not. O(capacity).
    ///
    /// ```
    /// let mut sparks = spawnpool::Pool::from_prefab("spark", 10_000);
    /// sparks.reserve_timers()?; // while the stage loads, not in its first frame
    /// # Ok::<(), spawnpool::CapacityError>(())
    /// ```
    ///
    /// # Errors
    /// If that memory is not there.
    pub fn reserve_timers(&mut self) -> Result<(), CapacityError> {
        let (storage, timers) = (self.store.storage(), self.parts.timers_mut());
        if timers.lives.len() < storage { timers.try_cover(storage) } else { Ok(()) }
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
        let end = timers.now + u64::from(ticks);
        while let Some(top) = self.parts.timers_mut().advance_towards(end) {
            self.parts.timers_mut().earliest = self.expire_under(top, 0, &mut expired);
        }
        if !self.parts.pooled {
            self.parts.timers_mut().shrink_to(self.store.storage());
        }
        was_live - self.len()
    }

    /// Releases the objects under one node that are due now, and returns its next due time.
    fn expire_under(
        &mut self,
        level: usize,
        index: usize,
        expired: &mut impl FnMut(Handle<Tag>, &mut T),
    ) -> Time {
        if level == 0 {
            return self.expire_leaf(index, expired);
        }
        let timers = &self.parts.timers;
        let (node, now) = (timers.level_starts[level] as usize + index, timers.time());
        let (due, mut earliest) = timers.scan(node);
        for entry in due {
            let child = index * FANOUT + entry;
            let next = match level {
                1 => self.expire_leaf(child, expired),
                _ => self.expire_under(level - 1, child, expired),
            };
            self.parts.timers_mut().nodes[node][entry % FANOUT] = next;
            earliest = earlier(earliest, next, now);
        }
        earliest
    }

    #[inline(always)]
    fn expire_leaf(&mut self, index: usize, expired: &mut impl FnMut(Handle<Tag>, &mut T)) -> Time {
        let (due, earliest) = self.parts.timers.scan(index);
        for entry in due {
            let Some(key) = self.parts.timers.key_in(index * FANOUT + entry) else { continue };
            if let Some(object) = self.store.get_mut(key) {
                expired(key.tagged(), object);
                self.release(key.tagged());
            }
        }
        earliest
    }
}

/// Entries in a node of the tree.
const FANOUT: usize = 16;

/// Enough levels for 2^30 slots.
const MOST_LEVELS: usize = 8;

/// A recall moves the clock past every timer that was set for fewer ticks than this.
const LONGEST_SKIP: u32 = 1 << 24;

/// The low 32 bits of the clock. Times are compared by how far ahead of the clock they are, so one
/// that has just passed counts as the farthest.
type Time = u32;

#[inline(always)]
fn earlier(a: Time, b: Time, now: Time) -> Time {
    a.wrapping_sub(now).min(b.wrapping_sub(now)).wrapping_add(now)
}

/// A tree of due times, in slot order. A leaf entry is a slot's due time, and each entry above is
/// no later than any timer below it. A tick therefore visits only the nodes with something due.
///
/// A timer names a life, so a release need not touch it: if its time comes, it finds that life
/// ended. A recall moves the clock past the timers, so that their time does not come.
#[derive(Default)]
pub(super) struct Timers {
    now: u64,
    /// No timer is due before this time.
    earliest: Time,
    /// Where a recall moves the clock, if that is ahead.
    skip_to: u64,
    /// For each slot, the generation that its timer was set for. Empty until the first is set.
    lives: Vec<Generation>,
    /// The leaves, then each level above them.
    nodes: Vec<[Time; FANOUT]>,
    level_starts: [u32; MOST_LEVELS],
    levels: usize,
}

impl Timers {
    #[inline(always)]
    fn time(&self) -> Time {
        self.now as Time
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
        let (now, mut index) = (self.time(), key.slot());
        let due = now.wrapping_add(ticks);
        self.lives[index] = key.life.during();
        let entries = self.nodes.as_flattened_mut();
        entries[index] = due;
        // An entry may be left over from before a recall, and then its parent does not cover it.
        let mut least = ticks;
        for &start in &self.level_starts[1..self.levels] {
            index /= FANOUT;
            let entry = &mut entries[start as usize * FANOUT + index];
            least = least.min(entry.wrapping_sub(now));
            *entry = now.wrapping_add(least);
        }
        self.earliest = earlier(self.earliest, now.wrapping_add(least), now);
        // A recall need not pass a longer timer, and the remainder keeps the clock's jumps small.
        self.skip_to = self.skip_to.max(self.now + u64::from(ticks % LONGEST_SKIP) + 1);
        Ok(())
    }

    /// The life that the slot's timer was set for, which may have ended.
    #[inline(always)]
    fn key_in(&self, slot: usize) -> Option<Key> {
        self.lives.get(slot).filter(|life| life.is_live()).map(|&life| Key::new(slot, life))
    }

    /// The ticks left on the timer of a live `key`.
    pub(super) fn ticks_left(&self, key: Key) -> Option<u32> {
        let has_timer = self.key_in(key.slot()) == Some(key);
        has_timer.then(|| self.nodes.as_flattened()[key.slot()].wrapping_sub(self.time()))
    }

    fn cancel(&mut self, key: Key) -> bool {
        let had_timer = self.ticks_left(key).is_some();
        if had_timer {
            self.lives[key.slot()] = Generation::UNUSED;
            self.nodes.as_flattened_mut()[key.slot()] = self.time().wrapping_sub(1);
        }
        had_timer
    }

    /// Call when every life has ended. O(1).
    #[inline]
    pub(super) fn clear(&mut self) {
        self.now = self.now.max(self.skip_to);
    }

    /// Moves the clock to the next due time and returns the top level, or else moves it to `end`.
    #[inline(always)]
    fn advance_towards(&mut self, end: u64) -> Option<usize> {
        let next = self.now + u64::from(self.earliest.wrapping_sub(self.time()));
        let top = self.levels.checked_sub(1).filter(|_| next <= end);
        self.now = if top.is_some() { next } else { end };
        top
    }

    /// The entries of a node that are due now, and the earliest of the others. Both loops compile
    /// to a few vector instructions.
    #[inline(always)]
    fn scan(&self, node: usize) -> (Bits, Time) {
        let next = self.time().wrapping_add(1);
        let ahead = self
            .nodes
            .get(node)
            .map_or([u32::MAX - 1; FANOUT], |node| node.map(|due| due.wrapping_sub(next)));
        let is_due = u128::from_le_bytes(ahead.map(|ticks| u8::from(ticks == u32::MAX)));
        // The product gathers the low bit of each byte into the top byte.
        let gather = |bytes: u64| bytes.wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let due = gather(is_due as u64) | gather((is_due >> 64) as u64) << 8;
        let least = ahead.into_iter().fold(u32::MAX - 1, u32::min);
        (Bits::new(0, due), next.wrapping_add(least))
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
        let (now, farthest) = (self.time(), self.time().wrapping_sub(1));
        self.nodes.truncate(kept.div_ceil(FANOUT));
        self.nodes.resize(level_sizes(self.lives.len()).sum(), [farthest; FANOUT]);
        let (mut start, mut kept_nodes) = (0, kept);
        (self.levels, self.earliest) = (0, farthest);
        for size in level_sizes(self.lives.len()) {
            self.level_starts[self.levels] = start as u32;
            self.levels += 1;
            kept_nodes = kept_nodes.div_ceil(FANOUT);
            let above = start + size;
            for index in 0..kept_nodes {
                let earliest =
                    self.nodes[start + index].into_iter().fold(farthest, |a, b| earlier(a, b, now));
                let parent = self.nodes.as_flattened_mut().get_mut(above * FANOUT + index);
                *parent.unwrap_or(&mut self.earliest) = earliest;
            }
            start = above;
        }
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        (self.now, self.earliest, self.skip_to) = (source.now, source.earliest, source.skip_to);
        (self.level_starts, self.levels) = (source.level_starts, source.levels);
        self.lives.clone_from(&source.lives);
        self.nodes.clone_from(&source.nodes);
    }

    pub(super) fn check_invariants(&self, slots: &Slots) {
        for key in slots.live_slots().filter_map(|slot| slots.live_key(slot)) {
            if self.ticks_left(key).is_some() {
                let entries =
                    self.level_starts[..self.levels].iter().zip(0..).map(|(&start, level)| {
                        self.nodes.as_flattened()
                            [start as usize * FANOUT + key.slot() / FANOUT.pow(level)]
                    });
                let ticks = entries.chain([self.earliest]).map(|due| due.wrapping_sub(self.time()));
                assert!(ticks.is_sorted_by(|below, above| below >= above));
            }
        }
    }
}

/// How many nodes each level has, from the leaves up.
fn level_sizes(slots: usize) -> impl Iterator<Item = usize> {
    let leaves = (slots > 0).then(|| slots.div_ceil(FANOUT));
    core::iter::successors(leaves, |&nodes| (nodes > 1).then(|| nodes.div_ceil(FANOUT)))
}

#[cfg(test)]
mod tests {
    use super::{Generation, Key, Timers};

    #[test]
    fn no_tick_after_a_recall_enters_the_tree() {
        for longest in [1, 50] {
            let mut timers = Timers::default();
            for slot in 0..1000 {
                timers
                    .set(Key::new(slot, Generation::UNUSED), 1 + slot as u32 % longest, 1000)
                    .unwrap();
            }
            timers.clear();
            assert_eq!(timers.advance_towards(timers.now + 1000), None);
        }
    }
}
