//! Seeded scripts run against the plain model. The fuzz targets run the same harness.

mod harness;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

fn scripts(count: u64, check: fn(&[u8])) {
    let count = std::env::var("SPAWNPOOL_SCRIPTS").map_or(count, |count| count.parse().unwrap());
    for seed in 0..count {
        let mut bytes = [0; 600];
        Xoshiro256PlusPlus::seed_from_u64(seed).fill_bytes(&mut bytes);
        assert!(std::panic::catch_unwind(|| check(&bytes)).is_ok(), "failed with seed {seed}");
    }
}

#[test]
fn arena_follows_the_model() {
    scripts(120, harness::arena);
}

#[test]
fn pool_follows_the_model() {
    scripts(240, harness::pool);
}

#[test]
fn manager_follows_the_model() {
    scripts(60, harness::manager);
}

#[test]
fn scene_cache_follows_the_model() {
    scripts(200, harness::scenes);
}

#[test]
fn panics_leave_every_container_consistent() {
    scripts(400, harness::panics);
}

#[test]
fn mutated_saves_load_soundly_or_not_at_all() {
    scripts(200, harness::saves);
}
