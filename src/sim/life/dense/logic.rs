//! Rules as circuits of bit operations. They play all the cells of a word or a vector at once.

use crate::sim::life::rule::Rule;
use crate::sim::life::rule::counts::Counts;
use crate::sim::simd::Bits;

/// The two binary digits of many sums, the lower first.
pub type Sum<B> = (B, B);

/// A full adder.
#[inline(always)]
pub fn add<B: Bits>(terms @ [a, b, c]: [B; 3]) -> Sum<B> {
    const ODD: i32 = 0b1001_0110;
    const MAJORITY: i32 = 0b1110_1000;
    B::by_table::<ODD>(terms).zip(B::by_table::<MAJORITY>(terms)).unwrap_or((a ^ b ^ c, a & b | (a ^ b) & c))
}

/// For each cell of the middle words: the cell to its west, itself, and the cell to its east.
#[inline(always)]
pub fn around<B: Bits>([before, middle, after]: [B; 3]) -> [B; 3] {
    [middle << 1 | before >> 63, middle, middle >> 1 | after << 63]
}

/// Some of a row's cells, with the sums that the rows around it need.
///
/// A row's sums serve three rows. A loop that goes down a board makes each line once, and keeps the last two in
/// registers. That saves a third of a flat loop's work.
#[derive(Clone, Copy)]
pub struct Line<B> {
    /// For each cell: the cell to its west, itself, and the cell to its east.
    pub cells: [B; 3],
    /// The sum of each cell's neighbors to the west and the east.
    pub sides: Sum<B>,
    /// The same with the cell itself.
    pub all: Sum<B>,
}

impl<B: Bits> Line<B> {
    #[inline(always)]
    pub fn of(cells @ [west, alive, east]: [B; 3]) -> Self {
        Self { cells, sides: (west ^ east, west & east), all: add([west, east, alive]) }
    }

    #[inline(always)]
    pub fn alive(&self) -> B {
        self.cells[1]
    }
}

/// A rule as bit operations.
pub trait Logic: Copy {
    /// Whether two lines together take fewer operations. If not, they only take more registers.
    const SHARES_WORK: bool = false;

    /// Returns the next generation of the middle line.
    fn next<B: Bits>(&self, lines: [&Line<B>; 3]) -> B;

    /// Returns the next generation of the two middle lines.
    #[inline(always)]
    fn next_two<B: Bits>(&self, [above, upper, lower, below]: [&Line<B>; 4]) -> [B; 2] {
        [self.next([above, upper, lower]), self.next([upper, lower, below])]
    }
}

/// Any rule, as a polynomial in the digits of the count of neighbors, with AND for "times" and XOR for "plus".
#[derive(Clone, Copy)]
pub struct AnyRule {
    /// The factor of each product of digits (ones = 1, twos = 2, fours = 4, eights = 8).
    factors: [Factor; 9],
}

/// The cells for which a product counts. As a number, its lower digit is for empty cells and its higher for live ones.
#[derive(Clone, Copy)]
enum Factor {
    None,
    Empty,
    Alive,
    All,
}

impl AnyRule {
    pub fn new(rule: Rule) -> Self {
        // A product's factor is the sum of the results for all counts made of its digits.
        let factor = |product: u8| {
            let is_odd = |counts: Counts| counts.ascending().filter(|count| count & product == *count).count() % 2 == 1;
            match (is_odd(rule.birth), is_odd(rule.survival)) {
                (false, false) => Factor::None,
                (true, false) => Factor::Empty,
                (false, true) => Factor::Alive,
                (true, true) => Factor::All,
            }
        };
        Self { factors: std::array::from_fn(|product| factor(product as u8)) }
    }

    #[inline(always)]
    fn factor<B: Bits>(&self, product: usize, alive: B, choices: &[B; 4]) -> B {
        let factor = self.factors[product] as usize;
        if matches!(B::WORDS, 2 | 4) {
            return choices[factor];
        }
        // A loop over single words is widened only if it looks nothing up, and AVX-512 does this in one instruction.
        let all_if = |digit: usize| alive.filled((digit as u64 & 1).wrapping_neg());
        all_if(factor) ^ alive & all_if(factor ^ factor >> 1)
    }

    /// The sum of a product's term, and that of the same product times `ones`.
    #[inline(always)]
    fn terms<B: Bits>(&self, product: usize, ones: B, alive: B, choices: &[B; 4]) -> B {
        self.factor(product, alive, choices) ^ ones & self.factor(product + 1, alive, choices)
    }
}

impl Logic for AnyRule {
    #[inline(always)]
    fn next<B: Bits>(&self, [above, level, below]: [&Line<B>; 3]) -> B {
        let (ones, carried) = add([above.all.0, below.all.0, level.sides.0]);
        let (twos, fours) = add([above.all.1, below.all.1, level.sides.1]);
        let (twos, fours, eights) = (twos ^ carried, fours ^ twos & carried, fours & twos & carried);
        let alive = level.alive();
        let choices = &[alive.filled(0), !alive, alive, alive.filled(!0)];
        let low = self.terms(0, ones, alive, choices) ^ twos & self.terms(2, ones, alive, choices);
        let high = self.terms(4, ones, alive, choices) ^ twos & self.terms(6, ones, alive, choices);
        match self.factors[8] {
            // Most rules treat eight neighbors like none.
            Factor::None => low ^ fours & high,
            _ => low ^ fours & high ^ eights & self.factor(8, alive, choices),
        }
    }
}
