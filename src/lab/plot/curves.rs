//! Curves with their intervals: means over one parameter, and time series with bands.

use plotters::prelude::*;
use serde_json::Value;

use super::style::{COLORS, Drawn, INK, Panel, Side, title};
use crate::lab::axis::spelled;
use crate::lab::mean::{Estimate, Mean};
use crate::lab::series::Series;
use crate::lab::sweep::Means;

/// A place along the bottom, and what was found there.
type Point = (f64, Estimate);

/// Cuts intervals off at 0 unless a mean is below it, since the stat is then taken for a count.
fn floored(lines: &mut [Vec<Point>]) {
    if lines.iter().flatten().all(|(_, point)| point.mean >= 0.0) {
        lines.iter_mut().flatten().for_each(|(_, point)| point.low = point.low.map(|low| low.max(0.0)));
    }
}

/// Returns the scale that has 0 and every interval.
fn scale<'a>(name: &'a str, lines: &[Vec<Point>]) -> Side<'a> {
    let ends =
        lines.iter().flatten().flat_map(|(_, point)| [point.low, point.high].map(|end| end.unwrap_or(point.mean)));
    Side::of_numbers(name, ends.chain([0.0]))
}

pub fn of_means<B: DrawingBackend>(panel: &Panel<B>, means: &Means, measure: usize) -> Drawn<B> {
    let ((name, values), color) = (&means.axes[0], COLORS[0]);
    let is_numeric = values.iter().all(Value::is_number);
    let x_of = |place: usize| values[place].as_f64().unwrap_or(place as f64);
    let mut line = [Vec::from_iter((0..values.len()).filter_map(|at| Some((x_of(at), means.get(at, measure)?))))];
    line[0].sort_by(|one, other| one.0.total_cmp(&other.0));
    floored(&mut line);
    let across =
        if is_numeric { Side::of_numbers(name, (0..values.len()).map(x_of)) } else { Side::of_values(name, values) };
    let mut chart = panel.chart(&means.measures[measure], &across, &scale(&means.measures[measure], &line))?;
    let [points] = &line;
    let intervals = points.iter().filter_map(|&(x, point)| Some([(x, point.low?), (x, point.high?)]));
    chart.draw_series(intervals.map(|ends| PathElement::new(ends, color.mix(0.35).stroke_width(panel.px(4)))))?;
    // Names have nothing between them.
    let path = Vec::from_iter(points.iter().filter(|_| is_numeric).map(|&(x, point)| (x, point.mean)));
    chart.draw_series([PathElement::new(path, color.stroke_width(panel.px(2)))])?;
    chart.draw_series(points.iter().map(|&(x, point)| Circle::new((x, point.mean), panel.px(3), color.filled())))?;
    Ok(())
}

/// Returns the fewest and the most runs that a mean of the series rests on.
pub fn counts(series: &Series) -> (u64, u64) {
    let counts =
        || series.means.iter().flat_map(|by_tick| by_tick.values().flatten()).map(Mean::count).filter(|&n| n > 0);
    (counts().min().unwrap_or(0), counts().max().unwrap_or(0))
}

/// Draws one stat: a line for each value of the first parameter, and a panel for each of the second, all to one scale.
pub fn over_time<B: DrawingBackend>(panels: &[Panel<B>], series: &Series, stat: usize) -> Drawn<B> {
    let line = |by_tick: &std::collections::BTreeMap<u64, Vec<Mean>>| {
        Vec::from_iter(by_tick.iter().filter_map(|(&tick, means)| Some((tick as f64, means[stat].estimate()?))))
    };
    let mut lines = Vec::from_iter(series.means.iter().map(line));
    floored(&mut lines);
    let (name, count) = (&series.stats[stat], series.axes.get(1).map_or(1, |(_, values)| values.len()));
    let (across, up) = (Side::of_numbers("tick", lines.iter().flatten().map(|point| point.0)), scale(name, &lines));
    for (place, panel) in panels.iter().take(count).enumerate() {
        let mut chart = panel.chart(&title(name, series.axes.get(1), place), &across, &up)?;
        for (value, points) in lines.iter().skip(place).step_by(count).enumerate() {
            let (color, width) = (color_of(value, lines.len() / count), panel.px(2));
            let edge =
                |end: fn(&Estimate) -> Option<f64>| points.iter().map(move |(x, at)| (*x, end(at).unwrap_or(at.mean)));
            let band = Vec::from_iter(edge(|at| at.low).chain(edge(|at| at.high).rev()));
            chart.draw_series([Polygon::new(band, color.mix(0.22))])?;
            let drawn =
                chart.draw_series([PathElement::new(Vec::from_iter(edge(|_| None)), color.stroke_width(width))])?;
            if let Some((param, values)) = series.axes.first() {
                let sample =
                    move |(x, y)| PathElement::new([(x, y), (x + 9 * width as i32, y)], color.stroke_width(width));
                drawn.label(format!("{param} = {:.18}", spelled(&values[value], "+"))).legend(sample);
            }
        }
        if !series.axes.is_empty() && place == 0 {
            chart
                .configure_series_labels()
                .position(SeriesLabelPosition::UpperRight)
                .margin(panel.px(6))
                .legend_area_size(panel.px(24))
                .background_style(WHITE.mix(0.8))
                .label_font(panel.font(13).color(&INK))
                .draw()?;
        }
    }
    Ok(())
}

/// Returns a line's color. Where there are too many to tell apart, they go from dark to light.
fn color_of(line: usize, lines: usize) -> RGBColor {
    if lines <= COLORS.len() { COLORS[line] } else { ViridisRGB::get_color(0.9 * line as f64 / (lines - 1) as f64) }
}
