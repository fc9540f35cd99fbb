//! The colours of the HUD.

use dungeon_content::Conditions;
use dungeon_content::conditions::look;
use egui::Color32;

// What is drawn straight over the world has these, whatever the colour of the game's panels.
pub(crate) const NIGHT: Color32 = Color32::from_rgb(0x0E, 0x0C, 0x1A);
pub(super) const CREAM: Color32 = Color32::from_rgb(0xF2, 0xEC, 0xD8);
pub(crate) const AMBER: Color32 = Color32::from_rgb(0xFF, 0xC4, 0x5E);
pub(crate) const CORAL: Color32 = Color32::from_rgb(0xFF, 0x6F, 0x61);
pub(crate) const GREEN: Color32 = Color32::from_rgb(0x7E, 0xD9, 0x8B);
pub(crate) const SKY: Color32 = Color32::from_rgb(0x7F, 0xC4, 0xFF);
pub(crate) const VIOLET: Color32 = Color32::from_rgb(0xC9, 0x9B, 0xFF);

/// With no alpha, this tint adds an image to what is there.
pub(crate) const ADD: Color32 = Color32::from_rgba_premultiplied(255, 255, 255, 0);

/// The game's own, from the conditions of [`look`].
#[derive(Clone, Copy)]
pub(crate) struct Look {
    pub(super) panel: Color32,
    pub(super) edge: Color32,
    pub(super) cursor: Color32,
    pub(super) text: Color32,
    pub(super) quiet: Color32,
    /// For what cannot be chosen.
    pub(super) dim: Color32,
    pub(super) accent: Color32,
    pub(super) good: Color32,
    pub(super) bad: Color32,
    pub(super) magic: Color32,
    pub(super) state: Color32,
    pub(super) title: Color32,
    pub(super) roundness: f32,
}

impl Look {
    pub(super) fn of(conditions: &Conditions) -> Self {
        let color = |key| {
            let [red, green, blue, alpha] = conditions.color(key).0;
            Color32::from_rgba_unmultiplied(red, green, blue, alpha)
        };
        let (panel, quiet) = (color(&look::PANEL_COLOR), color(&look::QUIET_COLOR));
        Self {
            panel,
            edge: color(&look::EDGE_COLOR),
            cursor: color(&look::CURSOR_COLOR),
            text: color(&look::TEXT_COLOR),
            quiet,
            dim: quiet.lerp_to_gamma(panel.to_opaque(), 0.35),
            accent: color(&look::ACCENT_COLOR),
            good: color(&look::GOOD_COLOR),
            bad: color(&look::BAD_COLOR),
            magic: color(&look::MAGIC_COLOR),
            state: color(&look::STATE_COLOR),
            title: color(&look::TITLE_COLOR),
            roundness: conditions.float(&look::ROUNDNESS),
        }
    }
}
