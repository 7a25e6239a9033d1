//! Arena methods that add or remove many values.

use core::iter;

use super::Arena;
use crate::error::CapacityError;
use crate::handle::Handle;
use crate::iter::{Drain, IntoIter, Removing};
use crate::store::ArenaStore;

impl<T, Tag> Arena<T, Tag> {
    /// Adds `count` values from `make`, 64 at a time where it can. They get the handles that single
    /// inserts would. O(count), amortised when the arena grows.
    ///
    /// ```
    /// let mut sparks = spawnpool::Arena::new();
    /// sparks.insert_many(100, |handle| handle.index());
    /// assert_eq!(sparks.values().sum::<usize>(), 4950);
    /// ```
    ///
    /// # Panics
    /// If [`try_reserve(count)`](Self::try_reserve) would fail.
    #[inline]
    #[track_caller]
    pub fn insert_many(&mut self, count: usize, mut make: impl FnMut(Handle<Tag>) -> T) {
        let mut left = count;
        while left > 0 {
            self.make_room(left);
            left -= self.store.insert_many(left, |key| make(key.tagged()));
        }
    }

    /// Calls [`remove`](Self::remove) with each handle and drops the values. Returns how many were
    /// live. O(1) each.
    ///
    /// ```
    /// let mut enemies = spawnpool::Arena::new();
    /// let (bat, imp) = (enemies.insert("bat"), enemies.insert("imp"));
    /// assert_eq!(enemies.remove_many([bat, imp, bat]), 2);
    /// ```
    #[inline]
    pub fn remove_many(&mut self, handles: impl IntoIterator<Item = Handle<Tag>>) -> usize {
        handles.into_iter().filter_map(|handle| self.remove(handle)).count()
    }

    /// Drops the values that `keep` rejects. Visits every live value, in slot order, and skips
    /// empty slots 64 at a time.
    ///
    /// ```
    /// let mut fuses: spawnpool::Arena<u32> = [1, 3].into_iter().collect();
    /// fuses.retain(|_, ticks| { *ticks -= 1; *ticks > 0 });
    /// assert!(fuses.values().eq([&2]));
    /// ```
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(Handle<Tag>, &mut T) -> bool) {
        self.store.retain(|key, value| keep(key.tagged(), value));
    }

    /// Takes out the values that `extract` accepts. Visits every live value, in slot order, and
    /// skips empty slots 64 at a time. Values that the iterator has not reached when it is dropped
    /// stay in the arena.
    ///
    /// ```
    /// let mut health: spawnpool::Arena<i32> = [5, -2, 9].into_iter().collect();
    /// let dead: Vec<_> = health.extract_if(|_, points| *points <= 0).collect();
    /// assert_eq!((dead.len(), dead[0].1, health.len()), (1, -2, 2));
    /// ```
    #[inline]
    pub fn extract_if(
        &mut self,
        mut extract: impl FnMut(Handle<Tag>, &mut T) -> bool,
    ) -> impl iter::FusedIterator<Item = (Handle<Tag>, T)> {
        let mut next = 0;
        iter::from_fn(move || {
            let key = self.store.find(next, |key, value| extract(key.tagged(), value))?;
            next = key.slot() + 1;
            Some((key.tagged(), self.store.remove(key)?))
        })
        .fuse()
    }

    /// Takes out every value, in slot order, and keeps the capacity. It skips empty slots 64 at a
    /// time. Dropping the iterator drops the remaining values and ends every detached life; leaking
    /// it leaves them in the arena.
    ///
    /// ```
    /// let mut chest = spawnpool::Arena::new();
    /// let sword = chest.insert("sword");
    /// assert!(chest.drain().eq([(sword, "sword")]));
    /// assert!(chest.is_empty());
    /// ```
    pub fn drain(&mut self) -> Drain<'_, T, Tag> {
        Drain::new(Removing::new(&mut self.store))
    }

    /// Drops every value and keeps the capacity. Every handle goes stale, detached ones too. O(1)
    /// if `T` needs no drop; otherwise it visits every live value. It also visits each detached
    /// slot.
    ///
    /// ```
    /// let mut enemies = spawnpool::Arena::new();
    /// let bat = enemies.insert("bat");
    /// enemies.clear();
    /// enemies.insert("imp");
    /// assert_eq!(enemies.get(bat), None);
    /// ```
    #[inline]
    pub fn clear(&mut self) {
        self.store.clear();
    }

    /// Converts every value. Live handles stay live and stale ones stale. O(capacity).
    ///
    /// ```
    /// let mut words = spawnpool::Arena::new();
    /// let ogre = words.insert("ogre");
    /// assert_eq!(words.map(|_, word| word.len())[ogre], 4);
    /// ```
    ///
    /// # Panics
    /// If there is no memory for the new values, as `clone` does.
    pub fn map<U>(self, mut convert: impl FnMut(Handle<Tag>, T) -> U) -> Arena<U, Tag> {
        let mapped = self.try_map::<_, CapacityError>(|handle, value| Ok(convert(handle, value)));
        mapped.unwrap_or_else(|error| error.panic())
    }

    /// Like [`map`](Self::map), where a conversion can fail. O(capacity).
    ///
    /// ```
    /// # use std::error::Error;
    /// let mut texts = spawnpool::Arena::new();
    /// let speed = texts.insert("12");
    /// let numbers = texts.try_map::<u32, Box<dyn Error>>(|_, text| Ok(text.parse()?))?;
    /// assert_eq!(numbers[speed], 12);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Passes on the first error from `convert`, or a lack of memory. All values are dropped.
    pub fn try_map<U, E: From<CapacityError>>(
        self,
        mut convert: impl FnMut(Handle<Tag>, T) -> Result<U, E>,
    ) -> Result<Arena<U, Tag>, E> {
        let (slots, storage) = (self.store.slots().clone(), self.store.storage());
        let mut entries = self.into_iter();
        let store = ArenaStore::try_from_slots(slots, storage, |_| {
            let (handle, value) = entries.next().expect("one value for each live slot");
            convert(handle, value)
        });
        store.map(Arena::from_store)
    }
}

impl<T, Tag> IntoIterator for Arena<T, Tag> {
    type Item = (Handle<Tag>, T);
    type IntoIter = IntoIter<T, Tag>;

    fn into_iter(self) -> Self::IntoIter {
        IntoIter::new(Removing::new(self.store))
    }
}

/// # Panics
/// As [`Arena::insert`].
impl<T, Tag> Extend<T> for Arena<T, Tag> {
    #[track_caller]
    fn extend<I: IntoIterator<Item = T>>(&mut self, values: I) {
        let values = values.into_iter();
        self.make_room(values.size_hint().0);
        for value in values {
            self.insert(value);
        }
    }
}

/// # Panics
/// As [`Arena::insert`].
impl<T, Tag> FromIterator<T> for Arena<T, Tag> {
    #[track_caller]
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let mut arena = Self::with_key();
        arena.extend(values);
        arena
    }
}
