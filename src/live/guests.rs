//! What a world asks of an edit that is not the host's. Only its owner knows these things for sure.

use std::time::Duration;

use super::owner::Owner;
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};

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

impl Owner {
    pub(super) fn admit_guest(&self) -> Result<()> {
        if self.latest.borrow().locked {
            return Err(Code::DrawingLocked.because("Drawing is locked in this world. The host can unlock it."));
        }
        if self.timeline.has_future() {
            return Err(Code::InThePast.because(
                "The host has rewound this world. Drawing would erase its future, so wait until it goes on.",
            ));
        }
        // An edit would interrupt it.
        if self.job.is_some() {
            return Err(Code::Busy.because("The host is stepping or seeking.").retry_in(Duration::from_secs(1)));
        }
        Ok(())
    }
}
