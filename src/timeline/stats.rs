//! The stats of past ticks: every recent one that was looked at, and older ones ever more thinly.

use std::collections::VecDeque;

use crate::engine::Engine;
use crate::limits::LIMITS;

/// The stats of one era's ticks. Rows stand one after another, each a tick and then a count for each name.
#[derive(Clone)]
pub struct StatsLog {
    pub names: Vec<String>,
    /// The rows of the latest ticks, with none missing but those that a plane has leapt over. There is at least one.
    pub recent: VecDeque<f64>,
    pub older: Vec<f64>,
    /// Only the first row from each multiple of this on goes into `older`. A power of two.
    pub spacing: u64,
}

impl StatsLog {
    /// Starts with the engine's present tick.
    pub fn new(engine: &Engine) -> Self {
        let mut row = Vec::new();
        engine.row(&mut row);
        let names = engine.world().stats().into_iter().map(|stat| stat.name).collect();
        Self { names, recent: row.into(), older: Vec::new(), spacing: 1 }
    }

    fn row_length(&self) -> usize {
        1 + self.names.len()
    }

    /// Whether a log that was read from disk has whole rows and a valid spacing.
    pub fn is_sound(&self) -> bool {
        let is_whole = |numbers: usize| numbers.is_multiple_of(self.row_length());
        is_whole(self.recent.len())
            && is_whole(self.older.len())
            && !self.recent.is_empty()
            && self.spacing.is_power_of_two()
    }

    pub fn bytes(&self) -> usize {
        (self.recent.capacity() + self.older.capacity()) * size_of::<f64>()
    }

    /// What it will take when it is full.
    pub fn most_bytes(&self) -> usize {
        (LIMITS.recent_stats + LIMITS.older_stats) * self.row_length() * size_of::<f64>()
    }

    /// Returns the tick from which on no row is missing.
    pub fn first_recent_tick(&self) -> u64 {
        self.recent[0] as u64
    }

    /// Adds rows, which must follow the last one.
    pub fn append(&mut self, rows: &[f64]) {
        let most = (LIMITS.recent_stats + 1) * self.row_length();
        for rows in rows.chunks(most) {
            // Making room first keeps the ring from growing past its size.
            self.retire((self.recent.len() + rows.len()).saturating_sub(most));
            if self.recent.len() + rows.len() > self.recent.capacity() {
                self.recent.reserve_exact((2 * (self.recent.len() + rows.len())).min(most) - self.recent.len());
            }
            self.recent.extend(rows);
        }
    }

    /// Moves this many numbers from the front of `recent` to `older`, as far as that keeps them.
    fn retire(&mut self, numbers: usize) {
        let length = self.row_length();
        let mut start = 0;
        while start < numbers {
            let next = self.next_older_tick(self.recent[start]);
            start = self.recent_before(next);
            if start < numbers {
                self.older.extend(self.recent.range(start..start + length));
                start += length;
            }
        }
        self.recent.drain(..numbers);
        while self.older.len() > LIMITS.older_stats * length {
            self.spacing *= 2;
            for row in std::mem::take(&mut self.older).chunks_exact(length) {
                if row[0] as u64 == self.next_older_tick(row[0]) {
                    self.older.extend(row);
                }
            }
        }
    }

    /// Returns the first tick from `from` on whose row `older` would take.
    fn next_older_tick(&self, from: f64) -> u64 {
        let last = self.older.len().checked_sub(self.row_length()).map(|last| self.older[last] as u64);
        last.map_or(from as u64, |last| last + 1).next_multiple_of(self.spacing).max(from as u64)
    }

    /// How many numbers of `recent` belong to earlier ticks.
    fn recent_before(&self, tick: u64) -> usize {
        self.values_before(tick, self.recent.len(), |at| self.recent[at])
    }

    /// Searches rows that have `count` values in all, and returns how many of those are in rows before this tick.
    fn values_before(&self, tick: u64, count: usize, value: impl Fn(usize) -> f64) -> usize {
        let (length, mut rows) = (self.row_length(), 0..count / self.row_length());
        while !rows.is_empty() {
            let middle = rows.start.midpoint(rows.end);
            rows = if value(middle * length) < tick as f64 { middle + 1..rows.end } else { rows.start..middle };
        }
        rows.start * length
    }

    /// Keeps only the thinned rows and the last, for an era that is long over.
    pub fn compact(&mut self) {
        self.retire(self.recent.len() - self.row_length());
        self.recent.shrink_to_fit();
    }

    /// Makes the one row of a new log the last row. So a tick's row includes the edits made at that tick.
    pub fn end_with(&mut self, mut present: Self) {
        self.rename(present.names);
        let (tick, length) = (present.recent[0] as u64, self.row_length());
        if tick > self.recent[self.recent.len() - length] as u64 + 1 {
            self.retire(self.recent.len());
        } else if tick > self.first_recent_tick() {
            self.recent.truncate(self.recent_before(tick));
        } else {
            self.recent.clear();
            self.older.truncate(self.older_before(tick));
            // Otherwise a short history would stay as thin as the long one that was cut.
            let fitting = (tick.saturating_sub(self.older.first().map_or(tick, |&first| first as u64))
                / LIMITS.older_stats as u64)
                .max(1);
            self.spacing = self.spacing.min(fitting.next_power_of_two());
        }
        self.append(present.recent.make_contiguous());
    }

    /// How many numbers of `older` belong to earlier ticks.
    fn older_before(&self, tick: u64) -> usize {
        self.values_before(tick, self.older.len(), |at| self.older[at])
    }

    /// Changes the columns to these names. A stat that is new was 0 until now.
    fn rename(&mut self, names: Vec<String>) {
        if names == self.names {
            return;
        }
        let sources: Vec<Option<usize>> =
            names.iter().map(|name| self.names.iter().position(|old| old == name)).collect();
        let length = self.row_length();
        let rewrite = |rows: &[f64]| -> Vec<f64> {
            let mut rewritten = Vec::new();
            for row in rows.chunks_exact(length) {
                rewritten.push(row[0]);
                rewritten.extend(sources.iter().map(|source| source.map_or(0.0, |place| row[1 + place])));
            }
            rewritten
        };
        self.older = rewrite(&self.older);
        self.recent = rewrite(self.recent.make_contiguous()).into();
        self.names = names;
    }

    /// Returns the rows from this tick on.
    pub fn since(&self, since: u64) -> Vec<f64> {
        self.older[self.older_before(since)..]
            .iter()
            .chain(self.recent.range(self.recent_before(since)..))
            .copied()
            .collect()
    }

    /// A stat at each of these ticks. Between two rows it follows a straight line, so that leaps draw no stairs.
    pub fn sample(&self, name: &str, ticks: impl Iterator<Item = u64>) -> Vec<f64> {
        let length = self.row_length();
        let Some(place) = self.names.iter().position(|known| known == name) else { return Vec::new() };
        let value = |at: usize| self.older.get(at).copied().unwrap_or_else(|| self.recent[at - self.older.len()]);
        let last_row = self.older.len() + self.recent.len() - length;
        let count_at = |tick: u64| {
            let next_row = (self.older_before(tick) + self.recent_before(tick)).min(last_row);
            let [(start, from), (end, to)] =
                [next_row.saturating_sub(length), next_row].map(|row| (value(row), value(row + 1 + place)));
            let tick = tick as f64;
            if start < tick && tick < end { from + (to - from) * (tick - start) / (end - start) } else { to }
        };
        ticks.map(count_at).collect()
    }
}
