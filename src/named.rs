//! An arena whose entries are also found by name. The manager and the scene cache are built on it.

use core::hash::{BuildHasher, Hash};
use core::ops::{Deref, Index, IndexMut};

use hashbrown::HashTable;
use scopeguard::{ScopeGuard, guard};

use crate::arena::Arena;
use crate::error::CapacityError;
use crate::handle::Handle;
use crate::iter::IterMut;

/// An entry that carries its own name. The name must not change while a [`NamedArena`] holds it.
pub(crate) trait Named {
    type Name<'a>: Copy + Eq + Hash
    where
        Self: 'a;

    fn name(&self) -> Self::Name<'_>;
}

/// Entries with distinct names. It dereferences to its arena, so a lookup by handle costs the same.
pub(crate) struct NamedArena<E, Tag> {
    entries: Arena<E, Tag>,
    by_name: HashTable<Handle<Tag>>,
}

/// Why the entries of an arena could not be indexed by name.
#[cfg(feature = "serde")]
pub(crate) enum IndexError<E> {
    /// An earlier entry has this one's name. It is handed back because copying the name allocates.
    Duplicate(E),
    Capacity(CapacityError),
}

impl<E, Tag> NamedArena<E, Tag> {
    pub(crate) const fn new() -> Self {
        Self { entries: Arena::with_key(), by_name: HashTable::new() }
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, handle: Handle<Tag>) -> Option<&mut E> {
        self.entries.get_mut(handle)
    }

    #[inline]
    pub(crate) fn get_disjoint_mut<const N: usize>(
        &mut self,
        handles: [Handle<Tag>; N],
    ) -> Option<[&mut E; N]> {
        self.entries.get_disjoint_mut(handles)
    }

    #[inline]
    pub(crate) fn iter_mut(&mut self) -> IterMut<'_, E, Tag> {
        self.entries.iter_mut()
    }

    pub(crate) fn clear(&mut self) {
        self.by_name.clear();
        self.entries.clear();
    }
}

impl<E: Named, Tag> NamedArena<E, Tag> {
    /// Indexes entries that keep their handles. A refused allocation is an error, not an abort.
    #[cfg(feature = "serde")]
    pub(crate) fn try_from_arena(entries: Arena<E, Tag>) -> Result<Self, IndexError<E>> {
        let mut named = Self { entries, by_name: HashTable::new() };
        named.try_reserve_names(named.len()).map_err(IndexError::Capacity)?;
        let Self { entries, by_name } = &mut named;
        let duplicate = entries.keys().find(|&handle| {
            let is_taken = find(by_name, entries, entries[handle].name()).is_some();
            if !is_taken {
                index(by_name, entries, handle);
            }
            is_taken
        });
        match duplicate.and_then(|handle| entries.remove(handle)) {
            Some(entry) => Err(IndexError::Duplicate(entry)),
            None => Ok(named),
        }
    }

    #[inline]
    pub(crate) fn find<'a>(&'a self, name: E::Name<'a>) -> Option<Handle<Tag>> {
        find(&self.by_name, &self.entries, name)
    }

    /// Makes room, so that the next `additional` inserts allocate nothing.
    pub(crate) fn try_reserve(&mut self, additional: usize) -> Result<(), CapacityError> {
        self.try_reserve_names(additional)?;
        self.entries.try_reserve(additional)
    }

    fn try_reserve_names(&mut self, additional: usize) -> Result<(), CapacityError> {
        let Self { entries, by_name } = self;
        by_name
            .try_reserve(additional, |&handle| hash(entries[handle].name()))
            .or(Err(CapacityError::OutOfMemory))
    }

    /// Adds an entry whose name no other entry has.
    pub(crate) fn insert(&mut self, entry: E) -> Handle<Tag> {
        debug_assert!(self.find(entry.name()).is_none());
        let handle = self.entries.insert(entry);
        index(&mut self.by_name, &self.entries, handle);
        handle
    }

    pub(crate) fn remove(&mut self, handle: Handle<Tag>) -> Option<E> {
        let entry = self.entries.remove(handle)?;
        if let Ok(listed) = self.by_name.find_entry(hash(entry.name()), |&other| other == handle) {
            listed.remove();
        }
        Some(entry)
    }

    pub(crate) fn check_invariants(&self) {
        self.entries.check_invariants();
        assert_eq!(self.by_name.len(), self.len());
        assert!(self.iter().all(|(handle, entry)| self.find(entry.name()) == Some(handle)));
    }
}

/// The seed is fixed, as the crate reads no global or random state. Nothing iterates the table, so
/// no order depends on it.
#[inline]
fn hash(name: impl Hash) -> u64 {
    foldhash::fast::FixedState::default().hash_one(name)
}

#[inline]
fn find<'a, E: Named, Tag>(
    by_name: &HashTable<Handle<Tag>>,
    entries: &'a Arena<E, Tag>,
    name: E::Name<'a>,
) -> Option<Handle<Tag>> {
    let is_it = |&handle: &Handle<Tag>| {
        entries.get(handle).is_some_and(|entry: &'a E| entry.name() == name)
    };
    by_name.find(hash(name), is_it).copied()
}

fn index<E: Named, Tag>(
    by_name: &mut HashTable<Handle<Tag>>,
    entries: &Arena<E, Tag>,
    handle: Handle<Tag>,
) {
    let hash_of = |&handle: &Handle<Tag>| hash(entries[handle].name());
    by_name.insert_unique(hash_of(&handle), handle, hash_of);
}

impl<E, Tag> Deref for NamedArena<E, Tag> {
    type Target = Arena<E, Tag>;

    #[inline(always)]
    fn deref(&self) -> &Arena<E, Tag> {
        &self.entries
    }
}

impl<E, Tag> Index<Handle<Tag>> for NamedArena<E, Tag> {
    type Output = E;

    #[inline]
    fn index(&self, handle: Handle<Tag>) -> &E {
        &self.entries[handle]
    }
}

impl<E, Tag> IndexMut<Handle<Tag>> for NamedArena<E, Tag> {
    #[inline]
    fn index_mut(&mut self, handle: Handle<Tag>) -> &mut E {
        &mut self.entries[handle]
    }
}

/// `clone_from` reuses the target's memory. If an entry panics in it, the target is left empty.
impl<E: Named + Clone, Tag> Clone for NamedArena<E, Tag> {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), by_name: self.by_name.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        // Half-copied entries could share a name.
        let mut this = guard(self, |this| this.clear());
        this.entries.clone_from(&source.entries);
        // The table's own `clone_from` allocates whenever the two differ in size.
        let Self { entries, by_name } = ScopeGuard::into_inner(this);
        by_name.clear();
        entries.keys().for_each(|handle| index(by_name, entries, handle));
    }
}

#[cfg(all(test, feature = "serde"))]
mod tests {
    use super::*;

    impl Named for (char, u8) {
        type Name<'a> = char;

        fn name(&self) -> char {
            self.0
        }
    }

    #[test]
    fn indexing_keeps_handles_and_hands_back_a_duplicate() {
        let mut entries: Arena<(char, u8)> = [('a', 0), ('b', 1), ('a', 2)].into_iter().collect();
        let refused = NamedArena::try_from_arena(entries.clone());
        assert!(matches!(refused, Err(IndexError::Duplicate(('a', 2)))));

        entries.retain(|_, entry| entry.1 != 0);
        let last = entries.keys().next_back();
        let named = NamedArena::try_from_arena(entries).ok().unwrap();
        named.check_invariants();
        assert_eq!((named.find('a'), named.find('c')), (last, None));
    }
}
