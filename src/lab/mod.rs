//! Many runs: sweeps and tournaments. No async.
//!
//! A [`Plan`] is numbered runs, each a function of its number. An [`executor::Executor`] plays them anywhere and in any
//! order, and hands them over in theirs. So a result never depends on who played it.

mod axis;
pub mod executor;
pub mod jobs;
mod mean;
mod plan;
mod plot;
mod rule_folder;
mod selection;
mod source;
mod standings;
mod sweep;
mod tournament;

pub use axis::spelled;
pub use mean::Estimate;
pub use plan::{Plan, Run, RunFactory, Sweep};
pub use plot::plot;
pub use rule_folder::RuleFolder;
pub use selection::Selection;
pub use source::{Source, SourceFile, Started};
pub use standings::{LeftOut, Standing, Standings};
pub use sweep::{Means, Tally};
pub use tournament::{Entrant, NamedExport, Tournament, TournamentState};
