use rayon::iter::{ParallelIterator, split};

use crate::iter::with_handle;
use crate::store::{Entries, EntriesMut};
use crate::{Arena, Handle, Pool, Recipe};

macro_rules! parallel_api {
    () => {
        /// Live handles and values, in parallel. A sweep, split between 64-slot words.
        pub fn par_iter(&self) -> impl ParallelIterator<Item = (Handle<Tag>, &T)>
        where
            T: Sync,
        {
            split(self.store().entries(), Entries::split).flatten_iter().map(with_handle)
        }

        /// Live handles and values, in parallel. A sweep, split between 64-slot words.
        pub fn par_iter_mut(&mut self) -> impl ParallelIterator<Item = (Handle<Tag>, &mut T)>
        where
            T: Send,
        {
            split(self.store_mut().entries_mut(), EntriesMut::split).flatten_iter().map(with_handle)
        }

        /// Live values, in parallel. A sweep, split between 64-slot words.
        pub fn par_values(&self) -> impl ParallelIterator<Item = &T>
        where
            T: Sync,
        {
            self.par_iter().map(|(_, value)| value)
        }

        /// Live values, in parallel. A sweep, split between 64-slot words.
        pub fn par_values_mut(&mut self) -> impl ParallelIterator<Item = &mut T>
        where
            T: Send,
        {
            self.par_iter_mut().map(|(_, value)| value)
        }
    };
}

impl<T, Tag> Arena<T, Tag> {
    parallel_api!();
}

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    parallel_api!();
}
