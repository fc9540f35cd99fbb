//! Fields for a search and for a number.

use egui::text::{CCursor, CCursorRange};
use egui::{Id, Key, Margin, Response, TextEdit, Ui};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::{ICON_CLOSE, ICON_SEARCH};

use super::text_edit::{single_line, text_edit_ui};
use crate::theme::{self, tokens};

pub(crate) const TEXT_MARGIN: Margin = Margin::symmetric(6, 3);

/// Selects all the text of a field, so that typing replaces it.
pub(crate) fn select_all(context: &egui::Context, id: Id, text: &str) {
    let mut state = TextEdit::load_state(context, id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(
        CCursor::new(0),
        CCursor::new(text.chars().count()),
    )));
    state.store(context, id);
}

/// A field that filters a list. Esc or its cross empties it.
pub(crate) fn search_ui(ui: &mut Ui, text: &mut String, label: &str, width: f32) -> Response {
    let quiet = |icon: MaterialIcon| {
        icon.rich_text()
            .size(theme::ICON_SIZE - 2.0)
            .color(tokens(ui).quiet)
    };
    let cross = (!text.is_empty()).then(|| quiet(ICON_CLOSE));
    let mut edit = single_line(text)
        .id_salt(label)
        .prefix(quiet(ICON_SEARCH))
        .hint_text(label.to_owned())
        .margin(TEXT_MARGIN);
    if let Some(cross) = cross {
        edit = edit.suffix(cross);
    }
    let response = text_edit_ui(ui, edit.desired_width(width.min(ui.available_width())))
        .accessible_name(label);
    if !text.is_empty() {
        let place = response
            .rect
            .with_min_x(response.rect.right() - theme::ROW_HEIGHT);
        let cross = ui.interact(place, response.id.with("clear"), egui::Sense::CLICK);
        cross.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Button, true, "Clear the search")
        });
        let is_escaped = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape));
        if cross
            .on_hover_text("Clear the search (Esc)")
            .on_hover_cursor(egui::CursorIcon::Default)
            .clicked()
            || is_escaped
        {
            text.clear();
        }
    }
    response
}

/// A number that can be typed or dragged, which looks like any other field.
pub(crate) fn number_ui(ui: &mut Ui, number: egui::DragValue<'_>) -> Response {
    let add = |ui: &mut Ui| {
        ui.visuals_mut().widgets.inactive.weak_bg_fill = tokens(ui).sunken;
        ui.spacing_mut().interact_size.x = 12.0 * theme::GRID;
        ui.add(number)
    };
    ui.scope(add).inner
}

/// Where a button went down in this frame. egui's own `press_origin` forgets a tap that also ends within the frame.
pub(crate) fn pressed_at(input: &egui::InputState) -> Option<egui::Pos2> {
    input.events.iter().find_map(|event| match event {
        egui::Event::PointerButton {
            pos, pressed: true, ..
        } => Some(*pos),
        _ => None,
    })
}
