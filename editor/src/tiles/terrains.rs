//! Sets terrains up by pointing at pictures: choose a shape here, then its tile in the gallery.

use dungeon_content::{Joins, Name, Position, Resolver, Size, Terrain};
use egui::{Align2, Rect, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};
use egui_material_icons::icons::{ICON_ADD, ICON_DELETE, ICON_EDIT, ICON_LANDSCAPE, ICON_TUNE};

use super::gallery::DraggedTile;
use crate::theme::{self, GRID, overlay, tokens};
use crate::widgets::{empty_ui, heading_ui, icon_button, primary_button};
use crate::workbench::{Command, Pane, PendingPick, Prompt, Request, Workbench, paint_animation};

const SHAPE_SIDE: f32 = 12.0 * GRID;

/// Shapes that are laid out so that their pictures fit together.
struct ShapeGroup {
    caption: &'static str,
    width: usize,
    /// The shapes are listed row by row.
    shapes: Vec<Joins>,
}

fn shape_groups() -> Vec<ShapeGroup> {
    let group = |caption, width, shapes| ShapeGroup {
        caption,
        width,
        shapes,
    };
    let patch = |width, height| {
        let size = Size::new(width, height);
        size.area()
            .positions()
            .map(|at| Joins::from_fn(|offset| size.contains(at + offset)))
            .collect::<Vec<_>>()
    };
    let hole = Size::new(2, 2)
        .area()
        .positions()
        .map(|at| Joins::from_fn(|offset| offset != Position::new(1 - 2 * at.x, 1 - 2 * at.y)));
    let mut groups = vec![
        group("A patch", 3, patch(3, 3)),
        group("Inner corners", 2, hole.collect()),
        group("A row", 3, patch(3, 1)),
        group("Upright", 1, patch(1, 3)),
        group("Alone", 1, patch(1, 1)),
    ];
    let rarer = Joins::every()
        .filter(|joins| !groups.iter().any(|group| group.shapes.contains(joins)))
        .collect();
    groups.push(group(
        "Rarer shapes: where one has no tile, the nearest stands in",
        9,
        rarer,
    ));
    groups
}

fn label(joins: Joins) -> String {
    if joins == Joins::default() {
        "Shape joining nothing".to_owned()
    } else {
        format!("Shape joining {joins}")
    }
}

pub(crate) fn terrains_ui(ui: &mut Ui, bench: &mut Workbench<'_>) {
    let mut terrains = bench.content.terrains();
    bench
        .selection
        .new_terrain
        .take_if(|name| bench.content.terrain(name).is_some());
    // A terrain exists through its tiles, so a new one is only a name until it gets its first.
    let waiting = if let Some(PendingPick::TerrainTile(name, _)) = &bench.selection.pending_pick {
        Some(name.clone())
    } else {
        None
    };
    terrains.extend(
        bench
            .selection
            .new_terrain
            .clone()
            .filter(|name| bench.content.terrain(name).is_none())
            .or(waiting
                .clone()
                .filter(|name| bench.content.terrain(name).is_none()))
            .map(|name| Terrain {
                name,
                tiles: Vec::new(),
            }),
    );
    terrains.sort_by(|a, b| a.name.cmp(&b.name));
    let wanted = waiting
        .or(bench.selection.terrain.clone())
        .or(bench.selection.new_terrain.clone());
    let Some(terrain) = terrains
        .iter()
        .find(|terrain| Some(&terrain.name) == wanted.as_ref())
        .or(terrains.first())
    else {
        let text = "A terrain brush chooses edge and corner tiles from the neighbours.";
        return empty_ui(ui, ICON_LANDSCAPE, text, |ui| {
            bench.command_ui(ui, Command::NewTerrain, |ui| {
                primary_button(ui, Some(ICON_ADD), "Make a terrain")
            })
        });
    };
    ui.horizontal_wrapped(|ui| {
        for other in &terrains {
            if ui.selectable_label(other == terrain, &other.name).clicked() {
                bench.selection.terrain = Some(other.name.clone());
                bench.selection.pending_pick = None;
            }
        }
        ui.separator();
        bench.command_icon_ui(ui, Command::NewTerrain);
        ui.add_enabled_ui(!terrain.tiles.is_empty(), |ui| {
            actions_ui(ui, bench, terrain)
        });
    });
    bench.status.hint = "Click a shape, then its picture in Tiles, or drag the picture here. Shift adds a variant. Right click empties a shape.".to_owned();
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        let groups = shape_groups();
        for row in [&groups[..groups.len() - 1], &groups[groups.len() - 1..]] {
            ui.horizontal_top(|ui| {
                for ShapeGroup {
                    caption,
                    width,
                    shapes,
                } in row
                {
                    shape_group_ui(ui, bench, terrain, caption, *width, shapes);
                }
            });
        }
    });
}

fn actions_ui(ui: &mut Ui, bench: &mut Workbench<'_>, terrain: &Terrain) {
    let tiles = terrain.tiles.clone();
    if icon_button(ui, ICON_TUNE, "Edit all its tiles", false).clicked() {
        bench.selection.choose_terrain(bench.content, &terrain.name);
        bench.requests.push(Request::Show(Pane::Properties));
    }
    if icon_button(ui, ICON_EDIT, "Rename the terrain", false).clicked() {
        let old = terrain.name.clone();
        bench.open(Prompt::for_edit(
            format!("Rename {old}"),
            "Rename",
            &terrain.name,
            move |entered, transaction, selection| {
                let name = entered.name()?;
                selection.terrain = Some(name.to_string());
                transaction.rename_terrain(&old, &name)
            },
        ));
    } else if icon_button(
        ui,
        ICON_DELETE,
        "Delete the terrain, and keep its tiles",
        false,
    )
    .clicked()
    {
        bench.edit(format!("Delete {}", terrain.name), move |transaction, _| {
            tiles
                .iter()
                .try_for_each(|(tile, _)| transaction.set_terrain(tile, None))
        });
    }
}

fn shape_group_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    terrain: &Terrain,
    caption: &str,
    width: usize,
    shapes: &[Joins],
) {
    // Only pictures that fit together touch.
    let pitch = SHAPE_SIDE + if shapes.len() > 9 { GRID } else { 0.0 };
    let size = vec2(width as f32, shapes.len().div_ceil(width) as f32) * pitch;
    ui.vertical(|ui| {
        ui.set_width(size.x + 4.0 * GRID);
        heading_ui(ui, caption);
        let (area, _) = ui.allocate_exact_size(size + vec2(GRID, 0.0), Sense::hover());
        for (index, joins) in shapes.iter().enumerate() {
            let corner = area.min
                + vec2(GRID, 0.0)
                + vec2((index % width) as f32, (index / width) as f32) * pitch;
            shape_ui(
                ui,
                bench,
                terrain,
                *joins,
                Rect::from_min_size(corner, Vec2::splat(SHAPE_SIDE)),
            );
        }
    });
}

fn shape_ui(ui: &mut Ui, bench: &mut Workbench<'_>, terrain: &Terrain, joins: Joins, rect: Rect) {
    let response = ui.interact(rect, ui.make_persistent_id(joins), Sense::click());
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Button, ui.is_enabled(), label(joins))
    });
    let (tokens, pending_pick) = (
        tokens(ui),
        PendingPick::TerrainTile(terrain.name.clone(), joins),
    );
    let tiles: Vec<_> = terrain
        .tiles
        .iter()
        .filter(|(_, own)| *own == joins)
        .map(|(tile, _)| tile.clone())
        .collect();
    ui.painter().rect(
        rect,
        0.0,
        tokens.sunken,
        Stroke::new(1.0, tokens.panel),
        StrokeKind::Inside,
    );
    match tiles.first() {
        Some(tile) => paint_animation(
            ui,
            bench,
            &Resolver::new(bench.content).tile(tile).frames,
            rect,
        ),
        None => {
            let edges = [0.0, 0.22, 0.78, 1.0];
            for at in Size::new(3, 3)
                .area()
                .positions()
                .filter(|at| joins.joins(*at - Position::new(1, 1)))
            {
                let corner = |step: usize| {
                    rect.lerp_inside(vec2(
                        edges[at.x as usize + step],
                        edges[at.y as usize + step],
                    ))
                };
                ui.painter().rect_filled(
                    Rect::from_min_max(corner(0), corner(1)).intersect(rect.shrink(1.0)),
                    0.0,
                    tokens.quiet.gamma_multiply(0.45),
                );
            }
        }
    }
    if tiles.len() > 1 {
        ui.painter().text(
            rect.max - vec2(GRID, 0.0),
            Align2::RIGHT_BOTTOM,
            format!("×{}", tiles.len()),
            dungeon_stage::bold(theme::SMALL_SIZE),
            overlay::LIGHT,
        );
    }
    let is_armed = bench.selection.pending_pick.as_ref() == Some(&pending_pick);
    if is_armed || response.contains_pointer() {
        ui.painter().rect_stroke(
            rect,
            0.0,
            Stroke::new(
                2.0,
                if is_armed {
                    tokens.accent
                } else {
                    tokens.quiet
                },
            ),
            StrokeKind::Inside,
        );
    }
    let names: Vec<_> = tiles.iter().map(Name::as_str).collect();
    let response = response.on_hover_text(if names.is_empty() {
        label(joins)
    } else {
        names.join("\n")
    });
    if let Some(dragged) = response.dnd_release_payload::<DraggedTile>() {
        assign(
            bench,
            terrain.name.clone(),
            joins,
            dragged.0.clone(),
            ui.input(|input| input.modifiers.shift),
        );
    } else if response.clicked() {
        bench.selection.pending_pick = Some(pending_pick);
        bench.requests.push(Request::Show(Pane::Tiles));
    } else if response.secondary_clicked() {
        bench.edit("Empty a terrain's shape", move |transaction, _| {
            tiles
                .iter()
                .try_for_each(|tile| transaction.set_terrain(tile, None))
        });
    }
}

/// Gives a shape its tile, or with `is_variant` one more. The next shape that has none then waits for its own.
pub(super) fn assign(
    bench: &mut Workbench<'_>,
    terrain: String,
    joins: Joins,
    tile: Name,
    is_variant: bool,
) {
    bench.edit(
        format!("Add {tile} to {terrain}"),
        move |transaction, selection| {
            let old = transaction
                .content()
                .terrain(&terrain)
                .into_iter()
                .flat_map(|terrain| terrain.tiles)
                .filter(|(_, own)| *own == joins && !is_variant);
            old.into_iter()
                .try_for_each(|(old, _)| transaction.set_terrain(&old, None))?;
            transaction.set_terrain(&tile, Some((&terrain, joins)))?;
            let filled = transaction
                .content()
                .terrain(&terrain)
                .map(|terrain| terrain.tiles)
                .unwrap_or_default();
            let mut later = shape_groups()
                .into_iter()
                .flat_map(|group| group.shapes)
                .skip_while(|other| *other != joins);
            let next =
                later.find(|other| is_variant || !filled.iter().any(|(_, own)| own == other));
            selection.pending_pick =
                next.map(|next| PendingPick::TerrainTile(terrain.clone(), next));
            selection.terrain = Some(terrain);
            Ok(())
        },
    );
}

pub(crate) fn new_terrain_prompt() -> Prompt {
    let prompt = Prompt::for_edit(
        "New terrain",
        "Create",
        "",
        |entered, transaction, selection| {
            let name = entered.name()?.to_string();
            if transaction.content().terrain(&name).is_some() {
                return Err(dungeon_content::EditError::Taken {
                    noun: "a terrain",
                    name,
                });
            }
            selection.new_terrain = Some(name.clone());
            selection.pending_pick =
                Some(PendingPick::TerrainTile(name, shape_groups()[0].shapes[0]));
            Ok(())
        },
    );
    prompt.then_show(Pane::Terrains).then_show(Pane::Tiles)
}
