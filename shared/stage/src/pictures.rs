//! The files of `pictures/` as textures. They are kept in egui's context, so that the game and every preview of it
//! share one copy.

use std::collections::HashMap;

use dungeon_content::{FileData, Position, Surface, pictures};
use egui::{
    Color32, ColorImage, Context, Id, TextureFilter, TextureHandle, TextureId, TextureOptions,
    Vec2, vec2,
};

/// One that was not asked for during this many frames is dropped.
const FRAMES_KEPT: u64 = 240;

#[derive(Clone, Copy)]
pub struct PictureTexture {
    pub id: TextureId,
    /// In its own pixels.
    pub size: Vec2,
}

/// Found by the address of the file's bytes, which are held so that no others can take it.
#[derive(Clone, Default)]
struct Cache(HashMap<usize, Entry>);

#[derive(Clone)]
struct Entry {
    _file: FileData,
    /// `None` for a file that cannot be shown.
    texture: Option<(TextureHandle, Vec2)>,
    used: u64,
}

/// `None` if the file is damaged or too large.
pub fn picture_texture(context: &Context, file: &FileData) -> Option<PictureTexture> {
    let (id, now) = (Id::unique("pictures"), context.cumulative_frame_nr());
    let bytes = file.bytes().ok()?;
    // It is taken out, since loading a texture locks the context.
    let mut cache: Cache =
        context.data_mut(|data| std::mem::take(data.get_temp_mut_or_default(id)));
    let entry = cache
        .0
        .entry(bytes.as_ptr().addr())
        .or_insert_with(|| Entry {
            _file: file.clone(),
            texture: load(context, bytes),
            used: now,
        });
    entry.used = now;
    let found = entry
        .texture
        .as_ref()
        .map(|(texture, size)| PictureTexture {
            id: texture.id(),
            size: *size,
        });
    cache.0.retain(|_, entry| entry.used + FRAMES_KEPT >= now);
    context.data_mut(|data| data.insert_temp(id, cache));
    found
}

fn load(context: &Context, bytes: &[u8]) -> Option<(TextureHandle, Vec2)> {
    let image = pictures::decode(bytes).ok()?;
    let size = [image.size().width, image.size().height].map(|side| side as usize);
    // Some adapters take no texture as large as a picture may be.
    let step = (size[0].max(size[1])).div_ceil(context.input(|input| input.max_texture_side));
    let [width, height] = size.map(|side| side.div_ceil(step));
    let pixel = |index: usize| {
        let at = Position::new((index % width * step) as i32, (index / width * step) as i32);
        let [red, green, blue, alpha] = image.get(at).0;
        Color32::from_rgba_unmultiplied(red, green, blue, alpha)
    };
    let pixels = ColorImage::new([width, height], (0..width * height).map(pixel).collect());
    let options = TextureOptions {
        minification: TextureFilter::Linear,
        ..TextureOptions::NEAREST
    };
    Some((
        context.load_texture("picture", pixels, options),
        vec2(size[0] as f32, size[1] as f32),
    ))
}
