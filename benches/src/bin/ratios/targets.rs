//! The project's speed targets, read off the measured rows.

use std::fmt::{self, Write};

use spawnpool_benches::CORE;

use crate::measure::Measured;
use crate::tables::core_means;

enum Goal {
    AtLeast(f64),
    AtMost(f64),
}

use Goal::{AtLeast, AtMost};

/// `results` holds every row. Where a target spans several rows, it shows their range, and the
/// worst of them decides.
pub fn render(out: &mut String, results: &[Measured]) -> fmt::Result {
    let rows = |group: &'static str, work: &'static str| {
        results.iter().filter(move |row| row.group == group && row.work.starts_with(work))
    };
    let ratios = |group, work, slower: &str, faster: &str| -> Vec<f64> {
        rows(group, work).map(|row| row.time(slower) / row.time(faster)).collect()
    };
    writeln!(out, "### Targets\n\n| Work | Target | Measured | |\n|---|--:|--:|---|")?;
    let mut line = |title: &str, goal: Goal, figures: Vec<f64>| {
        let (low, high) =
            figures.iter().fold((f64::INFINITY, 0.0), |(low, high), &x| (x.min(low), x.max(high)));
        let (goal, met) = match goal {
            AtLeast(least) => (format!("≥ {least:.1}"), low >= least),
            AtMost(most) => (format!("≤ {most:.1}"), high <= most),
        };
        let range =
            if low == high { format!("{low:.2}") } else { format!("{low:.2} to {high:.2}") };
        writeln!(out, "| {title} | {goal} | {range} | {} |", if met { "met" } else { "missed" })
    };

    let goals = [
        ("SlotMap", 2.0),
        ("bitarena", 1.5),
        ("DenseSlotMap", 1.5),
        ("thunderdome", 2.5),
        ("generational-arena", 3.0),
    ];
    for (peer, goal) in goals {
        let mean =
            core_means(results).into_iter().filter(|&(name, _)| name == peer).map(|(_, mean)| mean);
        line(&format!("Core rows, geometric mean, vs {peer}"), AtLeast(goal), mean.collect())?;
    }
    let worst = ratios(CORE, "", "SlotMap", "Arena").into_iter().fold(f64::INFINITY, f64::min);
    line("Worst core row vs SlotMap", AtLeast(0.9), vec![worst])?;
    let frames = rows("Batch methods", "frame").map(|row| {
        let best =
            |names: &[&str]| names.iter().map(|name| row.time(name)).fold(f64::INFINITY, f64::min);
        best(&goals.map(|(peer, _)| peer)) / best(&["batch", "Arena"])
    });
    line("Frame, our best vs the best peer", AtLeast(2.0), frames.collect())?;

    for (work, peer, goal) in [
        ("buffer-owning", "Box", 10.0),
        ("buffer-owning", "opool", 2.0),
        ("plain", "Box on mimalloc", 4.0),
    ] {
        for (ours, method) in [("`acquire_many`", "`acquire_many`"), ("Pool", "`acquire`")] {
            line(
                &format!("Wave, {work}, by {method}, vs {peer}"),
                AtLeast(goal),
                ratios("Waves", work, peer, ours),
            )?;
        }
    }

    let (orders, random) = ("Acquire orders", "`acquire_random`");
    let retrying = ratios(orders, "99% full", "retrying random slots", random);
    line("Release + random acquire at 99% full vs retrying", AtLeast(20.0), retrying)?;
    let by_fill = rows(orders, "99.9% full").zip(rows(orders, "50% full"));
    let by_fill = by_fill.map(|(full, half)| full.time(random) / half.time(random));
    line("Cost of a random acquire at 99.9% full over 50%", AtMost(1.5), by_fill.collect())?;

    line(
        "Cost of the manager by id over a bare Pool",
        AtMost(1.3),
        ratios("Manager", "", "by id", "bare Pool"),
    )?;
    let by_name = rows("Manager", "").map(|row| {
        let hash_lookup = row.time("bare Pool + hashbrown") - row.time("bare Pool");
        row.time("by name") / (1.3 * row.time("bare Pool") + hash_lookup)
    });
    line("Cost by name over 1.3 bare Pools plus a hash lookup", AtMost(1.0), by_name.collect())?;
    line(
        "rayon on two cores",
        AtLeast(1.7),
        ratios("rayon", "", "`values_mut`", "`par_values_mut`"),
    )?;
    writeln!(out)
}
