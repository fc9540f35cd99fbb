//! Every map as a thumbnail. Maps are joined here, at their edges by dragging them together, and by doors.

use std::cmp::Reverse;
use std::collections::HashMap;

use dungeon_content::{Area, Name, Position, Size, Subject};
use egui::{
    Align2, CursorIcon, FontId, Frame, Painter, Pos2, Rect, Response, Sense, Stroke, Ui, vec2,
};
use egui_material_icons::icons::{ICON_DOOR_FRONT, ICON_MAP, ICON_OPEN_WITH};

use super::world_layout::{LaidMap, WorldLayout, touch};
use crate::canvas::{
    DoorTool, Pointer, Projection, Thumbnail, Viewport, paint_arrow, paint_outline, paint_plate,
    surface_ui,
};
use crate::theme::{self, GRID, overlay, tokens};
use crate::widgets::{empty_ui, mode_button, shortened};
use crate::workbench::{Command, Request, Tool, Workbench};

/// The side of a cell at a zoom of 1.
const CELL_SIDE: u32 = 16;
/// From how far a dragged map jumps to another's edge, in points.
const SNAP: f32 = 3.0 * GRID;

#[derive(Default)]
pub(crate) struct WorldView {
    pub(crate) viewport: Viewport,
    /// The layout, with the document's change count when it was made.
    layout: Option<(u64, WorldLayout)>,
    thumbnails: HashMap<Name, Thumbnail>,
    door_tool: DoorTool,
    drag: Option<Drag>,
}

struct Drag {
    map: usize,
    /// Where it was pressed, on the screen and in the view's cells.
    point: Pos2,
    from: Position,
    /// Where the map would land, once the pointer has moved.
    landing: Option<Area>,
}

/// The world as it is on the screen during one frame.
struct Shown<'a> {
    layout: &'a WorldLayout,
    projection: Projection,
}

impl Shown<'_> {
    fn rect_of(&self, area: Area) -> Rect {
        self.projection.screen_from_area(Area::new(
            area.origin - self.layout.bounds.origin,
            area.size,
        ))
    }

    fn cell_of(&self, map: &LaidMap, at: Position) -> Rect {
        self.rect_of(Area::new(map.area.origin + at, Size::ONE))
    }

    /// The index of the map at a point, and its own cell there.
    fn at(&self, point: Pos2) -> Option<(usize, Position)> {
        let at = self.projection.cell_from_screen(point) + self.layout.bounds.origin;
        self.layout
            .map_at(at)
            .map(|map| (map, at - self.layout.maps[map].area.origin))
    }

    fn covered(&self, map: usize, area: Area) -> Option<&LaidMap> {
        self.layout
            .others(map)
            .find(|other| !other.area.intersection(area).is_empty())
    }
}

impl WorldView {
    pub(crate) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub(crate) fn drop_drag(&mut self) {
        self.drag = None;
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        if bench.content.maps().is_empty() {
            return empty_ui(
                ui,
                ICON_MAP,
                "The maps appear here, to be joined at their edges and by doors.",
                |_| {},
            );
        }
        toolbar_ui(ui, bench);
        let layout = self.take_layout(bench);
        let response = surface_ui(ui, ui.available_rect_before_wrap(), "World view");
        let (projection, pointers) =
            self.viewport
                .interact(ui, &response, layout.bounds.size, CELL_SIDE);
        let shown = Shown {
            layout: &layout,
            projection,
        };
        for pointer in pointers {
            if bench.selection.tool == Tool::Door {
                let end_at = |point| {
                    shown
                        .at(point)
                        .map(|(map, at)| (layout.maps[map].name.clone(), at))
                };
                self.door_tool.handle(pointer, &response, bench, end_at);
            } else {
                self.move_map(pointer, &response, &shown, bench);
            }
        }
        let painter = ui.painter_at(projection.rect);
        self.maps_ui(ui, &painter, &response, &shown, bench);
        paint_joins(&painter, &shown);
        paint_names(&painter, &shown, bench.selection.map.as_ref());
        if let Some(Drag {
            map,
            landing: Some(area),
            ..
        }) = self.drag
        {
            let name = &layout.maps[map].name;
            self.thumbnails.entry(name.clone()).or_default().paint(
                &painter,
                bench,
                name,
                shown.rect_of(area),
                0,
            );
            let color = match shown.covered(map, area) {
                Some(_) => overlay::DANGER,
                None if layout.others(map).any(|other| touch(area, other.area)) => overlay::PATH,
                None => overlay::ACCENT,
            };
            paint_outline(&painter, shown.rect_of(area), color);
            ui.set_cursor_icon(CursorIcon::Grabbing);
        }
        let rect_of = |name: &Name, at| {
            Some(shown.cell_of(layout.maps.iter().find(|map| map.name == *name)?, at))
        };
        bench.status.hint = DoorTool::paint(&painter, bench.selection, rect_of).unwrap_or_else(|| match bench.selection.tool {
            Tool::Door => "Door: drag from a cell of one map to a cell of another. The wheel zooms.".to_owned(),
            _ => "World: drag a map against another to join them; green marks where the party can cross. Double-click opens a map.".to_owned(),
        });
        self.layout = Some((bench.document.change_count(), layout));
    }

    fn take_layout(&mut self, bench: &Workbench<'_>) -> WorldLayout {
        match self.layout.take() {
            Some((count, layout)) if count == bench.document.change_count() => layout,
            before => {
                let before = before.map(|(_, layout)| layout);
                let layout = WorldLayout::new(bench.content, before.as_ref());
                if let Some(by) = before.map(|before| before.bounds.origin - layout.bounds.origin) {
                    self.viewport
                        .shift(vec2(by.x as f32, by.y as f32) * CELL_SIDE as f32);
                }
                self.drag = None;
                layout
            }
        }
    }

    fn move_map(
        &mut self,
        pointer: Pointer,
        response: &Response,
        shown: &Shown<'_>,
        bench: &mut Workbench<'_>,
    ) {
        match (pointer, &mut self.drag) {
            (
                Pointer::Press {
                    at,
                    point,
                    is_secondary: false,
                    ..
                },
                None,
            ) => {
                self.drag = shown.at(point).map(|(map, _)| Drag {
                    map,
                    point,
                    from: at,
                    landing: None,
                });
            }
            (Pointer::Press { .. }, _) => self.drag = None,
            (Pointer::Move { at, .. }, Some(drag)) => {
                // A click that slips a little moves nothing.
                if drag.landing.is_some()
                    || response
                        .ctx
                        .pointer_latest_pos()
                        .is_some_and(|point| point.distance(drag.point) > 1.5 * GRID)
                {
                    let area = shown.layout.maps[drag.map].area;
                    let reach = (SNAP / shown.projection.cell_points()).ceil() as i32;
                    drag.landing = Some(shown.layout.snapped(
                        drag.map,
                        Area::new(area.origin + at - drag.from, area.size),
                        reach,
                    ));
                }
            }
            (Pointer::Release, Some(_)) => {
                if let Some(Drag {
                    map,
                    landing: Some(area),
                    ..
                }) = self.drag.take()
                {
                    drop_map(map, area, shown, bench);
                }
            }
            (Pointer::Move { .. } | Pointer::Release, None) => {}
        }
    }

    fn maps_ui(
        &mut self,
        ui: &Ui,
        painter: &Painter,
        response: &Response,
        shown: &Shown<'_>,
        bench: &mut Workbench<'_>,
    ) {
        let hovered = response.hover_pos().and_then(|point| shown.at(point));
        let (mut kept, mut outlines) = (HashMap::new(), Vec::new());
        for (index, LaidMap { name, area, .. }) in shown.layout.maps.iter().enumerate() {
            let rect = shown.rect_of(*area);
            let is_lifted = self
                .drag
                .as_ref()
                .is_some_and(|drag| drag.map == index && drag.landing.is_some());
            if !is_lifted && !shown.projection.rect.intersects(rect) {
                continue;
            }
            let thumbnail = kept
                .entry(name.clone())
                .or_insert(self.thumbnails.remove(name).unwrap_or_default());
            if is_lifted {
                painter.rect_filled(rect, 0.0, tokens(ui).panel);
                continue;
            }
            thumbnail.paint(painter, bench, name, rect, 0);
            // Only for the keyboard and screen readers: the pointer belongs to the view, which pans and zooms.
            let node = ui.interact(
                rect.intersect(shown.projection.rect),
                ui.make_persistent_id(name),
                Sense::hover(),
            );
            node.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::Image, true, format!("Thumbnail of {name}"))
            });
            if bench.selection.map.as_ref() == Some(name) {
                outlines.push((rect, overlay::ACCENT));
            }
        }
        self.thumbnails = kept;
        if let Some((map, at)) = hovered.map(|(map, at)| (&shown.layout.maps[map], at)) {
            bench.status.place = format!("{} · {at}", map.name);
            let subject = Subject::Map(map.name.clone());
            if bench.selection.tool == Tool::Door {
                outlines.push((shown.cell_of(map, at), overlay::LIGHT));
            } else if response.double_clicked() {
                bench.requests.push(Request::Reveal(subject));
            } else if response.clicked() {
                bench.selection.select(bench.content, subject);
            } else if !response.dragged() {
                outlines.insert(0, (shown.rect_of(map.area), overlay::LIGHT));
            }
        }
        for (rect, color) in outlines {
            paint_outline(painter, rect, color);
        }
    }
}

fn toolbar_ui(ui: &mut Ui, bench: &mut Workbench<'_>) {
    Frame::new().inner_margin(GRID).show(ui, |ui| {
        ui.horizontal(|ui| {
            let is_door = bench.selection.tool == Tool::Door;
            for (icon, label, tool) in [
                (ICON_OPEN_WITH, "Move maps", Tool::Actors),
                (ICON_DOOR_FRONT, "Make doors", Tool::Door),
            ] {
                if mode_button(ui, icon, label, is_door == (tool == Tool::Door)).clicked() {
                    bench.selection.tool = tool;
                }
            }
            ui.separator();
            bench.command_icon_ui(ui, Command::Generate);
            bench.command_icon_ui(ui, Command::ZoomToFit);
        });
    });
}

/// A map that it comes to touch gets its place too, so that the two are joined.
fn drop_map(map: usize, area: Area, shown: &Shown<'_>, bench: &mut Workbench<'_>) {
    let LaidMap {
        name, area: old, ..
    } = &shown.layout.maps[map];
    if let Some(other) = shown.covered(map, area) {
        return bench.refuse(format!(
            "{name} would lie over {}; drop it beside that",
            other.name
        ));
    } else if area == *old {
        return;
    }
    let touched = shown
        .layout
        .others(map)
        .filter(|other| !other.is_placed && touch(area, other.area));
    let mut places: Vec<_> = touched
        .map(|other| (other.name.clone(), other.area.origin))
        .collect();
    places.push((name.clone(), area.origin));
    bench.edit(format!("Move {name}"), move |transaction, _| {
        places
            .iter()
            .try_for_each(|(name, corner)| transaction.place_map(name, *corner))
    });
}

fn paint_joins(painter: &Painter, shown: &Shown<'_>) {
    let layout = shown.layout;
    for (at, way) in &layout.crossings {
        let [cell, next] = [*at, at.step(*way)].map(|at| shown.rect_of(Area::new(at, Size::ONE)));
        painter.line_segment(
            [cell.min.max(next.min), cell.max.min(next.max)],
            Stroke::new(3.0, overlay::PATH),
        );
    }
    for ends in &layout.links {
        let [from, to] = ends.map(|(map, at)| {
            shown
                .rect_of(layout.maps[map].area)
                .clamp(shown.cell_of(&layout.maps[map], at).center())
        });
        paint_arrow(painter, from, to, overlay::LINK);
    }
}

/// Where two names would overlap, the open map's is shown, or else the larger map's.
fn paint_names(painter: &Painter, shown: &Shown<'_>, open: Option<&Name>) {
    let tokens = tokens(painter.ctx());
    let mut maps: Vec<_> = (shown.layout.maps.iter())
        .filter(|map| shown.projection.rect.intersects(shown.rect_of(map.area)))
        .collect();
    maps.sort_by_key(|map| (Some(&map.name) != open, Reverse(map.area.size.width)));
    let mut taken = Vec::<Rect>::new();
    for map in maps {
        let rect = shown.rect_of(map.area);
        if rect.width() < 2.0 * GRID {
            continue;
        }
        let font = FontId::proportional(theme::SMALL_SIZE);
        let galley = painter.layout_no_wrap(shortened(&map.name, 24), font, tokens.text);
        let size = galley.size() + vec2(2.0 * GRID, 0.0);
        let inside = rect.center_bottom() - vec2(0.0, 3.0 * GRID);
        let places = [
            rect.center_bottom() + vec2(0.0, size.y / 2.0),
            rect.center_top() - vec2(0.0, size.y / 2.0),
            rect.left_center() - vec2(size.x / 2.0, 0.0),
            rect.right_center() + vec2(size.x / 2.0, 0.0),
        ];
        // Outside a joined map it would seem to name its neighbour.
        let places = if map.is_placed {
            &[inside][..]
        } else {
            &places
        };
        let mut plates = places.iter().map(|at| Rect::from_center_size(*at, size));
        let is_free = |plate: &Rect| {
            !taken
                .iter()
                .any(|other| other.intersects(plate.shrink(1.0)))
        };
        if let Some(plate) = plates.find(is_free) {
            paint_plate(
                painter,
                (Align2::CENTER_CENTER, plate.center()),
                galley,
                tokens.panel,
            );
            taken.push(plate);
        }
    }
}
