//! Each feature of a pool, beside what a user would write by hand to get it.

mod churn;
mod frames;
pub(super) mod small_arena;
mod spawners;
pub(super) mod worst_calls;

use spawnpool::{Pool, Prefab};

use super::{LARGE, POOL_FEATURES, label};
use crate::agreement::Agreement;
use crate::peers::Value;
use crate::{Contender, Row};

type Object = Value<4>;

/// The words of an object that the rows use.
const SERIAL: usize = 0;
const FRAMES_LEFT: usize = 1;

const PREFAB: Object = [0, 0, 5, 7];
const MIX: [(Object, u32); 3] = [(PREFAB, 70), ([0, 0, 11, 13], 25), ([0, 0, 17, 19], 5)];

/// Makes the pool and its rival, for a number of slots.
type Pair = fn(usize, &Agreement) -> [Contender; 2];

pub(super) fn rows() -> Vec<Row> {
    rows_at(&[64, 200, 50_000, LARGE])
}

fn rows_at(sizes: &[usize]) -> Vec<Row> {
    let mut rows = Vec::new();
    for (work, pair) in churn::PAIRS.into_iter().chain(frames::PAIRS) {
        rows.extend(sizes.iter().map(|&slots| Row {
            group: POOL_FEATURES,
            work: label(work, slots, size_of::<Object>()),
            contenders: pair(slots, &Agreement::default()).into(),
        }));
    }
    rows
}

fn plain_pool(slots: usize) -> Pool<Object> {
    Pool::from_prefab(PREFAB, slots)
}

fn mixed_pool(slots: usize) -> Pool<Object> {
    Pool::from_recipe(Prefab::weighted(MIX).unwrap(), slots)
}

fn recycling_pool(slots: usize) -> Pool<Object> {
    plain_pool(slots).with_recycling(slots)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_contender_does_the_same_work() {
        for row in super::rows_at(&[200]) {
            let [ours, theirs] = [0, 1].map(|side| (row.contenders[side].prepare)()().operations);
            assert!(ours > 0 && ours == theirs, "{}: {ours} and {theirs}", row.title());
        }
    }
}
