//! The solver's verdict, with a way to watch or to go to each thing that it found.

use dungeon_content::Subject;
use dungeon_sim::{Culprit, Solution};
use egui::{Align, Label, Layout, RichText, ScrollArea, Ui};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::{
    ICON_BLOCK, ICON_ERROR, ICON_INFO, ICON_LOCK, ICON_TROUBLESHOOT, ICON_WARNING,
};

use super::{progress_ui, reveal, verdict_mark};
use crate::theme::{self, tokens};
use crate::widgets::{empty_ui, labelled_button, line_ui, primary_button, sentence};
use crate::workbench::{Command, Pane, PlayMessage, ReplayStart, Request, Solving, Workbench};

const MOST_LISTED: usize = 100;

pub(crate) fn solver_ui(ui: &mut Ui, bench: &mut Workbench<'_>, solving: Option<&Solving>) {
    let Some(solving) = solving else {
        return empty_ui(
            ui,
            ICON_TROUBLESHOOT,
            "Find out whether the game can be won, and whether it can be lost for good.",
            |ui| bench.command_ui(ui, Command::Solve, |ui| primary_button(ui, None, "Solve")),
        );
    };
    match solving.result() {
        None => progress_ui(ui, solving),
        Some(result) => {
            ui.horizontal(|ui| {
                bench.command_ui(ui, Command::Solve, |ui| {
                    labelled_button(ui, ICON_TROUBLESHOOT, "Solve again")
                });
                if ui.button("Show the outline").clicked() {
                    bench.requests.push(Request::Show(Pane::Outline));
                }
                if !solving.content.plays_like(bench.content) {
                    ui.colored_label(tokens(ui).accent_text, "The game has been edited since.");
                }
            });
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| match result {
                    Ok(solution) => {
                        solution_ui(ui, bench, solution);
                        ui.add(
                            Label::new(
                                RichText::new(format!("Assumed: {}", solution.assumes)).weak(),
                            )
                            .wrap(),
                        );
                    }
                    Err(error) => line_ui(ui, ICON_ERROR, tokens(ui).danger, sentence(error)),
                });
        }
    }
}

/// A line, with buttons at its right.
fn finding_ui(
    ui: &mut Ui,
    (icon, color): (MaterialIcon, egui::Color32),
    text: RichText,
    buttons: impl FnOnce(&mut Ui),
) {
    ui.push_id(ui.next_auto_id(), |ui| {
        ui.horizontal_top(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                ui.add_space(2.0 * theme::GRID);
                buttons(ui);
                ui.vertical(|ui| line_ui(ui, icon, color, text));
            })
        })
    });
}

fn script_buttons_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    what: &str,
    stem: &'static str,
    script: &str,
    start_at: ReplayStart,
) {
    if ui
        .button("Keep as a playtest")
        .accessible_name(format!("Keep {what}"))
        .clicked()
    {
        let script = script.to_owned();
        bench.send(PlayMessage::AddPlaytest { stem, script });
    }
    if ui
        .button("Watch")
        .accessible_name(format!("Watch {what}"))
        .clicked()
    {
        let (name, script) = (format!("the solver's {stem}"), script.parse());
        bench.send(PlayMessage::Watch {
            name,
            script,
            start_at,
        });
    }
}

fn solution_ui(ui: &mut Ui, bench: &mut Workbench<'_>, solution: &Solution) {
    let tokens = tokens(ui);
    let headline = RichText::new(solution.headline()).font(dungeon_stage::bold(theme::BODY_SIZE));
    finding_ui(ui, verdict_mark(ui, solution), headline, |ui| {
        if let Some(script) = &solution.script {
            script_buttons_ui(ui, bench, "the win", "win", script, ReplayStart::Running);
        }
    });
    for (number, end) in (1..).zip(&solution.dead_ends) {
        finding_ui(
            ui,
            (ICON_WARNING, tokens.accent_text),
            format!("Dead end on {}: {}.", end.map, end.cause).into(),
            |ui| {
                script_buttons_ui(
                    ui,
                    bench,
                    &format!("dead end {number}"),
                    "dead end",
                    &end.script,
                    ReplayStart::Running,
                );
                if let Some((map, _)) = bench.content.maps().entry(&end.map)
                    && ui
                        .button("Show")
                        .accessible_name(format!("Show dead end {number}"))
                        .clicked()
                {
                    let (subject, at) = (Subject::Map(map.clone()), end.at);
                    bench.later(move |session| session.reveal(subject, Some(at)));
                }
            },
        );
    }
    for culprit in solution.obstacles.iter().take(MOST_LISTED) {
        culprit_ui(ui, bench, (ICON_LOCK, tokens.danger), culprit);
    }
    for culprit in solution.out_of_reach.iter().take(MOST_LISTED) {
        culprit_ui(ui, bench, (ICON_BLOCK, tokens.quiet), culprit);
    }
    for culprit in solution.also_unreachable().take(MOST_LISTED) {
        culprit_ui(ui, bench, (ICON_BLOCK, tokens.quiet), culprit);
    }
    for reason in &solution.reasons {
        line_ui(ui, ICON_INFO, tokens.quiet, sentence(reason));
    }
}

fn culprit_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    mark: (MaterialIcon, egui::Color32),
    culprit: &Culprit,
) {
    finding_ui(ui, mark, culprit.message.as_str().into(), |ui| {
        if let Some(name) = culprit.actor.as_ref().or(culprit.map.as_ref())
            && ui
                .button("Show")
                .accessible_name(format!("Show {name}"))
                .clicked()
        {
            reveal(bench, culprit.actor.as_deref(), culprit.map.as_deref());
        }
    });
}
