//! Rule files: what a table means, how a world keeps one, and that Golly agrees on them and on Larger than Life.

use std::path::Path;
use std::process::Command;

use biotope::internal::formats::grid::{GridFormat, SavedCells};
use biotope::internal::formats::{logged, rule, snapshot};
use biotope::internal::refusal::Code;
use biotope::internal::sim::life::Rules;
use biotope::internal::sim::{Edit, Grid, Rng, World};
use proptest::prelude::*;
use serde_json::json;

use crate::common::properties::{self, load_grid};
use crate::common::*;

/// A name that is also that of a B/S rule, so that only the file itself can bring it back.
const SHIFT: &str = "@RULE Maze\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n\
    var a={0,1,2}\nvar b={a}\nvar c={a}\na,b,c,b\n@NAMES\n1 sheep\n2 Spark\n@COLORS\n1 0 0 0\n2 255 255 255\n";
const TREE: &str = "@RULE Flip\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 1 0\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n";

fn table(neighborhood: &str, symmetry: &str, lines: &str) -> String {
    format!("@RULE Test\n@TABLE\nn_states:4\nneighborhood:{neighborhood}\nsymmetries:{symmetry}\n{lines}\n")
}

fn under(rules: &str, border: &str) -> World {
    let empty = world("life", json!({"width": 31, "height": 23, "border": border, "density": 0}), 1);
    empty.with(Edit::LoadRules(rules.parse().unwrap())).with(Edit::Randomize { density: Some(0.5) })
}

/// The next state of a cell whose neighbors are given clockwise from the north, all eight of them.
fn next(rules: &str, middle: u8, neighbors: &str) -> u8 {
    let ring = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
    let at = |offset| {
        ring.iter().position(|&other| other == offset).map_or(middle, |place| neighbors.as_bytes()[place] - b'0')
    };
    rules.parse::<Rules>().unwrap().file().unwrap().tree().next(at)
}

#[test]
fn a_transition_holds_in_the_orders_of_its_symmetry_and_no_others() {
    for (neighborhood, symmetry, line, matching, other) in [
        ("vonNeumann", "none", "012003", "10200000", "20100000"),
        ("vonNeumann", "rotate4", "012003", "20000010", "20100000"),
        ("vonNeumann", "reflect_horizontal", "012003", "10000020", "00102000"),
        ("Moore", "rotate4", "0120000003", "00120000", "01200000"),
        ("Moore", "rotate8", "0120000003", "01200000", "21000000"),
        ("Moore", "rotate4reflect", "0120000003", "02100000", "01200000"),
        ("Moore", "permute", "0120000003", "00200010", "00200011"),
        ("hexagonal", "rotate3", "01200003", "03012000", "00120000"),
        ("hexagonal", "rotate6reflect", "01200003", "20100000", "21000000"),
        ("oneDimensional", "reflect", "0123", "33133323", "00100010"),
    ] {
        let rules = table(neighborhood, symmetry, line);
        assert_eq!([matching, other].map(|neighbors| next(&rules, 0, neighbors)), [3, 0], "{neighborhood} {symmetry}");
    }
}

#[test]
fn the_first_transition_wins_and_a_repeated_variable_has_one_value() {
    let rules = table("vonNeumann", "none", "var a={1,2}\nvar b={a,3}\n0,1,1,0,0,3\n0,a,a,0,0,a\n0,a,b,0,0,1");
    assert_eq!(["10100000", "20200000", "20300000", "30300000"].map(|ring| next(&rules, 0, ring)), [3, 2, 1, 0]);
    assert_eq!(next(&rules, 2, "10100000"), 2);
}

#[test]
fn a_bad_rule_file_is_refused_with_its_line_and_cause() {
    let bound = "var a={0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15}\nvar b={a}\nvar c={a}\nvar d={a}\nvar e={a}\na,a,b,b,c,c,d,d,e,e";
    for (text, line, cause) in [
        ("@RULE ../x\n@TABLE".to_owned(), 1, "name"),
        ("@RULE b3s23\n@TABLE".to_owned(), 1, "name"),
        ("@RULE Colors\n@COLORS\n".to_owned(), 1, "no @TABLE"),
        (table("Margolus", "none", ""), 4, "Choose from"),
        (table("hexagonal", "rotate4", ""), 5, "no symmetry"),
        (table("vonNeumann", "none", "0,1,2"), 6, "3 fields"),
        (table("vonNeumann", "none", "0,1,2,3,4,1"), 6, "0 to 3"),
        (table("vonNeumann", "none", "var a={0,1}\n0,1,2,3,0,a"), 7, "among the inputs"),
        (table("Moore", "rotate8", bound).replace(":4", ":16"), 2, "too many"),
        (TREE.replace("3 1 1", "3 0 1"), 8, "level 2"),
        (TREE.replace("1 1 0", "1 2 0"), 6, "up to 1"),
        (TREE.replace("5 3 3\n", ""), 2, "num_nodes"),
    ] {
        assert_refused(rule::read(text.as_bytes()).unwrap_err(), line, cause);
    }
}

#[test]
fn a_world_keeps_its_rule_file_through_edits_logs_and_snapshots() {
    let world = under(SHIFT, "open");
    let restored = || World::restore(&snapshot::read(&snapshot::write(&world.save()).unwrap()).unwrap().value).unwrap();
    assert_eq!((&restored().params()["rule"], restored().rules().unwrap().to_text()), (&json!("Maze"), SHIFT.into()));
    assert_eq!(restored().after(31).grid(), world.grid());
    let pattern = Edit::LoadPattern { grid: world.grid(), rules: world.rules_in_play(), border: None };
    for edit in
        [set(json!({"rule": "Maze"})), set(json!({"rule": SHIFT})), Edit::LoadRules(world.rules().unwrap()), pattern]
    {
        assert_eq!(restored().with(logged::read(&logged::write(&edit)).unwrap()).hash(), world.hash(), "{edit:?}");
    }
    assert_ne!(restored().with(set(json!({"rule": SHIFT.replace("c,b\n", "c,c\n")}))).hash(), world.hash());
    assert_eq!(restored().apply(&set(json!({"rule": "B2/S013V"}))).unwrap_err().code, Code::BadRule);
    assert_eq!(restored().with(set(json!({"rule": "B3/S23"}))).grid(), world.grid());
}

#[test]
fn each_state_has_a_brush_of_its_own_that_shows_on_both_themes() {
    let legend = under(SHIFT, "open").appearance().legend;
    assert_eq!(Vec::from_iter(legend.iter().map(|entry| &*entry.name)), ["state 1", "Spark", "sheep", "wolf"]);
    assert!(legend[0].tint.dark.0 > 0x404040 && legend[1].tint.light.0 < 0xc0c0c0);
    let painted =
        under(SHIFT, "open").with(Edit::Clear).with(paint("spark", &[(1, 1)])).with(paint("sheep", &[(3, 1)]));
    assert_eq!(["cells", "state_2", "sheep"].map(|stat| painted.stat(stat)), [1, 1, 1]);
    assert_eq!(painted.after(1).stat("cells"), 0, "the sheep eats it");
}

#[test]
fn the_ant_builds_its_highway_and_marks_are_taken_off() {
    let ant = world("langtons-ant", json!({}), 1).after(10_400);
    // Each period of 104 steps adds 12 cells.
    assert_eq!(ant.stat("cells") + 12, ant.after(104).stat("cells"));
    for file in [
        "x = 5, y = 1, rule = LifeHistory\nABCDE!",
        "x = 5, y = 1, rule = B3/S23Super:T9,9\nABCDI!",
        "[M2]\n#R LifeHistory\n1 1 2 3 4\n1 2 2 4 0\n1 5 0 0 0\n2 1 2 3 0\n",
    ] {
        let mut world = world("highlife", json!({}), 1);
        load_grid(&mut world, file.as_bytes()).unwrap();
        assert_eq!((&world.params()["rule"], world.stat("green"), world.stat("cells")), (&json!("B3/S23"), 3, 3));
    }
}

/// Plays a world here and in Golly, which finds rule files in this folder.
fn assert_golly_agrees(world: World, algorithm: &str, rules: &Path) {
    let folder = tempfile::TempDir::new().unwrap();
    let saved = |world: &World| SavedCells::of(&**world).write(GridFormat::Rle).unwrap();
    let cells = |file: &[u8]| -> Grid { read_grid(file).unwrap().value };
    std::fs::write(folder.path().join("in.rle"), saved(&world)).unwrap();
    let words = ["-a", algorithm, "-s", &format!("{}/", rules.display()), "-m", "5", "-o", "out.rle", "in.rle"];
    let output = Command::new("bgolly").args(words).current_dir(&folder).output().expect("bgolly is on the PATH");
    let theirs = std::fs::read(folder.path().join("out.rle")).unwrap_or_else(|_| panic!("{output:?}"));
    let rules = world.rules().unwrap();
    assert!(cells(&theirs) == cells(&saved(&world.after(5))), "{:.2000}", rules.to_text());
}

/// A table of random lines, in which variables are sometimes repeated.
fn random_table(neighborhood: &str, symmetry: &str, neighbors: usize, rng: &mut Rng) -> String {
    let mut lines = "var a={0,1,2,3}\nvar b={2,0}\nvar c={3,1,0}\nvar d={a}\nvar e={a}\nvar f={0,1}\n".to_owned();
    for _ in 0..12 {
        let mut terms =
            Vec::from_iter((0..=neighbors).map(|_| rng.pick(&["0", "1", "a", "b", "c", "d", "e", "f"]).unwrap()));
        // Empty space stays empty.
        terms[rng.below(neighbors + 1)] = rng.pick(&["1", "2", "3"]).unwrap();
        lines += &format!("{},{}\n", terms.join(","), rng.pick(&terms).unwrap());
    }
    table(neighborhood, symmetry, &lines)
}

#[test]
#[ignore = "needs Golly"]
fn golly_agrees_on_tables_of_every_symmetry() {
    let (folder, mut rng) = (tempfile::TempDir::new().unwrap(), Rng::new(1));
    for (neighborhood, neighbors, symmetries) in [
        ("vonNeumann", 4, "none rotate4 rotate4reflect reflect_horizontal permute"),
        ("Moore", 8, "none rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal"),
        ("hexagonal", 6, "none rotate2 rotate3 rotate6 rotate6reflect permute"),
        ("oneDimensional", 2, "none reflect permute"),
    ] {
        for symmetry in symmetries.split(' ') {
            let text = random_table(neighborhood, symmetry, neighbors, &mut rng);
            std::fs::write(folder.path().join("Test.rule"), &text).unwrap();
            assert_golly_agrees(under(&text, "open"), "RuleLoader", folder.path());
        }
    }
}

#[test]
#[ignore = "needs Golly"]
fn golly_agrees_on_its_own_rule_files_and_on_ours_and_on_larger_than_life() {
    let golly = Path::new("/usr/share/golly/Rules");
    let file = |name: &str| std::fs::read_to_string(golly.join(format!("{name}.rule"))).unwrap();
    let files =
        ["Codd", "Banks-III", "Perrier", "HPP", "Worm-1040512", "Langtons-Loops", "LifeOnTheEdge", "Ed-rep"].map(file);
    let larger = [
        "R5,C0,M1,S34..58,B34..45,NM",
        "R9,C5,M0,S60..170,B50..120,NM",
        "R4,C3,M1,S9..20,B8..14,NN",
        "R4,C0,M0,S18..32,B20..28,NC",
    ];
    for border in ["open", "closed"] {
        for text in files.iter().map(String::as_str).chain(["WireWorld", "Langtons-Ant"]) {
            assert_golly_agrees(under(text, border), "RuleLoader", golly);
        }
        larger.iter().for_each(|rule| assert_golly_agrees(under(rule, border), "Larger than Life", golly));
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_damaged_rule_reads_back_or_is_refused(
        text in prop::sample::select(vec![SHIFT, TREE, "R2,C3,M1,S4..9,B5..7,NC", "2,3,4,5,9"]),
        place in any::<prop::sample::Index>(),
        lost in 0..3usize,
        piece in prop::sample::select(vec!["", "0", "1", "2", "56", "a", ",", "\n", "\r", " ", "#", "@", "é", "=", "var "]),
    ) {
        let start = place.index(text.len());
        properties::of_rules([&text[..start], piece, &text[text.len().min(start + lost)..]].concat().as_bytes());
    }
}
