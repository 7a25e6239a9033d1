use std::error::Error;
use std::path::Path;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// One bar for each peer: how many times longer it takes.
pub fn draw(path: &Path, ratios: &[(&str, f64)]) -> Result<(), Box<dyn Error>> {
    let bars: Vec<(&str, f64)> = [("spawnpool", 1.0)].iter().chain(ratios).rev().copied().collect();
    let longest = bars.iter().map(|&(_, ratio)| ratio).fold(1.0, f64::max);
    let canvas = SVGBackend::new(path, (720, 300)).into_drawing_area();
    canvas.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&canvas)
        .caption("Time on the core rows, geometric mean (shorter is better)", ("sans-serif", 20))
        .margin(12)
        .margin_left(170)
        .build_cartesian_2d(0.0..longest * 1.12, 0.0..bars.len() as f64)?;
    let text = |side| TextStyle::from(("sans-serif", 18)).pos(Pos::new(side, VPos::Center));
    for (position, &(name, ratio)) in bars.iter().enumerate() {
        let middle = position as f64 + 0.5;
        let colour = if position + 1 == bars.len() {
            RGBColor(214, 96, 32)
        } else {
            RGBColor(130, 146, 164)
        };
        chart.draw_series([Rectangle::new(
            [(0.0, middle - 0.36), (ratio, middle + 0.36)],
            colour.filled(),
        )])?;
        let ((left, y), (right, _)) =
            (chart.backend_coord(&(0.0, middle)), chart.backend_coord(&(ratio, middle)));
        canvas.draw_text(name, &text(HPos::Right), (left - 8, y))?;
        canvas.draw_text(&format!("{ratio:.2}×"), &text(HPos::Left), (right + 6, y))?;
    }
    Ok(canvas.present()?)
}
