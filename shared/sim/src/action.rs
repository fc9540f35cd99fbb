//! What a player can do. Keys, buttons, clicks and scripts all reach the game in this form.

use dungeon_content::{Direction, Position};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Action {
    Move(Direction),
    Confirm,
    Cancel,
    Pause,
    Party,
    /// The party's first field ability, and its second.
    Field1,
    Field2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Press(Action),
    Release(Action),
    /// Auto-walk to a cell of the current map. Next to a blocking actor, the walk ends by interacting with it.
    WalkTo(Position),
    /// Auto-walk there, and then interact with what is underfoot, such as a Body Bag. It is what a click does.
    Visit(Position),
    /// Put the cursor on this row of the open panel.
    Point(usize),
    /// Put it there, and confirm.
    Choose(usize),
}

impl Action {
    pub const ALL: [Self; 10] = [
        Self::Move(Direction::Up),
        Self::Move(Direction::Down),
        Self::Move(Direction::Left),
        Self::Move(Direction::Right),
        Self::Confirm,
        Self::Cancel,
        Self::Pause,
        Self::Party,
        Self::Field1,
        Self::Field2,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Move(direction) => direction.name(),
            Self::Confirm => "confirm",
            Self::Cancel => "cancel",
            Self::Pause => "pause",
            Self::Party => "party",
            Self::Field1 => "field1",
            Self::Field2 => "field2",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|action| action.name().eq_ignore_ascii_case(name))
    }
}
