//! The form of `input.json`: for each action, the keys, buttons and axes that do it.

use dungeon_content::{Alias, Control};
use egui::{Grid, ScrollArea, Ui};
use egui_material_icons::icons::{ICON_ADD, ICON_CLOSE};

use crate::requests::Workbench;
use crate::theme::GRID;
use crate::widgets::{icon_button, labelled_button};

pub(super) fn ui(ui: &mut Ui, bench: &mut Workbench<'_>) {
    let (aliases, _) = bench.content.aliases();
    Grid::new("input")
        .striped(true)
        .spacing([2.0 * GRID, GRID])
        .max_col_width(ui.available_width() * 0.28)
        .show(ui, |ui| {
            ui.weak("Action");
            for control in &Control::ALL {
                ui.weak(control.group());
            }
            ui.end_row();
            for action in Alias::ACTIONS {
                ui.label(*action);
                for control in Control::ALL {
                    ui.horizontal_wrapped(|ui| cell_ui(ui, bench, &aliases, control, action));
                }
                ui.end_row();
            }
        });
}

fn cell_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    aliases: &[Alias],
    control: Control,
    action: &'static str,
) {
    for alias in aliases
        .iter()
        .filter(|alias| alias.control == control && alias.action == action)
    {
        if labelled_button(ui, ICON_CLOSE, &alias.name)
            .on_hover_text(format!("Take {} from {action}", alias.name))
            .clicked()
        {
            let name = alias.name.clone();
            bench.edit("Remove an alias", move |transaction, _| {
                transaction.set_alias(control, &name, None)
            });
        }
    }
    let add = icon_button(
        ui,
        ICON_ADD,
        &format!("Add to the {} of {action}", control.group()),
        false,
    );
    egui::Popup::menu(&add).show(|ui| {
        ScrollArea::vertical()
            .max_height(80.0 * GRID)
            .show(ui, |ui| {
                for name in control.names() {
                    let now = aliases
                        .iter()
                        .find(|alias| alias.control == control && alias.name == name);
                    if ui
                        .button(now.map_or_else(
                            || name.to_owned(),
                            |alias| format!("{name} (now {})", alias.action),
                        ))
                        .clicked()
                    {
                        bench.edit("Add an alias", move |transaction, _| {
                            transaction.set_alias(control, name, Some(action))
                        });
                    }
                }
            });
    });
}
