//! Plants and herbivores: each row of the rule table.

use biotope::internal::sim::{Edit, Params, Rng, Window, World};
use serde_json::{Value, json};

use crate::common::*;

const P: &str = "plant";
const H: &str = "herbivore";
type Row<'a> = &'a [(&'a str, u32, f64)];

/// A world one cell high.
fn strip(width: u32, creatures: Row, changes: Value) -> World {
    let rows: String = creatures.iter().map(|(species, x, health)| format!("{species},{x},0,{health}\n")).collect();
    world("nature", json!({"width": width, "height": 1, "plants": 0, "herbivores": 0}), 1)
        .with(set(changes))
        .with_agents(&rows)
}

#[track_caller]
fn assert_row(world: &World, wanted: Row, what: &str) {
    let agents = world.agents();
    let found = Vec::from_iter(
        agents.iter().map(|agent| (&*agent.species, agent.at.x, agent.attributes.real("health").unwrap())),
    );
    assert_eq!(found, wanted, "{what}");
}

#[test]
fn each_creature_takes_the_first_action_whose_condition_holds() {
    let table: &[(&str, u32, Row, Row)] = &[
        ("a ripe plant reproduces", 2, &[(P, 0, 0.75)], &[(P, 0, 0.75 * 0.7), (P, 1, 0.75 * 0.1)]),
        ("an unripe plant grows", 2, &[(P, 0, 0.74)], &[(P, 0, 0.74 + 0.05)]),
        ("a plant with no room grows to 1", 1, &[(P, 0, 0.98)], &[(P, 0, 1.0)]),
        ("a full herbivore reproduces", 2, &[(H, 0, 20.0)], &[(H, 0, 8.0), (H, 1, 4.0)]),
        ("even beside a plant", 3, &[(H, 1, 20.0), (P, 0, 0.5)], &[(H, 1, 8.0), (P, 0, 0.55), (H, 2, 4.0)]),
        ("it attacks before it moves", 3, &[(H, 1, 10.0), (P, 0, 0.5)], &[(H, 0, 10.5)]),
        ("it attacks at full health", 2, &[(H, 0, 20.0), (P, 1, 0.5)], &[(H, 1, 20.0)]),
        ("it moves", 2, &[(H, 0, 19.9)], &[(H, 1, 18.9)]),
        ("it stays if moving would take all it has", 2, &[(H, 0, 1.0)], &[(H, 0, 0.9)]),
        ("it stays if hemmed in", 2, &[(H, 0, 5.0), (H, 1, 5.0)], &[(H, 0, 4.9), (H, 1, 4.9)]),
        ("it dies at 0, and frees its cell at once", 2, &[(H, 0, 0.1), (H, 1, 5.0)], &[(H, 0, 4.0)]),
        ("the older acts first", 2, &[(P, 1, 0.5), (H, 0, 10.0)], &[(H, 1, 10.0 + 0.55)]),
        ("a newborn can be eaten", 3, &[(P, 0, 1.0), (H, 2, 5.0)], &[(P, 0, 0.7), (H, 1, 5.1)]),
        ("a newborn blocks its cell", 3, &[(P, 0, 1.0), (P, 2, 1.0)], &[(P, 0, 0.7), (P, 2, 1.0), (P, 1, 0.1)]),
    ];
    for (what, width, before, after) in table {
        assert_row(&strip(*width, before, json!({})).after(1), after, what);
    }
}

#[test]
fn floating_point_is_part_of_the_rules() {
    let plant = strip(2, &[(P, 0, 0.5)], json!({})).after(5);
    assert_eq!(plant.stat("plants"), 1);
    assert_eq!(plant.after(1).stat("plants"), 2);
    let herbivore = strip(1, &[(H, 0, 1.0)], json!({})).after(10);
    assert_eq!(herbivore.stat("herbivores"), 1);
    assert_eq!(herbivore.after(1).stat("herbivores"), 0);
}

#[test]
fn the_costs_are_parameters() {
    let costs = json!({"plant_growth": 0.125, "move_cost": 3, "stay_cost": 0.5});
    let after = strip(5, &[(P, 0, 0.5), (H, 3, 3.0), (H, 2, 3.5)], costs).after(1);
    assert_row(&after, &[(P, 0, 0.625), (H, 3, 2.5), (H, 1, 0.5)], "other costs");
}

#[test]
fn it_sees_four_neighbors_and_across_an_open_border() {
    assert_row(&strip(3, &[(H, 0, 10.0), (P, 2, 0.5)], json!({"border": "open"})).after(1), &[(H, 2, 10.5)], "open");
    let diagonal = world("nature", json!({}), 1).with_agents("herbivore,5,5\nplant,6,6").after(1);
    assert_eq!(diagonal.stat("plants"), 1);
}

#[test]
fn each_free_neighbor_is_as_likely() {
    let child = |seed| world("nature", json!({}), seed).with_agents("plant,5,5,1").after(1).places().remove(1);
    let children: Vec<_> = (0..400).map(child).collect();
    for (x, y) in [(5, 4), (5, 6), (4, 5), (6, 5)] {
        assert_chance(children.iter().filter(|&child| *child == place(P, x, y)).count(), 400, 0.25);
    }
}

/// A restored world has forgotten which plants were enclosed, and has no gaps in its lists.
#[test]
fn an_enclosed_plant_splits_as_soon_as_anything_makes_room() {
    let rng = &mut Rng::new(1);
    for costs in [json!({}), json!({"move_cost": 3}), json!({"move_cost": 20, "stay_cost": 2})] {
        let mut world =
            world("nature", json!({"width": 30, "height": 20, "plants": 550, "herbivores": 4}), 1).with(set(costs));
        for tick in 0..300 {
            let (agents, (x, y)) = (world.agents(), (rng.below(30) as u32, rng.below(20) as u32));
            let (id, changes) = (
                agents[rng.below(agents.len())].id,
                Params::from_iter([("x".into(), x.into()), ("y".into(), y.into())]),
            );
            // A creature cannot be moved to a cell that is taken.
            let _ = match rng.below(30) {
                0 => world.apply(&paint("erase", &[(x, y)])),
                1 => world.apply(&paint(H, &[(x, y)])),
                2 => world.apply(&set(json!({"border": rng.pick(&["open", "closed"])}))),
                3 | 4 => world.apply(&Edit::ChangeAgent { id, changes }),
                _ => Ok(Vec::new()),
            };
            let wanted = World::restore(&world.save()).unwrap().after(1).hash();
            world.step();
            assert_eq!(world.hash(), wanted, "at tick {tick}");
        }
    }
}

#[test]
fn it_starts_with_the_plants_then_the_herbivores() {
    let start = world("nature", json!({}), 1).agents();
    let kinds = Vec::from_iter(start.iter().map(|agent| (&*agent.species, agent.attributes.real("health").unwrap())));
    assert_eq!(kinds, [vec![(P, 0.5); 200], vec![(H, 10.0); 20]].concat());
}

#[test]
fn healthier_plants_are_darker_and_healthier_herbivores_brighter() {
    let world = strip(4, &[(P, 0, 0.1), (P, 1, 1.0), (H, 2, 1.0), (H, 3, 20.0)], json!({}));
    let ground = world.view(&[Window::exact(at(0, 0), (4, 1))]).remove(0).ground;
    let tints = Vec::from_iter(ground.cells().iter().map(|&index| world.appearance().palette[usize::from(index)].tint));
    for colors in
        [Vec::from_iter(tints.iter().map(|tint| tint.dark.0)), Vec::from_iter(tints.iter().map(|tint| tint.light.0))]
    {
        assert!(colors[1] >> 8 & 0xff < colors[0] >> 8 & 0xff, "green");
        assert!(colors[3] >> 16 > colors[2] >> 16, "red");
    }
    assert_eq!(world.grid(), drawn(&["1122"]));
}
