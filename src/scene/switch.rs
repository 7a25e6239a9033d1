//! Entering, leaving and evicting scenes. Every event but the last `on_disable` is fired here.

use scopeguard::{ScopeGuard, guard};

use super::Scene;
use super::cache::{Current, SceneCache};
use super::key::{SceneKey, SceneName};
use super::lru::SceneId;

impl<S> SceneCache<S> {
    /// [`switch_to`](Self::switch_to) with a context, which the loader gets too.
    ///
    /// ```
    /// # use spawnpool::{Scene, SceneCache};
    /// struct Level { tune: &'static str }
    /// impl Scene<Vec<&'static str>> for Level {
    ///     fn on_enable(&mut self, playlist: &mut Vec<&'static str>) {
    ///         playlist.push(self.tune);
    ///     }
    /// }
    ///
    /// let (mut scenes, mut playlist) = (SceneCache::new(2), Vec::new());
    /// scenes.switch_to_with("cave", &mut playlist, |_, _| Ok::<_, ()>(Level { tune: "drip" }))?;
    /// assert_eq!(playlist, ["drip"]);
    /// # Ok::<(), ()>(())
    /// ```
    ///
    /// # Errors
    /// Passes on the loader's error. The active scene stays active, and no event fires.
    pub fn switch_to_with<C, E>(
        &mut self,
        name: &str,
        context: &mut C,
        load: impl FnOnce(&str, &mut C) -> Result<S, E>,
    ) -> Result<&mut S, E>
    where
        S: Scene<C>,
    {
        match self.scenes.find(name.into()) {
            Some(cached) => Ok(self.enter_cached(cached, context)),
            None => self.reload_with(name, context, load),
        }
    }

    /// [`switch_to_merged`](Self::switch_to_merged) with a context, which the loader gets too.
    ///
    /// # Errors
    /// Passes on the loader's first error. The active scene stays active, and no event fires.
    pub fn switch_to_merged_with<C, E>(
        &mut self,
        key: &SceneKey,
        context: &mut C,
        load: impl FnMut(&str, &mut C) -> Result<S, E>,
        merge: impl FnMut(&mut S, S),
    ) -> Result<&mut S, E>
    where
        S: Scene<C>,
    {
        match self.scenes.find(key.into()) {
            Some(cached) => Ok(self.enter_cached(cached, context)),
            None => self.reload_merged_with(key, context, load, merge),
        }
    }

    /// [`reload`](Self::reload) with a context, which the loader gets too.
    ///
    /// # Errors
    /// Passes on the loader's error. The old entry stays, and no event fires.
    pub fn reload_with<C, E>(
        &mut self,
        name: &str,
        context: &mut C,
        load: impl FnOnce(&str, &mut C) -> Result<S, E>,
    ) -> Result<&mut S, E>
    where
        S: Scene<C>,
    {
        let scene = load(name, context)?;
        Ok(self.enter_loaded(SceneName::from(name).to_key(), scene, context))
    }

    /// [`reload_merged`](Self::reload_merged) with a context, which the loader gets too.
    ///
    /// # Errors
    /// Passes on the loader's first error. The old entry stays, and no event fires.
    pub fn reload_merged_with<C, E>(
        &mut self,
        key: &SceneKey,
        context: &mut C,
        mut load: impl FnMut(&str, &mut C) -> Result<S, E>,
        merge: impl FnMut(&mut S, S),
    ) -> Result<&mut S, E>
    where
        S: Scene<C>,
    {
        let scene = key.load(|name| load(name, context), merge)?;
        Ok(self.enter_loaded(key.clone(), scene, context))
    }

    /// [`resume`](Self::resume) with a context.
    pub fn resume_with<C>(&mut self, context: &mut C) -> Option<&mut S>
    where
        S: Scene<C>,
    {
        Some(match self.current? {
            Current::Active(id) => self.scenes.scene_mut(id),
            Current::Suspended(id) => self.enable(id, context),
        })
    }

    /// [`remove`](Self::remove) with a context.
    pub fn remove_with<'k, C>(
        &mut self,
        name: impl Into<SceneName<'k>>,
        context: &mut C,
    ) -> Option<S>
    where
        S: Scene<C>,
    {
        let id = self.scenes.find(name.into())?;
        if self.current_id() == Some(id) {
            self.disable(context);
        }
        Some(self.scenes.remove(id).1)
    }

    /// [`set_capacity`](Self::set_capacity) with a context.
    pub fn set_capacity_with<C>(&mut self, capacity: usize, context: &mut C)
    where
        S: Scene<C>,
    {
        // The current scene is the most recent, so it is the one that stays.
        self.evict_down_to(capacity.max(1), context);
        self.capacity = capacity.max(1);
    }

    /// [`clear`](Self::clear) with a context. Call it before dropping a cache whose scenes take
    /// one, or the active scene gets no `on_disable`.
    ///
    /// ```
    /// # use spawnpool::{Scene, SceneCache};
    /// struct Level;
    /// impl Scene<u32> for Level {
    ///     fn on_enable(&mut self, tunes_playing: &mut u32) { *tunes_playing += 1 }
    ///     fn on_disable(&mut self, tunes_playing: &mut u32) { *tunes_playing -= 1 }
    /// }
    ///
    /// let (mut scenes, mut tunes_playing) = (SceneCache::new(2), 0);
    /// scenes.switch_to_with("cave", &mut tunes_playing, |_, _| Ok::<_, std::io::Error>(Level))?;
    /// scenes.clear_with(&mut tunes_playing);
    /// assert_eq!(tunes_playing, 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn clear_with<C>(&mut self, context: &mut C)
    where
        S: Scene<C>,
    {
        self.leave(context);
        self.evict_down_to(0, context);
    }

    fn enter_cached<C>(&mut self, id: SceneId, context: &mut C) -> &mut S
    where
        S: Scene<C>,
    {
        if self.current == Some(Current::Active(id)) {
            return self.scenes.scene_mut(id);
        }
        if self.current_id() != Some(id) {
            self.leave(context);
            self.scenes.touch(id);
        }
        self.enable(id, context)
    }

    /// Switches to a freshly loaded scene, replacing any other with its key.
    pub(super) fn enter_loaded<C>(&mut self, key: SceneKey, scene: S, context: &mut C) -> &mut S
    where
        S: Scene<C>,
    {
        self.leave(context);
        if let Some(replaced) = self.scenes.find((&key).into()) {
            self.evict(replaced, context);
        }
        let id = self.admit(key, scene, context);
        self.enable(id, context)
    }

    /// Makes room for a scene with a new key, and adds it as the most recently used.
    pub(super) fn admit<C>(&mut self, key: SceneKey, scene: S, context: &mut C) -> SceneId
    where
        S: Scene<C>,
    {
        self.evict_down_to(self.capacity - 1, context);
        self.scenes.try_push(key, scene).unwrap_or_else(|error| error.panic())
    }

    fn enable<C>(&mut self, id: SceneId, context: &mut C) -> &mut S
    where
        S: Scene<C>,
    {
        self.current = Some(Current::Active(id));
        let scene = self.scenes.scene_mut(id);
        scene.on_enable(context);
        scene
    }

    /// Cancels the pending switch, and leaves the current scene.
    fn leave<C>(&mut self, context: &mut C)
    where
        S: Scene<C>,
    {
        self.cancel_switch();
        if let Some(left) = self.disable(context) {
            self.evict_if_uncacheable(left, context);
        }
    }

    /// Leaves no scene current, and returns the one that was.
    fn disable<C>(&mut self, context: &mut C) -> Option<SceneId>
    where
        S: Scene<C>,
    {
        let id = self.current_id()?;
        // A suspended scene has not been enabled, so it is owed no event.
        if self.current.take() == Some(Current::Active(id)) {
            let mut on_panic =
                guard((self, context), |(this, context)| this.evict_if_uncacheable(id, context));
            let (this, context) = &mut *on_panic;
            this.scenes.scene_mut(id).on_disable(context);
            ScopeGuard::into_inner(on_panic);
        }
        Some(id)
    }

    fn evict_if_uncacheable<C>(&mut self, id: SceneId, context: &mut C)
    where
        S: Scene<C>,
    {
        // Only the answer "yes" keeps the scene, so a panic in `cacheable` evicts it.
        let eviction = guard(self, |this| this.evict(id, context));
        if eviction.scenes.scene(id).cacheable() {
            ScopeGuard::into_inner(eviction);
        }
    }

    fn evict_down_to<C>(&mut self, len: usize, context: &mut C)
    where
        S: Scene<C>,
    {
        while self.len() > len {
            let oldest = self.scenes.ids().next().expect("the cache is not empty");
            self.evict(oldest, context);
        }
    }

    fn evict<C>(&mut self, id: SceneId, context: &mut C)
    where
        S: Scene<C>,
    {
        let (key, mut scene) = self.scenes.remove(id);
        scene.on_evict(&key, context);
    }
}
