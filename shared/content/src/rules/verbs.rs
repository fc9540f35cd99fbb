//! The table of every kind of block: what it takes, what it changes, and how it can end.

use super::{Level, Trigger};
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

/// The part of a run that a block changes. What it reads is in its fields.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Changes {
    /// Only what is seen or heard.
    Presentation,
    /// Which block runs next.
    Flow,
    Flag,
    /// Whether the game is won or lost.
    Outcome,
    Items,
    Purse,
    HitPoints,
    /// Whether an actor is open, and its locks.
    Openness,
    /// Which actors there are, and what they are.
    Cast,
    Place,
    Facing,
    Checkpoint,
}

/// What may happen when a block has done its work.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    GoesOn,
    /// It takes the player's controls until it is over.
    Waits,
    /// If it cannot be done in full, the rule is undone as far as its last wait, and ends.
    MayRefuse,
}

macro_rules! verbs {
    ($($group:literal { $($verb:ident, $takes:expr, [$($field:ident),*], $changes:ident, $ending:ident, $help:literal;)* })*) => {
        /// What a block does. It is the key that the block starts with.
        #[doc(hidden)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum BlockKind { $($(#[doc = $help] $verb,)*)* }

        impl BlockKind {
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

            pub fn changes(self) -> Changes {
                match self { $($(Self::$verb => Changes::$changes,)*)* }
            }

            pub fn ending(self) -> Ending {
                match self { $($(Self::$verb => Ending::$ending,)*)* }
            }

            pub fn help(self) -> &'static str {
                match self { $($(Self::$verb => $help,)*)* }
            }
        }
    };
}

verbs! {
    "Rule" {
        When, Choice(Trigger::NAMES), [WITH, EVERY, IF, DO], Flow, GoesOn, "For an event, the first rule whose If holds runs.";
        Text, Line, [IF, DO], Flow, GoesOn, "One answer to an Ask. It is offered if its If holds.";
    }
    "Talk" {
        Say, Line, [SPEAKER, PORTRAIT, VOICE], Presentation, Waits, "Shows a line of dialogue, and waits for confirm.";
        Ask, Line, [SPEAKER, PORTRAIT, VOICE, CHOICES], Flow, Waits, "Shows a question, and waits for one of its choices.";
        Bubble, Line, [OR_SELF], Presentation, GoesOn, "Shows a speech bubble over an actor. Play goes on.";
        Toast, Line, [], Presentation, GoesOn, "Shows a short message. Play goes on.";
        Banner, Line, [], Presentation, GoesOn, "Shows a name in large letters, as for a new zone.";
        Objective, Line, [], Presentation, GoesOn, "Sets the quest's line on the HUD. Empty text clears it.";
    }
    "Logic" {
        Set, Reference(Flag), [VALUE], Flag, GoesOn, "Gives a flag a value.";
        If, Expression, [DO, ELSE], Flow, GoesOn, "Does some actions only if a condition holds.";
        While, Expression, [DO], Flow, GoesOn, "Repeats some actions for as long as a condition holds.";
        Stop, Switch, [], Flow, GoesOn, "Ends the rule here.";
        Win, Switch, [], Outcome, GoesOn, "Wins the game.";
        Lose, Switch, [], Outcome, GoesOn, "Loses the game.";
    }
    "Things" {
        Give, Reference(Ability), [AMOUNT, HOLDER], Items, MayRefuse, "Gives an item or an ability. With no room, the rule ends and is undone.";
        Take, Reference(Ability), [AMOUNT, HOLDER], Items, MayRefuse, "Takes an item. With too little, the rule ends and is undone.";
        Earn, Expression, [], Purse, GoesOn, "Adds Ess to the party's purse.";
        Pay, Expression, [], Purse, MayRefuse, "Takes Ess from the purse. With too little, the rule ends and is undone.";
        Heal, Expression, [OR_LEADER], HitPoints, GoesOn, "Gives back hit points.";
        Hurt, Expression, [OR_LEADER], HitPoints, GoesOn, "Takes hit points, whatever the Defense.";
    }
    "Actors" {
        Open, Reference(Actor), [], Openness, GoesOn, "Opens a door or a chest, locked or not, or lights a lamp.";
        Close, Reference(Actor), [], Openness, GoesOn, "Closes it again, or puts it out.";
        Remove, Reference(Actor), [], Cast, GoesOn, "Takes an actor out of the game.";
        Spawn, Reference(Template), [AT], Cast, GoesOn, "Makes an actor from a Granter or a Type, on the nearest free cell.";
        Become, Reference(Granter), [OR_SELF], Cast, GoesOn, "Makes a Granter the actor's only Receiver, for a new phase or a lost shell.";
        Teleport, Spot, [OR_LEADER], Place, GoesOn, "Puts the party, or another actor, somewhere at once.";
        Checkpoint, Switch, [], Checkpoint, GoesOn, "Makes the leader's cell the place to wake up in after fainting.";
    }
    "Cutscene" {
        Wait, Ticks, [], Presentation, Waits, "Holds the player's controls for a time.";
        Camera, Spot, [TICKS], Presentation, Waits, "Moves the camera there, and waits. It comes back when the rule ends.";
        Fade, Choice(&["out", "in"]), [TICKS], Presentation, Waits, "Fades to black or back, and waits.";
        Move, Reference(Actor), [DESTINATION, TICKS], Place, Waits, "Walks an actor there, and waits. Ticks is the time of one step.";
        Face, Reference(Actor), [WAY], Facing, GoesOn, "Turns an actor.";
        Voice, Reference(Track), [CAPTION, SPEAKER, TICKS], Presentation, Waits, "Plays a voice line under its caption, and waits.";
        Sound, Reference(Track), [], Presentation, GoesOn, "Plays a track once.";
        Shake, Switch, [], Presentation, GoesOn, "Shakes the view.";
    }
}

impl BlockKind {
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
