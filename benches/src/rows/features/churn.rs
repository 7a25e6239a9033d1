//! Ending one life and starting another, with every handle kept.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::spawners::{
    AgeQueue, ById, ByKind, Dealt, Drawn, IdleList, Packed, PrefabMap, RandomPick, RoundRobin,
    Spawner,
};
use super::{PREFAB, Pair, SERIAL, mixed_pool, plain_pool, recycling_pool};
use crate::agreement::{Agreement, digest_of};
use crate::{Contender, contender, seeded, timed};

const PERCENT_FULL: usize = 70;
const STEPS_PER_RUN: usize = 4096;

pub(super) const PAIRS: [(&str, Pair); 10] = [
    ("release + `acquire`", |slots, agreement| {
        [churn(slots, agreement, |slots| Packed(plain_pool(slots))), slot_map(slots, agreement)]
    }),
    ("release + `acquire_next`", |slots, agreement| {
        [churn(slots, agreement, |slots| RoundRobin(plain_pool(slots))), slot_map(slots, agreement)]
    }),
    ("release + `acquire` in a mix", |slots, agreement| {
        [
            churn(slots, agreement, |slots| Packed(mixed_pool(slots))),
            churn(slots, agreement, |slots| PrefabMap::new(slots, Dealt::new())),
        ]
    }),
    ("release + `acquire_next` in a mix", |slots, agreement| {
        [
            churn(slots, agreement, |slots| RoundRobin(mixed_pool(slots))),
            churn(slots, agreement, |slots| PrefabMap::new(slots, Dealt::new())),
        ]
    }),
    ("release + `acquire_kind`", |slots, agreement| {
        [
            churn(slots, agreement, |slots| ByKind(mixed_pool(slots), Drawn::new())),
            churn(slots, agreement, |slots| PrefabMap::new(slots, Drawn::new())),
        ]
    }),
    ("release + `acquire` by manager id", |slots, agreement| {
        [churn(slots, agreement, ById::new), slot_map(slots, agreement)]
    }),
    ("release + `acquire_random`", |slots, agreement| {
        [
            churn(slots, agreement, |slots| RandomPick(plain_pool(slots), seeded())),
            churn(slots, agreement, |slots| IdleList::new(slots, PREFAB)),
        ]
    }),
    ("release + `acquire_random` in a mix", |slots, agreement| {
        [
            churn(slots, agreement, |slots| RandomPick(mixed_pool(slots), seeded())),
            churn(slots, agreement, |slots| IdleList::new(slots, Drawn::new())),
        ]
    }),
    ("`acquire` that recycles the oldest", |slots, agreement| {
        [
            overflow(slots, agreement, |slots| Packed(recycling_pool(slots))),
            overflow(slots, agreement, AgeQueue::new),
        ]
    }),
    ("`acquire_next` that recycles the oldest", |slots, agreement| {
        [
            overflow(slots, agreement, |slots| RoundRobin(recycling_pool(slots))),
            overflow(slots, agreement, AgeQueue::new),
        ]
    }),
];

fn slot_map(slots: usize, agreement: &Agreement) -> Contender {
    churn(slots, agreement, |slots| PrefabMap::new(slots, PREFAB))
}

/// Which of `keys` are live, and the serial number that each finds.
fn digest<S: Spawner>(spawner: &S, keys: &[S::Key]) -> u64 {
    digest_of(keys.iter().map(|&key| spawner.get(key).map_or(u64::MAX, |object| object[SERIAL])))
}

/// Releases a random live object and acquires another. The choices are drawn afresh before each
/// timing, so there is no sequence for the branch predictor to learn.
fn churn<S: Spawner>(slots: usize, agreement: &Agreement, make: fn(usize) -> S) -> Contender {
    let agreement = agreement.clone();
    contender(S::NAME, move || {
        let (mut spawner, mut rng) = (make(slots), seeded());
        let mut keys: Vec<_> = (0..slots as u64).map(|serial| spawner.spawn(serial)).collect();
        keys.shuffle(&mut rng);
        for key in keys.split_off(slots * PERCENT_FULL / 100) {
            spawner.release(key);
        }
        let mut choices = vec![0; STEPS_PER_RUN];
        let mut run = move |spawner: &mut S, keys: &mut [S::Key]| {
            choices.fill_with(|| rng.random_range(0..keys.len() as u32));
            timed(STEPS_PER_RUN, spawner, |spawner| replace_each(spawner, keys, &choices))
        };
        // Round robin settles only once it has been through every slot.
        for _ in 0..slots.div_ceil(STEPS_PER_RUN) {
            run(&mut spawner, &mut keys);
        }
        agreement.confirm(S::NAME, digest(&spawner, &keys));
        move || run(&mut spawner, &mut keys)
    })
}

#[inline(always)]
fn replace_each<S: Spawner>(spawner: &mut S, keys: &mut [S::Key], choices: &[u32]) {
    for (serial, &choice) in (0..).zip(choices) {
        let key = &mut keys[choice as usize];
        assert!(spawner.release(*key));
        *key = spawner.spawn(serial);
    }
}

/// Acquires from a pool that is at its limit.
fn overflow<S: Spawner>(slots: usize, agreement: &Agreement, make: fn(usize) -> S) -> Contender {
    let agreement = agreement.clone();
    contender(S::NAME, move || {
        let mut spawner = make(slots);
        let warm_up = 0..(slots + STEPS_PER_RUN) as u64;
        let mut keys: Vec<_> = warm_up.map(|serial| spawner.spawn(serial)).collect();
        agreement.confirm(S::NAME, digest(&spawner, &keys));
        keys.truncate(STEPS_PER_RUN);
        move || {
            timed(STEPS_PER_RUN, &mut spawner, |spawner| {
                for (serial, key) in (0..).zip(&mut keys) {
                    *key = spawner.spawn(serial);
                }
            })
        }
    })
}
