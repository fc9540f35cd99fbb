//! The saved stamps: parts of maps with all their layers and actors.

use dungeon_content::property::actor;
use dungeon_content::{
    Area, MapPart, Name, Position, Resolver, SavedStamp, Size, numbered, same_name,
};
use egui::{Align2, Rect, Ui, Vec2};
use egui_material_icons::icons::{ICON_DELETE, ICON_EDIT};

use crate::theme::{self, GRID, overlay};
use crate::widgets::{
    fit_cells, gallery_ui, labelled_button, paint_chequers, paint_stamp, rect_of_cells,
};
use crate::workbench::{
    CanvasKind, Command, GalleryCell, Pane, Prompt, Session, Workbench, paint_animation,
};

const KEYS: std::ops::RangeInclusive<u8> = 1..=9;

pub(super) fn ui(ui: &mut Ui, bench: &mut Workbench<'_>) {
    ui.horizontal(|ui| {
        bench.command_icon_ui(ui, Command::SaveStamp);
        ui.weak("Saved stamps");
    });
    let stamps = &bench.brushes.stamps;
    if stamps.is_empty() {
        ui.weak("Select a part of the map, and save it to put it down again with a number key.");
    }
    gallery_ui(ui, stamps.len(), None, |ui, index| {
        let (name, stamp) = &stamps[index];
        let (response, picture) =
            GalleryCell::frame_ui(ui, name, bench.selection.stamp_in_hand() == Some(name));
        paint(ui, bench, stamp, picture);
        if response.clicked() {
            let name = name.clone();
            bench.later(move |session| session.take_stamp(|other, _| other == name));
        }
        response
            .on_hover_text("Click to put it on the map. Right click for its name and key.")
            .context_menu(|ui| menu_ui(ui, bench, &Name::nearest(name), stamp));
    });
}

fn paint(ui: &Ui, bench: &mut Workbench<'_>, stamp: &SavedStamp, room: Rect) {
    let rect = fit_cells(stamp.size(), room);
    paint_chequers(ui.painter(), rect, GRID);
    for layer in stamp.pictures() {
        paint_stamp(
            ui.painter(),
            bench.textures,
            bench.content,
            layer,
            rect_of_cells(rect, stamp.size(), layer.size().area()),
        );
    }
    for own in stamp.actors() {
        let sprite = Resolver::new(bench.content).traits(own).get(&actor::SPRITE);
        if !sprite.is_empty() {
            let at = own.place().map_or(Position::ZERO, |(_, at)| at);
            paint_animation(
                ui,
                bench,
                &sprite,
                rect_of_cells(rect, stamp.size(), Area::new(at, Size::ONE)),
            );
        }
    }
    if let Some(key) = stamp.key {
        let badge =
            Rect::from_center_size(room.left_top() + Vec2::splat(GRID), Vec2::splat(3.5 * GRID));
        ui.painter()
            .rect_filled(badge, theme::RADIUS, overlay::SHADE);
        ui.painter().text(
            badge.center(),
            Align2::CENTER_CENTER,
            key,
            dungeon_stage::bold(theme::SMALL_SIZE),
            overlay::ACCENT,
        );
    }
}

fn menu_ui(ui: &mut Ui, bench: &mut Workbench<'_>, name: &Name, stamp: &SavedStamp) {
    ui.horizontal(|ui| {
        ui.weak("Key");
        for key in KEYS {
            if ui
                .selectable_label(stamp.key == Some(key), key.to_string())
                .accessible_name(format!("Key {key}"))
                .clicked()
            {
                let (name, mut stamp) = (name.clone(), stamp.clone());
                stamp.key = (stamp.key != Some(key)).then_some(key);
                bench.edit(format!("Set the key of {name}"), move |transaction, _| {
                    transaction.set_stamp(&name, Some(stamp))
                });
            }
        }
    });
    if labelled_button(ui, ICON_EDIT, "Rename the stamp…").clicked() {
        let (old, stamp) = (name.clone(), stamp.clone());
        bench.open(Prompt::for_edit(
            format!("Rename {name}"),
            "Rename",
            name,
            move |entered, transaction, _| {
                transaction.set_stamp(&old, None)?;
                transaction.add_stamp(&entered.name()?, stamp.clone())
            },
        ));
    }
    if labelled_button(ui, ICON_DELETE, "Delete the stamp").clicked() {
        let name = name.clone();
        bench.edit(format!("Delete {name}"), move |transaction, _| {
            transaction.set_stamp(&name, None)
        });
    }
}

/// The new stamp gets the first number key that is free.
pub(crate) fn save_stamp_prompt(session: &Session) -> Prompt {
    let stamps = &session.brushes.stamps;
    let name = numbered("Stamp", |name| {
        stamps.iter().any(|(other, _)| same_name(other, name))
    });
    let key = KEYS
        .into_iter()
        .find(|key| stamps.iter().all(|(_, stamp)| stamp.key != Some(*key)));
    let prompt = Prompt::for_edit(
        "Save a stamp",
        "Save the stamp",
        &name,
        move |entered, transaction, selection| {
            let (Some(map), Some(region)) = (&selection.map, selection.region(CanvasKind::Map))
            else {
                return Err("select a part of the map first".to_owned().into());
            };
            let content = transaction.content();
            let mut stamp = SavedStamp::of(
                content,
                MapPart::of_everything(content, map, region.as_ref().clone()),
            )?;
            stamp.key = key;
            transaction.add_stamp(&entered.name()?, stamp)
        },
    );
    prompt.then_show(Pane::Palette)
}
