//! `biotope serve`

use std::io::{self, IsTerminal};
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use clap::builder::BoolishValueParser;
use clap::error::ErrorKind;
use clap::value_parser;
use tokio::runtime::{Handle, Runtime};
use tokio_util::sync::CancellationToken;

use super::keys;
use crate::access::{Address, Keys, PublicUrl, Role};
use crate::cli::args::listen::ListenArgs;
use crate::cli::args::logs::LogArgs;
use crate::cli::args::nats::NatsArgs;
use crate::cli::args::rules::RuleFolderArgs;
use crate::cli::io::terminal::print;
use crate::cli::io::{desktop, files, process};
use crate::http::{self, Classes, Shared};
use crate::lab::executor::NatsExecutor;
use crate::lab::jobs::JobQueue;
use crate::limits::LIMITS;
use crate::live::{Capacity, WorldResources};
use crate::store::Folder;

// The arguments of `biotope serve`.
#[derive(clap::Args)]
#[group(id = "serve")]
pub struct Args {
    #[command(flatten)]
    listen: ListenArgs,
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
    #[command(flatten)]
    rules: RuleFolderArgs,
    #[command(flatten)]
    logs: LogArgs,
    /// Memory for all worlds and their histories, in MiB
    #[arg(long, env = "BIOTOPE_MEMORY_MIB", value_name = "MIB", default_value_t = LIMITS.memory_mib)]
    #[arg(help_heading = "Limits", value_parser = value_parser!(u32).range(32..))]
    memory_mib: u32,
    /// Memory for each world's history, in MiB
    #[arg(long, env = "BIOTOPE_HISTORY_MIB", value_name = "MIB", default_value_t = LIMITS.history_mib)]
    #[arg(help_heading = "Limits", value_parser = value_parser!(u32).range(i64::from(LIMITS.least_history_mib)..=65536))]
    history_mib: u32,
    /// The most worlds, in all classes together
    #[arg(long, env = "BIOTOPE_MAX_WORLDS", value_name = "N", default_value_t = LIMITS.worlds)]
    #[arg(help_heading = "Limits", value_parser = value_parser!(u32).range(4..))]
    max_worlds: u32,
    #[command(flatten)]
    nats: NatsArgs,
}

impl Args {
    /// Returns the data folder, or `None` for `--ephemeral`. Where one comes from a flag and the other from a variable,
    /// the flag wins.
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

    fn is_reached_from_outside(&self, address: &Address) -> bool {
        self.share || self.public_url.is_some() || !address.listening.ip().is_loopback()
    }

    fn capacity(&self) -> Capacity {
        let bytes = |mib: u32| (mib as usize).saturating_mul(1 << 20);
        Capacity { worlds: self.max_worlds as usize, memory: bytes(self.memory_mib), history: bytes(self.history_mib) }
    }
}

pub fn main(args: &Args) -> Result<()> {
    args.logs.start();
    let start = || Runtime::new().context("cannot start the server's threads");
    let (requests, worlds) = (start()?, start()?);
    let served = requests.block_on(serve(args, worlds.handle().clone()));
    // Whatever is still running has had its time.
    [requests, worlds].into_iter().for_each(Runtime::shutdown_background);
    served
}

async fn serve(args: &Args, threads: Handle) -> Result<()> {
    let (data, given, stop) = (args.data_folder()?, keys::given()?, CancellationToken::new());
    let rules = args.rules.open()?;
    let listener = args.listen.listen(if args.share { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST })?;
    let bus = args.nats.connect(true).await?;
    let address = Address { listening: listener.local_addr()?, public: args.public_url.clone() };
    process::prepare(stop.clone()).context("cannot listen for Ctrl+C")?;
    // This locks the folder, so it comes before the keys are touched.
    let folder = data.as_deref().map(Folder::open).transpose().map_err(|why| unusable(data.as_deref(), why))?;
    let open_keys = || Keys::open(&given, data.as_deref(), address.clone(), stop.clone()).map(Arc::new);
    let keys = (args.is_reached_from_outside(&address) || !given.is_empty())
        .then(open_keys)
        .transpose()
        .map_err(|why| anyhow!(why))?;

    let worlds = WorldResources::new(args.capacity(), threads);
    let workers = bus.clone().map(|bus| Arc::new(NatsExecutor::new(bus)) as _);
    let jobs = JobQueue::start(worlds.memory.clone(), workers)?;
    let state = args.listen.state(stop);
    let shared = Shared { state, address: address.clone(), first_keys: keys.clone(), worlds, jobs, rules };
    let classes = Classes::open(shared, folder).map_err(|why| unusable(data.as_deref(), why))?;
    let relays = match &bus {
        Some(bus) => Some(http::serve_relays(&classes, bus).await?),
        None => None,
    };

    let place = data.as_ref().map_or("memory only".to_owned(), |folder| folder.display().to_string());
    tracing::info!("worlds are kept in {place}. Open this address, and press Ctrl+C to stop:");
    print(&format!("http://{}", address.direct()))?;
    if let Some(keys) = &keys {
        // Outside a terminal this is likely a log, and whoever gave a key has it already.
        let may_show = |role: &Role| io::stdout().is_terminal() || !given.contains_key(role);
        let shown = Role::ALL.into_iter().filter(may_show).map(|role| (role, keys.key(role))).collect();
        keys::print_links(&address, &shown, data.as_deref())?;
    }
    desktop::open_browser(address.own_page());
    classes.serve(listener).await;
    drop(relays);
    let unsaved = classes.closed().await;
    ensure!(unsaved == 0, "the latest ticks of {unsaved} worlds could not be stored. Their edits are safe.");
    tracing::info!("stopped");
    Ok(())
}

fn unusable(data: Option<&Path>, why: crate::store::Error) -> anyhow::Error {
    let folder = data.unwrap_or(Path::new("")).display();
    anyhow!("cannot use the data folder {folder}: {why}. Choose another with --data DIR, or use --ephemeral.")
}
