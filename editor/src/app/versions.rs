//! Restoring versions, publishing and rolling back.

use dungeon_slots::{
    Location, Place, Publication, Release, Rollback, Store, StoreError, Version, VersionNumber,
};

use super::Editor;
use super::jobs::Wait;
use super::outside::Merged;
use crate::dialogs::{PublishDialog, PublishedDialog, Question};
use crate::loading::Loading;

impl Editor {
    /// Fills `loading` in the background. `work` is told the store, and the open game with its unsaved edits.
    pub(crate) fn load<T: Send + 'static>(
        &mut self,
        loading: Loading<T>,
        work: impl FnOnce(&dyn Store, GameSnapshot<'_>) -> Result<T, StoreError> + Send + 'static,
    ) {
        let (store, location) = (self.account.store.clone(), self.game.location.clone());
        let (stored, content) = (self.game.stored.clone(), self.content().clone());
        let work = move || {
            work(
                store.as_ref(),
                GameSnapshot {
                    location: &location,
                    edited: &|| stored.write(&content),
                },
            )
        };
        self.loads.start(Wait::Background, work, move |_, result| {
            loading.finish(result)
        });
    }

    /// A release is restored by a publisher, after a question. A deleted slot is brought back and opened.
    pub(crate) fn restore(&mut self, location: Location, version: VersionNumber) {
        if let Location::Public(release) = location {
            return self.prompt_roll_back(release, Some(version));
        }
        self.ask_to_save("restoring", move |editor| {
            let (account, place) = (editor.account.clone(), location.clone());
            let work = move || {
                place.restore(account.store.as_ref(), version)?;
                Ok((place.open(account.store.as_ref())?, account.listed()?))
            };
            editor.jobs.start(
                Wait::Blocking("Restoring…"),
                work,
                move |editor, result: Result<_, StoreError>| match result {
                    Ok((stored, account)) => {
                        editor.account = account;
                        if location == editor.game.location {
                            editor.replace_document(
                                &format!("Restore version {version}"),
                                Merged::saved(stored),
                            );
                        } else {
                            editor.show_game(location, stored);
                            editor.offer_abandoned_edits(false);
                        }
                        editor.toasts.notice(format!(
                            "Restored version {version} of {}",
                            editor.game_name()
                        ));
                    }
                    Err(error) => editor.report_change("The version was not restored", &error),
                },
            );
        });
    }

    pub(super) fn prompt_publish(&mut self) {
        self.jobs.when_idle(|editor| match editor.slot() {
            Some(slot) => {
                editor.review(Publication::new(Place::Slot(slot.clone()), Release::Alpha))
            }
            None => {
                let question = Question::new(
                    "Only a slot can be published",
                    format!("Save {} as one of your slots first.", editor.game_name()),
                );
                editor.ask(question.answer("Save as…", |editor| {
                    editor.prompt_save_as(Some(Box::new(Self::prompt_publish)))
                }));
            }
        });
    }

    pub(super) fn review(&mut self, publication: Publication) {
        let is_unsaved = self.is_unsaved() && matches!(publication.source, Place::Slot(_));
        self.dialogs
            .open(Box::new(PublishDialog::new(publication, is_unsaved)));
    }

    pub(crate) fn publish(&mut self, publication: Publication) {
        let (store, asked) = (self.account.store.clone(), publication.clone());
        self.jobs.start(
            Wait::Blocking("Publishing…"),
            move || store.publish(&asked),
            move |editor, result| {
                editor.panels.history.refresh();
                match result {
                    Ok(version) => {
                        let title = format!("{} to {}", version.deed(), publication.release);
                        editor.dialogs.open(Box::new(PublishedDialog::new(title, publication.release, editor.account.store.as_ref())));
                    }
                    Err(error @ StoreError::NotAsReviewed(_)) => {
                        let question = Question::failure(
                            "Not published yet",
                            &error,
                            "Look at what would change now.",
                        );
                        editor.ask(
                            question.answer("Review again", |editor| editor.review(publication)),
                        );
                    }
                    Err(error @ StoreError::Unreachable { .. }) => {
                        editor.report(
                            "The publish got no answer",
                            &error,
                            "It has happened whole or not at all. The release's History says which.",
                        );
                    }
                    Err(error) => editor.report("Nothing was published", &error, ""),
                }
            },
        );
    }

    /// To the version `to`, or to the game before the present one.
    pub(super) fn prompt_roll_back(&mut self, release: Release, to: Option<VersionNumber>) {
        let store = self.account.store.clone();
        let work = move || store.history(&Place::Release(release));
        self.jobs
            .start(Wait::Cancellable("Reading the log…"), work, move |editor, log| {
                let describe = |log: Vec<Version>| {
                    let chosen = log.iter().find(|version| Some(version.version) == to);
                    let target = chosen.or_else(|| Version::rollback_target(&log));
                    let (present, target) = log
                        .first()
                        .zip(target)
                        .ok_or(StoreError::NothingEarlier(release))?;
                    let mut rollback = Rollback::new(release);
                    rollback.to = to;
                    rollback.present = Some(present.version);
                    Ok((
                        rollback,
                        vec![
                            format!("Now:  {}", describe_version(present)),
                            format!("After:  {}", describe_version(target)),
                        ],
                    ))
                };
                match log.and_then(describe) {
                    Ok((rollback, lines)) => {
                        let text = "Players get the earlier game at once. The present one stays in the log, and can be restored from there.";
                        let question =
                            Question::new(format!("Roll back {release}?"), text).listing(lines);
                        editor
                            .ask(question.destructive("Roll back", move |editor| {
                                editor.roll_back(rollback)
                            }));
                    }
                    Err(error) => editor.report("Nothing was rolled back", &error, ""),
                }
            });
    }

    fn roll_back(&mut self, rollback: Rollback) {
        let (store, release) = (self.account.store.clone(), rollback.release);
        self.jobs.start(
            Wait::Blocking("Rolling back…"),
            move || store.roll_back(&rollback),
            move |editor, result| {
                editor.panels.history.refresh();
                match result {
                    Ok(version) => editor
                        .toasts
                        .notice(format!("{} of {release}", version.deed())),
                    Err(error) => editor.report(
                        "The rollback was not confirmed",
                        &error,
                        "The release's History says where it stands now.",
                    ),
                }
            },
        );
    }
}

/// The game in the window, for work in the background.
pub(crate) struct GameSnapshot<'a> {
    pub(crate) location: &'a Location,
    /// As it would be saved now.
    pub(crate) edited: &'a dyn Fn() -> dungeon_content::Stored,
}

/// `Version 3, 2026-03-01 14:02, joy: Published draft, “a note”`.
pub(crate) fn describe_version(version: &Version) -> String {
    let user = version
        .user
        .as_ref()
        .map(|user| format!(", {user}"))
        .unwrap_or_default();
    let note = if version.note.is_empty() {
        String::new()
    } else {
        format!(", “{}”", version.note)
    };
    format!(
        "Version {}, {}{user}: {}{note}",
        version.version,
        version.local_time(),
        version.deed()
    )
}

/// What stands above the list of the publishes that another would undo.
pub(crate) fn overtaken_warning(
    overtaken_by: &[Version],
    publisher: &str,
    release: Release,
) -> String {
    let is_own = |version: &Version| {
        version
            .user
            .as_ref()
            .is_some_and(|user| dungeon_content::same_name(user, publisher))
    };
    let who = if overtaken_by.iter().all(is_own) {
        "You have"
    } else {
        "Someone else has"
    };
    format!("{who} published to {release} in the meantime, and this undoes it")
}
