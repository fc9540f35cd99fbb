//! Playing testers' reports again: to open one, to keep it as a playtest, and for the heat map.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use dungeon_content::conditions::playtesting::REPLAY_SECONDS;
use dungeon_content::{Content, Stored};
use dungeon_sim::{BugReport, Heat, ReportedRun, clock};
use dungeon_slots::{GameSource, Handed, Location, Release, ReportNumber, Store, StoreError};
use dungeon_stage::Stage;

use super::Playtest;
use super::playing::Visited;
use super::prospect::Prospect;
use crate::widgets::shortened;
use crate::workbench::{Message, Overlay, PlayMessage, ReportSource, Session, Wait};

/// The heat map has this many of the newest open reports.
const MOST_IN_HEAT: usize = 100;

/// The report whose run is on the timeline.
pub(super) struct OpenReport {
    pub(super) name: String,
    pub(super) report: Arc<BugReport>,
    /// What the bar says of it.
    pub(super) words: String,
}

/// Where the playtests and the open reports went.
#[derive(Default)]
pub(super) struct ReportHeat {
    playtests: Heat,
    reports: BTreeMap<ReportNumber, Heat>,
    pub(super) total: Heat,
}

impl ReportHeat {
    pub(super) fn set_playtests(&mut self, heat: Heat) {
        self.playtests = heat;
        self.add_up();
    }

    pub(super) fn add(&mut self, number: ReportNumber, heat: Heat) {
        self.reports.insert(number, heat);
        self.add_up();
    }

    fn add_up(&mut self) {
        self.total = self.playtests.clone();
        for heat in self.reports.values() {
            self.total.add(heat);
        }
    }
}

/// Plays a report for as long as the conditions of the `open` game allow.
fn replay(
    report: &BugReport,
    content: &Content,
    open: &Content,
) -> Result<ReportedRun, StoreError> {
    let budget = Duration::from_secs(open.conditions().count(&REPLAY_SECONDS).into());
    let start = Instant::now();
    let run = report.replay(content, &mut || start.elapsed() < budget);
    run.map_err(|cause| StoreError::Refused(format!("the report cannot be opened, since {cause}")))
}

/// Looks for the version of a report that came as a file, in the open game's history and in the releases'.
fn find_version(store: &dyn Store, open: Location, report: &BugReport) -> Option<Stored> {
    let mut places = std::iter::once(open).chain(Release::ALL.map(Location::Public));
    places.find_map(|place| {
        let history = place.history(store).ok()?;
        let version = history
            .iter()
            .find(|version| version.hash.to_string() == report.version)?;
        place.open_version(store, version.version).ok()
    })
}

/// If the report's own version cannot be had, it is played on the open game, and the bar says so.
pub(super) fn open(session: &mut Session, source: ReportSource, wants_own_version: bool) {
    let (store, location, content) = (
        session.account.store.clone(),
        session.game.location.clone(),
        session.content().clone(),
    );
    let work = move || {
        let store = store.as_ref();
        let (name, report) = match source.clone() {
            ReportSource::Sent(number) => (
                format!("Report {number}"),
                store.team()?.read_report(number)?.into(),
            ),
            ReportSource::Read(name, report) => (name, report),
        };
        let version = match source {
            _ if !wants_own_version => None,
            ReportSource::Sent(number) => {
                match GameSource::from(Handed::Report(number)).open(store) {
                    Err(StoreError::Missing(_) | StoreError::Refused(_)) => None,
                    game => Some(game?),
                }
            }
            ReportSource::Read(..) => find_version(store, location, &report),
        };
        let run = replay(
            &report,
            version.as_ref().map_or(&content, Stored::content),
            &content,
        )?;
        Ok((name, report, Box::new(run), version.is_some()))
    };
    session.jobs.start(Wait::Cancellable("Replaying the report…"), work, move |session, result| match result {
        Ok((name, report, run, is_on_own_version)) => {
            if wants_own_version && !is_on_own_version && !run.is_as_reported {
                session.toasts.refusal("The version that was reported on is not to be had here, so this is the open game");
            }
            session.send(PlayMessage::ReportReplayed { name, report, run, is_on_own_version });
        }
        Err(error) => session.send(Message::StoreFailed { title: "The report did not open", error, advice: "" }),
    });
}

/// Adds a playtest that expects what the report's inputs do on the level as it is now.
pub(super) fn keep_as_playtest(session: &mut Session, number: ReportNumber) {
    let (store, content) = (session.account.store.clone(), session.content().clone());
    let work = move || {
        let report = store.team()?.read_report(number)?;
        let run = replay(&report, &content, &content)?;
        if !run.timeline.is_live() {
            return Err(StoreError::Refused(out_of_time(&run)));
        }
        let script = run
            .timeline
            .record(&report.note, &content)
            .map_err(StoreError::Refused)?;
        Ok((script, run.is_as_reported))
    };
    session.jobs.start(Wait::Cancellable("Writing the playtest…"), work, |session, result| match result {
        Ok((script, is_as_reported)) => {
            session.send(PlayMessage::AddPlaytest { stem: "reported", script });
            if is_as_reported {
                let advice = "It expects just what was reported. Edit its expect lines to what should happen, and mark it as known to fail until that is mended";
                session.toasts.notice(format!("{advice}."));
            }
        }
        Err(error) => session.send(Message::StoreFailed { title: "No playtest was added", error, advice: "" }),
    });
}

fn out_of_time(run: &ReportedRun) -> String {
    format!(
        "the replay was stopped at {} of {}; Replay Seconds in the conditions allows more",
        clock(run.timeline.moment()),
        clock(*run.timeline.span().end())
    )
}

impl Playtest {
    pub(super) fn show_report(
        &mut self,
        session: &mut Session,
        name: String,
        report: Arc<BugReport>,
        run: ReportedRun,
        is_on_own_version: bool,
    ) {
        let outcome = match (run.is_as_reported, is_on_own_version) {
            _ if !run.timeline.is_live() => format!("is not at its end: {}", out_of_time(&run)),
            (true, true) => "on its own version".to_owned(),
            (false, true) => {
                "on its own version, but it does not end as it was reported".to_owned()
            }
            (true, false) => "on your level ends just as it was reported".to_owned(),
            (false, false) => "on your level".to_owned(),
        };
        let words = format!(
            "{name} {outcome}: “{}”",
            shortened(&report.note.replace(char::is_control, " "), 300)
        );
        // The bar has room for only the start of it.
        session.toasts.notice(words.clone());
        let mut stage = Stage::on(run.timeline);
        stage.seek(stage.timeline().moment());
        let prospect = Prospect::of(&session.context, stage.timeline());
        let playing = self.show_stage(session, stage, None);
        playing.prospect = Some(prospect);
        if is_on_own_version {
            playing.title = format!("the version of {name}");
            playing.visited = Some(Visited {
                source: None,
                version: report.version.clone(),
                after: None,
            });
        }
        playing.report = Some(OpenReport {
            name,
            report,
            words,
        });
    }

    /// While the heat map is shown, plays each open report on its own version, one at a time.
    pub(crate) fn trace_reports(&mut self, session: &mut Session) {
        if !session
            .preferences
            .switched_overlays
            .contains(&Overlay::Heat)
            || !self.jobs.is_idle()
        {
            return;
        }
        let open: Vec<_> = session
            .news
            .open_reports()
            .take(MOST_IN_HEAT)
            .map(|report| report.number)
            .collect();
        if self
            .heat
            .reports
            .keys()
            .any(|number| !open.contains(number))
        {
            self.heat.reports.retain(|number, _| open.contains(number));
            self.heat.add_up();
        }
        let Some(number) = open
            .into_iter()
            .find(|number| !self.heat.reports.contains_key(number))
        else {
            return;
        };
        let (store, content) = (session.account.store.clone(), session.content().clone());
        let work = move || {
            let game = GameSource::from(Handed::Report(number)).open(store.as_ref())?;
            replay(
                &store.team()?.read_report(number)?,
                game.content(),
                &content,
            )
            .map(|run| run.heat)
        };
        self.jobs
            .start(Wait::Background, work, move |session, heat| {
                session.send(PlayMessage::ReportTraced(number, heat.unwrap_or_default()))
            });
    }
}
