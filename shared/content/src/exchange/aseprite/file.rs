//! The chunks of an Aseprite file that bear on its picture. They are walked here and parsed by `aseprite_loader`, whose
//! own walk gives up at a palette of more than 256 colours, and at any fault in a chunk that nothing needs.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use aseprite_loader::binary::chunks::cel::{CelChunk, parse_cel_chunk};
use aseprite_loader::binary::chunks::layer::{LayerChunk, parse_layer_chunk};
use aseprite_loader::binary::chunks::old_palette::parse_old_palette_chunk;
use aseprite_loader::binary::chunks::palette::parse_palette_entry;
use aseprite_loader::binary::chunks::tags::{Tag, parse_tags_chunk};
use aseprite_loader::binary::chunks::tileset::{TilesetChunk, parse_tileset_chunk};
use aseprite_loader::binary::header::{Header, parse_header};

use super::DAMAGED;
use crate::exchange::ImportResult;
use crate::{Color, Size, limits};

/// The most frames times layers that a sprite may have.
const MOST_CELS: usize = 1 << 20;
const VISIBLE_LAYER: u16 = 1;
/// A layer to trace over, which is no part of the picture.
const REFERENCE_LAYER: u16 = 64;

mod kind {
    pub(super) const FRAME: u16 = 0xF1FA;
    pub(super) const OLD_PALETTE: u16 = 0x0004;
    pub(super) const SIX_BIT_PALETTE: u16 = 0x0011;
    pub(super) const LAYER: u16 = 0x2004;
    pub(super) const CEL: u16 = 0x2005;
    pub(super) const TAGS: u16 = 0x2018;
    pub(super) const PALETTE: u16 = 0x2019;
    pub(super) const SLICE: u16 = 0x2022;
    pub(super) const TILESET: u16 = 0x2023;
}

/// An indexed pixel is one byte, so it reaches no further colours.
pub(super) type Palette = [Color; 256];

pub(super) struct Sprite<'a> {
    pub(super) header: Header,
    pub(super) size: Size,
    /// The lowest first, and each group before its members.
    pub(super) layers: Vec<Layer<'a>>,
    pub(super) frames: Vec<Frame<'a>>,
    pub(super) tags: Vec<Tag<'a>>,
    pub(super) tilesets: HashMap<u32, TilesetChunk<'a>>,
    pub(super) has_slices: bool,
}

pub(super) struct Layer<'a> {
    pub(super) chunk: LayerChunk<'a>,
    /// The index of the group that it is directly in.
    pub(super) group: Option<usize>,
    /// Whether it and all its groups are visible.
    pub(super) is_seen: bool,
}

pub(super) struct Frame<'a> {
    /// In milliseconds.
    pub(super) duration: u16,
    pub(super) palette: Rc<Palette>,
    /// By the index of their layer.
    pub(super) cels: BTreeMap<usize, CelChunk<'a>>,
}

fn word(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn number(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

/// Takes a frame or a chunk off the front, and gives its kind and its body.
fn take_block<'a>(bytes: &mut &'a [u8]) -> Option<(u16, &'a [u8])> {
    let block = bytes.split_off(..number(bytes, 0)?)?;
    Some((word(block, 4)?, &block[6..]))
}

fn read_palette(body: &[u8], palette: &mut Palette) -> Option<()> {
    let mut entries = body.get(20..)?;
    for index in number(body, 4)?..=number(body, 8)?.min(palette.len() - 1) {
        let (rest, entry) = parse_palette_entry(entries).ok()?;
        let color = entry.color;
        palette[index] = Color([color.red, color.green, color.blue, color.alpha]);
        entries = rest;
    }
    Some(())
}

fn read_old_palette(body: &[u8], has_six_bits: bool, palette: &mut Palette) -> Option<()> {
    let mut index = 0;
    for packet in parse_old_palette_chunk(body).ok()?.1.packets {
        index += usize::from(packet.entries_to_skip);
        for color in packet.colors {
            let [red, green, blue] = [color.red, color.green, color.blue].map(|value| {
                if has_six_bits {
                    value << 2 | value >> 4
                } else {
                    value
                }
            });
            if let Some(entry) = palette.get_mut(index) {
                *entry = Color([red, green, blue, 255]);
            }
            index += 1;
        }
    }
    Some(())
}

impl<'a> Sprite<'a> {
    pub(super) fn read(bytes: &'a [u8]) -> ImportResult<Self> {
        if !super::is_aseprite(bytes) {
            return Err("this is not an Aseprite file".into());
        }
        let (mut rest, header) = parse_header(bytes).map_err(|_| DAMAGED)?;
        let mut sprite = Self {
            header,
            size: Size::new(header.width.into(), header.height.into()),
            layers: Vec::new(),
            frames: Vec::new(),
            tags: Vec::new(),
            tilesets: HashMap::new(),
            has_slices: false,
        };
        let mut has_new_palette = false;
        for _ in 0..header.frames.max(1) {
            sprite
                .read_frame(&mut rest, &mut has_new_palette)
                .ok_or(DAMAGED)?;
            if sprite.frames.len() * sprite.layers.len() > MOST_CELS {
                return Err(format!("a sprite has {MOST_CELS} frames times layers at most").into());
            }
        }
        Ok(sprite)
    }

    fn read_frame(&mut self, bytes: &mut &'a [u8], has_new_palette: &mut bool) -> Option<()> {
        let (_, body) = take_block(bytes).filter(|(kind, _)| *kind == kind::FRAME)?;
        let count = match number(body, 6)? {
            0 => word(body, 0)?.into(),
            count => count,
        };
        let mut frame = Frame {
            duration: word(body, 2)?,
            palette: match self.frames.last() {
                Some(before) => before.palette.clone(),
                None => Rc::new([Color([0, 0, 0, 255]); 256]),
            },
            cels: BTreeMap::new(),
        };
        let mut chunks = &body[10..];
        for _ in 0..count {
            let (kind, body) = take_block(&mut chunks)?;
            match kind {
                kind::LAYER => self.add_layer(parse_layer_chunk(body).ok()?.1)?,
                kind::CEL => {
                    let cel = parse_cel_chunk(body).ok()?.1;
                    frame.cels.insert(cel.layer_index.into(), cel);
                }
                kind::TAGS => self.tags.extend(parse_tags_chunk(body).ok()?.1.tags),
                kind::TILESET => {
                    let tileset = parse_tileset_chunk(body).ok()?.1;
                    self.tilesets.insert(tileset.id, tileset);
                }
                kind::PALETTE => {
                    *has_new_palette = true;
                    read_palette(body, Rc::make_mut(&mut frame.palette))?;
                }
                kind::OLD_PALETTE | kind::SIX_BIT_PALETTE if !*has_new_palette => {
                    read_old_palette(
                        body,
                        kind == kind::SIX_BIT_PALETTE,
                        Rc::make_mut(&mut frame.palette),
                    )?;
                }
                kind::SLICE => self.has_slices = true,
                _ => {}
            }
        }
        self.frames.push(frame);
        Some(())
    }

    fn add_layer(&mut self, chunk: LayerChunk<'a>) -> Option<()> {
        if usize::from(chunk.child_level) > limits::NESTING || self.layers.len() >= MOST_CELS {
            return None;
        }
        let mut group = self.layers.len().checked_sub(1);
        while let Some(above) = group.map(|index| &self.layers[index])
            && above.chunk.child_level >= chunk.child_level
        {
            group = above.group;
        }
        let is_seen = chunk.flags.bits() & (VISIBLE_LAYER | REFERENCE_LAYER) == VISIBLE_LAYER
            && group.is_none_or(|index| self.layers[index].is_seen);
        self.layers.push(Layer {
            chunk,
            group,
            is_seen,
        });
        Some(())
    }
}
