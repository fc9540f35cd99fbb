//! The hints of what the controls do, which fade once the player has learnt them.

use dungeon_content::Direction;
use dungeon_content::conditions::{hud, look};
use dungeon_content::language::Saying;
use dungeon_sim::{Action, Game, Input, Mode, Screen};
use egui::{Align, Align2, Id, vec2};

use super::canvas::Canvas;
use crate::input::Device;
use crate::play::Feel;

type Hint = (Action, Saying);

fn hints_of(game: &Game) -> &'static [Hint] {
    match game.menus().last().map(|menu| &menu.screen) {
        None if game.mode() == Mode::Dialogue => &[
            (Action::Confirm, Saying::Next),
            (Action::Cancel, Saying::Skip),
        ],
        None if game.mode() == Mode::Cutscene => &[(Action::Cancel, Saying::Skip)],
        None if game.mode() == Mode::World => &[
            (Action::Confirm, Saying::Interact),
            (Action::Party, Saying::Party),
            (Action::Cancel, Saying::Pause),
        ],
        None if game.mode() == Mode::Puzzle => &[
            (Action::Move(Direction::Up), Saying::Rotate),
            (Action::Confirm, Saying::Slam),
            (Action::Party, Saying::ShakeOff),
            (Action::Cancel, Saying::Pause),
        ],
        None => &[(Action::Confirm, Saying::Hurry)],
        Some(Screen::Title | Screen::Won | Screen::Lost | Screen::Actions | Screen::Question) => {
            &[(Action::Confirm, Saying::Choose)]
        }
        Some(Screen::Settings) => &[
            (Action::Confirm, Saying::Choose),
            (Action::Party, Saying::NextTab),
            (Action::Cancel, Saying::Back),
        ],
        Some(_) => &[
            (Action::Confirm, Saying::Choose),
            (Action::Cancel, Saying::Back),
        ],
    }
}

/// How often each hint has been followed, and when it was last needed.
#[derive(Default)]
pub(crate) struct HintUses(Vec<(Hint, u32, u64)>);

impl HintUses {
    /// Call it with a tick's inputs, before the game takes them.
    pub(crate) fn count(&mut self, game: &Game, feel: &Feel, inputs: &[Input]) {
        if inputs.is_empty() {
            return;
        }
        let needed = game.content().conditions().count(&hud::HINT_USES);
        for hint in hints_of(game)
            .iter()
            .filter(|(action, _)| inputs.contains(&Input::Press(*action)))
        {
            match self.0.iter_mut().find(|(known, ..)| known == hint) {
                Some((_, count, since)) if *count < needed => {
                    (*count, *since) = (*count + 1, feel.now)
                }
                Some(_) => {}
                None => self.0.push((*hint, 1, feel.now)),
            }
        }
    }

    /// To a finger they are buttons, and so they stay.
    fn opacity(&self, canvas: &Canvas<'_>, hint: Hint) -> f32 {
        let needed = canvas.game.content().conditions().count(&hud::HINT_USES);
        let found = self
            .0
            .iter()
            .find(|(known, count, _)| *known == hint && *count >= needed);
        match found.filter(|_| needed > 0 && canvas.controls.device != Device::Touch) {
            Some((.., since)) => 1.0 - canvas.feel.progress(canvas.game, *since, &hud::CARD_FADE),
            None => 1.0,
        }
    }
}

impl Canvas<'_> {
    /// Along the bottom edge, for the device in use. A click on one does it.
    pub(super) fn hints(&mut self, uses: &HintUses) {
        if !self.shows(&look::SHOW_HINTS) {
            return;
        }
        let (padding, gap) = (vec2(0.7, 0.25) * self.unit, self.unit / 3.0);
        let measured = |hint: &Hint| {
            let control = self.control_name(hint.0).unwrap_or_default().to_owned();
            let control_width = match control.is_empty() {
                true => 0.0,
                false => self.width_of(&control, self.bold(0.85)) + gap,
            };
            let width = control_width + self.width_of(self.word(hint.1), self.font(0.85));
            (*hint, control, width + 2.0 * padding.x)
        };
        let hints: Vec<_> = hints_of(self.game).iter().map(measured).collect();
        let width: f32 = hints.iter().map(|(.., own)| own + padding.x / 2.0).sum();
        // In a cutscene the foot of the view is the captions'.
        let mut corner = if self.game.mode() == Mode::Cutscene {
            self.view.min + vec2(0.7, 2.1) * self.unit
        } else {
            self.view.center_bottom() - vec2(width / 2.0, self.unit / 4.0)
        };
        for ((action, what), control, own_width) in hints {
            let opacity = uses.opacity(self, (action, what));
            let rect = Align2::LEFT_BOTTOM.anchor_size(corner, vec2(own_width, 1.65 * self.unit));
            let response = self.control(
                rect,
                Id::unique(("hint", action.name())),
                &format!("Press {}", action.name()),
            );
            if response.clicked() {
                self.controls.inputs.push(dungeon_sim::Input::Press(action));
            }
            // The pointer brings them back, since they are its only way to the panels.
            let pointer = self.ui.input(|input| input.pointer.hover_pos());
            let is_near =
                pointer.is_some_and(|at| rect.expand2(vec2(width, 2.0 * self.unit)).contains(at));
            self.painter
                .set_opacity(if is_near { 1.0 } else { opacity });
            self.painter.rect_filled(
                rect,
                self.rounding(1.0),
                if response.hovered() {
                    self.look.cursor
                } else {
                    self.look.panel
                },
            );
            self.in_reading_order(rect, |canvas| {
                let (face, look) = (rect.shrink2(vec2(padding.x - 1.0, 0.0)), canvas.look);
                canvas.text(face, Align::Min, &control, canvas.bold(0.85), look.accent);
                canvas.text(
                    face,
                    Align::Max,
                    canvas.word(what),
                    canvas.font(0.85),
                    look.quiet,
                );
            });
            corner.x += rect.width() + padding.x / 2.0;
        }
        self.painter.set_opacity(1.0);
    }
}
