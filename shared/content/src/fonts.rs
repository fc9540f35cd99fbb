//! The fonts that every player has: those built into the player, and those in the game's `fonts/`.

use bytes::Bytes;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::DrawSettings;
use skrifa::outline::pen::PathElement;
use skrifa::raw::TableProvider;
use skrifa::raw::tables::glyf::Glyph;
use skrifa::{FontRef, GlyphId, MetadataProvider};

use crate::assets::Asset;
use crate::property::game;
use crate::{Content, GamePath};

/// A font with a finer grid than this is no pixel font.
const MOST_PIXELS_TO_THE_EM: f32 = 40.0;

/// No letter is wider or taller than this, though a whole phrase of Arabic may be one.
const MOST_EMS: f32 = 16.0;

/// A font file that can be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Font {
    pub path: GamePath,
    pub bytes: Bytes,
}

fn has_letter(font: &[u8], letter: char) -> bool {
    FontRef::from_index(font, 0).is_ok_and(|font| font.charmap().map(letter).is_some())
}

/// Every player has Noto Sans. A window has a few more typefaces, which a page does without.
pub(crate) fn is_built_in(letter: char) -> bool {
    has_letter(notosans::REGULAR_TTF, letter)
}

pub(crate) fn inspect(bytes: &[u8]) -> Result<(), String> {
    let font =
        FontRef::from_index(bytes, 0).map_err(|_| "it is not a TrueType or an OpenType file")?;
    let mut tables = font.table_directory().table_records().iter();
    if !font.charmap().has_map() || tables.any(|table| font.table_data(table.tag()).is_none()) {
        Err("it is damaged or cut short".to_owned())
    } else if font.outline_glyphs().format().is_none() {
        Err("it has no outlines, and a font of bitmaps cannot be used".to_owned())
    } else if !can_be_drawn(&font) {
        Err("its letters are damaged".to_owned())
    } else {
        Ok(())
    }
}

/// The libraries that draw text panic at a glyph with data and no points, and fill the memory with a huge one.
fn can_be_drawn(font: &FontRef<'_>) -> bool {
    let metrics = font.metrics(Size::unscaled(), LocationRef::default());
    let most = MOST_EMS * f32::from(metrics.units_per_em);
    let bounds = metrics.bounds.unwrap_or_default();
    let lengths = [
        metrics.ascent - metrics.descent + metrics.leading,
        bounds.x_max - bounds.x_min,
        bounds.y_max - bounds.y_min,
    ];
    let is_pointless = |glyph: Glyph<'_>| matches!(glyph, Glyph::Simple(own) if own.num_points() == 0 && !own.glyph_data().is_empty());
    let has_pointless_glyph =
        (font.loca(None).ok().zip(font.glyf().ok())).is_some_and(|(loca, glyf)| {
            let glyph = |id: usize| loca.get_glyf(GlyphId::new(id as u32), &glyf).ok().flatten();
            (0..loca.len()).filter_map(glyph).any(is_pointless)
        });
    most > 0.0 && lengths.iter().all(|length| length.abs() <= most) && !has_pointless_glyph
}

impl Font {
    /// For a pixel font, the size at which one of its pixels is one of the screen's. Such a font is known by letters
    /// that are made of upright and level lines on one grid.
    pub fn pixels_to_the_em(&self) -> Option<f32> {
        let font = FontRef::from_index(&self.bytes, 0).ok()?;
        let mut edges = Vec::new();
        for letter in "aegkmsxRSW248あ永".chars() {
            let Some(glyph) = font.charmap().map(letter) else {
                continue;
            };
            let mut path = Vec::<PathElement>::new();
            let unscaled = DrawSettings::unhinted(Size::unscaled(), LocationRef::default());
            let outline = font.outline_glyphs().get(glyph)?;
            outline.draw(unscaled, &mut path).ok()?;
            let mut last = (0.0, 0.0);
            for element in path {
                match element {
                    PathElement::MoveTo { x, y } => last = (x, y),
                    PathElement::LineTo { x, y } if x == last.0 || y == last.1 => {
                        edges.push((x - last.0 + y - last.1).abs());
                        last = (x, y);
                    }
                    PathElement::Close => {}
                    _ => return None,
                }
            }
        }
        // Where a pixel is no whole number of the font's units, its edges are rounded. The mean is truer.
        edges.retain(|edge| *edge > 1.0);
        let shortest = edges.iter().copied().reduce(f32::min)?;
        let pixels = |edge: &f32| (edge / shortest).round();
        let pixel = edges.iter().sum::<f32>() / edges.iter().map(pixels).sum::<f32>();
        let em = font.metrics(Size::unscaled(), LocationRef::default());
        let size = f32::from(em.units_per_em) / pixel;
        let is_on_grid = |edge: &f32| (edge - pixels(edge) * pixel).abs() <= pixel / 8.0;
        (size <= MOST_PIXELS_TO_THE_EM && edges.iter().all(is_on_grid)).then_some(size)
    }

    pub fn has(&self, letter: char) -> bool {
        has_letter(&self.bytes, letter)
    }
}

impl Content {
    /// The fonts in `fonts/` that can be read, in order of name.
    #[doc(hidden)]
    pub fn fonts(&self) -> Vec<Font> {
        let fonts = self.assets(Asset::Font).filter_map(|(_, path, data)| {
            Some(Font {
                path: path.clone(),
                bytes: Asset::Font.usable(data).ok()?.clone(),
            })
        });
        fonts.collect()
    }

    /// The game's `Font`, and the file beside it that has the same name with `Bold` in the place of any `Regular`.
    #[doc(hidden)]
    pub fn main_fonts(&self) -> Option<(Font, Option<Font>)> {
        let (path, _) = self.asset(Asset::Font, &self.settings().get(&game::FONT))?;
        let plain = |path: &GamePath| {
            let name = Asset::at(path).map_or("", |(_, name)| name);
            crate::fold(name).replace([' ', '-', '_'], "")
        };
        let bold = format!("{}bold", plain(path).trim_end_matches("regular"));
        let fonts = self.fonts();
        Some((
            fonts.iter().find(|font| font.path == *path)?.clone(),
            fonts.iter().find(|font| plain(&font.path) == bold).cloned(),
        ))
    }
}
