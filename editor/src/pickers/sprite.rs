//! The gallery of sprites.

use std::sync::Arc;

use dungeon_content::property::tile;
use dungeon_content::{Animation, Content};
use egui::{Align, Layout, Sense, Ui, Vec2};

use super::Choose;
use crate::theme::GRID;
use crate::widgets::{
    CELL_SIZE, DialogSearch, buttons_ui, gallery_ui, list_room, matches_search, primary_button,
    takes_enter,
};
use crate::workbench::{Dialog, GalleryCell, Workbench, paint_animation};

/// A terrain has dozens of pieces, and one alone is seldom wanted, so galleries list them last.
pub(crate) fn is_terrain_piece(content: &Content, tile: &str) -> bool {
    let entry = content.tile_entries().get(tile);
    entry.is_some_and(|own| own.own(&tile::TERRAIN).is_some())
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
        animations.sort_by_cached_key(|own| is_terrain_piece(bench.content, own.label()));
        let mut chosen = animations
            .first()
            .filter(|_| !self.search.text.is_empty() && takes_enter(ui))
            .cloned();
        animations.insert(0, Animation::EMPTY);

        let current = animations
            .iter()
            .position(|animation| *animation == self.current)
            .or_else(|| {
                let first = bench.content.image(self.current.frame(0)?)?;
                let is_it = |frame: &String| {
                    bench
                        .content
                        .image(frame)
                        .is_some_and(|own| Arc::ptr_eq(own, first))
                };
                animations
                    .iter()
                    .position(|own| own.frames().iter().any(is_it))
            });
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
                        is_selected: Some(index) == current,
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
        if let Some(animation) = self.sequence_ui(ui, bench).or(chosen)
            && let Some(choose) = self.choose.take()
        {
            choose(animation, bench);
            ui.close();
        }
    }
}
