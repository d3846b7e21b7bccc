//! Writing files so that they survive a crash or a power cut.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::{NamedTempFile, TempPath};

/// Returns when the file's bytes are on the disk.
pub fn sync(file: &File) -> io::Result<()> {
    // On macOS this asks the drive to empty its cache, which a network share cannot do. A plain fsync still
    // works there.
    #[cfg(unix)]
    return or_if_unsupported(file.sync_all(), || Ok(rustix::fs::fsync(file)?));
    #[cfg(not(unix))]
    return file.sync_all();
}

/// Makes a new or a removed name survive a power cut. Windows and some network shares have no such call, and need none.
pub fn sync_folder_of(path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return or_if_unsupported(sync(&File::open(folder_of(path))?), || Ok(()));
    #[cfg(not(unix))]
    return folder_of(path).metadata().map(drop);
}

/// Falls back if a sync is not supported. Any other error stands: after a failed sync, a second one may succeed with
/// the bytes lost.
#[cfg(unix)]
fn or_if_unsupported(synced: io::Result<()>, otherwise: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    use rustix::io::Errno;

    const UNSUPPORTED: [Errno; 4] = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::INVAL, Errno::NOTTY];
    match &synced {
        Err(error) if Errno::from_io_error(error).is_some_and(|errno| UNSUPPORTED.contains(&errno)) => otherwise(),
        _ => synced,
    }
}

/// Who may write to a draft while it is open.
#[derive(Clone, Copy, PartialEq)]
pub enum Writers {
    /// Only this handle may. Others can still read.
    One,
    /// Others may too, as SQLite does, which opens a file by its path.
    Any,
}

impl Writers {
    fn open(self, path: &Path, options: &mut OpenOptions) -> io::Result<File> {
        options.read(true).write(true);
        if self == Self::Any {
            return options.open(path);
        }
        let taken = || io::Error::other(format!("another command is writing {}", path.display()));
        open_as_only_writer(path, options)?.ok_or_else(taken)
    }
}

/// Opens a file, or returns `None` if another writer has it. Some disks have no locks, and there it just opens.
#[cfg(unix)]
fn open_as_only_writer(path: &Path, options: &mut OpenOptions) -> io::Result<Option<File>> {
    let file = options.open(path)?;
    Ok((!matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock))).then_some(file))
}

/// On Windows a lock would keep readers out too, so the file is opened with leave only to read and to rename it.
#[cfg(windows)]
fn open_as_only_writer(path: &Path, options: &mut OpenOptions) -> io::Result<Option<File>> {
    const SHARE_READ_AND_DELETE: u32 = 0x1 | 0x4;
    const SHARING_VIOLATION: i32 = 32;
    match std::os::windows::fs::OpenOptionsExt::share_mode(options, SHARE_READ_AND_DELETE).open(path) {
        Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}

/// A new file that is not under its real name yet. This is the one way in which a file is replaced.
///
/// Whatever happens, that name has the old file or the whole new one. A draft that is dropped is removed.
pub struct Draft {
    pub file: File,
    path: TempPath,
    real_path: PathBuf,
}

impl Draft {
    /// A draft under a hidden name, which only its owner can read.
    pub fn private(real_path: &Path) -> io::Result<Self> {
        let (file, path) = NamedTempFile::new_in(folder_of(real_path))?.into_parts();
        Ok(Self { file, path, real_path: real_path.to_owned() })
    }

    /// A draft under a hidden name, with the permissions of the file that it replaces.
    pub fn hidden(real_path: &Path) -> io::Result<Self> {
        let (file, path) =
            tempfile::Builder::new().make_in(folder_of(real_path), |path| File::create_new(path))?.into_parts();
        Ok(Self { file, path, real_path: real_path.to_owned() }.with_old_permissions())
    }

    /// A draft whose name is the real one with a suffix. It stays if it is dropped.
    pub fn beside(real_path: &Path, suffix: &str, writers: Writers) -> io::Result<Self> {
        let path = with_suffix(real_path, suffix);
        // An old one may be a link, which must not be written through.
        remove_if_there(&path)?;
        let file = writers.open(&path, File::options().create_new(true))?;
        Ok(Self::lasting(file, path, real_path)?.with_old_permissions())
    }

    /// Takes up a draft that [`Self::beside`] has left, unless another process is still writing it.
    pub fn left_beside(real_path: &Path, suffix: &str) -> io::Result<Self> {
        let path = with_suffix(real_path, suffix);
        if path.is_symlink() {
            return Err(io::Error::other(format!("{} is a link", path.display())));
        }
        Self::lasting(Writers::One.open(&path, &mut File::options())?, path, real_path)
    }

    fn lasting(file: File, path: PathBuf, real_path: &Path) -> io::Result<Self> {
        let mut path = TempPath::try_from_path(path)?;
        path.disable_cleanup(true);
        Ok(Self { file, path, real_path: real_path.to_owned() })
    }

    fn with_old_permissions(self) -> Self {
        if let Ok(old) = fs::metadata(&self.real_path) {
            // Some disks have no permissions to set.
            let _ = self.file.set_permissions(old.permissions());
        }
        self
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Gives the draft its real name in one step, and returns when that is on the disk.
    pub fn publish(self) -> io::Result<()> {
        sync(&self.file)?;
        self.check_own()?;
        fs::rename(&self.path, &self.real_path)?;
        sync_folder_of(&self.real_path)
    }

    /// Publishes another draft of the same file, which was made from this one, and removes this one.
    pub fn give_way_to(self, other: Self) -> io::Result<()> {
        self.check_own()?;
        other.publish()?;
        fs::remove_file(&self.path)
    }

    fn check_own(&self) -> io::Result<()> {
        if Handle::from_path(&self.path).ok() == Some(Handle::from_file(self.file.try_clone()?)?) {
            return Ok(());
        }
        Err(io::Error::other(format!("another command has taken over {}", self.path.display())))
    }
}

/// Replaces a file whole. Only its owner can read the new one.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = Draft::private(path)?;
    draft.file.write_all(bytes)?;
    draft.publish()
}

/// The number that [`write_counter`] has left in a file, or 0.
pub fn read_counter(path: &Path) -> u64 {
    fs::read_to_string(path).ok().and_then(|text| text.trim().parse().ok()).unwrap_or(0)
}

/// Keeps the last id that was given out, so that none is given again after its item is gone.
pub fn write_counter(path: &Path, last_id: u64) -> io::Result<()> {
    write_private(path, last_id.to_string().as_bytes())
}

/// The folder that a file is in, also if its path names none.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The path with more at the end of its name, as in `out.csv.part`.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Removes a file. One that is not there is no error.
pub fn remove_if_there(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use rustix::io::Errno;

    use super::*;

    #[test]
    fn only_an_unsupported_sync_is_tried_another_way() {
        assert!(or_if_unsupported(Err(Errno::NOTSUP.into()), || Ok(())).is_ok());
        assert!(or_if_unsupported(Err(Errno::IO.into()), || Ok(())).is_err());
    }
}
