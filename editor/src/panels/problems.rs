//! What is wrong with the game. A click goes to the cause.

use dungeon_content::{Problem, Subject};
use egui::{Align, Layout, Ui};
use egui_material_icons::icons::{ICON_CHECK_CIRCLE, ICON_ERROR, ICON_WARNING};

use super::rows_ui;
use crate::requests::{Request, Workbench};
use crate::theme::{self, tokens};
use crate::widgets::{Lead, ListRow, empty_ui};

pub(super) fn ui(ui: &mut Ui, bench: &mut Workbench<'_>) {
    let problems = bench.problems;
    if problems.is_empty() {
        return empty_ui(
            ui,
            ICON_CHECK_CIRCLE,
            "No problems. Press F5 to play.",
            |_| {},
        );
    }
    rows_ui(ui, problems.len(), |ui, index| {
        let row = egui::vec2(ui.available_width(), theme::ROW_HEIGHT);
        ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
            problem_ui(ui, bench, &problems[index])
        });
    });
}

fn problem_ui(ui: &mut Ui, bench: &mut Workbench<'_>, problem: &Problem) {
    if let Subject::File(path) = &problem.subject
        && bench.content.kept_file(path).is_some()
    {
        let help =
            "Moves the file into set-aside/ at the next save, so that you can start it afresh";
        if ui
            .button("Set aside")
            .accessible_name(format!("Set aside {path}"))
            .on_hover_text(help)
            .clicked()
        {
            let path = path.clone();
            bench.edit(format!("Set aside {path}"), move |transaction, _| {
                transaction.set_aside(&path)
            });
        }
        if ui
            .button("Reload")
            .on_hover_text("Read the game again, once you have mended the file")
            .clicked()
        {
            bench.run(crate::Editor::reload);
        }
    }
    let lead = if problem.is_error() {
        Lead::TintedIcon(ICON_ERROR, tokens(ui).danger)
    } else {
        Lead::TintedIcon(ICON_WARNING, tokens(ui).accent_text)
    };
    if (ListRow {
        lead,
        label: &problem.message,
        detail: &problem.place(),
        is_selected: false,
    })
    .ui(ui, bench)
    .clicked()
    {
        bench
            .requests
            .push(Request::Reveal(problem.subject.clone()));
    }
}
