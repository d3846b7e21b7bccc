//! Knows which species is running, and ends the process when one of them has gone too far.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};
use serde::{Deserialize, Serialize};

use super::confine::is_out_of_memory;
use super::cost::{Cost, Costs, slowness};
use super::report::{Incident, LogLine, Mistake, Reports};
use super::runner::too_much_to_save;
use crate::limits::{LIMITS, ScriptMemory};
use crate::sim::{SavedScript, Subject};

const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// So many polls lie between two signs of life.
const POLLS_PER_BEAT: u32 = 50;
const OUT_OF_MEMORY: &str = "It took more memory than all scripts together may have.";
const STALLED: &str = "It took too long. Is there a huge array, text or number, or a loop that makes many?";
const TRIAL_TOO_LONG: &str = "Its trial took too long, in which it is loaded and saved several times. \
                              Does it keep many thousands of arrays or objects, or do much outside its methods?";

/// Something that a species did and no counted budget covers, such as a stall. The world goes back to before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub species: String,
    /// The last whole tick.
    pub tick: u64,
    pub mistake: Mistake,
    /// The agent of a user's model whose method was running.
    pub agent: Option<Box<Subject>>,
    /// What was logged since the last whole tick.
    pub log: Vec<LogLine>,
}

/// A message that the script process sends in the middle of its work.
#[derive(Debug, Serialize, Deserialize)]
pub enum Signal {
    /// The fault to blame if the process dies before the next signal. It is sent only while the process is traced.
    Risk(Fault),
    /// The fault over which the process is about to exit.
    Fault(Fault),
    /// The process is about to exit, since a species has come near a budget of steps that were counted unaligned.
    NeedsAlignment,
    /// A sign of life. It cannot be sent once the server is gone, which is how a busy process notices that.
    Beat,
}

/// How the script process treats scripts during one request.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Mode {
    /// Limits are relaxed, for a replay. That must come out the same, even on a slower machine.
    pub is_lenient: bool,
    /// Each call is announced before it is made, to find out whose a crash is.
    pub is_traced: bool,
    /// Each tick's steps are counted exactly, which takes longer.
    pub is_measured: bool,
    /// Turns begin wherever the count of steps stands. Aligning it takes longer than a few critters' whole turn, and
    /// changes nothing unless a species overruns. If one may have, the request is played again, aligned.
    pub is_unaligned: bool,
    /// Species are loaded without being run, since a restart is about to load them again.
    pub is_dormant: bool,
    /// The world is a practice world, whose species get less memory.
    pub is_practice: bool,
    /// The most memory that a user's model may take, if a server has no more for it.
    pub memory_cap: Option<usize>,
}

impl Mode {
    pub const LENIENT: Self = Self {
        is_lenient: true,
        is_traced: false,
        is_measured: false,
        is_unaligned: false,
        is_dormant: false,
        is_practice: false,
        memory_cap: None,
    };

    /// How many times the usual memory and time a species gets.
    pub(crate) fn leeway(self) -> u32 {
        if self.is_lenient { 8 } else { 1 }
    }

    pub(crate) fn memory(self) -> ScriptMemory {
        if self.is_practice { LIMITS.practice_memory } else { LIMITS.script_memory }
    }

    /// What a species may take during its calls. A replay must get through whatever was allowed when it was played.
    pub(crate) fn running_memory(self) -> usize {
        if self.is_lenient { LIMITS.script_memory.running * self.leeway() as usize } else { self.memory().running }
    }
}

/// The processor time that one species has used, and how much it may use before it counts as stalled.
#[derive(Default)]
pub struct TimeAccount {
    pub species: String,
    /// The time that the watchdog has charged, and the most that it allows, in microseconds of the processor.
    owed: AtomicU64,
    most: AtomicU64,
    /// Nanoseconds on the clock since its cost was last taken. Polling would miss a tick that is shorter than one.
    spent: AtomicU64,
    steps: AtomicU64,
    agents: AtomicU32,
}

impl TimeAccount {
    pub fn new(species: &str) -> Arc<Self> {
        Arc::new(Self { species: species.to_owned(), ..Self::default() })
    }

    /// Counts steps, since a species that takes more of them may cost more.
    pub fn add_steps(&self, count: u64) {
        self.steps.fetch_add(count, Relaxed);
    }

    /// Returns its time and its steps since the last time.
    fn take_usage(&self) -> (Duration, u64) {
        (Duration::from_nanos(self.spent.swap(0, Relaxed)), self.steps.swap(0, Relaxed))
    }

    /// Sets the number of agents, since a species with more of them may cost more.
    pub fn set_agents(&self, count: u32) {
        self.agents.store(count, Relaxed);
    }

    pub fn is_half_used(&self) -> bool {
        self.owed.load(Relaxed) > self.most.load(Relaxed) / 2
    }

    /// Forgives `credit`, and sets how much may be owed from now on.
    pub fn settle(&self, credit: Duration, most: Duration) {
        self.owed.store(self.owed.load(Relaxed).saturating_sub(credit.as_micros() as u64), Relaxed);
        self.most.store(most.as_micros() as u64, Relaxed);
    }
}

/// The most steps that any species took in one tick and in one call, while it was measured.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Peaks {
    pub tick: u64,
    pub call: u64,
}

/// What the watchdog knows under its lock: which species is running, and what each has used and reported.
#[derive(Default)]
pub struct Usage {
    pub mode: Mode,
    pub reports: Reports,
    pub peaks: Peaks,
    /// The agent to name in a fault.
    pub(crate) agent: Option<Subject>,
    tick: u64,
    running: Option<Arc<TimeAccount>>,
    /// The accounts that have spent anything.
    charged: Vec<Arc<TimeAccount>>,
    /// All the processor time that the watchdog has seen, and where a trial must end.
    pub(crate) used: Duration,
    pub(crate) trial_time: Option<Duration>,
}

impl Usage {
    fn fault(&self, species: &str, mistake: Mistake) -> Fault {
        let log =
            self.reports.get(species).into_iter().flat_map(|report| &report.log).filter(|line| line.tick == self.tick);
        Fault {
            species: species.to_owned(),
            tick: self.tick,
            mistake,
            agent: self.agent.clone().map(Box::new),
            log: log.cloned().collect(),
        }
    }

    /// Charges processor time to the species that is running. Returns its account and a reason if it must be stopped.
    fn add_time(&mut self, used: Duration) -> Option<(Arc<TimeAccount>, &'static str)> {
        self.used += used;
        let account = self.running.clone()?;
        if account.owed.fetch_add(used.as_micros() as u64, Relaxed) > account.most.load(Relaxed) {
            return Some((account, STALLED));
        }
        self.trial_time.is_some_and(|most| self.used > most).then_some((account, TRIAL_TOO_LONG))
    }
}

/// The supervisor of a script process. It charges time to the running species, and ends the process if one stalls.
pub struct Watchdog {
    /// A turn is a tick or an edit. Budgets are for one turn.
    turn: AtomicU64,
    usage: Mutex<Usage>,
    send: fn(Signal),
}

impl Watchdog {
    pub fn new(send: fn(Signal)) -> Arc<Self> {
        Arc::new(Self { turn: 1.into(), usage: Mutex::default(), send })
    }

    pub fn usage(&self) -> MutexGuard<'_, Usage> {
        self.usage.lock()
    }

    pub(crate) fn mode(&self) -> Mode {
        self.usage().mode
    }

    /// Begins a turn. Call this before each tick and each edit, with the world's tick.
    pub fn next_turn(&self, tick: u64) {
        self.turn.fetch_add(1, Relaxed);
        self.usage().tick = tick;
    }

    pub(crate) fn turn(&self) -> u64 {
        self.turn.load(Relaxed)
    }

    /// Does some work, and charges the time that it takes to the account.
    pub(crate) fn charge<T>(&self, account: &Arc<TimeAccount>, work: impl FnOnce() -> T) -> T {
        let mut usage = self.usage();
        usage.running = Some(account.clone());
        if usage.mode.is_traced {
            let mistake = Mistake::new("It crashed the interpreter.", None);
            (self.send)(Signal::Risk(usage.fault(&account.species, mistake)));
        }
        drop(usage);
        let started = Instant::now();
        let done = work();
        // The watchdog lets nothing take longer, unless the machine slept meanwhile.
        let took = started.elapsed().clamp(Duration::from_nanos(1), LIMITS.saving_time);
        let mut usage = self.usage();
        usage.running = None;
        if account.spent.fetch_add(took.as_nanos() as u64, Relaxed) == 0 {
            usage.charged.push(account.clone());
        }
        done
    }

    /// Does some work, and says what it cost each species.
    pub fn measure<T>(&self, work: impl FnOnce() -> T) -> (T, Costs) {
        for account in self.usage().charged.drain(..) {
            account.take_usage();
        }
        let (started, before) = (Instant::now(), processor_time());
        let done = work();
        // Calls are timed by the clock, which is quick to read. On a busy machine only a share of that time was ours.
        let used = processor_time().zip(before).map(|(now, before)| now - before);
        let share = used.map_or(1.0, |used| used.div_duration_f64(started.elapsed()).min(1.0));
        let cost = |account: Arc<TimeAccount>| {
            let (time, steps) = account.take_usage();
            (account.species.clone(), Cost::new(time.mul_f64(share), account.agents.load(Relaxed), steps))
        };
        let charged = std::mem::take(&mut self.usage().charged);
        (done, charged.into_iter().map(cost).collect())
    }

    /// Blames the largest of a practice world's species, if together they have saved too much.
    pub fn check_saved(&self, scripts: &[SavedScript]) {
        let (mode, bytes) = (self.mode(), scripts.iter().map(|saved| saved.memory.len()).sum::<usize>());
        if let Some(largest) = scripts.iter().max_by_key(|saved| saved.memory.len())
            && mode.is_practice
            && bytes > mode.memory().saved
        {
            self.abort(&largest.script.name, too_much_to_save(mode));
        }
    }

    /// Adds a mistake to a species' report.
    pub(crate) fn note(&self, species: &str, mistake: Mistake) {
        let usage = &mut *self.usage();
        usage.reports.entry(species.to_owned()).or_default().add_error(Incident {
            mistake,
            count: 1,
            tick: usage.tick,
        });
    }

    pub(crate) fn log(&self, species: &str, text: &str) {
        let usage = &mut *self.usage();
        usage.reports.entry(species.to_owned()).or_default().add_line(usage.tick, text);
    }

    /// Ends the process if its steps are counted unaligned, so that the engine plays the request again.
    pub(crate) fn require_alignment(&self) {
        if self.mode().is_unaligned {
            (self.send)(Signal::NeedsAlignment);
            std::process::exit(1)
        }
    }

    /// Reports a species' fault, and ends the process.
    pub(crate) fn abort(&self, species: &str, mistake: Mistake) -> ! {
        self.abort_with(self.usage(), species, mistake)
    }

    /// As [`Self::abort`]. The usage stays locked, so that nothing else is played or sent.
    fn abort_with(&self, usage: MutexGuard<Usage>, species: &str, mistake: Mistake) -> ! {
        (self.send)(Signal::Fault(usage.fault(species, mistake)));
        std::process::exit(1)
    }

    /// Polls for as long as `is_busy` says, and charges whichever species it finds running. It needs a thread of its
    /// own.
    pub fn watch(&self, is_busy: impl Fn() -> bool) {
        let mut before = processor_time();
        for poll in (1..=POLLS_PER_BEAT).cycle().take_while(|_| is_busy()) {
            std::thread::sleep(POLL_INTERVAL);
            if poll == POLLS_PER_BEAT {
                (self.send)(Signal::Beat);
            }
            let now = processor_time();
            let used = now.zip(std::mem::replace(&mut before, now)).map_or(POLL_INTERVAL, |(now, before)| now - before);
            // If this thread was kept waiting, not all of that time was one species'.
            let used = used.min(4 * POLL_INTERVAL);
            // The machine is only timed once that may matter.
            let may_matter = self.usage().used > LIMITS.tick_time.0;
            let used = if may_matter { used / slowness() } else { used };
            let mut usage = self.usage();
            let too_large = usage.running.clone().filter(|_| is_out_of_memory()).zip(Some(OUT_OF_MEMORY));
            if let Some((account, why)) = usage.add_time(used).or(too_large) {
                self.abort_with(usage, &account.species, Mistake::new(why, None));
            }
        }
    }
}

/// Returns the processor time of this process. The clock would go on while a laptop sleeps or other programs run. Where
/// this is unknown, polls are counted.
fn processor_time() -> Option<Duration> {
    #[cfg(unix)]
    return rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime).try_into().ok();
    #[cfg(not(unix))]
    return None;
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// Why the watchdog would stop a species that may owe one second, in a call that takes so many half seconds.
    fn verdict(watchdog: &Watchdog, account: &Arc<TimeAccount>, halves: u32) -> Option<&'static str> {
        account.settle(10 * SECOND, SECOND);
        watchdog.charge(account, || (0..halves).find_map(|_| Some(watchdog.usage().add_time(SECOND / 2)?.1)))
    }

    #[test]
    fn one_long_call_is_a_stall_and_many_short_ones_are_not() {
        let (watchdog, account) = (Watchdog::new(drop), TimeAccount::new("Slow"));
        assert_eq!([2, 2, 2, 4].map(|halves| verdict(&watchdog, &account, halves)), [None, None, None, Some(STALLED)]);
    }

    #[test]
    fn a_trial_ends_when_its_calls_together_take_too_long() {
        let (watchdog, account) = (Watchdog::new(drop), TimeAccount::new("Hoarder"));
        watchdog.usage().trial_time = Some(2 * SECOND);
        assert_eq!([2, 2, 1].map(|halves| verdict(&watchdog, &account, halves)), [None, None, Some(TRIAL_TOO_LONG)]);
    }
}
