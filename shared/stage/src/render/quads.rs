//! Turns a scene into the rectangles to draw, back to front.

use dungeon_content::property::layer;
use dungeon_content::{Decimal, Layer, Surface};
use egui::{Pos2, Rect, Vec2, vec2};

use super::atlas::Placement;
use super::map_cache::Legend;
use super::scene::{Scene, Sprite, rect_from_area};

/// How much of its opacity a layer keeps outside the spotlight.
const DIMMED: f32 = 0.3;

/// The shader's `Quad`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Quad {
    /// Left, top, right and bottom, in clip space.
    bounds: [f32; 4],
    /// The layer's or the image's pixel at the top left of the target, and how many of its pixels one of the
    /// target's spans, across and down.
    source: [f32; 4],
    /// A sprite's placement; or a layer's tile size, band and reach.
    what: [u32; 4],
    opacity: f32,
}

impl Quad {
    pub(super) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Uint32x4, 3 => Float32],
    };
}

/// A quad, with the index of its layer if it is not a sprite.
pub(super) type Drawn = (Quad, Option<usize>);

/// `placements` has one for each of the scene's sprites.
pub(super) fn quads(
    scene: &Scene<'_>,
    legend: &Legend,
    placements: &[Placement],
    view: Vec2,
) -> Vec<Drawn> {
    let camera = scene.camera;
    let quad = |rect: Rect, source_size: Vec2, what, opacity| {
        let on_view = Rect::from_min_max(
            camera.view_from_map(rect.min).to_pos2(),
            camera.view_from_map(rect.max).to_pos2(),
        );
        let seen = on_view.intersect(Rect::from_min_size(Pos2::ZERO, view));
        let (min, max) = (
            seen.min.to_vec2() / view * 2.0,
            seen.max.to_vec2() / view * 2.0,
        );
        let scale = source_size / rect.size();
        let (corner, step) = ((camera.corner - rect.min) * scale, scale / camera.zoom);
        let bounds = [min.x - 1.0, 1.0 - min.y, max.x - 1.0, 1.0 - max.y];
        (seen.is_positive() && opacity > 0.0).then_some(Quad {
            bounds,
            source: [corner.x, corner.y, step.x, step.y],
            what,
            opacity,
        })
    };

    let tile_size = scene.content.tile_size(scene.map);
    let reach = legend.longest_side.div_ceil(tile_size);
    // Sorted by ZIndex, then with layers before sprites, then by a sprite's feet.
    let mut ordered = Vec::new();
    for index in scene.map.layer_order() {
        let layer = &scene.map.layers()[index];
        let rect =
            rect_from_area(scene.map.size().area(), tile_size).translate(offset(scene, layer));
        let bands = std::iter::once(layer.z_index()).chain(legend.z_indices.iter().copied());
        for (band, z_index) in (0..).zip(bands) {
            let drawn = quad(
                rect,
                rect.size(),
                [tile_size, band, reach, 0],
                opacity(scene, index),
            );
            ordered.extend(drawn.map(|quad| ((z_index, i32::MIN), (quad, Some(index)))));
        }
    }
    for (
        Sprite {
            image,
            rect,
            z_index,
            opacity,
        },
        placement,
    ) in scene.sprites.iter().zip(placements)
    {
        let size = vec2(image.size().width as f32, image.size().height as f32);
        ordered.extend(
            quad(*rect, size, *placement, *opacity)
                .map(|quad| ((*z_index, rect.bottom() as i32), (quad, None))),
        );
    }
    ordered.sort_by_key(|(order, _)| *order);
    ordered.into_iter().map(|(_, drawn)| drawn).collect()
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
    if properties.get(&layer::HIDDEN) {
        0.0
    } else {
        properties.get(&layer::OPACITY).to_f32() * lit
    }
}
