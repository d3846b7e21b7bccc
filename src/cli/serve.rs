//! `biotope serve`

use std::io::{self, IsTerminal};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use clap::builder::BoolishValueParser;
use clap::error::ErrorKind;
use clap::value_parser;
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::{Handle, Runtime};
use tokio_util::sync::CancellationToken;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::{files, keys, process};
use crate::access::{Address, Keys, PublicUrl, Role};
use crate::http::{self, App, Settings};
use crate::jobs::Jobs;
use crate::limits::LIMITS;
use crate::live::{Capacity, Registry};
use crate::store::Folder;

/// Connections that may wait to be accepted. After a restart, every viewer comes back at once.
const BACKLOG: u32 = 4096;

#[derive(clap::Args)]
#[group(id = "serve")]
pub struct Args {
    /// The address to listen on. Any but loopback turns keys on [default: 127.0.0.1]
    #[arg(long, env = "BIOTOPE_HOST", value_parser = ip_address)]
    host: Option<IpAddr>,
    /// The port to listen on; 0 picks a free one
    #[arg(long, env = "BIOTOPE_PORT", default_value_t = 8080)]
    port: u16,
    /// Let others on the network in: listen on all interfaces, turn keys on, and print the links
    #[arg(long, env = "BIOTOPE_SHARE", value_parser = BoolishValueParser::new())]
    share: bool,
    /// The address that people open, where a proxy stands in front. Turns keys on
    #[arg(long, env = "BIOTOPE_PUBLIC_URL", value_name = "URL")]
    public_url: Option<PublicUrl>,
    /// The folder to keep the worlds in [default: biotope, in the user's data folder]
    #[arg(long, env = "BIOTOPE_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
    /// Keep the worlds and the keys in memory only
    #[arg(long, env = "BIOTOPE_EPHEMERAL", value_parser = BoolishValueParser::new())]
    ephemeral: bool,
    /// What to log: error, warn, info or debug
    #[arg(long, env = "BIOTOPE_LOG", default_value = "info", value_name = "LEVEL")]
    log: tracing::Level,
    /// How to log
    #[arg(long, env = "BIOTOPE_LOG_FORMAT", default_value = "text", value_name = "FORMAT")]
    log_format: LogFormat,
    /// Memory for all worlds and their histories, in MiB
    #[arg(long, env = "BIOTOPE_MEMORY_MIB", value_name = "MIB", default_value_t = LIMITS.memory_mib)]
    #[arg(help_heading = "Limits", value_parser = value_parser!(u32).range(32..))]
    memory_mib: u32,
    /// Memory for each world's history, in MiB
    #[arg(long, env = "BIOTOPE_HISTORY_MIB", value_name = "MIB", default_value_t = LIMITS.history_mib)]
    #[arg(help_heading = "Limits", value_parser = value_parser!(u32).range(i64::from(LIMITS.least_history_mib)..=65536))]
    history_mib: u32,
    /// The most worlds
    #[arg(long, env = "BIOTOPE_MAX_WORLDS", value_name = "N", default_value_t = LIMITS.worlds)]
    #[arg(help_heading = "Limits", value_parser = value_parser!(u32).range(4..))]
    max_worlds: u32,
    /// The most open sockets
    #[arg(long, env = "BIOTOPE_MAX_VIEWERS", value_name = "N", default_value_t = LIMITS.viewers)]
    #[arg(help_heading = "Limits", value_parser = value_parser!(u32).range(1..=10_000_000))]
    max_viewers: u32,
    /// The most other connections
    #[arg(long, env = "BIOTOPE_MAX_CONNECTIONS", value_name = "N", default_value_t = LIMITS.connections)]
    #[arg(help_heading = "Limits", value_parser = value_parser!(u32).range(1..=10_000_000))]
    max_connections: u32,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

impl Args {
    /// None for `--ephemeral`. Where one comes from a flag and the other from a variable, the flag wins.
    fn data_folder(&self) -> Result<Option<PathBuf>> {
        let is_flag = |variable| std::env::var_os(variable).is_none();
        match (&self.data, self.ephemeral) {
            (Some(_), true) if is_flag("BIOTOPE_DATA") == is_flag("BIOTOPE_EPHEMERAL") => {
                clap::Error::raw(ErrorKind::ArgumentConflict, "use --data or --ephemeral, not both\n").exit()
            }
            (Some(folder), ephemeral) if !ephemeral || is_flag("BIOTOPE_DATA") => Ok(Some(folder.clone())),
            (_, true) => Ok(None),
            (_, false) => files::usual_data_folder().map(Some),
        }
    }

    fn listening(&self) -> SocketAddr {
        let usual = if self.share { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST };
        SocketAddr::new(self.host.unwrap_or(usual.into()), self.port)
    }

    fn is_reached_from_outside(&self) -> bool {
        self.share || self.public_url.is_some() || !self.listening().ip().is_loopback()
    }

    fn capacity(&self) -> Capacity {
        let bytes = |mib: u32| (mib as usize).saturating_mul(1 << 20);
        Capacity { worlds: self.max_worlds as usize, memory: bytes(self.memory_mib), history: bytes(self.history_mib) }
    }
}

fn ip_address(text: &str) -> Result<IpAddr, &'static str> {
    let address = if text == "localhost" { Some(Ipv4Addr::LOCALHOST.into()) } else { text.parse().ok() };
    address
        .ok_or("give an IP address of this machine, such as 127.0.0.1, or 0.0.0.0 for all. A name goes in --public-url")
}

pub fn main(args: &Args) -> Result<()> {
    let lines = tracing_subscriber::fmt::layer().with_target(false).with_writer(io::stderr);
    let lines = match args.log_format {
        LogFormat::Text => lines.with_ansi(io::stderr().is_terminal()).boxed(),
        LogFormat::Json => lines.json().flatten_event(true).boxed(),
    };
    // Only our own lines: a library's could quote a request, and with it a key.
    tracing_subscriber::registry().with(lines).with(Targets::new().with_target("biotope", args.log)).init();

    let start = || Runtime::new().context("cannot start the server's threads");
    let (requests, worlds) = (start()?, start()?);
    let served = requests.block_on(serve(args, worlds.handle().clone()));
    // Whatever is still running has had its time.
    [requests, worlds].into_iter().for_each(Runtime::shutdown_background);
    served
}

async fn serve(args: &Args, threads: Handle) -> Result<()> {
    let (data, given, stop) = (args.data_folder()?, keys::given()?, CancellationToken::new());
    let listener = listen(args.listening())?;
    let address = Address { listening: listener.local_addr()?, public: args.public_url.clone() };
    process::prepare(stop.clone()).context("cannot listen for Ctrl+C")?;
    // This locks the folder, so it comes before the keys are touched.
    let folder = data.as_deref().map(Folder::open).transpose().map_err(|why| unusable(data.as_deref(), why))?;
    let open_keys = || Keys::open(&given, data.as_deref(), address.clone(), stop.clone()).map(Arc::new);
    let keys = (args.is_reached_from_outside() || !given.is_empty())
        .then(open_keys)
        .transpose()
        .map_err(|why| anyhow!(why))?;
    let worlds =
        Registry::open(folder, args.capacity(), threads, stop.clone()).map_err(|why| unusable(data.as_deref(), why))?;

    let jobs = Jobs::open(data.as_deref(), worlds.memory.clone(), None, stop.clone())?;

    let place = data.map_or("memory only".to_owned(), |folder| folder.display().to_string());
    tracing::info!("worlds are kept in {place}. Open this address, and press Ctrl+C to stop:");
    super::print(&format!("http://{}", address.direct()))?;
    if let Some(keys) = &keys {
        // Outside a terminal this is likely a log, and whoever gave a key has it already.
        let may_show = |role: &Role| io::stdout().is_terminal() || !given.contains_key(role);
        keys::print_links(
            &address,
            &Role::ALL.into_iter().filter(may_show).map(|role| (role, keys.key(role))).collect(),
        )?;
    }
    let (viewers, connections) = (args.max_viewers as usize, args.max_connections as usize);
    let app = App::new(worlds, jobs, Settings { address, keys, viewers, connections }, stop);
    http::serve(listener, app.clone()).await;
    finish(&app).await
}

/// The worlds get all the time that they need, and connections only a little.
async fn finish(app: &App) -> Result<()> {
    let unsaved = app.worlds.closed().await;
    app.tasks.close();
    if tokio::time::timeout(LIMITS.shutdown, app.tasks.wait()).await.is_err() {
        tracing::warn!("gave up waiting for {} connections", app.tasks.len());
    }
    ensure!(unsaved == 0, "the latest ticks of {unsaved} worlds could not be stored. Their edits are safe.");
    tracing::info!("stopped");
    Ok(())
}

fn unusable(data: Option<&Path>, why: crate::store::Error) -> anyhow::Error {
    let folder = data.unwrap_or(Path::new("")).display();
    anyhow!("cannot use the data folder {folder}: {why}. Choose another with --data DIR, or use --ephemeral.")
}

fn listen(address: SocketAddr) -> Result<TcpListener> {
    let port = address.port();
    let bind = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // On Windows this would let two servers share a port.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    bind().map_err(|error| match error.kind() {
        io::ErrorKind::AddrInUse => anyhow!(
            "port {port} is taken. If biotope is running already, open http://{address}. \
             Otherwise choose another port with --port {}, or any free one with --port 0.",
            port.checked_add(1).unwrap_or(8080)
        ),
        io::ErrorKind::PermissionDenied => {
            anyhow!("you may not listen on port {port}. Choose one above 1023 with --port.")
        }
        _ => anyhow!("cannot listen on {address}: {error}"),
    })
}
