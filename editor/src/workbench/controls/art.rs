//! The game's animations as pictures and as cells of a gallery.

use dungeon_content::property::actor;
use dungeon_content::{Animation, Traits};
use dungeon_stage::paint_image;
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Align2, FontId, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo,
    vec2,
};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::*;

use super::RowIcon;
use crate::theme::{self, GRID, tokens};
use crate::widgets::{CELL_SIZE, animation_frame, paint_chequers};
use crate::workbench::Workbench;

const PICTURE_SIDE: f32 = 12.0 * GRID;

/// Plays an animation in `room`. The Empty animation and a missing image each have a mark of their own.
pub(crate) fn paint_animation(
    ui: &Ui,
    bench: &mut Workbench<'_>,
    animation: &Animation,
    room: Rect,
) {
    if !ui.is_rect_visible(room) {
        return;
    }
    let frame = if animation.frames().len() > 1 {
        animation_frame(ui, bench.content)
    } else {
        0
    };
    let (icon, color) = match animation.frame(frame).map(|name| bench.content.image(name)) {
        Some(Some(image)) => {
            paint_image(ui.painter(), bench.textures, image, room);
            return;
        }
        Some(None) => (ICON_BROKEN_IMAGE, tokens(ui).danger),
        None => (ICON_BLOCK, tokens(ui).quiet.gamma_multiply(0.7)),
    };
    let font = FontId::new(
        (room.height() * 0.5).max(theme::BODY_SIZE),
        icon.font_family(),
    );
    ui.painter().text(
        room.center(),
        Align2::CENTER_CENTER,
        icon.codepoint,
        font,
        color,
    );
}

/// A picture with its name below.
pub(crate) struct GalleryCell<'a> {
    pub(crate) animation: &'a Animation,
    pub(crate) label: &'a str,
    pub(crate) is_selected: bool,
}

impl GalleryCell<'_> {
    pub(crate) fn ui(self, ui: &mut Ui, bench: &mut Workbench<'_>) -> Response {
        let (response, picture) = Self::frame_ui(ui, self.label, self.is_selected);
        paint_chequers(ui.painter(), picture, PICTURE_SIDE / 8.0);
        paint_animation(ui, bench, self.animation, picture);
        response
    }

    /// The cell without its picture. Gives the room for that.
    pub(crate) fn frame_ui(ui: &mut Ui, label: &str, is_selected: bool) -> (Response, Rect) {
        let (rect, response) = ui.allocate_exact_size(CELL_SIZE, Sense::click_and_drag());
        response.widget_info(|| {
            WidgetInfo::selected(Role::Button, ui.is_enabled(), is_selected, label)
        });
        let (tokens, painter) = (tokens(ui), ui.painter());
        if is_selected {
            painter.rect(
                rect,
                theme::RADIUS,
                tokens.selected,
                Stroke::new(1.0, tokens.accent),
                StrokeKind::Inside,
            );
        } else if response.hovered() || response.has_focus() {
            painter.rect_filled(rect, theme::RADIUS, tokens.raised);
        }
        let picture = Rect::from_min_size(
            rect.center_top() + vec2(-PICTURE_SIDE / 2.0, GRID),
            Vec2::splat(PICTURE_SIDE),
        );
        let color = if is_selected {
            tokens.accent_text
        } else {
            tokens.quiet
        };
        let mut job = LayoutJob::simple_singleline(
            label.to_owned(),
            FontId::proportional(theme::SMALL_SIZE),
            color,
        );
        job.sections[0].format.line_height = Some(theme::SMALL_SIZE + 2.0);
        job.wrap = TextWrapping {
            max_width: rect.width() - GRID,
            max_rows: 2,
            ..Default::default()
        };
        job.halign = Align::Center;
        let galley = painter.layout_job(job);
        let is_cut = galley.elided;
        painter.galley(
            picture.center_bottom() + vec2(0.0, GRID / 2.0),
            galley,
            color,
        );
        (
            if is_cut {
                response.on_hover_text(label)
            } else {
                response
            },
            picture,
        )
    }
}

/// What stands for a thing: its sprite, or an icon for its kind.
pub(crate) enum Portrait {
    Sprite(Animation),
    Icon(MaterialIcon),
}

impl Portrait {
    pub(crate) fn of_actor(traits: &Traits<'_>) -> Self {
        let sprites = [&actor::SPRITE, &actor::OPEN_SPRITE].map(|key| traits.get(key));
        match sprites.into_iter().find(|sprite| !sprite.is_empty()) {
            Some(sprite) => Self::Sprite(sprite),
            None => Self::Icon(icon_of(traits)),
        }
    }

    pub(crate) fn row_icon(&self) -> RowIcon<'_> {
        match self {
            Self::Sprite(sprite) => RowIcon::Sprite(sprite),
            Self::Icon(icon) => RowIcon::Icon(*icon),
        }
    }
}

fn icon_of(traits: &Traits<'_>) -> MaterialIcon {
    if traits.own().get(&actor::GRANTER) {
        ICON_AUTO_AWESOME
    } else if traits.get(&actor::GOAL) {
        ICON_FLAG
    } else if traits.get(&actor::PORTAL).is_some() {
        ICON_DOOR_OPEN
    } else if !traits.get(&actor::BGM).is_empty() {
        ICON_MUSIC_NOTE
    } else {
        ICON_PERSON
    }
}
