//! The gallery of sprites, and the search that it shares with the other pickers.

use dungeon_content::Animation;
use egui::{Align, Layout, Response, Sense, Ui, Vec2, vec2};

use super::{Dialog, buttons_ui, takes_enter};
use crate::requests::Workbench;
use crate::theme::GRID;
use crate::widgets::{
    CELL_SIZE, GalleryCell, gallery_ui, matches_search, paint_animation, primary_button, search_ui,
};

pub(super) type Choose<T> = Box<dyn FnOnce(T, &mut Workbench<'_>)>;

/// A search field that starts with the keyboard.
#[derive(Default)]
pub(super) struct DialogSearch {
    pub(super) text: String,
    has_started: bool,
}

impl DialogSearch {
    pub(super) fn ui(&mut self, ui: &mut Ui) -> Response {
        let response = search_ui(ui, &mut self.text, "Search", f32::INFINITY);
        self.has_started |= ui.memory(|memory| {
            memory.had_focus_last_frame(response.id) && memory.has_focus(response.id)
        });
        if !self.has_started {
            response.request_focus();
        }
        response
    }
}

pub(super) fn list_room(ui: &Ui, wanted: f32) -> Vec2 {
    vec2(
        ui.available_width(),
        wanted
            .min(ui.content_rect().height() - 55.0 * GRID)
            .max(CELL_SIZE.y),
    )
}

/// Chooses an animation. Empty comes first.
pub(crate) struct SpriteGallery {
    current: Animation,
    search: DialogSearch,
    shows_frames: bool,
    /// Frames put together with Ctrl+click.
    sequence: Vec<String>,
    choose: Option<Choose<Animation>>,
}

impl SpriteGallery {
    pub(crate) fn new(
        current: Animation,
        choose: impl FnOnce(Animation, &mut Workbench<'_>) + 'static,
    ) -> Self {
        Self {
            current,
            search: DialogSearch::default(),
            shows_frames: false,
            sequence: Vec::new(),
            choose: Some(Box::new(choose)),
        }
    }

    pub(crate) fn of_single_frames(self) -> Self {
        Self {
            shows_frames: true,
            ..self
        }
    }

    fn sequence_ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) -> Option<Animation> {
        buttons_ui(ui, |ui| {
            let is_chosen =
                !self.sequence.is_empty() && primary_button(ui, None, "Use these frames").clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                if self.sequence.is_empty() {
                    ui.weak("Click to choose. Ctrl+click puts frames together.");
                }
                ui.spacing_mut().item_spacing.x = 0.0;
                self.sequence.retain(|frame| {
                    let (rect, response) =
                        ui.allocate_exact_size(Vec2::splat(8.0 * GRID), Sense::click());
                    paint_animation(ui, bench, &Animation::new([frame]), rect);
                    !response
                        .accessible_name(format!("Remove {frame}"))
                        .on_hover_text(format!("Remove {frame}"))
                        .clicked()
                });
            });
            is_chosen.then(|| Animation::new(&self.sequence))
        })
    }
}

impl Dialog for SpriteGallery {
    fn title(&self) -> &str {
        "Sprite Gallery"
    }

    fn width(&self) -> f32 {
        9.0 * CELL_SIZE.x + 3.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let is_first_frame = !self.search.has_started;
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.checkbox(&mut self.shows_frames, "Single frames")
                    .on_hover_text("List torch_1, torch_2, … apart, not as the animation torch");
                ui.add_space(2.0 * GRID);
                self.search.ui(ui);
            });
        });
        let images = bench
            .content
            .images()
            .names()
            .map(|name| Animation::new([name.as_str()]));
        let mut animations = if self.shows_frames {
            images.collect()
        } else {
            bench.content.animations()
        };
        animations.retain(|animation| matches_search(animation.label(), &self.search.text));
        let mut chosen = animations
            .first()
            .filter(|_| !self.search.text.is_empty() && takes_enter(ui))
            .cloned();
        animations.insert(0, Animation::EMPTY);

        let current = animations
            .iter()
            .position(|animation| *animation == self.current);
        let height = (0.6 * ui.content_rect().height()).max(4.5 * CELL_SIZE.y);
        ui.allocate_ui(list_room(ui, height), |ui| {
            gallery_ui(
                ui,
                animations.len(),
                current.filter(|_| is_first_frame),
                |ui, index| {
                    let animation = &animations[index];
                    let cell = GalleryCell {
                        animation,
                        label: animation.label(),
                        is_selected: *animation == self.current,
                    };
                    match (
                        cell.ui(ui, bench).clicked(),
                        ui.input(|input| input.modifiers.command),
                    ) {
                        (true, true) => self.sequence.extend_from_slice(animation.frames()),
                        (true, false) => chosen = Some(animation.clone()),
                        _ => {}
                    }
                },
            );
        });
        if let Some((animation, choose)) = self
            .sequence_ui(ui, bench)
            .or(chosen)
            .and_then(|animation| Some((animation, self.choose.take()?)))
        {
            choose(animation, bench);
            ui.close();
        }
    }
}
