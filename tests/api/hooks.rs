use std::cell::RefCell;

use spawnpool::{Handle, Pool, Prefab, Recipe};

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
        assert_eq!(log.take(), "b", "drop");
    }
}

#[test]
fn a_panicking_hook_does_not_stop_the_others_at_drop() {
    let log = RefCell::new(Vec::new());
    let recipe = Prefab::new(0).with_release_hook(|n| {
        log.borrow_mut().push(*n);
        assert_ne!(*n, 1);
    });
    let mut pool = Pool::from_recipe(recipe, 3);
    pool.acquire_many(3, |handle, n| *n = handle.index()).unwrap();
    crate::panic_message(|| drop(pool));
    assert_eq!(log.take(), [0, 1, 2]);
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
