//! Life's cells: against Golly, against a naive stepper, and the rules about colors.

use biotope::internal::sim::life::{Counts, Rule, Rules};
use biotope::internal::sim::{Edit, Grid, Rng, Vectors, Window, World};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::common::*;

fn board(grid: Grid, rule: &str, border: &str) -> World {
    world("life", json!({"rule": rule, "border": border}), 1).with(Edit::LoadGrid(grid))
}

fn rules(text: &str) -> Edit {
    Edit::LoadRules(text.parse().unwrap())
}

/// The rules as they are written, one cell at a time.
fn naive(grid: &Grid, rules: &Rules, in_play: u8, wraps: bool) -> Grid {
    let (width, height) = (grid.size().0 as i32, grid.size().1 as i32);
    let neighbors = |x: i32, y: i32, color: u8| {
        let around = (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| (dx, dy))).filter(|&step| step != (0, 0));
        let cells = around.map(|(dx, dy)| (x + dx, y + dy));
        let cells = cells.filter(|(x, y)| wraps || (0..width).contains(x) && (0..height).contains(y));
        cells.filter(|(x, y)| grid[at(x.rem_euclid(width) as u32, y.rem_euclid(height) as u32)] == color).count() as u8
    };
    let colors: Vec<u8> = (1..=9).filter(|color| *color <= in_play || grid.cells().contains(color)).collect();
    let rule = |color: u8| rules.of(usize::from(color) - 1);
    let mut next = grid.clone();
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let cell = &mut next[at(x as u32, y as u32)];
        *cell = match *cell {
            0 => colors.iter().copied().find(|&color| rule(color).birth.contains(neighbors(x, y, color))).unwrap_or(0),
            color if rule(color).survival.contains(neighbors(x, y, color)) => color,
            _ => 0,
        };
    }
    next
}

fn any_rule() -> impl Strategy<Value = Rule> {
    let counts = |bits: u16| (0..9).filter(|count| bits >> count & 1 == 1).fold(Counts::default(), Counts::with);
    let random = (0..512u16, 0..512u16).prop_map(move |(birth, survival)| Rule::plain(counts(birth), counts(survival)));
    prop_oneof![1 => Just(Rule::CONWAY), 3 => random]
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_kernel_agrees_with_a_naive_stepper(
        width in prop::sample::select(vec![1u32, 2, 3, 17, 61, 62, 63, 64, 65, 126, 127, 128, 129, 256, 257, 511, 512, 513, 1100]),
        height in prop::sample::select(vec![1u32, 2, 3, 5, 8, 33, 65]),
        listed in prop::collection::vec(any_rule(), 1..4),
        colors in prop::sample::select(vec![1usize, 1, 2, 4, 9]),
        wraps: bool,
        seed: u64,
    ) {
        let (mut grid, mut rng) = (Grid::new((width, height)), Rng::new(seed));
        grid.cells_mut().fill_with(|| rng.below(colors + 1) as u8);
        let (in_play, listed) = (listed.len() as u8, Rules::new(listed).unwrap());
        let start = |vectors| (vectors, board(grid.clone(), &listed.to_string(), if wraps { "open" } else { "closed" }));
        let mut worlds = Vec::from_iter(Vectors::all().map(start));
        for _ in 0..4 {
            grid = naive(&grid, &listed, in_play, wraps);
            for (vectors, world) in &mut worlds {
                vectors.choose();
                world.step();
                prop_assert_eq!(&world.grid(), &grid, "{:?}", vectors);
                prop_assert_eq!(world.stat("cells") as usize, grid.filled().count());
            }
        }
    }
}

#[test]
fn every_variant_agrees_on_every_awkward_size() {
    const SIDES: [u32; 5] = [1, 63, 64, 65, 257];
    for (width, height) in SIDES.into_iter().flat_map(|width| SIDES.map(|height| (width, height))) {
        for (rule, border) in [("B3/S23", "open"), ("B3/S23", "closed"), ("B036/S238", "open"), ("B036/S238", "closed")]
        {
            let soup = || world("life", json!({"width": width, "height": height, "rule": rule, "border": border}), 1);
            let wanted =
                (0..2).fold(soup().grid(), |grid, _| naive(&grid, &rule.parse().unwrap(), 1, border == "open"));
            for vectors in Vectors::all() {
                vectors.choose();
                assert!(soup().after(2).grid() == wanted, "{vectors:?}, {width} x {height}, {rule}, {border}");
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    /// A restored world knows of no rest, so it steps every cell.
    #[test]
    fn skipping_what_is_at_rest_changes_nothing(
        width in prop::sample::select(vec![257u32, 511, 512, 575, 640, 1100]),
        height in prop::sample::select(vec![1u32, 31, 64, 65, 130, 200]),
        rule in prop::sample::select(vec!["B3/S23", "B3/S23", "B36/S23", "B3/S2-i34q", "B2/S34H", "B0123478/S01234678", "B3/S23/C3"]),
        vectors in prop::sample::select(Vec::from_iter(Vectors::all())),
        seed: u64,
    ) {
        vectors.choose();
        let mut rng = Rng::new(seed);
        let mut world = world("life", json!({"width": width, "height": height, "rule": rule, "density": 0}), 1);
        for tick in 0..300 {
            if tick % 100 == 0 {
                world = world.with(set(json!({"border": if rng.coin() { "open" } else { "closed" }})));
            }
            if tick % 20 == 19 {
                // Blots on the edges of words, of bands and of the board.
                let (x, y) = (64 * rng.below(20) as u32 + width - 3, 64 * rng.below(4) as u32 + 3 * height - 3);
                let blot = (0..18).map(|_| ((x + rng.below(6) as u32) % width, (y + rng.below(6) as u32) % height));
                world = world.with(paint(if tick % 60 == 59 { "erase" } else { "green" }, &Vec::from_iter(blot)));
            }
            let wanted = World::restore(&world.save()).unwrap().after(1);
            world.step();
            prop_assert_eq!((tick, world.hash(), world.stat("cells")), (tick, wanted.hash(), wanted.stat("cells")));
        }
    }
}

#[test]
fn a_large_world_is_the_same_on_several_threads() {
    let soup = || world("life", json!({"width": 4100, "height": 1100, "border": "open"}), 1);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    assert_eq!(pool.install(|| soup().after(40).hash()), soup().after(40).hash());
}

#[test]
fn it_agrees_with_golly() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../data/life-vectors.json")).unwrap();
    assert_eq!(cases.len(), 49);
    for case in cases {
        let rows = |field: &str| drawn(&serde_json::from_value::<Vec<String>>(case[field].clone()).unwrap());
        let world = board(rows("input"), case["rule"].as_str().unwrap(), case["border"].as_str().unwrap());
        assert!(world.after(case["generations"].as_u64().unwrap()).grid() == rows("expected"), "{}", case["name"]);
    }
}

#[test]
fn only_cells_of_one_color_count_and_the_lowest_color_wins_a_birth() {
    assert_eq!(board(drawn(&["...", "121", "..."]), "B3/S23", "closed").after(1).stat("cells"), 0);
    let contested = board(drawn(&["333", "...", "222"]), "B3/S", "closed").after(1);
    assert_eq!(contested.grid(), drawn(&["...", ".2.", "..."]));
}

#[test]
fn birth_on_zero_brings_no_color_that_is_out_of_play() {
    assert_eq!(board(drawn(&["1...."]), "B0/S8", "closed").after(1).grid(), drawn(&["..111"]));
    assert_eq!(board(drawn(&["1...."]), "B0/S8;B0/S8", "closed").after(1).grid(), drawn(&[".2111"]));
}

#[test]
fn the_border_can_be_toggled_between_ticks() {
    let blinker = board(drawn(&[".....", "1....", "1....", "1....", "....."]), "B3/S23", "open").after(1);
    assert_eq!(blinker.grid(), drawn(&[".....", ".....", "11..1", ".....", "....."]));
    assert_eq!(blinker.with(set(json!({"border": "closed"}))).after(1).stat("cells"), 0);
}

#[test]
fn a_rule_is_reported_in_one_form() {
    for (written, reported, colors) in [
        ("b63/s32", "B36/S23", 1),
        (" B2/S ", "B2/S", 1),
        ("B/S", "B/S", 1),
        ("B3/S23;B3/S23;B3/S23", "B3/S23", 3),
        ("B3/S23; B3/S23; B36/S23; B3/S23", "B3/S23;B3/S23;B36/S23", 4),
    ] {
        let params = world("multicolor", json!({}), 1).with(rules(written)).params();
        assert_eq!((&params["rule"], &params["colors"]), (&json!(reported), &json!(colors)), "{written}");
    }
}

#[test]
fn setting_the_rule_keeps_the_colors_in_play_or_adds_to_them() {
    assert_eq!(world("multicolor", json!({}), 1).with(set(json!({"rule": "B36/S23"}))).params()["colors"], 4);
    assert_eq!(world("life", json!({"rule": "B3/S23;B2/S"}), 1).params()["colors"], 2);
    assert_eq!(world("multicolor", json!({}), 1).rules().unwrap().counted().unwrap(), [Rule::CONWAY; 4]);
}

#[test]
fn a_random_field_has_its_density_and_an_even_share_of_colors() {
    for density in [0.0, 0.003, 0.3, 0.5, 1.0] {
        let field = world("life", json!({"width": 333, "height": 300, "density": density, "colors": 3}), 1);
        assert_chance(field.stat("cells") as usize, 333 * 300, density);
        for color in ["green", "yellow", "cyan"] {
            assert_chance(field.stat(color) as usize, field.stat("cells") as usize, 1.0 / 3.0);
        }
    }
}

#[test]
fn only_empty_cells_sprout() {
    let still = json!({"rule": "B/S012345678", "regrowth": 0.02, "density": 0, "width": 300, "height": 300});
    let row: Vec<(u32, u32)> = (0..300).map(|x| (x, 0)).collect();
    let grown = world("life", still, 1).with(paint("blue", &row)).after(1);
    assert_eq!(grown.stat("blue"), 300);
    assert_chance(grown.stat("green") as usize, 299 * 300, 0.02);
}

#[test]
fn colors_are_listed_once_the_board_has_held_one_other_than_green() {
    let listed = |world: &World| world.stats().iter().filter(|stat| stat.listed).count();
    let plain = world("life", json!({}), 1);
    assert_eq!(listed(&plain), 3);
    let once_colored = plain.with(paint("pink", &[(0, 0)])).with(Edit::Clear);
    assert_eq!(listed(&once_colored), 12);
    assert_eq!(listed(&once_colored.with(Edit::Restart { seed: 1 })), 3);
}

#[test]
fn zoomed_out_each_color_gets_its_share_of_the_blocks() {
    let field = world("multicolor", json!({"width": 800, "height": 800}), 1);
    let blocks = field.view(&[Window { corner: at(0, 0), width: 800, height: 800, level: 3 }]).remove(0).ground;
    (1..=4)
        .for_each(|color| assert_chance(blocks.cells().iter().filter(|&&block| block == color).count(), 10_000, 0.25));
}

#[test]
fn the_glider_gun_fires_and_comes_back_at_a_restart() {
    let gun = world("glider-gun", json!({}), 1).after(90);
    assert_eq!(gun.stat("cells"), 36 + 3 * 5);
    assert_eq!(gun.with(Edit::Restart { seed: 2 }).stat("cells"), 36);
}
