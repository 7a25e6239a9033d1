//! The scene cache, and the methods that fire no event.

use core::fmt;

use super::key::{SceneKey, SceneName};
use super::lru::{Lru, SceneId};
use super::ticket::Tickets;

/// Whole scenes by name, one of them active. Leave a scene and come back, and it is as it was.
///
/// | Task | Methods |
/// |---|---|
/// | Create and size | [`new`](Self::new), [`capacity`](Self::capacity), [`set_capacity`](Self::set_capacity), [`len`](Self::len), [`is_empty`](Self::is_empty) |
/// | Change scene | [`switch_to`](Self::switch_to), [`switch_to_merged`](Self::switch_to_merged) |
/// | Start a scene afresh | [`reload`](Self::reload), [`reload_merged`](Self::reload_merged) |
/// | Change scene after a slow load | [`begin_switch`](Self::begin_switch), [`finish_switch`](Self::finish_switch), [`pending`](Self::pending), [`cancel_switch`](Self::cancel_switch) |
/// | Load ahead of time | [`preload`](Self::preload), [`preload_merged`](Self::preload_merged), [`insert`](Self::insert) |
/// | Use the active scene | [`active`](Self::active), [`active_mut`](Self::active_mut), [`active_key`](Self::active_key) |
/// | Use any scene | [`contains`](Self::contains), [`get`](Self::get), [`get_mut`](Self::get_mut), [`iter`](Self::iter), [`iter_mut`](Self::iter_mut) |
/// | Take scenes out | [`remove`](Self::remove), [`clear`](Self::clear) |
/// | Go on from a save | [`resume`](Self::resume), [`suspended_key`](Self::suspended_key) |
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
/// Each method that fires events has a `_with` form that passes them a context. Dropping the cache
/// disables the active scene, unless that takes a context: then call
/// [`clear_with`](Self::clear_with) first.
///
/// If `on_disable` panics, no scene is active afterwards, and an uncacheable one is still evicted.
/// A scene whose `cacheable` panics is evicted too.
///
/// Costs leave out hashing the name and the time spent in your code. A method that adds a scene
/// may grow the cache's tables and, like `Vec::push`, panics or aborts if memory runs out.
pub struct SceneCache<S> {
    pub(super) scenes: Lru<S>,
    /// The scene that the player is in. It is always the most recently used.
    pub(super) current: Option<Current>,
    pub(super) capacity: usize,
    pub(super) tickets: Tickets,
    /// How to disable the active scene on drop, known once a method without a context is called.
    pub(super) disable_on_drop: Option<fn(&mut S)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Current {
    /// It has had `on_enable`, and is owed `on_disable`.
    Active(SceneId),
    /// It was active in a save, and has had no event since the load.
    #[cfg_attr(not(feature = "serde"), expect(dead_code))]
    Suspended(SceneId),
}

impl<S> SceneCache<S> {
    /// An empty cache for `capacity` scenes, the active one included; 0 counts as 1. It does not
    /// allocate.
    pub fn new(capacity: usize) -> Self {
        Self {
            scenes: Lru::new(),
            current: None,
            capacity: capacity.max(1),
            tickets: Tickets::default(),
            disable_on_drop: None,
        }
    }

    /// The most scenes it holds, the active one included. O(1).
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// How many scenes it holds, the active one included. O(1).
    pub fn len(&self) -> usize {
        self.scenes.len()
    }

    /// Whether it holds no scene. O(1).
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether a switch to this scene would need no load. O(1).
    pub fn contains<'k>(&self, name: impl Into<SceneName<'k>>) -> bool {
        self.scenes.find(name.into()).is_some()
    }

    /// Any cached scene, active or not. This does not change the order of eviction. O(1).
    ///
    /// ```
    /// # use spawnpool::{Scene, SceneCache};
    /// struct Level { coins: u32 }
    /// impl Scene for Level {}
    /// let load = |_name: &str| Ok::<_, std::io::Error>(Level { coins: 9 });
    ///
    /// let mut scenes = SceneCache::new(2);
    /// scenes.switch_to("cave", load)?.coins -= 4;
    /// scenes.switch_to("town", load)?;
    /// assert_eq!(scenes.get("cave").unwrap().coins, 5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn get<'k>(&self, name: impl Into<SceneName<'k>>) -> Option<&S> {
        self.scenes.find(name.into()).map(|id| self.scenes.scene(id))
    }

    /// Like [`get`](Self::get), with a mutable scene. O(1).
    pub fn get_mut<'k>(&mut self, name: impl Into<SceneName<'k>>) -> Option<&mut S> {
        self.scenes.find(name.into()).map(|id| self.scenes.scene_mut(id))
    }

    /// The active scene. O(1).
    pub fn active(&self) -> Option<&S> {
        self.active_id().map(|id| self.scenes.scene(id))
    }

    /// The active scene. O(1).
    pub fn active_mut(&mut self) -> Option<&mut S> {
        self.active_id().map(|id| self.scenes.scene_mut(id))
    }

    /// The active scene's key. O(1).
    pub fn active_key(&self) -> Option<&SceneKey> {
        self.active_id().map(|id| self.scenes.key(id))
    }

    /// In a cache loaded from a save, the scene that was active, until [`resume`](Self::resume)
    /// enables it or a switch leaves it. O(1).
    pub fn suspended_key(&self) -> Option<&SceneKey> {
        match self.current? {
            Current::Suspended(id) => Some(self.scenes.key(id)),
            Current::Active(_) => None,
        }
    }

    /// Every scene, from the next to be evicted to the most recently used. O(1) for each.
    ///
    /// ```
    /// # use spawnpool::{Scene, SceneCache};
    /// # struct Level;
    /// # impl Scene for Level {}
    /// let mut scenes = SceneCache::new(3);
    /// for name in ["town", "cave", "town"] {
    ///     scenes.switch_to(name, |_| Ok::<_, std::io::Error>(Level))?;
    /// }
    /// assert!(scenes.iter().map(|(key, _)| key.base()).eq(["cave", "town"]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn iter(&self) -> impl Iterator<Item = (&SceneKey, &S)> {
        self.scenes.ids().map(|id| (self.scenes.key(id), self.scenes.scene(id)))
    }

    /// Like [`iter`](Self::iter), with mutable scenes. This does not change the order of eviction.
    /// O(scenes), and it does not allocate.
    ///
    /// ```
    /// # use spawnpool::{Scene, SceneCache};
    /// struct Farm { days: u32 }
    /// impl Scene for Farm {}
    /// let load = |_name: &str| Ok::<_, std::io::Error>(Farm { days: 0 });
    ///
    /// let mut scenes = SceneCache::new(3);
    /// scenes.switch_to("north", load)?;
    /// scenes.switch_to("south", load)?;
    /// for (_key, farm) in scenes.iter_mut() {
    ///     farm.days += 1; // crops grow while the player is away
    /// }
    /// assert_eq!(scenes.get("north").unwrap().days, 1);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&SceneKey, &mut S)> {
        self.scenes.iter_mut()
    }

    pub(super) fn current_id(&self) -> Option<SceneId> {
        self.current.map(|(Current::Active(id) | Current::Suspended(id))| id)
    }

    fn active_id(&self) -> Option<SceneId> {
        self.current_id().filter(|&id| self.current == Some(Current::Active(id)))
    }

    /// Panics if the internal state is inconsistent. For tests and fuzzing.
    #[doc(hidden)]
    pub fn check_invariants(&self) {
        self.scenes.check_invariants();
        assert!(self.len() <= self.capacity);
        assert!(self.current.is_none() || self.current_id() == self.scenes.ids().last());
    }
}

/// How a load fills a new cache, with no event.
#[cfg(feature = "serde")]
impl<S> SceneCache<S> {
    /// Adds the most recently used scene. The key must be new, and the cache not full.
    pub(crate) fn push_saved(
        &mut self,
        key: SceneKey,
        scene: S,
    ) -> Result<(), crate::error::CapacityError> {
        self.scenes.try_push(key, scene).map(drop)
    }

    pub(crate) fn suspend_most_recent(&mut self) {
        self.current = self.scenes.ids().last().map(Current::Suspended);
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
