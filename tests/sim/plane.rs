//! Life on the endless plane: its results, however it plays them, and its edits.

use biotope::internal::refusal::Code;
use biotope::internal::sim::{Edit, Extent, Grid, Position, Rng, Vectors, World};
use serde_json::{Value, json};

use crate::common::properties::{load_into, stamp};
use crate::common::*;

pub const R_PENTOMINO: &str = "b2o$2o$bo!";
pub const GLIDER: &str = "bo$2bo$3o!";

pub fn plane(file: &str) -> World {
    let mut world = world("life", json!({}), 1);
    load_into(&mut world, file.as_bytes(), true).unwrap_or_else(|why| panic!("{file:?}: {why}"));
    assert!(world.is_endless(), "{file:?}");
    world
}

/// Plays as a run does, in whatever leaps the world likes.
pub fn leapt(world: World, ticks: u64) -> World {
    leapt_within(world, ticks, None)
}

fn leapt_within(mut world: World, ticks: u64, memory: Option<usize>) -> World {
    let end = world.tick() + ticks;
    while world.tick() < end {
        world.leap(end - world.tick(), memory);
    }
    world
}

pub fn extent(world: &World) -> (i64, i64, u64, u64) {
    let Extent { x, y, width, height } = world.plane().unwrap().extent().unwrap();
    (x, y, width, height)
}

fn paint_at(brush: &str, cells: &[(i64, i64)]) -> Edit {
    Edit::Paint { brush: brush.into(), at: cells.iter().map(|&(x, y)| Position { x, y }).collect() }
}

#[test]
fn the_methuselahs_end_as_the_books_say() {
    assert_eq!(leapt(plane(R_PENTOMINO), 1103).stat("cells"), 116);
    assert_eq!(leapt(plane("bo$3bo$2o2b3o!"), 5206).stat("cells"), 633);
    assert_eq!(leapt(plane(R_PENTOMINO), 1 << 53).stat("cells"), 116);
    assert_eq!(extent(&leapt(plane(GLIDER), 4_000_000_000_000)), (1_000_000_000_000, 1_000_000_000_000, 3, 3));
}

/// A bounded world with a soup in its middle, which cannot reach the edge in `ticks`.
fn soup(changes: Value, ticks: u32, seed: u64) -> World {
    let world = world("life", changes, seed);
    let (rules, rng) = (world.rules().unwrap(), &mut Rng::new(seed));
    let (margin, highest) = (ticks * rules.reach() + 1, rules.colors().max(usize::from(rules.states()) - 1));
    let mut cells = Grid::new((70, 45));
    cells.cells_mut().fill_with(|| if rng.coin() { rng.one_to(highest as u32) as u8 } else { 0 });
    let board = Edit::LoadGrid(Grid::new((70 + 2 * margin, 45 + 2 * margin)));
    world.with(board).with(Edit::Stamp { cells, at: at(margin, margin).into() })
}

#[test]
fn every_family_plays_as_on_a_board_without_walls_in_tiles_and_in_hashlife() {
    let rules = [
        "B3/S23",
        "B2/S",
        "B36/S125",
        "B2/S34H",
        "B13/S012V",
        "B2-a3ck/S12-ei4w",
        "B3/S23;B36/S23;B2/S",
        "B2/S345/C4",
        "B2ae/S3-j/C9",
        "R1,C3,M1,S3..5,B3..3,NM",
        "R3,C0,M1,S14..24,B14..19,NM",
    ];
    for (seed, rule) in (1..).zip(rules) {
        let board = || soup(json!({"rule": rule}), 77, seed);
        let (endless, wanted) = (|| board().with(set(json!({"border": "endless"}))), board().after(77));
        let by_tick = endless().after(77);
        assert!(by_tick.part(Position::default(), wanted.shape().size()).unwrap() == wanted.grid(), "{rule}");
        for stat in ["cells", "green", "yellow"] {
            assert_eq!(by_tick.stat(stat), wanted.stat(stat), "{stat} under {rule}");
        }
        // Tiles have no room in so little memory, and the tree's garbage is collected again and again.
        let by_hashlife = leapt_within(endless(), 77, Some(0));
        assert_eq!((by_hashlife.hash(), by_hashlife.stat("green")), (by_tick.hash(), by_tick.stat("green")), "{rule}");
    }
}

#[test]
fn a_soup_of_many_tiles_plays_as_on_a_board_while_it_comes_to_rest() {
    // The second rule is nearly at rest within a few surveys, and the third has letters.
    for rule in ["B3/S23", "B5678/S45678", "B3/S2-i34q"] {
        let cells = || world("life", json!({"width": 330, "height": 270, "density": 0.5}), 7).grid();
        let empty = || world("life", json!({"width": 930, "height": 870, "density": 0, "rule": rule}), 1);
        let board = || empty().with(Edit::Stamp { cells: cells(), at: at(300, 300).into() });
        let wanted = board().after(290).grid();
        for vectors in Vectors::all() {
            vectors.choose();
            let endless = board().with(set(json!({"border": "endless"}))).after(290);
            assert!(endless.part(Position::default(), wanted.size()).unwrap() == wanted, "{rule} with {vectors:?}");
        }
    }
}

#[test]
fn what_moves_a_cell_a_tick_finds_the_next_tile_awake_wherever_it_starts() {
    // A cell under the first rule spreads to all eight sides, and a pair under the second sends out lone ships.
    for (rule, cells) in [("B1/S1", drawn(&["1"])), ("B2/S", drawn(&["1..1", ".11.", "....", ".11.", "1..1"]))] {
        for shift in 0..16 {
            let empty = || world("life", json!({"width": 260, "height": 260, "density": 0, "rule": rule}), 1);
            let board = || empty().with(Edit::Stamp { cells: cells.clone(), at: at(120 + shift, 135 - shift).into() });
            let (wanted, endless) =
                (board().after(100).grid(), board().with(set(json!({"border": "endless"}))).after(100));
            assert!(endless.part(Position::default(), wanted.size()).unwrap() == wanted, "{rule} from {shift}");
        }
    }
}

#[test]
fn no_way_to_a_tick_changes_its_hash() {
    let start = || soup(json!({}), 0, 5).with(set(json!({"border": "endless"})));
    let wanted = start().after(3000).hash();
    for vectors in Vectors::all() {
        vectors.choose();
        assert_eq!(leapt(start(), 3000).hash(), wanted);
        assert_eq!(leapt_within(start(), 3000, Some(0)).hash(), wanted);
    }
    let halfway = World::restore(&leapt(start(), 1234).save()).unwrap();
    assert_eq!(leapt(halfway.after(7), 1759).hash(), wanted);
}

#[test]
fn a_small_budget_bounds_the_memory_and_changes_no_result() {
    let start = || plane("bo$3bo$2o2b3o!");
    let (mut world, mut most) = (start(), 0);
    while world.tick() < 1 << 30 {
        world.leap((1 << 30) - world.tick(), Some(1 << 19));
        most = most.max(world.extra_bytes());
    }
    let free = leapt(start(), 1 << 30);
    assert_eq!(world.hash(), free.hash());
    assert!(most < 1 << 19 && free.extra_bytes() > 1 << 19, "{most} and {}", free.extra_bytes());
}

#[test]
fn with_b0_the_cells_are_those_that_differ_from_the_background() {
    for rule in ["B013568/S01", "B0123478/S01234678", "B02-a4/S13ck", "B01/S2V", "B012/S156H"] {
        let cells = drawn(&[".11.1", "11..1", ".1.11"]);
        let board = || world("life", json!({"rule": rule, "density": 0, "border": "open"}), 1);
        let stamped = |world: World| world.with(Edit::Stamp { cells: cells.clone(), at: at(48, 48).into() });
        let endless = || stamped(board().with(set(json!({"border": "endless"}))));
        // Where the background stays alive, Golly takes the pattern as drawn on that.
        let stays_alive = board().after(2).stat("cells") > 0;
        let mut start = stamped(board()).grid();
        start.cells_mut().iter_mut().for_each(|cell| *cell ^= u8::from(stays_alive));
        for ticks in [1, 2, 19, 20] {
            let mut wanted = board().with(Edit::LoadGrid(start.clone())).after(ticks).grid();
            let background = wanted.cells()[0];
            wanted.cells_mut().iter_mut().for_each(|cell| *cell ^= background);
            let resumed = World::restore(&endless().after(1).save()).unwrap();
            for world in [endless().after(ticks), leapt_within(resumed, ticks - 1, Some(0))] {
                assert!(world.part(Position::default(), (100, 100)).unwrap() == wanted, "{rule} at {ticks}");
            }
        }
    }
    let mut flashing = plane("x = 1, y = 1, rule = B0/S\no!");
    assert_eq!(stamp(&mut flashing, b"2B!", 0, 0).unwrap_err().code, Code::NotInModel);
    assert_eq!(flashing.apply(&set(json!({"rule": "B02/S/C3"}))).unwrap_err().code, Code::NotInModel);
}

#[test]
fn it_can_be_drawn_on_anywhere() {
    let far = 1 << 53;
    let mut world = plane(GLIDER).with(paint_at("green", &[(-far, far), (far, -far), (-1, -1)]));
    world = world.with(paint_at("pink", &[(-70, 5)])).with(paint_at("erase", &[(-1, -1), (1, 0)]));
    stamp(&mut world, b"xs4_33", -1_000_000_000_000, 7).unwrap();
    assert_eq!(extent(&world), (-far, -far, (1 << 54) + 1, (1 << 54) + 1));
    assert_eq!((world.stat("cells"), world.stat("pink")), (11, 1));
    assert_eq!(world.inspect(Position { x: -70, y: 5 }).unwrap().0, 8);
    assert_eq!(world.apply(&paint_at("green", &[(0, 0), (far + 1, 0)])).unwrap_err().code, Code::OutsideGrid);
    assert_eq!(world.stat("cells"), 11);
    let block = Position { x: -1_000_000_000_001, y: 7 };
    assert_eq!(leapt(world, 1000).part(block, (4, 2)).unwrap(), drawn(&[".11.", ".11."]));
}

#[test]
fn switching_the_border_keeps_every_cell_or_is_refused() {
    let board = world("multicolor", json!({}), 1).after(3);
    let (grid, hash) = (board.grid(), board.hash());
    let own_border = board.params()["border"].clone();
    let back = board.with(set(json!({"border": "endless"}))).with(set(json!({"border": own_border})));
    assert_eq!((back.grid(), back.hash()), (grid, hash));

    let flown = leapt(plane(GLIDER), 4000).with(set(json!({"border": "closed", "width": 5, "height": 5})));
    assert_eq!(flown.grid(), drawn(&[".....", "..1..", "...1.", ".111.", "....."]));
    let mut wide = leapt(plane(R_PENTOMINO), 1103);
    let refusal = wide.apply(&set(json!({"border": "open"}))).unwrap_err();
    assert!(refusal.code == Code::DoesNotFit && refusal.detail.contains("501 x 525"), "{refusal}");
    assert_eq!(wide.with(set(json!({"border": "open", "width": 501, "height": 525}))).stat("cells"), 116);
}

#[test]
fn what_needs_a_bounded_board_says_so() {
    let mut world = plane(GLIDER);
    let hash = world.hash();
    for edit in [
        set(json!({"sheep": 3})),
        set(json!({"regrowth": 0.1})),
        paint_at("wolf", &[(0, 0)]),
        Edit::Randomize { density: None },
        Edit::Restart { seed: 1 },
    ] {
        let refusal = world.apply(&edit).unwrap_err();
        assert!(refusal.detail.contains("a bounded board"), "{refusal}");
        assert_eq!(world.hash(), hash);
    }
    assert!(load_agents(&mut world, b"sheep,1,2", true).unwrap_err().detail.contains("a bounded board"));
    let refusal = crate::common::world("pasture", json!({}), 1).apply(&set(json!({"border": "endless"}))).unwrap_err();
    assert!(refusal.detail.contains("a bounded board"), "{refusal}");
    assert!(crate::common::world("nature", json!({}), 1).apply(&set(json!({"border": "endless"}))).is_err());
    let restarted = world.with(set(json!({"pattern": "111"}))).with(Edit::Restart { seed: 1 });
    assert_eq!(extent(&restarted.after(1)), (1, -1, 1, 3));
}

#[test]
fn a_bounded_world_says_once_that_a_pattern_has_met_its_edge() {
    for (glider, tick) in
        [(GLIDER, 193), ("3o$o$bo!", 189), ("x = 3, y = 3, rule = R1,C0,M0,S2..3,B3..3,NM\nbo$2bo$3o!", 193)]
    {
        let mut world = world("life", json!({}), 1);
        load_into(&mut world, glider.as_bytes(), false).unwrap();
        world = world.after(tick - 1);
        assert_eq!(world.take_note(), None);
        world = world.after(50);
        assert!(world.take_note().unwrap().contains(&format!("edge at tick {tick},")));
        assert_eq!(world.after(50).take_note(), None);
    }
    assert_eq!(world("life", json!({}), 1).after(5).take_note(), None);
}
