//! Rules under which empty space comes alive. On the plane they run as in Golly, so that the background stays empty.

use crate::sim::life::{Counts, Neighbors, Rule};

/// Returns the rule to play from even ticks, and the one to play from odd ticks. Neither has B0.
///
/// If the background would stay alive, the cells stand for the dead ones. If it would flash, they do so at odd ticks.
pub fn without_b0(rule: Rule) -> [Rule; 2] {
    if !rule.birth.contains(0) {
        return [rule; 2];
    }
    let from_inverse = Rule {
        birth: seen_inverted(rule.survival, rule.neighbors),
        survival: seen_inverted(rule.birth, rule.neighbors),
        ..rule
    };
    let to_inverse = |rule: Rule| Rule { birth: rule.birth.opposite(), survival: rule.survival.opposite(), ..rule };
    match rule.survival.contains(rule.neighbors as u8) {
        true => [to_inverse(from_inverse); 2],
        false => [to_inverse(rule), from_inverse],
    }
}

/// The same condition, for neighbors whose live and dead cells are swapped.
fn seen_inverted(counts: Counts, neighbors: Neighbors) -> Counts {
    match neighbors {
        Neighbors::Eight => Counts::of(|arrangement| counts.allows(!arrangement)),
        _ => {
            counts.ascending().filter_map(|count| (neighbors as u8).checked_sub(count)).fold(Counts::NONE, Counts::with)
        }
    }
}
