//! Pools of several kinds: which kind each object is, and which of each kind are idle.

use alloc::vec::Vec;

use super::Pool;
use super::odds::Odds;
use super::parts::Pick;
use crate::error::{AcquireError, CapacityError, PrefabError};
use crate::handle::{Handle, MAX_SLOTS};
use crate::recipe::Recipe;
use crate::slots::{Slots, try_lengthen};

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    /// Like [`acquire`](Self::acquire), for one kind, even if its weight is 0. It does not count
    /// towards the odds. The same cost.
    ///
    /// ```
    /// use spawnpool::{Pool, Prefab};
    ///
    /// let mut enemies = Pool::from_recipe(Prefab::weighted([("bat", 1), ("boss", 0)])?, 8);
    /// assert_eq!(*enemies.acquire_kind(1)?.1, "boss");
    /// assert!(enemies.acquire_kind(2).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`acquire`](Self::acquire), or if the recipe has no such kind.
    #[inline]
    pub fn acquire_kind(&mut self, kind: usize) -> Result<(Handle<Tag>, &mut T), AcquireError> {
        match self.kind_count() {
            kinds if kind < kinds => self.acquire_with_parts(Some(kind)),
            kinds => Err(AcquireError::UnknownKind { kind, kinds }),
        }
    }

    /// Which kind a live object is: its prefab's position in the mix. O(1).
    ///
    /// ```
    /// let mut enemies = spawnpool::Pool::from_prefabs(["bat", "imp"], 2)?;
    /// let (imp, _) = enemies.acquire_kind(1)?;
    /// assert_eq!((enemies.kind(imp), enemies.prefab_of(imp)), (Some(1), Some(&"imp")));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn kind(&self, handle: Handle<Tag>) -> Option<usize> {
        self.contains_key(handle).then(|| self.parts.kind_in(handle.index()))
    }

    /// The original of a live object's kind, as it is now. O(1).
    pub fn prefab_of(&self, handle: Handle<Tag>) -> Option<&T>
    where
        R: AsRef<[T]>,
    {
        self.recipe.as_ref().get(self.kind(handle)?)
    }

    /// The original of one kind, to change for the lives that start from now on. `None` if there is
    /// no such kind. O(1).
    ///
    /// ```
    /// let mut health = spawnpool::Pool::from_prefab(10, 4);
    /// let (veteran, _) = health.acquire()?;
    /// *health.prefab_mut(0).unwrap() = 25;
    /// assert_eq!((*health.acquire()?.1, health[veteran]), (25, 10));
    /// # Ok::<(), spawnpool::AcquireError>(())
    /// ```
    pub fn prefab_mut(&mut self, kind: usize) -> Option<&mut T>
    where
        R: AsMut<[T]>,
    {
        self.recipe.as_mut().get_mut(kind)
    }

    /// Each kind's spawn odds: those from [`set_weights`](Self::set_weights), or else the recipe's.
    /// O(1).
    pub fn weights(&self) -> &[u32] {
        match self.parts.kinds.as_ref().map(|kinds| &kinds.odds) {
            Some(odds) if odds.overridden && odds.weights().len() == self.kind_count() => {
                odds.weights()
            }
            _ => self.recipe.weights(),
        }
    }

    /// Sets each kind's spawn odds for the lives that start from now on. They stand in for the
    /// recipe's for as long as it has this many kinds. O(kinds), and it allocates nothing.
    ///
    /// ```
    /// let mut enemies = spawnpool::Pool::from_prefabs(["bat", "ogre"], 10)?;
    /// enemies.set_weights(&[1, 3])?;
    /// enemies.acquire_many(8, |_, _| {})?;
    /// assert_eq!(enemies.values().filter(|&&enemy| enemy == "ogre").count(), 6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is not one weight for each kind, or all are 0. The old odds stay.
    pub fn set_weights(&mut self, weights: &[u32]) -> Result<(), PrefabError> {
        let kinds = self.kind_count();
        if weights.len() != kinds {
            return Err(PrefabError::WeightCount { weights: weights.len(), kinds });
        }
        if weights.iter().all(|&weight| weight == 0) {
            return Err(PrefabError::NoWeight);
        }
        self.read_weights().map_err(PrefabError::Capacity)?;
        if let Some(Kinds { odds, .. }) = self.parts.kinds_mut() {
            odds.set(weights);
            odds.overridden = true;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn kind_count(&self) -> usize {
        self.recipe.weights().len().max(1)
    }

    /// Catches up with a recipe that is new or may have changed.
    #[inline]
    pub(super) fn read_weights(&mut self) -> Result<(), CapacityError> {
        if self.parts.weights_unread { self.read_weights_now() } else { Ok(()) }
    }

    #[cold]
    fn read_weights_now(&mut self) -> Result<(), CapacityError> {
        let weights = Some(self.recipe.weights()).filter(|weights| !weights.is_empty());
        let (weights, mut parts) = (weights.unwrap_or(&[1]), self.parts.edit());
        if let Some(kinds) = &mut parts.kinds {
            kinds.follow_recipe(weights)?;
        } else if weights.len() > 1 {
            let mut kinds = Kinds::default();
            kinds.follow_recipe(weights)?;
            kinds.try_reserve(self.store.storage())?;
            kinds.regroup(self.store.slots());
            self.store.empty_hand();
            (parts.kinds, parts.random) = (Some(kinds), Default::default());
        }
        parts.weights_unread = false;
        Ok(())
    }

    /// Makes sure that an object of `kind` is idle, given that some object is.
    #[inline]
    pub(super) fn provide_kind(&mut self, kind: usize) {
        let Some(kinds) = self.parts.kinds_mut().filter(|kinds| kinds.idle_len(kind) == 0) else {
            return;
        };
        let slot = kinds.easiest_to_spare();
        let built = (!R::RESET_OVERWRITES).then(|| self.recipe.build(kind));
        kinds.remove(slot);
        kinds.add(slot, kind);
        // Last, because dropping the old object may panic.
        if let Some(built) = built {
            *self.store.object_mut(slot) = built;
        }
    }
}

/// The objects of one kind, as a stretch of [`Kinds::order`]: first the live, then the idle.
#[derive(Clone, Copy, Default)]
struct Group {
    start: u32,
    first_idle: u32,
    end: u32,
    /// Where round robin looks next, counted from `start`.
    turn: u32,
}

#[derive(Clone, Copy, Default)]
struct Place {
    kind: u32,
    /// Where the slot stands in [`Kinds::order`].
    position: u32,
}

/// Every object's slot, grouped by kind. A life starts or ends with one swap across its group's
/// boundary, and a recall just moves each boundary back. While a pool has these, its hand is empty.
#[derive(Default)]
pub(super) struct Kinds {
    pub(super) odds: Odds,
    /// One for each kind that the recipe has, or once had.
    groups: Vec<Group>,
    order: Vec<u32>,
    /// By slot.
    places: Vec<Place>,
}

impl Kinds {
    /// Makes room for the recipe's kinds, and takes its weights unless they are overridden.
    pub(super) fn follow_recipe(&mut self, weights: &[u32]) -> Result<(), CapacityError> {
        self.odds.try_reserve(weights.len())?;
        self.try_add_groups(weights.len())?;
        self.odds.overridden &= self.odds.weights().len() == weights.len();
        if !self.odds.overridden {
            self.odds.set(weights);
        }
        Ok(())
    }

    pub(super) fn try_add_groups(&mut self, count: usize) -> Result<(), CapacityError> {
        let end = self.order.len() as u32;
        try_lengthen(&mut self.groups, count, Group { start: end, first_idle: end, end, turn: 0 })
    }

    #[inline(always)]
    pub(super) fn kind_in(&self, slot: usize) -> usize {
        self.places[slot].kind as usize
    }

    #[inline(always)]
    pub(super) fn idle_len(&self, kind: usize) -> usize {
        (self.groups[kind].end - self.groups[kind].first_idle) as usize
    }

    /// One of the kind's idle objects. Number 0 is the one released last.
    #[inline(always)]
    pub(super) fn idle_at(&self, kind: usize, number: usize) -> Pick {
        let position = self.groups[kind].first_idle as usize + number;
        Pick { slot: self.order[position] as usize, kind, position }
    }

    #[inline(always)]
    pub(super) fn pick_of(&self, slot: usize) -> Pick {
        let Place { kind, position } = self.places[slot];
        Pick { slot, kind: kind as usize, position: position as usize }
    }

    /// The kind's next idle object in round-robin order. Each one taken is replaced by the one
    /// released last, which then rests until the turn comes round again.
    #[inline]
    pub(super) fn take_turn(&mut self, kind: usize) -> Pick {
        let Group { start, first_idle, end, turn } = self.groups[kind];
        let position = match (start + turn).max(first_idle) {
            position if position < end => position,
            _ => (first_idle + 1).min(end - 1),
        };
        self.groups[kind].turn = position + 1 - start;
        self.idle_at(kind, (position - first_idle) as usize)
    }

    #[inline(always)]
    fn put(&mut self, slot: u32, position: u32) {
        self.order[position as usize] = slot;
        self.places[slot as usize].position = position;
    }

    /// Moves the slot at `from` into the empty position `hole`, and leaves the hole at `from`.
    #[inline(always)]
    fn fill(&mut self, hole: &mut u32, from: u32) {
        if from != *hole {
            self.put(self.order[from as usize], core::mem::replace(hole, from));
        }
    }

    #[inline(always)]
    fn swap(&mut self, slot: u32, position: u32, boundary: u32) {
        self.put(self.order[boundary as usize], position);
        self.put(slot, boundary);
    }

    #[inline(always)]
    pub(super) fn life_started(&mut self, Pick { slot, kind, position }: Pick) {
        let boundary = self.groups[kind].first_idle;
        self.groups[kind].first_idle += 1;
        if position as u32 != boundary {
            self.swap(slot as u32, position as u32, boundary);
        }
    }

    #[inline(always)]
    pub(super) fn life_ended(&mut self, slot: usize) {
        let Place { kind, position } = self.places[slot];
        let group = &mut self.groups[kind as usize];
        group.first_idle -= 1;
        let boundary = group.first_idle;
        self.swap(slot as u32, position, boundary);
    }

    pub(super) fn recalled(&mut self) {
        self.groups.iter_mut().for_each(|group| (group.first_idle, group.turn) = (group.start, 0));
    }

    /// Adds an idle object, by shifting each later group up. O(kinds).
    pub(super) fn add(&mut self, slot: usize, kind: usize) {
        let mut hole = self.order.len() as u32;
        self.order.push(slot as u32);
        for later in (kind + 1..self.groups.len()).rev() {
            let Group { start, first_idle, end, turn } = self.groups[later];
            self.fill(&mut hole, first_idle);
            self.fill(&mut hole, start);
            self.groups[later] =
                Group { start: start + 1, first_idle: first_idle + 1, end: end + 1, turn };
        }
        self.groups[kind].end += 1;
        self.label(slot, kind);
        self.put(slot as u32, hole);
    }

    /// Takes out an idle object, by shifting each later group down. O(kinds).
    pub(super) fn remove(&mut self, slot: usize) {
        let Place { kind, position: mut hole } = self.places[slot];
        self.groups[kind as usize].end -= 1;
        self.fill(&mut hole, self.groups[kind as usize].end);
        for later in kind as usize + 1..self.groups.len() {
            let Group { start, first_idle, end, turn } = self.groups[later];
            self.fill(&mut hole, first_idle - 1);
            self.fill(&mut hole, end - 1);
            self.groups[later] =
                Group { start: start - 1, first_idle: first_idle - 1, end: end - 1, turn };
        }
        self.order.pop();
    }

    /// An idle object of a kind that has no weight, or else of the kind with the most idle.
    fn easiest_to_spare(&self) -> usize {
        let is_unwanted = |kind| self.odds.weights().get(kind).is_none_or(|&weight| weight == 0);
        let with_idle = (0..self.groups.len()).filter(|&kind| self.idle_len(kind) > 0);
        let kind = with_idle.max_by_key(|&kind| (is_unwanted(kind), self.idle_len(kind)));
        self.idle_at(kind.expect("an object is idle"), 0).slot
    }

    /// The kinds that have weight but no object.
    pub(super) fn missing(&self) -> impl Iterator<Item = usize> {
        let kinds = self.odds.weights().iter().zip(&self.groups).enumerate();
        kinds
            .filter(|(_, (weight, group))| **weight > 0 && group.start == group.end)
            .map(|(kind, _)| kind)
    }

    /// Notes an object's kind without moving it to that group. [`regroup`](Self::regroup) must
    /// follow.
    pub(super) fn label(&mut self, slot: usize, kind: usize) {
        self.places[slot].kind = kind as u32;
    }

    /// Groups all objects afresh, each group in slot order. O(capacity + kinds).
    pub(super) fn regroup(&mut self, slots: &Slots) {
        self.groups.fill(Group::default());
        for slot in slots.usable_slots() {
            self.groups[self.places[slot].kind as usize].end += 1;
        }
        let mut end = 0;
        for group in &mut self.groups {
            end += group.end;
            *group = Group { start: end, first_idle: end, end, turn: 0 };
        }
        // Each group fills from its end downwards: the idle objects, then the live ones.
        self.order.resize(end as usize, 0);
        slots.idle_slots(MAX_SLOTS).rev().for_each(|slot| self.prepend(slot));
        self.groups.iter_mut().for_each(|group| group.first_idle = group.start);
        slots.live_slots().rev().for_each(|slot| self.prepend(slot));
    }

    fn prepend(&mut self, slot: usize) {
        let group = &mut self.groups[self.places[slot].kind as usize];
        group.start -= 1;
        let position = group.start;
        self.put(slot as u32, position);
    }

    #[cfg(feature = "serde")]
    pub(super) fn group_count(&self) -> usize {
        self.groups.len()
    }

    /// The order of all objects, and each kind's turn.
    #[cfg(feature = "serde")]
    pub(super) fn arrangement(&self) -> (&[u32], impl Iterator<Item = u32>) {
        (&self.order, self.groups.iter().map(|group| group.turn))
    }

    /// Undoes `arrangement`, after a `regroup`. False unless `order` only moves objects within the
    /// live or the idle part of their group.
    #[cfg(feature = "serde")]
    pub(super) fn rearrange(&mut self, order: &[u32], turns: &[u32]) -> bool {
        self.groups.iter_mut().zip(turns).for_each(|(group, &turn)| group.turn = turn);
        let mut moves = (0..).zip(order);
        order.len() == self.order.len()
            && turns.iter().all(|&turn| turn as usize <= MAX_SLOTS)
            && moves.all(|(to, &slot)| {
                let Some(&Place { kind, position: from }) = self.places.get(slot as usize) else {
                    return false;
                };
                let Group { start, first_idle, .. } = self.groups[kind as usize];
                // The positions before `to` are settled, so a slot that is listed twice fails here.
                let is_allowed = self.order.get(from as usize) == Some(&slot)
                    && (if from < first_idle { start } else { first_idle }..=from).contains(&to);
                if is_allowed {
                    self.swap(slot, from, to);
                }
                is_allowed
            })
    }

    pub(super) fn try_reserve(&mut self, storage: usize) -> Result<(), CapacityError> {
        self.odds.try_reserve(self.odds.weights().len())?;
        self.order.try_reserve_exact(storage.saturating_sub(self.order.len()))?;
        try_lengthen(&mut self.places, storage, Place::default())
    }

    pub(super) fn shrink_to(&mut self, storage: usize) {
        self.order.shrink_to(storage);
        self.places.truncate(storage);
        self.places.shrink_to_fit();
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        self.odds.copy_from(&source.odds);
        self.groups.clone_from(&source.groups);
        self.order.clone_from(&source.order);
        self.places.clone_from(&source.places);
    }

    pub(super) fn check_invariants(&self, slots: &Slots) {
        let mut next = 0;
        for (kind, group) in self.groups.iter().enumerate() {
            assert!(next == group.start && (group.start..=group.end).contains(&group.first_idle));
            for position in group.start..group.end {
                let slot = self.order[position as usize] as usize;
                assert_eq!((self.kind_in(slot), self.places[slot].position), (kind, position));
                assert!(slots.is_usable(slot));
                assert_eq!(slots.live_key(slot).is_some(), position < group.first_idle);
            }
            next = group.end;
        }
        assert_eq!([next as usize, self.order.len()], [slots.usable_len(); 2]);
    }
}
