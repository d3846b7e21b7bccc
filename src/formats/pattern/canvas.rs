//! What every format's reader draws on. The cells go into a quadtree, so a pattern takes memory only where it has some.

use crate::limits::{LIMITS, in_words};
use crate::refusal::{Code, Refusal, Result};
use crate::sim::quadtree::Editor;
use crate::sim::{Extent, Position, Quadtree};

/// The target of a pattern's reader.
pub struct Canvas<'a> {
    /// The line that is being read.
    pub line: u64,
    /// Where the file's cell (0, 0) goes on the plane.
    pub origin: Position,
    editor: Editor<'a>,
    longest: u64,
    /// The corners of the rectangle drawn on so far, or `None` until there is a cell.
    corners: Option<(Position, Position)>,
    /// The highest state, and its line.
    highest: (u8, u64),
}

impl<'a> Canvas<'a> {
    pub fn new(cells: &'a mut Quadtree, longest: u64) -> Self {
        Self {
            line: 1,
            origin: Position::default(),
            editor: Editor::new(cells),
            longest,
            corners: None,
            highest: (0, 1),
        }
    }

    pub fn extent(&self) -> Extent {
        self.corners.map_or(Extent::ORIGIN, |(first, last)| Extent::between(first, last))
    }

    /// Draws `length` cells, at least one, from (x, y) to the right.
    #[inline]
    pub fn draw(&mut self, at: (i64, i64), length: i64, state: u8) -> Result<()> {
        let start = self.admit(at, length, state)?;
        self.editor.fill(start, length, state);
        Ok(())
    }

    /// Draws a live cell for each bit that is set, from (x, y) to the right.
    #[inline]
    pub fn draw_ones(&mut self, (x, y): (i64, i64), cells: u128) -> Result<()> {
        if cells != 0 {
            let first = cells.trailing_zeros();
            let start = self.admit((x.saturating_add(first.into()), y), (cells.ilog2() - first + 1).into(), 1)?;
            self.editor.set_ones(start, cells >> first);
        }
        Ok(())
    }

    /// Notes a run that is about to be drawn, or refuses it. Returns where it starts on the plane.
    #[inline(always)]
    fn admit(&mut self, (x, y): (i64, i64), length: i64, state: u8) -> Result<Position> {
        let (start, end) = (self.origin.moved(x, y), self.origin.moved(x.saturating_add(length - 1), y));
        let is_within = |(first, last): (Position, Position)| {
            first.x <= start.x && first.y <= start.y && end.x <= last.x && end.y <= last.y
        };
        if !self.corners.is_some_and(is_within) {
            self.stretch(start, end).map_err(|why| why.on_line(self.line))?;
        }
        if self.editor.opened + length as u64 / 32 > LIMITS.plane_blocks
            || self.editor.bytes() > LIMITS.plane_file_bytes
        {
            return Err(too_many_cells().on_line(self.line));
        }
        if state > self.highest.0 {
            self.highest = (state, self.line);
        }
        Ok(start)
    }

    fn stretch(&mut self, start: Position, end: Position) -> Result<()> {
        let (first, last) = self.corners.unwrap_or((start, end));
        let first = Position { x: first.x.min(start.x), y: first.y.min(start.y) };
        self.corners = Some((first, Position { x: last.x.max(end.x), y: last.y.max(end.y) }));
        check_position(start).and(check_position(end))?;
        check_size(self.extent(), self.longest)
    }

    /// Puts the cells into the tree, and returns the line that has the highest state.
    pub fn finish(self) -> u64 {
        self.editor.finish();
        self.highest.1
    }
}

pub fn too_far() -> Refusal {
    Code::TooLarge.because("The pattern reaches too far: x and y go from -2^53 to 2^53.")
}

pub fn check_position(at: Position) -> Result<()> {
    at.check().map(drop).map_err(|_| too_far())
}

pub fn check_size(extent: Extent, longest: u64) -> Result<()> {
    if extent.width.max(extent.height) <= longest {
        return Ok(());
    }
    Err(Code::TooLarge.because(format!("Here a pattern may have at most {longest} cells a side.")))
}

pub fn too_many_cells() -> Refusal {
    let (blocks, bytes) = (LIMITS.plane_blocks, in_words(LIMITS.plane_file_bytes));
    Code::TooLarge.because(format!(
        "The pattern takes too much memory. It may take {bytes}, and unless it is macrocell, touch {blocks} squares \
         of 32 x 32 cells."
    ))
}
