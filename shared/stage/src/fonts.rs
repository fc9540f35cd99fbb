//! The typeface of the game and the editor.

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{FontData, FontFamily, FontId};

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
