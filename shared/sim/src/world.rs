//! What never changes during a run, worked out once from the content.

use std::sync::{Arc, OnceLock};

use dungeon_content::conditions::{field, growth};
use dungeon_content::language::Wording;
use dungeon_content::property::{actor, game};
use dungeon_content::{
    Ability, ActorKey, Amount, Content, Direction, Format, Map, Name, Resolver, Traits, fold,
};
use serde::Serialize;

use crate::Slot;
use crate::collections::OrderedMap;
use crate::play_map::PlayMap;
use crate::role::Role;
use crate::state::{Actor, ActorState};
use crate::story::{Rule, RuleCache, RuleOwner};
use crate::survey::Survey;

pub(crate) struct World {
    pub(crate) content: Content,
    pub(crate) format: Format,
    /// It has the game's own terms, and no translations.
    pub(crate) wording: Wording,
    /// They are as the content has them. [`Game::play_map`](crate::Game::play_map) has what rules have changed.
    pub(crate) maps: Vec<PlayMap>,
    pub(crate) actors: Vec<Arc<Role>>,
    /// The game's own.
    pub(crate) rules: Vec<Arc<Rule>>,
    /// Whether enemies are fought on the map, and not in Battle Mode.
    pub(crate) is_real_time: bool,
    /// The total experience at which each level begins, from the second.
    pub(crate) level_xp: Vec<Amount>,
    /// Whether defeating anyone gives experience.
    pub(crate) has_experience: bool,
    /// The members that play starts with.
    pub(crate) party: Vec<ActorId>,
    /// The members that were chosen for this run instead of the game's own.
    pub(crate) chosen_party: Option<Vec<String>>,
    map_indices: OrderedMap<String, MapIndex>,
    actor_indices: OrderedMap<String, ActorId>,
    ability_rows: OrderedMap<String, usize>,
    /// They have only the tokens of the game's format.
    pub(crate) abilities: Vec<Arc<Ability>>,
    /// Only searches ask for this.
    survey: OnceLock<Survey>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub(crate) struct MapIndex(pub(crate) usize);

/// One actor of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct ActorId(pub(crate) usize);

impl World {
    /// Also gives each actor as it starts.
    pub(crate) fn new(content: &Content) -> (Self, Vec<Actor>) {
        let resolver = Resolver::new(content);
        let format = content.format();
        let mut book = RuleCache::new(format);
        let map_indices = index(content.maps().names().map(Name::as_str), MapIndex);
        let play_map = |(name, map): (&Name, &Arc<Map>)| {
            let neighbours = content
                .neighbours(name)
                .into_iter()
                .filter_map(|neighbour| {
                    Some((
                        *map_indices.get(fold(&neighbour.name).as_ref())?,
                        neighbour.area,
                    ))
                });
            PlayMap::new(name, map, neighbours.collect(), &resolver, &mut book)
        };
        let level_xp = content.conditions().entries(&growth::LEVEL_XP);
        let abilities = content.abilities().rows.iter();
        let mut world = Self {
            wording: Wording::of(content),
            content: content.clone(),
            format,
            level_xp: level_xp.into_iter().map(|entry| entry.number).collect(),
            has_experience: false,
            abilities: abilities.map(|own| own.as_played_in(format)).collect(),
            survey: OnceLock::new(),
            maps: content.maps().iter().map(play_map).collect(),
            actors: Vec::new(),
            rules: content
                .conditions()
                .rules()
                .map(|rules| Rule::list(rules, &RuleOwner::Game, format))
                .unwrap_or_default(),
            is_real_time: content.conditions().get(&field::COMBAT) == "field",
            party: Vec::new(),
            chosen_party: None,
            map_indices,
            actor_indices: index(content.actors().map(|(_, own)| own.unique_name()), ActorId),
            ability_rows: index(
                content
                    .abilities()
                    .rows
                    .iter()
                    .map(|ability| ability.name()),
                |row| row,
            ),
        };
        let actors: Vec<_> = content
            .actors()
            .map(|(key, own)| world.new_actor(Some(key), &resolver.traits(own), &mut book))
            .collect();
        world.actors = actors
            .iter()
            .map(|actor| actor.role.whole.clone())
            .collect();
        world.has_experience = world.actors.iter().any(|role| !role.talents().xp.is_zero());
        for name in content.settings().get(&game::PARTY) {
            let member = world
                .actor_named(&name)
                .filter(|member| !world.party.contains(member));
            world.party.extend(member);
        }
        (world, actors)
    }

    /// An actor as it starts.
    pub(crate) fn new_actor(
        &self,
        key: Option<ActorKey>,
        traits: &Traits<'_>,
        book: &mut RuleCache,
    ) -> Actor {
        let portal = traits
            .get(&actor::PORTAL)
            .and_then(|portal| Some((self.map_named(&portal.map)?, portal.position)));
        let rules = book.of(traits, || {
            RuleOwner::Actor(traits.own().unique_name().to_owned())
        });
        let role = Role {
            key,
            portal: portal.filter(|(map, at)| self.map(*map).map.size().contains(*at)),
            ..Role::new(traits, rules, self.format)
        };
        let stacks = traits
            .get(&actor::INVENTORY)
            .into_iter()
            .filter(|stack| !stack.amount.is_zero());
        let mut live = ActorState::new(
            Direction::named(&traits.get(&actor::FACING)).unwrap_or_default(),
            role.stats.hp,
            traits.get(&actor::ESS),
            stacks
                .map(|stack| Slot::new(self.item_name(&stack.name), stack.amount))
                .collect(),
        );
        for name in role.talents().learned(1..=role.talents().level) {
            let name = self.item_name(name);
            let has_room = live.inventory.len() < dungeon_content::limits::INVENTORY_SLOTS;
            if has_room && live.inventory.iter().all(|slot| slot.name != name) {
                live.inventory.push(Slot::new(name, Amount::ONE));
            }
        }
        let place = traits.own().place();
        Actor {
            role: role.into(),
            map: place.and_then(|(map, _)| self.map_named(map)),
            position: place.map(|(_, at)| at).unwrap_or_default(),
            live,
        }
    }

    pub(crate) fn map(&self, map: MapIndex) -> &PlayMap {
        &self.maps[map.0]
    }

    pub(crate) fn map_named(&self, name: &str) -> Option<MapIndex> {
        self.map_indices.get(fold(name).as_ref()).copied()
    }

    pub(crate) fn actor_named(&self, name: &str) -> Option<ActorId> {
        self.actor_indices.get(fold(name).as_ref()).copied()
    }

    pub(crate) fn ability(&self, name: &str) -> Option<&Ability> {
        Some(&self.abilities[*self.ability_rows.get(fold(name).as_ref())?])
    }

    pub(crate) fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| Survey::of(self))
    }

    /// The name as the ability table spells it, so that slots can be compared by their text.
    pub(crate) fn item_name(&self, name: &str) -> Arc<str> {
        self.ability(name).map_or(name, Ability::name).into()
    }

    /// The most of an item that one slot holds.
    pub(crate) fn stack_limit(&self, item: &str) -> Amount {
        self.ability(item)
            .and_then(Ability::stack)
            .unwrap_or(Amount::MAX)
    }
}

/// Finds the first of each name.
fn index<'a, T>(
    names: impl Iterator<Item = &'a str>,
    wrap: impl Fn(usize) -> T,
) -> OrderedMap<String, T> {
    let mut indices = OrderedMap::default();
    for (position, name) in names.enumerate() {
        indices
            .entry(fold(name).into_owned())
            .or_insert_with(|| wrap(position));
    }
    indices
}
