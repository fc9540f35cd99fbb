//! The solver: can the game be won, and can it be lost for good?
//!
//! It searches over deeds, such as turning a key or answering a question, and carries each out with the simulation's
//! own functions, on a game from which all that cannot matter has been taken away. A plan that it finds is then played
//! on the real game, and counts only if that ends as the plan said.
//!
//! `study` and `stakes` say what matters. `model` holds states, `ground` and `reach` say where the party can walk in
//! one, and `deed` goes from one to the next. `search` builds the graph, `route`, `fight` and `errands` turn a path of it into a
//! script, and `explain` says why there is none.

mod deed;
mod errands;
mod explain;
mod fight;
mod ground;
mod model;
mod reach;
mod route;
mod search;
mod stakes;
mod study;

use dungeon_content::conditions::playtesting;
use dungeon_content::{Area, Content, Position, same_name};
use serde::Serialize;

use crate::{Game, StartError};
use model::Model;
use search::{Budget, Search};

/// Each costs a run of the real game, and a designer mends one at a time.
const MOST_DEAD_ENDS: usize = 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Winnable,
    Unwinnable,
    #[default]
    Unknown,
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Solution {
    pub verdict: Verdict,
    pub dead_ends: Vec<DeadEnd>,
    /// Whether every state was looked at, so that no dead end means that there is none.
    pub dead_ends_complete: bool,
    /// Why the verdict is unknown, or the search for dead ends is not complete.
    pub reasons: Vec<String>,
    /// It has been run, and has won.
    pub script: Option<String>,
    /// In a game that cannot be won, what matters and is never come to.
    pub out_of_reach: Vec<Culprit>,
    /// The doors that never open, and the conditions that never hold.
    pub obstacles: Vec<Culprit>,
    pub assumes: &'static str,
    pub states: usize,
    pub moves: u64,
    #[serde(skip)]
    unreached: Vec<(String, Vec<Area>)>,
}

/// A way to lose the Goal for good, with play going on.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct DeadEnd {
    /// The deed after which the game cannot be won.
    pub cause: String,
    pub map: String,
    pub at: Position,
    /// It leads there.
    pub script: String,
    /// Why the script stops short, if it does: the search takes each fight as won, and a script may lose one.
    pub stops_short: Option<String>,
}

/// Part of why a game cannot be won.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Culprit {
    pub message: String,
    pub actor: Option<String>,
    pub map: Option<String>,
    #[serde(skip)]
    pub area: Area,
}

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    pub moves: u64,
    pub most_moves: u64,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Winnable => "winnable",
            Self::Unwinnable => "unwinnable",
            Self::Unknown => "unknown",
        }
    }
}

impl Solution {
    /// Winnable, with no dead end found.
    pub fn is_sound(&self) -> bool {
        self.verdict == Verdict::Winnable && self.dead_ends.is_empty()
    }

    /// In a game that cannot be won, the floor of a map that is never stood on, as runs of cells.
    pub fn unreached(&self, map: &str) -> &[Area] {
        self.unreached
            .iter()
            .find(|(name, _)| same_name(name, map))
            .map_or(&[], |(_, runs)| runs)
    }

    /// One sentence.
    pub fn headline(&self) -> String {
        match (self.verdict, self.dead_ends.len()) {
            (Verdict::Unwinnable, _) => "The game cannot be won".to_owned(),
            (Verdict::Unknown, _) => {
                "The solver cannot tell whether the game can be won".to_owned()
            }
            (_, 0) if self.dead_ends_complete => {
                "The game can be won, and has no dead end".to_owned()
            }
            (_, 0) => "The game can be won. No dead end was found, but not all of it was searched"
                .to_owned(),
            (_, 1) => "The game can be won, but it has a dead end".to_owned(),
            (_, count) => format!("The game can be won, but {count} dead ends were found"),
        }
    }
}

/// `goes_on` is told how far the search has come, and stops it by answering `false`.
pub fn solve(
    content: &Content,
    goes_on: &mut dyn FnMut(Progress) -> bool,
) -> Result<Solution, StartError> {
    let game = Game::new(content, 0)?;
    let mut budget = Budget::new(game.count(&playtesting::SOLVER_MOVES).into(), goes_on);
    let mut model = Model::new(&game);
    let mut solution = Solution {
        assumes: "Fights are won, and nothing is thrown away on purpose.",
        ..Solution::default()
    };

    let mut search = Search::run(&mut model, &mut budget, true);
    solution.states = search.state_count();
    let doubts = model.doubts();
    let is_settled = search.is_complete() && doubts.is_empty();
    match search.way_to_win() {
        Some(plan) => match route::play(&game, &mut model, &plan, &mut budget) {
            (script, None) => {
                (solution.verdict, solution.script) = (Verdict::Winnable, Some(script))
            }
            (_, Some(why)) => solution.reasons.push(format!(
                "There is a way if every fight is won and nobody is in the way, but when it was played, {why}"
            )),
        },
        None if is_settled && model.study.can_be_won && !search.untried(&model).is_empty() => {
            solution.reasons = search.untried(&model);
            solution.moves = budget.spent();
            return Ok(solution);
        }
        None if is_settled || !model.study.can_be_won => {
            solution.verdict = Verdict::Unwinnable;
            solution.dead_ends_complete = true;
            solution.moves = budget.spent();
            explain::explain(&mut model, &mut solution, is_settled);
            return Ok(solution);
        }
        None => {}
    }

    // What the model leaves out might be the way out of a dead end, so with doubts none is claimed.
    if doubts.is_empty() && search.has_win() {
        add_dead_ends(&game, &mut model, &search, &mut budget, &mut solution);
        // A harmless deed that is left undone can be out of reach later, so then those are branched on too.
        if search.is_complete() && search.took_short_cuts() && model.can_cut_off() {
            search = Search::run(&mut model, &mut budget, false);
            solution.states += search.state_count();
            search.way_to_win();
            if model.doubts().is_empty() {
                add_dead_ends(&game, &mut model, &search, &mut budget, &mut solution);
            }
        }
    }
    solution.reasons.extend(model.doubts());
    solution.dead_ends_complete =
        search.is_complete() && model.doubts().is_empty() && !budget.is_cancelled();
    if !solution.dead_ends.is_empty() && !search.untried(&model).is_empty() {
        let first = std::mem::take(&mut solution.dead_ends).swap_remove(0);
        solution
            .reasons
            .extend(search.untried(&model).into_iter().chain([format!(
                "Without that, this would be a dead end: {}",
                first.cause
            )]));
        solution.dead_ends_complete = false;
    }
    solution
        .reasons
        .extend((!search.is_complete() || budget.is_cancelled()).then(|| budget.why_stopped()));
    solution.moves = budget.spent();
    Ok(solution)
}

fn add_dead_ends(
    game: &Game,
    model: &mut Model,
    search: &Search,
    budget: &mut Budget<'_>,
    solution: &mut Solution,
) {
    for plan in search.ways_to_lose(MOST_DEAD_ENDS * 10) {
        let (cause, (map, at)) = plan
            .last()
            .map(|turn| model.describe(turn))
            .expect("a way has a first deed");
        if solution.dead_ends.len() < MOST_DEAD_ENDS
            && !budget.is_cancelled()
            && solution.dead_ends.iter().all(|known| known.cause != cause)
        {
            let (script, stops_short) = route::play(game, model, &plan, budget);
            let script =
                format!("# A dead end: after its last step the game cannot be won.\n{script}");
            solution.dead_ends.push(DeadEnd {
                cause,
                map: game.world.map(map).name.to_string(),
                at,
                script,
                stops_short,
            });
        }
    }
}
