//! Turns a scene into the rectangles to draw, back to front.

use dungeon_content::property::layer;
use dungeon_content::{Area, Decimal, Layer, Position};
use egui::{Pos2, Rect, Vec2, vec2};

use super::atlas::Placement;
use super::map_cache::Legend;
use super::overview::Overview;
use super::scene::{Camera, Scene, Sprite, rect_from_area};

/// How much of its opacity a layer keeps outside the spotlight.
const DIMMED: f32 = 0.3;

/// A cell that is narrower than this, in pixels of the screen, shows only its tile's mean colour.
const SMALLEST_DETAILED_CELL: f32 = 5.0;
/// The same for a map of no more than [`FEW_CELLS`], which is that small only as a thumbnail.
const SMALLEST_OF_FEW: f32 = 2.5;
const FEW_CELLS: u64 = 64 * 64;

/// The shader's `Quad`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Quad {
    /// Left, top, right and bottom, in the target's pixels.
    bounds: [f32; 4],
    /// The pixel at the top left of the target, counted from the image's corner or the first cell's; and how many
    /// such pixels one of the target's spans, across and down.
    source: [f32; 4],
    /// A sprite's placement; or a layer's tile size, band or level, first cell (`x | y << 16`) and count of columns.
    what: [u32; 4],
    view: [f32; 2],
    opacity: f32,
}

impl Quad {
    pub(super) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Uint32x4, 3 => Float32x2, 4 => Float32],
    };
}

/// Which shaders draw a quad.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shading {
    Sprite { is_exact: bool },
    Cells { is_exact: bool },
    MeanColors,
    Overview { level: u32 },
}

impl Shading {
    /// One for each pipeline: every level of overview shares one.
    pub(super) const PIPELINES: [Self; 6] = [
        Self::Sprite { is_exact: true },
        Self::Sprite { is_exact: false },
        Self::Cells { is_exact: true },
        Self::Cells { is_exact: false },
        Self::MeanColors,
        Self::Overview { level: 0 },
    ];
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Drawn {
    pub(super) quad: Quad,
    pub(super) shading: Shading,
    /// A layer has its cells that are in view here, and a sprite has nothing.
    pub(super) layer: Option<(usize, Area)>,
    /// How many rectangles the vertex shader makes of it.
    pub(super) rectangles: u32,
}

/// `placements` has one for each of the scene's sprites.
pub(super) fn quads(
    scene: &Scene<'_>,
    legend: &Legend,
    placements: &[Placement],
    view: Vec2,
) -> Vec<Drawn> {
    let camera = scene.camera;
    // `origin` is where the source's pixels are counted from, and `scale` how many of them one of the map's spans.
    let quad = |rect: Rect, origin: Pos2, scale: Vec2, what, opacity| {
        let on_view = Rect::from_min_max(
            camera.view_from_map(rect.min).to_pos2(),
            camera.view_from_map(rect.max).to_pos2(),
        );
        let seen = on_view.intersect(Rect::from_min_size(Pos2::ZERO, view));
        let corner = (camera.corner - origin) * scale;
        let step = scale / camera.zoom;
        let bounds = [seen.min.x, seen.min.y, seen.max.x, seen.max.y];
        let source = [corner.x, corner.y, step.x, step.y];
        (seen.is_positive() && opacity > 0.0).then_some(Quad {
            bounds,
            source,
            what,
            view: view.into(),
            opacity,
        })
    };
    let is_exact = camera.zoom.fract() == 0.0;

    let tile_size = scene.content.tile_size(scene.map);
    let smallest = if scene.map.size().count() <= FEW_CELLS {
        SMALLEST_OF_FEW
    } else {
        SMALLEST_DETAILED_CELL
    };
    let is_far = camera.zoom < 1.0 && camera.zoom * (tile_size as f32) < smallest;
    let level = Overview::level_for(camera.zoom * tile_size as f32);
    // An image that is larger than its cell reaches over the cells above it and to its right.
    let reach = legend.longest_side.div_ceil(tile_size) as i32 - 1;
    let mut layers = Vec::new();
    for index in scene.map.layer_order() {
        let layer = &scene.map.layers()[index];
        let shift = offset(scene, layer);
        let cell_at = |pixels: Vec2| {
            Camera {
                corner: camera.corner - shift,
                ..camera
            }
            .cell_from_view(pixels, tile_size)
        };
        let in_view = Area::between(
            cell_at(Vec2::ZERO) - Position::new(reach, 0),
            cell_at(view) + Position::new(0, reach),
        );
        let cells = in_view.intersection(scene.map.size().area());
        let rect = rect_from_area(scene.map.size().area(), tile_size).translate(shift);
        let (shading, rectangles) = if let Some(level) = level {
            (Shading::Overview { level }, 1)
        } else if is_far {
            (Shading::MeanColors, 1)
        } else {
            (Shading::Cells { is_exact }, cells.size.count() as u32)
        };
        let bands = std::iter::once(layer.z_index()).chain(legend.z_indices.iter().copied());
        // From that far, a tile with a ZIndex of its own is drawn with its layer.
        for (band, z_index) in (0..)
            .zip(bands)
            .take(if level.is_some() { 1 } else { usize::MAX })
        {
            let what = [
                tile_size,
                level.unwrap_or(band),
                (cells.origin.x | cells.origin.y << 16) as u32,
                cells.size.width,
            ];
            let drawn = quad(
                rect,
                rect_from_area(cells, tile_size).min + shift,
                Vec2::splat(1.0),
                what,
                opacity(scene, index),
            );
            layers.extend(drawn.map(|quad| {
                (
                    z_index,
                    Drawn {
                        quad,
                        shading,
                        layer: Some((index, cells)),
                        rectangles,
                    },
                )
            }));
        }
    }
    layers.sort_by_key(|(z_index, _)| *z_index);

    // By ZIndex, then with layers before sprites, then by a sprite's feet.
    let mut order: Vec<_> = (0..scene.sprites.len()).collect();
    order.sort_by_key(|index| {
        (
            scene.sprites[*index].z_index,
            scene.sprites[*index].rect.bottom() as i32,
        )
    });
    let mut drawn = Vec::with_capacity(layers.len() + order.len());
    let mut layers = layers.into_iter().peekable();
    for index in order {
        let Sprite {
            rect,
            z_index,
            opacity,
            ..
        } = scene.sprites[index];
        while let Some((_, layer)) = layers.next_if(|(below, _)| *below <= z_index) {
            drawn.push(layer);
        }
        let [_, size, ..] = placements[index];
        let scale = vec2((size & 0xFFFF) as f32, (size >> 16) as f32) / rect.size();
        if let Some(quad) = quad(rect, rect.min, scale, placements[index], opacity) {
            drawn.push(Drawn {
                quad,
                shading: Shading::Sprite { is_exact },
                layer: None,
                rectangles: 1,
            });
        }
    }
    drawn.extend(layers.map(|(_, layer)| layer));
    drawn
}

fn offset(scene: &Scene<'_>, layer: &Layer) -> Vec2 {
    let pair = |key| {
        Vec2::from(<[Decimal; 2]>::map(
            layer.properties.get(key),
            Decimal::to_f32,
        ))
    };
    let lag = if scene.has_parallax {
        Vec2::splat(1.0) - pair(&layer::PARALLAX)
    } else {
        Vec2::ZERO
    };
    pair(&layer::OFFSET) + lag * scene.camera.corner.to_vec2()
}

fn opacity(scene: &Scene<'_>, index: usize) -> f32 {
    let properties = &scene.map.layers()[index].properties;
    let lit = if scene.spotlight.is_none_or(|lit| lit == index) {
        1.0
    } else {
        DIMMED
    };
    if properties.get(&layer::HIDDEN) || !scene.shows_markers && properties.get(&layer::EDITOR_ONLY)
    {
        0.0
    } else {
        // In the steps that Tiled has, so that an imported map looks exactly as it did there.
        let steps = ((properties.get(&layer::OPACITY).to_f32() * 256.0) as u32 * 255) >> 8;
        steps as f32 / 255.0 * lit
    }
}
