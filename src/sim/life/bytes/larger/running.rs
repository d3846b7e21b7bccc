//! Any outline, counted row by row. Running sums make a cell cost the same at any range, except under a circle.
//!
//! A row's running sums give the live cells in any stretch of it by one subtraction, and the first row of counts is added
//! up from such stretches. Each further row is the one above, with the edge that the neighborhood has gained and without
//! the one that it has lost. All sums may wrap, since only their differences are used.

use super::Verdict;
use crate::sim::life::{LargerRule, Outline};

/// Counts by running sums.
pub struct Running {
    rule: LargerRule,
    verdict: Verdict<u32>,
    /// How far each row of the neighborhood reaches to the sides, from its top row on.
    half_widths: Vec<usize>,
    /// The live cells around each cell of one row, itself included.
    counts: Vec<u32>,
    /// Scratch space: what each cell of a row adds, and running sums of that.
    terms: Vec<u8>,
    row_sums: Vec<u16>,
    /// Running sums over the whole block. A circle has them along rows, and a diamond along both diagonals.
    block_sums: [Vec<u16>; 2],
}

impl Running {
    pub fn new(rule: LargerRule) -> Self {
        let half_widths = (0..=2 * rule.range).map(|row| rule.half_width(row.abs_diff(rule.range)) as usize).collect();
        let (counts, terms, row_sums, block_sums) = Default::default();
        Self { rule, verdict: Verdict::new(rule), half_widths, counts, terms, row_sums, block_sums }
    }

    pub fn picoseconds(&self) -> u64 {
        match self.rule.outline {
            Outline::Square => 400,
            Outline::Diamond => 600,
            Outline::Circle => 400 + 120 * u64::from(self.rule.range),
        }
    }

    #[inline(always)]
    pub fn step(&mut self, cells: &[u8], width: usize, next: &mut [u8]) {
        let range = self.rule.range as usize;
        let inner = width - 2 * range;
        self.counts.resize(inner, 0);
        self.terms.resize(width.next_multiple_of(8), 0);
        self.row_sums.resize(self.terms.len() + 1, 0);
        match self.rule.outline {
            Outline::Square => {}
            Outline::Diamond => self.sum_diagonals(cells, width),
            Outline::Circle => self.sum_rows(cells, width),
        }
        for (y, next) in next.chunks_exact_mut(inner).enumerate() {
            match self.rule.outline {
                Outline::Circle => self.count_circles(y),
                _ if y == 0 => self.count_first_row(cells, width),
                Outline::Square => self.lower_squares(&cells[(y - 1) * width..], width),
                Outline::Diamond => self.lower_diamonds(y, width),
            }
            self.verdict.apply(&cells[(y + range) * width + range..], &self.counts, next);
        }
    }

    #[inline(always)]
    fn count_first_row(&mut self, cells: &[u8], width: usize) {
        self.counts.fill(0);
        for (row, &half_width) in cells.chunks_exact(width).zip(&self.half_widths) {
            mark_alive(row, &mut self.terms);
            sum_along(&mut self.terms, &mut self.row_sums);
            add_stretches(&self.row_sums[self.rule.range as usize - half_width..], half_width, 0, &mut self.counts);
        }
    }

    /// Moves the squares down a row. `cells` starts with the row that they lose.
    #[inline(always)]
    fn lower_squares(&mut self, cells: &[u8], width: usize) {
        let side = self.half_widths.len();
        for ((term, &lost), &gained) in self.terms.iter_mut().zip(&cells[..width]).zip(&cells[side * width..]) {
            // The 1 keeps the term from being negative, and is taken off again below.
            *term = 1 + u8::from(gained == 1) - u8::from(lost == 1);
        }
        sum_along(&mut self.terms, &mut self.row_sums);
        add_stretches(&self.row_sums, side / 2, side as u32, &mut self.counts);
    }

    #[inline(always)]
    fn sum_rows(&mut self, cells: &[u8], width: usize) {
        let stride = self.row_sums.len();
        self.block_sums[0].resize(cells.len() / width * stride, 0);
        for (row, sums) in cells.chunks_exact(width).zip(self.block_sums[0].chunks_exact_mut(stride)) {
            mark_alive(row, &mut self.terms);
            sum_along(&mut self.terms, sums);
        }
    }

    #[inline(always)]
    fn count_circles(&mut self, y: usize) {
        self.counts.fill(0);
        let rows = self.block_sums[0].chunks_exact(self.row_sums.len()).skip(y);
        for (sums, &half_width) in rows.zip(&self.half_widths) {
            add_stretches(&sums[self.rule.range as usize - half_width..], half_width, 0, &mut self.counts);
        }
    }

    /// Sums the live cells down each diagonal that falls to the east, and each that falls to the west. The sums have an
    /// empty row above the block's, and an empty column on each side.
    #[inline(always)]
    fn sum_diagonals(&mut self, cells: &[u8], width: usize) {
        let stride = width + 2;
        for (sums, from) in self.block_sums.iter_mut().zip([0, 2]) {
            sums.resize((cells.len() / width + 1) * stride, 0);
            sums[..stride].fill(0);
            for (y, row) in cells.chunks_exact(width).enumerate() {
                let (above, below) = sums[y * stride..].split_at_mut(stride);
                (below[0], below[width + 1]) = (0, 0);
                for ((sum, before), &cell) in below[1..].iter_mut().zip(&above[from..]).zip(row) {
                    *sum = before.wrapping_add((cell == 1).into());
                }
            }
        }
    }

    /// Moves the diamonds down to the inner row `y`. They gain their two lower sides, and lose the upper ones of the row
    /// before.
    #[inline(always)]
    fn lower_diamonds(&mut self, y: usize, width: usize) {
        let (range, length) = (self.rule.range as usize, self.counts.len());
        let [east, west] = &self.block_sums;
        // Where the sums stand for each diamond of the row. The first one's top is at (middle, 2), and was at (middle, 1).
        let at = |column: usize, row: usize| {
            let start = (y - 1 + row) * (width + 2) + column;
            start..start + length
        };
        let (middle, right) = (range + 1, 2 * range + 1);
        // Each side is given by its lower end, and the place beyond its upper end.
        let lower_left = [&east[at(middle, 2 * middle)], &east[at(0, middle)]];
        let lower_right = [&west[at(middle + 1, 2 * middle - 1)], &west[at(right + 1, middle)]];
        let upper_left = [&west[at(1, middle)], &west[at(middle, 1)]];
        let upper_right = [&east[at(right, middle)], &east[at(middle - 1, 0)]];
        for (x, count) in self.counts.iter_mut().enumerate() {
            let along = |[end, start]: [&[u16]; 2]| end[x].wrapping_sub(start[x]);
            let gained = along(lower_left).wrapping_add(along(lower_right));
            let change = gained.wrapping_sub(along(upper_left)).wrapping_sub(along(upper_right));
            *count = count.wrapping_add_signed((change as i16).into());
        }
    }
}

#[inline(always)]
fn mark_alive(row: &[u8], terms: &mut [u8]) {
    for (term, &cell) in terms.iter_mut().zip(row) {
        *term = (cell == 1).into();
    }
}

/// Writes 0, and then the sum up to each term. The terms are small, so one product sums eight of them in their own bytes.
#[inline(always)]
fn sum_along(terms: &mut [u8], sums: &mut [u16]) {
    let (eights, mut before) = (terms.as_chunks_mut::<8>().0, 0u16);
    for eight in eights.iter_mut() {
        *eight = u64::from_le_bytes(*eight).wrapping_mul(0x0101_0101_0101_0101).to_le_bytes();
    }
    sums[0] = 0;
    for (eight, sums) in eights.iter().zip(sums[1..].as_chunks_mut::<8>().0) {
        *sums = eight.map(|sum| before.wrapping_add(sum.into()));
        before = before.wrapping_add(eight[7].into());
    }
}

/// Adds to each count a stretch of a row, less `surplus`. `sums` starts where the first count's stretch does.
#[inline(always)]
fn add_stretches(sums: &[u16], half_width: usize, surplus: u32, counts: &mut [u32]) {
    for ((count, start), end) in counts.iter_mut().zip(sums).zip(&sums[2 * half_width + 1..]) {
        *count = count.wrapping_add(end.wrapping_sub(*start).into()).wrapping_sub(surplus);
    }
}
