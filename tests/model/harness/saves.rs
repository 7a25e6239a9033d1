//! Whatever loads must be consistent, usable, and save again as itself.

use serde::Serialize;
use serde::de::DeserializeOwned;
use spawnpool::{Arena, Pool, PoolManager};

use super::script::{Script, Verb};
use super::values::Heap;
use super::{Subject, arena, manager, pool};

trait Loadable: Serialize + DeserializeOwned {
    fn exercise(&mut self);
}

impl Loadable for Arena<Heap> {
    fn exercise(&mut self) {
        self.check_invariants();
        self.insert_many(70, |_| super::Value::new(0));
        self.retain(|handle, _| handle.index() % 3 == 0);
        self.shrink_to_fit();
        self.check_invariants();
    }
}

/// Reads the recipe that the pool model saves, and copes with any weights.
#[derive(Serialize, serde::Deserialize)]
struct AnyWeights {
    weights: Vec<u32>,
    pooled: bool,
}

impl spawnpool::Recipe<Heap> for AnyWeights {
    fn build(&mut self, _: usize) -> Heap {
        super::Value::new(0)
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

fn exercise_pool<R: spawnpool::Recipe<Heap>>(pool: &mut Pool<Heap, R>) {
    pool.check_invariants();
    for round in 0..4 {
        let acquired = [
            pool.acquire_next().is_ok(),
            pool.acquire().is_ok(),
            pool.acquire_random_with(|idle| idle / 2).is_ok(),
        ];
        assert!(acquired == [true; 3] || pool.len() >= pool.limit());
        pool.tick_by(round);
        pool.retain(|handle, _| handle.index() % 4 != round as usize);
        pool.check_invariants();
    }
    pool.trim(1);
    pool.check_invariants();
}

impl Loadable for Pool<Heap, AnyWeights> {
    fn exercise(&mut self) {
        exercise_pool(self);
    }
}

impl Loadable for PoolManager<Heap> {
    fn exercise(&mut self) {
        self.check_invariants();
        for id in self.pools().map(|(id, ..)| id).collect::<Vec<_>>() {
            exercise_pool(self.pool_mut(id).unwrap());
        }
    }
}

fn accept<C: Loadable>(loaded: Option<C>) {
    let Some(mut container) = loaded else { return };
    let saved = postcard::to_stdvec(&container).unwrap();
    assert_eq!(postcard::to_stdvec(&postcard::from_bytes::<C>(&saved).unwrap()).unwrap(), saved);
    container.exercise();
}

fn load<C: Loadable>(bytes: &[u8]) {
    accept(postcard::from_bytes::<C>(bytes).ok());
    accept(serde_json::from_slice::<C>(bytes).ok());
}

pub fn load_arbitrary(bytes: &[u8]) {
    load::<Arena<Heap>>(bytes);
    load::<Pool<Heap, AnyWeights>>(bytes);
    load::<PoolManager<Heap>>(bytes);
}

/// The first bytes make a real save; each three of the last damage it in one place.
pub fn load_mutated(bytes: &[u8]) {
    let (script, damage) = bytes.split_at(bytes.len().min(87));
    let script = &Script::new(script);
    match script.container % 3 {
        0 => mutate::<arena::Checked<Heap>, Arena<Heap>>(script, damage),
        1 => mutate::<pool::Checked<Heap, false>, Pool<Heap, AnyWeights>>(script, damage),
        _ => mutate::<manager::Checked<Heap>, PoolManager<Heap>>(script, damage),
    }
}

fn mutate<S: Subject, C: Loadable>(script: &Script, damage: &[u8]) {
    let mut subject = S::new(script.setup);
    script.ops().filter(|op| op.verb != Verb::Arm).for_each(|op| subject.step(op));
    let container: C = postcard::take_from_bytes(&subject.outcome()).unwrap().0;
    let saves = [postcard::to_stdvec(&container).unwrap(), serde_json::to_vec(&container).unwrap()];
    for (edit, save) in damage.chunks_exact(3).take(24).zip(saves.iter().cycle()) {
        let mut save = save.clone();
        let place = usize::from(u16::from_le_bytes([edit[0], edit[1]])) % save.len();
        match edit[2] % 8 {
            0 => save.truncate(place),
            1 => drop(save.remove(place)),
            2 => save.insert(place, save[place]),
            3 => save[place] = edit[2],
            _ => save[place] ^= 1 << (edit[2] / 8 % 3),
        }
        load::<C>(&save);
    }
}
