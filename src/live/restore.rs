//! Bringing things back from the trash.

use std::sync::Arc;

use super::{Playback, Registry, Summary, WorldName, cannot_store};
use crate::engine::compiled_for;
use crate::names;
use crate::refusal::{Code, Refusal, Result};
use crate::sim::{Edit, Script};
use crate::store::{self, Item, PlaybackRecord, Restored};
use crate::timeline::{Origin, Timeline};

/// Where an item from the trash is to go. A field that is `None` stays as it was.
pub struct RestoreTarget {
    /// The name for the world or the species.
    pub name: Option<String>,
    /// The world that a species enters.
    pub world: Option<String>,
}

impl Registry {
    pub fn trash_item(&self, id: u64) -> Result<Item> {
        let missing = || Code::NotFound.because(format!("The trash has no item {id}. /api/trash lists what it has."));
        self.trash.get(id).ok_or_else(missing)
    }

    /// Takes an item out of the trash, and returns the world that it is, or is in. The future must be run to its end.
    pub async fn restore(self: Arc<Self>, id: u64, target: RestoreTarget, origin: Origin) -> Result<Summary> {
        let _moving = self.moving.lock().await;
        let item = self.trash_item(id)?;
        let (name, world) = (item.about.name.clone(), item.about.world.clone());
        let read = move |worlds: &Self| worlds.trash.read(&item, worlds.resources.capacity.history).map_err(unreadable);
        let summary = match self.blocking(read).await? {
            Restored::World(..) if target.world.is_some() => {
                return Err(Code::BadRequest.because("world is for a species. Give a world its name as name."));
            }
            Restored::World(timeline, play) => {
                let name = target.name.as_deref().map_or_else(|| Ok(self.free_name(&name)), WorldName::new)?;
                self.blocking(move |worlds| worlds.restore_world(&name, *timeline, play)).await?
            }
            Restored::Species(script) => {
                let script = Script { name: target.name.as_deref().map_or(name, names::tidy), ..script };
                self.restore_species(&target.world.unwrap_or(world), script, origin).await?
            }
        };
        // If it stays in the trash too, nothing is lost.
        let _ = self.blocking(move |worlds| worlds.trash.remove(id).map_err(|why| cannot_store(&why))).await;
        Ok(summary)
    }

    fn restore_world(&self, name: &WorldName, mut timeline: Timeline, play: PlaybackRecord) -> Result<Summary> {
        let _room = self.make_room_for(name, timeline.engine().footprint().bytes() + timeline.history().bytes())?;
        // A player has one practice world, so a second comes back as an ordinary one.
        timeline.sources.owner.take_if(|owner| self.practice_world_of(owner).is_some());
        self.add(name, timeline, Playback::from(play).for_copy())
    }

    async fn restore_species(self: &Arc<Self>, world: &str, script: Script, origin: Origin) -> Result<Summary> {
        let advice = |why: Refusal| {
            Code::NotFound.because(format!("{} Restore it first, or name another as world.", why.detail))
        };
        let (world, name) = (self.get(world).map_err(advice)?, script.name.clone());
        let look =
            move |timeline: &Timeline| Ok((timeline.script(&name), timeline.engine().world().description().model));
        let (_, (taken, model)) = world.query(look).await?;
        if let Some(taken) = taken {
            let detail = format!("This world has a species {} already. Restore it under another name.", taken.name);
            return Err(Code::NameTaken.because(detail));
        }
        let script = self.blocking(move |_| compiled_for(model, script)).await?;
        world.edit(Edit::Enter(script), origin).await
    }

    async fn blocking<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let worlds = self.clone();
        let done = tokio::task::spawn_blocking(move || work(&worlds)).await;
        done.unwrap_or_else(|_| Err(Code::Internal.because("Restoring failed. The server's log says why.")))
    }
}

fn unreadable(why: store::Error) -> Refusal {
    Code::StorageFailed.because(format!("This item cannot be read: {why}."))
}
