//! Which parameters matter: the share of a measure's variance that each explains by itself.
//!
//! That is its first-order sensitivity index, estimated from the combinations' means. It needs no further runs, and sees
//! an effect of any shape. What parameters do only together is in none of the shares.

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

/// How much one parameter matters to one measure.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Influence {
    /// The parameter's place among the axes.
    pub axis: usize,
    /// The share of the variance, from 0 to 1.
    pub share: f64,
    /// `rises` or `falls` if the measure mostly follows the parameter's number that way, and else empty.
    pub trend: &'static str,
}

/// One combination: a parameter's value there, and the measure's mean.
type Point<'a> = (&'a Value, f64);

impl Influence {
    /// Works out one parameter's influence. In a sample, its values are gathered into groups of neighbors.
    pub fn of(axis: usize, mut points: Vec<Point>, is_sample: bool) -> Self {
        let key = |value: &Value| {
            (value.as_f64().unwrap_or(0.0), if value.is_number() { None } else { Some(value.to_string()) })
        };
        points.sort_by(|one, other| key(one.0).partial_cmp(&key(other.0)).expect("a parameter is no NaN"));
        let (count, mean) = (points.len() as f64, mean_of(&points));
        let is_number = points.iter().all(|(value, _)| value.is_number());
        let groups =
            groups(&points, if is_sample && is_number { (count.powf(2.0 / 3.0) / 2.0).max(2.0) as usize } else { 1 });
        let total: f64 = points.iter().map(|(_, measure)| (measure - mean).powi(2)).sum();
        let between: f64 = groups.iter().map(|group| group.len() as f64 * (mean_of(group) - mean).powi(2)).sum();
        // In a sample, groups differ somewhat by chance. A grid has all the other parameters alike in each.
        let freedom = groups.len() as f64 - 1.0;
        let by_chance = if is_sample { (total - between) * freedom / (count - freedom - 1.0).max(1.0) } else { 0.0 };
        let share = if total > 0.0 { ((between - by_chance) / total).clamp(0.0, 1.0) } else { 0.0 };
        let trend = if is_number && share >= 0.05 { trend(&groups) } else { "" };
        Self { axis, share: (share * 1000.0).round() / 1000.0, trend }
    }
}

fn mean_of(points: &[Point]) -> f64 {
    points.iter().map(|(_, measure)| measure).sum::<f64>() / points.len() as f64
}

/// Cuts sorted points into groups of at least `least`, never between equal values.
fn groups<'a>(points: &'a [Point<'a>], least: usize) -> Vec<&'a [Point<'a>]> {
    let (mut groups, mut start) = (Vec::new(), 0);
    for end in 1..=points.len() {
        let can_cut = end - start >= least && points.len() - end >= least && points[end - 1].0 != points[end].0;
        if end == points.len() || can_cut {
            groups.push(&points[start..end]);
            start = end;
        }
    }
    groups
}

/// Names the way that the groups' means go, if the last is most of their range away from the first.
fn trend(groups: &[&[Point]]) -> &'static str {
    let means = Vec::from_iter(groups.iter().map(|group| mean_of(group)));
    let range = means.iter().copied().fold(f64::MIN, f64::max) - means.iter().copied().fold(f64::MAX, f64::min);
    match (means[means.len() - 1] - means[0]) / range {
        0.6.. => "rises",
        ..-0.6 => "falls",
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;
    use crate::lab::sample::{Sample, Sampling};

    /// Ishigami's function has the first-order indexes 0.314, 0.442 and 0, which follow from its formula.
    #[test]
    fn the_shares_of_ishigamis_function_are_found() {
        for sampling in [Sampling::Lhs, Sampling::Sobol] {
            let sample = Sample::new(sampling, 4096, 3).unwrap();
            let x = |point, axis| (2.0 * sample.fraction(point, axis) - 1.0) * PI;
            let y = |point| x(point, 0).sin() * (1.0 + 0.1 * x(point, 2).powi(4)) + 7.0 * x(point, 1).sin().powi(2);
            for (axis, wanted) in [0.314, 0.442, 0.0].into_iter().enumerate() {
                let values = Vec::from_iter((0..4096).map(|point| Value::from(x(point, axis))));
                let found = Influence::of(axis, values.iter().zip((0..).map(y)).collect(), true);
                assert!((found.share - wanted).abs() < 0.03, "{sampling:?}: {found:?}");
            }
        }
    }

    #[test]
    fn a_grid_gives_exact_shares_and_trends() {
        let values = [1, 2].map(Value::from);
        let found = |axis: usize| {
            let point = |at: [usize; 2]| (&values[at[axis]], 3.0 * at[0] as f64 - at[1] as f64);
            let Influence { share, trend, .. } =
                Influence::of(axis, [[0, 0], [0, 1], [1, 0], [1, 1]].map(point).into(), false);
            (share, trend)
        };
        assert_eq!([found(0), found(1)], [(0.9, "rises"), (0.1, "falls")]);
    }
}
