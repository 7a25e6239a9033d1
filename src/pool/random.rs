//! The random pick.

use alloc::vec::Vec;

use super::Pool;
use super::acquire::{Acquired, Order, begin_life};
use super::parts::Pick;
use crate::error::{AcquireError, CapacityError};
use crate::handle::{Handle, MAX_SLOTS};
use crate::recipe::Recipe;
use crate::slots::{Bits, Slots, WORD};
use crate::store::Choice;

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    /// Like [`acquire`](Self::acquire), at random: it draws the kind by the weights, and then one
    /// of that kind's idle objects, each equally likely.
    ///
    /// O(1) at any fill, and it allocates nothing. The first pick, and the first after a recall,
    /// also lists the idle objects, in O(capacity).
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
        // The answers come first, so that a bad one recycles and builds nothing.
        let (live, mut ask) = (self.len(), |count| checked_answer(&mut pick, count));
        let has_room = self.parts.has_room_at(live);
        if !has_room {
            self.read_weights()?;
            self.victim()?;
        }
        let (kind, listed) = match &self.parts.kinds {
            Some(kinds) => {
                let kind = kinds.odds.kind_drawn(ask(kinds.odds.total())?);
                (kind, kinds.whole_list(kind))
            }
            None => (0, self.parts.random.list()),
        };
        let is_short = self.parts.is_only_listed_at(live) && !listed.is_empty();
        let position =
            ask(if is_short { listed.len() } else { self.idle_once_room_is_made(kind) })?;
        if is_short {
            let slot = listed[position] as usize;
            if self.store.is_ready(Choice::Listed(slot)) {
                let Self { store, recipe, parts, .. } = self;
                let (key, object) = store.acquire_chosen(Choice::Listed(slot), |object| {
                    begin_life(recipe, object, kind)
                });
                parts.unlist(Pick { slot, kind, position }, live + 1);
                return Ok((key.tagged(), object));
            }
        }
        self.acquire_random_slowly(kind, position)
    }

    #[cold]
    fn idle_once_room_is_made(&self, kind: usize) -> usize {
        let idle = self.parts.kinds.as_ref().map_or(self.idle_len(), |kinds| kinds.idle_len(kind));
        let recycled = self.next_recycled().filter(|_| self.parts.pooled);
        let is_wanted = recycled.is_some_and(|handle| self.kind(handle) == Some(kind));
        (idle + usize::from(is_wanted)).max(1)
    }

    #[inline(never)]
    fn acquire_random_slowly(&mut self, kind: usize, answer: usize) -> Acquired<'_, T, Tag> {
        if !self.parts.lists_idle() {
            self.store.empty_hand();
            self.parts.edit().random.start(self.store.slots());
        }
        self.acquire_in_any_state(Some(kind), Order::Answer(answer))
    }
}

#[inline(always)]
fn checked_answer(pick: &mut impl FnMut(u32) -> u32, count: usize) -> Result<usize, AcquireError> {
    match pick(count as u32) {
        answer if (answer as usize) < count => Ok(answer as usize),
        answer => Err(AcquireError::BadPick { pick: answer, idle: count as u32 }),
    }
}

/// The idle slots of a pool of one kind, as a list with no gaps. It is in use from a random pick
/// to the next recall, and every order of acquire takes from it meanwhile.
///
/// Its memory is reserved with the pool's and left untouched until the first pick, which therefore
/// does not allocate.
#[derive(Default)]
pub(super) struct RandomList {
    in_use: bool,
    slots: Vec<u32>,
}

impl RandomList {
    #[inline(always)]
    pub(super) fn is_in_use(&self) -> bool {
        self.in_use
    }

    /// Empty unless it is in use.
    #[inline(always)]
    pub(super) fn list(&self) -> &[u32] {
        &self.slots
    }

    /// The lowest slot goes last, where `acquire` takes from.
    fn start(&mut self, slots: &Slots) {
        self.in_use = true;
        for index in (0..slots.word_count()).rev() {
            let base = (index * WORD) as u32;
            match slots.idle_mask(index) {
                u64::MAX => self.slots.extend((base..base + WORD as u32).rev()),
                idle => self.slots.extend(Bits::new(index, idle).rev().map(|slot| slot as u32)),
            }
        }
    }

    #[cfg(feature = "serde")]
    pub(super) fn start_with(&mut self, list: &[u32]) {
        self.in_use = true;
        self.slots.extend(list);
    }

    #[inline]
    pub(super) fn stop(&mut self) {
        self.in_use = false;
        self.slots.clear();
    }

    #[inline(always)]
    pub(super) fn add(&mut self, slot: usize) {
        if self.in_use {
            self.slots.push(slot as u32);
        }
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, position: usize) {
        if position < self.slots.len() {
            self.slots.swap_remove(position);
        }
    }

    pub(super) fn try_reserve(&mut self, storage: usize) -> Result<(), CapacityError> {
        Ok(self.slots.try_reserve_exact(storage.saturating_sub(self.slots.len()))?)
    }

    pub(super) fn shrink_to(&mut self, storage: usize) {
        self.slots.shrink_to(storage);
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        self.in_use = source.in_use;
        self.slots.clone_from(&source.slots);
    }

    pub(super) fn check_invariants(&self, slots: &Slots) {
        let mut listed: Vec<usize> = self.slots.iter().map(|&slot| slot as usize).collect();
        listed.sort_unstable();
        assert!(listed.into_iter().eq(slots.idle_slots(MAX_SLOTS).filter(|_| self.in_use)));
    }
}
