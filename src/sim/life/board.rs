//! The cells of a bounded Life world, in the layout that suits its rule.

use super::bytes::{ByteBoard, Census};
use super::dense::Cells;
use super::rule::Rules;
use super::settings::Settings;
use crate::sim::fingerprint::Fingerprint;
use crate::sim::{Grid, Point, Rng, Window};

/// A bounded board. Rules that count their nearest neighbors run on planes of bits, and all others on bytes.
pub enum Board {
    Bits(Box<Cells>),
    Bytes(Box<ByteBoard>),
}

impl Board {
    pub fn new(size: (u32, u32), rules: &Rules) -> Self {
        match rules.counted() {
            Some(_) => Self::Bits(Cells::new(size, rules.states()).into()),
            None => Self::Bytes(ByteBoard::new(Grid::new(size), rules).into()),
        }
    }

    /// Makes a board from a grid, whose values must be ones that the rule has.
    pub fn from_grid(grid: &Grid, rules: &Rules) -> Self {
        match rules.counted() {
            Some(_) => Self::Bits(Cells::from_grid(grid, rules.states()).into()),
            None => Self::Bytes(ByteBoard::new(grid.clone(), rules).into()),
        }
    }

    /// Goes from one size and rule to another. Every cell that is left keeps its value, which the new rule must have.
    pub fn adapt(&mut self, old: &Settings, new: &Settings) {
        let size = new.shape.size();
        match self {
            Self::Bits(cells) if new.rule.counted().is_some() => {
                cells.resize(size);
                cells.set_states(new.rule.states());
            }
            Self::Bits(cells) => *self = Self::from_grid(&cells.grid().resized(size), &new.rule),
            Self::Bytes(_) if size == old.shape.size() && new.rule == old.rule => {}
            Self::Bytes(board) => *self = Self::from_grid(&board.grid().resized(size), &new.rule),
        }
    }

    /// Returns the highest value that would be left on the board at this size.
    pub fn highest_value(&self, size: (u32, u32)) -> u8 {
        match self {
            Self::Bits(cells) => cells.highest_value(size),
            Self::Bytes(board) => board.grid().resized(size).cells().iter().copied().max().unwrap_or(0),
        }
    }

    pub fn census(&self) -> Census {
        match self {
            Self::Bits(cells) => {
                let by_state = cells.populations();
                Census { total: by_state.iter().sum::<u64>() + cells.ages().population(), by_state }
            }
            Self::Bytes(board) => board.census(),
        }
    }

    /// Whether there is any color other than green.
    pub fn is_colorful(&self) -> bool {
        matches!(self, Self::Bits(cells) if cells.is_colorful())
    }

    /// Whether a cell of the outermost rows and columns is alive. Ask after each tick, since it may pass over what is at
    /// rest.
    pub fn has_reached_the_edge(&self) -> bool {
        let board = match self {
            Self::Bits(cells) => return cells.has_reached_the_edge(),
            Self::Bytes(board) => board,
        };
        let last = board.grid().size().1 as usize - 1;
        board.grid().rows().enumerate().any(|(y, row)| match y == 0 || y == last {
            true => row.iter().any(|&value| value != 0),
            false => row[0] | row[row.len() - 1] != 0,
        })
    }

    /// Sets a cell's value. 0 empties it.
    #[inline]
    pub fn set(&mut self, at: Point, value: u8) {
        match self {
            Self::Bits(cells) => cells.set(at, value),
            Self::Bytes(board) => board.set(at, value),
        }
    }

    /// Plays one generation.
    pub fn step(&mut self, settings: &Settings) {
        match self {
            Self::Bits(cells) => cells.step(&settings.rule, settings.colors, settings.shape.border),
            Self::Bytes(board) => board.step(settings.shape.border),
        }
    }

    /// Brings each empty cell to life with this chance, in a random one of the colors in play or of a file's states.
    pub fn sprout(&mut self, chance: f64, colors_in_play: usize, rng: &mut Rng) {
        match self {
            Self::Bits(cells) => cells.sprout(chance, colors_in_play, rng),
            Self::Bytes(board) => board.sprout(chance, rng),
        }
    }

    pub fn draw(&self, window: Window) -> Grid {
        match self {
            Self::Bits(cells) => cells.draw(window),
            Self::Bytes(board) => board.draw(window),
        }
    }

    pub fn fingerprint(&self, print: &mut Fingerprint) {
        match self {
            Self::Bits(cells) => cells.fingerprint(print),
            Self::Bytes(board) => print.bytes(board.grid().cells()),
        }
    }
}
