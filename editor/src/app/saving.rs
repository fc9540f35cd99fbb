//! Saving the open game, here or as another slot.

use std::sync::Arc;

use dungeon_content::{Files, Name, Stored, same_name};
use dungeon_slots::{Edits, IfExists, Location, StoreError};

use super::Editor;
use super::jobs::Wait;
use crate::dialogs::{Prompt, Question};
use crate::requests::Then;

const SAVE_FAILED_ADVICE: &str = "Your changes are still in this window, unsaved. Mend the cause and save again, or use Save as.";

/// What the document's edits are counted from.
#[derive(Clone)]
pub(super) struct Base {
    stored: Arc<Stored>,
    /// Saves that got no answer, and so may have arrived.
    unanswered: Vec<Arc<Stored>>,
}

impl Base {
    /// Given what the game's place holds now.
    pub(super) fn against(&self, current: &Files) -> &Stored {
        let tried: Vec<_> = self
            .unanswered
            .iter()
            .map(|save| Edits::between(self.stored.files(), save.files()))
            .collect();
        let arrived = |save: &&Arc<Stored>| {
            tried
                .iter()
                .flat_map(Edits::touched)
                .all(|path| save.files().get(path) == current.get(path))
        };
        self.unanswered
            .iter()
            .rev()
            .find(arrived)
            .unwrap_or(&self.stored)
    }
}

impl Editor {
    pub(super) fn base(&self) -> Base {
        Base {
            stored: self.game.stored.clone(),
            unanswered: self.game.unanswered.clone(),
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
            let question = Question::new(
                "Unsaved changes",
                format!(
                    "Save your changes to {} before {before}?",
                    editor.game_name()
                ),
            );
            let mut question = question.answer("Save changes", |editor| {
                editor.save_then(Some(Box::new(after_saving)))
            });
            // A server may be out of reach, and then saving is no way out.
            if editor.account.store.server().is_some() {
                let then = then.clone();
                question = question.answer("Keep for later", |editor| {
                    editor.keep_edits_for_later(Box::new(then))
                });
            }
            editor.ask(question.destructive("Discard changes", then));
        });
    }

    /// Without `then`, the designer can work on during the save.
    pub(crate) fn save_then(&mut self, then: Option<Then>) {
        if self.game.location.is_read_only() {
            self.prompt_save_as(then);
        } else {
            self.save_after_warning(None, then);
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
                None => editor.save_after_warning(Some((name, IfExists::Refuse)), then),
                Some(slot) if editor.slot() == Some(&slot) => editor.save_then(then),
                Some(slot) => editor.ask_to_replace(slot, then),
            },
        );
        self.dialogs.open(Box::new(
            prompt.suggesting("Or over one of your slots", self.account.slots.clone()),
        ));
    }

    fn ask_to_replace(&mut self, slot: Name, then: Option<Then>) {
        let question = Question::new(
            format!("Replace {slot}?"),
            format!(
                "There is already a slot named {slot}. This game replaces it, and what it holds now stays in its History."
            ),
        );
        self.ask(question.destructive("Replace", |editor| {
            editor.save_after_warning(Some((slot, IfExists::Replace)), then)
        }));
    }

    fn save_after_warning(&mut self, other_slot: Option<(Name, IfExists)>, then: Option<Then>) {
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
            let question = Question::new(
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

    /// No other job is running, so no earlier save is still on its way.
    fn save(&mut self, other_slot: Option<(Name, IfExists)>, then: Option<Then>) {
        let wait = match then.is_some() || other_slot.is_some() {
            true => Wait::Blocking("Saving…"),
            false => Wait::Background,
        };
        if self.game.document.is_in_gesture() {
            self.end_drag();
        }
        let (revision, content) = (self.game.document.revision(), self.content().clone());
        let (base, account) = (self.base(), self.account.clone());
        let location = other_slot.as_ref().map_or_else(
            || self.game.location.clone(),
            |(slot, _)| Location::Slot(slot.clone()),
        );
        let target = location.clone();
        let if_exists = other_slot.as_ref().map(|(_, if_exists)| *if_exists);
        let work = move || {
            let (new, store) = (base.stored.write(&content), account.store.as_ref());
            let result = match if_exists {
                Some(if_exists) => target
                    .write(store, &loaded_files(&new), if_exists)
                    .map(|()| account.listed().ok()),
                None if base.unanswered.is_empty() => target
                    .save(store, &Edits::between(base.stored.files(), new.files()))
                    .map(|()| None),
                None => target
                    .read(store)
                    .and_then(|current| {
                        target.save(
                            store,
                            &Edits::between(base.against(&current).files(), new.files()),
                        )
                    })
                    .map(|()| None),
            };
            (Arc::new(new), result)
        };
        self.jobs
            .start(wait, work, move |editor, (stored, result)| match result {
                Ok(account) => {
                    editor.game.document.mark_saved(revision);
                    editor.game.location = location;
                    editor.set_stored(stored);
                    editor.game.saved_at = Some(chrono::Local::now().format("%H:%M").to_string());
                    if let Some(account) = account {
                        editor.account = account;
                    }
                    editor.remember_slot();
                    if let Some(then) = then {
                        then(editor);
                    }
                }
                Err(error) => editor.explain_failed_save(error, stored, other_slot, then),
            });
    }

    /// Notes what the game's place holds now.
    pub(super) fn set_stored(&mut self, stored: Arc<Stored>) {
        self.game.stored = stored;
        self.game.checked = None;
        self.game.unanswered.clear();
        self.panels.history.refresh();
    }

    fn explain_failed_save(
        &mut self,
        error: StoreError,
        tried: Arc<Stored>,
        other_slot: Option<(Name, IfExists)>,
        then: Option<Then>,
    ) {
        const TITLE: &str = "The game was not saved";
        // It has landed or may have, so even an undo leaves something to save.
        if matches!(
            error,
            StoreError::Unfinished(_) | StoreError::Unreachable { .. }
        ) && other_slot.is_none()
        {
            self.game.unanswered.push(tried);
            self.game.document.mark_unsaved();
        }
        if let (StoreError::Exists(_), Some((slot, _))) = (&error, &other_slot) {
            // Made by another program since the slots were listed.
            return self.ask_to_replace(slot.clone(), then);
        }
        let again: Then = Box::new(|editor| editor.save_after_warning(other_slot, then));
        match error {
            StoreError::Conflict(_) => self.reload_outside_changes(Some(again)),
            StoreError::NotSignedIn(_) => self.prompt_sign_in_again(&error, Some(again)),
            StoreError::Unreachable { .. } => {
                let advice = "Your changes are still in this window, and are kept on this computer until they are saved. If you must stop, choose Keep for later when you quit.";
                self.ask(
                    Question::failure(TITLE, &error, advice)
                        .answer("Try again", again)
                        .closing_with("Close"),
                );
            }
            _ => {
                self.refresh_lists();
                let mut failure =
                    Question::failure(TITLE, &error, SAVE_FAILED_ADVICE).closing_with("Close");
                if !matches!(error, StoreError::NoSuchSlot { .. }) {
                    failure = failure.answer("Try again", again);
                }
                self.ask(failure.answer("Save as…", |editor| editor.prompt_save_as(None)));
            }
        }
    }
}

/// Without the files that could not be loaded, which cannot be written anywhere else.
pub(super) fn loaded_files(game: &Stored) -> Files {
    let mut files = game.files().clone();
    files.retain(|_, data| data.bytes().is_ok());
    files
}
