//! The tool that places, selects and moves actors.

use dungeon_content::property::{actor, game};
use dungeon_content::{
    ActorKey, Area, EditError, Name, Position, Properties, Size, Subject, Transaction, Value,
};
use dungeon_stage::PlacedActor;

use super::viewport::Pointer;
use crate::requests::{Request, Workbench};
use crate::selection::Selection;

#[derive(Default)]
pub(super) struct ActorTool {
    drag: Option<Drag>,
    /// Whether the next click places a new actor.
    pub(super) is_placing: bool,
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
}

/// The map that the tool works on.
pub(super) struct Ground<'a> {
    pub(super) name: &'a Name,
    pub(super) size: Size,
    /// In drawing order.
    pub(super) actors: &'a [PlacedActor],
}

impl Ground<'_> {
    /// The actor that a click means: the one in front, though a region yields to what stands in it.
    pub(super) fn actor_at(&self, at: Position) -> Option<&PlacedActor> {
        let here = self.actors.iter().filter(|actor| actor.area.contains(at));
        here.max_by_key(|actor| !(actor.is_hidden && actor.area.size != Size::ONE))
    }
}

impl ActorTool {
    pub(super) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub(super) fn drop_drag(&mut self) {
        self.drag = None;
    }

    pub(super) fn hint(&self) -> &'static str {
        if self.is_placing {
            "Click a cell to place the new actor. Esc cancels."
        } else {
            "Actors: click to select, drag to move, double-click to place a new one. Shift+click adds to the selection, and Delete removes."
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
        ground: &Ground<'_>,
        bench: &mut Workbench<'_>,
    ) {
        match (pointer, &mut self.drag) {
            (Pointer::Press { .. }, Some(_)) => {
                self.drag = None;
                bench.requests.push(Request::CancelGesture);
            }
            (Pointer::Press { at, .. }, None) if self.is_placing => self.place(at, ground, bench),
            (Pointer::Press { at, modifiers, .. }, None) => {
                self.drag = press(
                    at,
                    modifiers.shift || modifiers.command,
                    ground,
                    bench.selection,
                )
            }
            (
                Pointer::Move { at },
                Some(Drag::Move {
                    from, to, actors, ..
                }),
            ) if at != *to => {
                *to = at;
                let (map, actors, by) = (
                    ground.name.clone(),
                    actors.clone(),
                    held_inside(at - *from, actors, ground.size),
                );
                bench.gesture("Move actors", true, move |transaction, _| {
                    let mut move_one = |(key, area): (ActorKey, Area)| {
                        transaction.change_properties(&Subject::Actor(key), |own| {
                            own.set_place(&map, area.origin + by)
                        })
                    };
                    actors.into_iter().try_for_each(&mut move_one)
                });
            }
            (Pointer::Move { at }, Some(Drag::Box { from, to, kept })) => {
                *to = at;
                let covered = ground
                    .actors
                    .iter()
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

    pub(super) fn place(&mut self, at: Position, ground: &Ground<'_>, bench: &mut Workbench<'_>) {
        if ground.size.contains(at) {
            self.is_placing = false;
            let map = ground.name.clone();
            bench.edit("Place an actor", move |transaction, selection| {
                place(transaction, selection, &map, at)
            });
        }
    }
}

fn press(
    at: Position,
    extends: bool,
    ground: &Ground<'_>,
    selection: &mut Selection,
) -> Option<Drag> {
    let Some(pressed) = ground.actor_at(at).map(|actor| actor.key) else {
        if !extends {
            selection.inspect(Subject::Map(ground.name.clone()));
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
    let selected: std::collections::HashSet<_> = selection.actors.iter().collect();
    let actors = ground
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

/// The first actor of a game that has no party becomes its leader, so that Play works at once.
fn place(
    transaction: &mut Transaction<'_>,
    selection: &mut Selection,
    map: &str,
    at: Position,
) -> Result<(), EditError> {
    let is_first = transaction
        .content()
        .settings()
        .get(&game::PARTY)
        .is_empty()
        && transaction.content().actors().len() == 0;
    let mut properties = Properties::new(actor::ALL);
    properties.set(
        actor::UNIQUE_NAME.name,
        Value::Text(if is_first { "Hero" } else { "Actor" }.to_owned()),
    );
    properties.set_place(map, at);
    if is_first {
        transaction.set_property(
            &Subject::Settings,
            game::PARTY.name,
            Some(Value::Names(vec![properties.unique_name().to_owned()])),
        )?;
    }
    selection.actors = vec![transaction.add_actor(properties)?];
    Ok(())
}
