//! rayon and slotmap. The model tests check bitvec.

#[cfg(feature = "rayon")]
#[test]
fn parallel_sweeps_visit_each_live_value_once() {
    use rayon::prelude::*;

    for size in [0, 1, 64, 65, 10_000] {
        let mut arena: spawnpool::Arena<usize> = (0..size).collect();
        arena.retain(|_, n| *n % 7 != 3 || *n > 5000);
        arena.par_iter_mut().for_each(|(handle, n)| *n += handle.index());
        assert!(arena.iter().all(|(handle, n)| *n == 2 * handle.index()));
        assert!(arena.par_iter().collect::<Vec<_>>().into_iter().eq(&arena));

        let mut pool = spawnpool::Pool::from_prefab(1, 2 * size);
        pool.acquire_many(size, |_, _| {}).unwrap();
        pool.par_values_mut().for_each(|n| *n += 2);
        assert_eq!(pool.par_values().sum::<usize>(), 3 * size);

        let mut pools = spawnpool::PoolManager::new();
        pools.register_pool("large", pool).unwrap();
        pools.register("small", 1).unwrap();
        pools.acquire("small").unwrap();
        pools.par_values_mut().for_each(|n| *n += 1);
        assert_eq!(pools.par_values().sum::<usize>(), 4 * size + 2);
        assert!(pools.par_iter().collect::<Vec<_>>().into_iter().eq(pools.iter()));
    }
}

#[cfg(feature = "slotmap")]
#[test]
fn side_tables_follow_handles_from_slot_0_to_the_last_generation() {
    use slotmap::{DefaultKey, Key, SecondaryMap, SparseSecondaryMap};
    use spawnpool::Handle;

    use crate::forge;

    let (first, last) = (forge::<()>(0, 1), forge::<()>(0, i32::MAX as u32));
    let (mut dense, mut sparse) =
        (SecondaryMap::<DefaultKey, _>::new(), SparseSecondaryMap::<DefaultKey, _>::new());
    for (handle, name) in [(first, "first"), (last, "last"), (first, "late")] {
        dense.insert(handle.into(), name);
        sparse.insert(handle.into(), name);
    }
    assert!(dense.iter().map(|(key, &name)| (key.into(), name)).eq([(last, "last")]));
    assert!(sparse.iter().map(|(key, &name)| (key.into(), name)).eq([(last, "last")]));

    let edge = forge::<()>(spawnpool::MAX_SLOTS as u32 - 1, 1);
    assert_eq!(Handle::from_key(edge.to_key::<DefaultKey>()), edge);
    assert!(forge::<()>(spawnpool::MAX_SLOTS as u32, 1).to_key::<DefaultKey>().is_null());
    for bits in [1 << 32, u64::MAX, DefaultKey::null().data().as_ffi(), edge.to_bits() + 2] {
        assert!(
            Handle::<()>::from_key(DefaultKey::from(slotmap::KeyData::from_ffi(bits))).is_null()
        );
    }
}
