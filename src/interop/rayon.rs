use alloc::vec::Vec;

use rayon::iter::{IntoParallelIterator, ParallelIterator, split};

use crate::arena::Arena;
use crate::handle::Handle;
use crate::iter::with_handle;
use crate::manager::{PoolHandle, PoolManager};
use crate::pool::Pool;
use crate::recipe::Recipe;
use crate::secondary::SecondaryMap;
use crate::store::{Entries, EntriesMut};

fn in_parallel<T: Sync, Tag>(
    entries: Entries<'_, T>,
) -> impl ParallelIterator<Item = (Handle<Tag>, &T)> {
    split(entries, Entries::split).flatten_iter().map(with_handle)
}

fn in_parallel_mut<T: Send, Tag>(
    entries: EntriesMut<'_, T>,
) -> impl ParallelIterator<Item = (Handle<Tag>, &mut T)> {
    split(entries, EntriesMut::split).flatten_iter().map(with_handle)
}

macro_rules! parallel_entries {
    () => {
        /// Visits every live value with its handle, in parallel. The work is split by the number of
        /// live values, wherever their slots are.
        ///
        /// ```
        /// use rayon::prelude::*;
        ///
        /// let mut distances = spawnpool::Arena::new();
        /// let (_far, near) = (distances.insert(90), distances.insert(4));
        /// assert_eq!(distances.par_iter().min_by_key(|&(_, away)| away), Some((near, &4)));
        /// ```
        pub fn par_iter(&self) -> impl ParallelIterator<Item = (Handle<Tag>, &T)>
        where
            T: Sync,
        {
            in_parallel(self.store.entries())
        }

        /// Like [`par_iter`](Self::par_iter), with mutable values.
        pub fn par_iter_mut(&mut self) -> impl ParallelIterator<Item = (Handle<Tag>, &mut T)>
        where
            T: Send,
        {
            in_parallel_mut(self.store.entries_mut())
        }
    };
}

macro_rules! parallel_values {
    () => {
        /// Like [`par_iter`](Self::par_iter), without the handles.
        pub fn par_values(&self) -> impl ParallelIterator<Item = &T>
        where
            T: Sync,
        {
            self.par_iter().map(|(_, value)| value)
        }

        /// Like [`par_iter_mut`](Self::par_iter_mut), without the handles.
        ///
        /// ```
        /// use rayon::prelude::*;
        ///
        /// let mut heights: spawnpool::Arena<f32> = [1.0, 2.0].into_iter().collect();
        /// heights.par_values_mut().for_each(|height| *height -= 0.5);
        /// assert_eq!(heights.par_values().sum::<f32>(), 2.0);
        /// ```
        pub fn par_values_mut(&mut self) -> impl ParallelIterator<Item = &mut T>
        where
            T: Send,
        {
            self.par_iter_mut().map(|(_, value)| value)
        }
    };
}

impl<T, Tag> Arena<T, Tag> {
    parallel_entries!();
    parallel_values!();
}

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    parallel_entries!();
    parallel_values!();
}

impl<T, Tag> SecondaryMap<Handle<Tag>, T> {
    parallel_entries!();
    parallel_values!();
}

impl<T, R: Recipe<T>> PoolManager<T, R> {
    /// Visits the live objects of all pools in parallel, splitting large pools too. It allocates a
    /// list of the pools.
    pub fn par_iter(&self) -> impl ParallelIterator<Item = (PoolHandle<T>, &T)>
    where
        T: Sync,
    {
        let pools: Vec<_> = self.pools().map(|(id, _, pool)| (id, pool.store.entries())).collect();
        pools.into_par_iter().flat_map(|(id, entries)| {
            in_parallel(entries).map(move |(handle, object)| (id.handle(handle), object))
        })
    }

    /// Like [`par_iter`](Self::par_iter), with mutable objects.
    ///
    /// ```
    /// use rayon::prelude::*;
    ///
    /// let mut pools = spawnpool::PoolManager::new();
    /// pools.register("spark", 30)?;
    /// let (spark, _) = pools.acquire("spark")?;
    /// pools.par_iter_mut().for_each(|(_, ticks)| *ticks -= 1);
    /// assert_eq!(pools[spark], 29);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn par_iter_mut(&mut self) -> impl ParallelIterator<Item = (PoolHandle<T>, &mut T)>
    where
        T: Send,
    {
        let pools: Vec<_> =
            self.pools_mut().map(|(id, _, pool)| (id, pool.store.entries_mut())).collect();
        pools.into_par_iter().flat_map(|(id, entries)| {
            in_parallel_mut(entries).map(move |(handle, object)| (id.handle(handle), object))
        })
    }

    parallel_values!();
}
