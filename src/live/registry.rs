//! All the worlds of a server, by name.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::runtime;
use tokio::sync::{Semaphore, mpsc};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::keeper::{Keeper, cannot_store};
use super::memory::{Allowance, Claim, Memory};
use super::owner::Owner;
use super::{Handle, Order, Playback, Summary, WorldName, task};
use crate::engine::{Engine, fresh_seed};
use crate::formats::preset::Preset;
use crate::refusal::{Code, Result, quoted};
use crate::sim::Notes;
use crate::store::{self, Folder, Found};
use crate::timeline::Timeline;

const FIRST_WORLDS: [&str; 4] = ["life", "nature", "critters", "pasture"];

/// How much a server takes on.
#[derive(Clone, Copy)]
pub struct Capacity {
    pub worlds: usize,
    /// Bytes for all the worlds with their histories, and for each history.
    pub memory: usize,
    pub history: usize,
}

pub struct Registry {
    worlds: Mutex<Worlds>,
    /// Held from checking that a name is free until it is taken, which includes writing a file.
    adding: Mutex<()>,
    /// None if worlds are kept in memory only.
    folder: Option<Folder>,
    pub capacity: Capacity,
    pub memory: Arc<Memory>,
    cores: Arc<Semaphore>,
    /// Worlds and their frames have threads of their own, so that no crowd of requests gets ahead of them.
    threads: runtime::Handle,
    tasks: TaskTracker,
    stop: CancellationToken,
    /// Worlds that ended with something that the store does not have.
    unsaved: Arc<AtomicUsize>,
}

#[derive(Default)]
struct Worlds {
    /// Each with its place in the order of creation.
    by_name: BTreeMap<String, (u64, Handle)>,
    created: u64,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Registry {
    /// Starts the folder's worlds, or those that a first visit finds. They run until `stop` is cancelled.
    pub fn open(
        folder: Option<Folder>,
        capacity: Capacity,
        threads: runtime::Handle,
        stop: CancellationToken,
    ) -> store::Result<Self> {
        let cores = Arc::new(Semaphore::new(std::thread::available_parallelism().map_or(1, NonZero::get)));
        let (worlds, adding, tasks, unsaved) = Default::default();
        let memory = Memory::new(capacity.memory);
        let registry = Self { worlds, adding, folder, capacity, memory, cores, threads, tasks, stop, unsaved };
        let playing = Playback { running: true, ..Playback::default() };
        let Some(folder) = &registry.folder else {
            for (name, timeline) in registry.first_worlds()? {
                registry.add(&WorldName::new(name)?, timeline, playing)?;
            }
            return Ok(registry);
        };
        if folder.is_new() {
            folder.found(&registry.first_worlds()?, playing.into())?;
        }
        folder.load_all(capacity.history)?.into_iter().for_each(|found| registry.take_up(found));
        Ok(registry)
    }

    fn first_worlds(&self) -> Result<Vec<(&'static str, Timeline)>> {
        let start = |name| Ok((name, self.timeline(Engine::start(Preset::named(name)?, &[], fresh_seed())?)?));
        FIRST_WORLDS.into_iter().map(start).collect()
    }

    fn take_up(&self, Found { name, file, timeline, play, notes }: Found) {
        // A file that someone copied in may have any name, even one that is taken.
        let name = WorldName::nearest_free(&name, |name| lock(&self.worlds).by_name.contains_key(name));
        tracing::info!(world = &*name, tick = timeline.engine().tick(), "opened");
        let allowance = Allowance::new(&self.memory, &timeline, self.capacity.history);
        self.spawn(Owner::new(&name, timeline, play.into(), Some(Keeper::new(&name, file)), allowance, notes));
    }

    /// A history that begins with this engine.
    pub fn timeline(&self, engine: Engine) -> Result<Timeline> {
        Timeline::new(engine, self.capacity.history)
    }

    /// Call this before building a world of this many bytes, and keep the claim until it is added.
    pub fn make_room_for(&self, name: &WorldName, bytes: usize) -> Result<Claim> {
        self.check_room_for(name)?;
        self.memory.reserve(bytes)
    }

    fn check_room_for(&self, name: &WorldName) -> Result<()> {
        let worlds = &lock(&self.worlds).by_name;
        if worlds.contains_key(&**name) {
            return Err(
                Code::NameTaken.because(format!("There is a world called {} already. Choose another name.", &**name))
            );
        }
        let most = self.capacity.worlds;
        if worlds.len() >= most {
            return Err(Code::TooManyWorlds.because(format!(
                "This server holds at most {most} worlds. Delete one, or raise --max-worlds, and try again."
            )));
        }
        Ok(())
    }

    /// Blocks until the world is stored. Returns the summary from before its first tick.
    pub fn add(&self, name: &WorldName, timeline: Timeline, playback: Playback) -> Result<Summary> {
        let _adding = lock(&self.adding);
        self.check_room_for(name)?;
        let owner = timeline.shelf.owner.as_ref();
        if let Some(own) = owner.and_then(|_| self.list().into_iter().find(|world| world.owner.as_ref() == owner)) {
            let detail = format!("You have the practice world {} already. Use that, or delete it first.", own.name);
            return Err(Code::NameTaken.because(detail));
        }
        let file = self.folder.as_ref().map(|folder| folder.create(name, &timeline, playback.into()));
        let keeper = file.transpose().map_err(|why| cannot_store(&why))?.map(|file| Keeper::new(name, file));
        tracing::info!(world = &**name, seed = timeline.engine().seed(), "created");
        let allowance = Allowance::new(&self.memory, &timeline, self.capacity.history);
        let owner = Owner::new(name, timeline, playback, keeper, allowance, Notes::new());
        let summary = owner.summary();
        self.spawn(owner);
        summary
    }

    fn spawn(&self, owner: Owner) {
        let (commands, mailbox) = mpsc::channel(task::MAILBOX);
        let (stop, unsaved) = (self.stop.child_token(), self.unsaved.clone());
        let handle = Handle {
            commands,
            latest: owner.latest.subscribe(),
            feed: owner.broadcast.feed.clone(),
            threads: self.threads.clone(),
            stop: stop.clone(),
        };
        let worlds = &mut *lock(&self.worlds);
        worlds.created += 1;
        worlds.by_name.insert(owner.name.clone(), (worlds.created, handle));
        let running = task::run(owner, mailbox, self.cores.clone(), stop);
        self.tasks
            .spawn_on(async move { unsaved.fetch_add(usize::from(!running.await), Ordering::Relaxed) }, &self.threads);
    }

    pub fn get(&self, name: &str) -> Result<Handle> {
        let handle = lock(&self.worlds).by_name.get(name).map(|(_, handle)| handle.clone());
        handle.ok_or_else(|| {
            Code::NotFound.because(format!("There is no world {}. /api/worlds lists them.", quoted(name)))
        })
    }

    /// Must be run to its end, or the world would be gone from the store but not from here.
    pub async fn delete(&self, name: &str) -> Result<()> {
        let world = self.get(name)?;
        world.order(Order::Delete).await?;
        world.stop.cancel();
        // By identity, since a second delete may find a new world under the name.
        lock(&self.worlds).by_name.retain(|_, (_, other)| !other.commands.same_channel(&world.commands));
        tracing::info!(world = name, "deleted");
        Ok(())
    }

    /// Oldest first.
    pub fn list(&self) -> Vec<Summary> {
        let in_order: BTreeMap<u64, Handle> = lock(&self.worlds).by_name.values().cloned().collect();
        in_order.values().map(Handle::glance).collect()
    }

    /// After `stop`: waits for every world's last write, and says how many of those failed.
    pub async fn closed(&self) -> usize {
        self.tasks.close();
        self.tasks.wait().await;
        self.unsaved.load(Ordering::Relaxed)
    }
}
