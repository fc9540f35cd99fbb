//! Switching, and everything else in the slot drop-down. Nothing here drops unsaved work without asking.

use dungeon_content::{Name, Stored, numbered, same_name};
use dungeon_slots::{IfExists, Location, StoreError};

use super::jobs::Wait;
use super::launch::Account;
use super::{Editor, OpenGame};
use crate::dialogs::{NewSlotDialog, Prompt, Question};
use crate::panels::Panels;
use crate::selection::Selection;

pub(super) const OPENING: Wait = Wait::Cancellable("Opening…");

impl Editor {
    pub(crate) fn ask(&mut self, question: Question) {
        self.dialogs.open(Box::new(question));
    }

    pub(super) fn slot(&self) -> Option<&Name> {
        if let Location::Slot(slot) = &self.game.location {
            Some(slot)
        } else {
            None
        }
    }

    /// What messages call the open game.
    pub(super) fn game_name(&self) -> String {
        game_name_of(&self.game.location)
    }

    /// Whatever was open is given up.
    pub(super) fn show_game(&mut self, location: Location, stored: Stored) {
        self.stop_playing();
        self.speaker.stop();
        self.selection = Selection::starting(stored.content());
        self.panels = Panels::default();
        self.game = OpenGame::new(location, stored);
        self.proofs = Default::default();
        self.remember_slot();
    }

    /// Replaces the open game by the one that `load` gives.
    pub(super) fn open_with(
        &mut self,
        wait: Wait,
        failure: &'static str,
        account: Account,
        load: impl FnOnce(&Account) -> Result<(Location, Stored, Option<String>), StoreError>
        + Send
        + 'static,
    ) {
        let work = move || Ok((load(&account)?, account.listed()?));
        self.jobs.start(
            wait,
            work,
            move |editor, result: Result<_, StoreError>| match result {
                Ok(((location, stored, notice), account)) => {
                    let is_new_user = !editor.account.is_listed
                        || !std::sync::Arc::ptr_eq(&editor.account.store, &account.store);
                    editor.account = account;
                    editor.show_game(location, stored);
                    editor.offer_abandoned_edits(is_new_user);
                    if editor.may_migrate() {
                        editor.offer_migration();
                    }
                    if let Some(notice) = notice {
                        editor.toasts.refusal(notice);
                    }
                }
                Err(error) if matches!(wait, Wait::Blocking(_)) => {
                    editor.report_change(failure, &error)
                }
                Err(error) => editor.report(failure, &error, "The game that was open still is."),
            },
        );
    }

    pub(super) fn switch_slot(&mut self, slot: Name) {
        self.ask_to_save("switching", move |editor| {
            editor.open_with(
                OPENING,
                "The slot did not open",
                editor.account.clone(),
                move |account| open_location(account, Location::Slot(slot)),
            );
        });
    }

    /// Reads the open game from its files again.
    pub(crate) fn reload(&mut self) {
        self.ask_to_save("reloading", |editor| {
            let location = editor.game.location.clone();
            editor.open_with(
                OPENING,
                "The game was not reloaded",
                editor.account.clone(),
                move |account| open_location(account, location),
            );
        });
    }

    /// To a user of this machine's home.
    pub(super) fn switch_user(&mut self, user: Name) {
        self.ask_to_save("leaving it", move |editor| {
            editor.open_account(
                OPENING,
                Account::local(editor.account.store.home().clone(), user),
            );
        });
    }

    pub(super) fn open_account(&mut self, wait: Wait, account: Account) {
        let last = self.preferences.last_slot(account.store.as_ref());
        self.open_with(wait, "The user was not switched", account, move |account| {
            account.open_default(last, true)
        });
    }

    /// Lists the slots and users again, since other programs may have changed them.
    pub(super) fn refresh_lists(&mut self) {
        let account = self.account.clone();
        self.loads.start(
            Wait::Background,
            move || account.listed(),
            |editor, listed| {
                if let Ok(account) = listed
                    && std::sync::Arc::ptr_eq(&account.store, &editor.account.store)
                {
                    editor.account = account;
                }
            },
        );
    }

    pub(super) fn prompt_new_slot(&mut self) {
        self.ask_to_save("starting a new slot", |editor| {
            editor
                .dialogs
                .open(Box::new(NewSlotDialog::new(editor.account.slots.clone())))
        });
    }

    pub(crate) fn create_slot(&mut self, slot: Name, source: Location) {
        self.open_with(
            Wait::Blocking("Making the slot…"),
            "The slot was not made",
            self.account.clone(),
            move |account| {
                let stored = source.open(account.store.as_ref())?;
                account
                    .store
                    .write_slot(&slot, stored.files(), IfExists::Refuse)?;
                Ok((Location::Slot(slot), stored, None))
            },
        );
    }

    /// The copy has the game as it is in the window, which stays open and as unsaved as it was.
    pub(super) fn prompt_duplicate_slot(&mut self, slot: &Name) {
        let prompt = Prompt::for_name(
            format!("Duplicate {slot}"),
            "Duplicate",
            &self.free_slot_name(slot),
            self.account.slots.clone(),
            |editor, copy| {
                let stored = editor.game.stored.clone();
                let content = editor.content().clone();
                let store = editor.account.store.clone();
                let done = format!("Made the slot {copy}");
                let work = move || {
                    store.write_slot(&copy, stored.write(&content).files(), IfExists::Refuse)
                };
                editor
                    .jobs
                    .start(
                        Wait::Blocking("Duplicating…"),
                        work,
                        |editor, result| match result {
                            Ok(()) => {
                                editor.refresh_lists();
                                editor.toasts.notice(done);
                            }
                            Err(error) => editor.report_change("The slot was not made", &error),
                        },
                    );
            },
        );
        self.dialogs.open(Box::new(prompt));
    }

    pub(super) fn prompt_rename_slot(&mut self, slot: Name) {
        let others = self
            .account
            .slots
            .iter()
            .filter(|other| **other != slot)
            .cloned()
            .collect();
        let prompt = Prompt::for_name(
            format!("Rename {slot}"),
            "Rename",
            &slot.clone(),
            others,
            move |editor, name| {
                let (account, new_name) = (editor.account.clone(), name.clone());
                let work = move || account.store.rename_slot(&slot, &new_name);
                editor.jobs.start(
                    Wait::Blocking("Renaming…"),
                    work,
                    move |editor, result| match result {
                        Ok(()) => {
                            editor.game.location = Location::Slot(name);
                            editor.panels.history = Default::default();
                            editor.remember_slot();
                            editor.refresh_lists();
                        }
                        Err(error) => editor.report_change("The slot was not renamed", &error),
                    },
                );
            },
        );
        self.dialogs.open(Box::new(prompt));
    }

    pub(super) fn prompt_delete_slot(&mut self, slot: Name) {
        let unsaved = if self.is_unsaved() {
            " Your unsaved changes will be lost."
        } else {
            ""
        };
        let question = Question::new(
            format!("Delete {slot}?"),
            format!("You can bring it back from the History panel, under Deleted slots.{unsaved}"),
        );
        self.ask(question.destructive("Delete slot", move |editor| {
            editor.open_with(
                Wait::Blocking("Deleting…"),
                "The slot was not deleted",
                editor.account.clone(),
                move |account| {
                    account.store.delete_slot(&slot)?;
                    account.open_default(None, false)
                },
            );
        }));
    }

    pub(super) fn free_slot_name(&self, wanted: &str) -> String {
        numbered(&Name::nearest(wanted), |name| {
            self.account.slots.iter().any(|slot| same_name(slot, name))
        })
    }
}

pub(super) fn open_location(
    account: &Account,
    location: Location,
) -> Result<(Location, Stored, Option<String>), StoreError> {
    location
        .open(account.store.as_ref())
        .map(|stored| (location, stored, None))
}

/// What messages call a game.
pub(super) fn game_name_of(location: &Location) -> String {
    match location {
        Location::Slot(slot) => slot.to_string(),
        Location::Folder(path) => path
            .file_name()
            .unwrap_or(path.as_os_str())
            .to_string_lossy()
            .into_owned(),
        other => other.to_string(),
    }
}
