//! The API of Infection. A script is handed all that it may know, so it needs no function to reach the board.

use rquickjs::FromJs;

use super::critter::{ScriptedCritter, as_color, as_glyph};
use super::hints::{COLORS, Vocabulary};
use super::{DRIVER_IMPORTS, GLOBALS_IMPORTS, Game, Scriptable, ScriptedSpecies};
use crate::script::lang::js::{Advice, PlaceMethods};
use crate::script::runtime::parts::Api;
use crate::sim::critters::Dormant;
use crate::sim::critters::infection::species::argument_for;
use crate::sim::critters::infection::{Action, Critter, CritterInfo, Infection, Senses, Side};
use crate::sim::{Attributes, Color, Glyph, Params, Rng};

pub static API: Api = Api {
    globals: include_str!("js/api.js"),
    globals_imports: GLOBALS_IMPORTS,
    driver: include_str!("js/driver.js"),
    driver_imports: DRIVER_IMPORTS,
    add_natives: |_, _| Ok(()),
};

pub static ADVICE: Advice = Advice {
    constants: &[
        ("Action", "HOP LEFT RIGHT INFECT"),
        ("Neighbor", "WALL EMPTY SAME OTHER"),
        ("Direction", "NORTH SOUTH EAST WEST"),
        COLORS,
    ],
    countable: &[],
    places: PlaceMethods::NONE,
    about_method: |name, class| VOCABULARY.about_method(name, class),
    about_error: |message, line, source| VOCABULARY.about_error(message, line, source),
};

const VOCABULARY: Vocabulary = Vocabulary {
    methods: &METHODS,
    inherited: &[],
    undefined: &[
        (&["HOP", "LEFT", "RIGHT", "INFECT"], "Put Action. before it."),
        (&["WALL", "EMPTY", "SAME", "OTHER"], "Put Neighbor. before it."),
        (&["NORTH", "SOUTH", "EAST", "WEST"], "Put Direction. before it."),
        (&["getFront", "getBack", "getLeft", "getRight", "getDirection"], "Put info. before it."),
        (&["info"], "Write getMove(info), and hand info to any other method that needs it."),
        (&["Bear", "Lion", "Tiger", "Giant", "FlyTrap"], "A species is one file: copy that class in, above yours."),
    ],
};

/// `ACTIONS` and `METHODS` are in the order of `js/api.js` and `js/driver.js`.
const ACTIONS: [Action; 5] = [Action::Hop, Action::Left, Action::Right, Action::Infect, Action::Null];
const METHODS: [&str; 3] = ["getMove", "toString", "getColor"];

/// An index into [`METHODS`].
#[derive(Clone, Copy)]
enum Call {
    GetMove,
    ToString,
    GetColor,
}

impl Scriptable for Infection {
    const GAME: Game = Game::Infection;

    fn construct(species: &ScriptedSpecies, attributes: &Attributes, me: &mut Senses) {
        let argument = argument_for(&species.runner.class, attributes, me.rng);
        species.construct(me.id(), argument, me.rng);
    }

    fn boxed(critter: ScriptedCritter) -> Box<dyn Critter> {
        Box::new(critter)
    }
}

/// Packs the four sides into one number, as `CritterInfo` in `js/api.js` reads them.
fn packed_sides(info: &CritterInfo) -> u32 {
    let bits = |side: Side| side.neighbor as u32 | (side.facing as u32) << 2 | u32::from(side.is_threat) << 4;
    bits(info.front) | bits(info.right) << 5 | bits(info.back) << 10 | bits(info.left) << 15
}

impl ScriptedCritter {
    /// Makes a call that takes no argument. `None` stands for the default answer.
    fn ask_looks<T: for<'js> FromJs<'js>>(&self, call: Call, rng: &mut Rng) -> Option<T> {
        let arguments = (call as u32, self.id as f64);
        self.species.runner.call(METHODS[call as usize], rng, |driver| driver.ask(arguments)).flatten()
    }
}

impl Critter for ScriptedCritter {
    fn get_move(&mut self, info: &CritterInfo, rng: &mut Rng) -> Action {
        let (call, sides) = (Call::GetMove, packed_sides(info));
        let arguments = (call as u32, self.id as f64, sides, info.facing as u32, info.move_score, info.infect_count);
        let place: Option<usize> =
            self.species.runner.call(METHODS[call as usize], rng, |driver| driver.ask(arguments)).flatten();
        place.and_then(|place| ACTIONS.get(place).copied()).unwrap_or_else(|| Dormant.get_move(info, rng))
    }

    fn glyph(&mut self, rng: &mut Rng) -> Glyph {
        self.ask_looks(Call::ToString, rng).map_or_else(|| Dormant.glyph(rng), as_glyph)
    }

    fn color(&mut self, rng: &mut Rng) -> Color {
        self.ask_looks(Call::GetColor, rng).map_or_else(|| Dormant.color(rng), as_color)
    }

    fn fields(&self) -> Option<Params> {
        self.read_fields()
    }
}
