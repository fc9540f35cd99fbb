//! The layers of the map that is shown, the topmost first.

use dungeon_content::property::layer;
use dungeon_content::{EditError, Subject, Value};
use egui::Ui;
use egui_material_icons::icons::{ICON_LAYERS, ICON_VISIBILITY, ICON_VISIBILITY_OFF};

use super::rows_ui;
use crate::dialogs::Prompt;
use crate::requests::Workbench;
use crate::widgets::{Lead, ListRow, empty_ui, icon_button};

pub(super) fn ui(ui: &mut Ui, bench: &mut Workbench<'_>) {
    let Some((name, map)) = bench
        .selection
        .map(bench.content)
        .filter(|(_, map)| !map.layers().is_empty())
    else {
        return empty_ui(
            ui,
            ICON_LAYERS,
            if bench.selection.map.is_some() {
                "Press + to add a layer."
            } else {
                "A map's layers are listed here."
            },
            |_| {},
        );
    };
    let order = map.layer_order();
    rows_ui(ui, order.len(), |ui, row| {
        let index = order[order.len() - 1 - row];
        let (layer, subject) = (&map.layers()[index], Subject::Layer(name.clone(), index));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let is_hidden = layer.properties.get(&layer::HIDDEN);
            let (icon, label) = if is_hidden {
                (ICON_VISIBILITY_OFF, format!("Show {}", layer.name()))
            } else {
                (ICON_VISIBILITY, format!("Hide {}", layer.name()))
            };
            if icon_button(ui, icon, &label, false).clicked() {
                let subject = subject.clone();
                bench.edit(label, move |transaction, _| {
                    transaction.set_property(
                        &subject,
                        layer::HIDDEN.name,
                        (!is_hidden).then_some(Value::Flag(true)),
                    )
                });
            }
            let row = ListRow {
                lead: Lead::None,
                label: layer.name(),
                detail: &format!("z {}", layer.z_index()),
                is_selected: bench.selection.layer == index,
            };
            if row.ui(ui, bench).clicked() {
                bench.selection.layer = index;
                bench.selection.inspect(subject);
            }
        });
    });
}

pub(crate) fn new_layer_prompt() -> Prompt {
    Prompt::for_edit(
        "New layer",
        "Create",
        "",
        |entered, transaction, selection| {
            let map = selection
                .map
                .clone()
                .ok_or_else(|| EditError::Missing("The map".to_owned()))?;
            selection.layer = transaction.add_layer(&map, &entered.name()?)?;
            Ok(())
        },
    )
}
