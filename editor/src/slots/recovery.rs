//! Offering the edits that an editor left unsaved, such as after a crash.

use dungeon_content::Stored;
use dungeon_content::merge::{Choice, Choices, Conflict, Merge};
use dungeon_slots::{Abandoned, Edits, Location, Side, Store, StoreError};

use super::outside::{Merged, replace_document};
use super::saving::ask_to_save;
use super::sign_in::report_failure;
use crate::workbench::{Message, Question, Session, Wait, game_name_of};

/// Offers the edits of the game that is open, and with `of_all_games` the user's others too.
pub(crate) fn offer_abandoned_edits(session: &mut Session, of_all_games: bool) {
    let store = session.account.store.clone();
    session.jobs.start(
        Wait::Background,
        move || Abandoned::find(store.as_ref()),
        move |session, found| {
            for abandoned in found {
                match abandoned {
                    Ok(abandoned)
                        if !of_all_games && abandoned.location != session.game.location => {}

                    Ok(abandoned) => offer_recovery(session, abandoned),
                    Err(error) => session.ask(Question::failure(
                        "Unsaved edits were not recovered",
                        &error,
                        "",
                    )),
                }
            }
        },
    );
}

fn offer_recovery(session: &mut Session, abandoned: Abandoned) {
    let time = abandoned
        .time
        .with_timezone(&chrono::Local)
        .format("%H:%M on %Y-%m-%d");
    let text = format!(
        "{}These files of {} had unsaved edits at {time}. Recovering opens it with the edits, still unsaved.",
        session
            .restart_cause
            .take()
            .map(|cause| cause + "\n\n")
            .unwrap_or_default(),
        game_name_of(&abandoned.location)
    );
    let files = abandoned.edits.touched().map(ToString::to_string).collect();
    let abandoned = std::rc::Rc::new(std::cell::Cell::new(Some(abandoned)));
    let unwanted = abandoned.clone();
    let recover = move |session: &mut Session| {
        ask_to_save(session, "recovering", move |session| {
            if let Some(edits) = abandoned.take() {
                recover(session, edits);
            }
        })
    };
    let question = Question::new("Recover unsaved edits?", text)
        .listing(files)
        .answer("Recover", recover)
        .destructive("Discard", move |session| {
            let unwanted = unwanted.take();
            session.jobs.start(
                Wait::Background,
                move || {
                    if let Some(edits) = unwanted {
                        edits.discard();
                    }
                },
                |_, ()| {},
            );
        });
    session.ask(question.closing_with("Not now"));
}

/// Where a file has changed since the edits were made in it, merges by cell and property. That needs the version that
/// they were made on.
fn merge_by_history(
    store: &dyn Store,
    location: &Location,
    edits: &Edits,
    present: &Stored,
) -> Option<Merge> {
    const MOST_VERSIONS: usize = 50;
    if edits.conflicts(present.files()).is_empty() {
        return None;
    }
    let history = location.history(store).ok()?;
    let base = history
        .iter()
        .take(MOST_VERSIONS)
        .filter_map(|version| location.open_version(store, version.version).ok())
        .find(|game| edits.were_made_on(game.files()))?;
    let mine = Stored::read(edits.onto(base.files(), Side::Mine)).ok()?;
    Merge::of(
        &base,
        &mine,
        present,
        &Choices::preferring(Some(Choice::Mine)),
    )
    .ok()
}

fn recover(session: &mut Session, abandoned: Abandoned) {
    let store = session.account.store.clone();
    let location = abandoned.location.clone();
    let edits = abandoned.edits.clone();
    let work = move || {
        let stored = location.open_for_editing(store.as_ref())?;
        let (conflicts, merged) = match merge_by_history(store.as_ref(), &location, &edits, &stored)
        {
            Some(merge) => (
                merge.conflicts.iter().map(Conflict::title).collect(),
                Merged::edited(stored.clone(), merge.game.content().clone()),
            ),
            None => (
                edits
                    .conflicts(stored.files())
                    .iter()
                    .map(ToString::to_string)
                    .collect::<Vec<_>>(),
                Merged::new(stored.clone(), &edits, Side::Mine, &location)?,
            ),
        };
        Ok((conflicts, merged, stored))
    };
    session.jobs.start(
        Wait::Blocking("Recovering…"),
        work,
        |session, result: Result<_, StoreError>| match result {
            Ok((conflicts, merged, stored)) => {
                session.show_game(abandoned.location.clone(), stored);
                replace_document(session, "Recover unsaved edits", merged);
                                    session.send(Message::EditsRecovered(Box::new(abandoned)));
                if !conflicts.is_empty() {
                    let text = "These were also changed after your edits were made. The window has your version. Undo shows theirs, and saving keeps theirs in History.";
                    session.ask(
                        Question::new("Recovered over newer changes", text)
                            .listing(conflicts),
                    );
                }
            }
            Err(error) => {
                let advice = "They are kept, and are offered again when that game is opened. If the slot was deleted, bring it back from History.";
                report_failure(session, "The edits were not recovered", &error, advice);
            }
        },
    );
}
