//! The tabs of Settings. The first is the game's own menu. The others take their input before the game sees it, so
//! that no script or hash knows of them.

use dungeon_content::language::Saying;
use dungeon_content::{Control, Direction};
use dungeon_sim::{Action, Game, Input, Mode};
use egui::{Align, Id, Rect, Stroke, vec2};

use super::Presentation;
use super::canvas::{Canvas, take_left, take_top};
use crate::Profile;
use crate::input::Controls;
use crate::profile::Scale;

/// The height of the tabs, in units.
pub(super) const TABS: f32 = 2.6;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    General,
    Pace,
    Controls,
}

impl Tab {
    const ALL: [(Self, Saying); 3] = [
        (Self::General, Saying::General),
        (Self::Pace, Saying::Pace),
        (Self::Controls, Saying::Controls),
    ];
}

#[derive(Clone, Copy)]
enum Row {
    Language,
    Scale(Scale),
    Bind(Action),
    Reset,
    Back,
}

impl Row {
    fn label(self) -> Saying {
        match self {
            Self::Language => Saying::Language,
            Self::Scale(scale) => scale.label(),
            Self::Bind(Action::Move(Direction::Up)) => Saying::Up,
            Self::Bind(Action::Move(Direction::Down)) => Saying::Down,
            Self::Bind(Action::Move(Direction::Left)) => Saying::Left,
            Self::Bind(Action::Move(Direction::Right)) => Saying::Right,
            Self::Bind(Action::Confirm) => Saying::Confirm,
            Self::Bind(Action::Cancel) => Saying::Cancel,
            Self::Bind(Action::Party) => Saying::Party,
            Self::Bind(Action::Pause) => Saying::Pause,
            Self::Bind(Action::Field1) => Saying::FirstAbility,
            Self::Bind(Action::Field2) => Saying::SecondAbility,
            Self::Reset => Saying::GamesOwnControls,
            Self::Back => Saying::Back,
        }
    }
}

#[derive(Default)]
pub(crate) struct Options {
    tab: Tab,
    cursor: usize,
}

impl Options {
    /// None for the first tab.
    fn rows(&self, game: &Game, presentation: &Presentation) -> Vec<Row> {
        let is_of_use = |row: &Row| match row {
            Row::Bind(Action::Field1 | Action::Field2) => game.is_real_time(),
            Row::Language => presentation.languages.len() > 1,
            _ => true,
        };
        let mut rows: Vec<_> = match self.tab {
            Tab::General => return Vec::new(),
            Tab::Pace => [Row::Language]
                .into_iter()
                .chain(Scale::ALL.map(Row::Scale))
                .collect(),
            Tab::Controls => Action::ALL
                .map(Row::Bind)
                .into_iter()
                .chain([Row::Reset])
                .collect(),
        };
        rows.retain(is_of_use);
        rows.push(Row::Back);
        rows
    }

    pub(super) fn has_own_rows(&self) -> bool {
        self.tab != Tab::General
    }

    /// Carries out the inputs that are for these tabs, and leaves the rest.
    pub(crate) fn take_inputs(
        &mut self,
        game: &Game,
        presentation: &Presentation,
        inputs: &mut Vec<Input>,
        controls: &mut Controls,
        profile: &mut Profile,
    ) {
        if game.mode() != Mode::Settings {
            (*self, controls.listening, controls.heard) = Default::default();
            return;
        }
        let before = profile.settings.clone();
        if let Some((control, name)) = controls.heard.take()
            && let Some(action) = controls.listening.take()
            // Esc gives up, except where it is what people would choose.
            && (control != Control::Key || name != "Escape" || matches!(action, Action::Cancel | Action::Pause))
        {
            profile
                .settings
                .bindings
                .bind(&controls.aliases, action, control, &name);
        }
        *inputs = (inputs.drain(..))
            .filter_map(|input| self.take(input, game, presentation, controls, profile))
            .collect();
        if profile.settings != before {
            controls.read_aliases(game.content(), &profile.settings.bindings);
            profile.keep_settings();
        }
    }

    /// Gives what the game should get in its place.
    fn take(
        &mut self,
        input: Input,
        game: &Game,
        presentation: &Presentation,
        controls: &mut Controls,
        profile: &mut Profile,
    ) -> Option<Input> {
        let rows = self.rows(game, presentation);
        let turn =
            |by: i32| (self.cursor as i32 + by).rem_euclid(rows.len().max(1) as i32) as usize;
        let by = match input {
            Input::Release(_) => return Some(input),
            // A click gives up the wait for a key.
            Input::Press(_) | Input::Choose(_) if controls.listening.take().is_some() => {
                return None;
            }
            Input::Press(Action::Party) => {
                self.show(Tab::ALL[(self.tab as usize + 1) % Tab::ALL.len()].0);
                return None;
            }
            _ if rows.is_empty() => return Some(input),
            Input::Press(Action::Cancel) => return Some(input),
            Input::Press(Action::Move(direction)) => {
                self.cursor = turn(direction.offset().y);
                Some(direction.offset().x)
            }
            Input::Point(index) if controls.listening.is_none() => {
                self.cursor = index;
                return None;
            }
            Input::Choose(index) => {
                self.cursor = index;
                None
            }
            Input::Press(Action::Confirm) => None,
            _ => return None,
        };
        match (rows.get(self.cursor)?, by) {
            (Row::Scale(scale), _) => profile.settings.turn(*scale, by.unwrap_or(1)),
            (Row::Language, Some(0)) => {}
            (Row::Language, _) => {
                let all = &presentation.languages;
                let now = all
                    .iter()
                    .position(|own| own == profile.language_among(all));
                let next = (now.unwrap_or(0) as i32 + by.unwrap_or(1)).rem_euclid(all.len() as i32);
                profile.settings.language = Some(all[next as usize].to_string());
            }
            (_, Some(_)) => {}
            (Row::Bind(action), None) => controls.listen_for(*action),
            (Row::Reset, None) => profile.settings.bindings = Default::default(),
            (Row::Back, None) => return Some(Input::Press(Action::Cancel)),
        }
        None
    }

    fn show(&mut self, tab: Tab) {
        *self = Self { tab, cursor: 0 };
    }

    pub(super) fn tabs_ui(&mut self, canvas: &mut Canvas<'_>, rect: Rect) {
        let unit = canvas.unit;
        let mut line = rect.with_max_y(rect.bottom() - 0.6 * unit);
        canvas.painter.hline(
            line.x_range(),
            line.bottom(),
            Stroke::new(1.0, canvas.look.edge),
        );
        let mut tabs = Tab::ALL;
        if canvas.words.is_right_to_left() {
            tabs.reverse();
        }
        for (tab, name) in tabs {
            let place = take_left(&mut line, rect.width() / Tab::ALL.len() as f32);
            let has_languages = canvas.presentation.languages.len() > 1;
            let name = match tab {
                Tab::Pace if has_languages => canvas.word(Saying::LanguageAndPace),
                _ => canvas.word(name),
            };
            let response = canvas.control(place, Id::unique(("tab", name)), name);
            let color = match (tab == self.tab, response.hovered()) {
                (true, _) => canvas.look.accent,
                (false, true) => canvas.look.text,
                (false, false) => canvas.look.quiet,
            };
            canvas.text(place, Align::Center, name, canvas.bold(0.95), color);
            if tab == self.tab {
                canvas.painter.hline(
                    place.x_range(),
                    place.bottom(),
                    Stroke::new(unit / 8.0, canvas.look.accent),
                );
            }
            if response.clicked() {
                canvas.controls.listening = None;
                self.show(tab);
            }
        }
    }

    /// The rows share `rect`, and are `height` units high where there is room for that.
    pub(super) fn rows_ui(&self, canvas: &mut Canvas<'_>, mut rect: Rect, height: f32) {
        let rows = self.rows(canvas.game, canvas.presentation);
        let height = (height * canvas.unit).min(rect.height() / rows.len() as f32);
        for (index, row) in rows.into_iter().enumerate() {
            let (place, label) = (take_top(&mut rect, height), canvas.word(row.label()));
            if index == self.cursor {
                canvas.mark(place, true);
            }
            canvas.offer_row(
                place,
                Id::unique(("option", index)),
                label,
                index,
                self.cursor,
            );
            canvas.in_reading_order(place, |canvas| {
                let mut rest = place.shrink2(vec2(canvas.unit / 2.0, 0.0));
                rest.max.x = row.value_ui(canvas, rest, index).left();
                canvas.text(rest, Align::Min, label, canvas.font(1.0), canvas.look.text);
            });
        }
    }
}

impl Row {
    /// Gives the room that it has taken, at the end of `rect`.
    fn value_ui(self, canvas: &mut Canvas<'_>, rect: Rect, index: usize) -> Rect {
        let (label, look) = (canvas.word(self.label()), canvas.look);
        let settings = &canvas.profile.settings;
        match self {
            Self::Language => {
                canvas.stepper(rect, label, &canvas.presentation.language.own_name(), index)
            }
            Self::Scale(scale) => {
                canvas.stepper(rect, label, canvas.word(settings.step_name(scale)), index)
            }
            Self::Bind(action) if canvas.controls.listening == Some(action) => canvas.label(
                rect,
                Align::Max,
                canvas.word(Saying::PressAKey),
                0.9,
                look.accent,
            ),
            Self::Bind(action) => {
                let taken = rect.with_min_x(rect.right() - 0.56 * rect.width());
                let (key, button) = taken.split_left_right_at_fraction(0.5);
                let names = canvas.controls.names(action, settings.button_labels);
                for (name, (place, color)) in names
                    .into_iter()
                    .zip([(key, look.accent), (button, look.quiet)])
                {
                    let name = canvas.words.text(name.unwrap_or("–"));
                    canvas.text(place, Align::Max, name, canvas.font(0.9), color);
                }
                taken
            }
            Self::Reset | Self::Back => rect.with_min_x(rect.right()),
        }
    }
}
