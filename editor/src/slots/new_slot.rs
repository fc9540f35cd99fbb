//! The dialog that starts a slot.

use dungeon_content::{Name, numbered, same_name};
use dungeon_slots::{Location, Release, Sample};
use egui::{ScrollArea, Ui};
use egui_material_icons::icons::{ICON_CASTLE, ICON_DRAFT, ICON_FOLDER, ICON_PUBLIC};

use super::create_slot;
use crate::theme::GRID;
use crate::widgets::{NameInput, confirm_ui, error_ui};
use crate::workbench::{Dialog, ListRow, RowIcon, Workbench, free_name};

pub(crate) struct NewSlotDialog {
    name: NameInput,
    source: Location,
    takes_only_art: bool,
    slots: Vec<Name>,
}

impl NewSlotDialog {
    pub(crate) fn new(slots: Vec<Name>) -> Self {
        let name = numbered("draft", |name| {
            slots.iter().any(|slot| same_name(slot, name))
        });
        Self {
            name: NameInput::new(name),
            source: Location::Public(Release::Alpha),
            takes_only_art: false,
            slots,
        }
    }
}

impl Dialog for NewSlotDialog {
    fn title(&self) -> &str {
        "New slot"
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        self.name.ui(ui);
        ui.weak("Start as a copy of");
        let mut samples: Vec<_> = Sample::all().collect();
        samples.sort_by_key(|sample| *sample == Sample::EMPTY);
        let sources = Release::ALL
            .map(Location::Public)
            .into_iter()
            .chain(samples.into_iter().map(Location::Sample));
        ScrollArea::vertical()
            .max_height(50.0 * GRID)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for source in sources.chain(self.slots.iter().cloned().map(Location::Slot)) {
                    let (icon, label, detail) = match &source {
                        Location::Public(release) => {
                            (ICON_PUBLIC, format!("The {release} release"), "published")
                        }
                        Location::Sample(Sample::EMPTY) => {
                            (ICON_DRAFT, "A blank game".to_owned(), "sample")
                        }
                        Location::Sample(sample) => (ICON_CASTLE, sample.title(), "sample"),
                        Location::Slot(slot) => {
                            (ICON_FOLDER, slot.to_string(), "your slot, as saved")
                        }
                        Location::Folder(_) | Location::Url(_) => continue,
                    };
                    if (ListRow {
                        leading: RowIcon::Icon(icon),
                        label: &label,
                        detail,
                        is_selected: source == self.source,
                    })
                    .ui(ui, bench)
                    .clicked()
                    {
                        self.source = source;
                    }
                }
            });
        ui.checkbox(
            &mut self.takes_only_art,
            "Only its art, palettes, patterns and sounds",
        )
        .on_hover_text("Without its maps, actors and story");
        let name = free_name(&self.name.text, &self.slots);
        if let Some(cause) = name.as_ref().err().filter(|_| !self.name.text.is_empty()) {
            error_ui(ui, cause);
        }
        if confirm_ui(ui, "Create", name.is_ok())
            && let Ok(name) = name
        {
            let (source, takes_only_art) = (self.source.clone(), self.takes_only_art);
            bench.later(move |session| create_slot(session, name, source, takes_only_art));
        }
    }
}
