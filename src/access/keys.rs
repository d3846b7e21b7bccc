//! A server's three keys and its players' personal ones: telling which one is offered, and replacing one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError, RwLock};

use tokio_util::sync::CancellationToken;

use super::{Address, Kept, Key, Role};
use crate::limits::LIMITS;
use crate::refusal::{Code, Result, quoted};

/// What a valid key gives.
#[derive(Clone)]
pub struct Pass {
    pub role: Role,
    /// Whose personal key it is.
    pub player: Option<String>,
    /// Cancelled when the key is replaced, or the server stops.
    pub ended: CancellationToken,
}

#[derive(Clone)]
struct Slot {
    key: Key,
    is_given: bool,
    pass: Pass,
}

impl Slot {
    fn new(key: Key, role: Role, player: Option<String>, stop: &CancellationToken) -> Self {
        Self { key, is_given: false, pass: Pass { role, player, ended: stop.child_token() } }
    }

    fn is_of(&self, player: &str) -> bool {
        self.pass.player.as_ref().is_some_and(|name| name.to_lowercase() == player.to_lowercase())
    }
}

pub struct Keys {
    /// In the order of [`Role::ALL`], and then the players'.
    slots: RwLock<Vec<Slot>>,
    /// Where they are kept, if anywhere. Held for a whole replacement, while requests go on.
    folder: Mutex<Option<PathBuf>>,
    address: Address,
    stop: CancellationToken,
}

impl Keys {
    /// Each key is the given one, or else the kept one, or else new.
    pub fn open(
        given: &BTreeMap<Role, Key>,
        folder: Option<&Path>,
        address: Address,
        stop: CancellationToken,
    ) -> std::result::Result<Self, String> {
        let kept = folder.map(Kept::read).transpose()?.flatten();
        let (kept, players) = kept.map(|kept| (kept.keys, kept.players)).unwrap_or_default();
        let shared = Role::ALL.map(|role| {
            let key = given.get(&role).or(kept.get(&role)).cloned().unwrap_or_else(Key::fresh);
            Slot { is_given: given.contains_key(&role), ..Slot::new(key, role, None, &stop) }
        });
        let personal = players.into_iter().map(|(name, key)| Slot::new(key, Role::Player, Some(name), &stop));
        let slots = Vec::from_iter(shared.into_iter().chain(personal));
        for (one, other) in [(0, 1), (0, 2), (1, 2)] {
            if slots[one].key.is(slots[other].key.reveal()) {
                let [one, other] = [one, other].map(|place| Role::ALL[place].name());
                return Err(format!("the {one} key and the {other} key are the same. Each role needs its own."));
            }
        }
        // A full disk must not keep the worlds from being shown.
        if let Some(Err(why)) = folder.map(|folder| to_keep(&slots, &address).write(folder)) {
            tracing::warn!("the keys cannot be stored, so new ones last only until the server stops: {why}");
        }
        Ok(Self { slots: RwLock::new(slots), folder: Mutex::new(folder.map(Path::to_owned)), address, stop })
    }

    pub fn identify(&self, offered: &str) -> Option<Pass> {
        let slots = self.slots.read().unwrap_or_else(PoisonError::into_inner);
        // All are compared, whichever matches.
        slots.iter().fold(None, |found, slot| if slot.key.is(offered) { Some(slot.pass.clone()) } else { found })
    }

    pub fn key(&self, role: Role) -> Key {
        self.slots.read().unwrap_or_else(PoisonError::into_inner)[role as usize].key.clone()
    }

    pub fn players(&self) -> Vec<String> {
        self.slots
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .filter_map(|slot| slot.pass.player.clone())
            .collect()
    }

    /// Blocks until the change is stored. Then the passes of a slot that `change` returns end.
    fn change(&self, change: impl FnOnce(&mut Vec<Slot>) -> Result<Option<Slot>>) -> Result<()> {
        let folder = self.folder.lock().unwrap_or_else(PoisonError::into_inner);
        let mut slots = self.slots.read().unwrap_or_else(PoisonError::into_inner).clone();
        let old = change(&mut slots)?;
        if let Some(Err(why)) = folder.as_ref().map(|folder| to_keep(&slots, &self.address).write(folder)) {
            return Err(
                Code::StorageFailed.because(format!("The keys cannot be stored ({why}), so they stay as they are."))
            );
        }
        *self.slots.write().unwrap_or_else(PoisonError::into_inner) = slots;
        old.inspect(|old| old.pass.ended.cancel());
        Ok(())
    }

    fn replace_at(&self, place: impl FnOnce(&[Slot]) -> Result<usize>) -> Result<Key> {
        let key = Key::fresh();
        self.change(|slots| {
            let slot = place(slots).map(|place| &mut slots[place])?;
            let Pass { role, player, .. } = slot.pass.clone();
            if slot.is_given {
                let variable = role.variable();
                return Err(Code::FixedKey.because(format!(
                    "This key comes from {variable}, and would be back at the next start. Change that, and restart."
                )));
            }
            Ok(Some(std::mem::replace(slot, Slot::new(key.clone(), role, player, &self.stop))))
        })?;
        Ok(key)
    }

    pub fn replace(&self, role: Role) -> Result<Key> {
        self.replace_at(|_| Ok(role as usize)).inspect(|_| tracing::info!(role = role.name(), "a key was replaced"))
    }

    pub fn replace_personal(&self, player: &str) -> Result<Key> {
        self.replace_at(|slots| place_of(player, slots)).inspect(|_| tracing::info!(player, "a key was replaced"))
    }

    pub fn add_player(&self, name: &str) -> Result<Key> {
        check_player_name(name)?;
        let key = Key::fresh();
        self.change(|slots| {
            if slots.iter().any(|slot| slot.is_of(name)) {
                let detail =
                    format!("There is a player called {name} already. If that is you, ask the host for a new key.");
                return Err(Code::NameTaken.because(detail));
            }
            if slots.len() >= Role::ALL.len() + LIMITS.players {
                let most = LIMITS.players;
                return Err(
                    Code::TooLarge.because(format!("This server takes {most} players. The host can remove some."))
                );
            }
            slots.push(Slot::new(key.clone(), Role::Player, Some(name.to_owned()), &self.stop));
            Ok(None)
        })?;
        Ok(key)
    }

    pub fn remove_player(&self, name: &str) -> Result<()> {
        self.change(|slots| place_of(name, slots).map(|place| Some(slots.remove(place))))
    }
}

fn place_of(player: &str, slots: &[Slot]) -> Result<usize> {
    let unknown = || Code::NotFound.because(format!("There is no player {}. /api/players lists them.", quoted(player)));
    slots.iter().position(|slot| slot.is_of(player)).ok_or_else(unknown)
}

/// It names a folder, and the author of edits. Letters of any alphabet will do.
fn check_player_name(name: &str) -> Result<()> {
    let (most, is_allowed) = (LIMITS.name_chars, |symbol: char| symbol.is_alphanumeric() || "-_".contains(symbol));
    if !(1..=most).contains(&name.chars().count()) || !name.chars().all(is_allowed) {
        return Err(
            Code::BadRequest.because(format!("A name is 1 to {most} letters, digits, - or _, not {}.", quoted(name)))
        );
    }
    if Role::ALL.map(Role::name).iter().chain(&["biotope"]).any(|taken| taken.eq_ignore_ascii_case(name)) {
        return Err(Code::NameTaken.because(format!("{name} is not a player's name here. Choose another.")));
    }
    Ok(())
}

fn to_keep(slots: &[Slot], address: &Address) -> Kept {
    let (shared, personal) = slots.split_at(Role::ALL.len());
    let made = shared.iter().filter(|slot| !slot.is_given).map(|slot| (slot.pass.role, slot.key.clone()));
    let players = personal.iter().filter_map(|slot| Some((slot.pass.player.clone()?, slot.key.clone())));
    Kept::new(address.clone(), made.collect(), players.collect())
}
