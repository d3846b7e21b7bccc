//! One world's SQLite file.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OpenFlags};

use super::records::Play;
use super::update::{Depth, Held, Update};
use super::{Error, Result};
use crate::timeline::Timeline;

/// What SQLite adds to a file's name for its write-ahead log.
pub const LOG_SUFFIX: &str = "-wal";
/// A file that is still being made.
pub const DRAFT_SUFFIX: &str = "-new";
const SCHEMA_VERSION: u32 = 2;
/// The write-ahead log is folded into the file once it is this long.
const LOG_BYTES: u64 = 256 * 1024;

pub struct WorldFile {
    pub(super) path: PathBuf,
    /// Dropped after any failure. Opening again is what notices that a disk has become writable.
    pub(super) connection: Option<Connection>,
    pub(super) held: Held,
}

impl WorldFile {
    /// The file gets its name only when it is whole, so a crash leaves no half-made world.
    pub(super) fn create(path: PathBuf, timeline: &Timeline, play: Play) -> Result<Self> {
        let draft = with_suffix(&path, DRAFT_SUFFIX);
        let write = || -> Result<Held> {
            // The log of a deleted file would be taken for the new one's.
            remove_if_there(&with_suffix(&path, LOG_SUFFIX))?;
            remove_if_there(&draft)?;
            let connection = Connection::open(&draft)?;
            connection.execute_batch(concat!(
                "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;",
                include_str!("schema.sql")
            ))?;
            let mut file = Self { path: draft.clone(), connection: Some(connection), held: Held::default() };
            file.prepare(timeline, play, Depth::Full).map(|update| file.write(update)).transpose()?;
            drop(file.connection);
            File::options().write(true).open(&draft)?.sync_all()?;
            fs::rename(&draft, &path)?;
            sync_folder_of(&path)?;
            Ok(file.held)
        };
        let held = write().inspect_err(|_| drop((fs::remove_file(&draft), fs::remove_file(&path))))?;
        Ok(Self { path, connection: None, held })
    }

    /// What the file lacks, if anything.
    pub fn prepare(&self, timeline: &Timeline, play: Play, depth: Depth) -> Option<Update> {
        Update::between(&self.held, timeline, play, depth)
    }

    /// All or nothing, and on the disk when this returns. That takes one sync.
    pub fn write(&mut self, update: Update) -> Result<()> {
        let mut connection = self.connection.take().map_or_else(|| connect(&self.path), Ok)?;
        let transaction = connection.transaction()?;
        if schema_version(&transaction)? == 1 {
            transaction.execute_batch(include_str!("schema-2.sql"))?;
        }
        update.write(&transaction)?;
        transaction.commit()?;
        (self.connection, self.held) = (Some(connection), update.afterwards);
        Ok(())
    }

    /// SQLite would do this by itself in the middle of some edit, which would wait for two more syncs.
    pub fn fold_log(&mut self) -> Result<()> {
        let is_long = fs::metadata(with_suffix(&self.path, LOG_SUFFIX)).is_ok_and(|log| log.len() > LOG_BYTES);
        if let Some(connection) = self.connection.take_if(|_| is_long) {
            connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
            self.connection = Some(connection);
        }
        Ok(())
    }

    pub fn delete(&mut self) -> Result<()> {
        self.connection = None;
        remove_if_there(&self.path)?;
        remove_if_there(&with_suffix(&self.path, LOG_SUFFIX))?;
        sync_folder_of(&self.path)
    }
}

pub(super) fn schema_version(connection: &Connection) -> Result<u32> {
    Ok(connection.pragma_query_value(None, "user_version", |row| row.get(0))?)
}

pub(super) fn connect(path: &Path) -> Result<Connection> {
    let connection =
        Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    // Exclusive locking needs no shared memory, which network drives and full disks cannot give.
    connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
    match schema_version(&connection)? {
        1..=SCHEMA_VERSION => {}
        0 => return Err(Error::Damaged("it is empty, or not a world".to_owned())),
        _ => return Err(Error::Newer),
    }
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
         PRAGMA wal_autocheckpoint = 0; PRAGMA cache_size = -256; PRAGMA temp_store = MEMORY;",
    )?;
    Ok(connection)
}

pub(super) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn remove_if_there(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
        _ => Ok(()),
    }
}

/// Makes a new or a removed name survive a power cut. Windows has no such call, and needs none.
pub(super) fn sync_folder_of(path: &Path) -> Result<()> {
    if let Some(folder) = path.parent().filter(|_| cfg!(unix)) {
        File::open(folder)?.sync_all()?;
    }
    Ok(())
}
