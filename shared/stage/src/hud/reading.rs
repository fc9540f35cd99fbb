//! How far the player has read a line: its page, and its typing. That is only felt, so a script needs no press for it.

use dungeon_content::conditions::story;
use dungeon_content::expression::Markup;
use dungeon_content::language::Wording;
use dungeon_sim::{Game, Mode, TICKS_PER_SECOND};

#[derive(Default)]
pub(super) struct Reading {
    /// What `line` was read from, in the player's language. It is `None` until the line has been seen.
    text: Option<String>,
    pub(super) line: Markup,
    /// The first letter of the page.
    pub(super) start: usize,
    /// The letter after its last one. That depends on the view, so it is `None` until the page has been drawn.
    pub(super) end: Option<usize>,
    typed: f32,
    /// How many of the line's pauses have begun, and the ticks that are left of the last.
    pauses_begun: usize,
    waiting: u32,
}

impl Reading {
    /// One whose first page shows at once.
    pub(super) fn settled() -> Self {
        Self {
            typed: f32::INFINITY,
            ..Self::default()
        }
    }

    /// Takes up the line that is being spoken, if any is. In another language it starts again, already typed.
    pub(super) fn follow(&mut self, game: &Game, words: &Wording) {
        let Some(speech) = game.speech().filter(|_| game.mode() == Mode::Dialogue) else {
            return;
        };
        let text = game.translate(&speech.text, words);
        if self.text.as_ref() == Some(&text) {
            return;
        } else if self.text.is_some() {
            *self = Self::settled();
        }
        self.line = Markup::read(&text, game.content().format());
        self.text = Some(text);
    }

    fn page_end(&self) -> usize {
        self.end.unwrap_or(self.line.letters.len())
    }

    /// The letter after the last one that shows.
    pub(super) fn typed(&self) -> usize {
        (self.typed as usize).min(self.page_end())
    }

    pub(super) fn is_typing(&self) -> bool {
        self.typed() < self.page_end()
    }

    pub(super) fn is_done(&self) -> bool {
        self.typed() == self.line.letters.len()
    }

    pub(super) fn finish_page(&mut self) {
        self.typed = f32::INFINITY;
    }

    /// Shows the rest of the page, or else turns it.
    pub(super) fn go_on(&mut self) {
        if self.is_typing() {
            return self.finish_page();
        }
        self.start = self.page_end();
        self.end = None;
        self.typed = self.start as f32;
        self.waiting = 0;
        self.pauses_begun = self
            .line
            .pauses
            .partition_point(|(place, _)| *place < self.start);
    }

    /// Says whether the typing should sound. `factor` is the player's setting.
    pub(super) fn tick(&mut self, game: &Game, factor: f32) -> bool {
        let conditions = game.content().conditions();
        let (before, speed) = (self.typed, conditions.count(&story::TEXT_SPEED));
        if !self.is_typing() {
            return false;
        } else if speed == 0 || factor.is_infinite() {
            self.finish_page();
        } else if self.waiting > 0 {
            self.waiting -= 1;
        } else {
            self.typed += factor * speed as f32 / TICKS_PER_SECOND as f32;
            if let Some((place, ticks)) = self.line.pauses.get(self.pauses_begun)
                && self.typed >= *place as f32
            {
                self.typed = *place as f32;
                self.waiting = ticks.unwrap_or_else(|| conditions.count(&story::PAUSE_TICKS));
                self.pauses_begun += 1;
            }
        }
        let letters = conditions.count(&story::LETTERS_A_SOUND) as f32;
        (before / letters).ceil() < (self.typed / letters).ceil()
    }
}
