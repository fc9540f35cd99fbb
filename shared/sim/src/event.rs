//! What a tick brought about, for the stage to show and sound.

use std::sync::Arc;

use dungeon_content::rules::Trigger;
use dungeon_content::{Amount, Position};

use crate::{Action, ActorId, Ailment, Refusal, Setting};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The leader set out to step, or pressed confirm in the world. What came of it follows.
    Tried(Action),
    /// The leader started a step.
    Stepped,
    Bumped,
    Pushed,
    /// The leader walked into this actor or pressed confirm at it, and it answered.
    Met(ActorId),
    Found {
        item: String,
        amount: Amount,
    },
    FoundEss(Amount),
    /// A key was turned. `lock_left` is how much of that lock still holds.
    KeyTurned {
        actor: String,
        key: String,
        lock_left: Amount,
    },
    Opened(ActorId),
    EnteredMap,
    /// The party is stepping over an edge, and `EnteredMap` follows. `shift` is where the corner of the map that it
    /// leaves lies, in the cells of the new one.
    Crossed {
        shift: Position,
    },
    /// An auto-walk found no way to this cell.
    NoWay {
        target: Position,
    },
    /// Nothing changed, for this reason.
    Refused(String),
    CursorMoved,
    Chose,
    WentBack,
    /// Goods changed hands, for this much Ess.
    Traded(Amount),
    Equipped,
    BattleStarted,
    Acted {
        actor: ActorId,
        action: String,
    },
    /// `share` is how many hundredths of its full hit points it lost.
    Hurt {
        actor: ActorId,
        amount: Amount,
        share: u32,
    },
    Healed {
        actor: ActorId,
        amount: Amount,
    },
    /// It was stunned, poisoned or cured, or lost its turn.
    Afflicted {
        actor: ActorId,
        what: &'static str,
    },
    Defeated(ActorId),
    Victory {
        ess: Amount,
    },
    Fled,
    /// A field ability went off round the leader, as far as this.
    Burst {
        range: u32,
    },
    /// One went from the leader to this cell.
    Line {
        end: Position,
    },
    Lit(ActorId),
    Closed(ActorId),
    /// A Plate went down or came up.
    PlateMoved,
    Spawned(ActorId),
    Fainted,
    /// A line of dialogue or a caption came up. [`Game::speech`](crate::Game::speech) has it.
    Spoke,
    Bubble {
        actor: ActorId,
        text: String,
    },
    Toast(String),
    Banner(String),
    NewObjective,
    Sound(String),
    Voice(String),
    Shake,
    /// The player skipped to the end of a scene, or to its next question.
    Skipped,
    /// A rule, such as `rule 2 of Mayor`, answered this event.
    RuleFired(Arc<str>, Trigger),
    /// A rule could not go on, or looped. The text names it.
    RuleStopped(String),
    Won,
    Lost,
    /// [`Game::last_save`](crate::Game::last_save) is new.
    Saved,
    /// The game went to its start, or to a save.
    Restarted,
    /// The settings are the host's, so it is asked to change one: up, down, or with 0 round to the next value.
    Adjusted(Setting, i8),
    Quit,
    Joined(ActorId),
    Left(ActorId),
    /// Each member who stands gained this much.
    Experience(Amount),
    LevelUp {
        actor: ActorId,
        level: u32,
        before: crate::Stats,
        /// What it has added to its full MP.
        more_mp: Amount,
    },
    Learned {
        actor: ActorId,
        ability: Arc<str>,
    },
    /// It got this many MP back.
    Restored {
        actor: ActorId,
        amount: Amount,
    },
    /// It received the Granter of this name as a state.
    StateGiven {
        actor: ActorId,
        state: String,
    },
    TilesChanged,
    /// Like [`Self::Saved`], but nobody asked for it: the party has come to another map.
    SavedOnTheWay,
    /// Dungeon itself uses these three. [`Game::tick`](crate::Game::tick) words them as `Refused`, `Afflicted` and `Acted`.
    #[doc(hidden)]
    Refusal(Refusal),
    #[doc(hidden)]
    Ailment(ActorId, Ailment),
    #[doc(hidden)]
    Move(ActorId, Option<Arc<str>>),
    /// Something has happened in the twisting puzzle.
    #[doc(hidden)]
    Puzzle(crate::puzzle::PuzzleEvent),
}

impl Event {
    pub(crate) fn is_puzzle_won(&self) -> bool {
        matches!(self, Self::Puzzle(crate::puzzle::PuzzleEvent::Won(_)))
    }
}
