//! The tabs of Settings. The first is the game's own menu. The others take their input before the game sees it, so
//! that no script or hash knows of them.

use dungeon_content::{Control, Direction};
use dungeon_sim::{Action, Game, Input, Mode};
use egui::{Align, Id, Rect, Stroke, vec2};

use super::canvas::{AMBER, CREAM, Canvas, QUIET, RIM, take_left, take_top};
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
    const ALL: [(Self, &str); 3] = [
        (Self::General, "General"),
        (Self::Pace, "Text and speed"),
        (Self::Controls, "Controls"),
    ];
}

#[derive(Clone, Copy)]
enum Row {
    Scale(Scale),
    Bind(Action),
    Reset,
    Back,
}

impl Row {
    fn label(self) -> &'static str {
        match self {
            Self::Scale(scale) => scale.label(),
            Self::Bind(Action::Move(Direction::Up)) => "Up",
            Self::Bind(Action::Move(Direction::Down)) => "Down",
            Self::Bind(Action::Move(Direction::Left)) => "Left",
            Self::Bind(Action::Move(Direction::Right)) => "Right",
            Self::Bind(Action::Confirm) => "Confirm",
            Self::Bind(Action::Cancel) => "Cancel",
            Self::Bind(Action::Party) => "Party",
            Self::Bind(Action::Pause) => "Pause",
            Self::Bind(Action::Field1) => "First ability",
            Self::Bind(Action::Field2) => "Second ability",
            Self::Reset => "Use the game's own",
            Self::Back => "Back",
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
    fn rows(&self, game: &Game) -> Vec<Row> {
        let is_of_use = |row: &Row| match row {
            Row::Bind(Action::Field1 | Action::Field2) => game.is_real_time(),
            _ => true,
        };
        let mut rows = match self.tab {
            Tab::General => return Vec::new(),
            Tab::Pace => Scale::ALL.map(Row::Scale).to_vec(),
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
            .filter_map(|input| self.take(input, game, controls, profile))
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
        controls: &mut Controls,
        profile: &mut Profile,
    ) -> Option<Input> {
        let rows = self.rows(game);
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
        canvas
            .painter
            .hline(line.x_range(), line.bottom(), Stroke::new(1.0, RIM));
        for (tab, name) in Tab::ALL {
            let place = take_left(&mut line, rect.width() / Tab::ALL.len() as f32);
            let response = canvas.control(place, Id::unique(("tab", name)), name);
            let color = match (tab == self.tab, response.hovered()) {
                (true, _) => AMBER,
                (false, true) => CREAM,
                (false, false) => QUIET,
            };
            canvas.text(place, Align::Center, name, canvas.bold(0.95), color);
            if tab == self.tab {
                canvas.painter.hline(
                    place.x_range(),
                    place.bottom(),
                    Stroke::new(unit / 8.0, AMBER),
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
        let (rows, unit, settings) = (
            self.rows(canvas.game),
            canvas.unit,
            &canvas.profile.settings,
        );
        let height = (height * unit).min(rect.height() / rows.len() as f32);
        for (index, row) in rows.into_iter().enumerate() {
            let place = take_top(&mut rect, height);
            if index == self.cursor {
                canvas.mark(place, true);
            }
            canvas.offer_row(
                place,
                Id::unique(("option", index)),
                row.label(),
                index,
                self.cursor,
            );
            let mut rest = place.shrink2(vec2(unit / 2.0, 0.0));
            canvas.text(rest, Align::Min, row.label(), canvas.font(1.0), CREAM);
            match row {
                Row::Scale(scale) => {
                    canvas.stepper(rest, row.label(), settings.step_name(scale), index)
                }
                Row::Bind(action) if canvas.controls.listening == Some(action) => {
                    canvas.label(rest, Align::Max, "Press a key or a button", 0.9, AMBER);
                }
                Row::Bind(action) => {
                    let width = 0.28 * rest.width();
                    rest.min.x = rest.right() - 2.0 * width;
                    let names = canvas.controls.names(action, settings.button_labels);
                    for (name, color) in names.into_iter().zip([AMBER, QUIET]) {
                        canvas.text(
                            take_left(&mut rest, width),
                            Align::Max,
                            name.unwrap_or("–"),
                            canvas.font(0.9),
                            color,
                        );
                    }
                }
                Row::Reset | Row::Back => {}
            }
        }
    }
}
