//! Served worlds: each one's actor and feed, and the registry of them all.

mod actor;
mod feed;
mod handle;
mod memory;
mod name;
mod observation;
mod registry;
mod resources;
mod restore;
mod summary;

pub use actor::guests::{BENCHED_BY_HOST, check_area, check_entry, check_practice};
pub use actor::pace::{Pace, Playback};
pub use actor::persist::cannot_store;
pub use feed::fanout::Listener;
pub use feed::presence::Person;
pub use feed::relayed::{RelayAudience, RelaySubscription};
pub use feed::{Feed, LatestFrame, Viewer};
pub use handle::{Change, Control, StepRequest, WorldHandle, WorldRequest};
pub use memory::{MemoryClaim, MemoryPool};
pub use name::WorldName;
pub use observation::{Observable, Observation};
pub use registry::{COURSE_WORLDS, FIRST_WORLDS, Registry};
pub use resources::{Capacity, WorldResources};
pub use restore::RestoreTarget;
pub use summary::Summary;
