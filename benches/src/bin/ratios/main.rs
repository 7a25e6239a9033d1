//! Prints the ratio tables. With no argument it also rewrites them in docs/performance.md and
//! redraws the README's chart; otherwise it runs only the rows whose title contains every argument.

mod chart;
mod measure;
mod tables;
mod targets;

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// Everything after this line of docs/performance.md is generated.
const MARKER: &str = "<!-- The command rewrites everything below. -->";

fn main() -> Result<(), Box<dyn Error>> {
    let filters: Vec<String> = env::args().skip(1).collect();
    let mut rows = spawnpool_benches::rows();
    rows.retain(|row| filters.iter().all(|filter| row.title().contains(filter)));
    if rows.is_empty() {
        return Err(format!("no row's title contains all of {filters:?}").into());
    }
    let results: Vec<_> = rows.iter().map(measure::measure).collect();
    let mut report = tables::render(&results)?;
    if filters.is_empty() {
        let mut targets = String::new();
        targets::render(&mut targets, &results)?;
        report = targets + &report + &footprint()?;
        let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
        let page = fs::read_to_string(docs.join("performance.md"))?;
        let (prose, _) =
            page.split_once(MARKER).ok_or("docs/performance.md has lost its marker")?;
        fs::write(docs.join("performance.md"), format!("{prose}{MARKER}\n\n{report}"))?;
        chart::draw(&docs.join("ratios.svg"), &tables::core_means(&results))?;
    }
    print!("{report}");
    Ok(())
}

fn footprint() -> Result<String, Box<dyn Error>> {
    let arguments =
        ["run", "--quiet", "--release", "--package", env!("CARGO_PKG_NAME"), "--bin", "footprint"];
    let output = Command::new(env!("CARGO")).args(arguments).output()?;
    if !output.status.success() {
        return Err(String::from_utf8(output.stderr)?.into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
