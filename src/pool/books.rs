use super::mix::Mix;
use super::timers::Timers;
use crate::slots::{IdleIndex, SlotQueue, Slots};
use crate::{CapacityError, MAX_SLOTS};

/// All that a pool records besides its objects. The optional parts hide behind one flag, so a pool
/// that uses none of them pays one predictable branch.
pub(super) struct Books {
    /// No optional part needs to hear of acquires and releases.
    pub(super) plain: bool,
    pub(super) peak: usize,
    pub(super) grown: u64,
    pub(super) limit: usize,
    pub(super) pooled: bool,
    /// Where round robin looks next.
    pub(super) robin: usize,
    pub(super) mix: Mix,
    pub(super) idle: IdleIndex,
    /// The live slots, oldest first, in a pool that recycles.
    pub(super) ages: Option<SlotQueue>,
    pub(super) timers: Timers,
}

impl Books {
    pub(super) fn new(weights: &[u32], pooled: bool) -> Self {
        let mut books = Self {
            plain: true,
            peak: 0,
            grown: 0,
            limit: MAX_SLOTS,
            pooled,
            robin: 0,
            mix: Mix::new(weights),
            idle: IdleIndex::default(),
            ages: None,
            timers: Timers::default(),
        };
        books.review(0);
        books
    }

    /// For books that have no objects yet.
    pub(super) fn with_settings_of(mut self, other: &Self) -> Self {
        self.limit = other.limit;
        self.ages = other.ages.as_ref().map(|_| SlotQueue::new());
        self.review(0);
        self
    }

    /// Call when an optional part starts or stops, or the limit or the number of objects drops.
    pub(super) fn review(&mut self, objects: usize) {
        self.plain = !self.hears_releases() && self.mix.is_single() && objects <= self.limit;
    }

    #[inline]
    pub(super) fn hears_releases(&self) -> bool {
        self.idle.in_use() || self.ages.is_some() || !self.pooled
    }

    pub(super) fn try_reserve(&mut self, storage: usize) -> Result<(), CapacityError> {
        self.idle.try_reserve(storage)?;
        self.mix.try_reserve(storage)?;
        self.timers.try_reserve(storage)?;
        self.ages.as_mut().map_or(Ok(()), |ages| ages.try_reserve(storage))
    }

    pub(super) fn shrink_to(&mut self, storage: usize) {
        self.idle.shrink_to(storage);
        self.mix.shrink_to(storage);
        self.timers.shrink_to(storage);
        if let Some(ages) = &mut self.ages {
            ages.shrink_to(storage);
        }
    }

    #[inline]
    pub(super) fn saw_live(&mut self, live: usize) {
        // Not `max`, which would store on every acquire.
        if live > self.peak {
            self.peak = live;
        }
    }

    #[inline(always)]
    pub(super) fn acquired(&mut self, slot: usize, pick: Option<usize>, storage: usize) {
        match pick {
            Some(position) => self.idle.remove_at(position),
            None => self.idle.remove(slot, storage),
        }
        if let Some(ages) = &mut self.ages {
            ages.push(slot);
        }
    }

    #[inline(always)]
    pub(super) fn released(&mut self, slot: usize) {
        self.idle.push(slot);
        if let Some(ages) = &mut self.ages {
            ages.remove(slot);
        }
    }

    pub(super) fn copy_from(&mut self, source: &Self, storage: usize) {
        (self.plain, self.peak, self.grown) = (source.plain, source.peak, source.grown);
        (self.limit, self.pooled, self.robin) = (source.limit, source.pooled, source.robin);
        self.mix.copy_from(&source.mix);
        self.idle.copy_from(&source.idle);
        self.timers.copy_from(&source.timers);
        match &source.ages {
            Some(ages) => self.ages.get_or_insert_with(SlotQueue::new).copy_from(ages),
            None => self.ages = None,
        }
        self.try_reserve(storage).unwrap_or_else(|error| error.panic());
    }

    pub(super) fn check_invariants(&self, slots: &Slots) {
        assert!(!self.plain || (!self.hears_releases() && self.mix.is_single()));
        assert!(!self.plain || slots.usable_len() <= self.limit);
        assert!(self.peak >= slots.live_len());
        self.idle.check_invariants(slots.idle_slots(MAX_SLOTS));
        if let Some(ages) = &self.ages {
            ages.check_invariants(slots.live_slots());
        }
    }
}
