//! `biotope ctl`: each command is one request of the REST API, and knows nothing that a script could not.

mod backup;
mod class;
mod client;
mod screen;
mod transfer;
mod viewport;
mod watch;
mod words;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use client::Client;
pub use client::Refused;
use serde_json::{Value, json};

use crate::access::Role;
use crate::cli::args::source::assignment;
use crate::cli::io::files::{is_dash, is_source, read, shown};
use crate::cli::io::terminal::print;
use crate::formats::kind::FileKind;
use crate::formats::script;
use crate::limits::LIMITS;
use crate::live::WorldName;
use crate::names;
use crate::sim::{Count, Params};
use crate::store::unix_time;

// The arguments of `biotope ctl`.
#[derive(clap::Args)]
#[group(id = "ctl")]
pub struct Args {
    /// The server's address or a class's, or a link with its key
    #[arg(long, global = true, env = "BIOTOPE_URL", default_value = "http://127.0.0.1:8080", hide_env_values = true)]
    url: String,
    /// A key [default: the link's, or for a server on this machine the host's]
    #[arg(long, global = true, env = "BIOTOPE_KEY", hide_env_values = true)]
    key: Option<String>,
    /// Where to look for the host's key [default: biotope, in the user's data folder]
    #[arg(long, global = true, env = "BIOTOPE_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
    /// Print what the server answers, as JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: CtlCommand,
}

// The argument that names a world.
#[derive(clap::Args)]
struct WorldArg {
    /// The world's name
    #[arg(value_parser = WorldName::new)]
    world: WorldName,
}

impl WorldArg {
    fn route(&self, rest: &str) -> String {
        format!("/api/worlds/{}{rest}", names::for_url(&self.world))
    }
}

#[derive(clap::Subcommand)]
enum CtlCommand {
    /// List the worlds
    List,
    /// Show a world's state, stats and parameters
    Status(WorldArg),
    /// Let a world run
    Play {
        #[command(flatten)]
        world: WorldArg,
        /// Ticks a second, or max
        #[arg(long)]
        fps: Option<String>,
    },
    /// Pause a world
    Pause(WorldArg),
    /// Pause, and go on by some ticks
    Step {
        #[command(flatten)]
        world: WorldArg,
        /// How many [default: 1]
        ticks: Option<u64>,
        /// Stop early when this holds, as in wolves=0
        #[arg(long, value_name = "CONDITION")]
        until: Option<String>,
        /// On the plane, look only at every Nth tick
        #[arg(long, value_name = "N")]
        every: Option<u64>,
    },
    /// Set parameters, fps, leap, locked, auto_restart or public
    Set {
        #[command(flatten)]
        world: WorldArg,
        /// Give a list with commas
        #[arg(required = true, value_name = "NAME=VALUE", value_parser = assignment)]
        values: Vec<(String, String)>,
    },
    /// Place cells or agents
    Place {
        #[command(flatten)]
        world: WorldArg,
        /// A color, a species, food or erase
        brush: String,
        /// The cells, counted from 0 at the top left. Put -- before one that starts with a minus
        #[arg(required = true, value_name = "X,Y", value_parser = cell)]
        at: Vec<(i64, i64)>,
    },
    /// Load a file into a world
    Load(transfer::Load),
    /// Save a world, or a part of it, to a file
    Save(transfer::Save),
    /// Draw a world and its populations, live
    Watch(watch::Args),
    /// Make a world, paused
    New {
        #[command(flatten)]
        world: WorldArg,
        /// A preset's name, a model's file or a pattern file [default: life]
        source: Option<PathBuf>,
        /// Equal seeds give equal runs [default: a new one]
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
    },
    /// Pause, and go to a tick of the history
    Seek {
        #[command(flatten)]
        world: WorldArg,
        tick: u64,
    },
    /// Pause, and go to just before the latest edit
    Undo {
        #[command(flatten)]
        world: WorldArg,
        /// Take back the latest burst of guests' edits instead
        #[arg(long)]
        burst: bool,
    },
    /// Pause, and go to just after the next edit
    Redo(WorldArg),
    /// Move a world to the trash
    Delete(WorldArg),
    /// List the trash: deleted worlds, removed species and cut futures
    Trash,
    /// Take something out of the trash
    Restore {
        /// Its id, as trash lists it
        id: u64,
        /// What the world or the species is to be called [default: as before]
        name: Option<String>,
        /// The world that a species enters [default: its old one]
        #[arg(long)]
        world: Option<String>,
    },
    /// Remove something from the trash, for good
    Purge {
        /// Its id, as trash lists it
        id: u64,
    },
    /// List, make, rename, archive, restore or delete classes
    #[command(subcommand)]
    Class(class::ClassCommand),
    /// Save all of the server's classes, with their worlds, jobs, trash and keys, while it runs
    Backup(backup::Args),
    /// Replace a key, which shuts out all who use it, and print the new one
    ReplaceKey {
        role: Role,
        /// Take all personal keys away too
        #[arg(long)]
        remove_players: bool,
    },
}

fn cell(text: &str) -> Result<(i64, i64), &'static str> {
    let numbers = text.split_once(',').and_then(|(x, y)| Some((x.trim().parse().ok()?, y.trim().parse().ok()?)));
    numbers.ok_or("write two whole numbers with a comma, as in 12,5")
}

pub fn main(args: &Args) -> Result<()> {
    let client = Client::new(&args.url, args.key.as_deref(), args.data.as_deref(), args.json)?;
    let patch = |world: &WorldArg, body| client.ask("PATCH", &world.route(""), Some(body));
    let post = |world: &WorldArg, route, body| client.ask("POST", &world.route(route), Some(body));
    let answer = match &args.command {
        CtlCommand::List => client.ask("GET", "/api/worlds", None),
        CtlCommand::Status(world) => client.ask("GET", &world.route(""), None),
        CtlCommand::Play { world, fps } => {
            patch(world, json!({"running": true, "fps": fps.as_deref().map(plain_value)}))
        }
        CtlCommand::Pause(world) => patch(world, json!({"running": false})),
        CtlCommand::Step { world, ticks, until, every } => {
            post(world, "/step", json!({"ticks": ticks, "until": until, "every": every}))
        }
        CtlCommand::Set { world, values } => patch(world, changes(values, &client.ask("GET", &world.route(""), None)?)),
        CtlCommand::Place { world, brush, at } => post(world, "/cells", json!({"brush": brush, "at": at})),
        CtlCommand::Load(load) => load.run(&client),
        CtlCommand::Save(save) => return save.run(&client, args.json),
        CtlCommand::Watch(watch) => return watch.run(&client, args.json),
        CtlCommand::New { world, source, seed } => new_world(&client, world, source.as_deref(), *seed),
        CtlCommand::Seek { world, tick } => post(world, "/seek", json!({"tick": tick})),
        CtlCommand::Undo { world, burst } => post(world, "/undo", json!({"burst": burst})),
        CtlCommand::Redo(world) => post(world, "/redo", json!({})),
        CtlCommand::Delete(world) => {
            client.send("DELETE", &world.route(""), None)?;
            eprintln!("note: {} is in the trash. biotope ctl trash lists that.", &*world.world);
            return Ok(());
        }
        CtlCommand::Trash => client.ask("GET", "/api/trash", None),
        CtlCommand::Restore { id, name, world } => {
            client.ask("POST", &format!("/api/trash/{id}/restore"), Some(json!({"name": name, "world": world})))
        }
        CtlCommand::Purge { id } => return client.send("DELETE", &format!("/api/trash/{id}"), None).map(drop),
        CtlCommand::Class(command) => return command.run(&client, args.json),
        CtlCommand::Backup(backup) => return backup.run(&client, args.json),
        CtlCommand::ReplaceKey { role, remove_players } => {
            client.ask("POST", &format!("/api/keys/{}", role.name()), Some(json!({"remove_players": remove_players})))
        }
    }?;
    words::notes(&answer).for_each(|note| eprintln!("note: {note}"));
    let text = match &args.command {
        _ if args.json => answer.to_string(),
        CtlCommand::List => words::worlds(&answer),
        CtlCommand::Trash => words::trash(&answer, unix_time(SystemTime::now())),
        CtlCommand::Status(_) => words::world_in_full(&answer),
        CtlCommand::ReplaceKey { .. } => words::plain(&answer["key"]),
        _ => words::world(&answer),
    };
    print(&text)?;
    ensure!(answer["stopped"] != "error", "the model could not go on");
    Ok(())
}

/// Makes a world. No preset has a dot in its name, so what has one is a file.
fn new_world(client: &Client, world: &WorldArg, source: Option<&Path>, seed: Option<u64>) -> Result<Value> {
    let create = |field: &str, value: Value| {
        client.ask("POST", "/api/worlds", Some(json!({"name": &*world.world, field: value, "seed": seed})))
    };
    let Some(file) = source.filter(|path| is_dash(path) || path.extension().is_some()) else {
        return create("preset", json!(source.map(Path::to_string_lossy)));
    };
    let bytes = read(file)?;
    if is_source(file) || FileKind::of_file(&bytes, LIMITS.file_bytes)? != Some(FileKind::Pattern) {
        return create("source", json!(&*script::read(&bytes).with_context(|| shown(file))?.value));
    }
    create("preset", json!("life"))?;
    let loaded = client.send("PUT", &world.route("/grid?endless=true"), Some(&bytes));
    client.read_json(&loaded.inspect_err(|_| drop(client.send("DELETE", &world.route(""), None)))?)
}

/// Returns a number or a truth value if the text looks like one, and otherwise the text.
fn plain_value(text: &str) -> Value {
    let number = text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    number
        .map(|number| Count(number).into())
        .or(text.parse::<bool>().ok().map(Value::from))
        .unwrap_or_else(|| text.into())
}

/// Returns the body of a `PATCH`. A parameter's present value tells what kind the new one is.
fn changes(values: &[(String, String)], summary: &Value) -> Value {
    let (mut body, mut params) = (Params::new(), Params::new());
    for (name, text) in values {
        let value = match &summary["params"][name] {
            Value::Array(_) => text.split(',').map(str::trim).filter(|item| !item.is_empty()).collect(),
            Value::String(_) => text.as_str().into(),
            _ => plain_value(text),
        };
        let is_control = matches!(name.as_str(), "fps" | "leap" | "locked" | "running" | "auto_restart" | "public")
            && summary["params"][name].is_null();
        if is_control { &mut body } else { &mut params }.insert(name.clone(), value);
    }
    body.insert("params".to_owned(), params.into());
    body.into()
}
