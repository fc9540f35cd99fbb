//! Tests of a game's files, edits and checks. They are one binary, which links no editor, store or GPU.
#![allow(clippy::unwrap_used, reason = "in a test, a panic is the failure")]

mod brushes;
mod diff;
mod editing;
mod files;
mod format_2;
mod inheritance;
mod merge;
mod patterns;
mod references;
mod rpg;
mod scale;
mod warnings;
