//! A palette's cells: picking a stamp from them, arranging them, and painting Blocking onto them.

use std::rc::Rc;

use dungeon_content::property::actor;
use dungeon_content::{Area, Name, Position, Resolver, Size, Stamp, Subject, Value, shape};
use egui::{PointerButton, Rect, Response, ScrollArea, Stroke, StrokeKind, Ui, vec2};

use super::gallery::DraggedTile;
use crate::canvas::sense_ui;
use crate::theme::{overlay, tokens};
use crate::widgets::{cell_of_point, paint_chequers, paint_stamp, pressed_at, rect_of_cells};
use crate::workbench::{Pane, Request, Workbench};

const SMALLEST_CELL: f32 = 8.0;
const LARGEST_CELL: f32 = 96.0;
/// How many empty columns and rows a palette is shown with while it is being arranged.
const SPARE_CELLS: u32 = 4;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Mode {
    #[default]
    Pick,
    Arrange,
    Blocking,
}

pub(super) struct PaletteGrid {
    pub(super) mode: Mode,
    /// The side of a cell, in points.
    side: f32,
    /// Where the brush was picked from.
    picked: Area,
    drag: Option<Drag>,
}

#[derive(Clone, Copy)]
struct Drag {
    start: Position,
    last: Position,
    is_secondary: bool,
    /// Whether the tile that it started on was free.
    blocks: bool,
}

impl Default for PaletteGrid {
    fn default() -> Self {
        Self {
            mode: Mode::Pick,
            side: 32.0,
            picked: Area::default(),
            drag: None,
        }
    }
}

/// Gives the palette with an area emptied, and no empty columns or rows at its right and bottom.
fn without(palette: &Stamp, area: Area) -> Stamp {
    let kept = |at: Position| palette.get(at).filter(|_| !area.contains(at));
    let filled = palette
        .size()
        .area()
        .positions()
        .filter(|at| kept(*at).is_some());
    Stamp::from_fn(
        filled
            .fold(Size::ONE.area(), |bounds, at| {
                bounds.union(Area::new(at, Size::ONE))
            })
            .size,
        kept,
    )
}

fn store(bench: &mut Workbench<'_>, name: &Name, palette: Stamp) {
    let name = name.clone();
    bench.edit(format!("Arrange {name}"), move |transaction, _| {
        transaction.set_palette(&name, Some(palette))
    });
}

impl PaletteGrid {
    pub(super) fn drop_drag(&mut self) {
        self.drag = None;
    }

    pub(super) fn zoom_by(&mut self, steps: i32) {
        let step = if self.side + steps as f32 > 48.0 {
            16.0
        } else {
            8.0
        };
        self.side =
            (((self.side / step).round() + steps as f32) * step).clamp(SMALLEST_CELL, LARGEST_CELL);
    }

    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        name: &Name,
        palette: &Stamp,
    ) {
        let spare = if self.mode == Mode::Arrange {
            SPARE_CELLS
        } else {
            0
        };
        let size = Size::new(
            (palette.size().width + spare).max(1),
            (palette.size().height + spare).max(1),
        );
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            let (_, rect) =
                ui.allocate_space(vec2(size.width as f32, size.height as f32) * self.side.round());
            let response = sense_ui(ui, rect, "Palette grid");
            let hovered = response
                .hover_pos()
                .or(response.interact_pointer_pos())
                .map(|point| {
                    let (at, last) = (cell_of_point(rect, size, point), size.area().last());
                    Position::new(at.x.clamp(0, last.x), at.y.clamp(0, last.y))
                });
            if let Some(at) = hovered {
                self.side = (self.side * ui.input(|input| input.zoom_delta()))
                    .clamp(SMALLEST_CELL, LARGEST_CELL);
                self.describe(bench, palette, at);
                if let Some(origin) = ui.input(pressed_at)
                    && rect.contains(origin)
                {
                    let start = cell_of_point(rect, size, origin);
                    let blocks = palette
                        .get(start)
                        .is_none_or(|(tile, _)| !Resolver::new(bench.content).tile(tile).blocking);
                    let is_secondary =
                        ui.input(|input| input.pointer.button_pressed(PointerButton::Secondary));
                    self.drag = Some(Drag {
                        start,
                        last: start,
                        is_secondary,
                        blocks,
                    });
                }
                self.follow(&response, bench, (name, palette), at);
            }
            if !ui.input(|input| input.pointer.any_down()) {
                self.drag = None;
            }
            if let Some((dragged, point)) = response
                .dnd_release_payload::<DraggedTile>()
                .zip(ui.pointer_latest_pos())
            {
                store(
                    bench,
                    name,
                    palette.with(&Stamp::single(&dragged.0), cell_of_point(rect, size, point)),
                );
            }
            self.paint(ui, bench, palette, (rect, size), hovered);
        });
    }

    fn describe(&self, bench: &mut Workbench<'_>, palette: &Stamp, at: Position) {
        bench.status.place = palette.get(at).map_or("", |(tile, _)| tile).to_owned();
        bench.status.hint = match self.mode {
            Mode::Pick => "Click a tile, or drag across several for a stamp. Properties then edits them all. Ctrl+wheel zooms.",
            Mode::Arrange => "Click to put the brush down. Drag a tile, or what you picked, to move it. Right click or drag to empty cells.",
            Mode::Blocking => "Click or drag to make tiles block, or to free them. It holds on every map.",
        }.to_owned();
    }

    /// The cells that the brush came from, unless it or they have changed since.
    fn picked(&self, bench: &Workbench<'_>, palette: &Stamp) -> Option<Area> {
        let selection = &bench.selection;
        Some(self.picked).filter(|area| {
            selection.paints_stamp()
                && selection.stamp.size() == area.size
                && palette.part(*area) == *selection.stamp
        })
    }

    /// The cells that a drag moves, and where their corner goes.
    fn moved(&self, bench: &Workbench<'_>, palette: &Stamp, drag: Drag) -> (Area, Position) {
        let from = self
            .picked(bench, palette)
            .filter(|area| area.contains(drag.start))
            .unwrap_or(Area::new(drag.start, Size::ONE));
        let corner = from.origin + drag.last - drag.start;
        (from, Position::new(corner.x.max(0), corner.y.max(0)))
    }

    fn follow(
        &mut self,
        response: &Response,
        bench: &mut Workbench<'_>,
        (name, palette): (&Name, &Stamp),
        at: Position,
    ) {
        let Some(before) = self.drag else { return };
        let drag = Drag { last: at, ..before };
        self.drag = Some(drag);
        let (area, is_over) = (
            Area::between(drag.start, at),
            !response.ctx.input(|input| input.pointer.any_down()),
        );
        match self.mode {
            Mode::Blocking => {
                let blocks = drag.blocks && !drag.is_secondary;
                let resolver = Resolver::new(bench.content);
                let tiles = shape::line(before.last, at)
                    .filter_map(|at| bench.content.tile_name(palette.get(at)?.0));
                for tile in tiles
                    .filter(|tile| resolver.tile(tile).blocking != blocks)
                    .cloned()
                    .collect::<Vec<_>>()
                {
                    bench.gesture("Paint Blocking", false, move |transaction, _| {
                        transaction.set_or_inherit(
                            &Subject::Tile(tile),
                            actor::BLOCKING.name,
                            Some(Value::Flag(blocks)),
                        )
                    });
                }
            }
            _ if !is_over => {}
            Mode::Pick if palette.part(area).tiles().is_empty() => {}
            Mode::Pick => {
                self.picked = area;
                bench
                    .selection
                    .choose_stamp(bench.content, Rc::new(palette.part(area)));
                bench.selection.switch_to_brush();
                if response.double_clicked() {
                    bench.requests.push(Request::Show(Pane::Tile));
                }
            }
            Mode::Arrange if drag.is_secondary => store(bench, name, without(palette, area)),
            Mode::Arrange if drag.start == at => {
                self.picked = Area::new(at, bench.selection.stamp.size());
                store(bench, name, palette.with(&bench.selection.stamp, at));
            }
            Mode::Arrange => {
                let (from, corner) = self.moved(bench, palette, drag);
                if from == self.picked {
                    self.picked.origin = corner;
                }
                store(
                    bench,
                    name,
                    without(palette, from).with(&palette.part(from), corner),
                );
            }
        }
    }

    fn paint(
        &self,
        ui: &Ui,
        bench: &mut Workbench<'_>,
        palette: &Stamp,
        (rect, size): (Rect, Size),
        hovered: Option<Position>,
    ) {
        let (painter, content) = (ui.painter(), bench.content);
        let place = |area: Area| rect_of_cells(rect, size, area);
        let outline = |area: Area, color| {
            painter.rect_stroke(
                place(area),
                0.0,
                Stroke::new(3.0, overlay::SHADE),
                StrokeKind::Inside,
            );
            painter.rect_stroke(
                place(area),
                0.0,
                Stroke::new(2.0, color),
                StrokeKind::Inside,
            );
        };
        paint_chequers(painter, rect, self.side.round() / 2.0);
        paint_stamp(
            painter,
            bench.textures,
            content,
            palette,
            place(palette.size().area()),
        );
        if self.mode == Mode::Blocking {
            let (seen, resolver) = (rect.intersect(ui.clip_rect()), Resolver::new(content));
            for at in Area::between(
                cell_of_point(rect, size, seen.min),
                cell_of_point(rect, size, seen.max),
            )
            .positions()
            {
                if palette
                    .get(at)
                    .is_some_and(|(tile, _)| resolver.tile(tile).blocking)
                {
                    let cell = place(Area::new(at, Size::ONE));
                    painter.rect_filled(cell, 0.0, overlay::BLOCKED);
                    let cross = cell.shrink(cell.width() * 0.3);
                    painter.line_segment(
                        [cross.left_top(), cross.right_bottom()],
                        (2.0, overlay::DANGER),
                    );
                    painter.line_segment(
                        [cross.left_bottom(), cross.right_top()],
                        (2.0, overlay::DANGER),
                    );
                }
            }
        } else if let Some(area) = self.picked(bench, palette).filter(|area| !area.is_empty()) {
            outline(area, tokens(ui).accent);
        }
        let Some(at) = hovered else { return };
        let ghost = match (self.mode, self.drag) {
            (Mode::Arrange, Some(drag)) if drag.is_secondary => {
                return outline(Area::between(drag.start, at), overlay::DANGER);
            }
            (Mode::Arrange, Some(drag)) if drag.start != at => {
                let (from, corner) = self.moved(bench, palette, drag);
                (palette.part(from), corner)
            }
            (Mode::Arrange, _) => (bench.selection.stamp.as_ref().clone(), at),
            (Mode::Pick, Some(drag)) => {
                return outline(Area::between(drag.start, at), overlay::LIGHT);
            }
            (Mode::Pick | Mode::Blocking, _) => {
                return outline(Area::new(at, Size::ONE), overlay::LIGHT);
            }
        };
        let area = Area::new(ghost.1, ghost.0.size());
        paint_stamp(painter, bench.textures, content, &ghost.0, place(area));
        outline(area, overlay::LIGHT);
    }
}
