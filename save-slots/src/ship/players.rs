//! The prebuilt players, which `./dev players` makes, and where they are looked for.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::Home;
use crate::error::During;

use super::ShipError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Platform {
    #[value(skip)]
    Web,
    Linux,
    Windows,
    #[value(name = "macos")]
    MacOs,
}

/// The folders that may hold players, the first choice first.
#[derive(Clone, Debug)]
pub struct Players(Vec<PathBuf>);

/// The folder of one prebuilt player.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PrebuiltPlayer(PathBuf);

impl Platform {
    pub const ALL: [Self; 4] = [Self::Web, Self::Windows, Self::Linux, Self::MacOs];

    /// The platform's name, as it follows "the player for".
    pub fn title(self) -> &'static str {
        match self {
            Self::Web => "the web",
            Self::Linux => "Linux",
            Self::Windows => "Windows",
            Self::MacOs => "macOS",
        }
    }

    pub fn command(self) -> String {
        format!("./dev players {self}")
    }

    /// Whether this system can build its player.
    pub fn is_built_here(self) -> bool {
        match self {
            Self::Web => true,
            Self::Linux => cfg!(target_os = "linux"),
            Self::Windows => cfg!(any(target_os = "linux", windows)),
            Self::MacOs => cfg!(target_os = "macos"),
        }
    }

    pub(super) fn where_to_build(self) -> String {
        if self.is_built_here() {
            String::new()
        } else {
            format!(
                " on {}, and copy the folder that it makes to this machine",
                self.title()
            )
        }
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Web => "web",
            Self::Linux => "linux",
            Self::Windows => "windows",
            Self::MacOs => "macos",
        })
    }
}

impl Players {
    /// Looks only in `DUNGEON_PLAYERS`, if that is set. Otherwise it looks for the home's players, those that came with
    /// this program, and those of the platform's data folder.
    pub fn new(home: &Home) -> Self {
        if let Some(folder) =
            std::env::var_os("DUNGEON_PLAYERS").filter(|folder| !folder.is_empty())
        {
            return Self(vec![folder.into()]);
        }
        let beside = std::env::current_exe()
            .unwrap_or_default()
            .with_file_name("");
        let parents = [
            home.path().to_owned(),
            beside.clone(),
            beside.join("../share/dungeon"),
            Home::new(None).path().to_owned(),
        ];
        Self(parents.map(|parent| parent.join("prebuilt")).into())
    }

    pub fn check(&self, platform: Platform) -> Result<(), ShipError> {
        self.find(platform).map(drop)
    }

    pub(crate) fn find(&self, platform: Platform) -> Result<PrebuiltPlayer, ShipError> {
        let folders = self
            .0
            .iter()
            .map(|folder| folder.join(env!("CARGO_PKG_VERSION")));
        let mut folders = folders.map(|folder| folder.join(platform.to_string()));
        folders
            .find(|folder| folder.is_dir())
            .map(PrebuiltPlayer)
            .ok_or(ShipError::NoPlayer(platform))
    }

    /// The source folder that this program was built in, if it is still there to build players in.
    pub fn checkout() -> Option<&'static Path> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).parent()?;
        // `cargo install --git` builds in a folder of cargo's own, which it marks.
        (cfg!(unix) && folder.join("dev").is_file() && !folder.join(".cargo-ok").exists())
            .then_some(folder)
    }
}

impl PrebuiltPlayer {
    pub(super) fn read(&self, name: &str) -> Result<Vec<u8>, ShipError> {
        let path = self.0.join(name);
        Ok(std::fs::read(&path).during("read", &path)?)
    }

    pub(super) fn notices(&self) -> Result<Vec<u8>, ShipError> {
        self.read("notices.txt")
    }

    /// A time that changes when the player is built again.
    pub(crate) fn stamp(&self) -> Option<std::time::SystemTime> {
        self.0
            .metadata()
            .and_then(|metadata| metadata.modified())
            .ok()
    }
}
