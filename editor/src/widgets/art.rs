//! The game's artwork in the editor: crisp, animated, and on a chequerboard.

use dungeon_content::Content;
use dungeon_content::conditions::animation::IDLE_RATE;
use dungeon_stage::paint_image;
use egui::{Color32, ColorImage, Id, Painter, Rect, TextureHandle, TextureOptions, Ui, Vec2, vec2};

use crate::theme::{GRID, tokens};

pub(crate) const CELL_SIZE: Vec2 = vec2(19.0 * GRID, 21.0 * GRID);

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
