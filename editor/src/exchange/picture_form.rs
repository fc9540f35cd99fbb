//! How a picture is to be read: whole, as tiles, as characters or as autotiles.

use dungeon_content::exchange::{
    Autotile, CharacterLayout, CharacterOptions, ColorKey, Cut, ImportOptions, RowOrder,
};
use dungeon_content::property::game;
use dungeon_content::{Color, Size, Subject, limits};
use egui::{DragValue, Ui};

use crate::theme::GRID;
use crate::widgets::{combo_box, number_ui, shortened};
use crate::workbench::Workbench;

const NEW_GRANTERS: &str = "New Granters";

#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Whole,
    Tiles,
    Characters,
    Blocks(Autotile),
}

pub(super) struct PictureForm {
    reading: Reading,
    cut: Cut,
    character: CharacterOptions,
    /// The actor that was selected when the dialog opened.
    selected: Option<String>,
    color_key: Option<ColorKey>,
}

impl PictureForm {
    pub(super) fn new(bench: &Workbench<'_>) -> Self {
        let side = bench
            .content
            .settings()
            .get(&game::TILE_SIZE)
            .unsigned_abs();
        let selected = bench
            .selection
            .actors
            .first()
            .and_then(|key| bench.content.name_of(&Subject::Actor(*key)));
        let mut character = CharacterOptions::default();
        character.actor = selected.clone().map(|name| (name, 0));
        Self {
            reading: Reading::Whole,
            cut: Cut {
                grid: Size::new(side, side),
                margin: 0,
                spacing: 0,
            },
            character,
            selected,
            color_key: None,
        }
    }

    pub(super) fn options(&self) -> ImportOptions {
        let mut options = ImportOptions::default();
        options.color_key = self.color_key;
        match self.reading {
            Reading::Whole => {}
            Reading::Tiles => options.cut = Some(self.cut),
            Reading::Characters => options.character = Some(self.character.clone()),
            Reading::Blocks(kind) => options.autotile = Some(kind),
        }
        options
    }

    /// `found` is how the sheet was last read, as characters.
    pub(super) fn ui(&mut self, ui: &mut Ui, found: Option<CharacterLayout>) {
        ui.horizontal(|ui| {
            for (reading, label) in [
                (Reading::Whole, "One picture"),
                (Reading::Tiles, "Cut into tiles"),
                (Reading::Characters, "Characters"),
                (Reading::Blocks(Autotile::A2), "A2 floors"),
                (Reading::Blocks(Autotile::A4), "A4 walls"),
            ] {
                ui.radio_value(&mut self.reading, reading, label);
                ui.add_space(2.0 * GRID);
            }
        });
        ui.horizontal(|ui| match self.reading {
            Reading::Whole => _ = ui.weak("It becomes one image, or one animation."),
            Reading::Tiles => self.cut_ui(ui),
            Reading::Characters => self.character_ui(ui, found),
            Reading::Blocks(_) => _ = ui.weak("Each block becomes a terrain with all its shapes."),
        });
        ui.horizontal(|ui| self.backdrop_ui(ui));
    }

    fn cut_ui(&mut self, ui: &mut Ui) {
        let cut = &mut self.cut;
        for (label, number, least) in [
            ("Width", &mut cut.grid.width, 1),
            ("Height", &mut cut.grid.height, 1),
            ("Margin", &mut cut.margin, 0),
            ("Spacing", &mut cut.spacing, 0),
        ] {
            ui.weak(label);
            number_ui(
                ui,
                DragValue::new(number)
                    .range(least..=limits::IMAGE_SIDE)
                    .speed(0.1),
            )
            .accessible_name(format!("{label} of the grid"));
        }
    }

    fn character_ui(&mut self, ui: &mut Ui, found: Option<CharacterLayout>) {
        let options = &mut self.character;
        let characters = options.characters.or(found.map(|layout| layout.characters));
        choice_ui(
            ui,
            "Characters on the sheet",
            &mut options.characters,
            characters,
            &[1, 8],
            |count| crate::widgets::counted(count as usize, "character"),
        );
        let frames = options.frames.or(found.map(|layout| layout.frames));
        choice_ui(
            ui,
            "Frames across",
            &mut options.frames,
            frames,
            &[3, 4],
            |count| format!("{count} frames"),
        );
        let rows = options.rows.or(found.map(|layout| layout.rows));
        choice_ui(
            ui,
            "Order of the rows",
            &mut options.rows,
            rows,
            &RowOrder::usual(),
            |rows| rows.to_string(),
        );
        ui.weak("for");
        let wearer = options
            .actor
            .as_ref()
            .map_or(NEW_GRANTERS.to_owned(), |(name, _)| shortened(name, 12));
        let wearers = combo_box("wearer").selected_text(wearer).show_ui(ui, |ui| {
            if let Some(name) = &self.selected
                && ui.selectable_label(options.actor.is_some(), name).clicked()
            {
                options.actor = Some((name.clone(), 0));
            }
            ui.selectable_value(&mut options.actor, None, NEW_GRANTERS);
        });
        wearers.response.accessible_name("Who gets the animations");
        if let Some((_, index)) = options.actor.as_mut().filter(|_| characters == Some(8)) {
            combo_box("which")
                .width(14.0 * GRID)
                .show_index(ui, index, 8, |index| format!("No. {}", index + 1))
                .accessible_name("Which character");
        }
    }

    fn backdrop_ui(&mut self, ui: &mut Ui) {
        let mut clears = self.color_key.is_some();
        if ui
            .checkbox(&mut clears, "Make the backdrop clear")
            .changed()
        {
            self.color_key = clears.then_some(ColorKey::Corner);
        }
        let Some(key) = &mut self.color_key else {
            return;
        };
        ui.add_space(2.0 * GRID);
        ui.radio_value(key, ColorKey::Corner, "The colour of the top left corner");
        if ui
            .radio(*key != ColorKey::Corner, "Another colour")
            .clicked()
        {
            *key = ColorKey::Color(Color([0xFF, 0, 0xFF, 0xFF]));
        }
        if let ColorKey::Color(Color([red, green, blue, _])) = key {
            for (label, channel) in [("Red", red), ("Green", green), ("Blue", blue)] {
                number_ui(
                    ui,
                    DragValue::new(channel).prefix(format!("{} ", &label[..1])),
                )
                .accessible_name(label);
            }
        }
    }
}

/// Shows what is in force, whether it was `chosen` or worked out.
fn choice_ui<T: Copy + PartialEq>(
    ui: &mut Ui,
    label: &str,
    chosen: &mut Option<T>,
    in_force: Option<T>,
    choices: &[T],
    text: impl Fn(T) -> String,
) {
    let list = combo_box(label)
        .width(0.0)
        .selected_text(in_force.map_or("…".to_owned(), &text))
        .show_ui(ui, |ui| {
            for choice in choices {
                if ui
                    .selectable_label(in_force == Some(*choice), text(*choice))
                    .clicked()
                {
                    *chosen = Some(*choice);
                }
            }
        });
    list.response.accessible_name(label).on_hover_text(label);
}
