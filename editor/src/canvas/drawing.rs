//! The drawing tools, as one small state machine for maps and images alike.

use std::rc::Rc;

use dungeon_content::{Area, Content, Position, Size, Stamp, Surface};

use super::Tool;
use super::mark::{Figure, Ink, Mark, Target};
use super::viewport::Pointer;
use crate::requests::{Request, Workbench};
use crate::selection::Selection;

#[derive(Default)]
pub(super) struct Drawing {
    drag: Option<Drag>,
    /// Where the last stroke ended, for Shift+click.
    last_point: Option<Position>,
}

#[derive(Clone, Copy)]
enum Drag {
    /// The brush or the eraser.
    Stroke {
        anchor: Position,
        last: Position,
    },
    /// A fill, which ends with the click.
    Held,
    Pick {
        from: Position,
        to: Position,
    },
}

impl Drawing {
    pub(super) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub(super) fn drop_drag(&mut self) {
        self.drag = None;
    }

    pub(super) fn hint(tool: Tool, target: &Target) -> &'static str {
        match (tool, target) {
            (Tool::Brush, Target::Layer(..)) => {
                "Brush: drag to paint. Shift+click draws a line. Right click picks a tile, and a right drag a stamp."
            }
            (Tool::Brush, Target::Image(_)) => {
                "Pencil: drag to draw. Shift+click draws a line. Right click picks a colour."
            }
            (Tool::Eraser, _) => "Eraser: drag to erase. Shift+click erases a line.",
            (Tool::Fill, _) => "Fill: click to fill everything alike that is joined to it.",
            (_, Target::Layer(..)) => "Picker: click a tile, or drag over several to make a stamp.",
            (_, Target::Image(_)) => "Picker: click a pixel to take its colour.",
        }
    }

    /// What a press at `at` would do, where that can be shown beforehand.
    pub(super) fn preview(
        &self,
        tool: Tool,
        target: &Target,
        selection: &Selection,
        at: Position,
        holds_shift: bool,
    ) -> Option<Mark> {
        let from = self.last_point.filter(|_| holds_shift).unwrap_or(at);
        (self.drag.is_none() && tool == Tool::Brush)
            .then(|| mark(tool, target, selection, from, Figure::Line(from, at)))
    }

    /// The cells to outline while the pointer is at `at`.
    pub(super) fn cursor(
        &self,
        tool: Tool,
        target: &Target,
        selection: &Selection,
        at: Position,
    ) -> Area {
        match self.drag {
            Some(Drag::Pick { from, to }) => Area::between(from, to),
            _ if tool == Tool::Brush => {
                Area::new(at, ink(tool, target, selection).size()).union(Area::new(at, Size::ONE))
            }
            _ => Area::new(at, Size::ONE),
        }
    }

    pub(super) fn handle(
        &mut self,
        pointer: Pointer,
        tool: Tool,
        target: &Target,
        bench: &mut Workbench<'_>,
    ) {
        let mut draw = |anchor, figure| {
            let mark = mark(tool, target, bench.selection, anchor, figure);
            bench.gesture(label(tool, target), false, move |transaction, _| {
                mark.apply(transaction)
            });
        };
        match (pointer, self.drag) {
            // The other button cancels.
            (Pointer::Press { .. }, Some(_)) => {
                self.drag = None;
                bench.requests.push(Request::CancelGesture);
            }
            (
                Pointer::Press {
                    at,
                    is_secondary,
                    modifiers,
                },
                None,
            ) => {
                self.drag = Some(if is_secondary || modifiers.alt || tool == Tool::Picker {
                    Drag::Pick { from: at, to: at }
                } else if tool == Tool::Fill {
                    draw(at, Figure::Flood(at));
                    Drag::Held
                } else {
                    let anchor = self.last_point.filter(|_| modifiers.shift).unwrap_or(at);
                    draw(anchor, Figure::Line(anchor, at));
                    Drag::Stroke { anchor, last: at }
                });
            }
            (Pointer::Move { at }, Some(Drag::Stroke { anchor, last })) if at != last => {
                draw(anchor, Figure::Line(last, at));
                self.drag = Some(Drag::Stroke { anchor, last: at });
            }
            (Pointer::Move { at }, Some(Drag::Pick { from, .. })) => {
                self.drag = Some(Drag::Pick { from, to: at })
            }
            (Pointer::Release, Some(drag)) => {
                self.drag = None;
                match drag {
                    Drag::Stroke { last, .. } => self.last_point = Some(last),
                    Drag::Pick { from, to } => {
                        pick(bench.content, bench.selection, target, from, to)
                    }
                    Drag::Held => {}
                }
                bench.requests.push(Request::FinishGesture);
            }
            _ => {}
        }
    }
}

fn label(tool: Tool, target: &Target) -> &'static str {
    match (tool, target) {
        (Tool::Eraser, _) => "Erase",
        (Tool::Fill, _) => "Fill",
        (_, Target::Layer(..)) => "Paint",
        (_, Target::Image(_)) => "Draw",
    }
}

fn ink(tool: Tool, target: &Target, selection: &Selection) -> Ink {
    match target {
        _ if tool == Tool::Eraser => Ink::Nothing,
        Target::Layer(..) => Ink::Stamp(selection.stamp.clone()),
        Target::Image(_) => Ink::Color(selection.color),
    }
}

fn mark(
    tool: Tool,
    target: &Target,
    selection: &Selection,
    anchor: Position,
    figure: Figure,
) -> Mark {
    Mark {
        target: target.clone(),
        ink: ink(tool, target, selection),
        anchor,
        figure,
    }
}

/// Takes a colour or a stamp. Where the current layer has nothing, it looks at the others, from the top.
fn pick(
    content: &Content,
    selection: &mut Selection,
    target: &Target,
    from: Position,
    to: Position,
) {
    match target {
        Target::Image(name) => {
            let Some(image) = content
                .images()
                .get(name)
                .filter(|image| image.size().contains(to))
            else {
                return;
            };
            selection.color = image.get(to);
        }
        Target::Layer(name, current) => {
            let Some(map) = content.maps().get(name) else {
                return;
            };
            let area = Area::between(from, to).intersection(map.size().area());
            let is_shown = |index: &usize| {
                !map.layers()[*index]
                    .properties
                    .get(&dungeon_content::property::layer::HIDDEN)
            };
            let layers = std::iter::once(*current)
                .chain(map.layer_order().into_iter().rev().filter(is_shown));
            let Some((layer, stamp)) = layers
                .map(|layer| (layer, Stamp::cut_from(map, layer, area)))
                .find(|(_, stamp)| !stamp.tiles().is_empty())
            else {
                return;
            };
            if let Some(tile) = stamp
                .tiles()
                .first()
                .and_then(|tile| content.tile_name(tile))
            {
                selection.show_tile(content, tile);
            }
            (selection.layer, selection.stamp) = (layer, Rc::new(stamp));
        }
    }
    if matches!(selection.tool, Tool::Picker | Tool::Eraser | Tool::Actors) {
        selection.tool = Tool::Brush;
    }
}
