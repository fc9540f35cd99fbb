//! One user's view of the home, and which of their games opens first.

use std::sync::Arc;

use dungeon_content::{Name, Stored, same_name};
use dungeon_slots::{
    GameSource, Handed, Home, IfExists, LocalStore, Location, Place, Release, Sample, Store,
    StoreError,
};

/// The slot that someone who has none starts in.
const FIRST_SLOT: &str = "draft";

/// One user's view of the home.
#[derive(Clone)]
pub(crate) struct Account {
    pub(crate) store: Arc<dyn Store>,
    pub(crate) slots: Vec<Name>,
    /// The users of this machine's home. A server does not list its users.
    pub(crate) users: Vec<Name>,
    /// Whether the store has answered at all. A server does not until the user signs in.
    pub(crate) is_listed: bool,
}

impl Account {
    pub(crate) fn new(store: Arc<dyn Store>) -> Self {
        Self {
            store,
            slots: Vec::new(),
            users: Vec::new(),
            is_listed: false,
        }
    }

    pub(crate) fn local(home: Home, user: Name) -> Self {
        Self::new(Arc::new(LocalStore::new(home, user)))
    }

    /// Gives the account with its slots and users as they are now.
    pub(crate) fn listed(self) -> Result<Self, StoreError> {
        Ok(Self {
            slots: self
                .store
                .slots()?
                .into_iter()
                .map(|slot| slot.name)
                .collect(),
            users: if self.store.server().is_some() {
                Vec::new()
            } else {
                self.store.home().users()?
            },
            is_listed: true,
            ..self
        })
    }

    /// Opens the `last` slot, else the one saved most recently, else the alpha release, else the starter game. It says
    /// why, if the first choice did not open.
    pub(crate) fn open_default(
        &self,
        last: Option<Name>,
        may_create: bool,
    ) -> Result<LoadedGame, StoreError> {
        let store = self.store.as_ref();
        let mut slots = store.slots()?;
        slots.sort_by_key(|slot| {
            std::cmp::Reverse((
                last.as_ref()
                    .is_some_and(|last| same_name(last, &slot.name)),
                slot.saved,
            ))
        });
        let mut choices: Vec<_> = slots
            .into_iter()
            .map(|slot| Location::Slot(slot.name))
            .collect();
        let mut notice = None;
        // Not for someone who has deleted all of theirs: the new slot would hide the old from Deleted slots.
        if choices.is_empty() && may_create && store.deleted_slots().unwrap_or_default().is_empty()
        {
            let first = Name::nearest(FIRST_SLOT);
            match store
                .read(&Place::Release(Release::Alpha))
                .and_then(|files| store.write_slot(&first, &files, IfExists::Refuse))
            {
                Ok(()) => choices.push(Location::Slot(first)),
                Err(error) => notice = Some(error.to_string()),
            }
        }
        for location in choices
            .into_iter()
            .chain([Location::Public(Release::Alpha)])
        {
            match location.open_for_editing(store) {
                Ok(stored) => {
                    return Ok(LoadedGame {
                        notice,
                        ..LoadedGame::new(location, stored)
                    });
                }
                Err(error) => notice = notice.or(Some(error.to_string())),
            }
        }
        let starter = Location::Sample(Sample::STARTER);
        Ok(LoadedGame {
            notice,
            ..self.open(starter.into())?
        })
    }

    pub(crate) fn open(&self, source: GameSource) -> Result<LoadedGame, StoreError> {
        let mut game = LoadedGame::new(
            Location::Sample(Sample::EMPTY),
            source.open_for_editing(self.store.as_ref())?,
        );
        if let GameSource::At(location) = source {
            game.location = location;
        } else if let GameSource::Handed(handed) = source {
            game.handed = Some(handed);
        }
        Ok(game)
    }
}

/// A game that has just been read.
pub(crate) struct LoadedGame {
    pub(crate) location: Location,
    pub(crate) handed: Option<Handed>,
    pub(crate) stored: Stored,
    /// Why it is not the game that was expected.
    pub(crate) notice: Option<String>,
}

impl LoadedGame {
    pub(crate) fn new(location: Location, stored: Stored) -> Self {
        Self {
            location,
            handed: None,
            stored,
            notice: None,
        }
    }
}
