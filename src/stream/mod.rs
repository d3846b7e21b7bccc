//! Turns views of a world into frames, and frames into what each viewer still lacks.

mod binary;
mod frame;
mod json;
mod mirror;
mod patch;
mod relayed;
mod tile;
mod tiling;
mod varint;

pub use binary::BinaryCursor;
pub use frame::{Frame, Heading, Publisher};
pub use json::JsonCursor;
pub use mirror::{Mirror, Mirrored};
pub use relayed::{RelayDecoder, RelayEncoder};
pub use tiling::{COARSEST_BOUNDED_LEVEL, COARSEST_LEVEL, TileKey, Tiles, draw_tiles};
