//! One frame of a sprite, as Aseprite shows it.

use std::io::Read;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerType};
use aseprite_loader::binary::color_depth::ColorDepth;

use super::DAMAGED;
use super::blend::blend;
use super::file::{Frame, Sprite};
use crate::exchange::ImportResult;
use crate::exchange::cutting::flipped;
use crate::exchange::importer::Importer;
use crate::exchange::pictures::{from_rgba, multiply_channel};
use crate::{Color, Flips, Image, Position, Size, Surface};

/// The flags of a file's header that say that layers have an opacity, and that a group is drawn apart and then blended.
const LAYERS_HAVE_OPACITY: u32 = 1;
const GROUPS_ARE_BLENDED: u32 = 2;
const BACKGROUND_LAYER: u16 = 8;

struct Painter<'a, 'b> {
    importer: &'a mut Importer<'b>,
    sprite: &'a Sprite<'a>,
    frame: &'a Frame<'a>,
    /// The layers that are drawn together: first the sprite's own, and then those of each group.
    members: Vec<Vec<usize>>,
}

fn is_background(layer: &LayerChunk<'_>) -> bool {
    layer.flags.bits() & BACKGROUND_LAYER != 0
}

fn inflated(data: &[u8], length: u64) -> ImportResult<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = flate2::bufread::ZlibDecoder::new(data)
        .take(length)
        .read_to_end(&mut bytes);
    if read.is_ok_and(|count| count as u64 == length) {
        Ok(bytes)
    } else {
        Err(DAMAGED.into())
    }
}

pub(super) fn frame(
    importer: &mut Importer<'_>,
    sprite: &Sprite<'_>,
    index: usize,
) -> ImportResult<Image> {
    let frame = &sprite.frames[index];
    let mut members = vec![Vec::new(); sprite.layers.len() + 1];
    let blends_groups = sprite.header.flags & GROUPS_ARE_BLENDED != 0;
    for (index, layer) in sprite.layers.iter().enumerate() {
        let group = layer.group.filter(|_| blends_groups);
        members[group.map_or(0, |group| group + 1)].push(index);
    }
    let mut painter = Painter {
        importer,
        sprite,
        frame,
        members,
    };
    let picture = painter.draw_members(0)?;
    Ok(from_rgba(sprite.size, &picture.to_rgba()))
}

impl Painter<'_, '_> {
    fn draw_members(&mut self, list: usize) -> ImportResult<Image> {
        let (sprite, frame) = (self.sprite, self.frame);
        self.importer.allow_picture(sprite.size)?;
        let has_background = |index: &usize| {
            sprite.layers[*index].is_seen && is_background(&sprite.layers[*index].chunk)
        };
        let backdrop = if sprite.header.color_depth == ColorDepth::Indexed
            && self.members[list].iter().any(has_background)
        {
            frame.palette[usize::from(sprite.header.transparent_index)]
        } else {
            Color::TRANSPARENT
        };
        let mut canvas = Image::filled(sprite.size, backdrop);

        let z_index = |layer: usize| {
            frame
                .cels
                .get(&layer)
                .map_or(0, |cel| i64::from(cel.z_index))
        };
        let mut order: Vec<_> = (0..).zip(self.members[list].clone()).collect();
        order.sort_by_key(|(rank, layer)| (rank + z_index(*layer), z_index(*layer)));
        for (_, index) in order
            .into_iter()
            .filter(|(_, index)| sprite.layers[*index].is_seen)
        {
            let layer = &sprite.layers[index].chunk;
            if layer.layer_type == LayerType::Group && !self.members[index + 1].is_empty() {
                let picture = self.draw_members(index + 1)?;
                self.draw(&mut canvas, &picture, Position::ZERO, layer, 255);
            } else if let Some(cel) = frame.cels.get(&index) {
                self.draw_cel(&mut canvas, layer, cel)?;
            }
        }
        Ok(canvas)
    }

    fn draw_cel(
        &mut self,
        canvas: &mut Image,
        layer: &LayerChunk<'_>,
        cel: &CelChunk<'_>,
    ) -> ImportResult<()> {
        let corner = Position::new(cel.x.into(), cel.y.into());
        let content = match &cel.content {
            CelContent::LinkedCel { frame_position } => {
                let frame = self.sprite.frames.get(usize::from(*frame_position));
                let linked = frame.and_then(|frame| frame.cels.get(&cel.layer_index.into()));
                &linked.ok_or(DAMAGED)?.content
            }
            content => content,
        };
        let picture = match content {
            CelContent::Image(image) => {
                let size = Size::new(image.width.into(), image.height.into());
                self.pixels(layer, size, image.data, image.compressed)?
            }
            CelContent::CompressedTilemap { .. } => self.tilemap(layer, content)?,
            CelContent::LinkedCel { .. } | CelContent::Unknown { .. } => return Err(DAMAGED.into()),
        };
        self.draw(canvas, &picture, corner, layer, cel.opacity);
        Ok(())
    }

    fn draw(
        &self,
        canvas: &mut Image,
        picture: &Image,
        corner: Position,
        layer: &LayerChunk<'_>,
        opacity: u8,
    ) {
        let header = &self.sprite.header;
        let (mode, layer_opacity) = match layer.blend_mode {
            _ if is_background(layer) => (BlendMode::Normal, 255),
            BlendMode::Hue | BlendMode::Saturation | BlendMode::Color | BlendMode::Luminosity
                if header.color_depth == ColorDepth::Grayscale =>
            {
                (BlendMode::Normal, layer.opacity)
            }
            mode => (mode, layer.opacity),
        };
        let opacity = if header.flags & LAYERS_HAVE_OPACITY == 0 {
            opacity
        } else {
            multiply_channel(opacity, layer_opacity)
        };
        for at in picture.size().area().positions() {
            let color = picture.get(at);
            if color != Color::TRANSPARENT {
                canvas.set(
                    corner + at,
                    blend(mode, canvas.get(corner + at), color, opacity),
                );
            }
        }
    }

    fn pixels(
        &mut self,
        layer: &LayerChunk<'_>,
        size: Size,
        data: &[u8],
        is_compressed: bool,
    ) -> ImportResult<Image> {
        self.importer.count_pixels(size.count())?;
        let header = &self.sprite.header;
        let depth = header.color_depth.pixel_size().ok_or(DAMAGED)?;
        let length = size.count() * depth as u64;
        let bytes = if is_compressed {
            inflated(data, length)?
        } else {
            data.get(..length as usize).ok_or(DAMAGED)?.to_vec()
        };
        let mut pixels = bytes.chunks(depth);
        Ok(Image::from_fn(size, |_| match pixels.next() {
            Some(&[red, green, blue, alpha]) => Color([red, green, blue, alpha]),
            Some(&[grey, alpha]) => Color([grey, grey, grey, alpha]),
            Some(&[index]) if index != header.transparent_index || is_background(layer) => {
                self.frame.palette[usize::from(index)]
            }
            _ => Color::TRANSPARENT,
        }))
    }

    fn tilemap(&mut self, layer: &LayerChunk<'_>, content: &CelContent<'_>) -> ImportResult<Image> {
        // The crate has the names of the two flips the wrong way round.
        let &CelContent::CompressedTilemap {
            width,
            height,
            bits_per_tile: 32,
            bitmask_tile_id: number_mask,
            bitmask_y_flip: horizontal_mask,
            bitmask_x_flip: vertical_mask,
            bitmask_diagonal_flip: diagonal_mask,
            data,
        } = content
        else {
            return Err(DAMAGED.into());
        };
        let tileset = layer
            .tileset_index
            .and_then(|index| self.sprite.tilesets.get(&index))
            .ok_or(DAMAGED)?;
        let Some(tiles) = &tileset.tiles else {
            self.importer.warn(format!(
                "The tiles of the layer {} are in another file, and are left out",
                layer.name
            ));
            return Ok(Image::default());
        };
        let tile = Size::new(tileset.width.into(), tileset.height.into());
        let strip_height = tile
            .height
            .checked_mul(tileset.number_of_tiles)
            .filter(|_| tile.count() > 0)
            .ok_or(DAMAGED)?;
        let strip = self.pixels(layer, Size::new(tile.width, strip_height), tiles.data, true)?;

        let count = Size::new(width.into(), height.into());
        let size = Size::new(count.width * tile.width, count.height * tile.height);
        self.importer.count_pixels(size.count())?;
        let mut picture = Image::filled(size, Color::TRANSPARENT);
        let cells = inflated(data, count.count() * 4)?;
        for (place, cell) in count.area().positions().zip(cells.as_chunks().0) {
            let cell = u32::from_le_bytes(*cell);
            if cell & number_mask >= tileset.number_of_tiles {
                continue;
            }
            let top = Position::new(0, ((cell & number_mask) * tile.height) as i32);
            let flips = Flips {
                horizontal: cell & horizontal_mask != 0,
                vertical: cell & vertical_mask != 0,
                diagonal: cell & diagonal_mask != 0,
            };
            let own = flipped(&Image::cut_from(&strip, crate::Area::new(top, tile)), flips);
            let corner = Position::new(place.x * tile.width as i32, place.y * tile.height as i32);
            for at in tile.area().positions() {
                picture.set(corner + at, own.get(at));
            }
        }
        Ok(picture)
    }
}
