//! The tool that places, selects, moves and resizes actors, and drags their paths and portals.

use std::collections::HashSet;

use dungeon_content::{ActorKey, Area, Position, Size, Subject, same_name};
use dungeon_stage::PlacedActor;
use egui::{Color32, Pos2};

use super::actor_edits::{complete_pick, drag_handle};
use super::map_info::MapInfo;
use super::viewport::{Pointer, Projection};
use crate::theme::{GRID, overlay};
use crate::workbench::{CanvasKind, PendingPick, Request, Selection, Tool, Workbench};

/// How near a handle the pointer must be, in points.
const GRIP: f32 = 1.5 * GRID;

#[derive(Default)]
pub(super) struct ActorTool {
    drag: Option<Drag>,
}

enum Drag {
    /// Moves actors. Each comes with the cells that it covered when the drag began.
    Move {
        from: Position,
        to: Position,
        actors: Vec<(ActorKey, Area)>,
        pressed: ActorKey,
    },
    /// Selects with a box. The actors in `kept` stay selected whatever it covers.
    Box {
        from: Position,
        to: Position,
        kept: Vec<ActorKey>,
    },
    Handle {
        key: ActorKey,
        handle: Handle,
        last: Option<Position>,
    },
}

/// A part of the one selected actor that can be dragged.
#[derive(Clone, Copy)]
pub(super) enum Handle {
    Corner,
    PathPoint(usize),
    PortalTarget,
}

/// The map that the tool works on.
pub(super) struct ActorsOnMap<'a> {
    pub(super) info: &'a MapInfo,
    pub(super) projection: &'a Projection,
    pub(super) shows_hidden: bool,
}

impl ActorsOnMap<'_> {
    fn actors(&self) -> impl Iterator<Item = &PlacedActor> {
        self.info
            .actors
            .iter()
            .filter(|actor| self.shows_hidden || !actor.is_hidden)
    }

    /// The actor that a click means: the one in front, though a hidden region yields to what stands in it.
    pub(super) fn actor_at(&self, at: Position) -> Option<&PlacedActor> {
        self.actors()
            .filter(|actor| actor.area.contains(at))
            .max_by_key(|actor| !(actor.is_hidden && actor.area.size != Size::ONE))
    }

    /// Gives each handle, with where it is on the screen and its colour.
    pub(super) fn handles(&self, selection: &Selection) -> Vec<(Handle, Pos2, Color32)> {
        let Some((actor, markers)) = self
            .info
            .actors_with_markers()
            .find(|(actor, _)| selection.actors == [actor.key])
        else {
            return Vec::new();
        };
        // Beside the middle of a cell that the actor is on, so that the actor can still be dragged by its middle.
        let on_cell = |at: Position| {
            let cell = self.projection.screen_from_cell(at);
            if actor.area.contains(at) {
                cell.min
            } else {
                cell.center()
            }
        };
        let points = markers
            .path
            .iter()
            .enumerate()
            .map(|(index, at)| (Handle::PathPoint(index), on_cell(*at), overlay::PATH));
        let portal = markers
            .portal
            .iter()
            .filter(|portal| same_name(&portal.map, &self.info.map));
        let corner = (
            Handle::Corner,
            self.projection.screen_from_area(actor.area).max,
            overlay::ACCENT,
        );
        points
            .chain(portal.map(|portal| {
                (
                    Handle::PortalTarget,
                    on_cell(portal.position),
                    overlay::LINK,
                )
            }))
            .chain([corner])
            .collect()
    }

    pub(super) fn handle_at(&self, selection: &Selection, point: Pos2) -> Option<Handle> {
        self.handles(selection)
            .into_iter()
            .find(|(_, at, _)| (*at - point).abs().max_elem() <= GRIP)
            .map(|(handle, ..)| handle)
    }
}

impl ActorTool {
    pub(super) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub(super) fn drop_drag(&mut self) {
        self.drag = None;
    }

    pub(super) fn hint(selection: &Selection) -> &'static str {
        match selection.pending_pick {
            Some(PendingPick::PlaceActor | PendingPick::PlaceReceiver(_)) => {
                "Click a cell to place the new actor. Esc cancels."
            }
            Some(PendingPick::PortalTarget(_)) => {
                "Click the cell that the portal leads to, on this map or on one that you choose in Maps. Esc cancels."
            }
            Some(PendingPick::RuleCell(_)) => {
                "Click the cell for the rule, on this map or on one that you choose in Maps. Esc cancels."
            }
            Some(PendingPick::PathPoints(_)) => {
                "Click cells to add them to the path. Esc or the right button ends."
            }
            Some(
                PendingPick::Paste(_) | PendingPick::TerrainTile(..) | PendingPick::DoorExit(..),
            )
            | None => Tool::Actors.hint(CanvasKind::Map),
        }
    }

    pub(super) fn selection_box(&self) -> Option<Area> {
        if let Some(Drag::Box { from, to, .. }) = &self.drag {
            Some(Area::between(*from, *to)).filter(|_| from != to)
        } else {
            None
        }
    }

    pub(super) fn handle(
        &mut self,
        pointer: Pointer,
        on_map: &ActorsOnMap<'_>,
        bench: &mut Workbench<'_>,
    ) {
        let (map, size) = (on_map.info.map.clone(), on_map.projection.size);
        match (pointer, &mut self.drag) {
            (Pointer::Press { .. }, Some(_)) => {
                self.drag = None;
                bench.requests.push(Request::CancelGesture);
            }
            (
                Pointer::Press {
                    is_secondary: true, ..
                },
                None,
            ) => {
                if let Some(PendingPick::RuleCell(pick)) = bench.selection.pending_pick.take() {
                    bench.later(move |session| session.end_cell_pick(&pick));
                }
            }
            (Pointer::Press { at, .. }, None)
                if bench.selection.pending_pick.is_some() && size.contains(at) =>
            {
                complete_pick(map, at, bench);
            }
            // A click that misses the map must not change the selection that the pending pick is for.
            (Pointer::Press { .. }, None) if bench.selection.pending_pick.is_some() => {}
            (
                Pointer::Press {
                    at,
                    point,
                    modifiers,
                    ..
                },
                None,
            ) => {
                self.drag = match (
                    on_map.handle_at(bench.selection, point),
                    bench.selection.actors.first(),
                ) {
                    (Some(handle), Some(key)) => Some(Drag::Handle {
                        key: *key,
                        handle,
                        last: None,
                    }),
                    _ => press(
                        at,
                        modifiers.shift || modifiers.command,
                        on_map,
                        bench.selection,
                    ),
                };
            }
            (
                Pointer::Move { at, .. },
                Some(Drag::Move {
                    from, to, actors, ..
                }),
            ) if at != *to => {
                *to = at;
                let (actors, by) = (actors.clone(), held_inside(at - *from, actors, size));
                bench.gesture("Move actors", true, move |transaction, _| {
                    let mut move_one = |(key, area): (ActorKey, Area)| {
                        transaction.change_properties(&Subject::Actor(key), |own| {
                            own.move_with_path(&map, area.origin + by, |point| point + by)
                        })
                    };
                    actors.into_iter().try_for_each(&mut move_one)
                });
            }
            (Pointer::Move { at, .. }, Some(Drag::Handle { key, handle, last }))
                if Some(at) != *last =>
            {
                let (subject, handle, end) = (Subject::Actor(*key), *handle, size.area().last());
                *last = Some(at);
                let at = Position::new(at.x.clamp(0, end.x), at.y.clamp(0, end.y));
                let label = match handle {
                    Handle::Corner => "Resize an actor",
                    Handle::PathPoint(_) => "Move a path's point",
                    Handle::PortalTarget => "Move a portal's target",
                };
                bench.gesture(label, true, move |transaction, _| {
                    drag_handle(transaction, &subject, handle, &map, at)
                });
            }
            (Pointer::Move { at, .. }, Some(Drag::Box { from, to, kept })) => {
                *to = at;
                let covered = on_map
                    .actors()
                    .filter(|actor| !actor.area.intersection(Area::between(*from, at)).is_empty());
                bench.selection.actors = kept
                    .iter()
                    .copied()
                    .chain(
                        covered
                            .map(|actor| actor.key)
                            .filter(|key| !kept.contains(key)),
                    )
                    .collect();
            }
            (Pointer::Release, Some(drag)) => {
                if let Drag::Move {
                    from, to, pressed, ..
                } = drag
                    && from == to
                {
                    bench.selection.actors = vec![*pressed];
                }
                self.drag = None;
                bench.requests.push(Request::FinishGesture);
            }
            _ => {}
        }
    }
}

fn press(
    at: Position,
    extends: bool,
    on_map: &ActorsOnMap<'_>,
    selection: &mut Selection,
) -> Option<Drag> {
    let Some(pressed) = on_map.actor_at(at).map(|actor| actor.key) else {
        if !extends {
            selection.inspect(Subject::Map(on_map.info.map.clone()));
        }
        return Some(Drag::Box {
            from: at,
            to: at,
            kept: selection.actors.clone(),
        });
    };
    if extends || !selection.actors.contains(&pressed) {
        selection.choose_actor(pressed, extends);
    }
    let selected: HashSet<_> = selection.actors.iter().collect();
    let actors = on_map
        .info
        .actors
        .iter()
        .filter(|actor| selected.contains(&actor.key))
        .map(|actor| (actor.key, actor.area))
        .collect();
    (!extends).then_some(Drag::Move {
        from: at,
        to: at,
        actors,
        pressed,
    })
}

/// Gives as much of a move as keeps the actors on the map.
fn held_inside(by: Position, actors: &[(ActorKey, Area)], size: Size) -> Position {
    let all = actors
        .iter()
        .fold(Area::default(), |all, (_, area)| all.union(*area));
    let (least, most) = (Position::ZERO - all.origin, size.area().last() - all.last());
    Position::new(by.x.min(most.x).max(least.x), by.y.min(most.y).max(least.y))
}
