//! A job's folder.
//!
//! ```text
//! jobs/last-id          so that no number is used twice
//! jobs/7/brief.json     what was asked for, which only more seeds change
//! jobs/7/progress.json  how far it is, replaced whole
//! jobs/7/results.csv    only as many bytes count as the progress says; a sweep's runs are in their turns
//! ```

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::disk;
use crate::refusal::{Code, Refusal, Result};

pub const RESULTS: &str = "results.csv";

/// The files of one job.
pub struct JobFiles {
    /// The job's folder. With none, the results are a file that has no name, and nothing else is written.
    folder: Option<PathBuf>,
    results: Arc<Mutex<File>>,
}

fn failed(why: impl std::fmt::Display) -> Refusal {
    Code::StorageFailed.because(format!("A job's files cannot be used: {why}."))
}

/// Returns the ids of the jobs in a folder, lowest first.
pub fn ids_in(folder: &Path) -> Vec<u64> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut ids = Vec::from_iter(entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()));
    ids.sort_unstable();
    ids
}

impl JobFiles {
    pub fn open(folder: Option<PathBuf>) -> Result<Self> {
        let open = |folder: &PathBuf| {
            fs::create_dir_all(folder)?;
            let path = folder.join(RESULTS);
            File::options()
                .read(true)
                .write(true)
                .create(true)
                .truncate(false)
                .open(&path)
                .or_else(|_| File::open(path))
        };
        let results = folder.as_ref().map_or_else(tempfile::tempfile, open).map_err(failed)?;
        Ok(Self { folder, results: Arc::new(Mutex::new(results)) })
    }

    /// Returns the same files, for a job that takes this one's place.
    pub fn shared(&self) -> Self {
        Self { folder: self.folder.clone(), results: self.results.clone() }
    }

    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let path = self.folder.clone().unwrap_or_default().join(name);
        serde_json::from_slice(&fs::read(path).map_err(failed)?).map_err(failed)
    }

    /// Replaces a JSON file. The results are synced first, so that no progress tells of rows that a power cut has
    /// taken.
    pub fn write(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let write = |folder: &PathBuf| -> io::Result<()> {
            let results = self.results.lock().try_clone()?;
            disk::sync(&results)?;
            disk::write_private(&folder.join(name), &serde_json::to_vec(value)?)
        };
        self.folder.iter().try_for_each(write).map_err(failed)
    }

    /// Writes results at the offset `from`, and returns where they now end.
    pub fn put_results(&self, from: u64, text: &str) -> Result<u64> {
        let mut file = self.results.lock();
        file.seek(SeekFrom::Start(from)).and_then(|_| file.write_all(text.as_bytes())).map_err(failed)?;
        Ok(from + text.len() as u64)
    }

    pub fn results(&self, length: u64) -> Result<Vec<u8>> {
        let (mut file, mut bytes) = (self.results.lock(), vec![0; length as usize]);
        file.rewind().and_then(|()| file.read_exact(&mut bytes)).map_err(failed)?;
        Ok(bytes)
    }

    pub fn delete(&self) -> Result<()> {
        self.folder.iter().try_for_each(fs::remove_dir_all).map_err(failed)
    }
}
