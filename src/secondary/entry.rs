use core::{fmt, mem};

use super::SecondaryMap;
use crate::handle::Handle;

/// One handle's place in a [`SecondaryMap`], from [`entry`](SecondaryMap::entry). Every method is
/// O(1), amortised when the table grows, and one that adds a value panics if the table cannot grow.
pub enum Entry<'a, K, V> {
    /// The handle has a value.
    Occupied(OccupiedEntry<'a, K, V>),
    /// The handle has no value.
    Vacant(VacantEntry<'a, K, V>),
}

/// The [`Entry`] of a handle that has a value.
pub struct OccupiedEntry<'a, K, V> {
    pub(super) table: &'a mut SecondaryMap<K, V>,
    pub(super) handle: K,
}

/// The [`Entry`] of a handle that has no value.
pub struct VacantEntry<'a, K, V> {
    pub(super) table: &'a mut SecondaryMap<K, V>,
    pub(super) handle: K,
}

impl<'a, Tag, V> Entry<'a, Handle<Tag>, V> {
    /// The entry's handle.
    pub fn key(&self) -> Handle<Tag> {
        match self {
            Self::Occupied(entry) => entry.handle,
            Self::Vacant(entry) => entry.handle,
        }
    }

    /// The value, which is `default` if there was none.
    #[inline]
    pub fn or_insert(self, default: V) -> &'a mut V {
        self.or_insert_with(|| default)
    }

    /// The value, which comes from `make` if there was none.
    ///
    /// ```
    /// let bat = spawnpool::Arena::new().insert("bat");
    /// let mut routes = spawnpool::SecondaryMap::new();
    /// routes.entry(bat).unwrap().or_insert_with(|| vec!["nest"]).push("cave");
    /// assert_eq!(routes[bat], ["nest", "cave"]);
    /// ```
    #[inline]
    pub fn or_insert_with(self, make: impl FnOnce() -> V) -> &'a mut V {
        match self {
            Self::Occupied(entry) => entry.into_mut(),
            Self::Vacant(entry) => entry.insert(make()),
        }
    }

    /// The value, which is `V::default()` if there was none.
    ///
    /// ```
    /// let bat = spawnpool::Arena::new().insert("bat");
    /// let mut hits = spawnpool::SecondaryMap::<_, u32>::new();
    /// *hits.entry(bat).unwrap().or_default() += 1;
    /// assert_eq!(hits[bat], 1);
    /// ```
    #[inline]
    pub fn or_default(self) -> &'a mut V
    where
        V: Default,
    {
        self.or_insert_with(V::default)
    }

    /// Changes the value, if there is one.
    ///
    /// ```
    /// let bat = spawnpool::Arena::new().insert("bat");
    /// let mut combo = spawnpool::SecondaryMap::new();
    /// for _ in 0..3 {
    ///     combo.entry(bat).unwrap().and_modify(|bonus| *bonus *= 2).or_insert(10);
    /// }
    /// assert_eq!(combo[bat], 40);
    /// ```
    #[inline]
    pub fn and_modify(mut self, change: impl FnOnce(&mut V)) -> Self {
        if let Self::Occupied(entry) = &mut self {
            change(entry.get_mut());
        }
        self
    }
}

impl<'a, Tag, V> OccupiedEntry<'a, Handle<Tag>, V> {
    /// The entry's handle.
    pub fn key(&self) -> Handle<Tag> {
        self.handle
    }

    /// The value.
    #[inline]
    pub fn get(&self) -> &V {
        &self.table[self.handle]
    }

    /// The value.
    #[inline]
    pub fn get_mut(&mut self) -> &mut V {
        &mut self.table[self.handle]
    }

    /// The value, for as long as the table is borrowed.
    #[inline]
    pub fn into_mut(self) -> &'a mut V {
        &mut self.table[self.handle]
    }

    /// Replaces the value, and returns the old one.
    pub fn insert(&mut self, value: V) -> V {
        mem::replace(self.get_mut(), value)
    }

    /// Takes the value out of the table.
    ///
    /// ```
    /// use spawnpool::{Arena, SecondaryMap, secondary::Entry};
    ///
    /// let hero = Arena::new().insert("hero");
    /// let mut shields: SecondaryMap<_, u32> = [(hero, 1)].into_iter().collect();
    /// if let Some(Entry::Occupied(mut shield)) = shields.entry(hero) {
    ///     *shield.get_mut() -= 1;
    ///     if *shield.get() == 0 {
    ///         shield.remove();
    ///     }
    /// }
    /// assert!(shields.is_empty());
    /// ```
    pub fn remove(self) -> V {
        self.remove_entry().1
    }

    /// Takes the handle and its value out of the table.
    pub fn remove_entry(self) -> (Handle<Tag>, V) {
        (self.handle, self.table.remove(self.handle).expect("the entry is occupied"))
    }
}

impl<'a, Tag, V> VacantEntry<'a, Handle<Tag>, V> {
    /// The entry's handle.
    pub fn key(&self) -> Handle<Tag> {
        self.handle
    }

    /// Gives the handle a value.
    #[inline]
    pub fn insert(self, value: V) -> &'a mut V {
        self.table.fill(self.handle.key, value)
    }
}

impl<Tag, V: fmt::Debug> fmt::Debug for Entry<'_, Handle<Tag>, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Occupied(entry) => entry.fmt(f),
            Self::Vacant(entry) => entry.fmt(f),
        }
    }
}

impl<Tag, V: fmt::Debug> fmt::Debug for OccupiedEntry<'_, Handle<Tag>, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("OccupiedEntry").field(&self.handle).field(self.get()).finish()
    }
}

impl<Tag, V> fmt::Debug for VacantEntry<'_, Handle<Tag>, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("VacantEntry").field(&self.handle).finish()
    }
}
