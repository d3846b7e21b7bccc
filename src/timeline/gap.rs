//! Forgetting a stretch of guests' edits, so that no flood of them pushes the host's out of a history.
//!
//! The stretch becomes one entry, a gap, which loads the state at its end. All before and after it still replays.

use std::ops::Range;
use std::sync::Arc;

use super::entry::{EditLabel, LogEntry, Moment};
use super::history::{Checkpoint, History};
use crate::formats::logged;
use crate::sim::Edit;

impl History {
    /// Turns the oldest stretch that is worth it into a gap. Returns false if there is none.
    pub(super) fn forget_guests_edits(&mut self) -> bool {
        let Some((stretch, gap)) = self.oldest_stretch() else { return false };
        self.checkpoints.retain(|checkpoint| checkpoint.moment <= gap.before || checkpoint.moment >= gap.after);
        let forgotten: usize = self.entries.drain(stretch.clone()).map(|entry| entry.bytes()).sum();
        self.entry_bytes = self.entry_bytes - forgotten + gap.bytes();
        self.gaps = self.gaps().map(|gap| gap.after).filter(|&end| end <= gap.before || end > gap.after).collect();
        self.gaps.insert(gap.after);
        self.entries.insert(stretch.start, Arc::new(gap));
        // The stored stats may end inside the gap, from where no replay could bring them up to date.
        self.last_era().revision += 1;
        true
    }

    /// Finds the oldest run of entries that has none of the host's and ends at a checkpoint. Returns its range, and the
    /// gap to replace it.
    fn oldest_stretch(&self) -> Option<(Range<usize>, LogEntry)> {
        let (mut first, mut bytes) = (0, 0);
        for (place, entry) in self.entries.iter().enumerate() {
            if !entry.label.by_guest && !entry.label.is_benching() {
                (first, bytes) = (place + 1, 0);
                continue;
            }
            bytes += entry.bytes();
            let end = self.checkpoint_just_after(entry).filter(|end| bytes > 2 * end.bytes);
            let gap = end.map(|end| gap(&self.entries[first], entry, end)).filter(|gap| gap.bytes() < bytes);
            if let Some(gap) = gap {
                return Some((first..place + 1, gap));
            }
        }
        None
    }

    /// The first checkpoint between this entry and the next.
    fn checkpoint_just_after(&self, entry: &LogEntry) -> Option<&Checkpoint> {
        let place = self.checkpoints.partition_point(|checkpoint| checkpoint.moment < entry.after);
        self.checkpoints.get(place).filter(|checkpoint| checkpoint.moment.seq == entry.after.seq)
    }

    /// The gaps that the history holds, oldest first.
    pub fn gaps(&self) -> impl Iterator<Item = &Arc<LogEntry>> {
        let entry_at = |end: &Moment| self.entries_after(end.seq - 1).next().filter(|entry| entry.after == *end);
        self.gaps.iter().filter_map(entry_at)
    }

    /// The gap that hides this tick of the era of `now`, if any does.
    pub(super) fn gap_around(&self, tick: u64, now: Moment) -> Option<&Arc<LogEntry>> {
        let is_in_era = |gap: &LogEntry| gap.after >= self.eras[0].start && self.era_of(gap.after) == self.era_of(now);
        self.gaps().find(|gap| gap.before.tick < tick && tick < gap.after.tick && is_in_era(gap))
    }
}

fn gap(first: &LogEntry, last: &LogEntry, end: &Checkpoint) -> LogEntry {
    LogEntry {
        before: first.before,
        after: end.moment,
        label: EditLabel::of_gap(first.label.id, end.moment.tick),
        stroke: None,
        time: last.time,
        edit: logged::write(&Edit::Restore(end.state.clone())).into(),
    }
}
