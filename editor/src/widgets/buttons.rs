//! Buttons. Each has an accessible label, and those of commands show their shortcut in a tooltip.

use dungeon_content::Subject;
use egui::{Button, Response, RichText, Ui, Vec2};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::{ICON_ARROW_DROP_DOWN, ICON_CHECK};

use crate::command::{Command, SUBJECT_COMMANDS};
use crate::requests::{Request, Workbench};
use crate::theme::{self, tokens};

fn tooltip(response: Response, text: &str, shortcut: &str) -> Response {
    let content = |ui: &mut Ui| {
        ui.horizontal_wrapped(|ui| {
            ui.label(text);
            ui.weak(shortcut);
        });
    };
    response.on_hover_ui(content).on_disabled_hover_ui(content)
}

fn icon_only(ui: &mut Ui, icon: MaterialIcon, side: f32, is_selected: bool) -> Response {
    let button = Button::selectable(is_selected, icon.rich_text().size(theme::ICON_SIZE));
    ui.scope(|ui| {
        ui.spacing_mut().button_padding = Vec2::ZERO;
        ui.add_sized(Vec2::splat(side), button)
    })
    .inner
}

pub(crate) fn icon_button(
    ui: &mut Ui,
    icon: MaterialIcon,
    label: &str,
    is_selected: bool,
) -> Response {
    tooltip(
        icon_only(ui, icon, theme::ROW_HEIGHT, is_selected).accessible_name(label),
        label,
        "",
    )
}

pub(crate) fn labelled_button(ui: &mut Ui, icon: MaterialIcon, label: &str) -> Response {
    ui.add(Button::new((
        icon.rich_text().size(theme::ICON_SIZE - 1.0),
        label,
    )))
    .accessible_name(label)
}

/// With the arrow that every other drop-down has.
pub(crate) fn combo_box(name: &str) -> egui::ComboBox<'_> {
    egui::ComboBox::from_id_salt(name).icon(|ui, rect, _, _| {
        ui.painter().text(
            rect.center(),
            egui::Align2::CENTER_CENTER,
            ICON_ARROW_DROP_DOWN.codepoint,
            egui::FontId::new(theme::ICON_SIZE, ICON_ARROW_DROP_DOWN.font_family()),
            tokens(ui).quiet,
        );
    })
}

/// The one button that a dialog or a bar is for.
pub(crate) fn primary_button(ui: &mut Ui, icon: Option<MaterialIcon>, label: &str) -> Response {
    let tokens = tokens(ui);
    let text = RichText::new(label)
        .font(dungeon_stage::bold(theme::BODY_SIZE))
        .color(tokens.on_accent);
    let button = match icon {
        Some(icon) => Button::new((
            icon.rich_text()
                .size(theme::ICON_SIZE)
                .color(tokens.on_accent),
            text,
        )),
        None => Button::new(text),
    };
    ui.add(button.fill(tokens.accent)).accessible_name(label)
}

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
            &command.entry().shortcut(),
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
            .shortcut_text(entry.shortcut());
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
