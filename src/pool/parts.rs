//! The one owner of a pool's settings and optional parts.

use core::ops::{Deref, DerefMut};

use super::kinds::Kinds;
use super::random::RandomList;
use super::timers::Timers;
use crate::error::CapacityError;
use crate::handle::MAX_SLOTS;
use crate::slots::{Bits, Reuse, SlotQueue, Slots};

/// All that a pool records besides its objects, and the flags that select its fast paths.
///
/// It dereferences to its [`State`] for reading. Any change that could affect a flag goes through
/// [`edit`](Self::edit), which works the flags out again.
pub(super) struct Parts {
    /// The limit if no part needs to hear of a life's start, and otherwise 0.
    plain_below: usize,
    /// The limit if only the lists of idle slots need to hear of it, and otherwise 0.
    listed_below: usize,
    /// The limit, or 0 while the recipe's weights are unread.
    room_below: usize,
    /// The limit if an acquire there reuses the oldest object in place, or else `usize::MAX`.
    renews_from: usize,
    release_route: Route,
    /// Whether the route is plain. Without it the tests of the route compile to an indirect jump.
    releases_to_hand: bool,
    state: State,
}

pub(super) struct State {
    pub(super) limit: usize,
    pub(super) pooled: bool,
    pub(super) peak: usize,
    pub(super) grown: u64,
    /// Where round robin looks next in a pool of one kind: slots, or positions in the random list.
    /// They start at 0 until round robin begins.
    pub(super) robin: Bits,
    /// The recipe is new or may have changed, so its weights must be read before the next acquire.
    pub(super) weights_unread: bool,
    /// In use only in a pool of one kind.
    pub(super) random: RandomList,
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
    /// Its place in its list of idle slots, if the pool has lists.
    pub(super) position: usize,
}

impl Pick {
    /// The slot released last, of a list of idle slots.
    #[inline(always)]
    pub(super) fn last_of(list: &[u32], kind: usize) -> Option<Self> {
        let (&slot, before) = list.split_last()?;
        Some(Self { slot: slot as usize, kind, position: before.len() })
    }

    /// Round robin over a list that is not empty. It passes over the last slot, which then takes
    /// the place of the one picked, and so rests until the turn comes round again.
    #[inline]
    pub(super) fn in_turn(list: &[u32], kind: usize, turn: usize) -> Self {
        let position = if turn + 1 < list.len() { turn } else { 0 };
        Self { slot: list[position] as usize, kind, position }
    }
}

/// What a release must do, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Route {
    /// The slot may go to the hand.
    Plain,
    /// Round robin is in use, and has no use for the hand.
    BypassHand,
    /// The slot goes to a list of idle slots.
    Listed,
    /// The pool recycles or is unpooled.
    General,
}

impl Parts {
    pub(super) fn new(pooled: bool) -> Self {
        let state = State {
            limit: MAX_SLOTS,
            pooled,
            peak: 0,
            grown: 0,
            robin: Bits::starting_at(0),
            weights_unread: true,
            random: RandomList::default(),
            kinds: None,
            ages: None,
            timers: Timers::default(),
        };
        let mut parts = Self {
            plain_below: 0,
            listed_below: 0,
            room_below: 0,
            renews_from: 0,
            release_route: Route::General,
            releases_to_hand: false,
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
        self.release_route = match () {
            () if self.ages.is_some() || !pooled => Route::General,
            () if self.lists_idle() => Route::Listed,
            () if self.robin.start() > 0 => Route::BypassHand,
            () => Route::Plain,
        };
        self.releases_to_hand = self.release_route == Route::Plain;
        self.room_below = if weights_unread { 0 } else { limit };
        self.plain_below =
            if self.release_route <= Route::BypassHand { self.room_below } else { 0 };
        self.listed_below = if self.release_route == Route::Listed { self.room_below } else { 0 };
        let renews = self.ages.is_some() && self.kinds.is_none() && pooled && !weights_unread;
        self.renews_from = if renews { limit } else { usize::MAX };
    }

    /// Whether, at this live count, one more life can start with no part hearing of it.
    #[inline(always)]
    pub(super) fn is_plain_at(&self, live: usize) -> bool {
        live < self.plain_below
    }

    /// Whether one more life can start without ending another or reading the recipe.
    #[inline(always)]
    pub(super) fn has_room_at(&self, live: usize) -> bool {
        live < self.room_below
    }

    /// Whether the next acquire reuses the oldest object in place.
    #[inline(always)]
    pub(super) fn renews_at(&self, live: usize) -> bool {
        live >= self.renews_from
    }

    #[inline(always)]
    pub(super) fn release_route(&self) -> Route {
        self.release_route
    }

    #[inline(always)]
    pub(super) fn releases_to_hand(&self) -> bool {
        self.releases_to_hand
    }

    /// Like `is_plain_at`, once round robin has begun.
    #[inline(always)]
    pub(super) fn is_plain_round_robin_at(&self, live: usize) -> bool {
        self.is_plain_at(live) && self.release_route == Route::BypassHand
    }

    /// Like `has_room_at`, if only the lists of idle slots need to hear of a life's start.
    #[inline(always)]
    pub(super) fn is_only_listed_at(&self, live: usize) -> bool {
        live < self.listed_below
    }

    /// Moves round robin on from a slot or position. Only its first move changes a flag.
    #[inline(always)]
    pub(super) fn robin_passed(&mut self, taken: usize) {
        let rest = Bits::starting_at(taken + 1);
        if self.robin.start() == 0 {
            self.edit().robin = rest;
        } else {
            self.move_robin(rest);
        }
    }

    // The calls below change no flag.

    #[inline(always)]
    pub(super) fn note_peak(&mut self, live: usize) {
        // Not `max`, which would store on every acquire.
        if live > self.state.peak {
            self.state.peak = live;
        }
    }

    #[inline(always)]
    pub(super) fn life_started(&mut self, pick: Pick, live: usize) {
        self.unlist(pick, live);
        if let Some(ages) = &mut self.state.ages {
            ages.push(pick.slot);
        }
    }

    /// All of `life_started` that [`Route::Listed`] needs.
    #[inline(always)]
    pub(super) fn unlist(&mut self, pick: Pick, live: usize) {
        self.note_peak(live);
        match &mut self.state.kinds {
            Some(kinds) => kinds.unlist(pick),
            None => self.state.random.remove(pick.position),
        }
    }

    #[inline(always)]
    pub(super) fn life_ended(&mut self, slot: usize) {
        self.list_idle(slot);
        if let Some(ages) = &mut self.state.ages {
            ages.remove(slot);
        }
    }

    /// All of `life_ended` that [`Route::Listed`] needs.
    #[inline(always)]
    pub(super) fn list_idle(&mut self, slot: usize) {
        match &mut self.state.kinds {
            Some(kinds) => kinds.push(slot),
            None => self.state.random.add(slot),
        }
    }

    #[inline(always)]
    pub(super) fn oldest_renewed(&mut self, next_oldest: usize) {
        if let Some(ages) = &mut self.state.ages {
            ages.rotate_to(next_oldest);
        }
    }

    /// For a round robin that has begun. `rest` starts past slot 0.
    #[inline(always)]
    pub(super) fn move_robin(&mut self, rest: Bits) {
        self.state.robin = rest;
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
    /// Whether acquires take from lists of idle slots. The hand then stays empty.
    #[inline(always)]
    pub(super) fn lists_idle(&self) -> bool {
        self.kinds.is_some() || self.random.is_in_use()
    }

    #[inline(always)]
    pub(super) fn reuse(&self) -> Reuse {
        match self.robin.start() {
            _ if self.lists_idle() => Reuse::List,
            0 => Reuse::Hand,
            _ => Reuse::Masks,
        }
    }

    #[inline]
    pub(super) fn kind_in(&self, slot: usize) -> usize {
        self.kinds.as_ref().map_or(0, |kinds| kinds.kind_in(slot))
    }

    /// The listed idle slots of a kind. Empty if the pool has no lists.
    #[inline(always)]
    pub(super) fn list(&self, kind: usize) -> &[u32] {
        self.kinds.as_ref().map_or(self.random.list(), |kinds| kinds.list(kind))
    }

    pub(super) fn object_added(&mut self, slot: usize, kind: usize) {
        match &mut self.kinds {
            Some(kinds) => kinds.add(slot, kind),
            None => self.random.add(slot),
        }
    }

    pub(super) fn object_removed(&mut self, pick: Pick) {
        match &mut self.kinds {
            Some(kinds) => kinds.remove(pick),
            None => self.random.remove(pick.position),
        }
    }

    /// Every life has ended at once.
    #[inline]
    pub(super) fn recalled(&mut self) {
        self.robin = Bits::starting_at(0);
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

    /// Leaves the timers alone, because this can happen in the middle of a tick.
    pub(super) fn shrink_to(&mut self, storage: usize) {
        self.random.shrink_to(storage);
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
