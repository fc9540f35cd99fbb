//! A recipe on the sheet: its waveform, and a slider for each number that bears on it.

use dungeon_content::sound::{Knob, Part, PartKnob, Recipe, RecipeKnob, Settings, Wave};
use dungeon_content::{EditError, GamePath, Transaction};
use egui::{DragValue, Slider, Ui};
use egui_material_icons::icons::{ICON_ADD, ICON_CASINO, ICON_DELETE};
use strum::VariantArray;

use super::waveform::waveform_ui;
use crate::pickers::listen_ui;
use crate::sheet::labelled_ui;
use crate::theme::GRID;
use crate::widgets::{capitalised, combo_box, error_ui, group_ui, labelled_button, number_ui};
use crate::workbench::{TextField, Workbench};

/// The recipe that is shown.
#[derive(Clone)]
struct Form {
    path: GamePath,
    track: String,
}

impl Form {
    fn edit(
        &self,
        bench: &mut Workbench<'_>,
        label: &str,
        change: impl FnOnce(&mut Recipe) + 'static,
    ) {
        let path = self.path.clone();
        bench.edit(label, move |transaction, _| {
            transaction.change_recipe(&path, change)
        });
        self.replay(bench);
    }

    fn change_part(
        &self,
        transaction: &mut Transaction<'_>,
        index: usize,
        change: impl FnOnce(&mut Part),
    ) -> Result<(), EditError> {
        transaction.change_recipe(&self.path, |recipe| with_part(recipe, index, change))
    }

    /// Plays an effect once it has been changed, and starts a loop afresh if it is playing.
    fn replay(&self, bench: &mut Workbench<'_>) {
        let Self { path, track } = self.clone();
        bench.later(move |session| {
            let is_playing = session
                .speaker
                .playing()
                .is_some_and(|(name, _)| name == track);
            if let Some(Ok(recipe)) = session.content().recipe(&path)
                && (is_playing || !recipe.is_loop)
            {
                // Nobody asked to hear it, so a missing sound card is not reported.
                let _ = session.speaker.play_recipe(&track, &recipe);
            }
        });
    }

    /// `owner` follows the knob's name in its label, and `set` puts a value into the recipe.
    fn knob_ui<K: Knob>(
        &self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        (settings, knob): (&Settings<K>, K),
        owner: &str,
        set: impl FnOnce(&mut Recipe, i32) + 'static,
    ) {
        let mut value = settings.get(knob);
        let (name, range) = (format!("{}{owner}", knob.name()), knob.range());
        let help = match knob.unit() {
            "" => knob.help().to_owned(),
            unit => format!("{} In {unit}.", knob.help()),
        };
        let is_set = value != knob.default_value();
        labelled_ui(ui, knob.name(), &help, is_set, |ui| {
            let controls = ui.horizontal(|ui| {
                ui.spacing_mut().slider_width =
                    (ui.available_width() - 15.0 * GRID).max(4.0 * GRID);
                let slider = Slider::new(&mut value, range.clone())
                    .logarithmic(matches!(knob.unit(), "Hz" | "ms" | "cents"))
                    .show_value(false);
                let slider = ui.add(slider).accessible_name(format!("{name}, slider"));
                let number = DragValue::new(&mut value)
                    .range(range)
                    .update_while_editing(false);
                [
                    slider,
                    number_ui(ui, number)
                        .accessible_name(name)
                        .on_hover_text(&help),
                ]
            });
            let controls = controls.inner;
            if value != settings.get(knob) {
                let path = self.path.clone();
                bench.gesture("Change a sound", false, move |transaction, _| {
                    transaction.change_recipe(&path, |recipe| set(recipe, value))
                });
            }
            if controls
                .iter()
                .any(|own| own.drag_stopped() || own.changed() && !own.dragged())
            {
                self.replay(bench);
            }
        });
    }

    fn part_ui(&self, ui: &mut Ui, bench: &mut Workbench<'_>, recipe: &Recipe, index: usize) {
        let part = &recipe.parts[index];
        let owner = format!(" of part {}", index + 1);
        labelled_ui(
            ui,
            "Name",
            "What you call this part.",
            !part.name.is_empty(),
            |ui| {
                let form = self.clone();
                TextField::new(&format!("Name{owner}"), &part.name).ui(
                    ui,
                    bench,
                    move |text, transaction, _| {
                        form.change_part(transaction, index, |part| {
                            text.trim().clone_into(&mut part.name)
                        })
                    },
                );
            },
        );
        labelled_ui(
            ui,
            "Wave",
            "The colour of its sound.",
            part.wave != Wave::default(),
            |ui| {
                let name = format!("Wave{owner}");
                let list = combo_box(&name)
                    .selected_text(capitalised(part.wave.into()))
                    .width(ui.available_width());
                let list = list.show_ui(ui, |ui| {
                    for &wave in Wave::VARIANTS {
                        if ui
                            .selectable_label(wave == part.wave, capitalised(wave.into()))
                            .clicked()
                        {
                            self.edit(bench, "Set Wave", move |recipe| {
                                with_part(recipe, index, |part| part.wave = wave)
                            });
                        }
                    }
                });
                list.response.accessible_name(name);
            },
        );
        let help = "It sounds for as long as the recipe plays, as wind does.";
        if let Some(is_steady) = switch_ui(ui, "Steady", &owner, help, part.is_steady) {
            self.edit(bench, "Set Steady", move |recipe| {
                with_part(recipe, index, |part| part.is_steady = is_steady)
            });
        }
        if !part.is_steady {
            let help = "A tune, a beat for each note. C4:2 lasts two beats and C4:1/2 half of one, - is a rest, and C4+E4 a chord.";
            labelled_ui(ui, "Notes", help, !part.notes.is_empty(), |ui| {
                let (form, label, notes) = (
                    self.clone(),
                    format!("Notes{owner}"),
                    part.notes.to_string(),
                );
                let field = TextField::new(&label, &notes)
                    .hint("None, or such as C4 E4 G4:2")
                    .checked_by(|text| text.parse::<dungeon_content::sound::Notes>().err())
                    .prose(true);
                let response = field.ui(ui, bench, move |text, transaction, _| {
                    let notes = text.parse()?;
                    form.change_part(transaction, index, |part| part.notes = notes)
                });
                response.on_hover_text(help);
            });
        }
        for &knob in PartKnob::VARIANTS
            .iter()
            .filter(|knob| part.uses(**knob, recipe))
        {
            self.knob_ui(
                ui,
                bench,
                (&part.settings, knob),
                &owner,
                move |recipe, value| {
                    with_part(recipe, index, |part| part.settings.set(knob, value))
                },
            );
        }
    }
}

fn with_part(recipe: &mut Recipe, index: usize, change: impl FnOnce(&mut Part)) {
    if let Some(part) = recipe.parts.get_mut(index) {
        change(part);
    }
}

/// Gives the new value, once it is clicked.
fn switch_ui(ui: &mut Ui, name: &str, owner: &str, help: &str, was_on: bool) -> Option<bool> {
    let mut is_on = was_on;
    labelled_ui(ui, name, help, was_on, |ui| {
        ui.checkbox(&mut is_on, "")
            .accessible_name(format!("{name}{owner}"));
    });
    (is_on != was_on).then_some(is_on)
}

/// Shows nothing for a file that is not a recipe.
pub(crate) fn recipe_ui(ui: &mut Ui, bench: &mut Workbench<'_>, path: &GamePath) {
    let track = bench.content.tracks().find(|(_, own)| *own == path);
    let (recipe, track) = match bench.content.recipe(path).zip(track) {
        Some((Ok(recipe), (track, _))) => (recipe, track.to_owned()),
        Some((Err(problem), _)) => {
            return error_ui(ui, &format!("{}: {}", problem.place(), problem.message));
        }
        None => return,
    };
    let form = Form {
        path: path.clone(),
        track,
    };
    let playing = bench
        .speaker
        .playing()
        .filter(|(name, _)| *name == form.track);
    waveform_ui(ui, Some(&recipe), playing.map(|(_, seconds)| seconds));
    ui.horizontal(|ui| {
        listen_ui(ui, bench, &form.track, path);
        let vary = labelled_button(ui, ICON_CASINO, "Vary");
        if vary
            .on_hover_text("Make it a little different. Undo takes that back.")
            .clicked()
        {
            let seed = ui.cumulative_frame_nr();
            form.edit(bench, "Vary a sound", move |recipe| {
                *recipe = recipe.varied(seed)
            });
        }
    });
    group_ui(ui, "The whole sound", true, |ui| {
        let help =
            "It is made to go round, as a bed or a tune is, and does so when you hear it here.";
        if let Some(is_loop) = switch_ui(ui, "Loop", "", help, recipe.is_loop) {
            form.edit(bench, "Set Loop", move |recipe| recipe.is_loop = is_loop);
        }
        for &knob in RecipeKnob::VARIANTS
            .iter()
            .filter(|knob| recipe.uses(**knob))
        {
            form.knob_ui(
                ui,
                bench,
                (&recipe.settings, knob),
                "",
                move |recipe, value| recipe.settings.set(knob, value),
            );
        }
    });
    for (index, part) in recipe.parts.iter().enumerate() {
        let number = index + 1;
        let title = match part.name.as_str() {
            "" => format!("Part {number}"),
            name => format!("Part {number}: {name}"),
        };
        let is_last = number == recipe.parts.len();
        group_ui(
            ui,
            &title,
            index == 0 || is_last && part.name.is_empty(),
            |ui| {
                form.part_ui(ui, bench, &recipe, index);
                let remove = format!("Remove part {number}");
                if recipe.parts.len() > 1 && labelled_button(ui, ICON_DELETE, &remove).clicked() {
                    form.edit(bench, "Remove a part", move |recipe| {
                        if index < recipe.parts.len() {
                            recipe.parts.remove(index);
                        }
                    });
                }
            },
        );
    }
    if recipe.parts.len() < Recipe::MOST_PARTS
        && labelled_button(ui, ICON_ADD, "Add a part").clicked()
    {
        form.edit(bench, "Add a part", |recipe| {
            recipe.parts.push(Part::default())
        });
    }
}
