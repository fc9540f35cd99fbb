//! Giving the game to others: offering, sharing, publishing, rolling back, and exporting it whole.

mod browser;
mod checks;
mod export_game;
mod offer;
mod offer_review;
mod offers;
mod player_build;
mod published;
mod review;
mod sharing;

use dungeon_content::Name;
use dungeon_slots::{Place, Publication, Release, Rollback, StoreError, Version, VersionNumber};

pub(crate) use browser::BrowserServers;
pub(crate) use export_game::prompt_export_game;
pub(crate) use offer::prompt_offer;
pub(crate) use offers::OffersDialog;
pub(crate) use sharing::ShareDialog;

use crate::changes::describe_version;
use crate::workbench::{Message, Question, Session, Wait};
use published::PublishedDialog;
use review::PublishDialog;

const ROLL_BACK_EXPLANATION: &str = "Players get the earlier game at once. The present one stays in the log, and can be restored from there.";
const UNANSWERED_ADVICE: &str =
    "It has happened whole or not at all. The release's History says which.";

pub(crate) fn prompt_publish(session: &mut Session) {
    with_slot(session, "published", |session, slot| {
        open_review(session, Publication::new(Place::Slot(slot), Release::Alpha))
    });
}

/// Does `then` with the open slot. Any other game is saved as one first.
fn with_slot(session: &mut Session, deed: &'static str, then: fn(&mut Session, Name)) {
    session
        .jobs
        .when_idle(move |session| match session.slot().cloned() {
            Some(slot) => then(session, slot),
            None => {
                let question = Question::new(
                    format!("Only a slot can be {deed}"),
                    format!("Save {} as one of your slots first.", session.game_name()),
                );
                session.ask(question.answer("Save as…", move |session| {
                    session.send(Message::SaveAs(Box::new(move |session| {
                        with_slot(session, deed, then)
                    })))
                }));
            }
        });
}

pub(super) fn open_review(session: &mut Session, publication: Publication) {
    let is_unsaved = session.is_unsaved() && matches!(publication.source, Place::Slot(_));
    let known = session.solving.clone().filter(|solving| {
        !solving.was_cancelled() && solving.content.plays_like(session.content())
    });
    session.open(PublishDialog::new(publication, is_unsaved, known));
}

pub(crate) fn start_publish(session: &mut Session, publication: Publication) {
    let (store, asked) = (session.account.store.clone(), publication.clone());
    session.jobs.start(
        Wait::Blocking("Publishing…"),
        move || store.publish(&asked),
        move |session, result| {
            report_publish(session, publication.release, result, |session| {
                open_review(session, publication)
            })
        },
    );
}

fn report_publish(
    session: &mut Session,
    release: Release,
    result: Result<Version, StoreError>,
    review_again: impl FnOnce(&mut Session) + 'static,
) {
    session.send(Message::HistoryChanged);
    match result {
        Ok(version) => {
            let title = format!("{} to {release}", version.deed());
            session.open(PublishedDialog::new(
                title,
                release,
                session.account.store.as_ref(),
            ));
        }
        Err(error @ StoreError::NotAsReviewed(_)) => {
            let question = Question::failure(
                "Not published yet",
                &error,
                "Look at what would change now.",
            );
            session.ask(question.answer("Review again", review_again));
        }
        Err(error @ StoreError::Unreachable { .. }) => session.send(Message::StoreFailed {
            title: "The publish got no answer",
            error,
            advice: UNANSWERED_ADVICE,
        }),
        Err(error) => session.send(Message::StoreFailed {
            title: "Nothing was published",
            error,
            advice: "",
        }),
    }
}

/// Asks whether to roll back to the version `to`, or to the game before the present one.
pub(crate) fn prompt_roll_back(session: &mut Session, release: Release, to: Option<VersionNumber>) {
    let store = session.account.store.clone();
    let work = move || store.history(&Place::Release(release));
    session.jobs.start(
        Wait::Cancellable("Reading the log…"),
        work,
        move |session, log| {
            let describe = |log: Vec<Version>| {
                let chosen = log.iter().find(|version| Some(version.version) == to);
                let target = chosen.or_else(|| Version::rollback_target(&log));
                let (present, target) = log
                    .first()
                    .zip(target)
                    .ok_or(StoreError::NothingEarlier(release))?;
                let mut rollback = Rollback::new(release);
                rollback.to = to;
                rollback.present = Some(present.version);
                Ok((
                    rollback,
                    vec![
                        format!("Now:  {}", describe_version(present)),
                        format!("After:  {}", describe_version(target)),
                    ],
                ))
            };
            match log.and_then(describe) {
                Ok((rollback, lines)) => {
                    let question =
                        Question::new(format!("Roll back {release}?"), ROLL_BACK_EXPLANATION)
                            .listing(lines);
                    session.ask(
                        question
                            .destructive("Roll back", move |session| roll_back(session, rollback)),
                    );
                }
                Err(error) => session.send(Message::StoreFailed {
                    title: "Nothing was rolled back",
                    error,
                    advice: "",
                }),
            }
        },
    );
}

fn roll_back(session: &mut Session, rollback: Rollback) {
    let (store, release) = (session.account.store.clone(), rollback.release);
    session.jobs.start(
        Wait::Blocking("Rolling back…"),
        move || store.roll_back(&rollback),
        move |session, result| {
            session.send(Message::HistoryChanged);
            match result {
                Ok(version) => session
                    .toasts
                    .notice(format!("{} of {release}", version.deed())),
                Err(error) => session.send(Message::StoreFailed {
                    title: "The rollback was not confirmed",
                    error,
                    advice: "The release's History says where it stands now.",
                }),
            }
        },
    );
}

/// What stands above the list of the publishes that another would undo.
pub(crate) fn overtaken_warning(
    overtaken_by: &[Version],
    publisher: &str,
    release: Release,
) -> String {
    let is_own = |version: &Version| {
        version
            .user
            .as_ref()
            .is_some_and(|user| dungeon_content::same_name(user, publisher))
    };
    let who = if overtaken_by.iter().all(is_own) {
        "You have"
    } else {
        "Someone else has"
    };
    format!("{who} published to {release} in the meantime, and this undoes it")
}

pub(crate) fn prompt_promote(session: &mut Session) {
    open_review(
        session,
        Publication::new(Place::Release(Release::Alpha), Release::Official),
    );
}
