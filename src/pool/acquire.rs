//! Starting lives.

use super::Pool;
use super::kinds::Kinds;
use super::parts::Pick;
use crate::error::AcquireError;
use crate::handle::Handle;
use crate::recipe::Recipe;
use crate::slots::doubled_storage;
use crate::store::Choice;

pub(super) type Acquired<'a, T, Tag> = Result<(Handle<Tag>, &'a mut T), AcquireError>;

/// How to choose among the idle objects of the wanted kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Packed,
    RoundRobin,
    /// The one that a random pick's answer stands for.
    Answer(usize),
}

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    /// Resets an idle object and hands it out, building one if none is idle. It is the fastest of
    /// the three orders. It prefers low slots and those just released, which keeps live objects
    /// packed. O(1), amortised when the pool grows.
    ///
    /// A mix deals its kinds out evenly, by their weights. If no idle object is of the kind that is
    /// due, another idle one is turned into it, which is O(kinds).
    ///
    /// ```
    /// let mut bullets = spawnpool::Pool::from_prefab([0.0, 0.0], 64);
    /// let (shot, position) = bullets.acquire()?;
    /// position[0] = 12.5;
    /// assert_eq!(bullets[shot], [12.5, 0.0]);
    /// # Ok::<(), spawnpool::AcquireError>(())
    /// ```
    ///
    /// # Errors
    /// If the pool is at its limit and does not recycle, or cannot grow.
    #[inline(always)]
    pub fn acquire(&mut self) -> Result<(Handle<Tag>, &mut T), AcquireError> {
        let live = self.len();
        if self.parts.is_plain_at(live) {
            if self.store.ready_hand() {
                let Self { store, recipe, parts, .. } = self;
                let (key, object) = store.acquire(|object| begin_life(recipe, object, 0));
                parts.note_peak(live + 1);
                return Ok((key.tagged(), object));
            }
        } else if self.parts.renews_at(live) {
            if let Some(oldest) = self.renewable_oldest() {
                return Ok(self.renew(oldest));
            }
        }
        if self.parts.kinds.is_some() { self.acquire_dealt() } else { self.acquire_with_parts() }
    }

    /// Acquires `count` objects and passes each to `init`, 64 at a time where it can. O(count),
    /// amortised when the pool grows. If `init` panics, the objects before that one stay live.
    ///
    /// One call may recycle several objects, and [`next_recycled`](Self::next_recycled) names only
    /// the first. To see each, acquire one at a time.
    ///
    /// ```
    /// let mut sparks = spawnpool::Pool::from_prefab(0.0, 100);
    /// let mut angle = 0.0;
    /// sparks.acquire_many(12, |_, heading| {
    ///     angle += 30.0;
    ///     *heading = angle;
    /// })?;
    /// assert_eq!(sparks.len(), 12);
    /// # Ok::<(), spawnpool::AcquireError>(())
    /// ```
    ///
    /// # Errors
    /// As [`acquire`](Self::acquire). If `count` would pass the limit, or memory to grow by that
    /// much is refused, nothing is acquired.
    #[inline]
    pub fn acquire_many(
        &mut self,
        count: usize,
        mut init: impl FnMut(Handle<Tag>, &mut T),
    ) -> Result<(), AcquireError> {
        self.reserve_lives(count)?;
        let mut left = count;
        loop {
            // In a batch, a panic in `init` would leave a life begun that no release hook ends.
            if self.parts.is_plain_at(self.len()) && !R::HAS_RELEASE_HOOK {
                left -= self.acquire_idle(left, &mut init);
            }
            if left == 0 {
                return Ok(());
            }
            let (handle, object) = self.acquire()?;
            init(handle, object);
            left -= 1;
        }
    }

    /// Acquires up to `count` idle objects of a plain pool, and returns how many.
    #[inline]
    fn acquire_idle(&mut self, count: usize, init: &mut impl FnMut(Handle<Tag>, &mut T)) -> usize {
        let mut this = scopeguard::guard(self, |this| this.parts.note_peak(this.len()));
        let Self { store, recipe, .. } = &mut **this;
        store.acquire_many(count, |key, object| {
            begin_life(recipe, object, 0);
            init(key.tagged(), object);
        })
    }

    /// `acquire` for a mix, with a short path for one that has no other part.
    #[inline(never)]
    fn acquire_dealt(&mut self) -> Acquired<'_, T, Tag> {
        let live = self.len();
        let kinds = self.parts.kinds.as_ref().filter(|_| self.parts.is_only_listed_at(live));
        if let Some((slot, kind)) = kinds.and_then(Kinds::dealt_slot) {
            if self.store.is_ready(Choice::Listed(slot)) {
                let Self { store, recipe, parts, .. } = self;
                let (key, object) = store.acquire_chosen(Choice::Listed(slot), |object| {
                    begin_life(recipe, object, kind)
                });
                parts.kinds_mut().into_iter().for_each(|kinds| kinds.take_dealt(kind));
                parts.note_peak(live + 1);
                return Ok((key.tagged(), object));
            }
        }
        self.acquire_with_parts()
    }

    /// `acquire` for a pool with any optional part. The common states have a short path each, which
    /// ends as `acquire_in_any_state` would.
    #[inline(never)]
    fn acquire_with_parts(&mut self) -> Acquired<'_, T, Tag> {
        if self.parts.has_room_at(self.len()) {
            let kind = self.next_dealt();
            if let Some(pick) = Pick::last_of(self.parts.list(kind), kind) {
                if self.store.is_ready(Choice::Listed(pick.slot)) {
                    self.count_deal();
                    return Ok(self.start_picked(pick));
                }
            } else if !self.parts.lists_idle() && self.store.ready_hand() {
                return Ok(self.start_from_hand());
            }
        }
        self.acquire_slowly()
    }

    /// A function of its own, so that the short paths above need few registers.
    #[inline(never)]
    fn acquire_slowly(&mut self) -> Acquired<'_, T, Tag> {
        self.acquire_in_any_state(None, Order::Packed)
    }

    /// Acquires an object of the `wanted` kind, or else of the kind that is dealt next.
    ///
    /// Each order calls this from one function that is not inlined. That gives each a copy without
    /// the others' branches.
    #[inline(always)]
    pub(super) fn acquire_in_any_state(
        &mut self,
        wanted: Option<usize>,
        order: Order,
    ) -> Acquired<'_, T, Tag> {
        self.read_weights()?;
        // With nothing idle, every order takes the object that recycling has just released.
        if self.parts.renews_at(self.len()) && (order == Order::Packed || self.idle_len() == 0) {
            if let Some(oldest) = self.renewable_oldest() {
                if order == Order::RoundRobin {
                    self.parts.robin_passed(if self.parts.lists_idle() { 0 } else { oldest[0] });
                }
                return Ok(self.renew(oldest));
            }
        }
        let kind = wanted.unwrap_or_else(|| self.next_dealt());
        self.make_room(kind)?;
        let mut pick = self.choose(kind, order);
        while self.store.slots().generation(pick.slot).is_worn_out() {
            self.leave_worn_out_slot(pick)?;
            pick = self.choose(kind, order);
        }
        if !self.parts.lists_idle() {
            if order != Order::Packed {
                self.store.offer(pick.slot);
            }
            return Ok(self.start_from_hand());
        }
        self.store.raise_watermark_past(pick.slot);
        if wanted.is_none() {
            self.count_deal();
        }
        Ok(self.start_picked(pick))
    }

    /// Recycles, builds or converts until an object of `kind` is idle and may go live.
    #[inline(always)]
    fn make_room(&mut self, kind: usize) -> Result<(), AcquireError> {
        if let Some(oldest) = self.victim()? {
            self.release(oldest);
        }
        if self.idle_len() == 0 {
            self.build_one(kind)?;
            let mut parts = self.parts.edit();
            parts.grown = parts.grown.saturating_add(1);
        }
        self.provide_kind(kind);
        Ok(())
    }

    /// An idle object of `kind`, which there must be. It is in the hand only if it is next there.
    #[inline(always)]
    fn choose(&mut self, kind: usize, order: Order) -> Pick {
        let slots = self.store.slots();
        match (order, self.parts.kinds_mut()) {
            (Order::Packed, Some(kinds)) => kinds.list_at_least(1, kind, slots),
            (Order::Answer(_), Some(kinds)) => kinds.list_at_least(usize::MAX, kind, slots),
            (Order::RoundRobin, Some(kinds)) => return kinds.take_turn(kind, slots),
            (_, None) => {}
        }
        let (list, robin) = (self.parts.list(kind), self.parts.robin.start());
        let unlisted =
            |slot: Option<usize>| Pick { slot: slot.expect("room was made"), kind, position: 0 };
        match order {
            Order::Answer(position) => Pick { slot: list[position] as usize, kind, position },
            Order::Packed => {
                Pick::last_of(list, kind).unwrap_or_else(|| unlisted(self.store.next_idle()))
            }
            Order::RoundRobin if list.is_empty() => {
                let pick = unlisted(self.store.next_idle_from(robin));
                self.parts.robin_passed(pick.slot);
                pick
            }
            Order::RoundRobin => {
                let pick = Pick::in_turn(list, kind, robin);
                self.parts.robin_passed(pick.position);
                pick
            }
        }
    }

    #[inline(always)]
    fn next_dealt(&self) -> usize {
        self.parts.kinds.as_ref().map_or(0, |kinds| kinds.odds.next_kind())
    }

    #[inline(always)]
    fn count_deal(&mut self) {
        if let Some(kinds) = self.parts.kinds_mut() {
            kinds.odds.advance();
        }
    }

    #[inline(always)]
    fn start_from_hand(&mut self) -> (Handle<Tag>, &mut T) {
        let (live, Self { store, recipe, parts, .. }) = (self.len(), self);
        let (key, object) = store.acquire(|object| begin_life(recipe, object, 0));
        parts.life_started(Pick { slot: key.slot(), kind: 0, position: 0 }, live + 1);
        (key.tagged(), object)
    }

    /// Starts a life in a slot that is ready outside the hand.
    #[inline(always)]
    fn start_picked(&mut self, pick: Pick) -> (Handle<Tag>, &mut T) {
        let (live, Self { store, recipe, parts, .. }) = (self.len(), self);
        let (key, object) = store.acquire_chosen(Choice::Listed(pick.slot), |object| {
            begin_life(recipe, object, pick.kind)
        });
        parts.life_started(pick, live + 1);
        (key.tagged(), object)
    }

    pub(super) fn full(&self) -> AcquireError {
        AcquireError::Full { limit: self.limit() as u32 }
    }

    /// Checks that `count` more lives can start, and makes storage for them.
    #[inline]
    pub(super) fn reserve_lives(&mut self, count: usize) -> Result<(), AcquireError> {
        let room = self.limit().saturating_sub(self.len());
        let recycles = self.parts.ages.is_some() && self.limit() > 0;
        if count > room && !recycles {
            return Err(self.full());
        }
        match count.min(room).saturating_sub(self.idle_len()) {
            0 => Ok(()),
            missing => Ok(self.reserve_objects(missing, doubled_storage)?),
        }
    }
}

#[inline(always)]
pub(super) fn begin_life<T>(recipe: &mut impl Recipe<T>, object: &mut T, kind: usize) {
    recipe.reset(object, kind);
    recipe.on_acquire(object);
}
