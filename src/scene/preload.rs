//! Adding a scene to the cache without switching to it.

use core::error::Error;
use core::fmt;

use super::Scene;
use super::cache::SceneCache;
use super::key::{SceneKey, SceneName};
use super::lru::SceneId;

/// Why [`SceneCache::insert`] refused a scene, and the scene itself.
#[non_exhaustive]
pub enum PreloadError<S> {
    /// A scene with that name is cached. It stays, since the player may have changed it.
    AlreadyCached(S),
    /// The capacity is 1, and the active scene is never evicted for a preload.
    NoRoom(S),
}

impl<S> PreloadError<S> {
    /// The scene that was refused. It has had no event.
    ///
    /// ```
    /// # use spawnpool::{Scene, SceneCache};
    /// struct Level { coins: u32 }
    /// impl Scene for Level {}
    ///
    /// let mut scenes = SceneCache::new(2);
    /// scenes.insert("cave", Level { coins: 5 })?;
    /// let refused = scenes.insert("cave", Level { coins: 9 }).err().unwrap();
    /// assert_eq!(refused.into_scene().coins, 9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn into_scene(self) -> S {
        let (Self::AlreadyCached(scene) | Self::NoRoom(scene)) = self;
        scene
    }
}

impl<S> fmt::Debug for PreloadError<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::AlreadyCached(_) => "AlreadyCached(..)",
            Self::NoRoom(_) => "NoRoom(..)",
        })
    }
}

impl<S> fmt::Display for PreloadError<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::AlreadyCached(_) => "a scene with that name is already cached",
            Self::NoRoom(_) => "the cache has room only for its active scene",
        })
    }
}

impl<S> Error for PreloadError<S> {}

impl<S> SceneCache<S> {
    /// [`preload`](Self::preload) with a context, which the loader gets too.
    ///
    /// # Errors
    /// Passes on the loader's error, with nothing changed.
    pub fn preload_with<C, E>(
        &mut self,
        name: &str,
        context: &mut C,
        load: impl FnOnce(&str, &mut C) -> Result<S, E>,
    ) -> Result<bool, E>
    where
        S: Scene<C>,
    {
        self.preload_named(name.into(), context, |context| load(name, context))
    }

    /// [`preload_merged`](Self::preload_merged) with a context, which the loader gets too.
    ///
    /// # Errors
    /// Passes on the loader's first error, with nothing changed.
    pub fn preload_merged_with<C, E>(
        &mut self,
        key: &SceneKey,
        context: &mut C,
        mut load: impl FnMut(&str, &mut C) -> Result<S, E>,
        merge: impl FnMut(&mut S, S),
    ) -> Result<bool, E>
    where
        S: Scene<C>,
    {
        self.preload_named(key.into(), context, |context| {
            key.load(|name| load(name, context), merge)
        })
    }

    /// [`insert`](Self::insert) with a context.
    ///
    /// # Errors
    /// Hands the scene back, with nothing changed, if the name is cached already or the active
    /// scene fills the cache.
    pub fn insert_with<'k, C>(
        &mut self,
        name: impl Into<SceneName<'k>>,
        scene: S,
        context: &mut C,
    ) -> Result<&mut S, PreloadError<S>>
    where
        S: Scene<C>,
    {
        let name = name.into();
        if self.contains(name) {
            return Err(PreloadError::AlreadyCached(scene));
        }
        if !self.can_preload() {
            return Err(PreloadError::NoRoom(scene));
        }
        let id = self.admit(name.to_key(), scene, context);
        self.mark_recent(id);
        Ok(self.scenes.scene_mut(id))
    }

    fn preload_named<C, E>(
        &mut self,
        name: SceneName<'_>,
        context: &mut C,
        load: impl FnOnce(&mut C) -> Result<S, E>,
    ) -> Result<bool, E>
    where
        S: Scene<C>,
    {
        let id = match self.scenes.find(name) {
            Some(cached) => cached,
            None if self.can_preload() => {
                let scene = load(context)?;
                self.admit(name.to_key(), scene, context)
            }
            None => return Ok(false),
        };
        self.mark_recent(id);
        Ok(true)
    }

    fn can_preload(&self) -> bool {
        self.capacity > 1 || self.current.is_none()
    }

    /// Makes a scene the most recently used, apart from the current one.
    fn mark_recent(&mut self, id: SceneId) {
        self.scenes.touch(id);
        if let Some(current) = self.current_id() {
            self.scenes.touch(current);
        }
    }
}
