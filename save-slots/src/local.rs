//! A home on this machine's disk.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use dungeon_content::{Changes, Files, Name, Stored, fold, numbered, same_name};

use crate::folder::{self, disk};
use crate::home::OpenHome;
use crate::{Home, IfExists, Location, Objections, Release, SlotInfo, Store, StoreError};

/// The user's name here is a guard against mistakes only: whoever owns the disk can write to it.
pub struct LocalStore {
    home: Home,
    user: Name,
    /// As of the last call that read the home's settings.
    is_publisher: AtomicBool,
}

/// A user's `saves` folder, locked, so that no slot is renamed or deleted while another is being written.
struct Saves {
    folder: PathBuf,
    _lock: disk::Lock,
}

impl Saves {
    /// A free path in `trash`, beside `saves`, from where a slot can be moved back.
    fn place_in_trash(&self, slot: &Name) -> Result<PathBuf, StoreError> {
        let trash = self.folder.with_file_name("trash");
        disk::create_folders(&trash)?;
        Ok(trash.join(numbered(slot, |name| trash.join(name).exists())))
    }
}

impl LocalStore {
    pub fn new(home: Home, user: Name) -> Self {
        Self {
            home,
            user,
            is_publisher: AtomicBool::new(false),
        }
    }

    fn open_home(&self) -> Result<OpenHome, StoreError> {
        let home = self.home.open()?;
        self.is_publisher
            .store(home.is_publisher(&self.user), Ordering::Relaxed);
        Ok(home)
    }

    fn saves_folder(&self) -> Result<PathBuf, StoreError> {
        Ok(self.open_home()?.user_folder(&self.user)?.join("saves"))
    }

    fn lock_saves(&self) -> Result<Saves, StoreError> {
        let folder = self.saves_folder()?;
        disk::create_folders(&folder)?;
        Ok(Saves {
            _lock: disk::lock(&folder)?,
            folder,
        })
    }

    /// The folder of a slot that exists, with the lock that keeps it there.
    fn existing(&self, slot: &Name) -> Result<(Saves, PathBuf), StoreError> {
        let missing = || StoreError::NoSuchSlot {
            user: self.user.clone(),
            slot: slot.clone(),
        };
        let saves = if self.saves_folder()?.exists() {
            self.lock_saves()?
        } else {
            return Err(missing());
        };
        let path = disk::child(&saves.folder, slot)?;
        if folder::holds_game(&path.join(ASSETS)) {
            Ok((saves, path))
        } else {
            Err(missing())
        }
    }
}

const ASSETS: &str = "assets";

impl Store for LocalStore {
    fn user(&self) -> &Name {
        &self.user
    }

    fn may_publish(&self) -> bool {
        self.is_publisher.load(Ordering::Relaxed)
    }

    fn slots(&self) -> Result<Vec<SlotInfo>, StoreError> {
        let saves = self.saves_folder()?;
        let info = |name: Name| {
            let assets = saves.join(name.as_str()).join(ASSETS);
            folder::holds_game(&assets).then(|| SlotInfo {
                saved: folder::last_change(&assets),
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

    fn read_slot(&self, slot: &Name) -> Result<Files, StoreError> {
        let (_saves, path) = self.existing(slot)?;
        folder::read(&path.join(ASSETS))
    }

    fn update_slot(&self, slot: &Name, changes: &Changes) -> Result<(), StoreError> {
        let (_saves, path) = self.existing(slot)?;
        folder::update(&path.join(ASSETS), changes)
    }

    fn write_slot(
        &self,
        slot: &Name,
        files: &Files,
        if_exists: IfExists,
    ) -> Result<(), StoreError> {
        let saves = self.lock_saves()?;
        let assets = disk::child(&saves.folder, slot)?.join(ASSETS);
        if if_exists == IfExists::Replace && folder::holds_game(&assets) {
            let mut old = folder::read(&assets)?;
            old.retain(|_, data| data.bytes().is_ok());
            if old != *files && Stored::check_format(&old).is_ok() {
                folder::write(
                    &saves.place_in_trash(slot)?.join(ASSETS),
                    &old,
                    IfExists::Refuse,
                )?;
            }
        }
        folder::write(&assets, files, if_exists).map_err(|error| match error {
            StoreError::Exists(_) => StoreError::Exists(Location::Slot(slot.clone()).to_string()),
            other => other,
        })
    }

    fn rename_slot(&self, slot: &Name, new_name: &Name) -> Result<(), StoreError> {
        let (saves, path) = self.existing(slot)?;
        if !same_name(slot, new_name) && disk::child(&saves.folder, new_name)?.exists() {
            return Err(StoreError::Exists(
                Location::Slot(new_name.clone()).to_string(),
            ));
        }
        disk::rename(&path, &saves.folder.join(new_name.as_str()))?;
        disk::sync_folder(&saves.folder)
    }

    fn delete_slot(&self, slot: &Name) -> Result<(), StoreError> {
        let (saves, path) = self.existing(slot)?;
        let place = saves.place_in_trash(slot)?;
        disk::rename(&path, &place)?;
        place.parent().map_or(Ok(()), disk::sync_folder)?;
        disk::sync_folder(&saves.folder)
    }

    fn read_release(&self, release: Release) -> Result<Files, StoreError> {
        folder::read(&self.open_home()?.release_folder(release))
    }

    fn publish(
        &self,
        slot: &Name,
        release: Release,
        allow_problems: bool,
    ) -> Result<(), StoreError> {
        let home = self.open_home()?;
        if !home.is_publisher(&self.user) {
            return Err(StoreError::NotPublisher {
                user: self.user.clone(),
                publishers: home.publishers,
            });
        }
        let place = || Location::Slot(slot.clone()).to_string();
        let game = Stored::read(self.read_slot(slot)?).map_err(|cause| StoreError::Open {
            place: place(),
            cause,
        })?;
        if !allow_problems && let Some(objections) = Objections::to(&game) {
            return Err(StoreError::Objections(objections));
        }
        folder::write(
            &home.release_folder(release),
            game.files(),
            IfExists::Replace,
        )
    }
}
