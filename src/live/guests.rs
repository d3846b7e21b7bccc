//! What a world asks of an edit that is not the host's. Only its owner knows these things for sure.

use std::time::Duration;

use super::Fps;
use super::owner::Owner;
use crate::engine::Weight;
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};
use crate::sim::Edit;
use crate::sim::critters::is_built_in;
use crate::timeline::{Origin, Timeline};

/// Even on a tiny board, a few cells at a time must be allowed.
const LEAST_AREA: u64 = 16;

/// The most cells in one edit by a player: never enough to wipe the board.
pub fn player_area(world_cells: u64) -> u64 {
    (world_cells / 4).clamp(LEAST_AREA, LIMITS.player_area.into())
}

pub fn check_area(cells: usize, world_cells: u64) -> Result<()> {
    let most = player_area(world_cells);
    if cells as u64 <= most {
        return Ok(());
    }
    Err(Code::TooLarge.because(format!("In this world a player may place {most} cells at once, not {cells}.")))
}

/// A class has many practice worlds, so each must be small.
pub fn check_practice(weight: Weight, fps: Option<Fps>) -> Result<()> {
    let (cells, rate) = (LIMITS.practice_cells, LIMITS.practice_fps);
    let is_slow = fps.is_none_or(|fps| matches!(fps, Fps::Rate(fps) if fps <= rate));
    if weight.cells() <= cells && is_slow {
        return Ok(());
    }
    Err(Code::TooLarge.because(format!("A practice world has at most {cells} cells, and {rate} ticks a second.")))
}

fn is_at_home(timeline: &Timeline, origin: &Origin) -> bool {
    origin.player.is_some() && origin.player == timeline.shelf.owner
}

/// Whether the author may enter or remove a species of this name. Returns whose it will be.
pub fn check_entry(timeline: &Timeline, is_closed: bool, origin: &Origin, species: &str) -> Result<Option<String>> {
    let roster = timeline.roster()?;
    let known = timeline.script(species).map(|script| script.owner);
    if !origin.is_guest {
        return Ok(known.flatten());
    }
    let (is_home, forbid) = (is_at_home(timeline, origin), |detail: String| Err(Code::Forbidden.because(detail)));
    if let Some(owner) = timeline.shelf.owner.as_ref().filter(|_| !is_home) {
        return forbid(format!("This is the practice world of {owner}."));
    }
    if let Some(owner) = known.as_ref().filter(|owner| **owner != origin.player) {
        return forbid(format!(
            "{species} belongs to {}. Choose another name.",
            owner.as_deref().unwrap_or("the host")
        ));
    }
    if is_built_in(species) && known.is_none() && !is_home {
        return forbid(format!("{species} is built in. Give yours a name of its own, such as your name."));
    }
    if is_closed {
        return Err(Code::EntriesClosed.because("The host has closed this world's entries."));
    }
    let own = roster.iter().find(|(member, _)| member.owner == origin.player && !is_built_in(&member.name));
    match own.filter(|_| known.is_none() && !is_built_in(species)) {
        Some((own, _)) => forbid(format!("You have {} in this world. Replace it, or remove it first.", own.name)),
        None => Ok(origin.player.clone()),
    }
}

impl Owner {
    pub(super) fn is_for_practice(&self) -> bool {
        self.timeline.shelf.owner.is_some()
    }

    /// A species that is entered gets its owner here.
    pub(super) fn admit_author(&self, edit: &mut Edit, origin: &Origin) -> Result<()> {
        let (timeline, is_closed) = (&self.timeline, self.pace.playback().entries_closed);
        let is_visitor = origin.is_guest && !is_at_home(timeline, origin);
        match edit {
            Edit::Enter(script) => script.owner = check_entry(timeline, is_closed, origin, &script.name)?,
            Edit::Remove { species } => drop(check_entry(timeline, is_closed, origin, species)?),
            _ if is_visitor && self.latest.borrow().locked => {
                return Err(Code::DrawingLocked.because("Drawing is locked in this world. The host can unlock it."));
            }
            _ => {}
        }
        if is_visitor { self.admit_visitor() } else { Ok(()) }
    }

    fn admit_visitor(&self) -> Result<()> {
        if self.timeline.has_future() {
            return Err(Code::InThePast.because(
                "The host has rewound this world. A change would erase its future, so wait until it goes on.",
            ));
        }
        // An edit would interrupt it.
        if self.job.is_some() {
            return Err(Code::Busy.because("The host is stepping or seeking.").retry_in(Duration::from_secs(1)));
        }
        Ok(())
    }
}
