//! Prints the ratio tables, for the rows whose title contains every argument. With no argument and
//! every family built, it also rewrites them in docs/performance.md and redraws the README's chart.

#[cfg(feature = "all")]
mod chart;
mod measure;
mod other_builds;
#[cfg(feature = "all")]
mod publish;
mod tables;

use std::env;
use std::error::Error;

use measure::Measured;
use spawnpool_benches::Row;

fn main() -> Result<(), Box<dyn Error>> {
    let filters: Vec<String> = env::args().skip(1).collect();
    let mut rows = spawnpool_benches::rows();
    if let [flag, title] = &filters[..]
        && flag == other_builds::TIMES_FLAG
    {
        return other_builds::print_times(&rows, title);
    }
    rows.retain(|row| filters.iter().all(|filter| row.title().contains(filter)));
    if rows.is_empty() {
        return Err(format!("no row that was built has all of {filters:?} in its title").into());
    }
    let results = rows.iter().map(measure_in_its_build).collect::<Result<Vec<_>, _>>()?;
    let report = tables::render(&results)?;
    print!("{report}");
    #[cfg(feature = "all")]
    if filters.is_empty() {
        publish::publish(&report, &results)?;
    }
    Ok(())
}

fn measure_in_its_build(row: &Row) -> Result<Measured, Box<dyn Error>> {
    if row.needs_debug_build() {
        other_builds::measure_in_debug(row)
    } else {
        Ok(measure::measure(row))
    }
}
