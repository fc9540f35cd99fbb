//! Games in memory, for the tests of every crate. It needs only `content` and `sim`, so their tests link nothing else.

mod dungeons;
mod folders;
mod games;
mod long;
mod reports;
mod stacks;
mod stories;
mod tiny;

pub use dungeons::*;
pub use folders::{fixture, read_folder, sample_game, sample_in_format_1, sample_names};
pub use games::{
    at, cast, cell, edited, name, play, property_runner, text_of, two_rooms, two_rooms_with,
    with_files,
};
pub use long::{block_room, long_game};
pub use reports::{dumped_actor, problems};
pub use stacks::stacked_dungeon;
pub use stories::{STORY_ABILITIES, chapter, cook, story};
pub use tiny::{TinyGame, tiny_game};
