//! A small SQLite file in a class's folder, which is made by its first write.

use std::fs::File;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rusqlite::{Connection, Transaction};

use super::{Backup, Error, Result};

const SCHEMA_VERSION: u32 = 1;

/// One of a class's databases, in its data folder or in memory.
pub struct ClassDatabase {
    file_name: &'static str,
    /// The statements that make its tables, and set `user_version`.
    schema: &'static str,
    path: Option<PathBuf>,
    /// The database, if there is no file. The lock is held for each use of either.
    in_memory: Mutex<Option<Connection>>,
}

impl ClassDatabase {
    /// Opens nothing yet. A class that stores nothing gets no file, and a damaged one keeps no world from starting.
    pub fn new(data: Option<&Path>, file_name: &'static str, schema: &'static str) -> Self {
        Self { file_name, schema, path: data.map(|data| data.join(file_name)), in_memory: Mutex::default() }
    }

    pub fn is_on_disk(&self) -> bool {
        self.path.is_some()
    }

    /// Adds its file to a backup, even a damaged one.
    pub fn back_up(&self, backup: &mut Backup) -> Result<()> {
        // Reading takes back a write that a crash has cut short.
        let _ = self.read(|_| Ok(()));
        match (&self.path, &*self.in_memory.lock()) {
            (Some(path), _) if path.exists() => backup.add(self.file_name, File::open(path)?),
            (None, Some(db)) => {
                let scratch = tempfile::tempdir()?;
                let copy = scratch.path().join(self.file_name);
                db.execute("VACUUM INTO ?", [copy.to_string_lossy()])?;
                backup.add(self.file_name, File::open(copy)?)
            }
            _ => Ok(()),
        }
    }

    /// Reads from the database. Where there is none yet, it finds nothing.
    pub fn read<T: Default>(&self, read: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        match (&self.path, &*self.in_memory.lock()) {
            (Some(path), _) if path.exists() => {
                let db = Connection::open(path)?;
                if has_tables(&db)? { read(&db) } else { Ok(T::default()) }
            }
            (None, Some(db)) => read(db),
            _ => Ok(T::default()),
        }
    }

    /// Writes whole or not at all, and makes the database if there is none.
    pub fn write<T>(&self, write: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let mut in_memory = self.in_memory.lock();
        let db = match (&self.path, &mut *in_memory) {
            (Some(path), _) => &mut Connection::open(path)?,
            (None, Some(db)) => db,
            (None, none) => none.insert(Connection::open_in_memory()?),
        };
        // With less, a power cut just after an answer could bring the journal back, and so undo the write.
        db.pragma_update(None, "synchronous", "EXTRA")?;
        if !has_tables(db)? {
            db.execute_batch(&format!("BEGIN; {} COMMIT;", self.schema))?;
        }
        let transaction = db.transaction()?;
        let written = write(&transaction)?;
        transaction.commit()?;
        Ok(written)
    }
}

fn has_tables(db: &Connection) -> Result<bool> {
    match db.pragma_query_value(None, "user_version", |row| row.get(0))? {
        0 => Ok(false),
        SCHEMA_VERSION => Ok(true),
        _ => Err(Error::Newer),
    }
}
