//! How a sweep's stats go over time: their means across the seeds, at the ticks that have rows.

use std::collections::BTreeMap;
use std::io::Read;

use serde_json::Value;

use super::factory::RunFactory;
use super::mean::Mean;
use super::plan::Plan;
use super::rows::unreadable;
use crate::refusal::{Code, Result};

/// More ticks than these would not show in a figure, so only evenly spaced ones are kept.
const MOST_TICKS: u64 = 250;
/// The most lines in a panel, and the most panels for a stat.
const MOST_VALUES: u64 = 12;

/// The time series of some stats, for each combination of up to two parameters.
pub struct Series {
    pub axes: Vec<(String, Vec<Value>)>,
    pub stats: Vec<String>,
    /// By combination and by tick, a mean for each stat.
    pub means: Vec<BTreeMap<u64, Vec<Mean>>>,
}

impl Series {
    /// Refuses a sweep that has no time series, or too many for one figure.
    pub fn check(plan: &Plan, factory: &RunFactory) -> Result<()> {
        let is_small = factory.axes.len() <= 2 && factory.axes.iter().all(|axis| axis.count() <= MOST_VALUES);
        if plan.sweep.every.is_some() && plan.sweep.sample.is_none() && is_small {
            return Ok(());
        }
        Err(Code::BadParameter.because(format!(
            "A figure over time needs rows every so many ticks, and takes up to two varied parameters of \
             {MOST_VALUES} values each."
        )))
    }

    /// Reads the stats at these places among the plan's from its rows, which are in the order of their numbers.
    pub fn read(plan: &Plan, factory: &RunFactory, stats: &[usize], rows: impl Read) -> Result<Self> {
        Self::check(plan, factory)?;
        let (columns, stride) = (plan.columns(), plan.sweep.rows_per_run().div_ceil(MOST_TICKS));
        let (mut means, mut place) = (vec![BTreeMap::new(); factory.combinations() as usize], 0u64);
        for row in csv::Reader::from_reader(rows).into_records() {
            let row = row.map_err(unreadable)?;
            let number = |column: usize| row[column].parse::<u64>().map_err(unreadable);
            let stopped = &row[columns.stopped];
            // A run that has ended early has a last row at a tick of its own.
            if stopped == "ticks" || stopped.is_empty() && place.is_multiple_of(stride) {
                let at = means[((number(0)? - 1) / plan.sweep.seeds.count()) as usize].entry(number(columns.tick)?);
                for (mean, stat) in at.or_insert_with(|| vec![Mean::default(); stats.len()]).iter_mut().zip(stats) {
                    row[columns.first_stat + stat].parse().into_iter().for_each(|count| mean.add(count));
                }
            }
            place = if stopped.is_empty() { place + 1 } else { 0 };
        }
        let stats = stats.iter().map(|&stat| plan.stats[stat].clone()).collect();
        Ok(Self { axes: factory.listed_axes(), stats, means })
    }
}
