mod arena_work;
#[cfg(feature = "core")]
mod arenas;
#[cfg(feature = "rest")]
mod batches;
#[cfg(feature = "features")]
mod features;
#[cfg(feature = "rest")]
mod interfaces;
#[cfg(feature = "programs")]
mod programs;
#[cfg(feature = "rest")]
mod random_pick;
#[cfg(feature = "side-tables")]
mod side_tables;
#[cfg(feature = "rest")]
mod upper_layers;
#[cfg(feature = "waves")]
mod waves;
#[cfg(feature = "rest")]
mod whole_containers;

use crate::Row;

pub const PROGRAMS: &str = "Whole programs";
pub const POOL_FEATURES: &str = "Pool features";
pub const CORE: &str = "Core";
/// A run in this group reports its slowest call, with the noise already taken out.
pub const WORST_CALL: &str = "Worst single call";

/// A row whose work has these words is timed in the dev profile.
pub const IN_A_DEBUG_BUILD: &str = "in a debug build";

const SMALL: usize = 1_000;
const MEDIUM: usize = 65_536;
const LARGE: usize = 1_000_000;

/// The rows of every family that was built, in the order they are published.
pub fn rows() -> Vec<Row> {
    let groups: &[fn() -> Vec<Row>] = &[
        #[cfg(feature = "programs")]
        programs::rows,
        #[cfg(feature = "features")]
        features::rows,
        #[cfg(feature = "core")]
        arenas::rows,
        #[cfg(feature = "features")]
        features::worst_calls::rows,
        #[cfg(feature = "features")]
        features::small_arena::rows,
        #[cfg(feature = "side-tables")]
        side_tables::rows,
        #[cfg(feature = "waves")]
        waves::rows,
        #[cfg(feature = "rest")]
        interfaces::rows,
        #[cfg(feature = "rest")]
        batches::rows,
        #[cfg(feature = "rest")]
        random_pick::rows,
        #[cfg(feature = "rest")]
        upper_layers::rows,
        #[cfg(feature = "rest")]
        whole_containers::rows,
    ];
    groups.iter().flat_map(|rows| rows()).collect()
}

/// Labels a row as `work, 65k × 32 B`.
fn label(work: &str, slots: usize, bytes: usize) -> String {
    format!("{work}, {} × {bytes} B", abbreviated(slots))
}

fn abbreviated(count: usize) -> String {
    match count {
        LARGE.. => format!("{}M", count / LARGE),
        SMALL.. => format!("{}k", count / SMALL),
        _ => count.to_string(),
    }
}
