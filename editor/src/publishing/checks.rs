//! What the checks, the playtests, the solver and the balance say of a game that may be published.

use std::sync::Arc;

use dungeon_content::property::layer::HIDDEN;
use dungeon_slots::{Publication, Review};
use egui::{Margin, ScrollArea, Ui, vec2};
use egui_material_icons::icons::{ICON_CHECK_CIRCLE, ICON_ERROR, ICON_INFO, ICON_WARNING};

use crate::solver::{balance_progress_ui, progress_ui, verdict_mark};
use crate::theme::{GRID, tokens};
use crate::widgets::{
    counted, growth, inset_ui, line_ui, sentence, shortened, single_line, text_edit_ui,
};
use crate::workbench::{Balancing, Solving};

const LONGEST_FAILURE: usize = 60;
const MOST_LISTED: usize = 100;

/// The balance of the game as it would be, and then as it is. Each starts when what comes before it has ended.
#[derive(Default)]
pub(super) struct Balances {
    new: Option<Balancing>,
    old: Option<Balancing>,
}

pub(super) fn checks_height(ui: &Ui) -> f32 {
    36.0 * GRID * growth(ui.ctx())
}

/// Four lists in a row. The solver is started if `solving` is empty.
pub(super) fn checks_ui(
    ui: &mut Ui,
    review: &Review,
    solving: &mut Option<Arc<Solving>>,
    balances: &mut Balances,
) {
    let width = ui.available_width();
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0 * GRID;
        let solving = solving
            .get_or_insert_with(|| Solving::start(ui.ctx(), review.games[1].content()).into());
        let lists: [&mut dyn FnMut(&mut Ui); 4] = [
            &mut |ui| problems_ui(ui, review),
            &mut |ui| playtests_ui(ui, review),
            &mut |ui| verdict_ui(ui, solving),
            &mut |ui| balance_ui(ui, review, solving, balances),
        ];
        for list_ui in lists {
            inset_ui(
                ui,
                vec2((width - 6.0 * GRID) / 4.0, checks_height(ui)),
                |ui| {
                    ScrollArea::vertical().auto_shrink(false).show(ui, list_ui);
                },
            );
        }
    });
}

pub(super) fn note_ui(ui: &mut Ui, note: &mut String, hint: &str) -> egui::Response {
    let note = single_line(note)
        .hint_text(hint)
        .char_limit(Publication::LONGEST_NOTE);
    text_edit_ui(
        ui,
        note.margin(Margin::symmetric(8, 5))
            .return_key(None)
            .desired_width(f32::INFINITY),
    )
    .accessible_name("Note")
}

/// Says whether nothing stands in the way. Call it before the dialog's buttons: it takes no room of its own, so that
/// the dialog keeps its size when the review arrives.
pub(super) fn objections_ui(ui: &mut Ui, review: &Review, allow_problems: &mut bool) -> bool {
    let objections = review.verdict.objections().len();
    if objections > 0 {
        let row = egui::Rect::from_min_size(
            ui.cursor().min + vec2(0.0, GRID),
            vec2(ui.available_width() / 2.0, 7.0 * GRID),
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
        row.checkbox(allow_problems, text)
            .accessible_name("Accept the problems");
    }
    objections == 0 || *allow_problems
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

/// What has changed in it. Like the solver, it does not stop a publish.
fn balance_ui(ui: &mut Ui, review: &Review, solving: &Solving, balances: &mut Balances) {
    let tokens = tokens(ui);
    let [old, new] = [0, 1].map(|index| review.games[index].content());
    ui.spacing_mut().interact_size.y = 0.0;
    ui.weak("Balance");
    match solving.result() {
        _ if old.plays_like(new) => {
            return line_ui(
                ui,
                ICON_CHECK_CIRCLE,
                tokens.good,
                "Nothing that is played has changed.",
            );
        }
        None => return line_ui(ui, ICON_INFO, tokens.quiet, "It waits for the solver."),
        Some(Ok(solution)) if solution.script.is_some() => {}
        Some(_) => {
            return line_ui(
                ui,
                ICON_INFO,
                tokens.quiet,
                "There is no winning way to measure.",
            );
        }
    }
    let run = balances
        .new
        .get_or_insert_with(|| Balancing::start(ui.ctx(), new));
    let balance = match run.result() {
        None => return balance_progress_ui(ui, run, "this version"),
        Some(Err(cause)) => return line_ui(ui, ICON_INFO, tokens.quiet, sentence(cause)),
        Some(Ok(balance)) => balance,
    };
    let run = balances
        .old
        .get_or_insert_with(|| Balancing::start(ui.ctx(), old));
    match run
        .result()
        .map(|before| before.as_ref().map(|before| balance.changes_since(before)))
    {
        None => balance_progress_ui(ui, run, "the release"),
        Some(Err(cause)) => line_ui(
            ui,
            ICON_INFO,
            tokens.quiet,
            format!("The release is not compared: {cause}."),
        ),
        Some(Ok(changes)) if changes.is_empty() => line_ui(
            ui,
            ICON_CHECK_CIRCLE,
            tokens.good,
            "No change that a player would notice.",
        ),
        Some(Ok(changes)) => {
            for change in changes.iter().take(MOST_LISTED) {
                line_ui(ui, ICON_WARNING, tokens.accent_text, sentence(change));
            }
        }
    }
    line_ui(
        ui,
        ICON_INFO,
        tokens.quiet,
        format!("{}.", balance.headline()),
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
        line_ui(ui, ICON_INFO, tokens.quiet, "The game has none.");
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
            Err(_) if review.verdict.known_to_fail.contains(&result.name) => line_ui(
                ui,
                ICON_WARNING,
                tokens.accent_text,
                format!("{} fails, as is known", result.name),
            ),
            Err(error) => {
                // One long cause would push the other failures out of view.
                let text = format!("{} fails at {error}", result.name);
                ui.scope(|ui| {
                    line_ui(
                        ui,
                        ICON_ERROR,
                        tokens.danger,
                        shortened(&text, LONGEST_FAILURE),
                    )
                })
                .response
                .on_hover_text(text);
            }
        }
    }
}
