//! The part of a world that `ctl watch` shows: all of a bounded one, and on the plane wherever the pattern is.

use console::Term;
use serde::Deserialize;
use serde_json::Value;

use crate::limits::LIMITS;
use crate::protocol::Rectangle;
use crate::sim::{Extent, Position};
use crate::stream::{COARSEST_BOUNDED_LEVEL, COARSEST_LEVEL};

/// The columns that the board cannot use, since the populations are there.
const PANEL: u16 = 38;
/// The lines that the board cannot use: the title above, and the cursor's line below.
const OTHER_LINES: u16 = 2;
/// The least room around a pattern, in cells.
const LEAST_MARGIN: u64 = 8;

/// Some cells, and the scale at which they fit the terminal. A character shows two squares, one above the other.
#[derive(Clone, Copy, PartialEq)]
pub struct Viewport {
    cells: Extent,
    /// How many cells a side each square stands for.
    pub step: u64,
    level: u8,
}

impl Viewport {
    /// Chooses what to show after a frame. On the plane it keeps what was `shown` while that will do, so that the
    /// picture holds still.
    pub fn choose(heading: &Value, status: &Value, shown: Option<Self>) -> Self {
        if heading["params"]["border"] != "endless" {
            return Self::of_board(heading);
        }
        let pattern = Extent::deserialize(&status["extent"]).unwrap_or(Extent::ORIGIN);
        let fresh = Self::around(pattern);
        let will_do = |shown: &Self| shown.step.is_power_of_two() && shown.step <= 2 * fresh.step && shown.has(pattern);
        shown.filter(will_do).unwrap_or(fresh)
    }

    fn of_board(heading: &Value) -> Self {
        let side = |name: &str| heading["params"][name].as_u64().unwrap_or(1).clamp(1, u16::MAX.into());
        let cells = Extent { x: 0, y: 0, width: side("width"), height: side("height") };
        let step = least_step(cells);
        Self { cells, step, level: COARSEST_BOUNDED_LEVEL.min(step.ilog2() as u8) }
    }

    /// Leaves the pattern room to grow and to move. Each square is a whole block.
    fn around(pattern: Extent) -> Self {
        let farthest = LIMITS.exact_number as i64;
        let margin = (pattern.width.max(pattern.height) / 8).max(LEAST_MARGIN) as i64;
        let [first, last] = [pattern.corner().moved(-margin, -margin), pattern.last().moved(margin, margin)]
            .map(|Position { x, y }| Position { x: x.clamp(-farthest, farthest), y: y.clamp(-farthest, farthest) });
        let cells = Extent::between(first, last);
        let step = least_step(cells).next_power_of_two();
        let aligned = |start: i64| start - start.rem_euclid(step as i64);
        let cells = Extent { x: aligned(cells.x), y: aligned(cells.y), ..cells };
        Self { cells, step, level: COARSEST_LEVEL.min(step.ilog2() as u8) }
    }

    fn has(self, pattern: Extent) -> bool {
        let (cells, last) = (self.cells, self.cells.last());
        cells.x <= pattern.x && cells.y <= pattern.y && pattern.last().x <= last.x && pattern.last().y <= last.y
    }

    /// Returns the view to ask for, at the coarsest level that is no coarser than the terminal.
    pub fn view(self) -> Rectangle {
        Rectangle::around(self.cells, self.level)
    }

    /// Returns the number of squares across and down.
    pub fn size(self) -> (u64, u64) {
        (self.cells.width.div_ceil(self.step), self.cells.height.div_ceil(self.step))
    }

    /// Lists the blocks that a square stands for.
    pub fn blocks_of(self, column: u64, row: u64) -> impl Iterator<Item = Position> {
        let Self { cells, step, level } = self;
        let corner = cells.corner().moved((column * step) as i64, (row * step) as i64);
        let blocks = move |start: i64| start >> level..=(start + step as i64 - 1) >> level;
        blocks(corner.y).flat_map(move |y| blocks(corner.x).map(move |x| Position { x, y }))
    }
}

/// Returns how many cells a side a square must stand for, if all of these are to fit the terminal.
fn least_step(cells: Extent) -> u64 {
    // Into a file or a pipe, there is room for any preset.
    let (lines, columns) = Term::stdout().size_checked().unwrap_or((64 + OTHER_LINES, 128 + PANEL));
    let room = (columns.saturating_sub(PANEL).max(8), 2 * lines.saturating_sub(OTHER_LINES).max(4));
    cells.width.div_ceil(room.0.into()).max(cells.height.div_ceil(room.1.into()))
}
