//! What the stage may see of the actors.

use std::sync::Arc;

use dungeon_content::property::actor;
use dungeon_content::{ActorKey, Amount, Animation, Area, Direction, Map, Name, Traits};

use crate::{ActorId, Game, Mode, Slot};

/// An actor as it is to be drawn.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ActorView<'a> {
    pub id: ActorId,
    /// Where the content has its other properties. `None` for one made in play.
    pub key: Option<ActorKey>,
    pub name: &'a str,
    /// What players see it called.
    pub display_name: &'a str,
    /// During a step, the cells that it is stepping into.
    pub area: Area,
    pub facing: Direction,
    /// During a step, how many of its ticks are done, and how many it has.
    pub step: Option<(u32, u32)>,
    pub is_walking: bool,
    pub is_hidden: bool,
    /// Open, lit or pressed.
    pub is_open: bool,
    pub is_body_bag: bool,
    pub is_stunned: bool,
    /// Whether it has just been hurt, and cannot be again yet.
    pub is_immune: bool,
    /// What it gives off, which no rule depends on.
    pub aura: &'a Aura,
    /// Whether it is one of the party, an enemy, or anything else that moves by itself.
    pub is_alive: bool,
    /// Whether things go both ways in its panel.
    pub trades: bool,
    /// Whether its things are taken without paying.
    pub is_free: bool,
    /// Whether, as a shop, it pays out of its own Ess.
    pub has_purse: bool,
    pub animation: &'a Animation,
    pub animations: &'a [(String, Animation)],
    pub z_index: i32,
    pub ess: Amount,
    pub inventory: &'a [Slot],
}

/// The music, light and voice of an actor or a tile, for the stage.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Aura {
    /// Tracks are empty where there is none.
    pub bgm: String,
    pub is_ambient: bool,
    pub loops: bool,
    pub crossfades: bool,
    /// In cells. 0 covers the map.
    pub bgm_radius: Amount,
    pub light: Amount,
    /// Whether its light shines only while it is open.
    pub is_lightable: bool,
    pub voice: String,
    pub battle_bgm: String,
    pub is_camera_zone: bool,
}

impl Aura {
    pub fn new(traits: &Traits<'_>) -> Self {
        Self {
            bgm: traits.get(&actor::BGM),
            is_ambient: traits.get(&actor::CHANNEL) == "ambient",
            loops: traits.get(&actor::LOOP),
            crossfades: traits.get(&actor::CROSSFADE),
            bgm_radius: traits.get(&actor::BGM_RADIUS),
            light: traits.get(&actor::LIGHT),
            is_lightable: traits.get(&actor::LIGHTABLE),
            voice: traits.get(&actor::VOICE),
            battle_bgm: traits.get(&actor::BATTLE_BGM),
            is_camera_zone: traits.get(&actor::CAMERA_ZONE),
        }
    }
}

/// What an actor fights with, its equipment included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stats {
    pub hp: Amount,
    pub full_hp: Amount,
    pub attack: Amount,
    pub defense: Amount,
    pub speed: Amount,
}

impl Game {
    /// The actors on the leader's map, hidden ones too. Followers come before the leader, so they are drawn behind.
    pub fn actors_in_view(&self) -> impl Iterator<Item = ActorView<'_>> {
        let others = self
            .actors_here()
            .filter(|actor| !self.party().contains(actor));
        others
            .chain(self.party().iter().rev().copied())
            .map(|actor| self.view(actor))
    }

    /// The maps that touch the leader's, each with its cells in the coordinates of that.
    #[doc(hidden)]
    pub fn neighbours(&self) -> impl Iterator<Item = (&Name, &Arc<Map>, Area)> {
        let neighbours = self.play_map(self.state.map).neighbours.iter();
        neighbours.map(|(map, area)| (&self.play_map(*map).name, &self.play_map(*map).map, *area))
    }

    /// The actors on a map that the party is not on.
    #[doc(hidden)]
    pub fn actors_in_view_of(&self, map: &str) -> impl Iterator<Item = ActorView<'_>> + use<'_> {
        self.world
            .map_named(map)
            .into_iter()
            .flat_map(|map| self.actors_on(map))
            .map(|actor| self.view(actor))
    }

    /// An id of another run, or from before a restart, shows the leader.
    pub fn view(&self, id: ActorId) -> ActorView<'_> {
        static NOTHING: Animation = Animation::EMPTY;
        let id = if id.0 < self.state.actors.len() {
            id
        } else {
            self.leader()
        };
        let role = self.role(id);
        let actor = self.actor(id);
        let controls = &self.state.controls;
        let step = actor
            .motion
            .filter(|motion| motion.is_step)
            .map(|motion| (motion.ticks_done, motion.ticks));
        // A held direction starts the next step on the tick after one ends, which must not show as a halt.
        let is_steered = self.party().contains(&id)
            && self.actor(self.leader()).motion.is_none()
            && (!controls.held.is_empty() || controls.walk.is_some());
        let is_walking = match self.mode() {
            Mode::World => step.is_some() || is_steered,
            Mode::Cutscene => step.is_some() || self.state.story.walker() == Some(id),
            _ => false,
        };
        let by_state = || {
            Animation::for_state(
                &role.animations,
                if is_walking { "walk" } else { "idle" },
                actor.facing.name(),
            )
        };
        let open = Some(&role.open_sprite).filter(|frames| actor.is_open && !frames.is_empty());
        ActorView {
            id,
            key: role.key,
            name: &role.name,
            display_name: self.display_name(id),
            area: self.area(id),
            facing: actor.facing,
            step,
            is_walking,
            is_hidden: role.is_hidden,
            is_open: actor.is_open,
            is_body_bag: role.is_body_bag,
            is_stunned: actor.stunned > 0,
            is_immune: actor.immune > 0,
            aura: &role.aura,
            trades: role.trades,
            is_free: role.is_free,
            has_purse: role.has_purse && !role.is_free,
            is_alive: role.is_hostile || role.movement.is_some() || self.party().contains(&id),
            animation: open
                .or((actor.is_open && role.is_door).then_some(&NOTHING))
                .or_else(by_state)
                .unwrap_or(&role.sprite),
            animations: &role.animations,
            z_index: role.z_index,
            ess: actor.ess,
            inventory: &actor.inventory,
        }
    }
}
