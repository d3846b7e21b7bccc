//! Starting and playing any one of a sweep's runs.

use std::time::Duration;

use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::axis::{Axis, spelled};
use super::measure::Measure;
use super::plan::{Plan, Run, Sweep};
use super::rows::Rows;
use super::sample::Sample;
use super::seeds::Seeds;
use super::source::{Started, Starter};
use crate::engine::{Engine, Goal, Stopped};
use crate::refusal::{Code, Refusal, Result};
use crate::sim::{EventLog, Footprint, ModelName, Param, Params};

/// How long a run goes before it looks whether it is still wanted.
const BATCH: Duration = Duration::from_millis(100);

/// A sweep whose source and axes have been read, from which any run can be started by its number.
///
/// Runs are counted from 0 here, and from 1 wherever people see them.
pub struct RunFactory {
    pub starter: Starter,
    pub(super) axes: Vec<Axis>,
    sample: Option<Sample>,
    /// The seeds, rising.
    seeds: Seeds,
}

fn refuse<T>(detail: String) -> Result<T> {
    Err(Code::BadParameter.because(detail))
}

impl RunFactory {
    pub(super) fn new(sweep: &Sweep) -> Result<Self> {
        let (starter, mut axes) = (sweep.source.clone().open()?, Vec::<Axis>::new());
        for (name, values) in &sweep.vary {
            let param = Param::named(name, &starter.description.params)?;
            if axes.iter().any(|axis| axis.param == *param) {
                return refuse(format!("{name} is varied twice. Give all its values at once, with commas."));
            } else if starter.set.contains_key(name) {
                return refuse(format!("{name} is both set and varied. Leave one out."));
            } else if param.at_restart && starter.is_under_way() {
                return refuse(format!("{name} only shapes a world's start, and a snapshot has started already."));
            }
            axes.push(if sweep.sample.is_some() {
                Axis::parse_for_sample(param, values)
            } else {
                Axis::parse(param, values)
            }?);
        }
        let sample = match (sweep.sample, sweep.points) {
            (None, None) => None,
            (Some(sampling), Some(points)) => Some(Sample::new(sampling, points, axes.len())?),
            _ => return refuse("A sample needs both its kind, lhs or sobol, and its number of points.".to_owned()),
        };
        Ok(Self { starter, axes, sample, seeds: sweep.seeds.sorted() })
    }

    pub fn combinations(&self) -> u64 {
        let of_grid = || self.axes.iter().fold(1, |product: u64, axis| product.saturating_mul(axis.count()));
        self.sample.as_ref().map_or_else(of_grid, Sample::points)
    }

    pub fn seed(&self, run: u64) -> u64 {
        self.seeds.at(run % self.seeds.count())
    }

    /// Returns one varied parameter's value in a combination.
    pub(super) fn value(&self, combination: u64, axis: usize) -> Value {
        let (own, later) = (&self.axes[axis], self.axes[axis + 1..].iter());
        match &self.sample {
            Some(sample) => own.value_at(sample.fraction(combination, axis)),
            None => own.value(combination / later.map(Axis::count).product::<u64>() % own.count()),
        }
    }

    pub(super) fn values(&self, run: u64) -> Params {
        let value =
            |(place, axis): (usize, &Axis)| (axis.param.name.clone(), self.value(run / self.seeds.count(), place));
        self.axes.iter().enumerate().map(value).collect()
    }

    /// Lists each varied parameter with its values. In a sample those are the points', one by one.
    pub(super) fn listed_axes(&self) -> Vec<(String, Vec<Value>)> {
        let values = |place: usize, axis: &Axis| match &self.sample {
            Some(sample) => (0..sample.points()).map(|point| self.value(point, place)).collect(),
            None => (0..axis.count()).map(|at| axis.value(at)).collect(),
        };
        self.axes.iter().enumerate().map(|(place, axis)| (axis.param.name.clone(), values(place, axis))).collect()
    }

    /// Returns all of a run's parameters. A model whose setup fails has those that it was given.
    pub(super) fn params_of(&self, run: u64) -> Result<Params> {
        match self.start(run) {
            Err(why) if self.is_models_mistake(&why) => Ok(self.starter.params_with(&self.values(run))),
            started => Ok(started?.engine.world().params()),
        }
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

    pub(super) fn blame(&self, run: u64, why: Refusal) -> Refusal {
        if self.axes.is_empty() { why } else { why.within(&format!("With {}", self.values_in_words(run))) }
    }

    /// Whether a start was refused for a mistake in a user's model, which ends only its own run.
    pub(super) fn is_models_mistake(&self, why: &Refusal) -> bool {
        why.code == Code::BadScript && self.starter.description.model == ModelName::Custom
    }

    pub fn footprint(&self, run: u64) -> Footprint {
        self.starter.footprint(&self.values(run))
    }

    pub fn start(&self, run: u64) -> Result<Started> {
        self.starter.start(Some(self.seed(run)), &self.values(run)).map_err(|why| self.blame(run, why))
    }

    /// Plays the run that has this turn to its end. Returns `None` if it was stopped.
    pub fn play(&self, plan: &Plan, turn: u64, stop: &CancellationToken) -> Result<Option<Run>> {
        let (run, sweep) = (plan.order().run_at(turn), &plan.sweep);
        let mut rows = Rows::new(self, plan, run);
        let mut engine = match self.start(run) {
            Err(why) if self.is_models_mistake(&why) => {
                rows.add_unstarted(plan);
                return Ok(Some(Run {
                    rows: rows.text,
                    mistake: Some(why.to_string()),
                    ..Run::new(0, Stopped::Error)
                }));
            }
            started => started?.engine,
        };
        engine.log = plan.counts_kills.then(EventLog::of_kills);
        let (mut goal, mut measures, mut left) = (sweep.goal(&engine)?, sweep.measures_for(&engine)?, sweep.ticks);
        let warm_up = engine.tick() + sweep.after.unwrap_or(0);
        let stopped = loop {
            if sweep.every.is_some() && left > 0 {
                rows.add(plan, &engine, &measures, "")?;
            }
            goal.ticks_left = left.min(sweep.every.unwrap_or(u64::MAX));
            left -= goal.ticks_left;
            match reach(&mut engine, &mut goal, (&mut measures, warm_up), stop)? {
                None => return Ok(None),
                Some(Stopped::Ticks) if left > 0 => {}
                Some(stopped) => break stopped,
            }
        };
        let counts = rows.add(plan, &engine, &measures, &spelled(&json!(stopped), ""))?;
        Ok(Some(Run { rows: rows.text, counts, ..self.outcome(&engine, stopped) }))
    }

    /// Tells how a run has ended, and what went wrong in it.
    fn outcome(&self, engine: &Engine, stopped: Stopped) -> Run {
        let first_errors = engine.reports.iter().filter_map(|(name, report)| Some((name, report.errors.first()?)));
        let members = engine.world().roster().unwrap_or_default().into_iter();
        Run {
            errors: first_errors.map(|(name, error)| (name.clone(), error.mistake.to_string())).collect(),
            benched: members.filter_map(|member| Some((member.name, member.benched?))).collect(),
            kills: engine.log.iter().flat_map(EventLog::kills).collect(),
            mistake: engine.failure.as_ref().map(|failure| format!("{}: {failure}", self.starter.file_name())),
            ..Run::new(engine.tick(), stopped)
        }
    }
}

/// Plays toward a goal, and shows the measures each tick after the warm-up's last. Returns `None` if it was stopped.
fn reach(
    engine: &mut Engine,
    goal: &mut Goal,
    (measures, warm_up): (&mut [Measure], u64),
    stop: &CancellationToken,
) -> Result<Option<Stopped>> {
    let mut rows = Vec::new();
    while !stop.is_cancelled() {
        let stopped = engine.advance(goal, BATCH, (!measures.is_empty()).then_some(&mut rows))?;
        for row in rows.chunks_exact(1 + engine.counts().len()).filter(|row| row[0] > warm_up as f64) {
            measures.iter_mut().for_each(|measure| measure.see(row[0], &row[1..]));
        }
        rows.clear();
        if stopped.is_some() {
            return Ok(stopped);
        }
    }
    Ok(None)
}
