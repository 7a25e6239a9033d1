//! Serde for scene caches and their keys.

use alloc::format;
use alloc::vec::Vec;
use core::fmt;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::envelope::{self, Envelope};
use crate::error::CapacityError;
use crate::record::LoadError;
use crate::record::{List, Streamed, Text};
use crate::scene::{SceneCache, SceneKey};

/// Stands for any capacity from here up. No cache can fill it, and unlike `usize::MAX` it fits in
/// TOML, in a double and on every target.
const UNLIMITED: u32 = u32::MAX;

#[derive(Serialize, Deserialize)]
#[serde(rename = "SceneKey")]
struct KeyRecord<Base, Parts> {
    base: Base,
    parts: Parts,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Entry")]
struct EntryRecord<Key, S> {
    key: Key,
    scene: S,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "SceneCache")]
struct CacheRecord<Entries> {
    capacity: u32,
    /// An active scene is always the most recently used, so a flag names it without a null.
    last_is_active: bool,
    /// Least recently used first.
    scenes: Entries,
}

type ParsedCache<S> = CacheRecord<List<EntryRecord<SceneKey, S>>>;

/// A [`SceneCache`]'s save, parsed but not yet checked.
///
/// It holds each scene with its key, their order, the capacity, and which scene was active. A
/// pending switch is not saved, and a capacity from 2^32 - 1 up loads as `usize::MAX`. Loading
/// fires no event: call [`SceneCache::resume`] to enable the scene that was active.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct SavedScenes<S>(Envelope<ParsedCache<S>, ParsedCache<S>>);

impl<S> SavedScenes<S> {
    /// Checks the save and builds the cache. O(scenes).
    ///
    /// # Errors
    /// If the save has an unknown format version or contradicts itself, or there is no memory.
    pub fn restore(self) -> Result<SceneCache<S>, LoadError> {
        self.restore_map(|_, scene| Ok(scene))
    }

    /// Like [`restore`](Self::restore), where `build` makes each scene from what it saved. For
    /// scenes that hold closures, textures or anything else that a save cannot.
    ///
    /// ```
    /// use spawnpool::save::{LoadError, SavedScenes};
    /// use spawnpool::{Scene, SceneCache};
    ///
    /// #[derive(serde::Serialize)]
    /// struct Level { coins: u32, #[serde(skip)] texture: String }
    /// impl Scene for Level {}
    /// #[derive(serde::Deserialize)]
    /// struct SavedLevel { coins: u32 }
    ///
    /// let mut scenes = SceneCache::new(2);
    /// scenes.insert("cave", Level { coins: 9, texture: "cave.png".into() })?;
    ///
    /// let bytes = postcard::to_allocvec(&scenes)?;
    /// let saved: SavedScenes<SavedLevel> = postcard::from_bytes(&bytes)?;
    /// let loaded = saved.restore_map(|key, SavedLevel { coins }| {
    ///     Ok::<_, LoadError>(Level { coins, texture: format!("{}.png", key.base()) })
    /// })?;
    /// assert_eq!(loaded.get("cave").unwrap().texture, "cave.png");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`restore`](Self::restore), or the first error from `build`. The scenes built by then are
    /// dropped, with no event.
    pub fn restore_map<T, E: From<LoadError>>(
        self,
        mut build: impl FnMut(&SceneKey, S) -> Result<T, E>,
    ) -> Result<SceneCache<T>, E> {
        let record = self.0.open()?;
        let mut cache = SceneCache::new(record.checked_capacity()?);
        for EntryRecord { key, scene } in record.scenes.0 {
            if cache.contains(&key) {
                return Err(LoadError::Corrupt(format!("two scenes have the key {key:?}")).into());
            }
            let scene = build(&key, scene)?;
            cache.push_saved(key, scene).map_err(LoadError::Capacity)?;
        }
        if record.last_is_active {
            cache.suspend_most_recent();
        }
        Ok(cache)
    }
}

impl<S> ParsedCache<S> {
    /// The capacity, if the other fields agree with it and with each other.
    fn checked_capacity(&self) -> Result<usize, LoadError> {
        let capacity = if self.capacity == UNLIMITED { usize::MAX } else { self.capacity as usize };
        Err(LoadError::Corrupt(match self.scenes.len() {
            _ if capacity == 0 => "the scene cache's capacity is 0".into(),
            len if len > capacity => format!("there are {len} scenes for a capacity of {capacity}"),
            0 if self.last_is_active => "a scene is active, but there are no scenes".into(),
            _ => return Ok(capacity),
        }))
    }
}

impl<S> fmt::Debug for SavedScenes<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SavedScenes")
    }
}

/// Fires no event. [`SavedScenes`] says what is saved.
impl<S: Serialize> Serialize for SceneCache<S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let elements = || self.iter().map(|(key, scene)| EntryRecord { key, scene });
        let record = CacheRecord {
            capacity: self.capacity().try_into().unwrap_or(UNLIMITED),
            last_is_active: self.active_key().or(self.suspended_key()).is_some(),
            scenes: Streamed { len: self.len(), elements },
        };
        envelope::serialize(&record, serializer)
    }
}

/// Fires no event. Call [`SceneCache::resume`] to enable the scene that was active.
impl<'de, S: Deserialize<'de>> Deserialize<'de> for SceneCache<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedScenes::deserialize(deserializer)?.restore().map_err(D::Error::custom)
    }
}

/// As a struct of `base` and `parts`.
impl Serialize for SceneKey {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        KeyRecord { base: self.base(), parts: self.parts() }.serialize(serializer)
    }
}

/// The parts may come in any order, as in [`SceneKey::merged`].
impl<'de> Deserialize<'de> for SceneKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let KeyRecord::<Text, List<Text>> { base, parts } = KeyRecord::deserialize(deserializer)?;
        let mut names = Vec::new();
        let reserved = names.try_reserve_exact(parts.len());
        reserved.map_err(|_| D::Error::custom(CapacityError::OutOfMemory))?;
        names.extend(parts.0.into_iter().map(|part| part.0));
        Ok(Self::from_parts(base.0, names))
    }
}
