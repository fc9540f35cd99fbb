//! The camera of a running game: it follows the leader, and stays inside its Camera Zone or else the map.

use dungeon_content::Area;
use dungeon_content::conditions::camera;
use dungeon_sim::{Game, TICKS_PER_SECOND};
use egui::emath::easing;
use egui::{Pos2, Rect, Vec2, pos2, vec2};

use super::Surroundings;
use super::world::drawn_rect;
use crate::Camera;
use crate::render::rect_from_area;

pub(super) struct Follow {
    centre: Pos2,
    /// What it stays inside, and what it did before that.
    zones: [Area; 2],
    /// How far it has scrolled from the earlier zone, from 0 to 1.
    scrolled: f32,
    /// What a rule has told it to show, and what it showed before that. `None` is the leader.
    shots: [Option<Area>; 2],
    /// How far it has moved from the earlier shot, from 0 to 1, and how far it moves in a tick.
    panned: (f32, f32),
}

fn zone(game: &Game, around: &Surroundings) -> Area {
    let map = game.map().1.size().area();
    around.zone(game).map_or(map, |zone| zone.intersection(map))
}

impl Follow {
    /// Starts on the leader.
    pub(super) fn new(game: &Game, around: &Surroundings) -> Self {
        let centre = drawn_rect(
            &game.view(game.leader()),
            game.content().tile_size(game.map().1),
        )
        .center();
        Self {
            centre,
            zones: [zone(game, around); 2],
            scrolled: 1.0,
            shots: [game.scene().camera().map(|(area, _)| area); 2],
            panned: (1.0, 1.0),
        }
    }

    pub(super) fn tick(&mut self, game: &Game, around: &Surroundings) {
        let leader = game.view(game.leader());
        let tile_size = game.content().tile_size(game.map().1);
        let conditions = game.content().conditions();
        let facing = leader.facing.offset();
        let ahead = if leader.is_walking {
            conditions.float(&camera::LOOK_AHEAD)
        } else {
            0.0
        };
        let aim = drawn_rect(&leader, tile_size).center()
            + vec2(facing.x as f32, facing.y as f32) * ahead * tile_size as f32;
        let wanted = Rect::from_center_size(
            aim,
            Vec2::splat(2.0 * conditions.float(&camera::DEAD_ZONE) * tile_size as f32),
        )
        .clamp(self.centre);
        self.centre = self.centre.lerp(
            wanted,
            1.0 - (-1.0 / (conditions.float(&camera::SMOOTHING) * TICKS_PER_SECOND as f32)).exp(),
        );
        let shot = game.scene().camera();
        let back = conditions.float(&camera::ROOM_SCROLL) * TICKS_PER_SECOND as f32;
        if shot.map(|(area, _)| area) != self.shots[0] {
            self.shots = [shot.map(|(area, _)| area), self.shots[0]];
            self.panned = (
                0.0,
                1.0 / shot.map_or(back, |(_, ticks)| ticks as f32).max(1.0),
            );
        }
        self.panned.0 = (self.panned.0 + self.panned.1).min(1.0);
        let zone = zone(game, around);
        if zone != self.zones[0] {
            self.zones = [zone, self.zones[0]];
            self.scrolled = 0.0;
        }
        self.scrolled = (self.scrolled
            + 1.0 / (conditions.float(&camera::ROOM_SCROLL) * TICKS_PER_SECOND as f32))
            .min(1.0);
    }

    pub(super) fn camera(&self, game: &Game, view_pixels: Vec2, held_zoom: Option<f32>) -> Camera {
        let content = game.content();
        let map = game.map().1;
        let bounds = rect_from_area(map.size().area(), content.tile_size(map));
        let fewest_pixels =
            content.conditions().get(&camera::CELLS_IN_VIEW) as f32 * content.tile_size(map) as f32;
        // A map that is smaller than that fills the view.
        let fit = (view_pixels.min_elem().max(1.0) / fewest_pixels).max(
            (view_pixels / bounds.size())
                .min_elem()
                .min(view_pixels.min_elem() * 2.0 / fewest_pixels),
        );
        let zoom = held_zoom.unwrap_or(if fit >= 1.0 { fit.floor() } else { fit });

        let half = view_pixels / zoom / 2.0;
        let inside = |at: f32, half: f32, span: egui::Rangef| {
            if span.span() <= 2.0 * half {
                span.center()
            } else {
                at.max(span.min + half).min(span.max - half)
            }
        };
        let [now, before] = self
            .zones
            .map(|zone| rect_from_area(zone, content.tile_size(map)))
            .map(|zone| {
                pos2(
                    inside(self.centre.x, half.x, zone.x_range()),
                    inside(self.centre.y, half.y, zone.y_range()),
                )
            });
        let on_leader = before.lerp(now, easing::cubic_in_out(self.scrolled));
        let [now, before] = self.shots.map(|shot| {
            let centre = shot.map(|area| rect_from_area(area, content.tile_size(map)).center());
            centre.map_or(on_leader, |at| {
                pos2(
                    inside(at.x, half.x, bounds.x_range()),
                    inside(at.y, half.y, bounds.y_range()),
                )
            })
        });
        Camera::centred(
            before.lerp(now, easing::cubic_in_out(self.panned.0)),
            zoom,
            view_pixels,
        )
    }
}
