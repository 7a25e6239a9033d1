//! Release live objects in random order and acquire one for each, at a steady fill.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::seq::SliceRandom;
use spawnpool::{Handle, Pool};

use super::{LARGE, MEDIUM, label};
use crate::peers::Value;
use crate::{Contender, Row, contender, seeded, timed_repeats};

pub(super) fn rows() -> Vec<Row> {
    let fills = [10, 500, 990, 999];
    let cases =
        [MEDIUM, LARGE].into_iter().flat_map(|slots| fills.map(|permille| (slots, permille)));
    cases.map(|(slots, permille)| row(slots, permille)).collect()
}

fn row(slots: usize, permille: usize) -> Row {
    let live = slots * permille / 1000;
    let contenders = vec![
        ordered("`acquire_random`", slots, live, |pool, rng| pool.acquire_random(rng).unwrap().0),
        ordered("`acquire`", slots, live, |pool, _| pool.acquire().unwrap().0),
        ordered("`acquire_next`", slots, live, |pool, _| pool.acquire_next().unwrap().0),
        retrying(slots, live),
    ];
    Row {
        group: "Acquire orders",
        work: label(&format!("{}% full", permille as f64 / 10.0), slots, 32),
        contenders,
    }
}

fn ordered(
    name: &'static str,
    slots: usize,
    live: usize,
    acquire: impl Fn(&mut Pool<Value<4>>, &mut Rng) -> Handle<Value<4>> + Copy + 'static,
) -> Contender {
    contender(name, move || {
        let (mut pool, mut rng) = (Pool::from_prefab([0; 4], slots).with_limit(slots), seeded());
        let mut handles: Vec<_> = (0..live).map(|_| acquire(&mut pool, &mut rng)).collect();
        handles.shuffle(&mut rng);
        move || {
            timed_repeats(live, &mut (&mut pool, &mut rng), |(pool, rng)| {
                for handle in &mut handles {
                    pool.release(*handle);
                    *handle = acquire(pool, rng);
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
