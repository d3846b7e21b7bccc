//! B3/S23 in few bit operations. Two lines that lie one above the other share the part that depends on them alone.
//!
//! A search found these circuits, so their steps have no meaning of their own. The test tries every input.

use super::logic::{Line, Logic, Sum};
use crate::sim::simd::Bits;

/// The [`Logic`] of B3/S23, which takes fewer operations than `AnyRule`.
#[derive(Clone, Copy)]
pub struct Conway;

impl Logic for Conway {
    const SHARES_WORK: bool = true;

    #[inline(always)]
    fn next<B: Bits>(&self, [above, level, below]: [&Line<B>; 3]) -> B {
        lives([level.all, below.all], above.all, level.alive())
    }

    /// Both calls have the same pair, so the compiler works out its part only once.
    #[inline(always)]
    fn next_two<B: Bits>(&self, [above, upper, lower, below]: [&Line<B>; 4]) -> [B; 2] {
        let pair = [upper.all, lower.all];
        [lives(pair, above.all, upper.alive()), lives(pair, below.all, lower.alive())]
    }
}

/// Whether a cell lives, by the sums of three cells in each of three rows. Its own row is one of the pair.
/// Of all nine cells, three give life and four keep it.
#[inline(always)]
fn lives<B: Bits>(pair: [Sum<B>; 2], third: Sum<B>, alive: B) -> B {
    by_tables(pair, third, alive).unwrap_or(by_gates(pair, third, alive))
}

/// Takes four operations for the pair, and ten for each line.
#[inline(always)]
fn by_gates<B: Bits>([(a1, a2), (b1, b2)]: [Sum<B>; 2], (c1, c2): Sum<B>, alive: B) -> B {
    let (ones, twos, both_twos) = (a1 ^ b1, a2 ^ b2, a2 & b2);
    let ones_differ = ones | a1 ^ c1;
    let is_in_range = both_twos ^ (twos ^ a1 | ones_differ);
    is_in_range & !(twos ^ c2 ^ ones_differ) & (alive | ones ^ c1)
}

/// Takes four operations for the pair and four for each line, where an operation is any table of three inputs.
#[inline(always)]
fn by_tables<B: Bits>([(a1, a2), (b1, b2)]: [Sum<B>; 2], (c1, c2): Sum<B>, alive: B) -> Option<B> {
    let p = B::by_table::<0b0110_1010>([a1, b1, b2])?;
    let q = B::by_table::<0b1011_1110>([a2, b2, p])?;
    let r = B::by_table::<0b0111_1100>([a1, b1, q])?;
    let s = B::by_table::<0b1001_0110>([a2, p, q])?;

    let t = B::by_table::<0b1101_1010>([c1, alive, r])?;
    let u = B::by_table::<0b1011_0110>([s, c2 ^ q, t])?;
    B::by_table::<0b0101_0100>([alive, t, u])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::simd::{Simd, Vector, VectorWork, Vectors};

    struct EveryInput;

    impl VectorWork for EveryInput {
        type Output = ();

        fn run<S: Simd, V: Vector<S>>(self, simd: S) {
            for cells in 0..1u32 << 12 {
                let cell = |place: u32| V::splat(simd, (cells >> place & 1).into());
                let lines = [0, 3, 6, 9].map(|west| Line::of([west, west + 1, west + 2].map(cell)));
                let by_the_rule = |nine: u32| nine.count_ones() == 3 || nine.count_ones() == 4 && nine & 0b1_0000 != 0;
                let wanted = [cells & 0x1ff, cells >> 3].map(|nine| u64::from(by_the_rule(nine)));
                assert_eq!(Conway.next_two(lines.each_ref()).map(|next| next.as_slice()[0]), wanted, "{cells:012b}");
            }
        }
    }

    #[test]
    fn every_block_of_three_by_four_cells_follows_the_rule() {
        Vectors::all().for_each(|vectors| vectors.run(EveryInput));
    }
}
