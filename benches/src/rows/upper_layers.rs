//! What the manager and the scene cache add.

use std::convert::Infallible;

use rand::RngExt;
use spawnpool::{Pool, PoolId, PoolManager, Scene, SceneCache};

use crate::peers::Value;
use crate::{Contender, Row, contender, seeded, timed_repeats};

const STEPS: usize = 4096;

pub(super) fn rows() -> Vec<Row> {
    vec![manager(10), manager(1000), scenes(3), scenes(1000)]
}

fn names(count: usize) -> Vec<String> {
    (0..count).map(|n| format!("enemies/kind-{n}")).collect()
}

fn visits(count: usize) -> Vec<usize> {
    let mut rng = seeded();
    (0..STEPS).map(|_| rng.random_range(0..count)).collect()
}

/// Each step goes to a random pool, acquires an object, and releases the one from the step before.
fn stepping<S: 'static, H: Default + 'static>(
    name: &'static str,
    count: usize,
    state: impl Fn() -> S + 'static,
    step: impl Fn(&mut S, usize, H) -> H + Copy + 'static,
) -> Contender {
    contender(name, move || {
        let (mut state, visits, mut held) = (state(), visits(count), H::default());
        move || {
            timed_repeats(STEPS, &mut state, |state| {
                held = visits
                    .iter()
                    .fold(std::mem::take(&mut held), |held, &pool| step(state, pool, held));
            })
        }
    })
}

fn manager(count: usize) -> Row {
    let bare = move || vec![Pool::<Value<4>>::from_prefab([0; 4], 5); count];
    let managed = move || {
        let mut pools = PoolManager::<Value<4>>::new();
        let ids: Vec<PoolId> =
            names(count).iter().map(|name| pools.register(name, [0; 4]).unwrap()).collect();
        (pools, ids, names(count))
    };
    let hashed = move || {
        let table: hashbrown::HashMap<String, usize> = names(count).into_iter().zip(0..).collect();
        (bare(), table, names(count))
    };
    let contenders = vec![
        stepping("bare Pool", count, bare, |pools, pool, (from, held): (usize, _)| {
            let handle = pools[pool].acquire().unwrap().0;
            pools[from].release(held);
            (pool, handle)
        }),
        stepping("by id", count, managed, |(pools, ids, _), pool, held| {
            let handle = pools.acquire(ids[pool]).unwrap().0;
            pools.release(held);
            handle
        }),
        stepping("by name", count, managed, |(pools, _, names), pool, held| {
            let handle = pools.acquire(&names[pool]).unwrap().0;
            pools.release(held);
            handle
        }),
        stepping(
            "bare Pool + hashbrown",
            count,
            hashed,
            |(pools, table, names), pool, (from, held): (usize, _)| {
                let pool = table[&names[pool]];
                let handle = pools[pool].acquire().unwrap().0;
                pools[from].release(held);
                (pool, handle)
            },
        ),
    ];
    Row { group: "Manager", work: format!("acquire + release, {count} pools"), contenders }
}

struct Level(Pool<Value<4>>);

impl Scene for Level {}

fn scenes(count: usize) -> Row {
    let load = |_: &str| Ok::<_, Infallible>(Level(Pool::from_prefab([0; 4], 64)));
    let switching = |name, capacity| {
        stepping(
            name,
            count,
            move || (SceneCache::new(capacity), names(count)),
            move |(scenes, names), scene, ()| {
                let Ok(level) = scenes.switch_to(&names[scene], load);
                std::hint::black_box(&level.0);
            },
        )
    };
    let contenders = vec![switching("all cached", count), switching("one cached", 1)];
    Row { group: "Scene switch", work: format!("{count} scenes of 64 objects"), contenders }
}
