//! `LifeHistory`, `LifeSuper` and their kin: a plain rule, with more states that only mark a pattern's past.

use super::spelling;
use crate::refusal::{Code, Result};

/// The one state that changes the rule. It kills the cells beside it.
const BOUNDARY: u8 = 6;
/// Each ending of a rule's name, with the highest state that it has.
const ENDINGS: [(&str, u8); 2] = [("History", 6), ("Super", 25)];

/// The marking states of a pattern's rule. The odd ones are alive.
#[derive(Clone, Copy)]
pub struct Marks {
    highest: u8,
}

impl Marks {
    /// Returns the marks of a rule that has them, and the plain rule under them.
    pub fn of(rule: &str) -> Option<(Self, &str)> {
        ENDINGS.iter().find_map(|&(ending, highest)| {
            let (plain, end) = rule.trim().split_at_checked(rule.trim().len().checked_sub(ending.len())?)?;
            (end.eq_ignore_ascii_case(ending) && spelling::has_two_states(plain)).then_some((Self { highest }, plain))
        })
    }

    /// The state that a marked one is under the plain rule.
    pub fn unmark(self, state: u8) -> Result<u8> {
        let detail = match state {
            BOUNDARY => {
                "The pattern has the state 6, a boundary that kills its neighbors. biotope runs only the plain rule \
                         under the marks, so take the boundary out first."
                    .to_owned()
            }
            _ if state > self.highest => {
                format!("The pattern has the state {state}, and its rule goes up to {}.", self.highest)
            }
            _ => return Ok(state % 2),
        };
        Err(Code::BadFile.because(detail))
    }
}
