mod acquire;
mod ages;
mod create;
mod kinds;
mod objects;
mod odds;
mod parts;
mod random;
#[cfg(feature = "serde")]
mod record;
mod release;
mod round_robin;
mod scoped;
mod timers;

use core::marker::PhantomData;

use parts::Parts;
#[cfg(feature = "serde")]
pub(crate) use record::{PartsRecord, PartsRecordV1};
pub use scoped::Scoped;
use scopeguard::{ScopeGuard, guard};

use crate::handle::Handle;
use crate::recipe::{FnRecipe, Prefab, Recipe};
use crate::shared_api::{checked_lookups, shared_api, shared_impls};
use crate::store::PoolStore;

/// Objects that stay built between uses, found by [`Handle`].
///
/// | Task | Methods |
/// |---|---|
/// | Create | [`from_prefab`](Self::from_prefab), [`from_prefabs`](Self::from_prefabs), [`from_fn`](Self::from_fn), [`from_recipe`](Self::from_recipe) |
/// | Configure | [`with_limit`](Self::with_limit), [`with_recycling`](Self::with_recycling), [`without_recycling`](Self::without_recycling), [`with_tag`](Self::with_tag) |
/// | Spawn | [`acquire`](Self::acquire), [`acquire_many`](Self::acquire_many), [`acquire_next`](Self::acquire_next), [`acquire_kind`](Self::acquire_kind), `acquire_random` (`rand` feature), [`acquire_random_with`](Self::acquire_random_with) |
/// | Borrow scratch objects | [`scoped`](Self::scoped), [`scoped_many`](Self::scoped_many) |
/// | Look up | [`get`](Self::get), [`get_mut`](Self::get_mut), `pool[handle]`, [`contains_key`](Self::contains_key), [`try_get`](Self::try_get), [`get_disjoint_mut`](Self::get_disjoint_mut), [`get_many`](Self::get_many), [`get_by_index`](Self::get_by_index) |
/// | Visit | [`iter`](Self::iter), [`values`](Self::values), [`runs`](Self::runs) and their `_mut` forms; [`keys`](Self::keys) |
/// | Spawn and despawn while visiting | [`cursor`](Self::cursor), [`step`](Self::step) |
/// | Despawn | [`release`](Self::release), [`release_many`](Self::release_many), [`retain`](Self::retain), [`recall_all`](Self::recall_all) |
/// | Despawn later | [`release_after`](Self::release_after), [`try_release_after`](Self::try_release_after), [`cancel_release`](Self::cancel_release), [`tick`](Self::tick), [`tick_by`](Self::tick_by) |
/// | See lives end | [`tick_with`](Self::tick_with), [`next_recycled`](Self::next_recycled), [`recall_with`](Self::recall_with) |
/// | Use a side table | [`join`](Self::join), [`join_mut`](Self::join_mut), [`join_table_mut`](Self::join_table_mut), [`join_both_mut`](Self::join_both_mut), [`prune`](Self::prune) |
/// | Read or change kinds and prefabs | [`kind`](Self::kind), [`weights`](Self::weights), [`set_weights`](Self::set_weights), [`prefab_of`](Self::prefab_of), [`prefab_mut`](Self::prefab_mut), [`recipe`](Self::recipe), [`recipe_mut`](Self::recipe_mut) |
/// | Build or destroy objects | [`prewarm`](Self::prewarm), [`trim`](Self::trim), [`clear`](Self::clear), [`rebuild`](Self::rebuild) |
/// | Count | [`len`](Self::len), [`is_empty`](Self::is_empty), [`idle_len`](Self::idle_len), [`capacity`](Self::capacity), [`limit`](Self::limit), [`stats`](Self::stats) |
/// | Visit in parallel (`rayon` feature) | `par_iter`, `par_values` and their `_mut` forms |
/// | Select by a mask (`bitvec` feature) | `live_bits`, `iter_masked`, `iter_masked_mut`, `recall_masked` |
///
/// The methods for looking up and visiting are the same as an [`Arena`](crate::Arena)'s, and their
/// examples use one.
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
/// A slot costs `size_of::<T>()` plus 4.26 bytes, and 4 more that are reserved for the random pick
/// and left untouched until then. After 2^30 lives a slot retires and its object moves to a fresh
/// one, which may allocate.
pub struct Pool<T, R: Recipe<T> = Prefab<T>, Tag = T> {
    pub(crate) store: PoolStore<T>,
    recipe: R,
    parts: Parts,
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
    /// How many objects are built and waiting. O(1).
    #[inline]
    pub fn idle_len(&self) -> usize {
        self.store.slots().idle_len()
    }

    /// How many objects are built, live or idle. O(1).
    ///
    /// ```
    /// let mut bullets = spawnpool::Pool::from_prefab("bullet", 8);
    /// bullets.acquire()?;
    /// assert_eq!((bullets.len(), bullets.idle_len(), bullets.capacity()), (1, 7, 8));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn capacity(&self) -> usize {
        self.store.slots().usable_len()
    }

    /// The most objects the pool may have: [`MAX_SLOTS`](crate::MAX_SLOTS) unless set. O(1).
    #[inline]
    pub fn limit(&self) -> usize {
        self.parts.limit
    }

    /// The pool's numbers since it was made or rebuilt. O(1).
    ///
    /// ```
    /// let mut bullets = spawnpool::Pool::from_prefab("bullet", 2);
    /// bullets.acquire_many(5, |_, _| {})?;
    /// bullets.recall_all();
    /// let stats = bullets.stats();
    /// assert_eq!((stats.peak, stats.grown), (5, 3)); // next time, build 5 at the start
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn stats(&self) -> Stats {
        let (peak, grown) = (self.parts.peak, self.parts.grown);
        Stats { live: self.len(), idle: self.idle_len(), peak, grown }
    }

    /// The recipe, with any state it keeps. O(1).
    pub fn recipe(&self) -> &R {
        &self.recipe
    }

    /// The recipe, to change for the lives that start from now on. The next acquire, or the next
    /// call of this, reads its weights again: in O(kinds), or in O(capacity) if a pool of one kind
    /// has become a mix. Objects of a kind that it no longer has are turned into other kinds as
    /// those run out, and until then no random pick takes them.
    ///
    /// ```
    /// use spawnpool::{Pool, Prefab};
    ///
    /// let mut enemies = Pool::from_prefab("bat", 4);
    /// *enemies.recipe_mut() = Prefab::weighted([("bat", 0), ("imp", 1)])?;
    /// assert_eq!(*enemies.acquire()?.1, "imp");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn recipe_mut(&mut self) -> &mut R {
        // Each change is read, as it is in a save made between two of them. If memory is short,
        // the next acquire says so.
        _ = self.read_weights();
        self.parts.edit().weights_unread = true;
        &mut self.recipe
    }

    shared_api!();
    checked_lookups!();

    /// Panics if the internal state is inconsistent. For tests and fuzzing. O(capacity).
    #[doc(hidden)]
    pub fn check_invariants(&self) {
        self.store.check_invariants(self.parts.reuse());
        self.parts.check_invariants(self.store.slots());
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
/// Cloning, `clone_from` and dropping neither start nor end a life, so they run no hook.
///
/// `clone_from` allocates nothing once the target has been as large as the source, so it suits
/// rollback snapshots. If a `Clone` or `Drop` panics in it, the target is left with no objects.
impl<T: Clone, R: Recipe<T> + Clone, Tag> Clone for Pool<T, R, Tag> {
    fn clone(&self) -> Self {
        let mut parts = Parts::new(self.parts.pooled);
        parts.edit().copy_from(&self.parts, self.store.storage());
        Self { store: self.store.clone(), recipe: self.recipe.clone(), parts, tag: PhantomData }
    }

    fn clone_from(&mut self, source: &Self) {
        // Half-copied objects match neither side's parts, so a panic destroys them.
        let mut this = guard(self, |this| {
            this.parts = this.parts.emptied(this.recipe.is_pooled());
            this.store.destroy_all();
        });
        this.recipe.clone_from(&source.recipe);
        this.store.clone_from(&source.store);
        this.parts.edit().copy_from(&source.parts, source.store.storage());
        ScopeGuard::into_inner(this);
    }
}
