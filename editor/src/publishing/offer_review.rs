//! An offer as it would be once it is merged, to be played, and accepted or declined.

use std::sync::Arc;

use dungeon_slots::{Acceptance, Handed, Offer, OfferReview};
use egui::{Label, RichText, Ui, vec2};
use egui_material_icons::icons::ICON_PLAY_ARROW;

use super::checks::{Balances, checks_height, checks_ui, note_ui, objections_ui};
use super::published::close_ui;
use super::report_publish;
use crate::changes::MergeView;
use crate::theme::GRID;
use crate::widgets::{buttons_ui, growth, inset_ui, labelled_button, primary_button};
use crate::workbench::{Dialog, PlayMessage, Reloading, Session, Solving, Visit, Wait, Workbench};

pub(super) struct OfferReviewDialog {
    title: String,
    offer: Offer,
    acceptance: Acceptance,
    view: MergeView,
    solving: Option<Arc<Solving>>,
    balances: Balances,
    review: Reloading<OfferReview>,
}

impl OfferReviewDialog {
    pub(super) fn new(offer: Offer) -> Self {
        let acceptance = Acceptance::new(offer.number);
        Self::going_on(offer, acceptance)
    }

    /// With the choices and the note of an earlier look.
    fn going_on(offer: Offer, acceptance: Acceptance) -> Self {
        Self {
            title: format!(
                "Offer {}: {}'s {} for {}",
                offer.number, offer.author, offer.slot, offer.release
            ),
            view: MergeView::new(["Offered".to_owned(), format!("In {}", offer.release)]),
            offer,
            acceptance,
            solving: None,
            balances: Balances::default(),
            review: Reloading::default(),
        }
    }

    fn load(&mut self, bench: &mut Workbench<'_>) {
        let (offer, choices) = (self.offer.clone(), self.acceptance.choices.clone());
        self.acceptance.allow_problems = false;
        self.review
            .start(bench, move |store| offer.review(store, &choices));
    }

    fn reopening(&self) -> impl FnOnce(&mut Session) + 'static {
        let (offer, acceptance) = (self.offer.clone(), self.acceptance.clone());
        |session| session.open(Self::going_on(offer, acceptance))
    }

    fn buttons_ui(&self, ui: &mut Ui, bench: &mut Workbench<'_>, is_ready: bool) {
        let (number, release) = (self.offer.number, self.offer.release);
        let loaded = self.review.get().filter(|_| self.review.is_current());
        if bench.account.store.may_publish() {
            let accept = ui.add_enabled_ui(is_ready, |ui| {
                primary_button(ui, None, &format!("Accept into {release}"))
            });
            if accept.inner.clicked() {
                let (mut acceptance, again) = (self.acceptance.clone(), self.reopening());
                acceptance.reviewed = loaded.map(|loaded| loaded.review.reviewed);
                bench.later(move |session| {
                    let store = session.account.store.clone();
                    let work = move || store.team()?.accept(&acceptance);
                    session.jobs.start(
                        Wait::Blocking("Publishing…"),
                        work,
                        move |session, result| report_publish(session, release, result, again),
                    );
                });
                ui.close();
            }
            let note = self.acceptance.note.trim().to_owned();
            let decline = ui.add_enabled(!note.is_empty(), egui::Button::new("Decline"));
            if decline
                .on_disabled_hover_text("Say why in the note first")
                .clicked()
            {
                bench.later(move |session| {
                    session.call_team(
                        "Declining…",
                        "The offer was not declined",
                        move |team| team.decline(number, &note),
                        move |session, ()| {
                            session.toasts.notice(format!("Declined offer {number}"));
                        },
                    );
                });
                ui.close();
            }
        }
        let play = ui
            .add_enabled_ui(loaded.is_some(), |ui| {
                labelled_button(ui, ICON_PLAY_ARROW, "Play it")
            })
            .inner;
        if let Some(loaded) =
            loaded.filter(|_| play.on_hover_text("Stop brings you back here").clicked())
        {
            bench.send(PlayMessage::Visit(Box::new(Visit {
                title: format!("offer {number}, merged into {release}"),
                game: loaded.merge.game.clone(),
                // No store has the merged game, unless it is the one that was offered.
                source: (loaded.review.reviewed.source == self.offer.hash)
                    .then(|| Handed::Offer(number).into()),
                after: Box::new(self.reopening()),
            })));
            ui.close();
        }
        close_ui(ui);
    }
}

impl Dialog for OfferReviewDialog {
    fn title(&self) -> &str {
        &self.title
    }

    fn width(&self) -> f32 {
        240.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        if !self.review.has_started() {
            self.load(bench);
        }
        if self.review.advance() {
            self.solving = None;
            self.balances = Balances::default();
        }
        let note = match self.offer.note.as_str() {
            "" => RichText::new("It has no note.").weak(),
            note => RichText::new(format!("“{note}”")),
        };
        ui.add(Label::new(note).truncate());
        let height =
            (ui.content_rect().height() - 62.0 * GRID).min(140.0 * GRID * growth(ui.ctx()));
        let before = self.acceptance.choices.clone();
        match self.review.get() {
            Some(OfferReview { merge, review, .. }) => {
                let changes = (&review.games, &review.differences[..]);
                self.view.ui(
                    ui,
                    bench,
                    merge,
                    &mut self.acceptance.choices,
                    changes,
                    height - checks_height(ui) - 2.0 * GRID,
                );
                checks_ui(ui, review, &mut self.solving, &mut self.balances);
                self.review.status_ui(ui, "");
            }
            None => inset_ui(ui, vec2(ui.available_width(), height), |ui| {
                self.review
                    .status_ui(ui, "Merging, checking and running the playtests…")
            }),
        }
        if self.acceptance.choices != before {
            self.load(bench);
        }
        let mut is_ready = false;
        if bench.account.store.may_publish() {
            note_ui(
                ui,
                &mut self.acceptance.note,
                "A note for the log, or why you decline it",
            );
            is_ready = self
                .review
                .get()
                .is_some_and(|OfferReview { merge, review, .. }| {
                    objections_ui(ui, review, &mut self.acceptance.allow_problems)
                        && merge.undecided().next().is_none()
                });
        }
        buttons_ui(ui, |ui| {
            self.buttons_ui(ui, bench, is_ready && self.review.is_current())
        });
    }
}
