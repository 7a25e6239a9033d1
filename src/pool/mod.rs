mod acquire;
mod books;
mod create;
mod engine;
mod mix;
#[cfg(feature = "serde")]
mod record;
mod release;
mod scoped;
mod stock;
mod timers;

use core::marker::PhantomData;

use engine::Engine;
#[cfg(feature = "serde")]
pub(crate) use record::BooksRecord;
pub use scoped::Scoped;

use crate::recipe::FnRecipe;
use crate::shared_api::{shared_api, shared_impls};
use crate::store::PoolStore;
use crate::{Handle, Prefab, Recipe};

/// Objects that stay built between uses, found by [`Handle`].
///
/// An object is *live* from acquire to release, and *idle* otherwise. Each acquire resets it, so
/// it never shows its last life. The pool builds one more object whenever none is idle, up to its
/// [limit](Self::with_limit).
///
/// ```
/// use spawnpool::Pool;
///
/// let mut trails = Pool::from_fn(|| Vec::<f32>::with_capacity(256), Vec::clear, 8);
/// let (first, points) = trails.acquire()?;
/// points.push(1.5);
/// assert!(trails.release(first));
///
/// let (_, points) = trails.acquire()?;
/// assert!(points.is_empty() && points.capacity() >= 256);
/// assert!(trails.get(first).is_none());
/// # Ok::<(), spawnpool::AcquireError>(())
/// ```
///
/// A slot costs `size_of::<T>()` plus 4.26 bytes, and 8 more that are reserved for the random pick
/// and left untouched until then. After 2^30 lives a slot retires and its object moves to a fresh
/// one, which may allocate.
pub struct Pool<T, R: Recipe<T> = Prefab<T>, Tag = T> {
    engine: Engine<T, R>,
    tag: PhantomData<fn() -> Tag>,
}

/// A pool made by [`Pool::from_fn`] from plain functions, under a name that fits a struct field.
///
/// ```
/// use spawnpool::FnPool;
///
/// struct Game { trails: FnPool<Vec<f32>> }
///
/// let game = Game { trails: FnPool::from_fn(Vec::new, Vec::clear, 8).with_limit(32) };
/// assert_eq!(game.trails.idle_len(), 8);
/// ```
pub type FnPool<T, Tag = T> = Pool<T, FnRecipe<T>, Tag>;

/// A pool's numbers, from [`Pool::stats`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Objects in use.
    pub live: usize,
    /// Objects waiting to be reused.
    pub idle: usize,
    /// The most that were ever live at once: how many to prewarm.
    pub peak: usize,
    /// How many times an acquire found nothing idle and built an object.
    pub grown: u64,
}

impl<T, R: Recipe<T>, Tag> Pool<T, R, Tag> {
    fn from_engine(engine: Engine<T, R>) -> Self {
        Self { engine, tag: PhantomData }
    }

    #[inline]
    pub(crate) fn store(&self) -> &PoolStore<T> {
        &self.engine.store
    }

    #[inline]
    pub(crate) fn store_mut(&mut self) -> &mut PoolStore<T> {
        &mut self.engine.store
    }

    /// How many objects are built and waiting. O(1).
    #[inline]
    pub fn idle_len(&self) -> usize {
        self.store().slots().idle_len()
    }

    /// How many objects are built, live or idle. O(1).
    #[inline]
    pub fn capacity(&self) -> usize {
        self.store().slots().usable_len()
    }

    /// The most objects the pool may have: [`MAX_SLOTS`](crate::MAX_SLOTS) unless set. O(1).
    pub fn limit(&self) -> usize {
        self.engine.books.limit
    }

    /// The pool's numbers since it was made or rebuilt. O(1).
    pub fn stats(&self) -> Stats {
        let books = &self.engine.books;
        Stats { live: self.len(), idle: self.idle_len(), peak: books.peak, grown: books.grown }
    }

    /// The recipe, with any state it keeps. O(1).
    pub fn recipe(&self) -> &R {
        &self.engine.recipe
    }

    /// Which kind a live object is: its prefab's position in the mix. O(1).
    pub fn kind(&self, handle: Handle<Tag>) -> Option<usize> {
        self.contains_key(handle).then(|| self.engine.books.mix.kind_in(handle.index()))
    }

    /// The original that a live object was cloned from. O(1).
    pub fn prefab_of(&self, handle: Handle<Tag>) -> Option<&T>
    where
        R: AsRef<[T]>,
    {
        self.recipe().as_ref().get(self.kind(handle)?)
    }

    shared_api!();

    /// Panics if the internal state is inconsistent. For tests and fuzzing. O(capacity).
    #[doc(hidden)]
    pub fn check_invariants(&self) {
        self.store().check_invariants();
        self.engine.books.check_invariants(self.store().slots());
    }
}

shared_impls!([T, R: Recipe<T>, Tag] Pool<T, R, Tag>);

/// An empty pool whose prefab is `T::default()`.
impl<T: Clone + Default, Tag> Default for Pool<T, Prefab<T>, Tag> {
    fn default() -> Self {
        Pool::from_prefab(T::default(), 0).with_tag()
    }
}

/// A clone has the same objects, idle ones too, and issues the same handles. O(capacity).
///
/// Lives are copied, not started or ended, so no hook runs; but a clone is a pool like any other,
/// and runs the release hook on its own live objects when it is dropped.
///
/// `clone_from` allocates nothing once
/// the target has been as large as the source, so it suits rollback snapshots. If a `Clone` or
/// `Drop` panics in it, the target is left with no objects.
impl<T: Clone, R: Recipe<T> + Clone, Tag> Clone for Pool<T, R, Tag> {
    fn clone(&self) -> Self {
        Self::from_engine(self.engine.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.engine.clone_from(&source.engine);
    }
}
