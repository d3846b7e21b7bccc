//! `biotope run`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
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
use crate::formats::trace::TraceWriter;
use crate::formats::{agents, rule, snapshot};
use crate::lab::{Started, Starter};
use crate::limits::LIMITS;
use crate::live::{Playback, Summary};
use crate::printable::printable;
use crate::sim::{Event, EventLog, Notes, Params, Position};

/// How long a run goes between writing its stats and moving its progress bar.
const BATCH: Duration = Duration::from_millis(20);

// The arguments of `biotope run`.
#[derive(clap::Args)]
#[group(id = "run_args")]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// Equal seeds give equal runs [default: a new one]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..LIMITS.exact_number))]
    seed: Option<u64>,
    /// Which run of a study file to play again
    #[arg(long, value_name = "N", conflicts_with = "seed")]
    run: Option<u64>,
    /// How many ticks to run [default: 0, or as in the study]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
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
    /// Write a row for each agent, at the ticks that --stats has
    #[arg(long, value_name = "FILE.csv")]
    trace: Option<PathBuf>,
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
        let start = self.source.start_file().filter(|_| self.run.is_none());
        let saves =
            self.save.iter().map(move |path| Output::whole(path).replacing(start.filter(|_| !is_picture(path))));
        let parts = self.save_rule.iter().chain(&self.save_agents).map(|path| Output::whole(path));
        saves.chain(parts).chain(self.stats.iter().chain(&self.trace).map(|path| Output::of_rows(path)))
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

/// A world at its start, with how far it is to go.
struct Start {
    starter: Starter,
    engine: Engine,
    goal: Goal,
    notes: Notes,
}

/// Starts the source, or one run of a study file.
fn start(args: &Args) -> Result<Start> {
    let (source, mut notes) = args.source.read()?;
    let study = args.source.study_in(&source, &mut notes)?;
    let (Started { engine, notes: assumed }, starter) = match (&study, args.run) {
        (None, None) => source.open().and_then(|starter| Ok((starter.start(args.seed, &Params::new())?, starter)))?,
        (None, Some(_)) => bail!("--run picks a run of a study file, and the source is none"),
        (Some(study), run) => {
            let factory = study.open()?;
            let runs = factory.combinations().saturating_mul(study.seeds.count());
            let run = run.filter(|run| (1..=runs).contains(run));
            let run =
                run.with_context(|| format!("say with --run which of the study's runs to play, from 1 to {runs}"))?;
            (factory.start(run - 1)?, factory.starter)
        }
    };
    notes.extend(assumed);
    let own = study.as_ref().map(|study| study.goal(&engine)).transpose()?.unwrap_or(Goal::ticks(0));
    let every = args.every.or(own.every).or(args.stats.iter().chain(&args.trace).next().and(Some(1)));
    let mut goal = engine.goal(args.ticks.unwrap_or(own.ticks_left), args.until.as_deref(), every)?;
    if args.until.is_some() && goal.ticks_left == 0 {
        notes.push("No tick was run: --until needs --ticks as its upper bound.".to_owned());
    }
    goal.until = goal.until.or(own.until);
    Ok(Start { starter, engine, goal, notes })
}

pub fn main(args: &Args) -> Result<()> {
    let Start { starter, mut engine, goal, mut notes } = start(args)?;
    check_outputs(args, &engine)?;
    tell_notes(&notes);

    let is_filmed = args.save.iter().any(|path| has_extension(path, "gif"));
    let mut animation = is_filmed.then(|| engine.scene(USUAL_SIDE)).map(Animation::new);
    engine.log = (args.debug || args.trace.is_some()).then(|| {
        let mut log = EventLog::new(None, if args.debug { usize::MAX } else { 0 });
        log.births = args.trace.as_ref().map(|_| Vec::new());
        log
    });
    let interrupt = args.outputs().next().map(|_| Interrupt::listen()).transpose()?;
    let stop = interrupt.as_ref().map(|interrupt| interrupt.stop.clone()).unwrap_or_default();
    let play_and_save = |stats: &mut dyn Write, trace: &mut dyn Write| {
        let recorder = Recorder::new(&engine, args.stats.as_ref().map(|_| stats), args.trace.as_ref().map(|_| trace))?;
        let stopped = play(&mut engine, goal, args, animation.as_mut(), recorder, &stop)?;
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
    };
    let stopped = write_rows(args.stats.as_deref(), io::sink(), |stats| {
        write_rows(args.trace.as_deref(), io::sink(), |trace| play_and_save(stats, trace))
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

/// The writers of what a run leaves at each look: its stats, and its agents.
struct Recorder<'a> {
    stats: Option<StatsWriter<&'a mut dyn Write>>,
    trace: Option<TraceWriter<&'a mut dyn Write>>,
}

impl<'a> Recorder<'a> {
    fn new<'s: 'a, 't: 'a>(
        engine: &Engine,
        stats: Option<&'a mut (dyn Write + 's)>,
        trace: Option<&'a mut (dyn Write + 't)>,
    ) -> Result<Self> {
        let world = engine.world();
        Ok(Self {
            stats: stats.map(|out| StatsWriter::new(out as &mut dyn Write, &world.stats())).transpose()?,
            trace: trace
                .map(|out| TraceWriter::new(out as &mut dyn Write, &world.description().attributes))
                .transpose()?,
        })
    }

    /// Writes the rows of stats so far. If there are any, the last is of the present tick, whose agents are written too.
    fn record(&mut self, engine: &mut Engine, rows: &mut Vec<f64>) -> Result<()> {
        self.stats.iter_mut().try_for_each(|stats| stats.write(rows))?;
        if let Some(trace) = self.trace.as_mut().filter(|_| !rows.is_empty()) {
            let births = engine.log.as_mut().and_then(|log| log.births.replace(Vec::new()));
            trace.write(engine.tick(), &engine.agents()?, births.unwrap_or_default())?;
        }
        rows.clear();
        Ok(())
    }
}

fn play(
    engine: &mut Engine,
    mut goal: Goal,
    args: &Args,
    mut animation: Option<&mut Animation>,
    mut recorder: Recorder,
    stop: &CancellationToken,
) -> Result<Stopped> {
    let (mut rows, has_rows) = (Vec::new(), args.stats.is_some() || args.trace.is_some());
    engine.row(&mut rows);
    recorder.record(engine, &mut rows)?;

    let (first, ticks, every) = (engine.tick(), goal.ticks_left, goal.every.unwrap_or(1));
    let (mut progress, mut next_scene) = (Progress::new(ticks, "ticks"), 1);
    loop {
        // The goal is the next scene, the next tick whose agents are written, or else the end.
        let before = engine.tick() - first;
        let next_agents = args.trace.as_ref().map(|_| (before + 1).next_multiple_of(every));
        let stops = [Some(ticks), animation.is_some().then_some(next_scene), next_agents];
        goal.ticks_left = stops.into_iter().flatten().min().unwrap_or(ticks) - before;
        let stopped = engine.advance(&mut goal, BATCH, has_rows.then_some(&mut rows))?;
        let done = engine.tick() - first;
        let end = stopped.filter(|&why| why != Stopped::Ticks || done == ticks);
        if let Some(animation) = animation.as_mut().filter(|_| done == next_scene || end.is_some() && done > 0) {
            animation.add(engine.scene(USUAL_SIDE));
            next_scene = done + animation.spacing;
        }
        tell(engine, args.json || args.writes_to_standard_output())?;
        tell_logs(&mut engine.reports);
        if end.is_some() && !done.is_multiple_of(every) {
            engine.row(&mut rows);
        }
        recorder.record(engine, &mut rows)?;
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
            None if has_extension(path, "gif") => {
                animation.map(|film| film.gif(USUAL_SIDE, Theme::Dark)).unwrap_or_default()
            }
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
