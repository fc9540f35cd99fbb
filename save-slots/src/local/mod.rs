//! A home on this machine's disk. A server answers each request through one of these.

mod care;
#[cfg(test)]
mod crash_tests;
mod offers;
mod records;
mod releases;
pub(crate) mod reports;
mod saves;
pub(crate) mod sharing;
mod team;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use dungeon_content::{Files, Name, Stored, fold, same_name};

use crate::folder::{self, LockedFolder, disk};
use crate::history::{GameHistory, History, Namespace, VersionInfo};
use crate::home::OpenHome;
use crate::{
    Deed, Edits, Hash, Home, IfExists, Manifest, Place, Publication, Rollback, ServerUrl, SlotInfo,
    Store, StoreError, Team, Version, VersionNumber,
};
use saves::{ASSETS, Saves};

/// A [`Store`] on this machine's disk. The user's name is a guard against mistakes only: whoever owns the disk can
/// write to it.
pub struct LocalStore {
    home: Home,
    user: Name,
    /// Whether the user may publish, as of the last call that read the home's settings.
    is_publisher: AtomicBool,
}

impl LocalStore {
    pub fn new(home: Home, user: Name) -> Self {
        Self {
            home,
            user,
            is_publisher: AtomicBool::new(false),
        }
    }

    pub(crate) fn open_home(&self) -> Result<OpenHome, StoreError> {
        let home = self.home.open()?;
        self.is_publisher
            .store(home.is_publisher(&self.user), Ordering::Relaxed);
        Ok(home)
    }

    fn saves(&self) -> Result<Saves, StoreError> {
        Saves::lock(&self.open_home()?, &self.user)
    }

    /// The home's history, and the namespace of the user's slots in it.
    pub(crate) fn own_history(&self) -> Result<(History, Namespace), StoreError> {
        let home = self.open_home()?;
        Ok((home.history()?, home.slot_namespace(&self.user)))
    }

    /// Does `work` on the history of a game, once that has caught up with its folder. It is told the folder, unless
    /// the game is a deleted slot.
    pub(crate) fn with_history<T>(
        &self,
        place: &Place,
        work: impl FnOnce(&GameHistory<'_>, Option<&LockedFolder>) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let home = self.open_home()?;
        let history = home.history()?;
        match place {
            Place::Release(release) => {
                let folder = LockedFolder::in_home(&home.release_folder(*release)?)?;
                let game_history = history.of_game(&Namespace::Releases, release.name());
                game_history.catch_up(&folder)?;
                work(&game_history, Some(&folder))
            }
            Place::Slot(slot) => {
                let saves = Saves::lock(&home, &self.user)?;
                let namespace = home.slot_namespace(&self.user);
                let folder = saves
                    .find(slot)?
                    .map(|path| LockedFolder::game(&path))
                    .transpose()?;
                let game_history = history.of_game(&namespace, slot);
                let head = match &folder {
                    Some(folder) => game_history.catch_up(folder),
                    None => game_history.catch_up_with(&Files::new(), Arc::default()),
                }?;
                head.ok_or_else(|| saves.missing(slot))?;
                work(&game_history, folder.as_ref())
            }
        }
    }

    /// Does `work` on the folder of a game, which is neither renamed nor deleted meanwhile.
    pub(crate) fn in_folder<T>(
        &self,
        place: &Place,
        work: fn(&Path) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        match place {
            Place::Slot(slot) => work(&self.saves()?.existing(slot)?),
            Place::Release(release) => work(&self.open_home()?.release_folder(*release)?),
        }
    }

    fn entry(&self, action: Deed) -> VersionInfo {
        VersionInfo::new(self.user.clone(), action)
    }

    /// Makes sure that a game's history can be relied on, and reads its folder only if it cannot.
    fn settle(&self, place: &Place) -> Result<(), StoreError> {
        let (history, namespace) = self.own_history()?;
        let is_unsettled = match place {
            Place::Slot(slot) => history.of_game(&namespace, slot).is_unsettled()?,
            Place::Release(release) => history
                .of_game(&Namespace::Releases, release.name())
                .is_unsettled()?,
        };
        if is_unsettled {
            self.with_history(place, |_, _| Ok(()))?;
        }
        Ok(())
    }

    /// The version that one of the user's slots holds now, with its files.
    fn saved_version(&self, slot: &Name) -> Result<(Version, Files), StoreError> {
        self.with_history(&Place::Slot(slot.clone()), |game_history, folder| {
            let saved = game_history
                .head()?
                .zip(folder.map(|folder| folder.files.clone()));
            saved.ok_or_else(|| StoreError::NoSuchSlot {
                user: self.user(),
                slot: slot.clone(),
            })
        })
    }

    fn save_edits(&self, slot: &Name, edits: &Edits, entry: VersionInfo) -> Result<(), StoreError> {
        let saves = self.saves()?;
        let (history, namespace) = self.own_history()?;
        let folder = LockedFolder::game(&saves.existing(slot)?)?;
        self.check_quota(&folder.files, &edits.files)?;
        history
            .of_game(&namespace, slot)
            .save(&folder, edits, entry)
    }

    fn write_whole(
        &self,
        slot: &Name,
        files: &Files,
        if_exists: IfExists,
        parent: Option<Hash>,
    ) -> Result<(), StoreError> {
        Stored::check_format(files).map_err(StoreError::opening(&Place::Slot(slot.clone())))?;
        let saves = self.saves()?;
        let (history, namespace) = self.own_history()?;
        let folder = saves.for_writing(slot, if_exists)?;
        if folder.files == *folder.storable_files(files) {
            return Ok(());
        }
        self.check_quota(&folder.files, files)?;
        let action = if folder.files.is_empty() {
            sharing::end(self, slot)?;
            Deed::Created
        } else {
            Deed::Replaced
        };
        let entry = VersionInfo {
            parent,
            ..self.entry(action)
        };
        history
            .of_game(&namespace, slot)
            .write(&folder, files, entry)
            .map(drop)
    }
}

impl Store for LocalStore {
    fn home(&self) -> &Home {
        &self.home
    }

    fn server(&self) -> Option<&ServerUrl> {
        None
    }

    fn user(&self) -> Name {
        self.user.clone()
    }

    fn may_publish(&self) -> bool {
        self.is_publisher.load(Ordering::Relaxed)
    }

    fn slots(&self) -> Result<Vec<SlotInfo>, StoreError> {
        let saves = self.open_home()?.saves_folder(&self.user)?;
        let info = |name: Name| {
            let assets = saves.join(name.as_str()).join(ASSETS);
            (!assets.is_symlink() && folder::holds_game(&assets)).then(|| SlotInfo {
                saved: folder::last_change(&assets).into(),
                name,
            })
        };
        let mut slots: Vec<_> = disk::named_folders(&saves)?
            .into_iter()
            .filter_map(info)
            .collect();
        slots.sort_by_cached_key(|slot| fold(&slot.name).into_owned());
        Ok(slots)
    }

    fn deleted_slots(&self) -> Result<Vec<SlotInfo>, StoreError> {
        let (history, namespace) = self.own_history()?;
        let existing = self.slots()?;
        let mut deleted = Vec::new();
        for name in history.names(&namespace)? {
            if existing.iter().any(|slot| same_name(&slot.name, &name)) {
                continue;
            }
            if let Some(head) = history.of_game(&namespace, &name).head()? {
                deleted.push(SlotInfo {
                    name,
                    saved: head.time,
                });
            }
        }
        Ok(deleted)
    }

    fn read(&self, place: &Place) -> Result<Files, StoreError> {
        self.in_folder(place, folder::read)
    }

    fn stamp(&self, place: &Place) -> Result<Hash, StoreError> {
        self.in_folder(place, folder::stamp)
    }

    fn as_local(&self) -> Option<&LocalStore> {
        Some(self)
    }

    fn history(&self, place: &Place) -> Result<Vec<Version>, StoreError> {
        self.with_history(place, |game_history, _| game_history.versions())
    }

    fn read_version(&self, place: &Place, version: VersionNumber) -> Result<Files, StoreError> {
        self.with_history(place, |game_history, _| game_history.files(version, place))
    }

    fn save_slot(&self, slot: &Name, edits: &Edits) -> Result<(), StoreError> {
        self.save_edits(slot, edits, self.entry(Deed::Saved))
    }

    fn write_slot(
        &self,
        slot: &Name,
        files: &Files,
        if_exists: IfExists,
    ) -> Result<(), StoreError> {
        self.write_whole(slot, files, if_exists, None)
    }

    fn set_aside(&self, slot: &Name, files: &Files) -> Result<(), StoreError> {
        self.with_history(&Place::Slot(slot.clone()), |game_history, folder| {
            self.check_quota(folder.map_or(&Files::new(), |folder| &folder.files), files)?;
            game_history
                .add_version(files, self.entry(Deed::SetAside))
                .map(drop)
        })
    }

    fn restore_slot(&self, slot: &Name, version: VersionNumber) -> Result<(), StoreError> {
        let files = self.read_version(&Place::Slot(slot.clone()), version)?;
        let saves = self.saves()?;
        let present = saves
            .find(slot)?
            .map(|path| folder::read_streamed(&path))
            .transpose()?;
        self.check_quota(&present.unwrap_or_default(), &files)?;
        let (history, namespace) = self.own_history()?;
        if let Some(head) = history
            .of_game(&namespace, slot)
            .head()?
            .filter(|head| head.action == Deed::Deleted)
        {
            saves.take_from_trash(slot, head.hash)?;
        }
        let entry = VersionInfo {
            from: Some(version),
            ..self.entry(Deed::Restored)
        };
        history
            .of_game(&namespace, slot)
            .restore(&saves.for_writing(slot, IfExists::Replace)?, files, entry)
            .map(drop)
    }

    fn rename_slot(&self, slot: &Name, new_name: &Name) -> Result<(), StoreError> {
        let saves = self.saves()?;
        let (history, namespace) = self.own_history()?;
        saves.rename(slot, new_name)?;
        let renamed = history.rename(&namespace, slot, new_name, &saves.names()?);
        if renamed.is_err() {
            // Should this fail too, the versions are still there, as those of a deleted slot.
            let _ = saves.rename(new_name, slot);
        }
        renamed.and_then(|()| sharing::rename(self, slot, new_name))
    }

    fn delete_slot(&self, slot: &Name) -> Result<(), StoreError> {
        let saves = self.saves()?;
        let (history, namespace) = self.own_history()?;
        // Its own lock is let go, since Windows moves no folder that has an open file in it.
        let files = folder::read_streamed(&saves.existing(slot)?)?;
        let game_history = history.of_game(&namespace, slot);
        game_history.catch_up_with(&files, Manifest::of(&files).into())?;
        sharing::end(self, slot)?;
        let trashed = saves.move_to_trash(slot)?;
        // The slot is gone and its last state is a version, whatever becomes of this.
        let _ = game_history.add_version(&files, self.entry(Deed::Deleted));
        // No quota counts the trash, so under one it keeps only a folder that holds more than the history does.
        if self.home.quota_of(&self.user)?.is_some()
            && folder::holds_only(&trashed.join(ASSETS), &files)
        {
            let _ = std::fs::remove_dir_all(trashed.join(ASSETS))
                .and_then(|()| std::fs::remove_dir(&trashed));
        }
        Ok(())
    }

    fn publish(&self, publication: &Publication) -> Result<Version, StoreError> {
        releases::publish(self, publication)
    }

    fn roll_back(&self, rollback: &Rollback) -> Result<Version, StoreError> {
        releases::roll_back(self, rollback)
    }

    fn team(&self) -> Result<&dyn Team, StoreError> {
        Ok(self)
    }
}
