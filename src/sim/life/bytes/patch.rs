//! The rectangles of a board that are worked out in one tick, and wait until the old cells are no longer needed.

use super::rect::Rect;
use super::{Census, Stepper};
use crate::sim::Vectors;

/// The next generation of some rectangles. It is kept from tick to tick for the sake of its memory.
#[derive(Default)]
pub struct Patches {
    /// The cells of all the patches, one after another. Only the first `used` are this tick's.
    cells: Vec<u8>,
    used: usize,
    /// Scratch space for the cells that a patch is made from, and for telling which of its columns changed.
    block: Vec<u8>,
    columns: Vec<u8>,
}

/// One rectangle of [`Patches`].
#[derive(Clone, Copy)]
pub struct Patch {
    pub rect: Rect,
    start: usize,
}

impl Patches {
    pub fn clear(&mut self) {
        self.used = 0;
    }

    pub fn bytes(&self) -> usize {
        self.cells.capacity() + self.block.capacity()
    }

    /// Works out a rectangle. `gather` is given it with its margin, all empty, and copies the live cells in.
    pub fn make(&mut self, rect: Rect, stepper: &mut Stepper, gather: impl FnOnce(Rect, &mut [u8])) -> Patch {
        let (around, start) = (rect.grown(stepper.reach), self.used);
        self.block.clear();
        self.block.resize(around.area(), 0);
        gather(around, &mut self.block);
        self.used += rect.area();
        self.cells.resize(self.used.max(self.cells.len()), 0);
        stepper.step(&self.block, around.width(), around.height(), &mut self.cells[start..self.used]);
        Patch { rect, start }
    }

    pub fn is_blank(&self, Patch { rect, start }: Patch) -> bool {
        Census::of(&self.cells[start..][..rect.area()], 0).total == 0
    }

    /// Lays a patch into the cells of `whole`, and brings a census of so many states up to date. Returns the box of
    /// what changed.
    pub fn lay(&mut self, patch: Patch, (whole, cells): (Rect, &mut [u8]), census: &mut Census, states: usize) -> Rect {
        let (rect, own) = (patch.rect, &mut self.cells[patch.start..][..patch.rect.area()]);
        self.columns.clear();
        self.columns.resize(rect.width(), 0);
        let (mut top, mut bottom) = (rect.bottom, rect.top);
        Vectors::chosen().widen(
            #[inline(always)]
            || {
                census.count(own, states, u64::wrapping_add);
                for ((y, row), own) in (rect.top..).zip(rect.rows_in(whole)).zip(own.chunks_exact_mut(rect.width())) {
                    if swap(&mut cells[row], own, &mut self.columns) {
                        (top, bottom) = (top.min(y), y + 1);
                    }
                }
                census.count(own, states, u64::wrapping_sub);
            },
        );
        let Some(first) = self.columns.iter().position(|&change| change != 0) else { return Rect::EMPTY };
        let last = self.columns.iter().rposition(|&change| change != 0).unwrap_or(first);
        Rect { left: rect.left + first as i64, top, right: rect.left + last as i64 + 1, bottom }
    }
}

/// Swaps two rows, marks the columns in which they differ, and returns whether there are any.
#[inline(always)]
fn swap(one: &mut [u8], other: &mut [u8], columns: &mut [u8]) -> bool {
    let (one, other, columns) = (one.as_chunks_mut::<8>(), other.as_chunks_mut(), columns.as_chunks_mut());
    let mut any = 0;
    for ((one, other), column) in one.0.iter_mut().zip(other.0).zip(columns.0) {
        std::mem::swap(one, other);
        let change = u64::from_ne_bytes(*one) ^ u64::from_ne_bytes(*other);
        (*column, any) = ((u64::from_ne_bytes(*column) | change).to_ne_bytes(), any | change);
    }
    for ((one, other), column) in one.1.iter_mut().zip(other.1).zip(columns.1) {
        std::mem::swap(one, other);
        (*column, any) = (*column | (*one ^ *other), any | u64::from(*one ^ *other));
    }
    any != 0
}
