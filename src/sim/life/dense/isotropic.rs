//! The kernel for rules with Hensel's letters, which depend on where the neighbors are.
//!
//! Such a rule does not change under a reflection. So each cell's neighborhood is first reflected until its four
//! edges lie in one of six ways. That leaves the cell and its corners, whose part of the rule is a small polynomial.

use std::array::from_fn;

use super::kernel::WordRun;
use super::logic::{Line, Logic};
use crate::sim::life::rule::Rule;
use crate::sim::life::rule::counts::{E, N, NE, NW, S, SE, SW, W};
use crate::sim::simd::{Bits, Simd, Vector, VectorWork};

const EDGES: [u8; 6] = [0, N, N | W, N | S, N | S | W, N | S | W | E];

/// A rule as a polynomial in NW, NE and the cell for each of [`EDGES`], with AND for "times" and XOR for "plus".
#[derive(Clone, Copy)]
pub struct Isotropic {
    /// The factor of each product (NW = 1, NE = 2, the cell = 4). It has a bit for each case of SW and SE that it counts in.
    factors: [[u8; 8]; EDGES.len()],
}

impl Isotropic {
    pub fn new(rule: Rule) -> Self {
        let pick = |case: u8, bit: u8, neighbor: u8| if case & bit == 0 { 0 } else { neighbor };
        let results = |edges: u8, upper: u8| -> u8 {
            let counts = if upper & 4 == 0 { rule.birth } else { rule.survival };
            let known = edges | pick(upper, 1, NW) | pick(upper, 2, NE);
            (0..4).map(|lower| u8::from(counts.allows(known | pick(lower, 1, SW) | pick(lower, 2, SE))) << lower).sum()
        };
        // A product's factor is the sum of the results for all cases made of its parts.
        let factor = |edges: u8, product: u8| {
            (0..8).filter(|upper| upper & product == *upper).fold(0, |sum, upper| sum ^ results(edges, upper))
        };
        Self { factors: EDGES.map(|edges| from_fn(|product| factor(edges, product as u8))) }
    }
}

impl Logic for Isotropic {
    #[inline(always)]
    fn next<B: Bits>(&self, [above, level, below]: [&Line<B>; 3]) -> B {
        let ((ways, [nw, ne, sw, se]), alive) = (reflected([above.cells, level.cells, below.cells]), level.alive());
        let choices = functions_of(sw, se);
        // In a loop, the compiler would work out each factor's address again for every vector.
        macro_rules! any_of {
            ($($way:literal)*) => { $(ways[$way] & evaluate(&self.factors[$way], &choices, [nw, ne, alive]))|* };
        }
        any_of!(0 1 2 3 4 5)
    }
}

/// Evaluates the polynomial that has these factors.
#[inline(always)]
fn evaluate<B: Bits>(factors: &[u8; 8], choices: &[B; 16], [nw, ne, alive]: [B; 3]) -> B {
    // Few rules let a cell live whose edges are all alive.
    if *factors == [0; 8] {
        return alive.filled(0);
    }
    let factor = |product: usize| choices[usize::from(factors[product] & 15)];
    let if_empty = factor(0) ^ nw & factor(1) ^ ne & (factor(2) ^ nw & factor(3));
    if_empty ^ alive & (factor(4) ^ nw & factor(5) ^ ne & (factor(6) ^ nw & factor(7)))
}

/// One generation of a run of words. It spells out its vectors, since the compiler widens no loop that looks things up.
pub struct Sweep<'a> {
    pub rule: &'a Isotropic,
    pub lines: &'a [WordRun<'a>; 3],
    pub next: &'a mut [u64],
}

impl VectorWork for Sweep<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, V: Vector<S>>(self, simd: S) {
        let Self { rule: &rule, lines: [above, level, below], next } = self;
        let Some(last) = next.len().checked_sub(V::WORDS) else {
            for (word, next) in next.iter_mut().enumerate() {
                *next = rule.next([above, level, below].map(|run| Line::of(run.at(word))).each_ref());
            }
            return;
        };
        let (above, level, below) = (above.part(0, next.len()), level.part(0, next.len()), below.part(0, next.len()));
        // The last vector may overlap the one before.
        for word in (0..next.len()).step_by(V::WORDS).map(|word| word.min(last)) {
            let lines = [&above.line_at(simd, word), &level.line_at(simd, word), &below.line_at(simd, word)];
            rule.next::<V>(lines).store_slice(&mut next[word..][..V::WORDS]);
        }
    }
}

/// Reflects each neighborhood. Returns the cells whose edges then lie as each of [`EDGES`], and the four corners.
#[inline(always)]
fn reflected<B: Bits>([[mut nw, n, mut ne], [w, _, e], [mut sw, s, mut se]]: [[B; 3]; 3]) -> ([B; 6], [B; 4]) {
    // Upside down where only the south is alive, and mirrored where only the east is.
    swap_where(s & !n, &mut nw, &mut sw);
    swap_where(s & !n, &mut ne, &mut se);
    swap_where(e & !w, &mut nw, &mut ne);
    swap_where(e & !w, &mut sw, &mut se);
    let (n, s, w, e) = (n | s, n & s, w | e, w & e);
    // Across the diagonal where west and east have more than north and south.
    swap_where(w & !n | e & !s, &mut ne, &mut sw);
    let (n, w, s, e) = (n | w, n & w, s | e, s & e);
    ([!n, n & !s & !w, w & !s, s & !w, s & w & !e, e], [nw, ne, sw, se])
}

#[inline(always)]
fn swap_where<B: Bits>(mask: B, one: &mut B, other: &mut B) {
    let change = (*one ^ *other) & mask;
    (*one, *other) = (*one ^ change, *other ^ change);
}

/// Returns all functions of two inputs, in the order of their truth tables. The first input is the lower digit of a case.
#[inline(always)]
#[rustfmt::skip]
fn functions_of<B: Bits>(a: B, b: B) -> [B; 16] {
    [
        a.filled(0), !(a | b), a & !b, !b,     !a & b, !a,     a ^ b, !(a & b),
        a & b,       !(a ^ b), a,      a | !b, b,      !a | b, a | b, a.filled(!0),
    ]
}
