//! A recipe that logs what it is asked to do.

use std::marker::PhantomData;

use serde::{Deserialize, Serialize};
use spawnpool::Recipe;

use super::super::lives::MOST_KINDS;
use super::super::values::Value;
use super::super::{ledger, recipe_log};

/// A reset object shows its kind.
#[derive(Clone, Serialize, Deserialize)]
pub struct Logging<V, const HOOK: bool, const OVERWRITES: bool> {
    pub weights: Vec<u32>,
    pub pooled: bool,
    pub value: PhantomData<V>,
}

impl<V: Value, const HOOK: bool, const OVERWRITES: bool> Recipe<V>
    for Logging<V, HOOK, OVERWRITES>
{
    const HAS_RELEASE_HOOK: bool = HOOK;
    const RESET_OVERWRITES: bool = OVERWRITES;

    fn build(&mut self, kind: usize) -> V {
        assert!(kind < self.weights.len().max(1), "the recipe has no kind {kind}");
        recipe_log::write(|log| log.built_kinds.push(kind));
        V::new(kind as u32)
    }

    fn reset(&mut self, object: &mut V, kind: usize) {
        assert!(kind < self.weights.len().max(1), "the recipe has no kind {kind}");
        let built_as = object.id() % MOST_KINDS as u32;
        assert!(OVERWRITES || built_as == V::shows(kind as u32), "{built_as} was reset as {kind}");
        recipe_log::write(|log| log.reset_kinds.push(kind));
        ledger::user_code();
        object.set(kind as u32);
    }

    fn on_acquire(&mut self, _: &mut V) {
        recipe_log::write(|log| log.acquire_hooks += 1);
        ledger::user_code();
    }

    fn on_release(&mut self, object: &mut V) {
        if HOOK {
            recipe_log::write(|log| log.released.push(object.id()));
            ledger::user_code();
        }
    }

    fn weights(&self) -> &[u32] {
        &self.weights
    }

    fn is_pooled(&self) -> bool {
        self.pooled
    }
}
