//! Worlds that run: the task that owns each one, its pace, its feed, and the list of them all.

mod broadcast;
mod feed;
mod handle;
mod keeper;
mod name;
mod orders;
mod owner;
mod pace;
mod registry;
mod summary;
mod task;

pub use feed::Viewer;
pub use handle::{Change, Control, Handle, Order};
pub use name::WorldName;
pub use pace::{Fps, Pace, Playback};
pub use registry::Registry;
pub use summary::Summary;
