//! The API of the classic game.

mod natives;

use natives::{BOARD, DIRECTIONS};
use rquickjs::FromJs;
use rquickjs::function::IntoArgs;

use super::critter::{ScriptedCritter, as_color, as_glyph};
use super::hints::{COLORS, Vocabulary};
use super::{DRIVER_IMPORTS, GLOBALS_IMPORTS, Game, Scriptable, ScriptedSpecies};
use crate::script::lang::js::{Advice, PlaceMethods};
use crate::script::runtime::parts::Api;
use crate::sim::critters::Dormant;
use crate::sim::critters::classic::species::argument_for;
use crate::sim::critters::classic::{Attack, Classic, Critter, Direction, News, Senses};
use crate::sim::{Attributes, Color, Glyph, Params, Point};

pub static API: Api = Api {
    globals: include_str!("js/api.js"),
    globals_imports: GLOBALS_IMPORTS,
    driver: include_str!("js/driver.js"),
    driver_imports: DRIVER_IMPORTS,
    add_natives: natives::add_natives,
};

pub static ADVICE: Advice = Advice {
    constants: &[("Direction", "NORTH SOUTH EAST WEST CENTER"), ("Attack", "ROAR POUNCE SCRATCH FORFEIT"), COLORS],
    countable: &[],
    places: PlaceMethods::NONE,
    about_method: |name, class| VOCABULARY.about_method(name, class),
    about_error: |message, line, source| VOCABULARY.about_error(message, line, source),
};

const VOCABULARY: Vocabulary = Vocabulary {
    methods: &METHODS,
    inherited: &["getX", "getY", "getWidth", "getHeight", "getNeighbor"],
    undefined: &[
        (&["NORTH", "SOUTH", "EAST", "WEST", "CENTER"], "Put Direction. before it."),
        (&["ROAR", "POUNCE", "SCRATCH", "FORFEIT"], "Put Attack. before it."),
        (&["Ant", "Bird", "Hippo", "Vulture", "Stone"], "A species is one file: copy that class in, above yours."),
    ],
};

/// `ATTACKS` and `METHODS` are in the order of `js/api.js` and `js/driver.js`.
const ATTACKS: [Attack; 4] = [Attack::Roar, Attack::Pounce, Attack::Scratch, Attack::Forfeit];
const METHODS: [&str; 12] =
    ["getMove", "eat", "fight", "toString", "getColor", "win", "lose", "sleep", "wakeup", "mate", "mateEnd", "reset"];

/// An index into [`METHODS`]. The methods for [`News`] follow the five questions, in the order of that enum.
enum Call {
    GetMove,
    Eat,
    Fight,
    ToString,
    GetColor,
    FirstNews,
}

impl Scriptable for Classic {
    const GAME: Game = Game::Classic;

    fn construct(species: &ScriptedSpecies, attributes: &Attributes, me: &mut Senses) {
        let argument = argument_for(&species.runner.class, attributes, me.rng);
        BOARD.set(me.board(), || species.construct(me.id(), argument, me.rng));
    }

    fn boxed(critter: ScriptedCritter) -> Box<dyn Critter> {
        Box::new(critter)
    }
}

impl ScriptedCritter {
    /// Makes one call, during which the script can see the board. `None` stands for the default answer.
    fn ask_on_board<T: for<'js> FromJs<'js>>(
        &self,
        call: usize,
        arguments: impl for<'js> IntoArgs<'js>,
        me: &mut Senses,
    ) -> Option<T> {
        let runner = &self.species.runner;
        BOARD.set(me.board(), || runner.call(METHODS[call], me.rng, |driver| driver.ask(arguments))).flatten()
    }

    fn ask<T: for<'js> FromJs<'js>>(&self, call: usize, opponent: Option<&str>, me: &mut Senses) -> Option<T> {
        self.ask_on_board(call, (call as u32, self.id as f64, opponent), me)
    }
}

impl Critter for ScriptedCritter {
    fn get_move(&mut self, me: &mut Senses) -> Direction {
        let (Point { x, y }, (width, height)) = (me.position(), me.size());
        let arguments = (Call::GetMove as u32, self.id as f64, (), x, y, width, height);
        let place = self.ask_on_board::<usize>(Call::GetMove as usize, arguments, me);
        place.and_then(|place| DIRECTIONS.get(place).copied()).unwrap_or_else(|| Dormant.get_move(me))
    }

    fn eat(&mut self, me: &mut Senses) -> bool {
        self.ask(Call::Eat as usize, None, me).unwrap_or_else(|| Dormant.eat(me))
    }

    fn fight(&mut self, opponent: &str, me: &mut Senses) -> Attack {
        let place = self.ask::<usize>(Call::Fight as usize, Some(opponent), me);
        place.and_then(|place| ATTACKS.get(place).copied()).unwrap_or_else(|| Dormant.fight(opponent, me))
    }

    fn glyph(&mut self, me: &mut Senses) -> Glyph {
        self.ask(Call::ToString as usize, None, me).map_or_else(|| Dormant.glyph(me), as_glyph)
    }

    fn color(&mut self, me: &mut Senses) -> Color {
        self.ask(Call::GetColor as usize, None, me).map_or_else(|| Dormant.color(me), as_color)
    }

    fn hear(&mut self, news: News, me: &mut Senses) {
        self.ask::<()>(Call::FirstNews as usize + news as usize, None, me);
    }

    fn fields(&self) -> Option<Params> {
        self.read_fields()
    }
}
