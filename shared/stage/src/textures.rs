//! A game's images as egui textures, for lists, galleries and the HUD.

use std::collections::HashMap;
use std::sync::Arc;

use dungeon_content::{Image, Surface};
use egui::emath::GuiRounding;
use egui::{
    Color32, ColorImage, Painter, Rect, TextureHandle, TextureId, TextureOptions, pos2, vec2,
};

/// Textures that were not asked for during this many frames are dropped.
const FRAMES_KEPT: u64 = 240;

/// Found by the address of the image, which is held so that no other can take it.
#[derive(Clone, Default)]
pub struct Textures {
    entries: HashMap<usize, Entry>,
    swept: u64,
}

#[derive(Clone)]
struct Entry {
    _image: Arc<Image>,
    texture: TextureHandle,
    used: u64,
}

impl Textures {
    pub fn get(&mut self, context: &egui::Context, image: &Arc<Image>) -> TextureId {
        let now = context.cumulative_frame_nr();
        if now > self.swept + FRAMES_KEPT {
            self.entries.retain(|_, entry| entry.used >= self.swept);
            self.swept = now;
        }
        let entry = self
            .entries
            .entry(Arc::as_ptr(image).addr())
            .or_insert_with(|| {
                let size = [image.size().width as usize, image.size().height as usize];
                let bytes: Vec<u8> = image.values().iter().flat_map(|color| color.0).collect();
                let texture = context.load_texture(
                    "image",
                    ColorImage::from_rgba_unmultiplied(size, &bytes),
                    TextureOptions::NEAREST,
                );
                Entry {
                    _image: image.clone(),
                    texture,
                    used: now,
                }
            });
        entry.used = now;
        entry.texture.id()
    }
}

/// Paints an image in the middle of `room`, at the largest whole scale that fits, and gives where it went.
pub fn paint_image(
    painter: &Painter,
    textures: &mut Textures,
    image: &Arc<Image>,
    room: Rect,
) -> Rect {
    let pixels_per_point = painter.pixels_per_point();
    let size = vec2(image.size().width as f32, image.size().height as f32);
    let fit = (room.size() * pixels_per_point / size).min_elem();
    let size = size * if fit >= 1.0 { fit.floor() } else { fit } / pixels_per_point;
    let rect = Rect::from_min_size(
        (room.center() - size / 2.0).round_to_pixels(pixels_per_point),
        size,
    );
    painter.image(
        textures.get(painter.ctx(), image),
        rect,
        Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
        Color32::WHITE,
    );
    rect
}
