//! `SecondaryMap` beside slotmap's. The arena is full, and a random share of it has an entry.

use rand::seq::SliceRandom;
use slotmap::DefaultKey;
use spawnpool::{Arena, Handle};

use super::arena_work::filled;
use super::{SMALL, abbreviated};
use crate::agreement::{Agreement, digest_of, in_any_order};
use crate::peers::{Container, SlotMap, Value};
use crate::{Contender, Row, Timing, contender, seeded, timed, timed_repeats};

type Object = Value<4>;
type Entry = u64;
type Ours = spawnpool::SecondaryMap<Handle<Object>, Entry>;
type Theirs = slotmap::SecondaryMap<DefaultKey, Entry>;

#[derive(Clone, Copy)]
enum Work {
    Insert,
    Lookup,
    SweepFor,
    SweepForEach,
    JoinFor,
    JoinForEach,
}

const WORK: [(&str, Work); 6] = [
    ("insert", Work::Insert),
    ("lookup", Work::Lookup),
    ("sweep by `for`", Work::SweepFor),
    ("sweep by `for_each`", Work::SweepForEach),
    ("join by `for`", Work::JoinFor),
    ("join by `for_each`", Work::JoinForEach),
];

pub(super) fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    for (name, work) in WORK {
        for (percent, slots) in [(50, SMALL), (50, 100_000), (10, SMALL), (10, 100_000)] {
            let agreement = &Agreement::default();
            rows.push(Row {
                group: "Side tables",
                work: format!("{name} at {percent}%, {} slots", abbreviated(slots)),
                contenders: vec![
                    side_table::<Ours>("SecondaryMap", work, slots, percent, agreement),
                    side_table::<Theirs>("slotmap's", work, slots, percent, agreement),
                ],
            });
        }
    }
    rows
}

type Key<Table> = <<Table as SideTable>::Objects as Container<Object>>::Key;

trait SideTable: Clone + 'static {
    type Objects: Container<Object>;

    fn with_capacity(capacity: usize) -> Self;
    fn insert(&mut self, key: Key<Self>, entry: Entry);
    fn get(&self, key: Key<Self>) -> Option<&Entry>;
    fn values_mut(&mut self) -> impl Iterator<Item = &mut Entry>;
    fn clear(&mut self);
    fn join_by_for(&self, objects: &mut Self::Objects);
    fn join_by_for_each(&self, objects: &mut Self::Objects);
}

/// The methods that both tables have under the same names.
macro_rules! common_methods {
    () => {
        fn with_capacity(capacity: usize) -> Self {
            Self::with_capacity(capacity)
        }
        #[inline(always)]
        fn insert(&mut self, key: Key<Self>, entry: Entry) {
            self.insert(key, entry);
        }
        #[inline(always)]
        fn get(&self, key: Key<Self>) -> Option<&Entry> {
            self.get(key)
        }
        #[inline(always)]
        fn values_mut(&mut self) -> impl Iterator<Item = &mut Entry> {
            self.values_mut()
        }
        fn clear(&mut self) {
            self.clear();
        }
    };
}

impl SideTable for Ours {
    type Objects = Arena<Object>;
    common_methods!();

    #[inline(always)]
    fn join_by_for(&self, objects: &mut Arena<Object>) {
        for (_, object, entry) in objects.join_mut(self) {
            apply(object, entry);
        }
    }
    #[inline(always)]
    fn join_by_for_each(&self, objects: &mut Arena<Object>) {
        objects.join_mut(self).for_each(|(_, object, entry)| apply(object, entry));
    }
}

/// slotmap has no join. Walking the table, the sparser of the two, needs the fewest lookups.
impl SideTable for Theirs {
    type Objects = SlotMap<Object>;
    common_methods!();

    #[inline(always)]
    fn join_by_for(&self, objects: &mut SlotMap<Object>) {
        for (key, entry) in self {
            if let Some(object) = objects.get_mut(key) {
                apply(object, entry);
            }
        }
    }
    #[inline(always)]
    fn join_by_for_each(&self, objects: &mut SlotMap<Object>) {
        self.iter().for_each(|(key, entry)| {
            if let Some(object) = objects.get_mut(key) {
                apply(object, entry);
            }
        });
    }
}

#[inline(always)]
fn apply(object: &mut Object, entry: &Entry) {
    object[0] = object[0].wrapping_add(*entry);
}

#[inline(always)]
fn update(entry: &mut Entry) {
    *entry = entry.wrapping_add(3);
}

#[inline(always)]
fn insert_all<Table: SideTable>(table: &mut Table, keys: &[Key<Table>]) {
    for (entry, &key) in (0..).zip(keys) {
        table.insert(key, entry);
    }
}

struct Bench<Table: SideTable> {
    objects: Table::Objects,
    table: Table,
    /// Every object's key, in random order.
    keys: Vec<Key<Table>>,
    keys_with_an_entry: Vec<Key<Table>>,
    /// A timing fills several small tables, so that reading the clock does not count.
    tables_to_fill: Vec<Table>,
}

impl<Table: SideTable> Bench<Table> {
    fn new(slots: usize, percent: usize) -> Self {
        const INSERTS_PER_RUN: usize = 500;
        let (objects, mut keys) = filled::<Table::Objects, 4>(slots);
        let keys_with_an_entry = keys[..slots * percent / 100].to_vec();
        keys.shuffle(&mut seeded());
        let mut table = Table::with_capacity(slots);
        insert_all(&mut table, &keys_with_an_entry);
        let tables_to_fill =
            vec![table.clone(); INSERTS_PER_RUN.div_ceil(keys_with_an_entry.len())];
        Self { objects, table, keys, keys_with_an_entry, tables_to_fill }
    }

    fn run(&mut self, work: Work) -> Timing {
        let Self { objects, table, keys, keys_with_an_entry, tables_to_fill } = self;
        let entries = keys_with_an_entry.len();
        match work {
            Work::Insert => {
                tables_to_fill.iter_mut().for_each(Table::clear);
                timed(entries * tables_to_fill.len(), tables_to_fill, |tables| {
                    tables.iter_mut().for_each(|table| insert_all(table, keys_with_an_entry));
                })
            }
            Work::Lookup => timed_repeats(keys.len(), table, |table| {
                keys.iter().filter_map(|&key| table.get(key)).sum::<u64>()
            }),
            Work::SweepFor => timed_repeats(entries, table, |table| {
                for entry in table.values_mut() {
                    update(entry);
                }
            }),
            Work::SweepForEach => {
                timed_repeats(entries, table, |table| table.values_mut().for_each(update))
            }
            Work::JoinFor => timed_repeats(entries, objects, |objects| table.join_by_for(objects)),
            Work::JoinForEach => {
                timed_repeats(entries, objects, |objects| table.join_by_for_each(objects))
            }
        }
    }

    fn digest(&mut self) -> u64 {
        let objects = in_any_order(self.objects.values_mut().map(|object| digest_of(*object)));
        let tables = self.tables_to_fill.iter().chain([&self.table]);
        let found = tables.flat_map(|table| self.keys.iter().map(|&key| table.get(key)));
        digest_of(found.map(|entry| *entry.unwrap_or(&u64::MAX)).chain([objects]))
    }
}

fn side_table<Table: SideTable>(
    name: &'static str,
    work: Work,
    slots: usize,
    percent: usize,
    agreement: &Agreement,
) -> Contender {
    let agreement = agreement.clone();
    contender(name, move || {
        let mut bench = Bench::<Table>::new(slots, percent);
        bench.run(work);
        agreement.confirm(name, bench.digest());
        move || bench.run(work)
    })
}
