//! The game's artwork in the editor: crisp, animated, and on a chequerboard.

use dungeon_content::conditions::animation::IDLE_RATE;
use dungeon_content::{Animation, Content};
use dungeon_stage::paint_image;
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Align2, Color32, ColorImage, FontId, Id, Painter, Rect, Response, Role, Sense, Stroke,
    StrokeKind, TextureHandle, TextureOptions, Ui, Vec2, WidgetInfo, vec2,
};
use egui_material_icons::icons::{ICON_BLOCK, ICON_BROKEN_IMAGE};

use crate::requests::Workbench;
use crate::theme::{self, GRID, tokens};

pub(crate) const CELL_SIZE: Vec2 = vec2(19.0 * GRID, 21.0 * GRID);
const PICTURE_SIDE: f32 = 12.0 * GRID;

/// How many times animations have changed frame by now. Asks for a repaint at the next change, so call it only
/// for something animated that is in view.
pub(crate) fn animation_frame(context: &egui::Context, content: &Content) -> u64 {
    let rate = f64::from(content.conditions().get(&IDLE_RATE));
    let (frames, frame_time) = context.input(|input| (input.time * rate, input.predicted_dt));
    // egui wakes one frame early for a timed repaint, which would be just before the change.
    context.request_repaint_after_secs(((1.0 - frames.fract()) / rate) as f32 + frame_time);
    frames as u64
}

/// Fills `rect` with squares of `side` points, counted from its top left corner.
pub(crate) fn paint_chequers(painter: &Painter, rect: Rect, side: f32) {
    let (context, [dark, light]) = (painter.ctx(), tokens(painter.ctx()).chequers);
    let id = Id::unique(("chequers", dark));
    let texture = context
        .data(|data| data.get_temp::<TextureHandle>(id))
        .unwrap_or_else(|| {
            let texture = context.load_texture(
                "chequers",
                ColorImage::new([2, 2], vec![dark, light, light, dark]),
                TextureOptions::NEAREST_REPEAT,
            );
            context.data_mut(|data| data.insert_temp(id, texture.clone()));
            texture
        });
    let seen = rect.intersect(painter.clip_rect());
    if seen.is_positive() {
        let start = (seen.min - rect.min) / (2.0 * side);
        painter.image(
            texture.id(),
            seen,
            Rect::from_min_size(
                (start - start.floor()).to_pos2(),
                seen.size() / (2.0 * side),
            ),
            Color32::WHITE,
        );
    }
}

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

/// An ability's sprite, and then `text`.
pub(crate) fn ability_ui(
    ui: &mut Ui,
    textures: &mut dungeon_stage::Textures,
    content: &Content,
    name: &str,
    text: &str,
) {
    let (room, _) = ui.allocate_exact_size(Vec2::splat(4.0 * GRID), egui::Sense::hover());
    let frames = content
        .abilities()
        .get(name)
        .map(|ability| ability.frames());
    let image = frames.and_then(|frames| {
        content.image(frames.frame(if frames.frames().len() > 1 {
            animation_frame(ui, content)
        } else {
            0
        })?)
    });
    match image {
        Some(image) => _ = paint_image(ui.painter(), textures, image, room),
        None => {
            _ = ui.painter().rect_filled(
                room.shrink(2.0),
                1.0,
                tokens(ui).quiet.gamma_multiply(0.5),
            )
        }
    }
    ui.label(text);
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

/// A scrolling grid of `count` cells of [`CELL_SIZE`], of which only those in view are made. It scrolls to
/// `reveal` if that is out of view.
pub(crate) fn gallery_ui(
    ui: &mut Ui,
    count: usize,
    reveal: Option<usize>,
    mut cell_ui: impl FnMut(&mut Ui, usize),
) {
    ui.spacing_mut().item_spacing = Vec2::ZERO;
    let columns = (((ui.available_width() - 2.0 * GRID) / CELL_SIZE.x) as usize).max(1);
    let gap = ((ui.available_width() - 2.0 * GRID) / columns as f32 - CELL_SIZE.x)
        .max(0.0)
        .floor();
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        CELL_SIZE.y,
        count.div_ceil(columns),
        |ui, rows| {
            if let Some(index) = reveal {
                let down = ((index / columns) as f32 - rows.start as f32) * CELL_SIZE.y;
                let row = Rect::from_min_size(ui.max_rect().min + vec2(0.0, down), CELL_SIZE);
                ui.scroll_to_rect_animation(row, None, egui::style::ScrollAnimation::none());
            }
            for row in rows {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = gap;
                    for index in row * columns..count.min((row + 1) * columns) {
                        ui.push_id(index, |ui| cell_ui(ui, index));
                    }
                });
            }
        },
    );
}
