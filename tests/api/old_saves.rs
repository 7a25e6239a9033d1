//! One whole game, as release 0.1.0 saved it in each format. The samples must never change: they
//! stand for what players have on disk.

use std::collections::BTreeMap;

use serde::Deserialize;
use spawnpool::recipe::FromFn;
use spawnpool::save::SavedPool;
use spawnpool::{AcquireError, Arena, Handle, Pool, PoolHandle, PoolId, PoolManager, Stats};

use crate::forge;
use crate::formats::Format::{self, *};

#[derive(Deserialize)]
struct Game {
    /// Had 74 values, and was shrunk to 4 slots.
    units: Arena<Unit>,
    /// Mixed and recycling, with timers, after a random pick.
    enemies: Pool<u32>,
    /// Of one kind, after a random pick.
    shots: Pool<u32>,
    /// Made of closures, which version 1 could not write as TOML.
    buffers: Option<SavedPool<Vec<u8>>>,
    /// Its first pool was removed.
    effects: PoolManager<u32>,
    links: Links,
}

#[derive(Deserialize)]
struct Unit {
    name: String,
    target: Handle<Unit>,
}

/// The game's own handles, stale ones included.
#[derive(Deserialize)]
struct Links {
    units: Vec<Handle<Unit>>,
    enemies: Vec<Handle<u32>>,
    shots: Vec<Handle<u32>>,
    buffers: Vec<Handle<Vec<u8>>>,
    pools: Vec<PoolId>,
    effects: Vec<PoolHandle<u32>>,
    scores: BTreeMap<Handle<Unit>, u32>,
    budgets: BTreeMap<PoolId, u32>,
    /// Version 1 could not write these keys as JSON or TOML.
    volumes: Option<BTreeMap<PoolHandle<u32>, u32>>,
}

fn in_each_format(check: impl Fn(Format, Game)) {
    for format in Format::ALL {
        check(format, format.read(&format.sample(1)).unwrap());
    }
}

fn look_up(pool: &Pool<u32>, handles: &[Handle<u32>]) -> Vec<Option<u32>> {
    handles.iter().map(|&handle| pool.get(handle).copied()).collect()
}

#[test]
fn the_handles_are_the_ones_that_were_saved() {
    in_each_format(|format, Game { links, .. }| {
        let printed = [
            (format!("{:?}", links.units), "[0v1, 1v2097153, 3v1, 1v1, 2v1, 4v1, 9v7, 73v1]"),
            (format!("{:?}", links.enemies), "[5v1, 0v1, 1v1, 2v1, 0v3]"),
            (format!("{:?}", links.pools), "[0v1, 1v1, 2v1]"),
            (format!("{:?}", links.effects), "[0v1/0v1, 1v1/0v1, 1v1/1v1, 2v1/0v1, null/null]"),
            (format!("{:?}", links.scores), "{0v1: 10, 1v2097153: 20, 2v1: 30}"),
            (format!("{:?}", links.budgets), "{0v1: 5, 2v1: 6}"),
        ];
        printed.iter().for_each(|(found, expected)| assert_eq!(found, expected));
        let volumes = (![Json, Toml].contains(&format)).then_some("{0v1/0v1: 3, 1v1/1v1: 11}");
        assert_eq!(links.volumes.map(|volumes| format!("{volumes:?}")).as_deref(), volumes);
    });
}

#[test]
fn the_arena_keeps_its_values_and_revives_nothing_in_its_shrunk_tail() {
    in_each_format(|_, Game { mut units, links, .. }| {
        units.check_invariants();
        let expected = [
            (forge(0, 1), "hero", Handle::null()),
            (forge(1, 2_097_153), "veteran", forge(3, 1)),
            (forge(3, 1), "imp", forge(1, 1)),
        ];
        assert!(units.iter().map(|(handle, unit)| (handle, &*unit.name, unit.target)).eq(expected));
        assert_eq!(units.capacity(), 4);

        let (live, stale) = links.units.split_at(3);
        for _life in 0..5 {
            units.insert_many(100, |target| Unit { name: "new".into(), target });
            assert!(stale.iter().all(|&handle| !units.contains_key(handle)));
            units.retain(|handle, _| live.contains(&handle));
        }
    });
}

#[test]
fn the_mixed_pool_keeps_its_objects_kinds_and_timers() {
    in_each_format(|_, Game { mut enemies, links, .. }| {
        enemies.check_invariants();
        let handles = &links.enemies;
        assert_eq!(look_up(&enemies, handles), [Some(101), None, Some(203), Some(104), Some(105)]);
        let kinds: Vec<_> = handles.iter().map(|&handle| enemies.kind(handle)).collect();
        assert_eq!(kinds, [Some(0), None, Some(1), Some(0), Some(0)]);
        assert_eq!(enemies.prefab_of(handles[2]), Some(&200));
        let Stats { live, peak, grown, .. } = enemies.stats();
        assert_eq!((live, peak, grown, enemies.limit()), (4, 4, 0, 6));

        assert_eq!([4, 1].map(|ticks| enemies.tick_by(ticks)), [0, 1]);
        assert_eq!(look_up(&enemies, handles), [Some(101), None, None, Some(104), Some(105)]);
        assert_eq!([992, 1, 5000].map(|ticks| enemies.tick_by(ticks)), [0, 1, 0]);
        assert_eq!(look_up(&enemies, handles), [Some(101), None, None, None, Some(105)]);
    });
}

#[test]
fn the_mixed_pool_recycles_its_oldest_first() {
    in_each_format(|_, Game { mut enemies, links, .. }| {
        enemies.acquire_many(2, |_, _| {}).unwrap();
        for oldest in [forge(5, 1), forge(1, 1), forge(2, 1), forge(0, 3)] {
            assert!(enemies.contains_key(oldest));
            enemies.acquire().unwrap();
            assert!(!enemies.contains_key(oldest) && enemies.len() == 6);
        }
        assert_eq!(look_up(&enemies, &links.enemies), [None; 5]);
    });
}

#[test]
fn the_plain_pool_keeps_its_objects_prefab_and_limit() {
    in_each_format(|_, Game { mut shots, links, .. }| {
        shots.check_invariants();
        assert_eq!((shots.len(), shots.limit()), (2, 8));
        for _ in 2..8 {
            assert_eq!(*shots.acquire_random_with(|idle| idle - 1).unwrap().1, 7);
        }
        assert_eq!(shots.acquire().unwrap_err(), AcquireError::Full { limit: 8 });
        assert_eq!(look_up(&shots, &links.shots), [Some(70), None, Some(72)]);
    });
}

#[test]
fn the_closure_pool_keeps_its_idle_object_too() {
    in_each_format(|format, Game { buffers, links, .. }| {
        assert_eq!(buffers.is_none(), format == Toml);
        let Some(saved) = buffers else { return };
        let recipe = FromFn::new(Vec::new, |bytes: &mut Vec<u8>| bytes.push(0));
        let mut buffers = saved.restore(|()| recipe).unwrap();
        buffers.check_invariants();
        assert_eq!(*buffers.acquire().unwrap().1, [9, 0]);
        assert_eq!(buffers.acquire().unwrap_err(), AcquireError::Full { limit: 2 });
        assert_eq!(buffers[links.buffers[0]], [1, 2]);
        assert_eq!(buffers.get(links.buffers[1]), None);
    });
}

#[test]
fn the_manager_keeps_its_pools_and_does_not_revive_the_removed_one() {
    in_each_format(|_, Game { mut effects, links, .. }| {
        effects.check_invariants();
        effects.register("smoke", 1).unwrap();
        assert_eq!(*effects.acquire("smoke").unwrap().1, 1);
        assert_eq!(*effects.acquire("sparks").unwrap().1, 2);
        let names: Vec<_> = links.pools.iter().map(|&id| effects.name(id)).collect();
        assert_eq!(names, [None, Some("sparks"), Some("boss")]);
        let objects: Vec<_> = links.effects.iter().map(|&handle| effects.get(handle)).collect();
        assert_eq!(objects, [None, None, Some(&22), Some(&900), None]);
        assert_eq!(effects.pool("sparks").unwrap().limit(), 3);

        assert_eq!([3, 1].map(|ticks| effects.tick_by(ticks)), [0, 1]);
        assert!(!effects.contains_key(links.effects[2]));
        // The boss is unpooled, so its release destroys it.
        assert!(effects.release(links.effects[3]));
        assert_eq!(effects.pool("boss").unwrap().capacity(), 0);
    });
}
