use spawnpool::{Arena, CapacityError, Handle, LookupError, MAX_SLOTS};

use crate::{forge, panic_message};

#[test]
fn try_insert_never_grows() {
    let mut arena = Arena::with_capacity(2);
    assert!(arena.try_insert('a').is_ok() && arena.try_insert('b').is_ok());
    assert_eq!((arena.try_insert('c'), arena.capacity()), (Err('c'), 2));
}

#[test]
fn capacity_doubles_and_reserve_gives_what_is_asked() {
    let mut arena = Arena::with_capacity(5);
    arena.extend(0..5);
    arena.reserve(0);
    assert_eq!(arena.capacity(), 5);
    arena.insert(5);
    arena.reserve(4);
    assert_eq!(arena.capacity(), 10);
    arena.reserve(100);
    assert_eq!(arena.capacity(), 106);
}

#[test]
fn the_first_slot_freed_is_reused_first_and_then_the_lowest() {
    let mut arena = Arena::with_capacity(200);
    arena.extend(0..200);
    assert_eq!(arena.remove_many([150, 70, 199, 3].map(|index| forge(index, 1))), 4);
    assert_eq!([(); 5].map(|()| arena.insert(0).index()), [150, 3, 70, 199, 200]);
}

#[test]
fn batch_calls_give_the_handles_that_single_calls_give() {
    let (mut batched, mut single) = (Arena::new(), Arena::new());
    for (count, every) in
        [(5, 2), (9, 4), (300, 3), (63, 1), (129, 70), (64, 2), (500, 500), (1, 1), (700, 5)]
    {
        batched.insert_many(count, |handle| handle.index());
        (0..count).for_each(|_| _ = single.insert_with_key(|handle| handle.index()));
        assert_eq!((&batched, batched.capacity()), (&single, single.capacity()));
        batched.retain(|_, index| *index % every != 0);
        single.extract_if(|_, index| *index % every == 0).for_each(drop);
    }
}

#[test]
fn a_failed_lookup_says_why() {
    let mut arena = Arena::with_capacity(4);
    let reused = arena.insert(0);
    let released = arena.insert(1);
    arena.clear();
    let live = arena.insert(2);
    let cases = [
        (Handle::null(), LookupError::Null, "null"),
        (forge(4, 1), LookupError::OutOfRange, "out of range"),
        (released, LookupError::Released, "was released"),
        (reused, LookupError::Reused, "newer object"),
        (forge(3, 1), LookupError::NeverIssued, "never issued"),
        (forge(0, live.generation() + 2), LookupError::NeverIssued, "never issued"),
    ];
    for (handle, error, words) in cases {
        assert_eq!(arena.try_get(handle), Err(error));
        let messages = [panic_message(|| arena[handle]), panic_message(|| arena[handle] = 0)];
        assert!(
            messages
                .iter()
                .all(|text| text.contains(words) && text.contains(&format!("{handle:?}")))
        );
    }
    arena.shrink_to_fit();
    assert_eq!(arena.try_get(released), Err(LookupError::Released));
}

#[test]
#[allow(unsafe_code)]
fn unchecked_lookup_finds_the_value() {
    let mut arena: Arena<u8> = [1, 2].into_iter().collect();
    // SAFETY: the second value is live, in its slot's first life.
    unsafe {
        *arena.get_unchecked_mut(forge(1, 1)) += 5;
        assert_eq!(*arena.get_unchecked(forge(1, 1)), 7);
    }
}

#[test]
#[allow(unsafe_code)]
fn unchecked_disjoint_lookup_keeps_the_order_of_the_handles() {
    let mut arena: Arena<u8> = [1, 2, 3].into_iter().collect();
    // SAFETY: these are two different slots, each in its first life.
    let [last, first] = unsafe { arena.get_disjoint_unchecked_mut([forge(2, 1), forge(0, 1)]) };
    (*last, *first) = (*last * 10, *first + 4);
    assert!(arena.values().eq(&[5, 2, 30]));
}

#[test]
fn shrinking_keeps_old_handles_stale() {
    let mut arena: Arena<u32> = (0..1000).collect();
    let old: Vec<_> = arena.keys().skip(10).collect();
    arena.retain(|_, n| *n < 10);
    arena.shrink_to_fit();
    assert_eq!(arena.capacity(), 10);
    arena.extend(0..2000);
    assert!(arena.get_many(&old).all(|value| value.is_none()));
}

#[test]
fn too_many_slots_are_refused_and_nothing_is_lost() {
    let mut arena: Arena<u8> = [7].into_iter().collect();
    for additional in [MAX_SLOTS, usize::MAX] {
        assert_eq!(arena.try_reserve(additional), Err(CapacityError::TooManySlots));
        assert!(panic_message(|| arena.reserve(additional)).contains("1073741824"));
    }
    assert!(arena.values().eq([&7]));
}

#[test]
fn a_failed_map_passes_its_error_on() {
    let words: Arena<&str> = ["1", "x"].into_iter().collect();
    let numbers = words.try_map::<u8, Box<dyn std::error::Error>>(|_, word| Ok(word.parse()?));
    assert_eq!(numbers.unwrap_err().to_string(), "invalid digit found in string");
}

#[test]
fn iterators_clone_print_and_stay_finished() {
    let mut arena: Arena<u8> = [4, 5].into_iter().collect();
    assert_eq!(format!("{arena:?} {:?}", arena.keys()), "{0v1: 4, 1v1: 5} Keys { len: 2 }");
    let mut values = arena.values();
    values.next();
    assert!(
        values.clone().eq([&5])
            && arena.iter().clone().eq(&arena)
            && arena.keys().clone().eq(arena.keys())
    );
    assert_eq!(
        [values.next(), values.next(), values.next_back(), values.next()],
        [Some(&5), None, None, None]
    );
    for (_, value) in &mut arena {
        *value *= 2;
    }
    assert!(arena.into_iter().map(|(_, value)| value).eq([8, 10]));
}

#[test]
fn a_cursor_visits_what_is_spawned_ahead_of_it_but_always_ends() {
    let mut arena = Arena::with_capacity(4);
    arena.extend(["gone", "first", "gone", "doomed"]);
    arena.retain(|_, name| *name != "gone");
    let (mut cursor, mut visited) = (arena.cursor(), Vec::new());
    while let Some(handle) = arena.step(&mut cursor) {
        visited.push(arena[handle]);
        arena.extend(["behind", "ahead", "beyond"]);
        arena.remove(forge(3, 1));
    }
    assert_eq!(visited[..2], ["first", "ahead"]);
    assert!(!visited.contains(&"doomed") && visited.len() <= 3);

    let mut full = Arena::with_capacity(1);
    full.insert(0);
    let mut cursor = full.cursor();
    full.insert(1);
    assert_eq!([full.step(&mut cursor), full.step(&mut cursor)], [Some(forge(0, 1)), None]);
}

#[test]
fn sweeps_cross_full_empty_and_partial_words() {
    let mut arena: Arena<usize> = (0..20_000).collect();
    let kept = |n: &usize| matches!(n, 0..200 | 256..448 | 9000 | 19_000..);
    arena.retain(|_, n| kept(n));
    let mut folded = Vec::new();
    arena.values().for_each(|&n| folded.push(n));
    assert!(folded.iter().copied().eq((0..20_000).filter(kept)) && arena.values().eq(&folded));
    assert!(arena.runs().map(<[usize]>::len).eq([200, 192, 1, 1000]));
}
