use std::time::{Duration, Instant};

use spawnpool_benches::peers::PEERS;
use spawnpool_benches::{Row, Run, WORST_CALL};

const ROUNDS: usize = 9;
const SAMPLE: Duration = Duration::from_millis(4);

pub struct Measured {
    pub group: &'static str,
    pub work: String,
    /// Each contender's nanoseconds an operation.
    pub times: Vec<(&'static str, f64)>,
}

impl Measured {
    /// `times` are in the order of the row's contenders.
    pub fn new(row: &Row, times: Vec<f64>) -> Self {
        let times = row.contenders.iter().map(|contender| contender.name).zip(times).collect();
        Self { group: row.group, work: row.work.clone(), times }
    }

    /// The work without its size.
    pub fn kind(&self) -> &str {
        self.work.rsplit_once(", ").map_or(&self.work, |(kind, _)| kind)
    }

    /// The contender's time over the first contender's.
    pub fn ratio(&self, name: &str) -> Option<f64> {
        self.times.iter().find(|(other, _)| *other == name).map(|(_, time)| time / self.times[0].1)
    }

    /// The ratio of whichever peer was fastest in this row.
    pub fn best_peer(&self) -> Option<f64> {
        PEERS.iter().filter_map(|peer| self.ratio(peer)).min_by(f64::total_cmp)
    }
}

pub fn measure(row: &Row) -> Measured {
    let mut runs: Vec<Run> = row.contenders.iter().map(|contender| (contender.prepare)()).collect();
    let times = match row.group {
        WORST_CALL => runs.iter_mut().map(|run| run().time.as_secs_f64() * 1e9).collect(),
        _ => medians(&mut runs),
    };
    Measured::new(row, times)
}

/// Contenders take turns, and who goes first rotates, so that drift cancels.
fn medians(runs: &mut [Run]) -> Vec<f64> {
    let mut samples = vec![Vec::new(); runs.len()];
    for round in 0..ROUNDS {
        for turn in 0..runs.len() {
            let contender = (round + turn) % runs.len();
            samples[contender].push(sample(&mut runs[contender]));
        }
    }
    samples.into_iter().map(median).collect()
}

pub fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[(figures.len() - 1) / 2].midpoint(figures[figures.len() / 2])
}

/// The first run warms the caches that the last contender emptied. It counts only if it was too
/// long for that to matter.
fn sample(run: &mut Run) -> f64 {
    let mut total = run();
    if total.time < 3 * SAMPLE {
        let start = Instant::now();
        total = run();
        while start.elapsed() < SAMPLE {
            let timing = run();
            total.time += timing.time;
            total.operations += timing.operations;
        }
    }
    total.time.as_secs_f64() * 1e9 / total.operations as f64
}
