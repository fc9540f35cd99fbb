//! The camera of a running game: it follows the leader, and stays inside its Camera Zone or else the map.

use dungeon_content::conditions::camera;
use dungeon_content::{Area, Position};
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

/// Beyond an edge that is joined, a little of the next map shows, so that it can be seen and clicked.
fn zone(game: &Game, around: &Surroundings) -> Area {
    let map = game.map().1.size().area();
    let peek = game.content().conditions().get(&camera::PEEK);
    let within_peek = Area::between(
        Position::new(-peek, -peek),
        map.last() + Position::new(peek, peek),
    );
    let seen = game.neighbours().fold(map, |seen, (.., area)| {
        let beside = area.intersection(within_peek);
        // Only the side that it is on grows, not the corners that it reaches round.
        let is_left_or_right = area.origin.x > map.last().x || area.last().x < 0;
        let (first, last) = (beside.origin, beside.last());
        match (beside.is_empty(), is_left_or_right) {
            (true, _) => seen,
            (_, true) => seen.union(Area::between(
                Position::new(first.x, 0),
                Position::new(last.x, 0),
            )),
            (_, false) => seen.union(Area::between(
                Position::new(0, first.y),
                Position::new(0, last.y),
            )),
        }
    });
    around
        .zone(game)
        .map_or(seen, |zone| zone.intersection(map))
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

    /// Goes on in the coordinates of the map that the party has stepped into, so that the view scrolls across.
    pub(super) fn cross(&mut self, game: &Game, shift: Position) {
        let moved = |area: Area| Area::new(area.origin + shift, area.size);
        self.centre +=
            vec2(shift.x as f32, shift.y as f32) * game.content().tile_size(game.map().1) as f32;
        self.zones = self.zones.map(moved);
        self.shots = self.shots.map(|shot| shot.map(moved));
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
        let mut fit = view_pixels.min_elem().max(1.0) / fewest_pixels;
        // A map that is smaller than that fills the view, unless it is joined to others, which share one zoom.
        if game.neighbours().next().is_none() {
            fit = fit.max(
                (view_pixels / bounds.size())
                    .min_elem()
                    .min(view_pixels.min_elem() * 2.0 / fewest_pixels),
            );
        }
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
