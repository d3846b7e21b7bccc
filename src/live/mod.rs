//! Worlds that run: the task that owns each one, its pace, its feed, and the list of them all.

mod broadcast;
mod feed;
mod handle;
mod owner;
mod pace;
mod registry;
mod summary;
mod task;

pub use feed::Viewer;
pub use handle::{Control, Handle};
pub use pace::{Fps, Pace, Playback};
pub use registry::{Registry, WorldName};
pub use summary::Summary;
