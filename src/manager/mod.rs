mod acquire;
mod error;
mod handle;
mod objects;
mod release;
mod table;

use alloc::string::String;
use core::fmt;
use core::hash::{Hash, Hasher};

pub use error::{InstantiateError, ManagerError};
pub use handle::{PoolHandle, PoolId, PoolKey};
pub use table::StatsTable;

use crate::named::{Named, NamedArena};
use crate::pool::Pool;
use crate::recipe::{Prefab, Recipe};

/// How many objects `register` and `instantiate` build for a new pool.
const DEFAULT_PREWARM: usize = 5;

/// Pools found by name or [`PoolId`], behind one handle type that knows its pool.
///
/// | Task | Methods |
/// |---|---|
/// | Create | [`new`](Self::new), `default` |
/// | Add, replace or remove pools | [`register`](Self::register), [`register_pool`](Self::register_pool), [`rebuild`](Self::rebuild), [`remove`](Self::remove), [`clear`](Self::clear) |
/// | Find a pool | [`id`](Self::id), [`name`](Self::name), [`pool`](Self::pool), [`pool_mut`](Self::pool_mut), [`pools`](Self::pools), [`pools_mut`](Self::pools_mut), [`disjoint_pools_mut`](Self::disjoint_pools_mut), [`prefab`](Self::prefab) |
/// | Spawn | [`acquire`](Self::acquire), [`acquire_next`](Self::acquire_next), [`acquire_kind`](Self::acquire_kind), `acquire_random` (`rand` feature), [`acquire_random_with`](Self::acquire_random_with), [`instantiate`](Self::instantiate) |
/// | Look up | [`get`](Self::get), [`get_mut`](Self::get_mut), `pools[handle]`, [`contains_key`](Self::contains_key), [`get_pair_mut`](Self::get_pair_mut) |
/// | Visit | [`iter`](Self::iter), [`iter_mut`](Self::iter_mut), [`values`](Self::values), [`values_mut`](Self::values_mut); in one pool, [`iter_in`](Self::iter_in), [`iter_mut_in`](Self::iter_mut_in) |
/// | Despawn | [`release`](Self::release), [`retain`](Self::retain), [`recall_all`](Self::recall_all), [`recall_with`](Self::recall_with); in one pool, [`retain_in`](Self::retain_in), [`recall`](Self::recall) |
/// | Despawn later | [`release_after`](Self::release_after), [`cancel_release`](Self::cancel_release), [`tick`](Self::tick), [`tick_by`](Self::tick_by), [`tick_with`](Self::tick_with) |
/// | Count | [`len`](Self::len), [`is_empty`](Self::is_empty), [`stats`](Self::stats) |
/// | Visit in parallel (`rayon` feature) | `par_iter`, `par_values` and their `_mut` forms |
///
/// ```
/// use spawnpool::PoolManager;
///
/// let mut pools = PoolManager::new();
/// let bats = pools.register("cave/bat", 10)?;
/// pools.register("crypt/bat", 25)?;
///
/// let (weak, _) = pools.acquire(bats)?;
/// let (_, health) = pools.acquire("crypt/bat")?;
/// assert_eq!(*health, 25);
/// assert!(pools.release(weak));
/// assert_eq!(pools.recall_all(), 1);
/// # Ok::<(), spawnpool::ManagerError>(())
/// ```
///
/// Names are compared whole, byte for byte. Pools are visited in the order of their ids: the order
/// of registration, except that a new pool may take a removed one's place. In costs, finding a
/// pool is O(1), plus hashing the name if you pass one.
pub struct PoolManager<T, R: Recipe<T> = Prefab<T>> {
    pub(crate) entries: NamedArena<Entry<T, R>, PoolId>,
}

pub(crate) struct Entry<T, R: Recipe<T>> {
    pub(crate) name: String,
    pub(crate) pool: Pool<T, R>,
}

impl<T, R: Recipe<T>> Named for Entry<T, R> {
    type Name<'a>
        = &'a str
    where
        Self: 'a;

    #[inline]
    fn name(&self) -> &str {
        &self.name
    }
}

impl<T: Clone> PoolManager<T> {
    /// An empty manager for pools of plain prefabs. For any other recipe, use `default`. O(1).
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a pool of clones of `prefab`, and builds 5 of them now. O(1), amortised.
    ///
    /// ```
    /// let mut pools = spawnpool::PoolManager::new();
    /// let bats = pools.register("bat", 10)?;
    /// assert_eq!(*pools.acquire(bats)?.1, 10);
    /// assert!(pools.register("bat", 25).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the name is taken, or there is no memory.
    pub fn register(&mut self, name: impl Into<String>, prefab: T) -> Result<PoolId, ManagerError> {
        self.register_recipe(name.into(), Prefab::new(prefab))
    }
}

impl<T, R: Recipe<T>> PoolManager<T, R> {
    fn register_recipe(&mut self, name: String, recipe: R) -> Result<PoolId, ManagerError> {
        let pool =
            Pool::try_from_recipe(recipe, DEFAULT_PREWARM).map_err(ManagerError::Capacity)?;
        self.register_pool(name, pool)
    }

    /// Adds a ready-made pool, with its own size, limit and recipe. O(1), amortised.
    ///
    /// ```
    /// use spawnpool::{Pool, PoolManager};
    ///
    /// let mut pools = PoolManager::new();
    /// pools.register_pool("decal", Pool::from_prefab(1.0, 200).with_recycling(200))?;
    /// assert_eq!(pools.pool("decal")?.limit(), 200);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the name is taken, or there is no memory. The pool is then dropped.
    pub fn register_pool(
        &mut self,
        name: impl Into<String>,
        pool: Pool<T, R>,
    ) -> Result<PoolId, ManagerError> {
        let name = name.into();
        if self.id(&name).is_some() {
            // First, because Rust leaks a return value if dropping a local panics.
            drop(pool);
            return Err(ManagerError::DuplicateName(name));
        }
        self.entries.try_reserve(1).map_err(ManagerError::Capacity)?;
        Ok(PoolId(self.entries.insert(Entry { name, pool })))
    }

    /// The id of the pool with this name. Keep it, to spare later calls from hashing the name.
    /// O(1).
    ///
    /// ```
    /// let mut pools = spawnpool::PoolManager::new();
    /// let bats = pools.register("bat", 10)?;
    /// assert_eq!((pools.id("bat"), pools.id("Bat")), (Some(bats), None));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn id(&self, name: &str) -> Option<PoolId> {
        self.entries.find(name).map(PoolId)
    }

    /// The name of the pool with this id. O(1).
    #[inline]
    pub fn name(&self, id: PoolId) -> Option<&str> {
        self.entries.get(id.0).map(|entry| entry.name.as_str())
    }

    /// The original that a pool clones, or that of kind 0 in a mix. `None` if there is no such
    /// pool. O(1).
    ///
    /// ```
    /// let mut health = spawnpool::PoolManager::new();
    /// health.register("bat", 10)?;
    /// let (bat, points) = health.acquire("bat")?;
    /// *points -= 4;
    /// assert_eq!(health.prefab(bat.pool()), Some(&10)); // full health
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn prefab<'k>(&self, pool: impl Into<PoolKey<'k>>) -> Option<&T>
    where
        R: AsRef<[T]>,
    {
        self.pool(pool).ok()?.recipe().as_ref().first()
    }

    /// One pool, to call its own methods. O(1).
    ///
    /// ```
    /// let mut pools = spawnpool::PoolManager::new();
    /// pools.register("bat", 10)?;
    /// pools.acquire("bat")?;
    /// assert_eq!(pools.pool("bat")?.len(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such pool.
    #[inline]
    pub fn pool<'k>(&self, pool: impl Into<PoolKey<'k>>) -> Result<&Pool<T, R>, ManagerError> {
        self.entry(pool.into()).map(|(_, entry)| &entry.pool)
    }

    /// One pool, to call its own methods. [`PoolId::handle`] turns the handles that they return
    /// into the manager's. O(1).
    ///
    /// To replace the pool, call [`rebuild`](Self::rebuild). A pool assigned with `=` does not know
    /// the old handles, so one of them may name a new object.
    ///
    /// ```
    /// let mut pools = spawnpool::PoolManager::new();
    /// pools.register("spark", 0.0)?;
    /// pools.pool_mut("spark")?.acquire_many(100, |_, speed| *speed = 2.5)?;
    /// assert_eq!(pools.len(), 100);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such pool.
    #[inline]
    pub fn pool_mut<'k>(
        &mut self,
        pool: impl Into<PoolKey<'k>>,
    ) -> Result<&mut Pool<T, R>, ManagerError> {
        self.entry_mut(pool.into()).map(|(_, entry)| &mut entry.pool)
    }

    /// Every pool, with its id and name. O(pools).
    ///
    /// ```
    /// let mut pools = spawnpool::PoolManager::new();
    /// pools.register("bat", 10)?;
    /// pools.register("imp", 20)?;
    /// pools.acquire("imp")?;
    /// let counts = pools.pools().map(|(_, name, pool)| (name, pool.len()));
    /// assert!(counts.eq([("bat", 0), ("imp", 1)]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn pools(
        &self,
    ) -> impl DoubleEndedIterator<Item = (PoolId, &str, &Pool<T, R>)> + ExactSizeIterator + Clone
    {
        self.entries.iter().map(|(id, entry)| (PoolId(id), entry.name.as_str(), &entry.pool))
    }

    /// Like [`pools`](Self::pools), with mutable pools. O(pools).
    ///
    /// ```
    /// let mut pools = spawnpool::PoolManager::new();
    /// pools.register("fx/spark", 0)?;
    /// for (_id, name, pool) in pools.pools_mut() {
    ///     pool.trim(if name.starts_with("fx/") { 2 } else { 16 });
    /// }
    /// assert_eq!(pools.pool("fx/spark")?.capacity(), 2);
    /// # Ok::<(), spawnpool::ManagerError>(())
    /// ```
    #[inline]
    pub fn pools_mut(
        &mut self,
    ) -> impl DoubleEndedIterator<Item = (PoolId, &str, &mut Pool<T, R>)> + ExactSizeIterator {
        self.entries
            .iter_mut()
            .map(|(id, entry)| (PoolId(id), entry.name.as_str(), &mut entry.pool))
    }

    /// Takes a pool out. Its id and every manager handle into it go stale for good. O(1).
    ///
    /// No life ends and no hook runs: the live objects leave with the pool. To end their lives,
    /// call [`recall_all`](Pool::recall_all) on it.
    ///
    /// ```
    /// let mut pools = spawnpool::PoolManager::new();
    /// pools.register("bat", 10)?;
    /// let (bat, _) = pools.acquire("bat")?;
    /// assert_eq!(pools.remove("bat")?.recall_all(), 1);
    /// assert!(pools.get(bat).is_none());
    /// # Ok::<(), spawnpool::ManagerError>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such pool.
    pub fn remove<'k>(&mut self, pool: impl Into<PoolKey<'k>>) -> Result<Pool<T, R>, ManagerError> {
        let key = pool.into();
        let id = self.resolve(key);
        let entry = self.entries.remove(id.0).ok_or_else(|| unknown(key))?;
        Ok(entry.pool)
    }

    /// Releases every live object, which runs the release hooks, and then drops every pool. All ids
    /// and handles go stale for good. O(objects).
    ///
    /// ```
    /// let mut pools = spawnpool::PoolManager::new();
    /// let old_bats = pools.register("bat", 10)?;
    /// pools.clear();
    /// pools.register("bat", 25)?;
    /// assert!(pools.acquire(old_bats).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn clear(&mut self) {
        self.recall_all();
        self.entries.clear();
    }

    /// An unknown name gives the id of no pool.
    #[inline(always)]
    fn resolve(&self, key: PoolKey<'_>) -> PoolId {
        match key {
            PoolKey::Name(name) => self.id(name).unwrap_or_default(),
            PoolKey::Id(id) => id,
        }
    }

    #[inline]
    fn entry(&self, key: PoolKey<'_>) -> Result<(PoolId, &Entry<T, R>), ManagerError> {
        let id = self.resolve(key);
        Ok((id, self.entries.get(id.0).ok_or_else(|| unknown(key))?))
    }

    #[inline(always)]
    fn entry_mut(&mut self, key: PoolKey<'_>) -> Result<(PoolId, &mut Entry<T, R>), ManagerError> {
        let id = self.resolve(key);
        Ok((id, self.entries.get_mut(id.0).ok_or_else(|| unknown(key))?))
    }

    /// Panics if the internal state is inconsistent. For tests and fuzzing. O(capacity).
    #[doc(hidden)]
    pub fn check_invariants(&self) {
        self.entries.check_invariants();
        self.entries.values().for_each(|entry| entry.pool.check_invariants());
    }
}

/// Errors are built inline around this call, so that a caller's `Result` stays in registers.
#[cold]
fn owned(name: &str) -> String {
    name.into()
}

#[inline(always)]
fn unknown(key: PoolKey<'_>) -> ManagerError {
    match key {
        PoolKey::Name(name) => ManagerError::UnknownName(owned(name)),
        PoolKey::Id(id) => ManagerError::UnknownId(id),
    }
}

impl<T, R: Recipe<T>> Default for PoolManager<T, R> {
    fn default() -> Self {
        Self { entries: NamedArena::new() }
    }
}

/// Clones every pool as [`Pool`] does; ids and handles carry over. No hook runs. If a `Clone` or
/// `Drop` panics in `clone_from`, the target is left with no pools.
impl<T: Clone, R: Recipe<T> + Clone> Clone for PoolManager<T, R> {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.entries.clone_from(&source.entries);
    }
}

impl<T: Clone, R: Recipe<T> + Clone> Clone for Entry<T, R> {
    fn clone(&self) -> Self {
        Self { name: self.name.clone(), pool: self.pool.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.name.clone_from(&source.name);
        self.pool.clone_from(&source.pool);
    }
}

/// Two are equal if they have the same live handles with equal objects. Names do not count.
impl<T: PartialEq, R: Recipe<T>> PartialEq for PoolManager<T, R> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<T: Eq, R: Recipe<T>> Eq for PoolManager<T, R> {}

/// Hashes the live handles and objects, as portably as [`Pool`] does.
impl<T: Hash, R: Recipe<T>> Hash for PoolManager<T, R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.len() as u64);
        self.iter().for_each(|entry| entry.hash(state));
    }
}

/// Prints each pool's live objects under its name.
impl<T: fmt::Debug, R: Recipe<T>> fmt::Debug for PoolManager<T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.pools().map(|(_, name, pool)| (name, pool))).finish()
    }
}
