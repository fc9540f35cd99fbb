//! Looking for a win in the real game, by errands: go to that actor, strike it, wait. It needs no model, so it serves
//! where timing or a fight on the map decides. It can show that there is a way, and never that there is none.
//!
//! A *feat* is something that has been true at any time on the way to a state, such as a lamp being lit. It works on
//! from the states with the most feats, and among those tries first the errands that it has tried least.

mod errand;
mod steer;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use dungeon_content::expression::Datum;
use rustc_hash::FxBuildHasher;

use super::budget::Budget;
use super::pilot::Pilot;
use super::study::Study;
use crate::collections::{OrderedMap, OrderedSet};
use crate::script::Lines;
use crate::{ActorId, Game, Mode};
use errand::Errand;

/// A whole game is kept for each state, so their actors are what takes memory.
const MOST_ACTORS_KEPT: usize = 600_000;
/// Trying this many errands without a new feat weighs as much as having one feat less.
const TRIES_A_FEAT: i64 = 80;
const TICKS_A_MOVE: u64 = 16;
/// What makes an errand wait its turn: each earlier try, a state with nothing new in it, and, against those, each thing
/// that is lit, open or held in its state.
const TRY_COST: i64 = 8;
const STALE_COST: i64 = 24;
const GAIN_CREDIT: i64 = 6;

struct State {
    game: Game,
    parent: Option<usize>,
    /// The steps from its parent.
    lines: Lines,
    /// What its errands cost before any is tried.
    cost: i64,
}

/// The states that have the same feats.
#[derive(Default)]
struct Tier {
    feats: OrderedSet<u64>,
    /// The facts that any of its states has had, and the states themselves.
    seen: OrderedSet<u64>,
    /// How often each errand has been tried, on its actor as that then was.
    tries: OrderedMap<u64, i64>,
    /// By cost, and then the newest state first: the state, and the index of one of its errands.
    waiting: BinaryHeap<(Reverse<i64>, usize, Reverse<usize>)>,
    tried: i64,
}

pub(super) struct Explorer {
    start: Game,
    study: Arc<Study>,
    states: Vec<State>,
    /// Those of each state, nearest first.
    errands: Vec<Vec<Errand>>,
    tiers: OrderedMap<u64, Tier>,
    /// How often each errand has led to no new feat, in any tier.
    failures: OrderedMap<u64, i64>,
}

/// What is so in one state, each as a hash.
#[derive(Default)]
struct Facts {
    feats: Vec<u64>,
    /// Where things are, which is no achievement.
    places: Vec<u64>,
    gains: i64,
}

fn hashed(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl Explorer {
    pub(super) fn new(game: &Game, study: Arc<Study>) -> Self {
        Self {
            start: game.clone(),
            study,
            states: Vec::new(),
            errands: Vec::new(),
            tiers: OrderedMap::default(),
            failures: OrderedMap::default(),
        }
    }

    pub(super) fn is_over(&self) -> bool {
        let is_full = self.states.len() * self.start.state.actors.len().max(20) > MOST_ACTORS_KEPT;
        is_full || !self.tiers.is_empty() && self.tiers.values().all(|tier| tier.waiting.is_empty())
    }

    /// Goes on for about this many moves. Gives the steps of a win, if it comes to one.
    pub(super) fn advance(&mut self, budget: &mut Budget<'_>, moves: u64) -> Option<Lines> {
        let end = budget.spent().saturating_add(moves);
        if self.tiers.is_empty() {
            self.tiers.insert(0, Tier::default());
            let mut pilot = Pilot::new(&self.start, self.study.clone());
            pilot
                .say("read")
                .and_then(|()| pilot.settle_until_choice())
                .ok()?;
            if pilot.game.mode() == Mode::Won {
                return Some(pilot.lines);
            }
            self.add(pilot, None, 0);
        }
        while budget.spent() < end && !self.is_over() {
            let (tier, from, errand) = self.pick()?;
            let game = &self.states[from].game;
            let mut pilot = Pilot::new(game, self.study.clone());
            let outcome = errand.carry_out(&mut pilot);
            let ticks = pilot.game.ticks().saturating_sub(game.ticks());
            let key = errand.key(game);
            let has_moves = budget.spend(2 + ticks / TICKS_A_MOVE);
            if outcome.is_ok() && pilot.game.mode() == Mode::Won {
                return Some(self.lines_to(from, &pilot.lines));
            } else if outcome.is_err() || !self.add(pilot, Some(from), tier) {
                *self.failures.entry(key).or_default() += 1;
            }
            has_moves.then_some(())?;
        }
        None
    }

    fn cost(&self, tier: usize, state: usize, errand: usize) -> i64 {
        let key = self.errands[state][errand].key(&self.states[state].game);
        let failures = self
            .failures
            .get(&key)
            .map_or(0, |count| (*count).min(TRY_COST - 1));
        self.states[state].cost
            + TRY_COST * self.tiers[tier].tries.get(&key).unwrap_or(&0)
            + failures
    }

    fn pick(&mut self) -> Option<(usize, usize, Errand)> {
        let open = self
            .tiers
            .values()
            .enumerate()
            .filter(|(_, tier)| !tier.waiting.is_empty());
        let (tier, _) =
            open.max_by_key(|(_, tier)| tier.feats.len() as i64 * TRIES_A_FEAT - tier.tried)?;
        loop {
            let (Reverse(known), state, Reverse(errand)) = self.tiers[tier].waiting.pop()?;
            let cost = self.cost(tier, state, errand);
            if cost > known {
                self.tiers[tier]
                    .waiting
                    .push((Reverse(cost), state, Reverse(errand)));
                continue;
            }
            let errand = self.errands[state][errand].clone();
            self.tiers[tier].tried += 1;
            *self.tiers[tier]
                .tries
                .entry(errand.key(&self.states[state].game))
                .or_default() += 1;
            return Some((tier, state, errand));
        }
    }

    /// Keeps the state that an errand has led to, unless it is known. Says whether it has a new feat.
    fn add(&mut self, pilot: Pilot, parent: Option<usize>, mut tier: usize) -> bool {
        let Facts {
            feats,
            places,
            gains,
        } = self.facts(&pilot.game);
        let has_new_feat = feats
            .iter()
            .any(|feat| !self.tiers[tier].feats.contains(feat));
        if has_new_feat {
            let mut all = self.tiers[tier].feats.clone();
            all.extend(&feats);
            let entry = self.tiers.entry(
                all.iter()
                    .fold(0, |sum, feat| sum.wrapping_add(hashed(feat))),
            );
            tier = entry.index();
            entry.or_insert_with(|| Tier {
                feats: all,
                ..Tier::default()
            });
        }
        let game = pilot.game;
        let menu = game
            .menu()
            .map(|menu| Vec::from_iter(menu.rows.into_iter().map(|row| row.label)));
        // An open puzzle is a choice too, with no rows.
        let menu = menu.or(game.puzzle().map(|_| Vec::new()));
        let seen = &mut self.tiers[tier].seen;
        if !seen.insert(hashed((&feats, &places, &menu, game.position()))) {
            return has_new_feat;
        }
        let known = seen.len();
        seen.extend(
            feats
                .into_iter()
                .chain(places)
                .chain([hashed(&menu), hashed(gains)]),
        );
        let cost = if seen.len() > known { 0 } else { STALE_COST } - GAIN_CREDIT * gains;
        let state = self.states.len();
        self.errands.push(errand::all(&game, &self.study));
        self.states.push(State {
            game,
            parent,
            lines: pilot.lines,
            cost,
        });
        for errand in 0..self.errands[state].len() {
            let cost = self.cost(tier, state, errand);
            self.tiers[tier]
                .waiting
                .push((Reverse(cost), state, Reverse(errand)));
        }
        has_new_feat
    }

    fn facts(&self, game: &Game) -> Facts {
        /// More of one thing is no further feat.
        const MOST_COUNTED: u64 = 12;
        let (study, mut facts) = (&self.study, Facts::default());
        facts.feats.push(hashed(("map", game.state.map)));
        for (name, (_, value)) in game
            .state
            .flags
            .iter()
            .filter(|(name, (_, value))| study.is_flag(name) && value.is_true())
        {
            let value = match study.numbers.limited(name, value) {
                Datum::Number(number) => (number.millionths() / 1_000_000)
                    .clamp(-(MOST_COUNTED as i64), 10 * MOST_COUNTED as i64)
                    .to_string(),
                Datum::Text(text) => text,
            };
            facts.feats.push(hashed((name, value)));
        }
        for slot in game
            .party_slots()
            .filter(|slot| study.is_item(&slot.name) || errand::helps_fights(game, &slot.name))
        {
            facts
                .feats
                .push(hashed((&slot.name, slot.amount.shown().min(MOST_COUNTED))));
        }
        if study.ess_matters {
            facts
                .places
                .push(hashed(game.purse().min(study.numbers.plenty_of_ess)));
        }
        for (index, actor) in game
            .state
            .actors
            .iter()
            .enumerate()
            .filter(|(index, _)| !game.party().contains(&ActorId(*index)))
        {
            let start = self.start.state.actors.get(index);
            let has_changed = start.is_none_or(|start| {
                (
                    start.map,
                    start.position,
                    start.is_open,
                    start.hp,
                    &start.form,
                ) != (
                    actor.map,
                    actor.position,
                    actor.is_open,
                    actor.hp,
                    &actor.form,
                )
            });
            if !has_changed
                || !study.has_a_part(actor)
                    && !actor.role.is_door
                    && start.is_none_or(|start| !study.has_a_part(start))
            {
                continue;
            }
            // Those made in play may come without end, so they count by their kind.
            let name = &actor.role.name;
            let is_open = actor.is_open
                && (actor.role.is_door
                    || actor.role.is_plate
                    || study.watches_openness_of(&actor.role));
            facts.feats.extend(
                [
                    hashed((name, "open", is_open)),
                    hashed((name, &actor.form)),
                    hashed((name, actor.map)),
                ]
                .into_iter()
                .zip([
                    is_open != start.is_some_and(|start| start.is_open),
                    actor.form.is_some(),
                    start.is_none_or(|start| start.map != actor.map),
                ])
                .filter_map(|(fact, is_so)| is_so.then_some(fact)),
            );
            if actor.role.is_hostile && actor.map.is_some() && actor.hp < actor.role.stats.full_hp {
                facts.feats.push(hashed((name, actor.hp.shown())));
            }
            if actor.role.is_pullable && actor.role.movement.is_none() {
                facts.places.push(hashed((index, actor.position)));
            }
            facts.gains += i64::from(is_open);
        }
        facts
    }

    fn lines_to(&self, state: usize, last: &Lines) -> Lines {
        let way: Vec<_> =
            std::iter::successors(Some(state), |state| self.states[*state].parent).collect();
        let mut lines = Lines::default();
        for state in way.into_iter().rev() {
            lines.append(&self.states[state].lines);
        }
        lines.append(last);
        lines
    }
}
