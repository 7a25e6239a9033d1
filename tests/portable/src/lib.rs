//! One seeded script whose handles, hashes and save bytes must be the same on every target.

mod hasher;
mod world;

use world::World;

type Step = fn(&mut World);

/// How often, in a thousand steps, each thing happens.
const STEPS: [(Step, usize); 14] = [
    (World::acquire_packed, 220),
    (World::acquire_in_turn, 220),
    (World::acquire_at_random, 220),
    (World::acquire_one_kind, 20),
    (World::insert, 100),
    (World::tick, 140),
    (World::detach_or_reserve, 25),
    (World::reattach, 25),
    (World::join, 10),
    (World::set_weights, 5),
    (World::turn_over, 7),
    (World::hash, 5),
    (World::rebuild, 1),
    (World::shrink_and_reload, 2),
];

/// Every handle that the script gets, and each hash and save on the way.
pub fn transcript() -> Vec<u8> {
    let steps = STEPS.map(|(step, times)| vec![step; times]).concat();
    let mut world = World::new();
    for _ in 0..30_000 {
        world.choose(&steps)(&mut world);
    }
    world.finish()
}

/// For run.js: the transcript's address in the high half, and its length in the low half.
#[cfg(target_arch = "wasm32")]
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
pub extern "C" fn leak_transcript() -> u64 {
    let bytes = transcript().leak();
    (bytes.as_ptr() as u64) << 32 | bytes.len() as u64
}
