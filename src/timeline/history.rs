//! A history: checkpoints plus the edit log, and the ways to find a moment in them.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use utoipa::ToSchema;

use super::entry::{EditLabel, LogEntry, Moment};
use super::stats::StatsLog;
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};
use crate::sim::State;

/// A saved state in a history, from which later moments are replayed.
#[derive(Clone)]
pub struct Checkpoint {
    pub moment: Moment,
    pub state: Arc<State>,
    /// How long replaying takes from the very beginning to here. Only differences matter.
    pub work: Duration,
    pub role: CheckpointKind,
    /// The state's memory. It is kept, since every edit has all checkpoints added up.
    pub bytes: usize,
}

impl Checkpoint {
    pub fn new(moment: Moment, state: Arc<State>, work: Duration, role: CheckpointKind) -> Self {
        Self { moment, bytes: state.bytes(), state, work, role }
    }
}

/// What a checkpoint is kept for, which decides how long it lasts and whether it is stored.
#[derive(Clone, Debug, PartialEq)]
pub enum CheckpointKind {
    /// A checkpoint that only makes seeks quick.
    Plain,
    /// A checkpoint that goes to disk too, and makes starting quick.
    Anchor,
    /// The state just before this clear or load.
    Landmark(EditLabel),
}

/// The ticks from one restart or loaded snapshot to the next. Users know it as "a history".
#[derive(Clone)]
pub struct Era {
    pub start: Moment,
    pub last_tick: u64,
    pub stats: StatsLog,
    /// A counter that rises when the stats change in any other way than by growing.
    pub revision: u64,
}

/// A world's past: checkpoints, the log of edits between them, and each era's stats.
#[derive(Clone)]
pub struct History {
    /// Every moment from `start` to `end` can be replayed. There is a checkpoint at `start`.
    pub start: Moment,
    pub end: Moment,
    pub next_seq: u64,
    /// The edits after `start`, in order.
    pub(super) entries: VecDeque<Arc<LogEntry>>,
    pub(super) entry_bytes: usize,
    /// Where the entries end that are gaps, so that finding them takes no search. Some may have been dropped since.
    pub(super) gaps: BTreeSet<Moment>,
    /// The checkpoints in order. Those before `start` are landmarks that outlived the edits around them.
    pub checkpoints: Vec<Checkpoint>,
    pub eras: Vec<Era>,
    /// Whether it is a practice world's, so that its replays get little memory too. This is not stored.
    pub(super) is_practice: bool,
}

/// Where to go in a history.
#[derive(Clone, Copy, Debug)]
pub enum Destination {
    Tick(u64),
    /// Just before this edit, or before the latest.
    Undo(Option<u64>),
    /// Just before the latest burst of guests' edits.
    UndoBurst,
    /// Just after this edit, or after the next.
    Redo(Option<u64>),
}

/// How far seeks, undo and redo reach from where the world stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, ToSchema)]
pub struct Span {
    /// A seek reaches every tick from `first` to `last`.
    pub first: u64,
    pub last: u64,
    pub can_undo: bool,
    pub can_redo: bool,
}

/// An edit in the list of a world's history, with its tick.
#[derive(Debug, Serialize, ToSchema)]
pub struct ListedEdit {
    #[serde(flatten)]
    pub label: EditLabel,
    pub tick: u64,
    /// Whether it lies ahead of where the world stands.
    pub undone: bool,
}

impl History {
    pub fn new(checkpoints: Vec<Checkpoint>, eras: Vec<Era>, start: Moment, next_seq: u64) -> Self {
        let (entries, gaps) = Default::default();
        Self { start, end: start, next_seq, entries, entry_bytes: 0, gaps, checkpoints, eras, is_practice: false }
    }

    pub fn push(&mut self, entry: LogEntry) {
        self.entry_bytes += entry.bytes();
        self.end = entry.after;
        self.gaps.extend(entry.label.is_gap().then_some(entry.after));
        self.entries.push_back(Arc::new(entry));
    }

    /// How many entries have a `seq` up to this one.
    pub(super) fn entries_through(&self, seq: u64) -> usize {
        self.entries.partition_point(|entry| entry.after.seq <= seq)
    }

    pub fn entries_after(&self, seq: u64) -> impl DoubleEndedIterator<Item = &Arc<LogEntry>> {
        self.entries.range(self.entries_through(seq)..)
    }

    /// How many checkpoints stand at or before the moment.
    pub(super) fn checkpoints_through(&self, moment: Moment) -> usize {
        self.checkpoints.partition_point(|checkpoint| checkpoint.moment <= moment)
    }

    /// Returns the nearest checkpoint to replay a moment from. The moment must be one that the history holds.
    pub fn checkpoint_for(&self, moment: Moment) -> &Checkpoint {
        &self.checkpoints[self.checkpoints_through(moment) - 1]
    }

    /// Adds a checkpoint, which takes the place of a plain one for the same moment.
    pub(super) fn insert(&mut self, checkpoint: Checkpoint) {
        let place = self.checkpoints_through(checkpoint.moment);
        match self.checkpoints[..place].last_mut().filter(|held| held.moment == checkpoint.moment) {
            Some(held)
                if held.role == CheckpointKind::Plain || matches!(checkpoint.role, CheckpointKind::Landmark(_)) =>
            {
                held.role = checkpoint.role
            }
            Some(_) => {}
            None => self.checkpoints.insert(place, checkpoint),
        }
    }

    pub fn era_of(&self, moment: Moment) -> usize {
        self.eras.partition_point(|era| era.start <= moment) - 1
    }

    pub(super) fn last_era(&mut self) -> &mut Era {
        self.eras.last_mut().expect("there is always an era")
    }

    /// Returns the landmarks from before `start`, with their edits. Each can be gone to, but not replayed from.
    fn detached_landmarks(&self) -> impl DoubleEndedIterator<Item = (Moment, &EditLabel)> {
        let before_start = self.checkpoints.partition_point(|checkpoint| checkpoint.moment < self.start);
        self.checkpoints[..before_start].iter().filter_map(|checkpoint| match &checkpoint.role {
            CheckpointKind::Landmark(label) => Some((checkpoint.moment, label)),
            _ => None,
        })
    }

    /// Makes `now` the end. `present` is a new log of the stats at that moment.
    pub(super) fn cut(&mut self, now: Moment, present: StatsLog) {
        let cut_off = self.entries.drain(self.entries_through(now.seq)..);
        self.entry_bytes -= cut_off.map(|entry| entry.bytes()).sum::<usize>();
        self.checkpoints.truncate(self.checkpoints_through(now));
        // The edit that made it a landmark is gone.
        if let Some(last) =
            self.checkpoints.last_mut().filter(|last| last.moment == now && last.role != CheckpointKind::Plain)
        {
            last.role = CheckpointKind::Anchor;
        }
        self.eras.truncate(self.era_of(now) + 1);
        let era = self.last_era();
        (era.last_tick, era.revision) = (now.tick, era.revision + 1);
        era.stats.end_with(present);
        (self.start, self.end) = (self.start.min(now), now);
    }

    pub fn span(&self, now: Moment) -> Span {
        let (first, last) = self.stretch(now).map_or((now.tick, now.tick), |(first, last)| (first.tick, last));
        Span { first, last, can_undo: self.latest_edit(now).is_some(), can_redo: self.next_edit(now).is_some() }
    }

    /// The first moment and the last tick that can be replayed in the era of `now`, if any can.
    fn stretch(&self, now: Moment) -> Option<(Moment, u64)> {
        let era = self.era_of(now);
        (era >= self.era_of(self.start)).then(|| (self.eras[era].start.max(self.start), self.eras[era].last_tick))
    }

    /// Finds the moment that a destination stands for, as seen from `now`.
    pub fn resolve(&self, destination: Destination, now: Moment) -> Result<Moment> {
        let nothing = |verb: &str| Code::OutsideHistory.because(format!("There is no edit to {verb}."));
        match destination {
            Destination::Tick(tick) => self.at_tick(tick, now),
            Destination::Undo(id) => Ok(self.around(id.or(self.latest_edit(now)).ok_or_else(|| nothing("undo"))?)?.0),
            Destination::UndoBurst => self.before_burst(now).ok_or_else(|| nothing("undo that a guest has made")),
            Destination::Redo(id) => Ok(self.around(id.or(self.next_edit(now)).ok_or_else(|| nothing("redo"))?)?.1),
        }
    }

    /// Finds the moment of a tick in the era of `now`. It includes the edits made at that tick.
    pub(super) fn at_tick(&self, tick: u64, now: Moment) -> Result<Moment> {
        let Span { first, last, .. } = self.span(now);
        if !(first..=last).contains(&tick) {
            let detail = format!("The history holds the ticks {first} to {last}, not {tick}. To go further on, step.");
            return Err(Code::OutsideHistory.because(detail));
        }
        if let Some(gap) = self.gap_around(tick, now) {
            let (before, after) = (gap.before.tick, gap.after.tick);
            return Err(Code::OutsideHistory.because(format!(
                "Guests made more edits than the history holds, so it has no tick between {before} and {after}."
            )));
        }
        let Some((start, _)) = self.stretch(now) else { return Ok(now) };
        let next_era = self.eras.get(self.era_of(now) + 1).map_or(u64::MAX, |era| era.start.seq);
        let applied = self.entries.partition_point(|entry| {
            entry.after.seq <= start.seq || (entry.after.seq < next_era && entry.after.tick <= tick)
        });
        let last_applied = self.entries.range(..applied).next_back().map_or(0, |entry| entry.after.seq);
        Ok(Moment { seq: last_applied.max(start.seq), tick })
    }

    /// The first moment from this tick on that the history holds, in the era of `now`.
    pub(super) fn first_from(&self, tick: u64, now: Moment) -> Result<Moment> {
        let tick = tick.max(self.span(now).first);
        self.at_tick(self.gap_around(tick, now).map_or(tick, |gap| gap.after.tick), now).map(|moment| moment.min(now))
    }

    /// Finds the moment before the latest burst, which is guests' edits with no long pause, and none of the host's,
    /// between them.
    fn before_burst(&self, now: Moment) -> Option<Moment> {
        let made = self.entries.range(..self.entries_through(now.seq)).rev().filter(|entry| !entry.label.is_benching());
        let mut guests = made.skip_while(|entry| !entry.label.by_guest).take_while(|entry| entry.label.by_guest);
        let mut first = guests.next()?;
        for earlier in guests {
            if first.time.saturating_sub(earlier.time) >= LIMITS.burst_pause.as_secs() {
                break;
            }
            first = earlier;
        }
        Some(first.before)
    }

    /// How many edits that people made lie between two moments. A stroke counts once.
    pub fn count_edits(&self, from: Moment, to: Moment) -> usize {
        let landmarks =
            self.detached_landmarks().filter(|(moment, _)| (from..to).contains(moment)).map(|(_, label)| label);
        let entries = self.entries_after(from.seq).take_while(|entry| entry.after.seq <= to.seq);
        let labels = landmarks.chain(entries.map(|entry| &entry.label)).filter(|label| !label.is_benching());
        BTreeSet::from_iter(labels.map(|label| label.id)).len()
    }

    fn latest_edit(&self, now: Moment) -> Option<u64> {
        let entry = self.entries.range(..self.entries_through(now.seq)).rfind(|entry| !entry.label.is_benching());
        let landmark = || self.detached_landmarks().rfind(|&(moment, _)| moment < now).map(|(_, label)| label);
        Some(entry.map(|entry| &entry.label).or_else(landmark)?.id)
    }

    fn next_edit(&self, now: Moment) -> Option<u64> {
        let landmark = self.detached_landmarks().find(|&(moment, _)| moment >= now).map(|(_, label)| label);
        Some(
            landmark.or_else(|| Some(&self.entries_after(now.seq).find(|entry| !entry.label.is_benching())?.label))?.id,
        )
    }

    /// Returns the moments before and after an edit. After a detached landmark comes the next moment that is held.
    fn around(&self, id: u64) -> Result<(Moment, Moment)> {
        if let Some((moment, _)) = self.detached_landmarks().find(|(_, label)| label.id == id) {
            return Ok((moment, self.checkpoints[self.checkpoints_through(moment)].moment));
        }
        let mut parts = self.entries_after(id.saturating_sub(1)).filter(|entry| entry.label.id == id);
        let unknown =
            || Code::OutsideHistory.because(format!("The history holds no edit {id}. The route edits lists them."));
        let first = parts.next().ok_or_else(unknown)?;
        Ok((first.before, parts.next_back().unwrap_or(first).after))
    }

    /// Lists the edits, oldest first. A stroke is listed once.
    pub fn edits(&self, now: Moment) -> Vec<ListedEdit> {
        let mut seen = BTreeSet::new();
        let all = self.detached_landmarks().chain(self.entries.iter().map(|entry| (entry.before, &entry.label)));
        all.filter(|(_, label)| seen.insert(label.id))
            .map(|(before, label)| ListedEdit { label: label.clone(), tick: before.tick, undone: before >= now })
            .collect()
    }
}
