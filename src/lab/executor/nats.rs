//! A study's side of the work queue: it keeps a few tasks in it for each worker, and takes their results in order.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use futures_util::StreamExt;
use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, interval, timeout};
use tokio_util::sync::CancellationToken;

use super::queue::{QueuedRuns, RunQueue, StudyReply, WorkerInfo, WorkerMessage};
use super::{Executor, InOrder, RunSink};
use crate::lab::Plan;
use crate::limits::LIMITS;
use crate::nats::{Bus, pack, unpack};
use crate::refusal::{Code, Result};
use crate::sim::ENGINE_VERSION;

/// A task is as many runs as take about this long. So its messages cost little, and losing it costs little too.
const TASK_TIME: Duration = Duration::from_millis(100);
const TASK_ROWS: u64 = 2000;

/// An executor whose runs are played by the workers of a deployment.
pub struct NatsExecutor {
    bus: Bus,
    runtime: Handle,
    waiting_for: Mutex<Option<String>>,
}

impl NatsExecutor {
    /// Makes the executor. Call this on the runtime that the bus was connected on.
    pub fn new(bus: Bus) -> Self {
        Self { bus, runtime: Handle::current(), waiting_for: Mutex::default() }
    }

    fn wait_for(&self, what: Option<String>) {
        let before = std::mem::replace(&mut *self.waiting_for.lock(), what.clone());
        what.filter(|what| before.as_ref() != Some(what)).inspect(|what| tracing::warn!("{what}"));
    }

    /// Answers the workers' messages while a study runs, and then clears its tasks from the queue.
    async fn run_study(&self, mut study: Dispatcher<'_>, stop: &CancellationToken) -> Result<()> {
        let (sender, messages) = mpsc::channel(64);
        let pass_on = move |message| {
            let (sender, (reply, answer)) = (sender.clone(), oneshot::channel());
            async move { sender.send((message, reply)).await.ok().and(answer.await.ok()) }
        };
        let listening =
            self.bus.reply(&study.name, pass_on).await.map_err(|why| Code::Unavailable.because(format!("{why}.")))?;
        let played = stop.run_until_cancelled(study.run(messages)).await;
        // Workers who find nobody there drop the study's tasks. So do they if NATS is away now, or this process dies.
        drop(listening);
        if self.bus.is_connected() {
            let _ = timeout(LIMITS.nats_silence, study.queue.clear(study.id())).await;
        }
        self.wait_for(None);
        played.unwrap_or(Ok(()))
    }
}

impl Executor for NatsExecutor {
    fn play(&self, plan: &Plan, first: u64, stop: &CancellationToken, take: RunSink) -> Result<()> {
        let _in_the_runtime = self.runtime.enter();
        let study = Dispatcher {
            workers: self,
            queue: RunQueue::new(&self.bus),
            name: format!("study.{:016x}", rand::random::<u64>()),
            plan,
            results: InOrder::new(first, stop, take),
            issued: first,
            open: BTreeSet::new(),
            tasks: BTreeMap::new(),
            deaths: BTreeMap::new(),
            threads: BTreeMap::new(),
            run_time: TASK_TIME,
        };
        self.runtime.block_on(self.run_study(study, stop))
    }

    fn waiting_for(&self) -> Option<String> {
        self.waiting_for.lock().clone()
    }
}

/// One study in progress, which queues tasks and takes in the workers' results.
struct Dispatcher<'a> {
    workers: &'a NatsExecutor,
    queue: RunQueue,
    name: String,
    plan: &'a Plan,
    results: InOrder<'a>,
    /// The first run that was never queued.
    issued: u64,
    /// The runs that are queued and not done.
    open: BTreeSet<u64>,
    /// The tasks that have open runs, by their first runs. Each has its end, and when it was queued or last heard of.
    tasks: BTreeMap<u64, (u64, Instant)>,
    /// How often each run was begun alone, and never ended.
    deaths: BTreeMap<u64, u32>,
    /// The threads of the workers who have answered this roll call and the one before, by the call's number and whether
    /// their versions match.
    threads: BTreeMap<(u64, bool), u64>,
    run_time: Duration,
}

impl Dispatcher<'_> {
    fn id(&self) -> &str {
        self.name.trim_start_matches("study.")
    }

    async fn run(&mut self, mut messages: mpsc::Receiver<(WorkerMessage, oneshot::Sender<StudyReply>)>) -> Result<()> {
        let (bus, mut beat) = (&self.workers.bus, interval(LIMITS.nats_beat));
        beat.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        let inbox = bus.client.new_inbox();
        let mut infos =
            bus.client.subscribe(inbox.clone()).await.map_err(|why| Code::Unavailable.because(why.to_string()))?;
        let mut beats = 0;
        while self.results.taken() < self.plan.runs {
            tokio::select! {
                Some((message, reply)) = messages.recv() => drop(reply.send(self.receive(message)?)),
                Some(answer) = infos.next() => {
                    if let Some(info) = unpack::<WorkerInfo>(&answer.payload) {
                        *self.threads.entry((beats, info.matches())).or_default() += info.threads;
                    }
                }
                _ = beat.tick() => {
                    self.threads.retain(|&(call, _), _| call == beats);
                    self.workers.wait_for(self.requeue_lost(beats > 0).await);
                    beats += 1;
                    if bus.is_connected() {
                        let _ = bus.client.publish_with_reply(self.queue.roll_call(), inbox.clone(), pack(&WorkerInfo::own(0))).await;
                    }
                }
            }
            self.issue().await;
        }
        Ok(())
    }

    fn threads(&self, matching: bool) -> u64 {
        self.threads
            .iter()
            .filter(|((_, matches), _)| *matches == matching)
            .map(|(_, &threads)| threads)
            .max()
            .unwrap_or(0)
    }

    /// Queues again whatever NATS has lost. Says what it waits for, if anything.
    async fn requeue_lost(&mut self, has_called: bool) -> Option<String> {
        if !self.workers.bus.is_connected() {
            return Some("Waiting for NATS.".to_owned());
        }
        let queued = match self.queue.firsts(self.id()).await {
            Err(why) => return Some(format!("Waiting for JetStream, which nats-server -js turns on: {why}.")),
            Ok(queued) => queued,
        };
        for (first, (end, heard)) in self.tasks.clone() {
            if !queued.contains(&first) && heard.elapsed() > 2 * LIMITS.nats_beat {
                self.add(first, end).await;
            }
        }
        let others =
            if self.threads(false) > 0 { " Those that are there have other rules, and were turned away." } else { "" };
        let start = format!("biotope worker --nats URL --nats-prefix {}", self.workers.bus.prefix);
        (has_called && self.threads(true) == 0)
            .then(|| format!("Waiting for a worker with engine_version {ENGINE_VERSION}: {start}.{others}"))
    }

    /// Queues new tasks until each thread has a few.
    async fn issue(&mut self) {
        let threads = self.threads(true).max(1);
        while self.issued < self.plan.runs && (self.tasks.len() as u64) < 2 * threads + 2 && !self.results.is_full() {
            // Tasks get smaller toward the end, so that all workers finish together.
            let share = (self.plan.runs - self.issued) / (4 * threads);
            let by_time = TASK_TIME.div_duration_f64(self.run_time) as u64;
            let first = self.issued;
            self.issued += share.min(by_time).min(TASK_ROWS / self.plan.sweep.rows_per_run()).max(1);
            self.open.extend(first..self.issued);
            self.add(first, self.issued).await;
        }
    }

    async fn add(&mut self, first: u64, end: u64) {
        self.tasks.insert(first, (end, Instant::now()));
        self.queue.add(&QueuedRuns { study: self.id().to_owned(), runs: first..end }).await;
    }

    fn receive(&mut self, message: WorkerMessage) -> Result<StudyReply> {
        match message {
            WorkerMessage::Plan => return Ok(StudyReply::Plan(Box::new(self.plan.clone()))),
            WorkerMessage::Beat(first) => {
                self.tasks.get_mut(&first).into_iter().for_each(|(_, heard)| *heard = Instant::now())
            }
            WorkerMessage::BeginAlone(run) if !self.open.contains(&run) => return Ok(StudyReply::Skip),
            WorkerMessage::BeginAlone(run) => self.begin_alone(run)?,
            WorkerMessage::Leave(run) => {
                self.deaths.entry(run).and_modify(|deaths| *deaths = deaths.saturating_sub(1));
            }
            WorkerMessage::Failed(why) => return Err(why),
            WorkerMessage::Done { first, runs, took } => {
                self.run_time = took / runs.len().max(1) as u32;
                // A task may be played twice, and only the first result counts.
                for (number, run) in (first..).zip(runs).filter(|(number, _)| self.open.remove(number)) {
                    self.deaths.remove(&number);
                    self.results.hand_in(number, run)?;
                }
                self.tasks.retain(|&first, &mut (end, _)| self.open.range(first..end).next().is_some());
            }
        }
        Ok(StudyReply::GoOn)
    }

    fn begin_alone(&mut self, run: u64) -> Result<()> {
        let deaths = self.deaths.entry(run).or_default();
        if *deaths < LIMITS.worker_deaths {
            *deaths += 1;
            return Ok(());
        }
        let name = self.plan.sweep.open()?.name_of(self.plan.order().run_at(run));
        Err(Code::Unavailable.because(format!(
            "{name} keeps killing workers: {deaths} ended while they played it alone. Is it too large for their memory?"
        )))
    }
}
