//! The Languages panel: each text that players read, beside its translation.

mod add;
mod table;

use dungeon_content::language::{LanguageCode, Status};
use dungeon_content::{GamePath, Subject};
use egui::{Align, Layout, ProgressBar, RichText, Ui};
use egui_material_icons::icons::{ICON_ADD, ICON_DELETE, ICON_ERROR, ICON_SYNC, ICON_TRANSLATE};

use crate::theme::{GRID, tokens};
use crate::widgets::{
    combo_box, empty_ui, icon_button, labelled_button, line_ui, primary_button, search_ui, sentence,
};
use crate::workbench::{Question, Workbench};
use add::AddLanguageDialog;
use table::Table;

#[derive(Default)]
pub(crate) struct LanguagesPanel {
    table: Table,
    search: String,
    /// `None` shows every text.
    filter: Option<Status>,
}

impl LanguagesPanel {
    pub(crate) fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let catalogues: Vec<_> = bench.content.catalogues().collect();
        let chosen =
            (catalogues.iter()).find(|(code, _)| bench.selection.catalogue.as_ref() == Some(code));
        let Some((code, path)) = chosen.or(catalogues.first()) else {
            let name = bench.content.source_language().english_name();
            let text = format!(
                "The game is in {name} alone. Add a language, and translate it here or in any gettext editor."
            );
            return empty_ui(ui, ICON_TRANSLATE, &text, |ui| {
                if primary_button(ui, Some(ICON_ADD), "Add a language…").clicked() {
                    bench.open(AddLanguageDialog::default());
                }
            });
        };
        "Type a translation, and press Enter to keep it or Tab to go on. Keep each {value} and [tag] of the text."
            .clone_into(&mut bench.status.hint);
        self.table.follow(bench.content, code);
        ui.horizontal_wrapped(|ui| self.languages_ui(ui, bench, code, path));
        for problem in bench
            .problems
            .iter()
            .filter(|own| own.file == **path && own.message.starts_with("no font"))
        {
            line_ui(
                ui,
                ICON_ERROR,
                tokens(ui).danger,
                sentence(&problem.message),
            );
        }
        if let Some(problem) = &self.table.problem {
            let text = format!(
                "{} cannot be read: {}. Mend it in a text editor.",
                problem.place(),
                problem.message
            );
            return empty_ui(ui, ICON_ERROR, &text, |_| {});
        }
        ui.horizontal(|ui| self.filters_ui(ui));
        self.table.ui(ui, bench, code, self.filter, &self.search);
    }

    fn languages_ui(
        &mut self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        code: &LanguageCode,
        path: &GamePath,
    ) {
        let name = code.english_name();
        let choices_ui = |ui: &mut Ui| {
            for (other, _) in bench.content.catalogues() {
                if ui
                    .selectable_label(other == *code, other.english_name())
                    .clicked()
                {
                    bench.selection.catalogue = Some(other);
                }
            }
        };
        let chooser = combo_box("catalogue")
            .selected_text(&name)
            .show_ui(ui, choices_ui);
        chooser.response.accessible_name("Language to translate");
        if icon_button(ui, ICON_ADD, "Add a language…", false).clicked() {
            bench.open(AddLanguageDialog::default());
        }
        if icon_button(ui, ICON_DELETE, &format!("Remove {name}"), false).clicked() {
            let (file, label) = (Subject::File(path.clone()), format!("Remove {name}"));
            let text = format!(
                "{path} goes, with its {} translations. Undo brings it back.",
                self.table.progress.translated
            );
            bench.open(Question::new(format!("{label}?"), text).destructive(
                "Remove",
                move |session| {
                    session.edit(label, move |transaction, _| transaction.remove(&file));
                },
            ));
        }
        if self.table.problem.is_some() {
            return;
        }
        let progress = self.table.progress;
        let share = progress.translated as f32 / progress.total().max(1) as f32;
        let bar = ProgressBar::new(share).fill(tokens(ui).good);
        ui.add(bar.desired_width(20.0 * GRID).desired_height(1.5 * GRID));
        let text = format!("{} of {} translated", progress.translated, progress.total());
        ui.label(RichText::new(text).color(tokens(ui).quiet));
        ui.separator();
        let mut is_played = bench.play_language() == *code;
        if ui
            .checkbox(&mut is_played, format!("Play in {name}"))
            .changed()
        {
            bench.selection.play_language = is_played.then(|| code.clone());
        }
        if self.table.is_file_behind {
            let help = format!(
                "The game's text has changed. This writes the list below to {path}, for a translator who works on that. Typing a translation does it too."
            );
            if labelled_button(ui, ICON_SYNC, "Update the file")
                .on_hover_text(help)
                .clicked()
            {
                let code = code.clone();
                bench.edit(format!("Update {name}"), move |transaction, _| {
                    transaction.update_catalogue(&code, |_| {})
                });
            }
        }
    }

    fn filters_ui(&mut self, ui: &mut Ui) {
        let progress = self.table.progress;
        for (filter, name, count) in [
            (None, "All", progress.total()),
            (Some(Status::Missing), "Missing", progress.missing),
            (Some(Status::Changed), "Changed", progress.changed),
        ] {
            ui.selectable_value(&mut self.filter, filter, format!("{name} {count}"));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let width = ui.available_width().min(70.0 * GRID);
            search_ui(ui, &mut self.search, "Search the texts", width);
        });
    }
}
