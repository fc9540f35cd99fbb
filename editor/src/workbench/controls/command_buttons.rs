//! Buttons and menu items that run a command. They show its shortcut.

use dungeon_content::Subject;
use egui::{Button, Response, Ui};
use egui_material_icons::icons::ICON_CHECK;

use crate::theme::{self, tokens};
use crate::widgets::{icon_only, tooltip};
use crate::workbench::Workbench;
use crate::workbench::command::Command;
use crate::workbench::menus::SUBJECT_COMMANDS;
use crate::workbench::request::Request;

impl Workbench<'_> {
    /// Runs `command` when the button that `add` adds is clicked.
    pub(crate) fn command_ui(
        &mut self,
        ui: &mut Ui,
        command: Command,
        add: impl FnOnce(&mut Ui) -> Response,
    ) {
        let response = ui
            .add_enabled_ui(self.commands.is_enabled(command), add)
            .inner;
        if tooltip(
            response,
            command.entry().name(),
            &self.keymap.shortcut(command),
        )
        .clicked()
        {
            self.requests.push(Request::Command(command));
        }
    }

    pub(crate) fn command_icon_ui(&mut self, ui: &mut Ui, command: Command) {
        let (entry, is_on) = (command.entry(), self.commands.is_on(command));
        let side = if matches!(command, Command::Use(_)) {
            theme::TOOL_SIDE
        } else {
            theme::ROW_HEIGHT
        };
        self.command_ui(ui, command, |ui| {
            icon_only(ui, entry.icon, side, is_on).accessible_name(entry.name())
        });
    }

    /// Gives a row or a picture the menu of what can be done to its subject, which a right click selects.
    pub(crate) fn subject_menu(&mut self, response: &Response, subject: &Subject) {
        if response.secondary_clicked() && !self.selection.subjects().contains(subject) {
            self.selection.select(self.content, subject.clone());
        }
        response.context_menu(|ui| self.subject_items_ui(ui));
    }

    pub(crate) fn subject_items_ui(&mut self, ui: &mut Ui) {
        ui.set_min_width(56.0 * theme::GRID);
        for entry in SUBJECT_COMMANDS
            .iter()
            .filter(|entry| self.commands.is_enabled(entry.command))
            .collect::<Vec<_>>()
        {
            self.command_item_ui(ui, entry.command);
        }
    }

    /// A row of a menu.
    pub(crate) fn command_item_ui(&mut self, ui: &mut Ui, command: Command) {
        let (entry, tokens) = (command.entry(), tokens(ui));
        let is_on = self.commands.is_on(command);
        let is_ticked = is_on && !matches!(command, Command::Use(_) | Command::SetClickMode(_));
        let icon = if is_ticked { ICON_CHECK } else { entry.icon };
        let icon = icon
            .rich_text()
            .size(theme::ICON_SIZE - 1.0)
            .color(if is_on {
                tokens.accent_text
            } else {
                tokens.quiet
            });
        let button = Button::new((icon, entry.label))
            .gap(2.0 * theme::GRID)
            .selected(is_on)
            .shortcut_text(self.keymap.shortcut(command));
        if ui
            .add_enabled(self.commands.is_enabled(command), button)
            .accessible_name(entry.label)
            .clicked()
        {
            self.requests.push(Request::Command(command));
            if !matches!(command, Command::Toggle(_)) {
                ui.close();
            }
        }
    }
}
