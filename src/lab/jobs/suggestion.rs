//! The sweep that the Lab suggests for a world. Most parameters give a flat line, which teaches a new user nothing.

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::request::is_board_edited;
use crate::engine::Engine;
use crate::lab::plan::headlines;
use crate::sim::params::ParamKind;
use crate::sim::params::by_name;
use crate::sim::{Param, Stat};
use crate::timeline::Timeline;

/// A sweep that may be suggested.
struct Candidate {
    param: &'static str,
    values: &'static str,
    /// A stat's name, or its end.
    measure: &'static str,
    /// The animals without which the parameter does nothing.
    needs: Option<&'static str>,
}

/// The candidates, of which the first that fits a world is suggested.
const CANDIDATES: [Candidate; 8] = [
    Candidate { param: "wolf_hunger", values: "5:50:5", measure: "wolves", needs: Some("wolves") },
    Candidate { param: "sheep_hunger", values: "5:50:5", measure: "sheep", needs: Some("sheep") },
    Candidate { param: "density", values: "0.05:0.95:0.1", measure: "cells", needs: None },
    Candidate { param: "rule", values: "B3/S23,B36/S23,B368/S245,B3678/S34678,B3/S234", measure: "cells", needs: None },
    Candidate { param: "plant_growth", values: "0.01:0.1:0.01", measure: "herbivores", needs: None },
    Candidate { param: "food_share", values: "0:0.5:0.1", measure: ".score", needs: None },
    Candidate { param: "food_interval", values: "1:10:1", measure: ".score", needs: None },
    Candidate { param: "width", values: "100:1000:150", measure: ".alive", needs: None },
];

/// A sweep that is likely to show something about a world.
#[derive(Serialize, ToSchema)]
pub struct Suggestion {
    /// The parameter to vary, and its values as for `--vary`.
    param: String,
    values: String,
    /// The stat that shows its effect.
    #[schema(required)]
    measure: Option<String>,
    /// The runs should go on from the present tick, because someone has drawn or loaded what is on the board.
    snapshot: bool,
}

impl Suggestion {
    pub fn for_world(timeline: &Timeline) -> Option<Self> {
        let (engine, snapshot) = (timeline.engine(), is_board_edited(timeline));
        if engine.model_file().is_some() {
            return Self::for_model(engine, snapshot);
        }
        // A pattern for a rule file, or for Larger than Life, means nothing under another rule.
        if engine.world().rules().is_ok_and(|rules| rules.counted().is_none()) {
            return None;
        }
        let (params, stats) = (engine.world().params(), engine.world().stats());
        let populations = if snapshot { by_name(&Stat::listing(&stats, &engine.counts())) } else { params.clone() };
        let has_pattern = params.get("pattern").is_some_and(|pattern| pattern != "");
        let described = &engine.world().description().params;
        let fits = |candidate: &&Candidate| {
            let param = described.iter().find(|param| param.name == candidate.param);
            let is_there = |animals| populations.get(animals).and_then(Value::as_u64) > Some(0);
            // Neither a snapshot, a pattern nor the plane leaves anything to a parameter of the start.
            param.is_some_and(|param| !(param.at_restart && (snapshot || has_pattern || engine.world().is_endless())))
                && candidate.needs.is_none_or(is_there)
        };
        let &Candidate { param, values, measure, .. } = CANDIDATES.iter().find(fits)?;
        let measure = stats.into_iter().map(|stat| stat.name).find(|name| name.ends_with(measure));
        Some(Self { param: param.to_owned(), values: values.to_owned(), measure, snapshot })
    }

    /// Varies the first number that a user's model declares. Those of its rules come before those of its start, which
    /// are soon forgotten.
    fn for_model(engine: &Engine, snapshot: bool) -> Option<Self> {
        let (params, described) = (engine.world().params(), &engine.world().description().params);
        let fits = |param: &&Param| !(param.at_restart && snapshot || ["width", "height"].contains(&&*param.name));
        let with_values =
            |param: &Param| Some((param.name.clone(), spread(param, params.get(&param.name)?.as_f64()?)?));
        let (param, values) =
            described.iter().filter(|param| !param.at_restart).chain(described).filter(fits).find_map(with_values)?;
        Some(Self { param, values, measure: headlines(engine).into_iter().next(), snapshot })
    }
}

/// Returns about ten round values for a number, as for `--vary`. Of a wide range they cover the part around its value.
fn spread(param: &Param, value: f64) -> Option<String> {
    let (min, max, least_step) = match param.kind {
        ParamKind::Whole { min, max } => (min as f64, max as f64, 1.0),
        ParamKind::Real { min, max } => (min, max, 1e-6),
        _ => return None,
    };
    let reach = if value == 0.0 { 1.0 } else { value.abs() };
    let (low, high) =
        if max - min <= 20.0 * reach { (min, max) } else { (min.max(value - reach), max.min(value + reach)) };
    // Counting in millionths keeps the decimals exact.
    let mut steps = (0..15).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
    let step = steps.find(|&step| step >= least_step * 1e6 && (high - low) * 1e6 <= 10.0 * step)?;
    let (first, last) = ((low * 1e6 / step).ceil() * step, (high * 1e6 / step).floor() * step);
    (first < last).then(|| format!("{}:{}:{}", first / 1e6, last / 1e6, step / 1e6))
}
