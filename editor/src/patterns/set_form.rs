//! What a whole set has: the values that it reads, the layers that it writes, and how it reads what is not painted.

use dungeon_content::patterns::{PatternLayer, PatternSet, limits};
use dungeon_content::{EditError, Name, Transaction};
use egui::{Grid, Ui};
use egui_material_icons::icons::{ICON_ADD, ICON_CASINO, ICON_DELETE, ICON_SQUARE};

use super::pictures::value_name;
use super::{change_set, whole_number_ui};
use crate::theme::GRID;
use crate::widgets::{combo_box, heading_ui, icon_button, labelled_button};
use crate::workbench::{Prompt, TextField, Workbench, value_color};

const NAME_WIDTH: f32 = 36.0 * GRID;
const MOST_SEED: u32 = 1_000_000_000;

pub(super) fn ui(ui: &mut Ui, bench: &mut Workbench<'_>, set: &PatternSet) {
    heading_ui(ui, "Values that you paint");
    values_ui(ui, bench, set);
    heading_ui(ui, "Layers that the rules draw on");
    layers_ui(ui, bench, set);
    heading_ui(ui, "Beyond what is painted");
    let mut continues = set.continues;
    if ui
        .checkbox(&mut continues, "Continue past the map's edges")
        .on_hover_text(
            "Off the map reads as the nearest cell on it, so a corridor runs on into a joined map",
        )
        .changed()
    {
        change_set(bench, set, "Change a pattern set", move |set| {
            set.continues = continues
        });
    }
    let old = (set.unpainted, set.outside, set.margin, set.seed);
    let (mut unpainted, mut outside, mut margin, mut seed) = old;
    Grid::new("set").spacing([2.0 * GRID, GRID]).show(ui, |ui| {
        let shown = [
            ("Unpainted cells read as", &mut unpainted),
            ("Off the map reads as", &mut outside),
        ];
        for (label, chosen) in shown.into_iter().take(if set.continues { 1 } else { 2 }) {
            ui.label(label);
            let values = combo_box(label)
                .selected_text(value_name(set, *chosen))
                .show_ui(ui, |ui| {
                    for value in (0..set.values.len()).map(Some).chain([None]) {
                        ui.selectable_value(chosen, value, value_name(set, value));
                    }
                });
            values.response.accessible_name(label);
            ui.end_row();
        }
        ui.label("Margin");
        whole_number_ui(ui, "Margin", &mut margin, 0..=limits::MARGIN)
            .on_hover_text("How many cells past what is painted the rules also draw");
        ui.end_row();
        ui.label("Seed");
        ui.horizontal(|ui| {
            whole_number_ui(ui, "Seed of the set", &mut seed, 0..=MOST_SEED);
            if icon_button(ui, ICON_CASINO, "Scatter differently", false).clicked() {
                seed = (seed + 1) % MOST_SEED;
            }
        });
    });
    if (unpainted, outside, margin, seed) != old {
        change_set(bench, set, "Change a pattern set", move |set| {
            (set.unpainted, set.outside, set.margin, set.seed) = (unpainted, outside, margin, seed)
        });
    }
}

fn values_ui(ui: &mut Ui, bench: &mut Workbench<'_>, set: &PatternSet) {
    for (index, value) in set.values.iter().enumerate() {
        ui.horizontal(|ui| {
            ui.label(
                ICON_SQUARE
                    .rich_text()
                    .color(value_color(bench.content, value)),
            )
            .on_hover_text(format!("It has the colour of the tile {}", value.tile));
            let name = set.name.clone();
            TextField::new(&format!("Name of value {}", index + 1), &value.name)
                .width(NAME_WIDTH)
                .ui(ui, bench, move |text, transaction, _| {
                    transaction.change_pattern_set(&name, |_, set| {
                        if let Some(value) = set.values.get_mut(index) {
                            value.name = Name::new(text.trim())?;
                        }
                        Ok(())
                    })
                });
            if icon_button(
                ui,
                ICON_DELETE,
                &format!("Delete {} and the rules that need it", value.name),
                false,
            )
            .clicked()
            {
                change_set(bench, set, "Delete a value", move |set| {
                    set.remove_value(index)
                });
            }
        });
    }
    if labelled_button(ui, ICON_ADD, "Add a value").clicked() {
        bench.open(adding_prompt("New value", set, |transaction, set, name| {
            transaction.add_pattern_value(set, name)
        }));
    }
}

fn layers_ui(ui: &mut Ui, bench: &mut Workbench<'_>, set: &PatternSet) {
    for (index, layer) in set.layers.iter().enumerate() {
        ui.horizontal(|ui| {
            let size = egui::vec2(NAME_WIDTH, ui.spacing().interact_size.y);
            ui.allocate_ui(size, |ui| {
                ui.set_width(NAME_WIDTH);
                let label = ui.add(egui::Label::new(layer.name.as_str()).truncate());
                if !layer.group.is_empty() {
                    label.on_hover_text(format!(
                        "A rule that ends a cell here ends it only for the layers of {}",
                        layer.group
                    ));
                }
            });
            ui.weak("ZIndex");
            let mut z_index = layer.z_index;
            whole_number_ui(
                ui,
                &format!("ZIndex of {}", layer.name),
                &mut z_index,
                -1000..=1000,
            )
            .on_hover_text("For a map that does not have this layer yet");
            if z_index != layer.z_index {
                change_set(bench, set, "Change a pattern set", move |set| {
                    set.layers[index].z_index = z_index
                });
            }
            if icon_button(
                ui,
                ICON_DELETE,
                &format!("Delete the rules that draw on {}", layer.name),
                false,
            )
            .clicked()
            {
                change_set(bench, set, "Delete a layer's rules", move |set| {
                    set.remove_layer(index)
                });
            }
        });
    }
    if labelled_button(ui, ICON_ADD, "Add a layer to draw on").clicked() {
        bench.open(adding_prompt(
            "New layer to draw on",
            set,
            |_, set, name| {
                let above = set.layers.iter().map(|layer| layer.z_index + 1).max();
                set.layers
                    .push(PatternLayer::new(name, above.unwrap_or(-10)));
                Ok(())
            },
        ));
    }
}

fn adding_prompt(
    title: &str,
    set: &PatternSet,
    add: fn(&mut Transaction<'_>, &mut PatternSet, Name) -> Result<(), EditError>,
) -> Prompt {
    let name = set.name.clone();
    Prompt::for_edit(title, "Add", "", move |entered, transaction, _| {
        transaction.change_pattern_set(&name, |transaction, set| {
            add(transaction, set, entered.name()?)
        })
    })
}
