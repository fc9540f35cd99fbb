//! The pause, settings, win and lose cards, and the card of how to play.

use dungeon_content::language::Saying;
use dungeon_sim::{Menu, Screen, clock};
use egui::emath::easing;
use egui::{Align, Color32, Rect, Stroke, vec2};

use super::canvas::{Canvas, take_top};
use super::options::{Options, TABS};

const ROW: f32 = 1.9;
const HEAD: f32 = 3.4;
/// How many rows Settings has room for at their full height.
const SETTINGS_ROWS: f32 = 9.5;

impl Canvas<'_> {
    /// `entrance` runs from 0 to 1.
    pub(super) fn card(&mut self, menu: &Menu, options: &mut Options, entrance: f32) {
        let (game, unit, accent) = (self.game, self.unit, self.look.accent);
        let time = clock(game.ticks_played());
        let (heading, note, color) = match menu.screen {
            Screen::Help => (Saying::Help, String::new(), accent),
            Screen::Settings => (Saying::Settings, String::new(), accent),
            Screen::Won => {
                let note = self.say(Saying::WonIn, &[&game.content().title(), &time]);
                (Saying::Victory, note, accent)
            }
            Screen::Lost => (
                Saying::Defeated,
                self.say(Saying::PartyHasFallen, &[]),
                self.look.bad,
            ),
            _ => {
                let note = format!("{}  ·  {time}", self.words.text(&game.place_name()));
                (Saying::Paused, note, accent)
            }
        };
        let note_height = if note.is_empty() { 0.0 } else { 2.0 };
        let rows = menu.rows.len() as f32 * ROW;
        // Settings keeps one size on every tab, so that they stay under the pointer.
        let (width, body) = match menu.screen {
            Screen::Settings => (27.0, TABS + SETTINGS_ROWS * ROW),
            Screen::Help => (34.0, self.help_height() + rows),
            _ => (21.0, rows),
        };
        let rise = (1.0 - easing::cubic_out(entrance)) * unit * self.feel.motion();
        let card = self.centred(vec2(width, 2.0 + HEAD + note_height + body));
        let card = card.translate(vec2(0.0, rise));

        self.veil(0.6 * entrance);
        self.painter.set_opacity((entrance * 2.0).min(1.0));
        self.panel(card);
        let mut rest = card.shrink(unit);
        self.heading(take_top(&mut rest, HEAD * unit), self.word(heading), color);
        let place = take_top(&mut rest, note_height * unit).translate(vec2(0.0, -unit / 4.0));
        self.text(place, Align::Center, &note, self.font(1.0), self.look.quiet);
        if menu.screen == Screen::Help {
            self.help(take_top(&mut rest, self.help_height() * unit));
        } else if menu.screen == Screen::Settings {
            options.tabs_ui(self, take_top(&mut rest, TABS * unit));
            if options.has_own_rows() {
                options.rows_ui(self, rest, ROW);
                return self.painter.set_opacity(1.0);
            }
        }
        self.staggered_rows(rest, menu, ROW, entrance);
    }

    /// The name of a card, with a short rule below it.
    pub(super) fn heading(&self, rect: Rect, text: &str, color: Color32) {
        let room = rect.with_max_y(rect.bottom() - 0.6 * self.unit);
        self.text(room, Align::Center, text, self.bold(1.9), color);
        let span = egui::Rangef::point(rect.center().x).expand(2.0 * self.unit);
        let stroke = Stroke::new((self.unit / 12.0).max(1.0), self.look.edge);
        self.painter.hline(span, room.bottom(), stroke);
    }

    /// The rows fade up one after another, as `entrance` runs from 0 to 1.
    pub(super) fn staggered_rows(
        &mut self,
        mut rect: Rect,
        menu: &Menu,
        height: f32,
        entrance: f32,
    ) {
        let count = menu.rows.len() as f32;
        let height = (height * self.unit).min(rect.height() / count);
        for index in 0..menu.rows.len() {
            let opacity = entrance * 2.0 - index as f32 / count;
            self.painter.set_opacity(opacity.clamp(0.0, 1.0));
            self.row(take_top(&mut rect, height), menu, index, true);
        }
        self.painter.set_opacity(1.0);
    }
}
