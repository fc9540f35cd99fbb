//! The review before a publish: what will change, the problems, the playtests, and whose work it replaces.

use std::sync::Arc;

use dungeon_slots::{Place, Publication, Release, Review};
use egui::{Ui, vec2};
use egui_material_icons::icons::ICON_WARNING;

use super::checks::{Balances, checks_height, checks_ui, note_ui, objections_ui};
use super::{overtaken_warning, start_publish};
use crate::changes::{ChangesView, describe_version};
use crate::theme::{GRID, tokens};
use crate::widgets::{confirm_ui, growth, inset_ui, line_ui, shortened};
use crate::workbench::{Command, Dialog, Loading, Message, Solving, Workbench};

pub(crate) struct PublishDialog {
    title: String,
    publication: Publication,
    is_unsaved: bool,
    saves_first: bool,
    view: ChangesView,
    /// The solver's run on the open game, if that is still current.
    known: Option<Arc<Solving>>,
    solving: Option<Arc<Solving>>,
    balances: Balances,
    /// It comes after the fields that share its games, so that it is dropped last and frees them off the UI thread.
    review: Option<Loading<Reviewed>>,
}

struct Reviewed {
    review: Review,
    /// Whether the known verdict is of the very game that would be published.
    has_verdict: bool,
}

impl PublishDialog {
    pub(crate) fn new(
        mut publication: Publication,
        is_unsaved: bool,
        known: Option<Arc<Solving>>,
    ) -> Self {
        publication.allow_problems = false;
        let title = match &publication.source {
            Place::Slot(slot) => format!("Publish {slot}"),
            Place::Release(release) => format!("Promote {release} to {}", publication.release),
        };
        Self {
            title,
            publication,
            is_unsaved,
            saves_first: is_unsaved,
            review: None,
            known,
            solving: None,
            balances: Balances::default(),
            view: ChangesView::default(),
        }
    }

    fn choices_ui(&mut self, ui: &mut Ui) {
        let before = (self.publication.release, self.saves_first);
        for (release, detail) in Release::ALL
            .into_iter()
            .zip(["(for testers)", "(for players)"])
        {
            ui.radio_value(&mut self.publication.release, release, release.name());
            ui.weak(detail);
            ui.add_space(3.0 * GRID);
        }
        if self.is_unsaved {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.checkbox(&mut self.saves_first, "Save my changes first");
                if !self.saves_first {
                    ui.colored_label(
                        tokens(ui).accent_text,
                        "Your unsaved changes will not be published. ",
                    );
                }
            });
        }
        if before != (self.publication.release, self.saves_first) {
            self.review = None;
            self.solving.take_if(|_| before.1 != self.saves_first);
            self.balances = Balances::default();
            self.view = ChangesView::default();
            self.publication.allow_problems = false;
        }
    }
}

impl Dialog for PublishDialog {
    fn title(&self) -> &str {
        &self.title
    }

    fn width(&self) -> f32 {
        240.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let is_slot = matches!(self.publication.source, Place::Slot(_));
        if is_slot {
            ui.horizontal(|ui| self.choices_ui(ui));
        }
        let (publication, saves_first) = (self.publication.clone(), self.saves_first);
        let (release, is_solved) = (publication.release, self.known.is_some());
        let loading = self.review.get_or_insert_with(|| {
            Loading::start(bench, move |store, open| {
                let edited = (saves_first || is_solved).then(|| (open.edited)().files().clone());
                let review =
                    publication.review_streamed(store, edited.clone().filter(|_| saves_first))?;
                let has_verdict = is_solved && edited.as_ref() == Some(review.games[1].files());
                Ok(Reviewed {
                    review,
                    has_verdict,
                })
            })
        });
        let height =
            (ui.content_rect().height() - 66.0 * GRID).min(130.0 * GRID * growth(ui.ctx()));
        if loading.get().is_some_and(|loaded| loaded.has_verdict) {
            self.solving.clone_from(&self.known);
        }
        let (review, width) = (
            loading.get().map(|loaded| &loaded.review),
            ui.available_width(),
        );
        match review {
            Some(review) => {
                let top = ui.cursor().top();
                overtaken_ui(ui, review, release);
                if is_slot
                    && !review.overtaken_by.is_empty()
                    && ui
                        .button(format!("Keep that too: update from {release} first…"))
                        .clicked()
                {
                    bench.send(Message::Command(Command::Update(release)));
                    ui.close();
                }
                let left = height - (ui.cursor().top() - top) - checks_height(ui) - 2.0 * GRID;
                self.view
                    .ui(ui, bench, &review.games, &review.differences, left);
                checks_ui(ui, review, &mut self.solving, &mut self.balances);
            }
            None => inset_ui(ui, vec2(width, height), |ui| {
                _ = loading.ui(ui, "Comparing, checking and running the playtests…")
            }),
        }
        note_ui(
            ui,
            &mut self.publication.note,
            "A note for the log: what is new?",
        );
        let is_ready = review
            .is_some_and(|review| objections_ui(ui, review, &mut self.publication.allow_problems));
        let verb = match (is_slot, saves_first) {
            (true, true) => "Save and publish",
            (true, false) => "Publish",
            (false, _) => "Promote",
        };
        if confirm_ui(ui, &format!("{verb} to {release}"), is_ready) {
            let mut publication = self.publication.clone();
            publication.reviewed = review.map(|review| review.reviewed);
            bench.later(move |session| match saves_first {
                true => session.send(Message::Save(Box::new(|session| {
                    start_publish(session, publication)
                }))),
                false => start_publish(session, publication),
            });
        }
    }
}

fn overtaken_ui(ui: &mut Ui, review: &Review, release: Release) {
    const MOST_NAMED: usize = 3;
    if review.overtaken_by.is_empty() {
        return;
    }
    let mut text = overtaken_warning(&review.overtaken_by, &review.publisher, release) + ":";
    for version in review.overtaken_by.iter().take(MOST_NAMED) {
        text += &format!("\n{}", shortened(&describe_version(version), 140));
    }
    if review.overtaken_by.len() > MOST_NAMED {
        text += &format!(
            " (and {} before it)",
            review.overtaken_by.len() - MOST_NAMED
        );
    }
    let color = tokens(ui).accent_text;
    line_ui(
        ui,
        ICON_WARNING,
        color,
        egui::RichText::new(text).color(color),
    );
}
