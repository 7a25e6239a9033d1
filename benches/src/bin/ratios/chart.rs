//! The README's chart: one panel for each whole program, and a cluster of bars for each size.

use std::error::Error;
use std::path::Path;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use spawnpool_benches::PROGRAMS;

use crate::measure::Measured;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn Error>>;

const SIZE: (u32, u32) = (880, 560);
const HEADER_HEIGHT: u32 = 70;
const BAR_WIDTH: i32 = 24;

const SERIES: [(&str, RGBColor); 4] = [
    ("Arena", RGBColor(214, 96, 32)),
    ("Pool", RGBColor(240, 170, 96)),
    ("the row's fastest peer", RGBColor(110, 128, 150)),
    ("bare Vec, no handles", RGBColor(204, 210, 218)),
];

/// The time of each of the `SERIES` that the row has, with the fastest peer's as 1.
fn bars(row: &Measured) -> Vec<(f64, RGBColor)> {
    let peer = row.best_peer();
    let ratios = [row.ratio("Arena"), row.ratio("Pool"), peer, row.ratio("bare Vec")];
    let bar = |(ratio, (_, colour)): (Option<f64>, _)| Some((ratio? / peer?, colour));
    ratios.into_iter().zip(SERIES).filter_map(bar).collect()
}

fn text(size: i32, side: HPos) -> TextStyle<'static> {
    TextStyle::from(("sans-serif", size)).pos(Pos::new(side, VPos::Center))
}

pub fn draw(path: &Path, results: &[Measured]) -> Drawn {
    let rows: Vec<&Measured> = results.iter().filter(|row| row.group == PROGRAMS).collect();
    let programs: Vec<&[&Measured]> = rows.chunk_by(|a, b| a.kind() == b.kind()).collect();
    let tallest = rows.iter().flat_map(|row| bars(row)).map(|(time, _)| time).fold(1.0, f64::max);
    let canvas = SVGBackend::new(path, SIZE).into_drawing_area();
    canvas.fill(&WHITE)?;
    let (header, body) = canvas.split_vertically(HEADER_HEIGHT);
    draw_header(&header)?;
    for (panel, rows) in body.split_evenly((programs.len().div_ceil(2), 2)).iter().zip(programs) {
        draw_program(panel, rows, tallest)?;
    }
    Ok(canvas.present()?)
}

fn draw_header(area: &Area) -> Drawn {
    let title = "Time for a frame, with the fastest peer's as 1 (shorter is better)";
    area.draw_text(title, &text(22, HPos::Center), (SIZE.0 as i32 / 2, 20))?;
    let mut left = 150;
    for (name, colour) in SERIES {
        area.draw(&Rectangle::new([(left, 44), (left + 14, 58)], colour.filled()))?;
        area.draw_text(name, &text(17, HPos::Left), (left + 20, 51))?;
        left += 60 + 7 * name.len() as i32;
    }
    Ok(())
}

fn draw_program(area: &Area, rows: &[&Measured], tallest: f64) -> Drawn {
    let (width, height) = area.dim_in_pixel();
    let (width, top, baseline) = (width as i32, 50, height as i32 - 34);
    area.draw_text(rows[0].kind(), &text(20, HPos::Center), (width / 2, 18))?;
    for (place, row) in (0..).zip(rows) {
        let middle = width * (2 * place + 1) / (2 * rows.len() as i32);
        let size = row.work.rsplit(", ").next().unwrap_or_default();
        area.draw_text(size, &text(16, HPos::Center), (middle, baseline + 14))?;
        let bars = bars(row);
        let mut left = middle - bars.len() as i32 * (BAR_WIDTH + 4) / 2;
        for (time, colour) in bars {
            let tip = baseline - (f64::from(baseline - top) * time / tallest) as i32;
            let corners = [(left + 2, tip), (left + 2 + BAR_WIDTH, baseline)];
            area.draw(&Rectangle::new(corners, colour.filled()))?;
            let above = (left + 2 + BAR_WIDTH / 2, tip - 8);
            area.draw_text(&format!("{time:.2}"), &text(14, HPos::Center), above)?;
            left += BAR_WIDTH + 4;
        }
    }
    Ok(())
}
