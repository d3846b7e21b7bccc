//! The page and the manual, from `static/`, which is embedded in the binary.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Write;
use std::sync::{Mutex, PoisonError};

use axum::Router;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use bytes::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use rust_embed::Embed;
use xxhash_rust::xxh3::xxh3_64;

use super::problem;

#[derive(Embed)]
#[folder = "static"]
struct Files;

pub fn routes<State: Clone + Send + Sync + 'static>() -> Router<State> {
    Router::new().route("/docs", get(Redirect::permanent("docs/")))
}

pub async fn file(uri: Uri, headers: HeaderMap) -> Response {
    let path = match uri.path() {
        "/" => "index.html",
        "/docs/" => "docs/index.md",
        path => path.trim_start_matches('/'),
    };
    let Some(file) = Files::get(path) else { return problem::no_route(uri).await.into_response() };
    let (kind, body) = match file.metadata.mimetype() {
        _ if path.ends_with(".md") => {
            ("text/html; charset=utf-8".to_owned(), Cow::Owned(manual_page(&file.data).into()))
        }
        kind if kind.starts_with("text/") => (format!("{kind}; charset=utf-8"), file.data),
        kind => (kind.to_owned(), file.data),
    };
    // Browsers ask each time, so a new binary never meets an old page.
    let hash = xxh3_64(&body);
    let tag = format!("W/\"{hash:x}\"");
    let is_cached = headers.get(header::IF_NONE_MATCH).is_some_and(|held| held == &tag);
    let caching = [(header::ETAG, tag), (header::CACHE_CONTROL, "no-cache".to_owned())];
    if is_cached {
        return (StatusCode::NOT_MODIFIED, caching).into_response();
    }
    let takes_gzip = headers
        .get(header::ACCEPT_ENCODING)
        .and_then(|list| list.to_str().ok())
        .is_some_and(|list| list.contains("gzip"));
    let is_text = kind.starts_with("text/") || kind.contains("svg");
    let about = [(header::CONTENT_TYPE, kind), (header::VARY, header::ACCEPT_ENCODING.to_string())];
    if takes_gzip && is_text {
        return (caching, about, [(header::CONTENT_ENCODING, "gzip")], packed(hash, &body)).into_response();
    }
    (caching, about, body).into_response()
}

/// Each file is packed once.
fn packed(hash: u64, file: &[u8]) -> Bytes {
    static PACKED: Mutex<BTreeMap<u64, Bytes>> = Mutex::new(BTreeMap::new());
    let pack = || {
        let mut packer = GzEncoder::new(Vec::new(), Compression::best());
        packer.write_all(file).and_then(|()| packer.finish()).expect("memory can be written to").into()
    };
    PACKED.lock().unwrap_or_else(PoisonError::into_inner).entry(hash).or_insert_with(pack).clone()
}

/// The manual's pages keep their `.md` names, so their links work here and in the repository.
fn manual_page(markdown: &[u8]) -> String {
    let markdown = String::from_utf8_lossy(markdown);
    let mut events: Vec<Event> = Parser::new_ext(&markdown, Options::ENABLE_TABLES).collect();
    for start in 0..events.len() {
        if let Some(([Event::Start(Tag::Heading { id, .. })], rest)) = events[start..].split_first_chunk_mut() {
            *id = Some(anchor(rest).into());
        }
    }
    let mut content = String::new();
    pulldown_cmark::html::push_html(&mut content, events.into_iter());
    let title = markdown.lines().next().unwrap_or_default().trim_start_matches("# ");
    include_str!("manual.html").replace("{title}", title).replace("{content}", &content)
}

/// A heading's words, joined by hyphens.
fn anchor(heading: &[Event]) -> String {
    let inside = heading.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let words = inside.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.to_lowercase().replace(' ', "-")),
        _ => None,
    });
    words.collect::<String>().replace(|symbol: char| !symbol.is_alphanumeric() && symbol != '-', "")
}
