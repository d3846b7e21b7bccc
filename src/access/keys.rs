//! A class's shared keys and its players' personal ones: telling which one is offered, and replacing one.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::{Mutex, RwLock};
use tokio_util::sync::CancellationToken;

use super::{Address, JoinCode, Key, KeysFile, Role};
use crate::limits::LIMITS;
use crate::names;
use crate::refusal::{Code, Result, quoted};

/// Who a caller is, as a valid key proves it.
#[derive(Clone)]
pub struct Identity {
    pub role: Role,
    /// The id of the player whose personal key it is. See [`names::player_id`].
    pub player: Option<String>,
    /// A token that is cancelled when the key is replaced, its class is archived, or the server stops.
    pub ended: CancellationToken,
}

/// Someone with a personal key.
pub struct Player {
    pub id: String,
    /// Where they signed up from. It is not stored.
    pub address: Option<IpAddr>,
}

/// One key, and the identity that it gives.
#[derive(Clone)]
struct KeySlot {
    key: Key,
    is_given: bool,
    address: Option<IpAddr>,
    identity: Identity,
}

impl KeySlot {
    fn new(key: Key, role: Role, player: Option<String>, stop: &CancellationToken) -> Self {
        Self { key, is_given: false, address: None, identity: Identity { role, player, ended: stop.child_token() } }
    }

    fn identity_for(&self, offered: &str) -> Option<Identity> {
        self.key.is(offered).then(|| self.identity.clone())
    }

    fn is_personal(&self) -> bool {
        self.identity.player.is_some()
    }

    fn check_replaceable(&self) -> Result<()> {
        if self.is_given {
            let variable = self.identity.role.variable();
            return Err(Code::FixedKey.because(format!(
                "This key comes from {variable}, and would be back at the next start. Change that, and restart."
            )));
        }
        Ok(())
    }

    fn is_of(&self, player: &str) -> bool {
        self.identity.player.as_ref().is_some_and(|id| names::are_alike(names::of_player(id), player))
    }
}

/// All of a class's keys: a shared one for each role, and the players' personal ones.
pub struct Keys {
    /// The shared keys in the order of [`Role::ALL`], and then the players'.
    slots: RwLock<Vec<KeySlot>>,
    /// The first class's keys, if these are a later one's. There is one host key, and only the first class has its slot.
    first: Option<Arc<Keys>>,
    admits_guests: AtomicBool,
    /// The folder in which the keys are kept, if any. Its lock is held for a whole replacement, while requests go on.
    folder: Mutex<Option<PathBuf>>,
    address: Address,
    stop: CancellationToken,
}

impl Keys {
    /// Loads the first class's keys. Each is the given one, or else the stored one, or else new.
    pub fn open(
        given: &BTreeMap<Role, Key>,
        folder: Option<&Path>,
        address: Address,
        stop: CancellationToken,
    ) -> std::result::Result<Self, String> {
        let slots = load_slots(&Role::ALL, given, folder, &stop)?;
        for (one, other) in [(0, 1), (0, 2), (1, 2)] {
            if slots[one].key.is(slots[other].key.reveal()) {
                let [one, other] = [one, other].map(|place| Role::ALL[place].name());
                return Err(format!("the {one} key and the {other} key are the same. Each role needs its own."));
            }
        }
        Ok(Self::stored(slots, None, folder, address, stop))
    }

    /// Loads a later class's keys, which share the host's with these. Each is the stored one, or else new.
    pub fn open_later(self: &Arc<Self>, folder: Option<&Path>) -> std::result::Result<Self, String> {
        let slots = load_slots(&Role::GUESTS, &BTreeMap::new(), folder, &self.stop)?;
        Ok(Self::stored(slots, Some(self.clone()), folder, self.address.clone(), self.stop.clone()))
    }

    /// Makes the keys from their slots, and writes them to their folder.
    fn stored(
        slots: Vec<KeySlot>,
        first: Option<Arc<Self>>,
        folder: Option<&Path>,
        address: Address,
        stop: CancellationToken,
    ) -> Self {
        // A full disk must not keep the worlds from being shown.
        if let Some(Err(why)) = folder.map(|folder| file_of(&slots, &address).write(folder)) {
            tracing::warn!("the keys cannot be stored, so new ones last only until the server stops: {why}");
        }
        let folder = Mutex::new(folder.map(Path::to_owned));
        Self { slots: RwLock::new(slots), first, admits_guests: AtomicBool::new(true), folder, address, stop }
    }

    /// Returns the keys that have this role's slot.
    fn holder_of(&self, role: Role) -> &Self {
        self.first.as_deref().filter(|_| role == Role::Host).unwrap_or(self)
    }

    /// Returns the identity that a key gives in this class, if it is valid here.
    pub fn identify(&self, offered: &str) -> Option<Identity> {
        let host = self.holder_of(Role::Host).slots.read()[Role::Host as usize].identity_for(offered);
        // All are compared, whichever matches.
        let own = self.slots.read().iter().fold(None, |found, slot| slot.identity_for(offered).or(found));
        host.or(own.filter(|_| self.admits_guests.load(Ordering::SeqCst)))
    }

    /// Returns the player key, if this is its join code and guests are admitted.
    pub fn redeem(&self, code: &JoinCode) -> Option<Key> {
        Some(self.key(Role::Player)).filter(|key| key.has_code(code) && self.admits_guests.load(Ordering::SeqCst))
    }

    /// Lets guests in, or shuts them out and closes their sockets. Their keys stay the same.
    pub fn admit_guests(&self, are_admitted: bool) {
        let _no_change = self.folder.lock();
        self.admits_guests.store(are_admitted, Ordering::SeqCst);
        for slot in self.slots.write().iter_mut().filter(|slot| !are_admitted && slot.identity.role != Role::Host) {
            std::mem::replace(&mut slot.identity.ended, self.stop.child_token()).cancel();
        }
    }

    pub fn key(&self, role: Role) -> Key {
        self.holder_of(role).slots.read()[role as usize].key.clone()
    }

    /// Returns the players, in the order in which they joined.
    pub fn players(&self) -> Vec<Player> {
        let slots = self.slots.read();
        slots
            .iter()
            .filter_map(|slot| Some(Player { id: slot.identity.player.clone()?, address: slot.address }))
            .collect()
    }

    /// Returns the id of the player who has this name.
    pub fn id_of(&self, name: &str) -> Result<String> {
        let slots = self.slots.read();
        Ok(slots[place_of(name, &slots)?].identity.player.clone().unwrap_or_default())
    }

    /// Returns the key of the player with this id, unless they have been removed.
    pub fn personal_key(&self, id: &str) -> Option<Key> {
        self.slots.read().iter().find(|slot| slot.identity.player.as_deref() == Some(id)).map(|slot| slot.key.clone())
    }

    /// Returns what `keys.json` holds, or would hold if there were a data folder.
    pub fn to_file(&self) -> KeysFile {
        file_of(&self.slots.read(), &self.address)
    }

    /// Changes the keys, and blocks until that is stored. Then it ends the identities of the slots that `change`
    /// returns, and returns them.
    fn change(&self, change: impl FnOnce(&mut Vec<KeySlot>) -> Result<Vec<KeySlot>>) -> Result<Vec<Identity>> {
        let folder = self.folder.lock();
        let mut slots = self.slots.read().clone();
        let old = change(&mut slots)?;
        if let Some(Err(why)) = folder.as_ref().map(|folder| file_of(&slots, &self.address).write(folder)) {
            return Err(
                Code::StorageFailed.because(format!("The keys cannot be stored ({why}), so they stay as they are."))
            );
        }
        *self.slots.write() = slots;
        Ok(old.into_iter().map(|old| old.identity).inspect(|identity| identity.ended.cancel()).collect())
    }

    /// Gives the slot another key, and returns it as it was.
    fn rekey(&self, slot: &mut KeySlot, key: &Key) -> Result<KeySlot> {
        let Identity { role, player, .. } = slot.identity.clone();
        slot.check_replaceable()?;
        Ok(std::mem::replace(
            slot,
            KeySlot { address: slot.address, ..KeySlot::new(key.clone(), role, player, &self.stop) },
        ))
    }

    /// Replaces a role's key. With `removes_players`, this class's personal keys go too.
    pub fn replace(&self, role: Role, removes_players: bool) -> Result<Key> {
        if let (Some(first), Role::Host) = (&self.first, role) {
            // The host key comes last, since a failure after it would keep the new one from the host.
            first.slots.read()[role as usize].check_replaceable()?;
            self.change(|slots| Ok(take_personal(slots, removes_players)))?;
            return first.replace(role, false);
        }
        let key = Key::fresh();
        self.change(|slots| {
            let old = self.rekey(&mut slots[role as usize], &key)?;
            Ok(take_personal(slots, removes_players).into_iter().chain([old]).collect())
        })?;
        tracing::info!(role = role.name(), removes_players, "a key was replaced");
        Ok(key)
    }

    pub fn replace_personal(&self, player: &str) -> Result<Key> {
        let key = Key::fresh();
        self.change(|slots| Ok(vec![place_of(player, slots).and_then(|place| self.rekey(&mut slots[place], &key))?]))?;
        tracing::info!(player, "a key was replaced");
        Ok(key)
    }

    pub fn add_player(&self, name: &str, address: IpAddr) -> Result<Key> {
        check_player_name(name)?;
        let key = Key::fresh();
        self.change(|slots| {
            if slots.iter().any(|slot| slot.is_of(name)) {
                let detail = format!(
                    "There is a player called {name} already. If that is you, ask the host to let you back in."
                );
                return Err(Code::NameTaken.because(detail));
            }
            if slots.iter().filter(|slot| slot.is_personal()).count() >= LIMITS.players {
                let most = LIMITS.players;
                return Err(Code::TooLarge.because(format!("A class takes {most} players. The host can remove some.")));
            }
            let slot = KeySlot::new(key.clone(), Role::Player, Some(names::player_id(name)), &self.stop);
            slots.push(KeySlot { address: Some(address), ..slot });
            Ok(Vec::new())
        })?;
        Ok(key)
    }

    /// Removes all of these players or, if one is unknown, none. Returns their ids.
    pub fn remove_players(&self, names: &[String]) -> Result<Vec<String>> {
        let removed = self.change(|slots| {
            let places: BTreeSet<usize> = names.iter().map(|name| place_of(name, slots)).collect::<Result<_>>()?;
            Ok(places.into_iter().rev().map(|place| slots.remove(place)).collect())
        })?;
        Ok(removed.into_iter().filter_map(|identity| identity.player).collect())
    }
}

/// Returns a slot for each of these roles, and one for each stored player.
fn load_slots(
    roles: &[Role],
    given: &BTreeMap<Role, Key>,
    folder: Option<&Path>,
    stop: &CancellationToken,
) -> std::result::Result<Vec<KeySlot>, String> {
    let kept = folder.map(KeysFile::read).transpose()?.flatten();
    let (kept, players) = kept.map(|kept| (kept.keys, kept.players)).unwrap_or_default();
    let shared = roles.iter().map(|role| {
        let key = given.get(role).or(kept.get(role)).cloned().unwrap_or_else(Key::fresh);
        KeySlot { is_given: given.contains_key(role), ..KeySlot::new(key, *role, None, stop) }
    });
    let personal = players.into_iter().map(|(id, key)| KeySlot::new(key, Role::Player, Some(id), stop));
    Ok(shared.chain(personal).collect())
}

/// Takes the players' slots out, if `is_wanted`, and returns them.
fn take_personal(slots: &mut Vec<KeySlot>, is_wanted: bool) -> Vec<KeySlot> {
    slots.extract_if(.., |slot| is_wanted && slot.is_personal()).collect()
}

fn place_of(player: &str, slots: &[KeySlot]) -> Result<usize> {
    let unknown = || Code::NotFound.because(format!("There is no player {}. /api/players lists them.", quoted(player)));
    let name = names::tidy(player);
    slots.iter().position(|slot| slot.is_of(&name)).ok_or_else(unknown)
}

/// Refuses a name that a player cannot have. It names the author of edits, so it must not be that of a role.
fn check_player_name(name: &str) -> Result<()> {
    names::check(name)?;
    if Role::ALL.map(Role::name).iter().chain(&["biotope"]).any(|taken| taken.eq_ignore_ascii_case(name)) {
        return Err(Code::NameTaken.because(format!("{name} is not a player's name here. Choose another.")));
    }
    Ok(())
}

fn file_of(slots: &[KeySlot], address: &Address) -> KeysFile {
    let made = slots.iter().filter(|slot| !slot.is_personal() && !slot.is_given);
    let made = made.map(|slot| (slot.identity.role, slot.key.clone()));
    let players = slots.iter().filter_map(|slot| Some((slot.identity.player.clone()?, slot.key.clone())));
    KeysFile::new(address.clone(), made.collect(), players.collect())
}
