//! Where a cache keeps its scenes: by key, and in order of use. Nothing here fires an event.

use alloc::vec::Vec;

use super::key::{SceneKey, SceneName};
use crate::error::CapacityError;
use crate::handle::Handle;
use crate::named::{Named, NamedArena};
use crate::slots::SlotQueue;

pub(super) type SceneId = Handle<SceneKey>;

pub(super) struct Lru<S> {
    entries: NamedArena<Entry, SceneKey>,
    recency: SlotQueue,
    /// Apart from the entries, so that `iter_mut` can put them in order without allocating.
    scenes: Vec<(SceneId, S)>,
}

struct Entry {
    key: SceneKey,
    /// The scene's index in `scenes`.
    position: usize,
}

impl Named for Entry {
    type Name<'a> = SceneName<'a>;

    #[inline]
    fn name(&self) -> SceneName<'_> {
        (&self.key).into()
    }
}

impl<S> Lru<S> {
    pub(super) const fn new() -> Self {
        Self { entries: NamedArena::new(), recency: SlotQueue::new(), scenes: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.scenes.len()
    }

    #[inline]
    pub(super) fn find(&self, name: SceneName<'_>) -> Option<SceneId> {
        self.entries.find(name)
    }

    pub(super) fn key(&self, id: SceneId) -> &SceneKey {
        &self.entries[id].key
    }

    pub(super) fn scene(&self, id: SceneId) -> &S {
        &self.scenes[self.entries[id].position].1
    }

    pub(super) fn scene_mut(&mut self, id: SceneId) -> &mut S {
        &mut self.scenes[self.entries[id].position].1
    }

    /// Least recently used first.
    pub(super) fn ids(&self) -> impl Iterator<Item = SceneId> {
        self.recency.iter().map(|slot| id_in(&self.entries, slot))
    }

    /// In the order of `ids`.
    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = (&SceneKey, &mut S)> {
        let Self { entries, recency, scenes } = self;
        for (due, slot) in recency.iter().enumerate() {
            let position = entries[id_in(entries, slot)].position;
            scenes.swap(due, position);
            entries[scenes[position].0].position = position;
            entries[scenes[due].0].position = due;
        }
        let entries = &*entries;
        scenes.iter_mut().map(|(id, scene)| (&entries[*id].key, scene))
    }

    /// Adds a scene as the most recently used. No other may have its key.
    pub(super) fn try_push(&mut self, key: SceneKey, scene: S) -> Result<SceneId, CapacityError> {
        self.entries.try_reserve(1)?;
        self.recency.try_reserve(self.entries.store.storage())?;
        self.scenes.try_reserve(1)?;
        let id = self.entries.insert(Entry { key, position: self.scenes.len() });
        self.recency.push(id.index());
        self.scenes.push((id, scene));
        Ok(id)
    }

    /// Makes a scene the most recently used.
    pub(super) fn touch(&mut self, id: SceneId) {
        self.recency.remove(id.index());
        self.recency.push(id.index());
    }

    pub(super) fn remove(&mut self, id: SceneId) -> (SceneKey, S) {
        let Entry { key, position } = self.entries.remove(id).expect("the scene is cached");
        self.recency.remove(id.index());
        let (_, scene) = self.scenes.swap_remove(position);
        if let Some(&(moved, _)) = self.scenes.get(position) {
            self.entries[moved].position = position;
        }
        (key, scene)
    }

    pub(super) fn check_invariants(&self) {
        self.entries.check_invariants();
        self.recency.check_invariants(self.entries.keys().map(Handle::index));
        assert_eq!(self.entries.len(), self.scenes.len());
        assert!(self.entries.iter().all(|(id, entry)| self.scenes[entry.position].0 == id));
    }
}

#[inline]
fn id_in(entries: &NamedArena<Entry, SceneKey>, slot: usize) -> SceneId {
    entries.get_by_index(slot).expect("only cached scenes are queued").0
}
