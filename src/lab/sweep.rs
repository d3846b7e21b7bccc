//! What a sweep's runs add up to: the mean of each measure, for each combination.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::factory::RunFactory;
use super::influence::Influence;
use super::mean::{Estimate, Mean};
use super::plan::{Plan, Run};
use crate::engine::Stopped;
use crate::limits::LIMITS;
use crate::sim::Notes;

/// The share of the runs in which the condition never held.
const LASTED: &str = "lasted";
/// More would not fit beside each other.
pub(super) const MOST_FEATURED: usize = 4;
/// The fewest points of a sample that are ranked. Among fewer, chance would hide every effect.
const FEWEST_RANKED: usize = 16;

/// The running totals of a sweep's runs.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tally {
    pub runs: u64,
    /// The means, by combination and then by measure.
    means: Vec<Vec<Mean>>,
    /// The first error and the first benching of each user's species, in words.
    troubles: BTreeMap<String, String>,
    /// How many runs a mistake in a user's model has ended, and the first of those mistakes, in words.
    #[serde(default)]
    mistakes: Option<(u64, String)>,
}

/// A sweep's means, for each combination of the varied parameters.
#[derive(Serialize, ToSchema)]
pub struct Means {
    /// Whether the combinations are a sample. Then each axis has a value for each of them.
    pub is_sample: bool,
    /// The varied parameters, each with its values.
    #[schema(value_type = Vec<(String, Vec<crate::sim::params::ParamValue>)>)]
    pub axes: Vec<(String, Vec<Value>)>,
    /// With a condition `lasted` and `tick`, then the stats, and then the measures over time.
    pub measures: Vec<String>,
    /// The most telling measures, by their places.
    pub featured: Vec<usize>,
    /// For each combination so far, in run order, an estimate of each measure at the runs' end.
    pub points: Vec<Vec<Option<Estimate>>>,
    /// The fewest and the most runs that a combination's means rest on.
    pub runs: (u64, u64),
    /// For each measure, the parameters by how much they matter. None until every combination has a run, if only
    /// one is varied in a grid, or if too few points have a value.
    pub influences: Vec<Vec<Influence>>,
}

impl Plan {
    pub fn measures(&self) -> Vec<String> {
        let of_condition = self.sweep.until.iter().flat_map(|_| [LASTED, "tick"].map(String::from));
        of_condition.chain(self.stats.iter().chain(&self.sweep.measures).cloned()).collect()
    }

    /// Returns the places of the stats that these measures are, or are taken of. With none, it gives the most telling.
    pub fn stats_behind(&self, measures: &[usize]) -> Vec<usize> {
        let names = self.measures();
        let inside =
            |name: &str| name.split_once('(').map_or(name, |(_, rest)| rest.trim_end_matches(')').trim()).to_owned();
        let named = Vec::from_iter(measures.iter().map(|&measure| inside(&names[measure])));
        let places_of =
            |names: &[String]| Vec::from_iter((0..self.stats.len()).filter(|&at| names.contains(&self.stats[at])));
        Some(places_of(&named)).filter(|places| !places.is_empty()).unwrap_or_else(|| places_of(&self.headlines))
    }

    /// Whether the sweep is small enough for means to be kept. A larger one has only its rows, and memory does not grow
    /// with them.
    pub fn has_means(&self) -> bool {
        let (combinations, each) = (self.combinations(), self.stats.len() + self.sweep.measures.len());
        combinations <= LIMITS.plotted_points && combinations * each as u64 <= LIMITS.plotted_means
    }
}

impl Tally {
    /// Adds the run that has the next turn.
    pub fn add_next(&mut self, plan: &Plan, run: &Run) {
        self.add(plan, plan.order().run_at(self.runs), run);
    }

    pub(super) fn add(&mut self, plan: &Plan, number: u64, run: &Run) {
        let benched = run.benched.iter().map(|(name, why)| (name, "was benched", why));
        for (name, what, why) in benched.chain(run.errors.iter().map(|(name, why)| (name, "had an error", why))) {
            let trouble = || format!("{name} {what} in run {}: {why}", number + 1);
            self.troubles.entry(format!("{name} {what}")).or_insert_with(trouble);
        }
        if let Some(why) = &run.mistake {
            self.mistakes.get_or_insert_with(|| (0, format!("run {}: {why}", number + 1))).0 += 1;
        }
        if plan.has_means() {
            let combination = (number / plan.sweep.seeds.count()) as usize;
            if combination == self.means.len() {
                self.means.push(vec![Mean::default(); plan.measures().len()]);
            }
            let of_condition =
                plan.sweep.until.iter().flat_map(|_| [f64::from(run.stopped != Stopped::Until), run.tick as f64]);
            let numbers = of_condition.map(Some).chain(run.counts.iter().copied()).filter(|_| run.mistake.is_none());
            for (mean, number) in self.means[combination].iter_mut().zip(numbers) {
                number.into_iter().for_each(|number| mean.add(number));
            }
        }
        self.runs += 1;
    }

    pub fn notes(&self) -> Notes {
        let mistakes = self.mistakes.iter().map(|(count, first)| {
            format!(
                "{count} of {} runs ended in an error, and are left out of the means. The first is {first}",
                self.runs
            )
        });
        self.troubles.values().cloned().chain(mistakes).collect()
    }

    pub fn means(&self, plan: &Plan, factory: &RunFactory) -> Option<Means> {
        let measures = plan.has_means().then(|| plan.measures())?;
        let is_lasted = |place: usize| place == 0 && plan.sweep.until.is_some();
        let headlines = if plan.sweep.measures.is_empty() { &plan.headlines } else { &plan.sweep.measures };
        let is_featured = |place: &usize| is_lasted(*place) || headlines.contains(&measures[*place]);
        let mut featured = Vec::from_iter((0..measures.len()).filter(is_featured).take(MOST_FEATURED));
        featured.extend((featured.is_empty() && !measures.is_empty()).then_some(0));
        let estimate = |(place, mean): (usize, &Mean)| if is_lasted(place) { mean.share() } else { mean.estimate() };
        let points = self.means.iter().map(|means| means.iter().enumerate().map(estimate).collect()).collect();
        let counts = || self.means.iter().map(|means| means.iter().map(Mean::count).max().unwrap_or(0));
        let runs = (counts().min().unwrap_or(0), counts().max().unwrap_or(0));
        let (is_sample, influences) = (plan.sweep.sample.is_some(), self.influences(plan, factory));
        Some(Means { is_sample, axes: factory.listed_axes(), measures, featured, points, runs, influences })
    }

    fn influences(&self, plan: &Plan, factory: &RunFactory) -> Vec<Vec<Influence>> {
        let (is_sample, combinations) = (plan.sweep.sample.is_some(), plan.combinations());
        let is_ready = self.means.len() as u64 == combinations && (is_sample || factory.axes.len() > 1);
        let values_of = |axis| Vec::from_iter((0..combinations).map(|combination| factory.value(combination, axis)));
        let axes = Vec::from_iter((0..factory.axes.len()).filter(|_| is_ready).map(values_of));
        let ranking = |measure: usize| {
            let influence = |(axis, values): (usize, &Vec<Value>)| {
                let points =
                    values.iter().zip(&self.means).filter_map(|(value, means)| Some((value, means[measure].value()?)));
                Influence::of(axis, points.collect(), is_sample)
            };
            let known = self.means.iter().filter(|means| means[measure].value().is_some()).count();
            let is_enough = known >= if is_sample { FEWEST_RANKED } else { 2 };
            let mut ranking = Vec::from_iter(axes.iter().enumerate().filter(|_| is_enough).map(influence));
            ranking.sort_by(|one, other| other.share.total_cmp(&one.share));
            ranking
        };
        (0..plan.measures().len()).map(ranking).collect()
    }
}

impl Means {
    /// Whether a measure is a share of the runs, whose interval is Wilson's.
    pub fn is_share(&self, measure: usize) -> bool {
        self.measures[measure] == LASTED
    }

    pub fn get(&self, point: usize, measure: usize) -> Option<Estimate> {
        *self.points.get(point)?.get(measure)?
    }
}
