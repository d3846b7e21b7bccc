//! `biotope keys`, and the links that `serve` prints too.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use crate::access::{Address, Invitation, Key, KeysFile, Role, lan_addresses};
use crate::class_id::ClassId;
use crate::cli::io::files::usual_data_folder;
use crate::cli::io::terminal::{half_blocks, print};
use crate::store::ClassFolders;

/// The light squares around a QR code.
const MARGIN: usize = 3;

// The arguments of `biotope keys`.
#[derive(clap::Args)]
#[group(id = "keys")]
pub struct Args {
    /// The server's data folder [default: biotope, in the user's data folder]
    #[arg(long, env = "BIOTOPE_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
}

pub fn main(args: &Args) -> Result<()> {
    let folder = args.data.clone().map_or_else(usual_data_folder, Ok)?;
    let kept = KeysFile::read(&folder).map_err(|why| anyhow!(why))?.with_context(|| {
        format!(
            "{} has no keys. biotope serve --share makes them, or name another folder with --data.",
            folder.display()
        )
    })?;
    // The server keeps only those that it made, so a kept key is the one in use.
    let keys = given()?.into_iter().chain(kept.keys).collect();
    Ok(print_links(&kept.address, &keys, Some(&folder))?)
}

/// Returns the keys that the environment gives. They have no flags, because any user can see a process's arguments.
pub fn given() -> Result<BTreeMap<Role, Key>> {
    let given = |role| Key::given(role).map(|key| key.map(|key| (role, key))).transpose();
    Role::ALL.into_iter().filter_map(given).collect::<Result<_, _>>().map_err(|why| anyhow!(why))
}

/// Prints the first class's links and its players' QR code, and then the links of the later classes in `data`.
pub fn print_links(address: &Address, keys: &BTreeMap<Role, Key>, data: Option<&Path>) -> std::io::Result<()> {
    let (page, folders) = (address.page(ClassId::FIRST), data.map(ClassFolders::new));
    let mut lines = vec![String::new(), link_line(&address.own_page(), Role::Host, keys)];
    if !folders.as_ref().is_some_and(|folders| folders.read(ClassId::FIRST).archived) {
        lines.extend([Role::Player, Role::Viewer].map(|role| link_line(&page, role, keys)));
        if let Some(key) = keys.get(&Role::Player) {
            lines.push(format!("\nPlayers scan this, or open {page} and type the code {}\n", key.code()));
            lines.extend(qr_lines(&Invitation::new(&page, "", Role::Player, key).qr));
        }
    }
    if let Some(folders) = &folders {
        lines.extend(folders.later_ids().into_iter().filter_map(|id| later_class_lines(address, folders, id)));
    }
    if address.own_page() != page {
        lines.push(format!("\nThe host link is for this machine. On another, begin it with {page} instead."));
    }
    if let ([_, others @ ..], None) = (&lan_addresses()[..], &address.public)
        && address.listening.ip().is_unspecified()
        && !others.is_empty()
    {
        let others = Vec::from_iter(others.iter().map(ToString::to_string)).join(", ");
        lines.push(format!("\nIf that address is on the wrong network, this machine also has {others}."));
    }
    print(&lines.join("\n"))
}

/// Writes a role's link. For a role that is not among `keys`, its variable's name stands in.
fn link_line(page: &str, role: Role, keys: &BTreeMap<Role, Key>) -> String {
    let may = match role {
        Role::Host => "keep it to yourself",
        Role::Player => "watch and draw",
        Role::Viewer => "watch",
    };
    let link = match keys.get(&role) {
        Some(key) => Invitation::link(page, "", key),
        None => format!("{page}#key=<{}>", role.variable()),
    };
    format!("{:<7} {link}  ({may})", role.name())
}

/// Writes a later class's name, join code and links. Returns `None` if its guests cannot get in.
fn later_class_lines(address: &Address, folders: &ClassFolders, id: ClassId) -> Option<String> {
    let record = Some(folders.read(id)).filter(|record| !record.archived)?;
    let keys = KeysFile::read(&folders.path(id)).ok()??.keys;
    let [player, viewer] = [Role::Player, Role::Viewer].map(|role| link_line(&address.page(id), role, &keys));
    Some(format!("\nThe class {} has the code {}\n{player}\n{viewer}", record.name, keys.get(&Role::Player)?.code()))
}

/// Draws a QR code with two rows of squares to a line. A terminal is told to draw black on white, whatever its own
/// colors.
fn qr_lines(rows: &[String]) -> Vec<String> {
    let side = rows.len() + 2 * MARGIN;
    let is_dark = |x: usize, y: usize| {
        rows.get(y.wrapping_sub(MARGIN)).and_then(|row| row.as_bytes().get(x.wrapping_sub(MARGIN))) == Some(&b'1')
    };
    let (ink, plain) = if console::colors_enabled() { ("\x1b[38;5;16;48;5;231m", "\x1b[0m") } else { ("", "") };
    let line = |y| {
        let squares: String = (0..side).map(|x| half_blocks(is_dark(x, y), is_dark(x, y + 1))).collect();
        format!("{ink}{squares}{plain}")
    };
    (0..side).step_by(2).map(line).collect()
}
