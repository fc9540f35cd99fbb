//! The tool that places, selects, moves and resizes actors, and drags their paths and portals.

use std::collections::HashSet;

use dungeon_content::property::{actor, game};
use dungeon_content::{
    ActorKey, Area, EditError, Name, Portal, Position, Properties, Resolver, Size, Subject,
    Transaction, Value, same_name,
};
use dungeon_stage::PlacedActor;
use egui::{Color32, Pos2};

use super::facts::MapInfo;
use super::viewport::{Pointer, Projection};
use crate::requests::{Request, Workbench};
use crate::selection::{PendingPick, Selection};
use crate::theme::{GRID, overlay};

/// How near a handle the pointer must be, in points.
const GRIP: f32 = 1.5 * GRID;

#[derive(Default)]
pub(super) struct ActorTool {
    drag: Option<Drag>,
}

enum Drag {
    /// With the cells that each actor covered when the drag began.
    Move {
        from: Position,
        to: Position,
        actors: Vec<(ActorKey, Area)>,
        pressed: ActorKey,
    },
    /// With what stays selected whatever the box covers.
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

    /// Each with where it is on the screen, and its colour.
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
            Some(PendingPick::PlaceActor) => "Click a cell to place the new actor. Esc cancels.",
            Some(PendingPick::PortalTarget(_)) => {
                "Click the cell that the portal leads to, on this map or on one that you choose in Maps. Esc cancels."
            }
            Some(PendingPick::PathPoints(_)) => {
                "Click cells to add them to the path. Esc or the right button ends."
            }
            _ => {
                "Actors: click to select, drag to move, double-click to place one. Shift+click selects more. Drag the corner to make a region."
            }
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
            ) => bench.selection.pending_pick = None,
            (Pointer::Press { at, .. }, None)
                if bench.selection.pending_pick.is_some() && size.contains(at) =>
            {
                complete_pick(map, at, bench);
            }
            // A click that misses the map must not change the selection that the errand is for.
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

/// As much of a move as keeps the actors on the map.
fn held_inside(by: Position, actors: &[(ActorKey, Area)], size: Size) -> Position {
    let all = actors
        .iter()
        .fold(Area::default(), |all, (_, area)| all.union(*area));
    let (least, most) = (Position::ZERO - all.origin, size.area().last() - all.last());
    Position::new(by.x.min(most.x).max(least.x), by.y.min(most.y).max(least.y))
}

fn drag_handle(
    transaction: &mut Transaction<'_>,
    subject: &Subject,
    handle: Handle,
    map: &Name,
    at: Position,
) -> Result<(), EditError> {
    let content = transaction.content().clone();
    let Some(traits) = Resolver::new(&content).traits_of(subject) else {
        return Ok(());
    };
    match handle {
        Handle::Corner => {
            let origin = traits.own().place().map_or(at, |(_, origin)| origin);
            let size = Area::between(
                origin,
                Position::new(at.x.max(origin.x), at.y.max(origin.y)),
            )
            .size;
            if size == traits.size() {
                Ok(())
            } else {
                transaction.change_properties(subject, |own| own.set_size(size))
            }
        }
        Handle::PathPoint(index) => {
            let mut path = traits.get(&actor::PATH);
            if let Some(point) = path.get_mut(index) {
                *point = at;
            }
            transaction.set_property(subject, actor::PATH.name, Some(Value::Path(path)))
        }
        Handle::PortalTarget => {
            let mut portal = traits
                .get(&actor::PORTAL)
                .unwrap_or_else(|| Portal::new("", at));
            portal.map = map.to_string();
            portal.position = at;
            transaction.set_property(subject, actor::PORTAL.name, Some(Value::Portal(portal)))
        }
    }
}

/// Does what a click on the map was being waited for.
fn complete_pick(map: Name, at: Position, bench: &mut Workbench<'_>) {
    match bench.selection.pending_pick.take() {
        Some(PendingPick::PortalTarget(subjects)) => {
            let (portals, back) = (subjects.clone(), subjects[0].clone());
            bench.edit("Set Portal", move |transaction, _| {
                portals.iter().try_for_each(|subject| {
                    drag_handle(transaction, subject, Handle::PortalTarget, &map, at)
                })
            });
            bench.requests.push(Request::Reveal(back));
        }
        Some(PendingPick::PathPoints(subjects)) => {
            bench.selection.pending_pick = Some(PendingPick::PathPoints(subjects.clone()));
            bench.edit("Add to Path", move |transaction, _| {
                let mut path = Resolver::new(transaction.content())
                    .traits_of(&subjects[0])
                    .map(|traits| traits.get(&actor::PATH))
                    .unwrap_or_default();
                path.push(at);
                subjects.iter().try_for_each(|subject| {
                    transaction.set_property(
                        subject,
                        actor::PATH.name,
                        Some(Value::Path(path.clone())),
                    )
                })
            });
        }
        _ => place(map, at, bench),
    }
}

/// The first actor of a game that has no party becomes its leader, so that Play works at once.
pub(super) fn place(map: Name, at: Position, bench: &mut Workbench<'_>) {
    bench.edit("Place an actor", move |transaction, selection| {
        let is_first = transaction
            .content()
            .settings()
            .get(&game::PARTY)
            .is_empty()
            && transaction.content().actors().len() == 0;
        let properties = new_actor(if is_first { "Hero" } else { "Actor" }, &map, at);
        if is_first {
            transaction.set_property(
                &Subject::Settings,
                game::PARTY.name,
                Some(Value::Names(vec![properties.unique_name().to_owned()])),
            )?;
        }
        selection.actors = vec![transaction.add_actor(properties)?];
        Ok(())
    });
}

/// An actor that was dragged from the list: a Granter places a new Receiver, and any other comes here itself.
pub(super) fn drop_actor(key: ActorKey, map: Name, at: Position, bench: &mut Workbench<'_>) {
    let Some(own) = bench.content.actor(key).cloned() else {
        return;
    };
    let is_granter = own.get(&actor::GRANTER);
    bench.edit(
        if is_granter {
            "Place a Receiver"
        } else {
            "Move actors"
        },
        move |transaction, selection| {
            let placed = if is_granter {
                let mut receiver = new_actor(own.unique_name(), &map, at);
                receiver.set(
                    actor::RECEIVER.name,
                    Value::Names(vec![own.unique_name().to_owned()]),
                );
                transaction.add_actor(receiver)?
            } else {
                let by = at - own.place().map_or(at, |(_, from)| from);
                transaction
                    .change_properties(&Subject::Actor(key), |own| {
                        own.move_with_path(&map, at, |point| point + by)
                    })
                    .map(|()| key)?
            };
            selection.actors = vec![placed];
            selection.tool = super::Tool::Actors;
            Ok(())
        },
    );
}

fn new_actor(name: &str, map: &str, at: Position) -> Properties {
    let mut properties = Properties::new(actor::ALL);
    properties.set(actor::UNIQUE_NAME.name, Value::Text(name.to_owned()));
    properties.set_place(map, at);
    properties
}
