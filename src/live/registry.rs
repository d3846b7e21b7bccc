//! All the worlds of a server, by name.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::{Semaphore, mpsc};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::owner::Owner;
use super::{Handle, Playback, Summary, task};
use crate::engine::{Engine, fresh_seed};
use crate::formats::preset::Preset;
use crate::limits::LIMITS;
use crate::refusal::{Code, Result, quoted};
use crate::timeline::Timeline;

/// A name that is safe in a URL, a header and a file name.
#[derive(Clone, Debug)]
pub struct WorldName(String);

impl WorldName {
    pub fn new(name: &str) -> Result<Self> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        if (1..=LIMITS.name_chars).contains(&name.len()) && name.bytes().all(is_allowed) {
            return Ok(Self(name.to_owned()));
        }
        let most = LIMITS.name_chars;
        Err(Code::BadRequest
            .because(format!("A name is 1 to {most} letters (a to z), digits, - or _, not {}.", quoted(name))))
    }
}

const FIRST_WORLDS: [&str; 4] = ["life", "nature", "critters", "pasture"];

pub struct Registry {
    worlds: Mutex<Worlds>,
    cores: Arc<Semaphore>,
    tasks: TaskTracker,
    stop: CancellationToken,
}

#[derive(Default)]
struct Worlds {
    /// Each with its place in the order of creation.
    by_name: BTreeMap<String, (u64, Handle)>,
    created: u64,
}

impl Worlds {
    fn check_room_for(&self, WorldName(name): &WorldName) -> Result<()> {
        if self.by_name.contains_key(name) {
            return Err(
                Code::NameTaken.because(format!("There is a world called {name} already. Choose another name."))
            );
        }
        if self.by_name.len() >= LIMITS.worlds {
            return Err(
                Code::Unavailable.because(format!("A server holds at most {} worlds. Delete one.", LIMITS.worlds))
            );
        }
        Ok(())
    }
}

impl Registry {
    /// The worlds run as `tasks`, until `stop` is cancelled.
    pub fn new(tasks: TaskTracker, stop: CancellationToken) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self { worlds: Mutex::default(), cores: Arc::new(Semaphore::new(cores)), tasks, stop }
    }

    /// What a first visit finds running.
    pub fn add_first_worlds(&self) -> Result<()> {
        for name in FIRST_WORLDS {
            let engine = Engine::start(Preset::named(name)?, &[], fresh_seed())?;
            self.add(&WorldName::new(name)?, engine, Playback { running: true, ..Playback::default() })?;
        }
        Ok(())
    }

    /// Lets a caller fail early, before it builds a large world.
    pub fn check_room_for(&self, name: &WorldName) -> Result<()> {
        self.worlds().check_room_for(name)
    }

    /// Returns the summary from before the first tick. May take as long as hashing the world.
    pub fn add(&self, name: &WorldName, engine: Engine, playback: Playback) -> Result<Summary> {
        let owner = Owner::new(&name.0, Timeline::new(engine), playback);
        let summary = owner.summary()?;
        let (commands, mailbox) = mpsc::channel(task::MAILBOX);
        let stop = self.stop.child_token();
        let (latest, feed) = (owner.latest.subscribe(), owner.broadcast.feed.clone());

        let mut worlds = self.worlds();
        worlds.check_room_for(name)?;
        worlds.created += 1;
        let entry = (worlds.created, Handle { commands, latest, feed, stop: stop.clone() });
        worlds.by_name.insert(name.0.clone(), entry);
        self.tasks.spawn(task::run(owner, mailbox, self.cores.clone(), stop));
        tracing::info!(world = name.0, seed = summary.seed, "created");
        Ok(summary)
    }

    pub fn get(&self, name: &str) -> Result<Handle> {
        let handle = self.worlds().by_name.get(name).map(|(_, handle)| handle.clone());
        handle.ok_or_else(|| {
            Code::NotFound.because(format!("There is no world {}. /api/worlds lists them.", quoted(name)))
        })
    }

    pub fn delete(&self, name: &str) -> Result<()> {
        self.get(name)?;
        if let Some((_, handle)) = self.worlds().by_name.remove(name) {
            handle.stop.cancel();
            tracing::info!(world = name, "deleted");
        }
        Ok(())
    }

    /// Oldest first.
    pub fn list(&self) -> Vec<Summary> {
        let in_order: BTreeMap<u64, Handle> = self.worlds().by_name.values().cloned().collect();
        in_order.values().map(Handle::glance).collect()
    }

    fn worlds(&self) -> MutexGuard<'_, Worlds> {
        self.worlds.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
