//! The command line. Data goes to standard output and messages to standard error. The exit status is 0 for
//! success, 1 for a failed check or a refusal, and 2 for wrong usage.

mod games;
mod pictures;
mod playing;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser, Subcommand};
use dungeon_content::{Name, Stored};
use dungeon_slots::{Home, LocalStore, Location, Release, Store};

pub(crate) use pictures::read_file;

const GAME_HELP: &str = "A folder, slot:NAME, public:RELEASE or sample:NAME";
const EXAMPLES: &str = "Examples:
  dungeon                                     open the editor
  dungeon copy sample:catacombs slot:draft    start a slot from the starter game
  dungeon check slot:draft                    list its problems
  dungeon test slot:draft                     run its playtests
  dungeon --user joy publish draft            make it the alpha release";

/// An editor for tile-based dungeon games, with the game running inside it.
#[derive(Parser)]
#[command(name = "dungeon", version, after_help = EXAMPLES)]
struct Arguments {
    /// The folder of slots and releases [default: the platform's data folder]
    #[arg(long, global = true, env = "DUNGEON_HOME", value_name = "DIR")]
    home: Option<PathBuf>,
    /// Whose slots to use [default: the login name]
    #[arg(long, global = true, env = "DUNGEON_USER", value_name = "NAME")]
    user: Option<Name>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Open the editor
    Edit {
        #[arg(help = GAME_HELP)]
        game: Option<Location>,
    },
    /// Load a game and save it elsewhere: a new slot, a backup or an export
    Copy {
        #[arg(help = GAME_HELP)]
        from: Location,
        /// A folder or slot:NAME
        to: Location,
        /// Make an existing game equal to FROM, sparing dot files
        #[arg(long)]
        force: bool,
        /// Write every file afresh in the standard form
        #[arg(long)]
        rewrite: bool,
    },
    /// List a game's problems; exit 1 if any is an error
    Check {
        #[arg(help = GAME_HELP)]
        game: Location,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print what the game sees, as JSON
    Dump {
        #[arg(help = GAME_HELP)]
        game: Location,
    },
    /// Play a script with no window, and print the final state
    Run {
        #[arg(help = GAME_HELP)]
        game: Location,
        /// The steps to play
        #[arg(long, value_name = "FILE")]
        script: PathBuf,
        /// Overrides the script's own seed
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
    },
    /// Run every playtest of a game
    Test {
        #[arg(help = GAME_HELP)]
        game: Location,
    },
    /// Draw a whole map as a PNG
    Render(RenderArguments),
    /// Flip and roll an image file, in that order
    Tile(TileArguments),
    /// Work with your slots
    #[command(subcommand)]
    Slots(SlotsCommand),
    /// Make a release equal to a slot's saved state (publishers only)
    Publish {
        /// The slot's name
        #[arg(value_parser = slot_name)]
        slot: Name,
        /// alpha or official
        #[arg(long, default_value = "alpha")]
        release: Release,
        /// Publish in spite of errors and failing playtests
        #[arg(long)]
        allow_problems: bool,
    },
}

#[derive(Subcommand)]
enum SlotsCommand {
    /// List your slots
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(Args)]
struct RenderArguments {
    #[arg(help = GAME_HELP)]
    game: Location,
    /// The map to draw
    #[arg(long, value_name = "NAME")]
    map: String,
    /// The picture to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// How many pixels of the picture each of the art's becomes, across
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    scale: u32,
    /// Draw only the layers
    #[arg(long)]
    no_actors: bool,
}

#[derive(Args)]
struct TileArguments {
    /// An image, such as tiles/wall.csv
    file: PathBuf,
    /// Flip left to right
    #[arg(long)]
    flip_h: bool,
    /// Flip top to bottom
    #[arg(long)]
    flip_v: bool,
    /// Move pixels right by this many, wrapping
    #[arg(
        long,
        value_name = "N",
        default_value_t = 0,
        allow_negative_numbers = true
    )]
    roll_x: i32,
    /// Move pixels down by this many, wrapping
    #[arg(
        long,
        value_name = "N",
        default_value_t = 0,
        allow_negative_numbers = true
    )]
    roll_y: i32,
    /// The file to write, which may be FILE [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

fn slot_name(text: &str) -> Result<Name, dungeon_content::NameError> {
    Name::new(text.strip_prefix("slot:").unwrap_or(text))
}

/// Runs the `dungeon` program with the arguments of this process.
pub fn run_command_line() -> ExitCode {
    run(Arguments::parse()).unwrap_or_else(|error| {
        eprintln!("dungeon: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(arguments: Arguments) -> Result<ExitCode> {
    let (home, user) = (
        Home::new(arguments.home),
        arguments.user.unwrap_or_else(Home::login_name),
    );
    let store = &LocalStore::new(home.clone(), user.clone());
    match arguments.command.unwrap_or(Command::Edit { game: None }) {
        Command::Edit { game } => {
            crate::app::open_window(crate::Launch::prepare(home, user, game)?)?
        }
        Command::Copy {
            from,
            to,
            force,
            rewrite,
        } => games::copy(store, &from, &to, force, rewrite)?,
        Command::Check { game, json } => return games::check(&game.open(store)?, json),
        Command::Dump { game } => print_json(&dungeon_content::dump(
            open_reporting(store, &game)?.content(),
        ))?,
        Command::Run { game, script, seed } => {
            playing::run(open_reporting(store, &game)?.content(), &script, seed)?
        }
        Command::Test { game } => return playing::test(open_reporting(store, &game)?.content()),
        Command::Render(arguments) => pictures::render(
            open_reporting(store, &arguments.game)?.content(),
            &arguments,
        )?,
        Command::Tile(arguments) => pictures::tile(&arguments)?,
        Command::Slots(SlotsCommand::List { json }) => games::list_slots(store, json)?,
        Command::Publish {
            slot,
            release,
            allow_problems,
        } => games::publish(store, &slot, release, allow_problems)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Opens a game, and says what is wrong with it, since the result may be missing something for that reason.
fn open_reporting(store: &dyn Store, game: &Location) -> Result<Stored> {
    let stored = game.open(store)?;
    stored
        .problems(stored.content())
        .iter()
        .for_each(|problem| eprintln!("{problem}"));
    Ok(stored)
}

/// A reader that has had enough, such as `head`, is no failure.
fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    match std::io::stdout().write_all(bytes.as_ref()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(value)? + "\n")
}

fn exit_code(has_passed: bool) -> ExitCode {
    if has_passed {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
