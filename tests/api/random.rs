use std::collections::BTreeSet;

use spawnpool::{AcquireError, Pool};

/// 4,096 objects, of which a clump of 40 and ten loners are idle. A pick that takes the next idle
/// slot after a random one would favour the loners.
fn clustered() -> (Pool<()>, BTreeSet<usize>) {
    let idle: BTreeSet<usize> = (100..140).chain((1..=10).map(|n| n * 400)).collect();
    let mut pool = Pool::from_prefab((), 4096);
    pool.acquire_many(4096, |_, _| {}).unwrap();
    pool.retain(|handle, _| !idle.contains(&handle.index()));
    (pool, idle)
}

#[test]
fn each_answer_stands_for_one_idle_object() {
    let (pool, idle) = clustered();
    let picked =
        (0..50).map(|answer| pool.clone().acquire_random_with(|_| answer).unwrap().0.index());
    assert_eq!(picked.collect::<BTreeSet<_>>(), idle);
}

#[test]
fn an_answer_out_of_range_is_an_error_that_changes_nothing() {
    let mut pool = Pool::from_prefab((), 1).with_recycling(1);
    let (oldest, _) = pool.acquire().unwrap();
    let error = pool.acquire_random_with(|idle| idle).unwrap_err();
    assert_eq!(error, AcquireError::BadPick { pick: 1, idle: 1 });
    assert_eq!(error.to_string(), "random pick 1 is outside 0..1");
    assert!(pool.contains_key(oldest));
}

#[cfg(feature = "rand")]
#[test]
fn picks_pass_a_chi_square_test() {
    use rand::SeedableRng;

    const EXPECTED: usize = 1000;
    let (mut pool, idle) = clustered();
    let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    let mut hits = vec![0.0; 4096];
    for _ in 0..EXPECTED * idle.len() {
        let (handle, _) = pool.acquire_random(&mut rng).unwrap();
        hits[handle.index()] += 1.0;
        pool.release(handle);
    }
    let expected = EXPECTED as f64;
    let chi_square: f64 =
        idle.iter().map(|&slot| (hits[slot] - expected) * (hits[slot] - expected) / expected).sum();
    // The 0.1% tails for 49 degrees of freedom.
    assert!((24.0..85.4).contains(&chi_square), "{chi_square}");
}

#[cfg(feature = "rand")]
#[test]
fn a_constant_source_fills_the_pool_and_then_errs() {
    use std::convert::Infallible;

    struct Stuck(u32);

    impl rand::TryRng for Stuck {
        type Error = Infallible;

        fn try_next_u32(&mut self) -> Result<u32, Infallible> {
            Ok(self.0)
        }
        fn try_next_u64(&mut self) -> Result<u64, Infallible> {
            unreachable!("a wider draw would not be portable")
        }
        fn try_fill_bytes(&mut self, _: &mut [u8]) -> Result<(), Infallible> {
            unreachable!("picks draw u32")
        }
    }

    for constant in [0, 1, 0x5555_5555, 0x8000_0000, u32::MAX] {
        let mut pool = Pool::from_prefab((), 100).with_limit(100);
        let acquired = std::iter::from_fn(|| {
            pool.acquire_random(&mut Stuck(constant)).ok().map(|(handle, _)| handle)
        });
        assert_eq!(acquired.count(), 100);
    }
}
