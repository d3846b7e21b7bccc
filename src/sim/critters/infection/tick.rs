//! A tick of Infection: the order, each critter's choice, and hops, turns and infections.

use std::cmp::Reverse;

use super::critter::Action;
use super::settings::{Immunity, LooksAsked, MovesAsked, Order, Settings};
use super::{Body, Game};
use crate::sim::event::{EventKind, Observer};
use crate::sim::{Attributes, Facing, Point, Rng};

const TURN: EventKind = EventKind::detail("turn");
const INFECTION: EventKind = EventKind::new("infection");

/// For the order, an infect count above this counts as this.
const HIGHEST_ORDERED_COUNT: u32 = 10;

impl Game {
    pub fn step(&mut self, settings: &Settings, rng: &mut Rng, observer: &mut impl Observer) {
        self.draw_order(settings.order, rng);
        let turns = 0..self.order.len();
        let chosen: Vec<Action> = match settings.moves_asked {
            MovesAsked::InTurn => Vec::new(),
            MovesAsked::InAdvance => {
                turns.clone().map(|turn| self.choose(self.order[turn] as usize, settings, rng, observer)).collect()
            }
        };
        for turn in turns {
            let who = self.order[turn] as usize;
            if self.board.bodies[who].alive {
                let action = chosen.get(turn).copied().unwrap_or_else(|| self.choose(who, settings, rng, observer));
                self.act(who, action, settings, rng, observer);
            }
        }
        self.bury();
        self.board.bodies.iter_mut().for_each(|body| body.status.is_immune = false);
        if settings.looks_asked == LooksAsked::AfterTick {
            (0..self.critters.len()).for_each(|who| self.ask_looks(who, rng));
        }
    }

    /// Draws this tick's order. The sorts are stable, so the shuffle breaks their ties.
    fn draw_order(&mut self, order: Order, rng: &mut Rng) {
        self.shuffle(rng);
        let bodies = &self.board.bodies;
        match order {
            Order::Random => {}
            Order::MoveScore => {
                let draws = Vec::from_iter(bodies.iter().map(|body| rng.below(body.status.move_score() as usize + 10)));
                self.order.sort_by_key(|&who| Reverse(draws[who as usize]));
            }
            Order::InfectCount => {
                self.order.sort_by_key(|&who| bodies[who as usize].status.infect_count.min(HIGHEST_ORDERED_COUNT));
            }
        }
    }

    fn choose(&mut self, who: usize, settings: &Settings, rng: &mut Rng, observer: &mut impl Observer) -> Action {
        let action = self.critters[who].get_move(&self.board.info_for(who), rng);
        self.report_answer(observer, who, || "getMove(info)".into(), action);
        if settings.looks_asked == LooksAsked::AfterMove {
            self.ask_looks(who, rng);
        }
        action
    }

    fn act(&mut self, who: usize, action: Action, settings: &Settings, rng: &mut Rng, observer: &mut impl Observer) {
        let Body { at: from, status, .. } = self.board.bodies[who];
        match action {
            Action::Hop => self.hop(who, observer),
            Action::Left => self.turn(who, status.facing.left(), observer),
            Action::Right => self.turn(who, status.facing.right(), observer),
            Action::Infect => match self.find_victim(who, settings, rng) {
                Ok(victim) => self.infect(who, victim, settings, rng, observer),
                Err(why) => self.report(observer, who, EventKind::REST, || format!("infected nobody: {why}")),
            },
            Action::Null => self.report(observer, who, EventKind::REST, || "did nothing".into()),
        }
        let body = &mut self.board.bodies[who];
        body.status.record_turn(body.at != from);
    }

    fn cell_in_front(&self, who: usize) -> Option<Point> {
        let body = &self.board.bodies[who];
        self.board.shape.beside(body.at, body.status.facing.offset())
    }

    fn hop(&mut self, who: usize, observer: &mut impl Observer) {
        let Some(to) = self.cell_in_front(who).filter(|&to| self.board.is_free(to)) else {
            return self.report(observer, who, EventKind::REST, || "could not hop: the way was blocked".into());
        };
        self.board.walk(who, to);
        let facing = self.board.bodies[who].status.facing;
        self.report(observer, who, EventKind::MOVE, || format!("hopped {}", facing.name()));
    }

    fn turn(&mut self, who: usize, facing: Facing, observer: &mut impl Observer) {
        self.board.bodies[who].status.facing = facing;
        self.report(observer, who, TURN, || format!("turned to face {}", facing.name()));
    }

    /// Returns the critter that an attack takes, or why it fails.
    fn find_victim(&self, who: usize, settings: &Settings, rng: &mut Rng) -> Result<usize, &'static str> {
        let bodies = &self.board.bodies;
        let in_front = self.cell_in_front(who).and_then(|cell| self.board.occupant(cell));
        let Some(victim) = in_front.filter(|&other| bodies[other].team != bodies[who].team) else {
            return Err("no other species was in front");
        };
        if settings.immunity == Immunity::On && bodies[victim].status.is_immune {
            return Err("the critter in front was immune");
        }
        if !bodies[who].status.has_just_hopped && rng.chance(settings.fail_chance) {
            return Err("it had not just hopped, and failed by chance");
        }
        Ok(victim)
    }

    /// Replaces the victim with a newborn of the attacker's species, which is not in this tick's order.
    fn infect(&mut self, who: usize, victim: usize, settings: &Settings, rng: &mut Rng, observer: &mut impl Observer) {
        let attacker = &mut self.board.bodies[who];
        attacker.status.infect_count = attacker.status.infect_count.saturating_add(1);
        let (team, old) = (attacker.team, &self.board.bodies[victim]);
        let status = old.status.passed_on(settings.newborn_keeps);
        let body =
            Body { glyph: old.glyph.clone(), color: old.color, ..Body::new(self.ids.fresh(), team, old.at, status) };
        self.kill(victim, rng);
        let newborn = self.add(body, &Attributes::default(), rng);

        observer.see_birth(|| (self.board.bodies[newborn].id, self.board.bodies[who].id));
        observer.see_kill(|| (self.name_of(who), self.name_of(victim)));
        self.report(observer, who, INFECTION, || format!("infected {}", self.title_of(victim)));
        self.report(observer, victim, EventKind::DEATH, || format!("was infected by {}", self.title_of(who)));
        self.report(observer, newborn, EventKind::BIRTH, || format!("took the place of {}", self.title_of(victim)));
    }
}
