//! Starting a script process, talking to it, and ending it.

use std::io::BufReader;
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::protocol::{ChildAnswer, ChildMessage, ChildTask, VERSION, receive, send};
use crate::formats::kind::FileKind;
use crate::formats::model::is_model;
use crate::limits::LIMITS;
use crate::refusal::{Code, Refusal, Result};
use crate::script::{Fault, Findings, Game, Mode, Signal, Trial, TrialDepth};
use crate::sim::{ModelName, Script};

/// The hidden subcommand that starts a script process.
pub const COMMAND: &str = "script-process";
/// How long to wait for a process that was stopped from outside, or hangs. The seconds are counted one by one, so that
/// a laptop's sleep is just one.
const SILENT_SECONDS: u32 = 120;

static PROGRAM: OnceLock<PathBuf> = OnceLock::new();

/// Names the `biotope` binary to start script processes from. Other programs that run scripts, such as tests, need
/// this.
pub fn run_scripts_with(program: impl Into<PathBuf>) {
    PROGRAM.get_or_init(|| program.into());
}

/// Why a script process gave no answer. The process is gone after all but `Refused`.
pub enum ChildError {
    Refused(Refusal),
    /// A species stalled, crashed or ran out of memory.
    Fault(Fault),
    /// The process crashed or hung, and it is not known whose fault that is.
    Crash,
    /// The process was ended from outside, as by `kill` or a system that is short of memory. That is no species' fault.
    Killed,
    /// The request must be played again with [`Mode::is_unaligned`] off.
    NeedsAlignment,
}

impl From<Refusal> for ChildError {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<ChildError> for Refusal {
    fn from(failure: ChildError) -> Self {
        match failure {
            ChildError::Refused(refusal) => refusal,
            ChildError::Fault(Fault { species, mistake, .. }) => Code::Unavailable
                .because(format!("What {species} did before cannot be played again on this machine. {mistake}")),
            ChildError::Crash | ChildError::Killed | ChildError::NeedsAlignment => keeps_dying(),
        }
    }
}

/// A script process's answer, or why there is none.
pub type ChildResult<T = Box<ChildAnswer>> = std::result::Result<T, ChildError>;

/// Tries again while the process is lost. After a crash it is traced: then it works, or it is known whose crash it is.
pub fn with_restarts<T>(mut mode: Mode, mut attempt: impl FnMut(Mode) -> ChildResult<T>) -> ChildResult<T> {
    let mut restarts = 0;
    loop {
        match attempt(mode) {
            Err(ChildError::Crash) if !mode.is_traced => mode.is_traced = true,
            Err(ChildError::NeedsAlignment) if mode.is_unaligned => mode.is_unaligned = false,
            Err(ChildError::Killed) if restarts < LIMITS.script_restarts => restarts += 1,
            outcome => return outcome,
        }
    }
}

/// Returns the refusal for when restarting the process has not helped.
pub fn keeps_dying() -> Refusal {
    Code::Unavailable.because("The process that runs users' species keeps ending. Is the machine short of memory?")
}

/// A running script process, with its pipes. Dropping this ends it.
pub struct Process {
    child: Child,
    requests: ChildStdin,
    replies: Receiver<ChildMessage>,
}

fn program() -> PathBuf {
    let own = || std::env::current_exe().ok().filter(|path| path.exists());
    // Linux still has a binary that was replaced.
    PROGRAM.get().cloned().or_else(own).unwrap_or_else(|| "/proc/self/exe".into())
}

/// Keeps Ctrl+C and a closing terminal from the process, since a server that stops still has to save its world.
#[cfg(unix)]
fn detach(command: &mut Command) {
    std::os::unix::process::CommandExt::process_group(command, 0);
}

#[cfg(windows)]
fn detach(command: &mut Command) {
    const DETACHED_PROCESS: u32 = 0x8;
    std::os::windows::process::CommandExt::creation_flags(command, DETACHED_PROCESS);
    // Windows' own libraries need this variable.
    command.envs(std::env::var_os("SYSTEMROOT").map(|folder| ("SYSTEMROOT", folder)));
}

impl Process {
    pub fn start() -> Result<Self> {
        let cannot = |why| Code::Unavailable.because(format!("No process can be started for users' species: {why}."));
        let mut command = Command::new(program());
        command.args([COMMAND, VERSION]).env_clear().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        detach(&mut command);
        let mut child = command.spawn().map_err(cannot)?;
        let (requests, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (sender, replies) = mpsc::sync_channel(16);
        let process = Self { child, requests, replies };
        let mut output = BufReader::new(output);
        // A process that hangs may still beat, so beats must not count as an answer.
        let pass_on = move |reply| matches!(reply, ChildMessage::Signal(Signal::Beat)) || sender.send(reply).is_ok();
        let listen = move || while receive(&mut output).is_ok_and(&pass_on) {};
        std::thread::Builder::new().spawn(listen).map_err(cannot)?;
        Ok(process)
    }

    /// Sends a task, and waits for its answer.
    pub fn ask(&mut self, mode: Mode, task: &ChildTask) -> ChildResult {
        // If the process is gone, its last message is still to be read.
        let _ = send(&mut self.requests, &(mode, task));
        let (mut risk, mut silence) = (None, 0);
        loop {
            match self.replies.recv_timeout(Duration::from_secs(1)) {
                Ok(ChildMessage::Done(answer)) => return Ok(answer?),
                Ok(ChildMessage::Signal(Signal::Fault(fault))) => return Err(ChildError::Fault(fault)),
                Ok(ChildMessage::Signal(Signal::Risk(fault))) => (risk, silence) = (Some(fault), 0),
                Ok(ChildMessage::Signal(Signal::NeedsAlignment)) => return Err(ChildError::NeedsAlignment),
                Ok(ChildMessage::Signal(Signal::Beat)) => {}
                Err(RecvTimeoutError::Timeout) if silence < SILENT_SECONDS => silence += 1,
                // Its watchdog would have ended a species that hangs.
                Err(RecvTimeoutError::Timeout) => return Err(ChildError::Crash),
                Err(_) if self.end().is_some_and(is_crash) => {
                    return Err(risk.map_or(ChildError::Crash, ChildError::Fault));
                }
                Err(_) => return Err(ChildError::Killed),
            }
        }
    }

    /// Ends the process, and returns its status. One that has ended already keeps its own.
    fn end(&mut self) -> Option<ExitStatus> {
        let _ = self.child.kill();
        self.child.wait().ok()
    }
}

/// Whether a process was ended by something that it did itself.
#[cfg(unix)]
fn is_crash(status: ExitStatus) -> bool {
    use std::os::unix::process::ExitStatusExt;

    use rustix::process::Signal;

    let crashes = [Signal::SEGV, Signal::BUS, Signal::ABORT, Signal::ILL, Signal::FPE, Signal::TRAP];
    crashes.iter().any(|signal| status.signal() == Some(signal.as_raw()))
}

/// On Windows a crash exits with its exception's code, whose two top bits are set.
#[cfg(not(unix))]
fn is_crash(status: ExitStatus) -> bool {
    status.code().is_some_and(|code| code.cast_unsigned() >> 30 == 0b11)
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

/// Runs a trial in a process of its own, so that no world waits for it.
pub fn try_out(trial: Trial) -> Result<Findings> {
    if is_model(&trial.script.source) {
        return Err(FileKind::Model.sent_as(FileKind::Species));
    }
    ask_alone(&ChildTask::Try(trial))?.findings.ok_or_else(keeps_dying)
}

/// Has a task that needs no world done in a process of its own. A fault is a refusal.
pub fn ask_alone(task: &ChildTask) -> Result<Box<ChildAnswer>> {
    with_restarts(Mode::default(), |mode| Process::start()?.ask(mode, task)).map_err(|failure| match failure {
        ChildError::Fault(fault) => fault.mistake.refusal(),
        other => other.into(),
    })
}

/// Tries a script out for a world of this model, and returns it with the code to keep for it there.
pub fn compiled_for(model: ModelName, script: Script) -> Result<Script> {
    let (script, game) = (Script { code: None, ..script }, Game::of_model(model)?);
    let findings = try_out(Trial { script: script.clone(), game, depth: TrialDepth::Quick, course: None })?;
    Ok(Script { code: findings.code, ..script })
}
