//! Keys, roles, and the links that carry them. What a role may do is in the table in `http/routes/mod.rs`.

mod address;
mod file;
mod interfaces;
mod invitation;
mod key;
mod keys;
mod returns;

pub use address::{Address, PublicUrl};
pub use file::{KEYS_FILE, KeysFile};
pub use interfaces::lan_addresses;
pub use invitation::Invitation;
pub use key::{JoinCode, Key, Role};
pub use keys::{Identity, Keys, Player};
pub use returns::{ReturnRequest, Returns};
