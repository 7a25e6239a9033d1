//! The lookup and iteration methods that `Arena`, `Pool` and `SecondaryMap` have in common, written once.

/// How many handles ahead `get_many` prefetches.
pub(crate) const LOOKAHEAD: usize = 16;

/// Expands inside an `impl` with `T` and `Tag` in scope, whose type has a `store` field.
macro_rules! shared_api {
    () => {
        /// How many values are live. O(1).
        #[inline(always)]
        pub const fn len(&self) -> usize {
            self.store.slots().live_len()
        }

        /// Whether no value is live. O(1).
        #[inline(always)]
        pub const fn is_empty(&self) -> bool {
            self.len() == 0
        }

        /// Whether `handle` is live. O(1).
        #[inline(always)]
        pub fn contains_key(&self, handle: Handle<Tag>) -> bool {
            self.store.slots().contains(handle.key)
        }

        /// The value that `handle` names, if it is live. O(1).
        #[inline(always)]
        pub fn get(&self, handle: Handle<Tag>) -> Option<&T> {
            self.store.get(handle.key)
        }

        /// The value that `handle` names, if it is live. O(1).
        #[inline(always)]
        pub fn get_mut(&mut self, handle: Handle<Tag>) -> Option<&mut T> {
            self.store.get_mut(handle.key)
        }

        /// Like [`get`](Self::get), without reading the generation. O(1).
        ///
        /// # Safety
        /// `self.contains_key(handle)` is true.
        #[inline]
        #[allow(unsafe_code)]
        pub unsafe fn get_unchecked(&self, handle: Handle<Tag>) -> &T {
            debug_assert!(self.contains_key(handle));
            // SAFETY: the caller promises that the handle is live.
            unsafe { self.store.value(handle.index()) }
        }

        /// Like [`get_mut`](Self::get_mut), without reading the generation. O(1).
        ///
        /// # Safety
        /// `self.contains_key(handle)` is true.
        #[inline]
        #[allow(unsafe_code)]
        pub unsafe fn get_unchecked_mut(&mut self, handle: Handle<Tag>) -> &mut T {
            debug_assert!(self.contains_key(handle));
            // SAFETY: the caller promises that the handle is live.
            unsafe { self.store.value_mut(handle.index()) }
        }

        /// Several values at once, or `None` if a handle is not live or comes twice. O(N²).
        #[inline]
        pub fn get_disjoint_mut<const N: usize>(
            &mut self,
            handles: [Handle<Tag>; N],
        ) -> Option<[&mut T; N]> {
            self.store.get_disjoint_mut(handles.map(|handle| handle.key))
        }

        /// Like [`get_disjoint_mut`](Self::get_disjoint_mut), where the caller rules out `None`.
        /// O(N²) at most.
        ///
        /// # Safety
        /// Every handle is live, and none comes twice.
        #[inline]
        #[allow(unsafe_code)]
        pub unsafe fn get_disjoint_unchecked_mut<const N: usize>(
            &mut self,
            handles: [Handle<Tag>; N],
        ) -> [&mut T; N] {
            // SAFETY: the caller rules out both causes of `None`.
            unsafe { self.get_disjoint_mut(handles).unwrap_unchecked() }
        }

        /// Looks up each handle in turn, prefetching ahead on x86-64. O(1) each.
        ///
        /// It pays when the values do not fit in cache and each gets some work.
        #[inline]
        pub fn get_many(
            &self,
            handles: &[Handle<Tag>],
        ) -> impl ExactSizeIterator<Item = Option<&T>> {
            handles.iter().enumerate().map(move |(position, handle)| {
                if let Some(later) = handles.get(position + $crate::shared_api::LOOKAHEAD) {
                    self.store.prefetch(later.key);
                }
                self.get(*handle)
            })
        }

        /// Whatever is live in the slot with this [`index`](Handle::index). O(1).
        #[inline]
        pub fn get_by_index(&self, index: usize) -> Option<(Handle<Tag>, &T)> {
            let handle = self.store.slots().live_key(index)?.tagged();
            Some((handle, self.get(handle)?))
        }

        /// Whatever is live in the slot with this [`index`](Handle::index). O(1).
        #[inline]
        pub fn get_by_index_mut(&mut self, index: usize) -> Option<(Handle<Tag>, &mut T)> {
            let handle = self.store.slots().live_key(index)?.tagged();
            Some((handle, self.get_mut(handle)?))
        }

        /// Live handles and values, in slot order. A sweep.
        #[inline]
        pub fn iter(&self) -> $crate::iter::Iter<'_, T, Tag> {
            $crate::iter::Iter::new(self.store.entries())
        }

        /// Live handles and values, in slot order. A sweep.
        #[inline]
        pub fn iter_mut(&mut self) -> $crate::iter::IterMut<'_, T, Tag> {
            $crate::iter::IterMut::new(self.store.entries_mut())
        }

        /// Live handles, in slot order. A sweep.
        #[inline]
        pub fn keys(&self) -> $crate::iter::Keys<'_, T, Tag> {
            $crate::iter::Keys::new(self.store.entries())
        }

        /// Live values, in slot order. A sweep; `for_each` and `fold` can vectorise, `for` cannot.
        #[inline]
        pub fn values(&self) -> $crate::iter::Values<'_, T> {
            $crate::iter::Values::new(self.store.entries())
        }

        /// Live values, in slot order. A sweep; `for_each` and `fold` can vectorise, `for` cannot.
        #[inline]
        pub fn values_mut(&mut self) -> $crate::iter::ValuesMut<'_, T> {
            $crate::iter::ValuesMut::new(self.store.entries_mut())
        }

        /// Each longest stretch of neighbouring live values, as a slice. O(runs + capacity/64).
        #[inline]
        pub fn runs(&self) -> impl Iterator<Item = &[T]> {
            self.store.runs()
        }

        /// Each longest stretch of neighbouring live values, as a slice. O(runs + capacity/64).
        #[inline]
        pub fn runs_mut(&mut self) -> impl Iterator<Item = &mut [T]> {
            self.store.runs_mut()
        }

        /// Starts a walk that holds no borrow between steps: see [`Cursor`](crate::Cursor). O(1).
        #[inline]
        pub fn cursor(&self) -> $crate::Cursor {
            $crate::Cursor { next: 0, end: self.store.storage() }
        }

        /// Moves `cursor` to the next live handle. A whole walk is a sweep.
        #[inline]
        pub fn step(&self, cursor: &mut $crate::Cursor) -> Option<Handle<Tag>> {
            cursor.step(self.store.slots()).map(|key| key.tagged())
        }
    };
}

/// Lookups that say why they failed, for the containers that issue handles.
macro_rules! checked_lookups {
    () => {
        /// Like [`get`](Self::get). O(1).
        ///
        /// # Errors
        /// Says why `handle` is not live.
        #[inline]
        pub fn try_get(&self, handle: Handle<Tag>) -> Result<&T, $crate::LookupError> {
            self.store.try_get(handle.key)
        }

        /// Like [`get_mut`](Self::get_mut). O(1).
        ///
        /// # Errors
        /// Says why `handle` is not live.
        #[inline]
        pub fn try_get_mut(&mut self, handle: Handle<Tag>) -> Result<&mut T, $crate::LookupError> {
            self.store.try_get_mut(handle.key)
        }

        #[cold]
        #[track_caller]
        fn lookup_failed(&self, handle: Handle<Tag>) -> ! {
            self.store.slots().diagnose(handle.key, self.store.storage()).panic(handle)
        }
    };
}

/// The trait impls that follow from `shared_api!` and a `lookup_failed` method. `[generics]` come first.
macro_rules! shared_impls {
    ([$($generics:tt)*] $container:ty) => {
        /// # Panics
        /// If the handle is not live, saying why. `get` is the checked twin.
        impl<$($generics)*> core::ops::Index<Handle<Tag>> for $container {
            type Output = T;

            #[inline]
            #[track_caller]
            fn index(&self, handle: Handle<Tag>) -> &T {
                match self.get(handle) {
                    Some(value) => value,
                    None => self.lookup_failed(handle),
                }
            }
        }

        /// # Panics
        /// If the handle is not live, saying why. `get_mut` is the checked twin.
        impl<$($generics)*> core::ops::IndexMut<Handle<Tag>> for $container {
            #[inline]
            #[track_caller]
            fn index_mut(&mut self, handle: Handle<Tag>) -> &mut T {
                if !self.contains_key(handle) {
                    self.lookup_failed(handle);
                }
                self.get_mut(handle).expect("the handle is live")
            }
        }

        impl<'a, $($generics)*> IntoIterator for &'a $container {
            type Item = (Handle<Tag>, &'a T);
            type IntoIter = $crate::iter::Iter<'a, T, Tag>;

            #[inline]
            fn into_iter(self) -> Self::IntoIter {
                self.iter()
            }
        }

        impl<'a, $($generics)*> IntoIterator for &'a mut $container {
            type Item = (Handle<Tag>, &'a mut T);
            type IntoIter = $crate::iter::IterMut<'a, T, Tag>;

            #[inline]
            fn into_iter(self) -> Self::IntoIter {
                self.iter_mut()
            }
        }

        /// Two are equal if they have the same live handles with equal values. Nothing else counts,
        /// so equal containers may go on to issue different handles.
        impl<$($generics)*> PartialEq for $container
        where
            T: PartialEq,
        {
            fn eq(&self, other: &Self) -> bool {
                self.len() == other.len() && self.iter().eq(other)
            }
        }

        impl<$($generics)*> Eq for $container where T: Eq {}

        /// Hashes the live handles and values. What it adds to the values goes through `write_u64`,
        /// so a portable hasher gives the same hash on every platform.
        impl<$($generics)*> core::hash::Hash for $container
        where
            T: core::hash::Hash,
        {
            fn hash<H: core::hash::Hasher>(&self, state: &mut H) {
                state.write_u64(self.len() as u64);
                self.iter().for_each(|entry| core::hash::Hash::hash(&entry, state));
            }
        }

        /// Prints the live values as a map.
        impl<$($generics)*> core::fmt::Debug for $container
        where
            T: core::fmt::Debug,
        {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_map().entries(self).finish()
            }
        }
    };
}

pub(crate) use {checked_lookups, shared_api, shared_impls};
