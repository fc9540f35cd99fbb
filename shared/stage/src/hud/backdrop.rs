//! What a battle is fought in front of.

use std::collections::BTreeMap;

use dungeon_content::conditions::look;
use dungeon_content::property::map;
use dungeon_content::{Area, Image, Position, Resolver, Surface};
use dungeon_sim::Game;
use egui::epaint::Vertex;
use egui::{Color32, Mesh, pos2};

use super::canvas::Canvas;
use super::look::NIGHT;

/// How far down the view the floor meets the sky.
const HORIZON: f32 = 0.3;
/// How many rows of tiles the floor has, and how many times smaller the furthest is than the nearest.
const ROWS: u32 = 14;
const DEPTH: f32 = 3.5;

impl Canvas<'_> {
    /// The map's picture, or the game's, or else a floor of the tiles that the party was standing on.
    pub(super) fn battle_backdrop(&mut self, entrance: f32) {
        let game = self.game;
        self.veil(entrance);
        let names = [
            game.map().1.properties.get(&map::BATTLE_PICTURE),
            game.content().conditions().get(&look::BATTLE_PICTURE),
        ];
        if let Some(picture) = names.iter().find_map(|name| self.picture(name)) {
            self.cover_with(picture, entrance);
        } else if let Some(image) =
            floor_near_leader(game).and_then(|tile| game.content().image(tile))
        {
            self.sky(mean_color(image), entrance);
            let texture = self.textures.get(self.ui.ctx(), image);
            self.floor(texture, entrance);
        }
    }

    /// It glows in the floor's colour towards the horizon, and fades again below.
    fn sky(&self, floor: Color32, entrance: f32) {
        let mut mesh = Mesh::default();
        let glow = NIGHT.lerp_to_gamma(floor, 0.75);
        for (down, color) in [(0.0, NIGHT), (HORIZON, glow), (1.0, NIGHT)] {
            for across in [0.0, 1.0] {
                let at = self.view.lerp_inside([across, down]);
                mesh.colored_vertex(at, color.gamma_multiply(entrance));
            }
        }
        for first in 0..4 {
            mesh.add_triangle(first, first + 1, first + 2);
        }
        self.painter.add(mesh);
    }

    /// In perspective, fading into the distance.
    fn floor(&self, texture: egui::TextureId, entrance: f32) {
        let (view, mut mesh) = (self.view, Mesh::with_texture(texture));
        let nearest = 8.0 * self.unit;
        let columns = (view.width() / 2.0 * DEPTH / nearest).ceil() as i32;
        for row in 0..ROWS {
            for column in -columns..columns {
                let first = mesh.vertices.len() as u32;
                for uv in [
                    pos2(0.0, 0.0),
                    pos2(1.0, 0.0),
                    pos2(0.0, 1.0),
                    pos2(1.0, 1.0),
                ] {
                    let scale = 1.0 / egui::lerp(DEPTH..=1.0, (row as f32 + uv.y) / ROWS as f32);
                    let nearness = (scale * DEPTH - 1.0) / (DEPTH - 1.0);
                    let x = view.center().x + (column as f32 + uv.x) * nearest * scale;
                    let y = view.top() + view.height() * egui::lerp(HORIZON..=1.0, nearness);
                    let opacity = (nearness * 6.0).min(1.0 - 0.6 * nearness) * entrance;
                    let color = Color32::WHITE.gamma_multiply(opacity.max(0.0));
                    mesh.vertices.push(Vertex {
                        pos: pos2(x, y),
                        uv,
                        color,
                    });
                }
                mesh.add_triangle(first, first + 1, first + 2);
                mesh.add_triangle(first + 1, first + 2, first + 3);
            }
        }
        self.painter.add(mesh);
    }
}

fn mean_color(image: &Image) -> Color32 {
    let pixels = image.values();
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let sum: usize = pixels
            .iter()
            .map(|color| usize::from(color.0[channel]))
            .sum();
        (sum / pixels.len().max(1)) as u8
    });
    Color32::from_rgb(red, green, blue)
}

/// The commonest tile that can be walked on. The one underfoot may be the edge of a rug, which repeats as stripes.
fn floor_near_leader(game: &Game) -> Option<&str> {
    const REACH: Position = Position::new(8, 8);
    let map = game.map().1;
    let at = game.position();
    let mut order = map.layer_order();
    order.retain(|layer| map.layers()[*layer].is_drawn_in_play());
    let mut counts = BTreeMap::<_, u32>::new();
    for at in Area::between(at - REACH, at + REACH).positions() {
        let mut cells = order
            .iter()
            .map(|layer| map.layers()[*layer].cells().get(at));
        if let Some(lowest) = cells.find_map(|cell| map.tile(cell)) {
            *counts.entry(lowest).or_default() += 1;
        }
    }
    let resolver = Resolver::new(game.content());
    counts
        .into_iter()
        .filter(|(tile, _)| !resolver.tile(tile).blocking)
        .max_by_key(|(_, count)| *count)
        .map(|(tile, _)| tile)
}
