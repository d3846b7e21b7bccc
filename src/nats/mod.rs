//! Talking over NATS: the connection, calls, and bodies of any size. Relays and workers are built on this.
//!
//! Core NATS delivers a message at most once. So nothing here relies on one message: calls fail when they fall silent,
//! relays say again and again what they hold, and a study queues again whatever has gone missing.

mod body;
mod bus;
mod call;

pub use bus::{Bus, Login};
use bytes::Bytes;
pub use call::CallError;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The version of the messages, which rises whenever one changes. It is part of the subjects, so other versions do not
/// meet.
pub const VERSION: u32 = 4;

/// Encodes a message as MessagePack.
pub fn pack(value: &impl Serialize) -> Bytes {
    rmp_serde::to_vec_named(value).expect("memory can be written to").into()
}

pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    rmp_serde::from_slice(bytes).ok()
}
