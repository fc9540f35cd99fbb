//! The puzzle as a lock: a rule opens it, waits, and goes on by how it ended.

use std::sync::Arc;

use dungeon_content::Position;
use dungeon_content::conditions::puzzle::{CHARGES, MOST_CHARGES};
use dungeon_content::language::Saying;
use dungeon_content::rules::{Block, field};

use super::operands::Operands;
use super::scene::{Speech, Wait};
use crate::puzzle::{Puzzle, PuzzleEvent};
use crate::{Action, Event, Game, Screen};

impl Game {
    /// The one that is open, also while the game is paused.
    #[doc(hidden)]
    pub fn puzzle(&self) -> Option<&Puzzle> {
        match &self.state.story.wait {
            Some(Wait::Puzzle(puzzle, _)) => Some(puzzle),
            _ => None,
        }
    }

    pub(super) fn open_puzzle(&mut self, operands: Operands<'_>) -> Result<(), String> {
        if self.state.battle.is_some() {
            return Err("the party is in a battle".to_owned());
        }
        let conditions = self.content().conditions();
        let charges = match operands.block.expression(&field::CHARGES) {
            Some(_) => operands.whole(self, &field::CHARGES)?,
            None => conditions.get(&CHARGES),
        };
        if !(1..=MOST_CHARGES).contains(&charges) {
            return Err(format!(
                "Charges is {charges}, and must be from 1 to {MOST_CHARGES}"
            ));
        }
        // It draws no number, so the dice of later fights do not depend on how often it was tried. Nor does it go by
        // any name, so a recorded run outlasts a rename.
        let seed = Position::new(self.state.rolls as i32, charges).scrambled(self.state.seed);
        let seed = self.position().scrambled(seed);
        let puzzle = Puzzle::new(conditions, charges, seed);
        self.state.story.is_skipping = false;
        self.hold(Wait::Puzzle(Box::new(puzzle), operands.block.clone()));
        self.state.controls.held.clear();
        self.events.push(Event::Puzzle(PuzzleEvent::Opened));
        Ok(())
    }

    pub(crate) fn press_in_puzzle(&mut self, action: Action) {
        self.change_puzzle(|puzzle, events| puzzle.press(action, events));
    }

    pub(crate) fn advance_puzzle(&mut self) {
        self.change_puzzle(Puzzle::tick);
    }

    /// The rule goes on in the tick of the win, so the harvest waits for no animation.
    fn change_puzzle(&mut self, change: impl FnOnce(&mut Puzzle, &mut Vec<PuzzleEvent>)) {
        let Some(Wait::Puzzle(puzzle, _)) = &mut self.state.story.wait else {
            return;
        };
        let mut events = Vec::new();
        change(puzzle, &mut events);
        if puzzle.is_won() {
            events.push(PuzzleEvent::Won(Arc::new(Puzzle::clone(puzzle))));
            self.close_puzzle(true);
        }
        self.events.extend(events.into_iter().map(Event::Puzzle));
    }

    pub(crate) fn give_up_puzzle(&mut self) {
        self.state.pages.clear();
        self.events.push(Event::Puzzle(PuzzleEvent::GivenUp));
        self.close_puzzle(false);
    }

    fn close_puzzle(&mut self, is_won: bool) {
        let story = &mut self.state.story;
        let Some(Wait::Puzzle(_, block)) = story.wait.take() else {
            return;
        };
        story.steps = 0;
        story.note_answer();
        story.enter(block.list(if is_won { &field::DO } else { &field::ELSE }));
        if is_won {
            story.begin_harvest();
        }
    }

    /// The solver's model does not play it. There it is a question, whose first answer is a win.
    pub(crate) fn ask_how_puzzle_ends(&mut self) {
        let Some(Wait::Puzzle(_, block)) = self.state.story.wait.take() else {
            return;
        };
        let answer = |text: &str, list| -> (String, Arc<[Block]>) {
            (
                text.to_owned(),
                block.list(list).cloned().unwrap_or_default(),
            )
        };
        let answers = vec![
            answer("Win the puzzle", &field::DO),
            answer(Saying::GiveUp.english(), &field::ELSE),
        ];
        let speech = Speech {
            speaker: String::new(),
            text: String::new(),
            portrait: Default::default(),
            picture: None,
        };
        self.state.story.is_skipping = false;
        self.state.story.wait = Some(Wait::Answer(speech, answers));
        self.open_page(Screen::Question);
    }
}
