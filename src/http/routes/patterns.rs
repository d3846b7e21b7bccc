//! The library of patterns, and a look at a file before it is loaded.

use axum::Json;
use serde::Serialize;
use utoipa::ToSchema;

use crate::formats::grid::{self, GridFile};
use crate::formats::kind::FileKind;
use crate::formats::preset;
use crate::http::blocking;
use crate::http::extract::{InQuery, Nothing, Upload};
use crate::http::middleware::guard::Author;
use crate::limits::{FileLimits, LIMITS};
use crate::refusal::Result;
use crate::sim::Grid;

/// What a file holds: its kind, and a pattern's rule and cells.
#[derive(Serialize, ToSchema)]
pub struct Preview {
    /// The pattern's name in the library.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    name: Option<String>,
    #[schema(inline)]
    kind: FileKind,
    /// The rule of a pattern that names one.
    #[schema(required)]
    rule: Option<String>,
    /// The cells of a grid or a pattern with at most 50,000 live ones that could be stamped, each as [x, y, value].
    #[schema(required)]
    cells: Option<Vec<(u32, u32, u8)>>,
}

impl Preview {
    fn of(file: &[u8], room: FileLimits) -> Result<Self> {
        let kind = FileKind::likeliest(file, room.bytes)?;
        // Reading a study as a grid refuses it, and says what it is for.
        if !matches!(kind, FileKind::Grid | FileKind::Pattern | FileKind::Study) {
            return Ok(Self { name: None, kind, rule: None, cells: None });
        }
        let most = LIMITS.previewed_cells;
        let (grid, rule) = match grid::read_within(file, room)?.value {
            GridFile::Grid(grid) => (Some(grid), None),
            GridFile::Pattern(pattern) => {
                ((pattern.population() <= most as u128).then(|| pattern.grid().ok()).flatten(), pattern.shown_rule()?)
            }
        };
        let list = |grid: Grid| Vec::from_iter(grid.filled().take(most + 1).map(|(at, value)| (at.x, at.y, value)));
        Ok(Self { name: None, kind, rule, cells: grid.map(list).filter(|cells| cells.len() <= most) })
    }
}

/// Lists the classic patterns
#[utoipa::path(get, path = "/api/patterns", tag = "files", operation_id = "list_patterns",
    responses((status = OK, description = "The patterns", body = [Preview])))]
pub async fn list(_: InQuery<Nothing>) -> Result<Json<Vec<Preview>>> {
    let preview =
        |(name, file): (String, Vec<u8>)| Ok(Preview { name: Some(name), ..Preview::of(&file, LIMITS.any_file)? });
    preset::patterns().map(preview).collect::<Result<_>>().map(Json)
}

/// Says what kind of file this is, and which cells it has. Changes nothing
#[utoipa::path(post, path = "/api/preview", tag = "files",
    request_body(content = String, content_type = "text/plain", example = "bo$2bo$3o!"),
    responses((status = OK, description = "What it is", body = Preview)))]
pub async fn preview(Author(origin): Author, _: InQuery<Nothing>, upload: Upload) -> Result<Json<Preview>> {
    let room = if origin.is_guest { LIMITS.guest_stamp } else { LIMITS.any_file };
    blocking(move || upload.check_line_ends().and_then(|()| Preview::of(&upload.bytes, room))).await.map(Json)
}
