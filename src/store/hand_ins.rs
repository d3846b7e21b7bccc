//! `hand-ins.sqlite`: what a class has handed in, and what it was asked for.
//!
//! Grades are not stored, since they follow from the sources.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};

use super::database::ClassDatabase;
use super::records::to_text;
use super::{Backup, Error, Result};
use crate::limits::LIMITS;

pub const HAND_INS_FILE: &str = "hand-ins.sqlite";
const COLUMNS: &str = "id, player, species, time";

/// What is stored of a class's assignment.
#[derive(Serialize, Deserialize)]
pub struct AssignmentRecord {
    pub species: Vec<String>,
    /// The points of each behavior, by its name.
    pub weights: BTreeMap<String, f64>,
    /// In Unix seconds.
    pub due: Option<u64>,
}

/// One hand-in, without its source.
#[derive(Clone)]
pub struct HandInRecord {
    pub id: u64,
    /// The player's id.
    pub player: String,
    pub species: String,
    /// In Unix seconds.
    pub time: u64,
}

/// A hand-in with its source.
pub struct HandedIn {
    pub record: HandInRecord,
    pub source: Arc<str>,
}

/// A class's hand-ins, in its data folder or in memory.
pub struct HandInStore(ClassDatabase);

impl HandInStore {
    pub fn new(data: Option<&Path>) -> Self {
        Self(ClassDatabase::new(data, HAND_INS_FILE, include_str!("hand-ins.sql")))
    }

    pub fn assignment(&self) -> Result<Option<AssignmentRecord>> {
        let text =
            self.0.read(|db| Ok(db.query_row("SELECT record FROM assignment", [], |row| row.get(0)).optional()?))?;
        text.map(|text: String| serde_json::from_str(&text).map_err(|why| Error::Damaged(why.to_string()))).transpose()
    }

    pub fn set_assignment(&self, record: &AssignmentRecord) -> Result<()> {
        self.0.write(|db| {
            Ok(db.execute("INSERT OR REPLACE INTO assignment VALUES (1, ?)", [to_text(record)]).map(drop)?)
        })
    }

    /// Adds a hand-in, and drops that player's oldest of the species if there are too many. It is on the disk when this
    /// returns. Returns `None` if there is no room for it.
    ///
    /// The same source again changes nothing, so that a second click after the deadline makes nobody late.
    pub fn add(&self, player: &str, species: &str, time: u64, source: &str) -> Result<Option<HandInRecord>> {
        self.0.write(|db| {
            let mut latest = latest(db, Some(player))?.into_iter();
            if let Some(same) = latest.find(|old| old.record.species == species && *old.source == *source) {
                return Ok(Some(same.record));
            }
            if !self.has_room(db, player, source.len() as u64)? {
                return Ok(None);
            }
            let insert = format!("INSERT INTO hand_ins VALUES (NULL, ?, ?, ?, ?, ?) RETURNING {COLUMNS}");
            let added =
                db.query_row(&insert, params![player, species, time as i64, source.len() as i64, source], record)?;
            db.execute(
                "DELETE FROM hand_ins WHERE id IN \
                 (SELECT id FROM hand_ins WHERE player = ? AND species = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
                params![player, species, LIMITS.kept_hand_ins],
            )?;
            Ok(Some(added))
        })
    }

    /// Whether a player may add so many bytes. Each has an equal share of the room that nobody else can fill.
    fn has_room(&self, db: &Connection, player: &str, bytes: u64) -> Result<bool> {
        let room = if self.0.is_on_disk() { LIMITS.hand_in_bytes } else { LIMITS.ephemeral_hand_in_bytes };
        let used = |player: Option<&str>| {
            let sum = format!("SELECT total(bytes) FROM hand_ins WHERE {}", of(player));
            db.query_row(&sum, [player], |row| row.get::<_, f64>(0)).map(|used| used as u64 + bytes)
        };
        Ok(used(Some(player))? <= room / LIMITS.players as u64 || used(None)? <= room)
    }

    /// Lists a player's hand-ins, newest first.
    pub fn list(&self, player: &str) -> Result<Vec<HandInRecord>> {
        let select = format!("SELECT {COLUMNS} FROM hand_ins WHERE player = ? ORDER BY id DESC");
        self.0.read(|db| Ok(db.prepare(&select)?.query_map([player], record)?.collect::<rusqlite::Result<_>>()?))
    }

    /// Returns the ids of all who have handed anything in.
    pub fn players(&self) -> Result<Vec<String>> {
        let select = "SELECT DISTINCT player FROM hand_ins";
        self.0.read(|db| Ok(db.prepare(select)?.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?))
    }

    pub fn get(&self, id: u64) -> Result<Option<HandedIn>> {
        let select = format!("SELECT {COLUMNS}, source FROM hand_ins WHERE id = ?");
        self.0.read(|db| Ok(db.query_row(&select, [id as i64], handed_in).optional()?))
    }

    /// Returns the latest hand-in of each species, of one player or of all.
    pub fn latest(&self, player: Option<&str>) -> Result<Vec<HandedIn>> {
        self.0.read(|db| latest(db, player))
    }

    /// Removes all of a player's hand-ins for good.
    pub fn erase(&self, player: &str) -> Result<()> {
        self.0.write(|db| {
            db.pragma_update(None, "secure_delete", true)?;
            Ok(db.execute("DELETE FROM hand_ins WHERE player = ?", [player]).map(drop)?)
        })
    }

    pub fn back_up(&self, backup: &mut Backup) -> Result<()> {
        self.0.back_up(backup)
    }
}

/// Returns the condition for the rows of one player, or of all. Either takes the player as its one parameter.
fn of(player: Option<&str>) -> &'static str {
    if player.is_some() { "player = ?" } else { "? IS NULL" }
}

fn latest(db: &Connection, player: Option<&str>) -> Result<Vec<HandedIn>> {
    let ids = format!("SELECT max(id) FROM hand_ins WHERE {} GROUP BY player, species", of(player));
    let mut select = db.prepare(&format!("SELECT {COLUMNS}, source FROM hand_ins WHERE id IN ({ids})"))?;
    Ok(select.query_map([player], handed_in)?.collect::<rusqlite::Result<_>>()?)
}

fn record(row: &Row) -> rusqlite::Result<HandInRecord> {
    let number = |column| row.get::<_, i64>(column).map(i64::cast_unsigned);
    Ok(HandInRecord { id: number(0)?, player: row.get(1)?, species: row.get(2)?, time: number(3)? })
}

fn handed_in(row: &Row) -> rusqlite::Result<HandedIn> {
    Ok(HandedIn { record: record(row)?, source: row.get(4)? })
}
