//! The world as a scene: the map, the actors in mid-step, and their shadows.

use std::sync::{Arc, LazyLock};

use dungeon_content::conditions::{animation, feel};
use dungeon_content::{Animation, Color, Image, Map, Name, Position, Size, Surface};
use dungeon_sim::{ActorView, Game, Mode};
use egui::{Pos2, Rect, Vec2, vec2};

use super::Feel;
use crate::render::rect_from_area;
use crate::{Camera, Scene, Sprite};

/// Where the map is in the window.
pub(crate) struct Viewport {
    pub(crate) rect: Rect,
    pub(super) camera: Camera,
    pub(super) pixels_per_point: f32,
    pub(super) tile_size: u32,
}

static SHADOW: LazyLock<Arc<Image>> = LazyLock::new(|| {
    drawing(&[
        "..########..",
        "############",
        "############",
        "..########..",
    ])
});

/// What is dropped must be seen, even in a game whose Body Bag Type has no Sprite.
static BAG: LazyLock<Arc<Image>> = LazyLock::new(|| {
    drawing(&[
        "..######..",
        "..#oooo#..",
        "...#++#...",
        "..#oooo#..",
        ".#o+oooo#.",
        "#o+oooooo#",
        "#oooooooo#",
        ".########.",
        "..........",
    ])
});

fn drawing(rows: &[&str]) -> Arc<Image> {
    let mut image = Image::filled(
        Size::new(rows[0].len() as u32, rows.len() as u32),
        Color([0; 4]),
    );
    for at in image.size().area().positions() {
        match rows[at.y as usize].as_bytes()[at.x as usize] {
            b'#' => image.set(at, Color([0x08, 0x06, 0x10, 255])),
            b'o' => image.set(at, Color([0xA8, 0x72, 0x48, 255])),
            b'+' => image.set(at, Color([0xFF, 0xC4, 0x5E, 255])),
            _ => {}
        }
    }
    Arc::new(image)
}

impl Viewport {
    pub(super) fn map_from_window(&self, point: Pos2) -> Pos2 {
        self.camera
            .map_from_view((point - self.rect.min) * self.pixels_per_point)
    }

    /// A point that is given in cells.
    pub(crate) fn window_from_cells(&self, cells: Pos2) -> Pos2 {
        self.rect.min
            + self.camera.view_from_map(cells * self.tile_size as f32) / self.pixels_per_point
    }

    /// It is measured in points.
    pub(crate) fn cell_side(&self) -> f32 {
        self.tile_size as f32 * self.camera.zoom / self.pixels_per_point
    }

    pub(crate) fn cell_at(&self, point: Pos2) -> Position {
        self.camera.cell_from_view(
            (point - self.rect.min) * self.pixels_per_point,
            self.tile_size,
        )
    }

    pub(crate) fn place_of(&self, actor: &ActorView<'_>) -> Rect {
        let rect = drawn_rect(actor, self.tile_size);
        let point = |at| self.rect.min + self.camera.view_from_map(at) / self.pixels_per_point;
        Rect::from_min_max(point(rect.min), point(rect.max))
    }
}

pub(super) fn scene<'a>(game: &'a Game, feel: &Feel, camera: Camera) -> Scene<'a> {
    scene_of(game, feel, camera, game.map(), game.actors_in_view())
}

/// The joined maps that are in a view of so many pixels.
pub(super) fn neighbour_scenes<'a>(
    game: &'a Game,
    feel: &Feel,
    camera: Camera,
    view_pixels: Vec2,
) -> Vec<Scene<'a>> {
    let tile_size = game.content().tile_size(game.map().1);
    let seen = Rect::from_min_max(camera.corner, camera.map_from_view(view_pixels));
    let mut scenes = Vec::new();
    for (name, map, area) in game.neighbours() {
        let rect = rect_from_area(area, tile_size);
        let scale = game.content().tile_size(map) as f32 / tile_size as f32;
        let camera = Camera {
            corner: ((camera.corner - rect.min) * scale).to_pos2(),
            zoom: camera.zoom / scale,
        };
        if rect.intersects(seen) {
            scenes.push(scene_of(
                game,
                feel,
                camera,
                (name, map),
                game.actors_in_view_of(name),
            ));
        }
    }
    scenes
}

fn scene_of<'a>(
    game: &'a Game,
    feel: &Feel,
    camera: Camera,
    (name, map): (&'a Name, &'a Arc<Map>),
    actors: impl Iterator<Item = ActorView<'a>>,
) -> Scene<'a> {
    let content = game.content();
    let mut scene = Scene::new(content, name, map, camera);
    let tile_size = content.tile_size(map);
    scene.frame = feel.frame(game, &animation::IDLE_RATE);
    scene.has_parallax = true;
    let walk_frame = feel.frame(game, &animation::WALK_RATE);
    let shade = content.conditions().float(&feel::SHADOW);
    for actor in actors.filter(|actor| !actor.is_hidden) {
        let Some(image) = image_of(game, feel, &actor) else {
            continue;
        };
        let mut sprite = Sprite::of_actor(image, actor.area, tile_size, actor.z_index);
        // On whole pixels of the screen, so that it stays crisp in mid-step.
        let lag = drawn_rect(&actor, tile_size).min - rect_from_area(actor.area, tile_size).min;
        sprite.rect = sprite
            .rect
            .translate((lag * camera.zoom).round() / camera.zoom);
        if actor.is_alive {
            let size = vec2(0.75, 0.25) * sprite.rect.width();
            let rect =
                Rect::from_center_size(sprite.rect.center_bottom() - vec2(0.0, size.y / 4.0), size);
            scene.sprites.push(Sprite {
                image: &SHADOW,
                rect,
                z_index: actor.z_index.saturating_sub(1),
                opacity: shade,
            });
        }
        sprite.rect = egui::Align2::CENTER_BOTTOM.anchor_size(
            sprite.rect.center_bottom(),
            sprite.rect.size() * feel.squash(game, actor.id),
        );
        if actor.is_immune && game.mode() == Mode::World && walk_frame.is_multiple_of(2) {
            sprite.opacity = game.content().conditions().float(&feel::BLINK);
        }
        scene.sprites.push(sprite);
    }
    scene
}

/// The picture that an actor shows just now.
pub(crate) fn image_of<'a>(
    game: &'a Game,
    feel: &Feel,
    actor: &ActorView<'_>,
) -> Option<&'a Arc<Image>> {
    let is_casting = actor.id == game.leader() && feel.cast(game).is_some();
    let state = [
        (
            "hurt",
            feel.since_hurt(game, actor.id, &feel::LUNGE_TIME) < 1.0,
        ),
        ("attack", is_casting),
    ];
    let struck = state
        .into_iter()
        .filter(|(_, is_so)| *is_so && game.is_real_time());
    let frame = match struck
        .filter_map(|(state, _)| Animation::for_state(actor.animations, state, actor.facing.name()))
        .next()
    {
        Some(frames) => frames.frame(feel.frame(game, &animation::ATTACK_RATE)),
        None => actor.animation.frame(feel.frame(
            game,
            if actor.is_walking {
                &animation::WALK_RATE
            } else {
                &animation::IDLE_RATE
            },
        )),
    };
    frame
        .and_then(|frame| game.content().image(frame))
        .or((actor.is_body_bag && actor.key.is_none()).then_some(&*BAG))
}

/// In the map's pixels. In mid-step, that is behind the cells that it is stepping into.
pub(super) fn drawn_rect(actor: &ActorView<'_>, tile_size: u32) -> Rect {
    let left = actor
        .step
        .map_or(0.0, |(done, ticks)| 1.0 - done as f32 / ticks.max(1) as f32);
    let ahead = actor.facing.offset();
    rect_from_area(actor.area, tile_size)
        .translate(vec2(ahead.x as f32, ahead.y as f32) * -left * tile_size as f32)
}
