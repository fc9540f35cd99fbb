//! What an actor is, as far as play does not change it.

use std::sync::Arc;

use dungeon_content::conditions::BODY_BAG;
use dungeon_content::expression::Datum;
use dungeon_content::property::actor;
use dungeon_content::rules::{Trigger, value_key};
use dungeon_content::{ActorKey, Animation, Format, Position, Size, Traits, same_name};

use crate::growth::Talents;
use crate::story::Rule;
use crate::world::MapIndex;
use crate::{Aura, Stats};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Movement {
    Wander,
    Patrol,
    Chase,
    Flee,
}

/// The traits of an actor that only becoming something else changes.
#[derive(Clone, Debug)]
pub(crate) struct Role {
    pub(crate) key: Option<ActorKey>,
    pub(crate) id: String,
    pub(crate) stats: Stats,
    pub(crate) name: String,
    /// What players see it called.
    pub(crate) display_name: String,
    /// It is `None` in format 1.
    pub(crate) talents: Option<Box<Talents>>,
    /// Its custom properties, by their keys.
    pub(crate) custom: Vec<(String, Datum)>,
    /// The rules that each of its states has brought. They are among its `rules` too.
    pub(crate) state_rules: Vec<(String, Vec<Arc<Rule>>)>,
    pub(crate) is_treasure: bool,
    pub(crate) size: Size,
    pub(crate) is_blocking: bool,
    pub(crate) is_hidden: bool,
    pub(crate) is_door: bool,
    pub(crate) is_pickup: bool,
    pub(crate) is_goal: bool,
    pub(crate) is_hostile: bool,
    pub(crate) bars_escape: bool,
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

impl Role {
    pub(crate) fn new(traits: &Traits<'_>, rules: Vec<Arc<Rule>>, format: Format) -> Self {
        let is_later = format == Format::Two;
        let custom = |name: &str| {
            let value = traits.lookup(name).0?;
            Some((value_key(name), Datum::from_json(&value.to_json())))
        };
        let names = if is_later {
            traits.custom_names()
        } else {
            Vec::new()
        };
        let name = traits.own().unique_name().to_owned();
        let hp = traits.get(&actor::HP);
        Self {
            key: None,
            id: Some(traits.get(&actor::ID))
                .filter(|id| !id.is_empty())
                .unwrap_or_else(|| name.clone()),
            name,
            display_name: traits.display_name(),
            talents: is_later.then(|| Talents::new(traits).into()),
            custom: names.into_iter().filter_map(custom).collect(),
            state_rules: Vec::new(),
            is_treasure: traits.is_treasure(),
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
            bars_escape: traits.get(&actor::NO_ESCAPE),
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
            is_free: traits.get(&actor::PURGE) || traits.is_treasure(),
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
