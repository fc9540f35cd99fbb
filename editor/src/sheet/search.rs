//! The field above a long form, which narrows it to the rows that match.

use egui::Ui;

use crate::widgets::{matches_search, search_ui};

#[derive(Clone, Default)]
pub(crate) struct FormSearch(String);

impl FormSearch {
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
            super::group_ui(ui, title, starts_open, add);
        } else {
            ui.push_id("found", |ui| super::group_ui(ui, title, true, add));
        }
    }

    /// Says so if nothing was found.
    pub(crate) fn summary_ui(&self, ui: &mut Ui, count: usize) {
        if count == 0 && !self.is_empty() {
            ui.weak(format!("Nothing here is about “{}”.", self.0.trim()));
        }
    }
}
