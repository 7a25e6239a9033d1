mod bulk;
mod detached;

use core::convert::Infallible;
use core::marker::PhantomData;

pub use detached::{InsertAtCause, InsertAtError};

use crate::error::{CapacityError, UpdateError};
use crate::handle::Handle;
use crate::shared_api::{checked_lookups, shared_api, shared_impls};
use crate::slots::Reuse;
use crate::store::ArenaStore;

/// Values that move in and out, found by [`Handle`]. The methods carry slotmap's names.
///
/// | Task | Methods |
/// |---|---|
/// | Create | [`new`](Self::new), [`with_capacity`](Self::with_capacity), [`with_key`](Self::with_key), [`with_capacity_and_key`](Self::with_capacity_and_key), `collect` |
/// | Add | [`insert`](Self::insert), [`try_insert`](Self::try_insert), [`insert_with_key`](Self::insert_with_key), [`try_insert_with_key`](Self::try_insert_with_key), [`insert_many`](Self::insert_many), `extend` |
/// | Look up | [`get`](Self::get), [`get_mut`](Self::get_mut), `arena[handle]`, [`contains_key`](Self::contains_key), [`try_get`](Self::try_get), [`get_disjoint_mut`](Self::get_disjoint_mut), [`get_many`](Self::get_many), [`get_by_index`](Self::get_by_index) |
/// | Visit | [`iter`](Self::iter), [`values`](Self::values), [`runs`](Self::runs) and their `_mut` forms; [`keys`](Self::keys) |
/// | Add and remove while visiting | [`cursor`](Self::cursor), [`step`](Self::step) |
/// | Remove | [`remove`](Self::remove), [`remove_many`](Self::remove_many), [`retain`](Self::retain), [`extract_if`](Self::extract_if), [`drain`](Self::drain), [`clear`](Self::clear) |
/// | Use a side table | [`join`](Self::join), [`join_mut`](Self::join_mut), [`join_table_mut`](Self::join_table_mut), [`join_both_mut`](Self::join_both_mut), [`prune`](Self::prune) |
/// | Undo, reserve a handle, or mirror another arena | [`detach`](Self::detach), [`reattach`](Self::reattach), [`is_detached`](Self::is_detached), [`reserve_key`](Self::reserve_key), [`insert_at`](Self::insert_at) |
/// | Change a handle or the value type | [`invalidate`](Self::invalidate), [`try_invalidate`](Self::try_invalidate), [`map`](Self::map), [`try_map`](Self::try_map) |
/// | Size | [`len`](Self::len), [`is_empty`](Self::is_empty), [`capacity`](Self::capacity), [`reserve`](Self::reserve), [`try_reserve`](Self::try_reserve), [`shrink_to_fit`](Self::shrink_to_fit) |
/// | Visit in parallel (`rayon` feature) | `par_iter`, `par_values` and their `_mut` forms |
/// | Select by a mask (`bitvec` feature) | `live_bits`, `iter_masked`, `iter_masked_mut`, `remove_masked` |
///
/// ```
/// use spawnpool::Arena;
///
/// let mut names = Arena::new();
/// let bat = names.insert("bat");
/// names[bat] = "giant bat";
/// assert_eq!(names.remove(bat), Some("giant bat"));
///
/// let imp = names.insert("imp");
/// assert_eq!(imp.index(), bat.index()); // the slot is reused,
/// assert_eq!(names.get(bat), None);     // but the old handle stays stale
/// ```
///
/// A slot costs `size_of::<T>()` plus 4.26 bytes. After 2^30 lives it *retires*: the next insert
/// that reaches it closes it for good, and the capacity drops by one.
pub struct Arena<T, Tag = T> {
    pub(crate) store: ArenaStore<T>,
    tag: PhantomData<fn() -> Tag>,
}

impl<T> Arena<T> {
    /// An empty arena. O(1), and does not allocate.
    pub const fn new() -> Self {
        Self::with_key()
    }

    /// An empty arena with room for `capacity` values. O(capacity).
    ///
    /// # Panics
    /// If [`try_reserve`](Self::try_reserve) would fail.
    #[track_caller]
    pub fn with_capacity(capacity: usize) -> Self {
        Self::with_capacity_and_key(capacity)
    }
}

impl<T, Tag> Arena<T, Tag> {
    /// Like [`new`](Arena::new), for any tag type. A tag keeps apart the handles of two arenas with
    /// one value type. O(1).
    ///
    /// ```
    /// use spawnpool::{Arena, Handle};
    ///
    /// struct Player;
    /// let mut names: Arena<&str, Player> = Arena::with_key();
    /// let ada: Handle<Player> = names.insert("Ada");
    /// ```
    pub const fn with_key() -> Self {
        Self::from_store(ArenaStore::new())
    }

    /// Like [`with_capacity`](Arena::with_capacity), for any tag type. O(capacity).
    ///
    /// # Panics
    /// If [`try_reserve`](Self::try_reserve) would fail.
    #[track_caller]
    pub fn with_capacity_and_key(capacity: usize) -> Self {
        let mut arena = Self::with_key();
        arena.reserve(capacity);
        arena
    }

    pub(crate) const fn from_store(store: ArenaStore<T>) -> Self {
        Self { store, tag: PhantomData }
    }

    /// Adds a value, and returns its handle. O(1), amortised when the arena grows.
    ///
    /// ```
    /// let mut enemies = spawnpool::Arena::new();
    /// let bat = enemies.insert("bat");
    /// assert_eq!(enemies[bat], "bat");
    /// ```
    ///
    /// # Panics
    /// If the arena is full and cannot grow. To get an error instead, first call
    /// [`try_reserve(1)`](Self::try_reserve), after which this cannot fail.
    #[inline(always)]
    #[track_caller]
    pub fn insert(&mut self, value: T) -> Handle<Tag> {
        match self.store.insert(value) {
            Ok(key) => key.tagged(),
            Err(value) => self.grow_and_insert(value),
        }
    }

    #[cold]
    #[track_caller]
    fn grow_and_insert(&mut self, value: T) -> Handle<Tag> {
        self.make_room(1);
        self.insert(value)
    }

    /// Grows as `count` single inserts would, so that a batch leaves the same state.
    #[inline]
    #[track_caller]
    fn make_room(&mut self, count: usize) {
        if let Err(error) = self.store.try_make_room(count) {
            error.panic();
        }
    }

    /// Adds a value without growing. O(1).
    ///
    /// ```
    /// let mut seats = spawnpool::Arena::with_capacity(1);
    /// assert!(seats.try_insert("Ada").is_ok());
    /// assert_eq!(seats.try_insert("Bo"), Err("Bo"));
    /// ```
    ///
    /// # Errors
    /// Hands the value back if the arena is full.
    #[inline]
    pub fn try_insert(&mut self, value: T) -> Result<Handle<Tag>, T> {
        self.store.ready_next_slot();
        self.store.insert(value).map(|key| key.tagged())
    }

    /// Adds a value that needs to know its own handle. O(1), amortised when the arena grows.
    ///
    /// ```
    /// use spawnpool::{Arena, Handle};
    ///
    /// struct Unit { leader: Handle<Unit> }
    ///
    /// let mut units = Arena::new();
    /// let captain = units.insert_with_key(|own| Unit { leader: own });
    /// assert_eq!(units[captain].leader, captain);
    /// ```
    ///
    /// # Panics
    /// As [`insert`](Self::insert).
    #[inline]
    #[track_caller]
    pub fn insert_with_key(&mut self, make: impl FnOnce(Handle<Tag>) -> T) -> Handle<Tag> {
        let Ok(handle) = self.try_insert_with_key::<_, Infallible>(|handle| Ok(make(handle)));
        handle
    }

    /// Like [`insert_with_key`](Self::insert_with_key), where making the value can fail. O(1),
    /// amortised when the arena grows.
    ///
    /// ```
    /// let mut scores = spawnpool::Arena::<u32>::new();
    /// assert!(scores.try_insert_with_key(|_| "twelve".parse()).is_err());
    /// assert!(scores.is_empty());
    /// ```
    ///
    /// # Errors
    /// Passes on the error from `make`. The handle that it saw never becomes live.
    ///
    /// # Panics
    /// As [`insert`](Self::insert).
    #[inline]
    #[track_caller]
    pub fn try_insert_with_key<F, E>(&mut self, make: F) -> Result<Handle<Tag>, E>
    where
        F: FnOnce(Handle<Tag>) -> Result<T, E>,
    {
        self.make_room(1);
        self.store.insert_with(|key| make(key.tagged())).map(|key| key.tagged())
    }

    /// Takes out the value that `handle` names, if it is live. If it is
    /// [detached](Self::detach), this ends its life and gives `None`. O(1).
    ///
    /// ```
    /// let mut enemies = spawnpool::Arena::new();
    /// let bat = enemies.insert("bat");
    /// assert_eq!(enemies.remove(bat), Some("bat"));
    /// assert_eq!(enemies.remove(bat), None); // a second remove does no harm
    /// ```
    #[inline(always)]
    pub fn remove(&mut self, handle: Handle<Tag>) -> Option<T> {
        self.store.remove(handle.key)
    }

    /// Makes `handle` stale and gives its value a new one, in the same slot unless that slot
    /// retires. O(1).
    ///
    /// Gives `None` and changes nothing where [`try_invalidate`](Self::try_invalidate) fails.
    ///
    /// ```
    /// let mut ships = spawnpool::Arena::new();
    /// let locked_on = ships.insert("scout");
    /// let cloaked = ships.invalidate(locked_on).unwrap();
    /// assert_eq!((ships.get(locked_on), ships[cloaked]), (None, "scout"));
    /// ```
    pub fn invalidate(&mut self, handle: Handle<Tag>) -> Option<Handle<Tag>> {
        self.try_invalidate(handle).ok()
    }

    /// Like [`invalidate`](Self::invalidate), and says why it failed. O(1).
    ///
    /// ```
    /// use spawnpool::{Arena, LookupError, UpdateError};
    ///
    /// let mut ships = Arena::new();
    /// let scout = ships.insert("scout");
    /// ships.try_invalidate(scout)?;
    /// assert_eq!(ships.try_invalidate(scout), Err(UpdateError::Lookup(LookupError::Reused)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If `handle` is not live, or if its slot retires and the arena cannot grow.
    pub fn try_invalidate(&mut self, handle: Handle<Tag>) -> Result<Handle<Tag>, UpdateError> {
        self.store.check(handle.key).map_err(UpdateError::Lookup)?;
        let retires = handle.key.life.is_last();
        if retires {
            self.try_reserve(1).map_err(UpdateError::Capacity)?;
        }
        let value = self.remove(handle).expect("the handle is live");
        if !retires {
            self.store.offer(handle.index());
        }
        Ok(self.insert(value))
    }

    /// How many values fit without growing, counting the slots of detached handles. O(1).
    #[inline]
    pub fn capacity(&self) -> usize {
        self.store.slots().usable_len() + self.store.slots().detached_len()
    }

    /// Makes room for `additional` more values. O(capacity) if it grows, else O(1).
    ///
    /// ```
    /// let mut sparks: spawnpool::Arena<u32> = (0..10).collect();
    /// sparks.reserve(100);
    /// assert!(sparks.capacity() >= 110);
    /// ```
    ///
    /// # Panics
    /// If [`try_reserve`](Self::try_reserve) would fail.
    #[track_caller]
    pub fn reserve(&mut self, additional: usize) {
        if let Err(error) = self.try_reserve(additional) {
            error.panic();
        }
    }

    /// Makes room for `additional` more values. O(capacity) if it grows, else O(1).
    ///
    /// ```
    /// use spawnpool::{Arena, CapacityError};
    ///
    /// let mut sparks = Arena::<f32>::new();
    /// assert_eq!(sparks.try_reserve(100), Ok(()));
    /// assert_eq!(sparks.try_reserve(usize::MAX), Err(CapacityError::TooManySlots));
    /// ```
    ///
    /// # Errors
    /// If that takes more than [`MAX_SLOTS`](crate::MAX_SLOTS) slots, or the allocator refuses.
    pub fn try_reserve(&mut self, additional: usize) -> Result<(), CapacityError> {
        self.store.try_reserve(additional)
    }

    /// Gives back the storage past the last live or detached handle. No value changes slot, and
    /// stale handles stay stale. O(capacity).
    ///
    /// ```
    /// let mut sparks: spawnpool::Arena<u32> = (0..1000).collect();
    /// sparks.retain(|_, spark| *spark < 10);
    /// sparks.shrink_to_fit();
    /// assert_eq!(sparks.capacity(), 10);
    /// ```
    pub fn shrink_to_fit(&mut self) {
        self.store.shrink_to_fit();
    }

    shared_api!();
    checked_lookups!();

    /// Panics if the internal state is inconsistent. For tests and fuzzing. O(capacity).
    #[doc(hidden)]
    pub fn check_invariants(&self) {
        self.store.check_invariants(Reuse::Hand);
    }
}

shared_impls!([T, Tag] Arena<T, Tag>);

impl<T, Tag> Default for Arena<T, Tag> {
    fn default() -> Self {
        Self::with_key()
    }
}

/// A clone has the same capacity and issues the same handles. O(capacity).
///
/// `clone_from` allocates nothing once the target has the source's capacity, so it suits rollback
/// snapshots. If `T`'s `Clone` or `Drop` panics, the target keeps some of its handles, each with
/// its own value or the source's.
impl<T: Clone, Tag> Clone for Arena<T, Tag> {
    fn clone(&self) -> Self {
        Self::from_store(self.store.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.store.clone_from(&source.store);
    }
}
