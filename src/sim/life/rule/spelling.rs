//! Reading a rule, however it is written. One that biotope lacks is refused by name.

use super::counts::Counts;
use super::file::RuleFile;
use super::larger::LargerRule;
use super::marks::Marks;
use super::names::rule_called;
use super::{Family, Neighbors, Rule};
use crate::refusal::{Code, Result, quoted};

/// This is longer than any rule, even with every letter spelled out.
const LONGEST: usize = 256;
const FORMS: &str = "Write the birth and survival counts, each from 0 to 8, as in B3/S23, or a name such as HighLife.";

/// Reads one rule of any family, by its notation or its name.
pub fn parse(text: &str) -> Result<Family> {
    let text = text.trim();
    let short = if text.len() <= LONGEST { text } else { "?" };
    let short = short.split_once(':').filter(|(_, suffix)| is_endless(suffix)).map_or(short, |(rule, _)| rule);
    let short = Marks::of(short).map_or(short, |(_, plain)| plain);
    let named = rule_called(short).unwrap_or(short);
    if let Some(file) = RuleFile::built_in(named) {
        return Ok(Family::File(file));
    }
    let spelled = named.to_lowercase().replace(char::is_whitespace, "");
    let family = match LargerRule::is_meant_by(&spelled) {
        true => LargerRule::read(&spelled).map(Family::Larger),
        false => read(&spelled).map(|rule| Family::Counted(vec![rule])),
    };
    family.map_err(|why| {
        let why = match other_family(text) {
            Some(why) if RuleFile::is_name(short) => format!("{why} {}", how_to_bring(short)),
            Some(why) => why.to_owned(),
            None if RuleFile::is_name(short) => format!("{} {why}", how_to_bring(short)),
            None => why,
        };
        Code::BadRule.because(format!("{} is not a rule that biotope runs. {why}", quoted(text)))
    })
}

fn how_to_bring(name: &str) -> String {
    format!("If it names a rule file, bring {name}.rule: load that as the rule first, or name its folder with --rules.")
}

/// Whether a text is a B/S rule with two states, or the name of one.
pub(super) fn has_two_states(text: &str) -> bool {
    text.len() <= LONGEST && read(&rule_called(text).unwrap_or(text).to_lowercase()).is_ok_and(|rule| rule.states == 2)
}

/// Whether a text spells out a rule's counts, and so is no name.
pub(super) fn is_counts(text: &str) -> bool {
    read(&text.to_lowercase()).is_ok()
}

/// Whether what follows a rule's colon asks for no bounds, as Golly's `:T` and `:P0,0` do.
pub fn is_endless(suffix: &str) -> bool {
    let sides = suffix.trim().strip_prefix(['T', 'P', 'K', 'C', 'S', 't', 'p', 'k', 'c', 's']).unwrap_or(suffix.trim());
    matches!(sides, "" | "0" | "0,0")
}

/// Reads a rule from a text that is in lower case, without spaces.
fn read(text: &str) -> std::result::Result<Rule, String> {
    let (neighbors, text) = match text.rfind(['v', 'h']).map(|place| (&text[..place], text.split_at(place).1)) {
        // The letter ends the rule, or stands before its number of states.
        Some((before, rest)) if rest.len() == 1 || rest[1..].starts_with(['/', 'c', 'g']) => {
            (if rest.starts_with('v') { Neighbors::Four } else { Neighbors::Six }, before.to_owned() + &rest[1..])
        }
        _ => (Neighbors::Eight, text.to_owned()),
    };
    let [birth, survival, states] = parts(&text).ok_or(FORMS)?;
    let states = match states.parse() {
        Ok(states @ 2..=256) => states,
        _ => return Err("The number of states goes from 2 to 256.".to_owned()),
    };
    let rule = Rule { birth: Counts::parse(birth)?, survival: Counts::parse(survival)?, neighbors, states };
    let most = neighbors as u8;
    let fits = |counts: Counts| !counts.has_letters() && counts.ascending().all(|count| count <= most);
    if neighbors == Neighbors::Eight || fits(rule.birth) && fits(rule.survival) {
        return Ok(rule);
    }
    Err(format!("With {most} neighbors, the counts go from 0 to {most}, and take no letters."))
}

/// The birth counts, the survival counts and the number of states.
fn parts(text: &str) -> Option<[&str; 3]> {
    let is_counts = |part: &str| part.is_empty() || part.starts_with(char::is_numeric);
    if !text.contains(['b', 's']) && text.contains(char::is_numeric) {
        return match Vec::from_iter(text.split(['/', '_']))[..] {
            [survival, birth] => Some([birth, survival, "2"]),
            [survival, birth, states] => Some([birth, survival, states.trim_start_matches(['c', 'g'])]),
            _ => None,
        }
        .filter(|&[birth, survival, _]| is_counts(birth) && is_counts(survival));
    }
    let mut found = [None; 3];
    for (place, part) in text.split(['/', '_']).flat_map(split_at_tags).enumerate() {
        let (slot, value) = match part.split_at_checked(1).unwrap_or_default() {
            ("b", counts) if is_counts(counts) => (0, counts),
            ("s", counts) if is_counts(counts) => (1, counts),
            ("c" | "g", states) => (2, states),
            _ if place == 2 => (2, part),
            // As in Golly, counts with no letter are those that the other part leaves.
            _ if is_counts(part) => (usize::from(text.contains('b')), part),
            _ => return None,
        };
        found[slot].replace(value).is_none().then_some(())?;
    }
    // Golly takes a lone B234 or S23 too.
    let is_rule = text.contains(char::is_numeric) || (text.contains('b') && text.contains('s'));
    is_rule.then(|| [found[0].unwrap_or(""), found[1].unwrap_or(""), found[2].unwrap_or("2")])
}

/// Splits a text such as `g4b2s345` before each tag. C is also one of Hensel's letters, so it needs a slash before it.
fn split_at_tags(text: &str) -> Vec<&str> {
    let starts = text.match_indices(['b', 's', 'g']).map(|(start, _)| start).filter(|&start| start > 0);
    let edges = Vec::from_iter([0].into_iter().chain(starts).chain([text.len()]));
    edges.windows(2).map(|edge| &text[edge[0]..edge[1]]).collect()
}

fn other_family(text: &str) -> Option<&'static str> {
    let starts_with =
        |letter: u8| matches!(text.as_bytes(), [first, b'0'..=b'9', ..] if first.eq_ignore_ascii_case(&letter));
    Some(match text {
        _ if text.contains(':') => "Give the grid as width, height and border, not after a colon.",
        _ if starts_with(b'w') => "Wolfram's one-dimensional rules are not supported.",
        _ if starts_with(b'm') => "Margolus rules are not supported.",
        _ if text.starts_with("MAP") => "MAP rules are not supported.",
        _ if text.contains('/') && text.ends_with('L') => "Triangular rules are not supported.",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use crate::sim::life::{NAMED_RULES, Rules};

    #[test]
    fn every_spelling_is_reported_in_one_form() {
        for (reported, spellings) in [
            ("B36/S23", "b36s23|S23/B36|s32b63|23/36|B36_S23|highlife|High Life| B 36 / S 23 |23/36/2"),
            ("B2/S", "B2|/2|Seeds|S/B2"),
            ("B2/S345/C4", "345/2/4|B2/S345/4|g4b2s345|C4/B2/S345|345/2/C4|star wars"),
            ("B2/S/C3", "/2/3|Brian’s Brain"),
            ("B3678/S34678", "Day & Night|DayAndNight"),
            ("B13/S012V", "b13s012v|012/13V"),
            ("B2/S34/C5H", "34/2/5H|B2/S34H/C5"),
            ("B2-a/S12", "B2cekin/S1ce2|b2-A_s12|12/2-a"),
            ("B3/S23", "B3aceijknqry/S23|Conway"),
            ("R5,C0,M1,S34..58,B34..45,NM", "r5, c2, m1, s34..58, b34..45, nm|5,34,45,34,58|R5,M1,B34-45,S34-58|Bosco"),
            ("Langtons-Ant", "Langton's ant|LangtonsAnt"),
        ] {
            for text in spellings.split('|') {
                assert_eq!(text.parse::<Rules>().map(|rules| rules.to_string()).as_deref(), Ok(reported), "{text}");
            }
        }
        for (name, rule) in NAMED_RULES {
            assert_eq!(name.parse::<Rules>().unwrap().to_string(), rule);
        }
    }

    #[test]
    fn rules_are_read_as_golly_reads_them() {
        for (typed, meant) in [
            ("LeapLife", "B2n3/S23-q"),
            ("flock", "B3/S12"),
            ("Long Life", "B345/S5"),
            ("B2a2/S12", "B2a/S12"),
            ("B2-a2-c/S12", "B2-ac/S12"),
            ("S23", "B/S23"),
            ("B3/23", "B3/S23"),
            ("B3/S23:T", "B3/S23"),
            ("LifeHistory", "B3/S23"),
            ("B36/S23Super", "B36/S23"),
        ] {
            assert_eq!(typed.parse::<Rules>().unwrap(), meant.parse().unwrap(), "{typed}");
        }
    }

    #[test]
    fn a_rule_that_we_lack_is_refused_by_name() {
        for (text, cause) in [
            ("Codd", "Codd.rule"),
            ("R501,C0,M1,S1..2,B1..2,NM", "1 to 500"),
            ("R1,C0,M1,S1..6,B1..2,NN", "0 to 5"),
            ("R2,C0,M1,S1..2,B1..2,NX", "as in R5"),
            ("23", "B3/S23"),
            ("b", "B3/S23"),
            ("B5/S2V", "0 to 4"),
            ("B2a/S2H", "no letters"),
            ("B2o/S2m34H", "no arrangement 'o'"),
            ("B1k/S", "no arrangement 'k'"),
            ("B2-/S", "minus"),
            ("345/2/257", "2 to 256"),
            ("W30", "Wolfram"),
            ("B3/S23:T10,10", "border"),
        ] {
            let refusal = text.parse::<Rules>().unwrap_err();
            assert!(refusal.detail.contains(text) && refusal.detail.contains(cause), "{refusal}");
        }
    }

    #[test]
    fn what_is_no_rule_is_refused() {
        for wrong in ["", "B9/S23", "B3/S23/B3", "B3/S23;B2-a/S12", &"B3/S23;".repeat(10)] {
            assert!(wrong.parse::<Rules>().is_err(), "{wrong}");
        }
    }
}
