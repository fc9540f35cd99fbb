//! What is wrong with the game. A click goes to the cause.

use dungeon_content::{Problem, Subject};
use egui::text::LayoutJob;
use egui::{Align, Atom, Button, FontId, Layout, ScrollArea, TextFormat, Ui};
use egui_material_icons::icons::{ICON_CHECK_CIRCLE, ICON_ERROR, ICON_WARNING};

use crate::theme::{self, GRID, tokens};
use crate::widgets::empty_ui;
use crate::workbench::{Command, Message, Workbench};

/// Rows wrap, so each is laid out on every frame.
const MOST_LISTED: usize = 200;

pub(crate) fn problems_ui(ui: &mut Ui, bench: &mut Workbench<'_>) {
    let problems = bench.problems;
    if problems.is_empty() {
        return empty_ui(
            ui,
            ICON_CHECK_CIRCLE,
            "No problems. Press F5 to play.",
            |_| {},
        );
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, problem) in problems.iter().enumerate().take(MOST_LISTED) {
            ui.push_id(index, |ui| {
                ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                    problem_ui(ui, bench, problem)
                })
            });
        }
        if problems.len() > MOST_LISTED {
            ui.weak(format!(
                "{} more are listed as these are mended.",
                problems.len() - MOST_LISTED
            ));
        }
    });
}

fn problem_ui(ui: &mut Ui, bench: &mut Workbench<'_>, problem: &Problem) {
    ui.add_space(2.0 * GRID);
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
            bench.send(Message::Command(Command::Reload));
        }
    }
    let (icon, color) = if problem.is_error() {
        (ICON_ERROR, tokens(ui).danger)
    } else {
        (ICON_WARNING, tokens(ui).accent_text)
    };
    let mut text = LayoutJob::default();
    text.append(
        &problem.message,
        0.0,
        TextFormat::simple(FontId::proportional(theme::BODY_SIZE), tokens(ui).text),
    );
    text.append(
        &format!("   {}", problem.place()),
        0.0,
        TextFormat::simple(
            FontId::proportional(theme::BODY_SIZE - 1.0),
            tokens(ui).quiet,
        ),
    );
    let row = Button::new((
        icon.rich_text().size(theme::ICON_SIZE - 1.0).color(color),
        text,
        Atom::grow(),
    ))
    .gap(2.0 * GRID)
    .frame_when_inactive(false)
    .wrap();
    let response = ui
        .vertical(|ui| ui.add(row.min_size(egui::vec2(ui.available_width(), theme::ROW_HEIGHT))))
        .inner;
    if response
        .accessible_name(&problem.message)
        .on_hover_text(&problem.message)
        .clicked()
    {
        let place = problem
            .message
            .find("rule ")
            .map_or("", |start| &problem.message[start..]);
        bench.reveal_at(&problem.subject, place);
    }
}
