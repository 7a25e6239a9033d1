//! Writes a whole run's results into docs/.

use std::error::Error;
use std::fs;
use std::path::Path;

use crate::chart;
use crate::measure::Measured;
use crate::other_builds::cargo_run;

/// Everything after this line of docs/performance.md is generated.
const MARKER: &str = "<!-- The command rewrites everything below. -->";

pub fn publish(tables: &str, results: &[Measured]) -> Result<(), Box<dyn Error>> {
    let footprint = cargo_run(&["--release", "--bin=footprint"], &[])?;
    print!("{footprint}");
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    let page = fs::read_to_string(docs.join("performance.md"))?;
    let (prose, _) = page.split_once(MARKER).ok_or("docs/performance.md has lost its marker")?;
    fs::write(docs.join("performance.md"), format!("{prose}{MARKER}\n\n{tables}{footprint}"))?;
    chart::draw(&docs.join("ratios.svg"), results)
}
