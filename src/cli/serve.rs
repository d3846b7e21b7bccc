//! `biotope serve`

use std::io::{self, IsTerminal};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use clap::error::ErrorKind;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::process;
use crate::http::{self, App};
use crate::limits::LIMITS;
use crate::live::Registry;
use crate::store::Folder;

#[derive(clap::Args)]
#[group(id = "serve")]
pub struct Args {
    /// The loopback address to listen on
    #[arg(long, env = "BIOTOPE_HOST", default_value = "127.0.0.1", value_parser = loopback)]
    host: IpAddr,
    /// The port to listen on; 0 picks a free one
    #[arg(long, env = "BIOTOPE_PORT", default_value_t = 8080)]
    port: u16,
    /// The folder to keep the worlds in [default: biotope, in the user's data folder]
    #[arg(long, env = "BIOTOPE_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
    /// Keep the worlds in memory only
    #[arg(long, env = "BIOTOPE_EPHEMERAL", value_parser = clap::builder::BoolishValueParser::new())]
    ephemeral: bool,
    /// Memory for each world's history, in MiB
    #[arg(long, env = "BIOTOPE_HISTORY_MIB", value_name = "MIB", default_value_t = LIMITS.history_mib)]
    #[arg(value_parser = clap::value_parser!(u32).range(8..=65536))]
    history_mib: u32,
    /// What to log: error, warn, info or debug
    #[arg(long, env = "BIOTOPE_LOG", default_value = "info", value_name = "LEVEL")]
    log: tracing::Level,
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
            (_, false) => {
                let home =
                    directories::BaseDirs::new().context("there is no home folder. Use --data DIR or --ephemeral")?;
                Ok(Some(home.data_local_dir().join("biotope")))
            }
        }
    }
}

fn loopback(text: &str) -> Result<IpAddr, &'static str> {
    let address = if text == "localhost" { Some(Ipv4Addr::LOCALHOST.into()) } else { text.parse().ok() };
    address
        .filter(IpAddr::is_loopback)
        .ok_or("this version has no access keys, so it listens only on loopback: use 127.0.0.1, localhost or ::1")
}

pub fn main(args: &Args) -> Result<()> {
    let format = tracing_subscriber::fmt::layer().with_target(false).with_writer(std::io::stderr);
    let format = format.with_ansi(std::io::stderr().is_terminal());
    tracing_subscriber::registry().with(format).with(Targets::new().with_default(args.log)).init();

    let runtime = tokio::runtime::Runtime::new().context("cannot start the server's threads")?;
    let served = runtime.block_on(serve(args));
    // Whatever is still running has had its time.
    runtime.shutdown_background();
    served
}

async fn serve(args: &Args) -> Result<()> {
    let data = args.data_folder()?;
    let listener = listen(SocketAddr::new(args.host, args.port)).await?;
    let (tasks, stop) = (TaskTracker::new(), CancellationToken::new());
    process::prepare(stop.clone()).context("cannot listen for Ctrl+C")?;
    let worlds = Arc::new(open_worlds(data.as_deref(), (args.history_mib as usize) << 20, stop.clone())?);

    let place = data.map_or("memory only".to_owned(), |folder| folder.display().to_string());
    tracing::info!("worlds are kept in {place}. Open this address, and press Ctrl+C to stop:");
    super::print(&format!("http://{}", listener.local_addr()?))?;
    http::serve(listener, App { worlds: worlds.clone(), tasks: tasks.clone(), stop }).await;

    // The worlds get all the time that they need, and connections only a little.
    let unsaved = worlds.closed().await;
    tasks.close();
    if tokio::time::timeout(LIMITS.shutdown, tasks.wait()).await.is_err() {
        tracing::warn!("gave up waiting for {} connections", tasks.len());
    }
    ensure!(unsaved == 0, "the latest ticks of {unsaved} worlds could not be stored. Their edits are safe.");
    tracing::info!("stopped");
    Ok(())
}

fn open_worlds(data: Option<&Path>, budget: usize, stop: CancellationToken) -> Result<Registry> {
    let opened = data.map(Folder::open).transpose().and_then(|folder| Registry::open(folder, budget, stop));
    opened.map_err(|why| {
        let folder = data.unwrap_or(Path::new("")).display();
        anyhow!("cannot use the data folder {folder}: {why}. Choose another with --data DIR, or use --ephemeral.")
    })
}

async fn listen(address: SocketAddr) -> Result<TcpListener> {
    let port = address.port();
    TcpListener::bind(address).await.map_err(|error| match error.kind() {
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
