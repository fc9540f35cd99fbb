//! How to play: each control as the keys that it has now, and then some advice.

use dungeon_content::Direction;
use dungeon_content::Token;
use dungeon_content::language::Saying;
use dungeon_sim::Action;
use egui::{Align, Rect, Stroke, StrokeKind, vec2};

use super::canvas::{Canvas, take_left, take_top};

/// These are in units.
const LESSON: f32 = 2.15;
const ADVICE: f32 = 1.6;
const KEYS: f32 = 9.5;

impl<'a> Canvas<'a> {
    /// What to call an action's control, on the device in use.
    pub(super) fn control_name(&self, action: Action) -> Option<&str> {
        let name = (self.controls).hint(action, self.profile.settings.button_labels)?;
        Some(self.words.text(name))
    }

    fn lessons(&self) -> Vec<(Vec<&str>, Saying)> {
        let keys = |actions: &[Action]| {
            let name = |action: &Action| {
                self.control_name(*action)
                    .unwrap_or(self.word(Saying::Overlay))
            };
            let mut names: Vec<_> = actions.iter().map(name).collect();
            names.dedup();
            names
        };
        let ways = [
            Direction::Up,
            Direction::Left,
            Direction::Down,
            Direction::Right,
        ];
        let mut walking = keys(&ways.map(Action::Move));
        if walking
            == [Saying::Up, Saying::Left, Saying::Down, Saying::Right].map(|own| self.word(own))
        {
            walking = vec![self.word(Saying::Arrows)];
        }
        if self.game.puzzle().is_some() {
            return vec![
                (walking, Saying::HelpSteer),
                (keys(&[Action::Confirm]), Saying::HelpSlam),
                (keys(&[Action::Party]), Saying::HelpShake),
                (keys(&[Action::Cancel]), Saying::HelpGiveUp),
            ];
        }
        let mut lessons = vec![
            (walking, Saying::HelpWalk),
            (vec![self.word(Saying::Click)], Saying::HelpClick),
            (keys(&[Action::Confirm]), Saying::HelpConfirm),
            (keys(&[Action::Party]), Saying::HelpParty),
            (keys(&[Action::Cancel]), Saying::HelpCancel),
        ];
        if self.game.is_real_time() {
            lessons.push((
                keys(&[Action::Field1, Action::Field2]),
                Saying::HelpAbilities,
            ));
        }
        lessons
    }

    fn advice(&self) -> &'static [Saying] {
        let mut abilities = self.game.content().abilities().rows.iter();
        let costs = abilities.any(|ability| ability.tokens().has(Token::Cost));
        match self.game.is_real_time() {
            _ if self.game.puzzle().is_some() => &[Saying::HelpSides, Saying::HelpTurning],
            true => &[Saying::HelpTouch],
            false if costs => &[Saying::HelpBattle, Saying::HelpCurrency],
            false => &[Saying::HelpBattle, Saying::HelpShops],
        }
    }

    pub(super) fn help_height(&self) -> f32 {
        self.lessons().len() as f32 * LESSON + self.advice().len() as f32 * ADVICE + 1.8
    }

    pub(super) fn help(&mut self, mut rect: Rect) {
        let (unit, look) = (self.unit, self.look);
        self.in_reading_order(rect, |canvas| {
            for (keys, lesson) in canvas.lessons() {
                let mut line = take_top(&mut rect, LESSON * unit);
                canvas.keys(take_left(&mut line, KEYS * unit), &keys);
                line.min.x += 0.6 * unit;
                canvas.label(line, Align::Min, canvas.word(lesson), 0.95, look.text);
            }
        });
        let gap = take_top(&mut rect, 1.2 * unit);
        (self.painter).hline(gap.x_range(), gap.center().y, Stroke::new(1.0, look.edge));
        for advice in self.advice() {
            let line = take_top(&mut rect, ADVICE * unit);
            self.label(
                line,
                Align::Center,
                &self.say(*advice, &[]),
                0.9,
                look.quiet,
            );
        }
    }

    /// Caps of keys, which end where `rect` does.
    fn keys(&self, mut rect: Rect, names: &[&str]) {
        let (unit, font) = (self.unit, self.bold(0.85));
        let widest = rect.width() / names.len() as f32 - 0.25 * unit;
        for name in names.iter().rev() {
            let width = (self.width_of(name, font.clone()) + unit)
                .max(1.6 * unit)
                .min(widest);
            let cap = (rect.with_min_x(rect.right() - width)).shrink2(vec2(0.0, 0.25 * unit));
            rect.max.x = cap.left() - 0.25 * unit;
            self.well(cap);
            let edge = Stroke::new(1.0, self.look.edge);
            (self.painter).rect_stroke(
                self.placed(cap),
                self.rounding(0.3),
                edge,
                StrokeKind::Inside,
            );
            let face = cap.shrink2(vec2(0.2 * unit, 0.0));
            self.text(face, Align::Center, name, font.clone(), self.look.accent);
        }
    }
}
