//! Release after a number of ticks.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::Pool;
use crate::handle::Key;
use crate::slots::try_lengthen;
use crate::{CapacityError, Handle, Recipe};

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    /// Releases a live object once `ticks` more ticks have passed; 0 counts as 1. This replaces
    /// any timer it had. An early release cancels the timer. O(log n), amortised.
    ///
    /// The first call allocates 48 bytes a slot. Returns false if `handle` is not live, or if that
    /// memory is not there.
    ///
    /// ```
    /// let mut sparks = spawnpool::Pool::from_prefab("spark", 4);
    /// let (spark, _) = sparks.acquire()?;
    /// sparks.release_after(spark, 2);
    /// assert_eq!([sparks.tick(), sparks.tick()], [0, 1]);
    /// assert!(!sparks.contains_key(spark));
    /// # Ok::<(), spawnpool::AcquireError>(())
    /// ```
    pub fn release_after(&mut self, handle: Handle<Tag>, ticks: u32) -> bool {
        let storage = self.store().storage();
        self.contains_key(handle)
            && self.engine.books.timers.set(handle.key, ticks.max(1), storage).is_ok()
    }

    /// Cancels a live object's timer, and says whether it had one. O(1).
    pub fn cancel_release(&mut self, handle: Handle<Tag>) -> bool {
        self.contains_key(handle) && self.engine.books.timers.cancel(handle.key)
    }

    /// Lets one tick pass, and returns how many objects it released. O(log n) for each timer due.
    pub fn tick(&mut self) -> usize {
        self.tick_by(1)
    }

    /// Lets `ticks` ticks pass, and returns how many objects that released: earliest first, then
    /// in slot order. O(log n) for each timer due. If a hook panics, time stops at its tick.
    pub fn tick_by(&mut self, ticks: u32) -> usize {
        let (end, mut released) = (self.engine.books.timers.now + u64::from(ticks), 0);
        while let Some(key) = self.engine.books.timers.advance_towards(end) {
            released += usize::from(self.engine.release(key));
        }
        released
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Timer {
    due: u64,
    key: Key,
}

const NO_TIMER: Timer = Timer { due: 0, key: Key::NULL };

/// A timer names a life, not a slot, so release need not touch it: it just goes stale.
#[derive(Default)]
pub(super) struct Timers {
    now: u64,
    /// Each slot's latest timer. Empty until the first is set.
    by_slot: Vec<Timer>,
    /// Also holds replaced and cancelled timers, which differ from their entry in `by_slot`. It
    /// has room for two a slot, and is rebuilt when full.
    queue: BinaryHeap<Reverse<Timer>>,
}

impl Timers {
    pub(super) fn set(
        &mut self,
        key: Key,
        ticks: u32,
        storage: usize,
    ) -> Result<(), CapacityError> {
        if self.by_slot.is_empty() {
            self.cover(storage)?;
        }
        if self.queue.len() >= 2 * self.by_slot.len() {
            self.rebuild_queue();
        }
        let timer = Timer { due: self.now + u64::from(ticks), key };
        self.by_slot[key.slot()] = timer;
        self.queue.push(Reverse(timer));
        Ok(())
    }

    fn cancel(&mut self, key: Key) -> bool {
        let timer = self.by_slot.get_mut(key.slot()).filter(|timer| timer.key == key);
        timer.map(|timer| *timer = NO_TIMER).is_some()
    }

    /// Moves the clock to the next timer and takes it, or to `end` if none is due by then.
    fn advance_towards(&mut self, end: u64) -> Option<Key> {
        while let Some(&Reverse(timer)) = self.queue.peek().filter(|next| next.0.due <= end) {
            self.queue.pop();
            if self.by_slot[timer.key.slot()] == timer {
                self.cancel(timer.key);
                self.now = timer.due;
                return Some(timer.key);
            }
        }
        self.now = end;
        None
    }

    /// Each timer's key, which may be stale, and ticks left.
    #[cfg(feature = "serde")]
    pub(super) fn pending(&self) -> impl Iterator<Item = (Key, u32)> {
        self.by_slot.iter().map(|timer| (timer.key, timer.due.saturating_sub(self.now) as u32))
    }

    fn rebuild_queue(&mut self) {
        self.queue.clear();
        self.queue
            .extend(self.by_slot.iter().copied().filter(|&timer| timer != NO_TIMER).map(Reverse));
    }

    fn cover(&mut self, storage: usize) -> Result<(), CapacityError> {
        self.queue.try_reserve_exact((2 * storage).saturating_sub(self.queue.len()))?;
        try_lengthen(&mut self.by_slot, storage, NO_TIMER)
    }

    pub(super) fn try_reserve(&mut self, storage: usize) -> Result<(), CapacityError> {
        if self.by_slot.is_empty() { Ok(()) } else { self.cover(storage) }
    }

    pub(super) fn shrink_to(&mut self, storage: usize) {
        self.by_slot.truncate(storage);
        self.by_slot.shrink_to_fit();
        self.rebuild_queue();
        self.queue.shrink_to(2 * storage);
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        self.now = source.now;
        self.by_slot.clone_from(&source.by_slot);
        self.queue.clone_from(&source.queue);
    }
}
