//! What a game uses of format 2, as far as a search must know it. Play never asks.

use dungeon_content::expression::Datum;
use dungeon_content::property::actor;
use dungeon_content::rules::{
    BlockKind, Changes, Field, LEADER, Level, LiveStat, SELF, Trigger, field, field_of,
    read_block_in, value_key,
};
use dungeon_content::{Amount, Format, Resolver, Token, Traits, same_name};
use serde_json::Value as Json;

use crate::role::Role;
use crate::world::World;
use crate::{ActorId, Game};

#[derive(Default)]
pub(crate) struct Survey {
    /// Whether a Roll, a drop or a token leaves anything to chance.
    pub(crate) has_rolls: bool,
    pub(crate) has_fights_by_rule: bool,
    /// The name of a state that does more than change how a fight goes.
    pub(crate) odd_state: Option<String>,
    /// The full hit points that each state gives, of those that set them.
    pub(crate) state_hit_points: Vec<Amount>,
    /// The keys of the properties that rules set, on whichever actor.
    changing_values: Vec<String>,
    /// The Actor of each Become, as it is written.
    becomers: Vec<String>,
}

fn text_of<'a>(block: &'a Json, field: &Field) -> &'a str {
    let text = field_of(block, field.name)
        .and_then(Json::as_str)
        .map(str::trim);
    text.filter(|text| !text.is_empty())
        .unwrap_or(field.default)
}

/// Whether its traits and its rules only make a fight easier or harder.
fn only_fights(traits: &Traits<'_>) -> bool {
    let is_for_fights = |name: &str| {
        let row = actor::ALL.iter().find(|row| row.name == name);
        row.is_some_and(|row| {
            let is_of_group = [
                actor::HP.group,
                actor::SPRITE.group,
                actor::LIGHT.group,
                actor::LEVEL.group,
                actor::ID.group,
            ]
            .contains(&row.group);
            is_of_group
                && ![actor::HOSTILE.name, actor::DROPS.name, actor::Z_INDEX.name].contains(&name)
                || [actor::RULES.name, actor::IMMUNE.name].contains(&name)
        })
    };
    let is_of_a_turn = |json: &Json| {
        read_block_in(json, Level::Rules, Format::Two).is_none_or(|rule| {
            let mut blocks = rule.with_inner_blocks().into_iter();
            matches!(rule.trigger(), Some(Trigger::Turn | Trigger::Hit))
                && blocks.all(|block| {
                    is_blow(block)
                        || block.kind != BlockKind::Call
                            && matches!(block.kind.changes(), Changes::Presentation | Changes::Flow)
                })
        })
    };
    let mut names = traits.records().flat_map(|record| record.iter());
    let mut rules = traits
        .rule_lists()
        .filter_map(|(_, list)| list.as_array())
        .flatten();
    names.all(|(name, _)| is_for_fights(name) || !actor::is_granted(name))
        && rules.all(is_of_a_turn)
}

/// Whether, in a battle, it only does what a fighter's turn could.
pub(crate) fn is_blow(block: &dungeon_content::rules::Block) -> bool {
    let target = block.name(&field::OR_LEADER).map_or(LEADER, String::as_str);
    let treats = matches!(
        block.kind,
        BlockKind::Heal | BlockKind::Hurt | BlockKind::Afflict | BlockKind::Cure
    );
    block.kind == BlockKind::Use
        || treats
            && !block.has_worked_out_name()
            && [SELF, LEADER, dungeon_content::rules::PARTY].contains(&target)
}

impl Survey {
    pub(crate) fn of(world: &World) -> Self {
        let content = &world.content;
        if world.format == Format::One {
            return Self::default();
        }
        let has_drops =
            |(_, own): (_, &dungeon_content::Properties)| own.value(actor::DROPS.name).is_some();
        let types = content.conditions().types.iter().map(|(_, own)| ((), own));
        let tokens = world.abilities.iter().map(|own| own.tokens());
        let given = content.blocks_of(BlockKind::Afflict).into_iter();
        let given = given.map(|block| text_of(block, &BlockKind::Afflict.fields()[0]));
        let mut states: Vec<_> = given
            .chain(tokens.clone().filter_map(|own| own.text(Token::State)))
            .collect();
        states.sort_unstable();
        states.dedup();
        let resolver = Resolver::new(content);
        let traits_of =
            |name: &str| Some(resolver.traits(content.actor(content.actor_named(name)?)?));
        let is_odd = |name: &&str| match traits_of(name) {
            Some(traits) => !only_fights(&traits) || content.notices_state(&traits),
            None => name.contains('{'),
        };
        let becomers = content.blocks_of(BlockKind::Become).into_iter();
        Self {
            has_rolls: !content.blocks_of(BlockKind::Roll).is_empty()
                || content
                    .actors()
                    .map(|(_, own)| ((), own))
                    .chain(types)
                    .any(has_drops)
                || tokens.clone().any(|own| own.has(Token::Chance)),
            has_fights_by_rule: !content.blocks_of(BlockKind::Battle).is_empty(),
            state_hit_points: states
                .iter()
                .filter_map(|name| traits_of(name)?.get_set(&actor::HP))
                .collect(),
            odd_state: states.iter().copied().find(is_odd).map(str::to_owned),
            changing_values: content.changing_values(),
            becomers: becomers
                .map(|block| text_of(block, &field::OR_SELF).to_owned())
                .collect(),
        }
    }
}

impl Game {
    /// Whether an actor of this role could become something else, and so have other properties.
    pub(crate) fn may_become(&self, role: &Role) -> bool {
        let is_meant = |name: &String| {
            if name != SELF {
                return name == LEADER || name.contains(['{', '~']) || same_name(name, &role.name);
            }
            let rules = role.rules.iter().chain(&self.world.rules);
            let mut blocks = rules.flat_map(|rule| rule.block.with_inner_blocks());
            blocks.any(|block| block.kind == BlockKind::Become)
        };
        self.world.survey().becomers.iter().any(is_meant)
    }

    /// What a name such as `self.Item` comes to, if it does all through the run. `own` is what `self` means, and an
    /// actor that has yet to be made has no id.
    pub(crate) fn constant(
        &self,
        name: &str,
        own: Option<(&Role, Option<ActorId>)>,
    ) -> Option<Datum> {
        let value = self.content().own_value(name)?;
        let key = value_key(value.property);
        let (role, id) = match value.owner {
            SELF => own?,
            LEADER => return None,
            name => self.actor_named(name).map(|id| (self.role(id), Some(id)))?,
        };
        let is_constant = value.row().is_none()
            && LiveStat::named(value.property).is_none()
            && !self.world.survey().changing_values.contains(&key)
            && !self.may_become(role);
        is_constant
            .then(|| id.map_or_else(|| role.custom_value(&key), |id| self.custom_value(id, &key)))
    }
}
