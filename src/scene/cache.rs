use core::fmt;

use super::{Scene, SceneKey, SceneName};
use crate::handle::Handle;
use crate::named::{Named, NamedArena};
use crate::slots::SlotQueue;

/// Whole scenes by name, one of them active. Leave a scene and come back, and it is as it was.
///
/// ```
/// use spawnpool::{Scene, SceneCache};
///
/// struct Menu { cursor: u8 }
/// impl Scene for Menu {}
/// let load = |_name: &str| Ok::<_, std::io::Error>(Menu { cursor: 0 });
///
/// let mut scenes = SceneCache::new(3);
/// scenes.switch_to("roster", load)?.cursor = 4;
/// scenes.switch_to("stages", load)?;
/// assert_eq!(scenes.switch_to("roster", load)?.cursor, 4);
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// A switch goes in this order: load if need be, disable the active scene, drop it if it is
/// uncacheable, evict the least recently used scene if there is no room, enable the new one. So
/// an uncacheable scene counts towards the capacity while it is active, and no longer.
///
/// Each method that fires events has a `_with` twin that passes them a context. Dropping the cache
/// disables the active scene, unless that takes a context: then call
/// [`clear_with`](Self::clear_with) first.
///
/// In costs, hashing the name is extra, and a method that adds a scene is amortised and, like
/// `Vec::push`, does not survive running out of memory.
pub struct SceneCache<S> {
    entries: NamedArena<Entry<S>, ()>,
    recency: SlotQueue,
    /// Null unless a scene has been enabled and not yet disabled.
    active: Handle<()>,
    capacity: usize,
    /// Counts switches, begun or done, so that a ticket knows when it is out of date.
    pub(super) switches: u64,
    /// How to disable the active scene on drop, known once a method without a context is called.
    pub(super) disable_on_drop: Option<fn(&mut S)>,
}

struct Entry<S> {
    key: SceneKey,
    scene: S,
}

impl<S> Named for Entry<S> {
    type Name<'a>
        = SceneName<'a>
    where
        S: 'a;

    fn name(&self) -> SceneName<'_> {
        (&self.key).into()
    }
}

impl<S> SceneCache<S> {
    /// An empty cache for `capacity` scenes, the active one included; 0 counts as 1. O(1).
    pub fn new(capacity: usize) -> Self {
        Self {
            entries: NamedArena::new(),
            recency: SlotQueue::new(),
            active: Handle::null(),
            capacity: capacity.max(1),
            switches: 0,
            disable_on_drop: None,
        }
    }

    /// The most scenes it holds, the active one included. O(1).
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// How many scenes it holds, the active one included. O(1).
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it holds no scene. O(1).
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Whether a switch to this scene would need no load. O(1).
    pub fn contains<'k>(&self, name: impl Into<SceneName<'k>>) -> bool {
        self.find(name.into()).is_some()
    }

    /// A scene, active or not, without counting as a use. O(1).
    pub fn get<'k>(&self, name: impl Into<SceneName<'k>>) -> Option<&S> {
        self.find(name.into()).map(|handle| &self.entries[handle].scene)
    }

    /// A scene, active or not, without counting as a use. O(1).
    pub fn get_mut<'k>(&mut self, name: impl Into<SceneName<'k>>) -> Option<&mut S> {
        self.find(name.into()).map(|handle| &mut self.entries[handle].scene)
    }

    /// The active scene. O(1).
    pub fn active(&self) -> Option<&S> {
        self.entries.get(self.active).map(|entry| &entry.scene)
    }

    /// The active scene. O(1).
    pub fn active_mut(&mut self) -> Option<&mut S> {
        self.entries.get_mut(self.active).map(|entry| &mut entry.scene)
    }

    /// The active scene's key. O(1).
    pub fn active_key(&self) -> Option<&SceneKey> {
        self.entries.get(self.active).map(|entry| &entry.key)
    }

    /// Every scene, from the next to be evicted to the most recently used. O(scenes).
    pub fn iter(&self) -> impl Iterator<Item = (&SceneKey, &S)> {
        let entries = self.recency.iter().filter_map(|slot| self.entries.get_by_index(slot));
        entries.map(|(_, entry)| (&entry.key, &entry.scene))
    }

    /// [`switch_to`](Self::switch_to) with a context, which the loader gets too. O(1).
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
        match self.find(name.into()) {
            Some(cached) => Ok(self.resume(cached, context)),
            None => self.reload_with(name, context, load),
        }
    }

    /// [`switch_to_merged`](Self::switch_to_merged) with a context, which the loader gets too.
    /// O(parts).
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
        match self.find(key.into()) {
            Some(cached) => Ok(self.resume(cached, context)),
            None => self.reload_merged_with(key, context, load, merge),
        }
    }

    /// [`reload`](Self::reload) with a context, which the loader gets too. O(1).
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
        Ok(self.enter(SceneName::from(name).to_key(), scene, context))
    }

    /// [`reload_merged`](Self::reload_merged) with a context, which the loader gets too. O(parts).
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
        Ok(self.enter(key.clone(), scene, context))
    }

    /// [`remove`](Self::remove) with a context. O(1).
    pub fn remove_with<'k, C>(
        &mut self,
        name: impl Into<SceneName<'k>>,
        context: &mut C,
    ) -> Option<S>
    where
        S: Scene<C>,
    {
        let handle = self.find(name.into())?;
        if handle == self.active {
            self.disable(context);
        }
        self.detach(handle).map(|entry| entry.scene)
    }

    /// [`set_capacity`](Self::set_capacity) with a context. O(evicted).
    pub fn set_capacity_with<C>(&mut self, capacity: usize, context: &mut C)
    where
        S: Scene<C>,
    {
        // The active scene is the most recent, so it is the one that stays.
        self.evict_down_to(capacity.max(1), context);
        self.capacity = capacity.max(1);
    }

    /// [`clear`](Self::clear) with a context. O(scenes).
    pub fn clear_with<C>(&mut self, context: &mut C)
    where
        S: Scene<C>,
    {
        self.switches += 1;
        self.leave(context);
        self.evict_down_to(0, context);
    }

    #[inline]
    fn find(&self, name: SceneName<'_>) -> Option<Handle<()>> {
        self.entries.find(name)
    }

    fn resume<C>(&mut self, cached: Handle<()>, context: &mut C) -> &mut S
    where
        S: Scene<C>,
    {
        if cached == self.active {
            return &mut self.entries[cached].scene;
        }
        self.switches += 1;
        self.leave(context);
        self.recency.remove(cached.index());
        self.enable(cached, context)
    }

    /// Switches to a freshly loaded scene, replacing any other with its key.
    pub(super) fn enter<C>(&mut self, key: SceneKey, scene: S, context: &mut C) -> &mut S
    where
        S: Scene<C>,
    {
        self.switches += 1;
        self.leave(context);
        if let Some(replaced) = self.find((&key).into()) {
            self.evict(replaced, context);
        }
        self.evict_down_to(self.capacity - 1, context);

        let Self { entries, recency, .. } = self;
        entries.try_reserve(1).unwrap_or_else(|error| error.panic());
        recency.try_reserve(entries.store().storage()).unwrap_or_else(|error| error.panic());
        let handle = entries.insert(Entry { key, scene });
        self.enable(handle, context)
    }

    /// `handle` is not in `recency`.
    fn enable<C>(&mut self, handle: Handle<()>, context: &mut C) -> &mut S
    where
        S: Scene<C>,
    {
        self.recency.push(handle.index());
        self.active = handle;
        let scene = &mut self.entries[handle].scene;
        scene.on_enable(context);
        scene
    }

    fn disable<C>(&mut self, context: &mut C) -> Option<&S>
    where
        S: Scene<C>,
    {
        let scene = &mut self.entries.get_mut(core::mem::take(&mut self.active))?.scene;
        scene.on_disable(context);
        Some(scene)
    }

    fn leave<C>(&mut self, context: &mut C)
    where
        S: Scene<C>,
    {
        let left = self.active;
        if self.disable(context).is_some_and(|scene| !scene.cacheable()) {
            self.evict(left, context);
        }
    }

    fn evict_down_to<C>(&mut self, len: usize, context: &mut C)
    where
        S: Scene<C>,
    {
        while self.len() > len {
            let oldest =
                self.recency.iter().next().and_then(|slot| self.entries.get_by_index(slot));
            self.evict(oldest.expect("every scene is queued").0, context);
        }
    }

    fn evict<C>(&mut self, handle: Handle<()>, context: &mut C)
    where
        S: Scene<C>,
    {
        if let Some(Entry { key, mut scene }) = self.detach(handle) {
            scene.on_evict(&key, context);
        }
    }

    fn detach(&mut self, handle: Handle<()>) -> Option<Entry<S>> {
        let entry = self.entries.remove(handle)?;
        self.recency.remove(handle.index());
        Some(entry)
    }

    /// Panics if the internal state is inconsistent. For tests and fuzzing. O(scenes).
    #[doc(hidden)]
    pub fn check_invariants(&self) {
        self.entries.check_invariants();
        self.recency.check_invariants(self.entries.keys().map(Handle::index));
        assert!(self.len() <= self.capacity);
        assert!(self.active.is_null() || self.recency.iter().last() == Some(self.active.index()));
    }
}

impl<S> Drop for SceneCache<S> {
    fn drop(&mut self) {
        if let (Some(disable), Some(scene)) = (self.disable_on_drop, self.active_mut()) {
            disable(scene);
        }
    }
}

impl<S: fmt::Debug> fmt::Debug for SceneCache<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
