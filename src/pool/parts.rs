//! The one owner of a pool's settings and optional parts.

use core::ops::{Deref, DerefMut};

use super::kinds::Kinds;
use super::random::RandomIndex;
use super::timers::Timers;
use crate::error::CapacityError;
use crate::handle::MAX_SLOTS;
use crate::slots::{SlotQueue, Slots};

/// All that a pool records besides its objects, and the flags that select its fast paths.
///
/// It dereferences to its [`State`] for reading. Any change that could affect a flag goes through
/// [`edit`](Self::edit), which works the flags out again.
pub(super) struct Parts {
    /// The limit if no part needs to hear of a life's start, and otherwise 0.
    plain_below: usize,
    /// The limit, or 0 while the recipe's weights are unread.
    room_below: usize,
    /// Whether a part needs to hear of a life's end.
    hears_releases: bool,
    recycles_in_place: bool,
    state: State,
}

pub(super) struct State {
    pub(super) limit: usize,
    pub(super) pooled: bool,
    pub(super) peak: usize,
    pub(super) grown: u64,
    /// The slot where round robin looks next, in a pool of one kind.
    pub(super) robin: usize,
    /// The recipe is new or may have changed, so its weights must be read before the next acquire.
    pub(super) weights_unread: bool,
    /// In use only in a pool of one kind.
    pub(super) random: RandomIndex,
    /// Present once the recipe has had more than one kind.
    pub(super) kinds: Option<Kinds>,
    /// The live slots, oldest first, in a pool that recycles.
    pub(super) ages: Option<SlotQueue>,
    pub(super) timers: Timers,
}

/// An idle object that is about to go live.
#[derive(Clone, Copy)]
pub(super) struct Pick {
    pub(super) slot: usize,
    pub(super) kind: usize,
    /// Its place in the kinds' order or the random index, if the pool has either.
    pub(super) position: usize,
}

impl Parts {
    pub(super) fn new(pooled: bool) -> Self {
        let state = State {
            limit: MAX_SLOTS,
            pooled,
            peak: 0,
            grown: 0,
            robin: 0,
            weights_unread: true,
            random: RandomIndex::default(),
            kinds: None,
            ages: None,
            timers: Timers::default(),
        };
        let mut parts = Self {
            plain_below: 0,
            room_below: 0,
            hears_releases: false,
            recycles_in_place: false,
            state,
        };
        parts.update_flags();
        parts
    }

    /// Parts for a pool with no objects, and the limit and recycling of this one.
    pub(super) fn emptied(&self, pooled: bool) -> Self {
        let mut parts = Self::new(pooled);
        parts.state.limit = self.limit;
        parts.edit().ages = self.ages.as_ref().map(|_| SlotQueue::new());
        parts
    }

    pub(super) fn edit(&mut self) -> Edit<'_> {
        Edit(self)
    }

    fn update_flags(&mut self) {
        let State { limit, pooled, weights_unread, .. } = self.state;
        self.hears_releases = self.picks_slots() || self.ages.is_some() || !pooled;
        self.room_below = if weights_unread { 0 } else { limit };
        self.plain_below = if self.hears_releases { 0 } else { self.room_below };
        self.recycles_in_place =
            self.ages.is_some() && self.kinds.is_none() && pooled && !weights_unread;
    }

    /// Whether one more life can start with no part hearing of it.
    #[inline(always)]
    pub(super) fn is_plain_with(&self, live: usize) -> bool {
        live < self.plain_below
    }

    /// Whether one more life can start without ending another or reading the recipe.
    #[inline(always)]
    pub(super) fn has_room_with(&self, live: usize) -> bool {
        live < self.room_below
    }

    #[inline(always)]
    pub(super) fn hears_releases(&self) -> bool {
        self.hears_releases
    }

    #[inline(always)]
    pub(super) fn recycles_in_place(&self) -> bool {
        self.recycles_in_place
    }

    // The calls below change no flag. Each comes after the slots have changed.

    #[inline(always)]
    pub(super) fn note_peak(&mut self, live: usize) {
        // Not `max`, which would store on every acquire.
        if live > self.state.peak {
            self.state.peak = live;
        }
    }

    #[inline(always)]
    pub(super) fn life_started(&mut self, pick: Pick, slots: &Slots) {
        self.note_peak(slots.live_len());
        match &mut self.state.kinds {
            Some(kinds) => kinds.life_started(pick),
            None => self.state.random.remove(pick.position, slots),
        }
        if let Some(ages) = &mut self.state.ages {
            ages.push(pick.slot);
        }
    }

    #[inline(always)]
    pub(super) fn life_ended(&mut self, slot: usize, slots: &Slots) {
        match &mut self.state.kinds {
            Some(kinds) => kinds.life_ended(slot),
            None => self.state.random.add(slot, slots),
        }
        if let Some(ages) = &mut self.state.ages {
            ages.remove(slot);
        }
    }

    #[inline(always)]
    pub(super) fn oldest_renewed(&mut self) {
        if let Some(ages) = &mut self.state.ages {
            ages.rotate();
        }
    }

    #[inline(always)]
    pub(super) fn set_robin(&mut self, slot: usize) {
        self.state.robin = slot;
    }

    #[inline(always)]
    pub(super) fn kinds_mut(&mut self) -> Option<&mut Kinds> {
        self.state.kinds.as_mut()
    }

    #[inline(always)]
    pub(super) fn timers_mut(&mut self) -> &mut Timers {
        &mut self.state.timers
    }

    pub(super) fn check_invariants(&self, slots: &Slots) {
        assert!(self.peak >= slots.live_len());
        assert!(!(self.kinds.is_some() && self.random.is_in_use()));
        self.random.check_invariants(slots);
        self.timers.check_invariants(slots);
        if let Some(kinds) = &self.kinds {
            kinds.check_invariants(slots);
        }
        if let Some(ages) = &self.ages {
            ages.check_invariants(slots.live_slots());
        }
    }
}

impl State {
    /// Whether a part chooses the slots, so that the hand must stay empty.
    #[inline(always)]
    pub(super) fn picks_slots(&self) -> bool {
        self.kinds.is_some() || self.random.is_in_use()
    }

    #[inline]
    pub(super) fn kind_in(&self, slot: usize) -> usize {
        self.kinds.as_ref().map_or(0, |kinds| kinds.kind_in(slot))
    }

    /// The pick that stands for the idle `slot`.
    #[inline(always)]
    pub(super) fn pick_of(&self, slot: usize, slots: &Slots) -> Pick {
        match &self.kinds {
            Some(kinds) => kinds.pick_of(slot),
            None => Pick { slot, kind: 0, position: self.random.position_of(slot, slots) },
        }
    }

    pub(super) fn object_added(&mut self, slot: usize, kind: usize, slots: &Slots) {
        match &mut self.kinds {
            Some(kinds) => kinds.add(slot, kind),
            None => self.random.add(slot, slots),
        }
    }

    pub(super) fn object_removed(&mut self, pick: Pick, slots: &Slots) {
        match &mut self.kinds {
            Some(kinds) => kinds.remove(pick.slot),
            None => self.random.remove(pick.position, slots),
        }
    }

    /// Every life has ended at once.
    #[inline]
    pub(super) fn recalled(&mut self) {
        self.robin = 0;
        self.random.stop();
        self.timers.clear();
        self.kinds.iter_mut().for_each(Kinds::recalled);
        self.ages.iter_mut().for_each(SlotQueue::clear);
    }

    pub(super) fn try_reserve(&mut self, storage: usize) -> Result<(), CapacityError> {
        match &mut self.kinds {
            Some(kinds) => kinds.try_reserve(storage)?,
            None => self.random.try_reserve(storage)?,
        }
        self.timers.try_reserve(storage)?;
        self.ages.as_mut().map_or(Ok(()), |ages| ages.try_reserve(storage))
    }

    pub(super) fn shrink_to(&mut self, storage: usize) {
        self.random.shrink_to(storage);
        self.timers.shrink_to(storage);
        self.kinds.iter_mut().for_each(|kinds| kinds.shrink_to(storage));
        self.ages.iter_mut().for_each(|ages| ages.shrink_to(storage));
    }

    /// Reuses this state's memory, and ends up with room for `storage` slots.
    pub(super) fn copy_from(&mut self, source: &Self, storage: usize) {
        (self.limit, self.pooled, self.robin) = (source.limit, source.pooled, source.robin);
        (self.peak, self.grown) = (source.peak, source.grown);
        self.weights_unread = source.weights_unread;
        self.random.copy_from(&source.random);
        self.timers.copy_from(&source.timers);
        match &source.kinds {
            Some(kinds) => self.kinds.get_or_insert_default().copy_from(kinds),
            None => self.kinds = None,
        }
        match &source.ages {
            Some(ages) => self.ages.get_or_insert_with(SlotQueue::new).copy_from(ages),
            None => self.ages = None,
        }
        self.try_reserve(storage).unwrap_or_else(|error| error.panic());
    }
}

impl Deref for Parts {
    type Target = State;

    #[inline(always)]
    fn deref(&self) -> &State {
        &self.state
    }
}

/// Lends out the whole state, and updates the flags when it is dropped.
pub(super) struct Edit<'a>(&'a mut Parts);

impl Deref for Edit<'_> {
    type Target = State;

    #[inline]
    fn deref(&self) -> &State {
        &self.0.state
    }
}

impl DerefMut for Edit<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut State {
        &mut self.0.state
    }
}

impl Drop for Edit<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.update_flags();
    }
}
