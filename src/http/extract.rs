//! Extractors for the parts of a request. Each reads its part whole, or refuses with a cause.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Path, Query, Request};
use axum::http::header;
use axum::http::request::Parts;
use axum::response::{IntoResponseParts, ResponseParts};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use utoipa::IntoParams;

use super::{App, body};
use crate::formats::kind::FileKind;
use crate::formats::{Loaded, script, text};
use crate::limits::LIMITS;
use crate::live::WorldHandle;
use crate::refusal::{Code, Refusal, Result, quoted};
use crate::sim::{Extent, Position};

/// The path parameter that names a world.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct WorldPath {
    /// The world's name.
    #[param(example = "life")]
    pub name: String,
}

/// The values in the path.
pub struct InPath<T>(pub T);

impl<T: DeserializeOwned + Send> FromRequestParts<App> for InPath<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let path = Path::from_request_parts(parts, app).await;
        path.map(|Path(values)| Self(values)).map_err(|why| Code::BadRequest.because(why.body_text()))
    }
}

/// The values in the query.
pub struct InQuery<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<App> for InQuery<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self> {
        let query = Query::try_from_uri(&parts.uri);
        query.map(|Query(values)| Self(values)).map_err(|why| {
            let why = why.body_text().replace("Failed to deserialize query string", "The query cannot be used");
            Code::BadRequest.because(format!("{:.300}.", plainly(&why)))
        })
    }
}

/// Parses a view given as `x,y,width,height`, whose sides may be at most `longest`.
pub fn read_view(text: &str, longest: u64) -> Result<Extent> {
    let numbers: Option<Vec<i64>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    let Some(&[x, y, width, height]) = numbers.as_deref() else {
        return Err(Code::BadRequest.because(format!("view must be x,y,width,height, not {}.", quoted(text))));
    };
    Position { x, y }.check()?;
    let side = |side: i64| u64::try_from(side).ok().filter(|side| (1..=longest).contains(side));
    let view = side(width).zip(side(height)).map(|(width, height)| Extent { x, y, width, height });
    view.ok_or_else(|| Code::BadRequest.because(format!("A view's sides must be from 1 to {longest}.")))
}

/// The world that the path names.
pub struct NamedWorld(pub WorldHandle);

impl FromRequestParts<App> for NamedWorld {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let InPath(WorldPath { name }) = InPath::from_request_parts(parts, app).await?;
        app.worlds.get(&name).map(Self)
    }
}

/// The type of a body or a query that must be empty.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

/// A JSON object, whatever the `Content-Type` says. No body at all is an empty object.
pub struct Arguments<T>(pub T);

impl<T: DeserializeOwned> FromRequest<App> for Arguments<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        let body = read_json(request, app).await?;
        let text = match body.trim_ascii() {
            [] => b"{}",
            text @ [b'{', ..] => text,
            _ => return Err(Code::BadRequest.because("The body must be a JSON object, as in {\"name\": \"value\"}.")),
        };
        let mut reader = serde_json::Deserializer::from_slice(text);
        let arguments = serde_path_to_error::deserialize(&mut reader).map_err(|error| error.to_string());
        let arguments =
            arguments.and_then(|arguments| reader.end().map(|()| arguments).map_err(|error| error.to_string()));
        arguments
            .map(Self)
            .map_err(|why| Code::BadRequest.because(format!("The JSON body cannot be used: {:.300}.", plainly(&why))))
    }
}

/// Rewrites serde's error message without Rust's names for types.
fn plainly(message: &str) -> String {
    const WORDS: [(&str, &str); 6] = [
        ("expected u32", "expected a whole number from 0 up"),
        ("expected u64", "expected a whole number from 0 up"),
        ("expected f64", "expected a number"),
        ("a tuple of size 2", "a pair [x, y]"),
        ("a sequence", "a list"),
        ("there are no fields", "and this route takes none"),
    ];
    WORDS.iter().fold(message.to_owned(), |message, (rusty, plain)| message.replace(rusty, plain))
}

/// An uploaded file's own bytes. A route that takes one says what its query may hold.
pub struct Upload {
    pub bytes: Bytes,
    form_encoded: bool,
}

impl Upload {
    /// Refuses a file that has lost its line ends. `curl -d @file` strips them, which would turn a whole grid into one
    /// long row.
    pub fn check_line_ends(&self) -> Result<()> {
        let is_one_line = !self.bytes.is_empty() && memchr::memchr2(b'\r', b'\n', &self.bytes).is_none();
        // RLE without comments, a rule string and JSON need no line ends.
        let is_whole = |text: &str| match FileKind::of(text) {
            Some(FileKind::Pattern) => {
                !text.starts_with(['#', '!']) && text.contains(|symbol| "$!0123456789".contains(symbol))
            }
            kind => kind.is_some_and(|kind| kind != FileKind::Agents) || text.trim_start().starts_with(['[', '{']),
        };
        if self.form_encoded
            && is_one_line
            && !text::is_packed(&self.bytes)
            && !is_whole(&text::decode(&self.bytes)?.value)
        {
            return Err(no_line_end());
        }
        Ok(())
    }

    /// Reads the upload as a script. Refuses one that has lost its line ends, since its first comment would swallow the
    /// rest.
    pub fn script(&self) -> Result<Loaded<Arc<str>>> {
        let source = script::read(&self.bytes)?;
        let is_stripped = self.form_encoded && source.value.contains("//") && !source.value.contains('\n');
        if is_stripped { Err(no_line_end()) } else { Ok(source) }
    }
}

fn no_line_end() -> Refusal {
    let detail =
        "The body has no line end. Send a file with --data-binary @FILE, including the @. curl -d strips line ends.";
    Code::BadFile.because(detail).on_line(1)
}

impl FromRequest<App> for Upload {
    type Rejection = Refusal;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        let kind = request.headers().get(header::CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default();
        let form_encoded = kind.starts_with("application/x-www-form-urlencoded");
        let is_multipart = kind.starts_with("multipart/");
        let bytes = body::read(request.into_body(), LIMITS.file_bytes, &app.transfers).await?;
        if is_multipart && bytes.starts_with(b"--") {
            return Err(
                Code::BadFile.because("This is a form. Send the file's own bytes, as with curl --data-binary @FILE.")
            );
        }
        Ok(Self { bytes, form_encoded })
    }
}

async fn read_json(request: Request, app: &App) -> Result<Bytes> {
    // `step?ticks=9` must not quietly take one step.
    if let Some(query) = request.uri().query().filter(|query| !query.is_empty()) {
        return Err(Code::BadRequest.because(format!("This route takes a body and no query, not {}.", quoted(query))));
    }
    body::read(request.into_body(), LIMITS.json_bytes, &app.transfers).await
}

/// The header that says which tick an answer shows.
pub struct Tick(pub u64);

impl IntoResponseParts for Tick {
    type Error = std::convert::Infallible;

    fn into_response_parts(self, mut parts: ResponseParts) -> std::result::Result<ResponseParts, Self::Error> {
        parts.headers_mut().insert("biotope-tick", self.0.into());
        Ok(parts)
    }
}
