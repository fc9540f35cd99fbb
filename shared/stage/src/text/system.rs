//! The fonts that are installed on this machine.

use std::sync::LazyLock;

use egui::epaint::text::FontInsert;
use egui::{FallbackRequest, FontFamily, FontProvider};
use egui_system_font_provider::SystemFontProvider;

pub(super) struct SystemFonts;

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
