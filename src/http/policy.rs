//! What the table in `routes/mod.rs` says of each route. The guard and the queues act on it.

use std::collections::HashMap;

use axum::extract::{MatchedPath, Request};
use axum::http::Method;

use crate::access::Role;

/// Who may use a route, and where a guest's request waits for its turn.
#[derive(Clone, Copy)]
pub struct Policy {
    pub access: Access,
    pub queue: Queue,
}

/// Who may use a route on a server with keys. The host may use all.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// No key is needed.
    Anyone,
    /// No key is needed, but the world that the path names must be public.
    Public,
    Viewer,
    Player,
    /// A player with a personal key. Only the world knows whose species is whose: see `live/actor/guests.rs`.
    PersonalKey,
    /// The player whose practice world the path names.
    Owner,
    Host,
}

/// The kind of work that a request is. See `middleware/queues.rs`.
#[derive(Clone, Copy)]
pub enum Queue {
    /// The work is cheap, or has a limit of its own.
    Free,
    /// The work is cheap unless the world is large, where a hash or a search for one agent takes a while.
    Look,
    /// The work replays ticks.
    Replay,
    /// The work reads or writes a whole world.
    File,
}

impl Access {
    /// Returns the least role whose shared key opens the route, or `None` where no key is needed.
    pub fn least_role(self) -> Option<Role> {
        match self {
            Self::Anyone | Self::Public => None,
            Self::Viewer => Some(Role::Viewer),
            Self::Player => Some(Role::Player),
            Self::PersonalKey | Self::Owner | Self::Host => Some(Role::Host),
        }
    }
}

/// The policies by path and method.
#[derive(Default)]
pub struct Policies(HashMap<String, HashMap<Method, Policy>>);

impl Policies {
    pub fn insert(&mut self, method: Method, path: &str, policy: Policy) {
        self.0.entry(path.to_owned()).or_default().insert(method, policy);
    }

    /// Returns a request's policy. What matches no route is a file of the page or the manual, and is open. What the
    /// table lacks is the host's.
    pub fn of(&self, request: &Request) -> Policy {
        let unlisted = |access| Policy { access, queue: Queue::Free };
        let Some(path) = request.extensions().get::<MatchedPath>() else { return unlisted(Access::Anyone) };
        let method = if request.method() == Method::HEAD { &Method::GET } else { request.method() };
        self.0.get(path.as_str()).and_then(|methods| methods.get(method)).copied().unwrap_or(unlisted(Access::Host))
    }
}
