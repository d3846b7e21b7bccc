//! The choice between HashLife and tiles. It goes by counted work, in about nanoseconds, and changes no result.
//!
//! What tiles cost is known after one tick. What HashLife costs is only known afterwards: it may lose at first, and
//! then win a millionfold. So it may use what it has saved so far, and a share of what tiles would take in all.

/// HashLife may waste one part in this many of what tiles would take.
const SHARE: f64 = 16.0;
/// Savings count up to this much, so that a pattern that turns chaotic is soon noticed.
const MOST_SAVINGS: f64 = 5e8;
/// The work of moving a block from the tree to tiles and back.
const MOVING_WORK: f64 = 400.0;
/// The least that a first try at HashLife must be able to use, and how often it must be able to play each leaf.
const FIRST_STAKE: f64 = 5e5;
const PLAYS_PER_LEAF: f64 = 10.0;

/// The accounts of the two ways to play.
pub struct Choice {
    /// The work of one tick on tiles, and the same for each block when that was last measured.
    per_tick: f64,
    per_block: f64,
    blocks: f64,
    /// All the work that tiles have done.
    played: f64,
    /// What HashLife has saved, or, below zero, wasted.
    savings: f64,
    /// What HashLife must be able to use for a try to be worth it. It doubles with each that fails.
    stake: f64,
}

impl Choice {
    /// Starts with a guess at what a block costs in a tick on tiles, and what HashLife takes to play each different leaf.
    pub fn new(per_block: u64, all_leaves: u64) -> Self {
        let stake = (PLAYS_PER_LEAF * all_leaves as f64).clamp(FIRST_STAKE, MOST_SAVINGS);
        Self { per_tick: 0.0, per_block: per_block as f64, blocks: 0.0, played: 0.0, savings: 0.0, stake }
    }

    fn allowance(&self, ticks_left: u64) -> f64 {
        self.savings + (self.played + self.per_tick * ticks_left as f64) / SHARE
    }

    /// Whether HashLife, which has the cells, may go on without another look at them.
    pub fn lets_hashlife_go_on(&self, ticks_left: u64) -> bool {
        self.allowance(ticks_left) > 0.0
    }

    pub fn favors_hashlife(&self, ticks_left: u64) -> bool {
        self.allowance(ticks_left) > self.stake.max(4.0 * MOVING_WORK * self.blocks)
    }

    /// Notes how many blocks the tree has now.
    pub fn count_blocks(&mut self, blocks: u64) {
        (self.blocks, self.per_tick) = (blocks as f64, blocks as f64 * self.per_block);
    }

    /// Notes that tiles have taken over from a HashLife that had played.
    pub fn note_failure(&mut self) {
        self.stake = (2.0 * self.stake).min(MOST_SAVINGS);
    }

    /// Notes that the cells do not fit on tiles, so that HashLife goes on for a while before they are counted again.
    pub fn note_no_room(&mut self) {
        self.savings = MOST_SAVINGS;
    }

    /// Notes how many blocks the tiles have handed back.
    pub fn note_return(&mut self, blocks: u64) {
        (self.blocks, self.per_block) = (blocks as f64, self.per_tick / blocks.max(1) as f64);
    }

    pub fn note_tiles(&mut self, work: u64) {
        (self.per_tick, self.played) = (work as f64, self.played + work as f64);
    }

    pub fn note_hashlife(&mut self, work: u64, ticks: u64) {
        self.savings = (self.savings + self.per_tick * ticks as f64 - work as f64).min(MOST_SAVINGS);
    }
}
