//! Groups of flags that several commands take.

pub mod executor;
pub mod listen;
pub mod logs;
pub mod nats;
pub mod rules;
pub mod source;
