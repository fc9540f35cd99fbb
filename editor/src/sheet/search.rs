//! The field above a long form, which narrows it to the rows that match.

use egui::Ui;

use crate::widgets::{matches_search, search_ui};

#[derive(Clone, Default)]
pub(crate) struct Search(String);

impl Search {
    /// The text stays while other things are selected, so that one property can be looked at on each.
    pub(crate) fn ui(ui: &mut Ui, label: &str) -> Self {
        let id = egui::Id::unique(label);
        let mut search: Self = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        search_ui(ui, &mut search.0, label, f32::INFINITY);
        ui.data_mut(|data| data.insert_temp(id, search.clone()));
        search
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
