//! The only source of colours and sizes. Both themes are made from the same tokens.

use egui::{
    Color32, CornerRadius, FontId, Margin, Shadow, Stroke, TextStyle, Theme, Visuals, vec2,
};

/// All spacing is a multiple of this.
pub(crate) const GRID: f32 = 4.0;
pub(crate) const ROW_HEIGHT: f32 = 6.0 * GRID;
pub(crate) const TAB_HEIGHT: f32 = 7.0 * GRID;
pub(crate) const TOOL_SIDE: f32 = 7.0 * GRID;
/// Any wider, and a value is too far from its label and its revert button.
pub(crate) const WIDEST_FORM: f32 = 200.0 * GRID;
pub(crate) const ICON_SIZE: f32 = 17.0;
pub(crate) const RADIUS: u8 = 4;
pub(crate) const BODY_SIZE: f32 = 13.0;
pub(crate) const SMALL_SIZE: f32 = 11.0;
pub(crate) const HEADING_SIZE: f32 = 16.0;

pub(crate) struct Tokens {
    /// The colour behind panels: of bars, tabs and gaps.
    pub(crate) frame: Color32,
    pub(crate) panel: Color32,
    /// The fill of buttons and pop-ups.
    pub(crate) raised: Color32,
    pub(crate) hovered: Color32,
    /// The fill of text fields and insets.
    pub(crate) sunken: Color32,
    /// The fill of checkboxes, and of the rails of sliders.
    well: Color32,
    pub(crate) line: Color32,
    /// The line around controls, where their fill alone is too like the panel's.
    pub(crate) outline: Color32,
    pub(crate) text: Color32,
    pub(crate) quiet: Color32,
    pub(crate) accent: Color32,
    /// The accent, where it must be read as text.
    pub(crate) accent_text: Color32,
    pub(crate) on_accent: Color32,
    pub(crate) selected: Color32,
    pub(crate) danger: Color32,
    pub(crate) good: Color32,
    /// These tell the kinds of action in a rule apart.
    pub(crate) kinds: [Color32; 5],
    pub(crate) canvas: Color32,
    pub(crate) chequers: [Color32; 2],
}

/// Marks drawn over artwork, which is the same in both themes.
pub(crate) mod overlay {
    use egui::Color32;

    use crate::theme::rgb;

    pub(crate) const ACCENT: Color32 = rgb(0xFFC45E);
    pub(crate) const LIGHT: Color32 = rgb(0xF2ECD8);
    pub(crate) const SHADE: Color32 = Color32::from_rgba_premultiplied(8, 9, 16, 190);
    pub(crate) const GRID: Color32 = Color32::from_rgba_premultiplied(26, 27, 32, 44);
    pub(crate) const PATH: Color32 = rgb(0x8BE38B);
    pub(crate) const MUSIC: Color32 = rgb(0xD7A2FF);
    pub(crate) const BLOCKED: Color32 = Color32::from_rgba_premultiplied(96, 22, 18, 100);
    pub(crate) const BROKEN: Color32 = Color32::from_rgba_premultiplied(110, 0, 110, 130);
    pub(crate) const DANGER: Color32 = rgb(0xFF5A4E);
    pub(crate) const UNREACHED: Color32 = Color32::from_rgba_premultiplied(70, 10, 22, 150);
    pub(crate) const LINK: Color32 = rgb(0x6FD6E8);
    /// The cells that rules name.
    pub(crate) const RULE: Color32 = rgb(0xF5A9CC);

    /// Colours for things that are numbered from 1, of which neighbours differ clearly.
    pub(crate) fn in_order(number: usize) -> Color32 {
        [
            PATH,
            LINK,
            ACCENT,
            MUSIC,
            rgb(0xFF9A8A),
            rgb(0x8FA8FF),
            rgb(0xE6E66E),
        ][(number - 1) % 7]
    }
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const DARK: Tokens = Tokens {
    frame: rgb(0x12151D),
    panel: rgb(0x1B202B),
    raised: rgb(0x283040),
    hovered: rgb(0x353F54),
    sunken: rgb(0x12161F),
    well: rgb(0x353F54),
    line: rgb(0x2E3648),
    outline: Color32::TRANSPARENT,
    text: rgb(0xDDE3EF),
    quiet: rgb(0x8E99B0),
    accent: rgb(0xF5B14C),
    accent_text: rgb(0xF7BD66),
    on_accent: rgb(0x221604),
    selected: rgb(0x453924),
    danger: rgb(0xFF8A78),
    good: rgb(0x74D19B),
    kinds: [
        rgb(0x7CC4F2),
        rgb(0xC4A6F5),
        rgb(0x74D19B),
        rgb(0x6FD6D0),
        rgb(0xF09CC0),
    ],
    canvas: rgb(0x0C0E14),
    chequers: [rgb(0x2A2F3B), rgb(0x343A48)],
};

const LIGHT: Tokens = Tokens {
    frame: rgb(0xD3D8E3),
    panel: rgb(0xF4F5F9),
    raised: rgb(0xE6E9F0),
    hovered: rgb(0xC5CCDB),
    sunken: rgb(0xFFFFFF),
    well: rgb(0xDCE0EA),
    line: rgb(0xC8CEDB),
    outline: rgb(0xBDC4D3),
    text: rgb(0x1E2533),
    quiet: rgb(0x5F6A80),
    accent: rgb(0xF0A22E),
    accent_text: rgb(0x8F5400),
    on_accent: rgb(0x221604),
    selected: rgb(0xFAE3BA),
    danger: rgb(0xBE3521),
    good: rgb(0x1B7A46),
    kinds: [
        rgb(0x17639B),
        rgb(0x6A3FB5),
        rgb(0x1B7A46),
        rgb(0x0D7470),
        rgb(0xA82F68),
    ],
    canvas: rgb(0xB9C0CE),
    chequers: [rgb(0xD5D9E2), rgb(0xE8EBF0)],
};

pub(crate) fn tokens(context: &egui::Context) -> &'static Tokens {
    if context.theme() == Theme::Dark {
        &DARK
    } else {
        &LIGHT
    }
}

pub(crate) fn install(context: &egui::Context) {
    dungeon_stage::install_fonts(context);
    egui_material_icons::initialize(context);
    // Ctrl+0, Ctrl+Plus and Ctrl+Minus zoom the canvas.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.set_visuals_of(Theme::Dark, visuals(Visuals::dark(), &DARK));
    context.set_visuals_of(Theme::Light, visuals(Visuals::light(), &LIGHT));
    context.all_styles_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Body, FontId::proportional(BODY_SIZE)),
            (TextStyle::Button, FontId::proportional(BODY_SIZE)),
            (TextStyle::Small, FontId::proportional(SMALL_SIZE)),
            (TextStyle::Heading, dungeon_stage::bold(HEADING_SIZE)),
        ]);
        style.interaction.selectable_labels = false;
        let spacing = &mut style.spacing;
        spacing.item_spacing = vec2(GRID, GRID);
        spacing.button_padding = vec2(2.0 * GRID, GRID / 2.0);
        spacing.interact_size = vec2(ROW_HEIGHT, ROW_HEIGHT);
        spacing.menu_margin = Margin::same(GRID as i8);
        spacing.window_margin = Margin::same(4 * GRID as i8);
        spacing.icon_width = 4.0 * GRID;
        spacing.icon_width_inner = 2.5 * GRID;
        spacing.icon_spacing = 2.0 * GRID;
        spacing.tooltip_width = 80.0 * GRID;
        spacing.scroll = egui::style::ScrollStyle::thin();
        spacing.scroll.foreground_color = false;
    });
}

fn visuals(mut visuals: Visuals, tokens: &Tokens) -> Visuals {
    let widgets = &mut visuals.widgets;
    for (widget, fill, outline) in [
        (&mut widgets.noninteractive, tokens.panel, tokens.line),
        (&mut widgets.inactive, tokens.raised, tokens.outline),
        (&mut widgets.hovered, tokens.hovered, tokens.outline),
        (&mut widgets.active, tokens.hovered, tokens.accent),
        (&mut widgets.open, tokens.hovered, tokens.outline),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::new(1.0, outline);
        widget.fg_stroke = Stroke::new(1.5, tokens.text);
        widget.corner_radius = CornerRadius::same(RADIUS);
        widget.expansion = 0.0;
    }
    widgets.inactive.bg_fill = tokens.well;
    visuals.selection.bg_fill = tokens.selected;
    visuals.selection.stroke = Stroke::new(1.0, tokens.accent_text);
    visuals.text_cursor.stroke.color = tokens.accent_text;
    let shadow = Shadow {
        offset: [0, 6],
        blur: 20,
        spread: 0,
        color: Color32::from_black_alpha(if visuals.dark_mode { 130 } else { 50 }),
    };
    Visuals {
        weak_text_color: Some(tokens.quiet),
        hyperlink_color: tokens.accent_text,
        faint_bg_color: tokens.panel.lerp_to_gamma(tokens.raised, 0.35),
        extreme_bg_color: tokens.sunken,
        code_bg_color: tokens.sunken,
        warn_fg_color: tokens.accent_text,
        error_fg_color: tokens.danger,
        panel_fill: tokens.panel,
        window_fill: tokens.panel,
        window_stroke: Stroke::new(1.0, tokens.line),
        window_corner_radius: CornerRadius::same(2 * RADIUS),
        menu_corner_radius: CornerRadius::same(RADIUS + 2),
        window_shadow: shadow,
        popup_shadow: shadow,
        slider_trailing_fill: true,
        ..visuals
    }
}
