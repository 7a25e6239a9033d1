//! The core work again: through a pool and a manager, and at ten times the size.

use spawnpool::{Arena, Pool};

use super::arena_work::{Work, contender};
use super::{LARGE, MEDIUM, label};
use crate::Row;
use crate::peers::{Managed, SlotMap};

pub(super) fn rows() -> Vec<Row> {
    let through_each = [
        Work::Lookup,
        Work::Remove,
        Work::Refill,
        Work::For { percent: 100 },
        Work::ForEach { percent: 100 },
        Work::For { percent: 50 },
        Work::For { percent: 10 },
        Work::Frame,
    ];
    let mut rows = Vec::from(through_each.map(through_each_interface));
    for work in [Work::Lookup, Work::Churn, Work::Refill, Work::For { percent: 50 }] {
        rows.push(ten_times_the_size(work));
    }
    rows
}

fn through_each_interface(work: Work) -> Row {
    let contenders = vec![
        contender::<Pool<_>, 4>(work, MEDIUM),
        contender::<Managed<_>, 4>(work, MEDIUM),
        contender::<Arena<_>, 4>(work, MEDIUM),
        contender::<SlotMap<_>, 4>(work, MEDIUM),
    ];
    Row { group: "Through each interface", work: label(&work.name(), MEDIUM, 32), contenders }
}

fn ten_times_the_size(work: Work) -> Row {
    let slots = 10 * LARGE;
    let contenders =
        vec![contender::<Arena<_>, 4>(work, slots), contender::<SlotMap<_>, 4>(work, slots)];
    Row { group: "Ten times the size", work: label(&work.name(), slots, 32), contenders }
}
