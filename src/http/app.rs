//! What every request can reach: its class's worlds, jobs and keys, and the server's limits.

use std::ops::Deref;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use super::middleware::rates::Rates;
use super::state::ServerState;
use crate::access::{Address, Keys, Returns};
use crate::class_id::ClassId;
use crate::grading::KnownGrades;
use crate::lab::RuleFolder;
use crate::lab::jobs::{JobQueue, Jobs};
use crate::live::{COURSE_WORLDS, FIRST_WORLDS, Registry, WorldResources};
use crate::store::{self, ClassRecord, DraftStore, Folder, HandInStore};

/// What all of a server's classes share.
pub struct Shared {
    pub state: Arc<ServerState>,
    pub address: Address,
    /// The first class's keys, among which is the host's. `None` if every request is the host's.
    pub first_keys: Option<Arc<Keys>>,
    pub worlds: Arc<WorldResources>,
    pub jobs: JobQueue,
    pub rules: RuleFolder,
}

/// A shared handle to the [`AppState`], which axum gives to every handler.
#[derive(Clone)]
pub struct App(Arc<AppState>);

/// One class, on the server that owns the worlds. It adds to the [`ServerState`], which a relay has too.
///
/// A handler gets only the class that its request names, so nothing of one class can show in another.
pub struct AppState {
    pub(super) state: Arc<ServerState>,
    pub(super) class: ClassId,
    record: Mutex<ClassRecord>,
    /// A token that ends the class's worlds and jobs. It is cancelled when the class is deleted, or the server stops.
    pub(super) ended: CancellationToken,
    pub(super) worlds: Arc<Registry>,
    pub(super) jobs: Jobs,
    pub(super) hand_ins: HandInStore,
    pub(super) drafts: DraftStore,
    pub(super) known_grades: KnownGrades,
    pub(super) address: Address,
    /// The keys, or `None` if every request is the host's.
    pub(super) keys: Option<Arc<Keys>>,
    pub(super) returns: Mutex<Returns>,
    pub(super) rates: Rates,
    pub(super) rules: RuleFolder,
}

impl App {
    /// Starts a class from its folder, or with none, a new one in memory.
    pub(super) fn open(
        shared: &Shared,
        class: ClassId,
        record: ClassRecord,
        folder: Option<Folder>,
    ) -> store::Result<Self> {
        let (data, ended) = (folder.as_ref().map(|folder| folder.root.clone()), shared.state.stop.child_token());
        // If a part fails to open, those before it must not run on.
        let on_failure = ended.clone().drop_guard();
        let keys = match &shared.first_keys {
            Some(first) if class != ClassId::FIRST => {
                Some(Arc::new(first.open_later(data.as_deref()).map_err(store::Error::Damaged)?))
            }
            first => first.clone(),
        };
        let presets = if class == ClassId::FIRST { FIRST_WORLDS } else { COURSE_WORLDS };
        let app = Self(Arc::new(AppState {
            state: shared.state.clone(),
            class,
            record: Mutex::new(record.clone()),
            worlds: Arc::new(Registry::open(folder, presets, shared.worlds.clone(), ended.clone())?),
            jobs: Jobs::open(data.as_deref(), shared.jobs.clone(), ended.clone()),
            hand_ins: HandInStore::new(data.as_deref()),
            drafts: DraftStore::new(data.as_deref()),
            known_grades: KnownGrades::default(),
            ended,
            address: shared.address.clone(),
            keys,
            returns: Mutex::default(),
            rates: Rates::new(),
            rules: shared.rules.clone(),
        }));
        app.set_record(record);
        on_failure.disarm();
        Ok(app)
    }
}

impl AppState {
    /// Returns the class's name, and whether it is archived.
    pub(super) fn record(&self) -> ClassRecord {
        self.record.lock().clone()
    }

    /// Takes on a record that has been stored. The guests of an archived class are shut out.
    pub(super) fn set_record(&self, record: ClassRecord) {
        if let Some(keys) = &self.keys {
            keys.admit_guests(!record.archived);
        }
        *self.record.lock() = record;
    }

    /// Returns the path that goes in front of the class's routes, as callers see it.
    pub(super) fn root(&self) -> String {
        format!("{}{}", self.address.root(), self.class.path())
    }
}

impl Deref for AppState {
    type Target = ServerState;

    fn deref(&self) -> &ServerState {
        &self.state
    }
}

impl Deref for App {
    type Target = AppState;

    fn deref(&self) -> &AppState {
        &self.0
    }
}
