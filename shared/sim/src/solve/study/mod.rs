//! Which rules, flags, items and actors can have a bearing on winning. It starts from what wins, loses, locks and
//! blocks, and adds whatever those depend on until there is no more. All else is left out of the search.
#![warn(clippy::wildcard_enum_match_arm)]

mod blocks;
mod doubts;
mod numbers;
mod overlap;

use std::sync::Arc;

use dungeon_content::property::actor;
use dungeon_content::rules::{BlockKind, Trigger, field};
use dungeon_content::{AbilityKind, Column, Position, fold};

pub(super) use doubts::FULL_BAGS;
pub(super) use numbers::Numbers;
pub(super) use overlap::stands_and_answers;

use crate::Game;
use crate::collections::{OrderedMap, OrderedSet};
use crate::story::Rule;
use crate::world::{MapIndex, Role};

#[derive(Default)]
pub(super) struct Study {
    /// The labels of the rules that matter, and of those among them that change something.
    rules: OrderedSet<Arc<str>>,
    acting_rules: OrderedSet<Arc<str>>,
    triggers: Vec<Trigger>,
    kinds: OrderedSet<BlockKind>,
    /// These four hold folded names.
    flags: OrderedSet<String>,
    /// The items that those rules ask about or take.
    asked_items: OrderedSet<String>,
    /// The actors, Granters and Types that they name, and the actors that vie for a cell.
    names: OrderedSet<String>,
    /// The actors of which they ask whether they are open.
    watched_doors: OrderedSet<String>,
    /// Locks, their keys, the items that are asked about and, where Ess matters, whatever has a price.
    items: OrderedSet<Arc<str>>,
    folded_items: OrderedSet<String>,
    /// Whether a name is worked out in play, so that it could be any.
    names_anything: bool,
    /// Whether a rule names one of those that are made in play, such as `Rat~2`.
    pub(super) names_made: bool,
    /// Whether one of the game's own rules that matter answers for every actor.
    covers_all_actors: bool,
    pub(super) rules_read_ess: bool,
    pub(super) ess_matters: bool,
    pub(super) reads_position: bool,
    pub(super) reads_hit_points: bool,
    pub(super) can_be_won: bool,
    pub(super) has_blocking_movers: bool,
    pub(super) numbers: Numbers,
    /// The slots that abilities could take, which cannot be dropped and are otherwise left out.
    pub(super) undroppable: usize,
    /// Whether there are more kinds of thing than the party has room for.
    pub(super) can_fill_bags: bool,
    /// What a player can do and the search does not try. It casts doubt only on a finding that there is no way.
    pub(super) untried: Vec<String>,
    /// What the search does not follow, with the map that it is confined to.
    pub(super) doubts: Vec<(Option<MapIndex>, String)>,
}

/// A list of rules, of which the first that holds runs.
struct RuleList {
    rules: Vec<Arc<Rule>>,
    /// The index of the actor that `self` means.
    owner: Option<usize>,
    map: Option<MapIndex>,
    /// Whether an interaction would do something, to it or to what shares its cell, if no rule took its place.
    has_default: bool,
}

/// A game with one more actor for each Granter or Type that a rule could bring into play.
struct Cast {
    game: Game,
    lists: Vec<RuleList>,
    /// By folded name, the actors of that name or template, and all that those may become or have been.
    kin: OrderedMap<String, Vec<usize>>,
    has_pushables: bool,
}

fn with_templates(game: &Game) -> Game {
    let (mut game, mut made, mut seen) = (game.clone(), OrderedSet::default(), 0);
    let tiles = game
        .world
        .maps
        .iter()
        .flat_map(|play_map| play_map.tile_rules.iter().flatten());
    let mut rules: Vec<_> = game.world.rules.iter().chain(tiles).cloned().collect();
    rules.extend(game.pending_rules().into_iter().map(|(_, rule)| rule));
    while seen < game.state.actors.len() {
        rules.extend(
            game.state.actors[seen..]
                .iter()
                .flat_map(|actor| actor.role.rules.clone()),
        );
        seen = game.state.actors.len();
        for rule in std::mem::take(&mut rules) {
            for block in rule.block.with_inner_blocks() {
                if let (BlockKind::Spawn | BlockKind::Become, Some(template)) =
                    (block.kind, block.name(block.main()))
                    && made.insert(fold(template).into_owned())
                {
                    game.make(template, Position::ZERO);
                }
            }
        }
    }
    game
}

impl Cast {
    fn new(game: &Game, study: &mut Study) -> Self {
        let game = with_templates(game);
        let world = &game.world;
        let scenery = |rules: Vec<Arc<Rule>>, map| RuleList {
            rules,
            owner: None,
            map,
            has_default: false,
        };
        let mut lists = vec![scenery(
            world
                .rules
                .iter()
                .filter(|rule| rule.trigger.is_of_map())
                .cloned()
                .collect(),
            None,
        )];
        for (index, play_map) in world.maps.iter().enumerate() {
            lists.extend(
                play_map
                    .tile_rules
                    .iter()
                    .map(|rules| scenery(rules.clone(), Some(MapIndex(index)))),
            );
        }
        for (owner, rule) in game.pending_rules() {
            lists.push(RuleList {
                owner: owner.actor().map(|actor| actor.0),
                ..scenery(vec![rule], None)
            });
        }
        let (rivals, mut kin) = (overlap::rivals(&game), OrderedMap::<_, Vec<_>>::default());
        for (index, actor) in game.state.actors.iter().enumerate() {
            let role = &actor.role;
            kin.entry(fold(&role.name).into_owned())
                .or_default()
                .push(index);
            if rivals.contains(&index) {
                study.names.insert(fold(&role.name).into_owned());
            }
            // A Granter acts only through those who receive it.
            let own = role.key.and_then(|key| world.content.actor(key));
            if actor.map.is_some() || own.is_none_or(|own| !own.get(&actor::GRANTER)) {
                lists.push(RuleList {
                    rules: role
                        .rules
                        .iter()
                        .chain(world.rules.iter().filter(|rule| !rule.trigger.is_of_map()))
                        .cloned()
                        .collect(),
                    owner: Some(index),
                    map: actor.map.filter(|_| actor.made_from.is_none()),
                    // One that is made in play may come to stand in front of anything.
                    has_default: overlap::has_default(role)
                        || rivals.contains(&index)
                        || actor.made_from.is_some(),
                });
                study.can_be_won |= role.is_goal;
            }
        }
        lists.retain(|list| !list.rules.is_empty());
        let has_pushables = game.state.actors.iter().any(|actor| actor.role.is_pushable);
        let mut cast = Self {
            game,
            lists,
            kin,
            has_pushables,
        };
        cast.join_forms();
        cast
    }

    /// An actor and what it may become are one.
    fn join_forms(&mut self) {
        let mut pairs = Vec::new();
        for list in &self.lists {
            let blocks = list
                .rules
                .iter()
                .flat_map(|rule| rule.block.with_inner_blocks());
            for block in blocks.filter(|block| block.kind == BlockKind::Become) {
                pairs.push(
                    [
                        blocks::actor_of(block, &field::OR_SELF),
                        blocks::name_of(block),
                    ]
                    .map(|name| self.key(name, list.owner)),
                );
            }
        }
        for keys in pairs {
            let mut all: Vec<_> = keys
                .iter()
                .filter_map(|key| self.kin.get(key))
                .flatten()
                .copied()
                .collect();
            all.sort_unstable();
            all.dedup();
            for index in &all {
                self.kin.insert(
                    fold(&self.game.state.actors[*index].role.name).into_owned(),
                    all.clone(),
                );
            }
        }
    }

    /// One that was made in play, such as `Rat~2`, stands for all of its kind.
    fn key(&self, name: &str, owner: Option<usize>) -> String {
        let actors = &self.game.state.actors;
        let name = match name {
            dungeon_content::rules::SELF => owner.map_or("", |owner| &actors[owner].role.name),
            dungeon_content::rules::LEADER => &actors[self.game.leader().0].role.name,
            name if self.game.world.actor_named(name).is_some() => name,
            name => name.split('~').next().unwrap_or(name),
        };
        fold(name).into_owned()
    }

    fn named(&self, name: &str, owner: Option<usize>) -> &[usize] {
        self.kin
            .get(&self.key(name, owner))
            .map_or(&[], Vec::as_slice)
    }
}

impl Study {
    pub(super) fn new(game: &Game) -> Self {
        let mut study = Self::default();
        let mut cast = Cast::new(game, &mut study);
        loop {
            let before = study.size();
            study.find_items(&cast);
            for list in &cast.lists {
                study.read_list(&cast, list);
            }
            let is_for_actors = |rule: &Arc<Rule>| {
                !rule.trigger.is_of_map()
                    && rule.trigger != Trigger::Use
                    && study.matters(&rule.label)
            };
            study.covers_all_actors = cast.game.world.rules.iter().any(is_for_actors);
            if study.size() == before {
                break;
            }
            // A chain of quests may run either way through the list.
            cast.lists.reverse();
        }
        study.can_be_won |= study.kinds.contains(&BlockKind::Win);
        let mut roles = cast.game.state.actors.iter().map(|actor| &actor.role);
        study.has_blocking_movers =
            roles.any(|role| role.movement.is_some() && (role.is_blocking || role.is_hostile));
        study.numbers = Numbers::new(&study, &cast);
        study.find_doubts(&cast);
        study
    }

    /// It grows with all that is found out.
    fn size(&self) -> usize {
        let sets = [
            &self.flags,
            &self.asked_items,
            &self.names,
            &self.watched_doors,
            &self.folded_items,
        ];
        let switches = [
            self.names_anything,
            self.covers_all_actors,
            self.rules_read_ess,
            self.ess_matters,
            self.reads_hit_points,
        ];
        sets.iter().map(|set| set.len()).sum::<usize>()
            + switches.iter().filter(|is_on| **is_on).count()
            + self.rules.len()
            + self.acting_rules.len()
            + self.kinds.len()
    }

    pub(super) fn matters(&self, rule: &str) -> bool {
        self.rules.contains(rule)
    }

    pub(super) fn acts(&self, rule: &Rule) -> bool {
        self.acting_rules.contains(&rule.label)
    }

    pub(super) fn has_rule(&self, rules: &[Arc<Rule>], triggers: &[Trigger]) -> bool {
        rules
            .iter()
            .any(|rule| triggers.contains(&rule.trigger) && self.matters(&rule.label))
    }

    pub(super) fn has_trigger(&self, triggers: &[Trigger]) -> bool {
        triggers
            .iter()
            .any(|trigger| self.triggers.contains(trigger))
    }

    pub(super) fn has_block(&self, kinds: &[BlockKind]) -> bool {
        kinds.iter().any(|kind| self.kinds.contains(kind))
    }

    pub(super) fn is_flag(&self, folded: &str) -> bool {
        self.flags.contains(folded)
    }

    /// It takes the name as the ability table spells it.
    pub(super) fn is_item(&self, name: &str) -> bool {
        self.items.contains(name)
    }

    pub(super) fn asks_about(&self, item: &str) -> bool {
        self.names_anything
            || !self.asked_items.is_empty() && self.asked_items.contains(fold(item).as_ref())
    }

    /// Whether a rule that matters is its own, or names it.
    pub(super) fn involves(&self, role: &Role) -> bool {
        let is_named = || {
            role.templates
                .iter()
                .chain([&role.name])
                .any(|name| self.names.contains(fold(name).as_ref()))
        };
        self.names_anything
            || self.covers_all_actors
            || role.rules.iter().any(|rule| self.matters(&rule.label))
            || !self.names.is_empty() && is_named()
    }

    /// Whether it has a part to play, beyond standing in the way.
    pub(super) fn has_a_part(&self, actor: &crate::state::Actor) -> bool {
        self.involves(&actor.role) || self.has_goods_or_use(actor)
    }

    pub(super) fn has_goods_or_use(&self, actor: &crate::state::Actor) -> bool {
        let role = &actor.role;
        let has_wealth = self.ess_matters && (!actor.ess.is_zero() || role.trades && !role.is_free);
        role.is_goal
            || role.portal.is_some()
            || role.is_pushable
            || has_wealth
            || actor.inventory.iter().any(|slot| self.is_item(&slot.name))
    }

    fn find_items(&mut self, cast: &Cast) {
        let game = &cast.game;
        if self.items.is_empty() {
            let held = game
                .state
                .actors
                .iter()
                .flat_map(|actor| game.locks_of(actor))
                .map(|lock| &*lock.name);
            let blocks = cast
                .lists
                .iter()
                .flat_map(|list| &list.rules)
                .flat_map(|rule| rule.block.with_inner_blocks());
            let given = blocks
                .filter(|block| block.kind == BlockKind::Give)
                .map(blocks::name_of);
            for lock in held
                .chain(given)
                .filter_map(|name| game.world.ability(name))
                .filter(|item| item.kind() == AbilityKind::Lock)
            {
                self.add_item(lock.name());
            }
        }
        for ability in &game.content().abilities().rows {
            let is_goods = self.ess_matters && !ability.value().is_zero();
            let is_key = ability.kind() == AbilityKind::Key
                && self
                    .folded_items
                    .contains(fold(ability.cell(Column::Opens)).as_ref());
            if is_goods || is_key || self.asks_about(ability.name()) {
                self.add_item(ability.name());
            }
        }
        let is_dear = |item: &str| {
            self.is_item(item)
                && game.world.ability(item).is_some_and(|ability| {
                    ability.kind() != AbilityKind::Lock && !ability.value().is_zero()
                })
        };
        let mut shops = game
            .state
            .actors
            .iter()
            .filter(|actor| actor.role.trades && !actor.role.is_free);
        let has_dear_stock = shops.any(|shop| {
            shop.inventory.iter().any(|slot| is_dear(&slot.name))
                || self.has_block(&[BlockKind::Give]) && self.involves(&shop.role)
        });
        self.ess_matters |= self.rules_read_ess || has_dear_stock;
    }

    fn add_item(&mut self, name: &str) {
        if !self.items.contains(name) {
            self.items.insert(name.into());
            self.folded_items.insert(fold(name).into_owned());
        }
    }

    /// A rule that does nothing itself still matters if it can take the place of one that does.
    fn read_list(&mut self, cast: &Cast, list: &RuleList) {
        let mut answered = Vec::new();
        for rule in list.rules.iter().rev() {
            if self.has_bearing(&rule.block, cast, list.owner) {
                self.acting_rules.insert(rule.label.clone());
                answered.push(rule.trigger);
            }
            if answered.contains(&rule.trigger)
                || list.has_default && rule.trigger == Trigger::Interact
                || self.matters(&rule.label)
            {
                self.rules.insert(rule.label.clone());
                self.names_anything |=
                    rule.trigger == Trigger::Use && rule.block.name(&field::WITH).is_none();
                if !self.triggers.contains(&rule.trigger) {
                    self.triggers.push(rule.trigger);
                }
                self.read_rule(rule, cast, list.owner);
            }
        }
    }
}
