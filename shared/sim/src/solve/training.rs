//! Growing stronger for a fight that was lost. Each errand is tried on a copy of the real game, and is kept if it helps.

use dungeon_content::rules::{Changes, Trigger};
use dungeon_content::{AbilityKind, Amount, Direction, Token};

use super::budget::Budget;
use super::deed::{Act, Deed, Pick, Turn};
use super::generous::Analysis;
use super::ground::Place;
use super::model::Model;
use super::pilot::{Pilot, size};
use super::route::{Route, Setback};
use super::way::{Leg, Way};
use crate::story::Owner;
use crate::{ActorId, Game, Mode};

/// How many actors, the nearest first, one round of training goes to.
const MOST_VISITS: usize = 60;
/// How many answers of a question it tries.
const MOST_ANSWERS: usize = 4;
/// The moves that an errand counts for.
const MOVES_AN_ERRAND: u64 = 20;

/// Going to an actor, and taking what it offers: a fight, a purchase, a rest or a companion.
#[derive(Clone)]
pub(super) struct Errand {
    actor: String,
    /// A cell on it or beside it.
    stand: Place,
    answer: usize,
}

/// What counts in a fight, the most lasting first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Strength {
    might: i64,
    health: i64,
    ess: Amount,
}

impl Strength {
    fn of(game: &Game) -> Self {
        let (mut might, mut health) = (0_i64, 0_i64);
        for member in game.party() {
            let (stats, standing) = (game.stats(*member), game.standing_of(*member));
            let experience = standing
                .span
                .map_or(game.world.level_xp.last().copied(), |_| {
                    Some(standing.experience)
                });
            might += 4 * (size(stats.attack) + size(stats.defense))
                + size(stats.speed)
                + size(stats.full_hp);
            might += size(standing.full_mp) + size(experience.unwrap_or_default());
            health += size(stats.hp) + size(standing.mp);
        }
        for slot in game
            .party_slots()
            .filter(|slot| game.has_effect(&slot.name))
        {
            match game.world.ability(&slot.name) {
                Some(own) if own.kind() == AbilityKind::Ability => might += size(Amount::ONE),
                // Worth less than the hit points, so that drinking it is no loss.
                Some(own) => {
                    let each = own
                        .tokens()
                        .amount(Token::Heal)
                        .saturating_add(own.tokens().amount(Token::Damage));
                    health += size(each) / 2 * slot.amount.shown().min(9) as i64;
                }
                None => {}
            }
        }
        Self {
            might,
            health,
            ess: game.purse(),
        }
    }
}

/// Whether going to it could change anything for a fight. A key is never spent on the chance of that.
fn may_help(game: &Game, actor: ActorId) -> bool {
    let role = game.role(actor);
    let rules = game.rules_of(Owner::Actor(actor), Trigger::Interact);
    let mut blocks = rules.flat_map(|rule| rule.block.with_inner_blocks());
    let acts = blocks.any(|block| {
        block.kind == dungeon_content::rules::BlockKind::Call
            || !matches!(
                block.kind.changes(),
                Changes::Presentation | Changes::Flow | Changes::Flag
            )
    });
    let has_things = !game.actor(actor).inventory.is_empty() || !game.actor(actor).ess.is_zero();
    let offers = has_things && (role.is_free || role.is_pickup || role.trades);
    (acts || offers || role.is_hostile && !game.is_real_time())
        && role.portal.is_none()
        && !role.is_goal
        && !game.is_locked(actor)
        && !game.party().contains(&actor)
}

impl Route<'_> {
    /// One for each actor in reach that may help, the nearest first.
    fn errands(&mut self) -> Vec<Errand> {
        self.model.load(&self.model.start());
        let reach = self.model.survey();
        let game = &self.pilot.game;
        let is_in_reach = |place: &Place| {
            let node = self.model.ground.node_at(*place);
            node.is_some_and(|node| reach.nodes.contains(&node))
        };
        let errand = |actor: ActorId| {
            let (map, at) = (game.actor(actor).map?, game.actor(actor).position);
            let stand = Direction::ALL
                .map(|way| (map, at.step(way)))
                .into_iter()
                .find(is_in_reach)?;
            let gap = (map != game.state.map, at.distance(game.position()));
            Some((
                gap,
                Errand {
                    actor: game.name(actor),
                    stand,
                    answer: 0,
                },
            ))
        };
        let actors = (0..game.state.actors.len()).map(ActorId);
        let mut errands: Vec<_> = actors
            .filter(|actor| may_help(game, *actor))
            .filter_map(errand)
            .collect();
        errands.sort_by_key(|(gap, _)| *gap);
        errands
            .into_iter()
            .map(|(_, errand)| errand)
            .take(MOST_VISITS)
            .collect()
    }

    pub(super) fn run_errand(&mut self, errand: &Errand) -> Result<(), Setback> {
        let game = &self.pilot.game;
        let actor = game
            .actor_named(&errand.actor)
            .filter(|actor| !game.actor(*actor).is_removed);
        let actor = actor.ok_or_else(|| Setback::new(format!("{} was gone", errand.actor)))?;
        self.pilot
            .announce(format!("Go to {}, to be stronger", errand.actor));
        self.walk(&self.model.start(), errand.stand)?;
        self.go_after(actor)?;
        self.pilot.errand_answer = Some(errand.answer);
        self.pilot.answer_count = 0;
        let settled = self.pilot.settle(&[]);
        self.pilot.errand_answer = None;
        settled.and_then(|()| self.pilot.recover())
    }

    /// Fetches whatever is free to take and has no bearing on the plan, since it may win a fight.
    pub(super) fn forage(&mut self, turn: &Turn) -> Result<(), Setback> {
        while self.pilot.game.mode() == Mode::World {
            self.model.load(&turn.from);
            let (game, model) = (&self.pilot.game, &*self.model);
            let is_spare = |actor: &ActorId| {
                let (live, role) = (game.actor(*actor), game.role(*actor));
                let is_useful = live
                    .inventory
                    .iter()
                    .any(|slot| game.has_effect(&slot.name))
                    && live
                        .inventory
                        .iter()
                        .all(|slot| !model.study.is_item(&slot.name));
                let may_be_planned = role.is_body_bag
                    && model.stakes.is_in_range(live)
                    && model.game.state.actors.len() > model.is_left_out.len();
                let is_neutral = !may_be_planned
                    && !model.study.involves(role)
                    && (live.ess.is_zero() || !model.study.ess_matters);
                role.is_free
                    && is_useful
                    && is_neutral
                    && !role.is_goal
                    && !self.visited.contains(actor)
            };
            let spare: Vec<_> = (0..game.state.actors.len())
                .map(ActorId)
                .filter(is_spare)
                .filter_map(|actor| {
                    Some((
                        actor,
                        (game.actor(actor).map?, game.actor(actor).position),
                        game.blocks(actor),
                    ))
                })
                .collect();
            let reach = self.model.survey();
            let mut deeds = Vec::new();
            for (actor, (map, at), blocks) in spare {
                let sides = Direction::ALL.map(|way| Deed {
                    stand: (map, at - way.offset()),
                    act: Act::Step(way),
                });
                let ways = if blocks {
                    sides.to_vec()
                } else {
                    vec![Deed {
                        stand: (map, at),
                        act: Act::Underfoot,
                    }]
                };
                let deed = ways.into_iter().find(|deed| {
                    self.model
                        .ground
                        .node_at(deed.stand)
                        .is_some_and(|node| reach.nodes.contains(&node))
                });
                deeds.extend(
                    deed.and_then(|deed| Some((self.way_to(deed.stand)?.len(), actor, deed))),
                );
            }
            let Some((_, actor, deed)) = deeds.into_iter().min_by_key(|(steps, ..)| *steps) else {
                break;
            };
            self.visited.insert(actor);
            self.pilot.lines.push(format!(
                "# Fetch what is in {}",
                self.pilot.game.name(actor).replace(char::is_control, " ")
            ));
            self.walk(&turn.from, deed.stand)?;
            match deed.act {
                Act::Step(way) => self.pilot.repeat(&format!("move {}", way.name()))?,
                _ => self.pilot.click(self.pilot.game.position())?,
            }
            self.pilot.settle(&[Pick::TakeAll])?;
            self.pilot.recover()?;
        }
        Ok(())
    }
}

impl Way {
    /// Takes all that is in reach, and then rests. Says whether the party is the stronger for it.
    pub(super) fn train(&mut self, budget: &mut Budget<'_>) -> bool {
        let before = Strength::of(&self.pilot.game);
        for may_fight in [true, false] {
            let mut model = self.add_model();
            let errands = Route::new(&mut self.pilot, &mut self.models[model]).errands();
            for errand in errands {
                if !budget.spend(MOVES_AN_ERRAND) {
                    return false;
                }
                let actor = self.pilot.game.actor_named(&errand.actor);
                let has_a_part = actor
                    .is_some_and(|actor| self.pilot.study.has_a_part(self.pilot.game.actor(actor)));
                if let Some((pilot, errand)) =
                    best_answer(&self.pilot, &mut self.models[model], errand, may_fight)
                {
                    self.pilot = pilot;
                    self.legs.push(Leg::Errand { model, errand });
                    if has_a_part {
                        model = self.add_model();
                    }
                }
            }
        }
        Strength::of(&self.pilot.game) > before
    }
}

/// The errand with the answer that leaves the party strongest, if any leaves it stronger.
fn best_answer(
    pilot: &Pilot,
    model: &mut Model,
    errand: Errand,
    may_fight: bool,
) -> Option<(Pilot, Errand)> {
    let mut best = (Strength::of(&pilot.game), None);
    let mut answers = 1;
    for answer in 0..MOST_ANSWERS {
        if answer == answers {
            break;
        }
        let (mut trial, errand) = (
            pilot.clone(),
            Errand {
                answer,
                ..errand.clone()
            },
        );
        let is_done = Route::new(&mut trial, model).run_errand(&errand).is_ok();
        answers = answers.max(trial.answer_count);
        let strength = Strength::of(&trial.game);
        if is_done
            && strength > best.0
            && trial.game.mode() == Mode::World
            && (may_fight || trial.fights().len() == pilot.fights().len())
            && trial.lost_fight(pilot.fights().len()).is_none()
            && Analysis::may_win(&trial.game)
        {
            best = (strength, Some((trial, errand)));
        }
    }
    best.1
}
