//! Lists what uses something, by itself or before a delete. A click goes to the use.

use dungeon_content::Use;
use egui::{RichText, ScrollArea, Ui};

use super::{Dialog, buttons_ui};
use crate::requests::{Request, Then, Workbench};
use crate::theme::{GRID, ROW_HEIGHT, tokens};
use crate::widgets::{ListRow, RowIcon, counted, subject_icon};

pub(crate) struct UsesDialog {
    title: String,
    text: String,
    uses: Vec<Use>,
    delete: Option<Then>,
}

impl UsesDialog {
    pub(crate) fn of(name: &str, uses: Vec<Use>) -> Self {
        let text = if uses.is_empty() {
            "Nothing uses it.".to_owned()
        } else {
            format!("It has {}.", counted(uses.len(), "use"))
        };
        Self {
            title: format!("Uses of {name}"),
            text,
            uses,
            delete: None,
        }
    }

    pub(crate) fn before_deleting(
        name: &str,
        uses: Vec<Use>,
        consequence: &str,
        delete: Then,
    ) -> Self {
        Self {
            title: format!("Delete {name}?"),
            text: format!("It has {}. {consequence}", counted(uses.len(), "use")),
            uses,
            delete: Some(delete),
        }
    }
}

impl Dialog for UsesDialog {
    fn title(&self) -> &str {
        &self.title
    }

    fn width(&self) -> f32 {
        120.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        ui.label(&self.text);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ScrollArea::vertical()
                .max_height(12.0 * ROW_HEIGHT)
                .show_rows(ui, ROW_HEIGHT, self.uses.len(), |ui, rows| {
                    for found in &self.uses[rows] {
                        let row = ListRow {
                            leading: RowIcon::Icon(subject_icon(&found.subject)),
                            label: &bench.content.describe(&found.subject),
                            detail: &found.detail,
                            is_selected: false,
                        };
                        if row.ui(ui, bench).clicked() {
                            let (subject, cell) = (found.subject.clone(), found.cell);
                            bench.run(move |editor| editor.reveal(subject, cell));
                            ui.close();
                        }
                    }
                });
        });
        buttons_ui(ui, |ui| {
            let is_deleted = self.delete.is_some()
                && ui
                    .button(RichText::new("Delete anyway").color(tokens(ui).danger))
                    .clicked();
            if ui
                .button(if self.delete.is_some() {
                    "Cancel"
                } else {
                    "Close"
                })
                .clicked()
                || is_deleted
            {
                bench
                    .requests
                    .extend(self.delete.take().filter(|_| is_deleted).map(Request::Run));
                ui.close();
            }
        });
    }
}
