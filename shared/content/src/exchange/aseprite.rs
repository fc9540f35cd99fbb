//! Aseprite files: visible layers are flattened, and each tag becomes an animation.

use std::path::Path;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::cel::CelContent;
use aseprite_loader::binary::chunks::layer::LayerType;
use aseprite_loader::binary::chunks::tags::AnimationDirection;
use aseprite_loader::binary::raw_file::parse_raw_file;
use aseprite_loader::loader::{AsepriteFile, LayerSelection};

use super::ImportResult;
use super::importer::Importer;
use super::pictures::{from_rgba, multiply_channel, require_image_size};
use crate::{Image, Name, Size, limits};

/// The most frames times layers that a sprite may have. The loader sets room aside for each, filled or not.
const MOST_CELS: usize = 1 << 20;
const REFERENCE_LAYER: u16 = 64;
const DAMAGED: &str = "the Aseprite file is damaged or cut off";

pub(super) fn is_aseprite(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&[0xE0, 0xA5])
}

/// The loader trusts its input, so whatever it would stumble over is refused first.
fn load(bytes: &[u8]) -> ImportResult<AsepriteFile<'_>> {
    if !is_aseprite(bytes) {
        return Err("this is not an Aseprite file".into());
    }
    let raw = parse_raw_file(bytes).map_err(|_| DAMAGED)?;
    let chunks = || raw.frames.iter().flat_map(|frame| &frame.chunks);
    let layers: Vec<_> = chunks()
        .filter_map(|chunk| {
            if let Chunk::Layer(layer) = chunk {
                Some(layer)
            } else {
                None
            }
        })
        .collect();
    if let Some(layer) = layers
        .iter()
        .find(|layer| !matches!(layer.layer_type, LayerType::Normal | LayerType::Group))
    {
        return Err(format!(
            "{} is a tilemap layer; convert it to a plain layer in Aseprite",
            crate::file::quoted(layer.name)
        )
        .into());
    } else if raw.frames.len() * layers.len() > MOST_CELS || raw.frames.len() > limits::IMAGES {
        return Err(format!(
            "a sprite has {} frames, and {MOST_CELS} frames times layers, at most",
            limits::IMAGES
        )
        .into());
    }
    let pixel_bytes = raw.header.color_depth.pixel_size().ok_or(DAMAGED)?;
    let is_sound = |cel: &aseprite_loader::binary::chunks::cel::CelChunk<'_>| match &cel.content {
        _ if usize::from(cel.layer_index) >= layers.len() => false,
        CelContent::Image(image) => {
            image.compressed
                || image.data.len()
                    == usize::from(image.width) * usize::from(image.height) * pixel_bytes
        }
        _ => true,
    };
    let has_unknown_blend = layers
        .iter()
        .any(|layer| matches!(layer.blend_mode, BlendMode::Unknown(_)));
    if has_unknown_blend
        || raw.frames.is_empty()
        || raw.frames.len() < raw.header.frames.into()
        || !raw
            .frames
            .iter()
            .flat_map(|frame| frame.cels())
            .all(is_sound)
    {
        return Err(DAMAGED.into());
    }
    let mut file = AsepriteFile::load(bytes).map_err(|_| DAMAGED)?;
    // A group passes its visibility and its opacity on. A layer to trace over is no part of the picture.
    let mut groups = Vec::<(bool, u8)>::new();
    let groups_have_opacity = file.file.header.flags & 2 != 0;
    for (layer, chunk) in file.layers.iter_mut().zip(&mut file.file.layers) {
        groups.truncate(chunk.child_level.into());
        let (is_seen, opacity) = groups.last().copied().unwrap_or((true, 255));
        layer.visible &= is_seen && chunk.flags.bits() & REFERENCE_LAYER == 0;
        chunk.opacity = multiply_channel(
            if layer.layer_type == LayerType::Group && !groups_have_opacity {
                255
            } else {
                chunk.opacity
            },
            opacity,
        );
        groups.push((layer.visible, chunk.opacity));
    }
    Ok(file)
}

fn size_of(file: &AsepriteFile<'_>) -> Size {
    Size::new(file.size().0.into(), file.size().1.into())
}

fn flatten(
    importer: &mut Importer<'_>,
    file: &mut AsepriteFile<'_>,
    index: usize,
) -> ImportResult<Image> {
    importer.allow_picture(size_of(file))?;
    let chunks = &file.file.frames[index].cels;
    for cel in &file.frames[index].cels {
        let count = u64::from(cel.size.0) * u64::from(cel.size.1);
        importer.count_pixels(count)?;
        file.load_image(cel.image_index, &mut vec![0; count as usize * 4])
            .map_err(|_| DAMAGED)?;
        // The loader knows only a layer's opacity and place, and a cel has its own.
        let own = chunks[cel.layer_index]
            .as_ref()
            .map_or(255, |chunk| chunk.opacity);
        file.layers[cel.layer_index].opacity =
            multiply_channel(file.file.layers[cel.layer_index].opacity, own);
    }
    let z_index_of = |layer: usize| {
        chunks[layer]
            .as_ref()
            .map_or(0, |chunk| i64::from(chunk.z_index))
    };
    file.frames[index].cels.sort_by_key(|cel| {
        (
            cel.layer_index as i64 + z_index_of(cel.layer_index),
            z_index_of(cel.layer_index),
        )
    });
    let mut bytes = vec![0; size_of(file).count() as usize * 4];
    file.render_frame(index, &mut bytes, &LayerSelection::Visible)
        .map_err(|_| DAMAGED)?;
    Ok(from_rgba(size_of(file), &bytes))
}

pub(super) fn first_frame(importer: &mut Importer<'_>, bytes: &[u8]) -> ImportResult<Image> {
    flatten(importer, &mut load(bytes)?, 0)
}

pub(super) fn import(importer: &mut Importer<'_>, path: &Path, name: &Name) -> ImportResult<()> {
    let bytes = importer.bytes(path)?;
    let mut file = load(&bytes)?;
    require_image_size(size_of(&file))?;
    let frames = (0..file.frames.len())
        .map(|index| flatten(importer, &mut file, index))
        .collect::<ImportResult<Vec<_>>>()?;
    let hidden: Vec<_> = file
        .layers
        .iter()
        .filter(|layer| !layer.visible && layer.layer_type == LayerType::Normal)
        .map(|layer| layer.name.as_str())
        .take(10)
        .collect();
    if !hidden.is_empty() {
        importer.warn(format!(
            "The hidden layers of {name} are left out: {}",
            hidden.join(", ")
        ));
    }
    if !file.slices().is_empty() {
        importer.warn(format!("The slices of {name} are left out"));
    }

    let untagged = (0..frames.len()).filter(|index| {
        file.tags
            .iter()
            .all(|tag| !tag.range.contains(&(*index as u16)))
    });
    let mut animations = vec![(name.to_string(), untagged.collect::<Vec<_>>())];
    for tag in &file.tags {
        let mut order: Vec<_> = tag
            .range
            .clone()
            .map(usize::from)
            .take_while(|index| *index < frames.len())
            .collect();
        if matches!(
            tag.direction,
            AnimationDirection::Reverse | AnimationDirection::PingPongReverse
        ) {
            order.reverse();
        }
        if matches!(
            tag.direction,
            AnimationDirection::PingPong | AnimationDirection::PingPongReverse
        ) {
            order.extend(order.clone().into_iter().skip(1).rev().skip(1));
        }
        importer.count_pixels(order.len() as u64 * size_of(&file).count().max(256))?;
        animations.push((format!("{name} {}", tag.name), order));
    }
    for (name, order) in animations
        .into_iter()
        .filter(|(_, order)| !order.is_empty())
    {
        let timed: Vec<_> = order
            .iter()
            .map(|index| (frames[*index].clone(), file.frames[*index].duration.into()))
            .collect();
        let frames = importer.evenly_timed(&name, timed)?;
        importer.named_frames(&name, &frames)?;
    }
    Ok(())
}

impl Importer<'_> {
    /// Turns frames with their milliseconds into frames that all last as long, by repeating the long ones.
    pub(super) fn evenly_timed(
        &mut self,
        name: &str,
        frames: Vec<(Image, u32)>,
    ) -> ImportResult<Vec<Image>> {
        const MOST_REPEATS: u32 = 8;
        let rate = self
            .content()
            .conditions()
            .count(&crate::conditions::animation::IDLE_RATE);
        let shortest = frames
            .iter()
            .map(|(_, milliseconds)| *milliseconds)
            .min()
            .unwrap_or(1)
            .max(1);
        if frames.len() > 1 && shortest != 1000 / rate.max(1) {
            self.warn(format!(
                "Animations play at the game's rate, {rate} frames a second, not at their own"
            ));
        }
        let repeats = |milliseconds: u32| {
            (milliseconds.saturating_add(shortest / 2) / shortest).clamp(1, MOST_REPEATS)
        };
        if frames
            .iter()
            .any(|(_, milliseconds)| *milliseconds != shortest)
        {
            self.warn(format!(
                "The frames of {name} last unequally, so the long ones are repeated"
            ));
        }
        self.count_pixels(
            frames
                .iter()
                .map(|(frame, milliseconds)| {
                    crate::Surface::size(frame).count() * u64::from(repeats(*milliseconds) - 1)
                })
                .sum(),
        )?;
        Ok(frames
            .into_iter()
            .flat_map(|(frame, milliseconds)| {
                std::iter::repeat_n(frame, repeats(milliseconds) as usize)
            })
            .collect())
    }
}
