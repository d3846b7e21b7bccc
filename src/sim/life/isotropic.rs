//! The kernel for rules with Hensel's letters, which depend on where the neighbors are.
//!
//! Such a rule does not change under a reflection. So each cell's neighborhood is first reflected until its four
//! edges lie in one of six ways. That leaves the cell and its corners, whose part of the rule is a small table.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::counts::{E, N, NE, NW, S, SE, SW, W};
use super::kernel::Line;
use super::rule::Rule;

/// Words worked on at once. The tables keep the compiler from widening the loop by itself.
const LANES: usize = 4;
const EDGES: [u8; 6] = [0, N, N | W, N | S, N | S | W, N | S | W | E];

/// For each of [`EDGES`], and each case of the cell, NW and NE: a bit for each case of SW and SE that lives on.
type Table = [[u8; 8]; EDGES.len()];

fn table(rule: Rule) -> Table {
    let pick = |case: u8, bit: u8, neighbor: u8| if case & bit == 0 { 0 } else { neighbor };
    let entry = |edges: u8, upper: u8| {
        let counts = if upper & 4 == 0 { rule.birth } else { rule.survival };
        let known = edges | pick(upper, 1, NW) | pick(upper, 2, NE);
        (0..4).map(|lower| u8::from(counts.allows(known | pick(lower, 1, SW) | pick(lower, 2, SE))) << lower).sum()
    };
    EDGES.map(|edges| from_fn(|upper| entry(edges, upper as u8)))
}

#[inline(always)]
pub fn sweep(lines: &[Line; 3], next: &mut [u64], rule: Rule) {
    let (table, whole) = (table(rule), next.len() / LANES * LANES);
    let (groups, rest) = next.as_chunks_mut::<LANES>();
    for (group, out) in groups.iter_mut().enumerate() {
        *out = step(lines, group * LANES, &table).0;
    }
    for (word, out) in rest.iter_mut().enumerate() {
        [*out] = step(lines, whole + word, &table).0;
    }
}

#[inline(always)]
fn step<const L: usize>([above, level, below]: &[Line; 3], start: usize, table: &Table) -> Bits<L> {
    let [mut nw, n, mut ne] = Bits::load(above, start);
    let [w, alive, e] = Bits::load(level, start);
    let [mut sw, s, mut se] = Bits::load(below, start);

    // Upside down where only the south is alive, and mirrored where only the east is.
    swap_where(s & !n, &mut nw, &mut sw);
    swap_where(s & !n, &mut ne, &mut se);
    swap_where(e & !w, &mut nw, &mut ne);
    swap_where(e & !w, &mut sw, &mut se);
    let (n, s, w, e) = (n | s, n & s, w | e, w & e);
    // Across the diagonal where west and east have more than north and south.
    swap_where(w & !n | e & !s, &mut ne, &mut sw);
    let (n, w, s, e) = (n | w, n & w, s | e, s & e);
    let edges = [!n, n & !s & !w, w & !s, s & !w, s & w & !e, e];

    let (upper, lower) = (cases(nw, ne), cases(sw, se));
    let mut unions = [Bits::NONE; 16];
    for set in 1..16usize {
        unions[set] = unions[set & (set - 1)] | lower[set.trailing_zeros() as usize];
    }
    let mut next = Bits::NONE;
    for (&lying, row) in edges.iter().zip(table) {
        let (mut born, mut survives) = (Bits::NONE, Bits::NONE);
        for case in 0..4 {
            born = born | upper[case] & unions[usize::from(row[case] & 15)];
            survives = survives | upper[case] & unions[usize::from(row[4 + case] & 15)];
        }
        next = next | lying & (born & !alive | survives & alive);
    }
    next
}

#[inline(always)]
fn swap_where<const L: usize>(mask: Bits<L>, one: &mut Bits<L>, other: &mut Bits<L>) {
    let change = (*one ^ *other) & mask;
    (*one, *other) = (*one ^ change, *other ^ change);
}

/// Where neither is set, only the first, only the second, and both.
#[inline(always)]
fn cases<const L: usize>(first: Bits<L>, second: Bits<L>) -> [Bits<L>; 4] {
    [!first & !second, first & !second, !first & second, first & second]
}

#[derive(Clone, Copy)]
struct Bits<const L: usize>([u64; L]);

impl<const L: usize> Bits<L> {
    const NONE: Self = Self([0; L]);

    /// As [`Line::at`].
    #[inline(always)]
    fn load(line: &Line, start: usize) -> [Self; 3] {
        let (line, mut loaded) = (line.part(start, L), [Self::NONE; 3]);
        for lane in 0..L {
            [loaded[0].0[lane], loaded[1].0[lane], loaded[2].0[lane]] = line.at(lane);
        }
        loaded
    }
}

macro_rules! lane_by_lane {
    ($operator:ident, $method:ident) => {
        impl<const L: usize> $operator for Bits<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for lane in 0..L {
                    self.0[lane] = self.0[lane].$method(other.0[lane]);
                }
                self
            }
        }
    };
}

lane_by_lane!(BitAnd, bitand);
lane_by_lane!(BitOr, bitor);
lane_by_lane!(BitXor, bitxor);

impl<const L: usize> Not for Bits<L> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([!0; L])
    }
}
