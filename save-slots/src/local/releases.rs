//! The only three ways in which a release changes.

use std::fmt::Display;

use dungeon_content::Stored;

use super::{LocalStore, offers};
use crate::folder::LockedFolder;
use crate::history::{Namespace, VersionInfo};
use crate::home::OpenHome;
use crate::{
    Acceptance, Deed, Handed, Hash, Manifest, Place, Publication, Release, Reviewed, Rollback,
    Store, StoreError, Verdict, Version,
};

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
        Ok(VersionInfo {
            note: one_line(note)?,
            ..self.entry(action)
        })
    }
}

/// A note as one line of plain text, so that it cannot pose as another entry of a list, or steer a terminal.
pub(super) fn one_line(note: &str) -> Result<String, StoreError> {
    if note.chars().count() > Publication::LONGEST_NOTE {
        return Err(StoreError::TooLarge(format!(
            "a note has {} characters at most",
            Publication::LONGEST_NOTE
        )));
    }
    Ok(note.replace(char::is_control, " ").trim().to_owned())
}

/// Refuses a game that may not be published. Gives how many of its problems were allowed.
fn check(
    game: &Stored,
    reviewed: Option<Reviewed>,
    source: &dyn Display,
    allow_problems: bool,
) -> Result<usize, StoreError> {
    if let Some(path) = game.files().keys().find(|path| !path.is_portable()) {
        let cause = "a server could not send it under this name; rename it".to_owned();
        return Err(StoreError::BadFile {
            place: path.to_string(),
            cause,
        });
    }
    if reviewed.is_some_and(|reviewed| reviewed.source != Manifest::of(game.files()).hash()) {
        return Err(StoreError::NotAsReviewed(source.to_string()));
    }
    let objections = Verdict::on(game).objections();
    if !objections.is_empty() && !allow_problems {
        return Err(StoreError::Objections(objections));
    }
    Ok(objections.len())
}

/// Locks a release, which must still be the game `expected`, if that is given.
fn lock(
    home: &OpenHome,
    release: Release,
    expected: Option<Hash>,
) -> Result<LockedFolder, StoreError> {
    let folder = LockedFolder::in_home(&home.release_folder(release)?)?;
    if expected
        .is_some_and(|expected| expected != folder.manifest().as_ref().clone().portable().hash())
    {
        return Err(StoreError::NotAsReviewed(
            Place::Release(release).to_string(),
        ));
    }
    Ok(folder)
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
    // The history is to have the version that is published.
    store.history(source)?;
    let game = crate::Location::from(source.clone()).open_streamed(store)?;
    entry.accepted_problems = check(
        &game,
        publication.reviewed,
        source,
        publication.allow_problems,
    )?;
    let folder = lock(
        &home,
        *release,
        publication.reviewed.map(|reviewed| reviewed.release),
    )?;
    home.history()?
        .of_game(&Namespace::Releases, release.name())
        .write(&folder, game.files(), entry)
}

/// The entry of the log is the only record that an offer was accepted, so a crash leaves both or neither.
pub(super) fn accept(store: &LocalStore, acceptance: &Acceptance) -> Result<Version, StoreError> {
    // Others may be accepting too, and then the merge is made again on what they published.
    const MOST_TRIES: usize = 20;
    for _ in 1..MOST_TRIES {
        match accept_once(store, acceptance) {
            Err(StoreError::NotAsReviewed(_)) if acceptance.reviewed.is_none() => {}
            result => return result,
        }
    }
    accept_once(store, acceptance)
}

fn accept_once(store: &LocalStore, acceptance: &Acceptance) -> Result<Version, StoreError> {
    let home = store.as_publisher()?;
    let offer = offers::find(store, acceptance.offer)?.offer;
    offers::require_waiting(&offer)?;
    let note = if acceptance.note.trim().is_empty() {
        &offer.note
    } else {
        &acceptance.note
    };
    let mut entry = store.log_entry(Deed::Published, note)?;
    let (release, merge) = offer.merge(store, &acceptance.choices)?;
    let merged_into = Manifest::of(release.files()).portable().hash();
    if acceptance
        .reviewed
        .is_some_and(|reviewed| reviewed.release != merged_into)
    {
        return Err(StoreError::NotAsReviewed(
            Place::Release(offer.release).to_string(),
        ));
    }
    StoreError::unless_decided(&merge)?;
    let source = Handed::Offer(offer.number);
    entry.accepted_problems = check(
        &merge.game,
        acceptance.reviewed,
        &source,
        acceptance.allow_problems,
    )?;

    let folder = lock(&home, offer.release, Some(merged_into))?;
    offers::require_still_waiting(store, &offer, &folder)?;
    entry.offer = Some(offer.number);
    entry.author = Some(offer.author);
    entry.slot = Some(offer.slot);
    entry.parent = Some(offer.hash);
    home.history()?
        .of_game(&Namespace::Releases, offer.release.name())
        .write(&folder, merge.game.files(), entry)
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
    let head = game_history.catch_up(&folder)?.map(|head| head.version);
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
