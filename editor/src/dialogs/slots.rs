//! The dialogs that start a slot and publish one.

use dungeon_content::{Name, numbered, same_name};
use dungeon_slots::{Location, Release, Sample};
use egui::{ScrollArea, Ui};
use egui_material_icons::icons::{ICON_CASTLE, ICON_DRAFT, ICON_FOLDER, ICON_PUBLIC};

use super::prompt::free_name;
use super::{Dialog, NameInput, confirm_ui, objection_ui};
use crate::requests::Workbench;
use crate::theme::{GRID, tokens};
use crate::widgets::{Lead, ListRow};

const MOST_NOTES: usize = 4;

pub(crate) struct NewSlot {
    name: NameInput,
    source: Location,
    slots: Vec<Name>,
}

impl NewSlot {
    pub(crate) fn new(slots: Vec<Name>) -> Self {
        let name = numbered("draft", |name| {
            slots.iter().any(|slot| same_name(slot, name))
        });
        Self {
            name: NameInput::new(name),
            source: Location::Public(Release::Alpha),
            slots,
        }
    }
}

impl Dialog for NewSlot {
    fn title(&self) -> &str {
        "New slot"
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        self.name.ui(ui);
        ui.weak("Start as a copy of");
        let sources = Release::ALL
            .map(Location::Public)
            .into_iter()
            .chain(Sample::all().map(Location::Sample));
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
                        Location::Sample(sample) => {
                            (ICON_CASTLE, format!("The {sample} game"), "sample")
                        }
                        Location::Slot(slot) => {
                            (ICON_FOLDER, slot.to_string(), "your slot, as saved")
                        }
                        Location::Folder(_) => continue,
                    };
                    if (ListRow {
                        lead: Lead::Icon(icon),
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
        let name = free_name(&self.name.text, &self.slots);
        if let Some(cause) = name.as_ref().err().filter(|_| !self.name.text.is_empty()) {
            objection_ui(ui, cause);
        }
        if confirm_ui(ui, "Create", name.is_ok())
            && let Ok(name) = name
        {
            let source = self.source.clone();
            bench.run(|editor| editor.create_slot(name, source));
        }
    }
}

pub(crate) struct Publish {
    title: String,
    release: Release,
    is_unsaved: bool,
    saves_first: bool,
}

impl Publish {
    pub(crate) fn new(slot: &Name, is_unsaved: bool) -> Self {
        Self {
            title: format!("Publish {slot}"),
            release: Release::Alpha,
            is_unsaved,
            saves_first: is_unsaved,
        }
    }
}

impl Dialog for Publish {
    fn title(&self) -> &str {
        &self.title
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        ui.label("The saved state of this slot replaces the public assets of the release that you choose.");
        for (release, detail) in Release::ALL
            .into_iter()
            .zip(["where work is tried out", "what players get"])
        {
            ui.horizontal(|ui| {
                ui.radio_value(&mut self.release, release, release.name());
                ui.weak(detail);
            });
        }
        let layers = bench
            .content
            .maps()
            .iter()
            .flat_map(|(name, map)| map.layers().iter().map(move |layer| (name, layer)));
        for (name, layer) in layers
            .filter(|(_, layer)| {
                layer
                    .properties
                    .get(&dungeon_content::property::layer::HIDDEN)
            })
            .take(MOST_NOTES)
        {
            ui.colored_label(
                tokens(ui).accent_text,
                format!(
                    "The layer {} of {name} is hidden, so players will not see it.",
                    layer.name()
                ),
            );
        }
        if self.is_unsaved {
            ui.separator();
            ui.checkbox(&mut self.saves_first, "Save my changes first");
            if !self.saves_first {
                ui.colored_label(
                    tokens(ui).accent_text,
                    "Your unsaved changes will not be published.",
                );
            }
        }
        let (release, saves_first) = (self.release, self.saves_first);
        let label = if saves_first {
            format!("Save and publish to {release}")
        } else {
            format!("Publish to {release}")
        };
        if confirm_ui(ui, &label, true) {
            bench.run(move |editor| {
                let publish = move |editor: &mut crate::Editor| editor.publish(release, false);
                if saves_first {
                    editor.save_then(Some(Box::new(publish)))
                } else {
                    publish(editor)
                }
            });
        }
    }
}
