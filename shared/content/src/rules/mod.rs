//! Rules: what happens on an event. Dialogue, quests, crafting and cutscenes are all this one mechanism.
//!
//! A game holds its rules as the JSON that was written, so a mistake or an unknown key loses nothing. One table of
//! block kinds says what each block takes, and drives the reader, renames, the checks, the editor and the reference.

mod edit;
mod flags;
mod later;
mod lines;
mod own_values;
mod read;
mod shared_names;
mod triggers;
mod unreachable;
mod verbs;
mod walk;

use std::sync::Arc;

pub use edit::{Address, ListAddress, field_of};
pub use flags::{FlagUse, FlagUses};
#[doc(hidden)]
pub use lines::LineSource;
pub use lines::WrittenLine;
#[doc(hidden)]
pub use own_values::{Asked, LiveStat, OwnValue, value_key, word_for};
#[doc(hidden)]
pub use read::read_block_in;
pub use read::{Fault, read_block};
#[doc(hidden)]
pub use triggers::Cause;
pub use triggers::Trigger;
#[doc(hidden)]
pub use unreachable::{Unreachable, place_for_rule};
#[doc(hidden)]
pub use verbs::{BlockKind, Changes, Ending};
pub use verbs::{Field, Need, Takes, field};

#[allow(deprecated)]
pub use crate::compat::Verb;
pub(crate) use edit::field_mut;
pub(crate) use own_values::dotted_names;
#[doc(hidden)]
pub use walk::blocks;
pub(crate) use walk::{change_blocks, move_cells, visit_references};

use crate::expression::{Datum, Expression, Line, Piece};
use crate::{Animation, Position};

/// Stands for the actor whose rule it is, wherever an actor is named.
pub const SELF: &str = "self";
pub const LEADER: &str = "leader";
/// The Speaker of a line that nobody says.
pub const NOBODY: &str = "nobody";
/// Stands for every member, in the Actor of a Heal, Hurt, Afflict or Cure.
pub const PARTY: &str = "party";
/// What a Use names for a plain attack, and for passing the turn.
pub const ATTACK: &str = "Attack";
pub const NOTHING: &str = "nothing";
/// What a Set Tile names to empty cells.
pub const NO_TILE: &str = ".";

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
    /// It has its text as it was written, which is what catalogues know it by.
    Line(Line, Arc<str>),
    Expression(Expression),
    Name(String),
    /// A name with values in `{ }`.
    WorkedOut(Line),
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
                Operand::$variant(value, ..) if *name == field.name => Some(value),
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
        worked_out: WorkedOut => Line,
        ticks: Ticks => u32,
        switch: Switch => bool,
        animation: Animation => Animation,
        spot: Spot => Spot,
        list: List => Arc<[Block]>,
    }

    /// The text that a field's [`Self::line`] was read from.
    #[doc(hidden)]
    pub fn written_line(&self, field: &Field) -> Option<&str> {
        (self.operands.iter()).find_map(|(name, operand)| match operand {
            Operand::Line(_, text) if *name == field.name => Some(&**text),
            _ => None,
        })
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

    /// The blocks of its lists.
    #[doc(hidden)]
    pub fn inner_blocks(&self) -> impl Iterator<Item = &Self> {
        self.operands.iter().flat_map(|(_, operand)| match operand {
            Operand::List(list) => &list[..],
            _ => &[],
        })
    }

    /// Whether something that it names is known only in play.
    #[doc(hidden)]
    pub fn has_worked_out_name(&self) -> bool {
        let mut operands = self.operands.iter();
        operands.any(|(_, operand)| matches!(operand, Operand::WorkedOut(_)))
    }

    /// The block with the values that `known` gives in the place of names, and with the rules that `called` gives as
    /// the Do of each Call.
    #[doc(hidden)]
    pub fn spelled_out(
        &self,
        known: &dyn Fn(&str) -> Option<Datum>,
        called: &dyn Fn(&str) -> Option<Arc<[Self]>>,
    ) -> Self {
        let mut block = self.clone();
        for ((_, operand), takes) in block.operands.iter_mut().map(|entry| {
            let field = self.kind.fields().iter().find(|own| own.name == entry.0);
            (entry, field.map(|field| field.takes))
        }) {
            match operand {
                Operand::Expression(expression) => expression.fill_in(known),
                Operand::WorkedOut(line) => {
                    let piece = |piece: &Piece| match piece {
                        Piece::Text(text) => Some(text.clone()),
                        Piece::Value(Expression::Name(name)) => Some(known(name)?.into_text()),
                        Piece::Value(_) => None,
                    };
                    if let Some(name) = line.0.iter().map(piece).collect::<Option<String>>() {
                        let name = name.trim().to_owned();
                        *operand = match takes {
                            Some(Takes::Spot) => Operand::Spot(Spot::Actor(name)),
                            _ => Operand::Name(name),
                        };
                    }
                }
                Operand::List(list) => {
                    *list = list
                        .iter()
                        .map(|own| own.spelled_out(known, called))
                        .collect()
                }
                _ => {}
            }
        }
        if block.kind == BlockKind::Call
            && let Some(rules) = block.name(block.main()).and_then(|name| called(name))
        {
            block.operands.push((field::DO.name, Operand::List(rules)));
        }
        block
    }

    /// Where a list of blocks is within this block, which is at `address`.
    #[doc(hidden)]
    pub fn address_of(&self, wanted: &Arc<[Self]>, address: &Address) -> Option<ListAddress> {
        self.kind.fields().iter().find_map(|field| {
            let (list, inside) = (self.list(field)?, address.inside(field));
            if Arc::ptr_eq(list, wanted) {
                return Some(inside);
            }
            let mut blocks = list.iter().enumerate();
            blocks.find_map(|(index, inner)| inner.address_of(wanted, &inside.at(index)))
        })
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
