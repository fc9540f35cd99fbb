//! Which actors the search can leave out, which are worth a try, and which deeds can never do harm.

use std::sync::Arc;

use dungeon_content::conditions::battle;
use dungeon_content::rules::{BlockKind, Trigger};
use dungeon_content::{Ability, AbilityKind, Amount, Area, Column, Direction, same_name};

use super::ground::Place;
use super::model::Model;
use super::study::Study;
use crate::collections::{OrderedMap, OrderedSet};
use crate::state::Actor;
use crate::{ActorId, Game};

/// Past this many cells, a Pushable is taken to go anywhere.
const LARGEST_RANGE: usize = 100_000;

pub(super) struct Stakes {
    /// For each actor of the content, whether a rule that matters involves it.
    is_involved: Vec<bool>,
    /// The cells that something could be pushed to. `None` is all of them.
    range: Option<OrderedSet<Place>>,
    /// Items that it is never wrong to take, and locks that it is never wrong to turn a key in.
    harmless: OrderedSet<Arc<str>>,
    /// Whether some lock has two kinds of key, so that the order of the party's slots says which is spent.
    pub(super) order_matters: bool,
    /// Groups of Pushables that nothing tells apart, so that states which only swap them are one.
    twins: Vec<Vec<ActorId>>,
}

impl Stakes {
    pub(super) fn new(game: &Game, study: &Study) -> Self {
        let abilities = &game.content().abilities().rows;
        let mut stakes = Self {
            is_involved: game
                .state
                .actors
                .iter()
                .map(|actor| study.involves(&actor.role))
                .collect(),
            range: push_range(game, study),
            harmless: OrderedSet::default(),
            order_matters: false,
            twins: twins(game, study),
        };
        let is_plain = |ability: &&Arc<Ability>| {
            !matches!(ability.kind(), AbilityKind::Key | AbilityKind::Lock)
                && !study.asks_about(ability.name())
        };
        stakes.harmless.extend(
            abilities
                .iter()
                .filter(is_plain)
                .map(|ability| ability.name().into()),
        );
        let mut holdings = OrderedMap::<&str, Vec<_>>::default();
        for (index, actor) in game
            .state
            .actors
            .iter()
            .enumerate()
            .filter(|(index, actor)| actor.map.is_some() || stakes.is_involved[*index])
        {
            for slot in &actor.inventory {
                holdings.entry(&slot.name).or_default().push(ActorId(index));
            }
        }
        for lock in abilities
            .iter()
            .filter(|ability| ability.kind() == AbilityKind::Lock)
        {
            let keys: Vec<_> = abilities
                .iter()
                .filter(|key| {
                    key.kind() == AbilityKind::Key
                        && same_name(key.cell(Column::Opens), lock.name())
                })
                .collect();
            stakes.order_matters |= keys.len() > 1;
            if let [key] = keys[..]
                && !study.asks_about(key.name())
                && !study.asks_about(lock.name())
            {
                stakes.judge_key(game, study, &holdings, key, lock.name());
            }
        }
        stakes
    }

    /// A key is safe to take unless parts of it could be spread over several locks, and safe to turn if it has no other use.
    fn judge_key(
        &mut self,
        game: &Game,
        study: &Study,
        holdings: &OrderedMap<&str, Vec<ActorId>>,
        key: &Ability,
        lock: &str,
    ) {
        let holders_of = |item: &str| holdings.get(item).map_or(&[][..], Vec::as_slice);
        let holders = holders_of(lock);
        let may_multiply = study.has_block(&[BlockKind::Give, BlockKind::Spawn])
            && is_made_by_rules(game, key.name(), lock);
        let is_for_sale = study.ess_matters && !key.value().is_zero();
        let is_whole = |amount: Amount| Amount::whole(amount.shown() as u32) == amount;
        let is_simple =
            |actor: &ActorId| game.locks(*actor).map(|lock| lock.amount).eq([Amount::ONE]);
        let has_one_use = key.depletion().is_zero()
            || key.depletion() == Amount::ONE
                && holders.len() <= 1
                && !may_multiply
                && !is_for_sale;
        let stays_whole = key.depletion() == Amount::ONE
            && !may_multiply
            && holders.iter().all(is_simple)
            && holders_of(key.name())
                .iter()
                .all(|actor| is_whole(game.amount_held(&[*actor], key.name())));
        self.harmless
            .extend((has_one_use || stays_whole).then(|| key.name().into()));
        self.harmless.extend(has_one_use.then(|| lock.into()));
    }

    pub(super) fn is_in_range(&self, actor: &Actor) -> bool {
        let mut cells = Area::new(actor.position, actor.role.size).positions();
        actor.map.is_some_and(|map| {
            self.range
                .as_ref()
                .is_none_or(|range| !range.is_empty() && cells.any(|at| range.contains(&(map, at))))
        })
    }

    pub(super) fn has_twin(&self, actor: ActorId) -> bool {
        self.twins.iter().any(|group| group.contains(&actor))
    }

    pub(super) fn first_twin_of(&self, actor: ActorId) -> ActorId {
        self.twins
            .iter()
            .find(|group| group.contains(&actor))
            .map_or(actor, |group| group[0])
    }

    /// Hands their cells round in reading order.
    pub(super) fn order_twins(&self, actors: &mut [Actor]) {
        for group in &self.twins {
            let mut cells: Vec<_> = group.iter().map(|twin| actors[twin.0].position).collect();
            cells.sort_unstable_by_key(|at| (at.y, at.x));
            for (twin, at) in group.iter().zip(cells) {
                actors[twin.0].position = at;
            }
        }
    }

    pub(super) fn has_pushables(&self) -> bool {
        self.range.as_ref().is_none_or(|range| !range.is_empty())
    }
}

/// Whether a rule gives the key or the lock, or could spawn something that holds one.
fn is_made_by_rules(game: &Game, key: &str, lock: &str) -> bool {
    let tiles = game
        .play_maps()
        .flat_map(|play_map| play_map.tile_rules.iter().flatten());
    let mut rules = game
        .world
        .actors
        .iter()
        .flat_map(|role| &role.rules)
        .chain(&game.world.rules)
        .chain(tiles);
    let talents = game.world.actors.iter().map(|role| role.talents());
    let mut gained = talents.flat_map(|own| own.drops.iter().chain(&own.learns));
    gained.any(|entry| same_name(&entry.name, key) || same_name(&entry.name, lock))
        || rules.any(|rule| {
            rule.block.with_inner_blocks().iter().any(|block| {
                let is_it = |name: &String| same_name(name, key) || same_name(name, lock);
                matches!(
                    block.kind,
                    BlockKind::Spawn | BlockKind::Battle | BlockKind::Join
                ) || block.has_worked_out_name()
                    || block.kind == BlockKind::Give && block.name(block.main()).is_some_and(is_it)
            })
        })
}

fn twins(game: &Game, study: &Study) -> Vec<Vec<ActorId>> {
    let mut groups = OrderedMap::<_, Vec<_>>::default();
    for (index, actor) in game.state.actors.iter().enumerate() {
        let role = &actor.role;
        let has_more = role.is_hostile
            || role.is_goal
            || role.is_door
            || role.is_plate
            || role.is_pickup
            || role.is_free
            || role.trades
            || role.portal.is_some()
            || role.movement.is_some();
        if role.is_pushable
            && !has_more
            && actor.inventory.is_empty()
            && !study.involves(role)
            && actor.map.is_some()
        {
            groups
                .entry((actor.map, role.size.width, role.size.height, role.z_index))
                .or_default()
                .push(ActorId(index));
        }
    }
    groups
        .into_values()
        .filter(|group| group.len() > 1)
        .collect()
}

/// By the walls alone.
fn push_range(game: &Game, study: &Study) -> Option<OrderedSet<Place>> {
    let mut range = OrderedSet::default();
    let is_rearranged = study.has_block(&[BlockKind::Spawn, BlockKind::Become]);
    for block in game
        .state
        .actors
        .iter()
        .filter(|actor| actor.role.is_pushable)
    {
        if is_rearranged && block.map.is_none()
            || study.involves(&block.role)
                && study.has_block(&[BlockKind::Teleport, BlockKind::Move])
        {
            return None;
        }
        let Some(map) = block.map else { continue };
        let (play_map, size) = (game.play_map(map), block.role.size);
        let (mut seen, mut open) = (
            OrderedSet::from_iter([block.position]),
            vec![block.position],
        );
        while let Some(at) = open.pop() {
            range.extend(Area::new(at, size).positions().map(|cell| (map, cell)));
            for way in Direction::ALL {
                let has_footing = Area::new(at - way.offset(), size)
                    .positions()
                    .any(|cell| !Area::new(at, size).contains(cell) && !play_map.blocks(cell));
                let fits = !Area::new(at.step(way), size)
                    .positions()
                    .any(|cell| play_map.blocks(cell));
                open.extend(
                    (has_footing && fits && seen.insert(at.step(way))).then_some(at.step(way)),
                );
            }
            if range.len() > LARGEST_RANGE {
                return None;
            }
        }
    }
    Some(range)
}

impl Model {
    pub(super) fn is_involved(&self, actor: ActorId) -> bool {
        let live = self.game.actor(actor);
        let known = self
            .stakes
            .is_involved
            .get(actor.0)
            .filter(|_| live.form.is_none());
        known
            .copied()
            .unwrap_or_else(|| self.study.involves(&live.role))
    }

    /// Whether it has a part to play, beyond standing in the way.
    pub(super) fn has_a_part(&self, actor: ActorId) -> bool {
        self.is_involved(actor) || self.study.has_goods_or_use(self.game.actor(actor))
    }

    /// The actors that a dead end could be about. `None` if a place, an item or something made in play could cause one.
    pub(super) fn suspects(&mut self) -> Option<Vec<ActorId>> {
        let tiles = self
            .game
            .play_maps()
            .flat_map(|play_map| play_map.tile_rules.iter().flatten());
        let has_other_rules = tiles
            .chain(&self.game.world.rules)
            .any(|rule| self.study.matters(&rule.label));
        if has_other_rules
            || self.study.has_trigger(&[Trigger::Use])
            || self
                .study
                .has_block(&[BlockKind::Spawn, BlockKind::Join, BlockKind::SetTile])
            || self.study.has_chance()
        {
            return None;
        }
        self.load(&self.start());
        let is_suspect = |actor: &ActorId| {
            let role = self.game.role(*actor);
            // A gate or a Plate changes only by what is pushed, and a Goal only wins.
            let is_passive = !self.is_worth_a_try(*actor)
                && !self.game.is_locked(*actor)
                && role.portal.is_none()
                && !role.is_pickup
                && (role.is_heavy || !role.is_plate)
                && !self.study.has_rule(
                    &role.rules,
                    &[Trigger::Step, Trigger::Enter, Trigger::EnterMap],
                );
            let only_wins =
                role.is_goal && !self.is_involved(*actor) && !self.game.is_locked(*actor);
            !self.is_left_out[actor.0]
                && !self.game.party().contains(actor)
                && !is_passive
                && !only_wins
                && !self.is_harmless(*actor)
        };
        Some(
            (0..self.is_left_out.len())
                .map(ActorId)
                .filter(is_suspect)
                .map(|actor| self.stakes.first_twin_of(actor))
                .collect(),
        )
    }

    /// Whether the party can get past it at any time, and gains nothing by that. In the way of a Pushable, it may be
    /// out of the party's reach.
    pub(super) fn is_dispensable(&self, actor: ActorId) -> bool {
        let (game, role) = (&self.game, self.game.role(actor));
        let is_in_range = self.stakes.is_in_range(game.actor(actor));
        if game.party().contains(&actor)
            || game.actor(actor).map.is_none()
            || self.has_a_part(actor)
            || self.bars_a_way_in(actor)
        {
            false
        } else if role.movement.is_some() {
            // Whoever fights it may draw in others.
            !role.is_hostile || !self.allies_of(actor).any(|ally| self.has_a_part(ally))
        } else if role.is_hostile {
            let matters =
                |ally: ActorId| self.has_a_part(ally) || self.stakes.is_in_range(game.actor(ally));
            !game.is_real_time() && !is_in_range && !self.allies_of(actor).any(matters)
        } else if role.is_door && !role.is_sealed
            || !role.is_blocking && (role.is_pickup || role.is_body_bag)
        {
            !is_in_range
        } else {
            !role.is_blocking
        }
    }

    /// Whether it blocks a cell at an edge. It cannot be dealt with from the other side, as whatever is left out can.
    fn bars_a_way_in(&self, actor: ActorId) -> bool {
        let game = &self.game;
        let is_at_edge = |map| {
            game.area(actor).positions().any(|at| {
                Direction::ALL
                    .iter()
                    .any(|way| self.study.may_cross(game, (map, at.step(*way))).is_some())
            })
        };
        game.bars_edge(actor) && game.actor(actor).map.is_some_and(is_at_edge)
    }

    /// Whether all that it ever does is to stand in the way.
    pub(super) fn never_changes(&self, actor: ActorId) -> bool {
        let role = self.game.role(actor);
        let may_go = role.is_door
            || role.is_hostile
            || role.is_pullable
            || role.is_pickup
            || role.is_body_bag;
        self.game.blocks(actor)
            && !may_go
            && !self.game.party().contains(&actor)
            && !self.has_a_part(actor)
            && !self.is_worth_a_try(actor)
    }

    /// The enemies that could join its battle.
    fn allies_of(&self, enemy: ActorId) -> impl Iterator<Item = ActorId> {
        let (game, own) = (&self.game, self.game.actor(enemy));
        let reach =
            game.count(&battle::JOIN_RADIUS) + own.role.size.width + own.role.size.height - 1;
        let joins = move |other: &Actor| {
            other.role.is_hostile
                && other.map == own.map
                && Area::new(other.position, other.role.size)
                    .positions()
                    .any(|at| at.distance(own.position) <= reach)
        };
        own.map
            .into_iter()
            .flat_map(|map| game.actors_on(map))
            .filter(move |other| *other != enemy && joins(game.actor(*other)))
    }

    /// Whether walking into it, or pressing confirm at it, might change something.
    pub(super) fn is_worth_a_try(&self, actor: ActorId) -> bool {
        let (game, study) = (&self.game, &self.study);
        let (live, role) = (game.actor(actor), game.role(actor));
        let is_involved = self.is_involved(actor);
        if is_involved
            && [&role.rules, &game.world.rules]
                .iter()
                .any(|rules| study.has_rule(rules, &[Trigger::Interact]))
        {
            return true;
        } else if game.is_locked(actor) {
            return game.fitting_key(actor).is_some();
        }
        let has_business = is_involved
            || role.is_body_bag
            || !live.inventory.is_empty()
            || study.ess_matters && (!role.is_free || !live.ess.is_zero());
        role.is_goal
            || role.is_pushable
            || role.is_hostile && !game.is_real_time()
            || role.is_door && !role.is_sealed && !live.is_open
            || (role.trades || role.is_free) && has_business
    }

    /// Whether dealing with it now loses nothing that leaving it would keep.
    pub(super) fn is_harmless(&self, actor: ActorId) -> bool {
        let (game, live, role) = (&self.game, self.game.actor(actor), self.game.role(actor));
        let is_safe = |item: &str| self.stakes.harmless.contains(item);
        if self.is_involved(actor) || role.is_goal || role.portal.is_some() || role.is_pushable {
            false
        } else if game.is_locked(actor) {
            game.locks(actor).all(|lock| is_safe(&lock.name))
        } else {
            let is_gift = live.inventory.iter().all(|slot| is_safe(&slot.name))
                && (live.ess.is_zero() || !self.study.rules_read_ess);
            is_gift
                && (role.is_free || !role.trades)
                && !(role.is_hostile && self.allies_of(actor).next().is_some())
        }
    }
}
