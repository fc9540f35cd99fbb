//! `dungeon-player`: a thin window around the stage.

#![windows_subsystem = "windows"]

use std::process::ExitCode;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::Context;
use clap::Parser;
use dungeon_player::{Recipient, Reporter};
use dungeon_sim::{BugReport, Game};
use dungeon_slots::{Connection, GameSource, Home, Location, Manifest, Store};
use dungeon_stage::Profile;

/// A report names its game by a hash of every file. That waits for the start to be over, but not until a publish has
/// replaced a sound.
const HASHING_DELAY: Duration = Duration::from_secs(10);

/// Plays a Dungeon game.
///
/// Arrows, WASD or a click walk. Enter or Space interacts. Tab shows the party. Esc pauses. F4 reports a problem.
#[derive(Parser)]
#[command(
    name = "dungeon-player",
    version,
    after_help = "Examples:\n  dungeon-player\n  dungeon-player slot:draft\n  dungeon-player path/to/game\n  dungeon-player https://games.example.com/public/alpha"
)]
struct Arguments {
    /// A folder, slot:NAME, public:RELEASE, sample:NAME, offer:N, shared:USER/SLOT or a release's URL
    #[arg(default_value = "public:official")]
    game: GameSource,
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
    let user = arguments
        .connection
        .user
        .clone()
        .unwrap_or_else(Home::login_name);
    // By where the game is and not by what it holds, so that a save is still found after a publish.
    let player = store
        .home()
        .path()
        .join("players")
        .join(dungeon_content::fold(&user).as_ref());
    let folder = player.join(arguments.game.key(store.as_ref()));
    let profile = Profile::open(folder.clone());
    let opened = arguments.game.open_streamed(store.as_ref());
    let (stored, unreachable) = match &arguments.game {
        GameSource::At(location) => location.or_cached(store.as_ref(), opened)?,
        _ => (opened?, None),
    };
    if let Some(unreachable) = &unreachable {
        eprintln!("{unreachable}; playing the copy from the last visit");
    }
    let print_errors = || {
        let problems = stored.problems(stored.content());
        for problem in problems.iter().filter(|problem| problem.is_error()) {
            eprintln!("{problem}");
        }
    };
    // The window does not wait for the checks.
    std::thread::scope(|scope| {
        scope.spawn(print_errors);
        let game = Game::new(stored.content(), 0)
            .with_context(|| format!("{} cannot be played", arguments.game))?;
        let files = stored.files().clone();
        let version = Arc::new(LazyLock::new(move || {
            Manifest::of(&files).hash().to_string()
        }));
        let early = version.clone();
        std::thread::spawn(move || {
            std::thread::sleep(HASHING_DELAY);
            LazyLock::force(&early);
        });
        let reporter = Reporter {
            version: Box::new(move || String::clone(&version)),
            folder: folder.join("reports"),
            recipient: recipient(arguments, store),
            shows_key: true,
        };
        dungeon_player::play_in_window("dungeon-player", game, profile, reporter)
            .map_err(anyhow::Error::msg)
    })
}

/// Reports go to the store that the game came from. For a URL that is its server, where the user must be signed in.
fn recipient(
    Arguments {
        game,
        mut connection,
    }: Arguments,
    store: Arc<dyn Store>,
) -> Option<Recipient> {
    let (game, store) = match game {
        GameSource::At(Location::Url(url)) => {
            connection.server = Some(url.server);
            (Location::Public(url.release).into(), connection.store())
        }
        game => (game, store),
    };
    let place = store
        .server()
        .map_or("this computer's home".to_owned(), ToString::to_string);
    let words = format!(
        "Send gives it to the game's designers on {place}, as {}.",
        store.user()
    );
    let takes_reports = game.takes_reports();
    let send = move |report: &BugReport| match store
        .team()
        .and_then(|team| team.send_report(&game, report))
    {
        Ok(number) => Ok(format!("Thank you. It is report {number}.")),
        Err(cause) => Err(cause.to_string()),
    };
    takes_reports.then(|| Recipient {
        words,
        send: Arc::new(send),
    })
}
