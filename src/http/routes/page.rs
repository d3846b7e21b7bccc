//! The page and the manual, from `static/`, which is embedded in the binary.

use std::borrow::Cow;

use axum::Router;
use axum::handler::Handler;
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use headers::{CacheControl, ETag, HeaderMapExt, IfNoneMatch};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use rust_embed::Embed;
use tower_http::CompressionLevel;
use tower_http::compression::CompressionLayer;
use xxhash_rust::xxh3::xxh3_64;

use crate::http::{FRAMED_POLICY, problem};

/// The page of a public world. It has no controls and uses no key, so another site that frames it gains nothing.
const FRAMED_PAGE: &str = "watch.html";

#[derive(Embed)]
#[folder = "static"]
struct StaticFiles;

/// Returns the routes of the page and the manual, which answer whatever no other route does.
pub fn routes<State: Clone + Send + Sync + 'static>() -> Router<State> {
    let files = get(file.layer(CompressionLayer::new().quality(CompressionLevel::Best)));
    Router::new().route("/docs", get(Redirect::permanent("docs/"))).fallback_service(files.fallback(problem::no_route))
}

async fn file(uri: Uri, headers: HeaderMap) -> Response {
    let path = match uri.path() {
        "/" => "index.html",
        "/docs/" => "docs/index.md",
        path => path.trim_start_matches('/'),
    };
    let Some(file) = StaticFiles::get(path) else { return problem::no_route(uri).await.into_response() };
    let (kind, body) = match file.metadata.mimetype() {
        _ if path.ends_with(".md") => (
            "text/html; charset=utf-8".to_owned(),
            Cow::Owned(manual_page(&String::from_utf8_lossy(&file.data), "../").into()),
        ),
        // By its name alone, a `.ts` file would be taken for a video.
        _ if path.ends_with(".d.ts") => ("text/plain; charset=utf-8".to_owned(), file.data),
        kind if kind.starts_with("text/") => (format!("{kind}; charset=utf-8"), file.data),
        kind => (kind.to_owned(), file.data),
    };
    // Browsers ask each time, so a new binary never meets an old page.
    let tag: ETag = format!("W/\"{:x}\"", xxh3_64(&body)).parse().expect("it is a weak tag");
    let is_cached = headers.typed_get::<IfNoneMatch>().is_some_and(|held| !held.precondition_passes(&tag));
    let mut response = if is_cached {
        StatusCode::NOT_MODIFIED.into_response()
    } else {
        ([(header::CONTENT_TYPE, kind)], body).into_response()
    };
    if path == FRAMED_PAGE {
        response.headers_mut().insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(FRAMED_POLICY));
    }
    response.headers_mut().typed_insert(tag);
    response.headers_mut().typed_insert(CacheControl::new().with_no_cache());
    response
}

/// Turns Markdown into a page of the manual. `root` leads from that page's address to the server's.
///
/// The manual's pages keep their `.md` names, so their links work here and in the repository.
pub fn manual_page(markdown: &str, root: &str) -> String {
    let mut events: Vec<Event> = Parser::new_ext(markdown, Options::ENABLE_TABLES).collect();
    for start in 0..events.len() {
        if let Some(([Event::Start(Tag::Heading { id, .. })], rest)) = events[start..].split_first_chunk_mut() {
            *id = Some(anchor(rest).into());
        }
    }
    let mut content = String::new();
    pulldown_cmark::html::push_html(&mut content, events.into_iter());
    let title = markdown.lines().next().unwrap_or_default().trim_start_matches("# ");
    include_str!("manual.html").replace("{root}", root).replace("{title}", title).replace("{content}", &content)
}

/// Returns a heading's anchor: its words, joined by hyphens.
fn anchor(heading: &[Event]) -> String {
    let inside = heading.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let words = inside.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.to_lowercase().replace(' ', "-")),
        _ => None,
    });
    words.collect::<String>().replace(|symbol: char| !symbol.is_alphanumeric() && symbol != '-', "")
}
