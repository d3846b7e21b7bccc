//! Turns views of a world into frames, and frames into what each viewer still lacks.

mod binary;
mod frame;
mod json;
mod mirror;
mod patch;
mod relayed;
mod tile;

pub use binary::BinaryCursor;
pub use frame::{Frame, Heading, Publisher, Status};
pub use json::JsonCursor;
pub use mirror::{Mirror, Mirrored};
pub use relayed::{Replica, Summarizer};
pub use tile::{Rectangle, TileKey, Tiles};
