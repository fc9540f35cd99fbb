//! Offering the edits that an editor left unsaved, such as after a crash.

use dungeon_slots::{Abandoned, Side, StoreError};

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

fn recover(session: &mut Session, abandoned: Abandoned) {
    let store = session.account.store.clone();
    let location = abandoned.location.clone();
    let edits = abandoned.edits.clone();
    let work = move || {
        let stored = location.open(store.as_ref())?;
        Ok((
            edits.conflicts(stored.files()),
            Merged::new(stored.clone(), &edits, Side::Mine, &location)?,
            stored,
        ))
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
                    let text = "These files were also changed after your edits were made. The window has your version. Undo shows theirs, and saving keeps theirs in History.";
                    session.ask(
                        Question::new("Recovered over newer changes", text)
                            .listing(conflicts.iter().map(ToString::to_string).collect()),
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
