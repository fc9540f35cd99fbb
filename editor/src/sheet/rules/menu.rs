//! Adding blocks, and the menu of what can be done to one.

use dungeon_content::Subject;
use dungeon_content::rules::{Address, Level, Need, Takes, Verb, field_of};
use egui::{Button, Id, Popup, RichText, Ui};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::*;
use serde_json::{Value as Json, json};

use super::Block;
use crate::dialogs::{BlockPicker, Preview};
use crate::requests::Workbench;
use crate::theme::{self, GRID, tokens};
use crate::widgets::icon_button;

/// The block that was last copied. It outlives a change of actor or of slot.
#[derive(Clone)]
struct Copied(Level, Json);

fn copied(ui: &Ui, level: Level) -> Option<Json> {
    ui.data(|data| data.get_temp::<Copied>(Id::NULL))
        .filter(|copied| copied.0 == level)
        .map(|copied| copied.1)
}

fn insert(bench: &mut Workbench<'_>, word: &str, subject: &Subject, at: &Address, block: Json) {
    let (subject, at) = (subject.clone(), at.clone());
    bench.edit(
        format!("{word} {}", at.list.level().noun()),
        move |transaction, _| transaction.insert_block(&subject, &at, block),
    );
}

fn add(bench: &mut Workbench<'_>, subject: &Subject, at: &Address) {
    let (subject, at) = (subject.clone(), at.clone());
    match at.list.level() {
        Level::Choices => insert(bench, "Add", &subject, &at, Verb::Text.blank()),
        level => bench.open(BlockPicker::new(level, move |block, bench| {
            insert(bench, "Add", &subject, &at, block)
        })),
    }
}

/// At the end of a list.
pub(super) fn add_ui(ui: &mut Ui, bench: &mut Workbench<'_>, subject: &Subject, at: &Address) {
    let (level, quiet) = (at.list.level(), tokens(ui).quiet);
    let button = |icon: MaterialIcon, text: &str| {
        let text = RichText::new(text)
            .size(theme::BODY_SIZE - 1.0)
            .color(quiet);
        Button::new((icon.rich_text().size(theme::BODY_SIZE).color(quiet), text))
            .frame_when_inactive(false)
    };
    ui.spacing_mut().button_padding.x = GRID;
    if ui
        .add(button(ICON_ADD, &format!("Add {}", level.noun())))
        .accessible_name(format!("Add {at}"))
        .clicked()
    {
        add(bench, subject, at);
    }
    if let Some(block) = copied(ui, level)
        && ui
            .add(button(ICON_CONTENT_PASTE, "Paste"))
            .accessible_name(format!("Paste {at}"))
            .clicked()
    {
        insert(bench, "Paste", subject, at, block);
    }
}

pub(super) fn block_menu_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    block: Block<'_>,
    verb: Option<Verb>,
    siblings: usize,
) {
    let Block {
        subject,
        address,
        json,
    } = block;
    let (level, after) = (address.list.level(), address.list.at(address.index + 1));
    Popup::menu(&icon_button(
        ui,
        ICON_MORE_VERT,
        &format!("Menu of {address}"),
        false,
    ))
    .width(48.0 * GRID)
    .show(|ui| {
        let item = |ui: &mut Ui, icon: MaterialIcon, label: &str, is_enabled: bool| {
            let icon = icon
                .rich_text()
                .size(theme::ICON_SIZE - 1.0)
                .color(tokens(ui).quiet);
            ui.add_enabled(is_enabled, Button::new((icon, label)).gap(2.0 * GRID))
                .accessible_name(label)
                .clicked()
        };
        if level != Level::Choices && item(ui, ICON_PLAY_ARROW, "Preview", true) {
            let rule = if level == Level::Rules {
                json.clone()
            } else {
                json!({"When": "interact", "Do": [json]})
            };
            bench.open(Preview::new(subject.clone(), rule));
        }
        for field in verb
            .iter()
            .flat_map(|verb| verb.fields())
            .filter(|field| field.need == Need::Optional && level != Level::Rules)
        {
            let is_set = field_of(json, field.name).is_some();
            if item(
                ui,
                if is_set { ICON_REMOVE } else { ICON_ADD },
                &format!("{} {}", if is_set { "Remove" } else { "Add" }, field.name),
                true,
            ) {
                let empty = if matches!(field.takes, Takes::List(_)) {
                    json!([])
                } else {
                    json!("")
                };
                let (subject, address) = (subject.clone(), address.clone());
                bench.edit(format!("Set {}", field.name), move |transaction, _| {
                    transaction.set_field(&subject, &address, field, (!is_set).then_some(empty))
                });
            }
        }
        ui.separator();
        item(ui, ICON_ADD, "Insert above…", true).then(|| add(bench, subject, address));
        let is_cut = item(ui, ICON_CONTENT_CUT, "Cut", true);
        if item(ui, ICON_CONTENT_COPY, "Copy", true) || is_cut {
            ui.data_mut(|data| data.insert_temp(Id::NULL, Copied(level, json.clone())));
            ui.copy_text(json.to_string());
        }
        let pasted = copied(ui, level);
        if item(ui, ICON_CONTENT_PASTE, "Paste below", pasted.is_some()) {
            pasted
                .into_iter()
                .for_each(|pasted| insert(bench, "Paste", subject, &after, pasted));
        }
        item(ui, ICON_LIBRARY_ADD, "Duplicate", true)
            .then(|| insert(bench, "Duplicate", subject, &after, json.clone()));
        let moves = [
            (ICON_ARROW_UPWARD, "Move up", address.index.checked_sub(1)),
            (
                ICON_ARROW_DOWNWARD,
                "Move down",
                Some(address.index + 2).filter(|index| *index <= siblings),
            ),
        ];
        for (icon, label, index) in moves {
            if item(ui, icon, label, index.is_some()) {
                let (subject, from, to) = (
                    subject.clone(),
                    address.clone(),
                    address.list.at(index.unwrap_or_default()),
                );
                bench.edit(format!("Move {}", level.noun()), move |transaction, _| {
                    transaction.move_block(&subject, &from, &to)
                });
            }
        }
        if item(ui, ICON_DELETE, "Delete", true) || is_cut {
            let (subject, address) = (subject.clone(), address.clone());
            bench.edit(format!("Delete {}", level.noun()), move |transaction, _| {
                transaction.remove_block(&subject, &address)
            });
        }
    });
}
