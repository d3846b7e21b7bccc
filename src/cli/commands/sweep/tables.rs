//! A sweep's means as tables for the terminal, and the ranking of its parameters.

use crate::cli::io::terminal::aligned;
use crate::lab::{Influence, Means, Plan, RunFactory, spelled};

/// A longer or wider table shows evenly spaced values.
const TABLE_ROWS: usize = 24;
const TABLE_COLUMNS: usize = 6;

/// Writes what there is to say of these measures. A sample that is ranked has too many points to read, and gets no means.
pub fn of(means: &Means, measures: &[usize], plan: &Plan, factory: &RunFactory) -> String {
    let is_ranked =
        |measure: &usize| !means.influences[*measure].is_empty() && (means.is_sample || means.axes.len() > 2);
    let ranked = Vec::from_iter(measures.iter().copied().filter(is_ranked));
    let of_means = (!means.is_sample || ranked.is_empty()).then(|| of_means(means, measures, plan, factory));
    Vec::from_iter(of_means.into_iter().chain((!ranked.is_empty()).then(|| of_influences(means, &ranked)))).join("\n\n")
}

/// Returns at most `most` evenly spaced places below `count`, with the first and the last.
fn spread(count: usize, most: usize) -> impl Iterator<Item = usize> + Clone {
    (0..count.min(most)).map(move |step| if count <= most { step } else { step * (count - 1) / (most - 1) })
}

fn row(first: &str, rest: impl Iterator<Item = String>) -> Vec<String> {
    [first.to_owned()].into_iter().chain(rest).collect()
}

fn table(title: &str, head: Vec<String>, lines: impl Iterator<Item = Vec<String>>) -> String {
    format!("{title}\n{}", aligned(&Vec::from_iter([head].into_iter().chain(lines)), 1))
}

/// Writes one table for all measures, or with two varied parameters, one for each.
fn of_means(means: &Means, measures: &[usize], plan: &Plan, factory: &RunFactory) -> String {
    let cell = |point, measure| means.get(point, measure).map(|estimate| estimate.to_string()).unwrap_or_default();
    let (seeds, title) = (&plan.sweep.seeds, |what: &str| title(what, means.runs, plan.sweep.seeds.at(0)));
    let ([(down, ys), (across, xs)], false) = (&means.axes[..], means.is_sample) else {
        let head = row("", measures.iter().map(|&measure| means.measures[measure].clone()));
        let line = |point: usize| {
            row(
                &factory.values_in_words(point as u64 * seeds.count()),
                measures.iter().map(|&measure| cell(point, measure)),
            )
        };
        return table(&title(""), head, spread(means.points.len(), TABLE_ROWS).map(line));
    };
    let columns = spread(xs.len(), TABLE_COLUMNS);
    let table_of = |&measure: &usize| {
        let head = row(&format!("{down} \\ {across}"), columns.clone().map(|x| spelled(&xs[x], "+")));
        let line = |y: usize| row(&spelled(&ys[y], "+"), columns.clone().map(|x| cell(y * xs.len() + x, measure)));
        table(&title(&format!(" of {}", means.measures[measure])), head, spread(ys.len(), TABLE_ROWS).map(line))
    };
    Vec::from_iter(measures.iter().map(table_of)).join("\n\n")
}

fn of_influences(means: &Means, measures: &[usize]) -> String {
    let table_of = |&measure: &usize| {
        let line = |&Influence { axis, share, trend }: &Influence| {
            vec![means.axes[axis].0.clone(), format!("{:.0}%", 100.0 * share), trend.to_owned()]
        };
        let title = format!(
            "What matters to {}: the share of its variance that each explains by itself",
            means.measures[measure]
        );
        format!("{title}\n{}", aligned(&Vec::from_iter(means.influences[measure].iter().map(line)), 1))
    };
    Vec::from_iter(measures.iter().map(table_of)).join("\n\n")
}

/// Says how many seeds the table rests on. A sweep that was stopped has fewer for some combinations.
fn title(what: &str, runs: (u64, u64), first_seed: u64) -> String {
    match runs {
        (_, ..=1) => format!("Values{what} with seed {first_seed}"),
        (fewest, most) if fewest == most => format!("Means{what} over {most} seeds, with 95% intervals"),
        (fewest, most) => format!("Means{what} over {fewest} to {most} seeds, with 95% intervals"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_title_counts_the_seeds_that_were_played() {
        assert_eq!(title("", (1, 1), 21), "Values with seed 21");
        assert!(title("", (19, 19), 1).starts_with("Means over 19 seeds, with"));
        assert!(title("", (19, 20), 1).starts_with("Means over 19 to 20 seeds, with"));
    }
}
