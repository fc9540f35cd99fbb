//! Tests of the rules of play. They are one binary, which links no editor, store or GPU.
#![allow(clippy::unwrap_used, reason = "in a test, a panic is the failure")]

mod battle;
mod edges;
mod files;
mod format_1;
mod generate;
mod hashes;
mod reports;
mod rpg;
mod rules;
mod scale;
mod solver;
mod story;
mod timeline;
mod trade;
mod world;
