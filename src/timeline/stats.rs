//! The stats of past ticks: every recent one, and older ones ever more thinly.

use std::collections::VecDeque;

use crate::engine::Engine;
use crate::limits::LIMITS;

/// Rows stand one after another, each a tick and then a count for each name.
pub struct StatsLog {
    names: Vec<String>,
    recent: VecDeque<u64>,
    older: Vec<u64>,
    /// Only ticks that are a multiple of this go into `older`. A power of two.
    spacing: u64,
}

impl StatsLog {
    /// Starts with the engine's present tick.
    pub fn new(engine: &Engine) -> Self {
        let mut row = Vec::new();
        engine.row(&mut row);
        Self { names: names_of(engine), recent: row.into(), older: Vec::new(), spacing: 1 }
    }

    fn row_length(&self) -> usize {
        1 + self.names.len()
    }

    pub fn append(&mut self, rows: &[u64]) {
        let length = self.row_length();
        self.recent.extend(rows);
        let surplus = self.recent.len().saturating_sub((LIMITS.recent_stats + 1) * length);
        for start in (0..surplus).step_by(length) {
            if self.recent[start] & (self.spacing - 1) == 0 {
                self.older.extend(self.recent.range(start..start + length));
            }
        }
        self.recent.drain(..surplus);
        while self.older.len() > LIMITS.older_stats * length {
            self.spacing *= 2;
            let kept = self.older.chunks_exact(length).filter(|row| row[0].is_multiple_of(self.spacing));
            self.older = kept.flatten().copied().collect();
        }
    }

    /// After an edit: a tick's row includes the edits made at that tick.
    pub fn revise(&mut self, engine: &Engine) {
        self.rename(names_of(engine));
        self.recent.truncate(self.recent.len() - self.row_length());
        let mut row = Vec::new();
        engine.row(&mut row);
        self.recent.extend(row);
    }

    /// A stat that is new was 0 until now.
    fn rename(&mut self, names: Vec<String>) {
        if names == self.names {
            return;
        }
        let sources: Vec<Option<usize>> =
            names.iter().map(|name| self.names.iter().position(|old| old == name)).collect();
        let length = self.row_length();
        let rewrite = |rows: &[u64]| -> Vec<u64> {
            let mut rewritten = Vec::new();
            for row in rows.chunks_exact(length) {
                rewritten.push(row[0]);
                rewritten.extend(sources.iter().map(|source| source.map_or(0, |place| row[1 + place])));
            }
            rewritten
        };
        self.older = rewrite(&self.older);
        self.recent = rewrite(self.recent.make_contiguous()).into();
        self.names = names;
    }

    pub fn since(&self, since: u64) -> Vec<u64> {
        let length = self.row_length();
        let older_start = self.older.chunks_exact(length).take_while(|row| row[0] < since).count() * length;
        // Recent ticks follow one another, so a tick's place can be worked out.
        let skipped = since.saturating_sub(self.recent[0]).min((self.recent.len() / length) as u64) as usize;
        self.older[older_start..].iter().chain(self.recent.range(skipped * length..)).copied().collect()
    }
}

fn names_of(engine: &Engine) -> Vec<String> {
    engine.stats().into_iter().map(|stat| stat.name).collect()
}
