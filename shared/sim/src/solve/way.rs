//! A way through a game that is planned again as it goes: after a roll that went otherwise, and after training for a
//! fight that was lost.

use super::budget::Budget;
use super::deed::Turn;
use super::judge::FIRST_TURN;
use super::model::Model;
use super::pilot::Pilot;
use super::route::{Route, Setback, every_turn};
use super::search::{Goal, Search};
use super::training::Errand;
use crate::Mode;

/// How often it plans, and how many of those times may follow training.
const MOST_PLANS: usize = 300;
const MOST_ROUNDS: usize = 60;
/// How often it goes back to a fight that it has lost, where the game goes on after that.
const MOST_REMATCHES: usize = 10;
/// The moves that one plan may take to find.
const MOVES_A_PLAN: u64 = 32 * FIRST_TURN;

/// One part of a way. Each has the index of the model that it was planned in.
pub(super) enum Leg {
    Plan { model: usize, turns: Vec<Turn> },
    Errand { model: usize, errand: Errand },
}

pub(super) struct Way {
    /// It is where the legs so far have left it.
    pub(super) pilot: Pilot,
    pub(super) legs: Vec<Leg>,
    pub(super) models: Vec<Model>,
}

impl Way {
    pub(super) fn new(pilot: Pilot) -> Self {
        Self {
            pilot,
            legs: Vec::new(),
            models: Vec::new(),
        }
    }

    /// Adds one of the game as it is now, and gives its index.
    pub(super) fn add_model(&mut self) -> usize {
        self.models
            .push(Model::new(&self.pilot.game, self.pilot.study.clone()));
        self.models.len() - 1
    }

    /// Goes on to a win. If a fight cannot be won, the last leg is the plan that leads into it, and the pilot has lost it.
    pub(super) fn find(&mut self, trains: bool, budget: &mut Budget<'_>) -> Result<(), Setback> {
        let mut rounds = 0..if trains { MOST_ROUNDS } else { 0 };
        for _ in 0..MOST_PLANS {
            if self.pilot.game.mode() == Mode::Won {
                return Ok(());
            }
            let index = self.add_model();
            let model = &mut self.models[index];
            let mut search = Search::new(model, true);
            search.advance(model, budget, Goal::Win, MOVES_A_PLAN);
            let plan = search
                .way_to_win()
                .ok_or_else(|| Setback::new("no way on was found"))?;
            let mut turns = every_turn(model, &plan);
            let mut trial = self.pilot.clone();
            let played = Route::new(&mut trial, model).follow(&turns, true, budget);
            match played {
                Err(setback) if setback.is_by_chance => {
                    let rest = turns[setback.turn..].to_vec();
                    turns.truncate(setback.turn + 1);
                    self.pilot = trial;
                    self.legs.push(Leg::Plan {
                        model: index,
                        turns,
                    });
                    self.try_again(index, rest, budget);
                }
                Err(setback)
                    if !setback.victors.is_empty()
                        && rounds.next().is_some()
                        && self.prepare(index, &turns[..setback.turn], budget) => {}
                _ => {
                    self.pilot = trial;
                    self.legs.push(Leg::Plan {
                        model: index,
                        turns,
                    });
                    played?;
                    let has_won = self.pilot.game.mode() == Mode::Won;
                    return has_won
                        .then_some(())
                        .ok_or_else(|| Setback::new("it did not end as planned"));
                }
            }
        }
        Err(Setback::new("chance never went the right way"))
    }

    /// Goes on with a plan whose first turn has had bad luck, for as long as that throws the dice again. It saves
    /// planning once for each throw.
    fn try_again(&mut self, model: usize, turns: Vec<Turn>, budget: &mut Budget<'_>) {
        for _ in 0..MOST_PLANS {
            let mut trial = self.pilot.clone();
            let played =
                Route::new(&mut trial, &mut self.models[model]).follow(&turns, true, budget);
            let has_thrown = trial.game.state.rolls > self.pilot.game.state.rolls;
            match played {
                Ok(()) if trial.game.mode() == Mode::Won => {
                    self.pilot = trial;
                    return self.legs.push(Leg::Plan { model, turns });
                }
                Err(setback) if setback.is_by_chance && setback.turn == 0 && has_thrown => {
                    self.pilot = trial
                }
                _ => return,
            }
        }
    }

    /// Plays these turns, and trains there. If that does not help, nothing has changed.
    fn prepare(&mut self, model: usize, turns: &[Turn], budget: &mut Budget<'_>) -> bool {
        let (pilot, legs) = (self.pilot.clone(), self.legs.len());
        let played =
            Route::new(&mut self.pilot, &mut self.models[model]).follow(turns, true, budget);
        self.legs.push(Leg::Plan {
            model,
            turns: turns.to_vec(),
        });
        let has_helped = played.is_ok()
            && self.pilot.game.state.has_begun
            && self.pilot.game.mode() == Mode::World
            && self.train(budget);
        if !has_helped {
            self.pilot = pilot;
            self.legs.truncate(legs);
        }
        has_helped
    }

    /// Plays the same way with another pilot. Where its luck differs, it plans the rest for itself, with no more training.
    pub(super) fn repeat(
        &mut self,
        mut pilot: Pilot,
        budget: &mut Budget<'_>,
    ) -> (Pilot, Result<(), Setback>) {
        let mut has_strayed = false;
        for leg in &self.legs {
            let before = pilot.clone();
            let played = match leg {
                Leg::Plan { .. } if has_strayed => continue,
                Leg::Plan { model, turns } => {
                    Route::new(&mut pilot, &mut self.models[*model]).follow(turns, true, budget)
                }
                Leg::Errand { model, errand } => {
                    Route::new(&mut pilot, &mut self.models[*model]).run_errand(errand)
                }
            };
            match played {
                Ok(()) => {}
                Err(setback)
                    if !setback.victors.is_empty() && pilot.game.mode() != Mode::World
                        || pilot.game.mode() == Mode::Lost =>
                {
                    return (pilot, Err(setback));
                }
                Err(setback) if setback.victors.is_empty() && matches!(leg, Leg::Errand { .. }) => {
                    pilot = before
                }
                Err(_) => has_strayed = true,
            }
        }
        let mut rest = Self::new(pilot);
        let mut played = rest.find(false, budget);
        for _ in 0..MOST_REMATCHES {
            let has_lost = played
                .as_ref()
                .is_err_and(|setback| !setback.victors.is_empty());
            if !has_lost || rest.pilot.game.mode() != Mode::World {
                break;
            }
            played = rest.find(false, budget);
        }
        (rest.pilot, played)
    }
}
