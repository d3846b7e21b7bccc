//! What a world's file holds, as JSON. These are not the live types, so that those stay free to change.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Error, Result};
use crate::sim::as_counts;
use crate::timeline::{Checkpoint, CheckpointKind, EditLabel, LogEntry, Moment, StatsLog};

/// A moment: its seq and its tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MomentRecord(u64, u64);

impl From<Moment> for MomentRecord {
    fn from(moment: Moment) -> Self {
        Self(moment.seq, moment.tick)
    }
}

impl From<MomentRecord> for Moment {
    fn from(MomentRecord(seq, tick): MomentRecord) -> Self {
        Self { seq, tick }
    }
}

/// How a world is played, as it is stored: whether it runs, how fast, and what guests may do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlaybackRecord {
    pub running: bool,
    /// The speed, or `None` at `max`.
    pub fps: Option<f64>,
    /// The ticks in one frame, or `None` for one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leap: Option<u64>,
    /// Whether drawing is locked, or `None` until the host has chosen.
    #[serde(default)]
    pub locked: Option<bool>,
    #[serde(default)]
    pub entries_closed: bool,
    #[serde(default)]
    pub auto_restart: AutoRestart,
    #[serde(default)]
    pub public: bool,
}

/// Whether a running world starts again once it has died or settled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AutoRestart {
    #[default]
    Off,
    /// It does until someone changes or steers it. The first worlds begin so.
    UntilTouched,
    On,
}

impl AutoRestart {
    pub fn is_on(self) -> bool {
        self != Self::Off
    }
}

/// The small part of a timeline that every write stores: where it stands, and how far its history reaches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Head {
    pub play: PlaybackRecord,
    pub now: MomentRecord,
    pub start: MomentRecord,
    pub end: MomentRecord,
    pub next_seq: u64,
    /// Each era's start and last tick.
    pub eras: Vec<(MomentRecord, u64)>,
    /// The owner's id, if it is a practice world.
    #[serde(default)]
    pub owner: Option<String>,
}

/// The world's row: its head, and which write put it there. See [`super::receipt`].
#[derive(Serialize, Deserialize)]
pub struct WorldRow {
    #[serde(flatten)]
    pub head: Head,
    #[serde(default)]
    pub stamp: i32,
    #[serde(default)]
    pub writes: u64,
}

/// The `about` column of a row in the table `sources`.
#[derive(Serialize, Deserialize)]
pub struct SourceRecord {
    pub name: String,
    pub owner: Option<String>,
}

/// An [`EditLabel`] as it is stored.
#[derive(Serialize, Deserialize)]
pub struct LabelRecord {
    id: u64,
    author: String,
    #[serde(default)]
    by_guest: bool,
    kind: String,
    what: String,
}

impl From<EditLabel> for LabelRecord {
    fn from(EditLabel { id, author, by_guest, kind, what }: EditLabel) -> Self {
        Self { id, author, by_guest, kind, what }
    }
}

impl From<LabelRecord> for EditLabel {
    fn from(LabelRecord { id, author, by_guest, kind, what }: LabelRecord) -> Self {
        Self { id, author, by_guest, kind, what }
    }
}

/// The `about` column of a row in the table `edits`: a [`LogEntry`] without its edit.
#[derive(Serialize, Deserialize)]
pub struct EditRecord {
    before: MomentRecord,
    after: MomentRecord,
    label: LabelRecord,
    #[serde(default)]
    time: u64,
}

impl EditRecord {
    pub fn of(entry: &LogEntry) -> Self {
        Self {
            before: entry.before.into(),
            after: entry.after.into(),
            label: entry.label.clone().into(),
            time: entry.time,
        }
    }

    pub fn with(self, edit: Vec<u8>) -> LogEntry {
        LogEntry {
            before: self.before.into(),
            after: self.after.into(),
            label: self.label.into(),
            stroke: None,
            time: self.time,
            edit: edit.into(),
        }
    }
}

/// The `about` column of a row in the table `checkpoints`: a [`Checkpoint`] without its state.
#[derive(Serialize, Deserialize)]
pub struct CheckpointRecord {
    pub at: MomentRecord,
    work_microseconds: u64,
    anchor: bool,
    landmark: Option<LabelRecord>,
}

impl CheckpointRecord {
    pub fn of(checkpoint: &Checkpoint) -> Self {
        let landmark = match &checkpoint.role {
            CheckpointKind::Landmark(label) => Some(label.clone().into()),
            _ => None,
        };
        let (at, work_microseconds) = (checkpoint.moment.into(), checkpoint.work.as_micros() as u64);
        Self { at, work_microseconds, anchor: checkpoint.role == CheckpointKind::Anchor, landmark }
    }

    pub fn with(self, state: crate::sim::State) -> Checkpoint {
        let role = match self.landmark {
            Some(label) => CheckpointKind::Landmark(label.into()),
            None if self.anchor => CheckpointKind::Anchor,
            None => CheckpointKind::Plain,
        };
        Checkpoint::new(self.at.into(), state.into(), Duration::from_micros(self.work_microseconds), role)
    }
}

/// One era's [`StatsLog`] as it is stored.
#[derive(Serialize, Deserialize)]
pub struct StatsRecord {
    /// The history's end when this was written.
    pub counted: MomentRecord,
    names: Vec<String>,
    spacing: u64,
    #[serde(with = "as_counts")]
    older: Vec<f64>,
    #[serde(with = "as_counts")]
    recent: Vec<f64>,
}

impl StatsRecord {
    pub fn of(StatsLog { names, recent, older, spacing }: StatsLog, counted: Moment) -> Self {
        Self { counted: counted.into(), names, spacing, older, recent: recent.into() }
    }

    pub fn into_log(self) -> StatsLog {
        StatsLog { names: self.names, recent: self.recent.into(), older: self.older, spacing: self.spacing }
    }
}

/// Returns a row's checksum. SQLite itself does not notice a changed byte inside a value.
pub fn checksum(about: &str, more: &[u8]) -> i64 {
    xxh3_64_with_seed(more, xxh3_64(about.as_bytes())).cast_signed()
}

pub fn to_text(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("a record is valid JSON")
}

/// Reads a record, after checking it and the rest of its row against the claimed checksum.
pub fn from_text<T: DeserializeOwned>(about: &str, more: &[u8], claimed: i64) -> Result<T> {
    if checksum(about, more) != claimed {
        return Err(Error::Damaged("a record does not match its checksum".to_owned()));
    }
    serde_json::from_str(about).map_err(|error| Error::Damaged(format!("a record cannot be read: {error}")))
}
