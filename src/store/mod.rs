//! The data folder: one SQLite file for each world.
//!
//! With a file each, one world's long write or damaged page touches no other, and setting a world
//! aside or deleting it is a move or an unlink.

mod backup;
mod classes;
mod database;
mod drafts;
mod file;
mod folder;
mod hand_ins;
mod load;
mod paths;
mod receipt;
mod records;
mod trash;
mod update;

pub use backup::Backup;
pub use classes::{ClassFolders, ClassRecord};
pub use drafts::{DRAFTS_FILE, DraftRecord, DraftStore};
pub use file::WorldFile;
pub use folder::{Folder, OpenedWorld};
pub use hand_ins::{AssignmentRecord, HAND_INS_FILE, HandInRecord, HandInStore, HandedIn};
pub use records::{AutoRestart, PlaybackRecord};
pub use trash::{Item, ItemInfo, ItemKind, Restored, Trash, TrashContents, unix_time};
pub use update::{FileUpdate, WriteScope};

/// Why the data folder could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file's content is wrong, so trying again cannot help.
    #[error("{0}")]
    Damaged(String),
    #[error("it was written by a newer biotope. Update biotope to open it")]
    Newer,
    #[error("another program has locked its file")]
    Locked,
    /// The disk is full, read-only or failing.
    #[error("{0}")]
    Disk(String),
}

/// The result of anything that touches the data folder.
pub type Result<T> = std::result::Result<T, Error>;

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        // Windows' sharing violation and lock violation.
        let is_locked = cfg!(windows) && matches!(error.raw_os_error(), Some(32 | 33));
        if is_locked { Self::Locked } else { Self::Disk(error.to_string()) }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::{DatabaseBusy, DatabaseCorrupt, DatabaseLocked, NotADatabase, Unknown};
        match error.sqlite_error_code() {
            // A missing table is "unknown", and a value of the wrong type has no code.
            Some(DatabaseCorrupt | NotADatabase | Unknown) | None => Self::Damaged(error.to_string()),
            Some(DatabaseBusy | DatabaseLocked) => Self::Locked,
            Some(_) => Self::Disk(error.to_string()),
        }
    }
}

impl From<crate::refusal::Refusal> for Error {
    fn from(refusal: crate::refusal::Refusal) -> Self {
        // A refusal such as having no process for scripts is the machine's trouble, not the file's.
        let is_passing = refusal.code == crate::refusal::Code::Unavailable;
        if is_passing { Self::Disk(refusal.detail) } else { Self::Damaged(refusal.detail) }
    }
}
