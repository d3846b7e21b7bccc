//! Rule files and Larger than Life on the command line.

use serde_json::{Value, json};

use crate::common::command::{biotope, folder_of, output};

const SPREAD: &str = "@RULE Spread\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n020002\n";
const SEED: &str = "x = 1, y = 1, rule = Spread:T9,9\nB!";

#[test]
fn a_rule_file_comes_by_its_path_or_from_a_folder_and_stays_with_the_snapshot() {
    let folder = folder_of(&[("Spread.rule", SPREAD), ("seed.rle", SEED), ("Other.rule", SPREAD)]);
    let run = |words: &str| -> Value {
        serde_json::from_str(&output(folder.path(), &format!("run {words} --json"))).unwrap()
    };
    for way in ["--rule Spread.rule", "--rules .", "--rules . --rule Spread", "--rules . --set rule=Spread"] {
        let summary = run(&format!("seed.rle {way} --ticks 1 --save saved.json"));
        assert_eq!((&summary["params"]["rule"], &summary["stats"]["state_2"]), (&json!("Spread"), &json!(5)), "{way}");
    }
    assert_eq!(run("saved.json --set rule=Spread --ticks 1 --save-rule back.rule")["stats"]["cells"], 9);
    assert_eq!(std::fs::read_to_string(folder.path().join("back.rule")).unwrap(), SPREAD);
    for (words, cause) in [
        ("seed.rle", "bring Spread.rule"),
        ("life --rules . --rule Other", "must be @RULE Other"),
        ("life --rules . --set rule=./Spread", "not a rule"),
        ("life --rules seed.rle", "takes a folder"),
    ] {
        let (status, said) = biotope(folder.path(), &format!("run {words}"));
        assert!(status != 0 && said.contains(cause), "{words}: {said}");
    }
}

#[test]
fn a_sweep_goes_through_rules_of_every_family() {
    let folder = folder_of(&[("Spread.rule", SPREAD)]);
    let bosco = "R5,C0,M1,S34..58,B34..45,NM";
    assert!(output(folder.path(), &format!("run life --rule {bosco} --json")).contains(bosco));
    let csv = output(folder.path(), &format!("sweep life --rules . --ticks 1 --vary rule=Spread,{bosco},B3/S23"));
    assert!(csv.contains(&format!("\"{bosco}\"")) && csv.lines().count() == 4, "{csv}");
    assert!(csv.lines().nth(1).unwrap().contains("Spread,"), "{csv}");
}
