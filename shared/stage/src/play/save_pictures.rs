//! The picture of each save. It is drawn from the save itself, so no file holds one and an old save has one too.

use std::collections::BTreeMap;

use dungeon_sim::{Game, SaveSlot};
use egui::{Painter, Rect};

use super::{Feel, world};
use crate::{Camera, Gpu, View};

/// How many cells a picture shows from top to bottom, at the least.
const CELLS_HIGH: f32 = 4.0;

/// It is kept only while a card shows saves, since none changes in that time.
#[derive(Default)]
pub(crate) struct SavePictures(BTreeMap<SaveSlot, Option<(Game, View)>>);

impl SavePictures {
    pub(crate) fn paint(
        &mut self,
        gpu: &mut Gpu,
        painter: &Painter,
        game: &Game,
        (slot, rect): (SaveSlot, Rect),
    ) {
        let loaded = || Some((game.at_save(slot)?, View::default()));
        let Some((game, view)) = self.0.entry(slot).or_insert_with(loaded) else {
            return;
        };
        let tile_size = game.content().tile_size(game.map().1);
        let pixels = rect.size() * painter.pixels_per_point();
        let fit = pixels.y / CELLS_HIGH / tile_size as f32;
        let leader = world::drawn_rect(&game.view(game.leader()), tile_size);
        let camera = Camera::centred(
            leader.center(),
            if fit >= 1.0 { fit.floor() } else { fit },
            pixels,
        );
        view.paint(
            gpu,
            painter,
            rect,
            &world::scene(game, &Feel::default(), camera),
        );
    }
}
