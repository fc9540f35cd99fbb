//! Gathering the evidence for a verdict, from the cheapest source that has it.

use std::sync::Arc;

use dungeon_content::{decode_text, same_name};

use super::budget::Budget;
use super::exhaustive::Exhaustive;
use super::explorer::Explorer;
use super::generous::Analysis;
use super::model::Model;
use super::pilot::Pilot;
use super::route::{self, Setback};
use super::search::{Goal, Search};
use super::study::Study;
use super::way::Way;
use super::{ASSUMES, ASSUMES_WITH_PUZZLES, Culprit, Solution, SolveOptions, Verdict, explain};
use crate::script::Lines;
use crate::{Game, Mode, Script};

/// The moves that each search has before the next gets its turn. It doubles with each round.
pub(super) const FIRST_TURN: u64 = 10_000;
/// How many fights that were lost it plans its way round.
const MOST_AVOIDED: usize = 6;
/// The seeds that a way is played on, if a fight is lost on the first.
const SEEDS: u64 = 4;
/// The same, if a roll matters.
pub(super) const SEEDS_FOR_ROLLS: u64 = 32;
/// The moves that it may take to show that one state is lost.
pub(super) const MOVES_A_PROOF: u64 = 60_000;

pub(super) struct Judge<'a, 'b> {
    /// The game, with any panel that takes no part in play closed.
    pub(super) start: Game,
    /// The steps that closed it.
    opening: Lines,
    pub(super) budget: &'a mut Budget<'b>,
    pub(super) solution: Solution,
    pub(super) is_at_the_start: bool,
}

/// The searches, which go on from the verdict to the dead ends.
pub(super) struct Searches {
    pub(super) model: Model,
    pub(super) deeds: Search,
    /// A game that is too large for it has none.
    pub(super) exhaustive: Option<Exhaustive>,
}

impl Searches {
    fn new(game: &Game) -> Self {
        let study = Arc::new(Study::new(game));
        let model = Model::new(game, study.clone());
        Self {
            deeds: Search::new(&model, true),
            exhaustive: Exhaustive::new(game, study),
            model,
        }
    }

    /// Whether the search over deeds has shown that there is no way at all.
    fn finds_no_way(&self) -> bool {
        !self.model.study.can_be_won
            || self.deeds.is_complete()
                && !self.deeds.has_win()
                && self.model.doubts().is_empty()
                && self.model.untried().is_empty()
    }
}

impl<'a, 'b> Judge<'a, 'b> {
    pub(super) fn new(game: &Game, budget: &'a mut Budget<'b>) -> Self {
        let mut pilot = Pilot::new(game, Arc::default());
        pilot.take_the_controls();
        let solution = Solution {
            assumes: if game.content().has_puzzle() {
                ASSUMES_WITH_PUZZLES
            } else {
                ASSUMES
            },
            ..Solution::default()
        };
        Self {
            start: Game {
                fights: None,
                ..pilot.game
            },
            opening: pilot.lines,
            budget,
            solution,
            is_at_the_start: false,
        }
    }

    pub(super) fn at_the_start(mut self, options: SolveOptions) -> Solution {
        self.is_at_the_start = true;
        self.under_way(options)
    }

    pub(super) fn under_way(mut self, options: SolveOptions) -> Solution {
        if self.start.mode() == Mode::Won {
            return Solution {
                verdict: Verdict::Winnable,
                script: Some("expect won\n".to_owned()),
                dead_ends_complete: true,
                ..self.solution
            };
        } else if self.start.mode() == Mode::Lost {
            self.solution
                .obstacles
                .push(Culprit::general("The game is over".to_owned()));
            return Solution {
                verdict: Verdict::Unwinnable,
                dead_ends_complete: true,
                ..self.solution
            };
        }
        let start = self.start.clone();
        let mut analysis = Analysis::of(&start);
        self.solution.unreachable = analysis.unreachable();
        self.solution.outline = analysis.outline();
        let mut searches = Searches::new(&start);
        self.solution.verdict = if analysis.has_hope() {
            self.find_verdict(&mut searches, options)
        } else {
            Verdict::Unwinnable
        };
        self.budget.announce(self.solution.verdict);
        match self.solution.verdict {
            Verdict::Winnable if options.seeks_dead_ends => self.find_dead_ends(&mut searches),
            Verdict::Winnable => {}
            Verdict::Unwinnable => {
                self.solution.dead_ends_complete = true;
                let is_searched = searches.deeds.is_complete() && searches.finds_no_way();
                explain::explain(
                    &mut searches.model,
                    (!is_searched).then_some(&analysis),
                    &mut self.solution,
                );
                self.solution.reasons.clear();
            }
            Verdict::Unknown => self.say_why_not_settled(&searches),
        }
        self.solution.states += searches.deeds.state_count()
            + searches
                .exhaustive
                .as_ref()
                .map_or(0, Exhaustive::state_count);
        self.solution.moves = self.budget.spent();
        self.solution
    }

    /// Whether it is known that the game can no longer be won.
    pub(super) fn finds_it_lost(self) -> bool {
        if matches!(self.start.mode(), Mode::Won | Mode::Lost) {
            return self.start.mode() == Mode::Lost;
        } else if !Analysis::may_win(&self.start) {
            return true;
        }
        let mut searches = Searches::new(&self.start);
        searches
            .deeds
            .advance(&mut searches.model, self.budget, Goal::Win, MOVES_A_PROOF);
        if searches.finds_no_way() || searches.deeds.has_win() && searches.model.doubts().is_empty()
        {
            return searches.finds_no_way();
        }
        searches.exhaustive.is_some_and(|mut exhaustive| {
            exhaustive.advance(self.budget, Goal::Win, MOVES_A_PROOF);
            exhaustive.finds_no_way()
        })
    }

    pub(super) fn say_why_not_settled(&mut self, searches: &Searches) {
        let reasons = &mut self.solution.reasons;
        reasons.extend(searches.model.doubts());
        if reasons.is_empty() && searches.deeds.is_complete() {
            reasons.extend(searches.model.untried());
        }
        if !self.budget.has_moves() {
            reasons.push(self.budget.why_stopped());
        } else if reasons.is_empty() {
            reasons.push("There are more ways to play than the solver has memory for".to_owned());
        }
    }

    fn find_verdict(&mut self, searches: &mut Searches, options: SolveOptions) -> Verdict {
        let (mut explorer, mut has_tried_plan, mut moves) = (None::<Explorer>, false, FIRST_TURN);
        loop {
            if !has_tried_plan {
                // Where it is exact, nothing else is as quick.
                let share = if searches.model.doubts().is_empty() {
                    8 * moves
                } else {
                    moves
                };
                searches
                    .deeds
                    .advance(&mut searches.model, self.budget, Goal::Win, share);
                has_tried_plan = searches.deeds.has_win();
                if has_tried_plan && self.play_the_plan(searches) {
                    return Verdict::Winnable;
                }
            }
            if searches.finds_no_way() {
                return Verdict::Unwinnable;
            } else if moves == FIRST_TURN
                && options.takes_playtests
                && self.is_at_the_start
                && self.take_a_playtest()
            {
                return Verdict::Winnable;
            }
            let explorer = explorer
                .get_or_insert_with(|| Explorer::new(&self.start, searches.model.study.clone()));
            if explorer
                .advance(self.budget, moves)
                .is_some_and(|lines| self.accept(&lines, 0))
            {
                return Verdict::Winnable;
            }
            if let Some(exhaustive) = &mut searches.exhaustive {
                exhaustive.advance(self.budget, Goal::Win, 2 * moves);
                if exhaustive
                    .way_to_win()
                    .is_some_and(|lines| self.accept(&lines, 0))
                {
                    return Verdict::Winnable;
                } else if exhaustive.finds_no_way() {
                    return Verdict::Unwinnable;
                }
            }
            let is_over = (has_tried_plan || searches.deeds.is_over())
                && explorer.is_over()
                && searches
                    .exhaustive
                    .as_ref()
                    .is_none_or(|all| all.is_over() || all.has_win());
            if is_over || !self.budget.has_moves() {
                return Verdict::Unknown;
            }
            moves *= 2;
        }
    }

    /// Plays steps afresh, as whoever is given the script will. Gives that script, and the game as it leaves it.
    pub(super) fn rehearse(&self, lines: &Lines, seed: u64) -> Option<(String, Game)> {
        let mut game = self.start.clone();
        game.reseed(seed);
        let script: Script = lines.to_string().parse().ok()?;
        script.run(&mut game, &mut |_, _| Ok(())).ok()?;
        let seed = if seed == 0 {
            String::new()
        } else {
            format!("seed {seed}\n")
        };
        Some((format!("{seed}{}{lines}", self.opening), game))
    }

    /// Takes steps as the way to win, if they do.
    fn accept(&mut self, lines: &Lines, seed: u64) -> bool {
        let Some((script, _)) = self
            .rehearse(lines, seed)
            .filter(|(_, game)| game.mode() == Mode::Won)
        else {
            return false;
        };
        self.solution.script = Some(script + "expect won\n");
        self.solution.reasons.clear();
        true
    }

    fn take_a_playtest(&mut self) -> bool {
        let content = self.start.content();
        let wins = |script: &Script| {
            script.is_fair()
                && script
                    .play(content)
                    .is_ok_and(|game| game.mode() == Mode::Won)
        };
        let mut texts = content.playtests().filter_map(|(_, path, data)| {
            Some(decode_text(path, data.bytes().ok()?).ok()?.to_string())
        });
        self.solution.script = texts.find(|text| text.parse().is_ok_and(|script| wins(&script)));
        if self.solution.script.is_some() {
            self.solution.reasons.clear();
        }
        self.solution.script.is_some()
    }

    /// Plays the way that the search has found. After a lost fight it looks for a way round, trains, and tries other seeds.
    fn play_the_plan(&mut self, searches: &mut Searches) -> bool {
        let Some(plan) = searches.deeds.way_to_win() else {
            self.solution.reasons.push("There may be a way if something is put down and fetched later, but it was not found".to_owned());
            return false;
        };
        let mut setback = match route::play(&self.start, &mut searches.model, &plan, self.budget) {
            Ok(pilot) if self.accept(&pilot.lines, 0) => return true,
            Ok(_) => Setback::new("its script did not win"),
            Err(setback) => setback,
        };
        self.solution.reasons.push(format!("There is a way if every fight is won and nobody is in the way, but when it was played, {}", setback.why));
        let is_fight = !setback.victors.is_empty();
        let has_rolls = searches.model.study.has_rolls;
        let is_worth_planning = is_fight || setback.is_by_chance || has_rolls;
        let mut avoided = Vec::new();
        for _ in 0..MOST_AVOIDED {
            if setback.victors.iter().all(|victor| {
                avoided
                    .iter()
                    .any(|other: &String| same_name(other, victor))
            }) {
                break;
            }
            avoided.append(&mut setback.victors);
            let mut model = Model::avoiding(&self.start, searches.model.study.clone(), &avoided);
            let mut search = Search::new(&model, true);
            search.advance(&mut model, self.budget, Goal::Win, 8 * FIRST_TURN);
            match search
                .way_to_win()
                .map(|plan| route::play(&self.start, &mut model, &plan, self.budget))
            {
                Some(Ok(pilot)) => return self.accept(&pilot.lines, 0),
                Some(Err(next)) => setback = next,
                None => break,
            }
        }
        let seeds = match self.is_at_the_start {
            true if has_rolls => SEEDS_FOR_ROLLS,
            true if is_fight => SEEDS,
            _ => 1,
        };
        for seed in (0..seeds).filter(|_| is_worth_planning) {
            let mut start = self.start.clone();
            start.reseed(seed);
            let mut way = Way::new(Pilot::new(&start, searches.model.study.clone()));
            // Training that has failed on one seed would only fail at more length on the others.
            if way.find(seed == 0 || !is_fight, self.budget).is_ok()
                && self.accept(&way.pilot.lines, seed)
            {
                return true;
            }
        }
        false
    }
}

impl Game {
    /// 0 leaves the seed as it is. Any other is only for a game that has not begun.
    pub(super) fn reseed(&mut self, seed: u64) {
        if seed != 0 {
            self.state.seed = seed;
        }
    }
}
