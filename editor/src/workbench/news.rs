//! What the rest of the team has done, as the store last said, and calls that add to it.

use dungeon_slots::{Offer, Release, Report, SharedSlot, StoreError, Team, Version};

use super::jobs::Wait;
use super::message::Message;
use super::session::Session;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct News {
    pub(crate) offers: Vec<Offer>,
    pub(crate) reports: Vec<Report>,
    pub(crate) shared: Vec<SharedSlot>,
    /// The first release that has moved on since the open slot came from it, with the publishes that the slot lacks.
    pub(crate) behind: Option<(Release, Vec<Version>)>,
    /// Why the server does not answer, if it does not.
    pub(crate) silence: Option<String>,
}

impl News {
    pub(crate) fn open_reports(&self) -> impl Iterator<Item = &Report> {
        self.reports.iter().filter(|report| !report.closed)
    }
}

impl Session {
    /// Changes something through the store's team, while the window says `doing`. A failure has the title `failure`.
    pub(crate) fn call_team<T: Send + 'static>(
        &mut self,
        doing: &'static str,
        failure: &'static str,
        work: impl FnOnce(&dyn Team) -> Result<T, StoreError> + Send + 'static,
        then: impl FnOnce(&mut Session, T) + 'static,
    ) {
        let store = self.account.store.clone();
        self.jobs.start(
            Wait::Blocking(doing),
            move || work(store.team()?),
            move |session, result| {
                session.send(Message::TeamChanged);
                match result {
                    Ok(value) => then(session, value),
                    Err(error) => session.send(Message::StoreFailed {
                        title: failure,
                        error,
                        advice: "",
                    }),
                }
            },
        );
    }
}
