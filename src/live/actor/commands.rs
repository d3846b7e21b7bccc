//! What an actor does with edits and requests. Nobody is answered before the store has what they are told.

use super::discard::{Discarded, Loss};
use super::guests::check_practice;
use super::persist::{cannot_store, cause};
use super::{LongOperation, WorldActor};
use crate::engine::Stopped;
use crate::live::handle::{Change, Reply, WorldRequest};
use crate::live::{Control, Summary};
use crate::refusal::Result;
use crate::sim::{Edit, Footprint, Notes};
use crate::store;
use crate::timeline::FutureSummary;

/// Sends an answer, unless the caller has hung up.
pub(super) fn answer(reply: Reply, answer: Result<Summary>) {
    let _ = reply.send(answer);
}

/// A change that has been made, and is not stored yet.
struct Accepted {
    reply: Reply,
    summary: Result<Summary>,
    losses: Vec<Loss>,
}

impl WorldActor {
    /// Applies a batch of changes. Each is checked by itself. Those that pass are stored together, or all taken back.
    pub(crate) fn make_changes(&mut self, changes: Vec<(Change, Reply)>) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        let (mark, playback, mut future) = (self.timeline.mark(), self.pace.playback(), self.timeline.future());
        // An edit ends a long operation, and must not show in that operation's answer.
        let interrupted = self.operation.is_some().then(|| self.summary_after(Some(Stopped::Interrupted)));
        let mut accepted = Vec::new();
        for (change, reply) in changes {
            match self.make_change(change, &mut future) {
                Ok((notes, losses)) => {
                    let summary = self.summary().map(|summary| Summary { notes, ..summary });
                    accepted.push(Accepted { reply, summary, losses });
                }
                Err(refusal) => answer(reply, Err(refusal)),
            }
        }
        if accepted.is_empty() {
            return Ok(());
        }
        if let Err(why) = self.store_changes(&mut accepted) {
            self.timeline.roll_back(mark)?;
            self.play(playback);
            accepted.into_iter().for_each(|change| answer(change.reply, Err(cannot_store(&why))));
            return Ok(());
        }
        let ended = self.operation.take().map(|(_, reply)| reply).zip(interrupted);
        let answers = accepted.into_iter().map(|change| (change.reply, change.summary));
        answers.chain(ended).for_each(|(reply, summary)| answer(reply, summary));
        self.timeline.tidy()?;
        self.changed();
        Ok(())
    }

    /// Applies one change, and returns its notes and what it has taken from the world. If it cuts the future, it takes
    /// `future` too.
    fn make_change(&mut self, mut change: Change, future: &mut Option<FutureSummary>) -> Result<(Notes, Vec<Loss>)> {
        self.admit(&mut change)?;
        let Change { edit, origin, control, reports } = change;
        let removed = if let Edit::Remove { species } = &edit { self.timeline.script(species) } else { None };
        let notes = self.timeline.apply(&edit, &origin)?;
        if let Some(reports) = reports {
            self.timeline.set_reports(reports);
        }
        if control.running == Some(true) {
            self.timeline.cut_future();
        }
        if !origin.is_guest {
            self.notes.clear();
        }
        self.control(control);
        let cut = future.take_if(|_| !self.timeline.has_future()).map(Loss::Future);
        Ok((notes, cut.into_iter().chain(removed.map(|script| Loss::Species(script, origin))).collect()))
    }

    /// Puts the changes' losses into the trash, and then commits. After a failure the trash is as it was.
    fn store_changes(&mut self, changes: &mut [Accepted]) -> store::Result<()> {
        let mut discarded: Vec<Discarded> = Vec::new();
        let mut store = || {
            for change in changes.iter_mut() {
                for loss in change.losses.drain(..) {
                    let loss = self.discard(loss)?;
                    change.summary.iter_mut().for_each(|summary| loss.add_to(summary));
                    discarded.push(loss);
                }
            }
            self.commit()
        };
        let notes = store().inspect_err(|_| {
            discarded.iter().filter_map(|loss| loss.trash).for_each(|id| drop(self.trash.remove(id)));
        })?;
        changes
            .iter_mut()
            .flat_map(|change| &mut change.summary)
            .for_each(|summary| summary.notes.extend(notes.clone()));
        discarded.iter().filter(|loss| loss.is_cut).for_each(|cut| self.broadcast.announce_cut(cut));
        Ok(())
    }

    /// Refuses a change that its author may not make, or that there is no room for.
    pub(super) fn admit(&mut self, Change { edit, origin, control, .. }: &mut Change) -> Result<()> {
        self.admit_author(edit, origin)?;
        let engine = self.timeline.engine();
        let (now, after) = (engine.footprint(), Footprint::after(engine.world(), edit));
        if self.is_for_practice() {
            check_practice(after, *control)?;
        }
        self.world_memory.admit(now, after)
    }

    /// Carries out a request. It is answered at once, unless it begins a long operation.
    pub(crate) fn handle_request(&mut self, request: WorldRequest, reply: Reply) -> Result<()> {
        match request {
            WorldRequest::Summarize => answer(reply, self.summary()),
            WorldRequest::Delete(origin) => {
                let trash = self.discard_world(&origin).map_err(|why| cannot_store(&why));
                answer(reply, trash.map(|id| Summary { trash: Some(id), ..self.latest.borrow().clone() }));
            }
            WorldRequest::Control(control) => match self.prepare_control(control) {
                Ok(cut) => {
                    self.end_operation(Some(Stopped::Interrupted));
                    self.control(control);
                    let mut summary = self.summary();
                    cut.iter().zip(&mut summary).for_each(|(cut, summary)| cut.add_to(summary));
                    self.store_and_answer(reply, summary);
                }
                Err(why) => answer(reply, Err(why)),
            },
            WorldRequest::Step(request) => return self.step(request, reply),
            WorldRequest::Travel(destination) => {
                let replay = self.timeline.set_out(destination);
                return self.begin(replay.map(|replay| LongOperation::Travel(Box::new(replay), destination)), reply);
            }
        }
        Ok(())
    }

    /// Checks a control, and cuts the future if it makes the world play.
    fn prepare_control(&mut self, control: Control) -> Result<Option<Discarded>> {
        if self.is_for_practice() {
            check_practice(self.timeline.engine().footprint(), control)?;
        }
        self.cut_future_if(control.running == Some(true))
    }

    pub(super) fn cut_future_if(&mut self, will_tick: bool) -> Result<Option<Discarded>> {
        if will_tick { self.cut_future().map_err(|why| cannot_store(&why)) } else { Ok(None) }
    }

    /// Begins a long operation in place of the present one. One that was refused interrupts nothing.
    pub(super) fn begin(&mut self, operation: Result<LongOperation>, reply: Reply) -> Result<()> {
        let operation = match operation {
            Ok(operation) => operation,
            Err(refusal) => {
                answer(reply, Err(refusal));
                return Ok(());
            }
        };
        self.end_operation(Some(Stopped::Interrupted));
        self.control(Control::PAUSE);
        self.operation = Some((operation, reply));
        // The first slice does not queue, so a short operation is over before the next command.
        self.work()
    }

    /// Ends the long operation that is under way, if any, and answers whoever waits for it.
    pub(crate) fn end_operation(&mut self, stopped: Option<Stopped>) {
        let summary = self.operation.is_some().then(|| self.summary_after(stopped));
        if let Some(((_, reply), summary)) = self.operation.take().zip(summary) {
            self.store_and_answer(reply, summary);
        }
    }

    /// Returns the answer to the long operation that is under way.
    pub(super) fn summary_after(&self, stopped: Option<Stopped>) -> Result<Summary> {
        let mut summary = Summary { stopped, ..self.summary()? };
        if let Some((LongOperation::Step(step), _)) = &self.operation {
            step.add_to(&mut summary, self.timeline.engine())?;
        }
        Ok(summary)
    }

    /// Commits, and then answers. A full disk must not keep anyone from pausing, so a failed commit only adds a note.
    pub(crate) fn store_and_answer(&mut self, reply: Reply, mut summary: Result<Summary>) {
        let notes = self.commit().unwrap_or_else(|why| vec![format!("This is not stored yet: {}.", cause(&why))]);
        summary.iter_mut().for_each(|summary| summary.notes.extend(notes.clone()));
        answer(reply, summary);
    }

    /// Stores the present, and returns what the store has newly noticed.
    pub(super) fn commit(&mut self) -> store::Result<Notes> {
        let play = self.pace.playback().into();
        self.persister.as_mut().map(|persister| persister.commit(&self.timeline, play)).transpose()?;
        Ok(self.take_persisters_notes())
    }
}
