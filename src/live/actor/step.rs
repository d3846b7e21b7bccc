//! A step: edits, then ticks, then a look at the world, all for one request.

use std::time::Instant;

use super::commands::answer;
use super::discard::{Discarded, Loss};
use super::persist::cannot_store;
use super::{LongOperation, SLICE, WorldActor};
use crate::engine::{Engine, Goal, Stopped};
use crate::limits::LIMITS;
use crate::live::handle::{Change, Reply};
use crate::live::{Control, Observable, Observation, StepRequest, Summary};
use crate::refusal::{Code, Result};
use crate::sim::{Edit, Notes};
use crate::timeline::Origin;

/// A step that is under way, with what its answer needs.
pub struct Step {
    pub goal: Goal,
    /// The future that was cut for it, if any.
    cut: Option<Discarded>,
    /// The notes on its edits.
    notes: Notes,
    observe: Vec<Observable>,
}

impl Step {
    /// Completes the step's answer, with an observation of the world as it is now.
    pub fn add_to(&self, summary: &mut Summary, engine: &Engine) -> Result<()> {
        summary.notes.extend(self.notes.clone());
        self.cut.iter().for_each(|cut| cut.add_to(summary));
        summary.observation = Observation::of(engine, &self.observe)?;
        Ok(())
    }
}

impl WorldActor {
    /// Begins a step. A short one is over, and answered, when this returns.
    pub(super) fn step(&mut self, request: StepRequest, reply: Reply) -> Result<()> {
        if !request.edits.is_empty() {
            return self.step_with_edits(request, reply);
        }
        let operation = self.goal(request.ticks, request.until, request.every).and_then(|goal| {
            let cut = self.cut_future_if(request.ticks > 0)?;
            Ok(LongOperation::Step(Step { goal, cut, notes: Notes::new(), observe: request.observe }))
        });
        self.begin(operation, reply)
    }

    /// Makes a step's edits and its first slice of ticks. They are stored by one commit, or else all taken back.
    fn step_with_edits(&mut self, request: StepRequest, reply: Reply) -> Result<()> {
        let (mark, playback) = (self.timeline.mark(), self.pace.playback());
        let interrupted = self.operation.is_some().then(|| self.summary_after(Some(Stopped::Interrupted)));
        let (step, stopped) = match self.edit_and_play(request) {
            Ok(begun) => begun,
            Err(refusal) => {
                if self.timeline.has_changed_since(&mark) {
                    self.timeline.roll_back(mark)?;
                }
                self.play(playback);
                answer(reply, Err(refusal));
                return Ok(());
            }
        };
        step.cut.iter().for_each(|cut| self.broadcast.announce_cut(cut));
        let earlier = self.operation.replace((LongOperation::Step(step), reply));
        self.changed();
        if let Some(((_, reply), summary)) = earlier.zip(interrupted) {
            answer(reply, summary);
        }
        let summary = stopped.is_some().then(|| self.summary_after(stopped));
        if let Some(((_, reply), summary)) = self.operation.take_if(|_| stopped.is_some()).zip(summary) {
            answer(reply, summary);
        }
        self.timeline.tidy()
    }

    /// Does the part of [`Self::step_with_edits`] that may fail. After a failure the trash is as it was.
    fn edit_and_play(&mut self, request: StepRequest) -> Result<(Step, Option<Stopped>)> {
        let StepRequest { edits, origin, ticks, until, every, observe } = request;
        let (future, is_host) = (self.timeline.future(), !origin.is_guest);
        let notes = self.apply_as_one(edits, origin)?;
        // The edits may have changed which stats there are, and whether the world is endless.
        let mut goal = self.goal(ticks, until, every)?;
        if ticks > 0 {
            self.timeline.cut_future();
        }
        let cut = future.filter(|_| !self.timeline.has_future()).map(|future| self.discard(Loss::Future(future)));
        let cut = cut.transpose().map_err(|why| cannot_store(&why))?;
        let (stopped, noticed) = self.play_and_commit(&mut goal).inspect_err(|_| {
            cut.iter().filter_map(|cut| cut.trash).for_each(|id| drop(self.trash.remove(id)));
        })?;
        if is_host {
            self.notes = noticed;
        }
        self.notes.extend(self.timeline.take_note());
        Ok((Step { goal, cut, notes, observe }, stopped))
    }

    /// Applies edits as the parts of one stroke, so that one undo takes them all back. A refusal says which it is about.
    fn apply_as_one(&mut self, edits: Vec<Edit>, origin: Origin) -> Result<Notes> {
        let stroke = (edits.len() > 1).then(|| format!("step {}", self.timeline.history().next_seq));
        let (origin, mut notes) = (Origin { stroke, ..origin }, Notes::new());
        for (index, edit) in edits.into_iter().enumerate() {
            let mut change = Change::new(edit, origin.clone(), Control::default());
            let applied = self.admit(&mut change).and_then(|()| self.timeline.apply(&change.edit, &change.origin));
            notes.extend(applied.map_err(|why| why.in_edit(index))?);
        }
        Ok(notes)
    }

    /// Pauses, plays a slice and commits. Returns why the step is over, if it is, and what the store has noticed.
    fn play_and_commit(&mut self, goal: &mut Goal) -> Result<(Option<Stopped>, Notes)> {
        let paused = self.controlled(Control::PAUSE);
        self.pace.set(paused, Instant::now());
        let stopped = self.timeline.advance_tentatively(goal, SLICE)?;
        Ok((stopped, self.commit().map_err(|why| cannot_store(&why))?))
    }

    fn goal(&self, ticks: u64, until: Option<String>, every: Option<u64>) -> Result<Goal> {
        let (engine, leap) = (self.timeline.engine(), self.pace.playback().leap.ticks());
        let most = if self.is_for_practice() { LIMITS.practice_step_ticks } else { LIMITS.step_ticks.max(leap) };
        if ticks > most && !engine.world().is_endless() {
            return Err(Code::BadRequest.because(format!("One step takes at most {most} ticks, not {ticks}.")));
        }
        if every.is_some() && !engine.world().is_endless() {
            return Err(Code::BadRequest.because("every is for the plane. A bounded world looks at each tick."));
        }
        engine.goal(ticks, until.as_deref(), every)
    }
}
