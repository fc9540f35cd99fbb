//! The parts that dialogs are made of.

use dungeon_content::Size;
use egui::{Align, DragValue, Key, Layout, Margin, Modifiers, Response, RichText, Ui, Vec2, vec2};

use super::art::CELL_SIZE;
use super::buttons::primary_button;
use super::field::{number_ui, search_ui, select_all};
use super::sentence;
use super::text_edit::{single_line, text_edit_ui};
use crate::theme::{self, GRID, tokens};

/// A sunken area of a fixed size.
pub(crate) fn inset_ui(ui: &mut Ui, size: egui::Vec2, add: impl FnOnce(&mut Ui)) {
    let (rect, _) = ui.allocate_exact_size(size, egui::Sense::hover());
    ui.painter()
        .rect_filled(rect, theme::RADIUS, tokens(ui).sunken);
    let builder = egui::UiBuilder::new()
        .max_rect(rect.shrink(2.0 * GRID))
        .layout(Layout::top_down(Align::Min));
    let mut inside = ui.new_child(builder.id_salt(ui.next_auto_id()));
    inside.shrink_clip_rect(rect);
    inside.spacing_mut().item_spacing.y = GRID;
    add(&mut inside);
}

/// The row of buttons at the foot of a dialog, laid out from the right.
pub(crate) fn buttons_ui<T>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> T) -> T {
    ui.add_space(GRID);
    let row = egui::vec2(ui.available_width(), 7.0 * GRID);
    let add = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 2.0 * GRID;
        ui.spacing_mut().button_padding = egui::vec2(3.0 * GRID, GRID);
        add(ui)
    };
    ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), add)
        .inner
}

/// Cancel and the dialog's main button, which Enter presses too. Says whether that was pressed.
pub(crate) fn confirm_ui(ui: &mut Ui, label: &str, is_ready: bool) -> bool {
    buttons_ui(ui, |ui| {
        let is_clicked = ui
            .add_enabled_ui(is_ready, |ui| primary_button(ui, None, label))
            .inner
            .clicked();
        let is_cancelled = ui.button("Cancel").clicked();
        let is_confirmed = is_clicked || is_ready && !is_cancelled && takes_enter(ui);
        if is_confirmed || is_cancelled {
            ui.close();
        }
        is_confirmed
    })
}

pub(crate) fn takes_enter(ui: &Ui) -> bool {
    !ui.is_sizing_pass() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter))
}

/// Why a dialog cannot be confirmed as it stands.
pub(crate) fn error_ui(ui: &mut Ui, cause: &dyn std::fmt::Display) {
    ui.label(RichText::new(sentence(cause)).color(tokens(ui).danger));
}

/// A field that starts with the keyboard, and with its text selected.
pub(crate) struct NameInput {
    label: &'static str,
    pub(crate) text: String,
    is_new: bool,
}

impl NameInput {
    pub(crate) fn new(text: impl Into<String>) -> Self {
        Self::labelled("Name", text)
    }

    pub(crate) fn labelled(label: &'static str, text: impl Into<String>) -> Self {
        Self {
            label,
            text: text.into(),
            is_new: true,
        }
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui) {
        let edit = single_line(&mut self.text)
            .hint_text(self.label)
            .margin(Margin::symmetric(8, 5))
            .return_key(None);
        let response =
            text_edit_ui(ui, edit.desired_width(f32::INFINITY)).accessible_name(self.label);
        // Asked until it holds: a dialog's first frames only measure it, and take no focus.
        self.is_new &= !ui.memory(|memory| {
            memory.had_focus_last_frame(response.id) && memory.has_focus(response.id)
        });
        if self.is_new && !response.changed() {
            response.request_focus();
            select_all(ui, response.id, &self.text);
        }
    }
}

pub(crate) fn size_ui(ui: &mut Ui, size: &mut Size, unit: &str, longest_side: u32) {
    ui.horizontal(|ui| {
        for (label, side) in [("Width", &mut size.width), ("Height", &mut size.height)] {
            let label = ui.label(label);
            let field = DragValue::new(side).range(1..=longest_side).speed(0.2);
            number_ui(ui, field).labelled_by(label.id);
            ui.add_space(2.0 * theme::GRID);
        }
        ui.weak(unit);
    });
}

/// A search field that starts with the keyboard.
#[derive(Default)]
pub(crate) struct DialogSearch {
    pub(crate) text: String,
    pub(crate) has_started: bool,
}

impl DialogSearch {
    pub(crate) fn ui(&mut self, ui: &mut Ui) -> Response {
        let response = search_ui(ui, &mut self.text, "Search", f32::INFINITY);
        self.has_started |= ui.memory(|memory| {
            memory.had_focus_last_frame(response.id) && memory.has_focus(response.id)
        });
        if !self.has_started {
            response.request_focus();
        }
        response
    }
}

pub(crate) fn list_room(ui: &Ui, wanted: f32) -> Vec2 {
    vec2(
        ui.available_width(),
        (wanted * growth(ui.ctx()))
            .round()
            .min(ui.content_rect().height() - 55.0 * GRID)
            .max(CELL_SIZE.y),
    )
}

/// What the sizes of dialogs and their lists are multiplied by in a window that is larger than usual.
pub(crate) fn growth(context: &egui::Context) -> f32 {
    (context.content_rect().size() / vec2(1440.0, 810.0))
        .min_elem()
        .clamp(1.0, 1.5)
}
