//! Faults that have been reported against other arenas and pools, ruled out in every container.
//! Retirement is in `saves.rs` and `tests/soak.rs`, wild handles in `tests/allocations.rs`, and the
//! compile-fail cases in `tests/compile_fail.md`.

use std::cell::RefCell;
use std::collections::HashSet;

use spawnpool::{Arena, Pool, PoolManager, Prefab, Recipe, Scene, SceneCache};

use crate::{forge, panic_message};

#[test]
fn a_handle_does_not_survive_clear() {
    let mut arena = Arena::new();
    let first = arena.insert(1);
    arena.clear();
    arena.insert(2);
    assert_eq!(arena.get(first), None);

    for clear in [Pool::clear, |pool: &mut Pool<u8>| _ = pool.recall_all()] {
        let mut pool = Pool::from_prefab(0, 1);
        let (first, _) = pool.acquire().unwrap();
        clear(&mut pool);
        pool.acquire().unwrap();
        assert_eq!(pool.get(first), None);
    }

    let mut pools = PoolManager::new();
    let [first, _] = [(); 2].map(|()| {
        pools.clear();
        pools.register("a", 0).unwrap();
        pools.acquire("a").unwrap().0
    });
    assert_eq!(pools.get(first), None);
}

thread_local!(static DROPS: RefCell<Vec<usize>> = RefCell::default());

/// Logs its drop, unless it is number 0. Number 3 then panics.
#[derive(Clone)]
struct Bomb(usize);

impl Drop for Bomb {
    fn drop(&mut self) {
        DROPS.with_borrow_mut(|drops| drops.extend((self.0 != 0).then_some(self.0)));
        assert_ne!(self.0, 3);
    }
}

impl Scene for Bomb {}

fn sorted_drops() -> Vec<usize> {
    let mut drops = DROPS.take();
    drops.sort_unstable();
    drops
}

fn assert_each_dropped_once<C>(make: impl Fn() -> C, ends: &[fn(&mut C)], check: fn(&C)) {
    for end in ends {
        let mut container = make();
        panic_message(|| end(&mut container));
        check(&container);
        drop(container);
        assert_eq!(sorted_drops(), [1, 2, 3, 4]);
    }
    panic_message(|| drop(make()));
    assert_eq!(sorted_drops(), [1, 2, 3, 4]);
}

fn four_bombs(prefab: Prefab<Bomb>) -> Pool<Bomb> {
    let mut pool = Pool::from_recipe(prefab, 4);
    pool.acquire_many(4, |handle, bomb| bomb.0 = handle.index() + 1).unwrap();
    pool
}

#[test]
fn when_the_third_of_four_drops_panics_none_is_dropped_twice() {
    assert_each_dropped_once(
        || (1..=4).map(Bomb).collect::<Arena<_>>(),
        &[
            Arena::clear,
            |a| a.retain(|_, _| false),
            |a| drop(a.drain()),
            |a| a.drain().for_each(drop),
            |a| a.clone_from(&Arena::new()),
        ],
        Arena::check_invariants,
    );
    assert_each_dropped_once(
        || four_bombs(Prefab::new(Bomb(0))),
        &[
            Pool::clear,
            |p| p.rebuild(Pool::from_prefab(Bomb(0), 1)),
            |p| p.clone_from(&Pool::from_prefab(Bomb(0), 0)),
        ],
        Pool::check_invariants,
    );
    assert_each_dropped_once(
        || {
            let mut pools = PoolManager::new();
            pools.register_pool("bombs", four_bombs(Prefab::new(Bomb(0)).unpooled())).unwrap();
            pools
        },
        &[PoolManager::clear, |m| m.retain(|_, _| false), |m| _ = m.recall_all()],
        PoolManager::check_invariants,
    );
    assert_each_dropped_once(
        || {
            let mut scenes = SceneCache::new(4);
            (1..=4).for_each(|n| _ = scenes.switch_to(&n.to_string(), |_| Ok::<_, ()>(Bomb(n))));
            scenes
        },
        &[SceneCache::clear, |scenes| scenes.set_capacity(1)],
        SceneCache::check_invariants,
    );
}

#[test]
fn removing_out_of_order_then_emptying_drops_each_value_once() {
    let mut arena: Arena<_> = (10..16).map(Bomb).collect();
    arena.remove_many([4, 0, 2].map(|index| forge(index, 1)));
    assert!(arena.drain().map(|(_, bomb)| bomb.0).eq([11, 13, 15]));
    drop(arena);
    assert_eq!(sorted_drops(), [10, 11, 12, 13, 14, 15]);

    let mut pool = Pool::from_prefab(Bomb(0), 4);
    pool.acquire_many(4, |handle, bomb| bomb.0 = handle.index() + 10).unwrap();
    pool.release_many([2, 0].map(|index| forge(index, 1)));
    pool.clear();
    drop(pool);
    assert_eq!(sorted_drops(), [10, 11, 12, 13]);
}

#[test]
fn disjoint_borrows_refuse_unused_slots_and_repeats() {
    let (mut arena, mut pool) = (Arena::with_capacity(200), Pool::from_prefab(0, 200));
    let live = arena.insert(0);
    assert_eq!(pool.acquire().unwrap().0, live);
    for other in [live, forge(1, 1), forge(199, 1)] {
        assert!(
            arena.get_disjoint_mut([live, other]).is_none()
                && pool.get_disjoint_mut([other, live]).is_none()
        );
    }
}

#[test]
fn handles_differ_after_keeping_only_the_second_of_a_collection() {
    let mut arena: Arena<u32> = (0..5).collect();
    let mut seen: HashSet<_> = arena.keys().collect();
    arena.retain(|_, n| *n == 1);
    assert!((0..500).all(|n| seen.insert(arena.insert(n))) && arena.len() == 501);

    let (mut pool, mut seen) = (Pool::from_prefab(0, 5), HashSet::new());
    pool.acquire_many(5, |handle, _| assert!(seen.insert(handle))).unwrap();
    pool.retain(|handle, _| handle.index() == 1);
    assert!((0..500).all(|_| seen.insert(pool.acquire().unwrap().0)) && pool.len() == 501);
}

#[test]
fn releasing_twice_does_not_hand_one_object_out_twice() {
    let mut pools = PoolManager::new();
    let id = pools.register_pool("one", Pool::from_prefab(0, 1)).unwrap();
    let (handle, _) = pools.acquire(id).unwrap();
    assert!(pools.release(handle) && !pools.release(handle));
    assert!(!pools.pool_mut(id).unwrap().release(handle.handle()));
    let [a, b] = [(); 2].map(|()| pools.acquire(id).unwrap().0);
    assert!(!std::ptr::eq(&pools[a], &pools[b]));

    let mut arena = Arena::new();
    let handle = arena.insert(0);
    assert_eq!([arena.remove(handle), arena.remove(handle)], [Some(0), None]);
    assert_ne!(arena.insert(1).index(), arena.insert(2).index());
}

#[test]
fn release_into_a_pool_at_its_limit_still_runs_the_hook() {
    let runs = std::cell::Cell::new(0);
    let recipe = Prefab::new(0).with_release_hook(|_| runs.set(runs.get() + 1));
    let mut pools = PoolManager::default();
    pools.register_pool("full", Pool::from_recipe(recipe, 2).with_limit(2)).unwrap();
    let handles = [(); 2].map(|()| pools.acquire("full").unwrap().0);
    assert_eq!((handles.map(|handle| pools.release(handle)), runs.get()), ([true; 2], 2));
}
