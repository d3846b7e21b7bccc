//! Where the critters are.

use super::rules::Rules;
use crate::sim::{Color, Glyph, Grid, Point, Rng, Shape};

/// What the world keeps about a critter. What the critter itself remembers is in its `Critter`.
pub struct Body<R: Rules> {
    pub id: u64,
    /// The index of its team.
    pub team: usize,
    pub at: Point,
    /// Whether it lives. The dead stay in the list until the tick or the edit is over.
    pub alive: bool,
    pub status: R::Status,
    /// The glyph and the color that it last answered with.
    pub glyph: Glyph,
    pub color: Color,
}

impl<R: Rules> Body<R> {
    pub fn new(id: u64, team: usize, at: Point, status: R::Status) -> Self {
        Self { id, team, at, alive: true, status, glyph: "?".into(), color: Color::BLACK }
    }
}

/// The board of a game: each critter's body, and the ground.
pub struct Board<R: Rules> {
    pub shape: Shape,
    pub bodies: Vec<Body<R>>,
    pub ground: R::Ground,
    /// For each cell, one more than its critter's place in `bodies`, or 0.
    occupants: Grid<u32>,
}

impl<R: Rules> Board<R> {
    pub fn new(shape: Shape) -> Self {
        Self { shape, bodies: Vec::new(), ground: R::bare_ground(shape), occupants: Grid::new(shape.size()) }
    }

    /// Returns the index in `bodies` of the critter on a cell.
    #[inline]
    pub fn occupant(&self, at: Point) -> Option<usize> {
        (self.occupants[at] as usize).checked_sub(1)
    }

    #[inline]
    pub fn is_free(&self, at: Point) -> bool {
        self.occupants[at] == 0
    }

    /// Starts to fetch who stands on and around a cell into the cache.
    #[inline]
    pub fn prefetch_around(&self, at: Point) {
        self.occupants.prefetch_around(at);
    }

    /// Adds a body, whose cell must be free, and returns its index.
    pub fn add(&mut self, body: Body<R>) -> usize {
        self.occupants[body.at] = self.bodies.len() as u32 + 1;
        self.bodies.push(body);
        self.bodies.len() - 1
    }

    /// Moves a critter to a cell, which must be free.
    pub fn walk(&mut self, who: usize, to: Point) {
        let from = std::mem::replace(&mut self.bodies[who].at, to);
        self.occupants[from] = 0;
        self.occupants[to] = who as u32 + 1;
    }

    pub fn kill(&mut self, who: usize) {
        self.bodies[who].alive = false;
        self.occupants[self.bodies[who].at] = 0;
    }

    /// Drops the dead from the list, which changes the places of the living.
    pub fn bury(&mut self) {
        self.bodies.retain(|body| body.alive);
        for (number, body) in (1..).zip(&self.bodies) {
            self.occupants[body.at] = number;
        }
    }

    /// Changes the board's shape, but not the ground's. Every critter must be inside the new one.
    pub fn reshape(&mut self, shape: Shape) {
        if shape.size() != self.shape.size() {
            self.occupants = self.occupants.resized(shape.size());
        }
        self.shape = shape;
    }
}

/// A critter's view of the world while it is being asked something.
pub struct Senses<'a, R: Rules> {
    board: &'a Board<R>,
    /// The critter's index among the bodies.
    who: usize,
    at: Point,
    pub rng: &'a mut Rng,
}

impl<'a, R: Rules> Senses<'a, R> {
    #[inline]
    pub fn new(board: &'a Board<R>, who: usize, rng: &'a mut Rng) -> Self {
        Self { board, who, at: board.bodies[who].at, rng }
    }

    /// Returns the whole board. It is for an interpreter, whose critters may also ask one another what they see.
    pub fn board(&self) -> &'a Board<R> {
        self.board
    }

    pub fn id(&self) -> u64 {
        self.board.bodies[self.who].id
    }

    pub fn position(&self) -> Point {
        self.at
    }

    /// The world's width and height.
    pub fn size(&self) -> (u32, u32) {
        self.board.shape.size()
    }
}
