//! Promise 3, and the memory figures in the docs, with a counting allocator.

use allocation_counter::measure;
use spawnpool::{
    Arena, Handle, Pool, PoolManager, Prefab, Recipe, Scene, SceneCache, SecondaryMap,
};

#[track_caller]
fn assert_no_allocation(work: impl FnOnce()) {
    assert_eq!(measure(work).count_total, 0);
}

#[test]
fn the_counter_counts() {
    assert!(measure(|| _ = Arena::new().insert(0)).count_total > 0);
}

#[test]
fn an_arena_and_its_clones_allocate_nothing_once_reserved() {
    let original = Arena::with_capacity(5000);
    for mut arena in [original.clone(), original] {
        let mut snapshot = arena.clone();
        assert_no_allocation(|| {
            for round in 2..6 {
                arena.insert_many(2000, |handle| handle.index());
                arena.retain(|_, n| *n % round != 0);
                while arena.try_insert(1).is_ok() {}
                arena.values_mut().for_each(|n| *n += 1);
                snapshot.clone_from(&arena);
                assert_eq!(arena.drain().count(), 5000);
                arena.clone_from(&snapshot);
                arena.clear();
            }
        });
    }
}

fn churn<T: Clone, R: Recipe<T> + Clone>(original: Pool<T, R>) {
    for mut pool in [original.clone(), original] {
        let mut snapshot = pool.clone();
        assert_no_allocation(|| {
            for round in 2..6 {
                pool.acquire_many(100, |_, _| {}).unwrap();
                for _ in 0..100 {
                    pool.acquire_next().unwrap();
                    pool.acquire_random_with(|idle| idle / 2).unwrap();
                    let (handle, _) = pool.acquire().unwrap();
                    pool.release(handle);
                }
                pool.retain(|handle, _| handle.index() % round != 0);
                drop(pool.scoped_many::<2>().unwrap());
                snapshot.clone_from(&pool);
                pool.recall_with(|_, _| {});
                pool.clone_from(&snapshot);
                pool.recall_all();
            }
        });
    }
}

#[test]
fn a_pool_and_its_clones_allocate_nothing_from_their_first_call() {
    churn(Pool::from_prefab(0, 400));
    churn(Pool::from_prefab(String::from("owns a buffer"), 400));
    churn(Pool::from_prefabs([1, 2, 3], 150).unwrap().with_recycling(150));
    churn(Pool::from_fn(|| Vec::<u8>::with_capacity(8), Vec::clear, 400));
    churn(Pool::from_recipe(
        Prefab::new(0).with_acquire_hook(|_| {}).with_release_hook(|_| {}),
        400,
    ));
}

#[test]
fn rolling_back_across_a_growth_allocates_nothing() {
    let (small, large) = (Pool::from_prefab(0, 10), Pool::from_prefab(0, 10_000));
    let mut pool = large.clone();
    assert_no_allocation(|| {
        pool.clone_from(&small);
        pool.clone_from(&large);
    });
}

#[test]
fn a_side_table_joins_and_rolls_back_without_allocating() {
    let mut arena: Arena<u32> = (0..1000).collect();
    let mut table = SecondaryMap::with_capacity(arena.capacity());
    let mut snapshot = table.clone();
    assert_no_allocation(|| {
        table.extend(arena.keys().step_by(10).zip(0..));
        snapshot.clone_from(&table);
        arena.retain(|_, n| *n < 500);
        assert_eq!((arena.join_both_mut(&mut table).count(), arena.prune(&mut table)), (50, 50));
        table.clone_from(&snapshot);
    });
    assert!(table.values().copied().eq(0..100));
}

#[test]
fn rolling_a_side_table_back_keeps_the_buffers_of_its_values() {
    let arena: Arena<u32> = (0..100).collect();
    let snapshot: SecondaryMap<_, _> = arena.keys().map(|key| (key, String::from("bat"))).collect();
    let mut table = snapshot.clone();
    table.values_mut().for_each(String::clear);
    assert_no_allocation(|| table.clone_from(&snapshot));
    assert_eq!(table, snapshot);
}

#[test]
fn a_full_pool_refuses_without_allocating() {
    let mut pools = PoolManager::new();
    pools.register_pool("full", Pool::from_prefab(0, 0).with_limit(0)).unwrap();
    assert_no_allocation(|| assert!(pools.acquire("full").is_err()));
}

#[test]
fn a_limit_caps_the_storage_too() {
    let mut pool = Pool::from_prefab([0u8; 1000], 900).with_limit(1000);
    let heap = measure(|| assert_eq!(pool.prewarm(1), Ok(1)));
    assert!((100_000..103_000).contains(&heap.bytes_current), "{heap:?}");
}

#[test]
fn an_unpooled_pool_gives_its_memory_back() {
    let mut pool = Pool::from_recipe(Prefab::new([0u8; 65_536]).unpooled(), 0);
    let mut handles = Vec::with_capacity(1000);
    let heap = measure(|| {
        pool.acquire_many(1000, |handle, _| handles.push(handle)).unwrap();
        assert_eq!(pool.release_many(handles.iter().copied()), 1000);
    });
    assert!(heap.bytes_current < 1000, "{heap:?}");
    assert!(!handles.contains(&pool.acquire().unwrap().0));
}

#[test]
fn timers_and_the_random_pick_cost_what_the_docs_say() {
    let mut pool = Pool::from_prefab((), 0);
    assert!(measure(|| _ = pool.prewarm(100_000)).bytes_current < 830_000);
    let (handle, _) = pool.acquire().unwrap();
    assert!(measure(|| _ = pool.release_after(handle, 1)).bytes_current < 830_000);
}

#[test]
fn new_weights_allocate_nothing() {
    let original = Pool::from_prefabs([1, 2, 3], 3).unwrap();
    for mut pool in [original.clone(), original] {
        assert_no_allocation(|| {
            for weight in [1, 200, 70_000] {
                pool.set_weights(&[0, 1, weight]).unwrap();
                pool.acquire_many(3, |_, _| {}).unwrap();
                pool.recipe_mut();
                pool.recall_all();
            }
        });
    }
}

#[test]
fn timers_allocate_once() {
    let mut pool = Pool::from_prefab(0, 100);
    pool.reserve_timers().unwrap();
    let mut pool = pool.clone();
    pool.trim(50);
    assert_no_allocation(|| {
        for _ in 0..10_000 {
            let (handle, _) = pool.acquire().unwrap();
            assert!(pool.release_after(handle, 1_000_000) && pool.release(handle));
            pool.tick();
        }
    });
}

#[test]
fn prewarming_reserves_the_timers_of_a_pool_that_uses_them() {
    let mut pool = Pool::from_prefab(0, 8);
    pool.reserve_timers().unwrap();
    pool.prewarm(1000).unwrap();
    assert_no_allocation(|| {
        for _ in 0..1008 {
            let (handle, _) = pool.acquire().unwrap();
            assert!(pool.release_after(handle, 1));
        }
    });
}

#[test]
fn a_manager_and_a_warm_scene_cache_allocate_nothing() {
    struct Empty;
    impl Scene for Empty {}
    let names = ["a", "b", "c"];
    let (mut pools, mut scenes) = (PoolManager::new(), SceneCache::new(3));
    for name in names {
        pools.register(name, 0).unwrap();
        scenes.switch_to(name, |_| Ok::<_, ()>(Empty)).unwrap();
    }
    let mut snapshot = pools.clone();
    assert_no_allocation(|| {
        for name in names {
            let (handle, _) = pools.acquire(name).unwrap();
            pools.instantiate(name, |_| Err(())).unwrap();
            pools.retain(|other, _| other == handle);
            snapshot.clone_from(&pools);
            assert_eq!((pools.iter().count(), pools.recall_all()), (1, 1));
            scenes.switch_to(name, |_| Err(())).unwrap();
            assert_eq!(
                (scenes.preload("b", |_| Err(())), scenes.iter_mut().count()),
                (Ok(true), 3)
            );
        }
    });
}

#[test]
fn wild_handles_allocate_nothing_and_find_nothing() {
    let (mut arena, mut pool, mut pools) =
        (Arena::new(), Pool::from_prefab(0, 1), PoolManager::new());
    let (live, id) = (arena.insert(0), pools.register("a", 0).unwrap());
    pool.acquire().unwrap();
    #[cfg(feature = "slotmap")]
    let (mut dense, mut sparse) =
        (slotmap::SecondaryMap::new(), slotmap::SparseSecondaryMap::new());
    macro_rules! assert_lookups_fail {
        ($container:ident, $wild:ident) => {
            assert!($container.get($wild).is_none() && $container.get_mut($wild).is_none());
            assert!($container.try_get($wild).is_err() && $container.try_get_mut($wild).is_err());
            assert!(
                !$container.contains_key($wild)
                    && $container.get_disjoint_mut([live, $wild]).is_none()
            );
            assert!($container.get_by_index($wild.index()).is_none());
            assert_eq!($container.get_many(&[$wild; 40]).flatten().count(), 0);
        };
    }
    assert_no_allocation(|| {
        for wild in [Handle::null(), Handle::from_bits(1 << 32 | 4_000_000_000).unwrap()] {
            assert_lookups_fail!(arena, wild);
            assert_lookups_fail!(pool, wild);
            assert_eq!(
                (arena.remove(wild), arena.invalidate(wild), arena.remove_many([wild])),
                (None, None, 0)
            );
            assert!(
                !pool.release(wild) && !pool.release_after(wild, 1) && !pool.cancel_release(wild)
            );
            assert_eq!(
                (pool.release_many([wild]), pool.kind(wild), pool.prefab_of(wild)),
                (0, None, None)
            );
            for wild in [id.handle(wild), spawnpool::PoolId::default().handle(live)] {
                assert!(pools.get(wild).is_none() && pools.get_mut(wild).is_none());
                assert!(!pools.release(wild) && !pools.release_after(wild, 1));
            }
            #[cfg(feature = "slotmap")]
            {
                let key = slotmap::DefaultKey::from(wild);
                assert_eq!((dense.insert(key, 1), sparse.insert(key, 1)), (None, None));
                assert!(dense.is_empty() && sparse.is_empty());
            }
        }
    });
}

#[test]
fn an_arena_slot_costs_at_most_4_3_bytes() {
    for slots in [65_536, 1_000_000] {
        let heap = measure(|| drop(Arena::<u64>::with_capacity(slots)));
        assert!(heap.bytes_max as f64 <= (8.0 + 4.3) * slots as f64, "{heap:?}");
    }
}

#[test]
fn shrinking_and_trimming_give_memory_back() {
    let (mut arena, mut pool) =
        (Arena::new(), Pool::from_prefabs([[0u64; 8]; 2], 2).unwrap().with_recycling(64_000));
    let heap = measure(|| {
        arena.reserve(64_000);
        arena.insert([0u64; 8]);
        arena.shrink_to_fit();
        pool.prewarm(64_000).unwrap();
        for _ in 0..2 {
            let (handle, _) = pool.acquire().unwrap();
            pool.release_after(handle, 1);
            pool.acquire_random_with(|_| 0).unwrap();
            pool.recall_all();
        }
        pool.trim(2);
    });
    // Only the generations of slots that were used may stay: at most 4.3 bytes each.
    assert!(heap.bytes_current < 64_000 * 43 / 10 + 1000, "{heap:?}");
}

#[test]
fn an_arena_stops_paying_for_its_peak() {
    let mut arena: Arena<u32> = Arena::new();
    let heap = measure(|| {
        arena.insert_many(1_000_000, |_| 7);
        arena.clear();
        arena.shrink_to_fit();
    });
    assert!(heap.bytes_max > 8_000_000 && heap.bytes_current < 100, "{heap:?}");
    assert!(measure(|| drop(arena.clone())).bytes_total < 100);
    #[cfg(feature = "serde")]
    assert!(postcard::to_stdvec(&arena).unwrap().len() < 20);
}

#[test]
fn a_rebuilt_pool_stops_paying_for_its_peak() {
    let mut pool = Pool::from_prefab(7u32, 0);
    let heap = measure(|| {
        pool.acquire_many(1_000_000, |_, _| {}).unwrap();
        pool.rebuild(Pool::from_prefab(7, 8));
    });
    assert!(heap.bytes_max > 8_000_000 && heap.bytes_current < 1000, "{heap:?}");
    assert!(measure(|| drop(pool.clone())).bytes_total < 1000);
    #[cfg(feature = "serde")]
    assert!(postcard::to_stdvec(&pool).unwrap().len() < 150);
}

#[cfg(feature = "serde")]
#[test]
fn a_declared_length_allocates_nothing() {
    const FOUR_BILLION: [u8; 5] = [0x80, 0xd0, 0xac, 0xf3, 0x0e];
    // The version, then each field in turn claims to be huge.
    for fields_before in 0..5 {
        let save = [&[1], &[0; 4][..fields_before], &FOUR_BILLION, &[0; 4]].concat();
        let heap = measure(|| assert!(postcard::from_bytes::<Arena<()>>(&save).is_err()));
        assert!(heap.bytes_total < 500, "{heap:?}");
    }
}
