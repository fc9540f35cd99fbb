//! Taking in what another program, or another editor, has done to the open game's files.

use std::sync::Arc;

use dungeon_content::diff::{self, Difference};
use dungeon_content::{Content, Edit, Files, GamePath, Stored};
use dungeon_slots::{Edits, Location, Side, StoreError};

use super::refresh_lists;
use super::saving::{edit_base, loaded_files, prompt_save_as, set_stored};
use super::sign_in::report_failure;
use crate::changes::describe_difference;
use crate::widgets::shortened;
use crate::workbench::{OUTSIDE_CHANGES_STEP, Question, Session, Then, Wait};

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
    /// The files that the other side changed.
    changed: Vec<GamePath>,
    /// The files that choosing a side decides.
    contested: Vec<GamePath>,
    /// What the other side did. It is worked out only if a file is contested.
    their_changes: Vec<Difference>,
    /// Both sides together, if they changed different things in the contested files.
    together: Option<Content>,
    /// The stored game that the edits were counted from. Once it is replaced, these sides are out of date.
    base: Arc<Stored>,
}

#[derive(Clone, Copy)]
enum Choice {
    Side(Side),
    Both,
}

const MOST_LISTED: usize = 50;

impl Merged {
    pub(super) fn saved(stored: Stored) -> Self {
        Self {
            stored,
            content: None,
        }
    }

    pub(super) fn edited(stored: Stored, content: Content) -> Self {
        Self {
            stored,
            content: Some(content),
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

/// Does `then` once the document has taken in the files as they are.
pub(super) fn reload_outside_changes(session: &mut Session, then: Option<Then>) {
    session.end_drag();
    let (base, content) = (edit_base(session), session.content().clone());
    let (store, location) = (session.account.store.clone(), session.game.location.clone());
    let stored_before = session.game.stored.clone();
    let work = move || {
        let theirs = location.open_for_editing(store.as_ref())?;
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
    session.jobs.start(
        Wait::Blocking("Reloading…"),
        work,
        |session, sides: Result<Sides, StoreError>| match sides {
            Ok(sides) => ask_about_conflicts(session, sides, then),
            Err(error) => {
                refresh_lists(session);
                let failure = Question::failure(
                    "The game could not be read again",
                    &error,
                    "This window still has all of it.",
                );
                session.ask(
                    failure
                        .answer("Save as…", |session| prompt_save_as(session, None))
                        .closing_with("Close")
                        .without_default(),
                );
            }
        },
    );
}

fn ask_about_conflicts(session: &mut Session, sides: Sides, then: Option<Then>) {
    if sides.contested.is_empty() {
        return merge_sides(session, sides, None, then);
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
        .map(describe_difference)
        .collect();
    let choice = std::rc::Rc::new(std::cell::Cell::new(Some((sides, then))));
    let choose = |chosen| {
        let choice = choice.clone();
        move |session: &mut Session| {
            if let Some((sides, then)) = choice.take() {
                merge_sides(session, sides, Some(chosen), then);
            }
        }
    };
    let mut question = Question::new(
        format!("{} was changed elsewhere", session.game_name()),
        text,
    )
    .listing(lines);
    if can_merge {
        question = question.answer("Keep both", choose(Choice::Both));
    }
    let question = question
        .answer("Keep mine", choose(Choice::Side(Side::Mine)))
        .answer("Take theirs", choose(Choice::Side(Side::Theirs)));
    session.ask(question.closing_with("Decide later").without_default());
}

fn merge_sides(session: &mut Session, sides: Sides, choice: Option<Choice>, then: Option<Then>) {
    if !Arc::ptr_eq(&sides.base, &session.game.stored) {
        return;
    }
    let (store, location) = (session.account.store.clone(), session.game.location.clone());
    let is_new = |path: &GamePath| sides.changed.contains(path);
    let broken = sides
        .theirs
        .content()
        .kept_files()
        .filter(|(path, _)| is_new(path))
        .find_map(|(_, kept)| kept.problem.clone());
    let broken = broken.filter(|_| !matches!(choice, Some(Choice::Side(Side::Mine))));
    let notice = match (choice, sides.changed.as_slice()) {
        (Some(Choice::Both), _) => Some("Put their changes together with your edits".to_owned()),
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
    session.jobs.start(
        Wait::Blocking("Reloading…"),
        work,
        |session, merged| match merged {
            Ok(merged) => {
                replace_document(session, OUTSIDE_CHANGES_STEP, merged);
                if let Some(notice) = notice {
                    session.toasts.notice(notice);
                }
                if let Some(problem) = broken {
                    session.toasts.refusal(format!(
                        "{} cannot be read now: {}",
                        problem.place(),
                        problem.message
                    ));
                }
                if let Some(then) = then {
                    then(session);
                }
            }
            Err(error) => report_failure(
                session,
                "The changes were not taken in",
                &error,
                "Your edits are still in this window.",
            ),
        },
    );
}

/// Puts another state of the open game in the document, as one undo step.
pub(super) fn replace_document(
    session: &mut Session,
    label: &str,
    Merged { stored, content }: Merged,
) {
    let is_saved = content.is_none();
    let content = content.unwrap_or_else(|| stored.content().clone());
    if content != *session.content() {
        session.edit(label, move |transaction, selection| {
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
    set_stored(session, Arc::new(stored));
    let document = &mut session.game.document;
    if is_saved {
        document.mark_saved(document.revision())
    } else {
        document.mark_unsaved()
    }
}
