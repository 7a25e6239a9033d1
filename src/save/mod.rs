//! Exact saves, with the `serde` feature.
//!
//! [`Arena`], [`Pool`], [`PoolManager`], [`SecondaryMap`] and [`SceneCache`](crate::SceneCache)
//! implement `Serialize` and `Deserialize`, in O(capacity). A loaded container goes on as the
//! original does: it issues the same handles, makes the same random picks from the same generator,
//! and refuses the same stale handles. Saving changes nothing, and neither saving nor loading runs
//! a hook.
//!
//! ```
//! use spawnpool::Arena;
//!
//! let mut arena: Arena<u32> = (0..9).collect();
//! arena.retain(|_, n| *n % 3 != 0);
//! let mut loaded: Arena<u32> = serde_json::from_str(&serde_json::to_string(&arena)?)?;
//! assert_eq!(loaded.insert(9), arena.insert(9));
//! # Ok::<(), serde_json::Error>(())
//! ```
//!
//! A prefab pool saves only its live objects, and a load builds the idle ones again. Other recipes
//! may leave state in an idle object, so theirs are saved: see
//! [`Recipe::RESET_OVERWRITES`]. An empty buffer loads without its spare capacity.
//!
//! The `Saved*` types load the same bytes in two steps: parse, then `restore`. Use them to supply
//! a recipe made of closures, or to get a [`LoadError`] from a format that discards error
//! messages, as postcard does. docs/save-format.md describes the bytes.

mod envelope;
mod handles;
mod recipes;
mod records;
mod scenes;
mod unit;

use core::fmt;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use envelope::Envelope;
use records::{AnyManager, ParsedArena, ParsedArenaV1, ParsedManagerV1, ParsedPool, ParsedPoolV1};
pub use scenes::SavedScenes;

use crate::arena::Arena;
use crate::handle::Handle;
use crate::manager::PoolManager;
use crate::pool::Pool;
use crate::recipe::Recipe;
pub use crate::record::{FORMAT_VERSION, LoadError};
use crate::secondary::SecondaryMap;

/// An [`Arena`]'s save, parsed but not yet checked.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct SavedArena<T>(Envelope<ParsedArenaV1<T>, ParsedArena<T>>);

impl<T> SavedArena<T> {
    /// Checks the save and builds the arena. O(capacity).
    ///
    /// ```
    /// use spawnpool::{Arena, save::SavedArena};
    ///
    /// let mut scores = Arena::new();
    /// let best = scores.insert(120_u32);
    /// let saved: SavedArena<u32> = postcard::from_bytes(&postcard::to_allocvec(&scores)?)?;
    /// let loaded: Arena<u32> = saved.restore()?;
    /// assert_eq!(loaded[best], 120);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the save has another format version or contradicts itself, or there is no memory.
    pub fn restore<Tag>(self) -> Result<Arena<T, Tag>, LoadError> {
        self.0.open()?.restore(Ok)
    }
}

/// A [`SecondaryMap`]'s save, parsed but not yet checked.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct SavedSecondaryMap<V>(SavedArena<V>);

impl<V> SavedSecondaryMap<V> {
    /// Checks the save and builds the table, whose capacity ends at its last entry. O(capacity).
    ///
    /// ```
    /// use spawnpool::{Arena, SecondaryMap, save::SavedSecondaryMap};
    ///
    /// let bat = Arena::new().insert("bat");
    /// let poison: SecondaryMap<_, u32> = [(bat, 3)].into_iter().collect();
    /// let bytes = postcard::to_allocvec(&poison)?;
    /// let saved: SavedSecondaryMap<u32> = postcard::from_bytes(&bytes)?;
    /// assert_eq!(saved.restore()?[bat], 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`SavedArena::restore`].
    pub fn restore<Tag>(self) -> Result<SecondaryMap<Handle<Tag>, V>, LoadError> {
        self.0.0.open()?.restore_table()
    }
}

/// A [`Pool`]'s save, parsed but not yet checked.
///
/// `S` is what the recipe saved: `()` for closures, [`Prefab<T>`](crate::Prefab) for prefabs, with
/// or without hooks, and your own recipe's serialised form.
///
/// ```
/// use spawnpool::Pool;
/// use spawnpool::recipe::FromFn;
/// use spawnpool::save::SavedPool;
///
/// let recipe = FromFn::new(Vec::<u8>::new, Vec::clear);
/// let mut pool = Pool::from_recipe(recipe, 4);
/// let (handle, bytes) = pool.acquire()?;
/// bytes.push(7);
///
/// let saved: SavedPool<Vec<u8>> = postcard::from_bytes(&postcard::to_allocvec(&pool)?)?;
/// assert_eq!(saved.restore(|()| recipe)?[handle], [7]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Deserialize)]
#[serde(transparent)]
pub struct SavedPool<T, S = ()>(Envelope<ParsedPoolV1<T, S>, ParsedPool<T, S>>);

impl<T, S> SavedPool<T, S> {
    /// Checks the save and builds the pool. `recipe` gets the saved recipe and returns the one to
    /// use, so it can add hooks or swap in newer prefabs. Live objects stay as they were saved.
    /// O(capacity).
    ///
    /// ```
    /// use spawnpool::{Pool, Prefab, save::SavedPool};
    ///
    /// let mut health = Pool::from_prefab(10, 4);
    /// let (veteran, _) = health.acquire()?;
    /// let save = serde_json::to_string(&health)?;
    ///
    /// let saved: SavedPool<u32, Prefab<u32>> = serde_json::from_str(&save)?;
    /// let mut loaded = saved.restore(|_old| Prefab::new(25))?;
    /// assert_eq!((loaded[veteran], *loaded.acquire()?.1), (10, 25));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the save has another format version, contradicts itself or has kinds that the recipe
    /// lacks, or there is no memory.
    pub fn restore<R: Recipe<T>>(
        self,
        recipe: impl FnOnce(S) -> R,
    ) -> Result<Pool<T, R>, LoadError> {
        self.0.open()?.restore(recipe)
    }
}

/// A [`PoolManager`]'s save, parsed but not yet checked. `S` is as in [`SavedPool`].
#[derive(Deserialize)]
#[serde(transparent)]
pub struct SavedManager<T, S = ()>(Envelope<ParsedManagerV1<T, S>, AnyManager<T, S>>);

impl<T, S> SavedManager<T, S> {
    /// Checks the save and builds the manager. `recipe` gets each pool's name and saved recipe, and
    /// returns the recipe to use. O(capacity).
    ///
    /// ```
    /// use spawnpool::{PoolManager, Prefab, save::SavedManager};
    ///
    /// let mut pools = PoolManager::new();
    /// pools.register("bat", 10)?;
    /// let save = serde_json::to_string(&pools)?;
    ///
    /// let saved: SavedManager<u32, Prefab<u32>> = serde_json::from_str(&save)?;
    /// let patch = |name: &str, old| if name == "bat" { Prefab::new(25) } else { old };
    /// let mut loaded = saved.restore(patch)?;
    /// assert_eq!(*loaded.acquire("bat")?.1, 25);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`SavedPool::restore`], or if two pools share a name.
    pub fn restore<R: Recipe<T>>(
        self,
        recipe: impl FnMut(&str, S) -> R,
    ) -> Result<PoolManager<T, R>, LoadError> {
        self.0.open()?.restore(recipe)
    }
}

impl<T> fmt::Debug for SavedArena<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SavedArena")
    }
}

impl<V> fmt::Debug for SavedSecondaryMap<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SavedSecondaryMap")
    }
}

impl<T, S> fmt::Debug for SavedPool<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SavedPool")
    }
}

impl<T, S> fmt::Debug for SavedManager<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SavedManager")
    }
}

impl<T: Serialize, Tag> Serialize for Arena<T, Tag> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        envelope::serialize(&records::of_arena(self, |value| value), serializer)
    }
}

impl<T: Serialize, R: Recipe<T> + Serialize, Tag> Serialize for Pool<T, R, Tag> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        envelope::serialize(&records::of_pool(self, serializer.is_human_readable()), serializer)
    }
}

impl<T: Serialize, R: Recipe<T> + Serialize> Serialize for PoolManager<T, R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        envelope::serialize(&records::of_manager(self, serializer.is_human_readable()), serializer)
    }
}

impl<'de, T: Deserialize<'de>, Tag> Deserialize<'de> for Arena<T, Tag> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedArena::deserialize(deserializer)?.restore().map_err(D::Error::custom)
    }
}

impl<'de, T: Deserialize<'de>, R: Recipe<T> + Deserialize<'de>, Tag> Deserialize<'de>
    for Pool<T, R, Tag>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let pool = SavedPool::<T, R>::deserialize(deserializer)?.restore(|recipe| recipe);
        pool.map(Pool::with_tag).map_err(D::Error::custom)
    }
}

impl<'de, T: Deserialize<'de>, R: Recipe<T> + Deserialize<'de>> Deserialize<'de>
    for PoolManager<T, R>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedManager::<T, R>::deserialize(deserializer)?
            .restore(|_, recipe| recipe)
            .map_err(D::Error::custom)
    }
}

impl<V: Serialize, Tag> Serialize for SecondaryMap<Handle<Tag>, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        envelope::serialize(&records::of_table(self), serializer)
    }
}

impl<'de, V: Deserialize<'de>, Tag> Deserialize<'de> for SecondaryMap<Handle<Tag>, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedSecondaryMap::deserialize(deserializer)?.restore().map_err(D::Error::custom)
    }
}
