//! `biotope sweep`

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::value_parser;

use super::files::{check_outputs, has_extension, write};
use super::source::{Flags, assignment};
use super::study::{Progress, Shift, Where, aligned, show};
use crate::lab::{Means, Plan, Player, Sweep, Tally, plot, spelled};
use crate::limits::LIMITS;
use crate::refusal::{Code, find};

/// A longer or wider table shows evenly spaced values.
const TABLE_ROWS: usize = 24;
const TABLE_COLUMNS: usize = 6;

#[derive(clap::Args)]
#[group(id = "sweep")]
pub struct Args {
    #[command(flatten)]
    source: Flags,
    /// Go through these values: A,B,C or FROM:TO:STEP. Join a list's items with +
    #[arg(long, value_name = "NAME=VALUES", value_parser = assignment)]
    vary: Vec<(String, String)>,
    /// Run each combination with the seeds 1 to N
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    seeds: u64,
    /// How many ticks each run takes at most
    #[arg(long, value_name = "N")]
    ticks: u64,
    /// Stop a run early when this holds, as in wolves=0 or 'cells<100'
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
    place: Where,
}

pub fn main(args: &Args) -> Result<()> {
    check_outputs(args.out.iter().chain(&args.plot))?;
    let (source, notes) = args.source.read()?;
    let Args { seeds, ticks, every, .. } = *args;
    let sweep = Sweep { source, vary: args.vary.clone(), seeds, ticks, until: args.until.clone(), every };
    let threads = args.place.threads()?;
    let (plan, more_notes) = threads.0.install(|| sweep.check(|_| Ok(())))?;
    let measures = check_summary(args, &plan)?;
    notes.iter().chain(&more_notes).for_each(|note| eprintln!("note: {note}"));

    let tally = play(args, &plan, &args.place.begin(threads)?)?;
    tally.notes().iter().for_each(|note| eprintln!("note: {note}"));
    let player = plan.sweep.open()?;
    if let Some(means) = tally.means(&plan, &player).filter(|_| tally.runs > 0) {
        let measures = if measures.is_empty() { &means.featured } else { &measures };
        args.plot.iter().try_for_each(|path| write(path, plot(&means, measures).as_bytes()))?;
        show(&table(&means, measures, &player, seeds), args.out.is_none())?;
    }
    ensure!(tally.runs == plan.runs, "stopped after {} of {} runs. Their rows are whole", tally.runs, plan.runs);
    Ok(())
}

/// Returns the places of the measures that are asked for.
fn check_summary(args: &Args, plan: &Plan) -> Result<Vec<usize>> {
    if let Some(path) = &args.plot {
        ensure!(has_extension(path, "svg"), "a plot is SVG, so its name must end in .svg");
        ensure!(matches!(args.vary.len(), 1 | 2), "--plot needs one or two --vary, not {}", args.vary.len());
        ensure!(
            plan.has_means(),
            "--plot takes at most {} combinations, and fewer with many stats",
            LIMITS.plotted_points
        );
    }
    Ok(args.measure.iter().map(|name| find("measure", name.trim(), &plan.measures())).collect::<Result<_, _>>()?)
}

/// Each run's rows are one write, so whatever ends the process leaves whole rows.
fn play(args: &Args, plan: &Plan, shift: &Shift) -> Result<Tally> {
    let name = args.out.as_ref().map_or("the rows".to_owned(), |path| path.display().to_string());
    let mut out: Box<dyn Write + Send> = match &args.out {
        Some(path) => Box::new(File::create(path).with_context(|| format!("cannot write {name}"))?),
        None => Box::new(io::stdout()),
    };
    let mut put = |rows: &str| {
        out.write_all(rows.as_bytes()).map_err(|why| Code::StorageFailed.because(format!("cannot write {name}: {why}")))
    };
    put(&plan.header())?;
    let (mut tally, mut progress) = (Tally::default(), Progress::new(plan.runs, "runs"));
    // The bar would be drawn through the rows.
    let has_bar = args.out.is_some() || !io::IsTerminal::is_terminal(&io::stdout());
    let played = shift.crew.play(plan, 0, &shift.stop, &mut |run| {
        put(&run.rows)?;
        tally.add(plan, &run);
        has_bar.then(|| progress.show(tally.runs));
        Ok(())
    });
    played.with_context(|| format!("stopped after {} of {} runs", tally.runs, plan.runs))?;
    Ok(tally)
}

/// At most so many places below `count`, with the first and the last.
fn spread(count: usize, most: usize) -> impl Iterator<Item = usize> + Clone {
    (0..count.min(most)).map(move |step| if count <= most { step } else { step * (count - 1) / (most - 1) })
}

fn table(means: &Means, measures: &[usize], player: &Player, seeds: u64) -> String {
    let cell = |point, measure| means.get(point, measure).map(|estimate| estimate.to_string()).unwrap_or_default();
    let row = |first: String, rest: Vec<String>| [vec![first], rest].concat();
    let (what, rows) = if let [(down, ys), (across, xs)] = &means.axes[..] {
        let columns = spread(xs.len(), TABLE_COLUMNS);
        let head = row(format!("{down} \\ {across}"), columns.clone().map(|x| spelled(&xs[x], "+")).collect());
        let line = |y: usize| {
            row(spelled(&ys[y], "+"), columns.clone().map(|x| cell(y * xs.len() + x, measures[0])).collect())
        };
        (format!(" of {}", means.measures[measures[0]]), [vec![head], spread(ys.len(), TABLE_ROWS).map(line).collect()])
    } else {
        let head = row(String::new(), measures.iter().map(|&measure| means.measures[measure].clone()).collect());
        let line = |point: usize| {
            row(
                player.values_in_words(point as u64 * seeds),
                measures.iter().map(|&measure| cell(point, measure)).collect(),
            )
        };
        (String::new(), [vec![head], spread(means.points.len(), TABLE_ROWS).map(line).collect()])
    };
    let title = if seeds > 1 {
        format!("Means{what} over {seeds} seeds, with 95% intervals")
    } else {
        format!("Values{what} with seed 1")
    };
    format!("{title}\n{}", aligned(&rows.concat(), 1))
}
