//! The one place where permission is checked.
//!
//! The server listens on loopback, where every request is the host's. What is left to keep out is
//! other people's web pages, which the host's own browser would send here.

use std::net::IpAddr;

use axum::extract::{FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, header};
use axum::middleware::Next;
use axum::response::Response;

use super::App;
use crate::refusal::{Code, Refusal, Result};
use crate::timeline::Origin;

/// Who is asking, for the edit log.
pub struct Author(pub Origin);

impl FromRequestParts<App> for Author {
    type Rejection = Refusal;

    async fn from_request_parts(_: &mut Parts, _: &App) -> Result<Self> {
        Ok(Self(Origin { author: "host".to_owned(), stroke: None }))
    }
}

pub async fn own_site_only(request: Request, next: Next) -> Result<Response> {
    let headers = request.headers();
    check_host(headers)?;
    check_not_forwarded(headers)?;
    // Browsers hide other sites' answers by themselves, but not what comes through a socket.
    if !request.method().is_safe() || headers.contains_key(header::UPGRADE) {
        check_origin(headers)?;
    }
    Ok(next.run(request).await)
}

/// Another site can point its own name at this machine, and then counts as the same origin.
fn check_host(headers: &HeaderMap) -> Result<()> {
    let is_local = |host: &HeaderValue| {
        Authority::try_from(host.as_bytes()).is_ok_and(|authority| {
            let name = authority.host();
            name.eq_ignore_ascii_case("localhost") || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        })
    };
    if headers.get_all(header::HOST).iter().all(is_local) {
        return Ok(());
    }
    Err(Code::Forbidden
        .because("This server answers only under localhost or an IP address. Open it under one of those."))
}

fn check_not_forwarded(headers: &HeaderMap) -> Result<()> {
    if headers.keys().any(|name| name == header::FORWARDED || name.as_str().starts_with("x-forwarded-")) {
        return Err(Code::Forbidden.because(
            "This request came through a proxy, which would open the server to anyone. \
             That takes keys and --public-url, which this version does not have. Connect directly.",
        ));
    }
    Ok(())
}

fn check_origin(headers: &HeaderMap) -> Result<()> {
    let host = headers.get(header::HOST).map(HeaderValue::as_bytes);
    let is_own = |origin: &HeaderValue| {
        origin
            .as_bytes()
            .strip_prefix(b"http://")
            .zip(host)
            .is_some_and(|(origin, host)| origin.eq_ignore_ascii_case(host))
    };
    if headers.get_all(header::ORIGIN).iter().all(is_own) {
        return Ok(());
    }
    Err(Code::Forbidden
        .because("A page from another site may not change or watch these worlds. Use this server's own page."))
}
