//! The typefaces. A letter is drawn by the built-in ones, or else by the game's, or else by the system's.

use std::sync::Arc;

use dungeon_content::Content;
use dungeon_content::fonts::Font;
use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{FallbackRequest, FontData, FontFamily, FontId, FontProvider, Id};

const BOLD: &str = "bold";

/// Call once, before the first frame.
pub fn install_fonts(context: &egui::Context) {
    let mut fonts = egui::FontDefinitions::default();
    // The default faces stay behind both, for the symbols that Noto Sans lacks.
    let fallbacks = fonts
        .families
        .get(&FontFamily::Proportional)
        .cloned()
        .unwrap_or_default();
    fonts
        .families
        .insert(FontFamily::Name(BOLD.into()), fallbacks);
    context.set_fonts(fonts);
    context.set_font_providers(providers(Vec::new()));
    context.add_plugin(super::bidi::Reorder);
    for (name, bytes, family) in [
        ("Noto Sans", notosans::REGULAR_TTF, FontFamily::Proportional),
        (
            "Noto Sans Bold",
            notosans::BOLD_TTF,
            FontFamily::Name(BOLD.into()),
        ),
    ] {
        let families = vec![InsertFontFamily {
            family,
            priority: FontPriority::Highest,
        }];
        context.add_font(FontInsert::new(
            name,
            FontData::from_static(bytes),
            families,
        ));
    }
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(BOLD.into()))
}

/// Makes the game's own fonts come before the system's, from the next frame on. It costs little to call on each.
pub fn use_fonts_of(context: &egui::Context, content: &Content) {
    let id = Id::unique("the game's fonts");
    let fonts = content.fonts();
    let in_use: Vec<Font> = context.data(|data| data.get_temp(id)).unwrap_or_default();
    // The fonts in use are kept alive, so no others can have their addresses.
    let address = |font: &Font| font.bytes.as_ptr();
    if !in_use.iter().map(address).eq(fonts.iter().map(address)) {
        context.data_mut(|data| data.insert_temp(id, fonts.clone()));
        context.set_font_providers(providers(fonts));
    }
}

/// A page cannot read the system's fonts.
fn providers(of_game: Vec<Font>) -> Vec<Arc<dyn FontProvider>> {
    vec![
        Arc::new(GameFonts(of_game)),
        #[cfg(not(target_arch = "wasm32"))]
        Arc::new(super::system::SystemFonts),
    ]
}

struct GameFonts(Vec<Font>);

impl FontProvider for GameFonts {
    fn font_for(&self, request: &FallbackRequest<'_>) -> Option<FontInsert> {
        let letter = request.cluster.chars().next()?;
        let font = self.0.iter().find(|font| font.has(letter))?;
        let family = InsertFontFamily {
            family: request.family.clone(),
            priority: FontPriority::Lowest,
        };
        let data = super::typeface::font_data(font);
        Some(FontInsert::new(font.path.as_str(), data, vec![family]))
    }
}
