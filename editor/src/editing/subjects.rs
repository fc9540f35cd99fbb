//! The commands that act on the map, layer, tile, actor, ability, Type or track that the Properties panel shows.

use dungeon_content::property::{Referent, actor, tile};
use dungeon_content::{Animation, Resolver, Subject, Value, numbered};

use crate::pickers::{Picker, ResizeDialog, SpriteGallery};
use crate::widgets::count_subjects;
use crate::workbench::Command::{self, *};
use crate::workbench::{Dialog, Prompt, Session, UsesDialog};

/// The subject, if exactly one is selected.
fn only_subject(session: &Session) -> Option<Subject> {
    <[Subject; 1]>::try_from(session.selection.subjects())
        .ok()
        .map(|[subject]| subject)
}

pub(crate) fn applies_to_subject(session: &Session, command: Command) -> bool {
    let (content, Some(subject)) = (session.content(), only_subject(session)) else {
        return matches!(command, DuplicateSubject | DeleteSubject);
    };
    let rank = |map: &str, index| {
        content.maps().get(map).and_then(|map| {
            Some((
                map.layer_order().iter().position(|other| *other == index)?,
                map.layers().len(),
            ))
        })
    };
    match (command, &subject) {
        (_, Subject::Settings | Subject::Conditions(_)) => false,
        (Rename | DeleteSubject, Subject::Type(name)) => !content.is_built_in_type(name),
        (DuplicateSubject, Subject::File(path)) => matches!(content.recipe(path), Some(Ok(_))),
        (FindUses, Subject::Layer(..)) => false,
        (Rename | DuplicateSubject | DeleteSubject | FindUses, _) => {
            content.name_of(&subject).is_some()
        }
        (ResizeSubject, Subject::Map(_)) | (ReplaceTile | ReassignImage, Subject::Tile(_)) => true,
        (ResizeSubject, Subject::Tile(_)) => session.selection.image.is_some(),
        (MakeGranter, Subject::Actor(key)) => content
            .actor(*key)
            .is_some_and(|own| !own.get(&actor::GRANTER)),
        (RaiseLayer, Subject::Layer(map, index)) => {
            rank(map, *index).is_some_and(|(rank, count)| rank + 1 < count)
        }
        (LowerLayer, Subject::Layer(map, index)) => {
            rank(map, *index).is_some_and(|(rank, _)| rank > 0)
        }
        _ => false,
    }
}

pub(crate) fn run_on_subject(session: &mut Session, command: Command) {
    let content = session.content().clone();
    let subject = match (command, only_subject(session)) {
        (DeleteSubject, _) => return delete_subjects(session),
        (DuplicateSubject, _) => return duplicate_subjects(session),
        (_, None) => return,
        (_, Some(subject)) => subject,
    };
    let name = content.name_of(&subject).unwrap_or_default();
    let dialog: Box<dyn Dialog> = match (command, subject.clone()) {
        (Rename, _) => Box::new(Prompt::for_edit(
            format!("Rename {name}"),
            "Rename",
            &name,
            move |entered, transaction, selection| {
                let renamed = transaction.rename(&subject, &entered.text)?;
                // A renamed map is the same map, so it stays on its layer.
                selection
                    .map
                    .take_if(|map| Subject::Map(map.clone()) == subject);
                selection.select(transaction.content(), renamed);
                Ok(())
            },
        )),
        (FindUses, _) => Box::new(UsesDialog::of(&name, content.uses(&subject))),
        (ResizeSubject, Subject::Map(map)) => Box::new(ResizeDialog::map(&content, &map)),
        (ResizeSubject, _) => match &session.selection.image {
            Some(image) => Box::new(ResizeDialog::image(
                &content,
                image,
                session.selection.tile.as_deref(),
            )),
            None => return,
        },
        (MakeGranter, Subject::Actor(key)) => {
            let suggestion = numbered(&format!("{name} Traits"), |name| {
                content.actor_named(name).is_some()
            });
            Box::new(Prompt::for_edit(
                format!("Make a Granter from {name}"),
                "Make it",
                &suggestion,
                move |entered, transaction, selection| {
                    selection.actors = vec![transaction.make_granter(key, &entered.text)?];
                    Ok(())
                },
            ))
        }
        (ReplaceTile, _) => Box::new(Picker::new(
            &content,
            Referent::Tile,
            &name.clone(),
            move |new, bench| {
                bench.edit(format!("Replace {name} by {new}"), move |transaction, _| {
                    transaction.replace_tile(&name, Some(&new))
                });
            },
        )),
        (ReassignImage, _) => Box::new(SpriteGallery::new(
            Resolver::new(&content).tile(&name).frames,
            move |frames, bench| {
                let is_own = frames.is_empty() || frames == Animation::new([&name]);
                bench.edit(
                    format!("Reassign the image of {name}"),
                    move |transaction, _| {
                        transaction.set_property(
                            &subject,
                            tile::FRAMES.name,
                            (!is_own).then_some(Value::Animation(frames)),
                        )
                    },
                );
            },
        )),
        _ => return,
    };
    session.dialogs.open(dialog);
}

/// What a message calls these: the name of one, or how many there are.
fn name_of_subjects(session: &Session, subjects: &[Subject]) -> String {
    if let [only] = subjects {
        session.content().name_of(only).unwrap_or_default()
    } else {
        count_subjects(subjects)
    }
}

fn duplicate_subjects(session: &mut Session) {
    let subjects = session.selection.subjects();
    session.edit(
        format!("Duplicate {}", name_of_subjects(session, &subjects)),
        move |transaction, selection| {
            let copies = subjects
                .iter()
                .map(|subject| transaction.duplicate(subject))
                .collect::<Result<Vec<_>, _>>()?;
            if let Some(first) = copies.first() {
                selection.select(transaction.content(), first.clone());
            }
            selection.actors = copies
                .iter()
                .filter_map(|copy| {
                    if let Subject::Actor(key) = copy {
                        Some(*key)
                    } else {
                        None
                    }
                })
                .collect();
            Ok(())
        },
    );
}

pub(super) fn delete_subjects(session: &mut Session) {
    let subjects = session.selection.subjects();
    let (called, deleted) = (name_of_subjects(session, &subjects), subjects.clone());
    let label = format!("Delete {called}");
    session.ask_to_delete(called, &subjects, move |session| {
        session.edit(label, move |transaction, selection| {
            // Otherwise the next ability would slide into the place of this one, selected.
            selection
                .inspected
                .take_if(|inspected| deleted.contains(inspected));
            deleted
                .iter()
                .try_for_each(|subject| transaction.remove(subject))
        });
    });
}
