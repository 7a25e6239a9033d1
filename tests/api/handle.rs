use std::collections::HashSet;
use std::fmt::Debug;
use std::hash::Hash;
use std::rc::Rc;

use spawnpool::{Handle, PoolHandle, PoolManager};

use crate::forge;

#[test]
fn handles_are_small_and_put_no_bounds_on_their_tag() {
    fn plain<H: Copy + Ord + Hash + Debug + Default + Send + Sync>() -> [usize; 2] {
        [size_of::<H>(), size_of::<Option<H>>()]
    }
    struct Awkward(#[expect(dead_code)] Rc<f32>);
    assert_eq!(plain::<Handle<Awkward>>(), [8, 8]);
    assert_eq!(plain::<PoolHandle<Awkward>>(), [16, 16]);
}

#[test]
fn bits_round_trip_and_impossible_ones_are_refused() {
    let handle = forge::<()>(7, 5);
    assert_eq!((handle.index(), handle.generation(), handle.to_bits()), (7, 5, 5 << 32 | 7));
    assert_eq!(Handle::from_bits(Handle::<()>::null().to_bits()), Some(Handle::<()>::null()));
    assert!(Handle::<()>::from_bits(((1 << 31) - 1) << 32).is_some());
    for generation in [0, 2, 1 << 31, (1 << 31) + 1, u32::MAX] {
        assert_eq!(Handle::<()>::from_bits(u64::from(generation) << 32), None);
    }
    assert_eq!(Handle::<()>::from_bits(3 << 32 | u64::from(u32::MAX)), None);
}

#[test]
fn handles_order_hash_and_print_by_index_and_generation() {
    let handles = [forge::<()>(0, 1), forge(0, 9), forge(3, 1), Handle::default()];
    assert!(handles.iter().cloned().eq(handles));
    assert!(handles.is_sorted_by(|a, b| a < b));
    assert_eq!(format!("{handles:?}"), "[0v1, 0v9, 3v1, null]");
    assert_eq!(handles.map(Handle::is_null), [false, false, false, true]);
    let state = std::hash::RandomState::new();
    let hashes = handles.map(|handle| std::hash::BuildHasher::hash_one(&state, handle));
    assert_eq!(HashSet::from(hashes).len(), 4);
}

#[test]
fn manager_handles_differ_by_pool() {
    let mut pools = PoolManager::new();
    let [a, b] = ["a", "b"].map(|name| {
        pools.register(name, ()).unwrap();
        pools.acquire(name).unwrap().0
    });
    assert!(
        a.handle() == b.handle() && a < b && !a.is_null() && PoolHandle::<()>::null().is_null()
    );
    assert_eq!(format!("{b:?}"), "1v1/0v1");
}
