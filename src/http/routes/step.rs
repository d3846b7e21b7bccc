//! Stepping, with the edits before the ticks and the observations after them. A controller's loop is this one request.

use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::actions::{cells_in, change_edit, charge_guest, paint_edit};
use super::files::JSON;
use crate::http::extract::{Arguments, NamedWorld, WorldPath};
use crate::http::middleware::guard::Author;
use crate::http::middleware::queues;
use crate::http::middleware::rates::Caller;
use crate::http::{App, blocking};
use crate::limits::LIMITS;
use crate::live::{Observable, StepRequest, Summary, WorldRequest};
use crate::refusal::{Code, Result};
use crate::sim::{Edit, Params};

/// An answer up to this size is written on the request's own thread, since waking another would take longer.
const QUICKLY_WRITTEN_BYTES: usize = 128 * 1024;
/// Room for an ordinary summary.
const SUMMARY_BYTES: usize = 1024;

/// A request to make some edits, and then run some ticks.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"ticks": 100}))]
pub struct Step {
    /// Applied first, in this order. If one is refused, nothing is changed and no tick is played.
    #[serde(default)]
    edits: Vec<StepEdit>,
    /// 1 if left out, and 1,000,000 at most unless the world is endless.
    ticks: Option<u64>,
    /// Stop early when this holds: a stat, one of < <= = >= >, and a number, as in "wolves=0".
    until: Option<String>,
    /// On the plane: look at the stats only every so many ticks, for `until` and for the history.
    every: Option<u64>,
    /// What the answer has beside the summary.
    #[serde(default)]
    observe: Vec<Observable>,
}

/// One edit of a step: `brush` with `at`, `agent` with `set` or `remove`, or `params`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct StepEdit {
    /// A color, a species, "food" or "erase", as the model has them.
    brush: Option<String>,
    /// Cells, each as [x, y].
    #[schema(value_type = Option<Vec<Vec<i64>>>)]
    at: Option<Vec<(i64, i64)>>,
    /// An agent's id.
    agent: Option<u64>,
    /// The agent's new `x`, `y` or attributes.
    #[schema(value_type = Option<Object>)]
    set: Option<Params>,
    #[serde(default)]
    remove: bool,
    #[schema(value_type = Option<Object>)]
    params: Option<Params>,
}

impl StepEdit {
    fn read(self) -> Result<Edit> {
        match (self.brush, self.at, self.agent, self.set, self.remove, self.params) {
            (Some(brush), Some(at), None, None, false, None) => Ok(paint_edit(brush, at)),
            (None, None, Some(id), Some(changes), false, None) => change_edit(id, changes),
            (None, None, Some(id), None, true, None) => Ok(Edit::RemoveAgent { id }),
            (None, None, None, None, false, Some(params)) => Ok(Edit::SetParams(params)),
            _ => Err(Code::BadRequest
                .because("An edit has brush and at, or agent and set, or agent and \"remove\": true, or params.")),
        }
    }
}

/// The summary after a step, and what was observed at its tick.
#[derive(Serialize, ToSchema)]
#[allow(dead_code, reason = "it only describes the answer")]
struct StepAnswer {
    #[serde(flatten)]
    summary: Summary,
    /// As `grid?format=json`. On the plane it is the live cells' rectangle, with its `x` and `y`.
    #[schema(value_type = Option<Object>, nullable = false)]
    grid: Option<Value>,
    /// As `agents?format=json`.
    #[schema(value_type = Option<Vec<Object>>, nullable = false)]
    agents: Option<Value>,
}

/// Pauses, makes the edits, steps, and answers when done
///
/// A later command, a hang-up or a shutdown ends the run at a whole tick.
#[utoipa::path(post, path = "/api/worlds/{name}/step", tag = "actions", params(WorldPath), request_body = Option<Step>,
    responses((status = OK, description = "The world, with `stopped`", body = StepAnswer)))]
pub async fn step(
    State(app): State<App>,
    NamedWorld(world): NamedWorld,
    Author(origin): Author,
    caller: Caller,
    Arguments(step): Arguments<Step>,
) -> Result<Response> {
    let Step { edits, ticks, until, every, observe } = step;
    let (edits, is_guest) = (read_edits(edits)?, origin.is_guest);
    if is_guest && !edits.is_empty() {
        charge_guest(&app, &world, &caller, edits.iter().map(|edit| cells_in(edit).max(1)).sum())?;
    }
    let (lacks_ticks, takes_turn) = (until.is_some() && ticks.is_none(), is_guest && !observe.is_empty());
    let request = StepRequest { edits, origin, ticks: ticks.unwrap_or(1), until, every, observe };
    let mut summary = world.request(WorldRequest::Step(request)).await?;
    if lacks_ticks {
        summary.notes.push("Only one tick was run: until needs ticks as its upper bound.".to_owned());
    }
    if takes_turn { queues::as_file(app, world.cells(), answer(summary)).await } else { Ok(answer(summary).await) }
}

fn read_edits(edits: Vec<StepEdit>) -> Result<Vec<Edit>> {
    let (count, most) = (edits.len(), LIMITS.step_edits);
    if count > most {
        return Err(Code::TooLarge.because(format!("One step takes at most {most} edits, not {count}.")));
    }
    edits.into_iter().enumerate().map(|(index, edit)| edit.read().map_err(|why| why.in_edit(index))).collect()
}

async fn answer(summary: Summary) -> Response {
    let is_quick = summary.observation.json_bytes() <= QUICKLY_WRITTEN_BYTES;
    let body = if is_quick { Ok(write(&summary)) } else { blocking(move || Ok(write(&summary))).await };
    body.map(|body| ([(header::CONTENT_TYPE, JSON)], body)).into_response()
}

/// Writes the summary, with each part of its observation as one more field.
fn write(summary: &Summary) -> Vec<u8> {
    let mut out = Vec::with_capacity(SUMMARY_BYTES + summary.observation.json_bytes());
    serde_json::to_writer(&mut out, summary).expect("a summary is valid JSON");
    out.pop();
    for (name, json) in summary.observation.to_json() {
        out.extend_from_slice(format!(r#","{name}":"#).as_bytes());
        out.extend_from_slice(&json);
    }
    out.push(b'}');
    out
}
