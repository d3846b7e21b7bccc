//! Sweeps and tournaments.

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use utoipa::{IntoParams, ToSchema};

use super::files::{CSV, JSON};
use super::species::zipped;
use super::worlds::{self, Created};
use crate::http::extract::{Arguments, InPath, InQuery, NamedWorld, Nothing, Tick, WorldPath};
use crate::http::{App, blocking};
use crate::lab::jobs::{Job, JobReport, JobRequest, JobSource, JobStatus, Suggestion};
use crate::lab::{Figure, FigureFormat, Seeds, Series, StudyFile};
use crate::live::{Playback, Summary, WorldName};
use crate::refusal::{Code, Result, find};
use crate::sim::ENGINE_VERSION;

/// The path parameter that names a job.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct JobPath {
    #[param(example = 1)]
    id: u64,
}

/// Starts a sweep or a tournament, after checking all of it
#[utoipa::path(post, path = "/api/jobs", tag = "lab", operation_id = "start_job", request_body = JobRequest,
    responses((status = ACCEPTED, description = "The job", body = JobReport)))]
pub async fn start(State(app): State<App>, Arguments(request): Arguments<JobRequest>) -> Result<Response> {
    let rules = app.rules.clone();
    let (origin, request) = match (request.export, &request.world, request.snapshot) {
        (Some(id), ..) => {
            let export = app.jobs.exports.get(id)?;
            blocking(move || Ok((request.export_source(export)?, request))).await?
        }
        (None, None, _) => blocking(move || Ok((request.own_source()?.with_rules_from(rules), request))).await?,
        (None, Some(name), with_state) => (
            app.worlds.get(name)?.query(move |timeline| JobSource::of_world(timeline, with_state, &rules)).await?.1,
            request,
        ),
    };
    let (root, hung_up) = (app.root(), CancellationToken::new());
    let _waiting = hung_up.clone().drop_guard();
    let job = blocking(move || app.jobs.add(request, origin, || !hung_up.is_cancelled())).await?;
    let location = [(header::LOCATION, format!("{root}/api/jobs/{}", job.id))];
    Ok((StatusCode::ACCEPTED, location, Json(blocking(move || Ok(job.report(false))).await?)).into_response())
}

/// Lists the jobs
#[utoipa::path(get, path = "/api/jobs", tag = "lab", operation_id = "list_jobs",
    responses((status = OK, description = "Oldest first", body = [JobReport])))]
pub async fn list(State(app): State<App>, _: InQuery<Nothing>) -> Result<Json<Vec<JobReport>>> {
    blocking(move || Ok(Json(app.jobs.list().iter().map(|job| job.report(false)).collect()))).await
}

/// Follows a job
#[utoipa::path(get, path = "/api/jobs/{id}", tag = "lab", operation_id = "show_job", params(JobPath),
    responses((status = OK, description = "The job, with its result so far", body = JobReport)))]
pub async fn show(
    State(app): State<App>,
    InPath(JobPath { id }): InPath<JobPath>,
    _: InQuery<Nothing>,
) -> Result<Json<JobReport>> {
    blocking(move || Ok(Json(app.jobs.get(id)?.report(true)))).await
}

/// A change to whether a tournament is shown on the projector.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct JobPatch {
    shown: bool,
}

/// Takes a tournament off its world's projector, or puts it back
#[utoipa::path(patch, path = "/api/jobs/{id}", tag = "lab", operation_id = "change_job", params(JobPath), request_body = JobPatch,
    responses((status = OK, description = "The job", body = JobReport)))]
pub async fn change(
    State(app): State<App>,
    InPath(JobPath { id }): InPath<JobPath>,
    Arguments(JobPatch { shown }): Arguments<JobPatch>,
) -> Result<Json<JobReport>> {
    let job = app.jobs.get(id)?;
    blocking(move || job.show(shown).map(|()| Json(job.report(false)))).await
}

/// The options for cancelling or deleting a job.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct JobDeletion {
    /// Only cancels: one that has ended stays.
    #[serde(default)]
    keep: bool,
}

/// Cancels a job, which keeps its rows so far, or deletes one that has ended
#[utoipa::path(delete, path = "/api/jobs/{id}", tag = "lab", operation_id = "delete_job", params(JobPath), request_body = Option<JobDeletion>,
    responses((status = NO_CONTENT, description = "It is cancelled, or gone")))]
pub async fn delete(
    State(app): State<App>,
    InPath(JobPath { id }): InPath<JobPath>,
    Arguments(JobDeletion { keep }): Arguments<JobDeletion>,
) -> Result<StatusCode> {
    blocking(move || app.jobs.delete(id, keep)).await.map(|()| StatusCode::NO_CONTENT)
}

/// A request to go on with a sweep.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"seeds": "6:10"}))]
pub struct Resume {
    /// Seeds to add: 1 to this, or a text such as "21:40".
    #[schema(value_type = Option<crate::sim::params::ParamValue>)]
    seeds: Option<Seeds>,
}

/// Finishes a sweep that was cancelled or has failed, or adds seeds to one that has ended
#[utoipa::path(post, path = "/api/jobs/{id}/resume", tag = "lab", operation_id = "resume_job", params(JobPath), request_body = Option<Resume>,
    responses((status = ACCEPTED, description = "The job", body = JobReport)))]
pub async fn resume(
    State(app): State<App>,
    InPath(JobPath { id }): InPath<JobPath>,
    Arguments(Resume { seeds }): Arguments<Resume>,
) -> Result<(StatusCode, Json<JobReport>)> {
    blocking(move || Ok((StatusCode::ACCEPTED, Json(app.jobs.resume(id, seeds.as_ref())?.report(false))))).await
}

/// Downloads a sweep's study file, from which `biotope sweep` gives the same rows
#[utoipa::path(get, path = "/api/jobs/{id}/study.json", tag = "lab", params(JobPath),
    responses((status = OK, description = "The study file", body = Object)))]
pub async fn study(
    State(app): State<App>,
    InPath(JobPath { id }): InPath<JobPath>,
    _: InQuery<Nothing>,
) -> Result<Response> {
    let job = app.jobs.get(id)?;
    let write = move || {
        let mut study = StudyFile::of(job.plan()?)?.finished();
        study.engine_version = job.spec.engine_version;
        Ok(([(header::CONTENT_TYPE, JSON)], study.to_bytes()).into_response())
    };
    blocking(write).await
}

/// The query for a sweep's figure.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct FigureQuery {
    #[serde(default)]
    #[param(inline)]
    format: FigureFormat,
    /// The measures to show, with commas. The most telling ones if left out.
    measure: Option<String>,
    /// Show the stats over time, for a sweep with `every`.
    #[serde(default)]
    time: bool,
}

/// Draws a sweep's results so far, as `--plot` and `--plot-time` do
#[utoipa::path(get, path = "/api/jobs/{id}/figure", tag = "lab", params(JobPath, FigureQuery),
    responses((status = OK, description = "The figure", content((String = "image/svg+xml"), (Vec<u8> = "image/png")))))]
pub async fn figure(
    State(app): State<App>,
    InPath(JobPath { id }): InPath<JobPath>,
    InQuery(query): InQuery<FigureQuery>,
) -> Result<Response> {
    let job = app.jobs.get(id)?;
    let kind = if query.format == FigureFormat::Svg { "image/svg+xml" } else { "image/png" };
    blocking(move || Ok(([(header::CONTENT_TYPE, kind)], query.draw(&job)?).into_response())).await
}

impl FigureQuery {
    fn draw(&self, job: &Job) -> Result<Vec<u8>> {
        let (plan, too_many) = (job.plan()?, || Code::TooLarge.because("The sweep has too many means for a figure."));
        let factory = plan.sweep.open()?;
        let means = job.tally(&factory)?.0.means(plan, &factory).ok_or_else(too_many)?;
        let places =
            |names: &String| names.split(',').map(|name| find("measure", name.trim(), &means.measures)).collect();
        let measures: Vec<usize> = self.measure.as_ref().map_or(Ok(means.featured.clone()), places)?;
        if self.time {
            let series = Series::read(plan, &factory, &plan.stats_behind(&measures), &*job.results()?)?;
            return Figure::Series(&series).draw(self.format);
        }
        Figure::Means(&means, &measures).draw(self.format)
    }
}

/// The query that narrows a job's results to some runs.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct RunRange {
    /// Only the last rows of a sweep's runs from this one
    from: Option<u64>,
    /// to this one.
    to: Option<u64>,
}

/// Downloads the results so far: the same bytes as the job's command writes
#[utoipa::path(get, path = "/api/jobs/{id}/results", tag = "lab", params(JobPath, RunRange),
    responses((status = OK, description = "CSV. `Biotope-Status` says whether it is whole.", body = str, content_type = "text/csv")))]
pub async fn results(
    State(app): State<App>,
    InPath(JobPath { id }): InPath<JobPath>,
    InQuery(RunRange { from, to }): InQuery<RunRange>,
) -> Result<Response> {
    let job = app.jobs.get(id)?;
    let read = move || {
        let (status, mut csv) = (json!(job.report(false).status), job.results()?);
        if from.or(to).is_some() {
            csv = last_rows(&csv, from.unwrap_or(1)..=to.unwrap_or(u64::MAX));
        }
        Ok(([("content-type", CSV), ("biotope-status", status.as_str().unwrap_or_default())], csv).into_response())
    };
    blocking(read).await
}

/// Returns the header, and the last row of each of these runs.
fn last_rows(csv: &[u8], runs: std::ops::RangeInclusive<u64>) -> Vec<u8> {
    let rows = Vec::from_iter(csv.split_inclusive(|&byte| byte == b'\n'));
    let run_of = |row: &[u8]| str::from_utf8(row.split(|&byte| byte == b',').next()?).ok()?.parse::<u64>().ok();
    let last = rows.chunk_by(|one, next| run_of(one) == run_of(next)).filter_map(|rows| rows.last().copied());
    last.filter(|row| run_of(row).is_none_or(|run| runs.contains(&run))).flatten().copied().collect()
}

/// Downloads the snapshot, the model and the species that the job's command reads
#[utoipa::path(get, path = "/api/jobs/{id}/inputs.zip", tag = "lab", params(JobPath),
    responses((status = OK, description = "The files", body = Vec<u8>, content_type = "application/zip")))]
pub async fn inputs(
    State(app): State<App>,
    InPath(JobPath { id }): InPath<JobPath>,
    _: InQuery<Nothing>,
) -> Result<Response> {
    zipped("inputs.zip", app.jobs.get(id)?.spec.study.inputs()).await
}

/// A request to open one of a job's runs as a world.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"run": 1, "name": "run-1"}))]
pub struct OpenRun {
    /// A run's number, or a game's, from 1.
    run: u64,
    /// The new world's name.
    name: String,
    /// It plays up to the run's last tick, and pauses there.
    #[serde(default)]
    running: bool,
}

/// Opens one of a job's runs as a world, at its start
#[utoipa::path(post, path = "/api/jobs/{id}/open", tag = "lab", operation_id = "open_run", params(JobPath), request_body = OpenRun,
    responses((status = CREATED, description = "The new world", body = Summary)))]
pub async fn open(
    State(app): State<App>,
    InPath(JobPath { id }): InPath<JobPath>,
    Arguments(OpenRun { run, name, running }): Arguments<OpenRun>,
) -> Result<Created> {
    let (job, name) = (app.jobs.get(id)?, WorldName::new(&name)?);
    let runs = job.spec.study.runs();
    if !(1..=runs).contains(&run) {
        return Err(Code::NotFound.because(format!("This job has the runs 1 to {runs}.")));
    }
    let open = move || {
        let sweep = job.sweep()?;
        let factory = sweep.open()?;
        let _room = app.worlds.make_room_for(&name, factory.footprint(run - 1).bytes())?;
        let timeline = app.worlds.timeline(factory.start(run - 1)?.engine)?;
        let end = job.last_tick_of(run)?.unwrap_or(timeline.now().tick.saturating_add(sweep.ticks));
        let playback = Playback { running, pause_at: Some(end), ..Playback::default() };
        let mut created = worlds::add(&app, &name, timeline, playback)?;
        created.summary.notes.push(format!("It pauses at its end, tick {end}."));
        let note = "The job was played under another engine version, so this run may go otherwise.";
        created.summary.notes.extend((job.spec.engine_version != ENGINE_VERSION).then(|| note.to_owned()));
        Ok(created)
    };
    blocking(open).await
}

/// Suggests a sweep that shows something about this world
#[utoipa::path(get, path = "/api/worlds/{name}/suggested-sweep", tag = "lab", params(WorldPath),
    responses((status = OK, description = "The sweep, or null", body = Option<Suggestion>)))]
pub async fn suggest(NamedWorld(world): NamedWorld, _: InQuery<Nothing>) -> Result<(Tick, Json<Option<Suggestion>>)> {
    let (tick, suggestion) = world.query(|timeline| Ok(Suggestion::for_world(timeline))).await?;
    Ok((Tick(tick), Json(suggestion)))
}

/// A tournament as the projector shows it.
#[derive(Serialize, ToSchema)]
pub struct ShownStandings {
    /// How many games have been played.
    done: u64,
    total: u64,
    #[schema(value_type = Option<Vec<crate::lab::Standing>>, required)]
    ranking: Value,
}

/// Shows the world's latest tournament, for the projector
#[utoipa::path(get, path = "/api/worlds/{name}/standings", tag = "lab", params(WorldPath),
    responses((status = OK, description = "The standings, or null if none are shown", body = Option<ShownStandings>)))]
pub async fn standings(
    State(app): State<App>,
    NamedWorld(world): NamedWorld,
    _: InQuery<Nothing>,
) -> Result<(Tick, Json<Option<ShownStandings>>)> {
    let Summary { name, tick, .. } = world.latest_summary();
    let look = move || {
        let is_ours =
            |job: &_| matches!(job, JobReport { kind: "tournament", world: Some(world), .. } if *world == name);
        let latest = app.jobs.list().into_iter().rfind(|job| is_ours(&job.report(false))).map(|job| job.report(true));
        let shown = latest.filter(|job| job.shown && !matches!(job.status, JobStatus::Failed | JobStatus::Cancelled));
        Ok(shown.map(|job| ShownStandings { done: job.done, total: job.total, ranking: job.result["ranking"].clone() }))
    };
    Ok((Tick(tick), Json(blocking(look).await?)))
}
