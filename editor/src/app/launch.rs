//! What is loaded before the window opens, and again when the user changes.

use std::sync::Arc;

use dungeon_content::{Name, Stored, same_name};
use dungeon_slots::{Home, IfExists, LocalStore, Location, Release, Sample, Store, StoreError};

use super::{Editor, Preferences};

/// The slot that someone who has none starts in.
const FIRST_SLOT: &str = "draft";

/// Everything that an [`Editor`] starts from.
pub struct Launch {
    pub(super) account: Account,
    pub(super) preferences: Preferences,
    pub(super) location: Location,
    pub(super) stored: Stored,
    /// Why the game that is open is not the one that was expected.
    pub(super) notice: Option<String>,
}

/// One user's view of the home.
#[derive(Clone)]
pub(super) struct Account {
    pub(super) home: Home,
    pub(super) store: Arc<dyn Store>,
    pub(super) slots: Vec<Name>,
    pub(super) users: Vec<Name>,
}

impl Launch {
    /// Opens `game`, or else the user's last slot. A user with no slot gets one, copied from the alpha release.
    pub fn prepare(home: Home, user: Name, game: Option<Location>) -> Result<Self, StoreError> {
        let preferences = Preferences::load(&home);
        let account = Account::new(home, user);
        let (location, stored, notice) = match game {
            Some(location) => (
                location.clone(),
                location.open(account.store.as_ref())?,
                None,
            ),
            None => account.open_usual(preferences.last_slot(account.store.user()), true)?,
        };
        Ok(Self {
            account: account.listed()?,
            preferences,
            location,
            stored,
            notice,
        })
    }
}

impl Account {
    pub(super) fn new(home: Home, user: Name) -> Self {
        Self {
            store: Arc::new(LocalStore::new(home.clone(), user)),
            home,
            slots: Vec::new(),
            users: Vec::new(),
        }
    }

    /// With the slots and the users as they are now.
    pub(super) fn listed(self) -> Result<Self, StoreError> {
        Ok(Self {
            slots: self
                .store
                .slots()?
                .into_iter()
                .map(|slot| slot.name)
                .collect(),
            users: self.home.users()?,
            ..self
        })
    }

    /// The `last` slot, else the one saved most recently, else the alpha release, else the starter game; and
    /// why, if the first choice did not open.
    pub(super) fn open_usual(
        &self,
        last: Option<Name>,
        may_create: bool,
    ) -> Result<(Location, Stored, Option<String>), StoreError> {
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
        if choices.is_empty() && may_create {
            let first = Name::nearest(FIRST_SLOT);
            match store
                .read_release(Release::Alpha)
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
            match location.open(store) {
                Ok(stored) => return Ok((location, stored, notice)),
                Err(error) => notice = notice.or(Some(error.to_string())),
            }
        }
        let starter = Location::Sample(Sample::STARTER);
        Ok((starter.clone(), starter.open(store)?, notice))
    }
}

pub(crate) fn open_window(launch: Launch) -> anyhow::Result<()> {
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("dungeon")
        .with_inner_size([1440.0, 860.0])
        .with_min_inner_size([960.0, 540.0]);
    let options = eframe::NativeOptions {
        viewport,
        dithering: false,
        ..Default::default()
    };
    eframe::run_native(
        "Dungeon",
        options,
        Box::new(|creation| Ok(Box::new(Editor::new(creation, launch)?))),
    )
    .map_err(|error| anyhow::anyhow!(dungeon_stage::explain_window_failure(&error)))
}
