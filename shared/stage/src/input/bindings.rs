//! The keys and buttons that a player has chosen over the game's own.

use std::collections::BTreeMap;

use dungeon_content::{Alias, Control};
use dungeon_sim::Action;
use serde::{Deserialize, Serialize};

/// The names of the controls, by the name of their action.
type Table = BTreeMap<String, Vec<String>>;

/// A table that is empty leaves the game's own as they are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct Bindings {
    keys: Table,
    buttons: Table,
}

impl Bindings {
    /// The game's aliases, with the player's in their place. An action that the player's do not name keeps its own.
    pub(super) fn over(&self, own: &[Alias]) -> Vec<Alias> {
        let mut aliases = Vec::new();
        for (control, table) in [(Control::Key, &self.keys), (Control::Button, &self.buttons)] {
            for action in Action::ALL.map(Action::name) {
                let names = table.get(action).into_iter().flatten().cloned();
                aliases.extend(names.map(|name| Alias {
                    control,
                    name,
                    action,
                }));
            }
        }
        let is_replaced = |alias: &Alias| {
            let mut chosen = aliases
                .iter()
                .filter(|other| other.control == alias.control);
            chosen.any(|other| other.action == alias.action || other.name == alias.name)
        };
        let kept: Vec<_> = own
            .iter()
            .filter(|alias| !is_replaced(alias))
            .cloned()
            .collect();
        [aliases, kept].concat()
    }

    /// Makes `name` the first control of the action. One that had it gets the old one in exchange, so that no action
    /// is left without.
    pub(crate) fn bind(&mut self, now: &[Alias], action: Action, control: Control, name: &str) {
        let mut aliases: Vec<_> = now
            .iter()
            .filter(|alias| alias.control == control)
            .cloned()
            .collect();
        let first = aliases
            .iter()
            .position(|alias| alias.action == action.name());
        let holder = aliases.iter().position(|alias| alias.name == name);
        match (first, holder) {
            (Some(first), Some(holder)) => {
                aliases[holder].name = std::mem::replace(&mut aliases[first].name, name.to_owned());
            }
            (Some(first), None) => name.clone_into(&mut aliases[first].name),
            (None, Some(holder)) => {
                let other = aliases[holder].action;
                if aliases.iter().filter(|alias| alias.action == other).count() > 1 {
                    aliases[holder].action = action.name();
                }
            }
            (None, None) => aliases.push(Alias {
                control,
                name: name.to_owned(),
                action: action.name(),
            }),
        }
        let table = if control == Control::Key {
            &mut self.keys
        } else {
            &mut self.buttons
        };
        table.clear();
        for alias in aliases {
            table
                .entry(alias.action.to_owned())
                .or_default()
                .push(alias.name);
        }
    }
}
