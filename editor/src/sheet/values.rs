//! The control for each kind of value.

use dungeon_content::property::{Kind, Property, Referent, actor, map};
use dungeon_content::{Animation, Decimal, Position, Value};
use egui::{Checkbox, RichText, Ui};
use egui_material_icons::icons::ICON_MY_LOCATION;

use super::reference::{Tone, drop_down_ui, reference_button};
use super::{Row, custom, entries, inventory, lists, meanings, own_values};
use crate::pickers::{Picker, SpriteGallery};
use crate::theme::{self, GRID};
use crate::workbench::{Pane, PendingPick, Request, TextField, Workbench};

const MIXED: &str = "Mixed";

pub(super) fn ui(ui: &mut Ui, bench: &mut Workbench<'_>, row: &Row<'_>) {
    let (name, setter) = (row.name, row.setter.clone());
    let Some(property) = row.property else {
        return match row.takes {
            Some(takes) => own_values::ui(ui, bench, row, takes),
            None => custom::ui(ui, bench, row),
        };
    };
    if let Some(shape) = property.shape() {
        return entries::ui(ui, bench, row, property, shape);
    }
    if let Some(meaning) = property.meaning() {
        return meanings::ui(ui, bench, row, property, meaning);
    }
    match (property.kind, &row.value) {
        (_, Some(Value::Flag(value))) => {
            let mut value = *value && !row.is_mixed;
            let checkbox = |ui: &mut Ui| {
                if row.is_inherited() && value {
                    ui.multiply_opacity(0.7);
                }
                ui.add(Checkbox::without_text(&mut value).indeterminate(row.is_mixed))
            };
            if ui
                .scope(checkbox)
                .inner
                .accessible_name(name)
                .on_hover_text(property.help)
                .changed()
            {
                setter.set(bench, Value::Flag(value));
            }
        }
        (Kind::Choice(choices), Some(Value::Text(current))) => {
            choice_ui(ui, bench, row, choices, current)
        }
        (Kind::Reference(referent), value) => {
            let current = if let Some(Value::Text(current)) = value {
                current.as_str()
            } else {
                ""
            };
            if reference_button(
                ui,
                bench,
                name,
                if row.is_mixed { MIXED } else { current },
                None,
                Tone::dimmed_if(row.is_inherited()).or_broken(bench.content, referent, current),
            )
            .clicked()
            {
                bench.open(
                    Picker::new(bench.content, referent, current, move |chosen, bench| {
                        setter.set(bench, Value::Text(chosen))
                    })
                    .for_field(bench.content, row.name),
                );
            }
        }
        (Kind::References(referent), Some(Value::Names(names))) => {
            lists::names_ui(ui, bench, row, referent, names)
        }
        (_, Some(Value::Animation(animation))) => {
            animation_ui(
                ui,
                bench,
                name,
                row.is_mixed.then_some(MIXED),
                animation,
                row.is_inherited(),
                move |chosen, bench| setter.set(bench, Value::Animation(chosen)),
            );
        }
        (_, Some(Value::Animations(states))) => lists::animations_ui(ui, bench, row, states),
        (_, Some(Value::Inventory(stacks))) => inventory::ui(ui, bench, row, stacks),
        (_, Some(Value::Path(points))) => lists::path_ui(ui, bench, row, points),
        // Its default, 0 and 0, would look like a place.
        (Kind::Pair(_), _) if name == map::WORLD.name && !row.is_set => {
            let text = "Not placed";
            if reference_button(ui, bench, name, text, None, Tone::Dimmed).clicked() {
                bench.requests.push(Request::Show(Pane::World));
            }
        }
        (_, Some(Value::Pair(pair))) => {
            pair_ui(ui, bench, row, name, *pair, |pair| Ok(Value::Pair(pair)))
        }
        (Kind::Portal, _) => portal_ui(ui, bench, row),
        // What stands there is no list, which the row says. Reverting it makes room for rules.
        (Kind::Rules, _) => {}
        _ => text_ui(ui, bench, row, property),
    }
}

fn text_ui(ui: &mut Ui, bench: &mut Workbench<'_>, row: &Row<'_>, property: &'static Property) {
    let setter = row.setter.clone();
    let text = match &row.value {
        Some(Value::Text(text)) if !row.is_mixed => text.clone(),
        Some(other) if !row.is_mixed => other.to_json().to_string(),
        _ => String::new(),
    };
    ui.horizontal(|ui| {
        let field = TextField::new(property.name, &text)
            .prose(property.kind == Kind::Text)
            .dimmed(row.is_inherited());
        field
            .width(if property.kind == Kind::Text {
                f32::INFINITY
            } else {
                20.0 * GRID
            })
            .ui(ui, bench, move |text, transaction, _| {
                match &setter.subjects[..] {
                    [subject] if property.name == actor::UNIQUE_NAME.name => {
                        transaction.rename(subject, text).map(drop)
                    }
                    _ if text.trim().is_empty() => setter.apply(transaction, None),
                    _ => setter.apply(transaction, Some(property.kind.parse(text)?)),
                }
            });
        if !property.unit.is_empty() {
            ui.add(
                egui::Label::new(RichText::new(property.unit).size(theme::SMALL_SIZE).weak())
                    .truncate(),
            );
        }
    });
}

fn choice_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    row: &Row<'_>,
    choices: &[&str],
    current: &str,
) {
    if let Some(choice) = drop_down_ui(
        ui,
        bench,
        row.name,
        if row.is_mixed { MIXED } else { current },
        choices,
        row.is_inherited(),
    ) {
        row.setter.set(bench, Value::Text(choice.to_owned()));
    }
}

pub(crate) fn animation_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    label: &str,
    caption: Option<&str>,
    animation: &Animation,
    is_dimmed: bool,
    choose: impl FnOnce(Animation, &mut Workbench<'_>) + 'static,
) {
    if reference_button(
        ui,
        bench,
        label,
        caption.unwrap_or(animation.label()),
        Some(animation),
        Tone::dimmed_if(is_dimmed || animation.is_empty()),
    )
    .clicked()
    {
        bench.open(SpriteGallery::new(animation.clone(), choose));
    }
}

/// Two fields, for X and Y. `value` makes the property's value of the pair that results.
pub(super) fn pair_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    row: &Row<'_>,
    label: &str,
    pair: [Decimal; 2],
    value: impl Fn([Decimal; 2]) -> Result<Value, String> + Clone + 'static,
) {
    ui.horizontal(|ui| {
        let width = ((ui.available_width() - 9.0 * GRID) / 2.0).min(20.0 * GRID);
        for (index, axis) in ["X", "Y"].into_iter().enumerate() {
            let setter = row.setter.clone();
            let value = value.clone();
            let label = format!("{label} {axis}");
            let text = pair[index].to_string();
            ui.weak(axis);
            let field = TextField::new(&label, &text)
                .hint(axis)
                .width(width)
                .dimmed(row.is_inherited());
            field.ui(ui, bench, move |text, transaction, _| {
                let mut pair = pair;
                pair[index] = text.parse().map_err(|error| format!("{error}"))?;
                setter.apply(transaction, Some(value(pair)?))
            });
        }
    });
}

pub(super) fn cell_from_pair([x, y]: [Decimal; 2]) -> Result<Position, String> {
    Ok(Position::new(
        x.to_whole().ok_or("a column is a whole number")?,
        y.to_whole().ok_or("a row is a whole number")?,
    ))
}

fn portal_ui(ui: &mut Ui, bench: &mut Workbench<'_>, row: &Row<'_>) {
    let portal = if let Some(Value::Portal(portal)) = &row.value {
        Some(portal.clone())
    } else {
        None
    };
    let map = portal.as_ref().map_or("", |portal| &portal.map);
    let tone = Tone::dimmed_if(row.is_inherited()).or_broken(bench.content, Referent::Map, map);
    if reference_button(ui, bench, row.name, map, None, tone).clicked() {
        let (setter, old) = (row.setter.clone(), portal.clone());
        bench.open(Picker::new(
            bench.content,
            Referent::Map,
            map,
            move |map, bench| {
                let mut portal =
                    old.unwrap_or_else(|| dungeon_content::Portal::new("", Position::ZERO));
                portal.map = map;
                setter.set(bench, Value::Portal(portal));
            },
        ));
    }
    pick_on_map_ui(
        ui,
        bench,
        "Pick on the map",
        PendingPick::PortalTarget(row.setter.subjects.clone()),
    );
    if let Some(portal) = portal {
        pair_ui(
            ui,
            bench,
            row,
            row.name,
            [portal.position.x.into(), portal.position.y.into()],
            move |pair| {
                let mut portal = portal.clone();
                portal.position = cell_from_pair(pair)?;
                Ok(Value::Portal(portal))
            },
        );
    }
}

/// A button that makes the next click on the map do something, or stops that.
pub(super) fn pick_on_map_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    label: &str,
    pending_pick: PendingPick,
) {
    let is_waiting = bench.selection.pending_pick.as_ref() == Some(&pending_pick);
    let button = egui::Button::new((
        ICON_MY_LOCATION.rich_text().size(theme::BODY_SIZE + 1.0),
        label,
    ))
    .selected(is_waiting);
    if ui.add(button).accessible_name(label).clicked() {
        bench.selection.pending_pick = (!is_waiting).then_some(pending_pick);
        bench.requests.push(Request::Show(Pane::Map));
    }
}
