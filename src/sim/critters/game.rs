//! A game in play: the board, the critters and the teams. Each game's `tick.rs` adds its rules.

use super::board::{Board, Body, Senses};
use super::rules::{Behavior, Rules};
use super::species::Species;
use crate::sim::agent::Ids;
use crate::sim::{Agent, Attributes, Figure, Icon, LegendEntry, Point, Rng, Shape, Tint};

/// A species in the game, with its score.
pub struct Team<R: Rules> {
    pub species: Species<R>,
    pub alive: u64,
    pub tally: R::Tally,
}

impl<R: Rules> Team<R> {
    pub fn new(species: Species<R>) -> Self {
        Self { species, alive: 0, tally: R::Tally::default() }
    }

    /// Names its stats, as in `Ant.alive` for the count `alive`.
    pub fn stat_names(&self, counts: &[&str]) -> Vec<String> {
        counts.iter().map(|count| format!("{}.{count}", self.species.name)).collect()
    }

    pub fn legend_entry(&self, counts: &[&str]) -> LegendEntry {
        LegendEntry {
            name: self.species.name.clone(),
            icon: Icon::Badge,
            tint: Tint { dark: self.species.color, light: self.species.color },
            glyph: self.species.glyph.clone(),
            stats: self.stat_names(counts),
            expected: true,
            value: None,
            is_fleeting: false,
        }
    }
}

/// A game under the rules `R`. A critter is named by its index in the lists, which is called `who`.
pub struct Game<R: Rules> {
    pub board: Board<R>,
    /// The behavior of each of the board's bodies. The two are apart so that a critter can read the board while it
    /// changes itself.
    pub critters: Vec<Box<R::Critter>>,
    pub teams: Vec<Team<R>>,
    pub ids: Ids,
    /// This tick's order, kept so that a tick allocates nothing.
    pub order: Vec<u32>,
}

impl<R: Rules> Game<R> {
    pub fn new(shape: Shape) -> Self {
        let board = Board::new(shape);
        Self { board, critters: Vec::new(), teams: Vec::new(), ids: Ids::default(), order: Vec::new() }
    }

    /// Puts all critters into a new random order.
    pub fn shuffle(&mut self, rng: &mut Rng) {
        self.order.clear();
        self.order.extend(0..self.critters.len() as u32);
        rng.shuffle(&mut self.order);
    }

    /// Places a critter with a fresh id and no attributes on a cell, which must be free.
    pub fn spawn(&mut self, team: usize, at: Point, rng: &mut Rng) {
        let none = Attributes::default();
        let body = Body::new(self.ids.fresh(), team, at, R::first_status(&none, rng));
        self.place(body, &none, rng);
    }

    /// Adds a critter, and asks it for its looks.
    pub fn place(&mut self, body: Body<R>, attributes: &Attributes, rng: &mut Rng) {
        let who = self.add(body, attributes, rng);
        self.ask_looks(who, rng);
        let body = &self.board.bodies[who];
        let Team { species, alive, .. } = &mut self.teams[body.team];
        // The legend shows a user's species as its first critter looks.
        if *alive == 1 && species.scripted().is_some() {
            (species.glyph, species.color) = (body.glyph.clone(), body.color);
        }
    }

    /// Makes the critter for a body, and returns its index. The cell must be free, and the id the highest on the board.
    pub fn add(&mut self, body: Body<R>, attributes: &Attributes, rng: &mut Rng) -> usize {
        let team = &mut self.teams[body.team];
        let who = self.board.add(body);
        self.critters.push(team.species.create(attributes, &mut Senses::new(&self.board, who, rng)));
        team.alive += 1;
        who
    }

    /// Puts a critter on its own cell or a free one, and sets attributes that it has.
    pub fn change(&mut self, who: usize, to: Point, attributes: &Attributes, rng: &mut Rng) {
        if to != self.board.bodies[who].at {
            R::before_carrying(self, who, rng);
            self.board.walk(who, to);
        }
        R::change_status(&mut self.board.bodies[who].status, attributes);
        let before = self.critters[who].attributes();
        self.critters[who].set_attributes(attributes);
        // Being asked may change a critter, so only one that may look different is.
        if self.critters[who].attributes() != before {
            self.ask_looks(who, rng);
        }
    }

    /// Takes a critter off the board. It stays in the lists until [`Self::bury`].
    pub fn kill(&mut self, who: usize, rng: &mut Rng) {
        self.board.kill(who);
        self.teams[self.board.bodies[who].team].alive -= 1;
        R::after_removal(self, who, rng);
    }

    /// Drops the dead from the lists, which changes the indexes of the living.
    pub fn bury(&mut self) {
        if self.board.bodies.iter().any(|body| !body.alive) {
            let mut bodies = self.board.bodies.iter();
            self.critters.retain(|_| bodies.next().is_some_and(|body| body.alive));
            self.board.bury();
        }
    }

    pub fn remove_at(&mut self, cells: &[Point], rng: &mut Rng) {
        for &at in cells {
            if let Some(who) = self.board.occupant(at) {
                self.kill(who, rng);
            }
        }
        self.bury();
    }

    pub fn remove_where(&mut self, is_removed: impl Fn(&Body<R>) -> bool, rng: &mut Rng) {
        let cells = Vec::from_iter(self.board.bodies.iter().filter(|body| is_removed(body)).map(|body| body.at));
        self.remove_at(&cells, rng);
    }

    #[inline]
    pub fn ask<T>(
        &mut self,
        who: usize,
        rng: &mut Rng,
        question: impl FnOnce(&mut R::Critter, &mut Senses<R>) -> T,
    ) -> T {
        question(self.critters[who].as_mut(), &mut Senses::new(&self.board, who, rng))
    }

    pub fn ask_looks(&mut self, who: usize, rng: &mut Rng) {
        let (glyph, color) = self.ask(who, rng, |critter, me| critter.looks(me));
        let body = &mut self.board.bodies[who];
        (body.glyph, body.color) = (glyph, color);
    }

    /// Returns each critter as the outside sees it, with the attributes that it gives itself.
    pub fn agents(&self) -> impl ExactSizeIterator<Item = Agent> {
        self.board.bodies.iter().zip(&self.critters).map(|(body, critter)| Agent {
            id: body.id,
            species: self.teams[body.team].species.name.clone(),
            at: body.at,
            attributes: critter.attributes(),
            looks: Some(R::looks(body)),
        })
    }

    pub fn figures(&self) -> impl Iterator<Item = Figure> {
        self.board.bodies.iter().map(|body| Figure {
            at: body.at,
            thing: body.team as u16,
            looks: Some(R::looks(body)),
        })
    }
}
