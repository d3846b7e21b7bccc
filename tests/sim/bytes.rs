//! The byte steppers, their endless tiles and their bounded board, each against the plainest way to the same result.

use std::collections::BTreeMap;

use biotope::internal::sim::life::bytes::{ByteTiles, Census, Stepper};
use biotope::internal::sim::life::{Family, LargerRule, Outline, Rules};
use biotope::internal::sim::{Border, Edit, Grid, ModelName, Point, Rng, Vectors, World};
use serde_json::json;

const COUNTED: [&str; 8] = [
    "B3/S23",
    "B3/S23;B36/S125;B2/S",
    "B03/S23;B01/S4;B3/S;B02/S2",
    "B2/S345/C4",
    "B2/S/C256",
    "B2/S34/C5H",
    "B13/S012V",
    "B2-a3i/S1e2-k/C3",
];
const LARGER: [&str; 7] = [
    "R1,C0,M0,S2..3,B3..3,NM",
    "R5,C0,M1,S34..58,B34..45,NM",
    "R3,C4,M0,S6..14,B9..16,NM",
    "R1,C0,M1,S1..2,B1..1,NN",
    "R4,C3,M1,S9..20,B8..14,NN",
    "R4,C0,M0,S18..32,B20..28,NC",
    "R2,C0,M0,S0..6,B0..3,NC",
];
/// A table with too many neighborhoods to list them.
const CYCLIC: &str = "@RULE Cyclic\n@TABLE\nn_states:5\nneighborhood:Moore\nsymmetries:permute\n\
    var a={0,1,2,3,4}\nvar b={a}\nvar c={a}\nvar d={a}\nvar e={a}\nvar f={a}\nvar g={a}\n\
    0,1,1,a,b,c,d,e,f,1\n1,2,a,b,c,d,e,f,g,2\n2,3,a,b,c,d,e,f,g,3\n3,4,a,b,c,d,e,f,g,4\n4,0,a,b,c,d,e,f,g,0\n";

fn other_families() -> impl Iterator<Item = Rules> {
    LARGER.into_iter().chain(["WireWorld", "Langtons-Ant", CYCLIC]).map(|text| text.parse().unwrap())
}

/// Random cells, of which a good third are in state 1.
fn soup(size: (u32, u32), rules: &Rules, rng: &mut Rng) -> Grid {
    let mut grid = Grid::new(size);
    let highest = if rules.most_colors() > 1 { 4 } else { rules.highest_value() };
    grid.cells_mut().fill_with(|| [0, 0, 1, 1, rng.below(usize::from(highest) + 1) as u8][rng.below(5)]);
    grid
}

fn world(grid: &Grid, rules: &Rules, border: Border) -> World {
    let mut world = World::new(ModelName::Life.blank(), json!({"density": 0}).as_object().unwrap(), 1).unwrap();
    world.apply(&Edit::LoadPattern { grid: grid.clone(), rules: Some(rules.clone()), border: Some(border) }).unwrap();
    world
}

fn naive_larger(rule: &LargerRule, at: impl Fn((i32, i32)) -> u8) -> u8 {
    let range = rule.range as i32;
    let is_counted = |&(x, y): &(i32, i32)| match rule.outline {
        _ if (x, y) == (0, 0) => rule.counts_middle,
        Outline::Square => true,
        Outline::Diamond => x.abs() + y.abs() <= range,
        Outline::Circle => 4 * (x * x + y * y) < (2 * range + 1).pow(2),
    };
    let square = (-range..=range).flat_map(|y| (-range..=range).map(move |x| (x, y)));
    let count = square.filter(is_counted).filter(|&offset| at(offset) == 1).count() as u32;
    match at((0, 0)) {
        0 => (rule.birth.least..=rule.birth.most).contains(&count).into(),
        1 if (rule.survival.least..=rule.survival.most).contains(&count) => 1,
        state => ((u16::from(state) + 1) % rule.states) as u8,
    }
}

/// The next generation: by the planes of bits where they run the rule, and else cell by cell.
fn expected(grid: &Grid, rules: &Rules, border: Border) -> Grid {
    let (mut world, mut next) = (world(grid, rules, border), grid.clone());
    let shape = world.shape();
    for cell in shape.points() {
        let at = |offset| shape.beside(cell, offset).map_or(0, |at| grid[at]);
        next[cell] = match rules.family() {
            Family::Counted(_) => {
                world.step();
                return world.grid();
            }
            Family::Larger(rule) => naive_larger(rule, at),
            Family::File(file) => file.tree().next(at),
        };
    }
    next
}

#[test]
fn a_stepper_is_right_on_blocks_of_any_size_in_all_vectors() {
    let mut rng = Rng::new(1);
    for rules in COUNTED.into_iter().map(|text| text.parse().unwrap()).chain(other_families()) {
        let (mut stepper, reach) = (Stepper::new(&rules, rules.colors()), rules.reach());
        for inner in [(6, 6), (41, 5), (1, 1), (4, 4), (2, 19)] {
            let (width, height) = (inner.0 + 2 * reach, inner.1 + 2 * reach);
            let block = soup((width, height), &rules, &mut rng);
            let wanted = world(&expected(&block, &rules, Border::Closed), &rules, Border::Closed)
                .part(Point { x: reach, y: reach }.into(), inner)
                .unwrap();
            for vectors in Vectors::all() {
                vectors.choose();
                let mut next = vec![9; wanted.cells().len()];
                stepper.step(block.cells(), width as usize, height as usize, &mut next);
                assert_eq!(next, wanted.cells(), "{rules} on {inner:?} in {vectors:?}");
            }
        }
    }
}

#[test]
fn every_way_to_count_a_wide_neighborhood_is_right() {
    let mut rng = Rng::new(4);
    for (range, outline, width) in
        [(7, 'M', 1100), (8, 'M', 1100), (31, 'M', 5), (32, 'M', 9), (33, 'N', 9), (20, 'C', 9), (300, 'M', 2)]
    {
        let cells = (2 * range + 1)
            * (2 * range + 1)
            * match outline {
                'M' => 100,
                'N' => 50,
                _ => 78,
            }
            / 100;
        // Half of the cells are alive, so about half of the counts are above this.
        let half = format!("{}..{}", cells / 2, cells * 2 / 3);
        let rules: Rules = format!("R{range},C0,M0,S{half},B{half},N{outline}").parse().unwrap();
        let Family::Larger(rule) = rules.family() else { panic!("{rules}") };
        let (stride, mut next) = (width + 2 * range, vec![9; 3 * width]);
        let block = Vec::from_iter((0..stride * (3 + 2 * range)).map(|_| u8::from(rng.coin())));
        Stepper::new(&rules, 1).step(&block, stride, 3 + 2 * range, &mut next);
        for (place, &state) in next.iter().enumerate() {
            let middle = (place / width + range) * stride + place % width + range;
            let at = |(east, south): (i32, i32)| block[(middle as i32 + south * stride as i32 + east) as usize];
            assert_eq!(state, naive_larger(rule, at), "{rules} at {place}");
        }
    }
}

#[test]
fn a_bounded_board_is_right_under_both_borders_while_it_is_drawn_on() {
    let mut rng = Rng::new(2);
    for rules in other_families() {
        for (size, border) in [((3, 2), Border::Open), ((13, 90), Border::Open), ((20, 11), Border::Closed)] {
            let patch = soup((size.0.min(9), size.1.min(9)), &rules, &mut rng);
            let mut world = world(&patch.resized(size), &rules, border);
            for tick in 0..6 {
                if tick == 3 {
                    let at = Point { x: size.0 - patch.size().0, y: size.1 - patch.size().1 };
                    world.apply(&Edit::Stamp { cells: patch.clone(), at: at.into() }).unwrap();
                }
                let (wanted, mut counts) = (expected(&world.grid(), &rules, border), Vec::new());
                world.step();
                world.count(&mut counts);
                assert_eq!(world.grid(), wanted, "{rules} on {size:?} at {tick}");
                let ones = wanted.filled().filter(|&(_, state)| state == 1).count();
                assert_eq!(counts[..2], [wanted.filled().count() as f64, ones as f64], "{rules}");
            }
            assert_eq!(World::restore(&world.save()).unwrap().hash(), world.hash());
        }
    }
}

/// The blocks of a grid that are not empty, with the grid's middle at the plane's origin.
fn blocks_of(grid: &Grid) -> BTreeMap<(i64, i64), [u8; 1024]> {
    let (mut blocks, half) = (BTreeMap::new(), i64::from(grid.size().0 / 64));
    for (Point { x, y }, state) in grid.filled() {
        let block = blocks.entry((i64::from(x / 32) - half, i64::from(y / 32) - half)).or_insert([0; 1024]);
        block[(y % 32 * 32 + x % 32) as usize] = state;
    }
    blocks
}

#[test]
fn tiles_give_what_a_board_without_near_edges_gives() {
    let mut rng = Rng::new(3);
    let all = COUNTED.into_iter().map(|text| text.parse().unwrap()).chain(other_families());
    for rules in all.filter(|rules: &Rules| !rules.fills_empty_space()) {
        let mut world = world(&Grid::new((128, 128)), &rules, Border::Closed);
        world
            .apply(&Edit::Stamp { cells: soup((24, 24), &rules, &mut rng), at: Point { x: 50, y: 39 }.into() })
            .unwrap();
        let (mut tiles, mut stepper) = (ByteTiles::new(rules.reach()), Stepper::new(&rules, rules.colors()));
        blocks_of(&world.grid()).iter().for_each(|(&block, cells)| tiles.insert(block, cells));
        for _ in 0..7 {
            world.step();
            tiles.step(&mut stepper);
        }
        assert!(BTreeMap::from_iter(tiles.blocks()) == blocks_of(&world.grid()), "{rules}");
        assert_eq!(tiles.census(9), Census::of(world.grid().cells(), 9), "{rules}");
    }
}

#[test]
fn tiles_at_rest_cost_nothing_and_empty_ones_are_freed() {
    let (mut tiles, mut stepper) = (ByteTiles::new(1), Stepper::new(&Rules::default(), 1));
    let cells = |alive: &[usize]| std::array::from_fn(|place| alive.contains(&place).into());
    tiles.insert((-1 << 40, 7), &cells(&[0, 1, 32, 33]));
    (0..100).for_each(|row| tiles.insert((0, 2 * row), &cells(&[0])));
    let before = tiles.bytes();
    let work = [(); 3].map(|()| tiles.step(&mut stepper));
    assert!(work[0] > 0 && work[2] == 0 && tiles.bytes() < before / 10, "{work:?}");
    assert_eq!(tiles.population(), 4);
}
