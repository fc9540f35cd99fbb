//! Taking in what another program, or another editor, has done to the open game's files.

use std::sync::Arc;

use dungeon_content::{Content, Edit, Files, GamePath, Stored};
use dungeon_slots::{Edits, Location, Side, StoreError};

use super::Editor;
use super::saving::loaded_files;
use super::watcher::Watched;
use crate::dialogs::Ask;
use crate::requests::Then;
use crate::widgets::counted;

/// What a game's place holds, and what the document is to hold.
pub(super) struct Merged {
    stored: Stored,
    /// `None` if nothing is unsaved.
    content: Option<Content>,
}

/// The game as it is in its place, and the designer's unsaved edits.
struct Sides {
    theirs: Stored,
    mine: Files,
    edits: Edits,
    /// By the other side.
    changed: Vec<GamePath>,
}

impl Merged {
    pub(super) fn saved(stored: Stored) -> Self {
        Self {
            stored,
            content: None,
        }
    }

    pub(super) fn new(
        stored: Stored,
        edits: &Edits,
        winner: Side,
        location: &Location,
    ) -> Result<Self, StoreError> {
        let files = edits.onto(stored.files(), winner);
        let edited = (files != *stored.files())
            .then(|| Stored::read(files))
            .transpose();
        let edited = edited.map_err(|cause| StoreError::Open {
            place: location.to_string(),
            cause,
        })?;
        Ok(Self {
            content: edited.map(|edited| edited.content().clone()),
            stored,
        })
    }
}

impl Editor {
    /// Waits for a quiet moment, so that the game never changes under a drag, a dialog or a half-typed value.
    pub(super) fn watch_files(&mut self) {
        self.watcher.follow(Watched {
            store: self.account.store.clone(),
            location: self.game.location.clone(),
            known: self.game.stored.clone(),
        });
        let is_quiet = self.jobs.is_idle()
            && !self.dialogs.is_any_open()
            && self.playing.is_none()
            && self.typing.field().is_none()
            && !self.context.input(|input| input.pointer.any_down());
        if is_quiet && self.watcher.take_change() {
            self.take_in_outside_changes(None);
        }
    }

    /// Does `then` once the document rests on the files as they are.
    pub(super) fn take_in_outside_changes(&mut self, then: Option<Then>) {
        self.end_drag();
        let (base, content) = (self.base(), self.content().clone());
        let (store, location) = (self.account.store.clone(), self.game.location.clone());
        let work = move || {
            let theirs = location.open(store.as_ref())?;
            let base = base.against(theirs.files());
            let mine = base.write(&content);
            Ok(Sides {
                changed: Edits::between(base.files(), theirs.files())
                    .touched()
                    .cloned()
                    .collect(),
                edits: Edits::between(base.files(), mine.files()),
                mine: loaded_files(&mine),
                theirs,
            })
        };
        self.jobs.start(
            Some("Reloading…"),
            work,
            |editor, sides: Result<Sides, StoreError>| match sides {
                Ok(sides) => editor.ask_of_conflicts(sides, then),
                Err(error) => {
                    editor.refresh_lists();
                    editor.report(
                        "The game could not be read again",
                        &error,
                        "This window still has all of it. Save as keeps it as a slot.",
                    );
                }
            },
        );
    }

    fn ask_of_conflicts(&mut self, sides: Sides, then: Option<Then>) {
        let conflicts = sides.edits.conflicts(sides.theirs.files());
        if conflicts.is_empty() {
            return self.merge(sides, None, then);
        }
        let text = format!(
            "Another program or editor has changed {} that you have unsaved edits in. Whichever side you choose for these, the other stays in History. Changes to other files are all kept.",
            counted(conflicts.len(), "file")
        );
        let choice = std::rc::Rc::new(std::cell::Cell::new(Some((sides, then))));
        let choose = |side| {
            let choice = choice.clone();
            move |editor: &mut Self| {
                choice
                    .take()
                    .into_iter()
                    .for_each(|(sides, then)| editor.merge(sides, Some(side), then))
            }
        };
        let question = Ask::new(format!("{} was changed elsewhere", self.game_name()), text)
            .listing(conflicts.iter().map(GamePath::to_string).collect())
            .answer("Keep mine", choose(Side::Mine))
            .answer("Take theirs", choose(Side::Theirs));
        self.ask(question.closing_with("Decide later").without_default());
    }

    fn merge(&mut self, sides: Sides, winner: Option<Side>, then: Option<Then>) {
        let (store, location) = (self.account.store.clone(), self.game.location.clone());
        let notice = match (winner, sides.changed.as_slice()) {
            (Some(Side::Mine), _) => {
                Some("Kept your edits. Their version is in History.".to_owned())
            }
            (Some(Side::Theirs), _) => {
                Some("Took their version. Your edits are set aside in History.".to_owned())
            }
            (None, []) => None,
            (None, [only]) => Some(format!("Reloaded {only}, which was changed elsewhere")),
            (None, all) => Some(format!(
                "Reloaded {} files that were changed elsewhere",
                all.len()
            )),
        };
        let work = move || {
            match winner {
                Some(Side::Theirs) => location.set_aside(store.as_ref(), &sides.mine)?,
                // Listing the history records what the files hold now.
                Some(Side::Mine) => drop(location.history(store.as_ref())?),
                None => {}
            }
            Merged::new(
                sides.theirs,
                &sides.edits,
                winner.unwrap_or(Side::Mine),
                &location,
            )
        };
        self.jobs
            .start(Some("Reloading…"), work, |editor, merged| match merged {
                Ok(merged) => {
                    editor.adopt("Take in outside changes", merged);
                    notice
                        .into_iter()
                        .for_each(|notice| editor.toasts.notice(notice));
                    then.into_iter().for_each(|then| then(editor));
                }
                Err(error) => editor.report(
                    "The changes were not taken in",
                    &error,
                    "Your edits are still in this window.",
                ),
            });
    }

    /// Puts another state of the open game in the document, as one undo step.
    pub(super) fn adopt(&mut self, label: &str, Merged { stored, content }: Merged) {
        let is_saved = content.is_none();
        let content = content.unwrap_or_else(|| stored.content().clone());
        if content != *self.content() {
            self.edit(label, move |transaction, selection| {
                // Keys are given out afresh when a game is read.
                let old = transaction.content();
                let selected = selection
                    .actors
                    .iter()
                    .filter_map(|key| content.actor_named(old.actor(*key)?.unique_name()));
                selection.actors = selected.collect();
                selection.afloat = None;
                transaction.apply(Edit::Everything(content))
            });
        }
        self.rest_on(Arc::new(stored));
        let document = &mut self.game.document;
        if is_saved {
            document.mark_saved(document.revision())
        } else {
            document.mark_unsaved()
        }
    }
}
