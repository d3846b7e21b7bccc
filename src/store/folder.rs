//! The folder itself: its lock, and which file is which world.
//!
//! ```text
//! lock                    held by the server that uses the folder
//! worlds/3-nature.sqlite  the number gives the order, and keeps names apart that differ only in case
//! set-aside/              damaged worlds, and worlds as they were under another engine version
//! ```

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use super::file::{DRAFT_SUFFIX, LOG_SUFFIX, WorldFile, sync_folder_of, with_suffix};
use super::load::{Stored, load};
use super::{Error, Play, Result};
use crate::sim::{ENGINE_VERSION, Notes};
use crate::timeline::Timeline;

const EXTENSION: &str = "sqlite";

pub struct Folder {
    root: PathBuf,
    /// The system lets go of it when the process ends, however it ends.
    _lock: File,
    last_number: AtomicU64,
}

/// A world that was in the folder.
pub struct Found {
    pub name: String,
    pub file: WorldFile,
    pub timeline: Timeline,
    pub play: Play,
    pub notes: Notes,
}

impl Folder {
    pub fn open(root: &Path) -> Result<Self> {
        fs::create_dir_all(root)?;
        let path = root.join("lock");
        let lock = File::options()
            .create(true)
            .append(true)
            .open(&path)
            .or_else(|error| File::open(&path).map_err(|_| error))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { root: root.to_owned(), _lock: lock, last_number: AtomicU64::new(0) }),
            Err(TryLockError::WouldBlock) => Err(Error::Disk("another biotope is using it".to_owned())),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    fn worlds(&self) -> PathBuf {
        self.root.join("worlds")
    }

    /// A folder whose worlds were all deleted is not new.
    pub fn is_new(&self) -> bool {
        !self.worlds().exists()
    }

    /// Fills a new folder: with all of these worlds or, after a crash, with none.
    pub fn found(&self, worlds: &[(&str, Timeline)], play: Play) -> Result<()> {
        let draft = with_suffix(&self.worlds(), DRAFT_SUFFIX);
        fs::create_dir_all(&draft)?;
        for (number, (name, timeline)) in (1..).zip(worlds) {
            WorldFile::create(draft.join(file_name(number, name)), timeline, play)?;
        }
        fs::rename(&draft, self.worlds())?;
        sync_folder_of(&self.worlds())
    }

    pub fn create(&self, name: &str, timeline: &Timeline, play: Play) -> Result<WorldFile> {
        let number = self.last_number.fetch_add(1, Ordering::Relaxed) + 1;
        WorldFile::create(self.worlds().join(file_name(number, name)), timeline, play)
    }

    /// Oldest first. A world that cannot be opened is reported, and the others are still returned.
    pub fn load_all(&self, budget: usize) -> Result<Vec<Found>> {
        let mut files = Vec::new();
        for entry in fs::read_dir(self.worlds())? {
            let path = entry?.path();
            if path.to_string_lossy().ends_with(&format!(".{EXTENSION}{DRAFT_SUFFIX}")) {
                // Its creation was never answered.
                let _ = fs::remove_file(&path);
            } else if path.extension().is_some_and(|extension| extension == EXTENSION) {
                files.push((number_and_name(&path), path));
            }
        }
        files.sort();
        self.last_number.store(files.last().map_or(0, |((number, _), _)| u64::from(*number)), Ordering::Relaxed);
        Ok(files.into_iter().filter_map(|((_, name), path)| self.load_one(name, &path, budget)).collect())
    }

    fn load_one(&self, name: String, path: &Path, budget: usize) -> Option<Found> {
        let loaded = std::panic::catch_unwind(|| load(path, budget));
        match loaded.unwrap_or_else(|_| Err(Error::Damaged("replaying it fails".to_owned()))) {
            Ok(Stored { file, timeline, play, other_engine }) => {
                let notes = Notes::from_iter(other_engine.map(|version| self.note_other_engine(version, &name, path)));
                return Some(Found { name, file, timeline, play, notes });
            }
            Err(Error::Damaged(why)) => match self.set_aside(path, |from, to| fs::rename(from, to)) {
                Ok(aside) => tracing::error!(world = name, "damaged, and moved to {}: {why}", aside.display()),
                Err(_) => tracing::error!(world = name, "damaged, and left at {}: {why}", path.display()),
            },
            Err(why) => tracing::error!(world = name, "not opened, and left at {}: {why}", path.display()),
        }
        None
    }

    fn note_other_engine(&self, version: u32, name: &str, path: &Path) -> String {
        let note = format!(
            "This world was stored by engine version {version}, and this is {ENGINE_VERSION}. \
             Its present is kept, and its history starts there."
        );
        match self.set_aside(path, |from, to| fs::copy(from, to).map(drop)) {
            Ok(copy) => tracing::warn!(world = name, "{note} The file as it was is at {}", copy.display()),
            Err(why) => tracing::warn!(world = name, "{note} No copy of the file could be kept: {why}"),
        }
        note
    }

    /// Moves or copies a world's file and its log, and overwrites nothing.
    fn set_aside(&self, path: &Path, carry: fn(&Path, &Path) -> std::io::Result<()>) -> Result<PathBuf> {
        let folder = self.root.join("set-aside");
        fs::create_dir_all(&folder)?;
        let (_, name) = number_and_name(path);
        let free = (1..).map(|number| folder.join(file_name(number, &name))).find(|aside| !aside.exists());
        let aside = free.expect("the numbers do not run out");
        for suffix in ["", LOG_SUFFIX].into_iter().filter(|suffix| with_suffix(path, suffix).exists()) {
            carry(&with_suffix(path, suffix), &with_suffix(&aside, suffix))?;
        }
        Ok(aside)
    }
}

fn file_name(number: u64, name: &str) -> String {
    format!("{number}-{name}.{EXTENSION}")
}

/// A file that someone copied in may have no number.
fn number_and_name(path: &Path) -> (u32, String) {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let numbered = stem.split_once('-').and_then(|(number, name)| Some((number.parse().ok()?, name.to_owned())));
    numbered.unwrap_or_else(|| (0, stem.into_owned()))
}
