//! A user's `saves` folder.

use std::path::PathBuf;

use dungeon_content::{Name, fold, numbered, same_name};

use crate::folder::{self, Lock, LockedFolder, disk};
use crate::home::OpenHome;
use crate::{Hash, IfExists, Manifest, Place, StoreError};

pub(super) const ASSETS: &str = "assets";

/// The folder of a user's slots. It is locked, so that no slot is renamed or deleted while another is being written.
pub(super) struct Saves {
    folder: PathBuf,
    user: Name,
    /// The folder's lock, which is unset while the user has no folder. Looking for a slot does not make one.
    lock: std::cell::OnceCell<Lock>,
}

impl Saves {
    pub(super) fn lock(home: &OpenHome, user: &Name) -> Result<Self, StoreError> {
        let folder = home.saves_folder(user)?;
        let lock = if folder.exists() {
            Lock::on(&folder)?.into()
        } else {
            Default::default()
        };
        Ok(Self {
            folder,
            user: user.clone(),
            lock,
        })
    }

    pub(super) fn names(&self) -> Result<Vec<Name>, StoreError> {
        disk::named_folders(&self.folder)
    }

    pub(super) fn missing(&self, slot: &Name) -> StoreError {
        StoreError::NoSuchSlot {
            user: self.user.clone(),
            slot: slot.clone(),
        }
    }

    fn assets(&self, slot: &Name) -> Result<PathBuf, StoreError> {
        disk::without_links(&self.folder, disk::child(&self.folder, slot)?.join(ASSETS))
    }

    /// The game folder of a slot.
    pub(super) fn find(&self, slot: &Name) -> Result<Option<PathBuf>, StoreError> {
        Ok(Some(self.assets(slot)?)
            .filter(|path| self.lock.get().is_some() && folder::holds_game(path)))
    }

    pub(super) fn existing(&self, slot: &Name) -> Result<PathBuf, StoreError> {
        self.find(slot)?.ok_or_else(|| self.missing(slot))
    }

    pub(super) fn for_writing(
        &self,
        slot: &Name,
        if_exists: IfExists,
    ) -> Result<LockedFolder, StoreError> {
        if self.lock.get().is_none() {
            disk::create_folders(&self.folder)?;
            let _ = self.lock.set(Lock::on(&self.folder)?);
        }
        let folder = LockedFolder::in_home(&self.assets(slot)?)?;
        if if_exists == IfExists::Refuse && !folder.files.is_empty() {
            return Err(exists(slot));
        }
        Ok(folder)
    }

    /// Brings back the folder that was deleted with this game in it, if that is still there, for its dot files.
    pub(super) fn take_from_trash(&self, slot: &Name, game: Hash) -> Result<(), StoreError> {
        let trash = self.folder.with_file_name("trash");
        let place = disk::child(&self.folder, slot)?;
        let holds_it = |path: &PathBuf| {
            let assets = disk::without_links(&self.folder.with_file_name(""), path.join(ASSETS));
            assets
                .and_then(|assets| folder::read_streamed(&assets))
                .is_ok_and(|files| Manifest::of(&files).hash() == game)
        };
        let names = disk::named_folders(&trash)?
            .into_iter()
            .filter(|name| fold(name).starts_with(fold(slot).as_ref()));
        match names
            .map(|name| trash.join(name.as_str()))
            .filter(holds_it)
            .max()
        {
            Some(path) if !place.exists() => {
                disk::rename(&path, &place).and_then(|()| disk::sync_folder(&self.folder))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn rename(&self, slot: &Name, new_name: &Name) -> Result<(), StoreError> {
        self.existing(slot)?;
        if !same_name(slot, new_name) && disk::child(&self.folder, new_name)?.exists() {
            return Err(exists(new_name));
        }
        let target = self.folder.join(new_name.as_str());
        disk::rename(&disk::child(&self.folder, slot)?, &target)?;
        if !self.names()?.contains(new_name) {
            // Some disks that ignore case take a change of case for no change. A crash here leaves a slot of this name.
            let between = self
                .folder
                .join(numbered("Renamed", |name| self.folder.join(name).exists()));
            disk::rename(&target, &between).and_then(|()| disk::rename(&between, &target))?;
        }
        disk::sync_folder(&self.folder)
    }

    /// The folder is kept whole, since it may hold what no version does, such as a `.git`.
    pub(super) fn move_to_trash(&self, slot: &Name) -> Result<PathBuf, StoreError> {
        let trash = self.folder.with_file_name("trash");
        let trash = disk::without_links(self.folder.parent().unwrap_or(&trash), trash.clone())?;
        disk::create_folders(&trash)?;
        let place = trash.join(numbered(slot, |name| trash.join(name).exists()));
        disk::rename(&disk::child(&self.folder, slot)?, &place)?;
        disk::sync_folder(&trash)?;
        disk::sync_folder(&self.folder).map(|()| place)
    }
}

fn exists(slot: &Name) -> StoreError {
    StoreError::Exists(Place::Slot(slot.clone()).to_string())
}
