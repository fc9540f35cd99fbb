//! The groups of a long form, and the field above it that narrows it to the rows that match.

use egui::collapsing_header::CollapsingState;
use egui::{Sense, Ui, vec2};
use egui_material_icons::icons::{ICON_ARROW_DROP_DOWN, ICON_ARROW_RIGHT};

use super::field::search_ui;
use super::list::matches_search;
use crate::theme::{self, GRID, tokens};

#[derive(Clone, Default)]
pub(crate) struct FormSearch(String);

impl FormSearch {
    pub(crate) fn new(text: &str) -> Self {
        Self(text.to_owned())
    }

    /// Gives what it holds now.
    pub(crate) fn ui(&mut self, ui: &mut Ui, label: &str) -> Self {
        search_ui(ui, &mut self.0, label, f32::INFINITY);
        self.clone()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.trim().is_empty()
    }

    pub(crate) fn finds(&self, texts: &[&str]) -> bool {
        self.is_empty() || matches_search(&texts.join(" "), &self.0)
    }

    /// During a search every group starts open, and how it was folded before is kept for afterwards.
    pub(crate) fn group_ui(
        &self,
        ui: &mut Ui,
        title: &str,
        starts_open: bool,
        add: impl FnOnce(&mut Ui),
    ) {
        if self.is_empty() {
            group_ui(ui, title, starts_open, add);
        } else {
            ui.push_id("found", |ui| group_ui(ui, title, true, add));
        }
    }

    /// Says so if nothing was found.
    pub(crate) fn summary_ui(&self, ui: &mut Ui, count: usize) {
        if count == 0 && !self.is_empty() {
            ui.weak(format!("Nothing here is about “{}”.", self.0.trim()));
        }
    }
}

/// A heading that folds what is below it. Until it is clicked, it follows `starts_open`.
pub(crate) fn group_ui(ui: &mut Ui, title: &str, starts_open: bool, add: impl FnOnce(&mut Ui)) {
    let id = ui.make_persistent_id(title);
    let mut state = CollapsingState::load_with_default_open(ui, id, starts_open);
    let (rect, response) = ui.allocate_exact_size(
        vec2(ui.available_width(), theme::ROW_HEIGHT),
        Sense::click(),
    );
    response.widget_info(|| {
        egui::WidgetInfo::labeled(
            egui::Role::Button,
            ui.is_enabled(),
            format!("{title} group"),
        )
    });
    if response.clicked() {
        state.toggle(ui);
        state.store(ui);
    }
    let tokens = tokens(ui);
    let icon = if state.is_open() {
        ICON_ARROW_DROP_DOWN
    } else {
        ICON_ARROW_RIGHT
    };
    let color = if response.hovered() || response.has_focus() {
        tokens.text
    } else {
        tokens.quiet
    };
    ui.painter().hline(
        rect.x_range(),
        rect.top(),
        egui::Stroke::new(1.0, tokens.line),
    );
    ui.painter().text(
        rect.left_center(),
        egui::Align2::LEFT_CENTER,
        icon.codepoint,
        egui::FontId::new(theme::ICON_SIZE, icon.font_family()),
        color,
    );
    ui.painter().text(
        rect.left_center() + vec2(5.0 * GRID, GRID / 4.0),
        egui::Align2::LEFT_CENTER,
        title,
        dungeon_stage::bold(theme::SMALL_SIZE + 1.0),
        color,
    );
    if state.is_open() {
        ui.push_id(title, add);
        ui.add_space(GRID / 2.0);
    }
}
