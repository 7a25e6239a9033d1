//! Handles without a value: `detach`, `reattach`, `reserve_key` and `insert_at`.

use spawnpool::{Arena, CapacityError, Handle, InsertAtCause, LookupError, MAX_SLOTS};

use crate::{forge, panic_message};

/// A full arena in which 0v1 is live, 1v1 is detached and 2v1 is reserved.
fn arena() -> (Arena<char>, [Handle<char>; 2]) {
    let mut arena = Arena::with_capacity(3);
    let [_, detached] = ['a', 'b'].map(|value| arena.insert(value));
    let reserved = arena.reserve_key();
    assert_eq!(arena.detach(detached), Some('b'));
    (arena, [detached, reserved])
}

/// Checks that a copy of [`arena`] holds both slots back, and lets them be filled.
#[track_caller]
fn assert_both_wait(mut arena: Arena<char>) {
    arena.check_invariants();
    assert_eq!(format!("{arena:?}"), "{0v1: 'a'}");
    assert_eq!(arena.insert('d').index(), 3);
    arena.reattach(forge(1, 1), 'b');
    assert_eq!(arena.insert_at(forge(2, 1), 'c').unwrap(), None);
    assert_eq!(format!("{arena:?}"), "{0v1: 'a', 1v1: 'b', 2v1: 'c', 3v1: 'd'}");
    arena.check_invariants();
}

fn refusal(arena: &mut Arena<char>, handle: Handle<char>) -> (InsertAtCause, String) {
    let (before, capacity) = (arena.clone(), arena.capacity());
    let error = arena.insert_at(handle, 'x').unwrap_err();
    assert_eq!((error.value, &*arena, arena.capacity()), ('x', &before, capacity));
    (error.cause, error.to_string())
}

#[test]
fn a_detached_handle_has_a_slot_but_no_value() {
    let (mut arena, waiting) = arena();
    assert_eq!((arena.len(), arena.capacity(), arena.try_insert('x')), (1, 3, Err('x')));
    for handle in waiting {
        assert!(arena.is_detached(handle) && !arena.contains_key(handle));
        assert_eq!(arena.try_get(handle), Err(LookupError::Detached));
        assert_eq!((arena.detach(handle), arena.invalidate(handle)), (None, None));
    }
    assert!(!arena.is_detached(forge(0, 1)) && !arena.is_detached(forge(1, 3)));
    assert_both_wait(arena);
}

#[test]
fn clones_keep_detached_handles() {
    assert_both_wait(arena().0.clone());
    let mut target: Arena<char> = ('a'..='z').collect();
    target.detach(forge(3, 1));
    target.clone_from(&arena().0);
    assert_both_wait(target);
}

#[test]
fn shrinking_and_mapping_keep_detached_handles() {
    let (mut arena, _) = arena();
    arena.reserve(1000);
    arena.shrink_to_fit();
    assert_eq!(arena.capacity(), 3);
    assert_both_wait(arena.map(|_, value| value));
}

#[cfg(feature = "serde")]
#[test]
fn saves_keep_detached_handles() {
    for format in crate::formats::Format::ALL {
        assert_both_wait(format.convert(&arena().0));
    }
}

#[test]
fn retain_passes_over_detached_handles() {
    let (mut arena, waiting) = arena();
    arena.retain(|_, _| false);
    assert!(arena.is_empty() && waiting.iter().all(|&handle| arena.is_detached(handle)));
}

#[test]
fn remove_clear_and_drain_end_a_detached_life() {
    let enders: [fn(&mut Arena<char>); 3] = [
        |arena| assert_eq!(arena.remove_many((0..3).map(|index| forge(index, 1))), 1),
        Arena::clear,
        |arena| assert_eq!(arena.drain().count(), 1),
    ];
    for end in enders {
        let (mut arena, waiting) = arena();
        end(&mut arena);
        for handle in waiting {
            assert_eq!(refusal(&mut arena, handle).0, InsertAtCause::Ended);
        }
        arena.extend(['x', 'y', 'z']);
        assert!(arena.keys().eq([forge(0, 3), forge(1, 3), forge(2, 3)]));
    }
}

#[test]
fn reattach_panics_unless_the_handle_is_detached() {
    for (handle, name) in [(forge(0, 1), "0v1"), (forge(1, 3), "1v3"), (Handle::null(), "null")] {
        let message = panic_message(|| arena().0.reattach(handle, 'x'));
        assert_eq!(message, format!("cannot reattach {name}: it is not detached"));
    }
}

#[test]
fn reserve_key_issues_the_handles_that_insert_would() {
    let (mut inserting, mut reserving) = (Arena::new(), Arena::new());
    for round in 0..200 {
        let handle = inserting.insert(round);
        assert_eq!(reserving.reserve_key(), handle);
        reserving.reattach(handle, round);
        if round % 3 == 0 {
            assert_eq!(inserting.remove(handle), reserving.remove(handle));
        }
    }
}

#[test]
fn insert_at_returns_the_value_of_the_same_or_an_earlier_life() {
    let (mut arena, [detached, _]) = arena();
    assert_eq!(arena.insert_at(forge(0, 1), 'b').unwrap(), Some('a'));
    assert_eq!(arena.insert_at(forge(0, 7), 'c').unwrap(), Some('b'));
    assert_eq!(arena.insert_at(forge(1, 3), 'd').unwrap(), None);
    assert_eq!(arena.insert_at(forge(70, 5), 'e').unwrap(), None);
    assert_eq!(format!("{arena:?}"), "{0v7: 'c', 1v3: 'd', 70v5: 'e'}");
    assert!(!arena.is_detached(detached));
    arena.check_invariants();
}

#[test]
fn insert_at_says_why_it_refuses() {
    let (mut arena, _) = arena();
    arena.invalidate(forge(0, 1));
    let ended = (InsertAtCause::Ended, "the handle is stale: its life has ended".into());
    assert_eq!(refusal(&mut arena, forge(0, 1)), ended);
    let null = (InsertAtCause::Null, "the handle is null".into());
    assert_eq!(refusal(&mut arena, Handle::null()), null);
    let too_many = InsertAtCause::Capacity(CapacityError::TooManySlots);
    assert_eq!(refusal(&mut arena, forge(MAX_SLOTS as u32, 1)).0, too_many);
}

#[test]
fn insert_at_reaches_2_to_the_20_past_the_capacity_and_no_further() {
    let (mut arena, _) = arena();
    let too_far = forge(1_048_580, 1);
    let (cause, message) = refusal(&mut arena, too_far);
    assert_eq!(cause, InsertAtCause::TooFar { index: 1_048_580, capacity: 3 });
    let advice = "index 1048580 is more than 1048576 past the capacity of 3: call `reserve` first";
    assert_eq!(message, advice);

    assert_eq!(arena.clone().insert_at(forge(1_048_579, 1), 'x').unwrap(), None);
    arena.reserve(1);
    assert_eq!(arena.insert_at(too_far, 'x').unwrap(), None);
}

#[test]
fn a_mirror_that_shrinks_takes_the_next_handles_and_refuses_the_old_ones() {
    // Neighbours of unlike age, which an ordinary arena would fold into one floor.
    let life_of = |index| 1 + 2 * (index % 5);
    let mut mirror = Arena::new();
    for index in 0..300 {
        mirror.insert_at(forge(index, life_of(index)), 'a').unwrap();
    }
    mirror.clear();
    // Being a mirror must outlast a copy.
    let mut mirror = mirror.clone();
    #[cfg(feature = "serde")]
    mirror.clone_from(&crate::formats::Format::Postcard.convert(&mirror));
    mirror.shrink_to_fit();
    assert_eq!(mirror.capacity(), 0);

    for index in 0..300 {
        let late = mirror.insert_at(forge(index, life_of(index)), 'a');
        assert_eq!(late.unwrap_err().cause, InsertAtCause::Ended);
        assert_eq!(mirror.insert_at(forge(index, life_of(index) + 2), 'b').unwrap(), None);
    }
    mirror.check_invariants();
}
