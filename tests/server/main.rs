//! The server, through REST and its sockets.

#[path = "../common/mod.rs"]
mod common;

mod access;
mod class;
mod classes;
mod events;
mod exports;
mod guards;
mod hand_ins;
mod history;
mod infection;
mod java;
mod jdk;
mod jobs;
mod models;
mod pictures;
mod plane;
mod plane_views;
mod proxy;
mod public;
mod rest;
mod restarts;
mod returns;
mod rule_files;
mod runaways;
mod scripts;
mod socket;
mod steering;
mod store;
mod trash;
