//! Past one machine, on NATS: a world's frames for relays, and a study's runs for workers.
//!
//! Core NATS delivers a message at most once. So nothing here relies on one message: calls fail when they fall silent,
//! relays say again and again what they hold, and a study queues again whatever has gone missing.

mod bus;
mod call;
mod cargo;
mod claim;
mod export;
mod import;
mod queue;
mod study;
mod worker;

pub use bus::{Bus, Login};
pub use call::Failure;
pub use export::{Exports, Interest, Standing};
pub use import::Imports;
pub use study::Workers;
pub use worker::work;

use std::sync::{Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Rises whenever a message changes. It is part of the subjects, so other versions do not meet.
const VERSION: u32 = 1;

fn pack(value: &impl Serialize) -> Bytes {
    rmp_serde::to_vec_named(value).expect("memory can be written to").into()
}

fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    rmp_serde::from_slice(bytes).ok()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
