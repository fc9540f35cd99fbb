//! The game's artwork in the editor: crisp, animated, and on a chequerboard.

use dungeon_content::conditions::animation::IDLE_RATE;
use dungeon_content::{Area, Content, Flips, Position, Resolver, Size, Stamp};
use dungeon_stage::{Textures, paint_image};
use egui::{Color32, ColorImage, Id, Painter, Rect, TextureHandle, TextureOptions, Ui, Vec2, vec2};

use crate::theme::{GRID, overlay, tokens};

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
    if let Some(shape) = dungeon_stage::fills::chequers(painter, rect, side, [dark, light]) {
        painter.add(shape);
        return;
    }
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
    textures: &mut Textures,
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
    let (all, whole) = (
        count.div_ceil(columns),
        ((ui.available_height() / CELL_SIZE.y) as usize).max(1),
    );
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        CELL_SIZE.y,
        // With one to spare, the last page too can start with a whole row.
        all + usize::from(all > whole),
        |ui, rows| {
            let top = ui.max_rect().min;
            let place = |row: usize| {
                Rect::from_min_size(
                    top + vec2(0.0, (row as f32 - rows.start as f32) * CELL_SIZE.y),
                    CELL_SIZE,
                )
            };
            if let Some(row) = reveal.map(|index| index / columns)
                && !ui.clip_rect().y_range().contains(place(row).center().y)
            {
                let first = row
                    .saturating_sub((whole - 1) / 2)
                    .min(all.saturating_sub(whole));
                ui.scroll_to_rect_animation(
                    place(first),
                    Some(egui::Align::TOP),
                    egui::style::ScrollAnimation::none(),
                );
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

/// Paints the first frame of a tile over `cell`. A tile that the game lacks is a stain.
pub(crate) fn paint_tile(
    painter: &Painter,
    textures: &mut Textures,
    content: &Content,
    (tile, flips): (&str, Flips),
    cell: Rect,
) {
    let frames = Resolver::new(content).tile(tile).frames;
    let Some(image) = frames.frame(0).and_then(|frame| content.image(frame)) else {
        painter.rect_filled(cell, 0.0, overlay::BROKEN);
        return;
    };
    let mut mesh = egui::Mesh::with_texture(textures.get(painter.ctx(), image));
    mesh.add_rect_with_uv(
        cell,
        Rect::from_min_size(egui::Pos2::ZERO, Vec2::splat(1.0)),
        Color32::WHITE,
    );
    for vertex in &mut mesh.vertices {
        let x = if flips.horizontal {
            1.0 - vertex.uv.x
        } else {
            vertex.uv.x
        };
        let y = if flips.vertical {
            1.0 - vertex.uv.y
        } else {
            vertex.uv.y
        };
        vertex.uv = if flips.diagonal {
            egui::pos2(y, x)
        } else {
            egui::pos2(x, y)
        };
    }
    painter.add(mesh);
}

/// The largest rectangle of square cells in the middle of `room`.
pub(crate) fn fit_cells(size: Size, room: Rect) -> Rect {
    let size = vec2(size.width as f32, size.height as f32);
    Rect::from_center_size(room.center(), size * (room.size() / size).min_elem())
}

/// The part of `rect` that `area` has, if `rect` is divided into `size` cells.
pub(crate) fn rect_of_cells(rect: Rect, size: Size, area: Area) -> Rect {
    let side = rect.width() / size.width as f32;
    let corner = |at: Position| rect.min + vec2(at.x as f32, at.y as f32) * side;
    Rect::from_min_max(
        corner(area.origin),
        corner(area.last() + Position::new(1, 1)),
    )
}

/// The cell at a point, if `rect` is divided into `size` cells. It may lie outside them.
pub(crate) fn cell_of_point(rect: Rect, size: Size, point: egui::Pos2) -> Position {
    let cell = ((point - rect.min) * size.width as f32 / rect.width()).floor();
    Position::new(cell.x as i32, cell.y as i32)
}

/// Paints what is in view of a stamp over `rect`, which has its shape.
pub(crate) fn paint_stamp(
    painter: &Painter,
    textures: &mut Textures,
    content: &Content,
    stamp: &Stamp,
    rect: Rect,
) {
    let (size, seen) = (stamp.size(), rect.intersect(painter.clip_rect()));
    // Cells that are smaller than a point would cost much and show nothing.
    if !seen.is_positive() || rect.width() < size.width as f32 {
        return;
    }
    let area = Area::between(
        cell_of_point(rect, size, seen.min),
        cell_of_point(rect, size, seen.max),
    );
    for at in area.intersection(size.area()).positions() {
        if let Some(tile) = stamp.get(at) {
            paint_tile(
                painter,
                textures,
                content,
                tile,
                rect_of_cells(rect, size, Area::new(at, Size::ONE)),
            );
        }
    }
}

/// Fits a file of `pictures/` into `room`. Says whether it could be read.
pub(crate) fn paint_picture(ui: &Ui, file: &dungeon_content::FileData, room: Rect) -> bool {
    let Some(picture) = dungeon_stage::picture_texture(ui.ctx(), file) else {
        return false;
    };
    let fit = (room.size() / picture.size).min_elem();
    let size = picture.size * if fit >= 2.0 { fit.floor() } else { fit };
    let whole = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
    let place = Rect::from_center_size(room.center(), size);
    (ui.painter()).image(picture.id, place, whole, egui::Color32::WHITE);
    true
}
