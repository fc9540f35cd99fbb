//! The controls of one ability: its cells, which the table shares, and its frames.

use dungeon_content::property::Referent;
use dungeon_content::{Ability, AbilityKind, Animation, Column, Subject};
use egui::{Sense, Stroke, StrokeKind, Ui, Vec2};

use super::stats::stats_ui;
use crate::pickers::{Picker, SpriteGallery};
use crate::sheet::{Tone, drop_down_ui, labelled_ui, reference_button};
use crate::theme::{self, GRID, tokens};
use crate::widgets::{group_ui, paint_chequers};
use crate::workbench::{Pane, TextField, Workbench, paint_animation};

fn help(column: Column) -> &'static str {
    match column {
        Column::Name => "What inventories and keys call it. A rename rewrites them all.",
        Column::Kind => "An actor that holds a lock is locked, and a key opens it.",
        Column::Description => "What players read about it.",
        Column::Value => "Ess per unit.",
        Column::Depletion => {
            "The amount spent per use: by default 1, but 0 for abilities and equipment."
        }
        Column::Stack => "The most that one slot holds. Blank is no limit.",
        Column::Target => "Whom it is used on.",
        Column::Cooldown => "Ticks before it can be used again.",
        Column::Opens => "For a key, the lock that it fits.",
        Column::BattleStats => "Tokens such as damage:4, between spaces.",
    }
}

pub(super) fn change(
    bench: &mut Workbench<'_>,
    label: &str,
    row: usize,
    change: impl FnOnce(&mut Ability) -> Result<(), String> + 'static,
) {
    bench.edit(format!("Set {label}"), move |transaction, _| {
        transaction.change_ability(row, |ability| Ok(change(ability)?))
    });
}

pub(crate) fn ability_form_ui(ui: &mut Ui, bench: &mut Workbench<'_>, row: usize) {
    let table = bench.content.abilities();
    let Some(ability) = table.rows.get(row) else {
        return;
    };
    ui.push_id(row, |ui| {
        group_ui(ui, "Ability", true, |ui| {
            for column in Column::ALL
                .into_iter()
                .filter(|column| *column != Column::BattleStats)
            {
                labelled_ui(
                    ui,
                    column.header(),
                    help(column),
                    !ability.cell(column).is_empty(),
                    |ui| cell_ui(ui, bench, row, column, column.header(), true),
                );
            }
            for (index, header) in table.further_columns.iter().enumerate() {
                ui.push_id(index, |ui| {
                    labelled_ui(
                        ui,
                        header,
                        "A column of your own.",
                        !ability.further_cell(index).is_empty(),
                        |ui| further_cell_ui(ui, bench, row, index, header),
                    )
                });
            }
        });
        group_ui(ui, "Frames", true, |ui| frames_ui(ui, bench, row, ability));
        group_ui(ui, "Battle Stats", true, |ui| {
            stats_ui(ui, bench, row, ability)
        });
    });
}

/// With `has_room`, free text wraps over several lines.
pub(crate) fn cell_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    row: usize,
    column: Column,
    label: &str,
    has_room: bool,
) {
    let (content, ability) = (bench.content, &bench.content.abilities().rows[row]);
    let text = ability.cell(column);
    let set = move |bench: &mut Workbench<'_>, text: String| {
        change(bench, column.header(), row, move |ability| {
            ability.set_cell(column, &text)
        })
    };
    match column {
        Column::Kind | Column::Target => {
            let choices: Vec<_> = (column == Column::Target)
                .then_some("")
                .into_iter()
                .chain(column.choices().iter().copied())
                .collect();
            let shown = if column == Column::Kind && text.is_empty() {
                ability.kind().name()
            } else {
                text
            };
            if let Some(choice) = drop_down_ui(ui, bench, label, shown, &choices, text.is_empty()) {
                set(bench, choice.to_owned());
            }
        }
        Column::Opens if ability.kind() != AbilityKind::Key && text.is_empty() => {
            if has_room {
                ui.horizontal(|ui| ui.weak("Only for keys"));
            }
        }
        Column::Opens => {
            let sprite = content.abilities().get(text).map(Ability::frames);
            let tone = Tone::Plain.or_broken(content, Referent::Ability, text);
            if reference_button(ui, bench, label, text, sprite, tone).clicked() {
                let is_lock = |name: &str| {
                    content
                        .abilities()
                        .get(name)
                        .is_some_and(|lock| lock.kind() == AbilityKind::Lock)
                };
                let picker = Picker::new(content, Referent::Ability, text, move |lock, bench| {
                    set(bench, lock)
                });
                bench.open(
                    picker
                        .only(is_lock)
                        .or_none()
                        .advising("Give an ability the Kind lock first."),
                );
            }
        }
        _ => {
            let hint = if column == Column::Depletion {
                ability.depletion().to_string()
            } else {
                String::new()
            };
            // A new ability is named in the form, or in the table while the form is out of view.
            let is_new = column == Column::Name
                && (has_room || !bench.is_shown(Pane::Properties))
                && bench
                    .selection
                    .unnamed_ability
                    .take_if(|new| *new == row)
                    .is_some();
            let field = TextField::new(label, text)
                .focused(is_new)
                .hint(&hint)
                .prose(has_room && column == Column::Description)
                .marked_wrong(column.normalise(text).is_err());
            let response = field.ui(ui, bench, move |text, transaction, _| match column {
                Column::Name => transaction.rename(&Subject::Ability(row), text).map(drop),
                _ => transaction.change_ability(row, |ability| Ok(ability.set_cell(column, text)?)),
            });
            let is_long = matches!(column, Column::Description | Column::BattleStats);
            if is_long && !has_room && !text.is_empty() && !response.has_focus() {
                response.on_hover_text(text);
            }
        }
    }
}

pub(crate) fn further_cell_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    row: usize,
    index: usize,
    label: &str,
) {
    TextField::new(
        label,
        bench.content.abilities().rows[row].further_cell(index),
    )
    .ui(ui, bench, move |text, transaction, _| {
        transaction.change_ability(row, |ability| {
            ability.set_further_cell(index, text);
            Ok(())
        })
    });
}

fn set_frames(bench: &mut Workbench<'_>, row: usize, frames: Animation) {
    change(bench, "Frames", row, |ability| {
        ability.set_frames(frames);
        Ok(())
    });
}

pub(crate) fn choose_sprite(bench: &mut Workbench<'_>, row: usize) {
    bench.open(SpriteGallery::new(
        bench.content.abilities().rows[row].frames().clone(),
        move |frames, bench| set_frames(bench, row, frames),
    ));
}

fn frames_ui(ui: &mut Ui, bench: &mut Workbench<'_>, row: usize, ability: &Ability) {
    let frames = ability.frames();
    labelled_ui(
        ui,
        "Sprite",
        "All of its frames at once.",
        !frames.is_empty(),
        |ui| {
            if reference_button(
                ui,
                bench,
                "Sprite",
                frames.label(),
                Some(frames),
                Tone::dimmed_if(frames.is_empty()),
            )
            .clicked()
            {
                choose_sprite(bench, row);
            }
        },
    );
    ui.horizontal_wrapped(|ui| {
        ui.add_space(2.0 * GRID);
        for index in 0..frames.frames().len().max(Ability::FRAME_COLUMNS) {
            let (rect, response) = ui.allocate_exact_size(Vec2::splat(12.0 * GRID), Sense::click());
            let label = format!("Frame {}", index + 1);
            let frame = Animation::new(frames.frames().get(index));
            paint_chequers(ui.painter(), rect, 1.5 * GRID);
            paint_animation(ui, bench, &frame, rect);
            if response.hovered() {
                ui.painter().rect_stroke(
                    rect,
                    theme::RADIUS,
                    Stroke::new(1.5, tokens(ui).accent),
                    StrokeKind::Outside,
                );
            }
            if response
                .accessible_name(&label)
                .on_hover_text(format!("{label}: {}", frame.label()))
                .clicked()
            {
                let mut list = frames.frames().to_vec();
                let choose = move |chosen: Animation, bench: &mut Workbench<'_>| {
                    list.splice(
                        index.min(list.len())..list.len().min(index + 1),
                        chosen.frames().iter().cloned(),
                    );
                    set_frames(bench, row, Animation::new(list));
                };
                bench.open(SpriteGallery::new(frame, choose).of_single_frames());
            }
        }
    });
}
