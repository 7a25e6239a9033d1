//! Containers beside a side table: joins and `prune`.

use spawnpool::{Arena, Handle, Pool, SecondaryMap};

use crate::forge;

type Table = SecondaryMap<Handle<u32>, u32>;

/// Each value is its slot's index. Slot 5 is empty and slot 6 is detached.
fn arena() -> Arena<u32> {
    let mut arena: Arena<u32> = (0..200).collect();
    arena.invalidate(forge(7, 1));
    arena.remove(forge(5, 1));
    arena.detach(forge(6, 1));
    arena
}

/// Four entries that join, at the edges of the groups of 64, and five that must not.
fn table() -> Table {
    let joining = [(0, 1), (63, 1), (64, 1), (199, 1)];
    let others = [(5, 1), (6, 1), (7, 1), (8, 3), (900, 1)];
    joining.into_iter().chain(others).map(|(index, life)| forge(index, life)).zip(1..).collect()
}

fn joined<'a>(rows: impl Iterator<Item = (Handle<u32>, &'a u32, &'a u32)>) -> String {
    rows.map(|(handle, value, entry)| format!("{handle:?}:{value}:{entry} ")).collect()
}

#[test]
fn a_join_visits_the_lives_that_both_sides_have() {
    let (arena, table) = (arena(), table());
    let expected = "0v1:0:1 63v1:63:2 64v1:64:3 199v1:199:4 ";
    assert_eq!(joined(arena.join(&table)), expected);
    // `collect` folds, so this walks by `next` as well.
    let mut rows = arena.join(&table);
    assert_eq!(joined(std::iter::from_fn(|| rows.next())), expected);
    assert_eq!(rows.next(), None);
}

#[test]
fn a_join_that_was_begun_folds_only_the_rest() {
    let (arena, table) = (arena(), table());
    let mut rows = arena.join(&table);
    rows.next();
    assert_eq!(joined(rows), "63v1:63:2 64v1:64:3 199v1:199:4 ");
}

#[test]
fn the_mutable_joins_change_only_what_they_visit() {
    let (mut arena, mut table) = (arena(), table());
    arena.join_mut(&table).for_each(|(_, value, entry)| *value = *entry * 1000);
    arena.join_table_mut(&mut table).for_each(|(_, value, entry)| *entry += *value / 100);
    arena.join_both_mut(&mut table).for_each(|(_, value, entry)| std::mem::swap(value, entry));
    assert_eq!(joined(arena.join(&table)), "0v1:11:1000 63v1:22:2000 64v1:33:3000 199v1:44:4000 ");
    assert!(table.values().eq(&[1000, 5, 6, 7, 8, 2000, 3000, 4000, 9]));
    assert_eq!((arena[forge(7, 3)], arena[forge(8, 1)]), (7, 8));
}

#[test]
fn a_join_with_an_empty_or_cleared_side_is_empty() {
    let (mut cleared_arena, mut cleared_table) = (arena(), table());
    cleared_arena.clear();
    cleared_table.clear();
    for (arena, table) in [
        (Arena::new(), table()),
        (cleared_arena, table()),
        (arena(), Table::new()),
        (arena(), cleared_table),
    ] {
        assert_eq!(joined(arena.join(&table)), "");
    }
}

#[test]
fn a_pool_joins_neither_idle_objects_nor_later_lives() {
    let mut pool = Pool::from_prefab(9, 3);
    let mut table: Table = (1..=3).map(|entry| (pool.acquire().unwrap().0, entry)).collect();
    pool.release(forge(1, 1));
    pool.join_mut(&table).for_each(|(_, object, entry)| *object += entry);
    assert_eq!(joined(pool.join(&table)), "0v1:10:1 2v1:12:3 ");
    assert_eq!(pool.prune(&mut table), 1);

    pool.recall_all();
    assert_eq!(joined(pool.join(&table)), "");
    pool.acquire_many(3, |_, _| {}).unwrap();
    assert_eq!(joined(pool.join(&table)), "");
    assert_eq!((pool.prune(&mut table), table.len()), (2, 0));
}

#[test]
fn prune_keeps_the_entry_of_a_detached_handle_until_its_life_ends() {
    let (mut arena, mut table) = (arena(), table());
    assert_eq!([arena.prune(&mut table), arena.prune(&mut table)], [4, 0]);
    assert_eq!(format!("{table:?}"), "{0v1: 1, 6v1: 6, 63v1: 2, 64v1: 3, 199v1: 4}");
    arena.remove(forge(6, 1));
    assert_eq!((arena.prune(&mut table), table.get(forge(6, 1))), (1, None));
}
