//! Growth fails cleanly whichever of its allocations is refused.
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
            other => Ok(other.unwrap()),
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

#[cfg(feature = "serde")]
#[test]
fn restoring_scenes_reports_each_refused_allocation() {
    use spawnpool::save::{LoadError, SavedScenes};

    #[derive(serde::Serialize, serde::Deserialize)]
    struct Level(u32);
    impl spawnpool::Scene for Level {}

    let mut scenes = spawnpool::SceneCache::new(20);
    for n in 0..20 {
        scenes.switch_to(&n.to_string(), |_| Ok::<_, ()>(Level(n))).unwrap();
    }
    let save = postcard::to_stdvec(&scenes).unwrap();
    for grants in 0.. {
        let saved: SavedScenes<Level> = postcard::from_bytes(&save).unwrap();
        GRANTS_LEFT.set(grants);
        let result = saved.restore();
        GRANTS_LEFT.set(usize::MAX);
        match result {
            Ok(loaded) => return assert!(grants > 0 && loaded.len() == 20),
            Err(error) => assert_eq!(error, LoadError::Capacity(CapacityError::OutOfMemory)),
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
