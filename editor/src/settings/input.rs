//! The form of `input.json`: for each action, the keys, buttons and axes that do it.

use dungeon_content::{Alias, Control};
use egui::{Grid, ScrollArea, Ui};
use egui_material_icons::icons::{ICON_ADD, ICON_CLOSE};

use crate::theme::GRID;
use crate::widgets::{capitalised, icon_button, labelled_button};
use crate::workbench::Workbench;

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
                ui.label(action_label(action));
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
    let purpose = action_label(action);
    for alias in aliases
        .iter()
        .filter(|alias| alias.control == control && alias.action == action)
    {
        let label = control_label(&alias.name);
        if labelled_button(ui, ICON_CLOSE, &label)
            .on_hover_text(format!(
                "Take {label} from {purpose}. In input.json it is \"{}\": \"{action}\".",
                alias.name
            ))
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
        &format!("Add to the {} of {purpose}", control.group()),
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
                    let mut label = control_label(name);
                    if let Some(alias) = now {
                        label += &format!(", now {}", action_label(alias.action));
                    }
                    if ui.button(label).clicked() {
                        bench.edit("Add an alias", move |transaction, _| {
                            transaction.set_alias(control, name, Some(action))
                        });
                    }
                }
            });
    });
}

fn action_label(action: &str) -> String {
    match action.strip_prefix("field") {
        Some(number) => format!("Field ability {number}"),
        None => capitalised(action),
    }
}

/// What people call a key, button or axis. The face buttons have an Xbox pad's letters.
fn control_label(name: &str) -> String {
    if let Some((side, axis)) = name.split_once("Stick") {
        let way = match axis {
            "X-" => "left",
            "X+" => "right",
            "Y-" => "down",
            _ => "up",
        };
        return format!("{side} stick {way}");
    }
    if let Some(way) = name.strip_prefix("DPad") {
        return format!("D-pad {}", way.to_lowercase());
    }
    let label = match name {
        "Up" | "Down" | "Left" | "Right" => return format!("{name} arrow"),
        "PageUp" => "Page Up",
        "PageDown" => "Page Down",
        "OpenBracket" => "Left bracket",
        "CloseBracket" => "Right bracket",
        "South" => "South (A)",
        "East" => "East (B)",
        "West" => "West (X)",
        "North" => "North (Y)",
        "LeftTrigger" => "Left bumper",
        "RightTrigger" => "Right bumper",
        "LeftTrigger2" => "Left trigger",
        "RightTrigger2" => "Right trigger",
        "LeftThumb" => "Left stick click",
        "RightThumb" => "Right stick click",
        other => other,
    };
    label.to_owned()
}
