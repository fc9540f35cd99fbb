//! Looking for dead ends in a game that can be won. One is listed only if a script arrives there, and the game is known
//! to be lost from where that leaves it.

use super::DeadEnd;
use super::deed::Turn;
use super::exhaustive::Exhaustive;
use super::ground::Place;
use super::judge::{FIRST_TURN, Judge, MOVES_A_PROOF, SEEDS_FOR_ROLLS, Searches};
use super::model::Model;
use super::route;
use super::search::{Goal, Search};
use crate::collections::OrderedSet;
use crate::script::Lines;
use crate::{ActorId, Mode};

/// Each costs a run of the real game, and a designer mends one at a time.
const MOST_DEAD_ENDS: usize = 20;
/// How many that cannot be shown are tried before it gives up.
const MOST_UNPROVEN: usize = 10;

/// What has been made of the deeds that the search blames.
#[derive(Default)]
struct Findings {
    tried: OrderedSet<String>,
    /// The actors that a listed dead end is about.
    blamed: OrderedSet<ActorId>,
    unproven: Vec<String>,
}

impl Judge<'_, '_> {
    pub(super) fn find_dead_ends(&mut self, searches: &mut Searches) {
        let mut findings = Findings::default();
        let model = &mut searches.model;
        let mut is_whole = self.follow_search(model, &mut searches.deeds, &mut findings);
        // A harmless deed that is left undone can be out of reach later, so then those are branched on too.
        if is_whole
            && searches.deeds.took_short_cuts()
            && !self.has_blamed_all(model, &findings)
            && model.can_cut_off()
        {
            let mut patient = Search::new(model, false);
            is_whole = self.follow_search(model, &mut patient, &mut findings);
            self.solution.states += patient.state_count();
        }
        self.solution.dead_ends_complete = is_whole;
        if let Some(exhaustive) = &mut searches.exhaustive
            && self.solution.dead_ends.len() < MOST_DEAD_ENDS
        {
            if !is_whole {
                self.solution.dead_ends_complete = self.try_every_input(exhaustive, u64::MAX);
            } else if self.solution.dead_ends.is_empty() && searches.model.study.has_blocking_movers
            {
                // Where the game is small enough, it need not be assumed that they get out of the way.
                self.try_every_input(exhaustive, MOVES_A_PROOF);
            }
        }
        if self.solution.dead_ends_complete {
            return;
        }
        self.solution
            .reasons
            .extend(findings.unproven.into_iter().take(3));
        if self.solution.dead_ends.len() == MOST_DEAD_ENDS {
            self.solution
                .reasons
                .push(format!("The search ended at {MOST_DEAD_ENDS} dead ends"));
        } else {
            if searches.deeds.needs_fetching() {
                self.solution.reasons.push(
                    "It makes a difference whether something is put down and fetched later"
                        .to_owned(),
                );
            }
            self.say_why_not_settled(searches);
        }
    }

    /// Says whether the list is then whole.
    fn follow_search(
        &mut self,
        model: &mut Model,
        search: &mut Search,
        findings: &mut Findings,
    ) -> bool {
        let mut moves = 2 * FIRST_TURN;
        loop {
            search.advance(model, self.budget, Goal::Everything, moves);
            search.way_to_win();
            for plan in search.ways_to_lose(MOST_DEAD_ENDS * 10) {
                if self.solution.dead_ends.len() < MOST_DEAD_ENDS
                    && findings.unproven.len() < MOST_UNPROVEN
                    && !self.budget.is_cancelled()
                {
                    self.try_dead_end(model, &plan, findings);
                }
            }
            let is_exact = model.doubts().is_empty();
            if search.is_complete() {
                return is_exact
                    && search.has_win()
                    && !search.needs_fetching()
                    && findings.unproven.is_empty()
                    && !self.budget.is_cancelled();
            } else if is_exact && self.has_blamed_all(model, findings) {
                return true;
            } else if !is_exact
                || search.is_over()
                || !self.budget.has_moves()
                || self.solution.dead_ends.len() == MOST_DEAD_ENDS
            {
                return false;
            }
            moves *= 2;
        }
    }

    fn has_blamed_all(&self, model: &mut Model, findings: &Findings) -> bool {
        !findings.blamed.is_empty()
            && model.suspects().is_some_and(|suspects| {
                suspects
                    .iter()
                    .all(|suspect| findings.blamed.contains(suspect))
            })
    }

    fn try_dead_end(&mut self, model: &mut Model, plan: &[Turn], findings: &mut Findings) {
        let Some(last) = plan.last() else { return };
        let (planned, place) = model.describe(last, None);
        if !findings.tried.insert(planned.clone()) {
            return;
        }
        let (mut seed, mut played) = (0, route::play(&self.start, model, plan, self.budget));
        while self.is_at_the_start
            && seed < SEEDS_FOR_ROLLS
            && played.as_ref().is_err_and(|own| own.is_by_chance)
        {
            seed += 1;
            let mut start = self.start.clone();
            start.reseed(seed);
            played = route::play(&start, model, plan, self.budget);
        }
        let mut pilot = match played {
            Ok(pilot) => pilot,
            Err(setback) => {
                return findings.unproven.push(format!(
                    "“{planned}” may be a dead end, but when the way there was played, {}",
                    setback.why
                ));
            }
        };
        let is_proven = model.doubts().is_empty() && model.untried().is_empty()
            || Judge::new(&pilot.game, self.budget).finds_it_lost();
        let cause = pilot.last_deed.take().unwrap_or(planned);
        if is_proven && self.list_dead_end(cause.clone(), place, &pilot.lines, seed) {
            model.load(&last.from);
            findings.blamed.extend(
                model
                    .target_of(&last.deed)
                    .0
                    .map(|actor| model.stakes.first_twin_of(actor)),
            );
        } else {
            findings.unproven.push(format!(
                "“{cause}” may be a dead end, but the solver cannot be sure that there is no way on"
            ));
        }
    }

    /// Says whether the steps can be played.
    fn list_dead_end(&mut self, cause: String, (map, at): Place, lines: &Lines, seed: u64) -> bool {
        let Some((script, _)) = self
            .rehearse(lines, seed)
            .filter(|(_, game)| game.mode() == Mode::World)
        else {
            return false;
        };
        if self
            .solution
            .dead_ends
            .iter()
            .all(|known| known.cause != cause)
        {
            let script = format!(
                "# A dead end: after its last step the game cannot be won.\n{script}expect not won\n"
            );
            self.solution.dead_ends.push(DeadEnd {
                cause,
                map: self.start.world.map(map).name.to_string(),
                at,
                script,
                stops_short: None,
            });
        }
        true
    }

    /// Says whether the list is then whole.
    fn try_every_input(&mut self, exhaustive: &mut Exhaustive, moves: u64) -> bool {
        exhaustive.advance(self.budget, Goal::Everything, moves);
        let mut is_whole = exhaustive.is_complete();
        for (cause, place, lines) in exhaustive.ways_to_lose(MOST_DEAD_ENDS) {
            let is_new = self.solution.dead_ends.iter().all(|known| {
                known.at != place.1 || known.map != self.start.world.map(place.0).name.as_str()
            });
            if is_new && self.solution.dead_ends.len() < MOST_DEAD_ENDS {
                is_whole &= self.list_dead_end(cause, place, &lines, 0);
            }
        }
        is_whole
    }
}
