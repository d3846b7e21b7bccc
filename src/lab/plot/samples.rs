//! A sample's figure: the ranking of its parameters, and the measure against those that matter most.

use plotters::prelude::*;
use serde_json::Value;

use super::style::{COLORS, Drawn, Panel, Side};
use crate::lab::sweep::Means;

const MOST_RANKED: usize = 14;
const MOST_SCATTERED: usize = 3;

/// How many panels one measure takes.
pub fn panels(means: &Means) -> usize {
    1 + means.axes.len().min(MOST_SCATTERED)
}

pub fn draw<B: DrawingBackend>(panels: &[Panel<B>], means: &Means, measure: usize) -> Drawn<B> {
    let (ranking, what) = (&means.influences[measure], &means.measures[measure]);
    let bars = Vec::from_iter(ranking.iter().take(MOST_RANKED).rev());
    let names = Vec::from_iter(bars.iter().map(|bar| Value::from(&*means.axes[bar.axis].0)));
    let across = Side::of_numbers("share of the variance, by itself", [0.0, 1.0].into_iter());
    let mut chart = panels[0].chart(&format!("What matters to {what}"), &across, &Side::of_values("", &names))?;
    chart.draw_series(
        (0..)
            .map(f64::from)
            .zip(bars)
            .map(|(y, bar)| Rectangle::new([(0.0, y - 0.3), (bar.share, y + 0.3)], COLORS[0].filled())),
    )?;
    // A sample that is too small has no ranking.
    let axes = (0..means.axes.len()).map(|place| ranking.get(place).map_or(place, |influence| influence.axis));
    panels[1..].iter().zip(axes).try_for_each(|(panel, axis)| scatter(panel, means, measure, axis))
}

fn scatter<B: DrawingBackend>(panel: &Panel<B>, means: &Means, measure: usize, axis: usize) -> Drawn<B> {
    let ((name, values), what) = (&means.axes[axis], &means.measures[measure]);
    let mut names = Vec::from_iter(values.iter().filter(|value| !value.is_number()).cloned());
    names.sort_by_key(Value::to_string);
    names.dedup();
    let x_of = |value: &Value| value.as_f64().or(names.iter().position(|name| name == value).map(|at| at as f64));
    let point = |(at, value): (usize, &Value)| Some((x_of(value)?, means.get(at, measure)?.mean));
    let points = Vec::from_iter(values.iter().enumerate().filter_map(point));
    let across = match names.is_empty() {
        true => Side::of_numbers(name, points.iter().map(|point| point.0)),
        false => Side::of_values(name, &names),
    };
    let up = Side::of_numbers(what, points.iter().map(|point| point.1).chain([0.0]));
    let mut chart = panel.chart(&format!("{what} against {name}"), &across, &up)?;
    chart.draw_series(points.into_iter().map(|at| Circle::new(at, panel.px(3), COLORS[0].mix(0.55).filled())))?;
    Ok(())
}
