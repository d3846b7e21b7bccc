//! A server's three keys: telling which one is offered, and replacing one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError, RwLock};

use tokio_util::sync::CancellationToken;

use super::{Address, Kept, Key, Role};
use crate::refusal::{Code, Result};

/// What a valid key gives.
#[derive(Clone)]
pub struct Pass {
    pub role: Role,
    /// Cancelled when the key is replaced, or the server stops.
    pub ended: CancellationToken,
}

#[derive(Clone)]
struct Slot {
    key: Key,
    is_given: bool,
    pass: Pass,
}

pub struct Keys {
    /// In the order of [`Role::ALL`].
    slots: RwLock<[Slot; 3]>,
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
        let kept = folder.map(Kept::read).transpose()?.flatten().map(|kept| kept.keys).unwrap_or_default();
        let slots = Role::ALL.map(|role| Slot {
            key: given.get(&role).or(kept.get(&role)).cloned().unwrap_or_else(Key::fresh),
            is_given: given.contains_key(&role),
            pass: Pass { role, ended: stop.child_token() },
        });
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
        // All three are compared, whichever matches.
        slots.iter().fold(None, |found, slot| if slot.key.is(offered) { Some(slot.pass.clone()) } else { found })
    }

    pub fn key(&self, role: Role) -> Key {
        self.slots.read().unwrap_or_else(PoisonError::into_inner)[role as usize].key.clone()
    }

    /// Blocks until the new key is stored. Then the old one's passes end.
    pub fn replace(&self, role: Role) -> Result<Key> {
        let folder = self.folder.lock().unwrap_or_else(PoisonError::into_inner);
        let mut slots = self.slots.read().unwrap_or_else(PoisonError::into_inner).clone();
        if slots[role as usize].is_given {
            let variable = role.variable();
            return Err(Code::FixedKey.because(format!(
                "This key comes from {variable}, and would be back at the next start. Change that, and restart."
            )));
        }
        let (key, pass) = (Key::fresh(), Pass { role, ended: self.stop.child_token() });
        let old = std::mem::replace(&mut slots[role as usize], Slot { key: key.clone(), is_given: false, pass });
        if let Some(Err(why)) = folder.as_ref().map(|folder| to_keep(&slots, &self.address).write(folder)) {
            return Err(
                Code::StorageFailed.because(format!("A new key cannot be stored ({why}), so the old one stays."))
            );
        }
        *self.slots.write().unwrap_or_else(PoisonError::into_inner) = slots;
        old.pass.ended.cancel();
        tracing::info!(role = role.name(), "a key was replaced");
        Ok(key)
    }
}

fn to_keep(slots: &[Slot], address: &Address) -> Kept {
    let made = slots.iter().filter(|slot| !slot.is_given);
    Kept::new(address.clone(), made.map(|slot| (slot.pass.role, slot.key.clone())).collect())
}
