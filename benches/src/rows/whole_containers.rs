//! Work on a whole container: recall, snapshots, saves and parallel sweeps.

use rayon::iter::ParallelIterator;
use serde::Serialize;
use serde::de::DeserializeOwned;
use slotmap::{DefaultKey, DenseSlotMap, SlotMap};
use spawnpool::{Arena, Pool};

use super::arena_work::{filled, thinned};
use super::{LARGE, MEDIUM, SMALL, label};
use crate::peers::{Container, Value};
use crate::{Contender, Row, contender, timed, timed_repeats};

type Slots = SlotMap<DefaultKey, Value<4>>;
type Dense = DenseSlotMap<DefaultKey, Value<4>>;

pub(super) fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    for slots in [SMALL, LARGE] {
        let contenders = vec![
            recall::<Pool<_>>(slots),
            recall::<Arena<_>>(slots),
            recall::<Slots>(slots),
            recall::<Dense>(slots),
        ];
        rows.push(Row { group: "Recall", work: label("the whole call", slots, 32), contenders });
    }
    for (slots, percent) in [(SMALL, 100), (MEDIUM, 100), (MEDIUM, 50), (LARGE, 100)] {
        let contenders = vec![
            snapshot::<Arena<_>>(slots, percent),
            snapshot::<Pool<_>>(slots, percent),
            snapshot::<Slots>(slots, percent),
            snapshot::<Dense>(slots, percent),
            contender("memcpy of the values", move || {
                let (from, mut to) = (vec![[1u64; 4]; slots], vec![[2; 4]; slots]);
                move || timed_repeats(slots, &mut to, |to| to.copy_from_slice(&from))
            }),
        ];
        rows.push(Row {
            group: "Snapshot",
            work: label(&format!("`clone_from` at {percent}%"), slots, 32),
            contenders,
        });
    }
    for (work, load) in [("save", false), ("load", true)] {
        let contenders =
            vec![postcard::<Arena<_>>(load), postcard::<Slots>(load), postcard::<Dense>(load)];
        rows.push(Row {
            group: "Save and load",
            work: label(&format!("postcard {work} at 90%"), MEDIUM, 32),
            contenders,
        });
    }
    rows.push(parallel("compute-heavy sweep at 50%", MEDIUM, |slots| thinned::<_, 4>(slots, 50)));
    rows.push(parallel("compute-heavy sweep of the first 10%", 100_000, live_at_the_front));
    rows
}

fn recall<C: Container<Value<4>>>(slots: usize) -> Contender {
    contender(C::NAME, move || {
        let mut container = C::with_capacity(slots);
        move || {
            for _ in 0..slots {
                container.insert([0; 4]);
            }
            timed(1, &mut container, C::clear)
        }
    })
}

fn snapshot<C: Container<Value<4>> + Clone>(slots: usize, percent: usize) -> Contender {
    contender(C::NAME, move || {
        let source = thinned::<C, 4>(slots, percent);
        let mut copy = source.clone();
        move || timed_repeats(slots, &mut copy, |copy| copy.clone_from(&source))
    })
}

fn postcard<C: Container<Value<4>> + Serialize + DeserializeOwned>(load: bool) -> Contender {
    contender(C::NAME, move || {
        let mut container = thinned::<C, 4>(MEDIUM, 90);
        let mut bytes = postcard::to_stdvec(&container).unwrap();
        move || match load {
            true => timed(MEDIUM, &mut bytes, |bytes| postcard::from_bytes::<C>(bytes).unwrap()),
            false => {
                timed(MEDIUM, &mut container, |container| postcard::to_stdvec(container).unwrap())
            }
        }
    })
}

fn simulate(value: &mut Value<4>) {
    value[0] = (0..256)
        .fold(value[0], |state, _| (state ^ state >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15));
}

fn live_at_the_front(slots: usize) -> Arena<Value<4>> {
    let (mut arena, _) = filled::<Arena<_>, 4>(slots);
    arena.retain(|handle, _| handle.index() < slots / 10);
    arena
}

fn parallel(work: &str, slots: usize, make: fn(usize) -> Arena<Value<4>>) -> Row {
    let sweeping = |name, sweep: fn(&mut Arena<Value<4>>)| {
        contender(name, move || {
            let mut arena = make(slots);
            move || timed(arena.len(), &mut arena, sweep)
        })
    };
    let contenders = vec![
        sweeping("`par_values_mut`", |arena| arena.par_values_mut().for_each(simulate)),
        sweeping("`values_mut`", |arena| arena.values_mut().for_each(simulate)),
    ];
    Row { group: "rayon", work: label(work, slots, 32), contenders }
}
