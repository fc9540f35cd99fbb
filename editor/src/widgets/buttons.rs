//! Buttons. Each has an accessible label.

use egui::{Button, Response, RichText, Ui, Vec2};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::ICON_ARROW_DROP_DOWN;

use crate::theme::{self, tokens};

pub(crate) fn tooltip(response: Response, text: &str, shortcut: &str) -> Response {
    let content = |ui: &mut Ui| {
        ui.horizontal_wrapped(|ui| {
            ui.label(text);
            ui.weak(shortcut);
        });
    };
    response.on_hover_ui(content).on_disabled_hover_ui(content)
}

pub(crate) fn icon_only(ui: &mut Ui, icon: MaterialIcon, side: f32, is_selected: bool) -> Response {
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

/// Makes a combo box with the arrow that every other drop-down has.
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

/// One of a few ways in which a panel works.
pub(crate) fn mode_button(
    ui: &mut Ui,
    icon: MaterialIcon,
    label: &str,
    is_selected: bool,
) -> Response {
    ui.add(Button::selectable(
        is_selected,
        (icon.rich_text().size(theme::ICON_SIZE - 1.0), label),
    ))
    .accessible_name(label)
}
