//! The commands, and the manual that shows them.

#[path = "../common/mod.rs"]
mod common;

mod beginners;
mod ctl;
mod docs;
mod exports;
mod gradebook;
mod grading;
mod hand_ins;
mod infection;
mod layers;
mod library;
mod models;
mod outputs;
mod plane;
mod rule_files;
mod run;
mod studies;
mod sweeps;
mod tournaments;
