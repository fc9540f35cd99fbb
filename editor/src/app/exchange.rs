//! Files from outside: dropped ones, exports, and the migration of a legacy folder.

use std::path::PathBuf;

use dungeon_content::Migration;
use dungeon_slots::Edits;

use super::Editor;
use super::jobs::Wait;
use crate::dialogs::{AddSoundDialog, ImportDialog, Question};
use crate::exchange::{Export, Exported, has_extension};

impl Editor {
    pub(super) fn take_dropped_files(&mut self) {
        let dropped: Vec<_> = self.context.input(|input| {
            input
                .raw
                .dropped_files
                .iter()
                .map(|file| file.path().to_owned())
                .collect()
        });
        let (sounds, others): (Vec<_>, Vec<_>) = dropped
            .into_iter()
            .partition(|path| has_extension(path, &AddSoundDialog::EXTENSIONS));
        for path in sounds {
            self.add_sound(path);
        }
        if !others.is_empty() {
            self.dialogs.open(Box::new(ImportDialog::new(others)));
            self.context.request_repaint();
        }
    }

    /// The files are made first and written after, so that Cancel leaves none behind.
    pub(crate) fn export(&mut self, export: Export, path: PathBuf) {
        let content = self.content().clone();
        let wrote = format!("Wrote {}", path.display());
        let fail = |editor: &mut Self, error: anyhow::Error| {
            editor.ask(Question::failure(
                "Nothing was exported",
                &format!("{error:#}"),
                "",
            ));
        };
        let write = move |editor: &mut Self, made: Exported| {
            let announce = move |editor: &mut Self, result| match result {
                Ok(notes) => editor
                    .toasts
                    .notice([vec![wrote], notes].concat().join(". ") + "."),
                Err(error) => fail(editor, error),
            };
            editor
                .jobs
                .start(Wait::Blocking("Writing…"), || made.write(), announce);
        };
        self.jobs.start(
            Wait::Cancellable("Exporting…"),
            move || export.make(&content, &path),
            move |editor, made| match made {
                Ok(made) => write(editor, made),
                Err(error) => fail(editor, error),
            },
        );
    }

    pub(super) fn may_migrate(&self) -> bool {
        self.game.stored.is_legacy() && !self.game.location.is_read_only()
    }

    pub(super) fn offer_migration(&mut self) {
        let stored = self.game.stored.clone();
        self.jobs.start(
            Wait::Cancellable("Reading…"),
            move || Migration::of(stored.files()),
            |editor, migration| {
                editor.ask(match migration {
                    Err(cause) => Question::failure("The folder cannot be migrated yet", &cause, ""),
                    Ok(migration) => {
                        let text = "This game is from before format 1. It works as it is. Migrating does the following, and `dungeon migrate --revert` takes it back.";
                        Question::new("Migrate this game?", text)
                            .listing(migration.report)
                            .without_default()
                            .closing_with("Not now")
                            .answer("Migrate", |editor| {
                                editor.ask_to_save("migrating", Self::migrate)
                            })
                    }
                });
            },
        );
    }

    fn migrate(&mut self) {
        let (store, location) = (self.account.store.clone(), self.game.location.clone());
        let work = move || -> anyhow::Result<_> {
            let old = location.read(store.as_ref())?;
            location.save(
                store.as_ref(),
                &Edits::between(
                    &old,
                    &Migration::of(&old).map_err(anyhow::Error::msg)?.files,
                ),
            )?;
            Ok(location.open(store.as_ref())?)
        };
        self.jobs.start(
            Wait::Blocking("Migrating…"),
            work,
            |editor, result| match result {
                Ok(stored) => {
                    editor.show_game(editor.game.location.clone(), stored);
                    editor.toasts.notice("The game is migrated.");
                }
                Err(error) => editor.ask(Question::failure(
                    "The game was not migrated",
                    &format!("{error:#}"),
                    "",
                )),
            },
        );
    }
}
