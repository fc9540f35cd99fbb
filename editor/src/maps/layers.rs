//! The layers of the map that is shown, the topmost first.

use dungeon_content::property::{Key, layer};
use dungeon_content::{Decimal, EditError, Layer, Name, Subject, Value};
use egui::{Align, Layout, Slider, Stroke, Ui};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::*;

use crate::theme::{self, GRID, ROW_HEIGHT, tokens};
use crate::widgets::{empty_ui, following_rows_ui, icon_button};
use crate::workbench::{ListRow, Prompt, Request, RowIcon, Session, Workbench};

/// The index of the layer that is being dragged.
struct DraggedLayer(usize);

pub(crate) fn layers_ui(ui: &mut Ui, bench: &mut Workbench<'_>) {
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
    ui.with_layout(Layout::bottom_up(Align::Min), |ui| {
        let current = bench.selection.layer.min(order.len() - 1);
        opacity_ui(
            ui,
            bench,
            Subject::Layer(name.clone(), current),
            &map.layers()[current],
        );
        ui.with_layout(Layout::top_down(Align::Min), |ui| {
            let row = order.iter().rev().position(|layer| *layer == current);
            following_rows_ui(ui, order.len(), row.map(|row| row..row + 1), |ui, row| {
                let rank = order.len() - 1 - row;
                ui.horizontal(|ui| {
                    layer_ui(
                        ui,
                        bench,
                        name,
                        order[rank],
                        rank,
                        &map.layers()[order[rank]],
                    )
                });
            });
        });
    });
}

fn layer_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    map: &Name,
    index: usize,
    rank: usize,
    layer: &Layer,
) {
    ui.spacing_mut().item_spacing.x = 0.0;
    let subject = Subject::Layer(map.clone(), index);
    let mut switch_ui = |key: &'static Key<bool>, states: [(MaterialIcon, &str); 2]| {
        let is_on = layer.properties.get(key);
        let (icon, verb) = states[usize::from(is_on)];
        let (label, subject) = (format!("{verb} {}", layer.name()), subject.clone());
        let quiet = |ui: &mut Ui| {
            ui.visuals_mut().widgets.inactive.fg_stroke.color =
                tokens(ui).quiet.gamma_multiply(0.7);
            icon_button(ui, icon, &label, is_on)
        };
        if ui.scope(quiet).inner.clicked() {
            bench.edit(label, move |transaction, _| {
                transaction.set_or_inherit(&subject, key.name, Some(Value::Flag(!is_on)))
            });
        }
    };
    switch_ui(
        &layer::HIDDEN,
        [(ICON_VISIBILITY, "Hide"), (ICON_VISIBILITY_OFF, "Show")],
    );
    switch_ui(
        &layer::LOCKED,
        [(ICON_LOCK_OPEN_RIGHT, "Lock"), (ICON_LOCK, "Unlock")],
    );
    let row = ListRow {
        leading: RowIcon::None,
        label: layer.name(),
        detail: &format!("z {}", layer.z_index()),
        is_selected: bench.selection.layer == index,
    };
    let response = row.ui(ui, bench);
    if response.clicked() {
        bench.selection.select(bench.content, subject.clone());
    }
    bench.subject_menu(&response, &subject);
    response.dnd_set_drag_payload(DraggedLayer(index));
    if response
        .dnd_hover_payload::<DraggedLayer>()
        .is_some_and(|dragged| dragged.0 != index)
    {
        ui.painter().rect_stroke(
            response.rect,
            theme::RADIUS,
            Stroke::new(1.5, tokens(ui).accent),
            egui::StrokeKind::Inside,
        );
    }
    if let Some(dragged) = response.dnd_release_payload::<DraggedLayer>() {
        bench
            .requests
            .push(reorder_layer(map.clone(), dragged.0, rank));
    }
}

fn opacity_ui(ui: &mut Ui, bench: &mut Workbench<'_>, subject: Subject, layer: &Layer) {
    ui.allocate_ui_with_layout(
        egui::vec2(ui.available_width(), ROW_HEIGHT),
        Layout::left_to_right(Align::Center),
        |ui| {
            let mut percent =
                (layer.properties.get(&layer::OPACITY).to_f32() * 100.0).round() as i32;
            ui.add_space(GRID);
            ui.label(ICON_OPACITY.rich_text().color(tokens(ui).quiet));
            ui.spacing_mut().slider_width = (ui.available_width() - 11.0 * GRID).max(4.0 * GRID);
            let slider = ui
                .add(Slider::new(&mut percent, 0..=100).show_value(false))
                .accessible_name("Layer opacity")
                .on_hover_text("The layer's opacity, in the game too");
            ui.weak(format!("{percent}%"));
            if slider.changed() {
                let opacity =
                    (percent < 100).then(|| Value::Decimal(Decimal::thousandths(10 * percent)));
                bench.gesture("Set Opacity", false, move |transaction, _| {
                    transaction.set_property(&subject, layer::OPACITY.name, opacity)
                });
            }
        },
    );
}

pub(crate) fn reorder_layer(map: Name, index: usize, rank: usize) -> Request {
    Request::Edit {
        label: "Reorder layers".to_owned(),
        change: Box::new(move |transaction, selection| {
            let index = transaction.reorder_layer(&map, index, rank)?;
            selection.select(transaction.content(), Subject::Layer(map, index));
            Ok(())
        }),
    }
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
            let index = transaction.add_layer(&map, &entered.name()?)?;
            selection.select(transaction.content(), Subject::Layer(map, index));
            Ok(())
        },
    )
}

/// Moves the layer that is selected one place up or down.
pub(crate) fn move_selected_layer(session: &mut Session, places_up: isize) {
    let [Subject::Layer(map, index)] = &session.selection.subjects()[..] else {
        return;
    };
    let rank = session
        .content()
        .maps()
        .get(map)
        .and_then(|map| map.layer_order().iter().position(|other| other == index))
        .unwrap_or(0);
    session.apply(reorder_layer(
        map.clone(),
        *index,
        rank.saturating_add_signed(places_up),
    ));
}
