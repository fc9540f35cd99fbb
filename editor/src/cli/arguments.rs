//! The commands and their flags, with their help.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use dungeon_content::language::LanguageCode;
use dungeon_content::{Name, Stored};
use dungeon_slots::{Connection, GameSource, Location, Release, Store, StoreError, VersionNumber};

use super::{exchange, releases, slots, team};

pub(super) const GAME_HELP: &str = "A folder, slot:NAME, public:RELEASE, sample:NAME, offer:N, shared:USER/SLOT, report:N or a release's URL";
const EXAMPLES: &str = "Examples:
  dungeon                                     open the editor
  dungeon copy sample:catacombs slot:draft    start a slot from the starter game
  dungeon check slot:draft                    list its problems
  dungeon test slot:draft                     run its playtests
  dungeon solve slot:draft                    see whether it can be won, or lost for good
  dungeon export slot:draft --map Crypt -o crypt.tmx
  dungeon import crypt.tmx slot:tiled         make a slot from a Tiled map
  dungeon update draft                        merge in what was published since
  dungeon offer draft                         offer it to the publishers
  dungeon --user joy publish draft            make it the alpha release
  dungeon slots history draft                 list its versions
  dungeon diff public:alpha slot:draft        see what publishing would change";

/// An editor for tile-based dungeon games, with the game running inside it.
#[derive(Parser)]
#[command(name = "dungeon", version, after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    pub(super) connection: Connection,
    #[command(subcommand)]
    pub(super) command: Option<Command>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Open the editor
    Edit {
        #[arg(help = GAME_HELP)]
        game: Option<GameSource>,
    },
    /// Load a game and save it elsewhere: a new slot, a backup or an export
    Copy {
        #[arg(help = GAME_HELP)]
        from: GameSource,
        /// A folder or slot:NAME
        #[arg(value_parser = writable)]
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
        game: GameSource,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print what the game sees, as JSON
    Dump {
        #[arg(help = GAME_HELP)]
        game: GameSource,
    },
    /// Play a script with no window, and print the final state
    Run {
        #[arg(help = GAME_HELP)]
        game: GameSource,
        /// The steps to play
        #[arg(long, value_name = "FILE")]
        script: PathBuf,
        /// Overrides the script's own seed
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
        /// Also print what a player of this language is shown, and take screenshots in it
        #[arg(long, value_name = "CODE")]
        language: Option<LanguageCode>,
    },
    /// Make or update the gettext catalogue of a language, and print how much is translated
    Translate {
        /// A folder or slot:NAME
        #[arg(value_parser = writable)]
        game: Location,
        /// Such as fr, ja or pt_BR
        #[arg(long, value_name = "CODE")]
        language: LanguageCode,
    },
    /// Run every playtest of a game
    Test {
        #[arg(help = GAME_HELP)]
        game: GameSource,
    },
    /// Find out whether a game can be won, and lost for good; exit 0 only if it is winnable with no dead end found
    Solve(SolveArguments),
    /// Play the winning way on many seeds, and print how each fight goes
    Balance {
        #[arg(help = GAME_HELP)]
        game: GameSource,
        /// How many; 200 unless the game's Balance Seeds says otherwise
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
        seeds: Option<u32>,
        /// Print JSON, with the least and the most of each figure
        #[arg(long)]
        json: bool,
    },
    /// Play the playtests, or the solver's way, and score what is drawn and heard out of 100
    Feel {
        #[arg(help = GAME_HELP)]
        game: GameSource,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Draw a whole map as a PNG
    Render(RenderArguments),
    /// Flip and roll an image file, in that order
    Tile(TileArguments),
    /// Bring in a Tiled map, an LDtk project, a PNG or an Aseprite file
    Import(exchange::ImportArguments),
    /// Add a dungeon that the solver has proved can be won, with its playtest
    Generate(super::generating::GenerateArguments),
    /// Ship the game for the web or a desktop, or write a map, an image or a sheet
    Export(exchange::ExportArguments),
    /// Bring a folder from before game.json to format 1, or a game to format 2, keeping backups
    Migrate(exchange::MigrateArguments),
    /// Work with your slots and their versions
    Slots {
        #[command(subcommand)]
        command: slots::SlotsCommand,
        /// Print JSON
        #[arg(long, global = true)]
        json: bool,
    },
    /// List what changed from one game to another, by actor, ability, image and cell
    Diff {
        /// The old game; slot:NAME@VERSION and public:RELEASE@VERSION name a version
        #[arg(value_parser = game_version)]
        a: GameVersion,
        /// The new game
        #[arg(value_parser = game_version)]
        b: GameVersion,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Merge what was published since into a slot; on a conflict, list them, change nothing and exit 1
    Update(team::UpdateArguments),
    /// Offer a slot's saved state to the publishers, and print the offer's number
    Offer(team::OfferArguments),
    /// List, accept, decline or withdraw offers
    Offers {
        #[command(subcommand)]
        command: team::OffersCommand,
        /// Print JSON
        #[arg(long, global = true)]
        json: bool,
    },
    /// Let others open and play a slot, by name or by a link, and list who may
    Share(team::ShareArguments),
    /// List, read and close testers' reports
    Reports {
        #[command(subcommand)]
        command: team::ReportsCommand,
        /// Print JSON
        #[arg(long, global = true)]
        json: bool,
    },
    /// Make a release equal to a slot's saved state (publishers only)
    Publish {
        /// The slot's name
        #[arg(value_parser = slot_name)]
        slot: Name,
        /// alpha or official
        #[arg(long, default_value = "alpha")]
        release: Release,
        #[command(flatten)]
        arguments: releases::PublishArguments,
    },
    /// Make the official release equal to alpha (publishers only)
    Promote(releases::PublishArguments),
    /// Put a release back to the game before its present one (publishers only)
    Rollback {
        /// alpha or official
        #[arg(long, default_value = "alpha")]
        release: Release,
        /// Go to this version of the log instead
        #[arg(long, value_name = "VERSION")]
        to: Option<VersionNumber>,
        /// A line for the log
        #[arg(long, value_name = "TEXT")]
        note: Option<String>,
    },
    /// List who published what to a release, the newest first
    Log {
        /// alpha or official
        #[arg(long, default_value = "alpha")]
        release: Release,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Convert an asset as the server does, to standard output
    Ink {
        #[arg(help = GAME_HELP)]
        game: GameSource,
        /// Such as 'tiles/water.csv?png&w=8&h=8'
        request: String,
    },
    /// Sign in to --server as --user, and keep the token
    Login {
        /// Read the password from the first line of standard input
        #[arg(long, required = true)]
        password_stdin: bool,
    },
    /// Revoke the token that is kept for --server
    Logout,
}

/// A game as it is, or as one of its versions has it.
#[derive(Clone)]
pub(super) struct GameVersion {
    game: GameSource,
    version: Option<VersionNumber>,
}

impl GameVersion {
    pub(super) fn open(&self, store: &dyn Store) -> Result<Stored, StoreError> {
        match (&self.game, self.version) {
            (GameSource::At(location), Some(version)) => location.open_version(store, version),
            (game, _) => game.open_streamed(store),
        }
    }
}

fn game_version(text: &str) -> Result<GameVersion, String> {
    match text
        .rsplit_once('@')
        .filter(|_| text.starts_with("slot:") || text.starts_with("public:"))
    {
        Some((game, version)) => Ok(GameVersion {
            game: game.parse()?,
            version: Some(version.parse()?),
        }),
        None => Ok(GameVersion {
            game: text.parse()?,
            version: None,
        }),
    }
}

#[derive(Args)]
pub(super) struct RenderArguments {
    #[arg(help = GAME_HELP)]
    pub(super) game: GameSource,
    /// The map to draw
    #[arg(long, value_name = "NAME")]
    pub(super) map: String,
    /// The picture to write
    #[arg(short, long, value_name = "OUT.png")]
    pub(super) output: PathBuf,
    /// How many pixels of the picture each of the art's becomes, across
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) scale: u32,
    /// Draw only the layers
    #[arg(long)]
    pub(super) no_actors: bool,
}

#[derive(Args)]
pub(super) struct TileArguments {
    /// An image, such as tiles/wall.csv
    pub(super) file: PathBuf,
    /// Flip left to right
    #[arg(long)]
    pub(super) flip_h: bool,
    /// Flip top to bottom
    #[arg(long)]
    pub(super) flip_v: bool,
    /// Move pixels right by this many, wrapping
    #[arg(
        long,
        value_name = "N",
        default_value_t = 0,
        allow_negative_numbers = true
    )]
    pub(super) roll_x: i32,
    /// Move pixels down by this many, wrapping
    #[arg(
        long,
        value_name = "N",
        default_value_t = 0,
        allow_negative_numbers = true
    )]
    pub(super) roll_y: i32,
    /// The file to write, which may be FILE [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    pub(super) output: Option<PathBuf>,
}

/// Refuses `offer:N` and the like, which would otherwise name a new folder.
pub(super) fn writable(text: &str) -> Result<Location, String> {
    match text.parse()? {
        GameSource::At(location) => Ok(location),
        game => Err(StoreError::ReadOnly(game.to_string()).to_string()),
    }
}

pub(super) fn slot_name(text: &str) -> Result<Name, dungeon_content::NameError> {
    Name::new(text.strip_prefix("slot:").unwrap_or(text))
}

#[derive(clap::Args)]
pub(super) struct SolveArguments {
    #[arg(help = GAME_HELP)]
    pub(super) game: GameSource,
    /// Print JSON, with a script for each dead end
    #[arg(long)]
    pub(super) json: bool,
    /// Write the script that wins
    #[arg(long, value_name = "OUT")]
    pub(super) script: Option<PathBuf>,
    /// Stop after this long; 10 unless the game's Solver Seconds says otherwise
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) seconds: Option<u32>,
    /// Also exit 1 if the search for dead ends is incomplete
    #[arg(long)]
    pub(super) strict: bool,
    /// Start where this script ends
    #[arg(long, value_name = "SCRIPT")]
    pub(super) from: Option<PathBuf>,
    /// Take no win from the game's playtests
    #[arg(long)]
    pub(super) no_playtests: bool,
}
