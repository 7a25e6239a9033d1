//! Every row under criterion, for a close look at one: `cargo bench -p spawnpool-benches -- frame`.

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use spawnpool_benches::{Row, WORST_CALL};

fn all_rows(criterion: &mut Criterion) {
    // Criterion can neither change the build profile nor report a slowest call.
    let suits_criterion = |row: &Row| !row.needs_debug_build() && row.group != WORST_CALL;
    for row in spawnpool_benches::rows().into_iter().filter(suits_criterion) {
        let mut group = criterion.benchmark_group(row.title());
        group.sample_size(10).warm_up_time(Duration::from_millis(200));
        group.measurement_time(Duration::from_millis(500));
        for contender in &row.contenders {
            let mut run = None;
            group.bench_function(contender.name, |bencher| {
                let run = run.get_or_insert_with(&contender.prepare);
                bencher.iter_custom(|runs| (0..runs).map(|_| run().time).sum());
            });
        }
    }
}

criterion_group!(benches, all_rows);
criterion_main!(benches);
