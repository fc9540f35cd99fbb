//! The table of every event that a rule can answer.

/// What brings an event about. It is exhaustive, unlike [`Trigger`], so the solver must decide about each.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    Interaction,
    /// The leader ends a step on the owner.
    Arrival,
    Blow,
    Defeat,
    MapEntry,
    Time,
    Plate,
    ItemUse,
    NewGame,
    /// Another rule asks for it.
    Call,
    Turn,
    Growth,
}

/// Who is told of an event, beside the actor that it happens to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Audience {
    /// The game's rules answer for that actor.
    Actors,
    ActorsAndTiles,
    /// Tiles too, and the game's rules answer for the game itself.
    Map,
}

macro_rules! triggers {
    ($($trigger:ident, $name:literal, $cause:ident, $audience:ident, $help:literal;)*) => {
        /// What a rule answers: its `When`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
        #[non_exhaustive]
        pub enum Trigger {
            $(#[doc = $help] $trigger,)*
        }

        impl Trigger {
            pub const ALL: &[Self] = &[$(Self::$trigger,)*];
            pub(super) const NAMES: &[&str] = &[$($name,)*];

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            pub fn help(self) -> &'static str {
                [$($help,)*][self as usize]
            }

            #[doc(hidden)]
            pub fn cause(self) -> Cause {
                [$(Cause::$cause,)*][self as usize]
            }

            fn audience(self) -> Audience {
                [$(Audience::$audience,)*][self as usize]
            }
        }
    };
}

triggers! {
    Interact, "interact", Interaction, ActorsAndTiles, "The leader walks into it, or presses confirm at it.";
    Step, "step", Arrival, Map, "The leader ends a step on it.";
    Enter, "enter", Arrival, Actors, "The leader steps into an actor's cells from outside them.";
    Hit, "hit", Blow, ActorsAndTiles, "An attack or an ability has reached it. With names one ability.";
    Defeat, "defeat", Defeat, Actors, "Its hit points have run out.";
    EnterMap, "enter map", MapEntry, Map, "The party comes to its map, or play starts there.";
    Timer, "timer", Time, Map, "Every so many ticks, while the party is on its map. Opening or closing an actor starts its count again.";
    Press, "press", Plate, Actors, "A Plate goes down.";
    Release, "release", Plate, Actors, "A Plate comes up.";
    Use, "use", ItemUse, Actors, "The item named by With is used from the Party Panel. For the game's rules and its holder's.";
    Start, "start", NewGame, Map, "A new game starts.";
    Call, "call", Call, Actors, "A Call block asks for it by its Name. For the game's rules only.";
    Turn, "turn", Turn, Actors, "Its turn in a battle begins. With Use, the rule chooses what it does.";
    LevelUp, "level up", Growth, Actors, "It has gained a level.";
}

#[doc(hidden)]
impl Trigger {
    /// Whether the game's rules for it run once for the game, and not for each actor.
    pub fn is_of_map(self) -> bool {
        self.audience() == Audience::Map
    }

    /// The first format that has it.
    pub fn format(self) -> crate::Format {
        if self as usize > Self::Start as usize {
            crate::Format::Two
        } else {
            crate::Format::One
        }
    }

    pub fn reaches_tiles(self) -> bool {
        self.audience() != Audience::Actors
    }
}
