//! What a world asks of an edit that is not the host's. Only its actor knows these things for sure.

use std::time::Duration;

use super::WorldActor;
use crate::limits::LIMITS;
use crate::live::Control;
use crate::names;
use crate::protocol::Fps;
use crate::refusal::{Code, Result};
use crate::sim::{Edit, Footprint, Member};
use crate::timeline::{Origin, Timeline};

/// The least that [`player_area`] gives. Even on a tiny board, a few cells at a time must be allowed.
const LEAST_AREA: u64 = 16;

/// Why a species is benched, if the host did it. Only the host lifts that bench.
pub const BENCHED_BY_HOST: &str = "The host has benched it.";

/// Returns the most cells in one edit by a player, which is never enough to wipe the board.
pub fn player_area(world_cells: u64) -> u64 {
    (world_cells / 4).clamp(LEAST_AREA, LIMITS.player_area.into())
}

/// Refuses a player's edit of more cells than [`player_area`] allows.
pub fn check_area(cells: usize, world_cells: u64) -> Result<()> {
    let most = player_area(world_cells);
    if cells as u64 <= most {
        return Ok(());
    }
    Err(Code::TooLarge.because(format!("In this world a player may place {most} cells at once, not {cells}.")))
}

/// Refuses a practice world that is public, too large or too fast. A class has many of them, so each must be small.
pub fn check_practice(footprint: Footprint, control: Control) -> Result<()> {
    if control.public == Some(true) {
        return forbid("A practice world cannot be public. The host can make a fork of it public.".to_owned());
    }
    let (cells, rate) = (LIMITS.practice_cells, LIMITS.practice_fps);
    let is_slow = control.fps.is_none_or(|fps| matches!(fps, Fps::Rate(fps) if fps <= rate))
        && control.leap.is_none_or(|leap| leap.ticks() == 1);
    if footprint.cells <= cells && !footprint.is_endless && is_slow {
        return Ok(());
    }
    Err(Code::TooLarge.because(format!("A practice world has at most {cells} cells, and {rate} ticks a second.")))
}

/// Refuses an author who may not enter or remove a species of this name. Returns whose it will be.
pub fn check_entry(timeline: &Timeline, is_closed: bool, origin: &Origin, species: &str) -> Result<Option<String>> {
    let roster = Vec::from_iter(timeline.roster()?.into_iter().map(|(member, _)| member));
    let description = timeline.engine().world().description();
    let known = timeline.script(species).map(|script| script.owner);
    if !origin.is_guest {
        return Ok(known.flatten());
    }
    let is_visitor = origin.is_visitor(timeline.sources.owner.as_ref());
    if let Some(owner) = timeline.sources.owner.as_ref().filter(|_| is_visitor) {
        return forbid(format!("This is the practice world of {}.", other_player(Some(owner), origin)));
    }
    if let Some(owner) = known.as_ref().filter(|owner| **owner != origin.player) {
        return forbid(format!("{species} belongs to {}. Choose another name.", other_player(owner.as_ref(), origin)));
    }
    if description.is_built_in(species) && known.is_none() && is_visitor {
        return forbid(format!("{species} is built in. Give yours a name of its own, such as your name."));
    }
    if is_closed {
        return Err(Code::EntriesClosed.because("The host has closed this world's entries."));
    }
    let own = Vec::from_iter(roster.iter().filter(|member| member.owner == origin.player));
    if let Some(held) = own.iter().find(|member| member.benched.as_deref() == Some(BENCHED_BY_HOST)) {
        return forbid(format!("The host has benched {}, and only the host can let it in again.", held.name));
    }
    if known.is_none() && !description.is_built_in(species) {
        if let Some(own) = own.iter().find(|member| !description.is_built_in(&member.name)) {
            return forbid(format!("You have {} in this world. Replace it, or remove it first.", own.name));
        }
        is_visitor.then(|| check_players_share(timeline, &roster)).transpose()?;
    }
    Ok(origin.player.clone())
}

fn forbid<T>(detail: String) -> Result<T> {
    Err(Code::Forbidden.because(detail))
}

/// How an owner is named to a guest who is not that owner.
fn other_player(owner: Option<&String>, guest: &Origin) -> String {
    match owner.map(|id| names::of_player(id)) {
        None | Some("host") => "the host".to_owned(),
        Some(name) if names::are_alike(name, &guest.author) => format!("an earlier player called {name}"),
        Some(name) => name.to_owned(),
    }
}

/// Refuses one more player's species if a new game would then be too crowded to play.
fn check_players_share(timeline: &Timeline, roster: &[Member]) -> Result<()> {
    let world = timeline.engine().world();
    let start_with = |scripts| Footprint::at_start(world.description().model, &world.params(), scripts);
    let per_species = (start_with(1).agents - start_with(0).agents).max(1);
    let most = (start_with(0).cells / LIMITS.cells_per_players_critter / per_species).max(1);
    if (roster.iter().filter(|member| member.owner.is_some()).count() as u64) < most {
        return Ok(());
    }
    Err(Code::DoesNotFit
        .because(format!("This board has room for {most} players' species. The host can enlarge it, or remove some.")))
}

impl WorldActor {
    pub(crate) fn is_for_practice(&self) -> bool {
        self.timeline.sources.owner.is_some()
    }

    /// Refuses an edit that its author may not make. A species that is entered gets its owner here, unless it comes
    /// back from the trash with one.
    pub(crate) fn admit_author(&self, edit: &mut Edit, origin: &Origin) -> Result<()> {
        let (timeline, is_closed) = (&self.timeline, self.pace.playback().entries_closed);
        let is_visitor = origin.is_visitor(timeline.sources.owner.as_ref());
        match edit {
            Edit::Enter(script) => {
                script.owner = check_entry(timeline, is_closed, origin, &script.name)?.or(script.owner.take());
            }
            Edit::Remove { species } => drop(check_entry(timeline, is_closed, origin, species)?),
            _ if is_visitor && self.latest.borrow().locked => {
                return Err(Code::DrawingLocked.because("Drawing is locked in this world. The host can unlock it."));
            }
            _ => {}
        }
        if is_visitor { self.admit_visitor() } else { Ok(()) }
    }

    /// Refuses a visitor's edit while the world is rewound, or a long operation is under way.
    fn admit_visitor(&self) -> Result<()> {
        if self.timeline.has_future() {
            return Err(Code::InThePast.because(
                "The host has rewound this world. A change would erase its future, so wait until it goes on.",
            ));
        }
        // An edit would interrupt the operation.
        if self.operation.is_some() {
            return Err(Code::Busy.because("The host is stepping or seeking.").retry_in(Duration::from_secs(1)));
        }
        Ok(())
    }
}
