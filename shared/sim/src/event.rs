//! What a tick brought about, for the stage to show.

use dungeon_content::{Amount, Position};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Found {
        item: String,
        amount: Amount,
    },
    /// The party has no room for all that this Pickup holds.
    NoRoom {
        actor: String,
    },
    /// The party has no key that fits.
    Locked {
        actor: String,
    },
    /// A key was turned. `lock_left` is how much of that lock still holds.
    KeyTurned {
        actor: String,
        key: String,
        lock_left: Amount,
    },
    Opened {
        actor: String,
    },
    EnteredMap {
        map: String,
    },
    /// An auto-walk found no way to this cell.
    NoWay {
        target: Position,
    },
    Won,
}
