//! Maps: their list, their layers, the world view and the generator.

mod generate;
mod layers;
mod world;
mod world_layout;

use dungeon_content::{Content, Size, Subject, limits, numbered};
use egui::Ui;
use egui_material_icons::icons::ICON_MAP;

pub(crate) use generate::GenerateDialog;
pub(crate) use layers::{layers_ui, move_selected_layer, new_layer_prompt};
pub(crate) use world::WorldView;

use crate::widgets::{empty_ui, following_rows_ui};
use crate::workbench::{ListRow, Pane, Prompt, Request, RowIcon, Workbench};

const NEW_MAP_SIZE: Size = Size::new(24, 16);

pub(crate) fn maps_ui(ui: &mut Ui, bench: &mut Workbench<'_>) {
    let maps: Vec<_> = bench.content.maps().iter().collect();
    if maps.is_empty() {
        return empty_ui(ui, ICON_MAP, "Press + to make a map.", |_| {});
    }
    let open = maps
        .iter()
        .position(|(name, _)| bench.selection.map.as_ref() == Some(name));
    following_rows_ui(ui, maps.len(), open.map(|row| row..row + 1), |ui, index| {
        let (name, map) = maps[index];
        let row = ListRow {
            leading: RowIcon::Icon(ICON_MAP),
            label: name,
            detail: &map.size().to_string(),
            is_selected: bench.selection.map.as_ref() == Some(name),
        };
        let response = row.ui(ui, bench);
        bench.subject_menu(&response, &Subject::Map(name.clone()));
        if response.clicked() {
            bench
                .requests
                .push(Request::Reveal(Subject::Map(name.clone())));
        }
    });
}

pub(crate) fn new_map_prompt(content: &Content) -> Prompt {
    let prompt = Prompt::for_edit(
        "New map",
        "Create",
        &numbered("Room", |name| content.maps().contains(name)),
        |entered, transaction, selection| {
            let name = entered.name()?;
            transaction.add_map(&name, entered.size)?;
            if let Some(open) = &selection.map {
                transaction.take_layers_of(&name, open)?;
            }
            selection.select(transaction.content(), Subject::Map(name));
            Ok(())
        },
    );
    prompt
        .with_size(NEW_MAP_SIZE, "cells", limits::MAP_SIDE)
        .then_show(Pane::Map)
}
