//! The game's pictures and fonts: their list, and what the Properties panel shows of one.

use dungeon_content::assets::Asset;
use dungeon_content::{GamePath, Subject, pictures};
use egui::{Sense, Ui, vec2};
use egui_material_icons::icons::ICON_ADD;

use crate::pickers::AddAssetDialog;
use crate::theme::GRID;
use crate::widgets::{asset_icon, error_ui, labelled_button, paint_chequers, paint_picture};
use crate::workbench::{ListRow, Pane, Request, RowIcon, Workbench};

pub(super) fn list_ui(ui: &mut Ui, bench: &mut Workbench<'_>) {
    let content = bench.content;
    ui.horizontal(|ui| {
        for kind in [Asset::Picture, Asset::Font] {
            if labelled_button(ui, ICON_ADD, &format!("Add a {}…", kind.noun())).clicked() {
                bench.open(AddAssetDialog::new(kind));
            }
        }
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    for kind in [Asset::Picture, Asset::Font] {
        for (name, path, file) in content.assets(kind) {
            let subject = Subject::File(path.clone());
            let row = ListRow {
                leading: RowIcon::Icon(asset_icon(kind)),
                label: name,
                detail: &format!("{} KiB", file.size().div_ceil(1024)),
                is_selected: bench.selection.is_inspecting(&subject),
            };
            let response = row.ui(ui, bench);
            bench.subject_menu(&response, &subject);
            if response.clicked() {
                bench.selection.inspect(subject);
                bench.requests.push(Request::Show(Pane::Properties));
            }
        }
    }
}

pub(crate) fn asset_ui(ui: &mut Ui, bench: &mut Workbench<'_>, path: &GamePath) {
    let content = bench.content;
    let Some(((kind, _), (_, kept))) = Asset::at(path).zip(content.kept_file(path)) else {
        return;
    };
    match (kind, kind.usable(&kept.data)) {
        (_, Err(cause)) => error_ui(ui, &cause),
        (Asset::Picture, Ok(bytes)) => {
            let size = vec2(1.0, 0.6) * ui.available_width();
            let (room, _) = ui.allocate_exact_size(size, Sense::hover());
            paint_chequers(ui.painter(), room, 2.0 * GRID);
            paint_picture(ui, &kept.data, room);
            ui.weak(format!(
                "{} pixels",
                pictures::inspect(bytes).unwrap_or_default()
            ));
        }
        (Asset::Font, Ok(_)) => {
            let font = content.fonts().into_iter().find(|font| font.path == *path);
            if let Some(size) = font.and_then(|font| font.pixels_to_the_em()) {
                ui.label(format!("A pixel font of size {size:.0}."));
            }
            ui.weak("Every font of the game is tried for a letter that the others lack. To write all text in this one, make it the Font in the Look tab.");
        }
    }
}
