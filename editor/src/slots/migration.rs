//! Bringing a folder from before format 1 up to date.

use dungeon_content::Migration;
use dungeon_slots::Edits;

use super::saving::ask_to_save;
use crate::workbench::{Question, Session, Wait};

pub(crate) fn may_migrate(session: &Session) -> bool {
    session.game.stored.is_legacy() && !session.game.location.is_read_only()
}

pub(crate) fn offer_migration(session: &mut Session) {
    let stored = session.game.stored.clone();
    session.jobs.start(
        Wait::Cancellable("Reading…"),
        move || Migration::of(stored.files()),
        |session, migration| {
            session.ask(match migration {
                Err(cause) => Question::failure("The folder cannot be migrated yet", &cause, ""),
                Ok(migration) => {
                    let text = "This game is from before format 1. It works as it is. Migrating does the following, and `dungeon migrate --revert` takes it back.";
                    Question::new("Migrate this game?", text)
                        .listing(migration.report)
                        .without_default()
                        .closing_with("Not now")
                        .answer("Migrate", |session| {
                            ask_to_save(session, "migrating", migrate)
                        })
                }
            });
        },
    );
}

fn migrate(session: &mut Session) {
    let (store, location) = (session.account.store.clone(), session.game.location.clone());
    let work = move || -> anyhow::Result<_> {
        let old = location.read(store.as_ref())?;
        location.save(
            store.as_ref(),
            &Edits::between(
                &old,
                &Migration::of(&old).map_err(anyhow::Error::msg)?.files,
            ),
        )?;
        Ok(location.open_for_editing(store.as_ref())?)
    };
    session.jobs.start(
        Wait::Blocking("Migrating…"),
        work,
        |session, result| match result {
            Ok(stored) => {
                session.show_game(session.game.location.clone(), stored);
                session.toasts.notice("The game is migrated.");
            }
            Err(error) => session.ask(Question::failure(
                "The game was not migrated",
                &format!("{error:#}"),
                "",
            )),
        },
    );
}
