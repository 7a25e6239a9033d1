mod arenas;
mod batches;
mod orders;
mod upper_layers;
mod waves;
mod whole;

use crate::Row;

/// The group whose geometric means are the headline.
pub const CORE: &str = "Core";

const SMALL: usize = 1_000;
const MEDIUM: usize = 65_536;
const LARGE: usize = 1_000_000;

pub fn rows() -> Vec<Row> {
    let groups =
        [arenas::rows, batches::rows, waves::rows, orders::rows, upper_layers::rows, whole::rows];
    groups.iter().flat_map(|rows| rows()).collect()
}

/// Labels a row as `work, 65k × 32 B`.
fn label(work: &str, slots: usize, bytes: usize) -> String {
    match slots {
        LARGE.. => format!("{work}, {}M × {bytes} B", slots / LARGE),
        _ => format!("{work}, {}k × {bytes} B", slots / SMALL),
    }
}
