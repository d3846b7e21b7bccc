//! `drafts.sqlite`: a copy of each player's draft and latest versions, for when their browser's own is out of reach.

use std::path::Path;

use rusqlite::{Row, params};

use super::database::ClassDatabase;
use super::{Backup, Result};
use crate::limits::LIMITS;

pub const DRAFTS_FILE: &str = "drafts.sqlite";

/// A text that a player has written.
pub struct DraftRecord {
    pub species: String,
    /// Why this version was kept, or `None` for the text in the editor.
    pub occasion: Option<String>,
    /// In Unix seconds.
    pub time: u64,
    pub source: String,
}

/// A class's drafts, in its data folder or in memory.
pub struct DraftStore(ClassDatabase);

impl DraftStore {
    pub fn new(data: Option<&Path>) -> Self {
        Self(ClassDatabase::new(data, DRAFTS_FILE, include_str!("drafts.sql")))
    }

    /// Stores the text in the editor in place of the last one, or a version in place of any with its source. The
    /// player's oldest versions go if there are too many.
    pub fn keep(&self, player: &str, DraftRecord { species, occasion, time, source }: &DraftRecord) -> Result<()> {
        self.0.write(|db| {
            db.execute(
                "DELETE FROM drafts WHERE player = ?1 AND iif(?2 IS NULL, occasion IS NULL, occasion IS NOT NULL AND source = ?3)",
                params![player, occasion, source],
            )?;
            let row = params![player, species, occasion, *time as i64, source];
            db.execute("INSERT INTO drafts VALUES (NULL, ?, ?, ?, ?, ?)", row)?;
            db.execute(
                "DELETE FROM drafts WHERE id IN (SELECT id FROM \
                 (SELECT id, count(*) OVER newer AS place, sum(octet_length(source)) OVER newer AS bytes FROM drafts \
                  WHERE player = ? AND occasion IS NOT NULL WINDOW newer AS (ORDER BY id DESC)) \
                 WHERE place > ? OR bytes > ?)",
                params![player, LIMITS.kept_versions, LIMITS.version_bytes as i64],
            )?;
            Ok(())
        })
    }

    /// Lists a player's texts, newest first.
    pub fn list(&self, player: &str) -> Result<Vec<DraftRecord>> {
        let select = "SELECT species, occasion, time, source FROM drafts WHERE player = ? ORDER BY id DESC";
        self.0.read(|db| Ok(db.prepare(select)?.query_map([player], record)?.collect::<rusqlite::Result<_>>()?))
    }

    /// Removes these players' texts for good.
    pub fn erase(&self, players: &[String]) -> Result<()> {
        for player in players {
            if !self.list(player)?.is_empty() {
                self.0.write(|db| {
                    db.pragma_update(None, "secure_delete", true)?;
                    Ok(db.execute("DELETE FROM drafts WHERE player = ?", [player])?)
                })?;
            }
        }
        Ok(())
    }

    pub fn back_up(&self, backup: &mut Backup) -> Result<()> {
        self.0.back_up(backup)
    }
}

fn record(row: &Row) -> rusqlite::Result<DraftRecord> {
    let time = row.get::<_, i64>(2)?.cast_unsigned();
    Ok(DraftRecord { species: row.get(0)?, occasion: row.get(1)?, time, source: row.get(3)? })
}
