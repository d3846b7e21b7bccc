//! The one owner of a world. It works in short turns, and never waits: [`super::task`] does that.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use tokio::sync::watch;

use super::broadcast::Broadcast;
use super::handle::{Command, Order, Reply};
use super::pace::Pace;
use super::{Control, Playback, Summary};
use crate::engine::{Goal, Stopped};
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};
use crate::sim::{Condition, Edit};
use crate::timeline::Timeline;

/// How long a world ticks before it looks at its commands, and lets another world have the core.
const SLICE: Duration = Duration::from_millis(4);

pub struct Owner {
    name: String,
    timeline: Timeline,
    pace: Pace,
    /// A step that is under way, and who waits for it.
    stepping: Option<(Goal, Reply)>,
    /// How long a tick took lately.
    tick_cost: Duration,
    pub broadcast: Broadcast,
    pub latest: watch::Sender<Summary>,
}

/// When a world next wants to tick.
#[derive(Clone, Copy)]
pub enum Appetite {
    None,
    At(Instant),
    /// It would use most of a core, so it queues for one from this time on.
    Greedy(Instant),
}

impl Appetite {
    pub fn time(self) -> Option<Instant> {
        match self {
            Self::None => None,
            Self::At(time) | Self::Greedy(time) => Some(time),
        }
    }
}

impl Owner {
    pub fn new(name: &str, timeline: Timeline, playback: Playback) -> Self {
        Self {
            name: name.to_owned(),
            latest: watch::Sender::new(Summary::of(name, timeline.engine(), playback)),
            timeline,
            pace: Pace::new(playback, Instant::now()),
            stepping: None,
            tick_cost: Duration::ZERO,
            broadcast: Broadcast::new(),
        }
    }

    pub fn appetite(&self) -> Appetite {
        match (&self.stepping, self.pace.next_due()) {
            (Some(_), _) => Appetite::Greedy(Instant::now()),
            (None, Some(due)) if self.tick_cost * 2 >= self.pace.period() => Appetite::Greedy(due),
            (None, Some(due)) => Appetite::At(due),
            (None, None) => Appetite::None,
        }
    }

    /// Obeys the commands, ticks for a slice if it may, and shows the result.
    pub fn turn(&mut self, commands: Vec<Command>, has_core: bool) {
        for command in commands {
            self.guarded(|owner| {
                owner.obey(command);
                Ok(())
            });
        }
        if has_core || matches!(self.appetite(), Appetite::At(_)) {
            self.guarded(Self::tick);
        }
        self.guarded(|owner| owner.broadcast.publish_if_due(owner.timeline.engine(), &owner.pace));
    }

    /// Before the owner goes away.
    pub fn close(&mut self) {
        self.end_step(Stopped::Interrupted);
    }

    /// A failure pauses this world, and leaves the server and the other worlds alone.
    fn guarded(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        let why = match catch_unwind(AssertUnwindSafe(|| work(self))) {
            Ok(Ok(())) => return,
            Ok(Err(refusal)) => refusal.detail,
            Err(_) => "a panic".to_owned(),
        };
        tracing::error!(world = self.name, "paused after a failure: {why}");
        self.stepping = None;
        self.control(Control { running: Some(false), fps: None });
    }

    fn obey(&mut self, command: Command) {
        let (answer, reply) = match command {
            Command::Query(question) => return question(&self.timeline),
            Command::Summarize(reply) => (self.summary(), reply),
            Command::Order(Order::Change { edit, control }, reply) => (self.change(edit, control), reply),
            Command::Order(Order::Step { ticks, until }, reply) => match self.goal(ticks, until) {
                Ok(goal) => return self.begin_step(goal, reply),
                Err(refusal) => (Err(refusal), reply),
            },
        };
        // Nobody is left to tell if the caller has hung up.
        let _ = reply.send(answer);
    }

    fn change(&mut self, edit: Option<Edit>, control: Control) -> Result<Summary> {
        // A refused edit interrupts nothing. An accepted one must not show in the step's answer.
        let before = self.stepping.is_some().then(|| self.summary());
        let notes = edit.map(|edit| self.timeline.apply(&edit)).transpose()?.unwrap_or_default();
        if let (Some((_, reply)), Some(before)) = (self.stepping.take(), before) {
            let _ = reply.send(before.map(|summary| Summary { stopped: Some(Stopped::Interrupted), ..summary }));
        }
        self.control(control);
        Ok(Summary { notes, ..self.summary()? })
    }

    fn control(&mut self, control: Control) {
        let Playback { running, fps } = self.pace.playback();
        let playback = Playback { running: control.running.unwrap_or(running), fps: control.fps.unwrap_or(fps) };
        self.pace.set(playback, Instant::now());
        self.changed();
    }

    fn goal(&self, ticks: u64, until: Option<String>) -> Result<Goal> {
        if ticks > LIMITS.step_ticks {
            let most = LIMITS.step_ticks;
            return Err(Code::BadRequest.because(format!("One step takes at most {most} ticks, not {ticks}.")));
        }
        let until = until.map(|text| Condition::parse(&text, &self.timeline.engine().stats())).transpose()?;
        Ok(Goal { ticks_left: ticks, until })
    }

    fn begin_step(&mut self, goal: Goal, reply: Reply) {
        self.end_step(Stopped::Interrupted);
        self.control(Control { running: Some(false), fps: None });
        self.stepping = Some((goal, reply));
        // The first slice does not queue, so a short step is over before the next command.
        self.guarded(Self::tick);
    }

    fn end_step(&mut self, stopped: Stopped) {
        if let Some((_, reply)) = self.stepping.take() {
            let _ = reply.send(self.summary().map(|summary| Summary { stopped: Some(stopped), ..summary }));
        }
    }

    fn tick(&mut self) -> Result<()> {
        self.stepping.take_if(|(_, reply)| reply.is_closed());
        let (started, first) = (Instant::now(), self.timeline.engine().tick());
        let stopped = match &mut self.stepping {
            Some((goal, _)) => self.timeline.advance(goal, SLICE)?,
            None => self.timeline.advance(&mut Goal::ticks(self.pace.due(started)), SLICE)?,
        };
        let played = self.timeline.engine().tick() - first;
        if played > 0 {
            self.tick_cost = started.elapsed().div_f64(played as f64);
            if self.stepping.is_none() {
                self.pace.played(played, Instant::now());
            }
            self.changed();
        }
        if let Some(stopped) = stopped {
            self.end_step(stopped);
        }
        Ok(())
    }

    fn changed(&mut self) {
        self.broadcast.mark_stale();
        self.latest.send_replace(self.glance());
    }

    fn glance(&self) -> Summary {
        let summary = Summary::of(&self.name, self.timeline.engine(), self.pace.playback());
        Summary { reached_fps: self.pace.reached(), viewers: self.broadcast.feed.viewers(), ..summary }
    }

    pub fn summary(&self) -> Result<Summary> {
        let hash = (!self.pace.playback().running).then(|| self.timeline.engine().hash()).transpose()?;
        Ok(Summary { hash, ..self.glance() })
    }
}
