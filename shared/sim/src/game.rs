//! One run of a game.

use std::sync::Arc;

use dungeon_content::property::{Key, game};
use dungeon_content::rules::Trigger;
use dungeon_content::{Area, Content, Map, Name, Position, Size};

use crate::battle::FightRecord;
use crate::residents::Residents;
use crate::role::Role;
use crate::save::Saves;
use crate::solve::LoadedDice;
use crate::state::{Actor, Checkpoint, Controls, Origin, State};
use crate::story::Footprint;
use crate::world::{MapIndex, World};
use crate::{Action, ActorId, Event, Input, Mode, Refusal, Screen};

pub const TICKS_PER_SECOND: u32 = 60;

/// A count of ticks as minutes and seconds: `4:07`.
pub fn clock(ticks: u64) -> String {
    let seconds = ticks / u64::from(TICKS_PER_SECOND);
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// A clone shares everything that play does not change, and goes on from the same point.
#[derive(Clone)]
pub struct Game {
    pub(crate) world: Arc<World>,
    pub(crate) state: State,
    pub(crate) start: Arc<State>,
    pub(crate) saves: Saves,
    pub(crate) residents: Residents,
    pub(crate) events: Vec<Event>,
    pub(crate) worded_events: Vec<Event>,
    /// Whether the title card offers Quit. It is the host's to say, and no part of the state.
    pub(crate) can_quit: bool,
    /// There is one only while the actors of a crowded map take their steps.
    pub(crate) crowd: Option<crate::crowd::Crowd>,
    /// The blocks that the last tick ran.
    pub(crate) trail: Vec<Footprint>,
    /// Only the solver's model has these.
    pub(crate) dice: Option<Box<LoadedDice>>,
    /// Only a game that the solver plays keeps this.
    pub(crate) fights: Option<Vec<FightRecord>>,
    pub(crate) keeps_arrivals: bool,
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
    #[error("\"{0}\" was chosen for the party, and is not among the actors")]
    NoMember(String),
    #[error("{0}")]
    Unreadable(String),
}

impl Game {
    /// Starts in the world, where the party's leader stands. `content` is shared, not copied.
    pub fn new(content: &Content, seed: u64) -> Result<Self, StartError> {
        Self::with_party(content, seed, None)
    }

    /// A party that is chosen starts where the game's own would, and those of that who are left out are not in play.
    pub(crate) fn with_party(
        content: &Content,
        seed: u64,
        chosen: Option<Vec<String>>,
    ) -> Result<Self, StartError> {
        let (mut world, mut actors) = World::new(content);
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
        let at = actors[world.party[0].0].position;
        if let Some(names) = &chosen {
            for member in std::mem::take(&mut world.party) {
                actors[member.0].map = None;
            }
            for name in names {
                let member = world
                    .actor_named(name)
                    .ok_or_else(|| StartError::NoMember(name.clone()))?;
                if !world.party.contains(&member) {
                    world.party.push(member);
                }
            }
            world.party.first().ok_or(StartError::NoParty)?;
        }
        world.chosen_party = chosen;
        let state = State {
            seed,
            rolls: 0,
            tick: 0,
            ticks_played: 0,
            map,
            actors,
            flags: Default::default(),
            controls: Controls::default(),
            pages: Vec::new(),
            battle: None,
            has_begun: false,
            story: Default::default(),
            progress: Default::default(),
            party: None,
            cells: Default::default(),
            phrases: Default::default(),
        };
        let mut game = Self {
            residents: Residents::new(&world, &state.actors, &world.party),
            world: Arc::new(world),
            start: Arc::new(state.clone()),
            state,
            saves: Saves::default(),
            events: Vec::new(),
            worded_events: Vec::new(),
            can_quit: true,
            crowd: None,
            trail: Vec::new(),
            dice: None,
            fights: None,
            keeps_arrivals: false,
        };
        game.place_party(map, at);
        game.start = Arc::new(game.state.clone());
        Ok(game)
    }

    /// Puts the title card up, as a player first sees the game.
    pub fn show_title(&mut self) {
        self.state.pages.clear();
        self.open_page(Screen::Title);
    }

    /// Ends the run, as the pause card's last row does.
    #[doc(hidden)]
    pub fn back_to_title(&mut self) {
        self.restart();
        self.show_title();
    }

    /// Takes Quit off the title card, for a host that cannot be closed.
    #[doc(hidden)]
    pub fn leave_out_quit(&mut self) {
        self.can_quit = false;
    }

    /// Advances by a sixtieth of a second, and says what happened.
    pub fn tick(&mut self, inputs: &[Input]) -> &[Event] {
        self.start_tick();
        for input in inputs {
            self.feed(*input);
        }
        self.finish_tick();
        self.word_events()
    }

    pub(crate) fn start_tick(&mut self) {
        self.events.clear();
        self.trail.clear();
        self.begin();
        if self.mode() == Mode::Cutscene {
            self.advance_scene();
        }
    }

    pub(crate) fn feed(&mut self, input: Input) {
        self.take_input(input);
        self.run_rules();
    }

    pub(crate) fn finish_tick(&mut self) {
        // Rules run between the parts of a tick, and one that waits holds up the parts after it.
        let parts: &[fn(&mut Self)] = match self.mode() {
            Mode::World => &[
                Self::move_leader,
                Self::move_actors,
                Self::advance_field,
                Self::advance_timers,
            ],
            Mode::Battle => &[Self::advance_battle],
            Mode::Puzzle => &[Self::advance_puzzle],
            _ => &[],
        };
        let mode = self.mode();
        for part in parts {
            if self.mode() == mode {
                part(self);
                self.run_rules();
            }
        }
        if self.mode() == Mode::World {
            self.state.story.steps = 0;
            self.state.story.was_skipped = false;
        }
        self.state.tick += 1;
        self.state.ticks_played += u64::from(matches!(
            self.mode(),
            Mode::World
                | Mode::Party
                | Mode::Shop
                | Mode::Battle
                | Mode::Dialogue
                | Mode::Cutscene
                | Mode::Puzzle
        ));
    }

    /// What the last tick brought about, with ids where [`Self::tick`] gives words.
    #[doc(hidden)]
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub(crate) fn refuse(&mut self, refusal: Refusal) {
        self.events.push(Event::Refusal(refusal));
    }

    fn take_input(&mut self, input: Input) {
        let mode = self.mode();
        let has_menu =
            !self.state.pages.is_empty() || self.state.battle.is_some() || mode == Mode::Puzzle;
        let controls = &mut self.state.controls;
        if let Input::Press(Action::Move(direction)) | Input::Release(Action::Move(direction)) =
            input
        {
            controls.held.retain(|held| *held != direction);
            // What is pressed in a panel must not walk the party off once that closes.
            if matches!(input, Input::Press(_)) && !has_menu {
                controls.held.push(direction);
            }
        }
        match (mode, input) {
            (Mode::World | Mode::Puzzle, Input::Press(Action::Pause | Action::Cancel)) => {
                self.open_page(Screen::Pause)
            }
            (Mode::Puzzle, Input::Press(action)) => self.press_in_puzzle(action),
            (Mode::Battle, Input::Press(Action::Pause)) => self.open_page(Screen::Pause),
            // Where skipping is no way out, so that no rule can keep the player from the title.
            (Mode::Dialogue | Mode::Cutscene, Input::Press(Action::Pause))
                if !self.state.pages.is_empty() || self.state.story.was_skipped =>
            {
                self.open_page(Screen::Pause)
            }
            (Mode::World, Input::Press(Action::Party)) => self.open_page(Screen::Party),
            (Mode::World, Input::Press(Action::Field1)) => self.press_field_ability(0),
            (Mode::World, Input::Press(Action::Field2)) => self.press_field_ability(1),
            (Mode::Dialogue | Mode::Cutscene, _) if self.state.pages.is_empty() => {
                self.take_scene_input(input)
            }
            (Mode::World, Input::Press(action)) => {
                (controls.walk, controls.buffered) = (None, Some((action, 0)))
            }
            (Mode::World, Input::WalkTo(target)) => self.start_walk(target),
            (Mode::World, Input::Visit(target)) => {
                self.start_walk(target);
                self.state.controls.visit = Some(target);
            }
            (Mode::World, _) => {}
            (Mode::Battle, Input::Press(Action::Confirm)) if self.state.pages.is_empty() => {
                self.hurry_battle()
            }
            _ => self.take_panel_input(input),
        }
    }

    pub fn content(&self) -> &Content {
        &self.world.content
    }

    pub fn ticks(&self) -> u64 {
        self.state.tick
    }

    /// The ticks that count for a finish: those spent on cards do not.
    pub fn ticks_played(&self) -> u64 {
        self.state.ticks_played
    }

    pub fn mode(&self) -> Mode {
        let underneath = match (self.state.story.mode(), &self.state.battle) {
            (Some(mode), _) => mode,
            (None, Some(_)) => Mode::Battle,
            (None, None) => Mode::World,
        };
        self.state
            .pages
            .last()
            .map_or(underneath, |page| page.screen.mode())
    }

    /// The map that the leader is on.
    pub fn map(&self) -> (&Name, &Arc<Map>) {
        let play_map = self.play_map(self.state.map);
        (&play_map.name, &play_map.map)
    }

    /// What players see that map called.
    #[doc(hidden)]
    pub fn place_name(&self) -> String {
        let (name, map) = self.map();
        map.display_name(name)
    }

    pub fn position(&self) -> Position {
        self.actor(self.leader()).position
    }

    /// Whether a step, an auto-walk, a cutscene or somebody else's turn is under way.
    pub fn is_busy(&self) -> bool {
        match self.mode() {
            Mode::World => {
                self.actor(self.leader()).motion.is_some() || self.state.controls.walk.is_some()
            }
            Mode::Battle => self.state.pages.is_empty(),
            Mode::Cutscene => true,
            _ => false,
        }
    }

    pub(crate) fn actor(&self, actor: ActorId) -> &Actor {
        &self.state.actors[actor.0]
    }

    pub(crate) fn actor_mut(&mut self, actor: ActorId) -> &mut Actor {
        &mut self.state.actors[actor.0]
    }

    pub(crate) fn role(&self, actor: ActorId) -> &Role {
        &self.actor(actor).role
    }

    /// Its Unique Name, or for one made in play its Granter or Type with a number.
    pub(crate) fn name(&self, actor: ActorId) -> String {
        match &self.actor(actor).made_from {
            Some(Origin {
                template, number, ..
            }) => format!("{template}~{number}"),
            None => self.role(actor).name.clone(),
        }
    }

    pub(crate) fn area(&self, actor: ActorId) -> Area {
        let actor = self.actor(actor);
        Area::new(actor.position, actor.role.size)
    }

    pub(crate) fn count(&self, key: &Key<i32>) -> u32 {
        self.content().conditions().count(key)
    }

    /// Takes the party somewhere as a portal does. That becomes the place to wake up in.
    pub(crate) fn travel(&mut self, map: MapIndex, at: Position) {
        let is_new = map != self.state.map;
        self.place_party(map, at);
        self.state.controls.walk = None;
        self.state.controls.visit = None;
        self.state.story.portal = None;
        self.events.push(Event::EnteredMap);
        self.set_checkpoint();
        if is_new {
            self.state.progress.clock = 0;
            self.save_at_new_map();
            self.queue_for_map(Trigger::EnterMap);
        }
    }

    pub(crate) fn set_checkpoint(&mut self) {
        self.state.progress.checkpoint = Checkpoint {
            map: self.map().0.to_string(),
            at: self.position(),
        };
    }

    pub(crate) fn remove(&mut self, actor: ActorId) {
        let actor = self.actor_mut(actor);
        actor.map = None;
        actor.is_removed = true;
        actor.motion = None;
        actor.stroll = None;
        actor.inventory.clear();
    }

    /// Back to how it started, with the same seed.
    pub(crate) fn restart(&mut self) {
        self.state = State::clone(&self.start);
        self.saves.own_slot = None;
        self.events.push(Event::Restarted);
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
    let play_map = world.map(map);
    let at = leader.position;
    if !play_map.map.size().contains(at) {
        return Err(StartError::Outside {
            leader: name,
            at,
            map: play_map.name.clone(),
            size: play_map.map.size(),
        });
    }
    Ok(map)
}
