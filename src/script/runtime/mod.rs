//! What runs any script, whatever its game: the sandbox, its budgets, and the watchdog.

mod bytecode;
pub mod confine;
pub mod cost;
pub mod host;
pub mod parts;
pub mod report;
pub mod runner;
pub mod sandbox;
pub mod watchdog;
