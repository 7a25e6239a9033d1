//! The cache's methods for scenes whose events need no context.

use super::Scene;
use super::cache::SceneCache;
use super::key::{SceneKey, SceneName};
use super::preload::PreloadError;
use super::ticket::{Superseded, SwitchTicket};

impl<S: Scene> SceneCache<S> {
    /// Makes the scene called `name` active, calling `load` only if it is not cached. Switching to
    /// the active scene does nothing. O(1), and it allocates nothing for a cached scene.
    ///
    /// ```
    /// # use spawnpool::{Scene, SceneCache};
    /// # struct Level;
    /// # impl Scene for Level {}
    /// let load = |name: &str| if name == "cave" { Ok(Level) } else { Err("no such level") };
    ///
    /// let mut scenes = SceneCache::new(2);
    /// scenes.switch_to("cave", load)?;
    /// assert!(scenes.switch_to("moon", load).is_err());
    /// assert_eq!(scenes.active_key().unwrap().base(), "cave");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Passes on the loader's error. The active scene stays active, and no event fires.
    pub fn switch_to<E>(
        &mut self,
        name: &str,
        load: impl FnOnce(&str) -> Result<S, E>,
    ) -> Result<&mut S, E> {
        self.without_context().switch_to_with(name, &mut (), |name, ()| load(name))
    }

    /// Like [`switch_to`](Self::switch_to), for a base and sub-scenes cached as one. Each is
    /// loaded, and `merge(base, part)` joins them. O(parts).
    ///
    /// ```
    /// use spawnpool::{Scene, SceneCache, SceneKey};
    ///
    /// struct Layers(Vec<String>);
    /// impl Scene for Layers {}
    /// let load = |name: &str| Ok::<_, std::io::Error>(Layers(vec![name.into()]));
    ///
    /// let mut scenes = SceneCache::new(4);
    /// let key = SceneKey::merged("field", ["hud", "map"]);
    /// let field = scenes.switch_to_merged(&key, load, |base, part| base.0.extend(part.0))?;
    /// assert_eq!(field.0, ["field", "hud", "map"]);
    /// assert!(scenes.contains(&key) && !scenes.contains("field"));
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    /// Passes on the loader's first error. The active scene stays active, and no event fires.
    pub fn switch_to_merged<E>(
        &mut self,
        key: &SceneKey,
        mut load: impl FnMut(&str) -> Result<S, E>,
        merge: impl FnMut(&mut S, S),
    ) -> Result<&mut S, E> {
        self.without_context().switch_to_merged_with(key, &mut (), |name, ()| load(name), merge)
    }

    /// Loads `name` afresh and switches to it, replacing its entry even if that is the active
    /// one. For retrying a level. O(1).
    ///
    /// ```
    /// # use spawnpool::{Scene, SceneCache};
    /// struct Level { coins: u32 }
    /// impl Scene for Level {}
    /// let load = |_name: &str| Ok::<_, std::io::Error>(Level { coins: 9 });
    ///
    /// let mut scenes = SceneCache::new(2);
    /// scenes.switch_to("cave", load)?.coins -= 4;
    /// assert_eq!(scenes.reload("cave", load)?.coins, 9);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    /// Passes on the loader's error. The old entry stays, and no event fires.
    pub fn reload<E>(
        &mut self,
        name: &str,
        load: impl FnOnce(&str) -> Result<S, E>,
    ) -> Result<&mut S, E> {
        self.without_context().reload_with(name, &mut (), |name, ()| load(name))
    }

    /// Like [`reload`](Self::reload), for a merged scene. O(parts).
    ///
    /// # Errors
    /// Passes on the loader's first error. The old entry stays, and no event fires.
    pub fn reload_merged<E>(
        &mut self,
        key: &SceneKey,
        mut load: impl FnMut(&str) -> Result<S, E>,
        merge: impl FnMut(&mut S, S),
    ) -> Result<&mut S, E> {
        self.without_context().reload_merged_with(key, &mut (), |name, ()| load(name), merge)
    }

    /// Switches to a scene that was loaded elsewhere, replacing any entry with the ticket's key:
    /// see [`begin_switch`](Self::begin_switch). O(1).
    ///
    /// ```
    /// # use spawnpool::{Scene, SceneCache};
    /// # struct Level;
    /// # impl Scene for Level {}
    /// let mut scenes = SceneCache::new(2);
    /// let to_cave = scenes.begin_switch("cave");
    /// let to_town = scenes.begin_switch("town"); // the player changed their mind
    /// assert!(scenes.finish_switch(to_cave, Level).is_err());
    /// assert!(scenes.finish_switch(to_town, Level).is_ok());
    /// ```
    ///
    /// # Errors
    /// Hands the scene back, with no event, if the ticket is out of date.
    pub fn finish_switch(
        &mut self,
        ticket: SwitchTicket,
        scene: S,
    ) -> Result<&mut S, Superseded<S>> {
        self.without_context().finish_switch_with(ticket, scene, &mut ())
    }

    /// Loads `name` into the cache without switching, so that a later switch needs no load. O(1).
    ///
    /// The scene gets no event, and the active scene and the pending switch stay as they are. It
    /// becomes the last to be evicted; if it is cached already, that is all that happens. A full
    /// cache makes room as a switch does, so its least recently used scene gets `on_evict`.
    ///
    /// Returns whether the scene is now cached. It is not, and `load` is not called, if the
    /// capacity is 1 and another scene is active.
    ///
    /// ```
    /// # use spawnpool::{Scene, SceneCache};
    /// # struct Level;
    /// # impl Scene for Level {}
    /// let load = |_name: &str| Ok::<_, &str>(Level);
    ///
    /// let mut scenes = SceneCache::new(2);
    /// scenes.switch_to("field", load)?;
    /// assert!(scenes.preload("cave", load)?);
    /// assert_eq!(scenes.active_key().unwrap().base(), "field");
    /// scenes.switch_to("cave", |_| Err("not called"))?;
    /// # Ok::<(), &str>(())
    /// ```
    ///
    /// # Errors
    /// Passes on the loader's error, with nothing changed.
    pub fn preload<E>(
        &mut self,
        name: &str,
        load: impl FnOnce(&str) -> Result<S, E>,
    ) -> Result<bool, E> {
        self.preload_with(name, &mut (), |name, ()| load(name))
    }

    /// Like [`preload`](Self::preload), for a merged scene. O(parts).
    ///
    /// ```
    /// # use spawnpool::{Scene, SceneCache, SceneKey};
    /// struct Layers(Vec<String>);
    /// impl Scene for Layers {}
    /// let load = |name: &str| Ok::<_, std::io::Error>(Layers(vec![name.into()]));
    ///
    /// let mut scenes = SceneCache::new(2);
    /// let key = SceneKey::merged("cave", ["hud"]);
    /// scenes.preload_merged(&key, load, |base, part| base.0.extend(part.0))?;
    /// assert_eq!(scenes.get(&key).unwrap().0, ["cave", "hud"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Passes on the loader's first error, with nothing changed.
    pub fn preload_merged<E>(
        &mut self,
        key: &SceneKey,
        mut load: impl FnMut(&str) -> Result<S, E>,
        merge: impl FnMut(&mut S, S),
    ) -> Result<bool, E> {
        self.preload_merged_with(key, &mut (), |name, ()| load(name), merge)
    }

    /// Like [`preload`](Self::preload), for a scene that was loaded elsewhere. It needs no ticket,
    /// since it never moves the player. O(1).
    ///
    /// ```
    /// # use spawnpool::{Scene, SceneCache};
    /// # struct Level;
    /// # impl Scene for Level {}
    /// let mut scenes = SceneCache::new(2);
    /// let loading = std::thread::spawn(|| Level);
    /// // Frames go by, until `loading.is_finished()`.
    /// scenes.insert("cave", loading.join().unwrap())?;
    /// assert!(scenes.contains("cave") && scenes.active().is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Hands the scene back, with nothing changed, if the name is cached already or the active
    /// scene fills the cache.
    pub fn insert<'k>(
        &mut self,
        name: impl Into<SceneName<'k>>,
        scene: S,
    ) -> Result<&mut S, PreloadError<S>> {
        self.insert_with(name, scene, &mut ())
    }

    /// In a cache loaded from a save, enables the scene that was active. Returns the active scene,
    /// if there is one; a second call does nothing more. O(1).
    ///
    /// Until then that scene is *suspended*: it is not active, but like an active scene it is never
    /// evicted to make room, and it is saved as the active one. Switching to it resumes it, and
    /// leaving it fires no `on_disable`.
    ///
    /// ```
    /// # #[cfg(feature = "serde")] {
    /// # use spawnpool::{Scene, SceneCache};
    /// #[derive(serde::Serialize, serde::Deserialize)]
    /// struct Level { coins: u32 }
    /// impl Scene for Level {}
    ///
    /// let mut scenes = SceneCache::new(2);
    /// scenes.switch_to("cave", |_| Ok::<_, std::io::Error>(Level { coins: 9 }))?;
    /// let save = serde_json::to_string(&scenes)?;
    ///
    /// let mut loaded: SceneCache<Level> = serde_json::from_str(&save)?;
    /// assert!(loaded.active().is_none());
    /// assert_eq!(loaded.suspended_key().unwrap().base(), "cave");
    /// assert_eq!(loaded.resume().unwrap().coins, 9); // fires `on_enable`
    /// # }
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn resume(&mut self) -> Option<&mut S> {
        self.without_context().resume_with(&mut ())
    }

    /// Takes a scene out, with no `on_evict`. The active one is disabled first, which leaves none
    /// active. O(1).
    ///
    /// ```
    /// # use spawnpool::{Scene, SceneCache};
    /// # struct Level;
    /// # impl Scene for Level {}
    /// let mut scenes = SceneCache::new(2);
    /// scenes.switch_to("tutorial", |_| Ok::<_, std::io::Error>(Level))?;
    /// assert!(scenes.remove("tutorial").is_some());
    /// assert!(scenes.active().is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn remove<'k>(&mut self, name: impl Into<SceneName<'k>>) -> Option<S> {
        self.remove_with(name, &mut ())
    }

    /// Changes the capacity, evicting the least recently used scenes to fit; 0 counts as 1.
    /// O(1) for each scene evicted.
    ///
    /// ```
    /// # use spawnpool::{Scene, SceneCache};
    /// # struct Level;
    /// # impl Scene for Level {}
    /// let mut scenes = SceneCache::new(3);
    /// for name in ["field", "town", "cave"] {
    ///     scenes.switch_to(name, |_| Ok::<_, std::io::Error>(Level))?;
    /// }
    /// scenes.set_capacity(2);
    /// assert!(scenes.iter().map(|(key, _)| key.base()).eq(["town", "cave"]));
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn set_capacity(&mut self, capacity: usize) {
        self.set_capacity_with(capacity, &mut ());
    }

    /// Disables the active scene, evicts every scene, and puts tickets out of date. O(scenes).
    pub fn clear(&mut self) {
        self.clear_with(&mut ());
    }

    fn without_context(&mut self) -> &mut Self {
        self.disable_on_drop = Some(|scene| scene.on_disable(&mut ()));
        self
    }
}
