//! Taking in what another program, or another editor, has done to the open game's files.

use std::sync::Arc;

use dungeon_content::diff::{self, Difference};
use dungeon_content::{Content, Edit, Files, GamePath, Stored};
use dungeon_slots::{Edits, Location, Side, StoreError};

use super::Editor;
use super::jobs::Wait;
use super::saving::loaded_files;
use super::watcher::Watched;
use crate::dialogs::Question;
use crate::requests::Then;
use crate::widgets::shortened;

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
    /// The files that choosing a side decides.
    contested: Vec<GamePath>,
    /// If there are any: what the other side did, and both sides together if they changed different things.
    their_changes: Vec<Difference>,
    together: Option<Content>,
    /// What the document rested on. If that is no longer so, these sides are of another game or time.
    base: Arc<Stored>,
}

#[derive(Clone, Copy)]
enum Choice {
    Side(Side),
    Both,
}

const OUTSIDE_CHANGES_STEP: &str = "Take in outside changes";
const MOST_LISTED: usize = 50;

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
            && self.typing.field().is_none()
            && !self.context.input(|input| input.pointer.any_down());
        if is_quiet && self.watcher.take_change() {
            self.reload_outside_changes(None);
        }
    }

    /// Does `then` once the document rests on the files as they are.
    pub(super) fn reload_outside_changes(&mut self, then: Option<Then>) {
        self.end_drag();
        let (base, content) = (self.base(), self.content().clone());
        let (store, location) = (self.account.store.clone(), self.game.location.clone());
        let stored_before = self.game.stored.clone();
        let work = move || {
            let theirs = location.open(store.as_ref())?;
            let base = base.against(theirs.files());
            let mine = base.write(&content);
            let edits = Edits::between(base.files(), mine.files());
            let contested = edits.contested(theirs.files());
            let has_conflict = !contested.is_empty();
            Ok(Sides {
                their_changes: if has_conflict {
                    diff::between(base, &theirs)
                } else {
                    Vec::new()
                },
                together: has_conflict
                    .then(|| diff::merge(base.content(), &content, theirs.content()))
                    .flatten(),
                base: stored_before,
                contested,
                changed: Edits::between(base.files(), theirs.files())
                    .touched()
                    .cloned()
                    .collect(),
                edits,
                mine: loaded_files(&mine),
                theirs,
            })
        };
        self.jobs.start(
            Wait::Blocking("Reloading…"),
            work,
            |editor, sides: Result<Sides, StoreError>| match sides {
                Ok(sides) => editor.ask_about_conflicts(sides, then),
                Err(error) => {
                    editor.refresh_lists();
                    let failure = Question::failure(
                        "The game could not be read again",
                        &error,
                        "This window still has all of it.",
                    );
                    editor.ask(
                        failure
                            .answer("Save as…", |editor| editor.prompt_save_as(None))
                            .closing_with("Close")
                            .without_default(),
                    );
                }
            },
        );
    }

    fn ask_about_conflicts(&mut self, sides: Sides, then: Option<Then>) {
        if sides.contested.is_empty() {
            return self.merge(sides, None, then);
        }
        let files: Vec<_> = sides.contested.iter().map(GamePath::as_str).collect();
        let can_merge = sides.together.is_some();
        let text = format!(
            "Another program or editor has changed what you have unsaved edits in. {} Choosing one side decides {}, and the other side stays in History.\n\nWhat they did:",
            if can_merge {
                "You changed different things, so both can be kept."
            } else {
                "The two cannot be put together."
            },
            shortened(&files.join(", "), 300)
        );
        let lines = sides
            .their_changes
            .iter()
            .take(MOST_LISTED)
            .map(crate::dialogs::describe_difference)
            .collect();
        let choice = std::rc::Rc::new(std::cell::Cell::new(Some((sides, then))));
        let choose = |chosen| {
            let choice = choice.clone();
            move |editor: &mut Self| {
                if let Some((sides, then)) = choice.take() {
                    editor.merge(sides, Some(chosen), then);
                }
            }
        };
        let mut question =
            Question::new(format!("{} was changed elsewhere", self.game_name()), text)
                .listing(lines);
        if can_merge {
            question = question.answer("Keep both", choose(Choice::Both));
        }
        let question = question
            .answer("Keep mine", choose(Choice::Side(Side::Mine)))
            .answer("Take theirs", choose(Choice::Side(Side::Theirs)));
        self.ask(question.closing_with("Decide later").without_default());
    }

    fn merge(&mut self, sides: Sides, choice: Option<Choice>, then: Option<Then>) {
        if !Arc::ptr_eq(&sides.base, &self.game.stored) {
            return;
        }
        let (store, location) = (self.account.store.clone(), self.game.location.clone());
        let is_new = |path: &GamePath| sides.changed.contains(path);
        let broken = sides
            .theirs
            .content()
            .kept_files()
            .filter(|(path, _)| is_new(path))
            .find_map(|(_, kept)| kept.problem.clone());
        let broken = broken.filter(|_| !matches!(choice, Some(Choice::Side(Side::Mine))));
        let notice = match (choice, sides.changed.as_slice()) {
            (Some(Choice::Both), _) => {
                Some("Put their changes together with your edits".to_owned())
            }
            (Some(Choice::Side(Side::Mine)), _) => {
                Some("Kept your edits. Their version is in History.".to_owned())
            }
            (Some(Choice::Side(Side::Theirs)), _) => {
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
            let winner = match choice {
                Some(Choice::Both) => {
                    return Ok(Merged {
                        stored: sides.theirs,
                        content: sides.together,
                    });
                }
                Some(Choice::Side(Side::Theirs)) => location
                    .set_aside(store.as_ref(), &sides.mine)
                    .map(|()| Side::Theirs)?,
                // Listing the history records what the files hold now.
                Some(Choice::Side(Side::Mine)) => {
                    location.history(store.as_ref()).map(|_| Side::Mine)?
                }
                None => Side::Mine,
            };
            Merged::new(sides.theirs, &sides.edits, winner, &location)
        };
        self.jobs.start(
            Wait::Blocking("Reloading…"),
            work,
            |editor, merged| match merged {
                Ok(merged) => {
                    editor.replace_document(OUTSIDE_CHANGES_STEP, merged);
                    if let Some(notice) = notice {
                        editor.toasts.notice(notice);
                    }
                    if let Some(problem) = broken {
                        editor.toasts.refusal(format!(
                            "{} cannot be read now: {}",
                            problem.place(),
                            problem.message
                        ));
                    }
                    if let Some(then) = then {
                        then(editor);
                    }
                }
                Err(error) => editor.report(
                    "The changes were not taken in",
                    &error,
                    "Your edits are still in this window.",
                ),
            },
        );
    }

    /// Undoes or redoes until `position` steps are done, after a question if that takes back someone else's work.
    pub(crate) fn go_to_step(&mut self, position: usize) {
        let document = &self.game.document;
        if !document
            .steps()
            .take(document.position())
            .skip(position)
            .any(|label| label == OUTSIDE_CHANGES_STEP)
        {
            return self.go_to(position);
        }
        let text = "This step took in changes that were made elsewhere. If you undo it and save, those are replaced, and stay only in History.";
        self.ask(
            Question::new("Undo someone else's changes?", text)
                .destructive("Undo them", move |editor| editor.go_to(position)),
        );
    }

    /// Puts another state of the open game in the document, as one undo step.
    pub(super) fn replace_document(&mut self, label: &str, Merged { stored, content }: Merged) {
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
                selection.floating = None;
                transaction.apply(Edit::Everything(content))
            });
        }
        self.set_stored(Arc::new(stored));
        let document = &mut self.game.document;
        if is_saved {
            document.mark_saved(document.revision())
        } else {
            document.mark_unsaved()
        }
    }
}
