//! `biotope run`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use tokio_util::sync::CancellationToken;

use crate::cli::args::source::SourceArgs;
use crate::cli::io::draft::{OutputFile, write_rows};
use crate::cli::io::files::{has_extension, is_dash};
use crate::cli::io::interrupt::Interrupt;
use crate::cli::io::outputs::{self, Output};
use crate::cli::io::progress::Progress;
use crate::cli::io::scripts::tell_logs;
use crate::cli::io::terminal::{print, show, stat_lines, tell_notes, unless_cut_off};
use crate::engine::{Engine, Goal, Stopped};
use crate::formats::grid::{GridFormat, SavedCells};
use crate::formats::picture::{Animation, Theme, USUAL_SIDE};
use crate::formats::stats::StatsWriter;
use crate::formats::{agents, rule, snapshot};
use crate::lab::Started;
use crate::limits::LIMITS;
use crate::live::{Playback, Summary};
use crate::printable::printable;
use crate::sim::{Event, EventLog, Params, Position};

/// How long a run goes between writing its stats and moving its progress bar.
const BATCH: Duration = Duration::from_millis(20);

// The arguments of `biotope run`.
#[derive(clap::Args)]
#[group(id = "run")]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// Equal seeds give equal runs [default: a new one]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..LIMITS.exact_number))]
    seed: Option<u64>,
    /// How many ticks to run
    #[arg(long, value_name = "N", default_value_t = 0)]
    ticks: u64,
    /// Stop early when this holds, as in 'cells<100' or 'sheep=0 or wolves=0'
    #[arg(long, value_name = "CONDITION")]
    until: Option<String>,
    /// Look only at every Nth tick, for --stats and --until. On the plane that lets the run leap
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    every: Option<u64>,
    /// Print the summary as JSON, as REST gives it
    #[arg(long)]
    json: bool,
    /// Write the stats of every tick
    #[arg(long, value_name = "FILE.csv")]
    stats: Option<PathBuf>,
    /// Save the grid (.csv, .rle, .cells, .mc), a snapshot (.json), a picture (.png) or the whole run (.gif)
    #[arg(long, value_name = "FILE", value_parser = savable)]
    save: Vec<PathBuf>,
    /// Save Life's rule
    #[arg(long, value_name = "FILE")]
    save_rule: Option<PathBuf>,
    /// Save the agents at the end, as CSV or .json
    #[arg(long, value_name = "FILE")]
    save_agents: Option<PathBuf>,
    /// List every move, fight, meal, sleep, birth and death. With --json, on standard error
    #[arg(long)]
    debug: bool,
}

impl Args {
    fn writes_to_standard_output(&self) -> bool {
        self.outputs().any(|output| output.is_standard_output())
    }

    /// Returns the files that the run writes. Only a saved snapshot or grid may replace the one that it started from.
    fn outputs(&self) -> impl Iterator<Item = Output<'_>> {
        let is_picture = |path: &Path| has_extension(path, "png") || has_extension(path, "gif");
        let start = self.source.start_file();
        let saves =
            self.save.iter().map(move |path| Output::whole(path).replacing(start.filter(|_| !is_picture(path))));
        let parts = self.save_rule.iter().chain(&self.save_agents).map(|path| Output::whole(path));
        saves.chain(parts).chain(self.stats.as_deref().map(Output::of_rows))
    }
}

fn savable(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_known =
        grid_format(&path).is_some() || ["json", "png", "gif"].iter().any(|known| has_extension(&path, known));
    let advice =
        "the extension picks the format: .csv, .rle, .cells or .mc for the grid, .json for a snapshot, .png or .gif";
    is_known.then_some(path).ok_or(advice)
}

fn grid_format(path: &Path) -> Option<GridFormat> {
    let formats =
        [("csv", GridFormat::Csv), ("rle", GridFormat::Rle), ("cells", GridFormat::Cells), ("mc", GridFormat::Mc)];
    let named = formats.into_iter().find(|(extension, _)| has_extension(path, extension));
    named.map(|(_, format)| format).or(is_dash(path).then_some(GridFormat::Csv))
}

pub fn main(args: &Args) -> Result<()> {
    let (source, mut notes) = args.source.read()?;
    let starter = source.open()?;
    let Started { mut engine, notes: assumed } = starter.start(args.seed, &Params::new())?;
    notes.extend(assumed);
    let goal = engine.goal(args.ticks, args.until.as_deref(), args.every.or(args.stats.as_ref().and(Some(1))))?;
    if args.until.is_some() && args.ticks == 0 {
        notes.push("No tick was run: --until needs --ticks as its upper bound.".to_owned());
    }
    check_outputs(args, &engine)?;
    tell_notes(&notes);

    let is_filmed = args.save.iter().any(|path| has_extension(path, "gif"));
    let mut animation = is_filmed.then(|| engine.scene(USUAL_SIDE)).map(Animation::new);
    engine.log = args.debug.then(|| EventLog::new(None, usize::MAX));
    let interrupt = args.outputs().next().map(|_| Interrupt::listen()).transpose()?;
    let stop = interrupt.as_ref().map(|interrupt| interrupt.stop.clone()).unwrap_or_default();
    let stopped = write_rows(args.stats.as_deref(), io::sink(), |stats| {
        let stopped = play(&mut engine, goal, args, animation.as_mut(), stats, &stop)?;
        if let Some(failure) = &engine.failure {
            bail!("{}: {}", starter.file_name(), printable(&failure.to_string()));
        }
        let troubles = Vec::from_iter(engine.take_note().into_iter().chain(troubles(&engine)));
        tell_notes(&troubles);
        notes.extend(troubles);
        // All are written before any is replaced.
        let drafts = draft_saves(args, &engine, animation.as_ref())?;
        check_not_stopped(&stop, &engine)?;
        drafts.into_iter().try_for_each(OutputFile::publish)?;
        Ok(stopped)
    })?;

    let summary = Summary::of(starter.name(), &engine, Playback::default());
    let summary = Summary { hash: Some(engine.hash()?), notes, stopped: Some(stopped), ..summary };
    let text = if args.json { printable(&serde_json::to_string(&summary)?) } else { in_words(&summary) };
    show(&text, args.writes_to_standard_output())
}

fn check_outputs(args: &Args, engine: &Engine) -> Result<()> {
    if args.save_rule.is_some() {
        engine.world().rules()?;
    }
    for format in args.save.iter().filter_map(|path| grid_format(path)) {
        let (world, one_cell) = (engine.world(), (1, 1));
        // Only plaintext depends on the cells, and a plane may yet shrink.
        let cells = match format == GridFormat::Cells && !world.is_endless() {
            true => SavedCells::of(world),
            false => SavedCells::of_part(world, Position::default(), one_cell)?,
        };
        cells.write(format)?;
    }
    outputs::check_outputs(args.outputs(), &args.source.inputs())
}

fn check_not_stopped(stop: &CancellationToken, engine: &Engine) -> Result<()> {
    ensure!(!stop.is_cancelled(), "stopped at tick {}, and saved nothing", engine.tick());
    Ok(())
}

fn play(
    engine: &mut Engine,
    mut goal: Goal,
    args: &Args,
    mut animation: Option<&mut Animation>,
    stats_file: &mut dyn Write,
    stop: &CancellationToken,
) -> Result<Stopped> {
    let mut stats = args.stats.as_ref().map(|_| StatsWriter::new(stats_file, &engine.world().stats())).transpose()?;
    let mut rows = Vec::new();
    engine.row(&mut rows);

    let (first, ticks) = (engine.tick(), std::mem::take(&mut goal.ticks_left));
    let mut progress = Progress::new(ticks, "ticks");
    loop {
        // The goal is the next scene, or else the end.
        if goal.ticks_left == 0 {
            goal.ticks_left =
                (ticks - (engine.tick() - first)).min(animation.as_ref().map_or(u64::MAX, |one| one.spacing));
        }
        let stopped = engine.advance(&mut goal, BATCH, stats.is_some().then_some(&mut rows))?;
        let done = engine.tick() - first;
        if let Some(animation) = animation.as_mut().filter(|_| stopped.is_some() && done > 0) {
            animation.add(engine.scene(USUAL_SIDE));
        }
        tell(engine, args.json || args.writes_to_standard_output())?;
        tell_logs(&mut engine.reports);
        let end = stopped.filter(|&why| why != Stopped::Ticks || done == ticks);
        if let Some(stats) = &mut stats {
            if end.is_some() && !done.is_multiple_of(args.every.unwrap_or(1)) {
                engine.row(&mut rows);
            }
            stats.write(&rows)?;
            rows.clear();
        }
        check_not_stopped(stop, engine)?;
        if let Some(stopped) = end {
            return Ok(stopped);
        }
        if !args.debug {
            progress.show(done);
        }
    }
}

/// Lists what went wrong in users' species.
fn troubles(engine: &Engine) -> Vec<String> {
    let errors = engine.reports.iter().flat_map(|(species, report)| {
        report.errors.iter().map(move |error| format!("{species}, {} times: {}", error.count, error.mistake))
    });
    let benched = engine.world().roster().unwrap_or_default().into_iter();
    errors
        .chain(benched.filter_map(|member| Some(format!("{} is benched: {}", member.name, member.benched?))))
        .collect()
}

/// Prints the events so far, if any are kept.
fn tell(engine: &mut Engine, is_aside: bool) -> std::io::Result<()> {
    let Some(log) = engine.log.as_mut().filter(|log| !log.events.is_empty()) else { return Ok(()) };
    let line = |Event { tick, who, what, .. }| {
        printable(&format!("tick {tick}: {} #{} at {} {what}", who.species, who.id, who.at))
    };
    let text = Vec::from_iter(log.events.drain(..).map(line)).join("\n");
    if is_aside { unless_cut_off(writeln!(std::io::stderr(), "{text}")) } else { print(&text) }
}

/// Writes what is to be saved, but not yet under its real names.
fn draft_saves(args: &Args, engine: &Engine, animation: Option<&Animation>) -> Result<Vec<OutputFile>> {
    let mut drafts = Vec::new();
    for path in &args.save {
        let bytes = match grid_format(path) {
            Some(format) => SavedCells::of(engine.world()).write(format)?,
            None if has_extension(path, "png") => engine.scene(USUAL_SIDE).png(USUAL_SIDE, Theme::Dark),
            None if has_extension(path, "gif") => animation.map(Animation::gif).unwrap_or_default(),
            None => snapshot::write(&engine.save()?)?,
        };
        drafts.push(OutputFile::holding(path, &bytes)?);
    }
    if let Some(path) = &args.save_rule {
        drafts.push(OutputFile::holding(path, &rule::write_csv(&engine.world().rules()?))?);
    }
    if let Some(path) = &args.save_agents {
        let bytes = match has_extension(path, "json") {
            true => agents::write_json(&engine.agents()?),
            false => agents::write_csv(&engine.agents()?, &engine.world().description().attributes),
        };
        drafts.push(OutputFile::holding(path, &bytes)?);
    }
    Ok(drafts)
}

fn in_words(summary: &Summary) -> String {
    let Summary { name, tick, seed, stats, .. } = summary;
    let why = match summary.stopped {
        Some(Stopped::Until) => ", where the condition held",
        Some(Stopped::Model) => ", where the model stopped",
        _ => "",
    };
    let hash = summary.hash.as_deref().unwrap_or_default();
    format!("{} at tick {tick}{why} (seed {seed}, hash {hash}){}", printable(name), stat_lines(stats))
}
