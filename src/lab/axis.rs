//! The values that one parameter goes through: `A,B,C`, `FROM:TO:STEP`, or both. A sample also takes `FROM:TO`.

use serde_json::Value;

use crate::refusal::{Code, Result, quoted};
use crate::sim::Param;
use crate::sim::params::ParamKind;

const MOST_DECIMALS: usize = 12;

/// One varied parameter of a sweep, with the values that it goes through.
pub struct Axis {
    pub param: Param,
    parts: Vec<AxisPart>,
    /// Both ends, if it has every real number between them. Only a sample's does.
    span: Option<(f64, f64)>,
}

/// One of the comma-separated parts of an axis.
enum AxisPart {
    One(Value),
    /// A range in whole units of the last decimal, so that 0.1:0.3:0.1 ends at 0.3. It is never listed, however long.
    Range {
        from: i64,
        step: i64,
        count: u64,
        unit: f64,
    },
}

impl Axis {
    pub fn parse(param: &Param, text: &str) -> Result<Self> {
        let part = |text: &str| match param.kind {
            ParamKind::Whole { .. } | ParamKind::Real { .. } if text.contains(':') => range(param, text),
            ParamKind::List { .. } => param.parse(&text.replace('+', ",")).map(AxisPart::One),
            _ => param.parse(text).map(AxisPart::One),
        };
        Ok(Self {
            param: param.clone(),
            parts: split(param, text).into_iter().map(part).collect::<Result<_>>()?,
            span: None,
        })
    }

    /// As [`Self::parse`], but a range may lack its step, and then has all the values that the parameter takes.
    pub fn parse_for_sample(param: &Param, text: &str) -> Result<Self> {
        match (&param.kind, &Vec::from_iter(text.split(':'))[..]) {
            (ParamKind::Whole { .. }, [_, _]) if !text.contains(',') => Self::parse(param, &format!("{text}:1")),
            (ParamKind::Real { .. }, [from, to]) if !text.contains(',') => {
                let end = |text| param.parse(text).map(|end| end.as_f64().unwrap_or_default());
                Ok(Self { param: param.clone(), parts: Vec::new(), span: Some((end(from)?, end(to)?)) })
            }
            _ => Self::parse(param, text),
        }
    }

    /// Returns the value that is this far along, from 0 to below 1.
    pub fn value_at(&self, fraction: f64) -> Value {
        let Some((from, to)) = self.span else {
            return self.value(((fraction * self.count() as f64) as u64).min(self.count() - 1));
        };
        // Seven digits of the span are plenty, and can be typed again.
        let magnitude = format!("{:e}", to - from).split_once('e').and_then(|(_, power)| power.parse::<i32>().ok());
        let decimals = (6 - magnitude.unwrap_or(0)).max(0) as usize;
        let rounded: f64 = format!("{:.decimals$}", from + (to - from) * fraction).parse().expect("it is a number");
        (rounded.clamp(from.min(to), from.max(to)) + 0.0).into()
    }

    pub fn count(&self) -> u64 {
        self.parts.iter().map(AxisPart::count).sum()
    }

    pub fn value(&self, mut place: u64) -> Value {
        for part in &self.parts {
            match *part {
                _ if place >= part.count() => place -= part.count(),
                AxisPart::One(ref value) => return value.clone(),
                AxisPart::Range { from, step, unit, .. } => {
                    let number = (from + step * place as i64) as f64 / unit;
                    return self.param.check(&number.into()).expect("both ends and the step were checked");
                }
            }
        }
        unreachable!("the place is below the count")
    }
}

impl AxisPart {
    fn count(&self) -> u64 {
        match self {
            Self::One(_) => 1,
            Self::Range { count, .. } => *count,
        }
    }
}

/// Splits values at their commas, but not at those within a rule of Larger than Life, from its `R5` to its `NM`.
fn split<'a>(param: &Param, text: &'a str) -> Vec<&'a str> {
    let (mut parts, mut rest) = (Vec::new(), Some(text));
    while let Some(text) = rest {
        let first = text.split(',').next().unwrap_or_default().trim();
        let is_range = first.strip_prefix(['R', 'r']).is_some_and(|range| range.parse::<u32>().is_ok());
        let is_larger = is_range && matches!(param.kind, ParamKind::Rule { .. });
        let last_field = text.find(['N', 'n']).filter(|_| is_larger).unwrap_or(0);
        let end = text[last_field..].find(',').map(|comma| last_field + comma);
        parts.push(&text[..end.unwrap_or(text.len())]);
        rest = end.map(|end| &text[end + 1..]);
    }
    parts
}

fn range(param: &Param, text: &str) -> Result<AxisPart> {
    let refuse =
        |why: &str| Code::BadParameter.because(format!("{} cannot go through {}: {why}.", param.name, quoted(text)));
    let numbers: Option<Vec<f64>> = text.split(':').map(|number| number.trim().parse().ok()).collect();
    let Some(&[from, to, step]) = numbers.as_deref() else { return Err(refuse("write FROM:TO:STEP, as in 10:40:5")) };
    for end in [from, to] {
        param.parse(&end.to_string())?;
    }
    let decimals = |number: f64| number.to_string().split('.').nth(1).map_or(0, str::len);
    let decimals = decimals(from).max(decimals(to)).max(decimals(step));
    match param.kind {
        _ if !step.is_normal() || (to - from) * step < 0.0 => {
            return Err(refuse("its step does not lead from FROM to TO"));
        }
        ParamKind::Whole { .. } if decimals > 0 => return Err(refuse("its step must be a whole number")),
        _ if decimals > MOST_DECIMALS => return Err(refuse(&format!("it has more than {MOST_DECIMALS} decimals"))),
        _ => {}
    }
    let unit = 10u64.pow(decimals as u32) as f64;
    let [from, to, step] = [from, to, step].map(|number| (number * unit).round() as i64);
    Ok(AxisPart::Range { from, step, count: ((to - from) / step) as u64 + 1, unit })
}

/// Writes a value as it is typed, with `between` between a list's items.
pub fn spelled(value: &Value, between: &str) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(|item| spelled(item, between))).join(between),
        other => other.as_f64().map_or_else(|| other.to_string(), |number| number.to_string()),
    }
}
