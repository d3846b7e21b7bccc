//! The summary of a world: what REST answers with, and `biotope run --json` prints.

use serde::{Serialize, Serializer};
use utoipa::ToSchema;

use super::{Observation, Playback};
use crate::engine::{Engine, ModelFailure, Stopped};
use crate::names;
use crate::protocol::{Fps, Leap};
use crate::sim::{ENGINE_VERSION, ModelName, Notes, Params, Stat, StatValues};
use crate::store::AutoRestart;
use crate::timeline::Span;

/// A world's tick, playback, parameters and stats, as most routes answer with them.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Summary {
    pub name: String,
    pub model: ModelName,
    pub tick: u64,
    pub running: bool,
    /// Ticks a second, or "max". With a `leap`, it counts leaps.
    pub fps: Fps,
    /// The ticks in one frame.
    pub leap: Leap,
    /// The tick rate that was measured. Null while paused, and for the first second.
    #[schema(required)]
    pub reached_fps: Option<f64>,
    /// Players may not draw.
    pub locked: bool,
    /// Players may not enter, change or remove their species.
    pub entries_closed: bool,
    /// While it runs, it starts again once it has died or settled.
    #[serde(serialize_with = "as_switch")]
    #[schema(value_type = bool)]
    pub auto_restart: AutoRestart,
    /// Anyone may watch it, with no key.
    pub public: bool,
    /// Whose practice world it is, or null. A practice world ticks only while it is watched.
    #[serde(serialize_with = "as_name")]
    #[schema(required)]
    pub owner: Option<String>,
    pub seed: u64,
    /// Equal seeds give equal runs as long as this stays the same.
    pub engine_version: u32,
    /// A hash of all that decides the world's future. Null in lists and while the world runs.
    #[schema(required)]
    pub hash: Option<String>,
    pub viewers: usize,
    /// How many cells the world has, which decides what a guest may do at once.
    #[serde(skip)]
    pub cells: u64,
    #[schema(value_type = std::collections::BTreeMap<String, crate::sim::params::ParamValue>)]
    pub params: Params,
    /// Each stat's value, or null where it has none.
    #[schema(value_type = std::collections::BTreeMap<String, Option<f64>>)]
    pub stats: StatValues,
    pub history: Span,
    /// Why a user's model could not play the next tick. It is null again once the world changes or travels.
    #[schema(required)]
    pub mistake: Option<ModelFailure>,
    /// What was assumed about a file or a request.
    #[schema(value_type = Vec<String>)]
    pub notes: Notes,
    /// Why a step ended, or that a seek was interrupted.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub stopped: Option<Stopped>,
    /// The id of what this request has put into the trash.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub trash: Option<u64>,
    /// What a step was asked to observe, at this same tick. Its route writes that.
    #[serde(skip)]
    pub observation: Observation,
}

/// Serializes a player's id, which is only for use inside the server, as the player's name.
fn as_name<S: Serializer>(player: &Option<String>, out: S) -> Result<S::Ok, S::Error> {
    player.as_deref().map(names::of_player).serialize(out)
}

fn as_switch<S: Serializer>(setting: &AutoRestart, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_bool(setting.is_on())
}

impl Summary {
    /// How the world is played, for a copy of it.
    pub fn playback(&self) -> Playback {
        let &Self { running, fps, leap, locked, entries_closed, auto_restart, public, .. } = self;
        Playback { running, fps, leap, locked: Some(locked), entries_closed, auto_restart, public, pause_at: None }
    }

    /// Summarizes an engine. The hash is left out, since it takes a pass over the whole world.
    pub fn of(name: &str, engine: &Engine, playback: Playback) -> Self {
        let description = engine.world().description();
        Self {
            name: name.to_owned(),
            model: description.model,
            tick: engine.tick(),
            running: playback.running,
            fps: playback.fps,
            leap: playback.leap,
            reached_fps: None,
            locked: playback.is_locked(description),
            entries_closed: playback.entries_closed,
            auto_restart: playback.auto_restart,
            public: playback.public,
            owner: None,
            seed: engine.seed(),
            engine_version: ENGINE_VERSION,
            hash: None,
            viewers: 0,
            cells: engine.world().area(),
            params: engine.world().params(),
            stats: Stat::listing(&engine.world().stats(), &engine.counts()),
            history: Span { first: engine.tick(), last: engine.tick(), ..Span::default() },
            mistake: engine.failure.clone(),
            notes: Notes::new(),
            stopped: None,
            trash: None,
            observation: Observation::default(),
        }
    }
}
