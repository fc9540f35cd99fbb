//! One version of a game, beside the one before it or the newest.

use dungeon_content::Stored;
use dungeon_content::diff::{self, Difference};
use dungeon_slots::{Location, Sample, Version, VersionNumber};
use egui::{Ui, vec2};

use super::history::restore_version;
use crate::changes::{ChangesView, describe_version};
use crate::theme::GRID;
use crate::widgets::{buttons_ui, inset_ui, primary_button, shortened};
use crate::workbench::{Dialog, Loading, Workbench};

pub(crate) struct CompareDialog {
    title: String,
    location: Location,
    version: Version,
    previous: Option<VersionNumber>,
    /// The newest version, unless that is the one being shown.
    present: Option<VersionNumber>,
    may_restore: bool,
    is_against_present: bool,
    loaded: Option<Loading<([Stored; 2], Vec<Difference>)>>,
    view: ChangesView,
}

impl CompareDialog {
    pub(crate) fn new(
        location: Location,
        version: Version,
        previous: Option<VersionNumber>,
        present: Option<VersionNumber>,
        may_restore: bool,
    ) -> Self {
        let title = shortened(&describe_version(&version), 100);
        Self {
            title,
            location,
            version,
            previous,
            present,
            may_restore,
            is_against_present: false,
            loaded: None,
            view: ChangesView::default(),
        }
    }
}

impl Dialog for CompareDialog {
    fn title(&self) -> &str {
        &self.title
    }

    fn width(&self) -> f32 {
        240.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        if self.present.is_some() {
            ui.horizontal(|ui| {
                for (value, label) in [
                    (false, "What it changed"),
                    (true, "What restoring it would change"),
                ] {
                    if ui
                        .selectable_value(&mut self.is_against_present, value, label)
                        .changed()
                    {
                        self.loaded = None;
                        self.view = ChangesView::default();
                    }
                }
            });
        }
        let (location, number) = (self.location.clone(), self.version.version);
        let other = if self.is_against_present {
            self.present
        } else {
            self.previous
        };
        let loaded = self.loaded.get_or_insert_with(|| {
            Loading::start(bench, move |store, _| {
                let blank = || Location::Sample(Sample::EMPTY).open(store);
                let old = other.map_or_else(blank, |other| location.open_version(store, other))?;
                let new = location.open_version(store, number)?;
                let differences = diff::between(&old, &new);
                Ok(([old, new], differences))
            })
        });
        let height = (ui.content_rect().height() - 56.0 * GRID).min(120.0 * GRID);
        match loaded.get() {
            Some((games, differences)) => self.view.ui(ui, bench, games, differences, height),
            None => inset_ui(ui, vec2(ui.available_width(), height), |ui| {
                _ = loaded.ui(ui, "Comparing…")
            }),
        }
        buttons_ui(ui, |ui| {
            let is_restored =
                self.may_restore && primary_button(ui, None, "Restore this version").clicked();
            if is_restored {
                let location = self.location.clone();
                bench.later(move |session| restore_version(session, location, number));
            }
            if ui.button("Close").clicked() || is_restored {
                ui.close();
            }
        });
    }
}
