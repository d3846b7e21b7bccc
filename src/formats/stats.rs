//! Stats as CSV: `tick`, then a column for each stat.

use std::io::{self, Write};

use super::as_text;
use crate::sim::{Count, Stat, StatValue};

/// A writer of stats as CSV, which leaves out those that are not foreseen.
pub struct StatsWriter<W: Write> {
    out: csv::Writer<W>,
    stats: Vec<Stat>,
}

impl<W: Write> StatsWriter<W> {
    /// Writes the header.
    pub fn new(out: W, stats: &[Stat]) -> io::Result<Self> {
        let mut out = csv::Writer::from_writer(out);
        let names = stats.iter().filter(|stat| stat.foreseen).map(|stat| as_text(&stat.name));
        out.write_record(["tick".to_owned()].into_iter().chain(names))?;
        Ok(Self { out, stats: stats.to_vec() })
    }

    /// Writes rows that stand one after another, each a tick and its counts. Flushes, so that a
    /// run that is cut short leaves whole rows.
    pub fn write(&mut self, rows: &[f64]) -> io::Result<()> {
        let mut chosen = Vec::new();
        for row in rows.chunks_exact(1 + self.stats.len()) {
            let foreseen = (0..self.stats.len()).filter(|&place| self.stats[place].foreseen);
            chosen.clear();
            chosen.push(StatValue::Plain(Count(row[0])));
            chosen.extend(foreseen.map(|place| Stat::value(&self.stats, &row[1..], place)));
            self.out.serialize(&chosen)?;
        }
        self.out.flush()
    }
}
