//! Many runs: sweeps and tournaments. No async.
//!
//! A [`Plan`] is numbered runs, each a function of its number. An [`executor::Executor`] plays them anywhere and in any
//! order, and hands them over in their turns. So a result never depends on who played it.

mod axis;
pub mod executor;
mod factory;
mod influence;
pub mod jobs;
mod mean;
mod measure;
mod order;
mod plan;
mod plot;
pub mod rows;
mod rule_folder;
mod sample;
mod seeds;
mod selection;
mod series;
mod source;
mod standings;
mod study;
mod sweep;
mod tournament;

pub use axis::spelled;
pub use factory::RunFactory;
pub use influence::Influence;
pub use mean::Estimate;
pub use measure::is_over_time;
pub use plan::{Plan, Run, Sweep};
pub use plot::{Figure, FigureFormat};
pub use rule_folder::RuleFolder;
pub use sample::Sampling;
pub use seeds::Seeds;
pub use selection::Selection;
pub use series::Series;
pub use source::{Source, SourceFile, Started, Starter};
pub use standings::{LeftOut, Standing, Standings};
pub use study::StudyFile;
pub use sweep::{Means, Tally};
pub use tournament::{Entrant, NamedExport, Tournament, TournamentState};
