//! The HUD's items, which stay live above every panel: the purse, the Overlay and the Rankings.

use dungeon_content::Direction;
use dungeon_content::conditions::look;
use dungeon_content::language::Saying;
use dungeon_sim::{Action, Input, Mode, clock};
use egui::{Align, Align2, Id, Rect, Response, Shape, Stroke, StrokeKind, Vec2, vec2};

use super::canvas::{Canvas, take_left, take_top};
use crate::input::Device;

/// How many members have their hit points shown in the world.
pub(super) const MOST_BARS: usize = 6;

#[derive(Default)]
pub(crate) struct Items {
    pub(super) shows_overlay: bool,
    shows_rankings: bool,
    /// The first touch brings the Overlay up, since there is no other way to the panels.
    has_been_touched: bool,
}

impl Items {
    /// Cancel closes the Rankings, and then does nothing else.
    pub(crate) fn take_cancel(&mut self, inputs: &mut Vec<Input>) {
        let cancel = inputs
            .iter()
            .position(|input| *input == Input::Press(Action::Cancel));
        if let Some(place) = cancel
            && std::mem::take(&mut self.shows_rankings)
        {
            inputs.remove(place);
        }
    }

    pub(super) fn ui(&mut self, canvas: &mut Canvas<'_>, has_plates: bool) {
        let unit = canvas.unit;
        let game = canvas.game;
        if canvas.controls.device == Device::Touch
            && !std::mem::replace(&mut self.has_been_touched, true)
        {
            self.shows_overlay = true;
        }
        let mut corner = canvas.view.right_top() + vec2(-0.7, 0.6) * unit;
        for (name, switch, is_on) in [
            (
                Saying::Rankings,
                &look::SHOW_RANKINGS,
                &mut self.shows_rankings,
            ),
            (
                Saying::Overlay,
                &look::SHOW_OVERLAY,
                &mut self.shows_overlay,
            ),
        ] {
            if canvas.shows(switch) {
                let rect = Align2::RIGHT_TOP.anchor_size(corner, vec2(5.4, 1.85) * unit);
                let label = canvas.word(name);
                *is_on ^= canvas.button(rect, label, label, *is_on).clicked();
                corner.x -= 5.8 * unit;
            }
        }
        if has_plates {
            let mut corner = canvas.view.min + vec2(0.7, 0.6) * unit;
            // A game that is fought on the map may have no use for Ess at all.
            if canvas.shows(&look::SHOW_PURSE) && !(game.is_real_time() && game.purse().is_zero()) {
                let purse = canvas.say(Saying::Money, &[&game.purse()]);
                let plate = canvas.plate(corner, Align2::LEFT_TOP, &purse, canvas.look.accent);
                corner.x = plate.right() + 0.4 * unit;
            }
            if canvas.shows(&look::SHOW_PLACE) {
                let place = game.place_name();
                canvas.plate(
                    corner,
                    Align2::LEFT_TOP,
                    canvas.words.text(&place),
                    canvas.look.text,
                );
            }
        }
        if game.mode() == Mode::World && game.is_real_time() {
            if canvas.shows(&look::SHOW_HEALTH) {
                canvas.hearts();
            }
            if canvas.shows(&look::SHOW_ABILITIES) || self.shows_overlay {
                canvas.field_abilities();
            }
        } else if game.mode() == Mode::World && canvas.shows(&look::SHOW_HEALTH) {
            let mut list = Rect::from_min_size(
                canvas.view.min + vec2(0.7, 2.9) * unit,
                vec2(6.5 * unit, f32::INFINITY),
            );
            for member in game.party().iter().take(MOST_BARS) {
                let mut line = take_top(&mut list, 1.7 * unit);
                canvas.painter.rect_filled(
                    line.shrink2(vec2(0.0, unit / 16.0)),
                    canvas.rounding(0.33),
                    canvas.look.panel,
                );
                canvas.sprite(take_left(&mut line, 1.9 * unit), canvas.portrait(*member));
                canvas.health_bar(line.shrink2(vec2(0.3, 0.62) * unit), *member);
            }
        }
        if self.shows_rankings {
            canvas.rankings();
        }
        canvas.overlay(self.shows_overlay);
    }
}

impl Canvas<'_> {
    /// The one feedback of the HUD: it sinks while pressed, and glows while it is on.
    pub(super) fn button(&self, rect: Rect, name: &str, face: &str, is_on: bool) -> Response {
        let response = self.control(rect, Id::unique(("item", name)), name);
        let is_pressed = response.is_pointer_button_down_on();
        let sunk = self.ui.animate_bool(response.id.with("sunk"), is_pressed);
        let glow = self
            .ui
            .animate_bool(response.id.with("glow"), is_on || is_pressed);
        let rect = rect.shrink(sunk * self.unit / 8.0);
        let rounding = self.rounding(0.7);
        self.painter.rect_stroke(
            rect,
            rounding,
            Stroke::new(self.unit / 4.0, self.look.accent.gamma_multiply(0.3 * glow)),
            StrokeKind::Outside,
        );
        let rim = self.look.edge.lerp_to_gamma(
            self.look.accent,
            if response.hovered() {
                glow.max(0.4)
            } else {
                glow
            },
        );
        self.painter.rect(
            rect,
            rounding,
            self.look.panel.gamma_multiply(0.85),
            Stroke::new((self.unit / 14.0).max(1.0), rim),
            StrokeKind::Inside,
        );
        self.text(
            rect.shrink2(vec2(self.unit / 5.0, 0.0)),
            Align::Center,
            face,
            self.font(0.8),
            self.look.text.lerp_to_gamma(self.look.accent, glow),
        );
        response
    }

    /// An on-screen pad, which glows with the presses of every device.
    fn overlay(&mut self, is_shown: bool) {
        let unit = self.unit;
        let y = self.view.bottom() - 6.6 * self.unit;
        let left = egui::pos2(self.view.left() + 5.4 * unit, y);
        let right = egui::pos2(self.view.right() - 5.4 * unit, y);
        let way =
            |direction: Direction| vec2(direction.offset().x as f32, direction.offset().y as f32);
        let is_in_puzzle = self.game.mode() == Mode::Puzzle;
        for action in Action::ALL {
            let (at, face) = match action {
                Action::Move(direction) => (left + way(direction) * 3.1 * unit, ""),
                Action::Confirm => (
                    right + way(Direction::Down) * 3.1 * unit,
                    self.word(if is_in_puzzle {
                        Saying::Slam
                    } else {
                        Saying::Ok
                    }),
                ),
                Action::Cancel => (
                    right + way(Direction::Right) * 3.1 * unit,
                    self.word(Saying::Back),
                ),
                Action::Party => (
                    right + way(Direction::Up) * 3.1 * unit,
                    self.word(if is_in_puzzle {
                        Saying::ShakeOff
                    } else {
                        Saying::Party
                    }),
                ),
                // Their icons on the HUD are their buttons.
                Action::Field1 | Action::Field2 => continue,
                Action::Pause => (
                    right + way(Direction::Left) * 3.1 * unit,
                    self.word(Saying::Pause),
                ),
            };
            let rect = Rect::from_center_size(at, Vec2::splat(3.0 * unit));
            let response = is_shown.then(|| {
                self.button(
                    rect,
                    &format!("Pad {}", action.name()),
                    face,
                    self.controls.is_down(action),
                )
            });
            // A thumb may slide from one direction to another.
            let pad = match action {
                Action::Move(_) => Rect::from_center_size(left, Vec2::splat(9.2 * unit)),
                _ => rect,
            };
            // A click that begins and ends within one frame is down for that frame.
            let is_down = response.is_some_and(|response| {
                response.clicked() || self.controls.fingers.hold(rect, pad)
            });
            self.controls.set_from_overlay(action, is_down);
            if let (true, Action::Move(direction)) = (is_shown, action) {
                let ahead = way(direction) * 0.5 * unit;
                self.painter.add(Shape::convex_polygon(
                    vec![
                        at + ahead,
                        at - ahead * 0.6 - ahead.rot90(),
                        at - ahead * 0.6 + ahead.rot90(),
                    ],
                    self.look.text,
                    Stroke::NONE,
                ));
            }
        }
    }

    fn rankings(&mut self) {
        let unit = self.unit;
        let finishes = &self.profile.finishes;
        let rect = Align2::RIGHT_TOP.anchor_size(
            self.view.right_top() + vec2(-0.7, 2.9) * unit,
            vec2(13.0, 3.0 + 1.5 * finishes.len().max(1) as f32) * unit,
        );
        self.panel(rect);
        self.in_reading_order(rect, |canvas| canvas.finishes(rect));
    }

    fn finishes(&self, rect: Rect) {
        let (unit, finishes) = (self.unit, &self.profile.finishes);
        let mut rest = rect.shrink2(vec2(unit, unit / 2.0));
        self.text(
            take_top(&mut rest, 2.0 * unit),
            Align::Min,
            self.word(Saying::BestFinishes),
            self.bold(1.05),
            self.look.accent,
        );
        if finishes.is_empty() {
            self.text(
                rest,
                Align::Min,
                self.word(Saying::NoFinishes),
                self.font(0.95),
                self.look.quiet,
            );
        }
        for (place, finish) in (1..).zip(finishes) {
            let line = take_top(&mut rest, 1.5 * unit);
            self.text(
                line,
                Align::Min,
                &format!("{place}.   {}", clock(finish.ticks)),
                self.font(1.0),
                self.look.text,
            );
            self.text(
                line,
                Align::Max,
                &self.say(Saying::Money, &[&finish.ess]),
                self.font(0.9),
                self.look.quiet,
            );
        }
    }
}
