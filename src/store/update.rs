//! What must be written to bring a world's file level with its timeline.
//!
//! An update is worked out by comparing the two, not by following events. So after a write that
//! failed, the next one simply holds more.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rusqlite::{Transaction, params};

use super::Result;
use super::records::{
    CheckpointRecord, EditRecord, Head, PlaybackRecord, SourceRecord, StatsRecord, WorldRow, checksum, to_text,
};
use crate::formats::packing::deflate;
use crate::formats::snapshot;
use crate::limits::LIMITS;
use crate::sim::{ENGINE_VERSION, Script};
use crate::timeline::{Checkpoint, CheckpointKind, History, LatestSources, LogEntry, Moment, TimelineData};

/// How much of a timeline a write brings to the disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WriteScope {
    /// All that is needed to get back to the present. Someone may be waiting for this.
    Log,
    /// Also the anchors, landmarks and stats, which make getting back quick.
    Full,
    /// Also the plain checkpoints of the latest ticks.
    Parting,
}

/// What a file is known to hold.
#[derive(Clone, Default)]
pub struct StoredState {
    pub head: Option<Head>,
    pub last_seq: u64,
    /// Where its gaps end.
    pub gaps: BTreeSet<Moment>,
    pub checkpoints: BTreeMap<Moment, CheckpointKind>,
    /// For each era, by the seq that it starts at: the revision of its stats, and where they end.
    pub stats: BTreeMap<u64, (u64, Moment)>,
    pub sources: LatestSources,
}

/// What one write adds to a world's file. It holds no borrow, so it can be written on another thread while the world
/// goes on.
pub struct FileUpdate {
    head: Head,
    entries: Vec<Arc<LogEntry>>,
    new_checkpoints: Vec<Checkpoint>,
    recast_checkpoints: Vec<Checkpoint>,
    stats: Vec<(u64, StatsRecord)>,
    sources: Vec<Script>,
    pub(super) afterwards: StoredState,
}

impl FileUpdate {
    /// Compares a file with its world. Returns `None` if the file lacks nothing.
    pub(super) fn between(
        held: &StoredState,
        world: &impl TimelineData,
        play: PlaybackRecord,
        scope: WriteScope,
    ) -> Option<Self> {
        let (history, sources) = (world.history(), world.sources());
        let head = Head {
            play,
            now: world.now().into(),
            start: history.start.into(),
            end: history.end.into(),
            next_seq: history.next_seq,
            eras: history.eras.iter().map(|era| (era.start.into(), era.last_tick)).collect(),
            owner: sources.owner.clone(),
        };
        let new_gaps = history.gaps().filter(|gap| gap.after.seq <= held.last_seq && !held.gaps.contains(&gap.after));
        let mut update = Self {
            entries: new_gaps.chain(history.entries_after(held.last_seq)).cloned().collect(),
            new_checkpoints: Vec::new(),
            recast_checkpoints: Vec::new(),
            stats: Vec::new(),
            sources: sources
                .scripts()
                .filter(|script| held.sources.get(&script.name) != Some(script))
                .cloned()
                .collect(),
            afterwards: StoredState {
                head: Some(head.clone()),
                last_seq: history.end.seq,
                gaps: history.gaps().map(|gap| gap.after).collect(),
                sources: sources.clone(),
                ..StoredState::default()
            },
            head,
        };
        update.compare_checkpoints(held, history, scope);
        update.compare_stats(held, history, scope);
        let after = &update.afterwards;
        (after.head != held.head
            || after.gaps != held.gaps
            || after.checkpoints != held.checkpoints
            || after.stats != held.stats
            || after.sources != held.sources)
            .then_some(update)
    }

    fn compare_checkpoints(&mut self, held: &StoredState, history: &History, scope: WriteScope) {
        let mut spare_bytes = if scope == WriteScope::Parting { LIMITS.parting_bytes } else { 0 };
        for checkpoint in history.checkpoints.iter().rev() {
            let stored = held.checkpoints.get(&checkpoint.moment);
            let is_wanted = match checkpoint.role {
                // Nothing leads to these, so they cannot be left for later.
                _ if checkpoint.moment <= history.start => true,
                _ if scope == WriteScope::Log => stored.is_some(),
                CheckpointKind::Plain => {
                    spare_bytes = spare_bytes.saturating_sub(checkpoint.bytes);
                    spare_bytes > 0
                }
                _ => true,
            };
            match stored {
                _ if !is_wanted => continue,
                None => self.new_checkpoints.push(checkpoint.clone()),
                Some(role) if *role != checkpoint.role => self.recast_checkpoints.push(checkpoint.clone()),
                Some(_) => {}
            }
            self.afterwards.checkpoints.insert(checkpoint.moment, checkpoint.role.clone());
        }
    }

    /// Adds the stats that must be written. Those that have only grown can wait, since a replay brings the missing rows
    /// back.
    fn compare_stats(&mut self, held: &StoredState, history: &History, scope: WriteScope) {
        for (place, era) in history.eras.iter().enumerate() {
            let may_lag = scope == WriteScope::Log || place + 1 < history.eras.len();
            let stored = held.stats.get(&era.start.seq).copied();
            let good =
                stored.filter(|&(revision, counted)| revision == era.revision && (may_lag || counted == history.end));
            if good.is_none() {
                self.stats.push((era.start.seq, StatsRecord::of(era.stats.clone(), history.end)));
            }
            self.afterwards.stats.insert(era.start.seq, good.unwrap_or((era.revision, history.end)));
        }
    }

    pub(super) fn next_seq(&self) -> u64 {
        self.head.next_seq
    }

    pub(super) fn write(&self, transaction: &Transaction, stamp: i32, writes: u64) -> Result<()> {
        let about = to_text(&WorldRow { head: self.head.clone(), stamp, writes });
        transaction.prepare_cached("REPLACE INTO world VALUES (1, ?, ?, ?)")?.execute(params![
            ENGINE_VERSION,
            about,
            checksum(&about, &[])
        ])?;
        self.write_edits(transaction)?;
        self.write_checkpoints(transaction)?;
        self.write_sources(transaction)?;
        self.write_stats(transaction)
    }

    fn write_sources(&self, transaction: &Transaction) -> Result<()> {
        let staying =
            to_text(&Vec::from_iter(self.afterwards.sources.scripts().map(|script| script.name.to_ascii_lowercase())));
        let statement = "DELETE FROM sources WHERE species NOT IN (SELECT value FROM json_each(?))";
        transaction.prepare_cached(statement)?.execute([staying])?;
        for Script { name, owner, source, .. } in &self.sources {
            let about = to_text(&SourceRecord { name: name.clone(), owner: owner.clone() });
            let row = params![name.to_ascii_lowercase(), about, source, checksum(&about, source.as_bytes())];
            transaction.execute("REPLACE INTO sources VALUES (?, ?, ?, ?)", row)?;
        }
        Ok(())
    }

    fn write_edits(&self, transaction: &Transaction) -> Result<()> {
        let mut delete_between = transaction.prepare_cached("DELETE FROM edits WHERE seq > ? AND seq <= ?")?;
        let (start, end) = (Moment::from(self.head.start), Moment::from(self.head.end));
        delete_between.execute([0, signed(start.seq)])?;
        delete_between.execute([signed(end.seq), i64::MAX])?;
        let mut insert = transaction.prepare_cached("INSERT INTO edits VALUES (?, ?, ?, ?)")?;
        for entry in &self.entries {
            // Whatever stands between an edit and the one before it is a future that was cut, or what a gap replaces.
            delete_between.execute([signed(entry.before.seq), signed(entry.after.seq)])?;
            let about = to_text(&EditRecord::of(entry));
            insert.execute(params![signed(entry.after.seq), about, &*entry.edit, checksum(&about, &entry.edit)])?;
        }
        Ok(())
    }

    fn write_checkpoints(&self, transaction: &Transaction) -> Result<()> {
        let key = |moment: Moment| [signed(moment.seq), signed(moment.tick)];
        // Rows are deleted by what stays, not by what goes: a write that seemed to fail may have left something.
        let staying = to_text(&Vec::from_iter(self.afterwards.checkpoints.keys().copied().map(key)));
        let statement =
            "DELETE FROM checkpoints WHERE (seq, tick) NOT IN (SELECT value ->> 0, value ->> 1 FROM json_each(?))";
        transaction.prepare_cached(statement)?.execute([staying])?;
        for checkpoint in &self.recast_checkpoints {
            let ([seq, tick], about) = (key(checkpoint.moment), to_text(&CheckpointRecord::of(checkpoint)));
            let statement = "UPDATE checkpoints SET about = ?, checksum = ? WHERE seq = ? AND tick = ?";
            transaction.execute(statement, params![about, checksum(&about, &[]), seq, tick])?;
        }
        for checkpoint in &self.new_checkpoints {
            let ([seq, tick], about) = (key(checkpoint.moment), to_text(&CheckpointRecord::of(checkpoint)));
            let row = params![seq, tick, about, checksum(&about, &[]), snapshot::write_any_size(&checkpoint.state)];
            transaction.execute("REPLACE INTO checkpoints VALUES (?, ?, ?, ?, ?)", row)?;
        }
        Ok(())
    }

    fn write_stats(&self, transaction: &Transaction) -> Result<()> {
        let eras = to_text(&Vec::from_iter(self.afterwards.stats.keys()));
        transaction
            .prepare_cached("DELETE FROM stats WHERE era NOT IN (SELECT value FROM json_each(?))")?
            .execute([eras])?;
        for (era, record) in &self.stats {
            transaction.execute(
                "REPLACE INTO stats VALUES (?, ?)",
                params![signed(*era), deflate(to_text(record).as_bytes())],
            )?;
        }
        Ok(())
    }
}

/// Converts a number for SQLite, whose integers are signed. Ours stay far below where that would matter.
fn signed(number: u64) -> i64 {
    number.cast_signed()
}
