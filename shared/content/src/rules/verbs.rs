//! The table of every kind of block: what it takes, what it changes, and how it can end.

use super::{Level, Trigger};
use crate::Format;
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
    /// The Name of a `call` rule.
    Callee,
    /// The name of a layer.
    Layer,
    /// Text that only designers read.
    Remark,
    /// The name of a file in `pictures/`.
    Picture,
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

    pub const NAME: Field = new("Name", Takes::Callee, Need::Optional, "");
    pub const QUEST: Field = new("Quest", Takes::Line, Need::Optional, "none");
    pub const MP: Field = new("MP", Takes::Expression, Need::Optional, "0");
    pub const BACKGROUND: Field = new("Background", Takes::Switch, Need::Optional, "false");
    pub const LEAST: Field = new("From", Takes::Expression, Need::Usual, "1");
    pub const MOST: Field = new("To", Takes::Expression, Need::Required, "");
    pub const LAYER: Field = new("Layer", Takes::Layer, Need::Required, "");
    pub const CORNER: Field = new("At", Takes::Spot, Need::Usual, "self");
    pub const WIDTH: Field = new("Width", Takes::Expression, Need::Usual, "1");
    pub const HEIGHT: Field = new("Height", Takes::Expression, Need::Usual, "1");
    pub const TURNS: Field = new("Turns", Takes::Expression, Need::Usual, "until cured");
    pub const CHARGES: Field = new(
        "Charges",
        Takes::Expression,
        Need::Usual,
        "from the conditions",
    );
    pub const TARGET: Field = new(
        "Actor",
        Takes::Reference(Referent::Actor),
        Need::Optional,
        "whoever suits",
    );
}

impl Field {
    /// Whether it is one that a block of format 1 has gained since.
    pub(crate) fn is_later(&self) -> bool {
        [field::NAME, field::QUEST, field::MP, field::BACKGROUND].contains(self)
    }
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
    Party,
    Tiles,
    Experience,
    /// Whatever a battle or a visit to a shop can.
    Anything,
    /// What a fighter does with its turn.
    Turn,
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

macro_rules! name_of {
    (SetTile) => {
        "Set Tile"
    };
    ($verb:ident) => {
        stringify!($verb)
    };
}

macro_rules! verbs {
    ($($group:literal { $($verb:ident, $format:ident, $takes:expr, [$($field:ident),*], $changes:ident, $ending:ident, $help:literal;)* })*) => {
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
                        &[Field { name: name_of!($verb), takes: $takes, need: Need::Required, default: "" }, $(field::$field),*]
                    },)*)*
                }
            }

            pub fn group(self) -> &'static str {
                match self { $($(Self::$verb => $group,)*)* }
            }

            /// The first format that has it.
            pub fn format(self) -> Format {
                match self { $($(Self::$verb => Format::$format,)*)* }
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
        When, One, Choice(Trigger::NAMES), [NAME, WITH, EVERY, IF, DO], Flow, GoesOn, "For an event, the first rule whose If holds runs.";
        Text, One, Line, [IF, DO], Flow, GoesOn, "One answer to an Ask. It is offered if its If holds.";
    }
    "Talk" {
        Say, One, Line, [SPEAKER, PORTRAIT, VOICE], Presentation, Waits, "Shows a line of dialogue, and waits for confirm.";
        Ask, One, Line, [SPEAKER, PORTRAIT, VOICE, CHOICES], Flow, Waits, "Shows a question, and waits for one of its choices.";
        Bubble, One, Line, [OR_SELF], Presentation, GoesOn, "Shows a speech bubble over an actor. Play goes on.";
        Toast, One, Line, [], Presentation, GoesOn, "Shows a short message. Play goes on.";
        Banner, One, Line, [], Presentation, GoesOn, "Shows a name in large letters, as for a new zone.";
        Picture, Two, Picture, [CAPTION], Presentation, Waits, "Fills the view with a picture, and waits for confirm.";
        Objective, One, Line, [QUEST], Presentation, GoesOn, "Sets the quest's line on the HUD, and with a Quest in the journal. Empty text ends it.";
    }
    "Logic" {
        Set, One, Reference(Flag), [VALUE], Flag, GoesOn, "Gives a value to a flag, or to one actor alone, as with self.opened.";
        Roll, Two, Reference(Flag), [LEAST, MOST], Flag, GoesOn, "Sets a flag to a whole number by chance.";
        If, One, Expression, [DO, ELSE], Flow, GoesOn, "Does some actions only if a condition holds.";
        While, One, Expression, [DO], Flow, GoesOn, "Repeats some actions for as long as a condition holds.";
        Puzzle, Two, Choice(&["twist"]), [CHARGES, DO, ELSE], Flow, Waits, "Opens the twisting puzzle as a lock. Do follows a win, and Else giving up.";
        Call, Two, Callee, [], Flow, GoesOn, "Runs the game's call rule of that Name, with the same self, and goes on.";
        Stop, One, Switch, [], Flow, GoesOn, "Ends the rule here.";
        Win, One, Switch, [], Outcome, GoesOn, "Wins the game.";
        Lose, One, Switch, [], Outcome, GoesOn, "Loses the game.";
        Save, Two, Switch, [], Presentation, GoesOn, "Makes the automatic save, once the rule has ended.";
        Note, Two, Remark, [], Presentation, GoesOn, "Does nothing. It is a comment for whoever reads the rule.";
    }
    "Things" {
        Give, One, Reference(Ability), [AMOUNT, HOLDER], Items, MayRefuse, "Gives an item or an ability. With no room, the rule ends and is undone.";
        Take, One, Reference(Ability), [AMOUNT, HOLDER], Items, MayRefuse, "Takes an item. With too little, the rule ends and is undone.";
        Earn, One, Expression, [], Purse, GoesOn, "Adds Ess to the party's purse.";
        Pay, One, Expression, [], Purse, MayRefuse, "Takes Ess from the purse. With too little, the rule ends and is undone.";
        Shop, Two, Reference(Actor), [], Anything, Waits, "Opens the panel of a shop or a chest, and waits.";
    }
    "Party" {
        Join, Two, Reference(Actor), [], Party, GoesOn, "Adds an actor to the party, with its things.";
        Leave, Two, Reference(Actor), [], Party, GoesOn, "Takes a member out of the party, with its things. It stays where it stands.";
        Gain, Two, Expression, [], Experience, GoesOn, "Gives each member this much experience.";
        Heal, One, Expression, [MP, OR_LEADER], HitPoints, GoesOn, "Gives back hit points, and with MP those too.";
        Hurt, One, Expression, [OR_LEADER], HitPoints, GoesOn, "Takes hit points, whatever the Defense.";
        Battle, Two, Reference(Actor), [DO, ELSE], Anything, Waits, "Fights an actor, or a new one of a Granter. Do follows a win. Else follows a loss or a flight, and the game goes on.";
        Use, Two, Reference(Ability), [TARGET], Turn, GoesOn, "In a turn rule, chooses what the fighter does.";
        Afflict, Two, Reference(Granter), [TURNS, OR_LEADER], Cast, GoesOn, "Gives a state: the Granter's traits apply and its rules run.";
        Cure, Two, Reference(Granter), [OR_LEADER], Cast, GoesOn, "Ends a state.";
    }
    "Actors" {
        Open, One, Reference(Actor), [], Openness, GoesOn, "Opens a door or a chest, locked or not, or lights a lamp.";
        Close, One, Reference(Actor), [], Openness, GoesOn, "Closes it again, or puts it out.";
        Remove, One, Reference(Actor), [], Cast, GoesOn, "Takes an actor out of the game.";
        Spawn, One, Reference(Template), [AT], Cast, GoesOn, "Makes an actor from a Granter or a Type, on the nearest free cell.";
        Become, One, Reference(Granter), [OR_SELF], Cast, GoesOn, "Makes a Granter the actor's only Receiver, for a new phase or a lost shell.";
        Teleport, One, Spot, [OR_LEADER], Place, GoesOn, "Puts the party, or another actor, somewhere at once.";
        SetTile, Two, Reference(Tile), [LAYER, CORNER, WIDTH, HEIGHT], Tiles, GoesOn, "Changes cells of a map for this run, with what blocks. A dot empties them.";
        Checkpoint, One, Switch, [], Checkpoint, GoesOn, "Makes the leader's cell the place to wake up in after fainting.";
    }
    "Cutscene" {
        Wait, One, Ticks, [], Presentation, Waits, "Holds the player's controls for a time.";
        Camera, One, Spot, [TICKS], Presentation, Waits, "Moves the camera there, and waits. It comes back when the rule ends.";
        Fade, One, Choice(&["out", "in"]), [TICKS], Presentation, Waits, "Fades to black or back, and waits.";
        Move, One, Reference(Actor), [DESTINATION, TICKS, BACKGROUND], Place, Waits, "Walks an actor there, and waits unless it is in the Background. Ticks is the time of one step.";
        Face, One, Reference(Actor), [WAY], Facing, GoesOn, "Turns an actor.";
        Voice, One, Reference(Track), [CAPTION, SPEAKER, TICKS], Presentation, Waits, "Plays a voice line under its caption, and waits.";
        Sound, One, Reference(Track), [], Presentation, GoesOn, "Plays a track once.";
        Music, Two, Reference(Track), [], Presentation, GoesOn, "Replaces the background track. With no track, gives it back.";
        Shake, One, Switch, [], Presentation, GoesOn, "Shakes the view.";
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
