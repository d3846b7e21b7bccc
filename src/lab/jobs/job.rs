//! One job: playing it, keeping its progress, and reporting on it.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;

use super::JobResources;
use super::files::{JobFiles, RESULTS};
use super::request::check_size;
use super::spec::{FORMAT, JobSpec, Study};
use crate::lab::executor::Executor;
use crate::lab::{Plan, RunFactory, Seeds, Sweep, Tally, Tournament, TournamentState, rows};
use crate::limits::{LIMITS, in_words};
use crate::refusal::{Code, Result};
use crate::sim::{ENGINE_VERSION, Notes};

const SPEC: &str = "brief.json";
const PROGRESS: &str = "progress.json";
/// How often followers get news. It is less often where making it takes long.
const NEWS_INTERVAL: Duration = Duration::from_millis(100);

/// A sweep or a tournament on a server, from when it is queued until it is deleted.
pub struct Job {
    pub id: u64,
    pub spec: JobSpec,
    pub(crate) files: JobFiles,
    progress: Mutex<JobProgress>,
    /// When this server began on it, and how many runs were done then.
    begun: Mutex<Option<(Instant, u64)>>,
    /// Who plays it, if that is not this server.
    executor: OnceLock<Arc<dyn Executor>>,
    /// A token that is cancelled by the job's deletion, or by the server's end.
    stop: CancellationToken,
}

/// Whether a job is waiting, running or over.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum JobStatus {
    #[default]
    Queued,
    Running,
    Done,
    Cancelled,
    Failed,
}

/// How far a job has come, as `progress.json` holds it.
#[derive(Default, Serialize, Deserialize)]
struct JobProgress {
    status: JobStatus,
    done: u64,
    result_bytes: u64,
    error: Option<String>,
    notes: Notes,
    is_hidden: bool,
    /// A tournament's entries that its games do not have.
    left_out: Vec<String>,
    /// The result so far, as REST gives it.
    result: Value,
    /// A [`Tally`] or a [`TournamentState`] to go on from. Without one, a sweep adds up its rows, and a tournament begins
    /// again.
    ledger: Value,
}

/// A job's status and progress, and its result so far.
#[derive(Serialize, ToSchema)]
pub struct JobReport {
    pub id: u64,
    #[schema(value_type = super::request::JobKind)]
    pub kind: &'static str,
    /// The world that it was made from.
    #[schema(required)]
    pub world: Option<String>,
    pub status: JobStatus,
    /// Runs or games. `seeds` is how many each combination has.
    pub done: u64,
    pub total: u64,
    pub seeds: u64,
    /// The ticks between a sweep's rows, if a run has several.
    #[schema(required)]
    pub every: Option<u64>,
    #[schema(required)]
    pub seconds_left: Option<u64>,
    /// Why it has failed.
    #[schema(required)]
    pub error: Option<String>,
    pub notes: Notes,
    /// A command that gives the same results. With `inputs`, it needs the files of `inputs.zip`.
    pub command: String,
    pub inputs: bool,
    /// Whether a tournament is on its world's projector.
    pub shown: bool,
    /// The result so far: a sweep's `Means`, or a tournament's `Standings`. Not in lists.
    #[serde(skip_serializing_if = "Value::is_null")]
    #[schema(value_type = JobResult)]
    pub result: Value,
}

/// A job's result so far.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
#[allow(dead_code, reason = "it only describes the answer")]
enum JobResult {
    Sweep(crate::lab::Means),
    Tournament(crate::lab::Standings),
}

impl Job {
    pub(crate) fn new(id: u64, spec: JobSpec, files: JobFiles, stop: &CancellationToken) -> Result<Self> {
        files
            .write(SPEC, &spec)
            .and_then(|()| files.write(PROGRESS, &JobProgress::default()))
            .inspect_err(|_| drop(files.delete()))?;
        Ok(Self::of(id, spec, files, JobProgress::default(), stop))
    }

    fn of(id: u64, spec: JobSpec, files: JobFiles, progress: JobProgress, stop: &CancellationToken) -> Self {
        let (begun, executor) = Default::default();
        Self { id, spec, files, progress: Mutex::new(progress), begun, executor, stop: stop.child_token() }
    }

    pub(crate) fn load(id: u64, files: JobFiles, stop: &CancellationToken) -> Result<Self> {
        let (spec, mut progress): (JobSpec, JobProgress) = (files.read(SPEC)?, files.read(PROGRESS)?);
        if spec.format != FORMAT {
            return Err(Code::StorageFailed.because("It is from a newer biotope."));
        }
        if progress.status == JobStatus::Running {
            progress.status = JobStatus::Queued;
        }
        Ok(Self::of(id, spec, files, progress, stop))
    }

    pub fn report(&self, with_result: bool) -> JobReport {
        let (progress, study) = (self.progress.lock(), &self.spec.study);
        let time_left = |(since, before): (Instant, u64)| {
            let played = progress.done.checked_sub(before).filter(|&played| played > 0)?;
            Some((since.elapsed().as_secs_f64() / played as f64 * (study.runs() - progress.done) as f64).ceil() as u64)
        };
        let waiting_for = self
            .executor
            .get()
            .filter(|_| progress.status == JobStatus::Running)
            .and_then(|executor| executor.waiting_for());
        JobReport {
            id: self.id,
            kind: study.kind(),
            world: self.spec.world.clone(),
            status: progress.status,
            done: progress.done,
            total: study.runs(),
            seeds: study.seeds(),
            every: self.plan().ok().and_then(|plan| plan.sweep.every),
            seconds_left: self.begun.lock().filter(|_| progress.status == JobStatus::Running).and_then(time_left),
            error: progress.error.clone(),
            notes: [&self.spec.notes[..], &progress.notes, waiting_for.as_slice()].concat(),
            command: study.command(),
            inputs: study.has_inputs(),
            shown: matches!(study, Study::Tournament(_)) && !progress.is_hidden,
            result: if with_result { progress.result.clone() } else { Value::Null },
        }
    }

    /// Returns the results so far, as CSV. A sweep's are stored in their turns, and put in order here.
    pub fn results(&self) -> Result<Vec<u8>> {
        let (stored, mut ordered) = (self.files.results(self.progress.lock().result_bytes)?, Vec::new());
        let Study::Sweep(plan) = &self.spec.study else { return Ok(stored) };
        rows::write_in_order(plan, &mut Cursor::new(stored), &mut ordered).map(|()| ordered)
    }

    pub fn plan(&self) -> Result<&Plan> {
        let Study::Sweep(plan) = &self.spec.study else {
            return Err(Code::BadRequest.because("This is for sweeps, and the job is a tournament."));
        };
        Ok(plan)
    }

    /// Adds up a sweep's stored rows. Also returns how many bytes those are.
    pub fn tally(&self, factory: &RunFactory) -> Result<(Tally, u64)> {
        let stored = self.files.results(self.progress.lock().result_bytes)?;
        rows::recover(self.plan()?, factory, &mut Cursor::new(stored))
    }

    /// Returns a job that goes on from this sweep's rows, with `more` seeds if there are any. This one must have ended.
    pub(crate) fn sequel(&self, more: Option<&Seeds>, files: JobFiles, stop: &CancellationToken) -> Result<Self> {
        let (mut plan, earlier) = (self.plan()?.clone(), self.progress.lock());
        if matches!(earlier.status, JobStatus::Queued | JobStatus::Running) {
            return Err(Code::Busy.because("The job is still under way. Wait for its end, or cancel it first."));
        } else if self.spec.engine_version != ENGINE_VERSION {
            return Err(Code::BadRequest.because("The rules have changed since the job was played. Start it again."));
        }
        more.map(|more| plan.add_seeds(more)).transpose()?;
        check_size(&plan.sweep)?;
        let (spec, &JobProgress { done, result_bytes, .. }) =
            (JobSpec { study: Study::Sweep(plan), ..self.spec.clone() }, &*earlier);
        let progress = JobProgress { done, result_bytes, result: earlier.result.clone(), ..JobProgress::default() };
        files.write(SPEC, &spec).and_then(|()| files.write(PROGRESS, &progress))?;
        Ok(Self::of(self.id, spec, files, progress, stop))
    }

    /// Returns the tick at which a sweep's run has ended, if it has.
    pub fn last_tick_of(&self, run: u64) -> Result<Option<u64>> {
        let results = self.results()?;
        let mut table = csv::Reader::from_reader(&*results);
        let column = table.headers().ok().and_then(|names| names.iter().position(|name| name == "tick"));
        let run = run.to_string();
        let last_row = table.into_records().flatten().filter(|row| row[0] == run).last();
        Ok(last_row.zip(column).and_then(|(row, column)| row.get(column)?.parse().ok()))
    }

    /// Returns the files of the job's folder, each with its name, as of one moment.
    pub(crate) fn stored_files(&self) -> Result<[(&'static str, Vec<u8>); 3]> {
        let progress = self.progress.lock();
        let (spec, results) = (json!(self.spec).to_string(), self.files.results(progress.result_bytes)?);
        Ok([(SPEC, spec.into()), (PROGRESS, json!(*progress).to_string().into()), (RESULTS, results)])
    }

    /// Returns a sweep that starts each run as the job did.
    pub fn sweep(&self) -> Result<Sweep> {
        match &self.spec.study {
            Study::Sweep(plan) => Ok(plan.sweep.clone()),
            Study::Tournament(tournament) => {
                let mut state = TournamentState::default();
                state.left_out.extend(self.progress.lock().left_out.iter().map(|name| (name.clone(), String::new())));
                tournament.sweep(&state)
            }
        }
    }

    /// Puts a tournament on its world's projector, or takes it off.
    pub fn show(&self, is_shown: bool) -> Result<()> {
        let mut progress = self.progress.lock();
        progress.is_hidden = !is_shown;
        self.files.write(PROGRESS, &*progress)
    }

    /// Cancels the job. Returns false if it has ended already.
    pub(crate) fn cancel(&self) -> bool {
        self.stop.cancel();
        self.end(JobStatus::Cancelled, None)
    }

    fn end(&self, status: JobStatus, error: Option<String>) -> bool {
        let mut progress = self.progress.lock();
        if !matches!(progress.status, JobStatus::Queued | JobStatus::Running) {
            return false;
        }
        (progress.status, progress.error, progress.ledger) = (status, error, Value::Null);
        if let Err(why) = self.files.write(PROGRESS, &*progress) {
            progress.notes.push(format!("This is not stored. {why}"));
        }
        true
    }

    /// Plays the job, and returns when it has ended or the server stops.
    pub(super) fn run(&self, resources: &JobResources) {
        let (ledger, done) = match &mut *self.progress.lock() {
            JobProgress { status: status @ JobStatus::Queued, ledger, done, .. } => {
                *status = JobStatus::Running;
                (ledger.clone(), *done)
            }
            _ => return,
        };
        *self.begun.lock() = Some((Instant::now(), done));
        let executor: &dyn Executor =
            resources.executor.clone().map_or(&resources.threads, |executor| &**self.executor.get_or_init(|| executor));
        let play = || match &self.spec.study {
            _ if self.spec.engine_version != ENGINE_VERSION => {
                Err(Code::Unavailable.because("It was interrupted, and the rules have changed since. Start it again."))
            }
            Study::Sweep(plan) => {
                let at_once = if resources.executor.is_some() { 0 } else { resources.threads.0.current_num_threads() };
                let _room = resources.memory.reserve(plan.bytes.saturating_mul(at_once))?;
                self.play_sweep(plan, serde_json::from_value(ledger).ok(), executor)
            }
            Study::Tournament(tournament) => {
                let begin = |_| resources.threads.0.install(|| tournament.try_entries());
                self.play_tournament(tournament, serde_json::from_value(ledger).or_else(begin)?, executor)
            }
        };
        match catch_unwind(AssertUnwindSafe(play)).unwrap_or_else(|_| Err(Code::Internal.because("A run has crashed.")))
        {
            Ok(()) if self.stop.is_cancelled() => false,
            Ok(()) => self.end(JobStatus::Done, None),
            Err(why) => self.end(JobStatus::Failed, Some(why.to_string())),
        };
    }

    fn play_sweep(&self, plan: &Plan, ledger: Option<Tally>, executor: &dyn Executor) -> Result<()> {
        let (factory, mut throttle, stored) = (plan.sweep.open()?, Throttle::new(), self.progress.lock().result_bytes);
        let (mut tally, mut bytes) = ledger.map_or_else(|| self.tally(&factory), |tally| Ok((tally, stored)))?;
        if tally.runs == 0 {
            bytes = self.files.put_results(0, &plan.header())?;
        }
        self.publish_sweep(plan, &factory, &tally, bytes, false)?;
        let played = executor.play(plan, tally.runs, &self.stop, &mut |run| {
            if bytes as usize + run.rows.len() > LIMITS.file_bytes {
                let most = in_words(LIMITS.file_bytes);
                return Err(
                    Code::TooLarge.because(format!("A job's results are at most {most}. biotope sweep takes more."))
                );
            }
            bytes = self.files.put_results(bytes, &run.rows)?;
            tally.add_next(plan, &run);
            throttle.now_and_then(|is_stored| self.publish_sweep(plan, &factory, &tally, bytes, is_stored))
        });
        self.publish_sweep(plan, &factory, &tally, bytes, true).and(played)
    }

    fn publish_sweep(
        &self,
        plan: &Plan,
        factory: &RunFactory,
        tally: &Tally,
        bytes: u64,
        is_stored: bool,
    ) -> Result<()> {
        let (result, ledger) = (json!(tally.means(plan, factory)), json!(tally));
        self.update(is_stored, |progress| {
            (progress.done, progress.result_bytes, progress.notes) = (tally.runs, bytes, tally.notes());
            (progress.result, progress.ledger) = (result, ledger);
            Ok(())
        })
    }

    fn play_tournament(
        &self,
        tournament: &Tournament,
        mut state: TournamentState,
        executor: &dyn Executor,
    ) -> Result<()> {
        let publish = |state: &TournamentState, is_stored| {
            let standings = tournament.standings(state);
            self.update(is_stored, |progress| {
                progress.result_bytes = self.files.put_results(0, &standings.to_csv(&tournament.entries))?;
                (progress.done, progress.notes) = (state.games(), state.notes());
                progress.left_out = state.left_out.keys().cloned().collect();
                (progress.result, progress.ledger) = (json!(standings), json!(state));
                Ok(())
            })
        };
        publish(&state, false)?;
        let mut throttle = Throttle::new();
        // A disk that stays full shows at the end.
        let news = |state: &TournamentState| drop(throttle.now_and_then(|is_stored| publish(state, is_stored)));
        let played = tournament.play(&mut state, executor, &self.stop, news);
        publish(&state, true).and(played)
    }

    /// Changes the progress, and stores it if `is_stored`. A job that was cancelled stays as it was then.
    fn update(&self, is_stored: bool, change: impl FnOnce(&mut JobProgress) -> Result<()>) -> Result<()> {
        let mut progress = self.progress.lock();
        if progress.status != JobStatus::Running {
            return Ok(());
        }
        change(&mut progress)?;
        if is_stored { self.files.write(PROGRESS, &*progress) } else { Ok(()) }
    }
}

/// A timer that keeps reporting and storing progress to a tenth of the time.
struct Throttle {
    next_news: Instant,
    next_store: Instant,
}

impl Throttle {
    fn new() -> Self {
        Self { next_news: Instant::now(), next_store: Instant::now() + LIMITS.progress_interval }
    }

    fn now_and_then(&mut self, publish: impl FnOnce(bool) -> Result<()>) -> Result<()> {
        let now = Instant::now();
        if now < self.next_news {
            return Ok(());
        }
        let is_stored = now >= self.next_store;
        publish(is_stored)?;
        self.next_news = now + NEWS_INTERVAL.max(now.elapsed() * 10);
        if is_stored {
            self.next_store = now + LIMITS.progress_interval;
        }
        Ok(())
    }
}
