//! The solver: can the game be won, and can it be lost for good? `docs/solver.md` says how it is built.
//!
//! No claim stands without its evidence: a script that the real game has played, or a model in which the player can do
//! at least all that they really can. `judge` gathers that from four sources:
//!
//! - `generous`, a game in which nothing is ever used up;
//! - `search`, over deeds such as turning a key, on what `study` says has a bearing. `route` plays what it finds;
//! - `explorer`, which tries errands on the real game, for what takes timing;
//! - `exhaustive`, which tries every input of a small game.

mod balance;
mod budget;
mod dead_ends;
mod deed;
mod describe;
mod dice;
mod exhaustive;
mod explain;
mod explorer;
mod generous;
mod ground;
mod judge;
mod model;
mod pilot;
mod reach;
mod route;
mod search;
mod stakes;
mod study;
mod training;
mod version;
mod way;

use dungeon_content::conditions::playtesting;
use dungeon_content::{Area, Content, Position, same_name};
use serde::Serialize;

use crate::{Game, StartError, Timeline};
pub use balance::{Balance, BalanceError, FightBalance, Spread, balance, clock_of_seconds};
use budget::Budget;
pub(crate) use dice::LoadedDice;
pub use generous::{Milestone, MilestoneKind, Outline};
use judge::Judge;

const ASSUMES: &str = "Fights are won, wounds are survived, nothing is thrown away on purpose, and whoever moves about can be met and does not stay in the way.";

const ASSUMES_WITH_PUZZLES: &str = "Fights and puzzles are won, wounds are survived, nothing is thrown away on purpose, and whoever moves about can be met and does not stay in the way.";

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
    /// Whether the list is whole, so that an empty one means that there is none. Either every state was looked at, or
    /// everything that could cause a dead end is listed as causing one.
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
    /// What no player can ever reach, whatever the verdict.
    pub unreachable: Vec<Culprit>,
    pub outline: Outline,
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
    /// It is always `None`: a dead end that no script arrives at is among the reasons, and is not listed.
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
    /// It is `u64::MAX` if only the caller sets a limit.
    pub most_moves: u64,
    /// It is here as soon as it is known, while the search for dead ends goes on.
    pub verdict: Option<Verdict>,
}

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SolveOptions {
    /// Whether a playtest that wins counts as a way to win. It is on by default.
    pub takes_playtests: bool,
    /// It is on by default.
    pub seeks_dead_ends: bool,
    /// Whether the caller will stop the search in time. `Solver Moves` then holds only if the game sets it.
    pub is_timed: bool,
}

impl Default for SolveOptions {
    fn default() -> Self {
        Self {
            takes_playtests: true,
            seeks_dead_ends: true,
            is_timed: false,
        }
    }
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

    /// Those of `unreachable` that are not already named as in the way or out of reach.
    pub fn also_unreachable(&self) -> impl Iterator<Item = &Culprit> {
        self.unreachable.iter().filter(|culprit| {
            let mut named = self.obstacles.iter().chain(&self.out_of_reach);
            culprit.actor.is_none() || named.all(|other| other.actor != culprit.actor)
        })
    }

    /// What the winning script does first, in words.
    pub fn next_step(&self) -> Option<&str> {
        self.script
            .as_ref()?
            .lines()
            .find_map(|line| line.strip_prefix("# "))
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
    solve_with(content, SolveOptions::default(), goes_on)
}

pub fn solve_with(
    content: &Content,
    options: SolveOptions,
    goes_on: &mut dyn FnMut(Progress) -> bool,
) -> Result<Solution, StartError> {
    let game = Game::new(content, 0)?;
    Ok(Judge::new(&game, &mut budget_for(&game, options, goes_on)).at_the_start(options))
}

/// Solves a game that is under way. The scripts go on from its present state, and playtests are of no use.
pub fn solve_from(
    game: &Game,
    options: SolveOptions,
    goes_on: &mut dyn FnMut(Progress) -> bool,
) -> Solution {
    Judge::new(game, &mut budget_for(game, options, goes_on)).under_way(options)
}

/// The first moment of a run from which it is known that it could no longer be won. `None` if that is not known even
/// of its present moment.
pub fn find_loss(timeline: &Timeline, goes_on: &mut dyn FnMut(Progress) -> bool) -> Option<u64> {
    let mut budget = Budget::new(u64::MAX, goes_on);
    let mut probe = timeline.clone();
    let mut is_lost = |moment| {
        probe.seek(moment);
        Judge::new(probe.game(), &mut budget).finds_it_lost()
    };
    let (mut earliest, mut lost) = (*timeline.span().start(), timeline.moment());
    if !is_lost(lost) {
        return None;
    }
    while earliest < lost {
        let middle = earliest.midpoint(lost);
        if is_lost(middle) {
            lost = middle
        } else {
            earliest = middle + 1
        }
    }
    Some(lost)
}

fn budget_for<'a>(
    game: &Game,
    options: SolveOptions,
    goes_on: &'a mut dyn FnMut(Progress) -> bool,
) -> Budget<'a> {
    let key = &playtesting::SOLVER_MOVES;
    let is_set = game
        .content()
        .conditions()
        .groups()
        .any(|(name, group)| name == key.group && group.own(key).is_some());
    Budget::new(
        if is_set || !options.is_timed {
            game.count(key).into()
        } else {
            u64::MAX
        },
        goes_on,
    )
}
