//! The only two ways in which a release changes.

use dungeon_content::Stored;

use super::LocalStore;
use crate::folder::LockedFolder;
use crate::history::{Namespace, VersionInfo};
use crate::home::OpenHome;
use crate::{Deed, Manifest, Place, Publication, Rollback, Store, StoreError, Verdict, Version};

impl LocalStore {
    /// The home, if the user is one of its publishers.
    pub(crate) fn as_publisher(&self) -> Result<OpenHome, StoreError> {
        let home = self.open_home()?;
        if home.is_publisher(&self.user) {
            return Ok(home);
        }
        Err(StoreError::NotPublisher {
            user: self.user(),
            publishers: home.publishers,
        })
    }

    fn log_entry(&self, action: Deed, note: &str) -> Result<VersionInfo, StoreError> {
        if note.chars().count() > Publication::LONGEST_NOTE {
            return Err(StoreError::TooLarge(format!(
                "a note has {} characters at most",
                Publication::LONGEST_NOTE
            )));
        }
        // One line of plain text, so that it cannot pose as another entry of the log, or steer a terminal.
        let note = note.replace(char::is_control, " ").trim().to_owned();
        Ok(VersionInfo {
            note,
            ..self.entry(action)
        })
    }
}

pub(super) fn publish(
    store: &LocalStore,
    publication: &Publication,
) -> Result<Version, StoreError> {
    let home = store.as_publisher()?;
    let Publication {
        source, release, ..
    } = publication;
    let mut entry = store.log_entry(Deed::Published, &publication.note)?;
    match source {
        Place::Slot(slot) => entry.slot = Some(slot.clone()),
        Place::Release(other) if other != release => entry.release = Some(*other),
        Place::Release(_) => {
            return Err(StoreError::Refused(format!(
                "{release} cannot be published to itself"
            )));
        }
    }
    let game = Stored::read(store.read(source)?).map_err(StoreError::opening(source))?;
    if let Some(path) = game.files().keys().find(|path| !path.is_portable()) {
        let cause = "a server could not send it under this name; rename it".to_owned();
        return Err(StoreError::BadFile {
            place: path.to_string(),
            cause,
        });
    }
    if publication
        .reviewed
        .is_some_and(|reviewed| reviewed.source != Manifest::of(game.files()).hash())
    {
        return Err(StoreError::NotAsReviewed(source.to_string()));
    }
    let objections = Verdict::on(&game).objections();
    entry.accepted_problems = objections.len();
    if !objections.is_empty() && !publication.allow_problems {
        return Err(StoreError::Objections(objections));
    }

    let folder = LockedFolder::in_home(&home.release_folder(*release)?)?;
    if publication
        .reviewed
        .is_some_and(|reviewed| reviewed.release != Manifest::of(&folder.files).portable().hash())
    {
        return Err(StoreError::NotAsReviewed(
            Place::Release(*release).to_string(),
        ));
    }
    home.history()?
        .of_game(&Namespace::Releases, release.name())
        .write(&folder, game.files(), entry)
}

pub(super) fn roll_back(store: &LocalStore, rollback: &Rollback) -> Result<Version, StoreError> {
    let &Rollback {
        release,
        to,
        ref note,
        present,
    } = rollback;
    let home = store.as_publisher()?;
    let history = home.history()?;
    let game_history = history.of_game(&Namespace::Releases, release.name());
    let folder = LockedFolder::in_home(&home.release_folder(release)?)?;
    let head = game_history
        .catch_up(&folder.files)?
        .map(|head| head.version);
    if present.is_some() && present != head {
        return Err(StoreError::NotAsReviewed(
            Place::Release(release).to_string(),
        ));
    }
    let earlier =
        Version::rollback_target(&game_history.versions()?).map(|version| version.version);
    let target = to.or(earlier).ok_or(StoreError::NothingEarlier(release))?;
    // Going back to a chosen version is a step of its own, which the next rollback takes back.
    let action = if to.is_some() {
        Deed::Restored
    } else {
        Deed::RolledBack
    };
    let entry = VersionInfo {
        from: Some(target),
        ..store.log_entry(action, note)?
    };
    game_history.restore(
        &folder,
        game_history.files(target, &Place::Release(release))?,
        entry,
    )
}
