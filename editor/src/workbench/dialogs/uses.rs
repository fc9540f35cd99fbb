//! Lists what uses something, by itself or before a delete. A click goes to the use.

use dungeon_content::{Subject, Use};
use egui::{RichText, ScrollArea, Ui};

use super::Dialog;
use crate::theme::{GRID, ROW_HEIGHT, tokens};
use crate::widgets::{buttons_ui, counted, subject_icon};
use crate::workbench::Workbench;
use crate::workbench::controls::{ListRow, RowIcon};
use crate::workbench::request::{Request, Then};
use crate::workbench::session::Session;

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
                            bench.later(move |session| session.reveal(subject, cell));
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
                if is_deleted && let Some(delete) = self.delete.take() {
                    bench.later(delete);
                }
                ui.close();
            }
        });
    }
}

impl Session {
    /// Does `delete` at once if nothing else uses the subjects, and otherwise lists the uses first.
    pub(crate) fn ask_to_delete(
        &mut self,
        called: String,
        subjects: &[Subject],
        delete: impl FnOnce(&mut Session) + 'static,
    ) {
        let uses: Vec<Use> = self.content().uses_of_all(subjects);
        let consequence = match subjects {
            [Subject::Map(_)] => {
                "Its actors are deleted with it, except for the party. Portals to it will lead nowhere."
            }
            [Subject::Tile(_), _, ..] => {
                "They will be erased from these maps, and taken out of these animations."
            }
            [Subject::Tile(_)] => {
                "It will be erased from these maps, and taken out of these animations."
            }
            _ => "What names it will be broken, and show in Problems or as a failing playtest.",
        };
        if uses.is_empty() {
            delete(self);
        } else {
            self.apply(Request::Dialog(Box::new(UsesDialog::before_deleting(
                &called,
                uses,
                consequence,
                Box::new(delete),
            ))));
        }
    }
}
