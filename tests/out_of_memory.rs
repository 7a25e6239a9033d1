//! Growth fails cleanly whichever of its allocations is refused.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use spawnpool::{AcquireError, Arena, CapacityError, Pool};

thread_local!(static GRANTS_LEFT: Cell<usize> = const { Cell::new(usize::MAX) });

struct Rationed;

// SAFETY: it forwards to the system allocator, or reports failure.
unsafe impl GlobalAlloc for Rationed {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match GRANTS_LEFT.replace(GRANTS_LEFT.get().saturating_sub(1)) {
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
            assert!(arena.capacity() == 100 && arena.values().copied().eq(0..100));
        },
    );
}

#[test]
fn a_pool_loses_nothing() {
    let full = || {
        let mut pool = Pool::from_prefabs([1, 2], 64).unwrap().with_recycling(100_000);
        let (timed, _) = pool.acquire_random_with(|_| 0).unwrap();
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
