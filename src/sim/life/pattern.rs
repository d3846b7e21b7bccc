//! The `pattern` parameter: a small drawing that a world starts from, in place of a random field.

use serde::{Deserialize, Serialize};

use crate::limits::LIMITS;
use crate::refusal::{Code, Refusal, Result, quoted};
use crate::sim::{Point, Shape};

/// A drawing that a world starts from, as rows joined by `/`. A dot is an empty cell, and a digit is a color.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct StartPattern(String);

impl StartPattern {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The live cells, with their values.
    pub fn cells(&self) -> impl Iterator<Item = (Point, u8)> {
        (0..).zip(self.0.split('/')).flat_map(|(y, row)| {
            (0..).zip(row.bytes()).filter(|&(_, cell)| cell != b'.').map(move |(x, cell)| (Point { x, y }, cell - b'0'))
        })
    }

    pub fn check_values(&self, highest: u8) -> Result<()> {
        if let Some((_, value)) = self.cells().find(|&(_, value)| value > highest) {
            return Err(
                Code::DoesNotFit.because(format!("The pattern has a {value}, and the rule goes up to {highest}."))
            );
        }
        Ok(())
    }

    pub fn check_fit(&self, shape: Shape, highest: u8) -> Result<()> {
        self.check_values(highest)?;
        match self.cells().find(|&(at, _)| !shape.contains(at)) {
            Some((at, _)) => Err(Code::DoesNotFit.because(format!(
                "The pattern has a cell at {at}, outside the grid. Use a larger grid, or an empty pattern."
            ))),
            None => Ok(()),
        }
    }
}

impl TryFrom<String> for StartPattern {
    type Error = Refusal;

    /// Reads a pattern, whose rows may also stand on lines of their own.
    fn try_from(text: String) -> Result<Self> {
        if text.len() > LIMITS.pattern_chars {
            let most = LIMITS.pattern_chars;
            return Err(
                Code::BadParameter.because(format!("pattern takes at most {most} characters. Load a grid file."))
            );
        }
        let rows = text.split_whitespace().collect::<Vec<_>>().join("/").replace('0', ".");
        match rows.chars().find(|cell| !matches!(cell, '.' | '/' | '1'..='9')) {
            Some(cell) => Err(Code::BadParameter.because(format!(
                "pattern is rows of dots and the digits 1 to 9, joined by /, as in .1./..1/111. {} is none of these.",
                quoted(&cell.to_string())
            ))),
            None => Ok(Self(rows)),
        }
    }
}
