//! What to run, checked whole before the first run, and how one run is played.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::Duration;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::RuleFolder;
use super::axis::{Axis, spelled};
use super::source::{Source, Started, Starter};
use super::sweep::MOST_FEATURED;
use crate::engine::{Engine, Goal, Stopped};
use crate::formats::{csv_field, csv_row};
use crate::limits::LIMITS;
use crate::refusal::{Code, Refusal, Result};
use crate::sim::{Count, EventLog, Footprint, ModelName, Notes, Param, Params, Stat};

/// How long a run goes before it looks whether it is still wanted.
const BATCH: Duration = Duration::from_millis(50);

/// A sweep as it is asked for: a source, the values to vary, and the seeds. Jobs store it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sweep {
    pub source: Source,
    /// Each parameter with its values, as they are typed. The first changes slowest, and the seed fastest.
    pub vary: Vec<(String, String)>,
    pub seeds: u64,
    pub ticks: u64,
    pub until: Option<String>,
    pub every: Option<u64>,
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
}

/// The result of one run.
#[derive(Serialize, Deserialize)]
pub struct Run {
    /// The run's rows, as CSV.
    pub rows: String,
    pub tick: u64,
    pub stopped: Stopped,
    /// The count at the run's end, for each of the plan's stats.
    pub counts: Vec<Option<f64>>,
    /// How many of the second species the first has killed.
    pub kills: Vec<(String, String, u64)>,
    /// The first error of each user's species, and below, why each was benched.
    pub errors: BTreeMap<String, String>,
    pub benched: BTreeMap<String, String>,
    /// The mistake in a user's model that ended the run.
    pub mistake: Option<String>,
}

/// A sweep whose source and axes have been read, from which any run can be started by its number.
pub struct RunFactory {
    starter: Starter,
    pub(super) axes: Vec<Axis>,
    seeds: u64,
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

    pub fn open(&self) -> Result<RunFactory> {
        let (starter, mut axes) = (self.source.clone().open()?, Vec::<Axis>::new());
        for (name, values) in &self.vary {
            let param = Param::named(name, &starter.description.params)?;
            if axes.iter().any(|axis| axis.param == *param) {
                return refuse(format!("{name} is varied twice. Give all its values at once, with commas."));
            } else if starter.set.contains_key(name) {
                return refuse(format!("{name} is both set and varied. Leave one out."));
            } else if param.at_restart && starter.is_under_way() {
                return refuse(format!("{name} only shapes a world's start, and a snapshot has started already."));
            }
            axes.push(Axis::parse(param, values)?);
        }
        Ok(RunFactory { starter, axes, seeds: self.seeds })
    }

    pub fn rows_per_run(&self) -> u64 {
        self.every.map_or(0, |every| self.ticks.div_ceil(every.max(1))).saturating_add(1)
    }

    fn count_runs(&self, factory: &RunFactory) -> Result<u64> {
        let (most_runs, most_rows) = (LIMITS.sweep_runs, LIMITS.rows_per_run);
        let runs = factory.combinations().saturating_mul(self.seeds);
        if self.seeds == 0 || self.every == Some(0) {
            refuse("The number of seeds or games, and the ticks between rows, must be at least 1.".to_owned())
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
        let runs = self.count_runs(&factory)?;
        let look = |run: u64| {
            let bytes = factory.footprint(run).bytes();
            admit(bytes)?;
            let started = match factory.start(run) {
                Err(why) if factory.is_models_mistake(&why) => return Ok(StartInfo::of_mistake(why)),
                started => started?,
            };
            self.goal(&started.engine).map_err(|why| factory.blame(run, why))?;
            Ok(StartInfo::of(started, bytes))
        };
        // Not try_reduce, which may report any of several faults.
        let found = (0..runs / self.seeds).into_par_iter().map(|place| look(place * self.seeds));
        let StartInfo { stats, headlines, notes, bytes, has_started, mistake } =
            found.reduce(|| Ok(StartInfo::default()), |one: Result<StartInfo>, other| Ok(one?.join(other?)))?;
        if let Some(mistake) = mistake.filter(|_| !has_started) {
            return Err(mistake);
        }
        Ok((Plan { sweep: self, runs, stats, headlines, bytes, counts_kills: false }, notes))
    }

    fn goal(&self, engine: &Engine) -> Result<Goal> {
        let every = self.every.filter(|_| engine.world().is_endless());
        engine.goal(self.ticks, self.until.as_deref(), every)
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
    /// Returns the first line of the CSV file.
    pub fn header(&self) -> String {
        let varied = self.sweep.vary.iter().map(|(name, _)| format!("param.{name}"));
        let start = ["run", "seed"].map(String::from).into_iter().chain(varied);
        csv_row(start.chain(["tick", "stopped"].map(String::from)).chain(self.stats.clone()).chain(["hash".into()]))
    }
}

impl RunFactory {
    pub fn combinations(&self) -> u64 {
        self.axes.iter().fold(1, |product, axis| product.saturating_mul(axis.count()))
    }

    /// Returns a run's seed. Runs are counted from 0 here, and from 1 wherever people see them.
    fn seed(&self, run: u64) -> u64 {
        run % self.seeds + 1
    }

    fn values(&self, run: u64) -> Params {
        let mut stride = self.combinations() * self.seeds;
        let value = |axis: &Axis| {
            stride /= axis.count();
            (axis.param.name.to_owned(), axis.value(run / stride % axis.count()))
        };
        self.axes.iter().map(value).collect()
    }

    /// Returns a run's varied values, as in `wolves=5, border=open`.
    pub fn values_in_words(&self, run: u64) -> String {
        let values = self.values(run).into_iter().map(|(name, value)| format!("{name}={}", spelled(&value, "+")));
        Vec::from_iter(values).join(", ")
    }

    /// Returns a run's name, as in `Run 7 (seed 2, wolves=5)`.
    pub fn name_of(&self, run: u64) -> String {
        let values = if self.axes.is_empty() { String::new() } else { format!(", {}", self.values_in_words(run)) };
        format!("Run {} (seed {}{values})", run + 1, self.seed(run))
    }

    fn blame(&self, run: u64, why: Refusal) -> Refusal {
        if self.axes.is_empty() { why } else { why.within(&format!("With {}", self.values_in_words(run))) }
    }

    /// Whether a start was refused for a mistake in a user's model, which ends only its own run.
    fn is_models_mistake(&self, why: &Refusal) -> bool {
        why.code == Code::BadScript && self.starter.description.model == ModelName::Custom
    }

    pub fn footprint(&self, run: u64) -> Footprint {
        self.starter.footprint(&self.values(run))
    }

    pub fn start(&self, run: u64) -> Result<Started> {
        self.starter.start(Some(self.seed(run)), &self.values(run)).map_err(|why| self.blame(run, why))
    }

    /// Plays one run to its end. Returns `None` if it was stopped.
    pub fn play(&self, plan: &Plan, run: u64, stop: &CancellationToken) -> Result<Option<Run>> {
        let (mut engine, sweep) = match self.start(run) {
            Err(why) if self.is_models_mistake(&why) => return Ok(Some(self.unstarted(plan, run, &why))),
            started => (started?.engine, &plan.sweep),
        };
        engine.log = plan.counts_kills.then(EventLog::of_kills);
        let (mut goal, mut rows, mut left) = (sweep.goal(&engine)?, Rows::new(self, plan, run, &engine), sweep.ticks);
        let stopped = loop {
            if sweep.every.is_some() && left > 0 {
                rows.add(&engine, "")?;
            }
            goal.ticks_left = left.min(sweep.every.unwrap_or(u64::MAX));
            left -= goal.ticks_left;
            match reach(&mut engine, &mut goal, stop)? {
                None => return Ok(None),
                Some(Stopped::Ticks) if left > 0 => {}
                Some(stopped) => break stopped,
            }
        };
        let counts = rows.add(&engine, &spelled(&json!(stopped), ""))?;
        let first_errors = engine.reports.iter().filter_map(|(name, report)| Some((name, report.errors.first()?)));
        let members = engine.world().roster().unwrap_or_default().into_iter();
        Ok(Some(Run {
            rows: rows.text,
            tick: engine.tick(),
            stopped,
            counts,
            errors: first_errors.map(|(name, error)| (name.clone(), error.mistake.to_string())).collect(),
            benched: members.filter_map(|member| Some((member.name, member.benched?))).collect(),
            kills: engine.log.iter().flat_map(EventLog::kills).collect(),
            mistake: engine.failure.as_ref().map(|failure| format!("{}: {failure}", self.starter.file_name())),
        }))
    }

    /// Returns the result of a run whose setup has failed. Its row has no stats and no hash.
    fn unstarted(&self, plan: &Plan, run: u64, why: &Refusal) -> Run {
        Run {
            rows: format!("{},0,error,{}\n", self.first_columns(run), ",".repeat(plan.stats.len())),
            tick: 0,
            stopped: Stopped::Error,
            counts: vec![None; plan.stats.len()],
            kills: Vec::new(),
            errors: BTreeMap::new(),
            benched: BTreeMap::new(),
            mistake: Some(why.to_string()),
        }
    }

    /// Returns the columns that all of a run's rows begin with.
    fn first_columns(&self, run: u64) -> String {
        let mut columns = format!("{},{}", run + 1, self.seed(run));
        for value in self.values(run).values() {
            let typed = spelled(value, "+");
            // A number's minus is no formula.
            let _ = write!(columns, ",{}", if value.is_number() { typed } else { csv_field(&typed) });
        }
        columns
    }
}

fn reach(engine: &mut Engine, goal: &mut Goal, stop: &CancellationToken) -> Result<Option<Stopped>> {
    while !stop.is_cancelled() {
        if let Some(stopped) = engine.advance(goal, BATCH, None)? {
            return Ok(Some(stopped));
        }
    }
    Ok(None)
}

/// One run's part of the CSV file.
struct Rows {
    text: String,
    /// The columns that all of the run's rows begin with.
    start: String,
    /// This world's stats, and where each of the plan's is among them.
    stats: Vec<Stat>,
    places: Vec<Option<usize>>,
}

impl Rows {
    fn new(factory: &RunFactory, plan: &Plan, run: u64, engine: &Engine) -> Self {
        let own = engine.world().stats();
        let places = plan.stats.iter().map(|name| own.iter().position(|stat| stat.name == *name)).collect();
        Self { text: String::new(), start: factory.first_columns(run), stats: own, places }
    }

    /// Adds a row for the engine's present tick, and returns its counts.
    fn add(&mut self, engine: &Engine, stopped: &str) -> Result<Vec<Option<f64>>> {
        let own = engine.counts();
        let counts = Vec::from_iter(self.places.iter().map(|place| Count(own[(*place)?]).number()));
        let _ = write!(self.text, "{},{},{stopped},", self.start, engine.tick());
        for place in &self.places {
            self.text.extend(place.map(|place| Stat::value(&self.stats, &own, place).to_string()));
            self.text.push(',');
        }
        let _ = writeln!(self.text, "{}", engine.hash()?);
        Ok(counts)
    }
}
