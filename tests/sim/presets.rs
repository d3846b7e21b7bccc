//! What holds for every preset, whatever its model.

use std::collections::BTreeSet;

use biotope::internal::formats::preset::Preset;
use biotope::internal::refusal::Code;
use biotope::internal::sim::{
    ENGINE_VERSION, Edit, EventLog, Footprint, PlainView, Position, Vectors, Viewable, Window, World,
};
use serde_json::json;

use crate::common::*;

fn each_preset() -> impl Iterator<Item = (&'static str, World)> {
    Preset::built_in().map(|preset| (preset.name.as_str(), world(&preset.name, json!({}), 7)))
}

/// A change here changes what users' seeds give, so it must come with a new engine version.
#[test]
fn hashes_are_pinned() {
    let pinned = Vec::from_iter(include_str!("../data/pinned-hashes.txt").lines().map(String::from));
    for vectors in Vectors::all() {
        vectors.choose();
        let found = Vec::from_iter(each_preset().map(|(name, world)| format!("{name} {}", world.after(300).hash())));
        assert_eq!((ENGINE_VERSION, found), (1, pinned.clone()), "{vectors:?}");
    }
}

/// With a log, every creature gets a turn. The hashes are those of a plain stepper, which looked at each neighbor in turn.
#[test]
fn shortcuts_change_nothing_on_awkward_boards() {
    let mut all = String::new();
    for (width, height) in [(1, 40), (2, 30), (40, 1), (3, 20), (65, 33)] {
        for border in ["open", "closed"] {
            for (preset, counts) in [("nature", ["plants", "herbivores"]), ("pasture", ["sheep", "wolves"])] {
                let params = json!({"width": width, "height": height, "border": border, counts[0]: width * height / 4, counts[1]: 3});
                let mut logged = world(preset, params.clone(), 1);
                (0..80).for_each(|_| logged.step_logged(&mut EventLog::new(None, 0)));
                assert_eq!(logged.hash(), world(preset, params.clone(), 1).after(80).hash(), "{preset} {params}");
                all += &logged.hash()[..2];
            }
        }
    }
    assert_eq!(all, "449ad9f2c8ba1395f3d79b547258a2c26eb5e72b");
}

#[test]
fn a_restart_forgets_the_past_and_another_seed_gives_another_run() {
    for (name, fresh) in each_preset() {
        let used = world(name, json!({}), 8).after(30).with(paint("erase", &[(5, 5)]));
        let restarted = used.with(Edit::Restart { seed: 7 }).after(20);
        let fresh = fresh.after(20);
        assert_eq!((restarted.hash(), restarted.agents()), (fresh.hash(), fresh.agents()), "{name}");
        assert_ne!(world(name, json!({}), 8).after(20).hash(), fresh.hash(), "{name}");
    }
}

#[test]
fn watching_changes_nothing() {
    for (name, mut watched) in each_preset() {
        for tick in 0..30 {
            watched.view(&[Window::exact(at(0, 0), watched.shape().size())]);
            watched.inspect(at(tick, tick).into()).unwrap();
            watched.step();
        }
        assert_eq!(watched.hash(), world(name, json!({}), 7).after(30).hash(), "{name}");
    }
}

#[test]
fn a_refused_edit_changes_nothing() {
    for (name, mut world) in each_preset() {
        let (hash, brush) = (world.hash(), world.appearance().legend[0].name.clone());
        let outside = Position { x: if world.is_endless() { (1 << 53) + 1 } else { 5000 }, y: 0 };
        for (edit, code) in [
            (Edit::Paint { brush: brush.to_string(), at: vec![Position::default(), outside] }, Code::OutsideGrid),
            (paint("dragon", &[(0, 0)]), Code::UnknownName),
            (set(json!({"width": 7, "height": 0})), Code::BadParameter),
            (set(json!({"width": 7.5})), Code::BadParameter),
            (set(json!({"width": "7"})), Code::BadParameter),
            (set(json!({"width": 8193})), Code::BadParameter),
            (set(json!({"width": 7, "hieght": 7})), Code::UnknownName),
            (Edit::Restart { seed: 1 << 53 }, Code::BadParameter),
        ] {
            assert_eq!(world.apply(&edit).unwrap_err().code, code, "{name}: {edit:?}");
            assert_eq!(world.hash(), hash, "{name}: {edit:?}");
        }
    }
}

#[test]
fn resizing_keeps_the_top_left_part() {
    for (name, world) in each_preset() {
        let world = world.after(10);
        let (grid, mut agents) = (world.grid(), world.agents());
        agents.retain(|agent| agent.at.x < 33 && agent.at.y < 21);
        let resized = world.with(set(json!({"width": 33, "height": 21}))).with(set(json!({"width": 130})));
        assert_eq!(resized.grid(), grid.resized((33, 21)).resized((130, 21)), "{name}");
        let ids =
            |agents: &[biotope::internal::sim::Agent]| Vec::from_iter(agents.iter().map(|agent| (agent.id, agent.at)));
        assert_eq!(ids(&resized.agents()), ids(&agents), "{name}");
    }
}

#[test]
fn every_brush_paints_and_replaces_the_agent_there() {
    for (name, world) in each_preset() {
        let mut world = world.with(Edit::Clear);
        for thing in world.appearance().legend {
            world = world.with(paint(&thing.name, &[(3, 4), (3, 4)]));
            assert_eq!(world.stat(&thing.stats[0]), 1, "{name}: {}", thing.name);
            assert!(world.agents().len() <= 1, "{name}: {}", thing.name);
        }
        let erased = world.with(paint("erase", &[(3, 4)])).with(paint("erase", &[(3, 4)]));
        assert_eq!(erased.inspect(at(3, 4).into()).unwrap(), (0, vec![]), "{name}");
    }
}

#[test]
fn starting_counts_are_exact_and_more_than_fit_is_refused() {
    for (preset, full, one_more) in [
        ("pasture", json!({"sheep": 20, "wolves": 4}), json!({"wolves": 5})),
        ("nature", json!({"plants": 20, "herbivores": 4}), json!({"plants": 21})),
        ("critters", json!({"per_species": 4}), json!({"per_species": 5})),
        ("infection", json!({"species": ["Bear", "Lion"], "per_species": 12}), json!({"per_species": 13})),
    ] {
        let mut world =
            world(preset, full, 1).with(set(json!({"width": 6, "height": 4}))).with(Edit::Restart { seed: 1 });
        assert_eq!(BTreeSet::from_iter(world.agents().iter().map(|agent| agent.at)).len(), 24, "{preset}");
        assert_eq!(world.apply(&set(one_more)).unwrap().len(), 1, "{preset}: a note warns of it");
        assert_eq!(world.agents().len(), 24, "{preset}: a starting count waits for the restart");
        assert_eq!(world.apply(&Edit::Restart { seed: 1 }).unwrap_err().code, Code::DoesNotFit, "{preset}");
    }
}

#[test]
fn agents_keep_their_ids_and_their_cells_to_themselves() {
    for (name, mut world) in each_preset() {
        let mut species = std::collections::BTreeMap::new();
        for _ in 0..150 {
            world.step();
            let agents = world.agents();
            assert_eq!(BTreeSet::from_iter(agents.iter().map(|agent| agent.at)).len(), agents.len(), "{name}");
            assert_eq!(BTreeSet::from_iter(agents.iter().map(|agent| agent.id)).len(), agents.len(), "{name}");
            assert!(
                agents.iter().all(|agent| *species.entry(agent.id).or_insert(agent.species.clone()) == agent.species),
                "{name}"
            );
        }
    }
}

#[test]
fn every_parameter_is_described() {
    for (name, world) in each_preset() {
        let described = Vec::from_iter(world.description().params.iter().map(|param| &param.name));
        assert_eq!(Vec::from_iter(world.params().keys()), described, "{name}");
    }
}

#[test]
fn a_description_names_the_capabilities_that_its_model_has() {
    for preset in Preset::built_in() {
        let (mut model, description) = (preset.model.blank(), preset.model.description());
        let has = [model.agents().is_some(), model.patterns().is_some(), model.scripts().is_some()];
        assert_eq!(has, [description.takes_agents, description.takes_patterns, description.takes_scripts]);
        assert_eq!([model.rules_in_play().is_some(), model.roster().is_some()], has[1..], "{}", preset.name);
        assert_eq!(model.params(), description.defaults);
    }
}

#[test]
fn a_footprint_is_known_before_the_start() {
    for preset in Preset::built_in() {
        let started = world(&preset.name, json!({}), 1);
        let (foreseen, found) = (Footprint::at_start(preset.model, &preset.params, 0), Footprint::of(&*started));
        // A plane's first few squares are part of what any world takes.
        let tree = if started.is_endless() { found.extra_bytes.min(16 << 10) } else { 0 };
        assert_eq!(Footprint { extra_bytes: tree, ..foreseen }, found, "{}", preset.name);
    }
}

#[test]
fn a_plain_view_from_another_process_shows_what_its_world_does() {
    for preset in Preset::built_in() {
        let played = world(&preset.name, json!({}), 1).after(30);
        let sent = rmp_serde::to_vec_named(&PlainView::of(&played)).unwrap();
        let plain: PlainView = rmp_serde::from_slice(&sent).unwrap();
        let shown = |world: &dyn Viewable| {
            let window = Window::exact(at(0, 0), world.shape().size());
            let about =
                (world.description().clone(), world.appearance(), world.params(), world.stats(), world.roster());
            (about, world.rules_in_play(), world.view(&[window]), world.grid(), world.agents())
        };
        assert!(shown(&plain) == shown(&*played), "{}", preset.name);
    }
}
