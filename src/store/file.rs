//! One world's SQLite file.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::paths::{self, DRAFT_SUFFIX, LOG_SUFFIX, MOVE};
use super::receipt::{Metadata, Receipt, next_stamp};
use super::records::PlaybackRecord;
use super::update::{FileUpdate, StoredState, WriteScope};
use super::{Error, Result};
use crate::disk::{self, Writers, with_suffix};
use crate::timeline::TimelineData;

/// The steps from each schema to the next, starting at 1.
const MIGRATIONS: [&str; 2] = [include_str!("schema-2.sql"), include_str!("schema-3.sql")];
const SCHEMA_VERSION: u32 = 1 + MIGRATIONS.len() as u32;
/// The write-ahead log is folded into the file once it is this long.
const LOG_BYTES: u64 = 256 * 1024;
/// How long another program's lock is waited for. The world stands still meanwhile.
const LOCK_TIMEOUT: Duration = Duration::from_millis(250);

/// A world's file, and what it is known to hold.
pub struct WorldFile {
    path: PathBuf,
    /// The connection, which is dropped after any failure. Opening again is what notices that a disk has become
    /// writable.
    connection: Option<Connection>,
    held: StoredState,
    /// How the files were left. It is `None` while there are none, and the next write makes them.
    left: Option<Metadata>,
    /// The stamp that ties the log to this copy of the file. See [`super::receipt`].
    stamp: i32,
    is_stamped: bool,
    writes: u64,
}

impl WorldFile {
    pub(super) fn create(path: PathBuf, world: &impl TimelineData, play: PlaybackRecord) -> Result<Self> {
        let mut file = Self::missing(path);
        file.prepare(world, play, WriteScope::Full).map(|update| file.write(update)).transpose()?;
        Ok(file)
    }

    fn missing(path: PathBuf) -> Self {
        Self { left: None, ..Self::found(path, StoredState::default(), rand::random(), 0) }
    }

    /// A file that has just been read, with the stamp and the number of its last write.
    pub(super) fn found(path: PathBuf, held: StoredState, stamp: i32, writes: u64) -> Self {
        Self { left: Some(Metadata::of(&path)), path, connection: None, held, stamp, is_stamped: false, writes }
    }

    /// Whether the file is there. It is missing from [`Self::set_aside_if_changed`] until the next write.
    pub fn exists(&self) -> bool {
        self.left.is_some()
    }

    /// Works out what the file lacks, if anything.
    pub fn prepare(&self, world: &impl TimelineData, play: PlaybackRecord, scope: WriteScope) -> Option<FileUpdate> {
        FileUpdate::between(&self.held, world, play, scope)
    }

    /// Writes an update whole or not at all. It is on the disk when this returns, which takes one sync.
    pub fn write(&mut self, update: FileUpdate) -> Result<()> {
        self.writes += 1;
        if self.exists() { self.append(&update) } else { self.make(&update) }?;
        // Without a receipt a loss would go unnoticed, which is no reason to refuse an edit.
        let _ = Receipt { writes: self.writes, next_seq: update.next_seq() }.write(&self.path);
        self.held = update.afterwards;
        Ok(())
    }

    /// Creates the file. It gets its name only when it is whole, so a crash leaves no half-made world.
    fn make(&mut self, update: &FileUpdate) -> Result<()> {
        let draft = with_suffix(&self.path, DRAFT_SUFFIX);
        let make = || -> Result<()> {
            fs::create_dir_all(disk::folder_of(&self.path))?;
            // The log of a deleted file would be taken for the new one's.
            paths::remove_all(&self.path)?;
            let draft = disk::Draft::beside(&self.path, DRAFT_SUFFIX, Writers::Any)?;
            let mut connection = Connection::open(draft.path())?;
            connection.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")?;
            connection.execute_batch(include_str!("schema.sql"))?;
            connection.pragma_update(None, "application_id", self.stamp)?;
            self.commit(&mut connection, update)?;
            drop(connection);
            draft.publish()?;
            self.leave_empty_log()
        };
        make().inspect_err(|_| drop((fs::remove_file(&draft), paths::remove_all(&self.path))))?;
        self.left = Some(Metadata::of(&self.path));
        Ok(())
    }

    fn append(&mut self, update: &FileUpdate) -> Result<()> {
        let mut connection = self.connection.take().map_or_else(|| self.open(), Ok)?;
        let committed = self.commit(&mut connection, update);
        self.connection = committed.is_ok().then_some(connection);
        self.left.iter_mut().for_each(|left| left.log_bytes = paths::log_bytes(&self.path));
        committed
    }

    fn commit(&self, connection: &mut Connection, update: &FileUpdate) -> Result<()> {
        let transaction = connection.transaction()?;
        for migration in &MIGRATIONS[schema_version(&transaction)? as usize - 1..] {
            transaction.execute_batch(migration)?;
        }
        update.write(&transaction, self.stamp, self.writes)?;
        Ok(transaction.commit()?)
    }

    fn open(&mut self) -> Result<Connection> {
        let opened = connect(&self.path).and_then(|connection| self.restamp(&connection).map(|()| connection));
        if !matches!(opened, Err(Error::Locked)) {
            self.left = Some(Metadata::of(&self.path));
        }
        opened
    }

    fn restamp(&mut self, connection: &Connection) -> Result<()> {
        if !self.is_stamped {
            let last_write = super::load::read_header(connection)?.1;
            let stamp = next_stamp(last_write.stamp, last_write.writes);
            // The log's writes have the old stamp, so they must be in the file before the new one is.
            fold(connection)?;
            connection.pragma_update(None, "application_id", stamp)?;
            fold(connection)?;
            (self.stamp, self.is_stamped) = (stamp, true);
        }
        Ok(())
    }

    /// Folds the write-ahead log into the file if it is long. SQLite would do this by itself in the middle of some
    /// edit, which would wait for two more syncs.
    pub fn fold_long_log(&mut self) -> Result<()> {
        if paths::log_bytes(&self.path) > LOG_BYTES { self.fold_log() } else { Ok(()) }
    }

    fn fold_log(&mut self) -> Result<()> {
        let connection = self.connection.take().map_or_else(|| self.open(), Ok)?;
        let folded = fold(&connection);
        self.connection = folded.is_ok().then_some(connection);
        self.left = Some(Metadata::of(&self.path));
        folded
    }

    /// Leaves all of the world in the file itself, for a clean stop.
    pub fn close(&mut self) -> Result<()> {
        if paths::log_bytes(&self.path) > 0 {
            self.fold_log()?;
        }
        self.connection = None;
        self.leave_empty_log()
    }

    /// Creates an empty log if there is none. A copy of the folder then has a log too, which takes the place of a stale
    /// one when it is copied back.
    fn leave_empty_log(&self) -> Result<()> {
        File::options().create(true).append(true).open(with_suffix(&self.path, LOG_SUFFIX))?;
        Ok(())
    }

    /// If another program has replaced, changed or removed the files, moves what is there out of the way, and says
    /// where to. The next write then makes them anew.
    pub fn set_aside_if_changed(&mut self) -> Result<Option<PathBuf>> {
        if self.left.is_none_or(|left| left.holds_for(&self.path, self.connection.is_some())) {
            return Ok(None);
        }
        self.connection = None;
        let aside = paths::set_aside(&self.path, MOVE)?;
        *self = Self::missing(self.path.clone());
        Ok(Some(aside))
    }

    /// Moves the world to another folder, which takes no room on the disk.
    pub(super) fn move_to(&mut self, path: &Path) -> Result<()> {
        // If the log cannot be folded in, it moves too.
        let _ = self.close();
        self.connection = None;
        paths::carry_all(&self.path, path, MOVE)?;
        disk::sync_folder_of(path)?;
        Ok(disk::sync_folder_of(&self.path)?)
    }
}

fn fold(connection: &Connection) -> Result<()> {
    Ok(connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
}

pub(super) fn schema_version(connection: &Connection) -> Result<u32> {
    Ok(connection.pragma_query_value(None, "user_version", |row| row.get(0))?)
}

pub(super) fn connect(path: &Path) -> Result<Connection> {
    let connection =
        Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    // Closing must change nothing: the file may have turned out to be damaged, or no longer be ours.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    connection.busy_timeout(LOCK_TIMEOUT)?;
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
