use spawnpool::{Pool, PoolHandle, PoolManager, Prefab};

use crate::panic_message;

#[test]
fn errors_quote_the_name() {
    let mut pools = PoolManager::new();
    let id = pools.register_pool("a/bat", Pool::from_prefab(0, 0).with_limit(0)).unwrap();
    assert_eq!(pools.acquire("b/bat").unwrap_err().to_string(), r#"no pool is named "b/bat""#);
    assert_eq!(
        pools.register("a/bat", 1).unwrap_err().to_string(),
        r#"a pool named "a/bat" is already registered"#
    );
    assert_eq!(
        pools.acquire(id).unwrap_err().to_string(),
        "pool 0v1: the pool is full: its limit is 0"
    );
    let failed = pools.instantiate("c/bat", |_| Err("no such file")).unwrap_err();
    assert_eq!(failed.to_string(), r#"cannot load prefab "c/bat": no such file"#);
    assert_eq!(pools.pools().len(), 1);
}

#[test]
fn registering_a_name_again_revives_neither_handles_nor_ids() {
    let mut pools = PoolManager::new();
    let old_id = pools.register("bat", 1).unwrap();
    assert_eq!((pools.pool(old_id).unwrap().idle_len(), pools.name(old_id)), (5, Some("bat")));
    let (old, _) = pools.acquire(old_id).unwrap();
    assert_eq!(pools.remove("bat").unwrap().len(), 1);

    pools.register("bat", 2).unwrap();
    let (new, _) = pools.acquire("bat").unwrap();
    assert_eq!((pools.get(old), pools[new]), (None, 2));
    assert_eq!(pools.acquire(old_id).unwrap_err().to_string(), "no pool has the id 0v1");
    assert_eq!(panic_message(|| pools[old]), "cannot look up 0v1/0v1: no pool has the id 0v1");
    assert!(panic_message(|| pools[PoolHandle::null()] = 0).contains("is null"));
    assert_eq!(format!("{pools:?}"), r#"{"bat": {0v1: 2}}"#);
}

#[test]
fn unpooled_objects_are_destroyed_by_release_recall_and_clear() {
    let asset = std::rc::Rc::new(());
    let mut pools = PoolManager::new();
    let handles = [(); 3].map(|()| {
        pools.instantiate("boss", |_| Ok::<_, ()>(Prefab::new(asset.clone()).unpooled())).unwrap().0
    });
    let copies = || std::rc::Rc::strong_count(&asset) - 2;
    assert_eq!(copies(), 3);
    pools.release(handles[0]);
    assert_eq!(copies(), 2);
    assert_eq!((pools.recall_all(), copies()), (2, 0));
    pools.acquire("boss").unwrap();
    pools.clear();
    assert_eq!(std::rc::Rc::strong_count(&asset), 1);
}

#[test]
fn a_name_cannot_break_the_table() {
    let mut pools = PoolManager::new();
    pools.register("a\nb\x1b[2J", ()).unwrap();
    pools.register("x".repeat(100_000), ()).unwrap();
    let table = pools.stats().to_string();
    assert!(table.lines().count() == 3 && table.contains(r"a\nb\u{1b}[2J"));
}

#[test]
fn two_pools_can_be_borrowed_at_once() {
    let mut pools = PoolManager::new();
    let [a, b] = ["a", "b"].map(|name| pools.register(name, name).unwrap());
    let [first, second] = pools.disjoint_pools_mut([a, b]).unwrap();
    let (handle, object) = first.acquire().unwrap();
    std::mem::swap(object, second.acquire().unwrap().1);
    assert_eq!(pools[a.handle(handle)], "b");
    assert!(pools.disjoint_pools_mut([a, a]).is_none());
}

#[test]
fn pairs_and_timers_work_across_pools() {
    let mut pools = PoolManager::new();
    let [a, b] = ["a", "b"].map(|name| pools.register(name, name).unwrap());
    let [first, second, other] = [a, a, b].map(|id| pools.acquire(id).unwrap().0);
    pools.get_pair_mut(first, other).unwrap().into_iter().for_each(|name| *name = "hit");
    assert_eq!(pools.get_pair_mut(second, first), Some([&mut "a", &mut "hit"]));
    assert_eq!(pools.get_pair_mut(first, first), None);

    assert!([first, second, other].iter().all(|&handle| pools.release_after(handle, 3)));
    assert!(pools.cancel_release(second) && !pools.cancel_release(second));
    assert_eq!([pools.tick_by(2), pools.tick(), pools.len()], [0, 2, 1]);
    assert_eq!(pools.get_pair_mut(second, other), None);
}

#[test]
fn whole_manager_calls_reach_every_pool() {
    let mut pools = PoolManager::new();
    pools.register_pool("mix", Pool::from_prefabs([1, 2], 2).unwrap()).unwrap();
    pools.register("plain", 30).unwrap();
    let handles = [pools.acquire_kind("mix", 1).unwrap().0, pools.acquire("plain").unwrap().0];
    assert_eq!(
        pools.acquire_kind("plain", 1).unwrap_err().to_string(),
        "pool 1v1: there is no kind 1: the pool's kinds are 0..1"
    );
    pools.values_mut().for_each(|n| *n += 1);
    assert!(pools.values().eq(&[3, 31]));
    assert_eq!(pools.pools_mut().map(|(_, _, pool)| pool.trim(0)).sum::<usize>(), 5);

    let mut ended = Vec::new();
    pools.release_after(handles[1], 2);
    assert_eq!(pools.tick_with(2, |handle, n| ended.push((handle, *n))), 1);
    assert_eq!(pools.recall_with(|handle, n| ended.push((handle, *n))), 1);
    assert_eq!(ended, [(handles[1], 31), (handles[0], 3)]);
}
