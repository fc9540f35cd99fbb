//! Rules: what happens on an event. Dialogue, quests, crafting and cutscenes are all this one mechanism.
//!
//! A game holds its rules as the JSON that was written, so a mistake or an unknown key loses nothing. One table of
//! block kinds says what each block takes, and drives the reader, renames, the checks, the editor and the reference.

mod edit;
mod flags;
mod lines;
mod read;
mod triggers;
mod verbs;
mod walk;

use std::sync::Arc;

pub use edit::{Address, ListAddress, field_of};
pub use flags::{FlagUse, FlagUses};
pub use lines::WrittenLine;
pub use read::{Fault, read_block};
#[doc(hidden)]
pub use triggers::Cause;
pub use triggers::Trigger;
#[doc(hidden)]
pub use verbs::{BlockKind, Changes, Ending};
pub use verbs::{Field, Need, Takes, field};

#[allow(deprecated)]
pub use crate::compat::Verb;
pub(crate) use walk::{blocks, move_cells, visit_references};

use crate::expression::{Expression, Line};
use crate::{Animation, Position};

/// Stands for the actor whose rule it is, wherever an actor is named.
pub const SELF: &str = "self";
pub const LEADER: &str = "leader";
/// The Speaker of a line that nobody says.
pub const NOBODY: &str = "nobody";

/// A rule, an action, or one choice of an Ask, as it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(deprecated)]
pub struct Block {
    #[doc(hidden)]
    pub kind: BlockKind,
    #[deprecated = "it has only the blocks of format 1"]
    pub verb: Verb,
    operands: Vec<(&'static str, Operand)>,
}

/// Which blocks a list holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    Rules,
    Actions,
    Choices,
}

/// Where an actor stands, or a cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Spot {
    Actor(String),
    /// With no map, the cell is on the leader's.
    Cell(Option<String>, Position),
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Operand {
    Line(Line),
    Expression(Expression),
    Name(String),
    Ticks(u32),
    Switch(bool),
    Animation(Animation),
    Spot(Spot),
    List(Arc<[Block]>),
}

macro_rules! operands {
    ($($name:ident: $variant:ident => $type:ty,)*) => {$(
        /// `None` if the block leaves the field out.
        pub fn $name(&self, field: &Field) -> Option<&$type> {
            self.operands.iter().find_map(|(name, operand)| match operand {
                Operand::$variant(value) if *name == field.name => Some(value),
                _ => None,
            })
        }
    )*};
}

impl Block {
    operands! {
        line: Line => Line,
        expression: Expression => Expression,
        name: Name => String,
        ticks: Ticks => u32,
        switch: Switch => bool,
        animation: Animation => Animation,
        spot: Spot => Spot,
        list: List => Arc<[Block]>,
    }

    /// The field that has its verb's name.
    pub fn main(&self) -> &'static Field {
        &self.kind.fields()[0]
    }

    /// The event that it answers, if it is a rule.
    pub fn trigger(&self) -> Option<Trigger> {
        let name = self
            .name(self.main())
            .filter(|_| self.kind == BlockKind::When)?;
        Trigger::ALL
            .iter()
            .copied()
            .find(|trigger| trigger.name() == name)
    }

    /// The block itself, and then every block inside it.
    #[doc(hidden)]
    pub fn with_inner_blocks(&self) -> Vec<&Self> {
        let mut blocks = vec![self];
        for (_, operand) in &self.operands {
            if let Operand::List(list) = operand {
                blocks.extend(list.iter().flat_map(Self::with_inner_blocks));
            }
        }
        blocks
    }

    #[allow(deprecated)]
    fn new(kind: BlockKind, operands: Vec<(&'static str, Operand)>) -> Self {
        Self {
            kind,
            verb: Verb::standing_for(kind),
            operands,
        }
    }
}

impl Level {
    /// `rule`, `action` or `choice`.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Rules => "rule",
            Self::Actions => "action",
            Self::Choices => "choice",
        }
    }
}
