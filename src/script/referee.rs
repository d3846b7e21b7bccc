//! Knows which species is running, and ends the process when one of them has gone too far.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::report::{Incident, Mistake, Reports};

const GLANCE: Duration = Duration::from_millis(5);

/// What a species did that no counted budget covers. The world goes back to before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub species: String,
    /// The last whole tick.
    pub tick: u64,
    pub mistake: Mistake,
}

/// What the process says in the middle of its work.
#[derive(Debug, Serialize, Deserialize)]
pub enum Signal {
    /// While it is traced: this is the fault, if the process dies before the next signal.
    Risk(Fault),
    /// Its last words.
    Fault(Fault),
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Mode {
    /// For what has been played before. It must come out the same, even on a slower machine.
    pub is_lenient: bool,
    /// After a crash, to find out whose it is.
    pub is_traced: bool,
    /// Counts each tick's steps exactly, which takes longer.
    pub is_measured: bool,
}

impl Mode {
    pub const LENIENT: Self = Self { is_lenient: true, is_traced: false, is_measured: false };

    /// How many times the usual memory and time a species gets.
    pub(super) fn leeway(self) -> u32 {
        if self.is_lenient { 8 } else { 1 }
    }
}

/// A species' processor time, in microseconds.
pub struct Account {
    pub species: String,
    owed: AtomicU64,
    most: AtomicU64,
}

impl Account {
    pub fn new(species: &str) -> Arc<Self> {
        Arc::new(Self { species: species.to_owned(), owed: 0.into(), most: 0.into() })
    }

    /// Forgives `credit`, and sets how much may be owed from now on.
    pub fn settle(&self, credit: Duration, most: Duration) {
        self.owed.store(self.owed.load(Relaxed).saturating_sub(credit.as_micros() as u64), Relaxed);
        self.most.store(most.as_micros() as u64, Relaxed);
    }
}

/// The most that any species took while it was measured, in steps.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Peaks {
    pub tick: u64,
    pub call: u64,
}

#[derive(Default)]
pub struct Books {
    pub mode: Mode,
    pub reports: Reports,
    pub peaks: Peaks,
    tick: u64,
    running: Option<Arc<Account>>,
}

pub struct Referee {
    /// A turn is a tick or an edit. Budgets are for one turn.
    turn: AtomicU64,
    books: Mutex<Books>,
    send: fn(Signal),
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Referee {
    pub fn new(send: fn(Signal)) -> Arc<Self> {
        Arc::new(Self { turn: 1.into(), books: Mutex::default(), send })
    }

    pub fn books(&self) -> MutexGuard<'_, Books> {
        lock(&self.books)
    }

    /// Call this before each tick and each edit, with the world's tick.
    pub fn next_turn(&self, tick: u64) {
        self.turn.fetch_add(1, Relaxed);
        self.books().tick = tick;
    }

    pub(super) fn turn(&self) -> u64 {
        self.turn.load(Relaxed)
    }

    /// The time that this takes goes on the account.
    pub(super) fn charge<T>(&self, account: &Arc<Account>, work: impl FnOnce() -> T) -> T {
        let mut books = self.books();
        books.running = Some(account.clone());
        if books.mode.is_traced {
            let mistake = Mistake::new("It crashed the interpreter.", None);
            (self.send)(Signal::Risk(Fault { species: account.species.clone(), tick: books.tick, mistake }));
        }
        drop(books);
        let done = work();
        self.books().running = None;
        done
    }

    pub(super) fn note(&self, species: &str, mistake: Mistake) {
        let books = &mut *self.books();
        books.reports.entry(species.to_owned()).or_default().add_error(Incident {
            mistake,
            count: 1,
            tick: books.tick,
        });
    }

    pub(super) fn log(&self, species: &str, text: &str) {
        let books = &mut *self.books();
        books.reports.entry(species.to_owned()).or_default().add_line(books.tick, text);
    }

    pub(super) fn abort(&self, species: &str, mistake: Mistake) -> ! {
        self.abort_with(self.books(), species, mistake)
    }

    /// The books stay locked, so that nothing else is played or said.
    fn abort_with(&self, books: MutexGuard<Books>, species: &str, mistake: Mistake) -> ! {
        (self.send)(Signal::Fault(Fault { species: species.to_owned(), tick: books.tick, mistake }));
        std::process::exit(1)
    }

    /// The watchdog, for a thread of its own. It charges whoever it finds running, for as long as `is_busy` says.
    pub fn watch(&self, is_busy: impl Fn() -> bool) {
        let mut before = processor_time();
        while is_busy() {
            std::thread::sleep(GLANCE);
            let now = processor_time();
            let used = now.zip(std::mem::replace(&mut before, now)).map_or(GLANCE, |(now, before)| now - before);
            // If this thread was kept waiting, not all of that time was one species'.
            let used = used.min(4 * GLANCE).as_micros() as u64;
            let books = self.books();
            if let Some(account) = books.running.clone()
                && account.owed.fetch_add(used, Relaxed) > account.most.load(Relaxed)
            {
                let why = "It took too long. Is there a huge array, text or number, or a loop that makes many?";
                self.abort_with(books, &account.species, Mistake::new(why, None));
            }
        }
    }
}

/// Not the clock, which goes on while a laptop sleeps or other programs run. Where it is unknown, glances are counted.
fn processor_time() -> Option<Duration> {
    #[cfg(unix)]
    return rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime).try_into().ok();
    #[cfg(not(unix))]
    return None;
}
