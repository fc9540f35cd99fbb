//! The typefaces. A letter is drawn by the built-in ones, or else by the game's, or else by the system's.

use std::sync::{Arc, LazyLock};

use dungeon_content::Content;
use dungeon_content::fonts::Font;
use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{FallbackRequest, FontData, FontFamily, FontId, FontProvider, Id};
use egui_system_font_provider::SystemFontProvider;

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
    context.set_font_providers(vec![Arc::new(SystemFonts)]);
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
    let (id, fonts) = (Id::unique("the game's fonts"), content.fonts());
    let in_use: Vec<Font> = context.data(|data| data.get_temp(id)).unwrap_or_default();
    // The fonts in use are kept alive, so no others can have their addresses.
    let address = |font: &Font| font.bytes.as_ptr();
    if !in_use.iter().map(address).eq(fonts.iter().map(address)) {
        context.data_mut(|data| data.insert_temp(id, fonts.clone()));
        context.set_font_providers(vec![Arc::new(GameFonts(fonts)), Arc::new(SystemFonts)]);
    }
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
        let data = FontData::from_blob(Arc::new(font.bytes.clone()), 0);
        Some(FontInsert::new(font.path.as_str(), data, vec![family]))
    }
}

struct SystemFonts;

impl FontProvider for SystemFonts {
    fn font_for(&self, request: &FallbackRequest<'_>) -> Option<FontInsert> {
        let is_cjk_punctuation = request.cluster.starts_with(
            |letter| matches!(letter, '\u{3000}'..='\u{30FF}' | '\u{FF00}'..='\u{FFEF}'),
        );
        // It belongs to no script, so the system is asked for the font of a Han letter instead.
        let for_han = FallbackRequest {
            cluster: "漢",
            family: request.family,
        };
        system_font(request).or_else(|| system_font(&for_han).filter(|_| is_cjk_punctuation))
    }
}

fn system_font(request: &FallbackRequest<'_>) -> Option<FontInsert> {
    // Listing them takes a while, so it waits until a letter needs one. The provider panics on a system that has none.
    static SYSTEM: LazyLock<Option<SystemFontProvider>> = LazyLock::new(|| {
        let list = || {
            let provider = SystemFontProvider::new();
            provider.font_for(&FallbackRequest {
                cluster: "a",
                family: &FontFamily::Proportional,
            });
            provider
        };
        std::panic::catch_unwind(list).ok()
    });
    SYSTEM.as_ref()?.font_for(request)
}
