//! Iterators over an [`Arena`](crate::Arena), a [`Pool`](crate::Pool) or a
//! [`SecondaryMap`](crate::SecondaryMap). All go in slot order, and are exact-size, fused and
//! double-ended.

use core::borrow::{Borrow, BorrowMut};
use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;

use crate::handle::{Handle, Key};
use crate::slots::Slots;
use crate::store::{ArenaStore, Entries, EntriesMut};

/// A place in a walk over live handles, from a container's `cursor` method. It borrows nothing, so
/// the loop body may add, remove and look up values.
///
/// An object released before the cursor reaches it is not visited. **An object spawned mid-walk
/// is visited only if its slot is ahead of the cursor**, and had storage when the walk began, so a
/// walk always ends. A clone of a cursor goes on from the same place, so two nested walks visit
/// each pair once:
///
/// ```
/// let mut radii: spawnpool::Arena<u32> = [1, 2, 4].into_iter().collect();
/// let mut outer = radii.cursor();
/// while let Some(a) = radii.step(&mut outer) {
///     let mut inner = outer.clone();
///     while let Some(b) = radii.step(&mut inner) {
///         if let Some([eater, eaten]) = radii.get_disjoint_mut([a, b]) {
///             *eater += *eaten;
///             radii.remove(b);
///         }
///     }
/// }
/// assert!(radii.values().eq([&7]));
/// ```
#[derive(Clone, Debug)]
pub struct Cursor {
    pub(crate) next: usize,
    pub(crate) end: usize,
}

impl Cursor {
    #[inline]
    pub(crate) fn step(&mut self, slots: &Slots) -> Option<Key> {
        let found = slots.find_live(self.next, |_| true).filter(|&slot| slot < self.end);
        self.next = found.map_or(self.end, |slot| slot + 1);
        slots.live_key(found?)
    }
}

/// Defines a public iterator that maps the `(Key, value)` pairs of a private one.
macro_rules! iterator {
    (
        $(#[$doc:meta])*
        $name:ident<$($lifetime:lifetime,)? T $(, $tag:ident)?>($inner:ty) -> $item:ty = $map:expr
    ) => {
        $(#[$doc])*
        #[must_use = "iterators are lazy"]
        pub struct $name<$($lifetime,)? T $(, $tag = T)?> {
            inner: $inner,
            tag: PhantomData<fn() -> ($($tag,)?)>,
        }

        impl<$($lifetime,)? T $(, $tag)?> $name<$($lifetime,)? T $(, $tag)?> {
            #[inline]
            pub(crate) fn new(inner: $inner) -> Self {
                Self { inner, tag: PhantomData }
            }
        }

        impl<$($lifetime,)? T $(, $tag)?> Iterator for $name<$($lifetime,)? T $(, $tag)?> {
            type Item = $item;

            #[inline(always)]
            fn next(&mut self) -> Option<$item> {
                self.inner.next().map($map)
            }

            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                self.inner.size_hint()
            }

            #[inline]
            fn fold<B, F: FnMut(B, $item) -> B>(self, init: B, f: F) -> B {
                self.inner.map($map).fold(init, f)
            }
        }

        impl<$($lifetime,)? T $(, $tag)?> DoubleEndedIterator
            for $name<$($lifetime,)? T $(, $tag)?>
        {
            #[inline]
            fn next_back(&mut self) -> Option<$item> {
                self.inner.next_back().map($map)
            }
        }

        impl<$($lifetime,)? T $(, $tag)?> ExactSizeIterator
            for $name<$($lifetime,)? T $(, $tag)?> {}

        impl<$($lifetime,)? T $(, $tag)?> FusedIterator for $name<$($lifetime,)? T $(, $tag)?> {}

        impl<$($lifetime,)? T $(, $tag)?> fmt::Debug for $name<$($lifetime,)? T $(, $tag)?> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).field("len", &self.len()).finish()
            }
        }
    };
}

#[inline]
pub(crate) fn with_handle<V, Tag>((key, value): (Key, V)) -> (Handle<Tag>, V) {
    (key.tagged(), value)
}

iterator! {
    /// Handles and shared values, from `iter`.
    Iter<'a, T, Tag>(Entries<'a, T>) -> (Handle<Tag>, &'a T) = with_handle
}

iterator! {
    /// Handles and mutable values, from `iter_mut`.
    IterMut<'a, T, Tag>(EntriesMut<'a, T>) -> (Handle<Tag>, &'a mut T) = with_handle
}

iterator! {
    /// Handles, from `keys`.
    Keys<'a, T, Tag>(Entries<'a, T>) -> Handle<Tag> = |(key, _)| key.tagged()
}

iterator! {
    /// Shared values, from `values`.
    Values<'a, T>(Entries<'a, T>) -> &'a T = |(_, value)| value
}

iterator! {
    /// Mutable values, from `values_mut`.
    ValuesMut<'a, T>(EntriesMut<'a, T>) -> &'a mut T = |(_, value)| value
}

iterator! {
    /// Handles and owned values, from `into_iter`.
    IntoIter<T, Tag>(Removing<T, ArenaStore<T>>) -> (Handle<Tag>, T) = with_handle
}

iterator! {
    /// Handles and owned values, from `drain`.
    Drain<'a, T, Tag>(Removing<T, &'a mut ArenaStore<T>>) -> (Handle<Tag>, T) = with_handle
}

impl<T, Tag> Clone for Iter<'_, T, Tag> {
    fn clone(&self) -> Self {
        Self::new(self.inner.clone())
    }
}

impl<T, Tag> Clone for Keys<'_, T, Tag> {
    fn clone(&self) -> Self {
        Self::new(self.inner.clone())
    }
}

impl<T> Clone for Values<'_, T> {
    fn clone(&self) -> Self {
        Self::new(self.inner.clone())
    }
}

impl<T: Clone, Tag> Clone for IntoIter<T, Tag> {
    fn clone(&self) -> Self {
        let Removing { store, cursor, .. } = &self.inner;
        Self::new(Removing { store: store.clone(), cursor: cursor.clone(), value: PhantomData })
    }
}

/// Removes one value at a time, so that the store stays consistent if the iterator is leaked.
pub(crate) struct Removing<T, S: BorrowMut<ArenaStore<T>>> {
    store: S,
    cursor: Cursor,
    value: PhantomData<T>,
}

impl<T, S: BorrowMut<ArenaStore<T>>> Removing<T, S> {
    pub(crate) fn new(store: S) -> Self {
        let cursor = Cursor { next: 0, end: Borrow::borrow(&store).storage() };
        Self { store, cursor, value: PhantomData }
    }
}

impl<T, S: BorrowMut<ArenaStore<T>>> Iterator for Removing<T, S> {
    type Item = (Key, T);

    #[inline]
    fn next(&mut self) -> Option<(Key, T)> {
        let store = self.store.borrow_mut();
        let key = self.cursor.step(store.slots())?;
        Some((key, store.remove(key)?))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.store.borrow().slots().live_len();
        (len, Some(len))
    }
}

impl<T, S: BorrowMut<ArenaStore<T>>> DoubleEndedIterator for Removing<T, S> {
    fn next_back(&mut self) -> Option<(Key, T)> {
        let store = self.store.borrow_mut();
        self.cursor.end = store.slots().last_live_before(self.cursor.end)?;
        let key = store.slots().live_key(self.cursor.end)?;
        Some((key, store.remove(key)?))
    }
}

impl<T, S: BorrowMut<ArenaStore<T>>> Drop for Removing<T, S> {
    fn drop(&mut self) {
        self.store.borrow_mut().clear();
    }
}
