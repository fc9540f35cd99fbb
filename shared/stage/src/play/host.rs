//! What only the page and the editor need of the stage.

use dungeon_content::language::{LanguageCode, Wording};
use dungeon_sim::{Action, Input, Mode, Save, Timeline};

use super::Stage;

#[doc(hidden)]
impl Stage {
    pub fn language(&self) -> &LanguageCode {
        &self.presentation.language
    }

    /// Those that the game has, its own first.
    pub fn languages(&self) -> &[LanguageCode] {
        &self.presentation.languages
    }

    /// Does what choosing it in Settings does, though the choice is not written down.
    pub fn set_language(&mut self, code: &LanguageCode) {
        self.profile.settings.language = Some(code.to_string());
        self.follow_presentation();
    }

    pub fn wording(&self) -> &Wording {
        &self.presentation.words
    }

    /// Puts the pause card up, if the game would otherwise go on without the player.
    pub fn pause(&mut self) {
        if matches!(self.game().mode(), Mode::World | Mode::Battle) {
            self.controls.inputs.push(Input::Press(Action::Pause));
            self.tick();
        }
    }

    /// The browser, and not the setting, has the last word on this.
    pub fn note_full_screen(&mut self, is_full_screen: bool) {
        self.is_full_screen = is_full_screen;
        self.profile.settings.full_screen = is_full_screen;
    }

    /// Makes this the player's latest save, and goes to the title card, where Continue loads it.
    pub fn adopt_save(&mut self, save: Save) {
        let save = self.game().as_latest(save);
        self.profile.adopt_save(&save);
        let mut game = self.game().clone();
        game.back_to_title();
        game.offer_save(save);
        self.timeline = Timeline::new(game);
        self.seek(0);
        self.is_frozen = false;
    }
}
