//! What the stage may see of the actors.

use dungeon_content::{ActorKey, Amount, Animation, Area, Direction};

use crate::{ActorId, Game, Mode, Slot};

/// An actor as it is to be drawn.
#[derive(Clone, Copy, Debug)]
pub struct ActorView<'a> {
    pub id: ActorId,
    /// Where the content has its other properties. `None` for a Body Bag made in play.
    pub key: Option<ActorKey>,
    pub name: &'a str,
    /// During a step, the cells that it is stepping into.
    pub area: Area,
    pub facing: Direction,
    /// During a step, how many of its ticks are done, and how many it has.
    pub step: Option<(u32, u32)>,
    pub is_walking: bool,
    pub is_hidden: bool,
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

    /// An id of another run, or from before a restart, shows the leader.
    pub fn view(&self, id: ActorId) -> ActorView<'_> {
        static NOTHING: Animation = Animation::EMPTY;
        let id = if id.0 < self.state.actors.len() {
            id
        } else {
            self.leader()
        };
        let (role, actor, controls) = (self.role(id), self.actor(id), &self.state.controls);
        let step = actor
            .motion
            .filter(|motion| motion.is_step)
            .map(|motion| (motion.ticks_done, motion.ticks));
        // A held direction starts the next step on the tick after one ends, which must not show as a halt.
        let is_steered = self.party().contains(&id)
            && self.actor(self.leader()).motion.is_none()
            && (!controls.held.is_empty() || controls.walk.is_some());
        let is_walking = self.mode() == Mode::World && (step.is_some() || is_steered);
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
            area: self.area(id),
            facing: actor.facing,
            step,
            is_walking,
            is_hidden: role.is_hidden,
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

    pub fn stats(&self, id: ActorId) -> Stats {
        let (role, actor) = (self.role(id), self.actor(id));
        let worn = || {
            actor
                .inventory
                .iter()
                .filter(|slot| slot.is_equipped)
                .filter_map(|slot| self.world.ability(&slot.name))
        };
        let with = |base: Amount, stat| {
            worn().fold(base, |sum, item| sum.saturating_add(item.amount_stat(stat)))
        };
        Stats {
            hp: actor.hp,
            attack: with(role.stats.attack, "attack"),
            defense: with(role.stats.defense, "defense"),
            speed: with(role.stats.speed, "speed"),
            ..role.stats
        }
    }
}
