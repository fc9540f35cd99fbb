//! Which keys run which command: those of the table of menus, unless the user has chosen others.

use std::collections::BTreeMap;

use egui::{Key, KeyboardShortcut, Modifiers};
use serde::{Deserialize, Serialize};

use super::command::{Command, command_entries, is_in_f_row};

/// The keys that differ from the table's, by the name of their command.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Keymap(BTreeMap<String, Vec<KeyboardShortcut>>);

fn stored_name(command: Command) -> String {
    format!("{command:?}")
}

impl Keymap {
    fn keys(&self, command: Command) -> &[KeyboardShortcut] {
        self.0
            .get(&stored_name(command))
            .map_or(command.entry().keys, Vec::as_slice)
    }

    pub(crate) fn is_changed(&self, command: Command) -> bool {
        self.keys(command) != command.entry().keys
    }

    /// The command that a key press means. Modifiers must match exactly, so Ctrl+Shift+S is never Ctrl+S.
    pub(crate) fn command_for(&self, key: Key, modifiers: Modifiers) -> Option<Command> {
        let pressed = shortcut_of(key, modifiers);
        let commands = command_entries().map(|entry| entry.command);
        // What the user chose comes before what a later version gives to a new command.
        commands
            .filter(|command| self.keys(*command).contains(&pressed))
            .min_by_key(|command| !self.is_changed(*command))
    }

    /// Gives a command exactly these keys. Any other command that has one of them loses it.
    pub(crate) fn bind(&mut self, command: Command, keys: &[KeyboardShortcut]) {
        for entry in command_entries() {
            let mut own = self.keys(entry.command).to_vec();
            own.retain(|old| !keys.contains(old));
            if entry.command == command {
                own = keys.to_vec();
            }
            if own == entry.keys {
                self.0.remove(&stored_name(entry.command));
            } else {
                self.0.insert(stored_name(entry.command), own);
            }
        }
    }

    /// The one to show beside a command. A Mac is shown one that needs no F row.
    pub(crate) fn shortcut(&self, command: Command) -> String {
        let is_mac = cfg!(target_os = "macos");
        let keys = self
            .keys(command)
            .iter()
            .min_by_key(|keys| is_mac && is_in_f_row(keys.logical_key));
        keys.map(|keys| key_text(keys, is_mac)).unwrap_or_default()
    }

    pub(crate) fn all_shortcuts(&self, command: Command, is_mac: bool) -> String {
        let texts: Vec<_> = self
            .keys(command)
            .iter()
            .map(|keys| key_text(keys, is_mac))
            .collect();
        texts.join(" or ")
    }
}

/// A key press as the table would write it.
pub(crate) fn shortcut_of(key: Key, held: Modifiers) -> KeyboardShortcut {
    let modifiers = Modifiers {
        alt: held.alt,
        // On most layouts, Plus takes Shift.
        shift: held.shift && key != Key::Plus,
        command: held.command,
        ctrl: held.ctrl && !held.command,
        mac_cmd: false,
    };
    KeyboardShortcut::new(modifiers, key)
}

fn key_text(keys: &KeyboardShortcut, is_mac: bool) -> String {
    let words = [
        ("Equals", "="),
        ("Minus", "-"),
        ("Plus", "+"),
        ("Escape", "Esc"),
    ];
    words.into_iter().fold(
        keys.format(&egui::ModifierNames::NAMES, is_mac),
        |text, (word, sign)| text.replace(word, sign),
    )
}
