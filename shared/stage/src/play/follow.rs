//! The camera of a running game: it follows the leader, and stays inside the map.

use dungeon_content::conditions::camera;
use dungeon_sim::{Game, TICKS_PER_SECOND};
use egui::{Pos2, Rect, Vec2, pos2};

use super::leader_rect;
use crate::Camera;
use crate::render::rect_from_area;

/// Starts on the leader.
#[derive(Default)]
pub(super) struct Follow {
    centre: Option<Pos2>,
}

impl Follow {
    pub(super) fn tick(&mut self, game: &Game) {
        let (content, leader) = (game.content(), leader_rect(game).center());
        let slack = content.conditions().get(&camera::DEAD_ZONE).to_f32()
            * content.tile_size(game.map().1) as f32;
        let centre = self.centre.unwrap_or(leader);
        let wanted = Rect::from_center_size(leader, Vec2::splat(2.0 * slack)).clamp(centre);
        let ticks_to_catch_up =
            content.conditions().get(&camera::SMOOTHING).to_f32() * TICKS_PER_SECOND as f32;
        self.centre = Some(centre.lerp(wanted, 1.0 - (-1.0 / ticks_to_catch_up).exp()));
    }

    pub(super) fn camera(&self, game: &Game, view_pixels: Vec2) -> Camera {
        let (content, map) = (game.content(), game.map().1);
        let bounds = rect_from_area(map.size().area(), content.tile_size(map));
        let fewest_pixels =
            content.conditions().get(&camera::CELLS_IN_VIEW) as f32 * content.tile_size(map) as f32;
        // A map that is smaller than that fills the view.
        let fit = (view_pixels.min_elem().max(1.0) / fewest_pixels).max(
            (view_pixels / bounds.size())
                .min_elem()
                .min(view_pixels.min_elem() * 2.0 / fewest_pixels),
        );
        let zoom = if fit >= 1.0 { fit.floor() } else { fit };

        let (centre, half) = (
            self.centre.unwrap_or_else(|| leader_rect(game).center()),
            view_pixels / zoom / 2.0,
        );
        let inside = |at: f32, half: f32, length: f32| {
            if length <= 2.0 * half {
                length / 2.0
            } else {
                at.clamp(half, length - half)
            }
        };
        Camera::centred(
            pos2(
                inside(centre.x, half.x, bounds.width()),
                inside(centre.y, half.y, bounds.height()),
            ),
            zoom,
            view_pixels,
        )
    }
}
