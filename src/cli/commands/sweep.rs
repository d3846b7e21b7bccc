//! `biotope sweep`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::value_parser;

use crate::cli::args::executor::{Execution, ExecutorArgs};
use crate::cli::args::source::{SourceArgs, assignment};
use crate::cli::io::draft::write_rows;
use crate::cli::io::files::{has_extension, is_dash, write};
use crate::cli::io::outputs::{Output, check_outputs};
use crate::cli::io::progress::Progress;
use crate::cli::io::terminal::{aligned, show, tell_notes};
use crate::lab::{Means, Plan, RunFactory, Sweep, Tally, plot, spelled};
use crate::limits::LIMITS;
use crate::refusal::{Code, find};

/// A longer or wider table shows evenly spaced values.
const TABLE_ROWS: usize = 24;
const TABLE_COLUMNS: usize = 6;

// The arguments of `biotope sweep`.
#[derive(clap::Args)]
#[group(id = "sweep")]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// Go through these values: A,B,C or FROM:TO:STEP. Join a list's items with +
    #[arg(long, value_name = "NAME=VALUES", value_parser = assignment)]
    vary: Vec<(String, String)>,
    /// Run each combination with the seeds 1 to N
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    seeds: u64,
    /// How many ticks each run takes at most
    #[arg(long, value_name = "N")]
    ticks: u64,
    /// Stop a run early when this holds, as in 'cells<100' or 'sheep=0 or wolves=0'
    #[arg(long, value_name = "CONDITION")]
    until: Option<String>,
    /// Write a row every N ticks too, from the start on
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    every: Option<u64>,
    /// Write the rows here [default: standard output]
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
    /// Draw the means: curves for one varied parameter, a heat map for two
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// What the table and the plot show: stats, and with --until also tick and lasted
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    measure: Vec<String>,
    #[command(flatten)]
    executor: ExecutorArgs,
}

impl Args {
    fn prints_rows(&self) -> bool {
        self.out.as_deref().is_none_or(is_dash)
    }
}

pub fn main(args: &Args) -> Result<()> {
    let outputs = [args.out.as_deref().map(Output::of_rows), args.plot.as_deref().map(Output::whole)];
    check_outputs(outputs.into_iter().flatten(), &args.source.inputs())?;
    let (source, notes) = args.source.read()?;
    let Args { seeds, ticks, every, .. } = *args;
    let mut sweep = Sweep { source, vary: args.vary.clone(), seeds, ticks, until: args.until.clone(), every };
    sweep.gather_rules(&args.source.rules.open()?)?;
    let threads = args.executor.threads()?;
    let (plan, more_notes) = threads.0.install(|| sweep.check(|_| Ok(())))?;
    let measures = check_summary(args, &plan)?;
    tell_notes(notes.iter().chain(&more_notes));

    let (execution, factory) = (args.executor.begin(threads)?, plan.sweep.open()?);
    write_rows(args.out.as_deref(), io::stdout(), |out| {
        let tally = play(args, &plan, &execution, out)?;
        tell_notes(tally.notes());
        let is_whole = tally.runs == plan.runs;
        if let Some(means) = tally.means(&plan, &factory).filter(|_| tally.runs > 0) {
            let measures = if measures.is_empty() { &means.featured } else { &measures };
            show(&tables(&means, measures, &factory, seeds, tally.runs), args.prints_rows())?;
            if let Some(path) = args.plot.as_ref().filter(|_| is_whole) {
                write(path, plot(&means, measures).as_bytes())?;
            }
        }
        ensure!(is_whole, "stopped after {} of {} runs", tally.runs, plan.runs);
        Ok(())
    })
}

/// Returns the places of the measures that are asked for.
fn check_summary(args: &Args, plan: &Plan) -> Result<Vec<usize>> {
    if let Some(path) = &args.plot {
        ensure!(has_extension(path, "svg"), "a plot is SVG, so its name must end in .svg");
        ensure!(!plan.measures().is_empty(), "--plot needs a stat, and this model has none");
        ensure!(matches!(args.vary.len(), 1 | 2), "--plot needs one or two --vary, not {}", args.vary.len());
        ensure!(
            plan.has_means(),
            "--plot takes at most {} combinations, and fewer with many stats",
            LIMITS.plotted_points
        );
    }
    Ok(args.measure.iter().map(|name| find("measure", name.trim(), &plan.measures())).collect::<Result<_, _>>()?)
}

/// Plays the runs, and writes their rows. Each run's rows are one write, so whatever ends the process leaves whole
/// rows.
fn play(args: &Args, plan: &Plan, execution: &Execution, out: &mut (dyn Write + Send)) -> Result<Tally> {
    let mut put = |rows: &str| {
        let written = out.write_all(rows.as_bytes()).and_then(|()| out.flush());
        written.map_err(|why| Code::StorageFailed.because(why.to_string()))
    };
    put(&plan.header())?;
    let (mut tally, mut progress) = (Tally::default(), Progress::new(plan.runs, "runs"));
    // The bar would be drawn through the rows.
    let has_bar = !args.prints_rows() || !io::IsTerminal::is_terminal(&io::stdout());
    let played = execution.executor.play(plan, 0, &execution.interrupt.stop, &mut |run| {
        put(&run.rows)?;
        tally.add(plan, &run);
        has_bar.then(|| progress.show(tally.runs));
        Ok(())
    });
    played.with_context(|| format!("stopped after {} of {} runs", tally.runs, plan.runs))?;
    Ok(tally)
}

/// Returns at most `most` evenly spaced places below `count`, with the first and the last.
fn spread(count: usize, most: usize) -> impl Iterator<Item = usize> + Clone {
    (0..count.min(most)).map(move |step| if count <= most { step } else { step * (count - 1) / (most - 1) })
}

/// Writes one table for all measures, or with two varied parameters, one for each.
fn tables(means: &Means, measures: &[usize], factory: &RunFactory, seeds: u64, runs: u64) -> String {
    let cell = |point, measure| means.get(point, measure).map(|estimate| estimate.to_string()).unwrap_or_default();
    let row = |first: String, rest: Vec<String>| [vec![first], rest].concat();
    let table = |what: &str, head: Vec<String>, lines: Vec<Vec<String>>| {
        format!("{}\n{}", title(what, seeds, runs), aligned(&[vec![head], lines].concat(), 1))
    };
    let [(down, ys), (across, xs)] = &means.axes[..] else {
        let head = row(String::new(), measures.iter().map(|&measure| means.measures[measure].clone()).collect());
        let line = |point: usize| {
            let cells = measures.iter().map(|&measure| cell(point, measure));
            row(factory.values_in_words(point as u64 * seeds), cells.collect())
        };
        return table("", head, spread(means.points.len(), TABLE_ROWS).map(line).collect());
    };
    let columns = spread(xs.len(), TABLE_COLUMNS);
    let table_of = |&measure: &usize| {
        let head = row(format!("{down} \\ {across}"), columns.clone().map(|x| spelled(&xs[x], "+")).collect());
        let line =
            |y: usize| row(spelled(&ys[y], "+"), columns.clone().map(|x| cell(y * xs.len() + x, measure)).collect());
        table(&format!(" of {}", means.measures[measure]), head, spread(ys.len(), TABLE_ROWS).map(line).collect())
    };
    Vec::from_iter(measures.iter().map(table_of)).join("\n\n")
}

/// Says how many seeds the table rests on. A sweep that was stopped has fewer for its last combination.
fn title(what: &str, seeds: u64, runs: u64) -> String {
    match (seeds.min(runs), runs % seeds) {
        (1, _) => format!("Values{what} with seed 1"),
        (seeds, last) if last == 0 || last == seeds => format!("Means{what} over {seeds} seeds, with 95% intervals"),
        (seeds, last) => {
            format!("Means{what} over {seeds} seeds, but {last} for the last combination, with 95% intervals")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_title_counts_the_seeds_that_were_played() {
        assert_eq!(title("", 200, 1), "Values with seed 1");
        assert!(title("", 200, 19).starts_with("Means over 19 seeds, with"));
        assert!(title("", 200, 400).starts_with("Means over 200 seeds, with"));
        assert!(title("", 200, 419).starts_with("Means over 200 seeds, but 19 for the last"));
    }
}
