//! Restarting, painting, editing one agent, and inspecting.

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::engine::{Engine, fresh_seed};
use crate::http::App;
use crate::http::extract::{Arguments, InPath, InQuery, NamedWorld, Nothing, Tick, WorldPath};
use crate::http::middleware::guard::Author;
use crate::http::middleware::rates::Caller;
use crate::limits::LIMITS;
use crate::live::{Summary, WorldHandle, check_area};
use crate::refusal::{Code, Result};
use crate::sim::{Agent, Edit, Params, Position};
use crate::timeline::Origin;

/// A request to restart a world.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Restart {
    /// A new one if left out.
    seed: Option<u64>,
}

/// Starts afresh from the parameters, at tick 0
#[utoipa::path(post, path = "/api/worlds/{name}/restart", tag = "actions", params(WorldPath), request_body = Option<Restart>,
    responses((status = OK, description = "The restarted world", body = Summary)))]
pub async fn restart(
    NamedWorld(world): NamedWorld,
    Author(origin): Author,
    Arguments(restart): Arguments<Restart>,
) -> Result<Json<Summary>> {
    world.edit(Edit::Restart { seed: restart.seed.unwrap_or_else(fresh_seed) }, origin).await.map(Json)
}

/// A request for a random field or population.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"density": 0.3}))]
pub struct Randomize {
    /// For this field only. The world's own if left out.
    density: Option<f64>,
}

/// Makes a random field, or a new starting population, and keeps the tick
#[utoipa::path(post, path = "/api/worlds/{name}/randomize", tag = "actions", params(WorldPath),
    request_body = Option<Randomize>, responses((status = OK, description = "The changed world", body = Summary)))]
pub async fn randomize(
    NamedWorld(world): NamedWorld,
    Author(origin): Author,
    Arguments(field): Arguments<Randomize>,
) -> Result<Json<Summary>> {
    world.edit(Edit::Randomize { density: field.density }, origin).await.map(Json)
}

/// Empties cells and agents
#[utoipa::path(post, path = "/api/worlds/{name}/clear", tag = "actions", params(WorldPath),
    responses((status = OK, description = "The empty world", body = Summary)))]
pub async fn clear(
    NamedWorld(world): NamedWorld,
    Author(origin): Author,
    _: Arguments<Nothing>,
) -> Result<Json<Summary>> {
    world.edit(Edit::Clear, origin).await.map(Json)
}

/// A request to apply a brush to some cells.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"brush": "green", "at": [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]}))]
pub struct Paint {
    /// A color, a species, "food" or "erase", as the model has them.
    brush: String,
    /// Cells, each as [x, y].
    #[schema(value_type = Vec<Vec<i64>>)]
    at: Vec<(i64, i64)>,
    /// Any short text. Requests with the same one count as one edit, unless another's edit comes between them.
    stroke: Option<String>,
}

/// Places or erases cells and agents
#[utoipa::path(post, path = "/api/worlds/{name}/cells", tag = "actions", params(WorldPath), request_body = Paint,
    responses((status = OK, description = "The changed world", body = Summary)))]
pub async fn paint(
    State(app): State<App>,
    NamedWorld(world): NamedWorld,
    Author(origin): Author,
    caller: Caller,
    Arguments(paint): Arguments<Paint>,
) -> Result<Json<Summary>> {
    if paint.stroke.as_ref().is_some_and(|stroke| stroke.len() > LIMITS.name_chars) {
        return Err(Code::BadRequest.because(format!("stroke takes at most {} characters.", LIMITS.name_chars)));
    }
    let edit = paint_edit(paint.brush, paint.at);
    if origin.is_guest {
        charge_guest(&app, &world, &caller, cells_in(&edit))?;
    }
    // Many share the player key, and two of them may pick the same text.
    let stroke = paint.stroke.map(|stroke| format!("{:x} {stroke}", caller.name));
    world.edit(edit, Origin { stroke, ..origin }).await.map(Json)
}

pub fn paint_edit(brush: String, at: Vec<(i64, i64)>) -> Edit {
    Edit::Paint { brush, at: at.into_iter().map(|(x, y)| Position { x, y }).collect() }
}

/// How many cells an edit counts as in a guest's allowance.
pub fn cells_in(edit: &Edit) -> usize {
    if let Edit::Paint { at, .. } = edit { at.len() } else { 1 }
}

/// Takes cells from a guest's allowance, or refuses if they are too many at once or lately.
pub fn charge_guest(app: &App, world: &WorldHandle, caller: &Caller, cells: usize) -> Result<()> {
    check_area(cells, world.cells())?;
    app.rates.draw(caller, cells as u32)
}

/// The path parameter that names an agent.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct AgentPath {
    /// The agent's lasting id.
    id: u64,
}

/// Moves an agent, or sets its attributes. It keeps its id and its turn
#[utoipa::path(patch, path = "/api/worlds/{name}/agents/{id}", tag = "actions", params(WorldPath, AgentPath),
    request_body(content = Object, example = json!({"x": 3, "y": 4, "hunger": 0})),
    responses((status = OK, description = "The changed world", body = Summary)))]
pub async fn change_agent(
    State(app): State<App>,
    NamedWorld(world): NamedWorld,
    InPath(AgentPath { id }): InPath<AgentPath>,
    Author(origin): Author,
    caller: Caller,
    Arguments(changes): Arguments<Params>,
) -> Result<Json<Summary>> {
    let edit = change_edit(id, changes)?;
    if origin.is_guest {
        charge_guest(&app, &world, &caller, cells_in(&edit))?;
    }
    world.edit(edit, origin).await.map(Json)
}

pub fn change_edit(id: u64, changes: Params) -> Result<Edit> {
    if changes.is_empty() {
        return Err(Code::BadRequest.because("Say what to change of the agent, as in {\"x\": 3, \"y\": 4}."));
    }
    Ok(Edit::ChangeAgent { id, changes })
}

/// Removes an agent, and no other on its cell
#[utoipa::path(delete, path = "/api/worlds/{name}/agents/{id}", tag = "actions", params(WorldPath, AgentPath),
    responses((status = OK, description = "The changed world", body = Summary)))]
pub async fn remove_agent(
    State(app): State<App>,
    NamedWorld(world): NamedWorld,
    InPath(AgentPath { id }): InPath<AgentPath>,
    Author(origin): Author,
    caller: Caller,
    _: InQuery<Nothing>,
) -> Result<Json<Summary>> {
    let edit = Edit::RemoveAgent { id };
    if origin.is_guest {
        charge_guest(&app, &world, &caller, cells_in(&edit))?;
    }
    world.edit(edit, origin).await.map(Json)
}

/// One cell, and the agents on it.
#[derive(Serialize, ToSchema)]
pub struct InspectedCell {
    x: i64,
    y: i64,
    /// As in a grid file.
    value: u8,
    /// Each layer's value, in a user's model.
    #[schema(value_type = std::collections::BTreeMap<String, crate::sim::params::ParamValue>)]
    layers: Params,
    /// The first of `agents`.
    #[schema(required)]
    agent: Option<InspectedAgent>,
    /// The agents on it, up to 100. There are several only where they may crowd.
    agents: Vec<InspectedAgent>,
    /// How many more agents it has.
    left_out: usize,
}

/// An agent on an inspected cell: its lasting `id`, its `species` and its state.
#[derive(Clone, Serialize, ToSchema)]
pub struct InspectedAgent {
    #[serde(flatten)]
    agent: Agent,
    /// What it remembers, in words, in a user's model.
    #[schema(value_type = Option<std::collections::BTreeMap<String, String>>, nullable = false)]
    #[serde(skip_serializing_if = "Option::is_none")]
    fields: Option<Params>,
}

impl InspectedCell {
    fn of(engine: &Engine, at: Position) -> Result<Self> {
        let (value, mut agents) = engine.world().inspect(at)?;
        let left_out = agents.split_off(agents.len().min(LIMITS.inspected_agents)).len();
        // A critter's memory is for its author alone.
        let fields = |id| engine.model_file().and_then(|_| engine.fields(id));
        let agents = Vec::from_iter(agents.into_iter().map(|agent| InspectedAgent { fields: fields(agent.id), agent }));
        let (layers, agent) = (engine.layers_at(at), agents.first().cloned());
        Ok(Self { x: at.x, y: at.y, value, layers, agent, agents, left_out })
    }
}

/// Shows one cell, and the agents on it
#[utoipa::path(get, path = "/api/worlds/{name}/cells/{x}/{y}", tag = "actions",
    params(WorldPath, ("x" = i64, Path, description = "From the left"), ("y" = i64, Path, description = "From the top")),
    responses((status = OK, description = "The cell", body = InspectedCell)))]
pub async fn inspect(
    NamedWorld(world): NamedWorld,
    InPath(at): InPath<Position>,
    _: InQuery<Nothing>,
) -> Result<(Tick, Json<InspectedCell>)> {
    let (tick, cell) = world.query(move |timeline| InspectedCell::of(timeline.engine(), at)).await?;
    Ok((Tick(tick), Json(cell)))
}
