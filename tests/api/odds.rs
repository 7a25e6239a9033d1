//! Weights are spawn odds, in every order and whatever else happens to the pool.

use std::collections::HashSet;

use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};
use spawnpool::{Handle, Pool, Prefab, PrefabError, Recipe};

const WEIGHTS: [u32; 3] = [70, 25, 5];
const LIVES: usize = 6000;

/// The 0.1% tail for 2 degrees of freedom.
const CHI_SQUARE_LIMIT: f64 = 13.8;

type Spawn = fn(&mut Pool<usize>, &mut Rng) -> Handle<usize>;

const DEALT: [Spawn; 2] =
    [|pool, _| pool.acquire().unwrap().0, |pool, _| pool.acquire_next().unwrap().0];
const DRAWN: Spawn = |pool, rng| pool.acquire_random_with(|n| rng.random_range(0..n)).unwrap().0;

/// Each object shows its kind.
fn mix(weights: &[u32], count: usize) -> Pool<usize> {
    Pool::from_recipe(Prefab::weighted(weights.iter().copied().enumerate()).unwrap(), count)
}

/// Something that happens after each spawn, given the new handle and how many came before it.
type Upkeep = fn(&mut Pool<usize>, Handle<usize>, usize);

const UPKEEPS: [Upkeep; 7] = [
    |_, _, _| {},
    |pool, handle, _| _ = pool.release(handle),
    |pool, handle, _| _ = (pool.release_after(handle, 3), pool.tick()),
    // Rare kinds live longest.
    |pool, handle, _| _ = (pool.release_after(handle, 1 + 40 * pool[handle] as u32), pool.tick()),
    |pool, _, life| {
        pool.retain(|_, kind| *kind == 0 && life % 9 != 0);
        pool.trim(life % 2);
    },
    |pool, _, _| pool.clear(),
    |pool, _, _| pool.rebuild(mix(&WEIGHTS, 2)),
];

/// How many lives of each kind `spawn` starts, in each of many pools.
fn counts(spawn: Spawn) -> impl Iterator<Item = [usize; 3]> {
    let pools = [
        mix(&WEIGHTS, 0),
        mix(&WEIGHTS, 5),
        mix(&WEIGHTS, 300),
        mix(&WEIGHTS, 1).with_recycling(2),
    ];
    let mut rng = Rng::seed_from_u64(1);
    let cases = pools.into_iter().flat_map(|pool| UPKEEPS.map(|upkeep| (pool.clone(), upkeep)));
    cases.map(move |(mut pool, upkeep)| {
        let mut counts = [0; 3];
        for life in 0..LIVES {
            let (idle, capacity) = (pool.idle_len(), pool.capacity());
            let handle = spawn(&mut pool, &mut rng);
            assert!(idle == 0 || pool.capacity() == capacity, "grew with an object idle");
            assert_eq!(pool.kind(handle), Some(pool[handle]));
            counts[pool[handle]] += 1;
            upkeep(&mut pool, handle, life);
        }
        counts
    })
}

fn chi_square(counts: &[usize], weights: &[u32]) -> f64 {
    let lives_a_weight =
        counts.iter().sum::<usize>() as f64 / f64::from(weights.iter().sum::<u32>());
    let expected = weights.iter().map(|&weight| f64::from(weight) * lives_a_weight);
    expected
        .zip(counts)
        .map(|(expected, &count)| (count as f64 - expected).powi(2) / expected)
        .sum()
}

#[test]
fn dealt_kinds_match_the_weights_exactly() {
    for counts in DEALT.into_iter().flat_map(counts) {
        assert_eq!(counts, [4200, 1500, 300]);
    }
}

#[test]
fn drawn_kinds_pass_a_chi_square_test() {
    for counts in counts(DRAWN) {
        assert!(chi_square(&counts, &WEIGHTS) < CHI_SQUARE_LIMIT, "{counts:?}");
    }
}

#[test]
fn dealing_never_strays_far_from_the_weights() {
    for weights in [&[999, 1][..], &[3, 0, 7, 1, 1], &[u32::MAX, u32::MAX - 1, 1 << 31], &[9; 300]]
    {
        let (mut pool, mut counts) = (mix(weights, 1), vec![0.0; weights.len()]);
        let total: f64 = weights.iter().copied().map(f64::from).sum();
        for lives in 1..=2000 {
            counts[*pool.scoped().unwrap()] += 1.0;
            let due = |weight| f64::from(lives) * f64::from(weight) / total;
            assert!(
                counts
                    .iter()
                    .zip(weights)
                    .all(|(count, &weight)| (count - due(weight)).abs() < 1.5)
            );
        }
    }
}

#[test]
fn every_round_after_new_weights_is_dealt_alike() {
    for weights in [[70, 25, 5], [701, 250, 49], [1701, 250, 49]] {
        let mut pool = mix(&[1, 1, 1], 3);
        pool.set_weights(&weights).unwrap();
        let mut deal_round = || -> Vec<usize> {
            (0..weights.iter().sum()).map(|_: u32| *pool.scoped().unwrap()).collect()
        };
        let first = deal_round();
        let count = |kind| first.iter().filter(|&&dealt| dealt == kind).count() as u32;
        assert_eq!([0, 1, 2].map(count), weights);
        assert_eq!([deal_round(), deal_round()], [first.clone(), first]);
    }
}

#[test]
fn weights_that_change_before_every_spawn_are_still_followed() {
    let (mut pool, mut counts) = (mix(&[1, 1, 1], 3), [0; 3]);
    for frame in 0..LIVES as u32 {
        pool.set_weights(&[7000 + frame % 7, 2500, 500]).unwrap();
        counts[*pool.scoped().unwrap()] += 1;
    }
    let shares = counts.map(|count: usize| count * 100 / LIVES);
    assert!(
        shares.iter().zip(WEIGHTS).all(|(&share, weight)| share.abs_diff(weight as usize) <= 3),
        "{counts:?}"
    );
}

#[test]
fn short_waves_that_take_turns_each_follow_their_own_weights() {
    type Change = fn(&mut Pool<usize>, &[u32]);
    let changes: [Change; 3] = [
        |pool, weights| pool.set_weights(weights).unwrap(),
        |pool, weights| *pool.recipe_mut() = mix(weights, 0).recipe().clone(),
        |pool, weights| pool.rebuild(mix(weights, 3)),
    ];
    let waves = [WEIGHTS, [30, 50, 20]];
    for (change, wave_len) in changes.into_iter().flat_map(|c| [1, 2, 5, 10, 25].map(|n| (c, n))) {
        let (mut pool, mut counts) = (mix(&WEIGHTS, 3), [[0; 3]; 2]);
        for wave in (0..2).cycle().take(2 * LIVES / wave_len) {
            change(&mut pool, &waves[wave]);
            (0..wave_len).for_each(|_| counts[wave][*pool.scoped().unwrap()] += 1);
        }
        for (counts, weights) in counts.iter().zip(&waves) {
            assert!(chi_square(counts, weights) < CHI_SQUARE_LIMIT, "{wave_len}: {counts:?}");
        }
    }
}

#[test]
fn each_answer_stands_for_one_idle_object_of_the_drawn_kind() {
    let mut pool = mix(&[1, 1], 40);
    pool.acquire_many(40, |_, _| {}).unwrap();
    let is_idle = |handle: Handle<usize>| handle.index() % 3 == 0;
    let idle = pool.iter().filter(|&(handle, &kind)| is_idle(handle) && kind == 1);
    let expected: Vec<usize> = idle.map(|(handle, _)| handle.index()).collect();
    pool.retain(|handle, _| !is_idle(handle));

    let pick = |answer| {
        let mut answers = [(2, 1), (expected.len() as u32, answer)].into_iter();
        let answer = |count| answers.next().filter(|next| next.0 == count).unwrap().1;
        pool.clone().acquire_random_with(answer).unwrap().0.index()
    };
    let mut picked: Vec<usize> = (0..expected.len() as u32).map(pick).collect();
    picked.sort_unstable();
    assert_eq!(picked, expected);
}

#[test]
fn round_robin_rests_every_object_of_a_kind() {
    let mut pool = mix(&[1, 1], 10);
    let mut slots = [(); 30].map(|()| {
        let (handle, _) = pool.acquire_next().unwrap();
        pool.release(handle);
        handle.index()
    });
    for lap in slots.chunks_mut(10) {
        lap.sort_unstable();
        assert!(lap.iter().copied().eq(0..10));
    }
}

/// Its objects remember what they were built as.
struct Strict {
    weights: Vec<u32>,
    built: usize,
}

impl Recipe<usize> for Strict {
    fn build(&mut self, kind: usize) -> usize {
        self.built += 1;
        kind
    }
    fn reset(&mut self, built_as: &mut usize, kind: usize) {
        assert_eq!(*built_as, kind);
    }
    fn weights(&self) -> &[u32] {
        &self.weights
    }
}

#[test]
fn a_custom_recipe_builds_an_object_again_only_to_change_its_kind() {
    let mut pool = Pool::from_recipe(Strict { weights: vec![1, 1], built: 0 }, 4);
    assert_eq!([(); 2].map(|()| *pool.acquire_kind(1).unwrap().1), [1, 1]);
    assert_eq!(pool.recipe().built, 4);
    assert_eq!(*pool.acquire_kind(1).unwrap().1, 1);
    assert_eq!((pool.recipe().built, pool.capacity(), pool.stats().grown), (5, 4, 0));
}

#[test]
fn a_changed_recipe_may_gain_and_lose_kinds() {
    let mut pool = Pool::from_recipe(Strict { weights: vec![1], built: 0 }, 4);
    pool.acquire_random_with(|_| 2).unwrap();
    pool.recipe_mut().weights = vec![0, 0, 1];
    let (third, _) = pool.acquire().unwrap();
    pool.set_weights(&[0, 1, 0]).unwrap();
    assert_eq!((*pool.acquire().unwrap().1, pool.weights()), (1, &[0, 1, 0][..]));

    pool.recipe_mut().weights = vec![1];
    assert_eq!((pool.kind(third), pool.weights()), (Some(2), &[1][..]));
    pool.recall_all();
    pool.acquire_many(4, |_, kind| assert_eq!(*kind, 0)).unwrap();
    pool.check_invariants();
}

#[test]
fn bad_kinds_and_weights_are_named_and_change_nothing() {
    let mut pool = mix(&[0, 1], 1).with_recycling(1);
    let (oldest, _) = pool.acquire().unwrap();
    assert_eq!(
        pool.acquire_kind(2).unwrap_err().to_string(),
        "there is no kind 2: the pool's kinds are 0..2"
    );
    assert_eq!(
        pool.set_weights(&[1, 2, 3]).unwrap_err().to_string(),
        "there are 3 weights for 2 kinds"
    );
    assert_eq!(pool.set_weights(&[0, 0]), Err(PrefabError::NoWeight));
    assert_eq!(pool.prefab_mut(2), None);
    assert_eq!((pool.next_recycled(), pool.weights()), (Some(oldest), &[0, 1][..]));
}

#[test]
fn a_mix_that_grows_in_a_batch_goes_on_as_after_single_acquires() {
    let mut batched = Pool::from_prefabs(["bat", "imp"], 60).unwrap();
    let mut single = batched.clone();
    batched.acquire_many(64, |_, _| {}).unwrap();
    (0..64).for_each(|_| _ = single.acquire().unwrap());
    for pool in [&mut batched, &mut single] {
        pool.prewarm(10).unwrap();
    }
    assert_eq!(batched.acquire().unwrap(), single.acquire().unwrap());
}

#[test]
fn set_weights_end_when_the_kinds_change_even_with_no_acquire_between() {
    let mut pool = mix(&WEIGHTS, 3);
    pool.set_weights(&[0, 0, 1]).unwrap();
    *pool.recipe_mut() = Prefab::new(0);
    *pool.recipe_mut() = Prefab::weighted([(0, 1), (1, 0), (2, 0)]).unwrap();
    assert_eq!(pool.weights(), [1, 0, 0]);
    assert_eq!(*pool.acquire().unwrap().1, 0);
}

#[cfg(feature = "serde")]
#[test]
fn a_save_made_just_after_the_recipe_changed_deals_as_the_original() {
    let afterwards: [fn(&mut Pool<usize>); 3] = [
        |_| {},
        |pool| *pool.recipe_mut() = mix(&WEIGHTS, 0).recipe().clone(),
        |pool| pool.rebuild(mix(&[999, 500, 1], 3)),
    ];
    for change in afterwards {
        let mut original = mix(&WEIGHTS, 3);
        original.acquire_many(7, |_, _| {}).unwrap();
        *original.recipe_mut() = mix(&[30, 51, 20], 0).recipe().clone();
        let loaded = serde_json::from_value(serde_json::to_value(&original).unwrap()).unwrap();
        let [first, second] = [original, loaded].map(|mut pool| {
            change(&mut pool);
            (0..50).map(|_| *pool.scoped().unwrap()).collect::<Vec<_>>()
        });
        assert_eq!(first, second);
    }
}

#[test]
fn a_kind_with_no_weight_is_converted_before_one_that_will_spawn() {
    let mut pool = mix(&[3, 1, 0], 8);
    pool.set_weights(&[1, 0, 1]).unwrap();
    let mut before = pool.clone();
    let unwanted = [(); 2].map(|()| before.acquire_kind(1).unwrap().0.index());
    assert!(unwanted.contains(&pool.acquire_kind(2).unwrap().0.index()));
}

/// Acquires `batch` objects in turn, releases them, and returns their slots.
fn take_turns(pool: &mut Pool<usize>, batch: usize) -> Vec<usize> {
    let handles: Vec<_> = (0..batch).map(|_| pool.acquire_next().unwrap().0).collect();
    pool.release_many(handles.iter().copied());
    handles.iter().map(|handle| handle.index()).collect()
}

#[test]
fn round_robin_rests_released_objects_in_a_new_or_recalled_mix() {
    const OBJECTS: usize = 6400;
    for weights in [&WEIGHTS[..], &[63, 1]] {
        let mut pool = mix(weights, OBJECTS);
        for batch in [1, 2, 40] {
            let mut used = HashSet::new();
            for _ in 0..OBJECTS / 4 / batch {
                assert!(take_turns(&mut pool, batch).into_iter().all(|slot| used.insert(slot)));
            }
            for _ in 0..OBJECTS * 3 {
                used.extend(take_turns(&mut pool, 1));
            }
            assert_eq!(used.len(), OBJECTS);
            pool.recall_all();
        }
    }
}
