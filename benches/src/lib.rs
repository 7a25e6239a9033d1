//! The work that spawnpool and its peers are timed on, shared by criterion and the ratio table.

// A family built alone leaves some of the shared helpers unused.
#![cfg_attr(not(feature = "all"), allow(dead_code))]

mod agreement;
#[cfg(feature = "waves")]
mod mimalloc_box;
pub mod peers;
mod rows;

use std::hint::black_box;
use std::time::{Duration, Instant};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
pub use rows::{CORE, POOL_FEATURES, PROGRAMS, WORST_CALL, rows};

/// One timed piece of work.
pub struct Timing {
    pub time: Duration,
    pub operations: usize,
}

/// Does the work once. It may tidy up or set up outside the time it reports.
pub type Run = Box<dyn FnMut() -> Timing>;

pub struct Contender {
    pub name: &'static str,
    pub prepare: Box<dyn Fn() -> Run>,
}

/// The same work, done by each contender. Ratios are taken against the first.
pub struct Row {
    pub group: &'static str,
    pub work: String,
    pub contenders: Vec<Contender>,
}

impl Row {
    pub fn title(&self) -> String {
        format!("{}: {}", self.group, self.work)
    }

    pub fn needs_debug_build(&self) -> bool {
        self.work.contains(rows::IN_A_DEBUG_BUILD)
    }
}

fn contender<F: FnMut() -> Timing + 'static>(
    name: &'static str,
    prepare: impl Fn() -> F + 'static,
) -> Contender {
    Contender { name, prepare: Box::new(move || Box::new(prepare())) }
}

/// Times `work` as a function of its own that gets its state by `&mut`, as a game's system does.
fn timed<S, R>(operations: usize, state: &mut S, work: impl FnOnce(&mut S) -> R) -> Timing {
    #[inline(never)]
    fn apart<S, R>(state: &mut S, work: impl FnOnce(&mut S) -> R) -> R {
        work(state)
    }
    let start = Instant::now();
    let result = black_box(apart(black_box(state), work));
    let time = start.elapsed();
    drop(result);
    Timing { time, operations }
}

/// Repeats short work inside one timing, so that reading the clock does not count.
fn timed_repeats<S, R>(
    operations: usize,
    state: &mut S,
    mut work: impl FnMut(&mut S) -> R,
) -> Timing {
    #[inline(never)]
    fn apart<S, R>(state: &mut S, work: &mut impl FnMut(&mut S) -> R) -> R {
        work(state)
    }
    let repeats = (16_384 / operations).max(1);
    timed(operations * repeats, state, |state| {
        for _ in 0..repeats {
            black_box(apart(black_box(state), &mut work));
        }
    })
}

/// Times work that returns how many operations it came to.
fn timed_counting<S>(state: &mut S, work: impl FnOnce(&mut S) -> usize) -> Timing {
    let mut operations = 0;
    let time = timed(1, state, |state| operations = work(state)).time;
    Timing { time, operations }
}

/// A number in `1..=most`. One multiplication, so that drawing it adds little to a row.
#[inline(always)]
fn one_to(most: u32, rng: &mut Xoshiro256PlusPlus) -> u32 {
    ((u64::from(rng.next_u32()) * u64::from(most)) >> 32) as u32 + 1
}

/// Every contender draws the same numbers.
fn seeded() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(7)
}
