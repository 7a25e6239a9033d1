//! A scene cache as a plain list.

use spawnpool::SceneKey;

use super::level::{Event, is_cacheable};

/// What the most recently used scene is.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Last {
    #[default]
    Cached,
    Active,
    Suspended,
}

#[derive(Default)]
pub struct Model {
    /// From least to most recently used.
    pub scenes: Vec<(SceneKey, u32)>,
    pub last: Last,
    pub capacity: usize,
    pub events: Vec<Event>,
    /// For each ticket in hand, its key and whether it is still good.
    pub tickets: Vec<(SceneKey, bool)>,
}

impl Model {
    pub fn position(&self, key: &SceneKey) -> Option<usize> {
        self.scenes.iter().position(|(other, _)| other == key)
    }

    pub fn last_if(&self, state: Last) -> Option<&(SceneKey, u32)> {
        self.scenes.last().filter(|_| self.last == state)
    }

    pub fn is_current(&self, key: &SceneKey) -> bool {
        self.last != Last::Cached && self.position(key) == Some(self.scenes.len() - 1)
    }

    pub fn pending(&self) -> Option<&SceneKey> {
        self.tickets.iter().find(|(_, is_good)| *is_good).map(|(key, _)| key)
    }

    pub fn cancel(&mut self) {
        self.tickets.iter_mut().for_each(|(_, is_good)| *is_good = false);
    }

    pub fn evict(&mut self, position: usize) {
        self.events.push(Event::Evict(self.scenes.remove(position).1));
    }

    pub fn evict_down_to(&mut self, len: usize) {
        (len..self.scenes.len()).for_each(|_| self.evict(0));
    }

    pub fn disable(&mut self) {
        self.events.extend(self.last_if(Last::Active).map(|&(_, id)| Event::Disable(id)));
        self.last = Last::Cached;
    }

    pub fn leave(&mut self) {
        self.cancel();
        let had_current = self.last != Last::Cached;
        self.disable();
        if had_current && !is_cacheable(self.scenes.last().unwrap().1) {
            self.evict(self.scenes.len() - 1);
        }
    }

    pub fn resume(&mut self) -> Option<u32> {
        if let Some(&(_, id)) = self.last_if(Last::Suspended) {
            self.events.push(Event::Enable(id));
            self.last = Last::Active;
        }
        self.last_if(Last::Active).map(|&(_, id)| id)
    }

    /// Switches to the cached scene, or to a fresh one with the id `loaded`.
    pub fn switch(&mut self, key: &SceneKey, loaded: Option<u32>) -> u32 {
        if loaded.is_none() && self.is_current(key) {
            return self.resume().unwrap();
        }
        self.leave();
        let cached = self.position(key);
        let id = loaded.unwrap_or_else(|| self.scenes.remove(cached.unwrap()).1);
        if let (Some(replaced), Some(_)) = (cached, loaded) {
            self.evict(replaced);
        }
        self.evict_down_to(self.capacity - 1);
        self.scenes.push((key.clone(), id));
        self.last = Last::Active;
        self.events.push(Event::Enable(id));
        id
    }

    pub fn can_preload(&self) -> bool {
        self.capacity > 1 || self.last == Last::Cached
    }

    /// Puts the cached scene, or else a fresh one with the id `loaded`, behind the current one.
    pub fn preload(&mut self, key: &SceneKey, loaded: u32) {
        if !self.is_current(key) {
            let id = self.position(key).map_or(loaded, |cached| self.scenes.remove(cached).1);
            self.evict_down_to(self.capacity - 1);
            let position = self.scenes.len() - usize::from(self.last != Last::Cached);
            self.scenes.insert(position, (key.clone(), id));
        }
    }
}
