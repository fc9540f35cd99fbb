//! The controls for lists: of names, of animations by state, and of a path's points.

use dungeon_content::property::Referent;
use dungeon_content::{Animation, Direction, Position, Subject, Value, same_name};
use egui::{Align, Button, Layout, Popup, Response, Ui, vec2};
use egui_material_icons::icons::{ICON_ADD, ICON_CLOSE};

use super::Row;
use super::reference::{Tone, reference_button};
use super::values::{animation_ui, cell_from_pair, pair_ui, pick_on_map_ui};
use crate::pickers::{Picker, SpriteGallery};
use crate::theme::{self, tokens};
use crate::widgets::icon_button;
use crate::workbench::{PendingPick, Workbench};

/// One entry of a list with a button to remove it. Says whether that was clicked.
pub(super) fn entry_ui(ui: &mut Ui, index: usize, what: &str, add: impl FnOnce(&mut Ui)) -> bool {
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let is_removed = icon_button(ui, ICON_CLOSE, &format!("Remove {what}"), false).clicked();
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = theme::GRID;
            ui.push_id(index, add)
        });
        is_removed
    };
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), theme::ROW_HEIGHT),
        Layout::right_to_left(Align::Center),
        row,
    )
    .inner
}

pub(crate) fn add_button(ui: &mut Ui, what: &str) -> Response {
    let quiet = tokens(ui).quiet;
    let button = Button::new((
        ICON_ADD
            .rich_text()
            .size(theme::BODY_SIZE + 1.0)
            .color(quiet),
        egui::RichText::new("Add").color(quiet),
    ));
    ui.add(button.frame_when_inactive(false))
        .accessible_name(format!("Add to {what}"))
}

/// `list` with the entry at `index` replaced or removed, or with one added at the end.
pub(super) fn with<T: Clone>(list: &[T], index: usize, entry: Option<T>) -> Vec<T> {
    let mut list = list.to_vec();
    list.splice(index..list.len().min(index + 1), entry);
    list
}

pub(super) fn names_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    row: &Row<'_>,
    referent: Referent,
    names: &[String],
) {
    let pick = |bench: &mut Workbench<'_>, index: usize| {
        let (setter, list, content) = (row.setter.clone(), names.to_vec(), bench.content);
        let is_subject = |name: &str| {
            content
                .actor_named(name)
                .is_some_and(|key| row.setter.subjects.contains(&Subject::Actor(key)))
        };
        let current = names.get(index).map_or("", String::as_str);
        let picker = Picker::new(content, referent, current, move |name, bench| {
            setter.set(bench, Value::Names(with(&list, index, Some(name))))
        });
        let is_barred = |name: &str| {
            names.iter().any(|listed| same_name(listed, name))
                || referent == Referent::Granter && is_subject(name)
        };
        bench.open(picker.only(|name| same_name(name, current) || !is_barred(name)));
    };
    for (index, name) in names.iter().enumerate() {
        let button = |ui: &mut Ui| {
            if reference_button(
                ui,
                bench,
                &format!("{} {}", row.name, index + 1),
                name,
                None,
                Tone::Plain.or_broken(bench.content, referent, name),
            )
            .clicked()
            {
                pick(bench, index);
            }
        };
        if entry_ui(ui, index, name, button) {
            row.setter
                .set(bench, Value::Names(with(names, index, None)));
        }
    }
    if add_button(ui, row.name).clicked() {
        pick(bench, names.len());
    }
}

pub(super) fn animations_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    row: &Row<'_>,
    states: &[(String, Animation)],
) {
    let choose = |index: usize, state: &str| {
        let (setter, list, state) = (row.setter.clone(), states.to_vec(), state.to_owned());
        move |animation, bench: &mut Workbench<'_>| {
            setter.set(
                bench,
                Value::Animations(with(&list, index, Some((state, animation)))),
            )
        }
    };
    // A walker has many, which would push the rest of the sheet out of view.
    let id = ui.make_persistent_id("is unfolded");
    let mut is_unfolded = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    if states.len() > 2 {
        let text = if is_unfolded {
            "Fold".to_owned()
        } else {
            format!("Show all {}", states.len())
        };
        is_unfolded ^= reference_button(ui, bench, row.name, &text, None, Tone::Dimmed).clicked();
        ui.data_mut(|data| data.insert_temp(id, is_unfolded));
        if !is_unfolded {
            return;
        }
    }
    for (index, (state, animation)) in states.iter().enumerate() {
        if entry_ui(ui, index, state, |ui| {
            animation_ui(
                ui,
                bench,
                state,
                Some(state),
                animation,
                row.is_inherited(),
                choose(index, state),
            )
        }) {
            row.setter
                .set(bench, Value::Animations(with(states, index, None)));
        }
    }
    let add = ui.horizontal(|ui| {
        let add = add_button(ui, row.name);
        by_name_ui(ui, bench, row);
        add
    });
    Popup::menu(&add.inner).show(|ui| {
        let in_directions = |state: &'static str| {
            std::iter::once(state.to_owned())
                .chain(Direction::ALL.map(|direction| format!("{state} {}", direction.name())))
        };
        for state in ["walk", "idle", "attack", "hurt"]
            .into_iter()
            .flat_map(in_directions)
            .filter(|state| !states.iter().any(|(known, _)| same_name(known, state)))
        {
            if ui.button(&state).clicked() {
                bench.open(SpriteGallery::new(
                    Animation::EMPTY,
                    choose(states.len(), &state),
                ));
            }
        }
    });
}

/// Offers the characters that images are named for. Choosing one fills in every state.
fn by_name_ui(ui: &mut Ui, bench: &mut Workbench<'_>, row: &Row<'_>) {
    let button = Button::new(egui::RichText::new("By name").color(tokens(ui).quiet))
        .frame_when_inactive(false);
    let hint = "Fill them all from images named like pip_walk_up_1";
    if !ui.add(button).on_hover_text(hint).clicked() {
        return;
    }
    let (subjects, label) = (row.setter.subjects.clone(), format!("Set {}", row.name));
    bench.open(Picker::of_characters(
        bench.content,
        move |animations, bench| {
            bench.edit(label, move |transaction, _| {
                (subjects.iter())
                    .try_for_each(|subject| transaction.set_animations(subject, animations.clone()))
            })
        },
    ));
}

pub(super) fn path_ui(ui: &mut Ui, bench: &mut Workbench<'_>, row: &Row<'_>, points: &[Position]) {
    for (index, point) in points.iter().enumerate() {
        let (label, list) = (format!("point {}", index + 1), points.to_vec());
        let value = move |pair| Ok(Value::Path(with(&list, index, Some(cell_from_pair(pair)?))));
        if entry_ui(ui, index, &label, |ui| {
            pair_ui(
                ui,
                bench,
                row,
                &label,
                [point.x.into(), point.y.into()],
                value,
            )
        }) {
            row.setter
                .set(bench, Value::Path(with(points, index, None)));
        }
    }
    pick_on_map_ui(
        ui,
        bench,
        "Add on the map",
        PendingPick::PathPoints(row.setter.subjects.clone()),
    );
}
