//! Rules as circuits of bit operations. They play all the cells of a word or a vector at once.

use crate::sim::life::rule::Rule;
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
    /// The sum of those three.
    pub all: Sum<B>,
}

impl<B: Bits> Line<B> {
    #[inline(always)]
    pub fn of(cells: [B; 3]) -> Self {
        Self { cells, all: add(cells) }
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

/// Any rule, as a polynomial in the digits of the count of all nine cells, with AND for "times" and XOR for "plus".
#[derive(Clone, Copy)]
pub struct AnyRule {
    /// The factor of each product of digits (ones = 1, twos = 2, fours = 4, eights = 8).
    factors: [Factor; 10],
}

/// The cells for which a product counts. As a number, its lower digit is for empty cells and its higher for live ones.
#[derive(Clone, Copy)]
enum Factor {
    None,
    Empty,
    Alive,
    All,
}

/// A line's cells for each [`Factor`].
type Choices<B> = [B; 4];

#[inline(always)]
fn choices<B: Bits>(line: &Line<B>) -> Choices<B> {
    let alive = line.alive();
    [alive.filled(0), !alive, alive, alive.filled(!0)]
}

impl AnyRule {
    pub fn new(rule: Rule) -> Self {
        // A live cell counts itself. For a count that cannot be, the result is that which spares most rules the eights.
        let is_born = |count: u8| rule.birth.contains(if count == 9 { 1 } else { count });
        let survives = |count: u8| rule.survival.contains(count.checked_sub(1).unwrap_or(7));
        // A product's factor is the sum of the results for all counts made of its digits.
        let factor = |product: u8| {
            let is_odd = |lives: &dyn Fn(u8) -> bool| {
                (0..=product).filter(|&count| count & product == count && lives(count)).count() % 2 == 1
            };
            match (is_odd(&is_born), is_odd(&survives)) {
                (false, false) => Factor::None,
                (true, false) => Factor::Empty,
                (false, true) => Factor::Alive,
                (true, true) => Factor::All,
            }
        };
        Self { factors: std::array::from_fn(|product| factor(product as u8)) }
    }

    #[inline(always)]
    fn factor<B: Bits>(&self, product: usize, choices: &Choices<B>) -> B {
        let factor = self.factors[product] as usize;
        if matches!(B::WORDS, 2 | 4) {
            return choices[factor];
        }
        // A loop over single words is widened only if it looks nothing up, and AVX-512 does this in one instruction.
        let alive = choices[Factor::Alive as usize];
        let all_if = |digit: usize| alive.filled((digit as u64 & 1).wrapping_neg());
        all_if(factor) ^ alive & all_if(factor ^ factor >> 1)
    }

    /// The sum of a product's term, and that of the same product times `ones`.
    #[inline(always)]
    fn terms<B: Bits>(&self, product: usize, ones: B, choices: &Choices<B>) -> B {
        self.factor(product, choices) ^ ones & self.factor(product + 1, choices)
    }

    /// Whether a cell lives, by the sums of three cells in each of three rows.
    #[inline(always)]
    fn lives<B: Bits>(&self, [(a1, a2), (b1, b2)]: [Sum<B>; 2], (c1, c2): Sum<B>, choices: &Choices<B>) -> B {
        let (pair_ones, (pair_twos, pair_fours)) = (a1 ^ b1, add([a2, b2, a1 & b1]));
        let (ones, (twos, carried)) = (pair_ones ^ c1, add([pair_twos, c2, pair_ones & c1]));
        let low = self.terms(0, ones, choices) ^ twos & self.terms(2, ones, choices);
        let high = self.terms(4, ones, choices) ^ twos & self.terms(6, ones, choices);
        let without_eights = low ^ (pair_fours ^ carried) & high;
        match self.factors {
            // Most rules treat eight neighbors like none.
            [.., Factor::None, Factor::None] => without_eights,
            _ => without_eights ^ pair_fours & carried & self.terms(8, ones, choices),
        }
    }
}

impl Logic for AnyRule {
    const SHARES_WORK: bool = true;

    #[inline(always)]
    fn next<B: Bits>(&self, [above, level, below]: [&Line<B>; 3]) -> B {
        self.lives([level.all, below.all], above.all, &choices(level))
    }

    #[inline(always)]
    fn next_two<B: Bits>(&self, [above, upper, lower, below]: [&Line<B>; 4]) -> [B; 2] {
        // Side by side in memory, both lines' choices are found by the same addresses.
        let (pair, both) = ([upper.all, lower.all], [choices(upper), choices(lower)]);
        [self.lives(pair, above.all, &both[0]), self.lives(pair, below.all, &both[1])]
    }
}
