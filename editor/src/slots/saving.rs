//! Saving the open game, here, as another slot or to a folder.

use std::sync::Arc;

use dungeon_content::{Files, Name, Stored, same_name};
use dungeon_slots::{Edits, IfExists, Location, Manifest, StoreError};

use super::autosave::keep_edits_for_later;
use super::outside::reload_outside_changes;
use super::sign_in::prompt_sign_in_again;
use super::{free_slot_name, refresh_lists};
use crate::workbench::{Message, Prompt, Question, Session, Then, Wait};

const SAVE_FAILED_ADVICE: &str = "Your changes are still in this window, unsaved. Mend the cause and save again, or use Save as.";

/// What the document's edits are counted from.
#[derive(Clone)]
pub(super) struct Base {
    stored: Arc<Stored>,
    /// Saves that got no answer, and so may have arrived.
    unanswered: Vec<Arc<Stored>>,
}

impl Base {
    /// Gives the save that the edits are counted from, given what the game's place holds now.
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

pub(super) fn edit_base(session: &Session) -> Base {
    Base {
        stored: session.game.stored.clone(),
        unanswered: session.game.unanswered.clone(),
    }
}

/// Does `then` once unsaved work has been saved or given up.
pub(crate) fn ask_to_save(
    session: &mut Session,
    before: &'static str,
    then: impl FnOnce(&mut Session) + Clone + 'static,
) {
    session.jobs.when_idle(move |session| {
        if !session.is_unsaved() {
            return then(session);
        }
        let after_saving = then.clone();
        let question = Question::new(
            "Unsaved changes",
            format!(
                "Save your changes to {} before {before}?",
                session.game_name()
            ),
        );
        let mut question = question.answer("Save changes", |session| {
            save_then(session, Some(Box::new(after_saving)))
        });
        // A server may be out of reach, and then saving is no way out.
        if session.account.store.server().is_some() {
            let then = then.clone();
            question = question.answer("Keep for later", |session| {
                keep_edits_for_later(session, Box::new(then))
            });
        }
        session.ask(question.destructive("Discard changes", then));
    });
}

/// Without `then`, the designer can work on during the save.
pub(crate) fn save_then(session: &mut Session, then: Option<Then>) {
    if session.game.location.is_read_only() {
        prompt_save_as(session, then);
    } else {
        save_after_warning(session, None, then);
    }
}

pub(crate) fn prompt_save_as(session: &mut Session, then: Option<Then>) {
    let suggestion = free_slot_name(session, session.slot().map_or("draft", |slot| slot));
    let prompt = Prompt::for_name(
        "Save as",
        "Save slot",
        &suggestion,
        Vec::new(),
        |session, name| match session
            .account
            .slots
            .iter()
            .find(|slot| same_name(slot, &name))
            .cloned()
        {
            None => save_after_warning(
                session,
                Some((Location::Slot(name), IfExists::Refuse)),
                then,
            ),
            Some(slot) if session.slot() == Some(&slot) => save_then(session, then),
            Some(slot) => ask_to_replace(session, slot, then),
        },
    );
    session.open(prompt.suggesting("Or over one of your slots", session.account.slots.clone()));
}

/// A folder that holds anything is never written over.
pub(super) fn save_to_folder(session: &mut Session, folder: std::path::PathBuf) {
    let location = Location::Folder(folder);
    let elsewhere = (location != session.game.location).then_some((location, IfExists::Refuse));
    save_after_warning(session, elsewhere, None);
}

fn ask_to_replace(session: &mut Session, slot: Name, then: Option<Then>) {
    let question = Question::new(
        format!("Replace {slot}?"),
        format!(
            "There is already a slot named {slot}. This game replaces it, and what it holds now stays in its History."
        ),
    );
    session.ask(question.destructive("Replace", |session| {
        save_after_warning(
            session,
            Some((Location::Slot(slot), IfExists::Replace)),
            then,
        )
    }));
}

fn save_after_warning(
    session: &mut Session,
    elsewhere: Option<(Location, IfExists)>,
    then: Option<Then>,
) {
    session.jobs.when_idle(move |session| {
        let losses = session
            .game
            .stored
            .losses(session.content())
            .into_iter()
            .map(|(path, what)| format!("{path} loses its {what}"));
        let unread = session
            .content()
            .kept_files()
            .filter(|_| elsewhere.is_some());
        let unread = unread
            .filter_map(|(path, kept)| Some(format!("{path} is left out: {}", kept.data.fault()?)));
        let lines: Vec<_> = losses.chain(unread).collect();
        if lines.is_empty() {
            return start_save(session, elsewhere, then);
        }
        let question = Question::new(
            "Saving leaves something out",
            "The editor cannot write these back.",
        )
        .listing(lines);
        session.ask(question.destructive("Save anyway", |session| {
            session
                .jobs
                .when_idle(|session| start_save(session, elsewhere, then))
        }));
    });
}

/// No other job is running, so no earlier save is still on its way.
fn start_save(session: &mut Session, elsewhere: Option<(Location, IfExists)>, then: Option<Then>) {
    let wait = match then.is_some() || elsewhere.is_some() {
        true => Wait::Blocking("Saving…"),
        false => Wait::Background,
    };
    if session.game.document.is_in_gesture() {
        session.end_drag();
    }
    let (revision, content) = (session.game.document.revision(), session.content().clone());
    let (base, account) = (edit_base(session), session.account.clone());
    let location = elsewhere.as_ref().map_or_else(
        || session.game.location.clone(),
        |(location, _)| location.clone(),
    );
    let target = location.clone();
    let copy = elsewhere.clone();
    let work = move || {
        let (new, store) = (base.stored.write(&content), account.store.as_ref());
        let result = match copy {
            Some((Location::Slot(slot), if_exists)) => store
                .team()
                .and_then(|team| {
                    team.write_copy(
                        &slot,
                        &loaded_files(&new),
                        if_exists,
                        Manifest::of(base.stored.files()).hash(),
                    )
                })
                .map(|()| account.listed().ok()),
            Some((folder, if_exists)) => folder
                .write(store, &loaded_files(&new), if_exists)
                .map(|()| None),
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
    session
        .jobs
        .start(wait, work, move |session, (stored, result)| match result {
            Ok(account) => {
                session.game.document.mark_saved(revision);
                session.game.location = location;
                session.game.handed = None;
                set_stored(session, stored);
                session.game.saved_at = Some(chrono::Local::now().format("%H:%M").to_string());
                if let Some(account) = account {
                    session.account = account;
                }
                session.remember_slot();
                if let Some(then) = then {
                    then(session);
                }
            }
            Err(error) => explain_failed_save(session, error, stored, elsewhere, then),
        });
}

/// Notes what the game's place holds now.
pub(super) fn set_stored(session: &mut Session, stored: Arc<Stored>) {
    session.game.stored = stored;
    session.game.checked = None;
    session.game.unanswered.clear();
    session.send(Message::HistoryChanged);
}

fn explain_failed_save(
    session: &mut Session,
    error: StoreError,
    tried: Arc<Stored>,
    elsewhere: Option<(Location, IfExists)>,
    then: Option<Then>,
) {
    const TITLE: &str = "The game was not saved";
    // It has landed or may have, so even an undo leaves something to save.
    if matches!(
        error,
        StoreError::Unfinished(_) | StoreError::Unreachable { .. }
    ) && elsewhere.is_none()
    {
        session.game.unanswered.push(tried);
        session.game.document.mark_unsaved();
    }
    if let (StoreError::Exists(_), Some((Location::Slot(slot), _))) = (&error, &elsewhere) {
        // Made by another program since the slots were listed.
        return ask_to_replace(session, slot.clone(), then);
    }
    if let (StoreError::Exists(_), Some(_)) = (&error, &elsewhere) {
        return session.ask(Question::failure(
            TITLE,
            &"the folder is not empty",
            "Choose an empty folder, or name a new one.",
        ));
    }
    let again: Then = Box::new(|session| save_after_warning(session, elsewhere, then));
    match error {
        StoreError::Conflict(_) => reload_outside_changes(session, Some(again)),
        StoreError::NotSignedIn(_) => prompt_sign_in_again(session, &error, Some(again)),
        StoreError::Unreachable { .. } => {
            let advice = "Your changes are still in this window, and are kept on this computer until they are saved. If you must stop, choose Keep for later when you quit.";
            session.ask(
                Question::failure(TITLE, &error, advice)
                    .answer("Try again", again)
                    .closing_with("Close"),
            );
        }
        _ => {
            refresh_lists(session);
            let mut failure =
                Question::failure(TITLE, &error, SAVE_FAILED_ADVICE).closing_with("Close");
            if !matches!(error, StoreError::NoSuchSlot { .. }) {
                failure = failure.answer("Try again", again);
            }
            session.ask(failure.answer("Save as…", |session| prompt_save_as(session, None)));
        }
    }
}

/// Gives the game's files without those that could not be loaded, which cannot be written anywhere else.
pub(super) fn loaded_files(game: &Stored) -> Files {
    let mut files = game.files().clone();
    files.retain(|_, data| data.fault().is_none());
    files
}
