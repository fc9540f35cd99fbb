//! Who gets each key: the game, a shortcut or a widget.

use egui::{Event, Key, Modifiers, Popup};
use strum::VariantArray;

use super::Editor;
use crate::editing::clipboard_request;
use crate::workbench::{Command, Pane, PaneStyle, Request, is_in_f_row};

/// The number of the saved stamp that a key takes up.
pub(super) fn stamp_number(key: Key, modifiers: Modifiers) -> Option<u8> {
    match key.name().parse() {
        Ok(number @ 1..=9) if modifiers.is_none() => Some(number),
        _ => None,
    }
}

impl Editor {
    /// Gives keys to the game, and then to shortcuts, before any widget sees them.
    pub(super) fn take_keys(&mut self, requests: &mut Vec<Request>) {
        let is_modal = self.session.dialogs.is_any_open() || self.session.jobs.is_blocking();
        let is_in_menu = Popup::is_any_open(&self.session.context);
        let is_leaving_field = self.was_in_field
            && self
                .session
                .context
                .input(|input| input.key_pressed(egui::Key::Escape));
        let is_in_game =
            self.features.playtest.game_has_keyboard(&self.session) && !is_leaving_field;
        if let Some(stage) = self.features.playtest.stage_mut() {
            stage.take_keys(
                &self.session.context,
                is_in_game && !is_modal && !is_in_menu,
            );
        }
        if is_modal {
            return;
        }
        let is_typing = is_leaving_field
            || self.session.context.text_edit_focused()
            || self.session.typing.field().is_some();
        let layout = &self.session.preferences.layout;
        let is_writing = (Pane::VARIANTS.iter())
            .any(|pane| pane.row().style == PaneStyle::Writing && layout.is_shown(*pane))
            && !layout.is_shown(Pane::Map);
        let mut take = |event: &Event| {
            if let Some(request) = clipboard_request(event).filter(|_| !is_typing) {
                requests.push(request);
                return true;
            }
            let &Event::Key {
                key,
                pressed: true,
                repeat,
                modifiers,
                ..
            } = event
            else {
                return false;
            };
            let is_bare = !modifiers.command && !is_in_f_row(key);
            let applies = |command: &Command| {
                let is_taken = is_in_game && is_bare
                    || is_in_menu && *command == Command::Cancel
                    || is_bare
                        && (is_writing || is_in_menu)
                        && matches!(
                            command,
                            Command::Use(_) | Command::ToggleScatter | Command::Turn
                        );
                !is_taken && (!is_typing || command.works_while_typing() && !is_bare)
            };
            let command = self.session.preferences.keys.command_for(key, modifiers);
            if command.is_none()
                && !is_typing
                && !is_in_game
                && !is_writing
                && let Some(number) = stamp_number(key, modifiers)
            {
                requests.push(Request::Then(Box::new(move |session| {
                    session.take_stamp(|_, stamp| stamp.key == Some(number))
                })));
                return true;
            }
            let Some(command) = command.filter(applies) else {
                return false;
            };
            if !repeat || command.repeats() {
                requests.push(Request::Command(command));
            }
            true
        };
        self.session
            .context
            .input_mut(|input| input.events.retain(|event| !take(event)));
    }
}
