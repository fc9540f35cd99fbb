//! The undo list. A click goes to that point, backwards or forwards.

use egui::Ui;
use egui_material_icons::icons::{ICON_CHECK, ICON_FOLDER_OPEN, ICON_REDO};

use super::rows_ui;
use crate::requests::Workbench;
use crate::widgets::{ListRow, RowIcon};

/// The newest step comes first.
pub(super) fn ui(ui: &mut Ui, bench: &mut Workbench<'_>) {
    let (document, done) = (bench.document, bench.document.position());
    let count = document.steps().len();
    rows_ui(ui, count + 1, |ui, row| {
        let position = count - row;
        let (icon, label, detail) = match position
            .checked_sub(1)
            .and_then(|step| document.steps().nth(step))
        {
            Some(label) if position > done => (ICON_REDO, label, "undone"),
            Some(label) => (ICON_CHECK, label, ""),
            None => (ICON_FOLDER_OPEN, "As it was opened", ""),
        };
        if (ListRow {
            leading: RowIcon::Icon(icon),
            label,
            detail,
            is_selected: position == done,
        })
        .ui(ui, bench)
        .clicked()
            && position != done
        {
            bench.run(move |editor| editor.go_to_step(position));
        }
    });
}
