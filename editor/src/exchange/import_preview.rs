//! What an import would add, as pictures.

use std::collections::HashSet;
use std::sync::Arc;

use dungeon_content::exchange::Import;
use dungeon_content::property::actor;
use dungeon_content::{
    Animation, Content, Direction, Joins, Map, Name, Position, Resolver, Size, Stamp, Walls,
};
use egui::{Color32, ColorImage, ScrollArea, Sense, TextureHandle, TextureOptions, Ui, Vec2, vec2};
use egui_material_icons::icons::ICON_FILE_OPEN;

use crate::canvas::Thumbnail;
use crate::theme::GRID;
use crate::widgets::{
    animation_frame, combo_box, empty_ui, fit_cells, paint_chequers, paint_stamp,
};
use crate::workbench::Workbench;

const IMAGE_SIDE: f32 = 13.0 * GRID;

#[derive(Default)]
pub(super) struct ImportPreview {
    pub(super) shown_map: usize,
    thumbnail: Thumbnail,
    /// The stamps that show the palette or the terrains, each with its name.
    sheets: Option<Vec<(Name, Stamp)>>,
    /// A picture of the cells that block, with the index of its map.
    walls: Option<(usize, TextureHandle)>,
}

impl ImportPreview {
    /// Call when another import is to be shown.
    pub(super) fn forget(&mut self) {
        self.sheets = None;
        self.walls = None;
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>, import: &Import) {
        if !import.maps.is_empty() {
            return self.map_ui(ui, bench, import);
        }
        let sheets = self.sheets.get_or_insert_with(|| sheets(import));
        if !import.characters.is_empty() {
            characters_ui(ui, bench, import);
        } else if !sheets.is_empty() {
            sheets_ui(ui, bench, import, sheets);
        } else {
            images_ui(ui, bench, import);
        }
    }

    fn map_ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>, import: &Import) {
        let shown = &mut self.shown_map;
        *shown = (*shown).min(import.maps.len() - 1);
        ui.horizontal(|ui| {
            if import.maps.len() > 1 {
                combo_box("map")
                    .show_index(ui, shown, import.maps.len(), |index| {
                        import.maps[index].as_str()
                    })
                    .accessible_name("Map to preview");
            }
            ui.weak("Red cells block.");
        });
        let name = &import.maps[*shown];
        let room = named_room(ui, ui.available_size(), name);
        let Some(map) = import.content.maps().get(name) else {
            return;
        };
        let rect = fit_cells(map.size(), room);
        self.thumbnail.paint_from(
            ui.painter(),
            bench.gpu,
            &import.content,
            (name, &Name::nearest("the import")),
            rect,
            0,
        );
        self.walls.take_if(|(index, _)| index != shown);
        let (_, walls) = self.walls.get_or_insert_with(|| {
            let picture = walls_picture(&import.content, name, map);
            (
                *shown,
                ui.ctx()
                    .load_texture("imported walls", picture, TextureOptions::NEAREST),
            )
        });
        egui::Image::new(&*walls).paint_at(ui, rect);
    }
}

fn sheets(import: &Import) -> Vec<(Name, Stamp)> {
    // A patch with a corner missing shows every edge, and both kinds of corner.
    let size = Size::new(3, 3);
    let is_filled = |at: Position| size.contains(at) && at != Position::new(2, 0);
    let patch = |name: &Name| {
        let terrain = import.content.terrain(name)?;
        let tile = |at: Position| {
            terrain
                .nearest(Joins::from_fn(|offset| is_filled(at + offset)))
                .first()
                .copied()
                .filter(|_| is_filled(at))
        };
        Some((
            name.clone(),
            Stamp::from_fn(size, |at| Some((tile(at)?.as_str(), Default::default()))),
        ))
    };
    let palettes = import
        .palettes
        .iter()
        .filter_map(|name| Some((name.clone(), import.content.palette(name)?)));
    palettes
        .chain(import.terrains.iter().filter_map(patch))
        .collect()
}

fn named_room(ui: &mut Ui, size: Vec2, name: &str) -> egui::Rect {
    let (room, response) = ui.allocate_exact_size(size, Sense::hover());
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Image, true, format!("Preview of {name}"))
    });
    response.on_hover_text(name);
    room
}

fn sheets_ui(ui: &mut Ui, bench: &mut Workbench<'_>, import: &Import, sheets: &[(Name, Stamp)]) {
    let size = if sheets.len() == 1 {
        ui.available_size()
    } else {
        Vec2::splat(24.0 * GRID)
    };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            for (name, stamp) in sheets {
                let rect = fit_cells(stamp.size(), named_room(ui, size, name));
                paint_chequers(ui.painter(), rect, 2.0 * GRID);
                paint_stamp(ui.painter(), bench.textures, &import.content, stamp, rect);
            }
        });
    });
}

/// Each character walks in the four directions, so that a wrong layout shows at once.
fn characters_ui(ui: &mut Ui, bench: &mut Workbench<'_>, import: &Import) {
    let content = &import.content;
    let (frame, is_alone) = (animation_frame(ui, content), import.characters.len() == 1);
    let columns = if is_alone { 1 } else { 2 };
    let side = (ui.available_width() / (4 * columns) as f32 - 2.0 * GRID).floor();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        egui::Grid::new("characters")
            .min_col_width(0.0)
            .show(ui, |ui| {
                for (index, name) in import.characters.iter().enumerate() {
                    let Some(own) = content.actor_named(name).and_then(|key| content.actor(key))
                    else {
                        continue;
                    };
                    let animations = Resolver::new(content).traits(own).get(&actor::ANIMATIONS);
                    for way in [
                        Direction::Down,
                        Direction::Left,
                        Direction::Right,
                        Direction::Up,
                    ] {
                        ui.vertical(|ui| {
                            let room = named_room(
                                ui,
                                Vec2::splat(side),
                                &format!("{name} walking {}", way.name()),
                            );
                            paint_chequers(ui.painter(), room, 2.0 * GRID);
                            let walk = Animation::for_state(&animations, "walk", way.name());
                            if let Some(image) =
                                walk.and_then(|walk| content.image(walk.frame(frame)?))
                            {
                                dungeon_stage::paint_image(
                                    ui.painter(),
                                    bench.textures,
                                    image,
                                    room,
                                );
                            }
                            if index < columns {
                                ui.weak(format!("Walks {}", way.name()));
                            }
                        });
                    }
                    if (index + 1) % columns == 0 {
                        ui.end_row();
                    }
                }
            });
    });
}

/// A pixel for each cell, or for each few of a very large map.
fn walls_picture(content: &Content, name: &Name, map: &Arc<Map>) -> ColorImage {
    const MOST_SIDE: u32 = 1024;
    /// It is nearly opaque, or it would be grey over water.
    const RED: Color32 = Color32::from_rgba_premultiplied(176, 24, 24, 190);
    let resolver = Resolver::new(content);
    let (walls, size) = (Walls::of(map, &resolver), map.size());
    let blocking = content.actors_on(name).into_iter().filter_map(|(key, _)| {
        let traits = resolver.traits(content.actor(key)?);
        Some(
            traits
                .footprint()
                .filter(|_| traits.get(&actor::BLOCKING))?
                .1,
        )
    });
    let held: HashSet<_> = blocking
        .flat_map(|area| area.intersection(size.area()).positions())
        .collect();
    let step = size.width.max(size.height).div_ceil(MOST_SIDE);
    let shown = Size::new(size.width.div_ceil(step), size.height.div_ceil(step));
    let pixel = |at: Position| {
        let at = Position::new(at.x * step as i32, at.y * step as i32);
        if walls.contain(at) || held.contains(&at) {
            RED
        } else {
            Color32::TRANSPARENT
        }
    };
    ColorImage::new(
        [shown.width as usize, shown.height as usize],
        shown.area().positions().map(pixel).collect(),
    )
}

fn images_ui(ui: &mut Ui, bench: &mut Workbench<'_>, import: &Import) {
    ui.spacing_mut().item_spacing = vec2(GRID, GRID);
    if import.images.is_empty() {
        return empty_ui(
            ui,
            ICON_FILE_OPEN,
            "The game has all of these pictures already.",
            |_| {},
        );
    }
    let side = if import.images.len() <= 2 {
        ui.available_height()
    } else {
        IMAGE_SIDE
    };
    let columns = ((ui.available_width() / (side + GRID)) as usize).max(1);
    ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        side,
        import.images.len().div_ceil(columns),
        |ui, rows| {
            for row in import
                .images
                .chunks(columns)
                .take(rows.end)
                .skip(rows.start)
            {
                ui.horizontal(|ui| {
                    let used = columns.min(import.images.len()) as f32 * (side + GRID);
                    ui.add_space((ui.available_width() - used).max(0.0) / 2.0);
                    for (name, image) in row
                        .iter()
                        .filter_map(|name| Some((name, import.content.image(name)?)))
                    {
                        let (rect, response) =
                            ui.allocate_exact_size(egui::Vec2::splat(side), Sense::hover());
                        paint_chequers(ui.painter(), rect, 2.0 * GRID);
                        dungeon_stage::paint_image(
                            ui.painter(),
                            bench.textures,
                            image,
                            rect.shrink(GRID / 2.0),
                        );
                        response.on_hover_text(name.as_str());
                    }
                });
            }
        },
    );
}
