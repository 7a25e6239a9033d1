//! The lookup and iteration methods that `Arena`, `Pool` and `SecondaryMap` have in common, written
//! once.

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
        ///
        /// ```
        /// let mut enemies = spawnpool::Arena::new();
        /// let bat = enemies.insert("bat");
        /// assert!(enemies.contains_key(bat));
        /// enemies.remove(bat);
        /// assert!(!enemies.contains_key(bat));
        /// ```
        #[inline(always)]
        pub fn contains_key(&self, handle: Handle<Tag>) -> bool {
            self.store.slots().contains(handle.key)
        }

        /// The value that `handle` names, if it is live. O(1). Indexing with `[handle]` does the
        /// same, and panics where this gives `None`.
        ///
        /// ```
        /// let mut enemies = spawnpool::Arena::new();
        /// let bat = enemies.insert("bat");
        /// assert_eq!(enemies.get(bat), Some(&"bat"));
        /// enemies.remove(bat);
        /// assert_eq!(enemies.get(bat), None);
        /// ```
        #[inline(always)]
        pub fn get(&self, handle: Handle<Tag>) -> Option<&T> {
            self.store.get(handle.key)
        }

        /// The value that `handle` names, if it is live. O(1).
        ///
        /// ```
        /// let mut health = spawnpool::Arena::new();
        /// let target = health.insert(10);
        /// if let Some(points) = health.get_mut(target) {
        ///     *points -= 3;
        /// }
        /// assert_eq!(health[target], 7);
        /// ```
        #[inline(always)]
        pub fn get_mut(&mut self, handle: Handle<Tag>) -> Option<&mut T> {
            self.store.get_mut(handle.key)
        }

        /// Like [`get`](Self::get), without checking that `handle` is live. O(1).
        ///
        /// ```
        /// let mut health = spawnpool::Arena::new();
        /// let bat = health.insert(10);
        /// // SAFETY: nothing has been removed since `bat` was inserted.
        /// assert_eq!(unsafe { *health.get_unchecked(bat) }, 10);
        /// ```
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

        /// Like [`get_mut`](Self::get_mut), without checking that `handle` is live. O(1).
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

        /// Borrows several values mutably at once. Gives `None` if a handle is not live or comes
        /// twice. O(N²).
        ///
        /// ```
        /// let mut health = spawnpool::Arena::new();
        /// let (vampire, victim) = (health.insert(5), health.insert(10));
        /// let [drinker, drained] = health.get_disjoint_mut([vampire, victim]).unwrap();
        /// *drinker += std::mem::take(drained);
        /// assert_eq!((health[vampire], health[victim]), (15, 0));
        /// assert!(health.get_disjoint_mut([vampire, vampire]).is_none());
        /// ```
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
        ///
        /// ```
        /// let mut health = spawnpool::Arena::new();
        /// let targets = [health.insert(10), health.insert(20)];
        /// health.remove(targets[0]);
        /// assert!(health.get_many(&targets).eq([None, Some(&20)]));
        /// ```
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

        /// The handle and value that are live in the slot with this [`index`](Handle::index), if
        /// any. O(1).
        ///
        /// ```
        /// let mut enemies = spawnpool::Arena::new();
        /// let bat = enemies.insert("bat");
        /// assert_eq!(enemies.get_by_index(bat.index()), Some((bat, &"bat")));
        /// ```
        #[inline]
        pub fn get_by_index(&self, index: usize) -> Option<(Handle<Tag>, &T)> {
            let handle = self.store.slots().live_key(index)?.tagged();
            Some((handle, self.get(handle)?))
        }

        /// Like [`get_by_index`](Self::get_by_index), with a mutable value. O(1).
        #[inline]
        pub fn get_by_index_mut(&mut self, index: usize) -> Option<(Handle<Tag>, &mut T)> {
            let handle = self.store.slots().live_key(index)?.tagged();
            Some((handle, self.get_mut(handle)?))
        }

        /// Visits every live value with its handle, in slot order, and skips empty slots 64 at a
        /// time.
        ///
        /// ```
        /// let mut health = spawnpool::Arena::new();
        /// let (_ogre, bat) = (health.insert(90), health.insert(10));
        /// let weakest = health.iter().min_by_key(|&(_, points)| points);
        /// assert_eq!(weakest, Some((bat, &10)));
        /// ```
        #[inline]
        pub fn iter(&self) -> $crate::iter::Iter<'_, T, Tag> {
            $crate::iter::Iter::new(self.store.entries())
        }

        /// Like [`iter`](Self::iter), with mutable values.
        ///
        /// ```
        /// let mut health = spawnpool::Arena::new();
        /// let (caster, bat) = (health.insert(10), health.insert(10));
        /// for (handle, points) in health.iter_mut() {
        ///     if handle != caster {
        ///         *points -= 4;
        ///     }
        /// }
        /// assert_eq!((health[caster], health[bat]), (10, 6));
        /// ```
        #[inline]
        pub fn iter_mut(&mut self) -> $crate::iter::IterMut<'_, T, Tag> {
            $crate::iter::IterMut::new(self.store.entries_mut())
        }

        /// Visits every live handle, in slot order, and skips empty slots 64 at a time.
        ///
        /// ```
        /// let mut enemies = spawnpool::Arena::new();
        /// let (bat, imp) = (enemies.insert("bat"), enemies.insert("imp"));
        /// assert!(enemies.keys().eq([bat, imp]));
        /// ```
        #[inline]
        pub fn keys(&self) -> $crate::iter::Keys<'_, T, Tag> {
            $crate::iter::Keys::new(self.store.entries())
        }

        /// Visits every live value, in slot order, and skips empty slots 64 at a time.
        ///
        /// The compiler can vectorise `for_each`, `fold` and `sum` on this iterator, but not a
        /// `for` loop.
        ///
        /// ```
        /// let coins: spawnpool::Arena<u32> = [1, 5, 10].into_iter().collect();
        /// assert_eq!(coins.values().sum::<u32>(), 16);
        /// ```
        #[inline]
        pub fn values(&self) -> $crate::iter::Values<'_, T> {
            $crate::iter::Values::new(self.store.entries())
        }

        /// Like [`values`](Self::values), with mutable values.
        ///
        /// ```
        /// let mut heights: spawnpool::Arena<f32> = [1.0, 2.0].into_iter().collect();
        /// heights.values_mut().for_each(|height| *height -= 0.5);
        /// assert!(heights.values().eq(&[0.5, 1.5]));
        /// ```
        #[inline]
        pub fn values_mut(&mut self) -> $crate::iter::ValuesMut<'_, T> {
            $crate::iter::ValuesMut::new(self.store.entries_mut())
        }

        /// The live values as slices, in slot order. Each slice is a *run*: it goes on until the
        /// next slot that is not live. O(runs + capacity/64).
        ///
        /// ```
        /// let mut numbers: spawnpool::Arena<u32> = (0..5).collect();
        /// numbers.retain(|_, number| *number != 2);
        /// assert!(numbers.runs().eq([[0, 1], [3, 4]]));
        /// ```
        #[inline]
        pub fn runs(&self) -> impl Iterator<Item = &[T]> {
            self.store.runs()
        }

        /// Like [`runs`](Self::runs), with mutable slices. O(runs + capacity/64).
        ///
        /// ```
        /// let mut forces: spawnpool::Arena<f32> = [9.8, 1.5].into_iter().collect();
        /// forces.runs_mut().for_each(|run| run.fill(0.0));
        /// assert!(forces.values().all(|&force| force == 0.0));
        /// ```
        #[inline]
        pub fn runs_mut(&mut self) -> impl Iterator<Item = &mut [T]> {
            self.store.runs_mut()
        }

        /// Starts a walk that holds no borrow between steps, so the loop may add and remove values.
        /// [`Cursor`](crate::Cursor) says which of them it visits. O(1).
        ///
        /// ```
        /// let mut asteroids: spawnpool::Arena<u32> = [8, 1].into_iter().collect();
        /// let mut cursor = asteroids.cursor();
        /// while let Some(asteroid) = asteroids.step(&mut cursor) {
        ///     if asteroids[asteroid] == 8 {
        ///         asteroids[asteroid] = 4;
        ///         asteroids.insert(4); // the other half
        ///     }
        /// }
        /// assert_eq!(asteroids.len(), 3);
        /// ```
        #[inline]
        pub fn cursor(&self) -> $crate::Cursor {
            $crate::Cursor { next: 0, end: self.store.storage() }
        }

        /// Moves `cursor` to the next live handle, or gives `None` at the end of the walk. A whole
        /// walk visits every live value, and skips empty slots 64 at a time.
        ///
        /// ```
        /// let mut enemies = spawnpool::Arena::new();
        /// let bat = enemies.insert("bat");
        /// let mut cursor = enemies.cursor();
        /// assert_eq!(enemies.step(&mut cursor), Some(bat));
        /// assert_eq!(enemies.step(&mut cursor), None);
        /// ```
        #[inline]
        pub fn step(&self, cursor: &mut $crate::Cursor) -> Option<Handle<Tag>> {
            cursor.step(self.store.slots()).map(|key| key.tagged())
        }
    };
}

/// Lookups that say why they failed, for the containers that issue handles.
macro_rules! checked_lookups {
    () => {
        /// Like [`get`](Self::get), and says why it failed. O(1).
        ///
        /// ```
        /// use spawnpool::{Arena, LookupError};
        ///
        /// let mut enemies = Arena::new();
        /// let bat = enemies.insert("bat");
        /// enemies.remove(bat);
        /// assert_eq!(enemies.try_get(bat), Err(LookupError::Released));
        /// ```
        ///
        /// # Errors
        /// If `handle` is not live.
        #[inline]
        pub fn try_get(&self, handle: Handle<Tag>) -> Result<&T, $crate::LookupError> {
            self.store.try_get(handle.key)
        }

        /// Like [`get_mut`](Self::get_mut), and says why it failed. O(1).
        ///
        /// # Errors
        /// If `handle` is not live.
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

/// The trait impls that follow from `shared_api!` and a `lookup_failed` method. It takes the impl's
/// generics in square brackets, and then the type.
macro_rules! shared_impls {
    ([$($generics:tt)*] $container:ty) => {
        /// # Panics
        /// If the handle is not live, saying why. `get` gives `None` instead.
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
        /// If the handle is not live, saying why. `get_mut` gives `None` instead.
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

        /// Hashes the live handles and values. The count and the handles go through `write_u64`, so
        /// the hash is the same on every platform if the hasher and `T`'s `Hash` are portable.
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
