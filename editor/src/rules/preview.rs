//! One rule, played by the real game: its dialogue, its choices and its cutscene.

use dungeon_content::Subject;
use dungeon_sim::{Game, Mode};
use dungeon_stage::Stage;
use egui::{Ui, vec2};
use serde_json::Value as Json;

use crate::theme::GRID;
use crate::widgets::{buttons_ui, error_ui};
use crate::workbench::{Dialog, Workbench};

pub(crate) struct PreviewDialog {
    subject: Subject,
    rule: Json,
    stage: Option<Result<Stage, String>>,
}

impl PreviewDialog {
    pub(crate) fn new(subject: Subject, rule: Json) -> Self {
        Self {
            subject,
            rule,
            stage: None,
        }
    }
}

impl Dialog for PreviewDialog {
    fn title(&self) -> &str {
        "Preview"
    }

    fn width(&self) -> f32 {
        210.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let stage = self.stage.get_or_insert_with(|| {
            let mut game = Game::new(bench.content, 0).map_err(|error| error.to_string())?;
            match game.preview(&self.subject, &self.rule) {
                true => Ok(Stage::new(game)),
                false => Err("it has a mistake or an empty field, so it cannot run; the Problems panel says where".to_owned()),
            }
        });
        match stage {
            Ok(stage) => {
                stage.set_language(&bench.play_language());
                // Once the scene is over, Esc closes the dialog.
                stage.take_keys(
                    ui,
                    matches!(stage.game().mode(), Mode::Dialogue | Mode::Cutscene)
                        || stage.game().puzzle().is_some(),
                );
                let size = vec2(
                    ui.available_width(),
                    (ui.available_width() * 9.0 / 16.0)
                        .min(ui.content_rect().height() - 40.0 * GRID),
                );
                ui.allocate_ui(size, |ui| _ = stage.ui(ui, bench.gpu));
            }
            Err(cause) => error_ui(ui, cause),
        }
        buttons_ui(ui, |ui| {
            if ui.button("Close").clicked() {
                ui.close();
            }
            if ui.button("Play it again").clicked() {
                self.stage = None;
            }
            ui.weak("From a new game. Its If is passed over, every choice is offered, and every cost is waived.");
        });
    }
}
