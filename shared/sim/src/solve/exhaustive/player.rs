//! Giving a game one input at a time, and writing that down as a script.

use dungeon_content::Position;

use crate::puzzle::Autoplay;
use crate::script::Lines;
use crate::timeline::{EntryKind, describe};
use crate::{Action, Event, Game, Input, Mode, RowId};

/// The ticks and lines that may pass with no choice for the player.
const LONGEST_WAIT: usize = 100_000;

/// A state lies within a tick, where inputs arrive. Several may arrive in one, so a panel takes no time.
#[derive(Clone, Copy)]
pub(super) enum Move {
    Wait,
    /// These two end the tick.
    Tap(Action),
    Click(Position),
    Press(Action),
    Choose(usize),
    /// These two end the open puzzle.
    SolvePuzzle,
    GiveUp,
}

/// Plays moves, and writes them down if it has lines.
pub(super) struct Player<'a> {
    pub(super) game: Game,
    lines: Option<&'a mut Lines>,
    /// The inputs of this tick so far.
    pub(super) inputs: Vec<Input>,
    pub(super) has_fault: bool,
    /// The last thing of note.
    pub(super) news: Option<String>,
}

impl<'a> Player<'a> {
    pub(super) fn new(game: Game, lines: Option<&'a mut Lines>) -> Self {
        Self {
            game,
            lines,
            inputs: Vec::new(),
            has_fault: false,
            news: None,
        }
    }

    fn feed(&mut self, input: Input) {
        self.game.feed(input);
        if self.lines.is_some() {
            self.inputs.push(input);
        }
    }

    fn take_events(&mut self) {
        self.has_fault |= self
            .game
            .events
            .iter()
            .any(|event| matches!(event, Event::RuleStopped(_)));
        for event in std::mem::take(&mut self.game.events)
            .iter()
            .filter(|_| self.lines.is_some())
        {
            let is_news = |(kind, _): &(EntryKind, String)| {
                *kind != EntryKind::Detail
                    || matches!(
                        event,
                        Event::KeyTurned { .. } | Event::Closed(_) | Event::Traded(_)
                    )
            };
            let news = if let Event::RuleFired(rule, _) = event {
                Some(format!("{rule} runs"))
            } else {
                describe(&self.game, event)
                    .filter(is_news)
                    .map(|(_, text)| text)
            };
            self.news = news.or(self.news.take());
        }
    }

    pub(super) fn write_tick(&mut self) {
        let Some(lines) = &mut self.lines else { return };
        if let [Input::Press(action)] | [Input::Press(action), Input::Release(_)] = self.inputs[..]
        {
            self.inputs.clear();
            return lines.push(format!("press {}", action.name()));
        }
        for input in self.inputs.drain(..) {
            lines.push(match input {
                Input::Press(action) => format!("hold {}", action.name()),
                Input::Release(action) => format!("release {}", action.name()),
                Input::Visit(at) => format!("click {} {}", at.x, at.y),
                Input::WalkTo(at) => format!("follow {} {}", at.x, at.y),
                Input::Point(row) => format!("point {}", row + 1),
                Input::Choose(row) => format!("point {}\nhold confirm", row + 1),
            });
        }
        lines.count("wait".to_owned());
    }

    fn next_tick(&mut self) {
        self.game.finish_tick();
        self.take_events();
        self.write_tick();
        self.game.start_tick();
    }

    /// Goes on until the player has a choice. Says whether that came.
    pub(super) fn settle(&mut self) -> bool {
        for _ in 0..LONGEST_WAIT {
            let has_menu = !self.game.state.pages.is_empty();
            match self.game.mode() {
                Mode::Dialogue if !has_menu => self.feed(Input::Press(Action::Confirm)),
                Mode::Battle if !has_menu => {
                    self.feed(Input::Press(Action::Confirm));
                    self.next_tick();
                }
                Mode::Cutscene => self.next_tick(),
                _ => {
                    self.take_events();
                    return true;
                }
            }
        }
        false
    }

    /// Does what the step `solve-puzzle` does, and says whether that won.
    fn solve_puzzle(&mut self) -> bool {
        self.next_tick();
        if let Some(lines) = &mut self.lines {
            lines.push("solve-puzzle".to_owned());
        }
        let mut autoplay = Autoplay::default();
        for _ in 0..LONGEST_WAIT {
            if let Some(action) = self.game.puzzle().and_then(|puzzle| autoplay.next(puzzle)) {
                self.game.feed(Input::Press(action));
            }
            self.game.finish_tick();
            let is_won = self.game.events.iter().any(Event::is_puzzle_won);
            self.take_events();
            self.game.start_tick();
            if is_won {
                return true;
            }
        }
        false
    }

    pub(super) fn play(&mut self, input: Move) -> bool {
        match input {
            Move::Wait => {}
            Move::Tap(action) => {
                self.feed(Input::Press(action));
                self.feed(Input::Release(action));
            }
            Move::Click(at) => self.feed(Input::Visit(at)),
            Move::Press(action) => self.feed(Input::Press(action)),
            Move::Choose(row) => self.feed(Input::Choose(row)),
            Move::SolvePuzzle => return self.solve_puzzle() && self.settle(),
            Move::GiveUp => {
                self.feed(Input::Press(Action::Pause));
                let rows = self.game.menu().map(|menu| menu.rows).unwrap_or_default();
                if let Some(row) = rows.iter().position(|row| row.id == RowId::GiveUp) {
                    self.feed(Input::Choose(row));
                }
            }
        }
        if matches!(input, Move::Wait | Move::Tap(_) | Move::Click(_)) {
            self.next_tick();
        }
        self.settle()
    }
}
