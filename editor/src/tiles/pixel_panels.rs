//! What stands round the pixel canvas: the previews, the palette and the strip of frames.

use std::collections::HashSet;

use dungeon_content::{
    Animation, Color, Content, Name, Position, Resolver, Size, Subject, Surface, same_name,
};
use dungeon_stage::PlacedActor;
use egui::ecolor::HsvaGamma;
use egui::{Align, Color32, Layout, Rect, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};
use egui_material_icons::icons::*;

use crate::canvas::Thumbnail;
use crate::theme::{self, GRID, tokens};
use crate::widgets::{animation_frame, icon_button, paint_chequers};
use crate::workbench::{Session, TextField, Workbench, paint_animation};

pub(super) const FRAMES_HEIGHT: f32 = 12.0 * GRID;
const SWATCH_SIDE: f32 = 4.5 * GRID;
const MOST_SWATCHES: usize = 512;
/// The map's preview shows this many cells across.
const PREVIEW_CELLS: f32 = 4.5;

#[derive(Default)]
pub(super) struct PixelPanels {
    pub(super) has_onion_skin: bool,
    is_playing: bool,
    previews_map: bool,
    /// The colours, with the content that they were gathered from.
    palette: Option<(Content, Vec<Color>)>,
    /// Where the map's preview looks, for this map and image.
    previewed_cell: Option<(Name, Name, Position)>,
    thumbnail: Thumbnail,
}

impl PixelPanels {
    pub(super) fn side_ui(
        &mut self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        name: &Name,
        frames: &Animation,
    ) {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.previews_map, false, "3×3")
                .on_hover_text("Nine copies, to show the seams");
            ui.selectable_value(&mut self.previews_map, true, "On the map")
                .on_hover_text("Where it is first used on the open map");
        });
        let side = ui.available_width().min(ui.available_height() * 0.45);
        let (room, _) = ui.allocate_exact_size(vec2(ui.available_width(), side), Sense::hover());
        let own_frame = frames
            .frames()
            .iter()
            .position(|frame| same_name(frame, name))
            .unwrap_or(0) as u64;
        let frame = if self.is_playing && frames.frames().len() > 1 {
            animation_frame(ui, bench.content)
        } else {
            own_frame
        };
        ui.painter()
            .rect_filled(room, theme::RADIUS, tokens(ui).canvas);
        if self.previews_map {
            self.paint_map(ui, room, bench, name, frame);
        } else if let Some(image) = frames
            .frame(frame)
            .and_then(|frame| bench.content.image(frame))
        {
            let size = vec2(image.size().width as f32, image.size().height as f32);
            let fit = (room.size() / size / 3.0).min_elem();
            let one = size * if fit >= 1.0 { fit.floor() } else { fit };
            let all = Rect::from_min_size((room.center() - one * 1.5).round(), one * 3.0);
            paint_chequers(ui.painter(), all, GRID);
            for at in Size::new(3, 3).area().positions() {
                dungeon_stage::paint_image(
                    ui.painter(),
                    bench.textures,
                    image,
                    Rect::from_min_size(all.min + one * vec2(at.x as f32, at.y as f32), one)
                        .expand(0.01),
                );
            }
        }
        self.colors_ui(ui, bench);
    }

    fn paint_map(
        &mut self,
        ui: &Ui,
        room: Rect,
        bench: &mut Workbench<'_>,
        image: &Name,
        frame: u64,
    ) {
        let Some((name, map)) = bench.selection.map(bench.content) else {
            return;
        };
        self.previewed_cell
            .take_if(|(known_map, known_image, _)| known_map != name || known_image != image);
        let (.., at) = self.previewed_cell.get_or_insert_with(|| {
            (
                name.clone(),
                image.clone(),
                first_use(bench.content, name, map, image),
            )
        });
        let tile_size = bench.content.tile_size(map) as f32;
        let cell = (room.width() / PREVIEW_CELLS / tile_size).round().max(1.0) * tile_size;
        let corner =
            (room.center() - (vec2(at.x as f32, at.y as f32) + Vec2::splat(0.5)) * cell).round();
        let whole = Rect::from_min_size(
            corner,
            vec2(map.size().width as f32, map.size().height as f32) * cell,
        );
        self.thumbnail
            .paint(&ui.painter_at(room), bench, name, whole, frame);
    }

    fn colors_ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let before = bench.selection.color;
        ui.horizontal(|ui| {
            ui.name_inputs("Colour mixer", |ui| {
                ui.color_edit_button_srgba_unmultiplied(&mut bench.selection.color.0)
                    .on_hover_text("Mix a colour")
            });
            TextField::new("Colour", &before.to_string()).ui(ui, bench, |text, _, selection| {
                selection.color = text.parse()?;
                selection.switch_to_brush();
                Ok(())
            });
        });
        // Not in mid-stroke, which would gather it again at every pixel.
        self.palette.take_if(|(known, _)| {
            !known.shares_images_with(bench.content) && !bench.document.is_in_gesture()
        });
        let (_, colors) = self
            .palette
            .get_or_insert_with(|| (bench.content.clone(), palette(bench.content)));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().interact_size = Vec2::splat(SWATCH_SIDE);
            ui.spacing_mut().item_spacing = Vec2::ZERO;
            ui.horizontal_wrapped(|ui| {
                for color in colors.iter() {
                    swatch_ui(ui, &mut bench.selection.color, *color);
                }
            });
        });
        if bench.selection.color != before {
            bench.selection.switch_to_brush();
        }
    }

    pub(super) fn frames_ui(
        &mut self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        name: &Name,
        frames: &Animation,
    ) {
        let list = frames.frames();
        let current = frames
            .frames()
            .iter()
            .position(|frame| same_name(frame, name))
            .unwrap_or(0);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add_enabled_ui(list.len() > 1, |ui| {
                self.is_playing ^= icon_button(
                    ui,
                    ICON_PLAY_CIRCLE,
                    "Play the frames in the preview",
                    self.is_playing,
                )
                .clicked();
                self.has_onion_skin ^=
                    icon_button(ui, ICON_ANIMATION, "Onion skin", self.has_onion_skin).clicked();
                if icon_button(ui, ICON_DELETE, "Delete this frame", false).clicked() {
                    let name = name.clone();
                    let neighbour = list[if current == 0 { 1 } else { current - 1 }].clone();
                    bench.later(move |session| delete_frame(session, name, neighbour));
                }
                for (icon, label, other) in [
                    (ICON_ARROW_FORWARD, "Move this frame later", current + 1),
                    (
                        ICON_ARROW_BACK,
                        "Move this frame earlier",
                        current.wrapping_sub(1),
                    ),
                ] {
                    if ui
                        .add_enabled_ui(other < list.len(), |ui| {
                            icon_button(ui, icon, label, false)
                        })
                        .inner
                        .clicked()
                    {
                        swap_frames(bench, name, &list[other]);
                    }
                }
            });
            if icon_button(ui, ICON_LIBRARY_ADD, "Add a frame", false).clicked() {
                let frames = frames.clone();
                bench.edit("Add a frame", move |transaction, selection| {
                    selection.image = transaction
                        .add_frame(&frames)?
                        .frames()
                        .last()
                        .and_then(|last| Name::new(last).ok());
                    Ok(())
                });
            }
            ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    for (index, frame) in list.iter().enumerate() {
                        frame_ui(ui, bench, index, frame, index == current);
                    }
                });
            });
        });
    }
}

fn frame_ui(ui: &mut Ui, bench: &mut Workbench<'_>, index: usize, frame: &str, is_current: bool) {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(9.0 * GRID), Sense::click());
    response.widget_info(|| {
        egui::WidgetInfo::selected(
            egui::Role::Button,
            true,
            is_current,
            format!("Frame {}", index + 1),
        )
    });
    paint_chequers(ui.painter(), rect.shrink(2.0), GRID);
    paint_animation(ui, bench, &Animation::new([frame]), rect.shrink(2.0));
    if is_current || response.hovered() {
        ui.painter().rect_stroke(
            rect,
            theme::RADIUS,
            Stroke::new(
                2.0,
                if is_current {
                    tokens(ui).accent
                } else {
                    tokens(ui).quiet
                },
            ),
            StrokeKind::Inside,
        );
    }
    if response.on_hover_text(frame).clicked() {
        bench.selection.image = Name::new(frame).ok();
    }
}

/// The pictures change places and the names stay, so that the numbers stay in order.
fn swap_frames(bench: &mut Workbench<'_>, name: &Name, other: &str) {
    let (content, name, other) = (bench.content, name.clone(), other.to_owned());
    let Some((own, others)) = content
        .image(&name)
        .cloned()
        .zip(content.image(&other).cloned())
    else {
        return;
    };
    bench.edit("Move a frame", move |transaction, selection| {
        selection.image = Name::new(&other).ok();
        transaction.change_image(&name, |image| image.clone_from(&others))?;
        transaction.change_image(&other, |image| image.clone_from(&own))
    });
}

fn swatch_ui(ui: &mut Ui, chosen: &mut Color, color: Color) {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(SWATCH_SIDE), Sense::click());
    let (is_chosen, [red, green, blue, alpha]) = (color == *chosen, color.0);
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_chosen, color));
    if alpha < u8::MAX {
        paint_chequers(ui.painter(), rect.shrink(1.0), GRID);
    }
    ui.painter().rect_filled(
        rect.shrink(1.0),
        0.0,
        Color32::from_rgba_unmultiplied(red, green, blue, alpha),
    );
    if is_chosen || response.hovered() {
        ui.painter().rect_stroke(
            rect,
            2.0,
            Stroke::new(
                2.0,
                if is_chosen {
                    tokens(ui).text
                } else {
                    tokens(ui).quiet
                },
            ),
            StrokeKind::Inside,
        );
    }
    if response.on_hover_text(color.to_string()).clicked() {
        *chosen = color;
    }
}

/// The game's colours in ramps: by hue, then from dark to light. A game with few gets those of the starter game too.
fn palette(content: &Content) -> Vec<Color> {
    const STARTERS: [u32; 16] = [
        0x141B30, 0x232C48, 0x3B4468, 0x5A6680, 0x8490AA, 0xF2ECD8, 0x5C3A2A, 0x8A5A3C, 0xE08A3C,
        0xFFC45E, 0x9E2F48, 0xFF7E6B, 0x2F6B4F, 0x6FBF73, 0x2A7F94, 0x6FD6E8,
    ];
    let mut colors = HashSet::new();
    for color in content
        .images()
        .iter()
        .flat_map(|(_, image)| image.values().chunk_by(|a, b| a == b))
        .map(|run| run[0])
    {
        if color.0[3] > 0 {
            colors.insert(color);
        }
        if colors.len() == MOST_SWATCHES {
            break;
        }
    }
    if colors.len() < STARTERS.len() {
        colors.extend(STARTERS.map(|rgb| Color((rgb << 8 | 0xFF).to_be_bytes())));
    }
    let mut colors: Vec<_> = colors.into_iter().collect();
    colors.sort_by_cached_key(|color| {
        let [red, green, blue, alpha] = color.0;
        let hue = (HsvaGamma::from(Color32::from_rgb(red, green, blue)).h * 6.0 + 0.9) as u32 % 6;
        (
            alpha < u8::MAX,
            hue,
            2 * u32::from(red) + 5 * u32::from(green) + u32::from(blue),
            *color,
        )
    });
    colors
}

/// The first actor or cell of a map that shows the image, or else the map's middle.
fn first_use(content: &Content, name: &Name, map: &dungeon_content::Map, image: &str) -> Position {
    let shows = |frames: &Animation| frames.frames().iter().any(|frame| same_name(frame, image));
    let actor = PlacedActor::all_on(content, name)
        .into_iter()
        .find(|actor| shows(&actor.animation))
        .map(|actor| actor.area.origin);
    let resolver = Resolver::new(content);
    let tiles: Vec<_> = map
        .legend()
        .iter()
        .map(|tile| shows(&resolver.tile(tile).frames))
        .collect();
    let mut cells = map
        .layers()
        .iter()
        .filter(|_| tiles.contains(&true))
        .flat_map(|layer| layer.cells().filled_cells());
    let cell = || {
        cells
            .find(|(_, cell)| cell.legend_index().is_some_and(|index| tiles[index]))
            .map(|(at, _)| at)
    };
    actor.or_else(cell).unwrap_or(Position::new(
        map.size().width as i32 / 2,
        map.size().height as i32 / 2,
    ))
}

/// A frame that is also a tile of its own, on a map or with properties, is not deleted without asking.
fn delete_frame(session: &mut Session, frame: dungeon_content::Name, neighbour: String) {
    let subject = Subject::Tile(frame.clone());
    let is_tile = session.content().tile_entries().contains(&frame)
        || session
            .content()
            .uses(&subject)
            .iter()
            .any(|found| found.cell.is_some());
    let asked = if is_tile {
        vec![subject.clone()]
    } else {
        Vec::new()
    };
    session.ask_to_delete(frame.to_string(), &asked, move |session| {
        session.edit("Delete a frame", move |transaction, selection| {
            selection.image = dungeon_content::Name::new(&neighbour).ok();
            transaction.remove(&subject)
        });
    });
}
