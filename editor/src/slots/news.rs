//! Keeps the session's [`News`] current, from a thread that asks the store now and then. It wakes the window only when
//! something differs.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use dungeon_content::{Name, same_name};
use dungeon_slots::{Hash, Offer, OfferState, Release, Store, StoreError};

use crate::widgets::shortened;
use crate::workbench::{News, Session};

const PAUSE: Duration = Duration::from_secs(2);

#[derive(Clone)]
struct Subject {
    store: Arc<dyn Store>,
    slot: Option<Name>,
}

pub(crate) struct NewsWatcher {
    subject: Option<Subject>,
    /// Whether the session has had any news from this store, so that what differs is new.
    has_news: bool,
    answers: Receiver<(Subject, News)>,
    thread: Option<(Sender<Subject>, JoinHandle<()>)>,
}

impl Subject {
    fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.store, &other.store) && self.slot == other.slot
    }

    /// Gives `None` if nothing has changed since the stamp `seen`.
    fn news(&self, seen: &mut Option<Hash>) -> Result<Option<News>, StoreError> {
        let team = self.store.team()?;
        let stamp = team.news()?;
        if *seen == Some(stamp) {
            return Ok(None);
        }
        let behind = |release| {
            let standing = team.standing(self.slot.as_ref()?, release).ok()?;
            (!standing.behind.is_empty()).then_some((release, standing.behind))
        };
        let news = News {
            behind: Release::ALL.into_iter().find_map(behind),
            offers: team.offers()?,
            reports: team.reports()?,
            shared: team.shared_slots()?,
            silence: None,
        };
        *seen = Some(stamp);
        Ok(Some(news))
    }
}

impl NewsWatcher {
    pub(crate) fn new(context: &egui::Context) -> Self {
        let ((asker, subjects), (teller, answers)) = (channel(), channel());
        let window = context.clone();
        let thread = std::thread::spawn(move || {
            watch(&subjects, |subject, news| {
                let _ = teller.send((subject.clone(), news.clone()));
                window.request_repaint();
            });
        });
        Self {
            subject: None,
            has_news: false,
            answers,
            thread: Some((asker, thread)),
        }
    }

    /// Asks without waiting for the pause to end.
    pub(crate) fn ask_again(&self) {
        if let Some(((asker, _), subject)) = self.thread.as_ref().zip(self.subject.clone()) {
            let _ = asker.send(subject);
        }
    }

    pub(crate) fn follow(&mut self, session: &mut Session) {
        let subject = Subject {
            store: session.account.store.clone(),
            slot: session.slot().cloned(),
        };
        let old = self.subject.replace(subject.clone());
        if !old.as_ref().is_some_and(|old| old.is_same(&subject)) {
            session.news.behind = None;
            if !old.is_some_and(|old| Arc::ptr_eq(&old.store, &subject.store)) {
                session.news = News::default();
                self.has_news = false;
            }
            self.ask_again();
        }
        for (_, news) in self
            .answers
            .try_iter()
            .filter(|(of, _)| of.is_same(&subject))
        {
            if self.has_news {
                announce(session, &news);
            }
            self.has_news |= news.silence.is_none();
            session.news = news;
            session.context.request_repaint();
        }
    }
}

/// Tells the user what has become of their offers and their reports.
fn announce(session: &mut Session, news: &News) {
    let user = session.account.store.user();
    let is_user = |name: &Option<Name>| name.as_ref().is_some_and(|name| same_name(name, &user));
    let quoted = |note: &str| {
        if note.is_empty() {
            String::new()
        } else {
            format!(": “{}”", shortened(note, 200))
        }
    };
    for offer in &news.offers {
        let Offer {
            number,
            state,
            publisher,
            ..
        } = offer;
        let was_waiting = session
            .news
            .offers
            .iter()
            .any(|old| old.number == *number && old.is_waiting());
        let is_decided = matches!(state, OfferState::Accepted | OfferState::Declined);
        if was_waiting && is_decided && same_name(&offer.author, &user) && !is_user(publisher) {
            let publisher = publisher.as_deref().unwrap_or_default();
            session.toasts.notice(format!(
                "{publisher} {state} your offer {number}{}",
                quoted(&offer.answer)
            ));
        }
    }
    for report in news.reports.iter().filter(|report| report.closed) {
        let was_open = session
            .news
            .open_reports()
            .any(|old| old.number == report.number);
        if was_open && is_user(&report.tester) && !is_user(&report.answered_by) {
            let answerer = report.answered_by.as_deref().unwrap_or_default();
            session.toasts.notice(format!(
                "{answerer} closed your report {}{}",
                report.number,
                quoted(&report.answer)
            ));
        }
    }
}

fn watch(subjects: &Receiver<Subject>, tell: impl Fn(&Subject, &News)) {
    let Ok(mut subject) = subjects.recv() else {
        return;
    };
    let mut seen = None;
    let mut told: Option<News> = None;
    loop {
        let last = || told.clone().unwrap_or_default();
        let news = match subject.news(&mut seen) {
            Ok(Some(news)) => news,
            Err(error @ StoreError::Unreachable { .. }) => News {
                silence: Some(error.to_string()),
                ..last()
            },
            // Any other failure, such as an old server's or a sign-in's, is told of when the user asks for something.
            Ok(None) | Err(_) => News {
                silence: None,
                ..last()
            },
        };
        if told.as_ref() != Some(&news) {
            tell(&subject, told.insert(news));
        }
        match subjects.recv_timeout(PAUSE) {
            Ok(asked) => {
                // Every switch forgets what the window showed, so it is told again even if it is back where it was.
                for next in std::iter::once(asked).chain(subjects.try_iter()) {
                    if !next.is_same(&subject) {
                        (seen, told, subject) = (None, None, next);
                    }
                }
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

impl Drop for NewsWatcher {
    fn drop(&mut self) {
        // There is no need to wait for a server that does not answer.
        let is_local = self
            .subject
            .as_ref()
            .is_none_or(|subject| subject.store.server().is_none());
        if let Some((asker, thread)) = self.thread.take() {
            drop(asker);
            if is_local {
                _ = thread.join();
            }
        }
    }
}
