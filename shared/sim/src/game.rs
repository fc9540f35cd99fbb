//! One run of a game.

use std::sync::Arc;

use dungeon_content::property::{actor, game};
use dungeon_content::{
    ActorKey, Amount, Animation, Area, Content, Direction, Map, Name, Position, Resolver, Size,
    Traits,
};

use crate::state::{Actor, Controls, State};
use crate::world::{ActorIndex, MapIndex, World};
use crate::{Action, Event, Input, Mode, Slot};

pub const TICKS_PER_SECOND: u32 = 60;

/// A clone shares everything that play does not change, and goes on from the same point.
#[derive(Clone)]
pub struct Game {
    pub(crate) world: Arc<World>,
    pub(crate) state: State,
    pub(crate) events: Vec<Event>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StartError {
    #[error("the game's Party is empty, so there is nobody to play; add an actor to it")]
    NoParty,
    #[error("the Party's leader, \"{0}\", is not among the actors")]
    NoLeader(String),
    #[error(
        "the Party's leader, \"{0}\", stands on no map; place that actor where play should start"
    )]
    NotPlaced(String),
    #[error("the Party's leader, \"{leader}\", stands at {at}, outside {map}, which is {size}")]
    Outside {
        leader: String,
        at: Position,
        map: Name,
        size: Size,
    },
    #[error("{0}")]
    Unreadable(String),
}

/// An actor as it is to be drawn.
#[derive(Clone, Copy, Debug)]
pub struct ActorView<'a> {
    pub key: ActorKey,
    /// During a step, the cells that it is stepping into.
    pub area: Area,
    pub facing: Direction,
    /// During a step, how many of its ticks are done, and how many it has.
    pub step: Option<(u32, u32)>,
    pub is_walking: bool,
    pub animation: &'a Animation,
    pub z_index: i32,
}

impl Game {
    /// Starts in the world, where the party's leader stands. `content` is shared, not copied.
    pub fn new(content: &Content, seed: u64) -> Result<Self, StartError> {
        let resolver = Resolver::new(content);
        let world = World::new(content, &resolver);
        let mut actors: Vec<_> = content
            .actors()
            .map(|(_, own)| starting_state(&world, &resolver.traits(own)))
            .collect();

        let map = starting_place(&world, &actors).map_err(|error| {
            // A file that could not be read is then the likelier cause.
            let essential = |path: &str| {
                ["game.json", "actor.json", "map.json"]
                    .iter()
                    .any(|file| path.to_lowercase().ends_with(file))
            };
            let mut unreadable = content
                .kept_files()
                .filter(|(path, _)| essential(path.as_str()))
                .filter_map(|(_, kept)| kept.problem.as_ref());
            unreadable.next().map_or(error, |problem| {
                StartError::Unreadable(format!(
                    "{} could not be read: {}",
                    problem.place(),
                    problem.message
                ))
            })
        })?;
        for follower in &world.party[1..] {
            actors[follower.0].map = None;
        }
        let state = State {
            seed,
            tick: 0,
            mode: Mode::World,
            map,
            actors,
            flags: Default::default(),
            controls: Controls::default(),
        };
        Ok(Self {
            world: Arc::new(world),
            state,
            events: Vec::new(),
        })
    }

    /// Advances by a sixtieth of a second, and says what happened.
    pub fn tick(&mut self, inputs: &[Input]) -> &[Event] {
        self.events.clear();
        for input in inputs {
            self.take_input(*input);
        }
        if self.state.mode == Mode::World {
            self.move_leader();
        }
        self.state.tick += 1;
        &self.events
    }

    fn take_input(&mut self, input: Input) {
        let controls = &mut self.state.controls;
        if let Input::Press(Action::Move(direction)) | Input::Release(Action::Move(direction)) =
            input
        {
            controls.held.retain(|held| *held != direction);
            controls
                .held
                .extend(matches!(input, Input::Press(_)).then_some(direction));
        }
        match (self.state.mode, input) {
            (Mode::World, Input::Press(Action::Pause | Action::Cancel)) => {
                self.state.mode = Mode::Paused
            }
            (Mode::World, Input::Press(action)) => {
                controls.route.clear();
                controls.buffered = Some((action, 0));
            }
            (Mode::World, Input::WalkTo(target)) => self.start_walk(target),
            (Mode::Paused, Input::Press(Action::Pause | Action::Cancel | Action::Confirm)) => {
                self.state.mode = Mode::World
            }
            _ => {}
        }
    }

    pub fn content(&self) -> &Content {
        &self.world.content
    }

    pub fn ticks(&self) -> u64 {
        self.state.tick
    }

    pub fn mode(&self) -> Mode {
        self.state.mode
    }

    /// The map that the leader is on.
    pub fn map(&self) -> (&Name, &Arc<Map>) {
        let terrain = self.world.terrain(self.state.map);
        (&terrain.name, &terrain.map)
    }

    pub fn position(&self) -> Position {
        self.actor(self.leader()).position
    }

    pub fn leader_view(&self) -> ActorView<'_> {
        self.view(self.leader())
    }

    /// The actors that can be seen on the leader's map.
    pub fn visible_actors(&self) -> impl Iterator<Item = ActorView<'_>> {
        self.actors_here()
            .filter(|actor| !self.world.role(*actor).is_hidden)
            .map(|actor| self.view(actor))
    }

    /// The slots of every member of the party, the leader's first.
    pub fn party_slots(&self) -> impl Iterator<Item = &Slot> {
        self.world
            .party
            .iter()
            .flat_map(|member| &self.actor(*member).inventory)
    }

    /// The party's Ess.
    pub fn purse(&self) -> Amount {
        self.actor(self.leader()).ess
    }

    /// Whether a step, a bump or an auto-walk is under way.
    pub fn is_busy(&self) -> bool {
        let is_moving =
            self.actor(self.leader()).motion.is_some() || !self.state.controls.route.is_empty();
        self.state.mode == Mode::World && is_moving
    }

    pub(crate) fn leader(&self) -> ActorIndex {
        self.world.party[0]
    }

    pub(crate) fn actor(&self, actor: ActorIndex) -> &Actor {
        &self.state.actors[actor.0]
    }

    pub(crate) fn actor_mut(&mut self, actor: ActorIndex) -> &mut Actor {
        &mut self.state.actors[actor.0]
    }

    pub(crate) fn area(&self, actor: ActorIndex) -> Area {
        Area::new(self.actor(actor).position, self.world.role(actor).size)
    }

    pub(crate) fn actors_here(&self) -> impl Iterator<Item = ActorIndex> {
        let here = self
            .state
            .actors
            .iter()
            .enumerate()
            .filter(|(_, actor)| actor.map == Some(self.state.map));
        here.map(|(index, _)| ActorIndex(index))
    }

    pub(crate) fn place_leader(&mut self, map: MapIndex, at: Position) {
        self.state.map = map;
        let leader = self.actor_mut(self.leader());
        (leader.map, leader.position) = (Some(map), at);
    }

    fn view(&self, index: ActorIndex) -> ActorView<'_> {
        let (role, actor) = (self.world.role(index), self.actor(index));
        let step = actor
            .motion
            .filter(|motion| motion.is_step)
            .map(|motion| (motion.ticks_done, motion.ticks));
        // A held direction starts the next step on the tick after one ends, which must not show as a halt.
        let goes_on = index == self.leader() && actor.motion.is_none() && self.is_steered();
        let is_walking = step.is_some() || goes_on;
        let by_state = || {
            Animation::for_state(
                &role.animations,
                if is_walking { "walk" } else { "idle" },
                actor.facing.name(),
            )
        };
        let open = Some(&role.open_sprite).filter(|frames| actor.is_open && !frames.is_empty());
        let is_open_doorway = actor.is_open && role.is_door;
        static NOTHING: Animation = Animation::EMPTY;
        let animation = open
            .or(is_open_doorway.then_some(&NOTHING))
            .or_else(by_state)
            .unwrap_or(&role.sprite);
        ActorView {
            key: role.key,
            area: self.area(index),
            facing: actor.facing,
            step,
            is_walking,
            animation,
            z_index: role.z_index,
        }
    }

    fn is_steered(&self) -> bool {
        let controls = &self.state.controls;
        self.state.mode == Mode::World && !(controls.held.is_empty() && controls.route.is_empty())
    }
}

fn starting_place(world: &World, actors: &[Actor]) -> Result<MapIndex, StartError> {
    let name = world
        .content
        .settings()
        .get(&game::PARTY)
        .into_iter()
        .next()
        .ok_or(StartError::NoParty)?;
    let leader = &actors[world
        .actor_named(&name)
        .ok_or_else(|| StartError::NoLeader(name.clone()))?
        .0];
    let map = leader
        .map
        .ok_or_else(|| StartError::NotPlaced(name.clone()))?;
    let (terrain, at) = (world.terrain(map), leader.position);
    if !terrain.map.size().contains(at) {
        return Err(StartError::Outside {
            leader: name,
            at,
            map: terrain.name.clone(),
            size: terrain.map.size(),
        });
    }
    Ok(map)
}

fn starting_state(world: &World, traits: &Traits<'_>) -> Actor {
    let place = traits.own().place();
    let stacks = traits
        .get(&actor::INVENTORY)
        .into_iter()
        .filter(|stack| !stack.amount.is_zero());
    Actor {
        map: place.and_then(|(map, _)| world.map_named(map)),
        position: place.map(|(_, at)| at).unwrap_or_default(),
        facing: Direction::named(&traits.get(&actor::FACING)).unwrap_or_default(),
        motion: None,
        hp: traits.get(&actor::HP),
        ess: traits.get(&actor::ESS),
        is_open: false,
        is_removed: false,
        inventory: stacks
            .map(|stack| Slot {
                name: world.item_name(&stack.name),
                amount: stack.amount,
            })
            .collect(),
    }
}
