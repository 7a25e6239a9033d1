//! One seeded script whose handles and save bytes must be the same on every target.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use spawnpool::{Arena, Pool, PoolManager, Prefab};

/// Every handle that the script gets, and each save on the way.
pub fn transcript() -> Vec<u8> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2027);
    let (mut arena, mut pools) = (Arena::<u32>::new(), PoolManager::<u32>::new());
    let mix = |count| Pool::from_recipe(Prefab::weighted([(1, 3), (2, 1)]).unwrap(), count);
    let ids = [
        pools.register("plain", 0).unwrap(),
        pools.register_pool("mixed", mix(100)).unwrap(),
        pools.register_pool("recycled", mix(10).with_recycling(70)).unwrap(),
    ];
    let mut out = Vec::new();
    for step in 0..30_000 {
        let (id, n) = (ids[rng.random_range(0..3u32) as usize], rng.random_range(2..200u32));
        let acquired = match rng.random_range(0..1000u32) {
            0..250 => pools.acquire(id).ok(),
            250..500 => pools.acquire_next(id).ok(),
            500..750 => pools.acquire_random(id, &mut rng).ok(),
            750..990 => {
                out.extend(arena.insert(step).to_bits().to_le_bytes());
                pools.tick();
                continue;
            }
            990..997 => {
                arena.retain(|_, value| *value % n % 3 != 0);
                arena.insert_many(n as usize, |handle| handle.index() as u32);
                pools.retain(|_, value| *value % n % 3 != 0);
                continue;
            }
            997 => {
                arena.clear();
                pools.rebuild(ids[1], mix(n as usize)).unwrap();
                continue;
            }
            _ => {
                arena.shrink_to_fit();
                pools.pool_mut(id).unwrap().trim(n as usize);
                let save = postcard::to_allocvec(&(&arena, &pools)).unwrap();
                (arena, pools) = postcard::from_bytes(&save).unwrap();
                out.extend(save);
                continue;
            }
        };
        let (handle, value) = acquired.unwrap();
        *value += step;
        pools.release_after(handle, n);
        out.extend(handle.handle().to_bits().to_le_bytes());
    }
    out.extend(serde_json::to_vec(&(&arena, &pools)).unwrap());
    out
}

/// For run.js: the transcript's address in the high half, and its length in the low half.
#[cfg(target_arch = "wasm32")]
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
pub extern "C" fn leak_transcript() -> u64 {
    let bytes = transcript().leak();
    (bytes.as_ptr() as u64) << 32 | bytes.len() as u64
}
