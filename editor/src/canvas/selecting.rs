//! The tools that select cells or pixels, and move what is selected.

use std::rc::Rc;

use dungeon_content::{
    Area, Content, EditError, MapPart, Position, Rearrangement, Region, Surface, Transaction,
};
use egui::Modifiers;

use super::Tool;
use super::drawing::Hand;
use super::mark::Target;
use super::viewport::Pointer;
use crate::requests::{Request, Workbench};
use crate::selection::{CanvasKind, Selection};

#[derive(Default)]
pub(super) struct Selecting {
    drag: Option<Drag>,
}

enum Drag {
    /// With the selection that it is added to or taken from.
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

/// What a command or a drag applies to.
pub(crate) enum Selected {
    Cells(MapPart),
    Pixels(dungeon_content::Name, Region),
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

impl Selected {
    /// The region that is selected on a canvas. On a map it is of one layer, or of all and of the actors too.
    pub(crate) fn on(canvas: CanvasKind, content: &Content, selection: &Selection) -> Option<Self> {
        let region = Region::clone(selection.region(canvas)?);
        Some(match canvas {
            CanvasKind::Image => Self::Pixels(selection.image.clone()?, region),
            CanvasKind::Map if selection.options.selects_everything => Self::Cells(
                MapPart::of_everything(content, selection.map.as_ref()?, region),
            ),
            CanvasKind::Map => Self::Cells(MapPart::of_layer(
                selection.map.as_ref()?,
                region,
                selection.layer,
            )),
        })
    }

    pub(crate) fn region(&self) -> &Region {
        match self {
            Self::Cells(part) => &part.region,
            Self::Pixels(_, region) => region,
        }
    }

    pub(crate) fn clear(&self, transaction: &mut Transaction<'_>) -> Result<(), EditError> {
        match self {
            Self::Cells(part) => part
                .layers
                .iter()
                .try_for_each(|layer| transaction.require_paintable(&part.map, *layer))
                .and_then(|()| transaction.clear(part)),
            Self::Pixels(name, region) => transaction.change_image(name, |image| {
                region
                    .positions()
                    .for_each(|at| image.set(at, Default::default()))
            }),
        }
    }

    /// Gives the region where it ends up. Cells are kept on the map; pixels may be pushed off the image by a move.
    pub(crate) fn rearrange(
        &self,
        transaction: &mut Transaction<'_>,
        how: Rearrangement,
    ) -> Result<Region, EditError> {
        let content = transaction.content();
        let size = match self {
            Self::Cells(part) => content.maps().get(&part.map).map(|map| map.size()),
            Self::Pixels(name, _) => content.images().get(name).map(|image| image.size()),
        };
        let (size, may_leave) = (
            size.unwrap_or_default(),
            matches!(self, Self::Pixels(..)) && how.transform().is_none(),
        );
        let how = if may_leave {
            how
        } else {
            how.held_inside(size)
                .ok_or_else(|| format!("the selection would not fit in {size} once it is turned"))?
        };
        match self {
            Self::Cells(part) => {
                part.layers
                    .iter()
                    .try_for_each(|layer| transaction.require_paintable(&part.map, *layer))?;
                transaction.rearrange(part, &how)?;
            }
            Self::Pixels(name, _) => {
                transaction.change_image(name, |image| how.apply(image, |color| color))?
            }
        }
        Ok(how.region_after(size))
    }
}

impl Selecting {
    pub(super) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub(super) fn drop_drag(&mut self) {
        self.drag = None;
    }

    pub(super) fn hint(tool: Tool) -> &'static str {
        if tool == Tool::Wand {
            "Wand: click to select what is alike and joined. Shift adds and Ctrl takes away. Drag inside the selection to move it."
        } else {
            "Select: drag a rectangle. Shift adds and Ctrl takes away. Drag inside the selection to move it. Esc deselects."
        }
    }

    pub(super) fn handle(&mut self, pointer: Pointer, hand: &Hand<'_>, bench: &mut Workbench<'_>) {
        let canvas = hand.target.canvas();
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
                } else if hand.tool == Tool::Wand {
                    bench.selection.set_region(
                        canvas,
                        combined(
                            before.as_deref(),
                            flood(bench.content, hand.target, at),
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
                    Region::rectangle(Area::between(*from, at).intersection(hand.size.area()));
                bench
                    .selection
                    .set_region(canvas, combined(before.as_deref(), dragged, *modifiers));
            }
            (Pointer::Move { at, .. }, Some(Drag::Move { from, to, selected })) if at != *to => {
                *to = at;
                let (selected, by) = (selected.clone(), at - *from);
                bench.gesture("Move the selection", true, move |transaction, selection| {
                    let moved = selected.rearrange(
                        transaction,
                        Rearrangement::moving(selected.region().clone(), by),
                    )?;
                    selection.set_region(canvas, moved);
                    Ok(())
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
                        Area::between(*from, *to).intersection(hand.size.area()),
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
        Target::Layer(map, layer) => content
            .maps()
            .get(map)
            .and_then(|map| map.layers().get(*layer))
            .map(|layer| Region::flood(layer.cells().as_ref(), at)),
        Target::Image(name) => content
            .images()
            .get(name)
            .map(|image| Region::flood(image.as_ref(), at)),
    };
    flooded.unwrap_or_default()
}
