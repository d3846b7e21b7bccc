//! How fast a player may draw and upload, and how fast anyone may guess the join code.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::num::NonZero;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use parking_lot::Mutex;
use xxhash_rust::xxh3::xxh3_64;

use super::drawing::AddressQuota;
use crate::access::Identity;
use crate::http::App;
use crate::limits::{LIMITS, Rate};
use crate::refusal::{Code, Refusal, Result};

/// Idle callers are forgotten after this many requests.
const CLEANUP_INTERVAL: u32 = 4096;

/// The other end of a connection.
#[derive(Clone, Copy)]
pub struct Peer(pub SocketAddr);

/// The sender of a request, as the rate limits identify it.
pub struct Caller {
    /// A hash that tells callers at one address apart: of the player, or else of the name that each page sends. It is 0
    /// if there is neither.
    pub name: u64,
    pub address: IpAddr,
}

impl FromRequestParts<App> for Caller {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let &Peer(connection) = parts.extensions.get().ok_or_else(|| Code::Internal.because("The peer is unknown."))?;
        let player = parts.extensions.get::<Identity>().and_then(|identity| Some(identity.player.as_ref()?.as_bytes()));
        let name = player.or_else(|| Some(parts.headers.get("biotope-viewer")?.as_bytes()));
        // Only a proxy on this machine is believed, and only in what it added itself.
        let is_proxied = app.address.public.is_some() && connection.ip().to_canonical().is_loopback();
        let list = parts.headers.get_all("x-forwarded-for").iter().next_back().filter(|_| is_proxied);
        let forwarded = list.and_then(|list| list.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
        Ok(Self { name: name.map_or(0, xxh3_64), address: network_of(forwarded.unwrap_or(connection.ip())) })
    }
}

/// Returns the part of an address that limits count by. An IPv6 device picks the second half of its address freely, so
/// only the first half counts.
fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) if !address.is_loopback() => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

/// A class's limits on how fast guests may do things.
pub struct Rates {
    drawing_by_name: Buckets<(IpAddr, u64)>,
    drawing_by_address: Mutex<HashMap<IpAddr, AddressQuota>>,
    joins_from_one: Buckets<IpAddr>,
    joins_from_all: Buckets<()>,
    sign_ups: Buckets<IpAddr>,
    uploads: Buckets<String>,
    drafts: Buckets<String>,
}

impl Rates {
    pub fn new() -> Self {
        Self {
            drawing_by_name: Buckets::new(LIMITS.player_cells),
            drawing_by_address: Mutex::default(),
            joins_from_one: Buckets::new(LIMITS.joins_from_one),
            joins_from_all: Buckets::new(LIMITS.joins_from_all),
            sign_ups: Buckets::new(LIMITS.sign_ups),
            uploads: Buckets::new(LIMITS.uploads),
            drafts: Buckets::new(LIMITS.drafts),
        }
    }

    /// Counts the cells against the caller's name and address, or against neither.
    pub fn draw(&self, &Caller { name, address }: &Caller, cells: u32) -> Result<()> {
        let mut addresses = self.drawing_by_address.lock();
        let (now, cells) = (Instant::now(), cells.max(1));
        if !addresses.contains_key(&address) {
            addresses.retain(|_, allowance| !allowance.is_idle(now));
        }
        let shared = addresses.entry(address).or_insert_with(|| AddressQuota::new(now));
        let wait = shared.wait(name, cells, now);
        if !wait.is_zero() {
            let rate = LIMITS.address_cells.per_second;
            let limit = format!("The players at one address may place {rate} cells a second together.");
            return Err(Code::RateLimited.because(limit).retry_in(wait));
        }
        let (rate, least) = (LIMITS.player_cells.per_second, LIMITS.least_edit_cells);
        self.drawing_by_name.take(&(address, name), cells.max(least)).map_err(|wait| {
            let limit = format!("A player may place {rate} cells a second, and an edit counts as at least {least}.");
            let advice = " Those at one address share that, unless each sends a name of its own as Biotope-Viewer.";
            Code::RateLimited.because(limit + if name == 0 { advice } else { "" }).retry_in(wait)
        })?;
        shared.take(name, cells, now);
        Ok(())
    }

    /// Counts a new player against the caller's address, or refuses.
    pub fn sign_up(&self, caller: &Caller) -> Result<()> {
        let too_fast =
            |wait| Code::RateLimited.because("Too many players have joined from this address.").retry_in(wait);
        self.sign_ups.take(&caller.address, 1).map_err(too_fast)
    }

    /// Counts an upload or a check against the player, or refuses.
    pub fn upload(&self, player: &String) -> Result<()> {
        let limit = format!("A player may upload or check {} critter a second.", LIMITS.uploads.per_second);
        self.uploads.take(player, 1).map_err(|wait| Code::RateLimited.because(limit).retry_in(wait))
    }

    /// Counts a stored draft against the player, or refuses.
    pub fn draft(&self, player: &String) -> Result<()> {
        let limit = format!("A player may store {} drafts a second.", LIMITS.drafts.per_second);
        self.drafts.take(player, 1).map_err(|wait| Code::RateLimited.because(limit).retry_in(wait))
    }

    /// Counts a try at the join code against the caller's address and against everyone, or refuses.
    pub fn join(&self, caller: &Caller) -> Result<()> {
        let taken = self.joins_from_one.take(&caller.address, 1).and_then(|()| self.joins_from_all.take(&(), 1));
        taken.map_err(|wait| Code::RateLimited.because("Too many join codes have been tried.").retry_in(wait))
    }
}

/// A token bucket for each caller.
struct Buckets<K: Hash + Eq + Clone> {
    limiter: DefaultKeyedRateLimiter<K>,
    uses: AtomicU32,
}

impl<K: Hash + Eq + Clone> Buckets<K> {
    fn new(rate: Rate) -> Self {
        let quota = Quota::with_period(Duration::from_secs_f64(1.0 / rate.per_second)).expect("no rate is endless");
        let quota = quota.allow_burst(at_least_one(rate.at_once));
        Self { limiter: RateLimiter::keyed(quota), uses: AtomicU32::new(0) }
    }

    /// Takes tokens from the caller's bucket, or fails with the time until there are enough.
    fn take(&self, caller: &K, tokens: u32) -> std::result::Result<(), Duration> {
        if self.uses.fetch_add(1, Ordering::Relaxed).is_multiple_of(CLEANUP_INTERVAL) {
            self.limiter.retain_recent();
        }
        let taken = self.limiter.check_key_n(caller, at_least_one(tokens)).expect("no edit is larger than the burst");
        taken.map_err(|later| later.wait_time_from(self.limiter.clock().now()))
    }
}

fn at_least_one(number: u32) -> NonZero<u32> {
    NonZero::new(number).unwrap_or(NonZero::<u32>::MIN)
}
