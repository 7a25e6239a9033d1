//! The cache's methods for scenes whose events need no context.

use super::{Scene, SceneCache, SceneKey, SceneName, Superseded, SwitchTicket};

impl<S: Scene> SceneCache<S> {
    /// Makes the scene called `name` active, calling `load` only if it is not cached. Switching to
    /// the active scene does nothing. O(1).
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
    /// # Errors
    /// Hands the scene back, with no event, if the ticket is out of date.
    pub fn finish_switch(
        &mut self,
        ticket: SwitchTicket,
        scene: S,
    ) -> Result<&mut S, Superseded<S>> {
        self.without_context().finish_switch_with(ticket, scene, &mut ())
    }

    /// Takes a scene out. The active one is disabled first, which leaves none active. O(1).
    pub fn remove<'k>(&mut self, name: impl Into<SceneName<'k>>) -> Option<S> {
        self.remove_with(name, &mut ())
    }

    /// Changes the capacity, evicting the least recently used scenes to fit; 0 counts as 1.
    /// O(evicted).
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
