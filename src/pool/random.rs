//! The random pick.

use alloc::vec::Vec;

use super::Pool;
use super::acquire::{Acquired, Order};
use super::parts::Pick;
use crate::error::{AcquireError, CapacityError};
use crate::handle::{Handle, MAX_SLOTS};
use crate::recipe::Recipe;
use crate::slots::{Slots, WORD, low_bits};

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    /// Like [`acquire`](Self::acquire), at random: it draws the kind by the weights, and then one
    /// of that kind's idle objects, each equally likely.
    ///
    /// O(1) at any fill, and it allocates nothing. The first pick, and the first after a recall,
    /// also passes over the slots once.
    ///
    /// ```
    /// use spawnpool::{Pool, Prefab};
    ///
    /// let mut loot = Pool::from_recipe(Prefab::weighted([("coin", 999), ("crown", 1)])?, 10);
    /// let (_, item) = loot.acquire_random(&mut rand::rng())?;
    /// assert!(matches!(*item, "coin" | "crown"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`acquire`](Self::acquire).
    #[cfg(feature = "rand")]
    #[inline(always)]
    pub fn acquire_random<G: rand::Rng + ?Sized>(
        &mut self,
        rng: &mut G,
    ) -> Result<(Handle<Tag>, &mut T), AcquireError> {
        // A `u32` draw gives the same pick on 32-bit and 64-bit targets.
        self.acquire_random_with(|count| rand::RngExt::random_range(rng, 0..count))
    }

    /// `acquire_random` for any generator, at the same cost. `pick(n)` answers with a number in
    /// `0..n`. In a mix, a first call draws the kind. In the last call, each number stands for
    /// exactly one idle object.
    ///
    /// ```
    /// let mut state = 7u32;
    /// let mut roll = |sides| {
    ///     state = state.wrapping_mul(747_796_405).wrapping_add(1);
    ///     (state >> 16) % sides
    /// };
    /// let mut enemies = spawnpool::Pool::from_prefabs(["bat", "imp"], 10)?;
    /// enemies.acquire_random_with(&mut roll)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`acquire`](Self::acquire), or if an answer is out of range.
    #[inline(always)]
    pub fn acquire_random_with(
        &mut self,
        mut pick: impl FnMut(u32) -> u32,
    ) -> Result<(Handle<Tag>, &mut T), AcquireError> {
        let mut ask = |count: usize| match (pick(count as u32), count as u32) {
            (pick, idle) if pick >= idle => Err(AcquireError::BadPick { pick, idle }),
            (pick, _) => Ok(pick as usize),
        };
        let has_room = self.parts.has_room_with(self.len());
        if !has_room {
            self.read_weights()?;
            self.victim()?;
        }
        let (kind, idle) = match &self.parts.kinds {
            Some(kinds) => {
                let kind = kinds.odds.kind_drawn(ask(kinds.odds.total())?);
                (kind, kinds.idle_len(kind))
            }
            None => (0, self.idle_len()),
        };
        // The answer comes first, so that a bad one recycles and builds nothing.
        let is_ready = has_room && idle > 0;
        let answer = ask(if is_ready { idle } else { self.idle_once_room_is_made(kind, idle) })?;
        if is_ready && self.parts.picks_slots() {
            let pick = self.idle_at(kind, answer);
            if self.store.is_ready_at(pick.slot) {
                return Ok(self.start_picked(pick));
            }
        }
        self.acquire_random_slowly(kind, answer)
    }

    #[cold]
    fn idle_once_room_is_made(&self, kind: usize, idle: usize) -> usize {
        let recycled = self.next_recycled().filter(|_| self.parts.pooled);
        let is_wanted = recycled.is_some_and(|handle| self.kind(handle) == Some(kind));
        (idle + usize::from(is_wanted)).max(1)
    }

    #[cold]
    fn acquire_random_slowly(&mut self, kind: usize, answer: usize) -> Acquired<'_, T, Tag> {
        if !self.parts.picks_slots() {
            self.store.raise_watermark_past(MAX_SLOTS);
            self.store.empty_hand();
            self.parts.edit().random.start(self.store.slots(), self.store.storage());
        }
        self.acquire_in_any_state(Some(kind), Order::Answer(answer))
    }

    /// The idle object of `kind` that a random `answer` stands for.
    #[inline(always)]
    pub(super) fn idle_at(&self, kind: usize, answer: usize) -> Pick {
        match &self.parts.kinds {
            Some(kinds) => kinds.idle_at(kind, answer),
            None => {
                let slot = self.parts.random.slot_at(answer, self.store.slots());
                Pick { slot, kind, position: answer }
            }
        }
    }
}

/// Numbers the idle slots of a pool of one kind from 0 to `idle_len`, with no gap.
///
/// An idle slot below `idle_len` stands at its own position. Every other position is paired with an
/// idle slot from `idle_len` up, and `partners` names each from the other. So one table serves both
/// directions, and a pool with nothing live needs no entry in it.
///
/// While it is in use, the hand is empty and the `idle` masks are complete. Its memory is reserved
/// with the pool's and left untouched until the first pick, which therefore does not allocate.
#[derive(Default)]
pub(super) struct RandomIndex {
    in_use: bool,
    partners: Vec<u32>,
}

impl RandomIndex {
    #[inline(always)]
    pub(super) fn is_in_use(&self) -> bool {
        self.in_use
    }

    /// The positions that their own slot does not fill, and the idle slots that fill them instead.
    pub(super) fn displaced(
        slots: &Slots,
    ) -> (impl Iterator<Item = usize>, impl Iterator<Item = usize>) {
        let count = slots.idle_len();
        let above = move |index: usize| {
            slots.idle_mask(index) & !low_bits(count.saturating_sub(index * WORD))
        };
        (slots.slots_in(count, |index| !slots.idle_mask(index)), slots.slots_in(MAX_SLOTS, above))
    }

    fn start(&mut self, slots: &Slots, storage: usize) {
        let (positions, fillers) = Self::displaced(slots);
        self.start_with(positions.zip(fillers), storage);
    }

    pub(super) fn start_with(
        &mut self,
        pairs: impl Iterator<Item = (usize, usize)>,
        storage: usize,
    ) {
        self.in_use = true;
        self.partners.resize(storage, 0);
        pairs.for_each(|(position, slot)| self.pair(position, slot));
    }

    #[inline]
    pub(super) fn stop(&mut self) {
        self.in_use = false;
    }

    #[inline(always)]
    fn pair(&mut self, position: usize, slot: usize) {
        self.partners[position] = slot as u32;
        self.partners[slot] = position as u32;
    }

    /// The partner of `index` if `is_paired`, or else `index`. Which it is cannot be predicted, so
    /// this computes the answer without a branch.
    #[inline(always)]
    fn follow(&self, index: usize, is_paired: bool) -> usize {
        let both = [index as u32, self.partners[index]];
        both[usize::from(is_paired)] as usize
    }

    #[inline(always)]
    pub(super) fn slot_at(&self, position: usize, slots: &Slots) -> usize {
        self.follow(position, !slots.is_marked_idle(position))
    }

    #[inline(always)]
    pub(super) fn position_of(&self, slot: usize, slots: &Slots) -> usize {
        if self.in_use { self.follow(slot, slot >= slots.idle_len()) } else { slot }
    }

    /// The slot at `position` is idle no longer. The one at the last position takes its place.
    #[inline(always)]
    pub(super) fn remove(&mut self, position: usize, slots: &Slots) {
        let last = slots.idle_len();
        if self.in_use && position != last {
            self.pair(position, self.slot_at(last, slots));
        }
    }

    /// `slot` has become idle, so there is one more position.
    #[inline(always)]
    pub(super) fn add(&mut self, slot: usize, slots: &Slots) {
        let last = slots.idle_len() - 1;
        if self.in_use && slot != last {
            // A slot that returns to its own position frees its partner, and so does an idle slot
            // at the new position.
            let unplaced = self.follow(slot, slot < last);
            self.pair(self.follow(last, slots.is_marked_idle(last)), unplaced);
        }
    }

    pub(super) fn try_reserve(&mut self, storage: usize) -> Result<(), CapacityError> {
        self.partners.try_reserve_exact(storage.saturating_sub(self.partners.len()))?;
        if self.in_use && storage > self.partners.len() {
            self.partners.resize(storage, 0);
        }
        Ok(())
    }

    pub(super) fn shrink_to(&mut self, storage: usize) {
        self.partners.truncate(storage);
        self.partners.shrink_to(storage);
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        self.in_use = source.in_use;
        if source.in_use {
            self.partners.clone_from(&source.partners);
        }
    }

    pub(super) fn check_invariants(&self, slots: &Slots) {
        if self.in_use {
            assert!(slots.idle_slots(MAX_SLOTS).all(|slot| slots.is_marked_idle(slot)));
            for position in 0..slots.idle_len() {
                let slot = self.slot_at(position, slots);
                assert!(slots.is_marked_idle(slot) && self.position_of(slot, slots) == position);
            }
        }
    }
}
