//! Where other people find a server.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use axum::http::Uri;
use serde::{Deserialize, Serialize};

use super::lan_addresses;
use crate::class_id::ClassId;

/// The address in front of a proxy, such as `https://example.org/biotope`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PublicUrl {
    /// The scheme, host and port, as a browser spells them in `Origin`.
    pub origin: String,
    /// The path, which is empty or has a slash in front and none behind.
    pub path: String,
}

impl std::str::FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const ADVICE: &str = "write the address that people will open, as in https://example.org/biotope/";
        let uri: Uri =
            text.parse().ok().filter(|_| text.is_ascii() && !text.contains(['?', '#', '@'])).ok_or(ADVICE)?;
        let (scheme, usual_port) = match uri.scheme_str() {
            Some("http") => ("http", 80),
            Some("https") => ("https", 443),
            _ => return Err(ADVICE),
        };
        let host = uri.host().filter(|host| !host.is_empty()).ok_or(ADVICE)?.to_ascii_lowercase();
        let port = uri.port_u16().filter(|&port| port != usual_port).map(|port| format!(":{port}")).unwrap_or_default();
        Ok(Self { origin: format!("{scheme}://{host}{port}"), path: uri.path().trim_end_matches('/').to_owned() })
    }
}

/// Where a server listens, and its public URL if a proxy stands in front.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Address {
    pub listening: SocketAddr,
    pub public: Option<PublicUrl>,
}

impl Address {
    /// Returns the address that reaches the server without a proxy. It is looked up each time, since a laptop moves
    /// from one network to the next.
    pub fn direct(&self) -> SocketAddr {
        let lan = || lan_addresses().first().copied().unwrap_or(Ipv4Addr::LOCALHOST.into());
        SocketAddr::new(
            if self.listening.ip().is_unspecified() { lan() } else { self.listening.ip() },
            self.listening.port(),
        )
    }

    /// Returns the URL of a class's page, which ends in a slash.
    pub fn page(&self, class: ClassId) -> String {
        match &self.public {
            Some(PublicUrl { origin, path }) => format!("{origin}{path}{}/", class.path()),
            None => format!("http://{}{}/", self.direct(), class.path()),
        }
    }

    /// Returns the first class's page as this machine itself reaches it. Browsers trust a loopback address with
    /// downloads and the clipboard, and it stays the same on every network.
    pub fn own_page(&self) -> String {
        let loopback: IpAddr =
            if self.listening.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() };
        if self.public.is_none() && self.listening.ip().is_unspecified() {
            return format!("http://{}/", SocketAddr::new(loopback, self.listening.port()));
        }
        self.page(ClassId::FIRST)
    }

    /// Returns the path that goes in front of a route, as callers see it.
    pub fn root(&self) -> &str {
        self.public.as_ref().map_or("", |public| &public.path)
    }
}
