//! Aseprite files: visible layers are flattened, and each tag becomes an animation. `file` reads the chunks, `flatten`
//! draws a frame, and `blend` mixes two pixels.

mod blend;
mod file;
mod flatten;

use std::path::Path;

use aseprite_loader::binary::chunks::layer::LayerType;
use aseprite_loader::binary::chunks::tags::AnimationDirection;

use super::ImportResult;
use super::importer::Importer;
use super::pictures::require_image_size;
use crate::{Image, Name, Position, Size, Surface};
use file::Sprite;

const DAMAGED: &str = "the Aseprite file is damaged or cut off";

pub(super) fn is_aseprite(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&[0xE0, 0xA5])
}

/// The frames in rows, on a sheet of this size. A sheet with no room for a second frame is the first alone.
pub(super) fn sheet(importer: &mut Importer<'_>, bytes: &[u8], size: Size) -> ImportResult<Image> {
    let sprite = Sprite::read(bytes)?;
    let first = flatten::frame(importer, &sprite, 0)?;
    let Size { width, height } = sprite.size;
    let count = Size::new(size.width / width, size.height / height);
    if count.count() < 2 || sprite.frames.len() < 2 {
        return Ok(first);
    }
    importer.allow_picture(size)?;
    let mut sheet = Image::filled(size, Default::default());
    for (index, place) in (0..sprite.frames.len()).zip(count.area().positions()) {
        let frame = flatten::frame(importer, &sprite, index)?;
        let corner = Position::new(place.x * width as i32, place.y * height as i32);
        for at in frame.size().area().positions() {
            sheet.set(corner + at, frame.get(at));
        }
    }
    Ok(sheet)
}

pub(super) fn import(importer: &mut Importer<'_>, path: &Path, name: &Name) -> ImportResult<()> {
    let bytes = importer.bytes(path)?;
    let sprite = Sprite::read(&bytes)?;
    require_image_size(sprite.size)?;
    let frames = (0..sprite.frames.len())
        .map(|index| flatten::frame(importer, &sprite, index))
        .collect::<ImportResult<Vec<_>>>()?;
    let hidden: Vec<_> = sprite
        .layers
        .iter()
        .filter(|layer| !layer.is_seen && layer.chunk.layer_type != LayerType::Group)
        .map(|layer| layer.chunk.name)
        .take(10)
        .collect();
    if !hidden.is_empty() {
        importer.warn(format!(
            "The hidden layers of {name} are left out: {}",
            hidden.join(", ")
        ));
    }
    if sprite.has_slices {
        importer.warn(format!("The slices of {name} are left out"));
    }

    let untagged = (0..frames.len()).filter(|index| {
        sprite
            .tags
            .iter()
            .all(|tag| !tag.frames.contains(&(*index as u16)))
    });
    let mut animations = vec![(name.to_string(), untagged.collect::<Vec<_>>())];
    for tag in &sprite.tags {
        let mut order: Vec<_> = tag
            .frames
            .clone()
            .map(usize::from)
            .take_while(|index| *index < frames.len())
            .collect();
        if matches!(
            tag.animation_direction,
            AnimationDirection::Reverse | AnimationDirection::PingPongReverse
        ) {
            order.reverse();
        }
        if matches!(
            tag.animation_direction,
            AnimationDirection::PingPong | AnimationDirection::PingPongReverse
        ) {
            order.extend(order.clone().into_iter().skip(1).rev().skip(1));
        }
        importer.count_pixels(order.len() as u64 * sprite.size.count().max(256))?;
        animations.push((format!("{name} {}", tag.name), order));
    }
    for (name, order) in animations
        .into_iter()
        .filter(|(_, order)| !order.is_empty())
    {
        let timed: Vec<_> = order
            .iter()
            .map(|index| {
                (
                    frames[*index].clone(),
                    sprite.frames[*index].duration.into(),
                )
            })
            .collect();
        let frames = importer.evenly_timed(&name, timed)?;
        importer.named_frames(&name, &frames)?;
    }
    Ok(())
}
