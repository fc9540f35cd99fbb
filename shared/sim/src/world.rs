//! What never changes during a run, worked out once from the content.

use std::sync::Arc;

use dungeon_content::conditions::{BODY_BAG, field};
use dungeon_content::property::{actor, game};
use dungeon_content::rules::Trigger;
use dungeon_content::{
    Ability, ActorKey, Amount, Animation, Area, Content, Direction, Map, Name, Position, Resolver,
    Size, Traits, fold, same_name,
};
use serde::Serialize;

use crate::collections::OrderedMap;
use crate::state::{Actor, ActorState};
use crate::story::{Rule, RuleCache};
use crate::walls::Walls;
use crate::{Aura, Slot, Stats};

pub(crate) struct World {
    pub(crate) content: Content,
    pub(crate) maps: Vec<PlayMap>,
    pub(crate) actors: Vec<Arc<Role>>,
    /// The game's own.
    pub(crate) rules: Vec<Arc<Rule>>,
    /// Whether enemies are fought on the map, and not in Battle Mode.
    pub(crate) is_real_time: bool,
    pub(crate) party: Vec<ActorId>,
    /// The members that were chosen for this run instead of the game's own.
    pub(crate) chosen_party: Option<Vec<String>>,
    map_indices: OrderedMap<String, MapIndex>,
    actor_indices: OrderedMap<String, ActorId>,
    ability_rows: OrderedMap<String, usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub(crate) struct MapIndex(pub(crate) usize);

/// One actor of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct ActorId(pub(crate) usize);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Movement {
    Wander,
    Patrol,
    Chase,
    Flee,
}

pub(crate) struct PlayMap {
    pub(crate) name: Name,
    pub(crate) map: Arc<Map>,
    pub(crate) wall_tiles: dungeon_content::Walls,
    /// The maps that touch it, each with its cells in this one's coordinates.
    pub(crate) neighbours: Vec<(MapIndex, Area)>,
    /// There is one for each entry of the legend.
    pub(crate) tile_rules: Vec<Vec<Arc<Rule>>>,
    walls: Walls,
    /// The entries that have a rule for the map as a whole, each with its first cell.
    pub(crate) watching_tiles: Vec<(usize, Position)>,
}

/// The traits of an actor that only becoming something else changes.
#[derive(Clone, Debug)]
pub(crate) struct Role {
    pub(crate) key: Option<ActorKey>,
    pub(crate) id: String,
    pub(crate) stats: Stats,
    pub(crate) name: String,
    pub(crate) size: Size,
    pub(crate) is_blocking: bool,
    pub(crate) is_hidden: bool,
    pub(crate) is_door: bool,
    pub(crate) is_pickup: bool,
    pub(crate) is_goal: bool,
    pub(crate) is_hostile: bool,
    pub(crate) is_pushable: bool,
    pub(crate) is_pullable: bool,
    pub(crate) is_sealed: bool,
    pub(crate) is_lightable: bool,
    pub(crate) is_plate: bool,
    pub(crate) is_heavy: bool,
    pub(crate) immune: Vec<String>,
    pub(crate) rules: Vec<Arc<Rule>>,
    pub(crate) has_timer: bool,
    /// Its Granters and its Type.
    pub(crate) templates: Vec<String>,
    pub(crate) portrait: Animation,
    pub(crate) aura: Aura,
    pub(crate) is_body_bag: bool,
    pub(crate) is_free: bool,
    pub(crate) trades: bool,
    /// A shop that sets no Ess can pay for anything.
    pub(crate) has_purse: bool,
    pub(crate) movement: Option<Movement>,
    pub(crate) path: Vec<Position>,
    pub(crate) sight: u32,
    pub(crate) step_ticks: Option<u32>,
    pub(crate) portal: Option<(MapIndex, Position)>,
    pub(crate) keeps_offset: bool,
    pub(crate) z_index: i32,
    pub(crate) sprite: Animation,
    pub(crate) open_sprite: Animation,
    pub(crate) animations: Vec<(String, Animation)>,
}

/// An actor's [`Role`], with a copy of the few traits that every tick reads of every actor. Following the pointer for
/// them would make a large crowd outgrow the processor's cache.
#[derive(Clone, Debug)]
pub(crate) struct CachedRole {
    pub(crate) size: Size,
    pub(crate) movement: Option<Movement>,
    pub(crate) is_door: bool,
    pub(crate) is_plate: bool,
    pub(crate) has_timer: bool,
    pub(crate) whole: Arc<Role>,
}

impl From<Role> for CachedRole {
    fn from(role: Role) -> Self {
        Self {
            size: role.size,
            movement: role.movement,
            is_door: role.is_door,
            is_plate: role.is_plate,
            has_timer: role.has_timer,
            whole: role.into(),
        }
    }
}

impl std::ops::Deref for CachedRole {
    type Target = Role;

    fn deref(&self) -> &Role {
        &self.whole
    }
}

impl World {
    /// Also gives each actor as it starts.
    pub(crate) fn new(content: &Content) -> (Self, Vec<Actor>) {
        let resolver = Resolver::new(content);
        let mut book = RuleCache::default();
        let map_indices = index(content.maps().names().map(Name::as_str), MapIndex);
        let play_map = |(name, map): (&Name, &Arc<Map>)| {
            let tile_rules: Vec<_> = map
                .legend()
                .iter()
                .map(|tile| book.of(&resolver.tile_traits(tile), &format!("the tile {tile}")))
                .collect();
            let watches = |rule: &Arc<Rule>| {
                matches!(
                    rule.trigger,
                    Trigger::EnterMap | Trigger::Timer | Trigger::Start
                )
            };
            let first_cell = |index: usize| {
                let mut cells = map
                    .layers()
                    .iter()
                    .flat_map(|layer| layer.cells().filled_cells());
                cells
                    .find(|(_, cell)| cell.legend_index() == Some(index))
                    .map(|(at, _)| (index, at))
            };
            PlayMap {
                name: name.clone(),
                map: map.clone(),
                wall_tiles: dungeon_content::Walls::of(map, &resolver),
                neighbours: content
                    .neighbours(name)
                    .iter()
                    .filter_map(|neighbour| {
                        Some((
                            *map_indices.get(fold(&neighbour.name).as_ref())?,
                            neighbour.area,
                        ))
                    })
                    .collect(),
                watching_tiles: (0..tile_rules.len())
                    .filter(|index| tile_rules[*index].iter().any(watches))
                    .filter_map(first_cell)
                    .collect(),
                tile_rules,
                walls: Walls::new(map.size()),
            }
        };
        let mut world = Self {
            content: content.clone(),
            maps: content.maps().iter().map(play_map).collect(),
            actors: Vec::new(),
            rules: content
                .conditions()
                .rules()
                .map(|rules| Rule::list(rules, "the game"))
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
        let role = Role {
            key,
            portal: portal.filter(|(map, at)| self.map(*map).map.size().contains(*at)),
            ..Role::new(traits, book.of(traits, traits.own().unique_name()))
        };
        let stacks = traits
            .get(&actor::INVENTORY)
            .into_iter()
            .filter(|stack| !stack.amount.is_zero());
        let live = ActorState::new(
            Direction::named(&traits.get(&actor::FACING)).unwrap_or_default(),
            role.stats.hp,
            traits.get(&actor::ESS),
            stacks
                .map(|stack| Slot::new(self.item_name(&stack.name), stack.amount))
                .collect(),
        );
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

impl Role {
    fn new(traits: &Traits<'_>, rules: Vec<Arc<Rule>>) -> Self {
        let name = traits.own().unique_name().to_owned();
        let hp = traits.get(&actor::HP);
        Self {
            key: None,
            id: Some(traits.get(&actor::ID))
                .filter(|id| !id.is_empty())
                .unwrap_or_else(|| name.clone()),
            name,
            stats: Stats {
                hp,
                full_hp: hp,
                attack: traits.get(&actor::ATTACK),
                defense: traits.get(&actor::DEFENSE),
                speed: traits.get(&actor::SPEED),
            },
            size: traits.size(),
            is_blocking: traits.get(&actor::BLOCKING) || traits.get(&actor::SEALED),
            is_hidden: traits.get(&actor::HIDDEN),
            is_door: traits.is_door() || traits.get(&actor::SEALED),
            is_pickup: traits.get(&actor::PICKUP),
            is_goal: traits.get(&actor::GOAL),
            is_hostile: traits.get(&actor::HOSTILE),
            is_pushable: traits.get(&actor::PUSHABLE),
            is_pullable: [&actor::PULLABLE, &actor::PUSHABLE, &actor::PICKUP]
                .iter()
                .any(|key| traits.get(key)),
            is_sealed: traits.get(&actor::SEALED),
            is_lightable: traits.get(&actor::LIGHTABLE),
            is_plate: traits.get(&actor::PLATE),
            is_heavy: traits.get(&actor::HEAVY),
            immune: traits.get(&actor::IMMUNE),
            has_timer: rules.iter().any(|rule| rule.trigger == Trigger::Timer),
            rules,
            templates: traits.templates().map(str::to_owned).collect(),
            aura: Aura::new(traits),
            portrait: traits.get(&actor::PORTRAIT),
            is_body_bag: same_name(&traits.get(&actor::TYPE), BODY_BAG),
            is_free: traits.get(&actor::PURGE),
            trades: traits.get(&actor::TRADE),
            has_purse: traits.get_set(&actor::ESS).is_some(),
            movement: match traits.get(&actor::MOVEMENT).as_str() {
                "wander" => Some(Movement::Wander),
                "patrol" => Some(Movement::Patrol),
                "chase" => Some(Movement::Chase),
                "flee" => Some(Movement::Flee),
                _ => None,
            },
            path: traits.get(&actor::PATH),
            sight: traits.get(&actor::SIGHT).unsigned_abs(),
            step_ticks: Some(traits.get(&actor::STEP_TICKS).unsigned_abs())
                .filter(|ticks| *ticks > 0),
            portal: None,
            keeps_offset: traits.get(&actor::KEEP_OFFSET),
            z_index: traits.get(&actor::Z_INDEX),
            sprite: traits.get(&actor::SPRITE),
            open_sprite: traits.get(&actor::OPEN_SPRITE),
            animations: traits.get(&actor::ANIMATIONS),
        }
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

impl PlayMap {
    /// Whether the cell is off the map, or is a wall.
    pub(crate) fn blocks(&self, at: Position) -> bool {
        self.walls.contain(at, |at| self.wall_tiles.contain(at))
    }
}
