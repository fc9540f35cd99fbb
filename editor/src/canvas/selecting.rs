//! The tools that select cells or pixels, and move what is selected.

use std::rc::Rc;

use dungeon_content::{Area, Content, Position, Rearrangement, Region};
use egui::Modifiers;

use super::drawing::ActiveTool;
use super::mark::Target;
use super::viewport::Pointer;
use crate::workbench::{CanvasKind, Request, Selected, ToolAction, Workbench};

#[derive(Default)]
pub(super) struct Selecting {
    drag: Option<Drag>,
}

enum Drag {
    /// Selects a rectangle, which may be added to `before` or taken from it.
    Box {
        from: Position,
        to: Position,
        before: Option<Rc<Region>>,
        modifiers: Modifiers,
    },
    Move {
        from: Position,
        to: Position,
        selected: Rc<Selected>,
    },
}

impl Target {
    pub(crate) fn canvas(&self) -> CanvasKind {
        if let Self::Layer(..) = self {
            CanvasKind::Map
        } else {
            CanvasKind::Image
        }
    }
}

impl Selecting {
    pub(super) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub(super) fn drop_drag(&mut self) {
        self.drag = None;
    }

    pub(super) fn handle(
        &mut self,
        pointer: Pointer,
        active: &ActiveTool<'_>,
        bench: &mut Workbench<'_>,
    ) {
        let canvas = active.target.canvas();
        match (pointer, &mut self.drag) {
            (Pointer::Press { .. }, Some(_)) => {
                self.drag = None;
                bench.requests.push(Request::CancelGesture);
            }
            (Pointer::Press { at, modifiers, .. }, None) => {
                let before = bench.selection.region(canvas).cloned();
                let grabs = modifiers.is_none()
                    && before.as_ref().is_some_and(|region| region.contains(at));
                if let Some(selected) =
                    Selected::on(canvas, bench.content, bench.selection).filter(|_| grabs)
                {
                    self.drag = Some(Drag::Move {
                        from: at,
                        to: at,
                        selected: Rc::new(selected),
                    });
                } else if active.tool.row().action == ToolAction::SelectJoined {
                    bench.selection.set_region(
                        canvas,
                        combined(
                            before.as_deref(),
                            flood(bench.content, active.target, at),
                            modifiers,
                        ),
                    );
                } else {
                    self.drag = Some(Drag::Box {
                        from: at,
                        to: at,
                        before,
                        modifiers,
                    });
                }
            }
            (
                Pointer::Move { at, .. },
                Some(Drag::Box {
                    from,
                    to,
                    before,
                    modifiers,
                }),
            ) if at != *to => {
                *to = at;
                let dragged =
                    Region::rectangle(Area::between(*from, at).intersection(active.size.area()));
                bench
                    .selection
                    .set_region(canvas, combined(before.as_deref(), dragged, *modifiers));
            }
            (Pointer::Move { at, .. }, Some(Drag::Move { from, to, selected })) if at != *to => {
                *to = at;
                let (selected, by) = (selected.clone(), at - *from);
                bench.gesture("Move the selection", true, move |transaction, selection| {
                    let how = Rearrangement::moving(selected.region().clone(), by);
                    Selected::clone(&selected).rearrange(transaction, how, selection, Some(canvas))
                });
            }
            (Pointer::Release, Some(drag)) => {
                // A click selects its one cell, or where something was selected, nothing.
                if let Drag::Box {
                    from,
                    to,
                    before,
                    modifiers,
                } = drag
                    && from == to
                {
                    let is_one_cell = before.is_none() || !modifiers.is_none();
                    let cell = Region::from_fn(
                        Area::between(*from, *to).intersection(active.size.area()),
                        |_| is_one_cell,
                    );
                    bench
                        .selection
                        .set_region(canvas, combined(before.as_deref(), cell, *modifiers));
                }
                self.drag = None;
                bench.requests.push(Request::FinishGesture);
            }
            _ => {}
        }
    }
}

fn combined(before: Option<&Region>, new: Region, modifiers: Modifiers) -> Region {
    match before {
        Some(before) if modifiers.shift => before.union(&new),
        Some(before) if modifiers.command => before.without(&new),
        _ => new,
    }
}

fn flood(content: &Content, target: &Target, at: Position) -> Region {
    let flooded = match target {
        Target::Layer(map, layer) => Some(content.flood(map, *layer, at)),
        Target::Image(name) => content
            .images()
            .get(name)
            .map(|image| Region::flood(image.as_ref(), at)),
    };
    flooded.unwrap_or_default()
}
