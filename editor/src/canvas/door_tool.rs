//! The tool that makes a door and its way back, on the map canvas and in the world view.

use dungeon_content::{Name, Position};
use egui::{Painter, Pos2, Rect, Response};

use super::annotations::{paint_arrow, paint_outline};
use super::viewport::Pointer;
use crate::theme::overlay;
use crate::workbench::{PendingPick, Selection, Workbench};

#[derive(Default)]
pub(crate) struct DoorTool {
    /// Whether the press that chose the first end is still held.
    is_held: bool,
}

impl DoorTool {
    /// `end_at` gives the map and the cell at a point of the window.
    pub(crate) fn handle(
        &mut self,
        pointer: Pointer,
        response: &Response,
        bench: &mut Workbench<'_>,
        end_at: impl Fn(Pos2) -> Option<(Name, Position)>,
    ) {
        let point = match pointer {
            Pointer::Press {
                is_secondary: true, ..
            } => return bench.selection.pending_pick = None,
            Pointer::Press { point, .. } => Some(point),
            Pointer::Release if std::mem::take(&mut self.is_held) => {
                response.ctx.pointer_latest_pos()
            }
            Pointer::Release | Pointer::Move { .. } => None,
        };
        let Some(end) = point
            .filter(|point| response.rect.contains(*point))
            .and_then(end_at)
        else {
            return;
        };
        match bench.selection.pending_pick.clone() {
            Some(PendingPick::DoorExit(map, at)) if (&map, at) == (&end.0, end.1) => {}
            Some(PendingPick::DoorExit(map, at)) => {
                bench.selection.pending_pick = None;
                bench.edit("Add a door", move |transaction, selection| {
                    selection.actors = transaction.add_door([(map, at), end])?.into();
                    Ok(())
                });
            }
            _ if matches!(pointer, Pointer::Press { .. }) => {
                self.is_held = true;
                bench.selection.pending_pick = Some(PendingPick::DoorExit(end.0, end.1));
            }
            _ => {}
        }
    }

    /// Marks the first end, and gives the hint for the second. `rect_of` says where a cell of a map is shown.
    pub(crate) fn paint(
        painter: &Painter,
        selection: &Selection,
        rect_of: impl Fn(&Name, Position) -> Option<Rect>,
    ) -> Option<String> {
        let Some(PendingPick::DoorExit(map, at)) = &selection.pending_pick else {
            return None;
        };
        if let Some(start) = rect_of(map, *at) {
            paint_outline(painter, start, overlay::LINK);
            if let Some(pointer) = painter
                .ctx()
                .pointer_hover_pos()
                .filter(|point| !start.contains(*point))
            {
                paint_arrow(painter, start.center(), pointer, overlay::LINK);
            }
        }
        Some(format!(
            "The door starts on {map} at {at}. Click its other end, on any map. Esc cancels."
        ))
    }
}
