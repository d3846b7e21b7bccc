//! One contract over every preset, with random edits and journeys.
//!
//! The oracle is a plain engine that is never saved, restored, stored or watched: to be somewhere, it
//! plays every tick and edit from the start.

use std::sync::Arc;
use std::time::Duration;

use biotope::internal::engine::{Engine, Goal, Stopped, declare, run_scripts_with};
use biotope::internal::formats::preset::Preset;
use biotope::internal::formats::{agents, grid, pattern, snapshot};
use biotope::internal::sim::quadtree::Editor;
use biotope::internal::sim::{
    Attribute, AttributeKind, AttributeValue, Attributes, Border, Edit, Facing, Grid, ModelName, Params, Placement,
    Position, Quadtree, Rng, Viewable,
};
use biotope::internal::store::{AutoRestart, Folder, PlaybackRecord, WorldFile, WriteScope};
use biotope::internal::timeline::{Destination, Timeline};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::common::server::{BINARY, Server};
use crate::common::viewer::{Picture, Viewer};
use crate::common::*;

const BUDGET: usize = 64 << 20;
const PAUSED: PlaybackRecord = PlaybackRecord {
    running: false,
    fps: Some(10.0),
    leap: None,
    locked: None,
    entries_closed: false,
    auto_restart: AutoRestart::Off,
    public: false,
};

#[derive(Clone, Copy, Debug)]
enum Action {
    Step(u64),
    /// The number picks the edit, some of which are refused.
    Edit(u64),
    /// An edit, with the ticks of its step, that the store could not take.
    RolledBack(u64),
    Seek(u64),
    Undo,
    Redo,
    Store(WriteScope),
    Crash,
    Fork,
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let action = prop_oneof![
        6 => (1..25u64).prop_map(Action::Step),
        8 => any::<u64>().prop_map(Action::Edit),
        1 => any::<u64>().prop_map(Action::RolledBack),
        3 => any::<u64>().prop_map(Action::Seek),
        3 => Just(Action::Undo),
        2 => Just(Action::Redo),
        2 => prop::sample::select(vec![WriteScope::Log, WriteScope::Full, WriteScope::Parting]).prop_map(Action::Store),
        2 => Just(Action::Crash),
        1 => Just(Action::Fork),
    ];
    prop::collection::vec(action, 10..40)
}

fn random_edit(world: &dyn Viewable, number: u64) -> Edit {
    let rng = &mut Rng::new(number);
    let (width, height) = world.shape().size();
    // Now and then one cell too far.
    let cell = |rng: &mut Rng| (rng.below(width as usize + 1) as u32, rng.below(height as usize) as u32);
    let brushes = Vec::from_iter(
        world.appearance().legend.into_iter().map(|thing| thing.name).chain(["erase".into(), "dragon".into()]),
    );
    match rng.below(21) {
        0 => set(json!({"border": rng.pick(&["open", "closed", "endless"])})),
        1 => set(json!({"width": 15 + rng.below(60), "height": 15 + rng.below(60)})),
        2 => set(rng
            .pick(&[
                &json!({"regrowth": 0.013}),
                &json!({"stay_cost": 0.37}),
                &json!({"mating_ticks": 3}),
                &json!({"order": "move_score"}),
            ])
            .unwrap()
            .clone()),
        3 => Edit::LoadRules(
            rng.pick(&["B36/S23", "B3/S23;B2/S", "B0/S8", "345/2/4", "/2/40", "B2-a/S12"]).unwrap().parse().unwrap(),
        ),
        4 => {
            let mut grid = Grid::new((rng.one_to(70), rng.one_to(40)));
            grid.cells_mut().fill_with(|| rng.below(2) as u8);
            Edit::LoadGrid(grid)
        }
        5 => {
            let built_in = rng.pick(&["wolf", "sheep", "herbivore", "Husky", "Hippo", "Bear"]).unwrap();
            let is_custom = world.description().model == ModelName::Custom;
            let species = if is_custom { &*brushes[0] } else { built_in };
            let values = [
                ("hunger".into(), AttributeValue::Whole(3)),
                ("health".into(), AttributeValue::Real(0.1 + 0.2)),
                ("facing".into(), AttributeValue::Facing(Facing::West)),
            ];
            let attributes = if is_custom { Attributes::default() } else { Attributes::from_iter(values) };
            let agent =
                |(x, y)| Placement { id: None, species: species.into(), at: at(x, y), attributes: attributes.clone() };
            Edit::PlaceAgents { agents: (0..5).map(|_| agent(cell(rng))).collect(), replace: rng.coin() }
        }
        6 => Edit::Randomize { density: None },
        7 => Edit::Clear,
        8 => Edit::Restart { seed: number >> 11 },
        9 => Edit::Restore(Arc::new(
            crate::common::world(rng.pick(&["meadow", "nature", "critters", "infection"]).unwrap(), json!({}), 3)
                .after(9)
                .save(),
        )),
        10 => {
            let (grid, rules) = (drawn(&["..1..", ".1z1.", "11.21"]).resized((30, 20)), "B2/S34/C36H".parse().ok());
            Edit::LoadPattern { grid, rules, border: rng.pick(&[Border::Open, Border::Closed]) }
        }
        11 => Edit::Stamp { cells: drawn(&[".1.", "..1", "113"]), at: at(cell(rng).0, cell(rng).1).into() },
        12 => {
            let mut cells = Quadtree::from_grid(&drawn(&[".11", "11.", ".1."]), Position { x: 20, y: 20 });
            let mut editor = Editor::new(&mut cells);
            editor.fill(Position { x: -1_000_000, y: 5 }, 3, 1);
            editor.finish();
            let rules = rng.pick(&["B3/S23", "B013568/S01"]).unwrap().parse().ok();
            Edit::LoadPlane { cells: cells.into(), rules, is_inverted: rng.coin() }
        }
        13..=15 => {
            let (x, y) = cell(rng);
            let mut changes = Params::from_iter([("x".to_owned(), x.into()), ("y".to_owned(), y.into())]);
            let attributes = &world.description().attributes;
            if !attributes.is_empty() && rng.coin() {
                let Attribute { name, kind, .. } = &attributes[rng.below(attributes.len())];
                changes.extend(value_of(*kind).map(|value| (name.to_string(), value)));
            }
            Edit::ChangeAgent { id: random_id(world, rng), changes }
        }
        16 => Edit::RemoveAgent { id: random_id(world, rng) },
        _ => paint(&brushes[rng.below(brushes.len())], &[(); 6].map(|()| cell(rng))),
    }
}

/// Picks a living agent's id, or one that nobody has if there is none.
fn random_id(world: &dyn Viewable, rng: &mut Rng) -> u64 {
    rng.pick(&Vec::from_iter(world.each_agent().map(|agent| agent.id))).unwrap_or(0)
}

/// A value for an attribute, unless only its model knows which would make sense.
fn value_of(kind: AttributeKind) -> Option<Value> {
    match kind {
        AttributeKind::Truth => Some(json!(true)),
        AttributeKind::Whole | AttributeKind::Real => Some(json!(1)),
        AttributeKind::Facing => Some(json!("west")),
        AttributeKind::Text | AttributeKind::Any => None,
    }
}

/// The parameters that a preset starts with. A model in JavaScript gets a small board, since it is slower.
fn start_params(preset: &str) -> Value {
    if Preset::named(preset).unwrap().source.is_some() { json!({"width": 24, "height": 20}) } else { json!({}) }
}

fn start(preset: &str) -> Engine {
    run_scripts_with(BINARY);
    Engine::start(Preset::named(preset).unwrap(), &[set(start_params(preset))], 1).unwrap()
}

fn play(engine: &mut Engine, ticks: u64) -> Option<Stopped> {
    engine.advance(&mut Goal::ticks(ticks), Duration::MAX, None).unwrap()
}

struct Oracle {
    preset: &'static str,
    /// The whole history, with None for a tick, and the tick that each led to.
    path: Vec<(Option<Edit>, u64)>,
    /// How much of the path the world has gone.
    gone: usize,
    engine: Engine,
}

impl Oracle {
    fn new(preset: &'static str) -> Self {
        Self { preset, path: Vec::new(), gone: 0, engine: start(preset) }
    }

    /// Plays the ticks, unless the model stops sooner.
    fn step(&mut self, ticks: u64) {
        let first = self.engine.tick();
        assert_ne!(play(&mut self.engine, ticks), Some(Stopped::Error), "{:?}", self.engine.failure);
        (first..self.engine.tick()).for_each(|tick| self.record(None, tick + 1));
    }

    /// Says whether it was accepted.
    fn edit(&mut self, edit: Edit) -> bool {
        let in_the_past = (self.gone < self.path.len()).then(|| self.engine.save());
        let is_accepted = self.engine.apply(&edit).is_ok();
        // An edit that changes nothing cuts nothing.
        if is_accepted && in_the_past.is_none_or(|before| before != self.engine.save()) {
            self.record(Some(edit), self.engine.tick());
        }
        is_accepted
    }

    fn record(&mut self, edit: Option<Edit>, tick: u64) {
        self.path.truncate(self.gone);
        self.path.push((edit, tick));
        self.gone += 1;
    }

    /// Returns the stats of the last era on the way, each tick's with its edits, and whether a plane may leap over it.
    fn go_to(&mut self, gone: usize) -> Vec<((u64, u64), bool)> {
        (self.engine, self.gone) = (start(self.preset), gone);
        let row = |engine: &Engine| ((engine.tick(), engine.counts()[0].to_bits()), engine.world().is_endless());
        let mut rows = vec![row(&self.engine)];
        for (edit, _) in &self.path[..gone] {
            match edit {
                None => drop(play(&mut self.engine, 1)),
                Some(edit) => {
                    self.engine.apply(edit).unwrap();
                    rows.truncate(if begins_era(edit) { 0 } else { rows.len() - 1 });
                }
            }
            rows.push(row(&self.engine));
        }
        rows
    }

    /// Where the action leads: in the timeline's words, and as a place on the path, if there is one.
    fn journey(&self, action: Action) -> (Destination, Option<usize>) {
        let is_edit = |(edit, _): &(Option<Edit>, u64)| edit.is_some();
        let (past, future) = self.path.split_at(self.gone);
        let Action::Seek(number) = action else {
            return match action {
                Action::Undo => (Destination::Undo(None), past.iter().rposition(is_edit)),
                _ => (Destination::Redo(None), future.iter().position(is_edit).map(|ahead| self.gone + ahead + 1)),
            };
        };
        let is_border = |(edit, _): &(Option<Edit>, u64)| edit.as_ref().is_some_and(begins_era);
        let first = past.iter().rposition(is_border).map_or(0, |place| place + 1);
        let last = self.gone + future.iter().position(is_border).unwrap_or(future.len());
        let tick_at = |gone: usize| gone.checked_sub(1).map_or(0, |place| self.path[place].1);
        // One tick past the end must be refused.
        let tick = tick_at(first) + number % (tick_at(last) - tick_at(first) + 2);
        (Destination::Tick(tick), (first..=last).rfind(|&gone| tick_at(gone) == tick))
    }
}

fn begins_era(edit: &Edit) -> bool {
    matches!(edit, Edit::Restart { .. } | Edit::Restore(_))
}

/// Checks each built-in model's preset in so many cases, and each of the slower ones in JavaScript in one.
fn for_every_preset(cases: usize, check: impl Fn(&'static str, &[Action])) {
    let built_in = (0..cases).flat_map(|_| Preset::built_in());
    let presets = Vec::from_iter(built_in.chain(Preset::all().iter().filter(|preset| preset.source.is_some())));
    let mut runner = TestRunner::new(seeded(presets.len() as u32));
    let turn = std::cell::Cell::new(0);
    let case = |actions: Vec<Action>| {
        check(&presets[turn.get() % presets.len()].name, &actions);
        // Only after a success, so that shrinking stays with the preset that failed.
        turn.set(turn.get() + 1);
        Ok(())
    };
    runner
        .run(&actions(), case)
        .unwrap_or_else(|failure| panic!("preset {}: {failure}", presets[turn.get() % presets.len()].name));
}

fn store(file: &mut WorldFile, timeline: &Timeline, depth: WriteScope) {
    file.prepare(timeline, PAUSED, depth).into_iter().for_each(|update| file.write(update).unwrap());
}

#[test]
fn history_snapshots_and_the_store_equal_the_unbroken_run() {
    for_every_preset(12, |preset, actions| {
        let (root, mut oracle) = (tempfile::tempdir().unwrap(), Oracle::new(preset));
        let folder = Folder::open(root.path()).unwrap();
        folder.found(&[], PAUSED).unwrap();
        let mut timeline = Timeline::new(start(preset), BUDGET).unwrap();
        let mut file = folder.create(1, "w", &timeline, PAUSED).unwrap();
        for &action in actions {
            match action {
                Action::Step(ticks) => {
                    timeline.step(ticks);
                    oracle.step(ticks);
                }
                Action::Edit(number) => {
                    let edit = random_edit(oracle.engine.world(), number);
                    assert_eq!(timeline.edit(&edit).is_ok(), oracle.edit(edit));
                }
                Action::RolledBack(number) => {
                    let mark = timeline.mark();
                    let _ = timeline.apply(&random_edit(oracle.engine.world(), number), &Default::default());
                    timeline.advance_tentatively(&mut Goal::ticks(number % 3), Duration::MAX).unwrap();
                    timeline.roll_back(mark).unwrap();
                }
                Action::Seek(_) | Action::Undo | Action::Redo => {
                    let (destination, place) = oracle.journey(action);
                    assert_eq!(timeline.go(destination).is_ok(), place.is_some(), "{destination:?}");
                    place.into_iter().for_each(|place| drop(oracle.go_to(place)));
                }
                Action::Store(depth) => {
                    timeline.anchor().unwrap();
                    store(&mut file, &timeline, depth);
                }
                Action::Crash => {
                    store(&mut file, &timeline, WriteScope::Log);
                    drop(file);
                    let found = folder.load_all(BUDGET).unwrap().pop().expect("the world opens");
                    assert_eq!(found.timeline.span(), timeline.span());
                    (file, timeline) = (found.file, found.timeline);
                }
                Action::Fork => {
                    drop(file);
                    for entry in std::fs::read_dir(folder.root.join("worlds")).unwrap() {
                        std::fs::remove_file(entry.unwrap().path()).unwrap();
                    }
                    timeline = timeline.fork().unwrap();
                    file = folder.create(1, "w", &timeline, PAUSED).unwrap();
                    oracle.path.truncate(oracle.gone);
                }
            }
            assert_eq!(timeline.engine().hash().unwrap(), oracle.engine.hash().unwrap(), "after {action:?}");
            assert_eq!(timeline.engine().agents().unwrap(), oracle.engine.agents().unwrap(), "after {action:?}");
            assert_eq!(timeline.engine().world().stats(), oracle.engine.world().stats(), "after {action:?}");
        }
        let table = timeline.stats_since(0).unwrap();
        let length = 1 + table.stats.len();
        let rows = Vec::from_iter(table.rows().unwrap().chunks(length).map(|row| (row[0] as u64, row[1].to_bits())));
        let wanted = oracle.go_to(oracle.gone).into_iter().filter(|(row, may_leap)| !may_leap || rows.contains(row));
        assert_eq!(rows, Vec::from_iter(wanted.map(|(row, _)| row)));
        assert_eq!(rows.last().unwrap().0, oracle.engine.tick());

        let file = snapshot::write(&timeline.engine().save().unwrap()).unwrap();
        let go_on = |mut engine: Engine| {
            (play(&mut engine, 40), engine.hash().unwrap(), engine.agents().unwrap(), engine.seed())
        };
        assert_eq!(go_on(Engine::open(&snapshot::read(&file).unwrap().value).unwrap()), go_on(oracle.engine));
    });
}

#[test]
fn a_preset_is_listed_as_its_model_describes_itself() {
    run_scripts_with(BINARY);
    for preset in Preset::all() {
        let Some(source) = &preset.source else { continue };
        let file = declare(source.clone()).unwrap();
        assert_eq!([&preset.title, &preset.description], [&file.description().title, &file.description().about]);
    }
    assert!(Preset::named("forest-fire").is_ok() && Preset::named("starter").is_err());
}

/// The request that makes this edit.
fn request_for(edit: &Edit) -> (&'static str, &'static str, String) {
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    match edit {
        Edit::Paint { brush, at } => (
            "POST",
            "w/cells",
            json!({"brush": brush, "at": Vec::from_iter(at.iter().map(|at| [at.x, at.y]))}).to_string(),
        ),
        Edit::SetParams(params) => ("PATCH", "w", json!({"params": params}).to_string()),
        Edit::LoadRules(rules) => ("PUT", "w/rule", rules.to_string()),
        Edit::LoadGrid(cells) => ("PUT", "w/grid", text(grid::write_csv(cells))),
        Edit::LoadPattern { grid, rules, border } => {
            ("PUT", "w/grid", text(pattern::write_rle(grid, rules.as_ref().unwrap(), *border)))
        }
        Edit::LoadPlane { cells, rules, is_inverted } => (
            "PUT",
            "w/grid?endless=true",
            text(pattern::write_plane(cells, rules.as_ref().unwrap(), *is_inverted).unwrap()),
        ),
        Edit::Stamp { cells, at } => {
            ("POST", format!("w/stamp?x={}&y={}", at.x, at.y).leak(), text(grid::write_csv(cells)))
        }
        Edit::PlaceAgents { agents: placed, replace } => {
            let agent = |one: &Placement| biotope::internal::sim::Agent {
                id: 0,
                species: one.species.clone().into(),
                at: one.at,
                attributes: one.attributes.clone(),
                looks: None,
            };
            (
                if *replace { "PUT" } else { "POST" },
                "w/agents",
                text(agents::write_json(&Vec::from_iter(placed.iter().map(agent)))),
            )
        }
        Edit::ChangeAgent { id, changes } => ("PATCH", format!("w/agents/{id}").leak(), json!(changes).to_string()),
        Edit::RemoveAgent { id } => ("DELETE", format!("w/agents/{id}").leak(), String::new()),
        Edit::Randomize { .. } => ("POST", "w/randomize", String::new()),
        Edit::Clear => ("POST", "w/clear", String::new()),
        Edit::Restart { seed } => ("POST", "w/restart", json!({"seed": seed}).to_string()),
        Edit::Restore(state) => ("PUT", "w/snapshot", text(snapshot::write(state).unwrap())),
        Edit::Enter(_) | Edit::Remove { .. } | Edit::Bench { .. } => unreachable!("`scripts.rs` has these"),
    }
}

/// Makes the oracle and the server do the same, and checks that both accept it or both refuse.
fn act_on_both(server: &Server, oracle: &mut Oracle, action: Action) {
    let (reply, is_accepted) = match action {
        Action::Step(ticks) => {
            oracle.step(ticks);
            (server.send("POST", "w/step", json!({"ticks": ticks})), true)
        }
        Action::Edit(number) => {
            let edit = random_edit(oracle.engine.world(), number);
            let (method, path, body) = request_for(&edit);
            (server.send(method, path, body), oracle.edit(edit))
        }
        Action::Seek(_) | Action::Undo | Action::Redo => {
            let (destination, place) = oracle.journey(action);
            let reply = match destination {
                Destination::Tick(tick) => server.send("POST", "w/seek", json!({"tick": tick})),
                Destination::Undo(_) => server.send("POST", "w/undo", ""),
                Destination::Redo(_) => server.send("POST", "w/redo", ""),
                Destination::UndoBurst => unreachable!("the host makes every edit here"),
            };
            (reply, place.map(|place| oracle.go_to(place)).is_some())
        }
        _ => return,
    };
    assert_eq!(reply.status / 100, if is_accepted { 2 } else { 4 }, "{action:?}: {}", reply.text);
}

#[test]
fn a_watched_world_equals_the_headless_one_and_its_stream_equals_its_grid() {
    let (server, runtime) = (Server::start(), tokio::runtime::Runtime::new().unwrap());
    for_every_preset(1, |preset, actions| {
        let mut oracle = Oracle::new(preset);
        server.send("DELETE", "w", "");
        server.create("w", preset, start_params(preset));
        runtime.block_on(async {
            let mut viewers = [Viewer::join(&server, "w", "").await, Viewer::join(&server, "w", "?format=json").await];
            for &action in actions {
                act_on_both(&server, &mut oracle, action);
                assert_eq!(server.summary("w")["hash"], oracle.engine.hash().unwrap(), "after {action:?}");
                let picture = Picture::of(&server, "w");
                for viewer in &mut viewers {
                    viewer.reach(&picture).await;
                }
            }
        });
    });
}
