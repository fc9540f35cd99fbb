//! Chooses a language to translate the game into.

use dungeon_content::language::LanguageCode;
use egui::{ScrollArea, Ui};

use crate::theme::ROW_HEIGHT;
use crate::widgets::{DialogSearch, buttons_ui, list_room, matches_search, takes_enter};
use crate::workbench::{Dialog, ListRow, RowIcon, Workbench};

#[derive(Default)]
pub(super) struct AddLanguageDialog {
    search: DialogSearch,
}

impl Dialog for AddLanguageDialog {
    fn title(&self) -> &str {
        "Add a language"
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        ui.label("Choose one, or type the code of any other, such as cy or es_MX.");
        self.search.ui(ui);
        let (content, typed) = (bench.content, self.search.text.trim());
        let mut codes: Vec<_> = LanguageCode::known()
            .filter(|code| {
                matches_search(
                    &format!("{} {} {code}", code.english_name(), code.own_name()),
                    typed,
                )
            })
            .collect();
        if let Ok(code) = typed.parse::<LanguageCode>() {
            // Three letters are more often the start of a name than a code.
            match codes.iter().position(|own| *own == code) {
                Some(place) => codes[..=place].rotate_right(1),
                None => codes.push(code),
            }
        }
        // A game in English needs nothing translated into that. One in another language needs Dungeon's own text.
        let needs_none = |code: &LanguageCode| {
            *code == LanguageCode::default() && *code == content.source_language()
        };
        codes.retain(|code| content.catalogue_path(code).is_none() && !needs_none(code));
        let mut chosen = codes
            .first()
            .filter(|_| !typed.is_empty() && takes_enter(ui));
        let room = list_room(ui, 12.0 * ROW_HEIGHT);
        let list = ScrollArea::vertical()
            .auto_shrink(false)
            .min_scrolled_height(room.y)
            .max_height(room.y);
        list.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for code in &codes {
                let row = ListRow {
                    leading: RowIcon::None,
                    label: &code.english_name(),
                    detail: code.as_str(),
                    is_selected: !typed.is_empty() && codes.first() == Some(code),
                };
                if row.ui(ui, bench).clicked() {
                    chosen = Some(code);
                }
            }
        });
        if buttons_ui(ui, |ui| ui.button("Cancel").clicked()) || chosen.is_some() {
            ui.close();
        }
        if let Some(code) = chosen.cloned() {
            bench.edit(
                format!("Add {}", code.english_name()),
                move |transaction, selection| {
                    transaction.update_catalogue(&code, |_| {})?;
                    selection.catalogue = Some(code);
                    Ok(())
                },
            );
        }
    }
}
