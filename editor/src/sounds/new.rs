//! Makes a sound from a preset.

use dungeon_content::sound::Recipe;
use dungeon_stage::Speaker;
use egui::{Button, Ui, vec2};

use super::presets::{GROUPS, Preset};
use super::waveform::waveform_ui;
use crate::theme::{GRID, ROW_HEIGHT};
use crate::widgets::{capitalised, confirm_ui, heading_ui};
use crate::workbench::{Dialog, Pane, Workbench};

#[derive(Default)]
pub(crate) struct NewSoundDialog {
    chosen: Option<(Preset, Recipe)>,
    /// It has its own, which falls silent when the dialog closes.
    speaker: Speaker,
}

impl NewSoundDialog {
    fn preset_ui(&mut self, ui: &mut Ui, preset: Preset) {
        let is_chosen = (self.chosen.as_ref()).is_some_and(|(own, _)| own.name() == preset.name());
        let button = Button::new(capitalised(preset.name()))
            .selected(is_chosen)
            .min_size(vec2(20.0 * GRID, ROW_HEIGHT));
        let name = format!("Preset {}", preset.name());
        if ui.add(button).accessible_name(name).clicked()
            && let Ok(recipe) = preset.recipe()
        {
            // With no sound card, the waveform is all that there is to go by.
            let _ = self.speaker.play_recipe(preset.name(), &recipe);
            self.chosen = Some((preset, recipe));
        }
    }
}

impl Dialog for NewSoundDialog {
    fn title(&self) -> &str {
        "New sound"
    }

    fn width(&self) -> f32 {
        172.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        ui.weak("Click a preset to hear it. Once it is added, Properties has its sliders.");
        for group in GROUPS {
            heading_ui(ui, group);
            ui.horizontal_wrapped(|ui| {
                for preset in Preset::of_group(group) {
                    self.preset_ui(ui, preset);
                }
            });
        }
        ui.add_space(GRID);
        let heard = self.speaker.playing().map(|(_, seconds)| seconds);
        waveform_ui(ui, self.chosen.as_ref().map(|(_, recipe)| recipe), heard);
        if confirm_ui(ui, "Add", self.chosen.is_some())
            && let Some((preset, _)) = self.chosen
        {
            bench.edit(
                format!("Add {}", preset.name()),
                move |transaction, selection| {
                    selection.inspect(preset.add(transaction)?);
                    Ok(())
                },
            );
            bench.later(|session| {
                session.preferences.layout.show(Pane::Sounds);
                session.preferences.layout.show(Pane::Properties);
            });
        }
    }
}
