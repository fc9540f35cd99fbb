//! Reading pictures, and sheets cut into tiles.

use std::io::Cursor;
use std::path::Path;

use image::codecs::png::PngDecoder;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::importer::{ImportedTile, Importer, with_suffix};
use super::{ImportResult, Refusal};
use crate::property::game;
use crate::{Area, Color, Image, Name, Position, Size, Surface, limits};

/// Decoding takes up to 16 bytes a pixel.
const SHEET_PIXELS: u64 = 1 << 25;
/// How many pixels may be decoded and cut for one file, with those that it refers to.
pub(super) const FILE_PIXELS: u64 = 1 << 26;
/// Most of a sheet's cells may be blank or the same, so it may have more than a game has images.
const SHEET_CELLS: u64 = 1 << 20;

/// How a sheet is divided, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    pub grid: Size,
    /// The gap at the top and the left.
    pub margin: u32,
    /// The gap between tiles.
    pub spacing: u32,
}

/// The colour of a picture's backdrop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColorKey {
    /// That of its top left pixel.
    Corner,
    Color(Color),
}

impl std::str::FromStr for ColorKey {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.trim().eq_ignore_ascii_case("corner") {
            Ok(Self::Corner)
        } else {
            text.parse().map(Self::Color)
        }
    }
}

impl ColorKey {
    pub(super) fn cleared(self, picture: &Image) -> Image {
        let key = match self {
            Self::Corner => picture.get(Position::ZERO),
            Self::Color(color) => color,
        };
        Image::from_fn(picture.size(), |at| {
            Some(picture.get(at))
                .filter(|color| *color != key)
                .unwrap_or_default()
        })
    }
}

impl Cut {
    /// How many whole tiles fit across and down.
    pub(crate) fn count_in(self, sheet: Size) -> Size {
        let count = |length: u32, side: u32| {
            (u64::from(length) + u64::from(self.spacing))
                .saturating_sub(self.margin.into())
                .checked_div(u64::from(side) + u64::from(self.spacing))
        };
        let fits = |length, side| count(length, side).filter(|_| side > 0).unwrap_or(0) as u32;
        Size::new(
            fits(sheet.width, self.grid.width),
            fits(sheet.height, self.grid.height),
        )
    }

    /// The tile at `index` in reading order, if the sheet has so many.
    pub(crate) fn area(self, sheet: Size, index: u32) -> Option<Area> {
        let count = Some(self.count_in(sheet)).filter(|count| u64::from(index) < count.count())?;
        let start = |place: u32, side: u32| {
            (u64::from(self.margin)
                + u64::from(place) * (u64::from(side) + u64::from(self.spacing))) as i32
        };
        Some(Area::new(
            Position::new(
                start(index % count.width, self.grid.width),
                start(index / count.width, self.grid.height),
            ),
            self.grid,
        ))
    }
}

/// Names a tile of a sheet. The number is padded with zeros, so that a sheet's tiles are listed in its order. With `_`
/// they would be taken for frames.
pub(super) fn tile_name(sheet: &str, index: u32, count: u64) -> String {
    with_suffix(
        sheet,
        &format!(
            "-{index:0width$}",
            width = count.saturating_sub(1).to_string().len()
        ),
    )
    .to_string()
}

/// What is transparent has no colour, so that pictures which look the same are equal.
pub(super) fn from_rgba(size: Size, bytes: &[u8]) -> Image {
    let mut pixels = bytes.as_chunks().0.iter();
    Image::from_fn(size, |_| {
        pixels
            .next()
            .filter(|pixel: &&[u8; 4]| pixel[3] > 0)
            .map_or(Color::TRANSPARENT, |pixel| Color(*pixel))
    })
}

/// Multiplies two channels, in which 255 stands for 1.
pub(super) fn multiply_channel(a: u8, b: u8) -> u8 {
    ((u32::from(a) * u32::from(b) + 127) / 255) as u8
}

/// Multiplies each channel of each pixel by that of `factor`.
pub(super) fn multiplied(image: &Image, factor: Color) -> Image {
    let multiply = |color: Color| {
        Color(std::array::from_fn(|channel| {
            multiply_channel(color.0[channel], factor.0[channel])
        }))
    };
    Image::from_fn(image.size(), |at| {
        Some(multiply(image.get(at)))
            .filter(|color| color.0[3] > 0)
            .unwrap_or_default()
    })
}

impl Importer<'_> {
    pub(super) fn count_pixels(&mut self, count: u64) -> ImportResult<()> {
        self.pixels_left = self.pixels_left.and_then(|left| left.checked_sub(count));
        match self.pixels_left {
            Some(_) => Ok(()),
            None => Err(format!(
                "one file has {FILE_PIXELS} pixels at most, in all of its pictures"
            )
            .into()),
        }
    }

    pub(super) fn allow_picture(&mut self, size: Size) -> ImportResult<()> {
        if size.count() == 0 || size.count() > SHEET_PIXELS {
            return Err(format!(
                "the picture is {size}, and a picture has from 1 to {SHEET_PIXELS} pixels"
            )
            .into());
        }
        self.count_pixels(size.count())
    }

    /// Warns of square tiles that fit no cell of the game.
    pub(super) fn compare_tile_size(&mut self, tile: Size) {
        let content = self.content();
        let usual = content.settings().get(&game::TILE_SIZE).unsigned_abs();
        let fits = usual == tile.width
            || content
                .maps()
                .iter()
                .any(|(_, map)| content.tile_size(map) == tile.width);
        if tile.width == tile.height && !fits {
            self.warn(format!("The tiles are {tile}, and the game's cells {usual}×{usual}. To paint with them, set Tile Size to {} on a map or in Conditions", tile.width));
        }
    }

    /// A tileset's picture. Its own editor opens a map whose picture is lost or damaged, so that gives `None` and a warning.
    /// An Aseprite file's frames fill a sheet of `size`.
    pub(super) fn picture_or_warn(
        &mut self,
        path: &Path,
        bytes: ImportResult<Vec<u8>>,
        size: Size,
    ) -> ImportResult<Option<Image>> {
        let picture = bytes.and_then(|bytes| match image::guess_format(&bytes) {
            Ok(format @ (ImageFormat::Jpeg | ImageFormat::Bmp | ImageFormat::Gif)) => {
                self.decode_other(&bytes, format)
            }
            _ => self.decode(path, &bytes, size),
        });
        match picture {
            Err(refusal) if self.pixels_left.is_none() => Err(refusal.in_file(path)),
            Err(refusal) => {
                self.warn(format!(
                    "{}: {refusal}, so its tiles are blank",
                    path.display()
                ));
                Ok(None)
            }
            Ok(picture) => Ok(Some(picture)),
        }
    }

    fn decode_other(&mut self, bytes: &[u8], format: ImageFormat) -> ImportResult<Image> {
        let damaged =
            |error: ImageError| Refusal::from(format!("the picture is damaged ({error})"));
        let decoder = ImageReader::with_format(Cursor::new(bytes), format)
            .into_decoder()
            .map_err(damaged)?;
        let size = Size::new(decoder.dimensions().0, decoder.dimensions().1);
        self.allow_picture(size)?;
        Ok(from_rgba(
            size,
            &DynamicImage::from_decoder(decoder)
                .map_err(damaged)?
                .into_rgba8(),
        ))
    }

    fn decode(&mut self, path: &Path, bytes: &[u8], size: Size) -> ImportResult<Image> {
        if super::aseprite::is_aseprite(bytes) {
            super::aseprite::sheet(self, bytes, size)
        } else {
            self.decode_png(path, bytes)
        }
    }

    /// A PNG, or the first frame of an Aseprite file.
    pub(super) fn picture(&mut self, path: &Path) -> ImportResult<Image> {
        let picture = self.decode(path, &self.bytes(path)?, Size::default());
        let picture = picture.map_err(|refusal| refusal.in_file(path))?;
        let Some(cleared) = self.color_key.map(|key| key.cleared(&picture)) else {
            return Ok(picture);
        };
        if cleared == picture {
            self.warn("No pixel has the colour of the backdrop, so nothing is made clear");
        }
        Ok(cleared)
    }

    fn decode_png(&mut self, path: &Path, bytes: &[u8]) -> ImportResult<Image> {
        if !bytes.starts_with(b"\x89PNG") {
            let kind = image::guess_format(bytes)
                .ok()
                .and_then(|format| format.extensions_str().first());
            return Err(kind
                .map_or("this is not a PNG file".to_owned(), |kind| {
                    format!("this is a {} picture; save it as PNG", kind.to_uppercase())
                })
                .into());
        }
        let damaged = |error: ImageError| match error {
            ImageError::IoError(_) => Refusal::from("the PNG is cut off"),
            error => format!("the PNG is damaged ({error})").into(),
        };
        let mut most = image::Limits::default();
        most.max_alloc = Some(SHEET_PIXELS * 8);
        let decoder = PngDecoder::with_limits(Cursor::new(bytes), most).map_err(damaged)?;
        let size = Size::new(decoder.dimensions().0, decoder.dimensions().1);
        self.allow_picture(size)?;
        let file = path.file_name().unwrap_or_default().display();
        if decoder.is_apng().unwrap_or(false) {
            self.warn(format!(
                "{file} is an animated PNG, and only its first picture is taken"
            ));
        }
        let is_deep = decoder.color_type().bytes_per_pixel() > decoder.color_type().channel_count();
        if is_deep {
            self.warn(format!(
                "{file} has 16 bits a channel, which are rounded to 8"
            ));
        }
        Ok(from_rgba(
            size,
            &DynamicImage::from_decoder(decoder)
                .map_err(damaged)?
                .into_rgba8(),
        ))
    }
}

pub(super) fn import_image(
    importer: &mut Importer<'_>,
    path: &Path,
    name: &Name,
) -> ImportResult<()> {
    let image = importer.picture(path)?;
    require_image_size(image.size())?;
    importer.named_frames(name, &[image]).map(drop)
}

pub(super) fn require_image_size(size: Size) -> ImportResult<()> {
    if size.width.max(size.height) > limits::IMAGE_SIDE {
        Err(format!(
            "the picture is {size}, and an image has {0}×{0} pixels at most; give a grid to cut it by",
            limits::IMAGE_SIDE
        )
        .into())
    } else {
        Ok(())
    }
}

pub(super) fn import_sheet(
    importer: &mut Importer<'_>,
    path: &Path,
    name: &Name,
    cut: Cut,
) -> ImportResult<()> {
    if cut.grid.count() == 0 || cut.grid.width.max(cut.grid.height) > limits::IMAGE_SIDE {
        return Err(format!(
            "the grid is {}, and a tile has from 1×1 to {1}×{1} pixels",
            cut.grid,
            limits::IMAGE_SIDE
        )
        .into());
    }
    let sheet = importer.picture(path)?;
    let count = cut.count_in(sheet.size()).count();
    if count == 0 || count > SHEET_CELLS {
        return Err(format!(
            "that grid cuts the {} picture into {count} tiles, and a sheet has from 1 to {SHEET_CELLS}",
            sheet.size()
        )
        .into());
    }
    let areas: Vec<_> = (0..count as u32)
        .filter_map(|index| cut.area(sheet.size(), index))
        .collect();
    let last = areas[areas.len() - 1].last();
    let is_left_over = |at: &Position| {
        at.x > last.x.saturating_add_unsigned(cut.margin.max(cut.spacing))
            || at.y > last.y.saturating_add_unsigned(cut.margin.max(cut.spacing))
    };
    if sheet
        .size()
        .area()
        .positions()
        .filter(is_left_over)
        .any(|at| sheet.get(at) != Color::TRANSPARENT)
    {
        let divides = |(margin, spacing): &(u32, u32)| {
            [
                (sheet.size().width, cut.grid.width),
                (sheet.size().height, cut.grid.height),
            ]
            .iter()
            .all(|(length, side)| {
                (length + spacing)
                    .saturating_sub(2 * margin)
                    .is_multiple_of(side + spacing)
            })
        };
        let fitting = (0..5)
            .flat_map(|margin| (0..5).map(move |spacing| (margin, spacing)))
            .find(divides);
        let advice = fitting.map_or(
            "check the margin and the spacing".to_owned(),
            |(margin, spacing)| {
                format!("a margin of {margin} and a spacing of {spacing} would fit")
            },
        );
        importer.warn(format!(
            "The grid does not divide the {} picture, so a strip at its right or bottom is left out; {advice}",
            sheet.size()
        ));
    }
    importer.compare_tile_size(cut.grid);
    let mut names = Vec::new();
    for (index, area) in (0..).zip(areas) {
        let tile =
            ImportedTile::plain(tile_name(name, index, count), Image::cut_from(&sheet, area));
        let known = importer.content().images().len();
        if tile.is_blank() {
            names.push(None);
        } else {
            names.push(
                importer
                    .animation(&tile)?
                    .0
                    .pop()
                    .and_then(|name| Name::new(&name).ok()),
            );
            importer.merged += usize::from(importer.content().images().len() == known);
        }
    }
    importer.add_palette_of(name, cut.count_in(sheet.size()).width, &names)
}
