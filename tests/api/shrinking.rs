//! What slots remember once their storage is given back.

use std::collections::BTreeSet;

use spawnpool::{Arena, Handle, Pool};

const SLOTS: usize = 500;

/// Gives slot `n` `lives(n)` lives, then clears and shrinks. Returns every handle that was issued.
fn shrunk_after(lives: impl Fn(usize) -> usize) -> (Arena<u8>, BTreeSet<Handle<u8>>) {
    let mut arena = Arena::with_capacity(SLOTS);
    arena.insert_many(SLOTS, |_| 0);
    let mut issued: BTreeSet<_> = arena.keys().collect();
    for mut handle in issued.clone() {
        for _ in 1..lives(handle.index()) {
            handle = arena.invalidate(handle).unwrap();
            issued.insert(handle);
        }
    }
    arena.clear();
    arena.shrink_to_fit();
    assert_eq!(arena.capacity(), 0);
    (arena, issued)
}

/// Fills the slots again, and returns the generation of each.
fn refill(arena: &mut Arena<u8>) -> Vec<u32> {
    arena.insert_many(SLOTS, |_| 1);
    arena.check_invariants();
    arena.keys().map(Handle::generation).collect()
}

#[test]
fn folding_revives_no_handle() {
    let patterns: [fn(usize) -> usize; 4] =
        [|_| 2, |slot| 1 + slot / 100, |slot| 1 + slot % 3, |slot| 1 + slot * 7 % 23];
    for lives in patterns {
        let (mut arena, mut issued) = shrunk_after(lives);
        for regrown in [70, SLOTS, 1, SLOTS] {
            #[cfg(feature = "serde")]
            arena.clone_from(&crate::formats::Format::Postcard.convert(&arena));
            arena.insert_many(regrown, |_| 1);
            assert!(arena.keys().all(|handle| issued.insert(handle)));
            arena.clear();
            arena.shrink_to_fit();
        }
    }
}

#[test]
fn a_few_stretches_of_equal_age_lose_no_life() {
    let generations = refill(&mut shrunk_after(|slot| 1 + slot / 200).0);
    assert_eq!(generations, [vec![3; 200], vec![5; 200], vec![7; 100]].concat());
}

#[test]
fn one_hot_slot_does_not_wear_out_the_rest() {
    let lives = |slot| if slot == 250 { 2000 } else { 1 + slot % 3 };
    let mut generations = refill(&mut shrunk_after(lives).0);
    assert_eq!(generations.remove(250), 4001);
    assert_eq!(generations, [7; SLOTS - 1]);
}

#[test]
fn a_pool_that_is_rebuilt_small_and_grows_again_revives_no_handle() {
    let (mut pool, mut issued) = (Pool::from_prefab(0, 0), BTreeSet::new());
    for _ in 0..3 {
        for count in [SLOTS, 300, 5] {
            pool.recall_all();
            pool.acquire_many(count, |handle, _| assert!(issued.insert(handle))).unwrap();
        }
        pool.rebuild(Pool::from_prefab(0, 8));
        pool.check_invariants();
        assert_eq!(pool.capacity(), 8);
    }
}
