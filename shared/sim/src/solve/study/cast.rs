//! Who could take part in a game, each with the rules that its events would ask.

use std::sync::Arc;

use dungeon_content::property::actor;
use dungeon_content::rules::{Block, BlockKind, PARTY, Trigger, field};
use dungeon_content::{Format, Position, fold};

use super::{Study, blocks, overlap};
use crate::collections::{OrderedMap, OrderedSet};
use crate::story::Rule;
use crate::world::MapIndex;
use crate::{ActorId, Game};

/// A list of rules, of which the first that holds runs.
pub(super) struct RuleList {
    pub(super) rules: Vec<Arc<Rule>>,
    /// The index of the actor that `self` means.
    pub(super) owner: Option<usize>,
    pub(super) map: Option<MapIndex>,
    /// The entry of that map's legend, if it is a tile's.
    pub(super) tile: Option<usize>,
    /// Whether an interaction would do something, to it or to what shares its cell, if no rule took its place.
    pub(super) has_default: bool,
}

/// A game with one more actor for each Granter or Type that a rule could bring into play.
pub(super) struct Cast {
    pub(super) game: Game,
    pub(super) lists: Vec<RuleList>,
    /// By folded name, the actors of that name or template, and all that those may become or have been.
    pub(super) kin: OrderedMap<String, Vec<usize>>,
    /// Those who are of the party, or whom a rule could bring into it.
    pub(super) members: Vec<usize>,
    pub(super) has_pushables: bool,
}

/// A rule as it is for one owner: with its constant values filled in, and with every rule that a Call could lead to
/// inside that Call.
fn spelled_out(game: &Game, rule: &Arc<Rule>, owner: Option<usize>) -> Arc<Rule> {
    if game.world.format == Format::One {
        return rule.clone();
    }
    let own = owner.map(ActorId).map(|id| (game.role(id), Some(id)));
    let known = |name: &str| game.constant(name, own);
    let called = |first: &str| {
        let mut names = OrderedSet::from_iter([fold(first).into_owned()]);
        let mut blocks = Vec::<Block>::new();
        let mut next = 0;
        while let Some(name) = names.get_index(next).cloned() {
            next += 1;
            for rule in game.world.rules.iter().filter(|rule| rule.is_called(&name)) {
                let block = rule.block.spelled_out(&known, &|_| None);
                let inner = block.with_inner_blocks().into_iter();
                let calls = inner.filter(|own| own.kind == BlockKind::Call);
                names.extend(calls.map(|call| fold(blocks::name_of(call)).into_owned()));
                blocks.push(block);
            }
        }
        Some(blocks.into())
    };
    let block = rule.block.spelled_out(&known, &called);
    if block == rule.block {
        return rule.clone();
    }
    Arc::new(Rule {
        block,
        ..Rule::clone(rule)
    })
}

/// An actor's own, and then those of the game's that answer for it.
fn rules_of_actor(game: &Game, index: usize) -> Vec<Arc<Rule>> {
    let shared = game
        .world
        .rules
        .iter()
        .filter(|rule| !rule.trigger.is_of_map());
    let rules = game.state.actors[index].role.rules.iter().chain(shared);
    let rules = rules.filter(|rule| rule.trigger != Trigger::Call);
    rules
        .map(|rule| spelled_out(game, rule, Some(index)))
        .collect()
}

/// The lists of the game as a whole, of each tile, and of the rules that are under way.
fn other_lists(game: &Game) -> Vec<RuleList> {
    let list = |rules: &mut dyn Iterator<Item = &Arc<Rule>>, owner, map| RuleList {
        rules: rules.map(|rule| spelled_out(game, rule, owner)).collect(),
        owner,
        map,
        tile: None,
        has_default: false,
    };
    let mut of_map = game
        .world
        .rules
        .iter()
        .filter(|rule| rule.trigger.is_of_map());
    let mut lists = vec![list(&mut of_map, None, None)];
    for (index, play_map) in game.play_maps().enumerate() {
        lists.extend(
            play_map
                .tile_rules
                .iter()
                .enumerate()
                .map(|(tile, rules)| RuleList {
                    tile: Some(tile),
                    ..list(&mut rules.iter(), None, Some(MapIndex(index)))
                }),
        );
    }
    for (owner, rule) in game.pending_rules() {
        lists.push(list(
            &mut [&rule].into_iter(),
            owner.actor().map(|actor| actor.0),
            None,
        ));
    }
    lists
}

fn with_templates(game: &Game) -> Game {
    let (mut game, mut made, mut seen) = (game.clone(), OrderedSet::default(), 0);
    let mut rules: Vec<_> = other_lists(&game)
        .into_iter()
        .flat_map(|list| list.rules)
        .collect();
    while seen < game.state.actors.len() {
        rules
            .extend((seen..game.state.actors.len()).flat_map(|index| rules_of_actor(&game, index)));
        seen = game.state.actors.len();
        for rule in std::mem::take(&mut rules) {
            for block in rule.block.with_inner_blocks() {
                if let Some(template) = block.name(block.main())
                    && (matches!(block.kind, BlockKind::Spawn | BlockKind::Become)
                        || block.kind == BlockKind::Battle && game.granter(template).is_some())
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
    pub(super) fn new(game: &Game, study: &mut Study) -> Self {
        let game = with_templates(game);
        let world = &game.world;
        let mut lists = other_lists(&game);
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
                    rules: rules_of_actor(&game, index),
                    owner: Some(index),
                    tile: None,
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
            members: game.party().iter().map(|member| member.0).collect(),
            game,
            lists,
            kin,
            has_pushables,
        };
        cast.join_forms();
        cast.find_members();
        cast
    }

    fn find_members(&mut self) {
        let mut members = OrderedSet::from_iter(self.members.iter().copied());
        for list in &self.lists {
            let blocks = list
                .rules
                .iter()
                .flat_map(|rule| rule.block.with_inner_blocks());
            for join in blocks.filter(|block| block.kind == BlockKind::Join) {
                members.extend(self.named(blocks::name_of(join), list.owner));
            }
        }
        self.members = members.into_iter().collect();
        self.kin
            .entry(PARTY.to_owned())
            .or_insert_with(|| self.members.clone());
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
    pub(super) fn key(&self, name: &str, owner: Option<usize>) -> String {
        let actors = &self.game.state.actors;
        let name = match name {
            dungeon_content::rules::SELF => owner.map_or("", |owner| &actors[owner].role.name),
            dungeon_content::rules::LEADER => &actors[self.game.leader().0].role.name,
            name if self.game.world.actor_named(name).is_some() => name,
            name => name.split('~').next().unwrap_or(name),
        };
        fold(name).into_owned()
    }

    pub(super) fn named(&self, name: &str, owner: Option<usize>) -> &[usize] {
        self.kin
            .get(&self.key(name, owner))
            .map_or(&[], Vec::as_slice)
    }
}
