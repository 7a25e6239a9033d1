//! Growth and loading fail cleanly whichever of their allocations is refused.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use spawnpool::{AcquireError, Arena, CapacityError, LookupError, Pool, UpdateError};

thread_local!(static GRANTS_LEFT: Cell<usize> = const { Cell::new(usize::MAX) });

/// Refuses one allocation, when `GRANTS_LEFT` is zero.
struct Rationed;

// SAFETY: it forwards to the system allocator, or reports failure.
unsafe impl GlobalAlloc for Rationed {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match GRANTS_LEFT.replace(GRANTS_LEFT.get().wrapping_sub(1)) {
            0 => std::ptr::null_mut(),
            // SAFETY: the caller's promises are passed on.
            _ => unsafe { System.alloc(layout) },
        }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the memory came from `System`, with this layout.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Rationed = Rationed;

/// Refuses the first allocation of `grow`, then the second, and so on until it succeeds.
fn refuse_each<C>(
    make: impl Fn() -> C,
    grow: impl Fn(&mut C) -> Result<(), CapacityError>,
    check: impl Fn(&mut C),
) {
    for grants in 0.. {
        let mut container = make();
        GRANTS_LEFT.set(grants);
        let result = grow(&mut container);
        GRANTS_LEFT.set(usize::MAX);
        if result.is_ok() {
            return assert!(grants > 0, "nothing was refused");
        }
        assert_eq!(result, Err(CapacityError::OutOfMemory));
        check(&mut container);
        grow(&mut container).unwrap();
    }
}

#[test]
fn an_arena_loses_nothing() {
    refuse_each(
        || (0..100).collect::<Arena<u32>>(),
        |arena| arena.try_reserve(10_000),
        |arena| {
            arena.check_invariants();
            assert!(arena.capacity() == 128 && arena.values().copied().eq(0..100));
        },
    );
}

#[test]
fn a_pool_loses_nothing() {
    let full = || {
        let mut pool = Pool::from_prefabs([1, 2], 64).unwrap().with_recycling(100_000);
        let (timed, _) = pool.acquire_random_with(|count| count - 1).unwrap();
        pool.release_after(timed, 1);
        pool.acquire_many(63, |_, _| {}).unwrap();
        pool
    };
    let check = |pool: &mut Pool<u32>| {
        pool.check_invariants();
        assert_eq!((pool.capacity(), pool.values().sum(), pool.clone().tick()), (64, 96, 1));
    };
    let cause = |error| match error {
        AcquireError::Capacity(cause) => cause,
        other => panic!("{other}"),
    };
    refuse_each(full, |pool| pool.prewarm(1000).map(drop), check);
    refuse_each(full, |pool| pool.acquire().map(drop).map_err(cause), check);
    refuse_each(full, |pool| pool.acquire_many(1000, |_, _| {}).map_err(cause), check);
}

#[test]
fn a_timer_tells_a_lack_of_memory_from_a_stale_handle() {
    let live = || {
        let mut pool = Pool::from_prefab(0, 100);
        (pool.acquire().unwrap().0, pool)
    };
    refuse_each(
        live,
        |(handle, pool)| match pool.try_release_after(*handle, 1) {
            Err(UpdateError::Capacity(cause)) => Err(cause),
            other => other.map_err(|error| panic!("{error}")),
        },
        |(_, pool)| assert_eq!((pool.tick(), pool.len()), (0, 1)),
    );
    let (handle, mut pool) = live();
    let refused = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        GRANTS_LEFT.set(0);
        pool.release_after(handle, 1)
    }));
    assert!(refused.is_err() && pool.release(handle) && !pool.release_after(handle, 1));
    assert_eq!(pool.try_release_after(handle, 1), Err(UpdateError::Lookup(LookupError::Released)));
}

#[test]
fn clone_from_fails_before_it_changes_anything() {
    // Few values, but many generations to copy.
    let mut source: Arena<u32> = (0..10_000).collect();
    source.retain(|_, n| *n == 0);
    source.shrink_to_fit();
    let mut target: Arena<u32> = [7].into_iter().collect();
    let refused = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        GRANTS_LEFT.set(0);
        target.clone_from(&source);
    }));
    assert!(refused.is_err() && target.values().eq([&7]));
}

#[cfg(feature = "serde")]
#[test]
fn invalidating_a_last_life_keeps_the_value_if_there_is_nowhere_to_go() {
    let mut full = Arena::with_capacity(1);
    full.insert(7);
    let mut save = serde_json::to_value(full).unwrap();
    save["state"]["slots"]["generations"][0] = i32::MAX.into();
    let mut arena: Arena<u32> = serde_json::from_value(save).unwrap();
    let last = arena.keys().next().unwrap();
    GRANTS_LEFT.set(0);
    assert_eq!((arena.invalidate(last), arena[last]), (None, 7));
    GRANTS_LEFT.set(0);
    assert_eq!(arena.try_invalidate(last), Err(UpdateError::Capacity(CapacityError::OutOfMemory)));
    let moved = arena.invalidate(last).unwrap();
    assert_eq!((moved.index(), arena[moved]), (1, 7));
}

/// The values here borrow from the save, because a `String` aborts when its memory is refused.
#[cfg(feature = "serde")]
mod loads {
    use serde::{Deserialize, Serialize};
    use spawnpool::recipe::FromFn;
    use spawnpool::save::{
        LoadError, SavedArena, SavedManager, SavedPool, SavedScenes, SavedSecondaryMap,
    };
    use spawnpool::{CapacityError, Handle, Prefab, Scene, SceneCache, SceneKey};

    use super::GRANTS_LEFT;

    const VERSION_1_GAME: &[u8] = include_bytes!("saves/v1/game.postcard");
    const VERSION_2_GAME: &[u8] = include_bytes!("saves/v2/game.postcard");

    type Unit<'a> = (&'a str, Handle<()>);
    type PrefabPool = SavedPool<u32, Prefab<u32>>;

    /// Loads the container at the front of `save`, refusing each allocation in turn. Returns the
    /// container and the bytes behind it.
    fn refuse_each<'a, Saved: Deserialize<'a>, C>(
        save: &'a [u8],
        restore: impl Fn(Saved) -> Result<C, LoadError>,
    ) -> (C, &'a [u8]) {
        let (mut failed_parses, mut failed_restores) = (0, 0);
        for grants in 0.. {
            GRANTS_LEFT.set(grants);
            let result =
                postcard::take_from_bytes(save).map(|(saved, rest)| (restore(saved), rest));
            let was_refused = GRANTS_LEFT.replace(usize::MAX) > grants;
            match result {
                Err(error) => {
                    assert_eq!((was_refused, error), (true, postcard::Error::SerdeDeCustom));
                    failed_parses += 1;
                }
                Ok((Err(error), _)) => {
                    assert_eq!(error, LoadError::Capacity(CapacityError::OutOfMemory));
                    assert!(was_refused);
                    failed_restores += 1;
                }
                Ok((Ok(container), rest)) if !was_refused => {
                    assert!(failed_parses > 0 && failed_restores > 0, "nothing was refused");
                    return (container, rest);
                }
                // Giving memory back may fail without harm.
                Ok(_) => {}
            }
        }
        unreachable!()
    }

    /// The game of either version starts with an arena, a mix and a pool of one kind.
    fn load_arena_and_prefab_pools(save: &[u8]) -> ([usize; 3], &[u8]) {
        let restore_pool = |saved: PrefabPool| saved.restore(|prefab| prefab);
        let (units, save) = refuse_each(save, SavedArena::<Unit>::restore::<()>);
        let (enemies, save) = refuse_each(save, restore_pool);
        let (shots, save) = refuse_each(save, restore_pool);
        ([units.len(), enemies.len(), shots.len()], save)
    }

    fn load_closure_pool(save: &[u8]) -> (usize, &[u8]) {
        let recipe = FromFn::new(<&[u8]>::default, |_: &mut &[u8]| {});
        let (pool, rest) = refuse_each(save, |saved: SavedPool<&[u8]>| saved.restore(|()| recipe));
        (pool.capacity(), rest)
    }

    fn load_manager(save: &[u8]) -> (usize, &[u8]) {
        let restore = |saved: SavedManager<u32, Prefab<u32>>| saved.restore(|_, prefab| prefab);
        let (manager, rest) = refuse_each(save, restore);
        (manager.pools().count(), rest)
    }

    #[test]
    fn each_container_of_a_version_1_game_reports_a_lack_of_memory() {
        let (live, save) = load_arena_and_prefab_pools(VERSION_1_GAME);
        // The closure pool is inside an `Option`.
        let (buffers, save) = load_closure_pool(save.strip_prefix(&[1]).unwrap());
        assert_eq!((live, buffers, load_manager(save).0), ([3, 4, 2], 2, 2));
    }

    #[test]
    fn each_container_of_a_version_2_game_reports_a_lack_of_memory() {
        let (live, save) = load_arena_and_prefab_pools(VERSION_2_GAME);
        let (buffers, save) = load_closure_pool(save);
        let (pools, save) = load_manager(save);
        let (poison, _) = refuse_each(save, SavedSecondaryMap::<u32>::restore::<()>);
        assert_eq!((live, buffers, pools, poison.len()), ([3, 4, 3], 2, 2, 2));
    }

    #[test]
    fn a_version_1_arena_read_as_a_side_table_reports_a_lack_of_memory() {
        let (table, _) = refuse_each(VERSION_1_GAME, SavedSecondaryMap::<Unit>::restore::<()>);
        assert!(table.values().map(|unit| unit.0).eq(["hero", "veteran", "imp"]));
    }

    #[test]
    fn scenes_of_either_version_report_a_lack_of_memory() {
        #[derive(Serialize, Deserialize)]
        struct Level(u32);
        impl Scene for Level {}

        let mut scenes = SceneCache::new(20);
        for n in 0..20 {
            let key = SceneKey::merged(n.to_string(), ["map", "hud"]);
            scenes.switch_to_merged(&key, |_| Ok::<_, ()>(Level(n)), |_, _| {}).unwrap();
        }
        let mut save = postcard::to_stdvec(&scenes).unwrap();
        for version in [1, 2] {
            save[0] = version;
            let (loaded, _) = refuse_each(&save, SavedScenes::<Level>::restore);
            assert!(loaded.iter().map(|(_, level)| level.0).eq(0..20));
        }
    }
}

#[test]
#[ignore = "needs a real memory cap: .ci/run sets one"]
fn under_a_memory_cap_growth_stops_with_an_error() {
    let mut arena = Arena::new();
    assert_eq!(arena.try_reserve(spawnpool::MAX_SLOTS), Err(CapacityError::OutOfMemory));
    while arena.try_reserve(1).is_ok() {
        arena.insert([arena.len(); 64]);
    }
    assert!(arena.len() > 1000 && arena.iter().all(|(handle, value)| value[63] == handle.index()));
    drop(arena);

    let mut pool = Pool::from_prefab([7u64; 64], 0);
    let error = std::iter::repeat_with(|| pool.acquire().err()).find_map(|error| error);
    assert_eq!(error, Some(AcquireError::Capacity(CapacityError::OutOfMemory)));
    assert!(pool.len() > 1000 && pool.recall_all() == pool.capacity() && pool.acquire().is_ok());
}
