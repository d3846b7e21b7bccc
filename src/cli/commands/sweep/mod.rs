//! `biotope sweep`

mod tables;

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::value_parser;

use crate::cli::args::executor::{Execution, ExecutorArgs};
use crate::cli::args::source::{SourceArgs, assignment};
use crate::cli::io::draft::write_rows;
use crate::cli::io::files::{has_extension, is_dash, write};
use crate::cli::io::outputs::{Output, check_outputs};
use crate::cli::io::progress::Progress;
use crate::cli::io::study::{StudyOutput, study_path};
use crate::cli::io::terminal::{show, tell_notes};
use crate::lab::{Figure, FigureFormat, Means, Plan, RunFactory, Sampling, Seeds, Series, Sweep, Tally, is_over_time};
use crate::limits::LIMITS;
use crate::refusal::{Code, find};
use crate::sim::Notes;

// The arguments of `biotope sweep`.
#[derive(clap::Args)]
#[group(id = "sweep")]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// Go through these values: A,B,C or FROM:TO:STEP, and in a sample also FROM:TO. Join a list's items with +
    #[arg(long, value_name = "NAME=VALUES", value_parser = assignment)]
    vary: Vec<(String, String)>,
    /// Play a sample of the combinations, in place of all
    #[arg(long, value_name = "KIND", requires = "points")]
    sample: Option<Sampling>,
    /// How many combinations the sample has
    #[arg(long, value_name = "N")]
    points: Option<u64>,
    /// Run each combination with the seeds 1 to N, or FROM:TO [default: 1]
    #[arg(long, value_name = "N|FROM:TO")]
    seeds: Option<Seeds>,
    /// How many ticks each run takes at most. Only a study file has its own
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Stop a run early when this holds, as in 'cells<100' or 'sheep=0 or wolves=0'
    #[arg(long, value_name = "CONDITION")]
    until: Option<String>,
    /// Write a row every N ticks too, from the start on
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    every: Option<u64>,
    /// What the table and the plot show: stats, with --until also tick and lasted, and measures over time, which get
    /// columns: mean(STAT), sd(STAT), min(STAT), max(STAT), first(CONDITION)
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    measure: Vec<String>,
    /// Leave the first N ticks out of measures over time
    #[arg(long, value_name = "N")]
    after: Option<u64>,
    /// Write the rows here, and a study file beside them [default: standard output]
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
    /// Go on from the rows that are there: finish them, and add the seeds that they lack
    #[arg(long, requires = "out")]
    resume: bool,
    /// Draw the means, as .svg or .png: curves, heat maps, or for a sample what matters most
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Draw the stats over time, with bands across the seeds, as .svg or .png
    #[arg(long, value_name = "FILE", requires = "out")]
    plot_time: Option<PathBuf>,
    #[command(flatten)]
    executor: ExecutorArgs,
}

impl Args {
    fn prints_rows(&self) -> bool {
        self.out.as_deref().is_none_or(is_dash)
    }

    /// Returns the sweep that is asked for. With a study file, the flags that are given take the place of its own.
    fn sweep(&self) -> Result<(Sweep, Notes)> {
        let (source, mut notes) = self.source.read()?;
        let base = match (self.source.study_in(&source, &mut notes)?, self.ticks) {
            (Some(study), _) => study,
            (None, Some(ticks)) => Sweep::new(source, Seeds::first(1)?, ticks),
            (None, None) => {
                // A study file that is too damaged to be known as one must be named as the cause.
                source.open()?;
                bail!("say with --ticks how many ticks a run takes at most")
            }
        };
        let over_time = self.measure.iter().map(|name| name.trim().to_owned()).filter(|name| is_over_time(name));
        let new_measures = Vec::from_iter(over_time.filter(|name| !base.measures.contains(name)));
        let mut sweep = Sweep {
            vary: if self.vary.is_empty() { base.vary } else { self.vary.clone() },
            sample: self.sample.or(base.sample),
            points: self.points.or(base.points),
            seeds: self.seeds.clone().unwrap_or(base.seeds),
            ticks: self.ticks.unwrap_or(base.ticks),
            until: self.until.clone().or(base.until),
            every: self.every.or(base.every),
            measures: [base.measures, new_measures].concat(),
            after: self.after.or(base.after),
            source: base.source,
        };
        sweep.gather_rules(&self.source.rules.open()?)?;
        Ok((sweep, notes))
    }

    /// Returns where the study file goes, if there is one, after checking all outputs.
    fn check_outputs(&self) -> Result<Option<PathBuf>> {
        let of_rows = self.out.as_deref().map(Output::of_rows);
        check_outputs(of_rows, &self.source.inputs())?;
        let study = self.out.as_deref().map(study_path).transpose()?.flatten();
        ensure!(
            study.is_some() || !self.resume && self.plot_time.is_none(),
            "--resume and --plot-time need a file as --out"
        );
        let of_study = study.as_deref().map(|path| Output::of_rows(path).replacing(self.source.start_file()));
        let figures = self.plot.iter().chain(&self.plot_time).map(|path| Output::whole(path));
        check_outputs(of_rows.into_iter().chain(of_study).chain(figures), &self.source.inputs())?;
        Ok(study)
    }
}

pub fn main(args: &Args) -> Result<()> {
    let study_path = args.check_outputs()?;
    let (sweep, notes) = args.sweep()?;
    let threads = args.executor.threads()?;
    let (mut plan, more_notes) = threads.0.install(|| sweep.check(|_| Ok(())))?;
    let shown = Shown::check(args, &plan)?;
    tell_notes(notes.iter().chain(&more_notes));

    let execution = args.executor.begin(threads)?;
    let Some((out, study_path)) = args.out.as_deref().zip(study_path) else {
        let all = |rows: &mut (dyn Write + Send)| play(args, &plan, Tally::default(), &execution, rows, &shown);
        return shown.draw_means(args, write_rows(args.out.as_deref(), io::stdout(), all)?);
    };
    let resumed =
        args.resume.then(|| StudyOutput::resume(out, &study_path, &mut plan, args.seeds.as_ref())).transpose()?;
    let (mut output, tally) = match resumed.flatten() {
        Some(resumed) => resumed,
        None => (StudyOutput::begin(out, &study_path, &mut plan)?, Tally::default()),
    };
    tell_notes(args.resume.then(|| format!("{} of the {} runs are there already.", tally.runs, plan.runs)));
    let played = output.rows.add_rows(|rows| play(args, &plan, tally, &execution, rows, &shown));
    let means = played.map_err(|why| anyhow::anyhow!("{why}, and --resume goes on from them"))?;
    output.finish(&plan)?;
    shown.draw_means(args, means)?;
    shown.draw_series(args, &plan, out)
}

/// What the table and the figures show.
struct Shown {
    /// Places among the plan's measures, and among its stats for a figure over time.
    measures: Vec<usize>,
    stats: Vec<usize>,
}

fn format_of(path: &Path) -> Result<FigureFormat> {
    let formats = [("svg", FigureFormat::Svg), ("png", FigureFormat::Png)];
    let format = formats.into_iter().find(|(extension, _)| has_extension(path, extension));
    format.map(|(_, format)| format).context("a figure's name must end in .svg or .png")
}

impl Shown {
    /// Finds what is asked for, and refuses a figure that could not be drawn at the end.
    fn check(args: &Args, plan: &Plan) -> Result<Self> {
        let (factory, names) = (plan.sweep.open()?, plan.measures());
        let empty = Tally::default().means(plan, &factory);
        let mut measures: Vec<usize> =
            args.measure.iter().map(|name| find("measure", name.trim(), &names)).collect::<Result<_, _>>()?;
        if measures.is_empty() {
            measures.extend(empty.iter().flat_map(|means| &means.featured));
        }
        let shown = Self { stats: plan.stats_behind(&measures), measures };
        if let Some(path) = &args.plot {
            let most = LIMITS.plotted_points;
            let empty = empty
                .with_context(|| format!("--plot takes at most {most} combinations, and fewer with many stats"))?;
            format_of(path).and(Ok(Figure::Means(&empty, &shown.measures).check()?))?;
        }
        if let Some(path) = &args.plot_time {
            format_of(path).and(Ok(Figure::Series(&shown.series(plan, &factory, io::empty())?).check()?))?;
        }
        Ok(shown)
    }

    fn series(&self, plan: &Plan, factory: &RunFactory, rows: impl io::Read) -> Result<Series> {
        Ok(Series::read(plan, factory, &self.stats, rows)?)
    }

    fn draw_means(&self, args: &Args, means: Option<Means>) -> Result<()> {
        let Some((path, means)) = args.plot.as_ref().zip(means) else { return Ok(()) };
        write(path, &Figure::Means(&means, &self.measures).draw(format_of(path)?)?)
    }

    fn draw_series(&self, args: &Args, plan: &Plan, out: &Path) -> Result<()> {
        let Some(path) = &args.plot_time else { return Ok(()) };
        let series = self.series(plan, &plan.sweep.open()?, File::open(out)?)?;
        write(path, &Figure::Series(&series).draw(format_of(path)?)?)
    }
}

/// Plays the runs that the tally lacks, writes their rows, and shows the table. It fails unless all are played.
///
/// Each run's rows are one write, so whatever ends the process leaves whole rows.
fn play(
    args: &Args,
    plan: &Plan,
    mut tally: Tally,
    execution: &Execution,
    out: &mut (dyn Write + Send),
    shown: &Shown,
) -> Result<Option<Means>> {
    let mut put = |rows: &str| {
        let written = out.write_all(rows.as_bytes()).and_then(|()| out.flush());
        written.map_err(|why| Code::StorageFailed.because(why.to_string()))
    };
    if tally.runs == 0 {
        put(&plan.header())?;
    }
    let mut progress = Progress::new(plan.runs, "runs");
    // The bar would be drawn through the rows.
    let has_bar = !args.prints_rows() || !io::IsTerminal::is_terminal(&io::stdout());
    let played = execution.executor.play(plan, tally.runs, &execution.interrupt.stop, &mut |run| {
        put(&run.rows)?;
        tally.add_next(plan, &run);
        has_bar.then(|| progress.show(tally.runs));
        Ok(())
    });
    drop(progress);
    let stopped = format!("stopped after {} of {} runs", tally.runs, plan.runs);
    played.context(stopped.clone())?;
    tell_notes(tally.notes());
    let factory = plan.sweep.open()?;
    let means = tally.means(plan, &factory).filter(|_| tally.runs > 0);
    if let Some(means) = &means {
        show(&tables::of(means, &shown.measures, plan, &factory), args.prints_rows())?;
    }
    ensure!(tally.runs == plan.runs, stopped);
    Ok(means)
}
