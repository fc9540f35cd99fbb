//! Updating the open slot from a release: what comes in, and its conflicts.

use std::sync::Arc;

use dungeon_content::Stored;
use dungeon_content::diff::{self, Difference};
use dungeon_content::merge::{Choices, Merge};
use dungeon_slots::{Release, StoreError, Update};
use egui::{Ui, vec2};

use super::outside::{Merged, replace_document};
use super::saving::ask_to_save;
use super::sign_in::{report_failed_change, report_failure};
use crate::changes::MergeView;
use crate::theme::GRID;
use crate::widgets::{confirm_ui, growth, inset_ui};
use crate::workbench::{Dialog, Reloading, Session, UPDATE_STEP, Wait, Workbench};

const FAILURE: &str = "The slot was not updated";

struct UpdateDialog {
    title: String,
    release: Release,
    update: Arc<Update>,
    choices: Choices,
    view: MergeView,
    outcome: Reloading<Outcome>,
}

struct Outcome {
    merge: Arc<Merge>,
    /// The slot as it is, and as it would be.
    games: [Stored; 2],
    differences: Vec<Difference>,
}

pub(crate) fn start_update(session: &mut Session, release: Release) {
    ask_to_save(session, "updating", move |session| {
        let Some(slot) = session.slot().cloned() else {
            return;
        };
        let (store, name) = (session.account.store.clone(), slot.clone());
        session.jobs.start(
            Wait::Cancellable("Reading the release…"),
            move || Update::prepare(store.as_ref(), &name, release),
            move |session, update| match update {
                Ok(update) if update.is_needless() => session
                    .toasts
                    .notice(format!("{slot} has all that is in {release}")),
                Ok(update) => session.open(UpdateDialog {
                    title: format!("Update {slot} from {release}"),
                    release,
                    update: update.into(),
                    choices: Choices::default(),
                    view: MergeView::new(["Yours".to_owned(), format!("In {release}")]),
                    outcome: Reloading::default(),
                }),
                Err(error) => report_failure(session, FAILURE, &error, ""),
            },
        );
    });
}

impl UpdateDialog {
    fn merge(&mut self, bench: &mut Workbench<'_>) {
        let (update, choices) = (self.update.clone(), self.choices.clone());
        self.outcome.start(bench, move |_| {
            let merge = update.merge(&choices)?;
            Ok(Outcome {
                differences: diff::between(update.mine(), &merge.game),
                games: [update.mine().clone(), merge.game.clone()],
                merge: merge.into(),
            })
        });
    }
}

impl Dialog for UpdateDialog {
    fn title(&self) -> &str {
        &self.title
    }

    fn width(&self) -> f32 {
        240.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        if !self.outcome.has_started() {
            self.merge(bench);
        }
        self.outcome.advance();
        let height =
            (ui.content_rect().height() - 50.0 * GRID).min(130.0 * GRID * growth(ui.ctx()));
        let before = self.choices.clone();
        match self.outcome.get() {
            Some(Outcome {
                merge,
                games,
                differences,
            }) => {
                self.view.ui(
                    ui,
                    bench,
                    merge,
                    &mut self.choices,
                    (games, differences),
                    height,
                );
                self.outcome.status_ui(ui, "");
            }
            None => inset_ui(ui, vec2(ui.available_width(), height), |ui| {
                self.outcome.status_ui(ui, "Merging…")
            }),
        }
        if self.choices != before {
            self.merge(bench);
        }
        let merge = self.outcome.get().map(|outcome| outcome.merge.clone());
        let merge =
            merge.filter(|merge| self.outcome.is_current() && merge.undecided().next().is_none());
        ui.weak(format!(
            "The slot as it is now stays in its History, and {} is not changed.",
            self.release
        ));
        if confirm_ui(ui, "Update", merge.is_some())
            && let Some(merge) = merge
        {
            let (update, release) = (self.update.clone(), self.release);
            bench.later(move |session| save_update(session, update, merge, release));
        }
    }
}

fn save_update(session: &mut Session, update: Arc<Update>, merge: Arc<Merge>, release: Release) {
    let (store, location) = (session.account.store.clone(), session.game.location.clone());
    let work = move || {
        update.save(store.as_ref(), &merge)?;
        location.open_for_editing(store.as_ref())
    };
    session.jobs.start(
        Wait::Blocking("Updating…"),
        work,
        move |session, result: Result<_, StoreError>| match result {
            Ok(stored) => {
                replace_document(session, UPDATE_STEP, Merged::saved(stored));
                session.news.behind = None;
                // Edits that were kept for later can now go on top.
                super::offer_abandoned_edits(session, false);
                session
                    .toasts
                    .notice(format!("Updated {} from {release}", session.game_name()));
            }
            Err(error) => report_failed_change(session, FAILURE, &error),
        },
    );
}
