//! Reading and writing the files that a command names.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use same_file::Handle;

use super::draft::OutputFile;
pub use crate::formats::paths::{has_extension, is_dash, is_source};
use crate::limits::LIMITS;

/// A path as a message names it.
pub fn shown(path: &Path) -> String {
    if is_dash(path) { "standard input".to_owned() } else { path.display().to_string() }
}

fn open(path: &Path) -> Result<File> {
    static IS_INPUT_TAKEN: AtomicBool = AtomicBool::new(false);
    if !is_dash(path) {
        return Ok(File::open(path)?);
    }
    ensure!(!IS_INPUT_TAKEN.swap(true, Ordering::Relaxed), "standard input can stand for only one file");
    Ok(Handle::stdin()?.as_file().try_clone()?)
}

/// Reads a whole file, or for `-` standard input.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let cannot = || format!("cannot read {}", path.display());
    let most = LIMITS.file_bytes as u64;
    let file = open(path).with_context(cannot)?;
    let mut bytes = Vec::new();
    // A pipe has no length, so the reading itself is limited too.
    let length = match file.metadata().with_context(cannot)?.len() {
        length if length > most => length,
        length => {
            bytes.reserve_exact(length as usize);
            file.take(most + 1).read_to_end(&mut bytes).with_context(cannot)? as u64
        }
    };
    ensure!(length <= most, "{} is larger than {} MiB, the most that a file may be", path.display(), most >> 20);
    Ok(bytes)
}

/// Writes a file whole. One that is there stays as it was until then.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    OutputFile::holding(path, bytes)?.publish()
}

/// Returns the data folder for when no flag names one.
pub fn usual_data_folder() -> Result<PathBuf> {
    let home = directories::BaseDirs::new().context("there is no home folder. Name a data folder with --data DIR")?;
    Ok(home.data_local_dir().join("biotope"))
}
