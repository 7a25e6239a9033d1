//! The one iterator over live values, shared or mutable.

use core::marker::PhantomData;
use core::ptr::NonNull;

use super::Store;
use crate::handle::Key;
use crate::slots::{LiveSlots, Slots};

pub(crate) type Entries<'a, T> = RawEntries<'a, T, &'a T>;
pub(crate) type EntriesMut<'a, T> = RawEntries<'a, T, &'a mut T>;

impl<T, const HOLDS_IDLE: bool> Store<T, HOLDS_IDLE> {
    #[inline(always)]
    pub(crate) fn source(&self) -> Source<'_, T, &T> {
        let values = NonNull::from(self.values.as_slice()).cast();
        Source { slots: &self.slots, values, borrow: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn source_mut(&mut self) -> Source<'_, T, &mut T> {
        let values = NonNull::from(self.values.as_mut_slice()).cast();
        Source { slots: &self.slots, values, borrow: PhantomData }
    }

    #[inline]
    pub(crate) fn entries(&self) -> Entries<'_, T> {
        RawEntries { live: self.slots.live_slots(), source: self.source() }
    }

    #[inline]
    pub(crate) fn entries_mut(&mut self) -> EntriesMut<'_, T> {
        let source = self.source_mut();
        RawEntries { live: source.slots.live_slots(), source }
    }
}

/// `&T` or `&mut T`.
pub(crate) trait Reference<T> {
    type Slice;

    /// # Safety
    /// The value is initialised and may be borrowed this way.
    unsafe fn one(value: NonNull<T>) -> Self;

    /// # Safety
    /// The values are initialised and may be borrowed this way.
    unsafe fn many(values: NonNull<[T]>) -> Self::Slice;
}

impl<'a, T> Reference<T> for &'a T {
    type Slice = &'a [T];

    #[inline(always)]
    unsafe fn one(value: NonNull<T>) -> Self {
        // SAFETY: the caller promises that this is initialised and may be borrowed this way.
        unsafe { value.as_ref() }
    }

    #[inline]
    unsafe fn many(values: NonNull<[T]>) -> Self::Slice {
        // SAFETY: the caller promises that this is initialised and may be borrowed this way.
        unsafe { values.as_ref() }
    }
}

impl<'a, T> Reference<T> for &'a mut T {
    type Slice = &'a mut [T];

    #[inline(always)]
    unsafe fn one(mut value: NonNull<T>) -> Self {
        // SAFETY: the caller promises that this is initialised and may be borrowed this way.
        unsafe { value.as_mut() }
    }

    #[inline]
    unsafe fn many(mut values: NonNull<[T]>) -> Self::Slice {
        // SAFETY: the caller promises that this is initialised and may be borrowed this way.
        unsafe { values.as_mut() }
    }
}

/// A store borrowed the way `R` borrows. `R` also gives it the right variance.
pub(crate) struct Source<'a, T, R> {
    pub(super) slots: &'a Slots,
    values: NonNull<T>,
    borrow: PhantomData<R>,
}

// SAFETY: a source stands for a set of `R`s, and for `&Slots`, which is plain data.
unsafe impl<T, R: Send> Send for Source<'_, T, R> {}
// SAFETY: sharing a source shares those `R`s and that `&Slots`, and nothing else.
unsafe impl<T, R: Sync> Sync for Source<'_, T, R> {}

impl<T, R: Reference<T>> Source<'_, T, R> {
    /// # Safety
    /// `slot` is live, and for `&mut T` has not been handed out before.
    #[inline(always)]
    pub(super) unsafe fn entry(&self, slot: usize) -> (Key, R) {
        // SAFETY: the slot is live, so it holds a value, and the caller rules out a second borrow.
        unsafe { (self.slots.key_unchecked(slot), R::one(self.values.add(slot))) }
    }
}

/// `live` yields only live slots of `source`, and none twice.
pub(crate) struct RawEntries<'a, T, R> {
    live: LiveSlots<'a>,
    source: Source<'a, T, R>,
}

impl<'a, T, R: Reference<T>> RawEntries<'a, T, R> {
    /// The same store, over other slots.
    fn over(&self, live: LiveSlots<'a>) -> Self {
        Self { live, source: Source { ..self.source } }
    }

    #[cfg(feature = "rayon")]
    pub(crate) fn split(mut self) -> (Self, Option<Self>) {
        let upper = self.live.split_off().map(|upper| self.over(upper));
        (self, upper)
    }
}

impl<T, const HOLDS_IDLE: bool> Store<T, HOLDS_IDLE> {
    #[inline]
    pub(crate) fn runs(&self) -> impl Iterator<Item = &[T]> {
        runs(self.entries())
    }

    #[inline]
    pub(crate) fn runs_mut(&mut self) -> impl Iterator<Item = &mut [T]> {
        runs(self.entries_mut())
    }

    #[cfg(feature = "bitvec")]
    #[inline]
    pub(crate) fn masked(
        &self,
        mask: impl Iterator<Item = u64>,
    ) -> impl Iterator<Item = (Key, &T)> {
        masked(self.entries(), mask)
    }

    #[cfg(feature = "bitvec")]
    #[inline]
    pub(crate) fn masked_mut(
        &mut self,
        mask: impl Iterator<Item = u64>,
    ) -> impl Iterator<Item = (Key, &mut T)> {
        masked(self.entries_mut(), mask)
    }
}

/// `fresh` has yielded nothing yet.
#[inline]
fn runs<T, R: Reference<T>>(fresh: RawEntries<'_, T, R>) -> impl Iterator<Item = R::Slice> {
    let RawEntries { live, source } = fresh;
    live.runs().map(move |run| {
        // Captures all of `source`, not just its pointer, so the iterator is `Send` when `R` is.
        let source = &source;
        // SAFETY: runs cover only live slots, which hold values, and no two runs overlap.
        unsafe { R::many(NonNull::slice_from_raw_parts(source.values.add(run.start), run.len())) }
    })
}

/// `fresh` has yielded nothing yet.
#[cfg(feature = "bitvec")]
#[inline]
fn masked<T, R: Reference<T>>(
    fresh: RawEntries<'_, T, R>,
    mask: impl Iterator<Item = u64>,
) -> impl Iterator<Item = (Key, R)> {
    let RawEntries { live, source } = fresh;
    // SAFETY: `masked` yields some of the live slots, and none twice.
    live.masked(mask).map(move |slot| unsafe { source.entry(slot) })
}

impl<T> Clone for Entries<'_, T> {
    fn clone(&self) -> Self {
        self.over(self.live.clone())
    }
}

impl<T, R: Reference<T>> Iterator for RawEntries<'_, T, R> {
    type Item = (Key, R);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        // SAFETY: `live` yields only live slots, and none twice.
        self.live.next().map(|slot| unsafe { self.source.entry(slot) })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.live.size_hint()
    }

    #[inline]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, init: B, mut f: F) -> B {
        // SAFETY: `live` yields only live slots, and none twice.
        self.live.fold(init, |folded, slot| f(folded, unsafe { self.source.entry(slot) }))
    }
}

impl<T, R: Reference<T>> DoubleEndedIterator for RawEntries<'_, T, R> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        // SAFETY: `live` yields only live slots, and none twice.
        self.live.next_back().map(|slot| unsafe { self.source.entry(slot) })
    }
}
