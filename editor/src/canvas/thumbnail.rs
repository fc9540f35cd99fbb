//! A whole map in a small space: the minimap, the world view and the map picker.

use dungeon_content::{Content, Name};
use dungeon_stage::{Camera, Gpu, PlacedActor, Scene, View};
use egui::{Painter, Rect};

use crate::theme::tokens;
use crate::workbench::Workbench;

#[derive(Default)]
pub(crate) struct Thumbnail {
    view: View,
    /// The actors, with the content and the map that they were found in.
    actors: Option<(Content, Name, Vec<PlacedActor>)>,
}

impl Thumbnail {
    /// Paints the map over `rect`, which has its shape and may reach out of view. `frame` is the canvas's, where
    /// both show one map, since they share what is on the device.
    pub(crate) fn paint(
        &mut self,
        painter: &Painter,
        bench: &mut Workbench<'_>,
        name: &str,
        rect: Rect,
        frame: u64,
    ) {
        if let Some((name, _)) = bench.content.maps().entry(name) {
            self.paint_from(painter, bench.gpu, bench.content, (name, name), rect, frame);
        }
    }

    /// Paints a map of any game. The device knows the map as `alias`.
    pub(crate) fn paint_from(
        &mut self,
        painter: &Painter,
        gpu: &mut Gpu,
        content: &Content,
        (name, alias): (&str, &Name),
        rect: Rect,
        frame: u64,
    ) {
        let seen = rect.intersect(painter.clip_rect());
        let Some((name, map)) = content.maps().entry(name).filter(|_| seen.is_positive()) else {
            return;
        };
        self.actors.take_if(|(known, map, _)| {
            !known.shares_traits_with(content) || !known.shares_images_with(content) || map != name
        });
        let (.., actors) = self.actors.get_or_insert_with(|| {
            (
                content.clone(),
                name.clone(),
                PlacedActor::all_on(content, name),
            )
        });
        let tile_size = content.tile_size(map);
        let points_per_pixel = rect.width() / (map.size().width * tile_size) as f32;
        let camera = Camera {
            corner: ((seen.min - rect.min) / points_per_pixel).to_pos2(),
            zoom: points_per_pixel * painter.pixels_per_point(),
        };
        let mut scene = Scene::new(content, alias, map, camera);
        scene.frame = frame;
        scene.sprites = actors
            .iter()
            .filter(|actor| !actor.is_hidden && actor.shows_at(camera, tile_size))
            .filter_map(|actor| actor.sprite(tile_size, frame))
            .collect();
        painter.rect_filled(seen, 0.0, tokens(painter.ctx()).chequers[0]);
        self.view.paint(gpu, painter, seen, &scene);
    }
}
