//! The HUD's items, which stay live above every panel: the purse, the Overlay and the Rankings.

use dungeon_content::Direction;
use dungeon_sim::{Action, Input, Mode, clock};
use egui::{Align, Align2, Id, Rect, Response, Shape, Stroke, StrokeKind, Vec2, vec2};

use super::canvas::{AMBER, CREAM, Canvas, PANEL, QUIET, RIM, take_left, take_top};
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

    pub(super) fn ui(&mut self, canvas: &mut Canvas<'_>, is_playing: bool) {
        let unit = canvas.unit;
        let game = canvas.game;
        if canvas.controls.device == Device::Touch
            && !std::mem::replace(&mut self.has_been_touched, true)
        {
            self.shows_overlay = true;
        }
        let mut corner = canvas.view.right_top() + vec2(-0.7, 0.6) * unit;
        for (label, is_on) in [
            ("Rankings", &mut self.shows_rankings),
            ("Overlay", &mut self.shows_overlay),
        ] {
            let rect = Align2::RIGHT_TOP.anchor_size(corner, vec2(5.4, 1.85) * unit);
            *is_on ^= canvas.button(rect, label, label, *is_on).clicked();
            corner.x -= 5.8 * unit;
        }
        if is_playing {
            let mut corner = canvas.view.min + vec2(0.7, 0.6) * unit;
            // A game that is fought on the map may have no use for Ess at all.
            if !(game.is_real_time() && game.purse().is_zero()) {
                corner.x = canvas
                    .plate(
                        corner,
                        Align2::LEFT_TOP,
                        &format!("{} Ess", game.purse()),
                        AMBER,
                    )
                    .right()
                    + 0.4 * unit;
            }
            canvas.plate(corner, Align2::LEFT_TOP, &game.place_name(), CREAM);
        }
        if game.mode() == Mode::World && game.is_real_time() {
            canvas.hearts();
            canvas.field_abilities();
        } else if game.mode() == Mode::World {
            let mut list = Rect::from_min_size(
                canvas.view.min + vec2(0.7, 2.9) * unit,
                vec2(6.5 * unit, f32::INFINITY),
            );
            for member in game.party().iter().take(MOST_BARS) {
                let mut line = take_top(&mut list, 1.7 * unit);
                canvas
                    .painter
                    .rect_filled(line.shrink2(vec2(0.0, unit / 16.0)), unit / 3.0, PANEL);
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
        let rounding = self.unit * 0.7;
        self.painter.rect_stroke(
            rect,
            rounding,
            Stroke::new(self.unit / 4.0, AMBER.gamma_multiply(0.3 * glow)),
            StrokeKind::Outside,
        );
        let rim = RIM.lerp_to_gamma(
            AMBER,
            if response.hovered() {
                glow.max(0.4)
            } else {
                glow
            },
        );
        self.painter.rect(
            rect,
            rounding,
            PANEL.gamma_multiply(0.85),
            Stroke::new((self.unit / 14.0).max(1.0), rim),
            StrokeKind::Inside,
        );
        self.text(
            rect,
            Align::Center,
            face,
            self.font(0.8),
            CREAM.lerp_to_gamma(AMBER, glow),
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
        for action in Action::ALL {
            let (at, face) = match action {
                Action::Move(direction) => (left + way(direction) * 3.1 * unit, ""),
                Action::Confirm => (right + way(Direction::Down) * 3.1 * unit, "OK"),
                Action::Cancel => (right + way(Direction::Right) * 3.1 * unit, "Back"),
                Action::Party => (right + way(Direction::Up) * 3.1 * unit, "Party"),
                // Their icons on the HUD are their buttons.
                Action::Field1 | Action::Field2 => continue,
                Action::Pause => (right + way(Direction::Left) * 3.1 * unit, "Pause"),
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
                    CREAM,
                    Stroke::NONE,
                ));
            }
        }
    }

    fn rankings(&self) {
        let unit = self.unit;
        let finishes = &self.profile.finishes;
        let rect = Align2::RIGHT_TOP.anchor_size(
            self.view.right_top() + vec2(-0.7, 2.9) * unit,
            vec2(13.0, 3.0 + 1.5 * finishes.len().max(1) as f32) * unit,
        );
        self.panel(rect);
        let mut rest = rect.shrink2(vec2(unit, unit / 2.0));
        self.text(
            take_top(&mut rest, 2.0 * unit),
            Align::Min,
            "Best finishes",
            self.bold(1.05),
            AMBER,
        );
        if finishes.is_empty() {
            self.text(
                rest,
                Align::Min,
                "Win to set a time",
                self.font(0.95),
                QUIET,
            );
        }
        for (place, finish) in (1..).zip(finishes) {
            let line = take_top(&mut rest, 1.5 * unit);
            self.text(
                line,
                Align::Min,
                &format!("{place}.   {}", clock(finish.ticks)),
                self.font(1.0),
                CREAM,
            );
            self.text(
                line,
                Align::Max,
                &format!("{} Ess", finish.ess),
                self.font(0.9),
                QUIET,
            );
        }
    }
}
