//! The title, how to play, pause, settings, win and lose cards.

use dungeon_content::Direction;
use dungeon_sim::{Action, Menu, Screen, clock};
use egui::emath::easing;
use egui::{Align, vec2};

use super::canvas::{AMBER, CORAL, CREAM, Canvas, QUIET, take_left, take_top};
use super::options::{Options, TABS};

const ROW: f32 = 1.9;
const LINE: f32 = 1.7;
/// How many rows Settings has room for at their full height.
const SETTINGS_ROWS: f32 = 9.5;

impl Canvas<'_> {
    /// `entrance` runs from 0 to 1, and the rows fade up one after another within it.
    pub(super) fn card(&mut self, menu: &Menu, options: &mut Options, entrance: f32) {
        let unit = self.unit;
        let title = self.game.content().title();
        let time = clock(self.game.ticks_played());
        let (heading, note, color) = match menu.screen {
            Screen::Title => (title.as_str(), String::new(), AMBER),
            Screen::Help => ("How to play", String::new(), AMBER),
            Screen::Settings => ("Settings", String::new(), AMBER),
            Screen::Won => ("Victory!", format!("{title} won in {time}"), AMBER),
            Screen::Lost => ("Defeated", "The whole party has fallen".to_owned(), CORAL),
            _ => (
                "Paused",
                format!("{}  ·  {time}", self.game.place_name()),
                AMBER,
            ),
        };
        let lessons = if menu.screen == Screen::Help {
            self.lessons()
        } else {
            Vec::new()
        };
        let head = if menu.screen == Screen::Title {
            9.0
        } else {
            3.6
        };
        let note_height = if note.is_empty() { 0.0 } else { 2.0 };
        let has_tabs = menu.screen == Screen::Settings;
        // The card keeps one size on every tab, so that they stay under the pointer.
        let (width, body) = match (has_tabs, lessons.len()) {
            (true, _) => (27.0, TABS + SETTINGS_ROWS * ROW),
            (false, 0) => (21.0, menu.rows.len() as f32 * ROW),
            (false, count) => (30.0, count as f32 * LINE + menu.rows.len() as f32 * ROW),
        };
        let height = 2.0 + head + note_height + body;
        let card = self.centred(vec2(width, height)).translate(vec2(
            0.0,
            (1.0 - easing::cubic_out(entrance)) * unit * self.feel.motion(),
        ));

        self.veil(0.6 * entrance);
        self.painter.set_opacity((entrance * 2.0).min(1.0));
        self.panel(card);
        let mut rest = card.shrink(unit);
        if menu.screen == Screen::Title {
            let party = self.game.party();
            let mut line = take_top(&mut rest, 5.0 * unit);
            line.min.x = line.center().x - party.len().min(4) as f32 * 2.2 * unit;
            for member in party.iter().take(4) {
                _ = self.sprite(take_left(&mut line, 4.4 * unit), self.portrait(*member));
            }
        }
        let size = (34.0 / heading.chars().count() as f32).clamp(1.2, 2.3);
        self.text(
            take_top(&mut rest, head.min(4.0) * unit),
            Align::Center,
            heading,
            self.bold(size),
            color,
        );
        self.text(
            take_top(&mut rest, note_height * unit).translate(vec2(0.0, -unit / 2.0)),
            Align::Center,
            &note,
            self.font(1.0),
            QUIET,
        );
        for (control, lesson) in lessons {
            let mut line = take_top(&mut rest, LINE * unit);
            self.text(
                take_left(&mut line, 8.0 * unit).shrink2(vec2(unit / 2.0, 0.0)),
                Align::Max,
                &control,
                self.bold(0.9),
                AMBER,
            );
            self.text(line, Align::Min, lesson, self.font(0.95), CREAM);
        }
        if has_tabs {
            options.tabs_ui(self, take_top(&mut rest, TABS * unit));
            if options.has_own_rows() {
                options.rows_ui(self, rest, ROW);
                return self.painter.set_opacity(1.0);
            }
        }
        for index in 0..menu.rows.len() {
            self.painter.set_opacity(
                (entrance * 2.0 - index as f32 / menu.rows.len() as f32).clamp(0.0, 1.0),
            );
            self.row(take_top(&mut rest, ROW * unit), menu, index, true);
        }
        self.painter.set_opacity(1.0);
    }

    fn lessons(&self) -> Vec<(String, &'static str)> {
        let hint = |action| {
            self.controls
                .hint(action, self.profile.settings.button_labels)
                .unwrap_or("Overlay")
                .to_owned()
        };
        let mut ways = [
            Direction::Up,
            Direction::Left,
            Direction::Down,
            Direction::Right,
        ]
        .map(|direction| hint(Action::Move(direction)))
        .to_vec();
        ways.dedup();
        let fighting = match self.game.is_real_time() {
            true => [
                (
                    format!("{}  {}", hint(Action::Field1), hint(Action::Field2)),
                    "Use your abilities, or click their icons.",
                ),
                (
                    "Hearts".to_owned(),
                    "Enemies hurt by touch. Keep your distance.",
                ),
            ],
            false => [
                ("Battles".to_owned(), "Choose an action, then its target."),
                ("Ess".to_owned(), "Pays in shops, and for strong abilities."),
            ],
        };
        let basics = [
            (
                if ways == ["Up", "Left", "Down", "Right"] {
                    "Arrows".to_owned()
                } else {
                    ways.join(" ")
                },
                "Walk. Walk into a thing to open or push it.",
            ),
            ("Click or tap".to_owned(), "Walk there, or choose a row."),
            (
                hint(Action::Confirm),
                "Interact with what is ahead, or choose.",
            ),
            (
                hint(Action::Party),
                "Use, equip and share the party's things.",
            ),
            (hint(Action::Cancel), "Go back, or pause to save."),
        ];
        basics
            .into_iter()
            .chain(fighting)
            .chain([(String::new(), "")])
            .collect()
    }
}
