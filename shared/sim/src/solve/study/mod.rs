//! Which rules, flags, items and actors can have a bearing on winning. It starts from what wins, loses, locks and
//! blocks, and adds whatever those depend on until there is no more. All else is left out of the search.
#![warn(clippy::wildcard_enum_match_arm)]

mod blocks;
mod cast;
mod cells;
mod doubts;
mod numbers;
mod overlap;

use std::sync::Arc;

use dungeon_content::rules::{BlockKind, Trigger, field, value_key};
use dungeon_content::{AbilityKind, Column, Content, fold};

use cast::{Cast, RuleList};
pub(super) use doubts::FULL_BAGS;
pub(super) use numbers::Numbers;
pub(super) use overlap::stands_and_answers;

use crate::Game;
use crate::collections::OrderedSet;
use crate::edges::Place;
use crate::own_values::OwnValues;
use crate::role::Role;
use crate::story::Rule;
use crate::world::MapIndex;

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
    /// Whether the game has something that could do anything at all.
    is_beyond: bool,
    /// Whether a rule names one of those that are made in play, such as `Rat~2`.
    pub(super) names_made: bool,
    /// Whether one of the game's own rules that matter answers for every actor.
    covers_all_actors: bool,
    pub(super) rules_read_ess: bool,
    pub(super) ess_matters: bool,
    pub(super) reads_position: bool,
    pub(super) reads_hit_points: bool,
    pub(super) can_be_won: bool,
    /// The cells that a Set Tile that matters may change.
    pub(super) changing_cells: OrderedSet<Place>,
    /// Whether a Roll or a drop matters, so that what holds for one seed may not for another.
    pub(super) has_rolls: bool,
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

/// The name that a flag has here. One property's own values are followed together, on whichever actor.
pub(super) fn flag_key(content: &Content, name: &str) -> String {
    match content.own_value(name) {
        Some(value) => key_of_value(&value_key(value.property)),
        None => fold(name).into_owned(),
    }
}

fn key_of_value(key: &str) -> String {
    format!(".{key}")
}

impl Study {
    pub(super) fn new(game: &Game) -> Self {
        let mut study = Self::default();
        let mut cast = Cast::new(game, &mut study);
        study.find_what_is_beyond(&cast);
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
        let mut drops = cast
            .game
            .state
            .actors
            .iter()
            .flat_map(|actor| &actor.role.talents().drops);
        study.has_rolls = study.has_block(&[BlockKind::Roll])
            || drops.any(|drop| study.folded_items.contains(fold(&drop.name).as_ref()));
        study.find_changing_cells(&cast);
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

    /// Whether a flag or an own value matters, by its name in a rule.
    pub(super) fn follows(&self, content: &Content, name: &str) -> bool {
        self.is_flag(&flag_key(content, name))
    }

    /// Those of an actor's own values that matter, as far as they do.
    pub(super) fn followed_values(&self, values: &OwnValues) -> OwnValues {
        let followed = values.0.iter().filter_map(|(key, value)| {
            let flag = Some(key_of_value(key)).filter(|flag| self.is_flag(flag))?;
            Some((key.clone(), self.numbers.limited(&flag, value)))
        });
        OwnValues(followed.collect())
    }

    /// Whether the search has throws of the dice to try.
    pub(super) fn has_chance(&self) -> bool {
        self.has_rolls || self.has_block(&[BlockKind::Battle])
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
            || (role.talents().drops.iter())
                .any(|drop| self.folded_items.contains(fold(&drop.name).as_ref()))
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
            let talents = game.state.actors.iter().map(|actor| actor.role.talents());
            let gained = talents.flat_map(|own| own.drops.iter().chain(&own.learns));
            let given = given.chain(gained.map(|entry| entry.name.as_str()));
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
