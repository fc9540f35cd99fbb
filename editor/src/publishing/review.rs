//! The review before a publish: what will change, the problems, the playtests, and whose work it replaces.

use std::sync::Arc;

use dungeon_content::property::layer::HIDDEN;
use dungeon_slots::{Place, Publication, Release, Review};
use egui::{Margin, ScrollArea, Ui, vec2};
use egui_material_icons::icons::{ICON_CHECK_CIRCLE, ICON_ERROR, ICON_INFO, ICON_WARNING};

use super::{overtaken_warning, start_publish};
use crate::changes::{ChangesView, describe_version};
use crate::solver::{progress_ui, verdict_mark};
use crate::theme::{GRID, tokens};
use crate::widgets::{
    confirm_ui, counted, inset_ui, line_ui, sentence, shortened, single_line, text_edit_ui,
};
use crate::workbench::{Dialog, Loading, Message, Solving, Workbench};

const CHECKS_HEIGHT: f32 = 36.0 * GRID;
const MOST_LISTED: usize = 100;

pub(crate) struct PublishDialog {
    title: String,
    publication: Publication,
    is_unsaved: bool,
    saves_first: bool,
    view: ChangesView,
    /// The solver's run on the open game, if that is still current.
    known: Option<Arc<Solving>>,
    solving: Option<Arc<Solving>>,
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
            view: ChangesView::default(),
        }
    }

    fn choices_ui(&mut self, ui: &mut Ui) {
        let before = (self.publication.release, self.saves_first);
        for (release, detail) in Release::ALL
            .into_iter()
            .zip(["where work is tried out", "what players get"])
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
                let review = publication.review(store, edited.clone().filter(|_| saves_first))?;
                let has_verdict = is_solved && edited.as_ref() == Some(review.games[1].files());
                Ok(Reviewed {
                    review,
                    has_verdict,
                })
            })
        });
        let height = (ui.content_rect().height() - 66.0 * GRID).min(130.0 * GRID);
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
                let left = height - (ui.cursor().top() - top) - CHECKS_HEIGHT - 2.0 * GRID;
                self.view
                    .ui(ui, bench, &review.games, &review.differences, left);
                ui.horizontal_top(|ui| {
                    ui.spacing_mut().item_spacing.x = 2.0 * GRID;
                    let solving = self.solving.get_or_insert_with(|| {
                        Solving::start(ui.ctx(), review.games[1].content()).into()
                    });
                    let lists: [&dyn Fn(&mut Ui); 3] = [
                        &|ui| problems_ui(ui, review),
                        &|ui| playtests_ui(ui, review),
                        &|ui| verdict_ui(ui, solving),
                    ];
                    for list_ui in lists {
                        inset_ui(ui, vec2((width - 4.0 * GRID) / 3.0, CHECKS_HEIGHT), |ui| {
                            ScrollArea::vertical().auto_shrink(false).show(ui, list_ui);
                        });
                    }
                });
            }
            None => inset_ui(ui, vec2(width, height), |ui| {
                _ = loading.ui(ui, "Comparing, checking and running the playtests…")
            }),
        }
        let note = single_line(&mut self.publication.note)
            .hint_text("A note for the log: what is new?")
            .char_limit(Publication::LONGEST_NOTE);
        text_edit_ui(
            ui,
            note.margin(Margin::symmetric(8, 5))
                .return_key(None)
                .desired_width(f32::INFINITY),
        )
        .accessible_name("Note");

        let objections = review.map_or(0, |review| review.verdict.objections().len());
        if objections > 0 {
            // Beside the buttons, so that the dialog keeps its size when the review arrives.
            let row = egui::Rect::from_min_size(
                ui.cursor().min + vec2(0.0, GRID),
                vec2(width / 2.0, 7.0 * GRID),
            );
            let mut row = ui.new_child(
                egui::UiBuilder::new()
                    .max_rect(row)
                    .layout(egui::Layout::left_to_right(egui::Align::Center)),
            );
            let text = format!(
                "It is broken on purpose: accept {}",
                counted(objections, "failure")
            );
            row.checkbox(&mut self.publication.allow_problems, text)
                .accessible_name("Accept the problems");
        }
        let verb = match (is_slot, saves_first) {
            (true, true) => "Save and publish",
            (true, false) => "Publish",
            (false, _) => "Promote",
        };
        let is_ready = review.is_some() && (objections == 0 || self.publication.allow_problems);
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

/// It does not stop a publish, since the solver may not be able to tell.
fn verdict_ui(ui: &mut Ui, solving: &Solving) {
    ui.spacing_mut().interact_size.y = 0.0;
    ui.weak("Solver");
    match solving.result() {
        None => progress_ui(ui, solving),
        Some(Err(error)) => line_ui(ui, ICON_ERROR, tokens(ui).danger, sentence(error)),
        Some(Ok(solution)) => {
            let (icon, color) = verdict_mark(ui, solution);
            line_ui(ui, icon, color, format!("{}.", solution.headline()));
            let findings = solution
                .dead_ends
                .iter()
                .map(|end| &end.cause)
                .chain(solution.obstacles.iter().map(|culprit| &culprit.message));
            for finding in findings.chain(&solution.reasons).take(MOST_LISTED) {
                line_ui(ui, ICON_INFO, tokens(ui).quiet, finding);
            }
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

fn problems_ui(ui: &mut Ui, review: &Review) {
    let (tokens, problems) = (tokens(ui), &review.verdict.problems);
    ui.spacing_mut().interact_size.y = 0.0;
    ui.weak("Problems");
    if problems.is_empty() {
        line_ui(ui, ICON_CHECK_CIRCLE, tokens.good, "None.");
    }
    let (errors, warnings): (Vec<_>, Vec<_>) =
        problems.iter().partition(|problem| problem.is_error());
    for problem in errors.into_iter().chain(warnings).take(MOST_LISTED) {
        let (icon, color) = if problem.is_error() {
            (ICON_ERROR, tokens.danger)
        } else {
            (ICON_WARNING, tokens.accent_text)
        };
        line_ui(
            ui,
            icon,
            color,
            format!("{}: {}", problem.place(), problem.message),
        );
    }
    if problems.len() > MOST_LISTED {
        ui.weak(format!("And {} more.", problems.len() - MOST_LISTED));
    }
    let layers = review.games[1]
        .content()
        .maps()
        .iter()
        .flat_map(|(name, map)| map.layers().iter().map(move |layer| (name, layer)));
    for (map, layer) in layers
        .filter(|(_, layer)| layer.properties.get(&HIDDEN))
        .take(MOST_LISTED)
    {
        line_ui(
            ui,
            ICON_INFO,
            tokens.quiet,
            format!(
                "The layer {} of {map} is hidden, so players will not see it.",
                layer.name()
            ),
        );
    }
}

fn playtests_ui(ui: &mut Ui, review: &Review) {
    let tokens = tokens(ui);
    let mut results = review.verdict.playtests.iter().collect::<Vec<_>>();
    ui.spacing_mut().interact_size.y = 0.0;
    ui.weak("Playtests");
    if results.is_empty() {
        line_ui(
            ui,
            ICON_INFO,
            tokens.quiet,
            "The game has none, so nothing shows that it can be won.",
        );
    }
    results.sort_by_key(|result| result.outcome.is_ok());
    for result in results.into_iter().take(MOST_LISTED) {
        match &result.outcome {
            Ok(ticks) => line_ui(
                ui,
                ICON_CHECK_CIRCLE,
                tokens.good,
                format!("{} passes, {}", result.name, dungeon_sim::clock(*ticks)),
            ),
            Err(error) => line_ui(
                ui,
                ICON_ERROR,
                tokens.danger,
                format!("{} fails at {error}", result.name),
            ),
        }
    }
}
