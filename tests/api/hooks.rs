use std::cell::RefCell;

use spawnpool::{Handle, Pool, PoolManager, Prefab, Recipe};

fn logged(log: &RefCell<String>, prefab: Prefab<char>) -> Pool<char, impl Recipe<char> + Clone> {
    let recipe = prefab
        .with_acquire_hook(|_| log.borrow_mut().push('+'))
        .with_release_hook(|name| log.borrow_mut().push(*name))
        .with_acquire_hook(|name| *name = name.to_ascii_uppercase());
    Pool::from_recipe(recipe, 1).with_recycling(1)
}

#[test]
fn hooks_run_once_a_life_on_every_path() {
    for prefab in [Prefab::new('x'), Prefab::new('x').unpooled()] {
        let log = RefCell::default();
        let mut pool = logged(&log, prefab.clone());
        let mut life = |path: &str, end: &dyn Fn(&mut Pool<char, _>, Handle<char>)| {
            let (handle, _) = pool.acquire().unwrap();
            end(&mut pool, handle);
            assert!(!pool.release(handle));
            assert_eq!(log.take(), "+X", "{path}");
        };
        life("release", &|pool, handle| assert!(pool.release(handle)));
        life("retain", &|pool, _| pool.retain(|_, _| false));
        life("recall_all", &|pool, _| assert_eq!(pool.recall_all(), 1));
        life("recall_with", &|pool, _| assert_eq!(pool.recall_with(|_, _| {}), 1));
        life("timer", &|pool, handle| assert!(pool.release_after(handle, 0) && pool.tick() == 1));
        life("clear", &|pool, _| pool.clear());
        life("rebuild", &|pool, _| pool.rebuild(logged(&log, prefab.clone())));

        drop(pool.scoped().unwrap());
        assert_eq!(log.take(), "+X", "scope");
        *pool.acquire().unwrap().1 = 'a';
        *pool.acquire_next().unwrap().1 = 'b';
        assert_eq!(log.take(), "+a+", "recycling");
        drop(pool);
        assert_eq!(log.take(), "", "drop");
    }
}

#[test]
fn snapshots_run_no_hook() {
    let log = RefCell::default();
    let mut pools = PoolManager::default();
    pools.register_pool("x", logged(&log, Prefab::new('x'))).unwrap();
    pools.acquire("x").unwrap();
    log.take();

    let mut snapshot = pools.clone();
    snapshot.clone_from(&pools);
    drop(pools.clone());
    snapshot.clone_from(&PoolManager::default());
    drop(pools);
    assert_eq!(log.take(), "");
}

#[test]
fn a_managers_clear_and_rebuild_end_lives_and_remove_does_not() {
    let log = RefCell::default();
    let mut pools = PoolManager::default();
    for name in ['a', 'b', 'c'] {
        let id = pools.register_pool(name, logged(&log, Prefab::new(name))).unwrap();
        pools.acquire(id).unwrap();
    }
    log.take();
    let mut removed = pools.remove("a").unwrap();
    assert_eq!((log.take().as_str(), removed.len()), ("", 1));
    pools.rebuild("b", logged(&log, Prefab::new('z'))).unwrap();
    pools.clear();
    removed.recall_all();
    assert_eq!(log.take(), "BCA");
}

#[test]
fn a_panicking_hook_ends_its_own_life_and_no_later_one() {
    let log = RefCell::new(Vec::new());
    let recipe = Prefab::new(0).with_release_hook(|n| {
        log.borrow_mut().push(*n);
        assert_ne!(*n, 1);
    });
    let mut pool = Pool::from_recipe(recipe, 3);
    pool.acquire_many(3, |handle, n| *n = handle.index()).unwrap();
    crate::panic_message(|| pool.recall_all());
    assert_eq!((pool.recall_all(), log.take()), (1, vec![0, 1, 2]));
}

#[test]
fn timers_survive_hook_after_hook_panicking() {
    let mut pool = Pool::from_recipe(Prefab::new(0).with_release_hook(|n| assert_eq!(*n, 0)), 3);
    for n in [1, 1, 0] {
        let (handle, object) = pool.acquire().unwrap();
        *object = n;
        pool.release_after(handle, 1);
    }
    crate::panic_message(|| pool.tick());
    crate::panic_message(|| pool.tick());
    assert_eq!((pool.tick(), pool.len()), (1, 0));
}

#[test]
fn stacked_hooks_all_run_innermost_first() {
    let log = RefCell::new(String::new());
    let note = |mark| {
        let log = &log;
        move |_: &mut ()| log.borrow_mut().push(mark)
    };
    let recipe =
        Prefab::new(()).unpooled().with_release_hook(note('a')).with_release_hook(note('b'));
    let mut pool = Pool::from_recipe(recipe, 4);
    drop(pool.scoped().unwrap());
    assert_eq!((log.take().as_str(), pool.capacity()), ("ab", 0));
}

#[test]
fn a_hook_that_panics_while_recycling_ends_the_oldest_life_and_starts_none() {
    let recipe = Prefab::new(false).with_release_hook(|&mut is_faulty| assert!(!is_faulty));
    let mut pool = Pool::from_recipe(recipe, 2).with_recycling(2);
    let [oldest, newest] = [(); 2].map(|()| pool.acquire().unwrap().0);
    pool[oldest] = true;
    crate::panic_message(|| pool.acquire().is_ok());
    assert_eq!(pool.keys().collect::<Vec<_>>(), [newest]);
    pool.check_invariants();
    pool.acquire().unwrap();
    assert_eq!(pool.next_recycled(), Some(newest));
}
