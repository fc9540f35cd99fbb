//! The dialog that generates a dungeon. What it previews is the game with the dungeon in it, and Add puts that in place.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use dungeon_content::{Content, Edit, Name, Subject, numbered, same_name};
use dungeon_sim::generate::{Dungeon, DungeonOptions, MOST_KEYS, MOST_ROOMS, generate};
use egui::{DragValue, Grid, ScrollArea, Sense, Ui, vec2};
use egui_material_icons::icons::{ICON_CASINO, ICON_ERROR, ICON_VERIFIED};

use crate::canvas::Thumbnail;
use crate::theme::{GRID, tokens};
use crate::widgets::{
    NameInput, combo_box, confirm_ui, fit_cells, heading_ui, icon_button, inset_ui, line_ui,
    number_ui, sentence, takes_enter,
};
use crate::workbench::{Dialog, Loading, Request, Workbench};

const FORM_WIDTH: f32 = 54.0 * GRID;
const PLAIN_SET: &str = "A new plain set";

pub(crate) struct GenerateDialog {
    /// The game that the dungeon is added to.
    content: Content,
    name: NameInput,
    options: DungeonOptions,
    sets: Vec<String>,
    enemies: Vec<String>,
    treasure: Vec<String>,
    attempt: Option<Attempt>,
    /// The last that was made. It stays in view until the next is.
    made: Option<(Name, Dungeon)>,
    thumbnail: Thumbnail,
}

/// Dropping it stops the work.
struct Attempt {
    options: DungeonOptions,
    result: Loading<Result<Dungeon, String>>,
    is_stopped: Arc<AtomicBool>,
}

impl Drop for Attempt {
    fn drop(&mut self) {
        self.is_stopped.store(true, Relaxed);
    }
}

impl GenerateDialog {
    pub(crate) fn new(content: &Content) -> Self {
        let name = numbered("Dungeon", |name| content.maps().contains(name));
        Self {
            content: content.clone(),
            options: DungeonOptions::new(
                content,
                Name::nearest(&name),
                DungeonOptions::USUAL_ROOMS,
            ),
            name: NameInput::new(name),
            sets: DungeonOptions::pattern_sets(content),
            enemies: DungeonOptions::possible_enemies(content),
            treasure: DungeonOptions::possible_treasure(content),
            attempt: None,
            made: None,
            thumbnail: Thumbnail::default(),
        }
    }

    fn form_ui(&mut self, ui: &mut Ui) {
        self.name.ui(ui);
        let options = &mut self.options;
        Grid::new("numbers")
            .spacing([2.0 * GRID, GRID])
            .show(ui, |ui| {
                ui.label("Seed");
                ui.horizontal(|ui| {
                    number_ui(ui, DragValue::new(&mut options.seed).speed(0.1))
                        .accessible_name("Seed");
                    if icon_button(ui, ICON_CASINO, "Another dungeon", false).clicked() {
                        options.seed = options.seed.wrapping_add(1);
                    }
                });
                ui.end_row();
                let most_keys = MOST_KEYS.min(options.rooms - 1);
                for (label, number, range) in [
                    ("Rooms", &mut options.rooms, 2..=MOST_ROOMS),
                    ("Keys", &mut options.keys, 0..=most_keys),
                    ("Loops, at most", &mut options.loops, 0..=MOST_ROOMS / 2),
                ] {
                    ui.label(label);
                    number_ui(ui, DragValue::new(number).range(range).speed(0.1))
                        .accessible_name(label);
                    ui.end_row();
                }
                ui.label("Drawn by");
                combo_box("set")
                    .selected_text(options.patterns.as_deref().unwrap_or(PLAIN_SET))
                    .show_ui(ui, |ui| {
                        for set in &self.sets {
                            ui.selectable_value(&mut options.patterns, Some(set.clone()), set);
                        }
                        ui.selectable_value(&mut options.patterns, None, PLAIN_SET);
                    })
                    .response
                    .accessible_name("Pattern set");
                ui.end_row();
            });
        granters_ui(
            ui,
            "Enemies",
            "Hostile",
            &self.enemies,
            &mut options.enemies,
        );
        granters_ui(
            ui,
            "Treasure",
            "a chest or a Pickup",
            &self.treasure,
            &mut options.treasure,
        );
    }

    fn keep_attempting(&mut self, bench: &mut Workbench<'_>) {
        if self
            .attempt
            .as_ref()
            .is_some_and(|attempt| attempt.options == self.options)
        {
            return;
        }
        let is_stopped = Arc::new(AtomicBool::new(false));
        let (content, options, stop) = (
            self.content.clone(),
            self.options.clone(),
            is_stopped.clone(),
        );
        let result = Loading::start(bench, move |_, _| {
            Ok(generate(&content, &options, &mut || !stop.load(Relaxed)))
        });
        self.attempt = Some(Attempt {
            options: self.options.clone(),
            result,
            is_stopped,
        });
    }
}

/// `kind` says what a Granter must be to be offered.
fn granters_ui(
    ui: &mut Ui,
    heading: &str,
    kind: &str,
    offered: &[String],
    chosen: &mut Vec<String>,
) {
    heading_ui(ui, heading);
    if offered.is_empty() {
        ui.weak(format!("No Granter with a sprite is {kind}."));
    }
    let is_chosen = |name: &&String| {
        let mut is_ticked = chosen.iter().any(|other| same_name(other, name));
        ui.checkbox(&mut is_ticked, *name);
        is_ticked
    };
    *chosen = offered.iter().filter(is_chosen).cloned().collect();
}

impl Dialog for GenerateDialog {
    fn title(&self) -> &str {
        "Generate a dungeon"
    }

    fn width(&self) -> f32 {
        260.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let was_typing = ui.egui_wants_keyboard_input();
        let height = (ui.content_rect().height() - 52.0 * GRID).min(170.0 * GRID);
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(FORM_WIDTH);
                ui.spacing_mut().item_spacing.y = GRID;
                ScrollArea::vertical()
                    .max_height(height)
                    .min_scrolled_height(height)
                    .show(ui, |ui| self.form_ui(ui));
            });
            // Enter after a number shows that dungeon, and does not add it yet.
            if was_typing && !ui.egui_wants_keyboard_input() {
                takes_enter(ui);
            }
            ui.add_space(2.0 * GRID);
            inset_ui(ui, vec2(ui.available_width(), height), |ui| {
                let (room, response) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
                let Some((name, dungeon)) = &self.made else {
                    return;
                };
                response.widget_info(|| {
                    egui::WidgetInfo::labeled(egui::Role::Image, true, format!("Preview of {name}"))
                });
                if let Some(map) = dungeon.content.maps().get(name) {
                    let names = (name.as_str(), &Name::nearest("the generated dungeon"));
                    self.thumbnail.paint_from(
                        ui.painter(),
                        bench.gpu,
                        &dungeon.content,
                        names,
                        fit_cells(map.size(), room),
                        0,
                    );
                }
            });
        });
        let name = Name::new(self.name.text.trim()).map_err(|error| error.to_string());
        if let Ok(name) = &name {
            self.options.map = name.clone();
            self.keep_attempting(bench);
        }
        let result = match &name {
            Ok(_) => self
                .attempt
                .as_ref()
                .and_then(|attempt| attempt.result.get())
                .map(Result::as_ref),
            Err(cause) => Some(Err(cause)),
        };
        match result {
            Some(Ok(dungeon)) => {
                line_ui(
                    ui,
                    ICON_VERIFIED,
                    tokens(ui).good,
                    format!(
                        "{}. It can be won, has no dead end, and needs every key.",
                        dungeon.summary()
                    ),
                );
                if self
                    .made
                    .as_ref()
                    .is_none_or(|(_, made)| !made.content.shares_traits_with(&dungeon.content))
                {
                    ui.request_repaint();
                }
                self.made = Some((self.options.map.clone(), dungeon.clone()));
            }
            Some(Err(cause)) => {
                line_ui(ui, ICON_ERROR, tokens(ui).danger, sentence(cause));
                if self.made.take().is_some() {
                    ui.request_repaint();
                }
            }
            None => {
                _ = ui.horizontal(|ui| {
                    ui.spinner().accessible_name("Generating…");
                    ui.weak("Generating…");
                })
            }
        }
        if self.content.leader().is_some() {
            ui.weak("Afterwards, lead the party to its entrance with the door tool.");
        }
        if confirm_ui(ui, "Add the dungeon", matches!(result, Some(Ok(_))))
            && let Some((name, dungeon)) = self.made.take()
        {
            let before = self.content.clone();
            bench.edit(format!("Generate {name}"), move |transaction, _| {
                if *transaction.content() != before {
                    return Err("the game changed meanwhile; generate the dungeon again"
                        .to_owned()
                        .into());
                }
                transaction.apply(Edit::Everything(dungeon.content))
            });
            bench.requests.push(Request::Reveal(Subject::Map(name)));
        }
    }
}
