//! The messages of the live socket. The page's types are generated from these, through the OpenAPI file.
//!
//! The binary layout of a frame's tiles is in `stream/`, and REST's bodies stand beside their routes.

mod fps;
mod leap;
mod page;
mod public;
mod scripts;

pub use fps::Fps;
pub use leap::Leap;
pub use page::{
    ClientMessage, Curve, Cut, FrameStatus, HistoryState, Profile, Rectangle, ServerMessage, Travels, WorldDescription,
    WorldMessage,
};
pub use scripts::{JsonFigure, JsonFrame};
