//! `dungeon-player`: a thin window around the stage.

#![windows_subsystem = "windows"]

use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;
use dungeon_sim::Game;
use dungeon_slots::{Connection, Home, Location};
use dungeon_stage::Profile;

/// Plays a Dungeon game.
///
/// Arrows, WASD or a click walk. Enter or Space interacts. Tab shows the party. Esc pauses.
#[derive(Parser)]
#[command(
    name = "dungeon-player",
    version,
    after_help = "Examples:\n  dungeon-player\n  dungeon-player slot:draft\n  dungeon-player path/to/game\n  dungeon-player https://games.example.com/public/alpha"
)]
struct Arguments {
    /// A folder, slot:NAME, public:RELEASE, sample:NAME or a release's URL
    #[arg(default_value = "public:official")]
    game: Location,
    #[command(flatten)]
    connection: Connection,
}

fn main() -> ExitCode {
    dungeon_desktop::attach_console();
    match play(dungeon_slots::parse_arguments()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            dungeon_desktop::report_failure("dungeon-player", &format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn play(arguments: Arguments) -> anyhow::Result<()> {
    let store = arguments.connection.store();
    let user = arguments.connection.user.unwrap_or_else(Home::login_name);
    // By where the game is and not by what it holds, so that a save is still found after a publish.
    let player = store
        .home()
        .path()
        .join("players")
        .join(dungeon_content::fold(&user).as_ref());
    let profile = Profile::open(player.join(arguments.game.key(store.as_ref())));
    let (stored, unreachable) = arguments.game.open_or_cached(store.as_ref())?;
    if let Some(unreachable) = &unreachable {
        eprintln!("{unreachable}; playing the copy from the last visit");
    }
    for problem in stored
        .problems(stored.content())
        .iter()
        .filter(|problem| problem.is_error())
    {
        eprintln!("{problem}");
    }
    let game = Game::new(stored.content(), 0)
        .with_context(|| format!("{} cannot be played", arguments.game))?;

    dungeon_player::play_in_window("dungeon-player", game, profile).map_err(anyhow::Error::msg)
}
