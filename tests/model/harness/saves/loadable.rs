//! A short workout for each container, which anything that loads must get through.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use spawnpool::{Arena, Handle, Pool, PoolManager, Recipe, SceneCache, SecondaryMap};

use super::super::lives::forge;
use super::super::scenes::Level;
use super::super::values::{Heap, Value};

pub trait Loadable: Serialize + DeserializeOwned {
    fn exercise(&mut self);
}

/// The values of the model's saves, and of the version 1 samples.
pub trait Sample: Clone + Serialize + DeserializeOwned {
    fn sample() -> Self;
}

impl Sample for Heap {
    fn sample() -> Self {
        Self::new(0)
    }
}

impl Sample for u32 {
    fn sample() -> Self {
        0
    }
}

impl Sample for String {
    fn sample() -> Self {
        Self::new()
    }
}

impl<T: Sample> Loadable for Arena<T> {
    fn exercise(&mut self) {
        self.check_invariants();
        let loaded: Vec<_> = self.keys().collect();
        let reserved = self.reserve_key();
        self.insert_many(70, |_| T::sample());
        let chosen = forge(200, 1001);
        assert_eq!(self.insert_at(chosen, T::sample()).is_ok(), self.contains_key(chosen));
        self.retain(|handle, _| handle.index() % 3 == 0);
        self.shrink_to_fit();
        self.check_invariants();
        self.clear();
        self.shrink_to_fit();
        self.insert_many(70, |_| T::sample());
        self.check_invariants();
        assert!(loaded.into_iter().chain([reserved]).all(|handle| !self.contains_key(handle)));
    }
}

impl Loadable for SecondaryMap<Handle<()>, Heap> {
    fn exercise(&mut self) {
        self.check_invariants();
        self.retain(|handle, _| handle.index() % 3 == 0);
        for slot in 0..130 {
            let handle = forge(slot, 5);
            let is_later = |(held, _): (Handle<()>, _)| held.generation() > handle.generation();
            let is_refused = self.get_by_index(slot).is_some_and(is_later);
            self.insert(handle, Heap::sample());
            assert_eq!(self.contains_key(handle), !is_refused);
        }
        self.check_invariants();
        self.clear();
        self.check_invariants();
    }
}

/// Reads the recipe that the pool model saves, and copes with any weights.
#[derive(Serialize, Deserialize)]
pub struct AnyWeights {
    weights: Vec<u32>,
    pooled: bool,
}

impl Recipe<Heap> for AnyWeights {
    fn build(&mut self, kind: usize) -> Heap {
        assert!(kind < self.weights.len().max(1));
        Heap::sample()
    }
    fn reset(&mut self, _: &mut Heap, kind: usize) {
        assert!(kind < self.weights.len().max(1));
    }
    fn weights(&self) -> &[u32] {
        &self.weights
    }
    fn is_pooled(&self) -> bool {
        self.pooled
    }
}

impl<T: Sample, R: Recipe<T> + Serialize + DeserializeOwned> Loadable for Pool<T, R> {
    fn exercise(&mut self) {
        self.check_invariants();
        let loaded: Vec<_> = self.keys().collect();
        for round in 0..4 {
            let acquired = [
                self.acquire_next().is_ok(),
                self.acquire().is_ok(),
                self.acquire_random_with(|idle| idle / 2).is_ok(),
                self.acquire_kind(0).is_ok(),
            ];
            assert!(acquired == [true; 4] || self.len() >= self.limit());
            if let Some(last) = self.keys().next_back() {
                assert!(self.release_after(last, round));
            }
            self.tick_by(round);
            self.retain(|handle, _| handle.index() % 4 != round as usize);
            self.check_invariants();
        }
        self.trim(1);
        self.check_invariants();
        self.clear();
        self.prewarm(70).unwrap();
        self.acquire_many(self.idle_len(), |_, _| {}).unwrap();
        self.check_invariants();
        assert!(loaded.into_iter().all(|handle| !self.contains_key(handle)));
    }
}

impl<T: Sample> Loadable for PoolManager<T> {
    fn exercise(&mut self) {
        self.check_invariants();
        self.pools_mut().for_each(|(_, _, pool)| pool.exercise());
        let is_taken = self.id("bat").is_some();
        assert_eq!(self.register("bat", T::sample()).is_err(), is_taken);
        self.check_invariants();
        self.clear();
        self.check_invariants();
    }
}

impl Loadable for SceneCache<Level> {
    fn exercise(&mut self) {
        let events = &mut Vec::new();
        self.check_invariants();
        assert_eq!(self.suspended_key().is_some(), self.resume_with(events).is_some());
        for name in ["cave", "moon"] {
            self.switch_to_with(name, events, |_, _| Ok::<_, ()>(Level::new(1))).unwrap();
            self.check_invariants();
        }
        self.clear_with(events);
        self.check_invariants();
    }
}
