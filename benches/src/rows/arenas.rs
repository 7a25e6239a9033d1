//! Single operations on `Arena` and every peer, over a range of sizes.

use super::arena_work::{Work, row};
use super::{CORE, LARGE, MEDIUM, SMALL};
use crate::Row;

const CORE_WORK: [Work; 12] = [
    Work::Fill,
    Work::Lookup,
    Work::Churn,
    Work::Remove,
    Work::Refill,
    Work::For { percent: 100 },
    Work::ForEach { percent: 100 },
    Work::For { percent: 50 },
    Work::ForEach { percent: 50 },
    Work::For { percent: 10 },
    Work::ForEach { percent: 10 },
    Work::Frame,
];

const FURTHER_WORK: [Work; 7] = [
    Work::For { percent: 99 },
    Work::For { percent: 1 },
    Work::ForEach { percent: 1 },
    Work::Clumps,
    Work::StaleLookup,
    Work::Grow,
    Work::Clear,
];

pub(super) fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    for work in CORE_WORK {
        for slots in [SMALL, MEDIUM, LARGE] {
            rows.extend([
                row::<1>(CORE, work, slots),
                row::<4>(CORE, work, slots),
                row::<16>(CORE, work, slots),
            ]);
        }
    }
    for work in FURTHER_WORK {
        let group = "Further arena work";
        rows.extend([
            row::<1>(group, work, SMALL),
            row::<1>(group, work, MEDIUM),
            row::<4>(group, work, LARGE),
        ]);
    }
    rows
}
