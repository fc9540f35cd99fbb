//! The edits that the actor tool makes.

use dungeon_content::property::{actor, game};
use dungeon_content::{
    ActorKey, Area, EditError, Name, Portal, Position, Properties, Resolver, Subject, Transaction,
    Value,
};

use super::actor_tool::Handle;
use crate::workbench::{PendingPick, Request, Tool, Workbench};

pub(super) fn drag_handle(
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
pub(super) fn complete_pick(map: Name, at: Position, bench: &mut Workbench<'_>) {
    match bench.selection.pending_pick.take() {
        Some(PendingPick::PlaceReceiver(granter)) => drop_actor(granter, map, at, bench),
        Some(PendingPick::PortalTarget(subjects)) => {
            let (portals, back) = (subjects.clone(), subjects[0].clone());
            bench.edit("Set Portal", move |transaction, _| {
                portals.iter().try_for_each(|subject| {
                    drag_handle(transaction, subject, Handle::PortalTarget, &map, at)
                })
            });
            bench.requests.push(Request::Reveal(back));
        }
        Some(PendingPick::RuleCell(pick)) => {
            let cell = serde_json::json!({"Map": map.as_str(), "X": at.x, "Y": at.y});
            let back = pick.clone();
            bench.edit(format!("Set {}", pick.field.name), move |transaction, _| {
                transaction.set_field(&pick.subject, &pick.address, pick.field, Some(cell))
            });
            bench.later(move |session| session.end_cell_pick(&back));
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
        _ => place_actor(map, at, bench),
    }
}

/// In a game that has no party, it becomes the leader, so that Play works at once.
pub(super) fn place_actor(map: Name, at: Position, bench: &mut Workbench<'_>) {
    bench.edit("Place an actor", move |transaction, selection| {
        let is_hero = transaction
            .content()
            .settings()
            .get(&game::PARTY)
            .is_empty();
        let key =
            transaction.add_actor(new_actor(if is_hero { "Hero" } else { "Actor" }, &map, at))?;
        if is_hero {
            let party = Vec::from_iter(transaction.content().name_of(&Subject::Actor(key)));
            transaction.set_property(
                &Subject::Settings,
                game::PARTY.name,
                Some(Value::Names(party)),
            )?;
        }
        selection.actors = vec![key];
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
                let mut receiver = new_actor(&format!("{} 1", own.unique_name()), &map, at);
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
            if is_granter {
                selection.has_new_receiver = true;
                selection.property_search = Default::default();
            }
            selection.actors = vec![placed];
            selection.tool = Tool::Actors;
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
