//! Where games are kept: switching slots and users, saving, versions, and recovering edits.
//!
//! Nothing here drops unsaved work without asking.

mod autosave;
mod compare;
mod folder_dialog;
mod history;
mod migration;
mod new_slot;
mod news;
mod outside;
mod recovery;
mod saving;
mod sign_in;
mod sign_in_dialog;
mod storage;
mod update;
mod watcher;

use dungeon_content::{Document, Name, numbered, same_name};
use dungeon_slots::{GameSource, IfExists, Location, Manifest, Sample, StoreError};

pub(crate) use autosave::Autosave;
pub(crate) use folder_dialog::FolderDialog;
pub(crate) use history::HistoryList;
pub(crate) use migration::{may_migrate, offer_migration};
pub(crate) use news::NewsWatcher;
pub(crate) use recovery::offer_abandoned_edits;
pub(crate) use saving::{ask_to_save, prompt_save_as, save_then};
pub(crate) use sign_in::{explain_missing_server, prompt_sign_in, report_failure, sign_out};
pub(crate) use storage::StorageDialog;
pub(crate) use update::start_update;
pub(crate) use watcher::Watcher;

use crate::workbench::{Account, LoadedGame, Message, Prompt, Question, Session, Wait};
use new_slot::NewSlotDialog;
use sign_in::report_failed_change;

pub(super) const OPENING: Wait = Wait::Cancellable("Opening…");

/// Replaces the open game by the one that `load` gives.
pub(super) fn open_with(
    session: &mut Session,
    wait: Wait,
    failure: &'static str,
    account: Account,
    load: impl FnOnce(&Account) -> Result<LoadedGame, StoreError> + Send + 'static,
) {
    let work = move || Ok((load(&account)?, account.listed()?));
    session.jobs.start(
        wait,
        work,
        move |session, result: Result<_, StoreError>| match result {
            Ok((
                LoadedGame {
                    location,
                    handed,
                    stored,
                    notice,
                },
                account,
            )) => {
                let is_new_user = !session.account.is_listed
                    || !std::sync::Arc::ptr_eq(&session.account.store, &account.store);
                session.account = account;
                session.show_game(location, stored);
                session.game.handed = handed;
                offer_abandoned_edits(session, is_new_user);
                if may_migrate(session) {
                    offer_migration(session);
                }
                if let Some(notice) = notice {
                    session.toasts.refusal(notice);
                }
            }
            Err(error) if matches!(wait, Wait::Blocking(_)) => {
                report_failed_change(session, failure, &error)
            }
            Err(error) => {
                report_failure(session, failure, &error, "The game that was open still is.")
            }
        },
    );
}

pub(crate) fn switch_game(session: &mut Session, game: GameSource) {
    ask_to_save(session, "switching", move |session| {
        open_with(
            session,
            OPENING,
            "The game did not open",
            session.account.clone(),
            move |account| account.open(game),
        );
    });
}

/// Reads the open game from its files again.
pub(crate) fn reload(session: &mut Session) {
    ask_to_save(session, "reloading", |session| {
        let game = session.game.source();
        open_with(
            session,
            OPENING,
            "The game was not reloaded",
            session.account.clone(),
            move |account| account.open(game),
        );
    });
}

/// Switches to a user of this machine's home.
pub(crate) fn switch_user(session: &mut Session, user: Name) {
    ask_to_save(session, "leaving it", move |session| {
        open_account(
            session,
            OPENING,
            Account::local(session.account.store.home().clone(), user),
        );
    });
}

pub(super) fn open_account(session: &mut Session, wait: Wait, account: Account) {
    let last = session.preferences.last_slot(account.store.as_ref());
    open_with(
        session,
        wait,
        "The user was not switched",
        account,
        move |account| account.open_default(last, true),
    );
}

/// Lists the slots and users again, since other programs may have changed them.
pub(crate) fn refresh_lists(session: &mut Session) {
    let account = session.account.clone();
    session.loads.start(
        Wait::Background,
        move || account.listed(),
        |session, listed| {
            if let Ok(account) = listed
                && std::sync::Arc::ptr_eq(&account.store, &session.account.store)
            {
                session.account = account;
            }
        },
    );
}

pub(crate) fn prompt_new_slot(session: &mut Session) {
    ask_to_save(session, "starting a new slot", |session| {
        session.open(NewSlotDialog::new(session.account.slots.clone()))
    });
}

/// With `takes_only_art`, it is a blank game with the art and sound of `source`.
pub(crate) fn create_slot(
    session: &mut Session,
    slot: Name,
    source: Location,
    takes_only_art: bool,
) {
    open_with(
        session,
        Wait::Blocking("Making the slot…"),
        "The slot was not made",
        session.account.clone(),
        move |account| {
            let mut stored = source.open_streamed(account.store.as_ref())?;
            let mut notice = None;
            if takes_only_art {
                let blank = Location::Sample(Sample::EMPTY).open(account.store.as_ref())?;
                let mut document = Document::new(blank.content().clone());
                let taken =
                    document.edit("", |transaction| transaction.take_art_of(stored.content()));
                notice = taken
                    .err()
                    .map(|error| format!("the art did not come along: {error}"));
                stored = blank.write(document.content());
            }
            account
                .store
                .write_slot(&slot, stored.files(), IfExists::Refuse)?;
            Ok(LoadedGame {
                notice,
                ..LoadedGame::new(Location::Slot(slot), stored)
            })
        },
    );
}

/// The copy has the game as it is in the window, which stays open and as unsaved as it was.
pub(crate) fn prompt_duplicate_slot(session: &mut Session) {
    let Some(slot) = session.slot().cloned() else {
        return;
    };
    let prompt = Prompt::for_name(
        format!("Duplicate {slot}"),
        "Duplicate",
        &free_slot_name(session, &slot),
        session.account.slots.clone(),
        |session, copy| {
            let stored = session.game.stored.clone();
            let content = session.content().clone();
            let store = session.account.store.clone();
            let done = format!("Made the slot {copy}");
            let work = move || {
                let original = Manifest::of(stored.files()).hash();
                store.team()?.write_copy(
                    &copy,
                    stored.write(&content).files(),
                    IfExists::Refuse,
                    original,
                )
            };
            session
                .jobs
                .start(
                    Wait::Blocking("Duplicating…"),
                    work,
                    |session, result| match result {
                        Ok(()) => {
                            refresh_lists(session);
                            session.toasts.notice(done);
                        }
                        Err(error) => {
                            report_failed_change(session, "The slot was not made", &error)
                        }
                    },
                );
        },
    );
    session.open(prompt);
}

pub(crate) fn prompt_rename_slot(session: &mut Session) {
    let Some(slot) = session.slot().cloned() else {
        return;
    };
    let others = session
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
        move |session, name| {
            let (account, new_name) = (session.account.clone(), name.clone());
            let work = move || account.store.rename_slot(&slot, &new_name);
            session.jobs.start(
                Wait::Blocking("Renaming…"),
                work,
                move |session, result| match result {
                    Ok(()) => {
                        session.game.location = Location::Slot(name);
                        session.send(Message::SlotRenamed);
                        session.remember_slot();
                        refresh_lists(session);
                    }
                    Err(error) => report_failed_change(session, "The slot was not renamed", &error),
                },
            );
        },
    );
    session.open(prompt);
}

pub(crate) fn prompt_delete_slot(session: &mut Session) {
    let Some(slot) = session.slot().cloned() else {
        return;
    };
    let unsaved = if session.is_unsaved() {
        " Your unsaved changes will be lost."
    } else {
        ""
    };
    let question = Question::new(
        format!("Delete {slot}?"),
        format!("You can bring it back from the History panel, under Deleted slots.{unsaved}"),
    );
    session.ask(question.destructive("Delete slot", move |session| {
        open_with(
            session,
            Wait::Blocking("Deleting…"),
            "The slot was not deleted",
            session.account.clone(),
            move |account| {
                account.store.delete_slot(&slot)?;
                account.open_default(None, false)
            },
        );
    }));
}

pub(super) fn free_slot_name(session: &Session, wanted: &str) -> String {
    numbered(&Name::nearest(wanted), |name| {
        session
            .account
            .slots
            .iter()
            .any(|slot| same_name(slot, name))
    })
}
