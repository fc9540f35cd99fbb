//! Play: the stage in the map's place, on a snapshot of the document.

use dungeon_sim::{Game, StartError};
use dungeon_stage::Stage;

use super::Editor;
use super::dock::{Layout, Pane};
use crate::command::Command;
use crate::dialogs::Ask;

pub(super) struct Playing {
    pub(super) stage: Stage,
    /// What Stop returns to.
    layout: Layout,
}

impl Editor {
    pub(super) fn start_playing(&mut self) {
        match Game::new(self.content(), 0) {
            Ok(game) => {
                self.playing = Some(Playing {
                    stage: Stage::new(game),
                    layout: self.preferences.layout.clone(),
                });
                self.speaker.stop();
                self.preferences.layout.show(Pane::Map);
                self.context.memory_mut(egui::Memory::stop_text_input);
            }
            Err(error) => {
                let failure = Ask::failure("The game cannot start", &error, "");
                self.ask(match error {
                    StartError::NoParty | StartError::NoLeader(_) => failure
                        .answer("Show the Party", |editor| {
                            editor.run_command(Command::GameSettings)
                        }),
                    _ => failure.answer("Show the problems", |editor| {
                        editor.preferences.layout.show(Pane::Problems)
                    }),
                });
            }
        }
    }

    pub(super) fn stop_playing(&mut self) {
        if let Some(playing) = self.playing.take() {
            self.preferences.layout = playing.layout;
            if playing.stage.is_full_screen() {
                self.context
                    .send_viewport_cmd(egui::ViewportCommand::Fullscreen(false));
            }
        }
    }
}
