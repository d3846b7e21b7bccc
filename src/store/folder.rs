//! The folder itself: its lock, and which file is which world.
//!
//! ```text
//! lock                    held by the server that uses the folder
//! worlds/3-nature.sqlite  a world, with its -wal and its -receipt
//! classes/                see classes.rs
//! drafts.sqlite           see drafts.rs
//! hand-ins.sqlite         see hand_ins.rs
//! trash/                  see trash.rs
//! set-aside/              worlds' files as they were found: damaged, behind, replaced, or of another engine version
//! ```

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::file::WorldFile;
use super::load::{Stored, load};
use super::paths::{self, COPY, DRAFT_SUFFIX, LOG_SUFFIX, MOVE, file_name, number_and_name};
use super::receipt::Receipt;
use super::{Error, PlaybackRecord, Result};
use crate::disk::{self, with_suffix};
use crate::sim::{ENGINE_VERSION, Notes};
use crate::timeline::{Timeline, edits_in_words};

pub(super) const WORLDS: &str = "worlds";

/// A data folder, which this process has locked.
pub struct Folder {
    pub root: PathBuf,
    /// The locked file. The system lets go of it when the process ends, however it ends.
    _lock: File,
}

/// A world that was in the folder.
pub struct OpenedWorld {
    /// The number in its file's name.
    pub number: u64,
    pub name: String,
    pub file: WorldFile,
    pub timeline: Timeline,
    pub play: PlaybackRecord,
    pub notes: Notes,
}

impl Folder {
    pub fn open(root: &Path) -> Result<Self> {
        fs::create_dir_all(root)?;
        let path = root.join("lock");
        // Windows locks only a file that is open for reading or writing. Appending does not count.
        let writable = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let lock = writable.or_else(|error| File::open(&path).map_err(|_| error))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { root: root.to_owned(), _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(Error::Disk("another biotope is using it".to_owned())),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    fn worlds(&self) -> PathBuf {
        self.root.join(WORLDS)
    }

    /// Whether the folder has never held worlds. One whose worlds were all deleted is not new.
    pub fn is_new(&self) -> bool {
        !self.worlds().exists()
    }

    /// Fills a new folder: with all of these worlds or, after a crash, with none.
    pub fn found(&self, worlds: &[(&str, Timeline)], play: PlaybackRecord) -> Result<()> {
        let draft = with_suffix(&self.worlds(), DRAFT_SUFFIX);
        fs::create_dir_all(&draft)?;
        for (number, (name, timeline)) in (1..).zip(worlds) {
            WorldFile::create(draft.join(file_name(number, name)), timeline, play)?;
        }
        fs::rename(&draft, self.worlds())?;
        Ok(disk::sync_folder_of(&self.worlds())?)
    }

    /// Creates a world's file. `number` must be above [`Self::last_number`].
    pub fn create(&self, number: u64, name: &str, timeline: &Timeline, play: PlaybackRecord) -> Result<WorldFile> {
        WorldFile::create(self.worlds().join(file_name(number, name)), timeline, play)
    }

    /// The highest number of any file, even of one that cannot be opened.
    pub fn last_number(&self) -> Result<u64> {
        Ok(self.files()?.iter().map(|path| number_and_name(path).0).max().unwrap_or(0))
    }

    fn files(&self) -> Result<Vec<PathBuf>> {
        fs::read_dir(self.worlds())?.map(|entry| Ok(entry?.path())).collect()
    }

    /// Opens the worlds, oldest first. A world that cannot be opened is reported, and the others are still returned.
    pub fn load_all(&self, budget: usize) -> Result<Vec<OpenedWorld>> {
        let mut files = self.files()?;
        files.iter().filter(|path| paths::is_draft(path)).for_each(|draft| drop(fs::remove_file(draft)));
        files.retain(|path| paths::is_world(path));
        files.sort_by_key(|path| number_and_name(path));
        Ok(files.iter().filter_map(|path| load_one(path, budget)).collect())
    }
}

fn load_one(path: &Path, budget: usize) -> Option<OpenedWorld> {
    let (number, name) = number_and_name(path);
    let loaded = std::panic::catch_unwind(|| load(path, budget));
    let loaded = loaded.unwrap_or_else(|_| Err(Error::Damaged("replaying it fails".to_owned())));
    match loaded.and_then(|stored| Ok((report_problems(path, &name, &stored)?, stored))) {
        Ok((notes, stored)) => {
            let (file, Stored { timeline, play, .. }) = (stored.file_at(path), stored);
            return Some(OpenedWorld { number, name, file, timeline, play, notes });
        }
        Err(Error::Damaged(why)) => match paths::set_aside(path, MOVE) {
            Ok(aside) => tracing::error!(world = name, "damaged, and moved to {}: {why}", aside.display()),
            Err(_) => tracing::error!(world = name, "damaged, and left at {}: {why}", path.display()),
        },
        Err(why) => tracing::error!(world = name, "not opened, and left at {}: {why}", path.display()),
    }
    None
}

/// Says what is amiss with a world that has opened, and then keeps a copy of its files as they were found.
fn report_problems(path: &Path, name: &str, stored: &Stored) -> Result<Notes> {
    let loss = loss(stored, Receipt::read(path));
    let notes = Notes::from_iter(loss.clone().into_iter().chain(stored.other_engine.map(other_engine)));
    if notes.is_empty() {
        return Ok(notes);
    }
    let copy = paths::set_aside(path, COPY);
    let kept = copy.as_ref().map_or_else(
        |why| format!("No copy of its files could be kept: {why}"),
        |copy| format!("Its files as they were are at {}", copy.display()),
    );
    match loss {
        Some(_) => tracing::error!(world = name, "{} {kept}", notes.join(" ")),
        None => tracing::warn!(world = name, "{} {kept}", notes.join(" ")),
    }
    if stored.is_log_unusable {
        copy.and_then(|_| fs::remove_file(with_suffix(path, LOG_SUFFIX)))?;
    }
    // A new receipt keeps the loss from being reported again.
    let _ = stored.receipt.write(path);
    Ok(notes)
}

/// The note for a world that holds less than was once stored.
fn loss(stored: &Stored, receipt: Option<Receipt>) -> Option<String> {
    let ahead = receipt.filter(|receipt| receipt.writes > stored.receipt.writes);
    let missing = match ahead.map(|receipt| receipt.next_seq.saturating_sub(stored.receipt.next_seq)) {
        None if !stored.is_log_unusable => return None,
        None | Some(0) => "Its latest changes are missing".to_owned(),
        Some(edits) => format!("Its latest changes are missing, among them {}", edits_in_words(edits as usize)),
    };
    Some(format!(
        "This world opened at an earlier state than was last stored. {missing}. \
         Its -wal file was cut or damaged, or its file was replaced by an older copy."
    ))
}

fn other_engine(version: u32) -> String {
    format!(
        "This world was stored by engine version {version}, and this is {ENGINE_VERSION}. \
         Its present is kept, and its history starts there."
    )
}
