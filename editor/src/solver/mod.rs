//! Showing what the solver has found: its verdict, the outline of the level, its balance and feel, and marks on the map.

mod balance;
mod feel;
mod findings;
mod outline;
mod panel;

use dungeon_content::{Subject, same_name};
use dungeon_sim::{Solution, Verdict};
use egui::{Color32, ProgressBar, Ui};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::{ICON_CHECK_CIRCLE, ICON_ERROR, ICON_HELP, ICON_WARNING};

pub(crate) use balance::{BalancePanel, balance_progress_ui};
pub(crate) use feel::FeelPanel;
pub(crate) use findings::{paint_floor_order, paint_solution};
pub(crate) use outline::outline_ui;
pub(crate) use panel::solver_ui;

use crate::theme::{GRID, tokens};
use crate::workbench::{Measuring, Request, Solving, Workbench};

pub(crate) fn progress_ui(ui: &mut Ui, solving: &Solving) {
    ui.horizontal_wrapped(|ui| {
        if ui
            .button("Cancel")
            .accessible_name("Cancel the search")
            .clicked()
        {
            solving.cancel();
        }
        let bar = ProgressBar::new(solving.time_used())
            .desired_height(2.0 * GRID)
            .desired_width(24.0 * GRID);
        ui.add(bar.fill(tokens(ui).accent))
            .accessible_name("Solving");
        match solving.verdict() {
            Some(Verdict::Winnable) => ui.label("It can be won. Looking for dead ends…"),
            Some(Verdict::Unwinnable) => ui.label("It cannot be won. Finding out why…"),
            Some(Verdict::Unknown) | None => ui.weak("Looking for a way to win…"),
        };
    });
    ui.ctx().request_repaint_after_secs(0.1);
}

/// `what` is the game, and `playing` words the steps that are done.
fn measuring_ui<T>(
    ui: &mut Ui,
    run: &Measuring<T>,
    cancel: &str,
    what: &str,
    playing: impl Fn(u32) -> String,
) {
    ui.horizontal(|ui| {
        if ui.button("Stop").accessible_name(cancel).clicked() {
            run.cancel();
        }
        let bar = ProgressBar::new(run.steps_done() as f32 / run.steps as f32)
            .desired_height(2.0 * GRID)
            .desired_width(24.0 * GRID);
        ui.add(bar.fill(tokens(ui).accent))
            .accessible_name("Measuring");
    });
    ui.weak(match run.steps_done() {
        0 => format!(
            "Finding the way through {what}… {} s",
            run.started.elapsed().as_secs()
        ),
        done => playing(done),
    });
    ui.ctx().request_repaint_after_secs(0.1);
}

/// Goes to an actor, or else to a map.
fn reveal(bench: &mut Workbench<'_>, actor: Option<&str>, map: Option<&str>) {
    let content = bench.content;
    let actor = actor.and_then(|name| {
        content
            .actors()
            .find(|(_, own)| same_name(own.unique_name(), name))
    });
    let map = || Some(Subject::Map(content.maps().entry(map?)?.0.clone()));
    if let Some(subject) = actor.map(|(key, _)| Subject::Actor(key)).or_else(map) {
        bench.requests.push(Request::Reveal(subject));
    }
}

pub(crate) fn verdict_mark(ui: &Ui, solution: &Solution) -> (MaterialIcon, Color32) {
    match solution.verdict {
        _ if solution.is_sound() && solution.dead_ends_complete => {
            (ICON_CHECK_CIRCLE, tokens(ui).good)
        }
        Verdict::Winnable => (ICON_WARNING, tokens(ui).accent_text),
        Verdict::Unwinnable => (ICON_ERROR, tokens(ui).danger),
        Verdict::Unknown => (ICON_HELP, tokens(ui).quiet),
    }
}
