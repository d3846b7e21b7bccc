//! The simulations, their files and their histories.

#[path = "../common/mod.rs"]
mod common;

mod animals;
mod budget;
mod bytes;
mod contract;
mod critters;
mod custom;
mod families;
mod files;
mod infection;
mod infection_rivals;
mod java;
mod life;
mod nature;
mod originals;
mod patterns;
mod plane;
mod plane_files;
mod posted;
mod presets;
mod rule_files;
mod snapshots;
mod species;
mod spreadsheets;
