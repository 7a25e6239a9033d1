//! The batch methods, against the peers' best way to do the same.

use spawnpool::Arena;

use super::arena_work::{Work, contender as peer, filled, thinned, update};
use super::{LARGE, MEDIUM, label};
use crate::peers::{Container, Value};
use crate::{Contender, Row, contender, for_each_arena, timed_repeats};

pub(super) fn rows() -> Vec<Row> {
    let mut rows =
        vec![runs::<1>(100), runs::<1>(99), runs::<1>(50), insert_many::<1>(), insert_many::<4>()];
    rows.extend([MEDIUM, LARGE].map(get_many));
    rows
}

fn against_peers<const WORDS: usize>(
    group: &'static str,
    name: &str,
    ours: Contender,
    theirs: Work,
    slots: usize,
) -> Row {
    let mut contenders = vec![ours];
    contenders.extend(for_each_arena!(peer::<_, WORDS>(theirs, slots)));
    Row { group, work: label(name, slots, 8 * WORDS), contenders }
}

fn runs<const WORDS: usize>(percent: usize) -> Row {
    let ours = contender("batch", move || {
        let mut arena = thinned::<Arena<_>, WORDS>(MEDIUM, percent);
        move || {
            timed_repeats(arena.len(), &mut arena, |arena| {
                for run in arena.runs_mut() {
                    run.iter_mut().for_each(update);
                }
            })
        }
    });
    let name = format!("`runs_mut` at {percent}%");
    against_peers::<WORDS>("Batch methods", &name, ours, Work::ForEach { percent }, MEDIUM)
}

fn insert_many<const WORDS: usize>() -> Row {
    let ours = contender("batch", || {
        let (mut arena, mut handles) = filled::<Arena<_>, WORDS>(MEDIUM);
        move || {
            timed_repeats(MEDIUM, &mut arena, |arena| {
                arena.clear();
                let (handles, mut n) = (handles.as_mut_slice(), 0);
                arena.insert_many(MEDIUM, |handle| {
                    handles[n] = handle;
                    n += 1;
                    [n as u64; WORDS]
                });
            })
        }
    });
    against_peers::<WORDS>("Batch methods", "clear and `insert_many`", ours, Work::Clear, MEDIUM)
}

/// Lookups whose results steer a branch, which is when the processor cannot run ahead by itself.
fn get_many(slots: usize) -> Row {
    #[inline(always)]
    fn inspect(total: u64, value: &Value<16>) -> u64 {
        (0..value[0] % 4).fold(total, |total, step| std::hint::black_box(total ^ step))
    }
    fn one_by_one<C: Container<Value<WORDS>>, const WORDS: usize>(
        slots: usize,
        inspect: impl Fn(u64, &Value<WORDS>) -> u64 + Copy + 'static,
    ) -> Contender {
        contender(C::NAME, move || {
            let (mut container, keys) = filled::<C, WORDS>(slots);
            move || {
                timed_repeats(slots, &mut container, |container| {
                    keys.iter().filter_map(|&key| container.get(key)).fold(0, inspect)
                })
            }
        })
    }
    let mut contenders = vec![contender("batch", move || {
        let (mut arena, handles) = filled::<Arena<_>, 16>(slots);
        move || {
            timed_repeats(slots, &mut arena, |arena| {
                arena.get_many(&handles).flatten().fold(0, inspect)
            })
        }
    })];
    contenders.extend(for_each_arena!(one_by_one::<_, 16>(slots, inspect)));
    Row {
        group: "Batch methods",
        work: label("`get_many` with a branch on each", slots, 128),
        contenders,
    }
}
