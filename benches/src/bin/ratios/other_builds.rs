//! Figures that need another build of this package, which cargo makes and runs on demand.

use std::error::Error;
use std::process::Command;

use spawnpool_benches::Row;

use crate::measure::{Measured, measure};

/// `ratios --times TITLE` measures that row in this build, and prints one time a line.
pub const TIMES_FLAG: &str = "--times";

pub fn print_times(rows: &[Row], title: &str) -> Result<(), Box<dyn Error>> {
    let row = rows.iter().find(|row| row.title() == title);
    for (_, time) in measure(row.ok_or(format!("no row is titled {title:?}"))?).times {
        println!("{time}");
    }
    Ok(())
}

pub fn measure_in_debug(row: &Row) -> Result<Measured, Box<dyn Error>> {
    let build = ["--bin=ratios", "--no-default-features", "--features=programs"];
    let output = cargo_run(&build, &[TIMES_FLAG, &row.title()])?;
    Ok(Measured::new(row, output.lines().map(str::parse).collect::<Result<_, _>>()?))
}

/// Returns what the program printed.
pub fn cargo_run(build: &[&str], arguments: &[&str]) -> Result<String, Box<dyn Error>> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--package", env!("CARGO_PKG_NAME")]).args(build);
    let output = cargo.arg("--").args(arguments).output()?;
    if !output.status.success() {
        return Err(String::from_utf8(output.stderr)?.into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
