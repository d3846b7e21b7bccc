//! Sweeps and tournaments on the server: a queue, and a thread that works through it with the time that is left over.

mod exports;
mod files;
mod job;
pub mod request;
pub mod spec;
mod suggestion;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

pub use exports::{ExportReport, Exports};
use files::JobFiles;
pub use job::{Job, JobReport, JobStatus};
use parking_lot::Mutex;
pub use request::{JobRequest, JobSource};
pub use suggestion::Suggestion;
use tokio_util::sync::CancellationToken;

use super::Seeds;
use super::executor::{Executor, ThreadExecutor};
use crate::disk;
use crate::limits::LIMITS;
use crate::live::{MemoryPool, cannot_store};
use crate::refusal::{Code, Result};
use crate::store::Backup;

const FOLDER: &str = "jobs";
const LAST_ID: &str = "last-id";

/// All of a class's jobs, and the exports that are graded beside them.
pub struct Jobs {
    pub exports: Exports,
    all: Mutex<BTreeMap<u64, Arc<Job>>>,
    last_id: Mutex<u64>,
    /// The folder of jobs, or `None` if they are kept in memory only.
    folder: Option<PathBuf>,
    queue: JobQueue,
    stop: CancellationToken,
}

/// The queue in which the jobs of all classes wait, so that one runs at a time.
#[derive(Clone)]
pub struct JobQueue {
    sender: mpsc::Sender<Arc<Job>>,
    resources: Arc<JobResources>,
}

/// What jobs run on.
struct JobResources {
    threads: ThreadExecutor,
    /// The executor that plays the runs in place of the threads, if any.
    executor: Option<Arc<dyn Executor>>,
    memory: Arc<MemoryPool>,
}

impl JobQueue {
    /// Starts the queue's thread.
    pub fn start(memory: Arc<MemoryPool>, executor: Option<Arc<dyn Executor>>) -> Result<Self> {
        let resources = Arc::new(JobResources { threads: ThreadExecutor::yielding()?, executor, memory });
        let ((sender, waiting), shared) = (mpsc::channel(), resources.clone());
        std::thread::spawn(move || waiting.into_iter().for_each(|job: Arc<Job>| job.run(&shared)));
        Ok(Self { sender, resources })
    }
}

impl Jobs {
    /// Loads the stored jobs. Those that were interrupted go on.
    pub fn open(data: Option<&Path>, queue: JobQueue, stop: CancellationToken) -> Self {
        let folder = data.map(|data| data.join(FOLDER));
        let ids = folder.as_deref().map(files::ids_in).unwrap_or_default();
        let counted = folder.as_ref().map_or(0, |folder| disk::read_counter(&folder.join(LAST_ID)));
        let last_id = Mutex::new(ids.iter().copied().fold(counted, u64::max));
        let exports = Exports::new(queue.resources.memory.clone(), stop.clone());
        let jobs = Self { exports, all: Mutex::default(), last_id, folder, queue, stop };
        for id in ids {
            match JobFiles::open(jobs.folder_of(id)).and_then(|files| Job::load(id, files, &jobs.stop)) {
                Ok(job) => drop(jobs.enqueue(job)),
                Err(why) => tracing::error!(job = id, "not opened, and left where it is: {why}"),
            }
        }
        jobs
    }

    fn folder_of(&self, id: u64) -> Option<PathBuf> {
        self.folder.as_ref().map(|folder| folder.join(id.to_string()))
    }

    fn enqueue(&self, job: Job) -> Arc<Job> {
        let job = Arc::new(job);
        self.all.lock().insert(job.id, job.clone());
        let _ = self.queue.sender.send(job.clone());
        job
    }

    /// Queues a job, and blocks until it is checked and stored. `is_wanted` turns false when its asker has gone.
    pub fn add(&self, request: JobRequest, origin: JobSource, is_wanted: impl Fn() -> bool + Sync) -> Result<Arc<Job>> {
        let admit = |bytes| match is_wanted() {
            true => self.queue.resources.memory.reserve(bytes).map(drop),
            false => Err(Code::Busy.because("Nobody waits for this job.")),
        };
        let JobResources { threads, executor, memory } = &*self.queue.resources;
        // Workers have memory of their own.
        let memory_cap = executor.is_none().then(|| memory.left() / threads.0.current_num_threads());
        let spec = request.check(origin, memory_cap, admit)?;
        let mut last_id = self.last_id.lock();
        if self.all.lock().len() >= LIMITS.jobs {
            let detail = format!("A class keeps at most {} jobs. Delete some that have ended.", LIMITS.jobs);
            return Err(Code::TooLarge.because(detail));
        }
        *last_id += 1;
        Ok(self.enqueue(Job::new(*last_id, spec, JobFiles::open(self.folder_of(*last_id))?, &self.stop)?))
    }

    /// Queues a sweep that has ended again, to play the runs that it lacks and those of `more` seeds.
    pub fn resume(&self, id: u64, more: Option<&Seeds>) -> Result<Arc<Job>> {
        let _one_at_a_time = self.last_id.lock();
        let job = self.get(id)?;
        Ok(self.enqueue(job.sequel(more, job.files.shared(), &self.stop)?))
    }

    /// Returns the jobs, oldest first.
    pub fn list(&self) -> Vec<Arc<Job>> {
        self.all.lock().values().cloned().collect()
    }

    /// Adds every job's files to a backup.
    pub fn back_up(&self, backup: &mut Backup) -> Result<()> {
        let mut add =
            |name: &str, bytes: &[u8]| backup.add(&format!("{FOLDER}/{name}"), bytes).map_err(|why| cannot_store(&why));
        for job in self.list() {
            job.stored_files()?.iter().try_for_each(|(name, bytes)| add(&format!("{}/{name}", job.id), bytes))?;
        }
        add(LAST_ID, self.last_id.lock().to_string().as_bytes())
    }

    pub fn get(&self, id: u64) -> Result<Arc<Job>> {
        let job = self.all.lock().get(&id).cloned();
        job.ok_or_else(|| Code::NotFound.because(format!("There is no job {id}. /api/jobs lists them.")))
    }

    /// Cancels every job that has not ended.
    pub fn cancel_all(&self) {
        for job in self.list() {
            job.cancel();
        }
    }

    /// Cancels a job that has not ended, which keeps its rows. Deletes one that has, unless `is_kept`.
    pub fn delete(&self, id: u64, is_kept: bool) -> Result<()> {
        let job = self.get(id)?;
        if !job.cancel() && !is_kept {
            // On a full disk, deleting matters more than the count.
            let _ = self.folder.as_ref().map(|folder| disk::write_counter(&folder.join(LAST_ID), *self.last_id.lock()));
            job.files.delete()?;
            self.all.lock().remove(&id);
        }
        Ok(())
    }
}
