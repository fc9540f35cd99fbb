//! A game and a prebuilt player, put together as something that anyone can play: a web site or a desktop program.

mod desktop;
mod icon;
mod output;
mod players;
pub(crate) mod web;

use std::path::PathBuf;

use bytes::Bytes;
use dungeon_content::Stored;
use dungeon_content::pack::Pack;
use dungeon_sim::{Game, StartError};

pub use output::is_zip;
pub use players::{Platform, Players};

use crate::{StoreError, Verdict};

const NOTICES: &str = "third-party-notices.txt";

/// The files of an export, not yet on the disk.
pub struct Shipment {
    /// The file that a player opens comes last.
    pub(crate) files: Vec<ShippedFile>,
    platform: Platform,
    /// What the designer should know.
    pub warnings: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct ShippedFile {
    /// The path within the export, with `/` between its parts.
    pub(crate) path: String,
    pub(crate) bytes: Bytes,
    is_program: bool,
}

/// What an export is doing, in the order in which it does them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Step {
    #[default]
    Checking,
    Packing,
    /// The files are being written, and this share of them is done.
    Writing(f32),
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ShipError {
    #[error("the player for {} is not installed. To build it, run “{}” in Dungeon's source folder{}", .0.title(), .0.command(), .0.where_to_build())]
    NoPlayer(Platform),
    #[error("the player for {} is damaged ({cause}). To build it again, run “{}”", platform.title(), platform.command())]
    BadPlayer { platform: Platform, cause: String },
    #[error("the game cannot be played: {0}")]
    CannotStart(#[from] StartError),
    #[error("{} is not from an earlier export, and would be replaced; choose another folder", .0.display())]
    InTheWay(PathBuf),
    #[error("the game could not be packed: {0}")]
    Packing(#[from] std::io::Error),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl ShippedFile {
    fn new(path: impl Into<String>, bytes: impl Into<Bytes>) -> Self {
        Self {
            path: path.into(),
            bytes: bytes.into(),
            is_program: false,
        }
    }
}

impl Step {
    pub fn text(self) -> &'static str {
        match self {
            Self::Checking => "Checking the game and running its playtests",
            Self::Packing => "Packing the game",
            Self::Writing(_) => "Writing the files",
        }
    }

    /// About how much of the export is done, from 0 to 1.
    pub fn share(self) -> f32 {
        match self {
            Self::Checking => 0.1,
            Self::Packing => 0.3,
            Self::Writing(share) => 0.5 + share / 2.0,
        }
    }
}

impl Shipment {
    /// Makes an export in memory. Errors and failing playtests stop it as they stop a publish, unless `allow_problems`.
    pub fn make(
        game: &Stored,
        platform: Platform,
        players: &Players,
        allow_problems: bool,
        report: &dyn Fn(Step),
    ) -> Result<Self, ShipError> {
        let player = players.find(platform)?;
        report(Step::Checking);
        let objections = Verdict::on(game).objections();
        if !objections.is_empty() && !allow_problems {
            return Err(StoreError::Objections(objections).into());
        }
        Game::new(game.content(), 0)?;

        report(Step::Packing);
        let pack = || pack_of(game, crate::Manifest::of(game.files()).hash());
        let files = match platform {
            Platform::Web => web::site(game, &player)?,
            Platform::Linux => desktop::for_linux(game.content(), &pack(), &player)?,
            Platform::Windows => desktop::for_windows(game.content(), &pack(), &player)?,
            Platform::MacOs => desktop::for_macos(game.content(), &pack(), &player)?,
        };
        let mut warnings = Vec::new();
        if ["dungeon", "untitled"].contains(&game.content().id().as_str()) {
            warnings.push("The game has no Title of its own, so it shares its players' saves with every other such game. Give it one in Game settings.".to_owned());
        }
        match platform {
            Platform::Web => warnings.extend(web::beyond_itch_limits(&files)),
            Platform::MacOs => warnings.push(
                "The macOS bundle is not signed, and has never been tried on a Mac.".to_owned(),
            ),
            Platform::Linux | Platform::Windows => {}
        }
        Ok(Self {
            files,
            platform,
            warnings,
        })
    }

    /// The size of all the files, before any compression by a zip.
    pub fn byte_count(&self) -> u64 {
        self.files.iter().map(|file| file.bytes.len() as u64).sum()
    }
}

fn pack_of(game: &Stored, version: crate::Hash) -> Pack {
    Pack {
        version: version.to_string(),
        ..Pack::of(game)
    }
}
