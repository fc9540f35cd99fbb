//! Which commands apply, and which are switched on, during one frame.

use super::command::Command;

/// The state of every command during one frame.
pub(crate) struct Commands {
    pub(crate) enabled: Vec<Command>,
    pub(crate) on: Vec<Command>,
}

impl Commands {
    pub(crate) fn is_enabled(&self, command: Command) -> bool {
        self.enabled.contains(&command)
    }

    /// Whether it is a switch that is on, or the tool in use.
    pub(crate) fn is_on(&self, command: Command) -> bool {
        self.on.contains(&command)
    }
}
