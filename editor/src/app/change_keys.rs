//! The dialog in which commands are given other keys.

use egui::{Align, Button, Event, Key, KeyboardShortcut, Layout, Ui};
use egui_material_icons::icons::{ICON_CLOSE, ICON_UNDO};

use super::keys::stamp_number;
use crate::theme::{GRID, ROW_HEIGHT};
use crate::widgets::{
    DialogSearch, buttons_ui, icon_button, list_room, matches_search, primary_button, rows_ui,
};
use crate::workbench::{Command, CommandEntry, Dialog, Keymap, MENUS, Workbench, shortcut_of};

const IS_MAC: bool = cfg!(target_os = "macos");

#[derive(Default)]
pub(super) struct ChangeKeysDialog {
    search: DialogSearch,
    /// The command that the next key press is for.
    listening: Option<Command>,
    notice: String,
}

fn bind(bench: &mut Workbench<'_>, command: Command, keys: Vec<KeyboardShortcut>) {
    bench.later(move |session| {
        session.preferences.keys.bind(command, &keys);
        session.preferences.has_changed = true;
    });
}

fn is_modifier(key: Key) -> bool {
    ["Shift", "Control", "Alt", "Super"]
        .iter()
        .any(|name| key.name().starts_with(name))
}

impl ChangeKeysDialog {
    fn listen(&mut self, ui: &Ui, bench: &mut Workbench<'_>, command: Command) {
        let (mut pressed, mut is_of_clipboard) = (None, false);
        ui.input_mut(|input| {
            input.events.retain(|event| {
                match event {
                    Event::Key {
                        key,
                        pressed: true,
                        modifiers,
                        ..
                    } if !is_modifier(*key) => pressed = Some(shortcut_of(*key, *modifiers)),
                    Event::Cut | Event::Copy | Event::Paste(_) => is_of_clipboard = true,
                    Event::Text(_) => {}
                    _ => return true,
                }
                false
            })
        });
        let owner =
            pressed.and_then(|keys| bench.keymap.command_for(keys.logical_key, keys.modifiers));
        if owner == Some(Command::Cancel) {
            self.listening = None;
            self.notice.clear();
        } else if is_of_clipboard || owner.is_some_and(|owner| !owner.has_free_keys()) {
            "The clipboard keeps its keys. Press others.".clone_into(&mut self.notice);
        } else if pressed.is_some_and(|keys| {
            !keys.modifiers.command
                && matches!(keys.logical_key, Key::Tab | Key::Space | Key::Enter)
        }) {
            "Tab, Space and Enter work the window. Press another key.".clone_into(&mut self.notice);
        } else if pressed
            .is_some_and(|keys| stamp_number(keys.logical_key, keys.modifiers).is_some())
        {
            "1 to 9 take up the saved stamps. Press another key.".clone_into(&mut self.notice);
        } else if let Some(keys) = pressed {
            self.listening = None;
            let loser = owner.filter(|owner| *owner != command);
            self.notice = loser
                .map(|loser| format!("{} had that key, and has lost it.", loser.entry().name()))
                .unwrap_or_default();
            bind(bench, command, vec![keys]);
        }
    }

    fn row_ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>, menu: &str, entry: &CommandEntry) {
        let (command, name) = (entry.command, entry.name());
        let keys = bench.keymap.all_shortcuts(command, IS_MAC);
        ui.add_space(2.0 * GRID);
        let mut button = |is_enabled, icon, label: String| {
            ui.add_enabled_ui(is_enabled, |ui| icon_button(ui, icon, &label, false))
                .inner
                .clicked()
        };
        if button(
            bench.keymap.is_changed(command),
            ICON_UNDO,
            format!("Usual keys for {name}"),
        ) {
            bind(bench, command, entry.keys.to_vec());
        }
        if button(!keys.is_empty(), ICON_CLOSE, format!("No keys for {name}")) {
            bind(bench, command, Vec::new());
        }
        let is_listening = self.listening == Some(command);
        let field = Button::new(if is_listening {
            "Press the keys…"
        } else {
            &keys
        })
        .selected(is_listening)
        .truncate();
        if ui
            .add_sized([48.0 * GRID, ROW_HEIGHT - 2.0], field)
            .accessible_name(format!("Keys of {name}"))
            .clicked()
        {
            self.listening = Some(command);
            self.notice = format!("Press the keys for {name}. Esc leaves them as they are.");
        }
        ui.weak(menu);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(egui::Label::new(name).truncate())
        });
    }
}

impl Dialog for ChangeKeysDialog {
    fn title(&self) -> &str {
        "Change keys"
    }

    fn width(&self) -> f32 {
        150.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        if let Some(command) = self.listening {
            self.listen(ui, bench, command);
        }
        self.search.ui(ui);
        let entries = MENUS
            .iter()
            .flat_map(|menu| menu.entries().map(move |entry| (menu.title, entry)));
        let shown: Vec<_> = entries
            .filter(|(menu, entry)| {
                let keys = bench.keymap.all_shortcuts(entry.command, IS_MAC);
                entry.command.has_free_keys()
                    && matches_search(&format!("{} {menu} {keys}", entry.label), &self.search.text)
            })
            .collect();
        ui.allocate_ui(list_room(ui, 18.0 * ROW_HEIGHT), |ui| {
            rows_ui(ui, shown.len(), |ui, index| {
                let (row, (menu, entry)) =
                    (egui::vec2(ui.available_width(), ROW_HEIGHT), shown[index]);
                ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
                    self.row_ui(ui, bench, menu, entry)
                });
            });
        });
        ui.weak(if self.notice.is_empty() {
            "Click a command's keys, and press the new ones."
        } else {
            &self.notice
        });
        buttons_ui(ui, |ui| {
            if primary_button(ui, None, "Close").clicked() {
                ui.close();
            }
            if ui.button("Reset all").clicked() {
                bench.later(|session| {
                    session.preferences.keys = Keymap::default();
                    session.preferences.has_changed = true;
                });
            }
        });
    }
}
