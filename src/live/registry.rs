//! All the worlds of a class, by name.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::actor::persist::{Persister, cannot_store};
use super::actor::{WorldActor, task};
use super::memory::{MemoryClaim, WorldMemory};
use super::{Playback, Summary, WorldHandle, WorldName, WorldRequest, WorldResources};
use crate::engine::{Engine, fresh_seed};
use crate::formats::preset::Preset;
use crate::refusal::{Code, Result, quoted};
use crate::sim::Notes;
use crate::store::{self, AutoRestart, Folder, OpenedWorld, Trash, WorldFile};
use crate::timeline::{Origin, Timeline};

/// The worlds that a first visit finds. The page opens on the first.
pub const FIRST_WORLDS: &[&str] = &["pasture", "life", "nature", "critters"];
/// The worlds that a later class begins with.
pub const COURSE_WORLDS: &[&str] = &["critters", "infection"];

/// The list of a class's worlds, which starts each one's actor and hands out handles to it.
pub struct Registry {
    worlds: Mutex<Worlds>,
    /// The number of the newest world. Held from checking that a name is free until it is taken, file and all.
    last_number: Mutex<u64>,
    /// The data folder, or `None` if worlds are kept in memory only.
    pub folder: Option<Folder>,
    pub trash: Arc<Trash>,
    /// A lock that is held while something moves into or out of the trash, so that a backup finds it in one place or
    /// the other.
    pub moving: tokio::sync::Mutex<()>,
    pub resources: Arc<WorldResources>,
    tasks: TaskTracker,
    stop: CancellationToken,
    /// The number of worlds that ended with something that the store does not have.
    unsaved: Arc<AtomicUsize>,
}

/// Each world by its name, with the number that orders it and its file.
type Worlds = BTreeMap<String, (u64, WorldHandle)>;

impl Registry {
    /// Starts the folder's worlds, or where it is new, one of each preset. They run until `stop` is cancelled.
    pub fn open(
        folder: Option<Folder>,
        presets: &[&'static str],
        resources: Arc<WorldResources>,
        stop: CancellationToken,
    ) -> store::Result<Self> {
        let (worlds, last_number, moving, tasks, unsaved) = Default::default();
        let trash = Arc::new(Trash::open(folder.as_ref().map(|folder| &*folder.root)));
        let registry = Self { worlds, last_number, folder, trash, moving, resources, tasks, stop, unsaved };
        let playing = Playback { running: true, auto_restart: AutoRestart::UntilTouched, ..Playback::default() };
        let Some(folder) = &registry.folder else {
            for (name, timeline) in registry.first_worlds(presets)? {
                registry.add(&WorldName::new(name)?, timeline, playing)?;
            }
            return Ok(registry);
        };
        if folder.is_new() {
            folder.found(&registry.first_worlds(presets)?, playing.into())?;
        }
        *registry.last_number.lock() = folder.last_number()?;
        folder
            .load_all(registry.resources.capacity.history)?
            .into_iter()
            .for_each(|found| registry.start_opened(found));
        Ok(registry)
    }

    fn first_worlds(&self, presets: &[&'static str]) -> Result<Vec<(&'static str, Timeline)>> {
        let start = |name| Ok((name, self.timeline(Engine::start(Preset::named(name)?, &[], fresh_seed())?)?));
        presets.iter().copied().map(start).collect()
    }

    fn start_opened(&self, OpenedWorld { number, name, file, timeline, play, notes }: OpenedWorld) {
        // A file that someone copied in may have any name, even one that is taken.
        let name = self.free_name(&name);
        tracing::info!(world = &*name, tick = timeline.engine().tick(), "opened");
        self.spawn(number, self.actor(&name, timeline, play.into(), Some(file), notes));
    }

    fn actor(
        &self,
        name: &str,
        timeline: Timeline,
        playback: Playback,
        file: Option<WorldFile>,
        notes: Notes,
    ) -> WorldActor {
        let world_memory = WorldMemory::new(&self.resources.memory, &timeline, self.resources.capacity.history);
        let persister = file.map(|file| Persister::new(name, file));
        WorldActor::new(name, timeline, playback, persister, self.trash.clone(), world_memory, notes)
    }

    /// Returns the name nearest to this text that no world has.
    pub fn free_name(&self, text: &str) -> WorldName {
        WorldName::nearest_free(text, |name| self.worlds.lock().contains_key(name))
    }

    /// Returns the name of this player's practice world, if there is one.
    pub fn practice_world_of(&self, player: &str) -> Option<String> {
        self.all().into_iter().find(|(.., world)| world.owner().as_deref() == Some(player)).map(|(_, name, _)| name)
    }

    /// Makes a timeline that begins with this engine.
    pub fn timeline(&self, engine: Engine) -> Result<Timeline> {
        Timeline::new(engine, self.resources.capacity.history)
    }

    /// Checks that a world of this name and size can be added. Call this before building it, and keep the claim until
    /// it is added.
    pub fn make_room_for(&self, name: &WorldName, bytes: usize) -> Result<MemoryClaim> {
        self.check_room_for(name)?;
        self.resources.memory.reserve(bytes)
    }

    fn check_room_for(&self, name: &WorldName) -> Result<()> {
        if self.worlds.lock().contains_key(&**name) {
            return Err(
                Code::NameTaken.because(format!("There is a world called {} already. Choose another name.", &**name))
            );
        }
        self.resources.check_room_for(1)
    }

    /// Adds a world, and blocks until it is stored. Returns the summary from before its first tick.
    pub fn add(&self, name: &WorldName, timeline: Timeline, playback: Playback) -> Result<Summary> {
        let (_adding, mut number) = (self.resources.adding.lock(), self.last_number.lock());
        self.check_room_for(name)?;
        if let Some(own) = timeline.sources.owner.as_ref().and_then(|owner| self.practice_world_of(owner)) {
            let detail = format!("You have the practice world {own} already. Use that, or delete it first.");
            return Err(Code::NameTaken.because(detail));
        }
        *number += 1;
        let file = self.folder.as_ref().map(|folder| folder.create(*number, name, &timeline, playback.into()));
        let file = file.transpose().map_err(|why| cannot_store(&why))?;
        tracing::info!(world = &**name, seed = timeline.engine().seed(), "created");
        let actor = self.actor(name, timeline, playback, file, Notes::new());
        let summary = actor.summary();
        self.spawn(*number, actor);
        summary
    }

    fn spawn(&self, number: u64, actor: WorldActor) {
        let (commands, mailbox) = mpsc::channel(task::MAILBOX);
        let (stop, unsaved) = (self.stop.child_token(), self.unsaved.clone());
        let handle = WorldHandle {
            commands,
            latest: actor.latest.subscribe(),
            feed: actor.broadcast.feed.clone(),
            threads: self.resources.threads.clone(),
            stop: stop.clone(),
        };
        self.worlds.lock().insert(actor.name.clone(), (number, handle));
        self.resources.count.fetch_add(1, Ordering::Relaxed);
        let running = task::run(actor, mailbox, self.resources.cores.clone(), stop);
        self.tasks.spawn_on(
            async move { unsaved.fetch_add(usize::from(!running.await), Ordering::Relaxed) },
            &self.resources.threads,
        );
    }

    pub fn get(&self, name: &str) -> Result<WorldHandle> {
        let handle = self.worlds.lock().get(name).map(|(_, handle)| handle.clone());
        handle.ok_or_else(|| {
            Code::NotFound.because(format!("There is no world {}. /api/worlds lists them.", quoted(name)))
        })
    }

    /// Moves a world to the trash, and returns its id there.
    ///
    /// The future must be run to its end, or the world would be gone from the store but not from here.
    pub async fn delete(&self, name: &str, origin: Origin) -> Result<u64> {
        let _moving = self.moving.lock().await;
        let world = self.get(name)?;
        let id = world.request(WorldRequest::Delete(origin)).await?.trash.unwrap_or_default();
        world.stop.cancel();
        let removed = self.worlds.lock().remove(name);
        self.resources.count.fetch_sub(usize::from(removed.is_some()), Ordering::Relaxed);
        tracing::info!(world = name, item = id, "moved to the trash");
        Ok(id)
    }

    /// Returns each world with its number and its name, oldest first.
    pub fn all(&self) -> Vec<(u64, String, WorldHandle)> {
        let worlds = self.worlds.lock().clone();
        let mut all = Vec::from_iter(worlds.into_iter().map(|(name, (number, world))| (number, name, world)));
        all.sort_by_key(|&(number, ..)| number);
        all
    }

    /// Returns the worlds' summaries, oldest first.
    pub fn list(&self) -> Vec<Summary> {
        self.all().iter().map(|(.., world)| world.latest_summary()).collect()
    }

    /// Waits for every world's last write after `stop`, and says how many of those failed.
    pub async fn closed(&self) -> usize {
        self.tasks.close();
        self.tasks.wait().await;
        self.unsaved.load(Ordering::Relaxed)
    }

    /// Waits for the worlds to end after `stop`, and gives their places to other classes.
    pub async fn discard(&self) {
        self.closed().await;
        let discarded = std::mem::take(&mut *self.worlds.lock());
        self.resources.count.fetch_sub(discarded.len(), Ordering::Relaxed);
    }
}
