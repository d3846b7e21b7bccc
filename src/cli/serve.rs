//! `biotope serve`

use std::io::{ErrorKind, IsTerminal};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::http::{self, App};
use crate::limits::LIMITS;
use crate::live::Registry;

#[derive(clap::Args)]
#[group(id = "serve")]
pub struct Args {
    /// The loopback address to listen on
    #[arg(long, env = "BIOTOPE_HOST", default_value = "127.0.0.1", value_parser = loopback)]
    host: IpAddr,
    /// The port to listen on; 0 picks a free one
    #[arg(long, env = "BIOTOPE_PORT", default_value_t = 8080)]
    port: u16,
    /// Keep the worlds in memory only, as this version always does
    #[arg(long, env = "BIOTOPE_EPHEMERAL", value_parser = clap::builder::BoolishValueParser::new())]
    ephemeral: bool,
    /// What to log: error, warn, info or debug
    #[arg(long, env = "BIOTOPE_LOG", default_value = "info", value_name = "LEVEL")]
    log: tracing::Level,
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
    let listener = listen(SocketAddr::new(args.host, args.port)).await?;
    let (tasks, stop) = (TaskTracker::new(), CancellationToken::new());
    stop_on_signal(stop.clone()).context("cannot listen for Ctrl+C")?;
    let worlds = Arc::new(Registry::new(tasks.clone(), stop.clone()));
    worlds.add_first_worlds()?;

    tracing::info!("worlds are kept in memory only. Open this address, and press Ctrl+C to stop:");
    super::print(&format!("http://{}", listener.local_addr()?))?;
    http::serve(listener, App { worlds, tasks: tasks.clone(), stop }).await;

    tasks.close();
    if tokio::time::timeout(LIMITS.shutdown, tasks.wait()).await.is_err() {
        tracing::warn!("gave up waiting for {} connections", tasks.len());
    }
    tracing::info!("stopped");
    Ok(())
}

async fn listen(address: SocketAddr) -> Result<TcpListener> {
    let port = address.port();
    TcpListener::bind(address).await.map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => anyhow!(
            "port {port} is taken. If biotope is running already, open http://{address}. \
             Otherwise choose another port with --port {}, or any free one with --port 0.",
            port.checked_add(1).unwrap_or(8080)
        ),
        ErrorKind::PermissionDenied => anyhow!("you may not listen on port {port}. Choose one above 1023 with --port."),
        _ => anyhow!("cannot listen on {address}: {error}"),
    })
}

/// The handlers are in place when this returns, so an early signal is not missed.
fn stop_on_signal(stop: CancellationToken) -> std::io::Result<()> {
    #[cfg(unix)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
    };
    #[cfg(windows)]
    let (mut interrupt, mut terminate) = (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);
    tokio::spawn(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
        tracing::info!("stopping");
        stop.cancel();
    });
    Ok(())
}
