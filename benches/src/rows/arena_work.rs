//! Work that every arena can do.

use rand::seq::SliceRandom;

use super::{LARGE, label};
use crate::peers::{Container, Value};
use crate::{Contender, Row, Run, for_each_arena, seeded, timed, timed_repeats};

#[derive(Clone, Copy)]
pub(super) enum Work {
    Fill,
    Grow,
    Lookup,
    StaleLookup,
    Churn,
    Remove,
    Refill,
    For {
        percent: usize,
    },
    ForEach {
        percent: usize,
    },
    /// Only the first and last 0.5% of the slots are live.
    Clumps,
    Frame,
    Clear,
}

impl Work {
    pub(super) fn name(self) -> String {
        match self {
            Self::Fill => "fill".into(),
            Self::Grow => "grow from empty".into(),
            Self::Lookup => "random lookup".into(),
            Self::StaleLookup => "stale lookup".into(),
            Self::Churn => "remove + insert".into(),
            Self::Remove => "remove in random order".into(),
            Self::Refill => "refill".into(),
            Self::For { percent } => format!("`for` at {percent}%"),
            Self::ForEach { percent } => format!("`for_each` at {percent}%"),
            Self::Clumps => "`for` at 1% in two clumps".into(),
            Self::Frame => "frame".into(),
            Self::Clear => "clear and refill".into(),
        }
    }
}

/// `work` on every arena.
pub(super) fn row<const WORDS: usize>(group: &'static str, work: Work, slots: usize) -> Row {
    let contenders = for_each_arena!(contender::<_, WORDS>(work, slots));
    Row { group, work: label(&work.name(), slots, 8 * WORDS), contenders }
}

pub(super) fn contender<C: Container<Value<WORDS>>, const WORDS: usize>(
    work: Work,
    slots: usize,
) -> Contender {
    Contender { name: C::NAME, prepare: Box::new(move || prepare::<C, WORDS>(work, slots)) }
}

/// A full container, and its keys in random order.
pub(super) fn filled<C: Container<Value<WORDS>>, const WORDS: usize>(
    slots: usize,
) -> (C, Vec<C::Key>) {
    let mut container = C::with_capacity(slots);
    let mut keys: Vec<_> = (0..slots).map(|n| container.insert([n as u64; WORDS])).collect();
    keys.shuffle(&mut seeded());
    (container, keys)
}

/// A container with a random `percent` of its slots live.
pub(super) fn thinned<C: Container<Value<WORDS>>, const WORDS: usize>(
    slots: usize,
    percent: usize,
) -> C {
    let (mut container, keys) = filled::<C, WORDS>(slots);
    remove_all(&mut container, &keys[slots * percent / 100..]);
    container
}

#[inline(always)]
fn insert_all<C: Container<Value<WORDS>>, const WORDS: usize>(
    container: &mut C,
    keys: &mut [C::Key],
) {
    for (n, key) in keys.iter_mut().enumerate() {
        *key = container.insert([n as u64; WORDS]);
    }
}

/// Returns a sum over the removed values, so that each has to be read.
#[inline(always)]
fn remove_all<C: Container<Value<WORDS>>, const WORDS: usize>(
    container: &mut C,
    keys: &[C::Key],
) -> u64 {
    let mut total = 0;
    for &key in keys {
        total += container.remove(key).expect("the key is live")[0];
    }
    total
}

#[inline(always)]
pub(super) fn update<const WORDS: usize>(value: &mut Value<WORDS>) {
    value[0] = value[0].wrapping_add(3);
}

fn prepare<C: Container<Value<WORDS>>, const WORDS: usize>(work: Work, slots: usize) -> Run {
    let full = || filled::<C, WORDS>(slots);
    match work {
        Work::Fill | Work::Grow => {
            let capacity = if matches!(work, Work::Fill) { slots } else { 0 };
            let (_, mut keys) = full();
            Box::new(move || {
                timed(slots, &mut keys, |keys| {
                    let mut container = C::with_capacity(capacity);
                    insert_all(&mut container, keys);
                    container
                })
            })
        }
        Work::Lookup | Work::StaleLookup => {
            let (mut container, keys) = full();
            if matches!(work, Work::StaleLookup) {
                remove_all(&mut container, &keys);
                insert_all(&mut container, &mut keys.clone());
            }
            Box::new(move || {
                timed_repeats(slots, &mut container, |container| {
                    keys.iter()
                        .filter_map(|&key| container.get(key))
                        .map(|value| value[0])
                        .sum::<u64>()
                })
            })
        }
        Work::Churn => {
            let (mut container, mut keys) = full();
            Box::new(move || {
                timed_repeats(slots, &mut container, |container| {
                    let mut total = 0;
                    for (n, key) in keys.iter_mut().enumerate() {
                        total += container.remove(*key).expect("the key is live")[0];
                        *key = container.insert([n as u64; WORDS]);
                    }
                    total
                })
            })
        }
        Work::Remove | Work::Refill => {
            let (mut container, mut keys) = full();
            let mut rng = seeded();
            Box::new(move || {
                let remove = timed(slots, &mut container, |container| remove_all(container, &keys));
                let refill =
                    timed(slots, &mut container, |container| insert_all(container, &mut keys));
                keys.shuffle(&mut rng);
                if matches!(work, Work::Remove) { remove } else { refill }
            })
        }
        Work::For { percent } => for_loop(thinned::<C, WORDS>(slots, percent)),
        Work::Clumps => {
            let (mut container, _) = full();
            let gap = slots / 200..slots - slots / 200;
            container.retain(|_, value| !gap.contains(&(value[0] as usize)));
            for_loop(container)
        }
        Work::ForEach { percent } => {
            let mut container = thinned::<C, WORDS>(slots, percent);
            Box::new(move || {
                timed_repeats(container.count(), &mut container, |container| {
                    container.values_mut().for_each(update)
                })
            })
        }
        Work::Frame => frames(slots, C::with_capacity(slots), move |container, lifetimes| {
            container.retain(|_, value| age(value));
            for _ in container.count()..slots {
                container.insert([lifetimes.draw(); WORDS]);
            }
        }),
        Work::Clear => {
            let (mut container, mut keys) = full();
            Box::new(move || {
                timed_repeats(slots, &mut container, |container| {
                    container.clear();
                    insert_all(container, &mut keys);
                })
            })
        }
    }
}

fn for_loop<C: Container<Value<WORDS>>, const WORDS: usize>(mut container: C) -> Run {
    Box::new(move || {
        timed_repeats(container.count(), &mut container, |container| {
            for value in container.values_mut() {
                update(value);
            }
        })
    })
}

/// Takes a frame off an object's life, and says whether any is left.
#[inline(always)]
fn age<const WORDS: usize>(value: &mut Value<WORDS>) -> bool {
    value[0] -= 1;
    value[0] > 0
}

/// Lives of 1 to 64 frames, so about 3% of the objects expire each frame.
struct Lifetimes(rand::rngs::Xoshiro256PlusPlus);

impl Lifetimes {
    #[inline(always)]
    fn draw(&mut self) -> u64 {
        rand::Rng::next_u64(&mut self.0) % 64 + 1
    }
}

/// Times `frame` once the expiries have settled into a steady stream.
fn frames<C: 'static>(
    slots: usize,
    mut container: C,
    frame: impl Fn(&mut C, &mut Lifetimes) + 'static,
) -> Run {
    let mut lifetimes = Lifetimes(seeded());
    (0..if slots < LARGE { 100 } else { 20 }).for_each(|_| frame(&mut container, &mut lifetimes));
    Box::new(move || {
        timed_repeats(slots, &mut container, |container| frame(container, &mut lifetimes))
    })
}
