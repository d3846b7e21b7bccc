//! Larger than Life: rules that count the live cells within a range, written as `R5,C0,M1,S34..58,B34..45,NM`.

use std::fmt;

use crate::limits::LIMITS;

const FORM: &str = "Write Larger than Life as in R5,C0,M1,S34..58,B34..45,NM.";

/// The outline of the cells that are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outline {
    /// `NM`, for Moore.
    Square,
    /// `NN`, for von Neumann.
    Diamond,
    /// `NC`: the cells that are less than the range and a half away.
    Circle,
}

/// The counts from `least` to `most`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub least: u32,
    pub most: u32,
}

/// A rule of Larger than Life. Only cells in state 1 are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LargerRule {
    pub range: u32,
    /// With more than 2, a cell that does not survive ages through the others before it is empty.
    pub states: u16,
    /// Whether a live cell counts itself.
    pub counts_middle: bool,
    pub survival: Span,
    pub birth: Span,
    pub outline: Outline,
}

impl LargerRule {
    /// Whether a text in lower case means to be such a rule, even if it has a mistake.
    pub(super) fn is_meant_by(text: &str) -> bool {
        match text.as_bytes() {
            [b'r', b'0'..=b'9', ..] => text.contains(','),
            _ => text.split(',').count() == 5 && text.split(',').all(|field| field.parse::<u32>().is_ok()),
        }
    }

    /// Reads a rule from a text that is in lower case, without spaces.
    pub(super) fn read(text: &str) -> Result<Self, String> {
        let rule = if text.starts_with('r') { read_tagged(text) } else { read_numbers(text) }.ok_or(FORM)?;
        if !(1..=LIMITS.rule_range).contains(&rule.range) {
            return Err(format!("The range goes from 1 to {}.", LIMITS.rule_range));
        }
        if rule.states > 256 {
            return Err("The number of states goes up to 256.".to_owned());
        }
        let cells = rule.cells();
        if [rule.survival, rule.birth].iter().any(|span| span.least > span.most || span.most > cells) {
            return Err(format!(
                "In this neighborhood the counts go from 0 to {cells}, and the lower one comes first."
            ));
        }
        Ok(rule)
    }

    /// How far the neighborhood reaches to each side, so many rows above or below its middle.
    pub fn half_width(&self, rows: u32) -> u32 {
        match self.outline {
            Outline::Square => self.range,
            Outline::Diamond => self.range - rows,
            Outline::Circle => (self.range * (self.range + 1) - rows * rows).isqrt(),
        }
    }

    /// The cells of the neighborhood, with its middle.
    fn cells(&self) -> u32 {
        (0..=2 * self.range).map(|row| 2 * self.half_width(row.abs_diff(self.range)) + 1).sum()
    }

    /// How far a cell can be born outside the box of the live ones. Farther out, it sees too little of that box.
    pub fn spread(&self) -> u32 {
        let mut seen = 0;
        let enough = (1..=self.range).rev().find(|&rows| {
            seen += 2 * self.half_width(rows) + 1;
            seen >= self.birth.least
        });
        enough.unwrap_or(0)
    }
}

/// Reads MCell's notation. Without C, M or N, a rule has two states, leaves out the middle and is square.
fn read_tagged(text: &str) -> Option<LargerRule> {
    let mut values = [None; 6];
    for field in text.trim_end_matches(',').split(',') {
        let (tag, value) = field.split_at_checked(1)?;
        values["rcmsbn".find(tag)?].replace(value).is_none().then_some(())?;
    }
    let [range, states, middle, survival, birth, outline] = values;
    Some(LargerRule {
        range: range?.parse().ok()?,
        states: states.unwrap_or("0").parse::<u16>().ok()?.max(2),
        counts_middle: ["0", "1"].iter().position(|&digit| digit == middle.unwrap_or("0"))? == 1,
        survival: read_span(survival?)?,
        birth: read_span(birth?)?,
        outline: match outline {
            None | Some("m") => Outline::Square,
            Some("n") => Outline::Diamond,
            Some("c") => Outline::Circle,
            Some(_) => return None,
        },
    })
}

fn read_span(text: &str) -> Option<Span> {
    let (least, most) = text.split_once("..").or_else(|| text.split_once('-')).unwrap_or((text, text));
    Some(Span { least: least.parse().ok()?, most: most.parse().ok()? })
}

/// Reads Kellie Evans's notation, as in `5,34,45,34,58`: the range, the span of births and the span of survivals.
fn read_numbers(text: &str) -> Option<LargerRule> {
    let numbers: Vec<u32> = text.split(',').map(|field| field.parse().ok()).collect::<Option<_>>()?;
    let [range, birth_least, birth_most, least, most] = numbers[..] else { return None };
    let (birth, survival) = (Span { least: birth_least, most: birth_most }, Span { least, most });
    Some(LargerRule { range, states: 2, counts_middle: true, survival, birth, outline: Outline::Square })
}

impl fmt::Display for Span {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}..{}", self.least, self.most)
    }
}

impl fmt::Display for LargerRule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { range, survival, birth, .. } = self;
        let (states, middle) = (if self.states > 2 { self.states } else { 0 }, u8::from(self.counts_middle));
        let outline = match self.outline {
            Outline::Square => 'M',
            Outline::Diamond => 'N',
            Outline::Circle => 'C',
        };
        write!(out, "R{range},C{states},M{middle},S{survival},B{birth},N{outline}")
    }
}
