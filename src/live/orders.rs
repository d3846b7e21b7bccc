//! What an owner does with edits and orders. Nobody is answered before the store has what they are told.

use super::guests::check_practice;
use super::handle::{Change, Order, Reply};
use super::keeper::cannot_store;
use super::owner::{Job, Owner};
use super::{Control, Summary};
use crate::engine::{Goal, Stopped};
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};
use crate::sim::Condition;
use crate::store;

/// Nobody is left to tell if the caller has hung up.
fn answer(reply: Reply, answer: Result<Summary>) {
    let _ = reply.send(answer);
}

impl Owner {
    /// Each change is checked by itself. Those that pass are stored together, or all taken back.
    pub(super) fn make_changes(&mut self, changes: Vec<(Change, Reply)>) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        let (mark, playback) = (self.timeline.mark(), self.pace.playback());
        // An edit ends a job, and must not show in the job's answer.
        let interrupted = self.job.is_some().then(|| self.summary_after(Some(Stopped::Interrupted)));
        let mut accepted = Vec::new();
        for (mut change, reply) in changes {
            match self.admit(&mut change).and_then(|()| self.timeline.apply(&change.edit, &change.origin)) {
                Ok(notes) => {
                    self.notes.clear();
                    self.control(change.control);
                    accepted.push((reply, self.summary().map(|summary| Summary { notes, ..summary })));
                }
                Err(refusal) => answer(reply, Err(refusal)),
            }
        }
        if accepted.is_empty() {
            return Ok(());
        }
        if let Err(why) = self.commit() {
            self.timeline.roll_back(mark)?;
            self.play(playback);
            accepted.into_iter().for_each(|(reply, _)| answer(reply, Err(cannot_store(&why))));
            return Ok(());
        }
        let ended = self.job.take().map(|(_, reply)| reply).zip(interrupted);
        accepted.into_iter().chain(ended).for_each(|(reply, summary)| answer(reply, summary));
        self.timeline.tidy()?;
        self.changed();
        Ok(())
    }

    fn admit(&mut self, Change { edit, origin, control }: &mut Change) -> Result<()> {
        self.admit_author(edit, origin)?;
        let engine = self.timeline.engine();
        let (now, after) = (engine.weight(), engine.weight_after(edit));
        if self.is_for_practice() {
            check_practice(after, control.fps)?;
        }
        self.allowance.admit(now, after)
    }

    pub(super) fn obey(&mut self, order: Order, reply: Reply) -> Result<()> {
        match order {
            Order::Summarize => answer(reply, self.summary()),
            Order::Delete => answer(reply, self.delete()),
            Order::Control(control) => {
                if let (true, Err(why)) =
                    (self.is_for_practice(), check_practice(self.timeline.engine().weight(), control.fps))
                {
                    answer(reply, Err(why));
                    return Ok(());
                }
                self.end_job(Some(Stopped::Interrupted));
                self.control(control);
                self.store_and_answer(reply, self.summary());
            }
            Order::Step { ticks, until } => return self.begin(self.goal(ticks, until).map(Job::Step), reply),
            Order::Travel(destination) => {
                let replay = self.timeline.set_out(destination);
                return self.begin(replay.map(|replay| Job::Travel(Box::new(replay), destination)), reply);
            }
        }
        Ok(())
    }

    fn goal(&self, ticks: u64, until: Option<String>) -> Result<Goal> {
        let most = if self.is_for_practice() { LIMITS.practice_step_ticks } else { LIMITS.step_ticks };
        if ticks > most {
            return Err(Code::BadRequest.because(format!("One step takes at most {most} ticks, not {ticks}.")));
        }
        let until = until.map(|text| Condition::parse(&text, &self.timeline.engine().stats())).transpose()?;
        Ok(Goal { ticks_left: ticks, until })
    }

    /// A job that was refused interrupts nothing.
    fn begin(&mut self, job: Result<Job>, reply: Reply) -> Result<()> {
        let job = match job {
            Ok(job) => job,
            Err(refusal) => {
                answer(reply, Err(refusal));
                return Ok(());
            }
        };
        self.end_job(Some(Stopped::Interrupted));
        self.control(Control::PAUSE);
        self.job = Some((job, reply));
        // The first slice does not queue, so a short job is over before the next command.
        self.work()
    }

    pub(super) fn end_job(&mut self, stopped: Option<Stopped>) {
        if let Some((_, reply)) = self.job.take() {
            self.store_and_answer(reply, self.summary_after(stopped));
        }
    }

    fn summary_after(&self, stopped: Option<Stopped>) -> Result<Summary> {
        Ok(Summary { stopped, ..self.summary()? })
    }

    /// A full disk must not keep anyone from pausing, so this is done all the same, with a note.
    pub(super) fn store_and_answer(&mut self, reply: Reply, mut summary: Result<Summary>) {
        if let (Err(why), Ok(summary)) = (self.commit(), &mut summary) {
            summary
                .notes
                .push(format!("This is not stored yet, because the data folder cannot be written to ({why})."));
        }
        answer(reply, summary);
    }

    fn commit(&mut self) -> store::Result<()> {
        let play = self.pace.playback().into();
        self.keeper.as_mut().map_or(Ok(()), |keeper| keeper.commit(&self.timeline, play))
    }

    fn delete(&mut self) -> Result<Summary> {
        if let Some(keeper) = &mut self.keeper {
            keeper.delete().map_err(|why| cannot_store(&why))?;
        }
        self.keeper = None;
        Ok(self.latest.borrow().clone())
    }
}
