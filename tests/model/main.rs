//! Seeded scripts run against the plain model. The fuzz targets run the same harness.

mod harness;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// Far more than any script needs, and far less than a save that lies about its size could ask for.
const MOST_BYTES_FOR_SAVES: u64 = 64 << 20;

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|number| number.parse().unwrap())
}

fn scripts(count: u64, check: fn(&[u8])) {
    let first = setting("SPAWNPOOL_FIRST_SEED").unwrap_or(0);
    for seed in first..first + setting("SPAWNPOOL_SCRIPTS").unwrap_or(count) {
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
fn side_table_follows_slotmap() {
    scripts(80, harness::table);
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
    scripts(200, |bytes| {
        let peak = allocation_counter::measure(|| harness::saves(bytes)).bytes_max;
        assert!(peak < MOST_BYTES_FOR_SAVES, "{peak} bytes were allocated");
    });
}
