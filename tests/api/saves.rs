use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use spawnpool::save::{LoadError, SavedArena, SavedManager, SavedPool};
use spawnpool::{Arena, Handle, Pool, PoolHandle, PoolManager, Prefab, Recipe};

use crate::forge;

fn arena() -> Arena<String> {
    let mut arena: Arena<String> = "abcdefghi".chars().map(String::from).collect();
    arena.remove_many([7, 1, 4].map(|index| forge(index, 1)));
    arena
}

/// Has kinds, ages and a timer.
fn pool() -> Pool<u32> {
    let mut pool =
        Pool::from_recipe(Prefab::weighted([(10, 2), (20, 1)]).unwrap(), 7).with_recycling(8);
    let (first, _) = pool.acquire_next().unwrap();
    let (timed, _) = pool.acquire_random_with(|count| count - 1).unwrap();
    *pool.acquire_random_with(|_| 0).unwrap().1 += 1;
    pool.release_after(timed, 5);
    pool.release(first);
    pool.tick();
    pool.trim(4);
    pool
}

fn manager() -> PoolManager<u32> {
    let mut pools = PoolManager::new();
    pools.register("gone", 0).unwrap();
    pools.register_pool("mixed", pool()).unwrap();
    pools.instantiate("boss", |_| Ok::<_, ()>(Prefab::new(900).unpooled())).unwrap();
    pools.remove("gone").unwrap();
    pools
}

fn to_json(container: &impl Serialize) -> Value {
    serde_json::to_value(container).unwrap()
}

/// The samples must never change: they stand for what users have on disk.
fn version_1_samples<C: DeserializeOwned>(name: &str) -> [C; 2] {
    let path =
        |extension| format!("{}/tests/saves/v1/{name}.{extension}", env!("CARGO_MANIFEST_DIR"));
    let read = |extension| std::fs::read(path(extension)).unwrap();
    [
        serde_json::from_slice(&read("json")).unwrap(),
        postcard::from_bytes(&read("postcard")).unwrap(),
    ]
}

#[test]
fn the_version_1_samples_open() {
    fn check(pool: &mut Pool<u32>) {
        let [timed, newest] = [forge(6, 1), forge(3, 1)];
        assert!(pool.iter().eq([(newest, &11), (timed, &10)]));
        assert_eq!((pool.capacity(), pool.limit(), pool.stats().peak), (6, 8, 3));
        assert_eq!(pool.clone().with_limit(2).next_recycled(), Some(timed));
        assert_eq!([pool.tick_by(3), pool.tick()], [0, 1]);
        pool.acquire_many(7, |handle, _| assert_ne!(handle, forge(0, 1))).unwrap();
    }
    for mut loaded in version_1_samples::<Arena<String>>("arena") {
        assert!(loaded.iter().eq(&arena()));
        assert_eq!(loaded.insert(String::new()), forge(9, 1));
    }
    version_1_samples("pool").iter_mut().for_each(check);
    for mut pools in version_1_samples::<PoolManager<u32>>("manager") {
        check(pools.pool_mut("mixed").unwrap());
        assert!(pools.id("gone").is_none() && pools.pool("boss").unwrap().values().eq([&900]));
    }
}

#[test]
fn inserts_after_a_load_get_the_same_handles() {
    let mut original = arena();
    let mut loaded: Arena<String> = serde_json::from_value(to_json(&original)).unwrap();
    assert!((0..20).all(|_| loaded.insert(String::new()) == original.insert(String::new())));
}

#[test]
fn json_loads_however_it_is_laid_out() {
    // `Value` sorts keys, and reading from text gives no size hints.
    let save = to_json(&manager());
    let reversed = format!(r#"{{"note": [1], "state": {}, "format_version": 1}}"#, save["state"]);
    for text in [format!("{save:#}"), format!("{save:#}\n").replace('\n', "\r\n"), reversed] {
        assert_eq!(
            to_json(&serde_json::from_reader::<_, PoolManager<u32>>(text.as_bytes()).unwrap()),
            save
        );
    }
}

#[test]
fn handles_save_as_strings_and_forged_ones_are_refused() {
    let handle: PoolHandle<u32> = manager().iter().next().unwrap().0;
    assert_eq!(serde_json::from_value::<PoolHandle<u32>>(to_json(&handle)).unwrap(), handle);
    assert_eq!(to_json(&forge::<()>(2, 1)), json!("2v1"));
    let error = serde_json::from_value::<Handle<()>>(json!(2u64 << 32 | 5)).unwrap_err();
    assert_eq!(error.to_string(), "no handle has generation 2 at index 5");
}

#[test]
fn hooks_come_back_through_restore() {
    let hooked =
        |prefab: Prefab<u32>| prefab.with_acquire_hook(|n| *n += 1).with_release_hook(|_| {});
    let mut pools = PoolManager::default();
    pools.register_pool("a", Pool::from_recipe(hooked(Prefab::new(1)), 1)).unwrap();
    let saved: SavedManager<u32, Prefab<u32>> = serde_json::from_value(to_json(&pools)).unwrap();
    let mut loaded = saved.restore(|_, prefab| hooked(prefab)).unwrap();
    assert_eq!(*loaded.acquire("a").unwrap().1, 2);

    let saved: SavedPool<u32, Prefab<u32>> = serde_json::from_value(to_json(&pool())).unwrap();
    let error = saved.restore(|_| Prefab::new(0)).unwrap_err();
    assert_eq!(error.to_string(), "corrupt save: slot 1 has kind 1, which the recipe lacks");
}

#[test]
fn a_newer_save_is_named_as_such_whatever_its_state() {
    let error = serde_json::from_value::<Arena<u8>>(json!({"state": "?", "format_version": 3}))
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "the save has the newer format version 3; this release reads versions 1 to 2"
    );
    let saved: SavedArena<u8> = postcard::from_bytes(&[3, 0xff, 0xff]).unwrap();
    assert_eq!(saved.restore::<u8>().unwrap_err(), LoadError::Version(3));
}

#[test]
fn every_truncation_is_an_error() {
    let (binary, text) =
        (postcard::to_stdvec(&manager()).unwrap(), serde_json::to_vec(&manager()).unwrap());
    for len in 0..binary.len() {
        let error = postcard::from_bytes::<PoolManager<u32>>(&binary[..len]).unwrap_err();
        assert_eq!(error, postcard::Error::DeserializeUnexpectedEnd);
    }
    assert!(
        (0..text.len()).all(|len| serde_json::from_slice::<PoolManager<u32>>(&text[..len])
            .unwrap_err()
            .is_eof())
    );
}

fn assert_refused<C: Serialize + DeserializeOwned + Debug>(
    container: &C,
    damage: &[(&str, Value, &str)],
) {
    for (pointer, value, cause) in damage {
        let mut save = to_json(container);
        *save.pointer_mut(pointer).unwrap() = value.clone();
        let error = serde_json::from_value::<C>(save).unwrap_err().to_string();
        assert!(error.contains(cause), "{pointer} = {value}: {error}");
    }
}

#[test]
fn each_kind_of_corruption_is_named() {
    assert_refused(
        &arena(),
        &[
            ("", json!({"state": to_json(&arena())["state"]}), "missing field `format_version`"),
            ("", json!({"format_version": 1}), "missing field `state`"),
            ("", json!(5), "expected a spawnpool save"),
            ("/format_version", json!(0), "unknown format version 0"),
            ("/state/slots/storage", json!(4_000_000_000u32), "only 16 generations"),
            ("/state/slots/storage", json!(8), "slot 8 is live but"),
            ("/state/slots/generations/1", json!((1u32 << 31) + 2), "above 2^31"),
            ("/state/slots/generations/1", json!(3), "6 values for 7 slots"),
            ("/state/slots/closed", json!([1, 1]), "closed slot 1 is out of range or listed twice"),
            ("/state/slots/closed", json!([0]), "slot 0 is live but closed"),
            ("/state/slots/hand", json!([0]), "slot 0 of the hand is not idle"),
            ("/state/slots/hand", json!([1, 64]), "group of 64"),
            ("/state/slots/floors", json!([[64, 2]]), "ends at slot 64 is out of order"),
            ("/state/slots/floors", json!([[70, 3]]), "slots 64 to 70 cannot have the floor 3"),
            ("/state/slots/floors", json!([[70, 1u32 << 31]]), "cannot have the floor 2147483648"),
            ("/state/values/0/0", json!(1), "slot 1 stands where slot 0's is due"),
        ],
    );
    assert_refused(
        &pool(),
        &[
            ("/state/parts/limit", json!(u32::MAX), "limit 4294967295"),
            ("/state/parts/round_robin", json!(u32::MAX), "round-robin"),
            ("/state/parts/peak", json!(1), "peak 1"),
            ("/state/parts/kinds/0", json!(2), "kind 2, which the recipe lacks"),
            ("/state/parts/kinds", json!([0]), "1 objects have a kind, but there are 6"),
            ("/state/parts/mix/listed", json!([0, 0]), "each idle slot of its words once"),
            ("/state/parts/mix/listed_words", json!(0), "does not fit the live slots"),
            ("/state/parts/mix/weights", json!([0, 0]), "[0, 0] do not suit 2 kinds"),
            ("/state/parts/random_order", json!([]), "each idle slot once"),
            ("/state/parts/ages", json!([0, 0]), "each live slot once"),
            ("/state/parts/timers", json!([[9, 1]]), "slot 9 has a timer but is not live"),
            ("/state/parts/timers", json!([[6, 1], [6, 2]]), "a slot has two"),
            ("/state/recipe/originals", json!([]), "list of prefabs is empty"),
        ],
    );
    assert_refused(
        &manager(),
        &[
            ("/state/values/0/1/name", json!("boss"), r#"two pools are named "boss""#),
            ("/state/values/0/1/pool/objects", json!([]), r#"pool "mixed": there are 0 values"#),
        ],
    );
}

/// `container`, with slot 0 two lives from retiring.
fn nearly_worn<C: Serialize + DeserializeOwned>(container: &C) -> C {
    let mut save = to_json(container);
    save["state"]["slots"]["generations"][0] = json!((1u32 << 31) - 4);
    serde_json::from_value(save).unwrap()
}

#[test]
fn a_worn_out_slot_retires_and_a_limited_pool_keeps_its_size() {
    let last = i32::MAX as u32;
    let expected = [forge(0, last - 2), forge(0, last), forge(1, 1), forge(1, 3)];
    let mut arena = nearly_worn(&Arena::with_capacity(1));
    let mut pool = nearly_worn(&Pool::from_prefab(7, 1).with_limit(1));
    for handle in expected {
        assert_eq!((arena.insert(7), pool.acquire().unwrap().0), (handle, handle));
        assert!(arena.keys().eq([handle]) && pool.keys().eq([handle]) && pool.acquire().is_err());
        arena.clear();
        pool.release(handle);
        (arena, pool) = serde_json::from_value(to_json(&(&arena, &pool))).unwrap();
        assert_eq!((arena.capacity(), pool.capacity()), (1, 1));
    }
}

#[test]
fn retirement_adds_little_storage_to_a_limited_pool() {
    let mut pool = nearly_worn(&Pool::from_prefab(7, 160).with_limit(160));
    for _ in 0..3 {
        pool.acquire().unwrap();
        pool.recall_all();
    }
    assert_eq!(to_json(&pool)["state"]["slots"]["storage"], 171);
}

#[test]
fn a_batch_steps_over_a_worn_out_slot() {
    let mut arena = nearly_worn(&Arena::with_capacity(128));
    for _ in 0..3 {
        arena.clear();
        arena.insert_many(128, |handle| handle.index());
    }
    assert!(arena.values().copied().eq(1..=128));
}
