use std::time::{Duration, Instant};

use spawnpool_benches::{Row, Run};

const ROUNDS: usize = 9;
const SAMPLE: Duration = Duration::from_millis(4);

pub struct Measured {
    pub group: &'static str,
    pub work: String,
    /// Each contender's median nanoseconds an operation.
    pub times: Vec<(&'static str, f64)>,
}

impl Measured {
    pub fn time(&self, name: &str) -> f64 {
        self.ratio(name).expect("the row has this contender") * self.times[0].1
    }

    /// The contender's time over the first contender's.
    pub fn ratio(&self, name: &str) -> Option<f64> {
        self.times.iter().find(|(other, _)| *other == name).map(|(_, time)| time / self.times[0].1)
    }
}

/// Contenders take turns, and who goes first rotates, so that drift cancels.
pub fn measure(row: &Row) -> Measured {
    let mut runs: Vec<Run> = row.contenders.iter().map(|contender| (contender.prepare)()).collect();
    let mut samples = vec![Vec::new(); runs.len()];
    for round in 0..ROUNDS {
        for turn in 0..runs.len() {
            let contender = (round + turn) % runs.len();
            samples[contender].push(sample(&mut runs[contender]));
        }
    }
    let medians = samples
        .into_iter()
        .map(|mut times| *times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1);
    let times = row.contenders.iter().map(|contender| contender.name).zip(medians).collect();
    Measured { group: row.group, work: row.work.clone(), times }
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
