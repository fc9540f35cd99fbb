use std::path::{Path, PathBuf};

use dungeon_content::{Name, OpenError};

use crate::Objections;

/// Why a game could not be read or written. Unless it says otherwise, nothing has changed.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("could not {action} {}: {cause}", path.display())]
    Disk {
        action: &'static str,
        path: PathBuf,
        cause: std::io::Error,
    },
    #[error("{place}: {cause}")]
    Open { place: String, cause: OpenError },
    #[error("{user} has no slot named \"{slot}\"")]
    NoSuchSlot { user: Name, slot: Name },
    #[error("there is already a game at {0}")]
    Exists(String),
    #[error("{} holds other files and no game; choose an empty folder", .0.display())]
    NotEmpty(PathBuf),
    #[error("{0} is read-only; copy it to a slot or a folder to change it")]
    ReadOnly(String),
    #[error("{user} may not publish; the publishers are {}", publishers.join(", "))]
    NotPublisher { user: Name, publishers: Vec<String> },
    #[error("the slot has problems:\n{0}")]
    Objections(Objections),
    #[error(
        "the save is recorded but not finished, and will be when the game is next opened or saved: {0}"
    )]
    Unfinished(Box<StoreError>),
    /// A file that is not as it must be: `home.json`, a journal, or one that could not be loaded.
    #[error("{place}: {cause}")]
    BadFile { place: String, cause: String },
}

/// Adds to an error of the disk what was being done, and to which path.
pub(crate) trait During<T> {
    fn during(self, action: &'static str, path: &Path) -> Result<T, StoreError>;
}

impl<T> During<T> for std::io::Result<T> {
    fn during(self, action: &'static str, path: &Path) -> Result<T, StoreError> {
        self.map_err(|cause| StoreError::Disk {
            action,
            path: path.to_owned(),
            cause,
        })
    }
}
