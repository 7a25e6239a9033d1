//! The recipes that a manager is checked with: plain prefabs, and prefabs with a release hook.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use spawnpool::{ManagerError, Pool, PoolId, PoolManager, Prefab, Recipe};

use super::super::values::Value;
use super::super::{ledger, recipe_log};

pub trait PrefabRecipe<V>:
    Recipe<V> + From<Prefab<V>> + AsRef<[V]> + AsMut<[V]> + Clone + Serialize + DeserializeOwned
{
    fn register(pools: &mut PoolManager<V, Self>, name: &str, value: V) -> Registered {
        pools.register_pool(name, Pool::from_recipe(Prefab::new(value).into(), 3))
    }
}

type Registered = Result<PoolId, ManagerError>;

impl<V: Value> PrefabRecipe<V> for Prefab<V> {
    fn register(pools: &mut PoolManager<V>, name: &str, value: V) -> Registered {
        pools.register(name, value)
    }
}

/// Logs each release. Unlike a prefab with a closure for a hook, it loads from a save.
#[derive(Clone, Serialize, Deserialize)]
pub struct Reporting<V>(Prefab<V>);

impl<V: Value> PrefabRecipe<V> for Reporting<V> {}

impl<V: Value> Recipe<V> for Reporting<V> {
    const RESET_OVERWRITES: bool = true;

    fn build(&mut self, kind: usize) -> V {
        self.0.build(kind)
    }
    fn reset(&mut self, object: &mut V, kind: usize) {
        self.0.reset(object, kind);
    }
    fn on_release(&mut self, object: &mut V) {
        recipe_log::write(|log| log.released.push(object.id()));
        ledger::user_code();
    }
    fn weights(&self) -> &[u32] {
        self.0.weights()
    }
    fn is_pooled(&self) -> bool {
        self.0.is_pooled()
    }
}

impl<V> From<Prefab<V>> for Reporting<V> {
    fn from(prefab: Prefab<V>) -> Self {
        Self(prefab)
    }
}

impl<V> AsRef<[V]> for Reporting<V> {
    fn as_ref(&self) -> &[V] {
        self.0.as_ref()
    }
}

impl<V> AsMut<[V]> for Reporting<V> {
    fn as_mut(&mut self) -> &mut [V] {
        self.0.as_mut()
    }
}
