//! Advice about the mistakes that authors of models make.

use super::methods;
use crate::script::lang::js::{Advice, PlaceMethods};
use crate::sim::language::tokens;

pub static ADVICE: Advice =
    Advice { constants: &[], countable: &["neighbors"], places: PLACE_METHODS, about_method, about_error };

const PLACE_METHODS: PlaceMethods = PlaceMethods {
    giving: &["around"],
    taking: &[
        "get",
        "set",
        "addAt",
        "countAround",
        "sumAround",
        "around",
        "at",
        "isInside",
        "wrap",
        "distance",
        "moveTo",
    ],
};

/// The methods that biotope calls.
const CALLED: [&str; 4] = ["setup", "step", "stats", "getColor"];
/// The methods of `Random` that are written in JavaScript, and those of JavaScript's own that models often call.
const OTHER_METHODS: &str = "pick shuffle normal push pop shift unshift map filter find some every reduce forEach sort slice \
    splice concat includes indexOf join flat flatMap from has delete keys values entries floor ceil round abs min max sqrt exp log";

/// Hints for a name that is not defined.
const UNDEFINED: [(&[&str], &str); 4] = [
    (&["self"], "Write this."),
    (
        &["params", "layers", "tick", "width", "height"],
        "Put this. before it in the model, and this.model. in an agent.",
    ),
    (&["Date", "setTimeout", "performance"], "There is no clock. A model has this.tick."),
    (&["require", "fetch", "process", "window", "document"], "A model has no files, network or page."),
];

/// Names from NetLogo, Mesa and Python, with what is written here.
const FOREIGN: [(&[&str], &str); 8] = [
    (&["forward", "fd", "move", "move_relative"], "moveBy(dx, dy)"),
    (&["setxy", "move_agent"], "an agent's moveTo({ x, y })"),
    (&["remove", "kill"], "die()"),
    (&["hatch"], "spawn(agent)"),
    (&["ask", "shuffle_do", "schedule"], "the model's stepAll(Kind)"),
    (&["choice", "oneOf"], "Random.pick(list)"),
    (&["randint", "randrange", "nextInt"], "Random.int(low, high)"),
    (&["pos", "cell"], "an agent's x and y, or the agent itself as a place"),
];

/// Hints for an error whose message has these words.
const BY_MESSAGE: [(&[&str], &str); 6] = [
    (&["this is not initialized"], "A constructor must begin with super();"),
    (&["'x' is read-only", "'y' is read-only"], "Move with moveTo({ x, y }) or moveBy(dx, dy)."),
    (&["'alive' is read-only"], "Call die()."),
    (&["'model' is read-only", "'id' is read-only"], "Every agent has it already, so leave this line out."),
    (
        &["is read-only"],
        "Parameters, layers and the board's size are set from outside. Keep your own value in another field.",
    ),
    (&["not extensible"], "Keep it in a field, a static field or a top-level variable."),
];

pub fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let distance =
        |other: &str| strsim::damerau_levenshtein(&name.to_lowercase().replace('_', ""), &other.to_lowercase());
    known.filter(|other| *other != name && distance(other) <= other.len() / 4).min_by_key(|other| distance(other))
}

fn about_method(name: &str, _class: &str) -> Option<String> {
    let meant = if name == "go" {
        "step"
    } else {
        nearest(name, CALLED.into_iter())
            .filter(|meant| meant.len() != name.len() || name.eq_ignore_ascii_case(meant))?
    };
    Some(format!("biotope does not call {name}(). Did you mean {meant}()?"))
}

fn about_error(message: &str, line: &str, source: &str) -> Option<String> {
    if let Some(name) = message.strip_prefix("ReferenceError: ").and_then(|rest| rest.strip_suffix(" is not defined")) {
        let hint = UNDEFINED.iter().find(|(names, _)| names.contains(&name)).map(|&(_, hint)| hint.to_owned());
        return hint.or_else(|| about_undefined_name(name, source));
    }
    if message.ends_with("not a function") {
        return about_call(line, source);
    }
    if message.ends_with("of undefined") {
        return about_missing_object(line, source);
    }
    BY_MESSAGE
        .iter()
        .find(|(signs, _)| signs.iter().any(|sign| message.contains(sign)))
        .map(|&(_, hint)| hint.to_owned())
}

/// Whether the source gives a value to a field of this name, in a class's body or as `this.name`.
fn is_field(name: &str, words: &[&str]) -> bool {
    words.windows(4).any(|run| [".", "{", "}", ";"].contains(&run[0]) && run[1..3] == [name, "="] && run[3] != "=")
}

fn about_undefined_name(name: &str, source: &str) -> Option<String> {
    let words = tokens(source);
    if methods::names().any(|method| method == name) {
        return Some(format!("Write this.{name}."));
    }
    if is_field(name, &words) {
        return Some(format!("For a field, write this.{name}. A new variable needs let or const."));
    }
    let declared = words.windows(2).filter(|pair| ["class", "const", "let", "function"].contains(&pair[0]));
    nearest(name, declared.map(|pair| pair[1])).map(|meant| format!("Did you mean {meant}?"))
}

fn about_foreign(name: &str) -> Option<String> {
    FOREIGN.iter().find(|(names, _)| names.contains(&name)).map(|(_, own)| format!("In place of {name}, use {own}."))
}

/// Says what may be meant where a line reads a property of `undefined`.
fn about_missing_object(line: &str, source: &str) -> Option<String> {
    if ["this.params", "this.layers"].iter().any(|own| line.contains(own)) {
        return Some("In an agent, write this.model.params and this.model.layers.".to_owned());
    }
    let (words, all_words) = (tokens(line), tokens(source));
    let members = words.windows(3).filter(|run| run[0] != "layers" && run[1] == ".").map(|run| run[2]);
    let layers = all_words.split(|word| *word == "static").find(|field| field.first() == Some(&"layers"));
    let is_layer = |name| layers.is_some_and(|field| field.windows(3).any(|run| run == [name, ":", "{"]));
    members.filter(|name| !is_field(name, &all_words)).find_map(|name| {
        if is_layer(name) { Some(format!("The model has this layer as layers.{name}.")) } else { about_foreign(name) }
    })
}

/// Names the method that is missing, which the interpreter does not.
fn about_call(line: &str, source: &str) -> Option<String> {
    let (words, all_words) = (tokens(line), tokens(source));
    let called = Vec::from_iter(words.windows(3).filter(|run| run[0] == "." && run[2] == "(").map(|run| run[1]));
    let own = all_words.windows(3).filter(|run| run[0] != "." && run[2] == "(").map(|run| run[1]);
    let known = Vec::from_iter(own.chain(methods::names().chain(OTHER_METHODS.split(' ')).map(|name| name as &str)));
    if let Some(missing) = called.iter().find(|name| !known.contains(name)) {
        let hint = nearest(missing, known.iter().copied()).map(|meant| format!("Did you mean {meant}()?"));
        let hint = about_foreign(missing).or(hint).unwrap_or_default();
        return Some(format!("There is no method {missing}(). {hint}"));
    }
    let is_native = |name: &str| methods::names().any(|method| method == name);
    if let Some(hidden) = called.iter().find(|name| is_native(name) && is_field(name, &all_words)) {
        return Some(format!("The field {hidden} hides the method {hidden}(). Rename the field."));
    }
    if let Some(run) = words.windows(3).find(|run| run[0] == "." && is_native(run[1]) && run[2] == ".") {
        return Some(format!("{0} is a method, so write {0}().", run[1]));
    }
    let names = Vec::from_iter(called.iter().map(|name| format!("{name}()"))).join(" or ");
    (!called.is_empty())
        .then(|| format!("What stands before {names} has no such method. An agent reaches the model's as this.model."))
}
