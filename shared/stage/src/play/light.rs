//! Darkness, and the lights that thin it: one mesh over the world, shaded at its corners.

use dungeon_content::Area;
use dungeon_content::conditions::light;
use dungeon_content::property::map;
use dungeon_sim::Game;
use egui::{Color32, Mesh, Pos2, pos2, vec2};

use super::shadows::{self, Cells};
use super::surroundings::light_radius;
use super::world::{Viewport, drawn_rect};
use super::{Feel, Surroundings};
use crate::hud::NIGHT;

/// How many squares of the mesh span the view's short side.
const FINENESS: f32 = 30.0;
/// What a light adds at its heart. With no alpha, it brightens.
const GLOW: Color32 = Color32::from_rgba_premultiplied(16, 7, 0, 0);

pub(super) fn darkness(
    game: &Game,
    around: &Surroundings,
    viewport: &Viewport,
    feel: &Feel,
) -> Option<Mesh> {
    let darkness = Some(game.map().1.properties.get(&map::DARKNESS).to_f32())
        .filter(|darkness| *darkness > 0.0)?;
    let seconds = feel.seconds();
    let conditions = game.content().conditions();
    let view = viewport.rect;
    let cell_of = |point: Pos2| viewport.map_from_window(point) / viewport.tile_size as f32;
    let tiles = around.lit_tiles(
        game,
        Area::between(viewport.cell_at(view.min), viewport.cell_at(view.max)),
    );
    let tiles = tiles.into_iter().map(|(at, radius)| {
        (
            pos2(at.x as f32 + 0.5, at.y as f32 + 0.5),
            radius,
            (at.x * 7 + at.y * 13) as f32,
        )
    });
    let actors = game
        .actors_in_view()
        .enumerate()
        .filter_map(|(index, actor)| {
            let own = Some(light_radius(actor.aura))
                .filter(|radius| *radius > 0.0 && (actor.is_open || !actor.aura.is_lightable));
            let radius =
                own.or((actor.id == game.leader()).then(|| conditions.float(&light::PARTY_LIGHT)))?;
            Some((
                drawn_rect(&actor, viewport.tile_size).center() / viewport.tile_size as f32,
                radius,
                index as f32,
            ))
        });
    let flash = feel.cast(game).and_then(|(cast, age)| match cast {
        super::Cast::Burst { centre, range } => {
            Some((centre, (range + 1.0) * 2.5 * (1.0 - age * age), 0.0))
        }
        super::Cast::Line { .. } => None,
    });
    let flicker = conditions.float(&light::FLICKER);
    let seen = egui::Rect::from_min_max(cell_of(view.min), cell_of(view.max));
    let wavering = |(at, radius, phase): (Pos2, f32, f32)| {
        (
            at,
            radius
                * (1.0
                    + flicker
                        * (0.6 * (seconds * 7.0 + phase).sin()
                            + 0.4 * (seconds * 17.0 + phase * 2.3).sin())),
        )
    };
    let lights: Vec<_> = tiles
        .chain(actors)
        .chain(flash)
        .map(wavering)
        .filter(|(at, radius)| seen.distance_to_pos(*at) < *radius)
        .collect();

    // One more cell on each side, for the blending.
    let cells_of = |rect: egui::Rect| {
        let rect = rect.expand(1.0);
        Area::between(shadows::cell_of(rect.min), shadows::cell_of(rect.max))
    };
    let whole_map = game.map().1.size().area();
    let around_lights = lights
        .iter()
        .fold(seen, |rect, (at, _)| rect.union(egui::Rect::from_pos(*at)));
    let walls = Cells::of(cells_of(around_lights).intersection(whole_map), |at| {
        around.walls.contain(at)
    });
    let lit = |(at, radius): (Pos2, f32)| {
        let reach =
            egui::Rect::from_center_size(at, egui::Vec2::splat(2.0 * radius)).intersect(seen);
        (
            at,
            radius,
            Cells::of(cells_of(reach), |cell| shadows::reaches(&walls, at, cell)),
        )
    };
    let lights: Vec<_> = lights.into_iter().map(lit).collect();

    let step = (view.size().min_elem() / FINENESS).max(4.0);
    let columns = (view.width() / step) as u32 + 2;
    let rows = (view.height() / step) as u32 + 2;
    let mut mesh = Mesh::default();
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let point = view.min + vec2(column as f32, row as f32) * step;
        let cell = cell_of(point);
        let unlit: f32 = lights
            .iter()
            .filter(|(at, radius, _)| at.distance(cell) < *radius)
            .map(|(at, radius, lit)| {
                let faded =
                    egui::emath::easing::cubic_in_out((at.distance(cell) / radius).powf(1.3));
                1.0 - (1.0 - faded) * lit.share_at(cell)
            })
            .product();
        mesh.colored_vertex(
            point,
            NIGHT.gamma_multiply(darkness * unlit) + GLOW.gamma_multiply(darkness * (1.0 - unlit)),
        );
        if row > 0 && column > 0 {
            let last = row * columns + column;
            mesh.add_triangle(last, last - 1, last - columns);
            mesh.add_triangle(last - 1, last - columns - 1, last - columns);
        }
    }
    Some(mesh)
}
