//! The results as Markdown, one table for each group of rows.

use std::fmt::{self, Write};

use spawnpool_benches::{CORE, POOL_FEATURES, PROGRAMS, WORST_CALL};

use crate::measure::{Measured, median};

pub fn render(results: &[Measured]) -> Result<String, fmt::Error> {
    let mut out = String::new();
    for rows in results.chunk_by(|a, b| a.group == b.group) {
        let group = rows[0].group;
        if group == CORE {
            section(&mut out, "Core rows in summary", core_summary(rows))?;
        }
        let table = match group {
            PROGRAMS => with_best_peer(rows),
            POOL_FEATURES => pairs(rows),
            WORST_CALL => microseconds(rows),
            _ => ratios(rows),
        };
        section(&mut out, group, table)?;
    }
    Ok(out)
}

struct Table {
    /// The headings, and then each row's cells.
    lines: Vec<Vec<String>>,
    /// How many columns on the left hold words. The rest hold figures.
    text_columns: usize,
}

fn section(out: &mut String, title: &str, table: Table) -> fmt::Result {
    let (headings, figure_columns) = (&table.lines[0], table.lines[0].len() - table.text_columns);
    writeln!(out, "### {title}\n\n| {} |", headings.join(" | "))?;
    writeln!(out, "|{}{}", "---|".repeat(table.text_columns), "--:|".repeat(figure_columns))?;
    table.lines[1..].iter().try_for_each(|cells| writeln!(out, "| {} |", cells.join(" | ")))?;
    writeln!(out)
}

fn figure(value: impl Into<Option<f64>>) -> String {
    value.into().map_or(String::new(), |value| format!("{value:.2}"))
}

/// The first contender's time, and each other's ratio to it.
fn ratios(rows: &[Measured]) -> Table {
    let widest = rows.iter().max_by_key(|row| row.times.len()).unwrap_or(&rows[0]);
    let others = || widest.times[1..].iter().map(|&(name, _)| name);
    let lead = ["Work".into(), format!("{}, ns", widest.times[0].0)];
    let mut lines = vec![lead.into_iter().chain(others().map(String::from)).collect()];
    lines.extend(rows.iter().map(|row| {
        let lead = [row.work.clone(), figure(row.times[0].1)];
        lead.into_iter().chain(others().map(|name| figure(row.ratio(name)))).collect()
    }));
    Table { lines, text_columns: 1 }
}

fn with_best_peer(rows: &[Measured]) -> Table {
    const AFTER_ARENA_AND_POOL: usize = 3;
    let mut table = ratios(rows);
    let column = rows.iter().map(|row| format!("**{}**", figure(row.best_peer())));
    for (line, cell) in table.lines.iter_mut().zip(["best peer".into()].into_iter().chain(column)) {
        line.insert(AFTER_ARENA_AND_POOL, cell);
    }
    table
}

/// For rows that each have a rival of their own.
fn pairs(rows: &[Measured]) -> Table {
    let mut lines = vec![["Work", "Beside", "Pool, ns", "ratio"].map(String::from).into()];
    lines.extend(rows.iter().map(|row| {
        let (rival, _) = row.times[1];
        vec![row.work.clone(), rival.into(), figure(row.times[0].1), figure(row.ratio(rival))]
    }));
    Table { lines, text_columns: 2 }
}

fn microseconds(rows: &[Measured]) -> Table {
    let mut lines = vec![vec!["Call".into(), "µs".into()]];
    lines.extend(rows.iter().map(|row| vec![row.work.clone(), figure(row.times[0].1 / 1e3)]));
    Table { lines, text_columns: 1 }
}

fn core_summary(rows: &[Measured]) -> Table {
    let others = || rows[0].times[1..].iter().map(|&(name, _)| name);
    let line = |title: &str, rows: &[Measured], summarise: fn(Vec<f64>) -> f64| {
        let ratios_of = |name| rows.iter().filter_map(|row| row.ratio(name)).collect();
        let figures = others().map(|name| figure(summarise(ratios_of(name))));
        [title.into()].into_iter().chain(figures).collect()
    };
    let headings = ["Geometric mean over all sizes"].into_iter().chain(others());
    let mut lines = vec![headings.map(String::from).collect()];
    for same_work in rows.chunk_by(|a, b| a.kind() == b.kind()) {
        lines.push(line(same_work[0].kind(), same_work, geometric_mean));
    }
    lines.push(line("**all rows, geometric mean**", rows, geometric_mean));
    lines.push(line("**the median row**", rows, median));
    lines.push(line("the worst row", rows, least));
    Table { lines, text_columns: 1 }
}

fn geometric_mean(ratios: Vec<f64>) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

fn least(ratios: Vec<f64>) -> f64 {
    ratios.into_iter().fold(f64::INFINITY, f64::min)
}
