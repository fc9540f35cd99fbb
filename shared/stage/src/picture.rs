//! Pictures drawn with no window.

use dungeon_content::property::layer;
use dungeon_content::{Content, Decimal, Map, Resolver, limits};
use dungeon_sim::Game;
use egui::{Pos2, Rect, vec2};
use half::f16;

use crate::render::{Camera, PlacedActor, Renderer, Scene};
use crate::{Gpu, GpuError, Stage};

/// A whole map is drawn in squares of this side, since it can be larger than any texture.
const PIECE_SIDE: u32 = 1024;
#[doc(hidden)]
pub const SCREENSHOT_SIZE: [u32; 2] = [1280, 720];

/// Rows of red, green, blue and alpha, not premultiplied.
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub bytes: Vec<u8>,
}

/// The whole map with first frames, on transparency. The picture grows to hold layers that have an Offset.
pub fn render_map(
    gpu: &Gpu,
    content: &Content,
    map_name: &str,
    scale: u32,
    with_actors: bool,
) -> Result<Picture, GpuError> {
    let (name, map) = content
        .maps()
        .entry(map_name)
        .ok_or_else(|| GpuError::NoSuchMap(map_name.to_owned()))?;
    let tile_size = content.tile_size(map);
    let reach = |axis: usize, sign: f32| {
        map.layers()
            .iter()
            .map(|layer| (sign * layer.properties.get(&layer::OFFSET)[axis].to_f32()).ceil() as u64)
            .max()
            .unwrap_or(0)
    };
    let [width, height] = [(0, map.size().width), (1, map.size().height)].map(|(axis, cells)| {
        (u64::from(cells * tile_size) + reach(axis, -1.0) + reach(axis, 1.0))
            .saturating_mul(scale.into())
    });
    let margin = vec2(reach(0, -1.0) as f32, reach(1, -1.0) as f32);
    if width.saturating_mul(height) > limits::PICTURE_PIXELS {
        return Err(GpuError::TooLarge { width, height });
    }
    let width = width as u32;
    let height = height as u32;

    let actors = if with_actors {
        PlacedActor::all_on(content, name)
    } else {
        Vec::new()
    };
    let mut scene = Scene::new(content, name, map, Camera::default());
    scene.sprites = actors
        .iter()
        .filter(|actor| !actor.is_hidden)
        .filter_map(|actor| actor.sprite(tile_size, 0))
        .collect();

    // Eight bits of premultiplied colour would not give a translucent pixel back as it was drawn.
    let format = match gpu
        .state
        .device
        .features()
        .contains(wgpu::Features::FLOAT32_BLENDABLE)
    {
        _ if !has_translucency(&scene, content, map) => wgpu::TextureFormat::Rgba8Unorm,
        true => wgpu::TextureFormat::Rgba32Float,
        false => wgpu::TextureFormat::Rgba16Float,
    };
    let mut renderer = Renderer::new(&gpu.state.device, &gpu.state.queue, format);
    let piece = [width.min(PIECE_SIDE), height.min(PIECE_SIDE)];
    let mut target = renderer.target(piece);
    let mut bytes = vec![0; width as usize * height as usize * 4];
    let mut finish = |(piece, [left, top]): (Readback, [u32; 2])| {
        let mut lines = bytes
            .chunks_exact_mut(width.max(1) as usize * 4)
            .skip(top as usize);
        piece.read_rows(gpu, |texels| {
            if let Some(line) = lines.next() {
                convert(format, texels, &mut line[left as usize * 4..]);
            }
        })
    };
    let mut pending = None;
    for top in (0..height).step_by(piece[1].max(1) as usize) {
        for left in (0..width).step_by(piece[0].max(1) as usize) {
            let corner = Pos2::new(left as f32, top as f32) / scale as f32 - margin;
            scene.camera = Camera {
                corner,
                zoom: scale as f32,
            };
            renderer.draw(&mut target, &scene);
            let started = (Readback::start(gpu, target.view.texture()), [left, top]);
            // The adapter draws each piece while the one before is copied out.
            pending.replace(started).map_or(Ok(()), &mut finish)?;
        }
    }
    pending.map_or(Ok(()), finish)?;
    Ok(Picture {
        width,
        height,
        bytes,
    })
}

fn has_translucency(scene: &Scene<'_>, content: &Content, map: &Map) -> bool {
    let resolver = Resolver::new(content);
    let tiles = map
        .legend()
        .iter()
        .filter_map(|tile| content.image(resolver.tile(tile).frames.frame(0)?));
    let mut pixels = tiles
        .chain(scene.sprites.iter().map(|sprite| sprite.image))
        .flat_map(|image| image.values());
    map.layers()
        .iter()
        .any(|layer| layer.properties.get(&layer::OPACITY) != Decimal::ONE)
        || pixels.any(|color| !matches!(color.0[3], 0 | 255))
}

/// As many of `texels` as `pixels` has room for.
fn convert(format: wgpu::TextureFormat, texels: &[u8], pixels: &mut [u8]) {
    let unpremultiplied = |[red, green, blue, alpha]: [f32; 4]| match alpha > 0.0 {
        true => [red / alpha, green / alpha, blue / alpha, alpha]
            .map(|value| (value * 255.0 + 0.5) as u8),
        false => [0; 4],
    };
    let pixels = pixels.as_chunks_mut::<4>().0.iter_mut();
    match format {
        wgpu::TextureFormat::Rgba8Unorm => {
            for (pixel, texel) in pixels.zip(texels.as_chunks().0) {
                *pixel = *texel;
            }
        }
        wgpu::TextureFormat::Rgba32Float => {
            for (pixel, texel) in pixels.zip(texels.chunks_exact(16)) {
                *pixel = unpremultiplied(bytemuck::pod_read_unaligned(texel));
            }
        }
        _ => {
            for (pixel, texel) in pixels.zip(texels.chunks_exact(8)) {
                *pixel = unpremultiplied(
                    bytemuck::pod_read_unaligned::<[u16; 4]>(texel)
                        .map(|bits| f16::from_bits(bits).to_f32()),
                );
            }
        }
    }
}

/// What a player would see of `game`, HUD included.
pub fn screenshot(gpu: &mut Gpu, game: &Game) -> Result<Picture, GpuError> {
    screenshot_of(gpu, Stage::still(game.clone()), SCREENSHOT_SIZE)
}

/// One frame of a stage, in a view of that many pixels.
#[doc(hidden)]
pub fn screenshot_of(gpu: &mut Gpu, mut stage: Stage, size: [u32; 2]) -> Result<Picture, GpuError> {
    let [width, height] = size;
    let context = egui::Context::default();
    stage.forget_textures();
    crate::install_fonts(&context);
    crate::use_fonts_of(&context, stage.game().content());
    let screen_rect = Some(Rect::from_min_size(
        Pos2::ZERO,
        vec2(width as f32, height as f32),
    ));
    let mut output = context.run_ui(
        egui::RawInput {
            screen_rect,
            ..Default::default()
        },
        |ui| _ = stage.ui(ui, gpu),
    );

    let egui_wgpu::RenderState {
        device,
        queue,
        renderer,
        target_format,
        ..
    } = &gpu.state;
    let texture = crate::render::target_texture(device, *target_format, size);
    {
        let mut renderer = renderer.write();
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in &deltas {
                renderer.update_texture(device, queue, id, delta);
            }
        }
        output.textures_delta.clear();
        let shapes = context.tessellate(std::mem::take(&mut output.shapes), 1.0);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: size,
            pixels_per_point: 1.0,
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        renderer.update_buffers(device, queue, &mut encoder, &shapes, &screen);
        renderer.render(
            &mut crate::render::clearing_pass(
                &mut encoder,
                &texture.create_view(&Default::default()),
            ),
            &shapes,
            &screen,
        );
        queue.submit([encoder.finish()]);
    }
    let mut bytes = Vec::new();
    Readback::start(gpu, &texture).read_rows(gpu, |row| bytes.extend_from_slice(row))?;
    if *target_format == wgpu::TextureFormat::Bgra8Unorm {
        for pixel in bytes.chunks_exact_mut(4) {
            pixel.swap(0, 2);
        }
    }
    Ok(Picture {
        width,
        height,
        bytes,
    })
}

/// A texture on its way from the adapter.
struct Readback {
    buffer: wgpu::Buffer,
    submission: wgpu::SubmissionIndex,
    row_bytes: u32,
    stride: u32,
}

impl Readback {
    fn start(gpu: &Gpu, texture: &wgpu::Texture) -> Self {
        let row_bytes = texture.width() * texture.format().block_copy_size(None).unwrap_or(4);
        let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.state.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("picture"),
            size: u64::from(stride) * u64::from(texture.height()),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let mut encoder = gpu.state.device.create_command_encoder(&Default::default());
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(stride),
            rows_per_image: None,
        };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo {
                buffer: &buffer,
                layout,
            },
            texture.size(),
        );

        let submission = gpu.state.queue.submit([encoder.finish()]);
        // If the mapping fails, so does `get_mapped_range`.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        Self {
            buffer,
            submission,
            row_bytes,
            stride,
        }
    }

    fn read_rows(self, gpu: &Gpu, mut visit: impl FnMut(&[u8])) -> Result<(), GpuError> {
        let failed = |error: &dyn std::fmt::Display| GpuError::Failed(error.to_string());
        let copied = wgpu::PollType::Wait {
            submission_index: Some(self.submission),
            timeout: None,
        };
        gpu.state
            .device
            .poll(copied)
            .map_err(|error| failed(&error))?;
        let mapped = self
            .buffer
            .get_mapped_range(..)
            .map_err(|error| failed(&error))?;
        for bytes in mapped.chunks_exact(self.stride as usize) {
            visit(&bytes[..self.row_bytes as usize]);
        }
        Ok(())
    }
}
