//! Full-size runs: `cargo test --release --all-features --test soak -- --ignored`.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};
use spawnpool::{Arena, Pool, PoolManager};

#[test]
#[ignore = "takes 2^30 lives"]
fn one_slot_is_reused_until_its_generations_run_out() {
    let mut arena = Arena::with_capacity(1);
    let mut pools = PoolManager::new();
    let id = pools.register_pool("one", Pool::from_prefab(0, 1).with_limit(1)).unwrap();
    let mut handles = Vec::new();
    for life in 0..(1u64 << 30) + 2 {
        let (handle, pooled) = (arena.insert(0), pools.acquire(id).unwrap().0);
        // Slot 0 counts 1, 3, 5 up to 2^31 - 1; then slot 1 starts over.
        assert_eq!(handle.to_bits(), (life % (1 << 30) * 2 + 1) << 32 | life >> 30);
        assert_eq!(pooled.handle(), handle);
        if !(2..(1 << 30) - 2).contains(&life) {
            assert!(
                arena.keys().eq([handle]) && pools.iter().map(|(handle, _)| handle).eq([pooled])
            );
            assert!(
                handles
                    .iter()
                    .all(|&old| !arena.contains_key(old) && !pools.contains_key(id.handle(old)))
            );
            assert!(pools.acquire(id).is_err() && pools.pool(id).unwrap().capacity() == 1);
            handles.push(handle);
            #[cfg(feature = "serde")]
            {
                (arena, pools) =
                    postcard::from_bytes(&postcard::to_stdvec(&(&arena, &pools)).unwrap()).unwrap();
            }
        }
        assert!(arena.remove(handle).is_some() && pools.release(pooled));
    }
}

#[test]
#[ignore = "takes a billion operations"]
fn ten_million_live_objects_and_a_billion_operations_leave_memory_flat() {
    const LIVE: usize = 10_000_000;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut arena, mut pool) =
        (Arena::with_capacity(LIVE), Pool::from_prefab(0, LIVE + LIVE / 100));
    let mut held: Vec<_> =
        (0..LIVE).map(|_| (arena.insert(0u32), pool.acquire().unwrap().0)).collect();

    let heap = allocation_counter::measure(|| {
        // A step is five operations. Steps come in stretches, or cache misses would take minutes.
        for _ in 0..200_000 {
            let start = rng.random_range(0..=LIVE - 1000);
            for (in_arena, in_pool) in &mut held[start..start + 1000] {
                let value = arena.remove(*in_arena).unwrap();
                assert!(pool.release(*in_pool) && pool.get(*in_pool).is_none());
                *in_arena = arena.insert(value + 1);
                let acquired = match rng.next_u32() % 64 {
                    0 => pool.acquire_random_with(|idle| rng.random_range(0..idle)),
                    1 => pool.acquire_next(),
                    _ => pool.acquire(),
                };
                *in_pool = acquired.unwrap().0;
            }
        }
    });
    assert_eq!(heap.count_total, 0);
    assert_eq!((arena.values().sum::<u32>(), pool.values().count()), (200_000_000, LIVE));
    arena.check_invariants();
    pool.check_invariants();
}
