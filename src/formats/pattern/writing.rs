//! Writing RLE, of a grid or of the plane.

use std::fmt::Write;

use super::runs::CAPITALS;
use super::topology::write_rule;
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};
use crate::sim::life::Rules;
use crate::sim::quadtree::{BLOCK_SIDE, Memo};
use crate::sim::{Border, Extent, Grid, Quadtree, Shape};

const LINE_CHARS: usize = 70;

/// Writes RLE under a header of the full size, which puts it in the same place on the same grid in Golly. With no
/// border it is a part of a world, which asks for no grid of its own.
pub fn write_rle(grid: &Grid, rules: &Rules, border: Option<Border>) -> Vec<u8> {
    let (width, height) = grid.size();
    let rule = write_rule(rules, border.map(|border| Shape { width, height, border }));
    let header = format!("x = {width}, y = {height}, rule = {rule}\n");
    let mut out = RleWriter::new(header, rules.states() > 2 || grid.highest_value() > 1);
    (0..).zip(grid.rows()).for_each(|(y, row)| out.add((0, y), row));
    out.finish()
}

/// Writes the plane's live cells, with their position. Cells that are inverted are those of an odd generation to Golly.
pub fn write_plane(tree: &Quadtree, rules: &Rules, is_inverted: bool) -> Result<Vec<u8>> {
    // A cell takes up to about four letters, and the file must load again.
    if tree.block_count() > LIMITS.plane_blocks || tree.population() > LIMITS.file_bytes as u128 / 4 {
        let cells = tree.population();
        let detail = format!("{cells} cells are too many for RLE. Save them as macrocell (.mc) or as a snapshot.");
        return Err(Code::TooLarge.because(detail));
    }
    let Extent { x: left, y: top, width, height } = tree.extent().unwrap_or(Extent::ORIGIN);
    let (generation, rule) = (if is_inverted { " Gen=1" } else { "" }, write_rule(rules, None));
    let header = format!("#CXRLE Pos={left},{top}{generation}\nx = {width}, y = {height}, rule = {rule}\n");
    let mut out = RleWriter::new(header, rules.states() > 2 || tree.highest_value() > 1);
    let (mut blocks, side) = (tree.blocks(), BLOCK_SIDE as i64);
    blocks.sort_unstable_by_key(|&((x, y), _)| (y, x));
    for strip in blocks.chunk_by(|((_, one), _), ((_, next), _)| one == next) {
        let mut cells = Memo::default();
        for (row, &((x, y), id)) in (0..BLOCK_SIDE).flat_map(|row| strip.iter().map(move |block| (row, block))) {
            let block = cells.entry(id).or_insert_with(|| tree.nodes.unpack(id));
            out.add((x * side - left, y * side + row as i64 - top), &block[row * BLOCK_SIDE..][..BLOCK_SIDE]);
        }
    }
    Ok(out.finish())
}

/// RLE text that is being written, in lines of at most [`LINE_CHARS`].
struct RleWriter {
    text: String,
    column: usize,
    has_states: bool,
    /// The cell after the last live one, and the run that ends there, which may yet go on.
    at: (i64, i64),
    open: (i64, u8),
}

impl RleWriter {
    fn new(header: String, has_states: bool) -> Self {
        Self { text: header, column: 0, has_states, at: (0, 0), open: (0, 0) }
    }

    /// Adds cells of a row, which come after all earlier ones in reading order.
    fn add(&mut self, (mut x, y): (i64, i64), cells: &[u8]) {
        for run in cells.chunk_by(u8::eq) {
            let (length, state) = (run.len() as i64, run[0]);
            if state != 0 {
                if (self.at, self.open.1) != ((x, y), state) {
                    self.go_to((x, y));
                }
                (self.at, self.open) = ((x + length, y), (self.open.0 + length, state));
            }
            x += length;
        }
    }

    /// Writes the open run, and the empty rows and cells up to a later cell.
    fn go_to(&mut self, (x, y): (i64, i64)) {
        let (length, state) = std::mem::take(&mut self.open);
        self.run(length, self.letters(state));
        self.run(y - self.at.1, (None, b'$'));
        self.run(if y == self.at.1 { x - self.at.0 } else { x }, self.letters(0));
    }

    fn finish(mut self) -> Vec<u8> {
        self.go_to(self.at);
        self.run(1, (None, b'!'));
        (self.text + "\n").into_bytes()
    }

    fn letters(&self, state: u8) -> (Option<u8>, u8) {
        match state {
            0 | 1 if !self.has_states => (None, b"bo"[usize::from(state)]),
            0 => (None, b'.'),
            _ => (((state - 1) / CAPITALS).checked_sub(1).map(|prefix| b'p' + prefix), b'A' + (state - 1) % CAPITALS),
        }
    }

    /// Writes one run. A line never ends inside it.
    fn run(&mut self, count: i64, (prefix, letter): (Option<u8>, u8)) {
        let Some(digits) = count.checked_ilog10().map(|log| if count > 1 { log as usize + 1 } else { 0 }) else {
            return;
        };
        let length = digits + usize::from(prefix.is_some()) + 1;
        if self.column + length > LINE_CHARS {
            self.text.push('\n');
            self.column = 0;
        }
        if count > 1 {
            write!(self.text, "{count}").expect("memory can be written to");
        }
        self.text.extend(prefix.into_iter().chain([letter]).map(char::from));
        self.column += length;
    }
}
