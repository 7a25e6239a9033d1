//! `SecondaryMap` on its own.

use std::rc::Rc;

use spawnpool::secondary::Entry;
use spawnpool::{CapacityError, Handle, MAX_SLOTS, SecondaryMap};

use crate::{forge, panic_message};

type Table<V = char> = SecondaryMap<Handle<()>, V>;

/// Entries in three different groups of 64, inserted out of order.
fn table() -> Table {
    [(forge(200, 1), 'c'), (forge(0, 3), 'a'), (forge(64, 5), 'b')].into_iter().collect()
}

#[track_caller]
fn assert_holds(table: &Table, expected: &str) {
    table.check_invariants();
    assert_eq!(format!("{table:?}"), expected);
}

#[test]
fn an_entry_answers_only_for_its_own_life() {
    let mut table = table();
    assert_eq!([3, 5, 7].map(|life| table.get(forge(64, life))), [None, Some(&'b'), None]);
    assert_eq!(
        [3, 7, 5, 5].map(|life| table.remove(forge(64, life))),
        [None, None, Some('b'), None]
    );
    assert_holds(&table, "{0v3: 'a', 200v1: 'c'}");
}

#[test]
fn insert_returns_only_the_value_of_the_same_life() {
    let mut table = table();
    assert_eq!(table.insert(forge(64, 5), 'x'), Some('b'));
    assert_eq!(table.insert(forge(64, 3), 'y'), None);
    assert_holds(&table, "{0v3: 'a', 64v5: 'x', 200v1: 'c'}");
    assert_eq!(table.insert(forge(64, 9), 'z'), None);
    assert_holds(&table, "{0v3: 'a', 64v9: 'z', 200v1: 'c'}");
}

#[test]
fn a_slot_without_an_entry_takes_any_life() {
    let emptiers: [fn(&mut Table); 4] = [
        |table| _ = table.remove(forge(64, 5)),
        |table| table.retain(|_, _| false),
        |table| drop(table.drain()),
        Table::clear,
    ];
    for empty in emptiers {
        for life in [1, 5, 7] {
            let mut table = table();
            empty(&mut table);
            assert_eq!(table.insert(forge(64, life), 'x'), None);
            assert_eq!(table.get_by_index(64), Some((forge(64, life), &'x')));
            table.check_invariants();
        }
    }
}

#[test]
fn a_slots_last_life_can_have_an_entry_again() {
    let (mut table, last) = (Table::new(), forge(0, i32::MAX as u32));
    for value in ['a', 'b'] {
        assert_eq!((table.insert(last, value), table.remove(last)), (None, Some(value)));
    }
    assert_holds(&table, "{}");
}

#[test]
fn a_handle_that_no_container_issues_is_ignored() {
    let mut table = Table::new();
    for wild in [Handle::null(), forge(MAX_SLOTS as u32, 1)] {
        assert_eq!((table.insert(wild, 'x'), table.remove(wild)), (None, None));
        assert!(table.entry(wild).is_none());
    }
    assert_eq!((table.len(), table.capacity()), (0, 0));
}

#[test]
fn each_value_is_dropped_when_it_loses_its_place() {
    let (mut table, value) = (Table::new(), Rc::new(()));
    let holders = [3, 1, 5, 5].map(|life| {
        table.insert(forge(0, life), value.clone());
        Rc::strong_count(&value) - 1
    });
    assert_eq!(holders, [1; 4]);
    drop(table);
    assert_eq!(Rc::strong_count(&value), 1);
}

#[test]
fn an_occupied_entry_reads_replaces_and_removes() {
    let mut table = table();
    let Some(Entry::Occupied(mut entry)) = table.entry(forge(0, 3)) else { panic!("no entry") };
    assert_eq!((entry.key(), entry.insert('x'), *entry.get()), (forge(0, 3), 'a', 'x'));
    *entry.get_mut() = 'y';
    assert_eq!(entry.remove_entry(), (forge(0, 3), 'y'));
    assert_holds(&table, "{64v5: 'b', 200v1: 'c'}");
}

#[test]
fn a_vacant_entry_replaces_an_earlier_life_only_when_it_is_filled() {
    let mut table = table();
    assert!(table.entry(forge(0, 1)).is_none());
    assert_eq!(format!("{:?}", table.entry(forge(0, 5)).unwrap()), "VacantEntry(0v5)");
    assert_eq!(table[forge(0, 3)], 'a');
    assert_eq!(*table.entry(forge(0, 5)).unwrap().or_insert('x'), 'x');
    assert_holds(&table, "{0v5: 'x', 64v5: 'b', 200v1: 'c'}");
}

#[test]
fn an_entry_runs_only_the_closure_that_fits() {
    let (mut table, handle) = (Table::<u32>::new(), forge(1000, 1));
    let vacant = table.entry(handle).unwrap().and_modify(|_| panic!("there is no value"));
    assert_eq!(*vacant.or_default(), 0);
    let occupied = table.entry(handle).unwrap().and_modify(|count| *count += 2);
    assert_eq!(*occupied.or_insert_with(|| panic!("there is a value")), 2);
}

#[test]
fn every_walk_is_in_slot_order() {
    let mut table = table();
    assert!(table.keys().eq([forge(0, 3), forge(64, 5), forge(200, 1)]));
    table.values_mut().for_each(char::make_ascii_uppercase);
    assert_eq!(table.values().rev().collect::<String>(), "CBA");
    assert_eq!(table.clone().into_iter().map(|(_, value)| value).collect::<String>(), "ABC");
    let mut visited = String::new();
    table.retain(|handle, value| {
        visited.push(*value);
        handle.index() != 64
    });
    assert_eq!(visited, "ABC");
    assert_eq!(table.drain().next(), Some((forge(0, 3), 'A')));
    assert_holds(&table, "{}");
}

#[test]
fn a_cloned_into_iter_goes_on_alone_from_the_same_place() {
    let mut rest = table().into_iter();
    rest.next();
    let mut copy = rest.clone();
    assert_eq!((copy.len(), copy.next_back()), (2, Some((forge(200, 1), 'c'))));
    assert!(copy.clone().eq([(forge(64, 5), 'b')]));
    assert!(rest.eq([(forge(64, 5), 'b'), (forge(200, 1), 'c')]));
}

#[test]
fn extending_takes_values_or_references_and_the_latest_life_wins() {
    let mut copy = Table::new();
    copy.extend(&table());
    copy.extend([(forge(0, 7), 'x'), (forge(0, 5), 'y')]);
    assert_holds(&copy, "{0v7: 'x', 64v5: 'b', 200v1: 'c'}");
}

#[test]
fn clone_from_brings_back_earlier_lives() {
    let (snapshot, mut table) = (table(), table());
    table.extend([(forge(0, 9), 'x'), (forge(900, 1), 'y')]);
    table.remove(forge(64, 5));
    table.clone_from(&snapshot);
    assert_holds(&table, "{0v3: 'a', 64v5: 'b', 200v1: 'c'}");
}

#[test]
fn the_capacity_only_grows() {
    let mut table = Table::<char>::with_capacity(100);
    table.set_capacity(10);
    assert_eq!(table.try_set_capacity(MAX_SLOTS + 1), Err(CapacityError::TooManySlots));
    table.insert(forge(99, 1), 'a');
    table.clear();
    assert_eq!(table.capacity(), 100);
}

#[test]
fn indexing_names_the_handle_that_has_no_entry() {
    let message = panic_message(|| table()[forge(64, 7)]);
    assert_eq!(message, "cannot look up 64v7: the table has no entry for it");
}

#[cfg(feature = "serde")]
#[test]
fn a_save_ends_at_the_last_entry() {
    let mut table = table();
    table.remove(forge(200, 1));
    for format in crate::formats::Format::ALL {
        let loaded: Table = format.convert(&table);
        assert_holds(&loaded, "{0v3: 'a', 64v5: 'b'}");
        assert_eq!(loaded.capacity(), 65);
    }
}
