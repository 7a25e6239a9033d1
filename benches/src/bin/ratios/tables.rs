use std::fmt::{self, Write};

use spawnpool_benches::CORE;

use crate::measure::Measured;

/// Each peer with the geometric mean of its ratios over the core rows.
pub fn core_means(results: &[Measured]) -> Vec<(&'static str, f64)> {
    let core: Vec<&Measured> = results.iter().filter(|row| row.group == CORE).collect();
    let peers = core.first().map_or(&[][..], |row| &row.times[1..]);
    peers.iter().map(|&(peer, _)| (peer, mean_ratio(&core, peer))).collect()
}

fn mean_ratio(rows: &[&Measured], peer: &str) -> f64 {
    let logs = rows.iter().filter_map(|row| row.ratio(peer)).map(f64::ln);
    (logs.sum::<f64>() / rows.len() as f64).exp()
}

pub fn render(results: &[Measured]) -> Result<String, fmt::Error> {
    let mut out = String::new();
    summary(&mut out, results)?;
    for group in results.chunk_by(|a, b| a.group == b.group) {
        let widest = group.iter().max_by_key(|row| row.times.len()).unwrap_or(&group[0]);
        let names: Vec<&str> = widest.times.iter().map(|(name, _)| *name).collect();
        writeln!(out, "### {}\n", group[0].group)?;
        header(&mut out, &format!("Work | {}, ns", names[0]), &names[1..], 1)?;
        for row in group {
            write!(out, "| {} | {:.2} |", row.work, row.times[0].1)?;
            for name in &names[1..] {
                write!(
                    out,
                    " {} |",
                    row.ratio(name).map_or(String::new(), |ratio| format!("{ratio:.2}"))
                )?;
            }
            writeln!(out)?;
        }
        writeln!(out)?;
    }
    Ok(out)
}

fn summary(out: &mut String, results: &[Measured]) -> fmt::Result {
    let core: Vec<&Measured> = results.iter().filter(|row| row.group == CORE).collect();
    let peers: Vec<&str> = core_means(results).iter().map(|(peer, _)| *peer).collect();
    if peers.is_empty() {
        return Ok(());
    }
    writeln!(out, "### Core rows, geometric means\n")?;
    header(out, "Over all sizes", &peers, 0)?;
    let mut line = |title: &str, figure: &dyn Fn(&str) -> f64| {
        write!(out, "| {title} |")?;
        peers.iter().try_for_each(|peer| write!(out, " {:.2} |", figure(peer)))?;
        writeln!(out)
    };
    let kind = |row: &Measured| row.work.split(',').next().unwrap_or_default().to_owned();
    for rows in core.chunk_by(|a, b| kind(a) == kind(b)) {
        line(&kind(rows[0]), &|peer| mean_ratio(rows, peer))?;
    }
    line("**all core rows**", &|peer| mean_ratio(&core, peer))?;
    line("worst single row", &|peer| {
        core.iter().filter_map(|row| row.ratio(peer)).fold(f64::INFINITY, f64::min)
    })?;
    writeln!(out)
}

fn header(out: &mut String, lead: &str, names: &[&str], lead_figures: usize) -> fmt::Result {
    writeln!(out, "| {lead} | {} |", names.join(" | "))?;
    writeln!(out, "|---|{}", "--:|".repeat(names.len() + lead_figures))
}
