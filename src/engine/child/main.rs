//! The script process: holds one world with users' species, and does what its engine asks.
//!
//! It ends when it can no longer read from its pipe or write to it, so it never outlives whoever started it.

use std::io::{stdin, stdout};
use std::process::exit;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, Thread};

use super::protocol::{ChildAnswer, ChildMessage, ChildRequest, ChildTask, VERSION, receive, send};
use crate::engine::ticks;
use crate::refusal::{Code, Result};
use crate::script::{Watchdog, confine, declare, running_state};
use crate::sim::{PlainView, World};

const STACK_BYTES: usize = 8 << 20;

static IS_BUSY: AtomicBool = AtomicBool::new(false);

fn say(reply: &ChildMessage) {
    if send(&mut stdout().lock(), reply).is_err() {
        exit(0);
    }
}

/// Runs the script process, and never returns. This thread is the watchdog, and another does the work.
pub fn serve_scripts(version: &str) -> ! {
    if version != VERSION {
        say(&ChildMessage::Done(Err(Code::Unavailable.because("biotope was updated while it ran. Start it again."))));
        exit(1);
    }
    // A fault of ours must not look like a crash of some species'.
    std::panic::set_hook(Box::new(|panic| {
        say(&ChildMessage::Done(Err(Code::Internal.because(format!("The script process failed: {panic}")))));
        exit(1);
    }));
    let (watchdog, main_thread) = (Watchdog::new(|signal| say(&ChildMessage::Signal(signal))), thread::current());
    let worker = Child { watchdog: watchdog.clone(), world: None };
    thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || worker.serve(&main_thread))
        .expect("a thread can start");
    loop {
        thread::park();
        watchdog.watch(|| IS_BUSY.load(Ordering::Relaxed));
    }
}

/// The working thread's state: the world that it has been given, if any.
struct Child {
    watchdog: Arc<Watchdog>,
    world: Option<World>,
}

impl Child {
    fn serve(mut self, watchdog_thread: &Thread) {
        confine();
        while let Ok((mode, task)) = receive::<ChildRequest>(&mut stdin().lock()) {
            self.watchdog.usage().mode = mode;
            IS_BUSY.store(true, Ordering::Relaxed);
            watchdog_thread.unpark();
            let answer = self.perform(task);
            IS_BUSY.store(false, Ordering::Relaxed);
            let reports = std::mem::take(&mut self.watchdog.usage().reports);
            say(&ChildMessage::Done(answer.map(|answer| Box::new(ChildAnswer { reports, ..answer }))));
        }
        exit(0);
    }

    fn perform(&mut self, task: ChildTask) -> Result<ChildAnswer> {
        let (watchdog, mut answer) = (&self.watchdog, ChildAnswer::default());
        match (task, &mut self.world) {
            (ChildTask::Try(trial), _) => answer.findings = Some(trial.run(watchdog)?),
            (ChildTask::Declare(source), _) => answer.declared = Some(declare(watchdog, source)?),
            (ChildTask::Load(state), world) => {
                watchdog.next_turn(state.tick);
                *world = Some(World::restore_into(running_state(&state, watchdog), &state)?);
            }
            (ChildTask::Advance { mut goal, time, has_rows, mut log }, Some(world)) => {
                let (rows, mode) = (has_rows.then_some(&mut answer.rows), watchdog.usage().mode);
                let play =
                    || ticks::play(world, &mut goal, time, rows, log.as_mut(), mode, |tick| watchdog.next_turn(tick));
                (answer.stopped, answer.costs) = watchdog.measure(play);
                (answer.view, answer.log) = (Some(PlainView::of(world)), log);
            }
            (ChildTask::Apply(edit), Some(world)) => {
                watchdog.next_turn(world.tick());
                answer.notes = world.apply(&edit)?;
                answer.view = Some(PlainView::of(world));
            }
            (ChildTask::Save, Some(world)) => {
                let (state, costs) = watchdog.measure(|| world.save());
                watchdog.check_saved(&state.contents.scripts);
                (answer.state, answer.costs) = (Some(state), costs);
            }
            (ChildTask::Fields(id), Some(world)) => answer.fields = world.fields(id),
            (ChildTask::Attributes, Some(world)) => {
                answer.attributes = world.details().map(|all| all.attributes()).unwrap_or_default()
            }
            (ChildTask::LayersAt(at), Some(world)) => answer.fields = world.details().map(|all| all.layers_at(at)),
            (_, None) => return Err(Code::Internal.because("The script process has no world.")),
        }
        Ok(answer)
    }
}
