//! The fifteen slots of an inventory, filled from the Abilities Gallery.

use dungeon_content::property::{Kind, Referent};
use dungeon_content::{Amount, Animation, Stack, Value, limits};
use egui::{
    Align, Align2, FontId, Layout, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo, vec2,
};
use egui_material_icons::icons::{ICON_ADD, ICON_CLOSE};

use super::reference::{Tone, reference_button};
use super::{Row, lists};
use crate::pickers::Picker;
use crate::theme::{self, GRID, overlay, tokens};
use crate::widgets::icon_button;
use crate::workbench::{TextField, Workbench, paint_animation};

const COLUMNS: usize = 5;

/// The index of the slot that is being dragged.
struct DraggedSlot(usize);

/// The button beside the label, which fills the next free slot.
pub(super) fn add_ui(ui: &mut Ui, bench: &mut Workbench<'_>, row: &Row<'_>) {
    let Some(Value::Inventory(stacks)) = &row.value else {
        return;
    };
    match lists::add_button(ui, row.name).clicked() {
        true if stacks.len() < limits::INVENTORY_SLOTS => pick(bench, row, stacks, stacks.len()),
        true => bench.refuse(format!(
            "an inventory has {} slots, and all are in use; empty one first",
            limits::INVENTORY_SLOTS
        )),
        false => {}
    }
}

pub(super) fn ui(ui: &mut Ui, bench: &mut Workbench<'_>, row: &Row<'_>, stacks: &[Stack]) {
    let id = ui.make_persistent_id("selected slot");
    let mut selected = ui.data(|data| data.get_temp::<usize>(id)).unwrap_or(0);
    let width = ((ui.available_width() - 2.0 * GRID) / COLUMNS as f32).floor();
    let size = vec2(width, (10.0 * GRID).min(width));
    let (grid, _) = ui.allocate_exact_size(
        vec2(
            ui.available_width(),
            size.y * (limits::INVENTORY_SLOTS / COLUMNS) as f32,
        ),
        Sense::hover(),
    );
    for index in 0..limits::INVENTORY_SLOTS {
        let corner = grid.min
            + vec2(2.0 * GRID, 0.0)
            + vec2((index % COLUMNS) as f32, (index / COLUMNS) as f32) * size;
        let rect = Rect::from_min_size(corner, size - Vec2::splat(GRID));
        let response = slot_ui(ui, bench, rect, index, stacks.get(index), index == selected);
        if index < stacks.len() {
            response.dnd_set_drag_payload(DraggedSlot(index));
        }
        if let Some(from) = response
            .dnd_release_payload::<DraggedSlot>()
            .map(|dragged| dragged.0)
            .filter(|from| *from < stacks.len())
        {
            let mut list = stacks.to_vec();
            let moved = list.remove(from);
            selected = index.min(list.len());
            list.insert(selected, moved);
            row.setter.set(bench, Value::Inventory(list));
        } else if response.clicked() {
            selected = index.min(stacks.len());
            if index >= stacks.len() {
                pick(bench, row, stacks, stacks.len());
            }
        }
    }
    ui.data_mut(|data| data.insert_temp(id, selected));
    if selected < stacks.len() {
        ui.push_id(selected, |ui| stack_ui(ui, bench, row, stacks, selected));
    } else {
        ui.horizontal(|ui| {
            ui.add_space(2.0 * GRID);
            ui.weak("Click a slot to fill the next free one.");
        });
    }
}

fn sprite(bench: &Workbench<'_>, stack: &Stack) -> Animation {
    bench
        .content
        .abilities()
        .get(&stack.name)
        .map(|ability| ability.frames().clone())
        .unwrap_or_default()
}

fn slot_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    rect: Rect,
    index: usize,
    stack: Option<&Stack>,
    is_selected: bool,
) -> Response {
    let response = ui.interact(rect, ui.make_persistent_id(index), Sense::click_and_drag());
    let label = format!(
        "Slot {}: {}",
        index + 1,
        stack.map_or("empty", |stack| &stack.name)
    );
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), &label));
    let tokens = tokens(ui);
    let is_hot = response.contains_pointer() || response.has_focus();
    let outline = if is_selected && stack.is_some() {
        tokens.accent
    } else if is_hot {
        tokens.quiet
    } else {
        tokens.line
    };
    ui.painter().rect(
        rect,
        theme::RADIUS,
        if stack.is_some() {
            tokens.raised
        } else {
            tokens.sunken
        },
        Stroke::new(1.0, outline),
        StrokeKind::Inside,
    );
    let Some(stack) = stack else {
        let font = FontId::new(theme::ICON_SIZE - 1.0, ICON_ADD.font_family());
        ui.painter().text(
            rect.center(),
            Align2::CENTER_CENTER,
            ICON_ADD.codepoint,
            font,
            if is_hot { tokens.text } else { tokens.line },
        );
        return response.on_hover_text("Fill this slot from the Abilities Gallery");
    };
    paint_animation(ui, bench, &sprite(bench, stack), rect.shrink(GRID / 2.0));
    if stack.amount != Amount::ONE {
        let painter = ui.painter_at(rect);
        let galley = painter.layout_no_wrap(
            stack.amount.to_string(),
            dungeon_stage::bold(theme::SMALL_SIZE - 1.0),
            overlay::LIGHT,
        );
        let plate = Align2::RIGHT_BOTTOM
            .anchor_size(rect.max - Vec2::splat(1.0), galley.size() + vec2(GRID, 0.0));
        painter.rect_filled(plate, theme::RADIUS, overlay::SHADE);
        painter.galley(plate.min + vec2(GRID / 2.0, 0.0), galley, overlay::LIGHT);
    }
    response.on_hover_text(format!("{} × {}", stack.name, stack.amount))
}

/// The selected slot: its ability, its exact amount, and a button that empties it.
fn stack_ui(ui: &mut Ui, bench: &mut Workbench<'_>, row: &Row<'_>, stacks: &[Stack], index: usize) {
    let stack = &stacks[index];
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), theme::ROW_HEIGHT),
        Layout::right_to_left(Align::Center),
        |ui| {
            let (setter, mut list) = (row.setter.clone(), stacks.to_vec());
            if icon_button(ui, ICON_CLOSE, "Empty the slot", false).clicked() {
                list.remove(index);
                return setter.set(bench, Value::Inventory(list));
            }
            TextField::new("Amount", &stack.amount.to_string())
                .width(18.0 * GRID)
                .dimmed(row.is_inherited())
                .ui(ui, bench, move |text, transaction, _| {
                    if let Value::Amount(amount) = Kind::amount(0).parse(text)? {
                        list[index].amount = amount;
                    }
                    setter.apply(transaction, Some(Value::Inventory(list)))
                });
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add_space(2.0 * GRID);
                if reference_button(
                    ui,
                    bench,
                    "Ability in the slot",
                    &stack.name,
                    Some(&sprite(bench, stack)),
                    Tone::dimmed_if(row.is_inherited()).or_broken(
                        bench.content,
                        Referent::Ability,
                        &stack.name,
                    ),
                )
                .clicked()
                {
                    pick(bench, row, stacks, index);
                }
            });
        },
    );
}

fn pick(bench: &mut Workbench<'_>, row: &Row<'_>, stacks: &[Stack], index: usize) {
    let (setter, mut list) = (row.setter.clone(), stacks.to_vec());
    bench.open(Picker::new(
        bench.content,
        Referent::Ability,
        stacks.get(index).map_or("", |stack| &stack.name),
        move |name, bench| {
            match list.get_mut(index) {
                Some(stack) => stack.name = name,
                None => list.push(Stack::new(name, Amount::ONE)),
            }
            setter.set(bench, Value::Inventory(list));
        },
    ));
}
