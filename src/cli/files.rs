//! Reading and writing the files that a command names.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::limits::LIMITS;

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let cannot = || format!("cannot read {}", path.display());
    let most = LIMITS.file_bytes as u64;
    let file = File::open(path).with_context(cannot)?;
    let mut bytes = Vec::new();
    // A pipe has no length, so the reading itself is limited too.
    let length = match file.metadata().with_context(cannot)?.len() {
        length if length > most => length,
        _ => file.take(most + 1).read_to_end(&mut bytes).with_context(cannot)? as u64,
    };
    ensure!(length <= most, "{} is larger than {} MiB, the most that a file may be", path.display(), most >> 20);
    Ok(bytes)
}

/// A long run must not end with nowhere to put its results.
pub fn check_outputs<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let paths = Vec::from_iter(paths);
    for (place, path) in paths.iter().enumerate() {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        ensure!(folder.is_dir(), "cannot write {}: there is no folder {}", path.display(), folder.display());
        ensure!(!path.is_dir(), "cannot write {}: it is a folder", path.display());
        ensure!(!paths[..place].contains(path), "{} is named for two outputs; one would be lost", path.display());
    }
    Ok(())
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

/// A file that is there, perhaps the run's own source, stays whole until the new one is.
fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let Some(old) = path.symlink_metadata().ok().filter(|old| old.is_file() && !old.permissions().readonly()) else {
        return std::fs::write(path, bytes);
    };
    let mut new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
    new.write_all(bytes)?;
    new.as_file().set_permissions(old.permissions())?;
    new.as_file().sync_all()?;
    new.persist(path)?;
    Ok(())
}

/// The data folder, if no flag names one.
pub fn usual_data_folder() -> Result<PathBuf> {
    let home = directories::BaseDirs::new().context("there is no home folder. Name a data folder with --data DIR")?;
    Ok(home.data_local_dir().join("biotope"))
}
