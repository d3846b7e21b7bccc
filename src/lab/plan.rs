//! What to run, checked whole before the first run.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::factory::RunFactory;
use super::measure::Measure;
use super::order::RunOrder;
use super::rule_folder::RuleFolder;
use super::sample::Sampling;
use super::seeds::Seeds;
use super::source::{Source, Started};
use super::sweep::MOST_FEATURED;
use crate::engine::{Engine, Goal, Stopped};
use crate::limits::LIMITS;
use crate::refusal::{Code, Refusal, Result};
use crate::sim::Notes;

/// A sweep as it is asked for: a source, the values to vary, and the seeds. Jobs store it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sweep {
    pub source: Source,
    /// Each parameter with its values, as they are typed. The first changes slowest, and the seed fastest.
    pub vary: Vec<(String, String)>,
    /// How to pick so many combinations, in place of all.
    pub sample: Option<Sampling>,
    pub points: Option<u64>,
    pub seeds: Seeds,
    pub ticks: u64,
    pub until: Option<String>,
    pub every: Option<u64>,
    /// Measures over time, as they are typed, and the ticks of warm-up that they leave out.
    #[serde(default)]
    pub measures: Vec<String>,
    pub after: Option<u64>,
}

/// A sweep that has been checked, so that every combination is known to start, unless a user's model errs. Jobs store it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Plan {
    pub sweep: Sweep,
    pub runs: u64,
    /// Every stat that any run has.
    pub stats: Vec<String>,
    /// The stats that tell most.
    pub headlines: Vec<String>,
    /// About how much memory the heaviest run takes.
    pub bytes: usize,
    pub counts_kills: bool,
    /// The parameters that the source sets, which have columns.
    #[serde(default)]
    pub set: Vec<String>,
    /// How many of the first seeds have their runs played by number, or `None` for all. See [`RunOrder`].
    pub settled: Option<u64>,
}

/// The result of one run.
#[derive(Serialize, Deserialize)]
pub struct Run {
    /// The run's rows, as CSV.
    pub rows: String,
    pub tick: u64,
    pub stopped: Stopped,
    /// The value at the run's end, for each of the plan's stats and then each measure over time.
    pub counts: Vec<Option<f64>>,
    /// How many of the second species the first has killed.
    pub kills: Vec<(String, String, u64)>,
    /// The first error of each user's species, and below, why each was benched.
    pub errors: BTreeMap<String, String>,
    pub benched: BTreeMap<String, String>,
    /// The mistake in a user's model that ended the run.
    pub mistake: Option<String>,
}

impl Run {
    /// Makes the result of a run that has ended so, with nothing else to tell.
    pub(super) fn new(tick: u64, stopped: Stopped) -> Self {
        let (rows, counts, kills, errors, benched, mistake) = Default::default();
        Self { rows, tick, stopped, counts, kills, errors, benched, mistake }
    }
}

fn refuse<T>(detail: String) -> Result<T> {
    Err(Code::BadParameter.because(detail))
}

impl Sweep {
    /// Takes from a folder the rule files that it goes through.
    pub fn gather_rules(&mut self, folder: &RuleFolder) -> Result<()> {
        let mut names = self.vary.iter().filter(|(name, _)| name == "rule").flat_map(|(_, rules)| rules.split(','));
        names.try_for_each(|name| self.source.gather_rule(name, folder))
    }

    /// Makes a sweep that varies and measures nothing.
    pub fn new(source: Source, seeds: Seeds, ticks: u64) -> Self {
        let (vary, sample, points, until, every, measures, after) = Default::default();
        Self { source, vary, sample, points, seeds, ticks, until, every, measures, after }
    }

    pub fn open(&self) -> Result<RunFactory> {
        RunFactory::new(self)
    }

    pub fn rows_per_run(&self) -> u64 {
        self.every.map_or(0, |every| self.ticks.div_ceil(every.max(1))).saturating_add(1)
    }

    fn count_runs(&self, factory: &RunFactory) -> Result<u64> {
        let (most_runs, most_rows) = (LIMITS.sweep_runs, LIMITS.rows_per_run);
        let runs = factory.combinations().saturating_mul(self.seeds.count());
        if self.every == Some(0) {
            refuse("The ticks between rows must be at least 1.".to_owned())
        } else if runs > most_runs {
            Err(Code::TooLarge.because(format!("A sweep has at most {most_runs} runs. Take fewer values or seeds.")))
        } else if self.rows_per_run() > most_rows + 1 {
            Err(Code::TooLarge.because(format!("A run has at most {most_rows} rows. Take more ticks between rows.")))
        } else {
            Ok(runs)
        }
    }

    /// Checks the sweep by starting every combination once, on the present pool. `admit` may refuse a run of so many
    /// bytes.
    pub fn check(self, admit: impl Fn(usize) -> Result<()> + Sync) -> Result<(Plan, Notes)> {
        let factory = self.open()?;
        let (runs, seeds) = (self.count_runs(&factory)?, self.seeds.count());
        self.check_measures()?;
        let look = |run: u64| {
            let bytes = factory.footprint(run).bytes();
            admit(bytes)?;
            let started = match factory.start(run) {
                Err(why) if factory.is_models_mistake(&why) => return Ok(StartInfo::of_mistake(why)),
                started => started?,
            };
            self.goal(&started.engine)
                .and(self.measures_for(&started.engine))
                .map_err(|why| factory.blame(run, why))?;
            Ok(StartInfo::of(started, bytes))
        };
        // Not try_reduce, which may report any of several faults.
        let found = (0..runs / seeds).into_par_iter().map(|place| look(place * seeds));
        let StartInfo { stats, headlines, notes, bytes, has_started, mistake } =
            found.reduce(|| Ok(StartInfo::default()), |one: Result<StartInfo>, other| Ok(one?.join(other?)))?;
        if let Some(mistake) = mistake.filter(|_| !has_started) {
            return Err(mistake);
        }
        let set = factory.starter.set.keys().cloned().collect();
        Ok((Plan { sweep: self, runs, stats, headlines, bytes, counts_kills: false, set, settled: None }, notes))
    }

    fn check_measures(&self) -> Result<()> {
        let is_repeated = |(place, name): &(usize, &String)| self.measures[..*place].contains(name);
        match self.after {
            _ if self.measures.len() > LIMITS.measures => {
                refuse(format!("A sweep has at most {} measures.", LIMITS.measures))
            }
            Some(_) if self.measures.is_empty() => {
                refuse("A warm-up is left out of measures over time. Name one, such as mean(sheep).".to_owned())
            }
            Some(after) if after >= self.ticks => {
                refuse(format!("After a warm-up of {after} ticks, none of the {} is left to measure.", self.ticks))
            }
            _ => match self.measures.iter().enumerate().find(is_repeated) {
                Some((_, name)) => refuse(format!("{name} is measured twice.")),
                None => Ok(()),
            },
        }
    }

    pub(super) fn measures_for(&self, engine: &Engine) -> Result<Vec<Measure>> {
        self.measures.iter().map(|text| Measure::parse(text, &engine.world().stats())).collect()
    }

    /// Returns how far a run goes. On the plane it leaps from row to row, unless something needs each tick.
    pub fn goal(&self, engine: &Engine) -> Result<Goal> {
        let every = self.every.filter(|_| engine.world().is_endless());
        engine.goal(self.ticks, self.until.as_deref(), every.or((!self.measures.is_empty()).then_some(1)))
    }
}

/// What starting some of a sweep's combinations has shown.
#[derive(Default)]
struct StartInfo {
    stats: Vec<String>,
    headlines: Vec<String>,
    notes: Notes,
    bytes: usize,
    has_started: bool,
    /// The first mistake in the setup of a user's model. It is only a reason to refuse if no combination has started.
    mistake: Option<Refusal>,
}

impl StartInfo {
    fn of_mistake(mistake: Refusal) -> Self {
        Self { mistake: Some(mistake), ..Self::default() }
    }

    fn of(Started { engine, mut notes }: Started, bytes: usize) -> Self {
        let stats =
            Vec::from_iter(engine.world().stats().into_iter().filter(|stat| stat.foreseen).map(|stat| stat.name));
        let headlines = headlines(&engine).into_iter().filter(|stat| stats.contains(stat)).collect();
        // Giving each run its own seed is what a sweep is for.
        notes.retain(|note| !note.starts_with("The snapshot's seed"));
        let bytes = if engine.model_file().is_some() { bytes.max(engine.footprint().bytes()) } else { bytes };
        Self { stats, headlines, notes, bytes, has_started: true, mistake: None }
    }

    fn join(mut self, later: Self) -> Self {
        let add = |known: &mut Vec<String>, more: Vec<String>| {
            let new = Vec::from_iter(more.into_iter().filter(|one| !known.contains(one)));
            known.extend(new);
        };
        add(&mut self.stats, later.stats);
        add(&mut self.headlines, later.headlines);
        add(&mut self.notes, later.notes);
        self.notes.truncate(LIMITS.study_notes);
        let (has_started, mistake) = (self.has_started || later.has_started, self.mistake.or(later.mistake));
        Self { bytes: self.bytes.max(later.bytes), has_started, mistake, ..self }
    }
}

/// The stats that tell most about a world: those that a user's model works out itself, and then the legend's.
pub(super) fn headlines(engine: &Engine) -> Vec<String> {
    let things = engine.world().appearance().legend.into_iter().filter(|thing| thing.expected);
    let of_legend = Vec::from_iter(things.filter_map(|mut thing| thing.stats.pop()));
    if engine.model_file().is_none() {
        return of_legend;
    }
    // A state's count is called LAYER.STATE.
    let is_own = |name: &String| !name.contains('.') && !of_legend.contains(name);
    let own = Vec::from_iter(engine.world().stats().into_iter().map(|stat| stat.name).filter(is_own));
    own.into_iter().chain(of_legend).take(MOST_FEATURED).collect()
}

impl Plan {
    pub fn combinations(&self) -> u64 {
        self.runs / self.sweep.seeds.count()
    }

    pub fn order(&self) -> RunOrder {
        let seeds = &self.sweep.seeds;
        RunOrder::new(self.combinations(), seeds, self.settled.unwrap_or(seeds.count()))
    }

    /// Adds those of these seeds that are new. The runs so far keep their turns.
    pub fn add_seeds(&mut self, more: &Seeds) -> Result<()> {
        let sweep = Sweep { seeds: self.sweep.seeds.clone().joined(more), ..self.sweep.clone() };
        (self.runs, self.settled) =
            (sweep.count_runs(&sweep.open()?)?, self.settled.or(Some(self.sweep.seeds.count())));
        self.sweep = sweep;
        Ok(())
    }
}
