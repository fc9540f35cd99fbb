//! What is drawn over a canvas: the grid, the selection, and what a map does that cannot be seen.

use dungeon_content::{Area, Direction, Map, Position, Region, Surface, same_name};
use egui::{Align2, Color32, FontId, Painter, Rect, Shape, Stroke, StrokeKind, Vec2};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::*;
use strum::VariantArray;

use super::annotations::{paint_arrow, paint_outline, paint_tag};
use super::map_info::{MapInfo, Markers};
use super::plan::paint_plans;
use super::viewport::Projection;
use crate::theme::{GRID, overlay};
use crate::workbench::{Overlay, Tool, Workbench};

/// Cells smaller than this, in points, would be all grid.
const SMALLEST_GRID_CELL: f32 = 6.0;
/// Below this there are too many cells in view to mark one by one.
const SMALLEST_MARKED_CELL: f32 = 3.0;
const MOST_TILE_RANGES: usize = 64;

pub(crate) fn paint_grid(painter: &Painter, projection: &Projection) {
    let visible = projection.visible();
    if projection.cell_points() < SMALLEST_GRID_CELL || visible.is_empty() {
        return;
    }
    let rect = projection.screen_from_area(visible);
    let stroke = Stroke::new(1.0 / painter.pixels_per_point(), overlay::GRID);
    for x in visible.origin.x..=visible.last().x {
        painter.vline(
            projection.screen_from_cell(Position::new(x, 0)).left(),
            rect.y_range(),
            stroke,
        );
    }
    for y in visible.origin.y..=visible.last().y {
        painter.hline(
            rect.x_range(),
            projection.screen_from_cell(Position::new(0, y)).top(),
            stroke,
        );
    }
}

/// Tints the cells in view that are `marked`, a run at a time.
pub(super) fn paint_cells(
    painter: &Painter,
    projection: &Projection,
    color: Color32,
    marked: impl Fn(Position) -> bool,
) {
    let visible = projection.visible();
    let mut mesh = egui::Mesh::default();
    for y in (visible.origin.y..=visible.last().y)
        .filter(|_| projection.cell_points() >= SMALLEST_MARKED_CELL)
    {
        let mut start = None;
        for x in visible.origin.x..=visible.last().x + 1 {
            if x <= visible.last().x && marked(Position::new(x, y)) {
                start.get_or_insert(x);
            } else if let Some(start) = start.take() {
                mesh.add_colored_rect(
                    projection.screen_from_area(Area::between(
                        Position::new(start, y),
                        Position::new(x - 1, y),
                    )),
                    color,
                );
            }
        }
    }
    painter.add(mesh);
}

pub(super) fn paint_region(painter: &Painter, projection: &Projection, region: &Region) {
    if projection.cell_points() < SMALLEST_MARKED_CELL {
        return paint_outline(
            painter,
            projection.screen_from_area(region.bounds()),
            overlay::LINK,
        );
    }
    paint_cells(
        painter,
        projection,
        overlay::LINK.gamma_multiply(0.1),
        |at| region.contains(at),
    );
    let mut edges = Vec::new();
    for at in projection
        .visible()
        .intersection(region.bounds())
        .positions()
        .filter(|at| region.contains(*at))
    {
        for direction in Direction::ALL
            .into_iter()
            .filter(|direction| !region.contains(at.step(*direction)))
        {
            let cell = projection.screen_from_cell(at);
            let next = projection.screen_from_cell(at.step(direction));
            edges.push([cell.min.max(next.min), cell.max.min(next.max)]);
        }
    }
    for stroke in [
        Stroke::new(3.0, overlay::SHADE),
        Stroke::new(1.5, overlay::LINK),
    ] {
        painter.extend(edges.iter().map(|edge| Shape::line_segment(*edge, stroke)));
    }
}

/// Whether any layer has a tile at `at` with such markers.
fn has_tile(map: &Map, info: &MapInfo, at: Position, is_wanted: impl Fn(&Markers) -> bool) -> bool {
    map.layers().iter().any(|layer| {
        layer
            .cells()
            .get(at)
            .legend_index()
            .and_then(|index| info.tiles.get(index))
            .is_some_and(&is_wanted)
    })
}

/// Cells whose tile has no picture would look empty.
pub(super) fn paint_broken_tiles(
    painter: &Painter,
    projection: &Projection,
    map: &Map,
    info: &MapInfo,
) {
    if info.tiles.iter().any(|tile| !tile.has_picture) {
        paint_cells(painter, projection, overlay::BROKEN, |at| {
            has_tile(map, info, at, |tile| !tile.has_picture)
        });
    }
}

pub(super) fn paint_blocking(
    painter: &Painter,
    projection: &Projection,
    map: &Map,
    info: &MapInfo,
) {
    let walls = info.walls(map);
    paint_cells(painter, projection, overlay::BLOCKED, |at| {
        walls.contain(at)
    });
    for (actor, _) in info
        .actors_with_markers()
        .filter(|(_, markers)| markers.is_blocking)
    {
        painter.rect_filled(
            projection.screen_from_area(actor.area),
            0.0,
            overlay::ACCENT.gamma_multiply(0.45),
        );
    }
}

fn paint_badge(painter: &Painter, cell: Rect, share: f32, icon: MaterialIcon, color: Color32) {
    // Whole sizes, or zooming would fill the font's texture with every size in between.
    let side = (cell.width() * share).min(8.0 * GRID).round();
    if side >= 2.0 * GRID {
        let badge = Rect::from_min_size(cell.min, Vec2::splat(side));
        painter.rect_filled(badge, 2.0, overlay::SHADE);
        painter.text(
            badge.center(),
            Align2::CENTER_CENTER,
            icon.codepoint,
            FontId::new(side, icon.font_family()),
            color,
        );
    }
}

/// Marks each actor in view that has no picture or, with `shows_hidden`, is Hidden, with an icon for what it does.
pub(super) fn paint_unseen_actors(
    painter: &Painter,
    projection: &Projection,
    info: &MapInfo,
    shows_hidden: bool,
) {
    let visible = projection.visible();
    let unseen = info.actors_with_markers().filter(|(actor, markers)| {
        if actor.is_hidden {
            shows_hidden
        } else {
            !markers.has_picture
        }
    });
    for (actor, markers) in unseen.filter(|(actor, _)| !actor.area.intersection(visible).is_empty())
    {
        let (icon, color) = match () {
            () if markers.is_goal => (ICON_FLAG, overlay::ACCENT),
            () if markers.portal.is_some() => (ICON_DOOR_OPEN, overlay::LINK),
            () if markers.music.is_some() => (ICON_MUSIC_NOTE, overlay::MUSIC),
            () if actor.is_hidden => (ICON_VISIBILITY_OFF, overlay::LIGHT),
            () if markers.has_open_sprite => (ICON_FLARE, overlay::LIGHT),
            () => (ICON_PERSON, overlay::LIGHT),
        };
        painter.rect(
            projection.screen_from_area(actor.area),
            2.0,
            color.gamma_multiply(0.08),
            Stroke::new(1.0, color.gamma_multiply(0.7)),
            StrokeKind::Inside,
        );
        paint_badge(
            painter,
            projection.screen_from_cell(actor.area.origin),
            if actor.is_hidden { 0.5 } else { 1.0 },
            icon,
            color,
        );
    }
}

pub(super) fn paint_music(painter: &Painter, projection: &Projection, map: &Map, info: &MapInfo) {
    let mut sources: Vec<_> = info
        .actors_with_markers()
        .filter_map(|(actor, markers)| Some((actor.area, markers.music.as_ref()?)))
        .collect();
    if info.tiles.iter().any(|tile| tile.music.is_some())
        && projection.cell_points() >= SMALLEST_MARKED_CELL
    {
        let cells = map.layers().iter().flat_map(|layer| {
            projection
                .visible()
                .positions()
                .map(|at| (at, layer.cells().get(at)))
        });
        let playing = cells.filter_map(|(at, cell)| {
            Some((
                Area::between(at, at),
                info.tiles.get(cell.legend_index()?)?.music.as_ref()?,
            ))
        });
        sources.extend(playing.take(MOST_TILE_RANGES));
    }
    for (area, (track, radius)) in sources {
        let rect = projection.screen_from_area(area);
        let stroke = Stroke::new(1.5, overlay::MUSIC);
        if *radius > 0.0 {
            let reach = radius * projection.cell_points();
            painter.circle(
                rect.center(),
                reach,
                overlay::MUSIC.gamma_multiply(0.1),
                stroke,
            );
            paint_tag(painter, rect, track, overlay::MUSIC);
        } else {
            painter.rect_stroke(
                projection.screen_from_area(map.size().area()),
                0.0,
                stroke,
                StrokeKind::Inside,
            );
            paint_tag(
                painter,
                rect,
                &format!("{track}, everywhere"),
                overlay::MUSIC,
            );
        }
    }
}

pub(super) fn paint_path(
    painter: &Painter,
    projection: &Projection,
    start: Position,
    path: &[Position],
) {
    let points: Vec<_> = std::iter::once(&start)
        .chain(path)
        .map(|at| projection.screen_from_cell(*at).center())
        .collect();
    for leg in points.windows(2).filter(|leg| leg[0] != leg[1]) {
        paint_arrow(painter, leg[0], leg[1], overlay::PATH);
    }
}

pub(super) fn paint_portal_links(painter: &Painter, projection: &Projection, info: &MapInfo) {
    // First, since a landing is often the cell that a portal's tag is over.
    for (at, _) in &info.arrivals {
        paint_badge(
            painter,
            projection.screen_from_cell(*at),
            0.5,
            ICON_LOGIN,
            overlay::LINK,
        );
    }
    let has_room_for_tags = projection.cell_points() >= 3.0 * GRID;
    for (actor, portal) in info
        .actors_with_markers()
        .filter_map(|(actor, markers)| Some((actor, markers.portal.as_ref()?)))
    {
        let rect = projection.screen_from_area(actor.area);
        if same_name(&portal.map, &info.map) {
            paint_arrow(
                painter,
                rect.center(),
                projection.screen_from_cell(portal.position).center(),
                overlay::LINK,
            );
        } else if has_room_for_tags && painter.clip_rect().intersects(rect) {
            paint_tag(painter, rect, &format!("to {}", portal.map), overlay::LINK);
        }
    }
}

/// Paints the overlays whose data the canvas does not hold. Each is given the name of the map.
pub(crate) struct Findings<'a> {
    pub(crate) paint_heat: &'a dyn Fn(&Painter, &Projection, &str),
    pub(crate) paint_floor_order: &'a dyn Fn(&Painter, &Projection, &str),
    pub(crate) paint_reports: &'a dyn Fn(&Painter, &Projection, &str),
    pub(crate) paint_solution: &'a dyn Fn(&Painter, &Projection, &str),
}

#[deny(clippy::wildcard_enum_match_arm)]
pub(super) fn paint_overlays(
    painter: &Painter,
    projection: &Projection,
    map: &Map,
    info: &MapInfo,
    findings: &Findings<'_>,
    bench: &Workbench<'_>,
) {
    paint_broken_tiles(painter, projection, map, info);
    for overlay in Overlay::VARIANTS.iter().copied().filter(|overlay| {
        bench.shows(*overlay)
            || *overlay == Overlay::Blocking && bench.selection.tool == Tool::Block
    }) {
        match overlay {
            Overlay::Grid => paint_grid(painter, projection),
            Overlay::Blocking => paint_blocking(painter, projection, map, info),
            Overlay::Plan => paint_plans(painter, projection, map, bench),
            Overlay::MusicRanges => paint_music(painter, projection, map, info),
            Overlay::Paths => {
                for (actor, markers) in info
                    .actors_with_markers()
                    .filter(|(_, markers)| !markers.path.is_empty())
                {
                    paint_path(painter, projection, actor.area.origin, &markers.path);
                }
            }
            Overlay::PortalLinks => paint_portal_links(painter, projection, info),
            Overlay::Heat => (findings.paint_heat)(painter, projection, &info.map),
            Overlay::FloorOrder => (findings.paint_floor_order)(painter, projection, &info.map),
            Overlay::Findings => (findings.paint_solution)(painter, projection, &info.map),
            // Pins are painted last, over all else.
            Overlay::Neighbours
            | Overlay::HiddenActors
            | Overlay::DimmedLayers
            | Overlay::Minimap
            | Overlay::Reports => {}
        }
    }
    paint_unseen_actors(
        painter,
        projection,
        info,
        bench.shows(Overlay::HiddenActors),
    );
    if bench.shows(Overlay::Reports) {
        (findings.paint_reports)(painter, projection, &info.map);
    }
}
