//! Which rules, flags and items can have a bearing on winning. It starts from keys, locks and the actions that change
//! the world, and adds whatever those depend on until there is no more.

mod doubts;
mod overlap;

use std::sync::Arc;

use dungeon_content::expression::{Datum, Expression, Function, Operator};
use dungeon_content::property::{Referent, actor};
use dungeon_content::rules::{Block, BlockKind, Changes, Spot, Takes, Trigger, field};
use dungeon_content::{AbilityKind, Position, fold};

pub(super) use overlap::stands_and_answers;

use crate::Game;
use crate::collections::OrderedSet;
use crate::story::Rule;
use crate::world::{MapIndex, Role};

#[derive(Clone, Default, PartialEq)]
pub(super) struct Study {
    /// The labels of the rules that matter.
    rules: OrderedSet<Arc<str>>,
    triggers: Vec<Trigger>,
    verbs: OrderedSet<BlockKind>,
    /// These three hold folded names.
    flags: OrderedSet<String>,
    /// The items that those rules ask about or take.
    asked_items: OrderedSet<String>,
    /// The actors, Granters and Types that they name, and the actors that vie for a cell.
    names: OrderedSet<String>,
    /// Keys, locks, the items that are asked about and, where Ess matters, whatever has a price.
    items: OrderedSet<Arc<str>>,
    /// Whether a name is worked out in play, so that it could be any.
    names_anything: bool,
    /// Whether one of the game's own rules that matter answers for every actor.
    covers_all_actors: bool,
    pub(super) rules_read_ess: bool,
    pub(super) ess_matters: bool,
    pub(super) reads_position: bool,
    pub(super) can_be_won: bool,
    /// Whether a rule that matters asks for an exact amount, or for who of the party holds a thing.
    reads_shares: bool,
    /// The slots that abilities could take, which cannot be dropped and are otherwise left out.
    pub(super) undroppable: usize,
    /// What a player can do and the search does not try. It casts doubt only on a finding that there is no way.
    pub(super) untried: Vec<String>,
    /// What is not modelled, with the map that it is confined to.
    pub(super) doubts: Vec<(Option<MapIndex>, String)>,
}

/// A list of rules, of which the first that holds runs.
struct RuleList {
    rules: Vec<Arc<Rule>>,
    map: Option<MapIndex>,
    /// Whether an interaction would do something, to it or to what shares its cell, if no rule took its place.
    has_default: bool,
}

pub(super) fn each_block<'a>(block: &'a Block, visit: &mut impl FnMut(&'a Block)) {
    visit(block);
    let lists = block
        .kind
        .fields()
        .iter()
        .filter_map(|field| block.list(field));
    for inner in lists.flat_map(|list| list.iter()) {
        each_block(inner, visit);
    }
}

/// The game with one more actor for each Granter or Type that a rule could bring into play.
fn with_templates(game: &Game) -> Game {
    let (mut game, mut made, mut seen) = (game.clone(), OrderedSet::default(), 0);
    let tiles = game
        .world
        .maps
        .iter()
        .flat_map(|play_map| play_map.tile_rules.iter().flatten());
    let mut rules: Vec<_> = game.world.rules.iter().chain(tiles).cloned().collect();
    while seen < game.state.actors.len() {
        rules.extend(
            game.state.actors[seen..]
                .iter()
                .flat_map(|actor| actor.role.rules.clone()),
        );
        seen = game.state.actors.len();
        for rule in std::mem::take(&mut rules) {
            each_block(&rule.block, &mut |block| {
                let template = block
                    .name(block.main())
                    .filter(|_| matches!(block.kind, BlockKind::Spawn | BlockKind::Become));
                template
                    .filter(|name| made.insert(fold(name).into_owned()))
                    .and_then(|name| game.make(name, Position::ZERO));
            });
        }
    }
    game
}

impl Study {
    pub(super) fn new(game: &Game) -> Self {
        let (game, mut study) = (with_templates(game), Self::default());
        let (world, mut lists) = (&game.world, Vec::new());
        lists.push(RuleList {
            rules: world.rules.clone(),
            map: None,
            has_default: false,
        });
        for (index, play_map) in world.maps.iter().enumerate() {
            lists.extend(play_map.tile_rules.iter().map(|rules| RuleList {
                rules: rules.clone(),
                map: Some(MapIndex(index)),
                has_default: false,
            }));
        }
        let rivals = overlap::rivals(&game);
        for (index, actor) in game.state.actors.iter().enumerate() {
            let role = &actor.role;
            if rivals.contains(&index) {
                study.name(&role.name);
            }
            let shared = world.rules.iter().filter(|rule| !rule.trigger.is_of_map());
            // One that is made in play may come to stand in front of anything.
            let has_default =
                overlap::has_default(role) || rivals.contains(&index) || actor.made_from.is_some();
            // A Granter acts only through those who receive it.
            let is_in_play = actor.map.is_some()
                || role
                    .key
                    .and_then(|key| world.content.actor(key))
                    .is_none_or(|own| !own.get(&actor::GRANTER));
            lists.extend(is_in_play.then(|| RuleList {
                rules: role.rules.iter().chain(shared).cloned().collect(),
                map: actor.map.filter(|_| actor.made_from.is_none()),
                has_default,
            }));
            study.can_be_won |= is_in_play && role.is_goal;
        }
        lists.retain(|list| !list.rules.is_empty());

        loop {
            let before = study.clone();
            study.find_items(&game);
            for list in &lists {
                study.read_list(list);
            }
            if study == before {
                break;
            }
        }
        study.can_be_won |= study.verbs.contains(&BlockKind::Win);
        let is_for_actors = |trigger| {
            matches!(
                trigger,
                Trigger::Interact
                    | Trigger::Enter
                    | Trigger::Defeat
                    | Trigger::Hit
                    | Trigger::Press
                    | Trigger::Release
            )
        };
        study.covers_all_actors = world
            .rules
            .iter()
            .any(|rule| study.matters(&rule.label) && is_for_actors(rule.trigger));
        study.find_doubts(&game, &lists);
        study
    }

    pub(super) fn matters(&self, rule: &str) -> bool {
        self.rules.contains(rule)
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

    pub(super) fn has_verb(&self, verbs: &[BlockKind]) -> bool {
        verbs.iter().any(|verb| self.verbs.contains(verb))
    }

    pub(super) fn is_flag(&self, folded: &str) -> bool {
        self.flags.contains(folded)
    }

    /// By the name as the ability table spells it.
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

    fn find_items(&mut self, game: &Game) {
        for ability in &game.content().abilities().rows {
            let is_goods = self.ess_matters && !ability.value().is_zero();
            if is_goods
                || matches!(ability.kind(), AbilityKind::Key | AbilityKind::Lock)
                || self.asks_about(ability.name())
            {
                self.items.insert(ability.name().into());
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
                || self.involves(&shop.role) && self.has_verb(&[BlockKind::Give])
        });
        self.ess_matters |= self.rules_read_ess || has_dear_stock;
    }

    /// A rule that does nothing itself still matters if it can take the place of one that does.
    fn read_list(&mut self, list: &RuleList) {
        for (index, rule) in list.rules.iter().enumerate() {
            let mut rivals = list.rules[index..]
                .iter()
                .filter(|other| other.trigger == rule.trigger);
            if list.has_default && rule.trigger == Trigger::Interact
                || rivals.any(|other| self.acts(&other.block))
            {
                self.rules.insert(rule.label.clone());
                self.names_anything |=
                    rule.trigger == Trigger::Use && rule.block.name(&field::WITH).is_none();
                self.triggers
                    .extend((!self.triggers.contains(&rule.trigger)).then_some(rule.trigger));
                each_block(&rule.block, &mut |block| self.read_block(block));
            }
        }
    }

    pub(super) fn acts(&self, rule: &Block) -> bool {
        let mut acts = false;
        each_block(rule, &mut |block| acts |= self.changes_something(block));
        acts
    }

    /// Whether running it could leave the party worse off.
    fn takes_away(&self, rule: &Block) -> bool {
        let mut takes = false;
        each_block(rule, &mut |block| {
            takes |= self.changes_something(block)
                && !matches!(
                    block.kind,
                    BlockKind::Win | BlockKind::Open | BlockKind::Give | BlockKind::Earn
                )
        });
        takes
    }

    fn changes_something(&self, block: &Block) -> bool {
        let name = || fold(block.name(block.main()).map_or("", String::as_str));
        match block.kind.changes() {
            Changes::Flag => self.flags.contains(name().as_ref()),
            Changes::Items if block.kind == BlockKind::Give => {
                self.items.iter().any(|item| fold(item) == name())
            }
            Changes::Purse if block.kind == BlockKind::Earn => self.ess_matters,
            Changes::HitPoints => block.kind != BlockKind::Heal,
            Changes::Outcome
            | Changes::Items
            | Changes::Purse
            | Changes::Openness
            | Changes::Cast
            | Changes::Place => true,
            Changes::Presentation | Changes::Flow | Changes::Facing | Changes::Checkpoint => false,
        }
    }

    fn read_block(&mut self, block: &Block) {
        let steers = matches!(
            block.kind,
            BlockKind::When | BlockKind::Text | BlockKind::If | BlockKind::While
        );
        // These two can fail, and so end the rule, for want of the actor that they name.
        if !steers
            && !self.changes_something(block)
            && !matches!(block.kind, BlockKind::Camera | BlockKind::Give)
        {
            return;
        }
        self.verbs.insert(block.kind);
        self.rules_read_ess |= block.kind == BlockKind::Pay;
        self.reads_position |= matches!(block.kind, BlockKind::Spawn | BlockKind::Move)
            || block.kind == BlockKind::Teleport && block.name(&field::OR_LEADER).is_some();
        for field in block.kind.fields() {
            if let Some(expression) = block.expression(field) {
                self.read_expression(expression);
            }
            match (field.takes, block.name(field), block.spot(field)) {
                (Takes::Reference(Referent::Ability), Some(item), _)
                    if block.kind != BlockKind::Give =>
                {
                    _ = self.asked_items.insert(fold(item).into_owned())
                }
                (Takes::Reference(Referent::Actor), Some(name), _)
                | (_, _, Some(Spot::Actor(name))) => self.name(name),
                _ => {}
            }
        }
    }

    /// One that was made in play, such as `Rat~2`, stands for all of its kind.
    fn name(&mut self, name: &str) {
        self.names.extend(
            [name, name.split('~').next().unwrap_or(name)].map(|name| fold(name).into_owned()),
        );
    }

    fn read_expression(&mut self, expression: &Expression) {
        match expression {
            Expression::Literal(_) => {}
            Expression::Name(name) => match fold(name).as_ref() {
                "x" | "y" | "map" => self.reads_position = true,
                "ess" => self.rules_read_ess = true,
                flag => _ = self.flags.insert(flag.to_owned()),
            },
            Expression::Not(inner) => self.read_expression(inner),
            Expression::Chain(first, rest) => {
                let mut operands = rest.iter().map(|(_, operand)| operand).chain([&**first]);
                let is_exact = rest
                    .iter()
                    .any(|(operator, _)| matches!(operator, Operator::Equal | Operator::Unequal));
                self.reads_shares |= is_exact
                    && operands
                        .clone()
                        .any(|operand| matches!(operand, Expression::Call(Function::Amount, _)));
                for operand in operands.by_ref() {
                    self.read_expression(operand);
                }
            }
            Expression::Call(function, arguments) => {
                // Reading hit points depends on fights as much as Hurt does.
                self.verbs
                    .extend((*function == Function::Hp).then_some(BlockKind::Hurt));
                self.reads_position |= *function == Function::Count;
                for (argument, referent) in arguments.iter().zip(function.arguments()) {
                    match (argument, referent) {
                        (Expression::Literal(Datum::Text(item)), Referent::Ability) => {
                            _ = self.asked_items.insert(fold(item).into_owned())
                        }
                        (Expression::Literal(Datum::Text(name)), _) => self.name(name),
                        (Expression::Name(name), _)
                            if ["self", "leader"].contains(&fold(name).as_ref()) => {}
                        _ => {
                            self.names_anything = true;
                            self.read_expression(argument);
                        }
                    }
                }
            }
        }
    }
}
