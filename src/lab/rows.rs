//! A sweep's CSV file: writing a run's rows, reading them back to go on, and putting them in order at the end.

use std::fmt::Write as _;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};

use csv::StringRecord;
use serde_json::{Value, json};

use super::axis::spelled;
use super::factory::RunFactory;
use super::measure::Measure;
use super::plan::{Plan, Run};
use super::sweep::Tally;
use crate::engine::Engine;
use crate::formats::{as_text, csv_field, csv_row};
use crate::refusal::{Code, Refusal, Result};
use crate::sim::{Count, Stat};

/// Where a plan's columns are. Those of `--set` and of measures over time come after the hash, so that none of the others
/// depends on them.
pub struct Columns {
    pub tick: usize,
    pub stopped: usize,
    pub first_stat: usize,
    first_measure: usize,
}

impl Plan {
    /// Returns the first line of the CSV file.
    pub fn header(&self) -> String {
        let param = |name: &String| format!("param.{name}");
        let start =
            ["run", "seed"].map(String::from).into_iter().chain(self.sweep.vary.iter().map(|(name, _)| param(name)));
        let middle = ["tick", "stopped"].map(String::from).into_iter().chain(self.stats.clone()).chain(["hash".into()]);
        csv_row(start.chain(middle).chain(self.set.iter().map(param)).chain(self.sweep.measures.clone()))
    }

    pub(super) fn columns(&self) -> Columns {
        let tick = 2 + self.sweep.vary.len();
        let first_measure = tick + 3 + self.stats.len() + self.set.len();
        Columns { tick, stopped: tick + 1, first_stat: tick + 2, first_measure }
    }
}

/// Writes a parameter's value with `as_field`, unless it is a number, whose minus is no formula.
fn field(value: &Value, as_field: fn(&str) -> String) -> String {
    let typed = spelled(value, "+");
    if value.is_number() { typed } else { as_field(&typed) }
}

/// One run's part of the CSV file.
pub struct Rows {
    pub text: String,
    /// The columns that all of the run's rows begin with, and those that follow the hash in each.
    start: String,
    set: String,
}

impl Rows {
    pub fn new(factory: &RunFactory, plan: &Plan, run: u64) -> Self {
        let joined = |values: &mut dyn Iterator<Item = &Value>| -> String {
            values.flat_map(|value| [",".to_owned(), field(value, csv_field)]).collect()
        };
        let start = format!("{},{}{}", run + 1, factory.seed(run), joined(&mut factory.values(run).values()));
        let set = joined(&mut plan.set.iter().filter_map(|name| factory.starter.set.get(name)));
        Self { text: String::new(), start, set }
    }

    /// Adds a row for the engine's present tick, and returns the values of the plan's stats and measures.
    pub fn add(
        &mut self,
        plan: &Plan,
        engine: &Engine,
        measures: &[Measure],
        stopped: &str,
    ) -> Result<Vec<Option<f64>>> {
        let (stats, counts) = (engine.world().stats(), engine.counts());
        let places = Vec::from_iter(plan.stats.iter().map(|name| stats.iter().position(|stat| stat.name == *name)));
        let _ = write!(self.text, "{},{},{stopped},", self.start, engine.tick());
        for place in &places {
            self.text.extend(place.map(|place| Stat::value(&stats, &counts, place).to_string()));
            self.text.push(',');
        }
        let _ = write!(self.text, "{}{}", engine.hash()?, self.set);
        for measure in measures {
            let _ = write!(self.text, ",{}", Count(measure.value().unwrap_or(f64::NAN)));
        }
        self.text.push('\n');
        let of_stats = places.into_iter().map(|place| Count(counts[place?]).number());
        Ok(of_stats.chain(measures.iter().map(Measure::value)).collect())
    }

    /// Adds the row of a run whose setup has failed, which has no stats and no hash.
    pub fn add_unstarted(&mut self, plan: &Plan) {
        let [stats, measures] = [&plan.stats, &plan.sweep.measures].map(|names| ",".repeat(names.len()));
        let _ = writeln!(self.text, "{},0,error,{stats}{}{measures}", self.start, self.set);
    }
}

pub(super) fn unreadable(why: impl std::fmt::Display) -> Refusal {
    Code::StorageFailed.because(format!("The rows cannot be used: {why}."))
}

fn edited(line: u64) -> Refusal {
    let detail = "This row is not as the sweep wrote it. Was the file edited, or saved by a spreadsheet?";
    Code::BadFile.because(detail).on_line(line)
}

/// Visits the last row of each whole run, with the offset at which that run ends.
fn each_run(
    plan: &Plan,
    file: &mut (impl Read + Seek),
    mut visit: impl FnMut(&StringRecord, u64) -> Result<()>,
) -> Result<()> {
    let (mut last, header) = ([0], plan.header());
    let length = file.seek(SeekFrom::End(0)).map_err(unreadable)?;
    if length < header.len() as u64 {
        return Ok(());
    }
    let mut first_line = vec![0; header.len()];
    file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut last)).map_err(unreadable)?;
    file.rewind().and_then(|()| file.read_exact(&mut first_line)).and_then(|()| file.rewind()).map_err(unreadable)?;
    if first_line != header.as_bytes() {
        return Err(edited(1));
    }
    let (mut table, mut row) = (csv::Reader::from_reader(file), StringRecord::new());
    loop {
        let (read, end) = (table.read_record(&mut row), table.position().byte());
        match read {
            // A power cut may leave a part of a row.
            _ if end == length && last != *b"\n" => return Ok(()),
            Ok(false) => return Ok(()),
            Ok(true) if row[plan.columns().stopped].is_empty() => {}
            Ok(true) => visit(&row, end)?,
            Err(_) => return Err(edited(table.position().line().saturating_sub(1))),
        }
    }
}

/// Adds up the runs in a file whose rows are in the order of their turns. Returns how many of its bytes those are.
pub fn recover(plan: &Plan, factory: &RunFactory, file: &mut (impl Read + Seek)) -> Result<(Tally, u64)> {
    let (mut tally, mut bytes, order, columns) = (Tally::default(), 0, plan.order(), plan.columns());
    each_run(plan, file, |row, end| {
        let wrong = || edited(row.position().map_or(0, csv::Position::line));
        let run = (tally.runs < plan.runs).then(|| order.run_at(tally.runs)).ok_or_else(wrong)?;
        let values = factory.values(run);
        let wanted = [factory.seed(run).to_string()].into_iter().chain(values.values().map(|one| field(one, as_text)));
        let is_that_run = wanted.eq(row.iter().take(columns.tick).skip(1));
        tally.add(plan, run, &is_that_run.then(|| read_run(plan, row)).flatten().ok_or_else(wrong)?);
        bytes = end;
        Ok(())
    })?;
    Ok((tally, bytes))
}

fn read_run(plan: &Plan, row: &StringRecord) -> Option<Run> {
    let Columns { tick, stopped, first_stat, first_measure } = plan.columns();
    let numbers = row.iter().skip(first_stat).take(plan.stats.len()).chain(row.iter().skip(first_measure));
    let counts = numbers.map(|text| if text.is_empty() { Some(None) } else { text.parse().ok().map(Some) });
    let mistake = (&row[stopped] == "error").then(|| "Play it again to see its mistake.".to_owned());
    let stopped = serde_json::from_value(json!(&row[stopped])).ok()?;
    Some(Run { counts: counts.collect::<Option<_>>()?, mistake, ..Run::new(row[tick].parse().ok()?, stopped) })
}

/// Copies the runs of a file from the order of their turns into that of their numbers.
///
/// Each gets its number anew, since that changes when seeds are added. It takes 8 bytes of memory for each run.
pub fn write_in_order(plan: &Plan, file: &mut (impl Read + Seek), out: &mut dyn Write) -> Result<()> {
    let (order, header) = (plan.order(), plan.header());
    if order.is_by_number() {
        return file.rewind().and_then(|()| io::copy(file, out)).map(drop).map_err(unreadable);
    }
    let mut starts = vec![header.len() as u64];
    each_run(plan, file, |_, end| {
        starts.push(end);
        Ok(())
    })?;
    let mut copy = || {
        out.write_all(header.as_bytes())?;
        for run in 0..plan.runs {
            let Some(&[start, end]) = starts.get(order.turn_of(run) as usize..).and_then(<[u64]>::first_chunk) else {
                continue;
            };
            file.seek(SeekFrom::Start(start))?;
            for row in BufReader::with_capacity(1024, file.take(end - start)).lines() {
                writeln!(out, "{},{}", run + 1, row?.split_once(',').unwrap_or_default().1)?;
            }
        }
        out.flush()
    };
    copy().map_err(unreadable)
}
