//! A server's classes: opening, making, changing and deleting them, and passing each request to its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Extension;
use axum::Router;
use axum::extract::{Request, State};
use axum::middleware::{from_fn, map_response};
use axum::response::{IntoResponse, Response};
use hyper::service::Service;
use hyper_util::service::TowerToHyperService;
use parking_lot::RwLock;
use tokio::net::TcpListener;

use super::app::Shared;
use super::middleware::class_path::take_class;
use super::{App, add_usual_headers, blocking, class_router, server};
use crate::class_id::ClassId;
use crate::limits::LIMITS;
use crate::live::{COURSE_WORLDS, Control, WorldRequest, cannot_store};
use crate::names;
use crate::refusal::{Code, Refusal, Result};
use crate::store::{self, ClassFolders, ClassRecord, Folder};

/// All of a server's classes. Each is an [`App`] with routes of its own.
pub struct Classes {
    pub(super) shared: Shared,
    all: RwLock<BTreeMap<ClassId, (App, Router)>>,
    /// The number of the newest class. Its lock is held for a whole change to any class, and for a whole backup.
    pub(super) last_id: tokio::sync::Mutex<ClassId>,
    /// Where the classes are stored, or `None` if they are kept in memory only.
    folders: Option<ClassFolders>,
}

impl Classes {
    /// Starts the classes of a data folder. A later one that cannot be opened is reported, and the others still start.
    pub fn open(shared: Shared, data: Option<Folder>) -> store::Result<Arc<Self>> {
        let folders = data.as_ref().map(|data| ClassFolders::new(&data.root));
        let last_id = folders.as_ref().map_or(ClassId::FIRST, ClassFolders::last_id).into();
        let classes = Self { shared, all: RwLock::default(), last_id, folders };
        let Some(folders) = &classes.folders else {
            classes.start(ClassId::FIRST, ClassRecord::unnamed(ClassId::FIRST), None)?;
            return Ok(Arc::new(classes));
        };
        classes.start(ClassId::FIRST, folders.read(ClassId::FIRST), data)?;
        folders.remove_deleted();
        for id in folders.later_ids() {
            let path = folders.path(id);
            if let Err(why) = Folder::open(&path).and_then(|folder| classes.start(id, folders.read(id), Some(folder))) {
                tracing::error!(class = id.0, "not opened, and left at {}: {why}", path.display());
            }
        }
        Ok(Arc::new(classes))
    }

    fn start(&self, id: ClassId, record: ClassRecord, folder: Option<Folder>) -> store::Result<App> {
        let app = App::open(&self.shared, id, record, folder)?;
        let routes = class_router(app.clone());
        self.all.write().insert(id, (app.clone(), routes));
        Ok(app)
    }

    /// Returns the classes, oldest first.
    pub(super) fn list(&self) -> Vec<App> {
        self.all.read().values().map(|(app, _)| app.clone()).collect()
    }

    pub(super) fn get(&self, id: ClassId) -> Result<App> {
        self.all.read().get(&id).map(|(app, _)| app.clone()).ok_or_else(|| no_class(id))
    }

    pub(super) fn first(&self) -> App {
        self.get(ClassId::FIRST).expect("the first class cannot be deleted")
    }

    /// Makes a class with new keys, no players, and fresh course worlds. The future must be run to its end.
    pub(super) async fn create(self: Arc<Self>, name: String) -> Result<App> {
        let mut last_id = self.last_id.lock().await;
        let record = ClassRecord::new(self.free_name(&name, None)?);
        if self.list().len() >= LIMITS.classes {
            let most = LIMITS.classes;
            let detail = format!("This server holds at most {most} classes, archived ones included. Delete one.");
            return Err(Code::TooLarge.because(detail));
        }
        self.shared.worlds.check_room_for(COURSE_WORLDS.len())?;
        last_id.0 += 1;
        let (id, classes) = (*last_id, self.clone());
        let app = blocking(move || classes.store_and_start(id, record).map_err(|why| cannot_store(&why))).await?;
        tracing::info!(class = id.0, "a class was created");
        Ok(app)
    }

    fn store_and_start(&self, id: ClassId, record: ClassRecord) -> store::Result<App> {
        let Some(folders) = &self.folders else { return self.start(id, record, None) };
        let folder = folders.create(id, &record).and_then(|()| Folder::open(&folders.path(id)));
        folder.and_then(|folder| self.start(id, record, Some(folder))).inspect_err(|_| drop(folders.delete(id)))
    }

    /// Returns the name in its one spelling, or refuses if it is no name, or that of a class other than `own`.
    fn free_name(&self, typed: &str, own: Option<ClassId>) -> Result<String> {
        let name = names::tidy(typed);
        names::check(&name)?;
        if self.list().iter().any(|app| Some(app.class) != own && names::are_alike(&app.record().name, &name)) {
            return Err(
                Code::NameTaken.because(format!("There is a class called {name} already. Choose another name."))
            );
        }
        Ok(name)
    }

    /// Renames, archives or restores a class. What is `None` stays as it is. The future must be run to its end.
    pub(super) async fn change(
        self: Arc<Self>,
        id: ClassId,
        name: Option<String>,
        archived: Option<bool>,
    ) -> Result<App> {
        let _changing = self.last_id.lock().await;
        let app = self.get(id)?;
        let mut record = app.record();
        record.name = name.map_or(Ok(record.name), |name| self.free_name(&name, Some(id)))?;
        record.archived = archived.unwrap_or(record.archived);
        let (classes, stored) = (self.clone(), record.clone());
        let store = move || classes.folders.iter().try_for_each(|folders| folders.write(id, &stored));
        blocking(move || store().map_err(|why| cannot_store(&why))).await?;
        app.set_record(record);
        if archived == Some(true) {
            close_worlds(&app).await;
        }
        Ok(app)
    }

    /// Removes an archived class for good. The future must be run to its end.
    pub(super) async fn delete(self: Arc<Self>, id: ClassId) -> Result<()> {
        let _changing = self.last_id.lock().await;
        let app = self.get(id)?;
        check_deletable(&app)?;
        self.all.write().remove(&id);
        app.jobs.cancel_all();
        app.ended.cancel();
        app.worlds.discard().await;
        // This closes the class's files, without which Windows would not remove them.
        drop(app);
        let classes = self.clone();
        let failed = |why| {
            Code::StorageFailed
                .because(format!("The class's folder cannot be removed ({why}), so it is back at the next start."))
        };
        blocking(move || classes.folders.iter().try_for_each(|folders| folders.delete(id)).map_err(failed)).await?;
        tracing::info!(class = id.0, "a class was deleted");
        Ok(())
    }

    /// Returns the routes of the whole server.
    pub(super) fn router(self: &Arc<Self>) -> Router {
        let routes = Router::new().fallback(pass_to_class).layer(from_fn(take_class));
        routes.layer(map_response(add_usual_headers)).with_state(self.clone())
    }

    /// Serves requests until the server is told to stop.
    pub async fn serve(self: &Arc<Self>, listener: TcpListener) {
        server::serve(listener, self.router(), self.shared.state.clone()).await;
    }

    /// Waits for the server's end, and says how many worlds could not be stored. The worlds get all the time that they
    /// need, and connections only a little.
    pub async fn closed(&self) -> usize {
        let mut unsaved = 0;
        for app in self.list() {
            unsaved += app.worlds.closed().await;
        }
        self.shared.state.closed().await;
        unsaved
    }
}

/// Passes a request to its class's routes, and attaches the [`Classes`] for the few that are about all of them.
///
/// A class that does not exist gets the first one's routes, where the guard refuses every key. So its old links still
/// open the page that asks for a new code, and guests cannot tell which classes there are.
async fn pass_to_class(
    State(classes): State<Arc<Classes>>,
    Extension(id): Extension<ClassId>,
    mut request: Request,
) -> Response {
    let routes = {
        let all = classes.all.read();
        let (_, routes) = all.get(&id).unwrap_or_else(|| &all[&ClassId::FIRST]);
        routes.clone()
    };
    request.extensions_mut().insert(classes);
    TowerToHyperService::new(routes).call(request).await.into_response()
}

pub(super) fn no_class(id: ClassId) -> Refusal {
    Code::NotFound.because(format!("There is no class {id}. /api/classes lists them."))
}

fn check_deletable(app: &App) -> Result<()> {
    if app.class == ClassId::FIRST {
        return Err(Code::Forbidden.because("The first class can be archived, but not deleted."));
    }
    if !app.record().archived {
        return Err(Code::Forbidden.because("Deleting a class cannot be undone, so it must be archived first."));
    }
    Ok(())
}

/// Pauses a class's worlds, so that they stay as the class left them, and shuts the public out of them.
async fn close_worlds(app: &App) {
    for (.., world) in app.worlds.all() {
        // A world that was deleted meanwhile needs no pause.
        let _ = world.request(WorldRequest::Control(Control { public: Some(false), ..Control::PAUSE })).await;
    }
}
