//! Loading and saving grids, rules and agents, stamping patterns, and saving stats.

use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use crate::engine::Engine;
use crate::formats::grid::{self, GridFile, GridFormat, SavedCells, Target};
use crate::formats::pattern::Pattern;
use crate::formats::stats::StatsWriter;
use crate::formats::{Loaded, agents, rule};
use crate::http::extract::{InQuery, NamedWorld, Nothing, Tick, Upload, WorldPath, read_view};
use crate::http::middleware::guard::Author;
use crate::http::middleware::rates::Caller;
use crate::http::{App, blocking};
use crate::lab::RuleFolder;
use crate::limits::LIMITS;
use crate::live::{Summary, WorldHandle, check_area};
use crate::refusal::{Code, Result};
use crate::sim::{Edit, Position, Viewable};

pub const CSV: &str = "text/csv; charset=utf-8";
const TEXT: &str = "text/plain; charset=utf-8";
pub const JSON: &str = "application/json";

/// Answers with a file. It is written on a blocking thread, so the world's actor only has to copy the values.
pub async fn download(
    tick: u64,
    kind: &'static str,
    write: impl FnOnce() -> Result<Vec<u8>> + Send + 'static,
) -> Result<Response> {
    Ok((Tick(tick), [(header::CONTENT_TYPE, kind)], blocking(write).await?).into_response())
}

/// Reads a file into an edit on a blocking thread, and applies it. A refusal names the file's line where it can.
async fn load(
    world: &WorldHandle,
    Author(origin): Author,
    read: impl FnOnce() -> Result<Loaded<Edit>> + Send + 'static,
) -> Result<Json<Summary>> {
    let Loaded { value: edit, notes, lines } = blocking(read).await?;
    let summary = world.edit(edit, origin).await.map_err(|refusal| lines.locate(refusal))?;
    Ok(Json(Summary { notes: [notes, summary.notes].concat(), ..summary }))
}

/// Where a rule's name is looked up for this world.
pub async fn rules_for(app: &App, world: &WorldHandle) -> Result<RuleFolder> {
    let folder = app.rules.clone();
    Ok(world.query(move |timeline| Ok(folder.for_world(timeline.engine().world()))).await?.1)
}

/// The query for saving a grid.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct GridQuery {
    #[serde(default)]
    #[param(inline)]
    format: GridFormat,
    /// x,y,width,height, for only a part of the world.
    view: Option<String>,
}

/// Saves the world's cells
#[utoipa::path(get, path = "/api/worlds/{name}/grid", tag = "files", params(WorldPath, GridQuery),
    responses((status = OK, description = "A grid file", content((String = "text/csv"), (String = "text/plain"), (Object = "application/json")))))]
pub async fn save_grid(NamedWorld(world): NamedWorld, InQuery(query): InQuery<GridQuery>) -> Result<Response> {
    let part = query.view.as_deref().map(|view| read_view(view, LIMITS.life_side.into())).transpose()?;
    let look = move |world: &dyn Viewable| match part {
        None => Ok(SavedCells::of(world)),
        Some(part) => SavedCells::of_part(world, part.corner(), (part.width as u32, part.height as u32)),
    };
    let (tick, cells) = world.query(move |timeline| look(timeline.engine().world())).await?;
    let kind = match query.format {
        GridFormat::Csv => CSV,
        GridFormat::Rle | GridFormat::Cells | GridFormat::Mc => TEXT,
        GridFormat::Json => JSON,
    };
    download(tick, kind, move || cells.write(query.format)).await
}

/// The query for loading a grid or a pattern.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct LoadQuery {
    /// A pattern with no bounds of its own makes the world endless, unless that has animals or regrowth.
    #[serde(default)]
    endless: bool,
}

/// Loads the world's cells from a grid, whose size it takes, or from one of Life's pattern files
#[utoipa::path(put, path = "/api/worlds/{name}/grid", tag = "files", params(WorldPath, LoadQuery),
    request_body(content = String, content_type = "text/csv", example = "0;1;0\n0;0;1\n1;1;1\n"),
    responses((status = OK, description = "The changed world", body = Summary)))]
pub async fn load_grid(
    State(app): State<App>,
    NamedWorld(world): NamedWorld,
    author: Author,
    InQuery(query): InQuery<LoadQuery>,
    upload: Upload,
) -> Result<Json<Summary>> {
    let (_, target) = world.query(move |timeline| Ok(Target::of(timeline.engine().world(), query.endless))).await?;
    let rules = rules_for(&app, &world).await?;
    load(&world, author, move || {
        upload.check_line_ends()?;
        let mut file = grid::read(&upload.bytes)?;
        rules.complete(&mut file.value)?;
        file.and_then(|cells| cells.load(target).map(Loaded::plain))
    })
    .await
}

/// The query that says where a stamp goes.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Corner {
    /// Where the file's left edge goes.
    x: i64,
    /// Where its top edge goes.
    y: i64,
}

/// Lays a pattern's live cells over a Life world. Never changes the rule or the size
#[utoipa::path(post, path = "/api/worlds/{name}/stamp", tag = "files", params(WorldPath, Corner),
    request_body(content = String, content_type = "text/plain", example = "bo$2bo$3o!"),
    responses((status = OK, description = "The changed world", body = Summary)))]
pub async fn stamp(
    State(app): State<App>,
    NamedWorld(world): NamedWorld,
    author: Author,
    caller: Caller,
    InQuery(Corner { x, y }): InQuery<Corner>,
    upload: Upload,
) -> Result<Json<Summary>> {
    let (is_guest, area) = (author.0.is_guest, world.cells());
    let own_rule = world.latest_summary().params.get("rule").cloned().unwrap_or_default();
    let rules = rules_for(&app, &world).await?;
    load(&world, author, move || {
        upload.check_line_ends()?;
        let mut file = grid::read_within(&upload.bytes, if is_guest { LIMITS.guest_stamp } else { LIMITS.any_file })?;
        rules.complete(&mut file.value)?;
        if let GridFile::Pattern(Pattern { rule: Some(rule), .. }) = &file.value {
            let rule = rule.clone()?.trimmed().to_string();
            file.notes.extend(
                (own_rule != rule).then(|| format!("The pattern is for {rule}. A stamp keeps the world's rule.")),
            );
        }
        let file = file.and_then(|cells| cells.stamp(Position { x, y }).map(Loaded::plain))?;
        if let (Edit::Stamp { cells, .. }, true) = (&file.value, is_guest) {
            let count = cells.filled().count();
            check_area(count, area).and_then(|()| app.rates.draw(&caller, count as u32))?;
        }
        Ok(file)
    })
    .await
}

/// Saves the rule
#[utoipa::path(get, path = "/api/worlds/{name}/rule", tag = "files", params(WorldPath),
    responses((status = OK, description = "A rule file", content((String = "text/csv"), (String = "text/plain")))))]
pub async fn save_rule(NamedWorld(world): NamedWorld, _: InQuery<Nothing>) -> Result<Response> {
    let (tick, rules) = world.query(|timeline| timeline.engine().world().rules()).await?;
    let kind = if rules.file().is_some() { TEXT } else { CSV };
    download(tick, kind, move || Ok(rule::write_csv(&rules))).await
}

/// Loads a rule file, or a rule string
#[utoipa::path(put, path = "/api/worlds/{name}/rule", tag = "files", params(WorldPath),
    request_body(content = String, content_type = "text/plain", example = "B36/S23"),
    responses((status = OK, description = "The changed world", body = Summary)))]
pub async fn load_rule(
    State(app): State<App>,
    NamedWorld(world): NamedWorld,
    author: Author,
    _: InQuery<Nothing>,
    upload: Upload,
) -> Result<Json<Summary>> {
    // If the world has no rule, that matters more than any fault in the file.
    world.query(|timeline| timeline.engine().world().rules()).await?;
    let rules = rules_for(&app, &world).await?;
    load(&world, author, move || {
        if let Some(named) = rules.find(str::from_utf8(&upload.bytes).unwrap_or_default())? {
            return Ok(Loaded::plain(Edit::LoadRules(named)));
        }
        match rule::read(&upload.bytes) {
            // One line is a rule string, or else a file that has lost its line ends.
            Err(why) if why.code != Code::BadRule => upload.check_line_ends().and(Err(why)),
            read => Ok(read?.map(Edit::LoadRules)),
        }
    })
    .await
}

/// The formats in which agents can be saved.
#[derive(Default, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum AgentsFormat {
    #[default]
    Csv,
    Course,
    Json,
}

/// The query for saving agents.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct AgentsQuery {
    #[serde(default)]
    #[param(inline)]
    format: AgentsFormat,
}

/// Saves the agents, in acting order
#[utoipa::path(get, path = "/api/worlds/{name}/agents", tag = "files", params(WorldPath, AgentsQuery),
    responses((status = OK, description = "An agents file", content((String = "text/csv"), (Vec<Object> = "application/json")))))]
pub async fn save_agents(NamedWorld(world): NamedWorld, InQuery(query): InQuery<AgentsQuery>) -> Result<Response> {
    let read =
        |engine: &Engine| Ok((engine.agents()?, engine.world().description().clone(), engine.world().appearance()));
    let (tick, (all, description, appearance)) = world.query(move |timeline| read(timeline.engine())).await?;
    match query.format {
        AgentsFormat::Csv => download(tick, CSV, move || Ok(agents::write_csv(&all, &description.attributes))).await,
        AgentsFormat::Course => download(tick, CSV, move || agents::write_course(&all, &appearance)).await,
        AgentsFormat::Json => download(tick, JSON, move || Ok(agents::write_json(&all))).await,
    }
}

/// Replaces all the agents
#[utoipa::path(put, path = "/api/worlds/{name}/agents", tag = "files", params(WorldPath),
    request_body(content = String, content_type = "text/csv", example = "species,x,y\nsheep,3,4\nwolf,10,12\n"),
    responses((status = OK, description = "The changed world", body = Summary)))]
pub async fn replace_agents(
    NamedWorld(world): NamedWorld,
    author: Author,
    _: InQuery<Nothing>,
    upload: Upload,
) -> Result<Json<Summary>> {
    load_agents(&world, author, upload, true).await
}

/// Adds agents
#[utoipa::path(post, path = "/api/worlds/{name}/agents", tag = "files", params(WorldPath),
    request_body(content = String, content_type = "text/csv", example = "species,x,y\nsheep,3,4\nwolf,10,12\n"),
    responses((status = OK, description = "The changed world", body = Summary)))]
pub async fn add_agents(
    NamedWorld(world): NamedWorld,
    author: Author,
    _: InQuery<Nothing>,
    upload: Upload,
) -> Result<Json<Summary>> {
    load_agents(&world, author, upload, false).await
}

async fn load_agents(world: &WorldHandle, author: Author, upload: Upload, replace: bool) -> Result<Json<Summary>> {
    let (_, description) = world.query(|timeline| Ok(timeline.engine().world().description().clone())).await?;
    let room = description.most_agents(world.cells() as usize);
    load(world, author, move || {
        upload.check_line_ends()?;
        Ok(agents::read(&upload.bytes, &description.attributes, room)?
            .map(|agents| Edit::PlaceAgents { agents, replace }))
    })
    .await
}

/// The query for saving stats.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct StatsQuery {
    /// The first tick wanted.
    #[serde(default)]
    since: u64,
}

/// Saves the stats up to the present tick: every one of the last 10,000 ticks, and older ones thinned
#[utoipa::path(get, path = "/api/worlds/{name}/stats", tag = "files", params(WorldPath, StatsQuery),
    responses((status = OK, description = "`tick`, then each stat. If rows are missing, `Biotope-Thinned-Before` says up to which tick.", body = String, content_type = "text/csv")))]
pub async fn stats(NamedWorld(world): NamedWorld, InQuery(query): InQuery<StatsQuery>) -> Result<Response> {
    let (tick, table) = world.query(move |timeline| timeline.stats_since(query.since)).await?;
    let first = table.first_tick;
    let write = move || {
        let (stats, rows) = (table.stats.clone(), table.rows()?);
        let mut out = Vec::new();
        StatsWriter::new(&mut out, &stats)
            .and_then(|mut writer| writer.write(&rows))
            .expect("memory can be written to");
        let thinned =
            thinned_before(rows.iter().step_by(1 + stats.len()).map(|&tick| tick as u64), first).map(|tick| {
                let note =
                    format!("Before tick {tick}, only some ticks have a row. biotope run --stats writes every one.");
                [("biotope-thinned-before", tick.to_string()), ("biotope-note", note)]
            });
        Ok((Tick(tick), [(header::CONTENT_TYPE, CSV)], thinned, out).into_response())
    };
    blocking(write).await
}

/// Returns the tick after the last gap in `ticks`, or `None` if no tick from `first` on is missing.
fn thinned_before(ticks: impl Iterator<Item = u64>, first: u64) -> Option<u64> {
    let (mut next, mut after_gap) = (first, None);
    for tick in ticks {
        after_gap = if tick > next { Some(tick) } else { after_gap };
        next = tick + 1;
    }
    after_gap
}
