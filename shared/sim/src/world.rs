//! What never changes during a run, worked out once from the content.

use std::collections::HashMap;
use std::sync::Arc;

use dungeon_content::conditions::movement;
use dungeon_content::property::{actor, game};
use dungeon_content::{
    Ability, ActorKey, Amount, Animation, Content, Map, Name, Position, Resolver, Size, Surface,
    Traits, fold,
};
use serde::Serialize;

pub(crate) struct World {
    pub(crate) content: Content,
    maps: Vec<Terrain>,
    pub(crate) actors: Vec<Role>,
    pub(crate) party: Vec<ActorIndex>,
    pub(crate) step_ticks: u32,
    pub(crate) bump_ticks: u32,
    pub(crate) buffer_ticks: u32,
    map_indices: HashMap<String, MapIndex>,
    actor_indices: HashMap<String, ActorIndex>,
    ability_rows: HashMap<String, usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct MapIndex(usize);

/// A position in [`World::actors`], and in the state's actors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct ActorIndex(pub(crate) usize);

pub(crate) struct Terrain {
    pub(crate) name: Name,
    pub(crate) map: Arc<Map>,
    /// For each entry of the legend.
    blocking: Vec<bool>,
}

/// The traits of an actor that play does not change.
pub(crate) struct Role {
    pub(crate) key: ActorKey,
    pub(crate) name: String,
    pub(crate) size: Size,
    pub(crate) is_blocking: bool,
    pub(crate) is_hidden: bool,
    pub(crate) is_door: bool,
    pub(crate) is_pickup: bool,
    pub(crate) is_goal: bool,
    pub(crate) portal: Option<(MapIndex, Position)>,
    pub(crate) z_index: i32,
    pub(crate) sprite: Animation,
    pub(crate) open_sprite: Animation,
    pub(crate) animations: Vec<(String, Animation)>,
}

impl World {
    pub(crate) fn new(content: &Content, resolver: &Resolver<'_>) -> Self {
        let terrain = |(name, map): (&Name, &Arc<Map>)| Terrain {
            name: name.clone(),
            map: map.clone(),
            blocking: map
                .legend()
                .iter()
                .map(|tile| resolver.tile(tile).blocking)
                .collect(),
        };
        let ticks = |key| i32::unsigned_abs(content.conditions().get(key));
        let mut world = Self {
            content: content.clone(),
            maps: content.maps().iter().map(terrain).collect(),
            actors: Vec::new(),
            party: Vec::new(),
            step_ticks: ticks(&movement::STEP_TICKS),
            bump_ticks: ticks(&movement::BUMP_TICKS),
            buffer_ticks: ticks(&movement::BUFFER_TICKS),
            map_indices: index(content.maps().names().map(Name::as_str), MapIndex),
            actor_indices: index(
                content.actors().map(|(_, own)| own.unique_name()),
                ActorIndex,
            ),
            ability_rows: index(
                content
                    .abilities()
                    .rows
                    .iter()
                    .map(|ability| ability.name()),
                |row| row,
            ),
        };
        world.actors = content
            .actors()
            .map(|(key, own)| world.role_of(key, &resolver.traits(own)))
            .collect();
        for name in content.settings().get(&game::PARTY) {
            let member = world
                .actor_named(&name)
                .filter(|member| !world.party.contains(member));
            world.party.extend(member);
        }
        world
    }

    fn role_of(&self, key: ActorKey, traits: &Traits<'_>) -> Role {
        let portal = traits
            .get(&actor::PORTAL)
            .and_then(|portal| Some((self.map_named(&portal.map)?, portal.position)));
        Role {
            key,
            name: traits.own().unique_name().to_owned(),
            size: traits.size(),
            is_blocking: traits.get(&actor::BLOCKING),
            is_hidden: traits.get(&actor::HIDDEN),
            is_door: traits.is_door(),
            is_pickup: traits.get(&actor::PICKUP),
            is_goal: traits.get(&actor::GOAL),
            portal: portal.filter(|(map, at)| self.terrain(*map).map.size().contains(*at)),
            z_index: traits.get(&actor::Z_INDEX),
            sprite: traits.get(&actor::SPRITE),
            open_sprite: traits.get(&actor::OPEN_SPRITE),
            animations: traits.get(&actor::ANIMATIONS),
        }
    }

    pub(crate) fn terrain(&self, map: MapIndex) -> &Terrain {
        &self.maps[map.0]
    }

    pub(crate) fn role(&self, actor: ActorIndex) -> &Role {
        &self.actors[actor.0]
    }

    pub(crate) fn map_named(&self, name: &str) -> Option<MapIndex> {
        self.map_indices.get(fold(name).as_ref()).copied()
    }

    pub(crate) fn actor_named(&self, name: &str) -> Option<ActorIndex> {
        self.actor_indices.get(fold(name).as_ref()).copied()
    }

    pub(crate) fn ability(&self, name: &str) -> Option<&Ability> {
        Some(&self.content.abilities().rows[*self.ability_rows.get(fold(name).as_ref())?])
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
) -> HashMap<String, T> {
    let mut indices = HashMap::new();
    for (position, name) in names.enumerate() {
        indices
            .entry(fold(name).into_owned())
            .or_insert_with(|| wrap(position));
    }
    indices
}

impl Terrain {
    /// Whether the cell is off the map, or has a blocking tile on any layer.
    pub(crate) fn blocks(&self, at: Position) -> bool {
        let mut tiles = self
            .map
            .layers()
            .iter()
            .filter_map(|layer| layer.cells().get(at).legend_index());
        !self.map.size().contains(at) || tiles.any(|index| self.blocking.get(index) == Some(&true))
    }
}
