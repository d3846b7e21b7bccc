//! How commands read, write, print and stop.

pub mod desktop;
pub mod draft;
pub mod files;
pub mod hand_ins;
pub mod interrupt;
pub mod outputs;
pub mod process;
pub mod progress;
pub mod scripts;
pub mod study;
pub mod terminal;
