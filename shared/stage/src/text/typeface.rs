//! The game's `Font`, which only the HUD is drawn in.

use std::sync::Arc;

use dungeon_content::Content;
use dungeon_content::fonts::Font;
use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData, FontFamily, FontId};

/// A pixel font takes its next size from this far between two. A larger one might not fit its row.
const ROUNDING_UP: f32 = 0.6;

/// The default is the built-in one.
#[derive(Default)]
pub(crate) struct Typeface {
    regular: Option<Family>,
    bold: Option<Family>,
    pixels_to_the_em: Option<f32>,
}

struct Family {
    /// egui keeps a font's bytes for good, so their addresses tell this family from any other.
    name: Arc<str>,
    /// In the order in which they are tried.
    fonts: Vec<Font>,
    is_installed: bool,
}

impl Family {
    fn new(first: Font, others: &[Font]) -> Self {
        let rest = others.iter().filter(|own| own.path != first.path).cloned();
        let fonts: Vec<_> = [first.clone()].into_iter().chain(rest).collect();
        let addresses: Vec<_> = fonts.iter().map(|font| font.bytes.as_ptr()).collect();
        Self {
            name: format!("game {addresses:?}").into(),
            fonts,
            is_installed: false,
        }
    }

    fn install(&mut self, context: &Context) {
        let family = FontFamily::Name(self.name.clone());
        let is_known = || context.fonts(|own| own.definitions().families.contains_key(&family));
        if is_known() {
            self.is_installed = true;
            return;
        }
        let own = self.fonts.iter().map(font_data);
        let built_in = FontData::from_static(notosans::REGULAR_TTF);
        for (index, data) in own.chain([built_in]).enumerate() {
            let families = vec![InsertFontFamily {
                family: family.clone(),
                priority: FontPriority::Lowest,
            }];
            let name = format!("{} {index}", self.name);
            context.add_font(FontInsert::new(&name, data, families));
        }
        // It takes until the next frame, unless no text has been laid out in this one.
        self.is_installed = is_known();
        context.request_repaint();
    }
}

/// A pixel font is drawn on whole pixels, just as it is.
pub(super) fn font_data(font: &Font) -> FontData {
    let mut data = FontData::from_blob(Arc::new(font.bytes.clone()), 0);
    if font.pixels_to_the_em().is_some() {
        (data.tweak.hinting, data.tweak.subpixel_binning) = (Some(false), Some(false));
    }
    data
}

impl Typeface {
    pub(crate) fn of(content: &Content) -> Self {
        let Some((regular, bold)) = content.main_fonts() else {
            return Self::default();
        };
        let all = content.fonts();
        Self {
            pixels_to_the_em: regular.pixels_to_the_em(),
            regular: Some(Family::new(regular, &all)),
            bold: bold.map(|bold| Family::new(bold, &all)),
        }
    }

    /// Call it on each frame before the HUD is drawn.
    pub(crate) fn install(&mut self, context: &Context) {
        for family in self.regular.iter_mut().chain(&mut self.bold) {
            family.install(context);
        }
    }

    pub(crate) fn has_bold(&self) -> bool {
        self.regular.is_none() || self.bold.is_some()
    }

    /// As near to `size` as stays crisp.
    pub(crate) fn font(&self, size: f32, is_bold: bool, pixels_per_point: f32) -> FontId {
        let own = self
            .bold
            .as_ref()
            .filter(|_| is_bold)
            .or(self.regular.as_ref());
        let Some(family) = own.filter(|own| own.is_installed) else {
            return match is_bold {
                true => super::bold(size.round()),
                false => FontId::proportional(size.round()),
            };
        };
        let size = self.pixels_to_the_em.map_or(size.round(), |em| {
            let scale = (size * pixels_per_point / em + 1.0 - ROUNDING_UP).floor();
            scale.max(1.0) * em / pixels_per_point
        });
        FontId::new(size, FontFamily::Name(family.name.clone()))
    }
}
