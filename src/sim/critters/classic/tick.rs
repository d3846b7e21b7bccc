//! A tick of the classic game: moves, fights, mating, meals and sleep.

use super::board::Mating;
use super::critter::{Attack, News};
use super::events::{MATING, SLEEP};
use super::settings::Settings;
use super::{Body, Game};
use crate::sim::critters::events::ANSWER;
use crate::sim::event::{EventKind, Observer, bearing};
use crate::sim::grid::EIGHT_NEIGHBORS;
use crate::sim::prefetch::{TURNS_AHEAD, prefetch};
use crate::sim::{Glyph, Point, Rng};

/// With more critters than this, their memory is fetched ahead of their turns.
const CACHED_CRITTERS: usize = 4096;

/// What a team has scored, besides its living critters.
#[derive(Default)]
pub struct Tally {
    pub kills: u64,
    pub food: u64,
}

impl Game {
    pub fn step(&mut self, tick: u64, settings: &Settings, rng: &mut Rng, observer: &mut impl Observer) {
        self.shuffle(rng);
        let is_crowd = self.order.len() > CACHED_CRITTERS;
        for turn in 0..self.order.len() {
            if is_crowd {
                self.prefetch_turns(&self.order[turn..]);
            }
            self.take_turn(self.order[turn] as usize, settings, rng, observer);
        }
        self.bury();
        self.run_timers(rng, observer);
        if tick.is_multiple_of(settings.food_interval) {
            self.drop_food(rng);
        }
        for who in 0..self.critters.len() {
            if is_crowd && who + TURNS_AHEAD < self.critters.len() {
                self.prefetch_surroundings(who + TURNS_AHEAD);
            }
            self.ask_looks(who, rng);
        }
    }

    /// Starts to fetch what two of the coming turns will need. A body comes first, since it says where its cells are.
    #[inline]
    fn prefetch_turns(&self, coming: &[u32]) {
        if let Some(&who) = coming.get(2 * TURNS_AHEAD) {
            // A body ends in the cache line where the next begins.
            prefetch(&self.board.bodies, who as usize);
            prefetch(&self.board.bodies, who as usize + 1);
            prefetch(&self.critters, who as usize);
            self.prefetch_surroundings(coming[TURNS_AHEAD] as usize);
        }
    }

    #[inline]
    fn prefetch_surroundings(&self, who: usize) {
        let at = self.board.bodies[who].at;
        self.board.prefetch_around(at);
        self.board.ground.grid().prefetch_around(at);
    }

    fn take_turn(&mut self, who: usize, settings: &Settings, rng: &mut Rng, observer: &mut impl Observer) {
        let body = &self.board.bodies[who];
        if !body.alive || body.status.is_busy() {
            return;
        }
        let (from, team) = (body.at, body.team);
        let direction = self.ask(who, rng, |critter, me| critter.get_move(me));
        self.report_answer(observer, who, || "getMove()".into(), direction);
        if let Some(to) = self.board.shape.beside(from, direction.offset()).filter(|&to| to != from) {
            match self.board.occupant(to) {
                None => {
                    self.board.walk(who, to);
                    self.report(observer, who, EventKind::MOVE, || format!("went {}", bearing(from, to)));
                }
                Some(other) if self.board.bodies[other].team != team => self.fight(who, other, rng, observer),
                Some(other) => self.court(who, other, settings, rng, observer),
            }
        } else {
            self.report(observer, who, EventKind::REST, || format!("chose {direction:?}, and stayed").to_lowercase());
        }
        let body = &self.board.bodies[who];
        if body.alive && self.board.ground.has_food(body.at) {
            let eats = self.ask(who, rng, |critter, me| critter.eat(me));
            self.report(observer, who, ANSWER, || format!("eat() = {eats}"));
            if eats {
                self.feed(who, settings, rng, observer);
            }
        }
    }

    fn fight(&mut self, mover: usize, defender: usize, rng: &mut Rng, observer: &mut impl Observer) {
        let attack = self.ask_attack(mover, defender, rng, observer);
        let defense = self.ask_attack(defender, mover, rng, observer);
        let helpless = self.board.bodies[defender].status.is_busy();
        let mover_wins = helpless || attack.beats(defense) || (attack == defense && rng.coin());
        let (winner, loser) = if mover_wins { (mover, defender) } else { (defender, mover) };

        self.tell(winner, News::Win, rng);
        self.tell(loser, News::Lose, rng);
        self.teams[self.board.bodies[winner].team].tally.kills += 1;
        self.kill(loser, rng);
        if mover_wins {
            self.board.walk(mover, self.board.bodies[defender].at);
        }
        let side = |who| (who, if who == mover { attack } else { defense });
        self.report_fight(observer, side(winner), side(loser), helpless);
    }

    fn court(&mut self, mover: usize, other: usize, settings: &Settings, rng: &mut Rng, observer: &mut impl Observer) {
        if self.board.bodies[mover].status.has_mated || self.board.bodies[other].status.has_mated {
            return self.report(observer, mover, EventKind::REST, || {
                format!("met {}, but one has mated before", self.title_of(other))
            });
        }
        for (who, partner) in [(mover, other), (other, mover)] {
            let mating = Mating { partner: self.board.bodies[partner].at, ticks_left: settings.mating_ticks };
            self.board.bodies[who].status.mating = Some(mating);
            self.board.bodies[who].status.has_mated = true;
            self.tell(who, News::Mate, rng);
            self.report(observer, who, MATING, || format!("began to mate with {}", self.title_of(partner)));
        }
    }

    fn feed(&mut self, who: usize, settings: &Settings, rng: &mut Rng, observer: &mut impl Observer) {
        let Body { at, team, .. } = self.board.bodies[who];
        self.board.ground.set_food(at, false);
        self.teams[team].tally.food += 1;
        self.report(observer, who, EventKind::MEAL, || {
            format!("ate its species' meal number {}", self.teams[team].tally.food)
        });
        if self.teams[team].tally.food.is_multiple_of(settings.meals_per_sleep) {
            self.board.bodies[who].status.sleep = rng.one_to(settings.max_sleep);
            self.tell(who, News::Sleep, rng);
            let until =
                || format!("fell asleep from that meal, with a timer of {}", self.board.bodies[who].status.sleep);
            self.report(observer, who, SLEEP, until);
        }
    }

    fn run_timers(&mut self, rng: &mut Rng, observer: &mut impl Observer) {
        for who in 0..self.critters.len() {
            let body = &mut self.board.bodies[who];
            if body.status.sleep > 0 {
                body.status.sleep -= 1;
                if body.status.sleep == 0 {
                    self.tell(who, News::Wakeup, rng);
                    self.report(observer, who, SLEEP, || "woke up".to_owned());
                }
            }
            if let Some(mating) = &mut self.board.bodies[who].status.mating {
                mating.ticks_left -= 1;
                // The first of the pair ends it for both, so there is one baby.
                if mating.ticks_left == 0 {
                    self.give_birth(who, rng, observer);
                }
            }
        }
    }

    fn give_birth(&mut self, parent: usize, rng: &mut Rng, observer: &mut impl Observer) {
        let Some(partner) = self.partner(parent) else { return };
        let cells = [parent, partner].map(|who| self.board.bodies[who].at);
        if let Some(birthplace) = self.find_birthplace(cells, rng) {
            self.spawn(self.board.bodies[parent].team, birthplace, rng);
            let parents = || format!("was born to {} and {}", self.title_of(parent), self.title_of(partner));
            self.report(observer, self.critters.len() - 1, EventKind::BIRTH, parents);
            observer.see_birth(|| (self.board.bodies[self.critters.len() - 1].id, self.board.bodies[parent].id));
        }
        self.end_mating(parent, rng);
        self.end_mating(partner, rng);
    }

    /// Picks a cell for a baby: a free one of the parents' 3 x 3 blocks, else any free one.
    fn find_birthplace(&self, parents: [Point; 2], rng: &mut Rng) -> Option<Point> {
        let board = &self.board;
        let around = parents.iter().flat_map(|&at| EIGHT_NEIGHBORS.map(|offset| board.shape.beside(at, offset)));
        let mut near: Vec<Point> = around.flatten().filter(|&at| board.is_free(at)).collect();
        // The blocks overlap, and a shared cell is no likelier than another.
        near.sort_unstable();
        near.dedup();
        rng.pick(&near).or_else(|| self.free_cell(rng))
    }

    fn drop_food(&mut self, rng: &mut Rng) {
        if let Some(at) = self.free_cell(rng) {
            self.board.ground.set_food(at, true);
        }
    }

    fn free_cell(&self, rng: &mut Rng) -> Option<Point> {
        let board = &self.board;
        let has_room = board.bodies.len() < board.shape.cells();
        has_room.then(|| board.shape.pick_anywhere(rng, |at| board.is_free(at))).flatten()
    }

    pub(super) fn partner(&self, who: usize) -> Option<usize> {
        self.board.occupant(self.board.bodies[who].status.mating?.partner)
    }

    pub(super) fn end_mating(&mut self, who: usize, rng: &mut Rng) {
        self.board.bodies[who].status.mating = None;
        self.tell(who, News::MateEnd, rng);
    }

    pub fn tell(&mut self, who: usize, news: News, rng: &mut Rng) {
        self.ask(who, rng, |critter, me| critter.hear(news, me));
    }

    fn ask_attack(&mut self, who: usize, opponent: usize, rng: &mut Rng, observer: &mut impl Observer) -> Attack {
        let glyph: Glyph = self.ask(opponent, rng, |critter, me| critter.glyph(me));
        self.board.bodies[opponent].glyph = glyph.clone();
        let attack = self.ask(who, rng, |critter, me| critter.fight(&glyph, me));
        self.report_answer(observer, who, || format!("fight({glyph:?})"), attack);
        attack
    }
}
