//! The simulations. Pure: no clock, no I/O, the same on every machine and on any number of threads.

mod agent;
mod attributes;
mod condition;
mod count;
pub mod critters;
pub mod custom;
mod description;
mod edit;
mod event;
mod extent;
mod facing;
mod fingerprint;
mod footprint;
mod grid;
pub mod language;
pub mod life;
mod model;
pub mod nature;
mod neighbors;
pub mod params;
mod placement;
mod plain;
pub mod quadtree;
mod rng;
mod script;
mod simd;
pub mod state;
mod view;
mod viewable;
mod world;

pub use agent::{Agent, Badges, Glyph, Looks, Name, Placement};
pub use attributes::{Attribute, AttributeKind, AttributeValue, Attributes};
pub use condition::Condition;
pub use count::{Count, as_counts};
pub use description::{Description, Stat, no_scripts};
pub use edit::{Edit, Notes};
pub use event::{Event, EventKind, EventLog, Observer, Subject, bearing};
pub use extent::{Extent, Position, Region};
pub use facing::Facing;
pub use footprint::Footprint;
pub use grid::{Border, Grid, Point, Shape};
pub use model::{Model, ModelName};
pub use params::{Param, Params};
pub use plain::PlainView;
pub use quadtree::Quadtree;
pub use rng::Rng;
pub use script::{Member, SavedScript, Script};
pub use simd::Vectors;
pub use state::State;
pub use view::{Appearance, Color, Figure, Icon, LegendEntry, PaletteEntry, Tint, View, Window};
pub use viewable::Viewable;
pub use world::World;

/// The version of the rules. It rises whenever equal seeds stop giving equal runs.
pub const ENGINE_VERSION: u32 = 1;
