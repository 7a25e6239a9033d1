//! Comparing and hashing containers, and the calls that work in a constant.

use std::hash::{Hash, Hasher};

use spawnpool::{Arena, Handle, Pool, PoolManager, SecondaryMap};

use crate::forge;

/// Notes each write. Any width but these two reaches `write`, as `usize` does.
#[derive(Default)]
struct Recorder(Vec<String>);

impl Hasher for Recorder {
    fn write(&mut self, bytes: &[u8]) {
        panic!("the bytes {bytes:?} may differ between platforms");
    }

    fn write_u8(&mut self, value: u8) {
        self.0.push(format!("u8 {value}"));
    }

    fn write_u64(&mut self, value: u64) {
        self.0.push(format!("u64 {value:#x}"));
    }

    fn finish(&self) -> u64 {
        unreachable!("the tests read the writes")
    }
}

fn writes(value: &impl Hash) -> String {
    let mut recorder = Recorder::default();
    value.hash(&mut recorder);
    recorder.0.join(", ")
}

fn arena_of(entries: &[(u32, u32, u8)]) -> Arena<u8> {
    let mut arena = Arena::new();
    for &(index, life, value) in entries {
        arena.insert_at(forge(index, life), value).unwrap();
    }
    arena
}

fn table_of(arena: &Arena<u8>) -> SecondaryMap<Handle<u8>, u8> {
    arena.iter().map(|(handle, &value)| (handle, value)).collect()
}

/// Holds 7 at 0v1 and 9 at 2v1. An idle object in between was left as `litter`.
fn pool(capacity: usize, litter: u8) -> Pool<u8> {
    let mut pool = Pool::from_prefab(litter, capacity);
    for value in [7, litter, 9] {
        *pool.acquire().unwrap().1 = value;
    }
    pool.release(forge(1, 1));
    pool
}

fn manager(name: &str, pool: Pool<u8>) -> PoolManager<u8> {
    let mut manager = PoolManager::new();
    manager.register_pool(name, pool).unwrap();
    manager
}

#[test]
fn a_value_a_slot_a_life_or_a_count_makes_a_difference() {
    let original = arena_of(&[(0, 1, 7), (2, 1, 9)]);
    for other in [
        arena_of(&[(0, 1, 7), (2, 1, 8)]),
        arena_of(&[(0, 1, 7), (1, 1, 9)]),
        arena_of(&[(0, 1, 7), (2, 3, 9)]),
        arena_of(&[(0, 1, 7)]),
        arena_of(&[(0, 1, 7), (2, 1, 9), (3, 1, 9)]),
    ] {
        assert_ne!(original, other);
        assert_ne!(table_of(&original), table_of(&other));
        assert_ne!(writes(&original), writes(&other));
    }
}

#[test]
fn capacity_history_and_detached_handles_make_no_difference() {
    let mut worn: Arena<u8> = [7, 8, 9, 10].into_iter().collect();
    worn.remove(forge(1, 1));
    worn.detach(forge(3, 1));
    worn.reserve(500);
    let fresh = arena_of(&[(0, 1, 7), (2, 1, 9)]);
    assert_eq!((&worn, writes(&worn)), (&fresh, writes(&fresh)));
}

#[test]
fn pools_and_managers_compare_only_their_live_objects() {
    let mut changed = pool(3, 0);
    changed[forge(2, 1)] = 8;
    assert_eq!(pool(3, 0), pool(100, 55));
    assert_ne!(pool(3, 0), changed);
    assert_eq!(manager("bats", pool(3, 0)), manager("imps", pool(100, 55)));
    assert_ne!(manager("bats", pool(3, 0)), manager("bats", changed));
}

#[test]
fn the_same_objects_in_another_pool_make_another_manager() {
    let mut second = manager("empty", Pool::from_prefab(0, 0));
    second.register_pool("bats", pool(3, 0)).unwrap();
    assert_ne!(second, manager("bats", pool(3, 0)));
}

#[test]
fn a_container_is_not_equal_to_itself_if_a_value_is_not() {
    let arena: Arena<f32> = [f32::NAN].into_iter().collect();
    assert_ne!(arena, arena);
}

#[test]
fn a_hash_is_the_count_then_each_handle_and_value_in_fixed_widths() {
    let expected = "u64 0x2, u64 0x100000000, u8 7, u64 0x100000002, u8 9";
    let arena = arena_of(&[(0, 1, 7), (2, 1, 9)]);
    assert_eq!([writes(&arena), writes(&table_of(&arena)), writes(&pool(50, 1))], [expected; 3]);
    assert_eq!(
        writes(&manager("bats", pool(3, 0))),
        "u64 0x2, u64 0x100000000, u64 0x100000000, u8 7, u64 0x100000000, u64 0x100000002, u8 9"
    );
}

#[test]
fn handles_and_lengths_work_in_constants() {
    const HANDLES: [Option<Handle<u8>>; 2] =
        [Handle::from_bits(3 << 32 | 5), Handle::from_bits(2 << 32 | 5)];
    assert_eq!(format!("{HANDLES:?}"), "[Some(5v3), None]");

    const fn sizes(
        arena: &Arena<u8>,
        pool: &Pool<u8>,
        table: &SecondaryMap<Handle<u8>, u8>,
    ) -> [(usize, bool); 3] {
        [
            (arena.len(), arena.is_empty()),
            (pool.len(), pool.is_empty()),
            (table.len(), table.is_empty()),
        ]
    }
    static NO_ENTRIES: SecondaryMap<Handle<u8>, u8> = SecondaryMap::new();
    let found = sizes(&arena_of(&[(4, 1, 7)]), &pool(3, 0), &NO_ENTRIES);
    assert_eq!(found, [(1, false), (2, false), (0, true)]);
}
