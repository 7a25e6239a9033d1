//! Pools of several kinds: which kind each object is, and which of each kind are idle.

use alloc::vec::Vec;

use super::Pool;
use super::acquire::Order;
use super::odds::Odds;
use super::parts::Pick;
use crate::error::{AcquireError, CapacityError, PrefabError};
use crate::handle::{Handle, MAX_SLOTS};
use crate::recipe::Recipe;
use crate::slots::{Bits, Slots, WORD, try_lengthen};

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    /// Like [`acquire`](Self::acquire), for one kind, even if its weight is 0. It does not count
    /// towards the odds. O(1), amortised as for `acquire`.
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
    #[inline(never)]
    pub fn acquire_kind(&mut self, kind: usize) -> Result<(Handle<Tag>, &mut T), AcquireError> {
        match self.kind_count() {
            kinds if kind < kinds => self.acquire_in_any_state(Some(kind), Order::Packed),
            kinds => Err(AcquireError::UnknownKind {
                kind: kind.try_into().unwrap_or(u32::MAX),
                kinds: kinds as u32,
            }),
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
        self.chosen_weights().unwrap_or(self.recipe.weights())
    }

    /// The weights from `set_weights`, unless the recipe has gained or lost kinds since.
    pub(super) fn chosen_weights(&self) -> Option<&[u32]> {
        let odds = &self.parts.kinds.as_ref()?.odds;
        Some(odds.weights()).filter(|chosen| odds.overridden && chosen.len() == self.kind_count())
    }

    /// Sets each kind's spawn odds for the lives that start from now on. They stand in for the
    /// recipe's for as long as it has this many kinds, and change nothing in a pool of one kind.
    /// O(kinds), and it allocates nothing.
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
        let (weights, mut parts) = (or_one_kind(self.recipe.weights()), self.parts.edit());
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
        parts.pooled = self.recipe.is_pooled();
        parts.weights_unread = false;
        Ok(())
    }

    /// Without this, every short stage after a rebuild would deal the start of a round, which lacks
    /// the rare kinds.
    pub(super) fn continue_deal_of<OldTag>(&mut self, old: &mut Pool<T, R, OldTag>) {
        // If memory is short, the next acquire says so.
        _ = (self.read_weights(), old.read_weights());
        if let (Some(new), Some(old)) = (self.parts.kinds_mut(), &old.parts.kinds) {
            new.odds.continue_from(&old.odds);
        }
    }

    /// Makes sure that the list of `kind` has an object, given that some object is idle.
    #[inline(always)]
    pub(super) fn provide_kind(&mut self, kind: usize) {
        if self.parts.kinds.as_ref().is_some_and(|kinds| kinds.list(kind).is_empty()) {
            self.list_or_convert(kind);
        }
    }

    #[inline(never)]
    fn list_or_convert(&mut self, kind: usize) {
        let Some(kinds) = self.parts.kinds_mut() else { return };
        if kinds.idle_len(kind) > 0 {
            return kinds.list_at_least(1, kind, self.store.slots());
        }
        let spare = kinds.easiest_to_spare();
        kinds.list_at_least(1, spare, self.store.slots());
        let built = (!R::RESET_OVERWRITES).then(|| self.recipe.build(kind));
        let pick = Pick::last_of(kinds.list(spare), spare).expect("it was just listed");
        kinds.remove(pick);
        kinds.add(pick.slot, kind);
        // Last, because dropping the old object may panic.
        if let Some(built) = built {
            *self.store.object_mut(pick.slot) = built;
        }
    }
}

/// A recipe that gives no weights has one kind.
pub(super) fn or_one_kind(weights: &[u32]) -> &[u32] {
    if weights.is_empty() { &[1] } else { weights }
}

/// One kind's stretch of [`Kinds::lists`]. It has room for all the kind's objects, and its list of
/// idle slots is at the front.
#[derive(Clone, Copy, Default)]
struct Group {
    start: u32,
    list_end: u32,
    objects: u32,
    /// How many idle objects are not in the list yet.
    unlisted: u32,
    /// The position in the list where round robin looks next. While some objects are unlisted, it
    /// is instead how many at the front of the list are still unused since the recall.
    turn: u32,
}

/// Each object's kind, and a list of idle slots for each kind.
///
/// A recall just empties the lists. They are filled again a word at a time, from the lowest slots
/// up, as acquires need them.
#[derive(Default)]
pub(super) struct Kinds {
    pub(super) odds: Odds,
    /// One for each kind that the recipe has, or once had.
    groups: Vec<Group>,
    lists: Vec<u32>,
    by_slot: Vec<u32>,
    /// The idle slots of this many words are listed, and no slot after them is live.
    listed_words: usize,
}

/// Stands in `listed_words` once every word is listed, also those that growth adds later.
pub(super) const ALL_WORDS: usize = MAX_SLOTS / WORD;

impl Kinds {
    /// Makes room for the recipe's kinds, and takes its weights unless they are overridden.
    pub(super) fn follow_recipe(&mut self, weights: &[u32]) -> Result<(), CapacityError> {
        self.odds.try_reserve(weights.len())?;
        self.try_add_groups(weights.len())?;
        self.odds.overridden &= self.odds.weights().len() == weights.len();
        if !self.odds.overridden {
            self.odds.set(weights);
            self.odds.fill_table();
        }
        Ok(())
    }

    pub(super) fn try_add_groups(&mut self, count: usize) -> Result<(), CapacityError> {
        let start = self.lists.len() as u32;
        try_lengthen(&mut self.groups, count, Group { start, list_end: start, ..Group::default() })
    }

    #[inline(always)]
    pub(super) fn kind_in(&self, slot: usize) -> usize {
        self.by_slot[slot] as usize
    }

    #[inline]
    pub(super) fn idle_len(&self, kind: usize) -> usize {
        self.list(kind).len() + self.groups[kind].unlisted as usize
    }

    /// The kind's idle slots that are listed. The one released last is at the end.
    #[inline(always)]
    pub(super) fn list(&self, kind: usize) -> &[u32] {
        let Group { start, list_end, .. } = self.groups[kind];
        &self.lists[start as usize..list_end as usize]
    }

    /// The kind's list if no idle object is missing from it, or else nothing.
    #[inline(always)]
    pub(super) fn whole_list(&self, kind: usize) -> &[u32] {
        if self.groups[kind].unlisted == 0 { self.list(kind) } else { &[] }
    }

    /// The slot and kind that `acquire` takes next, if that is quick to tell.
    #[inline(always)]
    pub(super) fn dealt_slot(&self) -> Option<(usize, usize)> {
        let kind = self.odds.next_kind_in_table()?;
        let group = self.groups.get(kind).filter(|group| group.list_end != group.start)?;
        Some((*self.lists.get(group.list_end.wrapping_sub(1) as usize)? as usize, kind))
    }

    /// Moves on from `dealt_slot`.
    #[inline(always)]
    pub(super) fn take_dealt(&mut self, kind: usize) {
        self.groups[kind].list_end -= 1;
        self.odds.advance_in_table();
    }

    /// Lists words until the list of `kind` has `count` objects, or all its idle ones.
    #[inline(always)]
    pub(super) fn list_at_least(&mut self, count: usize, kind: usize, slots: &Slots) {
        while self.groups[kind].unlisted > 0 && self.list(kind).len() < count {
            self.list_next_word(slots);
        }
    }

    fn list_next_word(&mut self, slots: &Slots) {
        // Jumping over closed words keeps this O(1) in a pool with a trimmed gap.
        self.listed_words =
            slots.next_usable_word(self.listed_words).expect("an object is unlisted");
        self.list_words(self.listed_words + 1, slots);
    }

    /// Lists the idle slots of the words before `end`, the lowest slot last.
    pub(super) fn list_words(&mut self, end: usize, slots: &Slots) {
        for index in (self.listed_words..end.min(slots.word_count())).rev() {
            for slot in Bits::new(index, slots.idle_mask(index)).rev() {
                self.groups[self.by_slot[slot] as usize].unlisted -= 1;
                self.push(slot);
            }
        }
        // Spare storage must not count: a batch reserves it sooner than single calls do.
        let has_more = end < slots.word_count() && slots.has_usable_from(end * WORD);
        self.listed_words = if has_more { end } else { ALL_WORDS };
    }

    /// The kind's next idle object in round-robin order. Its list is not empty.
    #[inline(always)]
    pub(super) fn take_turn(&mut self, kind: usize, slots: &Slots) -> Pick {
        if self.groups[kind].unlisted > 0 {
            if let Some(pick) = self.take_unused(kind, slots) {
                return pick;
            }
        }
        let pick = Pick::in_turn(self.list(kind), kind, self.groups[kind].turn as usize);
        self.groups[kind].turn = pick.position as u32 + 1;
        pick
    }

    /// Round robin while the list is partial. Going round it would soon reach the objects just
    /// released, so this takes newly listed ones. `None` once the list is whole.
    fn take_unused(&mut self, kind: usize, slots: &Slots) -> Option<Pick> {
        let listed = self.list(kind).len();
        let mut unused = listed.min(self.groups[kind].turn as usize);
        if unused == 0 {
            self.list_at_least(listed + 1, kind, slots);
            unused = self.list(kind).len() - listed;
            let start = self.groups[kind].start as usize;
            (start..start + unused).for_each(|front| self.lists.swap(front, front + listed));
        }
        if self.groups[kind].unlisted == 0 {
            self.groups[kind].turn = 0;
            return None;
        }
        let position = unused - 1;
        self.groups[kind].turn = position as u32;
        Some(Pick { slot: self.list(kind)[position] as usize, kind, position })
    }

    /// Adds a slot to the list of its kind.
    #[inline(always)]
    pub(super) fn push(&mut self, slot: usize) {
        let group = &mut self.groups[self.by_slot[slot] as usize];
        self.lists[group.list_end as usize] = slot as u32;
        group.list_end += 1;
    }

    /// Takes a slot out of its list, and puts the last one in its place.
    #[inline(always)]
    pub(super) fn unlist(&mut self, Pick { kind, position, .. }: Pick) {
        let group = &mut self.groups[kind];
        group.list_end -= 1;
        self.lists[group.start as usize + position] = self.lists[group.list_end as usize];
    }

    /// Empties the lists. No slot may be live, unless all words are listed next.
    pub(super) fn recalled(&mut self) {
        self.listed_words = 0;
        for group in &mut self.groups {
            (group.list_end, group.unlisted, group.turn) = (group.start, group.objects, 0);
        }
    }

    /// Adds an idle object, by shifting each later group up. O(kinds).
    pub(super) fn add(&mut self, slot: usize, kind: usize) {
        self.lists.push(0);
        for later in self.groups[kind + 1..].iter_mut().rev() {
            self.lists[later.list_end as usize] = self.lists[later.start as usize];
            later.start += 1;
            later.list_end += 1;
        }
        self.groups[kind].objects += 1;
        self.label(slot, kind);
        if slot / WORD < self.listed_words {
            self.push(slot);
        } else {
            self.groups[kind].unlisted += 1;
        }
    }

    /// Takes out a listed object, by shifting each later group down. O(kinds).
    pub(super) fn remove(&mut self, pick: Pick) {
        self.unlist(pick);
        self.groups[pick.kind].objects -= 1;
        for later in &mut self.groups[pick.kind + 1..] {
            later.start -= 1;
            later.list_end -= 1;
            self.lists[later.start as usize] = self.lists[later.list_end as usize];
        }
        self.lists.pop();
    }

    /// A kind with an idle object: one that has no weight, or else the one with the most idle.
    fn easiest_to_spare(&self) -> usize {
        let is_unwanted = |kind| self.odds.weights().get(kind).is_none_or(|&weight| weight == 0);
        let with_idle = (0..self.groups.len()).filter(|&kind| self.idle_len(kind) > 0);
        let kind = with_idle.max_by_key(|&kind| (is_unwanted(kind), self.idle_len(kind)));
        kind.expect("an object is idle")
    }

    /// The kinds that have weight but no object.
    pub(super) fn missing(&self) -> impl Iterator<Item = usize> {
        let weights = self.odds.weights();
        (0..weights.len()).filter(|&kind| weights[kind] > 0 && self.groups[kind].objects == 0)
    }

    /// Notes an object's kind without counting it. [`regroup`](Self::regroup) must follow.
    pub(super) fn label(&mut self, slot: usize, kind: usize) {
        self.by_slot[slot] = kind as u32;
    }

    /// Counts the objects of each kind afresh, and starts the lists again. O(capacity + kinds).
    pub(super) fn regroup(&mut self, slots: &Slots) {
        self.count_objects(slots);
        if slots.live_len() > 0 {
            self.list_words(ALL_WORDS, slots);
        }
    }

    /// Leaves every idle object unlisted.
    pub(super) fn count_objects(&mut self, slots: &Slots) {
        self.groups.fill(Group::default());
        slots.usable_slots().for_each(|slot| self.groups[self.by_slot[slot] as usize].objects += 1);
        let mut end = 0;
        for group in &mut self.groups {
            group.start = end;
            end += group.objects;
        }
        self.lists.resize(end as usize, 0);
        self.recalled();
        slots.live_slots().for_each(|slot| self.groups[self.by_slot[slot] as usize].unlisted -= 1);
    }

    /// How many words are listed, the listed slots of each kind in turn, and each kind's turn.
    #[cfg(feature = "serde")]
    pub(super) fn listing(
        &self,
    ) -> (usize, impl Iterator<Item = u32>, impl ExactSizeIterator<Item = u32>) {
        let listed = (0..self.groups.len()).flat_map(|kind| self.list(kind)).copied();
        (self.listed_words, listed, self.groups.iter().map(|group| group.turn))
    }

    /// Undoes `listing`, after `count_objects`. `listed` holds the idle slots of `words` words.
    #[cfg(feature = "serde")]
    pub(super) fn set_listing(&mut self, words: usize, listed: &[u32], turns: &[u32]) {
        self.listed_words = words;
        self.groups.iter_mut().zip(turns).for_each(|(group, &turn)| group.turn = turn);
        for &slot in listed {
            self.groups[self.by_slot[slot as usize] as usize].unlisted -= 1;
            self.push(slot as usize);
        }
    }

    pub(super) fn try_reserve(&mut self, storage: usize) -> Result<(), CapacityError> {
        self.odds.try_reserve(self.odds.weights().len())?;
        self.lists.try_reserve_exact(storage.saturating_sub(self.lists.len()))?;
        try_lengthen(&mut self.by_slot, storage, 0)
    }

    pub(super) fn shrink_to(&mut self, storage: usize) {
        self.lists.shrink_to(storage);
        self.by_slot.truncate(storage);
        self.by_slot.shrink_to_fit();
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        self.odds.copy_from(&source.odds);
        self.groups.clone_from(&source.groups);
        self.lists.clone_from(&source.lists);
        self.by_slot.clone_from(&source.by_slot);
        self.listed_words = source.listed_words;
    }

    pub(super) fn check_invariants(&self, slots: &Slots) {
        let listed_end = self.listed_words * WORD;
        assert!(slots.live_slots().all(|slot| slot < listed_end));
        let mut start = 0;
        for (kind, group) in self.groups.iter().enumerate() {
            let is_own = |&slot: &usize| self.kind_in(slot) == kind;
            let mut listed: Vec<usize> =
                self.list(kind).iter().map(|&slot| slot as usize).collect();
            listed.sort_unstable();
            assert!(listed.into_iter().eq(slots.idle_slots(listed_end).filter(is_own)));
            assert_eq!(self.idle_len(kind), slots.idle_slots(MAX_SLOTS).filter(is_own).count());
            assert_eq!(group.objects as usize, slots.usable_slots().filter(is_own).count());
            assert_eq!(group.start, start);
            start += group.objects;
        }
        assert_eq!([start as usize, self.lists.len()], [slots.usable_len(); 2]);
    }
}
