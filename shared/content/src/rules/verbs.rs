//! The table of every event and every kind of block.

use super::Level;
use crate::property::Referent;

/// One key of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: &'static str,
    pub takes: Takes,
    pub need: Need,
    /// What leaving it out means.
    pub default: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Required,
    /// The editor always shows it.
    Usual,
    Optional,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Takes {
    /// Text for players, with values in `{ }`.
    Line,
    Expression,
    /// Where it is an actor, also `self` or `leader`.
    Reference(Referent),
    /// An actor, or `{"Map", "X", "Y"}`.
    Spot,
    Ticks,
    /// Only `true` does anything.
    Switch,
    Choice(&'static [&'static str]),
    Animation,
    List(Level),
}

/// The fields that come after a block's first.
pub mod field {
    use super::{Field, Level, Need, Referent, Takes};

    const fn new(name: &'static str, takes: Takes, need: Need, default: &'static str) -> Field {
        Field {
            name,
            takes,
            need,
            default,
        }
    }

    pub const IF: Field = new("If", Takes::Expression, Need::Usual, "always");
    pub const WITH: Field = new(
        "With",
        Takes::Reference(Referent::Ability),
        Need::Optional,
        "anything",
    );
    pub const EVERY: Field = new("Every", Takes::Ticks, Need::Optional, "60");
    pub const DO: Field = new("Do", Takes::List(Level::Actions), Need::Usual, "");
    pub const ELSE: Field = new("Else", Takes::List(Level::Actions), Need::Optional, "");
    pub const CHOICES: Field = new("Choices", Takes::List(Level::Choices), Need::Usual, "");
    pub const SPEAKER: Field = new(
        "Speaker",
        Takes::Reference(Referent::Speaker),
        Need::Optional,
        "self",
    );
    pub const PORTRAIT: Field = new(
        "Portrait",
        Takes::Animation,
        Need::Optional,
        "the speaker's",
    );
    pub const VOICE: Field = new(
        "Voice",
        Takes::Reference(Referent::Track),
        Need::Optional,
        "none",
    );
    pub const CAPTION: Field = new("Caption", Takes::Line, Need::Usual, "none");
    pub const VALUE: Field = new("To", Takes::Expression, Need::Usual, "1");
    pub const AMOUNT: Field = new("Amount", Takes::Expression, Need::Usual, "1");
    pub const HOLDER: Field = new(
        "Actor",
        Takes::Reference(Referent::Actor),
        Need::Optional,
        "the party",
    );
    pub const OR_SELF: Field = new(
        "Actor",
        Takes::Reference(Referent::Actor),
        Need::Optional,
        "self",
    );
    pub const OR_LEADER: Field = new(
        "Actor",
        Takes::Reference(Referent::Actor),
        Need::Optional,
        "leader",
    );
    pub const AT: Field = new("At", Takes::Spot, Need::Optional, "self");
    pub const DESTINATION: Field = new("To", Takes::Spot, Need::Required, "");
    pub const WAY: Field = new(
        "Way",
        Takes::Choice(&["down", "up", "left", "right"]),
        Need::Required,
        "",
    );
    pub const TICKS: Field = new("Ticks", Takes::Ticks, Need::Optional, "from the conditions");
}

macro_rules! triggers {
    ($($trigger:ident, $name:literal, $help:literal;)*) => {
        /// What a rule answers: its `When`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
        #[non_exhaustive]
        pub enum Trigger { $(#[doc = $help] $trigger,)* }

        impl Trigger {
            pub const ALL: &[Self] = &[$(Self::$trigger,)*];
            const NAMES: &[&str] = &[$($name,)*];

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            pub fn help(self) -> &'static str {
                [$($help,)*][self as usize]
            }
        }
    };
}

triggers! {
    Interact, "interact", "The leader walks into it, or presses confirm at it.";
    Step, "step", "The leader ends a step on it.";
    Enter, "enter", "The leader steps into an actor's cells from outside them.";
    Hit, "hit", "An attack or an ability has reached it. With names one ability.";
    Defeat, "defeat", "Its hit points have run out.";
    EnterMap, "enter map", "The party comes to its map, or play starts there.";
    Timer, "timer", "Every so many ticks, while the party is on its map. Opening or closing an actor starts its count again.";
    Press, "press", "A Plate goes down.";
    Release, "release", "A Plate comes up.";
    Use, "use", "The item named by With is used from the Party Panel. For the game's rules and its holder's.";
    Start, "start", "A new game starts.";
}

macro_rules! verbs {
    ($($group:literal { $($verb:ident, $takes:expr, [$($field:ident),*], $help:literal;)* })*) => {
        /// What a block does. It is the key that the block starts with.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Verb { $($(#[doc = $help] $verb,)*)* }

        impl Verb {
            const ALL: &[Self] = &[$($(Self::$verb,)*)*];

            /// The first has the verb's name.
            pub fn fields(self) -> &'static [Field] {
                use {Referent::*, Takes::*};
                match self {
                    $($(Self::$verb => const {
                        &[Field { name: stringify!($verb), takes: $takes, need: Need::Required, default: "" }, $(field::$field),*]
                    },)*)*
                }
            }

            pub fn group(self) -> &'static str {
                match self { $($(Self::$verb => $group,)*)* }
            }

            pub fn help(self) -> &'static str {
                match self { $($(Self::$verb => $help,)*)* }
            }
        }
    };
}

verbs! {
    "Rule" {
        When, Choice(Trigger::NAMES), [WITH, EVERY, IF, DO], "For an event, the first rule whose If holds runs.";
        Text, Line, [IF, DO], "One answer to an Ask. It is offered if its If holds.";
    }
    "Talk" {
        Say, Line, [SPEAKER, PORTRAIT, VOICE], "Shows a line of dialogue, and waits for confirm.";
        Ask, Line, [SPEAKER, PORTRAIT, VOICE, CHOICES], "Shows a question, and waits for one of its choices.";
        Bubble, Line, [OR_SELF], "Shows a speech bubble over an actor. Play goes on.";
        Toast, Line, [], "Shows a short message. Play goes on.";
        Banner, Line, [], "Shows a name in large letters, as for a new zone.";
        Objective, Line, [], "Sets the quest's line on the HUD. Empty text clears it.";
    }
    "Logic" {
        Set, Reference(Flag), [VALUE], "Gives a flag a value.";
        If, Expression, [DO, ELSE], "Does some actions only if a condition holds.";
        While, Expression, [DO], "Repeats some actions for as long as a condition holds.";
        Stop, Switch, [], "Ends the rule here.";
        Win, Switch, [], "Wins the game.";
        Lose, Switch, [], "Loses the game.";
    }
    "Things" {
        Give, Reference(Ability), [AMOUNT, HOLDER], "Gives an item or an ability. With no room, the rule ends and is undone.";
        Take, Reference(Ability), [AMOUNT, HOLDER], "Takes an item. With too little, the rule ends and is undone.";
        Earn, Expression, [], "Adds Ess to the party's purse.";
        Pay, Expression, [], "Takes Ess from the purse. With too little, the rule ends and is undone.";
        Heal, Expression, [OR_LEADER], "Gives back hit points.";
        Hurt, Expression, [OR_LEADER], "Takes hit points, whatever the Defense.";
    }
    "Actors" {
        Open, Reference(Actor), [], "Opens a door or a chest, locked or not, or lights a lamp.";
        Close, Reference(Actor), [], "Closes it again, or puts it out.";
        Remove, Reference(Actor), [], "Takes an actor out of the game.";
        Spawn, Reference(Template), [AT], "Makes an actor from a Granter or a Type, on the nearest free cell.";
        Become, Reference(Granter), [OR_SELF], "Makes a Granter the actor's only Receiver, for a new phase or a lost shell.";
        Teleport, Spot, [OR_LEADER], "Puts the party, or another actor, somewhere at once.";
        Checkpoint, Switch, [], "Makes the leader's cell the place to wake up in after fainting.";
    }
    "Cutscene" {
        Wait, Ticks, [], "Holds the player's controls for a time.";
        Camera, Spot, [TICKS], "Moves the camera there, and waits. It comes back when the rule ends.";
        Fade, Choice(&["out", "in"]), [TICKS], "Fades to black or back, and waits.";
        Move, Reference(Actor), [DESTINATION, TICKS], "Walks an actor there, and waits. Ticks is the time of one step.";
        Face, Reference(Actor), [WAY], "Turns an actor.";
        Voice, Reference(Track), [CAPTION, SPEAKER, TICKS], "Plays a voice line under its caption, and waits.";
        Sound, Reference(Track), [], "Plays a track once.";
        Shake, Switch, [], "Shakes the view.";
    }
}

impl Verb {
    pub fn name(self) -> &'static str {
        self.fields()[0].name
    }

    /// Those that a list of this level may hold.
    pub fn all(level: Level) -> &'static [Self] {
        match level {
            Level::Rules => &[Self::When],
            Level::Choices => &[Self::Text],
            Level::Actions => &Self::ALL[2..],
        }
    }
}
