//! A backup of the running server.

use std::fs::File;
use std::io::Read;
use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::stream;

use crate::access::{KEYS_FILE, KeysFile};
use crate::http::extract::{InQuery, Nothing};
use crate::http::{App, Classes, blocking};
use crate::live::Playback;
use crate::refusal::{Code, Refusal, Result};
use crate::store::Backup;

/// How much of the file is in memory at a time.
const PIECE_BYTES: u64 = 256 << 10;

/// Saves all that the data folder holds, with every class and its keys, while the worlds run on
#[utoipa::path(get, path = "/api/backup.zip", tag = "history",
    responses((status = OK, description = "A data folder", body = Vec<u8>, content_type = "application/zip")))]
pub async fn backup(Extension(classes): Extension<Arc<Classes>>, _: InQuery<Nothing>) -> Result<Response> {
    let file = write(&classes).await?;
    let headers = [
        (header::CONTENT_TYPE, "application/zip".to_owned()),
        (header::CONTENT_DISPOSITION, "attachment; filename=biotope-backup.zip".to_owned()),
        (header::CONTENT_LENGTH, file.metadata().map_err(failed)?.len().to_string()),
    ];
    Ok((headers, Body::from_stream(stream::try_unfold(file, |file| blocking(move || next_piece(file)))))
        .into_response())
}

/// Writes the backup to a temporary file.
async fn write(classes: &Classes) -> Result<File> {
    let last_id = classes.last_id.lock().await;
    let mut backup = Backup::new().map_err(failed)?;
    backup.add_last_class_id(*last_id).map_err(failed)?;
    for app in classes.list() {
        backup = add_class(backup, &app).await?;
    }
    blocking(move || backup.finish().map_err(failed)).await
}

/// Adds a class. The worlds come before the trash, so that what one of them loses meanwhile is in both.
async fn add_class(mut backup: Backup, app: &App) -> Result<Backup> {
    let _moving = app.worlds.moving.lock().await;
    backup.begin_class(app.class).map_err(failed)?;
    for (number, name, world) in app.worlds.all() {
        let (_, archive) = world.query(|timeline| Ok(timeline.archive())).await?;
        let playback = world.latest_summary().playback();
        // It may have begun to play since it was copied, and one that stands in its past must not.
        let play = Playback { running: playback.running && !archive.has_future(), ..playback }.into();
        backup =
            blocking(move || backup.add_world(number, &name, &archive, play).map(|()| backup).map_err(failed)).await?;
    }
    let app = app.clone();
    let finish = move || {
        app.worlds.trash.back_up(&mut backup).map_err(failed)?;
        app.jobs.back_up(&mut backup)?;
        app.hand_ins.back_up(&mut backup).map_err(failed)?;
        app.drafts.back_up(&mut backup).map_err(failed)?;
        if let Some(keys) = kept_keys(&app)? {
            backup.add(KEYS_FILE, &*serde_json::to_vec_pretty(&keys).map_err(failed)?).map_err(failed)?;
        }
        app.record().back_up(&mut backup).map_err(failed)?;
        Ok(backup)
    };
    blocking(finish).await
}

/// Returns the keys to back up. A folder that was once shared has keys, even while the server runs without them.
fn kept_keys(app: &App) -> Result<Option<KeysFile>> {
    match (&app.keys, &app.worlds.folder) {
        (Some(keys), _) => Ok(Some(keys.to_file())),
        (None, Some(folder)) => KeysFile::read(&folder.root).map_err(failed),
        (None, None) => Ok(None),
    }
}

fn next_piece(file: File) -> Result<Option<(Vec<u8>, File)>> {
    let mut piece = Vec::new();
    (&file).take(PIECE_BYTES).read_to_end(&mut piece).map_err(failed)?;
    Ok((!piece.is_empty()).then_some((piece, file)))
}

fn failed(why: impl std::fmt::Display) -> Refusal {
    Code::StorageFailed.because(format!("The backup cannot be made: {why}. It needs room in the temporary folder."))
}
