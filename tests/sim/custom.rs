//! Models that users write: their API, their mistakes, and what is saved of them.

use std::time::Duration;

use biotope::internal::engine::{Engine, Goal, Stopped, declare, run_scripts_with, try_model};
use biotope::internal::formats::snapshot;
use biotope::internal::refusal::{Refusal, Result};
use biotope::internal::sim::custom::REPORT;
use biotope::internal::sim::{Edit, Stat};
use serde_json::{Value, json};

use crate::common::server::BINARY;
use crate::common::{paint, params, set};

fn start_with(source: &str, changes: Value) -> Result<Engine> {
    run_scripts_with(BINARY);
    Engine::start_model(&declare(source.into())?, &params(changes), 1, None)
}

fn start(source: &str) -> Engine {
    start_with(source, json!({})).unwrap()
}

fn play(engine: &mut Engine, ticks: u64) -> Stopped {
    engine.advance(&mut Goal::ticks(ticks), Duration::MAX, None).unwrap().unwrap()
}

fn stats(engine: &Engine) -> Value {
    json!(Stat::listing(&engine.world().stats(), &engine.counts()))
}

fn given(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/data/models/{name}.js", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// A model of 4 x 3 cells whose members are on line 5, and whose Fish has its own on line 2.
fn pond(board: &str, fish: &str, members: &str) -> String {
    format!(
        "class Animal extends Agent {{}}\nclass Fish extends Animal {{ {fish} }}\nclass Frog extends Animal {{}}\n\
         class Pond extends Model {{ static board = {{ width: 4, height: 3, {board} }}; static species = [Fish, Frog]; \
         static params = {{ depth: {{ value: 2 }}, size: {{ value: 1, step: 1, start: true }} }}; \
         static layers = {{ bed: {{ states: {{ mud: 'brown', weed: '#0f0' }} }}, heat: {{ min: -10, max: 100 }} }};\n{members}\n}}"
    )
}

/// Runs statements in `setup()`, and returns what they log.
fn logged(board: &str, statements: &str) -> String {
    let setup = format!(
        "setup() {{ const {{ bed, heat }} = this.layers, at = (x, y) => ({{ x, y }}), log = console.log; {statements} }}"
    );
    let engine = start(&pond(board, "", &setup));
    Vec::from_iter(engine.reports[REPORT].log.iter().map(|line| &*line.text)).join(" | ")
}

fn refusal_of_trial(source: &str) -> Refusal {
    run_scripts_with(BINARY);
    declare(source.into()).and_then(|file| try_model(&file, &params(json!({})), None)).err().expect(source)
}

#[test]
fn places_layers_and_agents_do_as_the_manual_says() {
    let two = "const a = this.add(new Fish(), at(0, 0)), b = this.add(new Frog(), at(1, 1));";
    for (board, statements, wanted) in [
        ("", "log(this.around(at(0, 0)).length, this.around(at(1, 1), 2).length, this.wrap(at(4, 0)))", "3 11 null"),
        (
            "neighbors: 4, border: 'open'",
            "log(this.around(at(0, 0)), this.distance(at(0, 0), at(3, 2)))",
            "[{x: 0, y: 2}, {x: 3, y: 0}, {x: 1, y: 0}, {x: 0, y: 1}] 2",
        ),
        (
            "",
            &format!("{two} log(a.moveTo(b), a.moveBy(-1, 0), a.moveTo(a), a.moveBy(1, 0), a.x, a.id, b.id)"),
            "false false true true 1 1 2",
        ),
        (
            "",
            &format!(
                "{two} log(this.count(Animal), this.agents(Frog)[0] === b, a.neighbors(Fish), a.neighbors().length)"
            ),
            "2 true [] 1",
        ),
        (
            "",
            &format!(
                "{two} b.die(); b.die(); log(b.alive, b.x, b.wander(), this.count(), this.at(b), new Fish().alive)"
            ),
            "false 1 false 1 [] false",
        ),
        (
            "",
            "for (const cell of this.cells()) this.add(new Fish()); const [a] = this.agents(); log(this.randomEmptyCell(), a.wander(), a.spawn(new Fish()))",
            "null false null",
        ),
        (
            "crowds: true",
            &format!(
                "{two} const c = a.spawn(new Frog()); b.moveTo(a); log(a.here().map((it) => it.id), this.at(a, Fish).length)"
            ),
            "[3, 2] 1",
        ),
        (
            "",
            "bed.fill((x, y) => x > y + 1 ? 'weed' : 'mud'); log(bed.count('we' + 'ed'.slice(0)), bed.cells('weed')[2], bed.countAround(at(2, 1), 'weed')); bed.replace('mud', 'weed'); log(bed.count('mud'))",
            "3 {x: 3, y: 1} 3 | 0",
        ),
        (
            "",
            "heat.fill(60); heat.scale(2); heat.set(at(0, 0), -50); heat.add(0.5); heat.addAt(at(0, 0), 1); log(heat.get(at(0, 0)), heat.sum())",
            "-8.5 1091.5",
        ),
        (
            "",
            "heat.set(at(0, 0), 80); heat.diffuse(0.5); log(heat.get(at(0, 0)), heat.get(at(1, 1)), heat.sum(), heat.sumAround(at(0, 0)))",
            "65 5 80 15",
        ),
        (
            "border: 'open'",
            "heat.set(at(0, 0), 7); heat.update((_, { x, y }) => heat.get(at(x - 1, y))); log(heat.cells(7))",
            "[{x: 1, y: 0}]",
        ),
        (
            "",
            "log(new Set(Array.from({ length: 99 }, () => Random.int(-1, 1))).size, Random.pick([]), Random.chance(0), Random.shuffle([1, 2, 3]).sort())",
            "3 undefined false [1, 2, 3]",
        ),
    ] {
        assert_eq!(logged(board, statements), wanted, "{statements}");
    }
}

#[test]
fn counting_neighbors_gives_the_length_of_their_array() {
    let compare = "for (let n = 0; n < 9; n++) this.add(n % 3 ? new Fish() : new Frog()); \
        for (const it of this.agents()) for (const kind of [Fish, Frog, undefined]) for (const radius of [0, 1, 2]) \
        { const all = it.neighbors(kind, radius); if (it?.neighbors(kind, radius)\n.length !== all.length) log(it.id); } \
        log(this.agents()[0].neighbors(Animal, 9).length + this.agents()[0].here().length);";
    for board in ["", "crowds: true", "border: 'open', neighbors: 4"] {
        assert_eq!(logged(board, compare), "8");
    }
    let own = pond("", "neighbors() { return [1, 2]; }", "stats() { return { n: new Fish().neighbors().length }; }");
    assert_eq!(stats(&start(&own))["n"], 2);
}

#[test]
fn a_loop_that_only_hands_its_places_back_does_the_same_as_one_over_their_array() {
    let body = "{ heat.addAt(next, 1); bed.set(next, bed.get(next) === 'mud' ? 'weed' : 'mud'); \
        if (this.isInside(next) && fish.moveTo(next)) seen += `${fish.x}${fish.y}`; \
        seen += this.at(next).length + this.distance(next, fish) + this.wrap(next).x + this.around(next).length; \
        seen += bed.countAround(next, 'weed') + heat.sumAround(next); }";
    let run = |board, head: &str| {
        let source = pond(
            board,
            "",
            &format!(
                "setup() {{ const {{ bed, heat }} = this.layers, fish = this.add(new Fish()); let seen = ''; \
                 for (const cell of this.cells()) for (const radius of [1, 2]) for (const next of {head}) {body} \
                 this.seen = [...seen].reduce((sum, digit) => (sum * 31 + +digit) % 1e9, 0); }} \
                 stats() {{ return {{ seen: this.seen }}; }}"
            ),
        );
        stats(&start(&source))
    };
    for board in ["", "border: 'open', neighbors: 4"] {
        assert_eq!(run(board, "this.around(cell, radius)"), run(board, "[...this.around(cell, radius)]"));
    }
}

#[test]
fn a_place_that_a_loop_could_look_at_is_an_object() {
    let (head, place) = ("for (const next of this.around({ x: 0, y: 0 }))", "{x: 1, y: 1}");
    for statements in [
        format!("let last; {head} last = next; log(last)"),
        format!("let last; {head} last = {{ next }}; log(last.next)"),
        format!("let last; {head} last = {{ x: next.x, y: next.y }}; log(last)"),
        format!("const all = new Map(); {head} all.set(next, 1); log([...all.keys()][2])"),
        format!("let last; const own = {{ get(it) {{ last = it; }} }}; {head} own.get(next); log(last)"),
        format!("let last; ((get) => {{ {head} ({{ get }}).get(next); }})((it) => last = it); log(last)"),
        "for (var next of this.around({ x: 0, y: 0 })) bed.get(next); log(next)".to_owned(),
    ] {
        assert_eq!(logged("", &statements), place, "{statements}");
    }
}

#[test]
fn a_mistake_in_a_loop_over_places_is_told_in_the_authors_words() {
    for (statement, wanted) in [
        ("for (const next of this.around(7)) this.at(next);", "around() takes a place, such as"),
        ("for (const next of this.around({ x: 0.5 })) this.at(next);", "around() takes a place with whole x and y"),
        ("for (const next of this.pond.around(7)) this.at(next);", "cannot read property 'around' of undefined"),
    ] {
        let detail = refusal_of_trial(&pond("", "", &format!("setup() {{ {statement} }}"))).detail;
        assert!(detail.contains(wanted) && !detail.contains('$'), "{detail}");
    }
}

#[test]
fn the_newborn_wait_for_the_next_round_and_the_dead_are_skipped() {
    let fish = "step() { this.model.steps++; this.here(Fish).filter((it) => it.id < 3).forEach((it) => it.die()); this.spawn(new Fish()); }";
    let members = "steps = 0; setup() { this.add(new Fish()).spawn(new Fish()); } stats() { return { steps: this.steps, half: -0.5, none: 0 / 0 }; }";
    let mut engine = start(&pond("crowds: true", fish, members));
    play(&mut engine, 1);
    assert_eq!(
        stats(&engine),
        json!({"Fish": 2, "Frog": 0, "bed.mud": 12, "bed.weed": 0, "steps": 1, "half": -0.5, "none": null})
    );
}

#[test]
fn a_parameter_of_the_start_waits_for_a_restart_which_runs_the_file_afresh() {
    let source = pond(
        "",
        "",
        "static runs = 0; setup() { Pond.runs++; } stats() { return { ...this.params, width: 0, height: 0, border: Pond.runs }; }",
    );
    let mut engine = start(&source);
    let seen = |engine: &Engine| ["depth", "size", "border"].map(|name| stats(engine)[name].clone());
    engine.apply(&set(json!({"depth": 3, "size": 4}))).unwrap();
    assert_eq!(seen(&engine), [3, 1, 1]);
    engine.apply(&Edit::Restart { seed: 1 }).unwrap();
    assert_eq!(seen(&engine), [3, 4, 1]);
    assert_eq!(engine.hash(), start_with(&source, json!({"depth": 3, "size": 4})).unwrap().hash());
}

/// A model that remembers something in each way that a save must see.
const HOARDER: &str = "let births = 0; const seen = new Map();
    class Ant extends Agent {
      #secret = Random.int(0, 9); friend = null; trail = []; mood = 'calm';
      step() {
        this.trail = [...this.trail.slice(-2), this.friend?.x ?? -1, this.friend?.id ?? 0];
        if (Random.chance(0.3)) this.friend = this.here()[0] ?? this.friend;
        if (this.friend?.alive === false) this.grief = (this.grief ?? 0) + this.#secret;
        seen.set(this.id % 5, this);
        this.model.ground.addAt(this, Random.normal() + this.model.settings.gain);
        if (Random.chance(0.1)) this.die(); else if (Random.chance(0.12)) births += this.spawn(new Ant()).id; else this.wander();
      }
      getColor() { return `hsl(${this.#secret * 30} 50% 50%)`; }
    }
    export default class Hill extends Model {
      static board = { width: 4, height: 4, crowds: true, border: 'open' };
      static params = { gain: 0.1 }; static layers = { scent: { min: 0, max: 9 } }; static species = [Ant];
      ground = this.layers.scent; settings = this.params;
      setup() { for (let n = 0; n < 30; n++) this.add(new Ant()); }
      step() { this.stepAll(); this.ground.diffuse(0.3); }
      stats() { return { births, scent: this.ground.mean() }; }
    }";

#[test]
fn a_world_that_is_saved_after_every_tick_is_one_that_never_is() {
    let (mut unbroken, mut resumed) = (start(HOARDER), start(HOARDER));
    for tick in 0..12 {
        resumed =
            Engine::open(&snapshot::read(&snapshot::write(&resumed.save().unwrap()).unwrap()).unwrap().value).unwrap();
        for engine in [&mut unbroken, &mut resumed] {
            engine.apply(&set(json!({"gain": tick}))).unwrap();
            assert_eq!(play(engine, 1), Stopped::Ticks, "{:?}", engine.failure);
        }
    }
    assert_eq!(resumed.save(), unbroken.save());
    assert_eq!((resumed.world().agents(), stats(&resumed)), (unbroken.world().agents(), stats(&unbroken)));
}

#[test]
fn the_released_format_opens_and_goes_on_alike() {
    let path = format!("{}/tests/data/model-1.json", env!("CARGO_MANIFEST_DIR"));
    let mut unbroken = start(HOARDER);
    play(&mut unbroken, 10);
    let mut resumed = Engine::open(&snapshot::read(&std::fs::read(path).unwrap()).unwrap().value).unwrap();
    assert_eq!([&mut resumed, &mut unbroken].map(|engine| play(engine, 10)), [Stopped::Ticks; 2]);
    assert_eq!(resumed.hash(), unbroken.hash());
}

#[test]
fn a_mistake_ends_the_run_at_the_last_whole_tick_and_names_its_line_and_its_agent() {
    for (action, wanted) in [
        ("this.fly()", "There is no method fly()"),
        ("this.wandr()", "Did you mean wander()?"),
        ("for (;;);", "Is there a loop that never ends?"),
        ("this.step()", "It ran out of stack"),
        ("for (const all = []; ; ) all.push(new Float64Array(1e7))", "It ran out of memory"),
        ("this.model.params.dept", "Did you mean depth?"),
        ("this.model.layers.head", "Did you mean heat?"),
        ("this.model.layers.bed.set(this, 'wed')", "Did you mean weed?"),
        ("this.model.layers.heat.set(this, 0 / 0)", "set() takes a number in this layer, not NaN"),
        ("this.moveTo({ x: 4, y: 0 })", "(4, 0) is past the closed border"),
        ("this.moveTo({ x: 0.5, y: 0 })", "whole x and y, not x: 0.5"),
        ("this.x = 1", "Move with moveTo"),
        ("this.spawn(new Animal())", "Animal is no species of this model"),
    ] {
        let fish = format!(
            "step() {{ this.model.layers.heat.add(1); if (this.model.tick === 3) {{ console.log('last words'); {action}; }} }}"
        );
        let mut engine = start(&pond("", &fish, "setup() { this.add(new Fish(), { x: 1, y: 2 }); }"));
        assert_eq!(play(&mut engine, 9), Stopped::Error, "{action}");
        let said = engine.failure.as_ref().unwrap().to_string();
        assert!(
            said.starts_with("line 2: ") && said.contains(wanted) && said.ends_with("tick 3, by Fish 1 at (1, 2)."),
            "{said}"
        );
        assert_eq!((engine.tick(), &engine.layers_at(Default::default())["heat"]), (2, &json!(2)));
        assert_eq!(engine.reports[REPORT].log[0].text, "last words");
    }
}

#[test]
fn a_file_that_cannot_work_is_refused_at_its_line() {
    let model = |members: &str| format!("class A extends Model {{\nstatic title = 'A';\n{members}\n}}");
    for (source, line, wanted) in [
        (model("static params = {\nn: { value: 5, max: 3 } };"), 4, "n must be a number from"),
        (model("static params = {\nn: { value: 5, mx: 3 } };"), 4, "unknown field `mx`"),
        (model("static params = { width: 3 };"), 3, "The name width is taken"),
        (model("static board = { neighbors: 6 };"), 3, "8 or 4 neighbors"),
        (model("static board = { width: 5000 };"), 3, "from 1 to 4096"),
        (model("static layers = { land: { states: {\nbare: 'blak' } } };"), 4, "\"blak\" is no color"),
        (model("static layers = { heat: {} };"), 3, "needs states, or"),
        (model("static species = [Map];"), 3, "classes that extend Agent"),
        (model("stats() { return { n: Math.random() }; }"), 3, "may draw no random number"),
        (model("stats() { return { n: 'many' }; }"), 3, "n is \"many\""),
        (model("stats() { return { [`n${this.tick}`]: 0 }; }"), 3, "gave {n1} after {n0}"),
        (model("stats() { this.calls = (this.calls ?? 0) + 1; return {}; }"), 3, "may only read"),
        (model("step() { this.next = () => 1; }"), 3, "next holds a function"),
        (pond("", "x = 0;", ""), 2, "Every agent has x already"),
        (pond("", "", "stats() { this.add(new Fish()); }"), 5, "stats() may only read the world"),
        (pond("", "", "setup() { for (;;) this.add(new Fish()); }"), 5, "The board is full"),
        (model("static bord = {};"), 3, "Did you mean board?"),
        (pond("", "getColor() { return 'blak'; }", "setup() { this.add(new Fish()); }"), 2, "must return a color"),
    ] {
        let refusal = refusal_of_trial(&source);
        assert!(refusal.line == Some(line) && refusal.detail.contains(wanted), "{source}: {refusal}");
    }
}

#[test]
fn an_edit_that_goes_wrong_is_refused_and_changes_nothing() {
    let mut engine = start(&pond(
        "",
        "constructor() { super(); if (this.model.count() > 0) throw new Error('One is enough'); }",
        "",
    ));
    let before = engine.hash();
    let refusal = engine.apply(&paint("fish", &[(0, 0), (1, 0)])).unwrap_err();
    assert_eq!((refusal.to_string(), engine.hash()), ("line 2: One is enough.".to_owned(), before));
}

#[test]
fn a_grid_of_whole_numbers_comes_back_as_it_was_saved() {
    let mut engine = start_with(&given("Grazing"), json!({"width": 9, "height": 7, "sheep": 0, "wolves": 0})).unwrap();
    let (grid, hash) = (engine.world().grid(), engine.hash());
    assert_eq!(grid.cells().iter().max(), Some(&10));
    engine.apply(&Edit::Clear).unwrap();
    engine.apply(&Edit::LoadGrid(grid)).unwrap();
    assert_eq!(engine.hash(), hash);
}

#[test]
fn a_model_ends_its_own_run() {
    let mut engine = start_with(&given("Fire"), json!({"width": 9, "height": 3, "density": 1})).unwrap();
    assert_eq!((play(&mut engine, 99), engine.tick(), &stats(&engine)["land.ash"]), (Stopped::Model, 10, &json!(27)));
}
