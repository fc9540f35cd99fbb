//! The choice of the language that Play and previews are in.

use dungeon_content::language::LanguageCode;
use dungeon_stage::Stage;
use egui::Ui;

use crate::widgets::combo_box;
use crate::workbench::Workbench;

impl Workbench<'_> {
    /// It is left out for a game with one language.
    pub(crate) fn language_ui(&mut self, ui: &mut Ui, stage: &Stage) {
        if stage.languages().len() < 2 {
            return;
        }
        let choices_ui = |ui: &mut Ui| {
            for code in stage.languages() {
                if (ui.selectable_label(code == stage.language(), code.english_name())).clicked() {
                    self.selection.play_language = Some(code.clone());
                }
            }
        };
        let chooser = combo_box("language").selected_text(stage.language().english_name());
        let response = chooser.show_ui(ui, choices_ui).response;
        (response.accessible_name("Language of play"))
            .on_hover_text("The language that the game is shown in");
    }

    pub(crate) fn play_language(&self) -> LanguageCode {
        let chosen = self.selection.play_language.clone();
        chosen.unwrap_or_else(|| self.content.source_language())
    }
}
