//! What a class hands in: the assignment, and each player's sources with their times.

use std::collections::BTreeMap;
use std::time::SystemTime;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::gradebook::{Student, grade_of, students};
use super::species::{folder_for, zipped};
use crate::access::{Identity, Role};
use crate::grading::{Assignment, Grade, Portfolio};
use crate::http::extract::{Arguments, InPath, InQuery, Nothing, Upload};
use crate::http::middleware::guard::may_read;
use crate::http::{App, blocking};
use crate::live::cannot_store;
use crate::names;
use crate::refusal::{Code, Refusal, Result, quoted};
use crate::script::Course;
use crate::sim::Script;
use crate::store::{self, HAND_INS_FILE, HandInRecord, HandInStore, HandedIn, unix_time};

/// Uses the class's hand-ins, away from the threads that serve requests.
pub async fn with_store<T: Send + 'static>(
    app: &App,
    work: impl FnOnce(&HandInStore) -> store::Result<T> + Send + 'static,
) -> Result<T> {
    let app = app.clone();
    blocking(move || work(&app.hand_ins).map_err(|why| cannot_use(HAND_INS_FILE, &why))).await
}

/// Returns the refusal for one of a class's databases that cannot be read or written.
pub fn cannot_use(file: &str, why: &store::Error) -> Refusal {
    match why {
        store::Error::Damaged(_) | store::Error::Newer => Code::StorageFailed.because(format!(
            "{file} in the data folder cannot be read: {why}. The host can put a backup's copy in its place, or move it away."
        )),
        _ => cannot_store(why),
    }
}

pub async fn assignment_of(app: &App) -> Result<Assignment> {
    with_store(app, HandInStore::assignment).await?.map_or_else(|| Ok(Assignment::default()), Assignment::try_from)
}

/// Shows which species the class hands in, their weights, and when they are due
#[utoipa::path(get, path = "/api/assignment", tag = "grading",
    responses((status = OK, description = "The assignment", body = Assignment)))]
pub async fn assignment(State(app): State<App>, _: InQuery<Nothing>) -> Result<Json<Assignment>> {
    assignment_of(&app).await.map(Json)
}

/// Sets the assignment. Whatever was handed in stays
#[utoipa::path(put, path = "/api/assignment", tag = "grading", request_body = Assignment,
    responses((status = OK, description = "The new assignment", body = Assignment)))]
pub async fn set_assignment(State(app): State<App>, Arguments(new): Arguments<Assignment>) -> Result<Json<Assignment>> {
    let new = new.checked()?;
    let record = new.to_record();
    with_store(&app, move |store| store.set_assignment(&record)).await.map(|()| Json(new))
}

/// One hand-in, without its source.
#[derive(Serialize, ToSchema)]
pub struct ListedHandIn {
    id: u64,
    species: String,
    /// In seconds since 1970.
    time: u64,
    /// Null if nothing is due.
    #[schema(required)]
    late: Option<bool>,
}

impl ListedHandIn {
    fn new(HandInRecord { id, species, time, .. }: HandInRecord, assignment: &Assignment) -> Self {
        Self { id, species, time, late: assignment.is_late(time) }
    }
}

/// A hand-in that has been stored, and its grade.
#[derive(Serialize, ToSchema)]
pub struct HandInReceipt {
    #[serde(flatten)]
    hand_in: ListedHandIn,
    /// Null if the server is too busy to grade it now. The gradebook will have it.
    #[schema(required)]
    grade: Option<Grade>,
}

/// The query that says which species is handed in.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct HandInQuery {
    /// One of the assignment's species.
    #[serde(rename = "as")]
    #[param(inline, example = "Bird")]
    course: Course,
}

/// Hands a species in under the caller's name, and grades it. The latest counts, even if it does not compile
#[utoipa::path(post, path = "/api/hand-ins", tag = "grading", params(HandInQuery),
    request_body(content = String, content_type = "text/javascript", example = "class Bird extends Critter {}"),
    responses((status = CREATED, description = "It is stored", body = HandInReceipt)))]
pub async fn hand_in(
    State(app): State<App>,
    identity: Identity,
    InQuery(HandInQuery { course }): InQuery<HandInQuery>,
    upload: Upload,
) -> Result<(StatusCode, Json<HandInReceipt>)> {
    let time = unix_time(SystemTime::now());
    let nameless = || Code::Forbidden.because("Only a player with a personal key hands in. The host has /api/check.");
    let player = identity.player.ok_or_else(nameless)?;
    app.rates.upload(&player)?;
    let assignment = assignment_of(&app).await?;
    assignment.check_species(course)?;
    let Script { name, source, .. } = checked_script(course, &upload)?;

    let author = player.clone();
    let add = move |store: &HandInStore| Ok((store.add(&author, &name, time, &source)?, store.latest(Some(&author))?));
    let (record, latest) = with_store(&app, add).await?;
    let full = || Code::TooLarge.because("This class has no room for more hand-ins. Tell the host.");
    let hand_in = ListedHandIn::new(record.ok_or_else(full)?, &assignment);
    let grade = grade_of(&app, Some(&player), &Portfolio(latest), course).await.ok();
    Ok((StatusCode::CREATED, Json(HandInReceipt { hand_in, grade })))
}

/// Reads an upload, and refuses one that is empty. That is a slip, and must not take the place of earlier work.
fn checked_script(course: Course, upload: &Upload) -> Result<Script> {
    let script = Script::new(course.to_string(), None, upload.script()?.value);
    if script.source.trim().is_empty() {
        return Err(Code::BadScript.because("There is no code to hand in."));
    }
    script.check().map(|()| script)
}

/// The query that says whose hand-ins are meant.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct StudentQuery {
    /// A name from the gradebook. A player needs none.
    #[param(example = "Anna")]
    student: Option<String>,
}

impl StudentQuery {
    /// Finds the student among those whom the caller may see.
    async fn find(self, app: &App, identity: &Identity) -> Result<Student> {
        let name = self.student.map(|name| names::tidy(&name));
        if name.is_none() && identity.role == Role::Host {
            return Err(Code::BadRequest.because("Say whose, as in ?student=Anna."));
        }
        let is_meant = |student: &Student| name.as_ref().is_none_or(|name| names::are_alike(name, &student.name));
        let unknown = || {
            Code::NotFound.because(format!("Your gradebook has no {}.", quoted(name.as_deref().unwrap_or_default())))
        };
        students(app, identity).await?.into_iter().find(is_meant).ok_or_else(unknown)
    }
}

/// Lists a student's hand-ins, to them and the host
#[utoipa::path(get, path = "/api/hand-ins", tag = "grading", operation_id = "list_hand_ins", params(StudentQuery),
    responses((status = OK, description = "Newest first", body = [ListedHandIn])))]
pub async fn list(
    State(app): State<App>,
    identity: Identity,
    InQuery(query): InQuery<StudentQuery>,
) -> Result<Json<Vec<ListedHandIn>>> {
    let (student, assignment) = (query.find(&app, &identity).await?, assignment_of(&app).await?);
    let records = with_store(&app, move |store| store.list(&student.player)).await?;
    Ok(Json(records.into_iter().map(|record| ListedHandIn::new(record, &assignment)).collect()))
}

/// Erases a removed player's hand-ins for good
#[utoipa::path(delete, path = "/api/hand-ins", tag = "grading", operation_id = "erase_hand_ins", params(StudentQuery),
    responses((status = NO_CONTENT, description = "They are gone")))]
pub async fn erase(
    State(app): State<App>,
    identity: Identity,
    InQuery(query): InQuery<StudentQuery>,
) -> Result<StatusCode> {
    let Student { player, name, is_removed } = query.find(&app, &identity).await?;
    if !is_removed {
        return Err(Code::Forbidden.because(format!("{name} is still in this class. Remove the player first.")));
    }
    app.known_grades.forget(&player);
    with_store(&app, move |store| store.erase(&player)).await.map(|()| StatusCode::NO_CONTENT)
}

/// The path parameter that names a hand-in.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct HandInPath {
    #[param(example = 1)]
    id: u64,
}

/// Shows a hand-in's source, to its author and the host
#[utoipa::path(get, path = "/api/hand-ins/{id}", tag = "grading", operation_id = "hand_in_source", params(HandInPath),
    responses((status = OK, description = "The source, as it was sent", body = str)))]
pub async fn source(
    State(app): State<App>,
    identity: Identity,
    InPath(HandInPath { id }): InPath<HandInPath>,
    _: InQuery<Nothing>,
) -> Result<String> {
    let found = with_store(&app, move |store| store.get(id)).await?;
    let readable = found.filter(|found| may_read(&identity, Some(&found.record.player)));
    readable
        .map(|found| found.source.to_string())
        .ok_or_else(|| Code::NotFound.because(format!("You have no hand-in {id}.")))
}

/// Saves everyone's latest hand-ins, in a folder for each student
#[utoipa::path(get, path = "/api/hand-ins.zip", tag = "grading", operation_id = "all_hand_ins",
    responses((status = OK, description = "STUDENT/SPECIES.java or .js", body = Vec<u8>, content_type = "application/zip")))]
pub async fn all(State(app): State<App>, identity: Identity, _: InQuery<Nothing>) -> Result<Response> {
    let mut taken = names::Taken::default();
    let folder = |student: Student| (student.player, taken.take(&folder_for(&student.name)));
    let folders = BTreeMap::from_iter(students(&app, &identity).await?.into_iter().map(folder));
    let file = |HandedIn { record, source }| {
        let script = Script::new(record.species, None, source);
        Some((format!("{}/{}", folders.get(&record.player)?, script.file_name()), script.source))
    };
    let latest = with_store(&app, |store| store.latest(None)).await?;
    zipped("hand-ins.zip", latest.into_iter().filter_map(file).collect()).await
}
