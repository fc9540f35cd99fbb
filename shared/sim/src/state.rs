//! Everything that a run changes. The hash is taken of exactly this.

use std::collections::{BTreeMap, BTreeSet};

use dungeon_content::expression::Datum;
use dungeon_content::{Amount, Direction, Position};
use serde::{Deserialize, Serialize};

use crate::battle::Battle;
use crate::cells::ChangedCells;
use crate::own_values::OwnValues;
use crate::panel::Page;
use crate::role::CachedRole;
use crate::story::Story;
use crate::world::MapIndex;
use crate::{Action, ActorId, Quest, Slot, Status};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct State {
    pub(crate) seed: u64,
    /// How many random numbers have been drawn.
    pub(crate) rolls: u32,
    pub(crate) tick: u64,
    /// The ticks spent in the world, in panels and in battle, and not on cards.
    pub(crate) ticks_played: u64,
    /// The map that the leader is on.
    pub(crate) map: MapIndex,
    /// Those of the content, then those made in play.
    pub(crate) actors: Vec<Actor>,
    /// The key is the folded name, and the value has the spelling that set it.
    pub(crate) flags: BTreeMap<String, (String, Datum)>,
    pub(crate) controls: Controls,
    /// The panels and cards that are open, the topmost last.
    pub(crate) pages: Vec<Page>,
    pub(crate) battle: Option<Battle>,
    /// Whether the rules for the start have had their turn.
    pub(crate) has_begun: bool,
    pub(crate) story: Story,
    pub(crate) progress: Progress,
    /// The members, unless they are those that play started with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) party: Option<Vec<ActorId>>,
    #[serde(skip_serializing_if = "ChangedCells::is_empty")]
    pub(crate) cells: ChangedCells,
    #[serde(skip)]
    pub(crate) phrases: crate::phrases::Phrases,
}

/// What format 2 adds is left out of hashes and saves while it has its default.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// What a player's save holds of the run as a whole, beside its flags.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct Progress {
    pub(crate) objective: String,
    pub(crate) checkpoint: Checkpoint,
    /// The ticks until each field ability, by its folded name, can be used again.
    pub(crate) cooldowns: BTreeMap<String, u32>,
    /// For the timers of the game and of tiles: the ticks in the world since the party came to this map.
    pub(crate) clock: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) quests: Vec<Quest>,
    /// The track that a rule has put in the place of the background's.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) music: String,
    /// By the folded name that players see of an actor, the folded elements that have been tried on one.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) tried_elements: BTreeMap<String, BTreeSet<String>>,
    /// What a harvest had no room for, until the rules have ended.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) spilled: Vec<Slot>,
}

/// What has the player's input. It follows from the topmost page, and [`Screen`](crate::Screen) says how each
/// leads to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mode {
    Title,
    Help,
    Settings,
    World,
    Paused,
    Party,
    Shop,
    Battle,
    /// A line or a question waits for the player.
    Dialogue,
    /// A rule holds the controls while it waits.
    Cutscene,
    Won,
    Lost,
    /// A rule waits for the end of the twisting puzzle.
    Puzzle,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Actor {
    /// It follows from the content, and from the origin, form and states of [`ActorState`].
    #[serde(skip)]
    pub(crate) role: CachedRole,
    /// `None` for Granters and for whatever has been removed.
    pub(crate) map: Option<MapIndex>,
    /// During a step, the cell that it is stepping into.
    pub(crate) position: Position,
    #[serde(flatten)]
    pub(crate) live: ActorState,
}

/// What a player's save holds of an actor beside its place, each field only if it differs from the content's.
///
/// It has no default, and whatever copies, carries over or compares it takes it apart in full, so that a new field is
/// a compile error wherever that must be decided.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct ActorState {
    pub(crate) facing: Direction,
    pub(crate) motion: Option<Motion>,
    /// Ticks before it next moves by itself.
    pub(crate) rest: u32,
    /// The point of its path that it is going to.
    pub(crate) waypoint: usize,
    pub(crate) hp: Amount,
    pub(crate) ess: Amount,
    pub(crate) is_open: bool,
    pub(crate) is_removed: bool,
    pub(crate) inventory: Vec<Slot>,
    /// It is `None` for the actors of the content.
    pub(crate) made_from: Option<Origin>,
    /// The Granter that it has become.
    pub(crate) form: Option<String>,
    /// The ticks that its timers have counted.
    pub(crate) clock: u32,
    /// These three count the ticks that are left of each state.
    pub(crate) stunned: u32,
    pub(crate) scared: u32,
    pub(crate) immune: u32,
    pub(crate) pulled: Option<Pull>,
    /// The experience that it has gained in play.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) xp: Amount,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) mp_spent: Amount,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) values: OwnValues,
    /// In the order in which it received them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) states: Vec<Status>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) stroll: Option<Box<Stroll>>,
}

/// A Move that goes on in the background.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Stroll {
    /// The next step last.
    pub(crate) route: Vec<Direction>,
    pub(crate) ticks: u32,
}

/// Saves and the hash hold these as lists, as they always have.
macro_rules! stored_as_tuple {
    ($name:ident { $($field:ident),* }) => {
        impl Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                ($(&self.$field,)*).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let ($($field,)*) = Deserialize::deserialize(deserializer)?;
                Ok(Self { $($field),* })
            }
        }
    };
}

/// Where an actor that was made in play came from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Origin {
    /// Its Granter or Type.
    pub(crate) template: String,
    /// Its number among those of that template.
    pub(crate) number: u32,
    pub(crate) home: Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(crate) struct Pull {
    pub(crate) direction: Direction,
    pub(crate) cells_left: u32,
}

/// Where a leader who faints wakes up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Checkpoint {
    pub(crate) map: String,
    pub(crate) at: Position,
}

stored_as_tuple!(Origin {
    template,
    number,
    home
});
stored_as_tuple!(Pull {
    direction,
    cells_left
});
stored_as_tuple!(Checkpoint { map, at });

/// A step, or the pause after walking into something.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Motion {
    pub(crate) is_step: bool,
    pub(crate) ticks_done: u32,
    pub(crate) ticks: u32,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Controls {
    /// In the order in which they were pressed. The last one steers.
    pub(crate) held: Vec<Direction>,
    /// A press that has not been acted on, with its age in ticks.
    pub(crate) buffered: Option<(Action, u32)>,
    pub(crate) walk: Option<Walk>,
    /// Where to interact, if the auto-walk ends there.
    pub(crate) visit: Option<Position>,
}

/// An auto-walk.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Walk {
    pub(crate) target: Position,
    /// The actor that it is after, wherever that moves.
    #[serde(rename = "quarry")]
    pub(crate) followed: Option<ActorId>,
    /// The next step last.
    pub(crate) route: Vec<Direction>,
    /// Ticks spent waiting for a moving actor to clear the way.
    pub(crate) waited: u32,
}

impl std::ops::Deref for Actor {
    type Target = ActorState;

    fn deref(&self) -> &ActorState {
        &self.live
    }
}

impl std::ops::DerefMut for Actor {
    fn deref_mut(&mut self) -> &mut ActorState {
        &mut self.live
    }
}

impl ActorState {
    /// An actor as it starts.
    pub(crate) fn new(facing: Direction, hp: Amount, ess: Amount, inventory: Vec<Slot>) -> Self {
        Self {
            facing,
            motion: None,
            rest: 0,
            waypoint: 0,
            hp,
            ess,
            is_open: false,
            is_removed: false,
            inventory,
            made_from: None,
            form: None,
            clock: 0,
            stunned: 0,
            scared: 0,
            immune: 0,
            pulled: None,
            xp: Amount::ZERO,
            mp_spent: Amount::ZERO,
            values: OwnValues::default(),
            states: Vec::new(),
            stroll: None,
        }
    }

    /// One with nothing, for a save to fill in.
    pub(crate) fn blank() -> Self {
        Self::new(Direction::default(), Amount::ZERO, Amount::ZERO, Vec::new())
    }

    /// Advances its step or its bump by a tick, and says whether a step has just ended.
    pub(crate) fn advance(&mut self) -> bool {
        let has_ended = |motion: &mut Motion| {
            motion.ticks_done = motion.ticks_done.saturating_add(1);
            motion.ticks_done >= motion.ticks
        };
        self.motion
            .take_if(has_ended)
            .is_some_and(|ended| ended.is_step)
    }
}
