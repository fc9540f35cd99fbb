//! The hints of what the controls do, which fade once the player has learnt them.

use dungeon_content::conditions::hud;
use dungeon_sim::{Action, Game, Input, Mode, Screen};
use egui::{Align2, Id, vec2};

use super::canvas::{AMBER, Canvas, PANEL, QUIET, RAISED};
use crate::input::Device;
use crate::play::Feel;

type Hint = (Action, &'static str);

fn hints_of(game: &Game) -> &'static [Hint] {
    match game.menus().last().map(|menu| &menu.screen) {
        None if game.mode() == Mode::Dialogue => {
            &[(Action::Confirm, "Next"), (Action::Cancel, "Skip")]
        }
        None if game.mode() == Mode::Cutscene => &[(Action::Cancel, "Skip")],
        None if game.mode() == Mode::World => &[
            (Action::Confirm, "Interact"),
            (Action::Party, "Party"),
            (Action::Cancel, "Pause"),
        ],
        None => &[(Action::Confirm, "Hurry")],
        Some(Screen::Title | Screen::Won | Screen::Lost | Screen::Actions | Screen::Question) => {
            &[(Action::Confirm, "Choose")]
        }
        Some(Screen::Settings) => &[
            (Action::Confirm, "Choose"),
            (Action::Party, "Next tab"),
            (Action::Cancel, "Back"),
        ],
        Some(_) => &[(Action::Confirm, "Choose"), (Action::Cancel, "Back")],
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
        let layout = |(action, what): &Hint| {
            let mut job = egui::text::LayoutJob::default();
            let control = self
                .controls
                .hint(*action, self.profile.settings.button_labels);
            job.append(
                control.unwrap_or_default(),
                0.0,
                egui::TextFormat::simple(self.bold(0.85), AMBER),
            );
            job.append(
                what,
                control.map_or(0.0, |_| self.unit / 3.0),
                egui::TextFormat::simple(self.font(0.85), QUIET),
            );
            (
                *action,
                uses.opacity(self, (*action, what)),
                self.painter.layout_job(job),
            )
        };
        let galleys: Vec<_> = hints_of(self.game).iter().map(layout).collect();
        let padding = vec2(0.7, 0.25) * self.unit;
        let width: f32 = galleys
            .iter()
            .map(|(.., galley)| galley.size().x + 2.5 * padding.x)
            .sum();
        // In a cutscene the foot of the view is the captions'.
        let mut corner = if self.game.mode() == Mode::Cutscene {
            self.view.min + vec2(0.7, 2.1) * self.unit
        } else {
            self.view.center_bottom() - vec2(width / 2.0, self.unit / 4.0)
        };
        for (action, opacity, galley) in galleys {
            let rect = Align2::LEFT_BOTTOM.anchor_size(corner, galley.size() + 2.0 * padding);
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
                self.unit,
                if response.hovered() { RAISED } else { PANEL },
            );
            self.painter.galley(rect.min + padding, galley, QUIET);
            corner.x += rect.width() + padding.x / 2.0;
        }
        self.painter.set_opacity(1.0);
    }
}
