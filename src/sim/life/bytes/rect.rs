//! Rectangles of cells, which say where there is work to do.

use std::ops::Range;

/// A rectangle of cells, without its right and bottom edges. It may be empty.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Rect {
    pub const EMPTY: Self = Self { left: 0, top: 0, right: 0, bottom: 0 };

    pub fn new((left, top): (i64, i64), (width, height): (i64, i64)) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    pub fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    pub fn width(self) -> usize {
        (self.right - self.left).max(0) as usize
    }

    pub fn height(self) -> usize {
        (self.bottom - self.top).max(0) as usize
    }

    pub fn area(self) -> usize {
        self.width() * self.height()
    }

    /// The rectangle with a margin on every side. An empty one stays empty.
    pub fn grown(self, margin: usize) -> Self {
        let (Self { left, top, right, bottom }, by) = (self, if self.is_empty() { 0 } else { margin as i64 });
        Self { left: left - by, top: top - by, right: right + by, bottom: bottom + by }
    }

    /// The rectangle made wider within `whole`, to a multiple of eight cells unless that is more than twice as wide.
    /// Short rows are then handled as words.
    pub fn in_whole_words(self, whole: Self) -> Self {
        let width = if self.width() < 4 { self.width() } else { self.width().next_multiple_of(8) } as i64;
        let left = self.left.min(whole.right - width);
        Self { left, right: left + width, ..self }.within(whole)
    }

    pub fn moved(self, east: i64, south: i64) -> Self {
        Self { left: self.left + east, top: self.top + south, right: self.right + east, bottom: self.bottom + south }
    }

    /// The cells that both have.
    pub fn within(self, other: Self) -> Self {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        Self { left, top, right: self.right.min(other.right), bottom: self.bottom.min(other.bottom) }
    }

    /// The least rectangle that holds both.
    pub fn joined(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self };
        }
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }

    /// Where each of its rows stands among the cells of a rectangle that holds it, in reading order.
    #[inline(always)]
    pub fn rows_in(self, whole: Self) -> impl Iterator<Item = Range<usize>> {
        let (width, stride) = (self.width(), whole.width());
        (0..if self.is_empty() { 0 } else { self.height() }).map(move |row| {
            let start = ((self.top - whole.top) as usize + row) * stride + (self.left - whole.left) as usize;
            start..start + width
        })
    }

    /// Copies this part of one rectangle of cells to another. Both must hold it.
    pub fn copy(self, (from, source): (Self, &[u8]), (to, target): (Self, &mut [u8])) {
        for (from, to) in self.rows_in(from).zip(self.rows_in(to)) {
            copy_row(&source[from], &mut target[to]);
        }
    }

    /// The least part of it that holds all that is not 0, among the cells of `whole`.
    #[inline(always)]
    pub fn trimmed(mut self, whole: Self, cells: &[u8]) -> Self {
        let is_blank = |row: Range<usize>| cells[row].iter().fold(0, |any, cell| any | cell) == 0;
        let is_clear = |edge: Self| !edge.is_empty() && edge.rows_in(whole).all(is_blank);
        while !self.is_empty() && is_clear(Self { bottom: self.top + 1, ..self }) {
            self.top += 1;
        }
        while !self.is_empty() && is_clear(Self { top: self.bottom - 1, ..self }) {
            self.bottom -= 1;
        }
        while is_clear(Self { right: self.left + 1, ..self }) {
            self.left += 1;
        }
        while is_clear(Self { left: self.right - 1, ..self }) {
            self.right -= 1;
        }
        self
    }
}

/// Copies a row. A short one is two words that may overlap, which is quicker than a call.
#[inline(always)]
pub fn copy_row(from: &[u8], to: &mut [u8]) {
    let length = from.len();
    if (8..=16).contains(&length) {
        to[..8].copy_from_slice(&from[..8]);
        to[length - 8..length].copy_from_slice(&from[length - 8..]);
    } else {
        to.copy_from_slice(from);
    }
}
