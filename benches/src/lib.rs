//! The work that spawnpool and its peers are timed on, shared by criterion and the ratio table.

mod mimalloc_box;
pub mod peers;
mod rows;

use std::hint::black_box;
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
pub use rows::{CORE, rows};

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

/// Every contender draws the same numbers.
fn seeded() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(7)
}
