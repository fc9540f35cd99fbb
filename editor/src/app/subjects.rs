//! The commands that act on the map, layer, tile, actor, ability, Type or track that the Properties panel shows.

use dungeon_content::property::{Referent, actor, tile};
use dungeon_content::{Animation, Conditions, Resolver, Subject, Use, Value, numbered};

use super::Editor;
use super::jobs::Wait;
use crate::command::Command::{self, *};
use crate::dialogs::{Picker, Prompt, ResizeDialog, SpriteGallery, UsesDialog};
use crate::requests::Request;
use crate::widgets::count_subjects;

impl Editor {
    /// The subject, if exactly one is selected.
    fn subject(&self) -> Option<Subject> {
        <[Subject; 1]>::try_from(self.selection.subjects())
            .ok()
            .map(|[subject]| subject)
    }

    pub(super) fn applies_to_subject(&self, command: Command) -> bool {
        let (content, Some(subject)) = (self.content(), self.subject()) else {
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
            (Rename | DeleteSubject, Subject::Type(name)) => !Conditions::is_built_in_type(name),
            (DuplicateSubject, Subject::File(_)) | (FindUses, Subject::Layer(..)) => false,
            (Rename | DuplicateSubject | DeleteSubject | FindUses, _) => {
                content.name_of(&subject).is_some()
            }
            (ResizeSubject, Subject::Map(_)) | (ReplaceTile | ReassignImage, Subject::Tile(_)) => {
                true
            }
            (ResizeSubject, Subject::Tile(_)) => self.selection.image.is_some(),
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

    pub(super) fn run_on_subject(&mut self, command: Command) {
        let content = self.content().clone();
        let subject = match (command, self.subject()) {
            (DeleteSubject, _) => return self.delete_subjects(),
            (DuplicateSubject, _) => return self.duplicate_subjects(),
            (_, None) => return,
            (_, Some(subject)) => subject,
        };
        let name = content.name_of(&subject).unwrap_or_default();
        let dialog: Box<dyn crate::dialogs::Dialog> = match (command, subject.clone()) {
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
            (ResizeSubject, _) => match &self.selection.image {
                Some(image) => Box::new(ResizeDialog::image(
                    &content,
                    image,
                    self.selection.tile.as_deref(),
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
                        transaction
                            .make_granter(key, &entered.text)
                            .map(|granter| selection.actors = vec![granter])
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
            (RaiseLayer | LowerLayer, Subject::Layer(map, index)) => {
                let rank = content
                    .maps()
                    .get(&map)
                    .and_then(|map| map.layer_order().iter().position(|other| *other == index))
                    .unwrap_or(0);
                self.apply(crate::panels::reorder_layer(
                    map,
                    index,
                    if command == RaiseLayer {
                        rank + 1
                    } else {
                        rank.saturating_sub(1)
                    },
                ));
                return;
            }
            _ => return,
        };
        self.dialogs.open(dialog);
    }

    /// What a message calls these: the name of one, or how many there are.
    fn called(&self, subjects: &[Subject]) -> String {
        if let [only] = subjects {
            self.content().name_of(only).unwrap_or_default()
        } else {
            count_subjects(subjects)
        }
    }

    fn duplicate_subjects(&mut self) {
        let subjects = self.selection.subjects();
        self.edit(
            format!("Duplicate {}", self.called(&subjects)),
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

    pub(super) fn delete_subjects(&mut self) {
        let subjects = self.selection.subjects();
        let (called, deleted) = (self.called(&subjects), subjects.clone());
        let label = format!("Delete {called}");
        self.ask_to_delete(called, &subjects, move |editor| {
            editor.edit(label, move |transaction, selection| {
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

    /// Does `delete` at once if nothing else uses the subjects, and otherwise lists the uses first.
    pub(super) fn ask_to_delete(
        &mut self,
        called: String,
        subjects: &[Subject],
        delete: impl FnOnce(&mut Self) + 'static,
    ) {
        let uses: Vec<Use> = self.content().uses_of_all(subjects);
        let consequence = match subjects {
            [Subject::Map(_)] => {
                "Its actors are deleted with it, except for the party. Portals to it will lead nowhere."
            }
            [Subject::Tile(_), _, ..] => {
                "They will be erased from these maps, and taken out of these animations."
            }
            [Subject::Tile(_)] => {
                "It will be erased from these maps, and taken out of these animations."
            }
            _ => {
                "These references will be broken. Problems lists them, and a playtest that has one fails."
            }
        };
        if uses.is_empty() {
            delete(self);
        } else {
            self.apply(Request::Dialog(Box::new(UsesDialog::before_deleting(
                &called,
                uses,
                consequence,
                Box::new(delete),
            ))));
        }
    }

    /// A frame that is also a tile of its own, on a map or with properties, is not deleted without asking.
    pub(crate) fn delete_frame(&mut self, frame: dungeon_content::Name, neighbour: String) {
        let subject = Subject::Tile(frame.clone());
        let is_tile = self.content().tile_entries().contains(&frame)
            || self
                .content()
                .uses(&subject)
                .iter()
                .any(|found| found.cell.is_some());
        let asked = if is_tile {
            vec![subject.clone()]
        } else {
            Vec::new()
        };
        self.ask_to_delete(frame.to_string(), &asked, move |editor| {
            editor.edit("Delete a frame", move |transaction, selection| {
                selection.image = dungeon_content::Name::new(&neighbour).ok();
                transaction.remove(&subject)
            });
        });
    }

    /// Reads a sound file and adds it as a track.
    pub(crate) fn add_sound(&mut self, path: std::path::PathBuf) {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let work = move || -> anyhow::Result<_> {
            let file = crate::files::read_file(&path)?.into();
            dungeon_stage::Speaker::measure(&file)
                .map_err(|error| anyhow::anyhow!("{}: {error}", path.display()))?;
            Ok(file)
        };
        self.jobs.start(
            Wait::Cancellable("Reading…"),
            work,
            move |editor, result| match result {
                Ok(file) => {
                    editor.edit(format!("Add {name}"), move |transaction, selection| {
                        transaction
                            .add_track(&name, file)
                            .map(|track| selection.inspect(track))
                    });
                    editor.preferences.layout.show(super::Pane::Sounds);
                }
                Err(error) => editor.ask(crate::dialogs::Question::failure(
                    "The sound was not added",
                    &format!("{error:#}"),
                    "",
                )),
            },
        );
    }
}
