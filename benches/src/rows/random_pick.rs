//! The random pick beside the usual way to get one, from a nearly idle pool to a nearly full one.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::seq::SliceRandom;
use spawnpool::Pool;

use super::{MEDIUM, label};
use crate::peers::Value;
use crate::{Contender, Row, contender, seeded, timed_repeats};

pub(super) fn rows() -> Vec<Row> {
    [10, 500, 990, 999].map(row).into()
}

fn row(permille: usize) -> Row {
    let live = MEDIUM * permille / 1000;
    Row {
        group: "Random pick by fill",
        work: label(&format!("{}% full", permille as f64 / 10.0), MEDIUM, 32),
        contenders: vec![picking(MEDIUM, live), retrying(MEDIUM, live)],
    }
}

fn picking(slots: usize, live: usize) -> Contender {
    contender("`acquire_random`", move || {
        let (mut pool, mut rng) = (Pool::<Value<4>>::from_prefab([0; 4], slots), seeded());
        let mut handles: Vec<_> =
            (0..live).map(|_| pool.acquire_random(&mut rng).unwrap().0).collect();
        handles.shuffle(&mut rng);
        move || {
            timed_repeats(live, &mut (&mut pool, &mut rng), |(pool, rng)| {
                for handle in &mut handles {
                    pool.release(*handle);
                    *handle = pool.acquire_random(*rng).unwrap().0;
                }
            })
        }
    })
}

/// The usual way: try random slots until one is idle. Flags sit apart, to stay in cache.
fn retrying(slots: usize, live: usize) -> Contender {
    #[inline(always)]
    fn acquire((in_use, values): &mut (Vec<bool>, Vec<Value<4>>), rng: &mut Rng) -> usize {
        loop {
            let slot = rng.random_range(0..in_use.len() as u32) as usize;
            if !in_use[slot] {
                (in_use[slot], values[slot]) = (true, [0; 4]);
                return slot;
            }
        }
    }
    contender("retrying random slots", move || {
        let (mut pool, mut rng) = ((vec![false; slots], vec![[1; 4]; slots]), seeded());
        let mut held: Vec<_> = (0..live).map(|_| acquire(&mut pool, &mut rng)).collect();
        // A whole pass at 99.9% would take seconds.
        let (steps, mut next) = (live.min(4096), 0);
        move || {
            next = if next + 2 * steps <= live { next + steps } else { 0 };
            timed_repeats(steps, &mut (&mut pool, &mut rng), |(pool, rng)| {
                for slot in &mut held[next..next + steps] {
                    pool.0[*slot] = false;
                    *slot = acquire(pool, rng);
                }
            })
        }
    })
}
