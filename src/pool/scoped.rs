use core::fmt;
use core::ops::{Deref, DerefMut};

use super::Pool;
use crate::error::AcquireError;
use crate::handle::Handle;
use crate::recipe::{Prefab, Recipe};
use crate::unwind::finish_despite_panic;

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    /// Acquires a scratch object that is released when the guard is dropped. O(1). The guard
    /// borrows the whole pool, so for several objects use [`scoped_many`](Self::scoped_many).
    ///
    /// ```
    /// let mut lines = spawnpool::Pool::from_fn(String::new, String::clear, 1);
    /// {
    ///     let mut line = lines.scoped()?;
    ///     line.push_str("Score: 120");
    ///     assert_eq!(line.len(), 10);
    /// }
    /// assert!(lines.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`acquire`](Self::acquire).
    pub fn scoped(&mut self) -> Result<Scoped<'_, T, R, Tag>, AcquireError> {
        self.scoped_many()
    }

    /// Acquires `N` scratch objects that are released when the guard is dropped. O(N).
    ///
    /// ```
    /// let mut lists = spawnpool::Pool::from_fn(Vec::<u32>::new, Vec::clear, 2);
    /// {
    ///     let mut scratch = lists.scoped_many()?;
    ///     let [frontier, visited] = scratch.objects();
    ///     frontier.push(7);
    ///     visited.append(frontier);
    /// }
    /// assert!(lists.is_empty());
    /// # Ok::<(), spawnpool::AcquireError>(())
    /// ```
    ///
    /// # Errors
    /// As [`acquire_many`](Self::acquire_many), or if `N` is over the limit.
    pub fn scoped_many<const N: usize>(
        &mut self,
    ) -> Result<Scoped<'_, T, R, Tag, N>, AcquireError> {
        // A recycling pool would otherwise take back the guard's own objects.
        if N > self.limit() {
            return Err(self.full());
        }
        self.reserve_lives(N)?;
        let mut scoped = Scoped { pool: self, handles: [Handle::null(); N] };
        for handle in &mut scoped.handles {
            *handle = scoped.pool.acquire()?.0;
        }
        Ok(scoped)
    }
}

/// Scratch objects that go back to their pool when this is dropped, also by a panic. A guard of
/// one object dereferences to it.
#[must_use = "dropping the guard releases its objects at once"]
pub struct Scoped<'a, T, R: Recipe<T> = Prefab<T>, Tag = T, const N: usize = 1> {
    pool: &'a mut Pool<T, R, Tag>,
    handles: [Handle<Tag>; N],
}

impl<T, R: Recipe<T>, Tag, const N: usize> Scoped<'_, T, R, Tag, N> {
    /// Borrows all the guard's objects at once. O(N²).
    ///
    /// ```
    /// let mut lists = spawnpool::Pool::from_fn(Vec::<u32>::new, Vec::clear, 2);
    /// let mut scratch = lists.scoped_many()?;
    /// let [even, odd] = scratch.objects();
    /// (0..5).for_each(|n| if n % 2 == 0 { even.push(n) } else { odd.push(n) });
    /// assert_eq!(*odd, [1, 3]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn objects(&mut self) -> [&mut T; N] {
        self.pool.get_disjoint_mut(self.handles).expect("the guard holds the pool")
    }
}

impl<T, R: Recipe<T>, Tag> Deref for Scoped<'_, T, R, Tag> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.pool[self.handles[0]]
    }
}

impl<T, R: Recipe<T>, Tag> DerefMut for Scoped<'_, T, R, Tag> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.pool[self.handles[0]]
    }
}

impl<T, R: Recipe<T>, Tag, const N: usize> Drop for Scoped<'_, T, R, Tag, N> {
    fn drop(&mut self) {
        finish_despite_panic(self, |this| {
            this.pool.release_many(this.handles);
        });
    }
}

impl<T: fmt::Debug, R: Recipe<T>, Tag, const N: usize> fmt::Debug for Scoped<'_, T, R, Tag, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.pool.get_many(&self.handles).flatten()).finish()
    }
}
