//! The cells of a tile layer, in every encoding. Nothing is unpacked past the size that the layer claims.

use std::io::Read;

use base64::Engine;

use super::element::Element;
use crate::exchange::{ImportResult, Refusal};
use crate::file::line_at;
use crate::{Area, Flips, Position, Size, limits};

/// The cells of a tile layer, which are not unpacked yet.
pub(super) struct Cells {
    encoding: String,
    compression: String,
    /// The whole of a finite layer, or the chunks of an infinite one.
    parts: Vec<(Area, String)>,
    line: usize,
    pub(super) is_locked: bool,
}

/// A tile's number across all tilesets, with its flips in the top bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Gid(pub(super) u32);

impl Gid {
    pub(super) fn new(number: u32, flips: Flips) -> Self {
        Self(
            number
                | u32::from(flips.horizontal) << 31
                | u32::from(flips.vertical) << 30
                | u32::from(flips.diagonal) << 29,
        )
    }

    /// The fourth bit turns hexagons, and means nothing on squares.
    pub(super) fn number(self) -> u32 {
        self.0 & u32::MAX >> 4
    }

    pub(super) fn flips(self) -> Flips {
        Flips {
            horizontal: self.0 >> 31 & 1 == 1,
            vertical: self.0 >> 30 & 1 == 1,
            diagonal: self.0 >> 29 & 1 == 1,
        }
    }
}

impl Cells {
    pub(super) fn take_from(layer: &mut Element, text: &str) -> ImportResult<Self> {
        let data = layer
            .children
            .extract_if(.., |child| child.tag == "data")
            .last()
            .unwrap_or_default();
        let line = line_at(text, layer.offset);
        let area = |element: &Element| {
            let [x, y, width, height] = ["x", "y", "width", "height"].map(|name| {
                element
                    .get(name)
                    .map_or(Some(0), |number| number.parse::<i32>().ok())
            });
            let side = |length: Option<i32>| {
                length
                    .filter(|length| (0..=limits::MAP_SIDE as i32).contains(length))
                    .map(i32::unsigned_abs)
            };
            let place = |at: Option<i32>| at.filter(|at| at.unsigned_abs() < 1 << 24);
            let area = || {
                Some(Area::new(
                    Position::new(place(x)?, place(y)?),
                    Size::new(side(width)?, side(height)?),
                ))
            };
            area().ok_or_else(|| {
                Refusal::at(
                    line,
                    format!(
                        "the layer's size or place is past the limits: a map has {0}×{0} cells at most",
                        limits::MAP_SIDE
                    ),
                )
            })
        };
        let [encoding, compression] =
            ["encoding", "compression"].map(|name| data.get(name).unwrap_or_default().to_owned());
        let mut parts = data
            .children
            .into_iter()
            .filter(|child| child.tag == "chunk")
            .map(|chunk| Ok((area(&chunk)?, chunk.text)))
            .collect::<ImportResult<Vec<_>>>()?;
        if parts.is_empty() && !data.text.trim().is_empty() {
            parts.push((area(layer)?, data.text));
        }
        for name in ["width", "height"] {
            layer.set(name, "0");
        }
        Ok(Self {
            encoding,
            compression,
            parts,
            line,
            is_locked: layer.get("locked") == Some("1"),
        })
    }

    pub(super) fn claimed(&self) -> u64 {
        self.parts.iter().map(|(area, _)| area.size.count()).sum()
    }

    /// Calls `visit` with each cell that holds a tile.
    pub(super) fn for_each(&self, mut visit: impl FnMut(Position, Gid)) -> ImportResult<()> {
        for (area, text) in &self.parts {
            let mut positions = area.positions();
            let mut count = 0;
            let mut take = |gid: u32| {
                count += 1;
                if let Some(at) = positions.next().filter(|_| Gid(gid).number() > 0) {
                    visit(at, Gid(gid));
                }
            };
            self.unpack(text, area.size.count(), &mut take)
                .map_err(|cause| self.refusal(cause))?;
            if count != area.size.count() {
                return Err(self.refusal(format!(
                    "it has {} cells than its {} calls for",
                    if count < area.size.count() {
                        "fewer"
                    } else {
                        "more"
                    },
                    area.size
                )));
            }
        }
        Ok(())
    }

    pub(super) fn refusal(&self, cause: String) -> Refusal {
        Refusal::at(self.line, format!("this layer cannot be read: {cause}"))
    }

    fn unpack(&self, text: &str, count: u64, take: &mut impl FnMut(u32)) -> Result<(), String> {
        if matches!(&*self.encoding, "" | "csv") {
            let mut numbers = text
                .trim()
                .trim_end_matches(',')
                .split(',')
                .map(str::trim_ascii);
            return numbers.try_for_each(|number| {
                number
                    .parse()
                    .map(&mut *take)
                    .map_err(|_| format!("{} is not a tile's number", crate::file::quoted(number)))
            });
        } else if self.encoding != "base64" {
            return Err(format!(
                "its encoding, {}, is none of Tiled's",
                crate::file::quoted(&self.encoding)
            ));
        }
        let letters: Vec<_> = text
            .bytes()
            .filter(|byte| !byte.is_ascii_whitespace())
            .collect();
        let packed = base64::prelude::BASE64_STANDARD
            .decode(letters)
            .map_err(|_| "its base64 is damaged")?;
        let damaged = |_| format!("its {} data is damaged or cut off", self.compression);
        let unpacker: Box<dyn Read> = match &*self.compression {
            "" => Box::new(&packed[..]),
            "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(&packed[..])),
            "gzip" => Box::new(flate2::bufread::GzDecoder::new(&packed[..])),
            "zstd" => Box::new(zstd::Decoder::with_buffer(&packed[..]).map_err(damaged)?),
            other => {
                return Err(format!(
                    "its compression, {}, is none of Tiled's",
                    crate::file::quoted(other)
                ));
            }
        };
        let mut bytes = Vec::new();
        unpacker
            .take((count + 1) * 4)
            .read_to_end(&mut bytes)
            .map_err(damaged)?;
        for gid in bytes.as_chunks().0 {
            take(u32::from_le_bytes(*gid));
        }
        Ok(())
    }
}
