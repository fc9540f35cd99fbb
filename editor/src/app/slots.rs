//! Saving, switching, and everything else in the slot drop-down. Nothing here drops unsaved work without asking.

use dungeon_content::{Changes, Name, Stored, numbered, same_name};
use dungeon_slots::{IfExists, Location, Release, StoreError};

use super::launch::Account;
use super::{Editor, OpenGame};
use crate::dialogs::{Ask, NewSlot, Prompt, Publish};
use crate::panels::Panels;
use crate::requests::Then;
use crate::selection::Selection;
use crate::widgets::counted;

const STILL_HERE: &str = "Your changes are still in this window, unsaved. Mend the cause and save again, or use Save as.";

impl Editor {
    pub(crate) fn ask(&mut self, question: Ask) {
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
        match &self.game.location {
            Location::Slot(slot) => slot.to_string(),
            Location::Folder(path) => path
                .file_name()
                .unwrap_or(path.as_os_str())
                .to_string_lossy()
                .into_owned(),
            other => other.to_string(),
        }
    }

    /// Does `then` once unsaved work has been saved or given up.
    pub(super) fn ask_to_save(
        &mut self,
        before: &'static str,
        then: impl FnOnce(&mut Self) + Clone + 'static,
    ) {
        self.jobs.when_idle(move |editor| {
            if !editor.is_unsaved() {
                return then(editor);
            }
            let after_saving = then.clone();
            let question = Ask::new(
                "Unsaved changes",
                format!(
                    "Save your changes to {} before {before}?",
                    editor.game_name()
                ),
            );
            editor.ask(
                question
                    .answer("Save changes", |editor| {
                        editor.save_then(Some(Box::new(after_saving)))
                    })
                    .destructive("Discard changes", then),
            );
        });
    }

    /// Without `then`, the designer can work on during the save.
    pub(crate) fn save_then(&mut self, then: Option<Then>) {
        if self.game.location.is_read_only() {
            self.prompt_save_as(then);
        } else {
            self.warn_of_losses(None, then);
        }
    }

    pub(super) fn prompt_save_as(&mut self, then: Option<Then>) {
        let suggestion = self.free_slot_name(self.slot().map_or("draft", |slot| slot));
        let prompt = Prompt::for_name(
            "Save as",
            "Save slot",
            &suggestion,
            Vec::new(),
            |editor, name| match editor
                .account
                .slots
                .iter()
                .find(|slot| same_name(slot, &name))
                .cloned()
            {
                None => editor.warn_of_losses(Some((name, IfExists::Refuse)), then),
                Some(slot) if editor.slot() == Some(&slot) => editor.save_then(then),
                Some(slot) => editor.ask_to_replace(slot, then),
            },
        );
        self.dialogs.open(Box::new(
            prompt.suggesting("Or over one of your slots", self.account.slots.clone()),
        ));
    }

    fn ask_to_replace(&mut self, slot: Name, then: Option<Then>) {
        let question = Ask::new(
            format!("Replace {slot}?"),
            format!(
                "There is already a slot named {slot}. This game replaces it, and what it holds now goes to the trash folder beside your saves."
            ),
        );
        self.ask(question.destructive("Replace", |editor| {
            editor.warn_of_losses(Some((slot, IfExists::Replace)), then)
        }));
    }

    fn warn_of_losses(&mut self, other_slot: Option<(Name, IfExists)>, then: Option<Then>) {
        self.jobs.when_idle(move |editor| {
            let losses = editor
                .game
                .stored
                .losses(editor.content())
                .into_iter()
                .map(|(path, what)| format!("{path} loses its {what}"));
            let unread = editor
                .content()
                .kept_files()
                .filter(|_| other_slot.is_some());
            let unread = unread.filter_map(|(path, kept)| {
                Some(format!("{path} is left out: {}", kept.data.bytes().err()?))
            });
            let lines: Vec<_> = losses.chain(unread).collect();
            if lines.is_empty() {
                return editor.save(other_slot, then);
            }
            let question = Ask::new(
                "Saving leaves something out",
                "The editor cannot write these back.",
            )
            .listing(lines);
            editor.ask(question.destructive("Save anyway", |editor| {
                editor
                    .jobs
                    .when_idle(|editor| editor.save(other_slot, then))
            }));
        });
    }

    /// No other job is running, so `stored` is what the disk holds.
    fn save(&mut self, other_slot: Option<(Name, IfExists)>, then: Option<Then>) {
        let blocking = (then.is_some() || other_slot.is_some()).then_some("Saving…");
        if self.game.document.is_in_gesture() {
            self.end_drag();
        }
        let (revision, content) = (self.game.document.revision(), self.content().clone());
        let (old, account) = (self.game.stored.clone(), self.account.clone());
        let location = other_slot.as_ref().map_or_else(
            || self.game.location.clone(),
            |(slot, _)| Location::Slot(slot.clone()),
        );
        let (target, if_exists) = (location.clone(), other_slot.map(|(_, if_exists)| if_exists));
        let work = move || {
            let (new, store) = (old.write(&content), account.store.as_ref());
            let result = match if_exists {
                Some(if_exists) => {
                    let mut files = new.files().clone();
                    files.retain(|_, data| data.bytes().is_ok());
                    target
                        .write(store, &files, if_exists)
                        .map(|()| account.listed().ok())
                }
                None => target
                    .update(store, &Changes::between(old.files(), new.files()))
                    .map(|()| None),
            };
            (new, result)
        };
        self.jobs
            .start(blocking, work, move |editor, (stored, result)| {
                match (result, location) {
                    (Ok(account), location) => {
                        editor.game.document.mark_saved(revision);
                        (
                            editor.game.location,
                            editor.game.stored,
                            editor.game.checked,
                        ) = (location, stored.into(), None);
                        editor.game.saved_at =
                            Some(chrono::Local::now().format("%H:%M").to_string());
                        account
                            .into_iter()
                            .for_each(|account| editor.account = account);
                        editor.remember_slot();
                        then.into_iter().for_each(|then| then(editor));
                    }
                    // Made by another program since the slots were listed.
                    (Err(StoreError::Exists(_)), Location::Slot(slot)) => {
                        editor.ask_to_replace(slot, then)
                    }
                    (Err(error), location) => {
                        // It will be rolled forward, so the next save must start from it, even after an undo.
                        if matches!(error, StoreError::Unfinished(_))
                            && location == editor.game.location
                        {
                            editor.game.stored = stored.into();
                            editor.game.document.mark_unsaved();
                        }
                        editor.ask(Ask::failure("The game was not saved", &error, STILL_HERE));
                    }
                }
            });
    }

    /// Replaces the open game by the one that `load` gives.
    fn open_with(
        &mut self,
        failure: &'static str,
        account: Account,
        load: impl FnOnce(&Account) -> Result<(Location, Stored, Option<String>), StoreError>
        + Send
        + 'static,
    ) {
        let work = move || Ok((load(&account)?, account.listed()?));
        self.jobs.start(
            Some("Opening…"),
            work,
            move |editor, result: Result<_, StoreError>| match result {
                Ok(((location, stored, notice), account)) => {
                    editor.stop_playing();
                    editor.speaker.stop();
                    (editor.account, editor.selection, editor.panels) = (
                        account,
                        Selection::starting(stored.content()),
                        Panels::default(),
                    );
                    editor.game = OpenGame::new(location, stored);
                    editor.remember_slot();
                    notice
                        .into_iter()
                        .for_each(|notice| editor.toasts.refusal(notice));
                }
                Err(error) => editor.ask(Ask::failure(
                    failure,
                    &error,
                    "The game that was open still is.",
                )),
            },
        );
    }

    pub(super) fn switch_slot(&mut self, slot: Name) {
        self.ask_to_save("switching", move |editor| {
            editor.open_with(
                "The slot did not open",
                editor.account.clone(),
                move |account| open(account, Location::Slot(slot)),
            );
        });
    }

    /// Reads the open game from its files again.
    pub(crate) fn reload(&mut self) {
        self.ask_to_save("reloading", |editor| {
            let location = editor.game.location.clone();
            editor.open_with(
                "The game was not reloaded",
                editor.account.clone(),
                move |account| open(account, location),
            );
        });
    }

    pub(super) fn switch_user(&mut self, user: Name) {
        self.ask_to_save("switching user", move |editor| {
            let last = editor.preferences.last_slot(&user);
            editor.open_with(
                "The user was not switched",
                Account::new(editor.account.home.clone(), user),
                move |account| account.open_usual(last, true),
            );
        });
    }

    /// Lists the slots and users again, since other programs may have changed them.
    pub(super) fn refresh_lists(&mut self) {
        let account = self.account.clone();
        self.jobs.start(
            None,
            move || account.listed(),
            |editor, listed| {
                listed
                    .into_iter()
                    .for_each(|account| editor.account = account)
            },
        );
    }

    pub(super) fn prompt_new_slot(&mut self) {
        self.ask_to_save("starting a new slot", |editor| {
            editor
                .dialogs
                .open(Box::new(NewSlot::new(editor.account.slots.clone())))
        });
    }

    pub(crate) fn create_slot(&mut self, slot: Name, source: Location) {
        self.open_with(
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
                let (stored, content, store) = (
                    editor.game.stored.clone(),
                    editor.content().clone(),
                    editor.account.store.clone(),
                );
                let done = format!("Made the slot {copy}");
                let work = move || {
                    store.write_slot(&copy, stored.write(&content).files(), IfExists::Refuse)
                };
                editor
                    .jobs
                    .start(Some("Duplicating…"), work, |editor, result| {
                        editor.refresh_lists();
                        match result {
                            Ok(()) => editor.toasts.notice(done),
                            Err(error) => {
                                editor.ask(Ask::failure("The slot was not made", &error, ""))
                            }
                        }
                    });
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
                    Some("Renaming…"),
                    work,
                    move |editor, result| match result {
                        Ok(()) => {
                            editor.game.location = Location::Slot(name);
                            editor.remember_slot();
                            editor.refresh_lists();
                        }
                        Err(error) => {
                            editor.ask(Ask::failure("The slot was not renamed", &error, ""))
                        }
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
        let question = Ask::new(
            format!("Delete {slot}?"),
            format!("The slot is moved to the trash folder beside your saves.{unsaved}"),
        );
        self.ask(question.destructive("Delete slot", move |editor| {
            editor.open_with(
                "The slot was not deleted",
                editor.account.clone(),
                move |account| {
                    account.store.delete_slot(&slot)?;
                    account.open_usual(None, false)
                },
            );
        }));
    }

    pub(super) fn prompt_publish(&mut self) {
        self.jobs.when_idle(|editor| match editor.slot() {
            Some(slot) => editor
                .dialogs
                .open(Box::new(Publish::new(slot, editor.is_unsaved()))),
            None => {
                let question = Ask::new(
                    "Only a slot can be published",
                    format!("Save {} as one of your slots first.", editor.game_name()),
                );
                editor.ask(question.answer("Save as…", |editor| {
                    editor.prompt_save_as(Some(Box::new(Self::prompt_publish)))
                }));
            }
        });
    }

    pub(crate) fn publish(&mut self, release: Release, allow_problems: bool) {
        let Some(slot) = self.slot().cloned() else {
            return;
        };
        let (store, done) = (
            self.account.store.clone(),
            format!("Published {slot} to {release}"),
        );
        self.jobs.start(
            Some("Publishing…"),
            move || store.publish(&slot, release, allow_problems),
            move |editor, result| match result {
                Ok(()) => editor.toasts.notice(done),
                Err(StoreError::Objections(objections)) => {
                    let lines = objections.lines();
                    let text = format!(
                        "The saved slot has {}. Publish it only if it is broken on purpose.",
                        counted(lines.len(), "problem")
                    );
                    editor.ask(
                        Ask::new("Not published yet", text)
                            .listing(lines)
                            .destructive("Publish anyway", move |editor| {
                                editor.publish(release, true)
                            }),
                    );
                }
                Err(error) => editor.ask(Ask::failure("The slot was not published", &error, "")),
            },
        );
    }

    fn free_slot_name(&self, wanted: &str) -> String {
        numbered(&Name::nearest(wanted), |name| {
            self.account.slots.iter().any(|slot| same_name(slot, name))
        })
    }
}

fn open(
    account: &Account,
    location: Location,
) -> Result<(Location, Stored, Option<String>), StoreError> {
    location
        .open(account.store.as_ref())
        .map(|stored| (location, stored, None))
}
