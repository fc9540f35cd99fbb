//! Pictures drawn with no window.

use dungeon_content::{Content, limits};
use dungeon_sim::Game;
use egui::{Pos2, Rect, vec2};
use half::f16;

use crate::render::{Camera, PlacedActor, Renderer, Scene};
use crate::{Gpu, GpuError, Stage};

/// A whole map is drawn in squares of this side, since it can be larger than any texture.
const PIECE_SIDE: u32 = 2048;
const SCREENSHOT_SIZE: [u32; 2] = [1280, 720];

/// Rows of red, green, blue and alpha, not premultiplied.
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub bytes: Vec<u8>,
}

/// The whole map with first frames, on transparency.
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
    let [width, height] = [map.size().width, map.size().height]
        .map(|cells| u64::from(cells * tile_size) * u64::from(scale));
    if width.saturating_mul(height) > limits::PICTURE_PIXELS {
        return Err(GpuError::TooLarge { width, height });
    }
    let (width, height) = (width as u32, height as u32);

    let actors = if with_actors {
        PlacedActor::all_on(content, name)
    } else {
        Vec::new()
    };
    let mut scene = Scene::new(content, name, map, Camera::default());
    scene.sprites = actors
        .iter()
        .filter(|actor| !actor.is_hidden)
        .filter_map(|actor| actor.sprite(content, tile_size, 0))
        .collect();

    // Eight bits of premultiplied colour would not give a translucent pixel back as it was drawn.
    let mut renderer = Renderer::new(
        &gpu.state.device,
        &gpu.state.queue,
        wgpu::TextureFormat::Rgba16Float,
    );
    let piece = [width.min(PIECE_SIDE), height.min(PIECE_SIDE)];
    let mut target = renderer.target(piece);
    let mut bytes = vec![0; width as usize * height as usize * 4];
    for top in (0..height).step_by(piece[1].max(1) as usize) {
        for left in (0..width).step_by(piece[0].max(1) as usize) {
            let corner = Pos2::new(left as f32, top as f32) / scale as f32;
            scene.camera = Camera {
                corner,
                zoom: scale as f32,
            };
            renderer.draw(&mut target, &scene);
            read_rows(gpu, target.view.texture(), |row, texels| {
                let Some(line) = bytes
                    .chunks_exact_mut(width as usize * 4)
                    .nth(top as usize + row)
                else {
                    return;
                };
                for (pixel, texel) in line
                    .chunks_exact_mut(4)
                    .skip(left as usize)
                    .zip(texels.chunks_exact(8))
                {
                    pixel.copy_from_slice(&unpremultiplied(texel));
                }
            })?;
        }
    }
    Ok(Picture {
        width,
        height,
        bytes,
    })
}

fn unpremultiplied(texel: &[u8]) -> [u8; 4] {
    let channel =
        |index: usize| f16::from_le_bytes([texel[2 * index], texel[2 * index + 1]]).to_f32();
    let alpha = channel(3);
    if alpha <= 0.0 {
        return [0; 4];
    }
    [
        channel(0) / alpha,
        channel(1) / alpha,
        channel(2) / alpha,
        alpha,
    ]
    .map(|value| (value * 255.0 + 0.5) as u8)
}

/// What a player would see of `game`, HUD included.
pub fn screenshot(gpu: &mut Gpu, game: &Game) -> Result<Picture, GpuError> {
    let [width, height] = SCREENSHOT_SIZE;
    let context = egui::Context::default();
    crate::install_fonts(&context);
    let mut stage = Stage::still(game.clone());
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
    let texture = crate::render::target_texture(device, *target_format, SCREENSHOT_SIZE);
    {
        let mut renderer = renderer.write();
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas
                .iter()
                .for_each(|delta| renderer.update_texture(device, queue, id, delta));
        }
        output.textures_delta.clear();
        let shapes = context.tessellate(std::mem::take(&mut output.shapes), 1.0);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: SCREENSHOT_SIZE,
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
    read_rows(gpu, &texture, |_, row| bytes.extend_from_slice(row))?;
    if *target_format == wgpu::TextureFormat::Bgra8Unorm {
        bytes.chunks_exact_mut(4).for_each(|pixel| pixel.swap(0, 2));
    }
    Ok(Picture {
        width,
        height,
        bytes,
    })
}

/// Waits for the device, and gives each row of the texture to `visit`.
fn read_rows(
    gpu: &Gpu,
    texture: &wgpu::Texture,
    mut visit: impl FnMut(usize, &[u8]),
) -> Result<(), GpuError> {
    let failed = |error: &dyn std::fmt::Display| GpuError::Failed(error.to_string());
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
    gpu.state.queue.submit([encoder.finish()]);
    // If the mapping fails, so does `get_mapped_range`.
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    gpu.state
        .device
        .poll(wgpu::PollType::wait_indefinitely())
        .map_err(|error| failed(&error))?;
    let mapped = buffer
        .get_mapped_range(..)
        .map_err(|error| failed(&error))?;
    mapped
        .chunks_exact(stride as usize)
        .enumerate()
        .for_each(|(row, bytes)| visit(row, &bytes[..row_bytes as usize]));
    Ok(())
}
