//! Side tables: extra data for some of a container's objects.

mod entry;
mod join;

use core::marker::PhantomData;
use core::mem;

pub use entry::{Entry, OccupiedEntry, VacantEntry};

use crate::error::CapacityError;
use crate::handle::{Handle, Key, MAX_SLOTS};
use crate::iter::{Drain, IntoIter, Removing};
use crate::shared_api::{shared_api, shared_impls};
use crate::slots::{Reuse, grown_storage};
use crate::store::ArenaStore;

/// A value for each of some handles, with the methods of slotmap's `SecondaryMap`. `K` is the
/// [`Handle`] type of an [`Arena`](crate::Arena) or a [`Pool`](crate::Pool).
///
/// | Task | Methods |
/// |---|---|
/// | Add or change | [`insert`](Self::insert), [`entry`](Self::entry), `extend`, `collect` |
/// | Look up | [`get`](Self::get), [`get_mut`](Self::get_mut), `table[handle]`, [`contains_key`](Self::contains_key), [`get_disjoint_mut`](Self::get_disjoint_mut) |
/// | Visit | [`iter`](Self::iter), [`values`](Self::values) and their `_mut` forms; [`keys`](Self::keys); beside the objects, the container's [`join`](crate::Arena::join) |
/// | Remove | [`remove`](Self::remove), [`retain`](Self::retain), [`drain`](Self::drain), [`clear`](Self::clear); for objects that are gone, the container's [`prune`](crate::Arena::prune) |
/// | Size | [`len`](Self::len), [`capacity`](Self::capacity), [`set_capacity`](Self::set_capacity) |
///
/// ```
/// use spawnpool::{Arena, Handle, SecondaryMap};
///
/// let mut enemies = Arena::with_capacity(1);
/// let mut burning: SecondaryMap<Handle<&str>, u32> = SecondaryMap::new();
/// let bat = enemies.insert("bat");
/// burning.insert(bat, 3);
///
/// enemies.remove(bat);
/// let imp = enemies.insert("imp");
/// assert_eq!(burning.get(imp), None); // the bat's slot, but a later life
/// assert_eq!(enemies.prune(&mut burning), 1);
/// ```
///
/// The table does not know when an object goes: its entry stays until it is removed or pruned, or
/// a later life of the slot gets one. Here a *live* value is one that the table holds.
///
/// One table serves one container. For a manager's objects, see
/// [`PoolHandle::handle`](crate::PoolHandle::handle).
///
/// Every slot up to the highest index costs `size_of::<V>()` plus 4.26 bytes, so check a handle
/// from a network against its container before you insert it.
pub struct SecondaryMap<K, V> {
    pub(crate) store: ArenaStore<V>,
    key: PhantomData<fn() -> K>,
}

impl<T, Tag> SecondaryMap<Handle<Tag>, T> {
    /// An empty table. O(1), and does not allocate.
    pub const fn new() -> Self {
        Self::from_store(ArenaStore::new())
    }

    /// An empty table for the handles of a container with this capacity. O(capacity).
    ///
    /// # Panics
    /// If [`try_set_capacity`](Self::try_set_capacity) would fail.
    #[track_caller]
    pub fn with_capacity(capacity: usize) -> Self {
        let mut table = Self::new();
        table.set_capacity(capacity);
        table
    }

    pub(crate) const fn from_store(store: ArenaStore<T>) -> Self {
        Self { store, key: PhantomData }
    }

    /// Handles with an index below this fit without growing. O(1).
    pub fn capacity(&self) -> usize {
        self.store.storage()
    }

    /// Raises the capacity to at least `capacity`. O(capacity) if it grows, else O(1).
    ///
    /// ```
    /// use spawnpool::{Arena, Handle, SecondaryMap};
    ///
    /// let enemies = Arena::<u32>::with_capacity(500);
    /// let mut poison = SecondaryMap::<Handle<u32>, u32>::new();
    /// poison.set_capacity(enemies.capacity()); // so that no insert allocates during play
    /// assert!(poison.capacity() >= 500);
    /// ```
    ///
    /// # Panics
    /// If [`try_set_capacity`](Self::try_set_capacity) would fail.
    #[track_caller]
    pub fn set_capacity(&mut self, capacity: usize) {
        if let Err(error) = self.try_set_capacity(capacity) {
            error.panic();
        }
    }

    /// Raises the capacity to at least `capacity`. O(capacity) if it grows, else O(1).
    ///
    /// # Errors
    /// If that takes more than [`MAX_SLOTS`] slots, or the allocator refuses.
    pub fn try_set_capacity(&mut self, capacity: usize) -> Result<(), CapacityError> {
        match capacity.saturating_sub(self.capacity()) {
            0 => Ok(()),
            missing => self.store.grow_to(grown_storage(self.capacity(), missing)?),
        }
    }

    /// Sets the value of `handle`, and returns the one that it had. The entry of an earlier life of
    /// the slot is dropped. O(1), amortised when the table grows or is filled again after `clear`.
    ///
    /// It does nothing if `handle` is null, or if a later life of the slot has an entry.
    ///
    /// ```
    /// let bat = spawnpool::Arena::new().insert("bat");
    /// let mut poison = spawnpool::SecondaryMap::new();
    /// assert_eq!([poison.insert(bat, 3), poison.insert(bat, 5)], [None, Some(3)]);
    /// ```
    ///
    /// # Panics
    /// If the table cannot grow. To get an error instead, first call
    /// [`try_set_capacity`](Self::try_set_capacity).
    #[inline(always)]
    #[track_caller]
    pub fn insert(&mut self, handle: Handle<Tag>, value: T) -> Option<T> {
        if let Some(old) = self.store.get_mut(handle.key) {
            return Some(mem::replace(old, value));
        }
        if let Err(value) = self.store.fill_if_idle(handle.key, value) {
            self.insert_slowly(handle.key, value);
        }
        None
    }

    #[cold]
    #[track_caller]
    fn insert_slowly(&mut self, key: Key, value: T) {
        if self.accepts(key) {
            self.fill(key, value);
        }
    }

    /// Whether `key` may have an entry: some container could issue it, and no later life has one.
    #[inline]
    fn accepts(&self, key: Key) -> bool {
        let held = self.store.slots().live_key(key.slot());
        key.slot() < MAX_SLOTS && held.is_none_or(|held| held.life <= key.life)
    }

    #[track_caller]
    fn fill(&mut self, key: Key, value: T) -> &mut T {
        self.set_capacity(key.slot() + 1);
        self.store.fill(key, value).1
    }

    /// The entry of `handle`, to read or fill in place. `None` where [`insert`](Self::insert) would
    /// do nothing. O(1).
    ///
    /// ```
    /// let bat = spawnpool::Arena::new().insert("bat");
    /// let mut hits = spawnpool::SecondaryMap::new();
    /// for _ in 0..2 {
    ///     *hits.entry(bat).unwrap().or_insert(0) += 1;
    /// }
    /// assert_eq!(hits[bat], 2);
    /// ```
    #[inline]
    pub fn entry(&mut self, handle: Handle<Tag>) -> Option<Entry<'_, Handle<Tag>, T>> {
        if self.contains_key(handle) {
            return Some(Entry::Occupied(OccupiedEntry { table: self, handle }));
        }
        self.accepts(handle.key).then_some(Entry::Vacant(VacantEntry { table: self, handle }))
    }

    /// Takes out the value of `handle`, if it has one. O(1).
    ///
    /// ```
    /// let bat = spawnpool::Arena::new().insert("bat");
    /// let mut poison = spawnpool::SecondaryMap::new();
    /// poison.insert(bat, 3);
    /// assert_eq!([poison.remove(bat), poison.remove(bat)], [Some(3), None]);
    /// ```
    #[inline]
    pub fn remove(&mut self, handle: Handle<Tag>) -> Option<T> {
        self.store.remove_bypassing_hand(handle.key)
    }

    /// Visits every entry, in slot order, and drops those that `keep` rejects.
    ///
    /// ```
    /// let bat = spawnpool::Arena::new().insert("bat");
    /// let mut stunned: spawnpool::SecondaryMap<_, u32> = [(bat, 1)].into_iter().collect();
    /// stunned.retain(|_, ticks| { *ticks -= 1; *ticks > 0 });
    /// assert!(stunned.is_empty());
    /// ```
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(Handle<Tag>, &mut T) -> bool) {
        self.store.retain(|key, value| keep(key.tagged(), value));
    }

    /// Takes out every entry, in slot order, and keeps the capacity. It skips empty slots 64 at a
    /// time. Dropping the iterator drops the remaining entries.
    ///
    /// ```
    /// let (mut health, mut damage) = (spawnpool::Arena::new(), spawnpool::SecondaryMap::new());
    /// let bat = health.insert(10);
    /// damage.insert(bat, 3);
    /// for (target, amount) in damage.drain() {
    ///     health[target] -= amount;
    /// }
    /// assert_eq!((health[bat], damage.len()), (7, 0));
    /// ```
    pub fn drain(&mut self) -> Drain<'_, T, Tag> {
        Drain::new(Removing::new(&mut self.store))
    }

    /// Drops every entry and keeps the capacity. O(1) if the values need no drop; otherwise it
    /// visits every entry.
    pub fn clear(&mut self) {
        self.store.clear();
    }

    shared_api!();

    #[cold]
    #[track_caller]
    fn lookup_failed(&self, handle: Handle<Tag>) -> ! {
        panic!("cannot look up {handle:?}: the table has no entry for it")
    }

    /// Panics if the internal state is inconsistent. For tests and fuzzing. O(capacity).
    #[doc(hidden)]
    pub fn check_invariants(&self) {
        self.store.check_invariants(Reuse::Hand);
    }
}

shared_impls!([T, Tag] SecondaryMap<Handle<Tag>, T>);

impl<V, Tag> Default for SecondaryMap<Handle<Tag>, V> {
    fn default() -> Self {
        Self::new()
    }
}

/// A clone has the same entries. O(capacity). `clone_from` allocates nothing once the target has
/// the source's capacity, so a table rolls back beside its container.
impl<V: Clone, Tag> Clone for SecondaryMap<Handle<Tag>, V> {
    fn clone(&self) -> Self {
        Self::from_store(self.store.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.store.clone_from(&source.store);
    }
}

impl<V, Tag> IntoIterator for SecondaryMap<Handle<Tag>, V> {
    type Item = (Handle<Tag>, V);
    type IntoIter = IntoIter<V, Tag>;

    fn into_iter(self) -> Self::IntoIter {
        IntoIter::new(Removing::new(self.store))
    }
}

/// # Panics
/// As [`SecondaryMap::insert`].
impl<V, Tag> Extend<(Handle<Tag>, V)> for SecondaryMap<Handle<Tag>, V> {
    fn extend<I: IntoIterator<Item = (Handle<Tag>, V)>>(&mut self, entries: I) {
        entries.into_iter().for_each(|(handle, value)| drop(self.insert(handle, value)));
    }
}

/// # Panics
/// As [`SecondaryMap::insert`].
impl<'a, V: Copy, Tag> Extend<(Handle<Tag>, &'a V)> for SecondaryMap<Handle<Tag>, V> {
    fn extend<I: IntoIterator<Item = (Handle<Tag>, &'a V)>>(&mut self, entries: I) {
        self.extend(entries.into_iter().map(|(handle, &value)| (handle, value)));
    }
}

/// # Panics
/// As [`SecondaryMap::insert`].
impl<V, Tag> FromIterator<(Handle<Tag>, V)> for SecondaryMap<Handle<Tag>, V> {
    fn from_iter<I: IntoIterator<Item = (Handle<Tag>, V)>>(entries: I) -> Self {
        let mut table = Self::new();
        table.extend(entries);
        table
    }
}
