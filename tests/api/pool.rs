use std::collections::HashSet;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use spawnpool::{
    AcquireError, CapacityError, FnPool, Handle, MAX_SLOTS, Pool, Prefab, PrefabError, Recipe,
};

fn census(pool: &mut Pool<char>) -> String {
    pool.acquire_many(pool.idle_len(), |_, _| {}).unwrap();
    pool.values().collect()
}

#[test]
fn a_pool_fits_in_a_game_struct_that_is_clone_and_send() {
    #[derive(Clone)]
    struct Game {
        bullets: Pool<u32>,
        trails: FnPool<Vec<f32>>,
    }
    let game = Game { bullets: Pool::default(), trails: Pool::from_fn(Vec::new, Vec::clear, 3) };
    let sizes =
        std::thread::spawn(move || (game.clone().bullets.capacity(), game.trails.capacity()));
    assert_eq!(sizes.join().unwrap(), (0, 3));
}

#[test]
fn a_full_pool_is_an_error_for_every_acquire() {
    let mut pool = Pool::from_prefab(0, 1).with_limit(2);
    pool.acquire_many(2, |_, _| {}).unwrap();
    let errors = [
        pool.acquire().err(),
        pool.acquire_next().err(),
        pool.acquire_random_with(|_| 0).err(),
        pool.acquire_many(1, |_, _| {}).err(),
        pool.scoped().err(),
    ];
    assert_eq!(errors, [Some(AcquireError::Full { limit: 2 }); 5]);
    assert_eq!(errors[0].unwrap().to_string(), "the pool is full: its limit is 2");
    assert!(Pool::from_prefab(0, 4).with_recycling(0).acquire().is_err());
}

#[test]
fn round_robin_moves_on_wraps_and_restarts_after_a_recall() {
    let mut pool = Pool::from_prefab((), 10_000);
    let mut order = Vec::new();
    for _ in 0..10_002 {
        let (handle, _) = pool.acquire_next().unwrap();
        order.push(handle.index());
        pool.release(handle);
    }
    assert!(order.into_iter().eq((0..10_000).chain(0..2)));

    pool.recall_all();
    pool.acquire_many(10_000, |_, _| {}).unwrap();
    pool.retain(|handle, _| ![1, 63, 64, 5000, 9999].contains(&handle.index()));
    assert_eq!([(); 3].map(|()| pool.acquire_next().unwrap().0.index()), [1, 63, 64]);
    pool.retain(|handle, _| ![0, 2].contains(&handle.index()));
    assert_eq!(
        [(); 5].map(|()| pool.acquire_next().unwrap().0.index()),
        [5000, 9999, 0, 2, 10_000]
    );
}

#[test]
fn after_a_recall_slots_are_handed_out_from_the_start() {
    fn check(mut pool: Pool<u8, impl Recipe<u8>>) {
        pool.acquire_many(100, |_, _| {}).unwrap();
        pool.retain(|handle, _| handle.index() < 99);
        pool.recall_all();
        assert_eq!(
            [pool.acquire().unwrap().0.index(), pool.acquire_next().unwrap().0.index()],
            [0, 1]
        );
    }
    check(Pool::from_prefab(0, 100));
    check(Pool::from_recipe(Prefab::new(0).with_release_hook(|_| {}), 100));
}

#[test]
fn a_mix_is_even_and_misses_no_kind() {
    assert_eq!(census(&mut Pool::from_prefabs("abc".chars(), 7).unwrap()), "abcabca");
    assert_eq!(census(&mut Pool::from_prefabs("abc".chars(), 0).unwrap()), "abc");
    assert_eq!(Pool::<u8>::from_prefabs([], 5).err(), Some(PrefabError::Empty));
    assert_eq!(Prefab::weighted([('a', 0)]).err(), Some(PrefabError::NoWeight));
}

#[test]
fn trimming_moves_idle_objects_down_and_keeps_handles_stale() {
    let mut pool = Pool::from_prefabs("ab".chars(), 1000).unwrap();
    let mut old = Vec::new();
    pool.acquire_many(1000, |handle, _| old.push(handle)).unwrap();
    pool.retain(|handle, _| handle.index() == 999);
    assert_eq!((pool.trim(0), pool.recall_all(), pool.trim(1)), (999, 1, 0));
    assert_eq!(pool.acquire().unwrap().0.index(), 0);
    pool.acquire_many(1500, |_, _| {}).unwrap();
    assert!(old.iter().all(|&handle| !pool.contains_key(handle)));
}

#[test]
fn every_order_finds_the_objects_across_a_trimmed_gap() {
    const LAST: usize = 9999;
    let orders: [fn(&mut Pool<u8>) -> bool; 3] = [
        |pool| pool.acquire().is_ok(),
        |pool| pool.acquire_next().is_ok(),
        |pool| pool.acquire_random_with(|_| 0).is_ok(),
    ];
    for kinds in [&[0][..], &[0, 1]] {
        let mut pool = Pool::from_prefabs(kinds.iter().copied(), LAST + 1).unwrap();
        pool.acquire_many(LAST + 1, |_, _| {}).unwrap();
        pool.retain(|handle, _| [0, LAST].contains(&handle.index()));
        pool.trim(0);
        for acquire in orders {
            pool.recall_all();
            assert!(acquire(&mut pool) && acquire(&mut pool));
            assert!(pool.keys().map(Handle::index).eq([0, LAST]));
            pool.check_invariants();
        }
    }
}

#[test]
fn rebuild_keeps_the_handles_of_both_pools_stale() {
    for (old_size, new_size) in [(200, 10), (10, 200)] {
        let mut stale = HashSet::new();
        let [mut pool, next] = [(old_size, 1), (new_size, 3)].map(|(size, lives)| {
            let mut pool = Pool::from_prefab(0, size);
            for _ in 0..lives {
                pool.recall_all();
                pool.acquire_many(size, |handle, _| _ = stale.insert(handle)).unwrap();
            }
            pool
        });
        pool.rebuild(next);
        assert_eq!((pool.len(), pool.idle_len()), (0, new_size));
        pool.acquire_many(300, |handle, _| assert!(!stale.contains(&handle))).unwrap();
    }
}

#[test]
fn a_timer_never_hits_the_slots_next_user() {
    let mut pool = Pool::from_prefab(0, 1);
    let (early, _) = pool.acquire().unwrap();
    assert!(pool.release_after(early, 2) && pool.release(early) && !pool.release_after(early, 2));
    let (next, _) = pool.acquire().unwrap();
    assert_eq!((next.index(), pool.tick_by(10), pool.len()), (early.index(), 0, 1));

    (0..100).rev().for_each(|ticks| assert!(pool.release_after(next, ticks + 3)));
    assert_eq!([pool.tick(), pool.tick(), pool.tick()], [0, 0, 1]);
}

#[test]
fn timers_fire_earliest_first_then_in_slot_order_however_far_off() {
    let mut pool = Pool::from_prefab(0, 5000);
    pool.acquire_many(5000, |_, _| {}).unwrap();
    let ticks = |index: usize| [u32::MAX, 1, 70_000, 300, 1][index * 7 % 5];
    let mut handles: Vec<_> = pool.keys().collect();
    assert!(handles.iter().rev().all(|&handle| pool.release_after(handle, ticks(handle.index()))));
    handles.sort_by_key(|handle| ticks(handle.index()));

    let mut ended = Vec::new();
    let counts =
        [299, u32::MAX - 300, 1].map(|ticks| pool.tick_with(ticks, |handle, _| ended.push(handle)));
    assert_eq!((counts, ended), ([2000, 2000, 1000], handles));
}

#[test]
fn a_game_can_free_a_body_for_every_life_that_ends() {
    let mut bodies = HashSet::new();
    let mut debris = Pool::from_prefab((), 0).with_recycling(37);
    for frame in 0..200 {
        if let Some(oldest) = debris.next_recycled() {
            assert!(bodies.remove(&oldest));
        }
        let (handle, _) = debris.acquire().unwrap();
        bodies.insert(handle);
        debris.release_after(handle, if frame % 5 == 0 { 9 } else { 90 });
        debris.tick_with(1, |handle, _| assert!(bodies.remove(&handle)));
    }
    assert_eq!(bodies, debris.keys().collect());
}

#[test]
fn a_limit_keeps_recycling_in_either_order() {
    let pool = || Pool::from_prefab(0, 2);
    for mut pool in [pool().with_recycling(2).with_limit(2), pool().with_limit(9).with_recycling(2)]
    {
        let [oldest, ..] = [(); 3].map(|()| pool.acquire().unwrap().0);
        assert_eq!((pool.len(), pool.get(oldest)), (2, None));
        assert!(pool.without_recycling().acquire().is_err());
    }
}

#[test]
fn scratch_objects_go_back_even_after_a_panic() {
    let mut pool = Pool::from_fn(String::new, String::clear, 0).with_recycling(3);
    let message = crate::panic_message(|| {
        let mut scratch = pool.scoped().unwrap();
        scratch.push('x');
        panic!("{} {scratch:?}", *scratch);
    });
    assert_eq!(message, r#"x ["x"]"#);
    assert_eq!(pool.scoped_many::<3>().unwrap().objects().map(|text| text.len()), [0; 3]);
    assert_eq!(
        (pool.scoped_many::<4>().err(), pool.len()),
        (Some(AcquireError::Full { limit: 3 }), 0)
    );
}

#[test]
fn stats_count_peak_and_growth() {
    let mut pool = Pool::from_prefab(0, 2);
    pool.acquire_many(5, |_, _| {}).unwrap();
    pool.recall_all();
    pool.acquire().unwrap();
    let stats = pool.stats();
    assert_eq!((stats.live, stats.idle, stats.peak, stats.grown), (1, 4, 5, 3));
}

#[test]
fn too_many_objects_are_refused_before_any_is_built() {
    let mut pool = Pool::from_fn(|| -> u8 { panic!("built") }, |_| {}, 0);
    assert_eq!(pool.prewarm(MAX_SLOTS + 1), Err(CapacityError::TooManySlots));
    assert!(pool.acquire_many(usize::MAX, |_, _| {}).is_err());
    let error = Pool::from_prefabs([0u8], usize::MAX).unwrap_err();
    assert_eq!(error.to_string(), "a container holds at most 1073741824 slots");
    assert_eq!(crate::panic_message(|| Pool::from_prefab(0u8, usize::MAX)), error.to_string());
}

#[test]
fn a_panic_in_a_batch_keeps_the_objects_before_it_and_never_reissues_its_handle() {
    fn live_after_panic(mut pool: Pool<u8, impl Recipe<u8>>) -> usize {
        crate::panic_message(|| pool.acquire_many(128, |handle, _| assert_ne!(handle.index(), 70)));
        let live = pool.len();
        pool.acquire_many(58, |handle, _| assert_ne!(handle, crate::forge(70, 1))).unwrap();
        live
    }
    assert_eq!(live_after_panic(Pool::from_prefab(0, 128)), 70);
    // With a release hook the life that had begun stays live, so that the hook can end it.
    assert_eq!(
        live_after_panic(Pool::from_recipe(Prefab::new(0).with_release_hook(|_| {}), 128)),
        71
    );
}

#[test]
fn spare_storage_has_no_effect_on_the_handles_after_a_clear() {
    let handles_after_prewarming_by = |batch: usize| {
        let mut pool = Pool::from_prefab(0, 0);
        (0..130 / batch).for_each(|_| _ = pool.prewarm(batch).unwrap());
        // Neighbours get different generations, so that the clear has to fold them.
        pool.acquire_many(130, |_, _| {}).unwrap();
        pool.retain(|handle, _| handle.index() % 2 == 0);
        pool.acquire_many(65, |_, _| {}).unwrap();
        pool.clear();
        pool.acquire_many(256, |_, _| {}).unwrap();
        pool.keys().collect::<Vec<_>>()
    };
    assert_eq!(handles_after_prewarming_by(130), handles_after_prewarming_by(1));
}

#[test]
fn a_changed_recipe_decides_whether_objects_are_kept() {
    let mut pool = Pool::from_prefab(1, 2);
    for (recipe, kept) in [(Prefab::new(2).unpooled(), 0), (Prefab::new(3), 3)] {
        *pool.recipe_mut() = recipe;
        let handles = [(); 3].map(|()| pool.acquire().unwrap().0);
        assert_eq!((pool.release_many(handles), pool.capacity()), (3, kept));
        pool.check_invariants();
    }
}

#[test]
fn recycling_in_turn_or_at_random_is_a_release_and_then_that_acquire() {
    const LIMIT: usize = 6;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    for (built, picks_at_random) in [(LIMIT, false), (LIMIT, true), (9, false), (9, true)] {
        // Objects that are live when the limit is set stay built, so some are idle at the limit.
        let mut recycling = Pool::from_prefab((), built);
        recycling.acquire_many(built, |_, _| {}).unwrap();
        let mut recycling = recycling.with_recycling(LIMIT);
        recycling.recall_all();
        let mut by_hand = recycling.clone();
        for _ in 0..1000 {
            if rng.random_ratio(1, 5) {
                let seed: u64 = rng.random();
                for pool in [&mut recycling, &mut by_hand] {
                    pool.retain(|handle, ()| seed >> handle.index() & 1 == 0);
                }
            }
            if let Some(oldest) = by_hand.next_recycled() {
                by_hand.release(oldest);
            }
            let (roll, is_random) = (rng.random::<u32>(), picks_at_random && rng.random());
            let [recycled, expected] = [&mut recycling, &mut by_hand].map(|pool| match is_random {
                true => pool.acquire_random_with(|count| roll % count).unwrap().0,
                false => pool.acquire_next().unwrap().0,
            });
            assert_eq!(recycled, expected);
            recycling.check_invariants();
        }
    }
}
