//! The drawing tools, as one small state machine for maps and images alike.

use dungeon_content::{Area, Document, Position, Region, Resolver, Size, Walls};

use super::mark::{Figure, Mark, Material, Target};
use super::picking::pick_material;
use super::viewport::Pointer;
use crate::workbench::{
    Command, Copied, PendingPick, Request, Selected, Selection, ShapeKind, Tool, ToolAction,
    Workbench,
};

#[derive(Default)]
pub(crate) struct Drawing {
    drag: Option<Drag>,
    /// Where the last stroke ended, for Shift+click.
    last_point: Option<Position>,
    /// Seeds the scatter, so that each stroke falls differently and its preview is true.
    strokes: u64,
    /// Whether the blocking brush blocks in this drag, or frees.
    blocks: bool,
}

#[derive(Clone, Copy)]
enum Drag {
    /// The brush or the eraser.
    Stroke {
        anchor: Position,
        last: Position,
    },
    /// A line, a rectangle or an ellipse, drawn afresh at each move.
    Shape {
        kind: ShapeKind,
        from: Position,
        to: Position,
    },
    /// A fill or a paste, which ends with the click.
    Held,
    Pick {
        from: Position,
        to: Position,
    },
}

/// The tool, and what it is used on.
pub(crate) struct ActiveTool<'a> {
    pub(crate) tool: Tool,
    pub(crate) target: &'a Target,
    pub(crate) size: Size,
}

impl Drawing {
    pub(super) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub(super) fn drop_drag(&mut self) {
        self.drag = None;
    }

    /// What a press at `at` would do, where that is quick to show beforehand.
    pub(crate) fn preview(
        &self,
        active: &ActiveTool<'_>,
        selection: &Selection,
        at: Position,
        holds_shift: bool,
    ) -> Option<Mark> {
        let from = self
            .last_point
            .filter(|_| holds_shift && active.tool.row().action == ToolAction::Stroke)
            .unwrap_or(at);
        let draws_at_once = active.tool.row().has_preview
            || matches!(selection.pending_pick, Some(PendingPick::Paste(_)));
        (self.drag.is_none() && draws_at_once)
            .then(|| self.mark(active, selection, from, Figure::Line(from, at)))
    }

    /// The cells to outline while the pointer is at `at`.
    pub(super) fn cursor(
        &self,
        active: &ActiveTool<'_>,
        selection: &Selection,
        at: Position,
    ) -> Area {
        match (self.drag, self.preview(active, selection, at, false)) {
            (Some(Drag::Pick { from, to }), _) => Area::between(from, to),
            (_, Some(mark)) => Area::new(mark.anchor, mark.material.size()),
            _ => Area::new(at, Size::ONE),
        }
    }

    /// The size of the shape or the stamp that is being dragged out.
    pub(super) fn measure(&self) -> Option<Size> {
        if let Some(Drag::Shape { from, to, .. } | Drag::Pick { from, to }) = self.drag {
            Some(Area::between(from, to).size)
        } else {
            None
        }
    }

    pub(super) fn handle(
        &mut self,
        pointer: Pointer,
        active: &ActiveTool<'_>,
        bench: &mut Workbench<'_>,
    ) {
        match (pointer, self.drag) {
            // The other button cancels.
            (Pointer::Press { .. }, Some(_)) => {
                self.drag = None;
                bench.requests.push(Request::CancelGesture);
            }
            (
                Pointer::Press {
                    at, is_secondary, ..
                },
                None,
            ) if matches!(bench.selection.pending_pick, Some(PendingPick::Paste(_))) => {
                if !is_secondary && let Some(name) = bench.selection.stamp_in_hand() {
                    let mark = self.mark(active, bench.selection, at, Figure::Line(at, at));
                    if active.size.contains(at) {
                        bench.edit(format!("Put down {name}"), move |transaction, _| {
                            mark.apply(transaction).map(drop)
                        });
                    }
                    return;
                } else if !is_secondary {
                    self.paste(active, at, bench);
                }
                bench.selection.pending_pick = None;
            }
            (
                Pointer::Press {
                    at,
                    is_secondary,
                    modifiers,
                    ..
                },
                None,
            ) => {
                self.drag = if is_secondary || modifiers.alt {
                    Some(Drag::Pick { from: at, to: at })
                } else {
                    self.press(active, at, modifiers.shift, bench)
                };
            }
            (Pointer::Move { at, .. }, Some(Drag::Stroke { anchor, last })) if at != last => {
                self.draw(active, anchor, Figure::Line(last, at), bench);
                self.drag = Some(Drag::Stroke { anchor, last: at });
            }
            (Pointer::Move { at, holds_shift }, Some(Drag::Shape { kind, from, to })) => {
                let at = if holds_shift {
                    constrained(from, at, kind)
                } else {
                    at
                };
                if at != to {
                    self.drag = Some(self.shape(active, kind, from, at, bench));
                }
            }
            (Pointer::Move { at, .. }, Some(Drag::Pick { from, .. })) => {
                self.drag = Some(Drag::Pick { from, to: at })
            }
            (Pointer::Release, Some(drag)) => {
                self.drag = None;
                self.strokes += 1;
                if active.tool.paints()
                    && !matches!(drag, Drag::Pick { .. })
                    && matches!(active.target, Target::Layer(..))
                {
                    bench.selection.note_stamp_used();
                }
                match drag {
                    Drag::Stroke { last, .. } | Drag::Shape { to: last, .. } => {
                        self.last_point = Some(last)
                    }
                    Drag::Pick { from, to } => {
                        pick_material(bench.content, bench.selection, active.target, from, to)
                    }
                    Drag::Held => {}
                }
                bench.requests.push(Request::FinishGesture);
            }
            _ => {}
        }
    }

    /// Starts the drag of the tool in use.
    #[deny(clippy::wildcard_enum_match_arm)]
    fn press(
        &mut self,
        active: &ActiveTool<'_>,
        at: Position,
        holds_shift: bool,
        bench: &mut Workbench<'_>,
    ) -> Option<Drag> {
        if let Target::Layer(map, _) = active.target
            && active.tool == Tool::Block
            && let Some(map) = bench.content.maps().get(map)
        {
            self.blocks = !Walls::of(map, &Resolver::new(bench.content)).contain(at);
        }
        match active.tool.row().action {
            ToolAction::Erase | ToolAction::Block if bench.selection.options.spans => {
                Some(self.shape(active, ShapeKind::Rectangle, at, at, bench))
            }
            ToolAction::Stroke | ToolAction::Erase | ToolAction::Block => {
                let anchor = self.last_point.filter(|_| holds_shift).unwrap_or(at);
                self.draw(active, anchor, Figure::Line(anchor, at), bench);
                Some(Drag::Stroke { anchor, last: at })
            }
            ToolAction::FillJoined => {
                self.draw(active, at, Figure::Flood(at), bench);
                Some(Drag::Held)
            }
            ToolAction::FillAlike => {
                self.draw(active, at, Figure::Alike(at), bench);
                Some(Drag::Held)
            }
            ToolAction::Shape(kind) => Some(self.shape(active, kind, at, at, bench)),
            ToolAction::Pick => Some(Drag::Pick { from: at, to: at }),
            // These have state machines of their own.
            ToolAction::Arrange
            | ToolAction::Join
            | ToolAction::SelectBox
            | ToolAction::SelectJoined => None,
        }
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn shape(
        &self,
        active: &ActiveTool<'_>,
        kind: ShapeKind,
        from: Position,
        to: Position,
        bench: &mut Workbench<'_>,
    ) -> Drag {
        let area = Area::between(from, to);
        let is_filled = bench.selection.options.fills_shapes || active.tool.can_span();
        let (anchor, figure) = match kind {
            ShapeKind::Line => (from, Figure::Line(from, to)),
            ShapeKind::Rectangle => (area.origin, Figure::Rectangle { area, is_filled }),
            ShapeKind::Ellipse => (area.origin, Figure::Ellipse { area, is_filled }),
        };
        self.draw(active, anchor, figure, bench);
        Drag::Shape { kind, from, to }
    }

    fn draw(
        &self,
        active: &ActiveTool<'_>,
        anchor: Position,
        figure: Figure,
        bench: &mut Workbench<'_>,
    ) {
        let label = match active.target {
            _ if active.tool == Tool::Eraser => "Erase",
            _ if active.tool == Tool::Block && self.blocks => "Block cells",
            _ if active.tool == Tool::Block => "Free cells",
            Target::Layer(..) if active.tool == Tool::Brush => "Paint",
            Target::Image(_) if active.tool == Tool::Brush => "Draw",
            _ => Command::Use(active.tool).entry().label,
        };
        // A stroke adds to itself, and anything else is drawn afresh at each move.
        let restarts = active.tool == Tool::Line || !matches!(figure, Figure::Line(..));
        let mark = self.mark(active, bench.selection, anchor, figure);
        bench.gesture(label, restarts, move |transaction, _| {
            mark.apply(transaction).map(drop)
        });
    }

    /// Leaves what was pasted selected, ready to be moved or flipped.
    fn paste(&self, active: &ActiveTool<'_>, at: Position, bench: &mut Workbench<'_>) {
        let mark = self.mark(active, bench.selection, at, Figure::Line(at, at));
        let bounds = active.size.area();
        bench.edit("Paste", move |transaction, selection| {
            let before = transaction.content().clone();
            selection.actors = mark.apply(transaction)?;
            let (has_cells, pasted) = match &mark.material {
                Material::Copied(Copied::Map(clip)) => {
                    // So that a nudge moves what was pasted, and not the floor under it.
                    selection.options.selects_everything =
                        clip.layer_count() != 1 || !selection.actors.is_empty();
                    (
                        clip.layer_count() > 0,
                        clip.region_at(mark.anchor, bounds.size),
                    )
                }
                material => (
                    true,
                    Region::rectangle(Area::new(mark.anchor, material.size()).intersection(bounds)),
                ),
            };
            selection.set_region(
                mark.target.canvas(),
                if has_cells { pasted } else { Region::default() },
            );
            if let Some(selected) =
                Selected::on(mark.target.canvas(), transaction.content(), selection)
            {
                let mut alone = Document::new(transaction.content().clone());
                alone.edit("", |transaction| {
                    selected
                        .clear(transaction)
                        .and_then(|()| mark.apply(transaction))
                })?;
                selected.float_paste(&before, alone.content(), transaction.content(), selection);
            }
            selection.tool = if has_cells {
                Tool::Select
            } else {
                Tool::Actors
            };
            Ok(())
        });
    }

    fn mark(
        &self,
        active: &ActiveTool<'_>,
        selection: &Selection,
        mut anchor: Position,
        figure: Figure,
    ) -> Mark {
        let (options, is_image) = (
            &selection.options,
            matches!(active.target, Target::Image(_)),
        );
        let erases = active.tool.row().action == ToolAction::Erase;
        let material = match (&selection.pending_pick, &selection.terrain) {
            (Some(PendingPick::Paste(copied)), _) => Material::Copied(copied.clone()),
            _ if active.tool == Tool::Block => Material::Blocking(self.blocks),
            _ if !is_image && let Some(brush) = selection.active_pattern() => Material::Pattern {
                set: brush.set.clone(),
                value: (!erases).then(|| brush.value.clone()),
                is_over_hand: options.paints_over_hand,
            },
            (_, Some(name)) if !is_image && !erases => Material::Terrain(
                name.clone(),
                if selection.terrain_is_of_corners {
                    Size::new(2, 2)
                } else {
                    Size::ONE
                },
            ),
            _ if erases => Material::Nothing,
            _ if is_image => Material::Color(selection.color),
            _ if options.scatters => Material::Scatter {
                stamp: selection.stamp.clone(),
                percent: options.scatter_percent,
                seed: self.strokes,
            },
            _ => Material::Stamp(selection.stamp.clone()),
        };
        if let Material::Copied(_) = material {
            // Held inside where it fits, so that nothing is cut off.
            let room = active.size.area().last() - material.size().area().last();
            anchor = Position::new(anchor.x.min(room.x).max(0), anchor.y.min(room.y).max(0));
        }
        let within = selection.region(active.target.canvas()).cloned();
        let mirrors = if is_image {
            options.mirrors
        } else {
            [false; 2]
        };
        Mark {
            target: active.target.clone(),
            material,
            anchor,
            figure,
            within,
            mirrors,
        }
    }
}

/// The nearest end that makes a square, or for a line one that is straight or diagonal.
fn constrained(from: Position, to: Position, kind: ShapeKind) -> Position {
    let span = to - from;
    let side = span.x.abs().max(span.y.abs());
    let along = |length: i32| {
        if kind == ShapeKind::Line && 2 * length.abs() < side {
            0
        } else if length < 0 {
            -side
        } else {
            side
        }
    };
    from + Position::new(along(span.x), along(span.y))
}
