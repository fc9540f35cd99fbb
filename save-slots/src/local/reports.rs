//! Testers' reports. They are kept beside the games and never in one, so no publish carries them or waits for them.

use dungeon_content::{Name, fold, same_name};
use dungeon_sim::{BugReport, ReportError};
use rusqlite::params;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::records::{Records, next_number};
use super::releases::one_line;
use super::{LocalStore, offers, sharing};
use crate::history::{self, Namespace};
use crate::{
    GameSource, Handed, Hash, Home, Location, Place, Report, ReportNumber, SharedSlot, Store,
    StoreError,
};

/// The most reports that one user or one link may send in so many seconds.
const RATES: [(u32, u32, &str); 2] = [(6, 60, "a minute"), (200, 24 * 60 * 60, "a day")];
const LONGEST_MAP_NAME: usize = 200;

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) report: Report,
    readers: Readers,
}

/// Who may see and answer a report, besides its tester: those who may mend the game.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Readers {
    Everyone,
    Owner(Name),
    AuthorAndPublishers(Name),
}

/// The game that a report is on.
struct Subject {
    words: String,
    readers: Readers,
    has_version: bool,
}

impl From<ReportError> for StoreError {
    fn from(error: ReportError) -> Self {
        match error {
            ReportError::TooLarge | ReportError::TooLong | ReportError::LongNote => {
                Self::TooLarge(error.to_string())
            }
            _ => Self::Refused(format!("the report was not taken, since {error}")),
        }
    }
}

fn version_of(report: &BugReport) -> Result<Hash, StoreError> {
    let version = report.version.parse();
    version.map_err(|_| {
        StoreError::Refused("the report does not say which version was played".to_owned())
    })
}

fn slot_subject(owner: &LocalStore, slot: &Name, version: Hash) -> Result<Subject, StoreError> {
    let found = owner.with_history(&Place::Slot(slot.clone()), |game_history, _| {
        game_history.find(version)
    })?;
    Ok(Subject {
        words: format!("{}'s {slot}", owner.user),
        readers: Readers::Owner(owner.user()),
        has_version: found.is_some(),
    })
}

pub(super) fn send(
    store: &LocalStore,
    game: &GameSource,
    report: &BugReport,
) -> Result<ReportNumber, StoreError> {
    let version = version_of(report)?;
    let subject = match game {
        GameSource::At(Location::Slot(slot)) => slot_subject(store, slot, version)?,
        GameSource::Handed(Handed::Shared(shared)) => {
            slot_subject(&sharing::owner_of(store, shared)?, &shared.slot, version)?
        }
        GameSource::At(Location::Public(release)) => {
            store.history(&Place::Release(*release))?;
            let history = store.open_home()?.history()?;
            Subject {
                words: release.to_string(),
                readers: Readers::Everyone,
                has_version: history
                    .of_game(&Namespace::Releases, release.name())
                    .find(version)?
                    .is_some(),
            }
        }
        GameSource::Handed(Handed::Offer(number)) => {
            let offer = offers::find(store, *number)?.offer;
            Subject {
                words: format!("offer {number}"),
                has_version: offer.hash == version,
                readers: Readers::AuthorAndPublishers(offer.author),
            }
        }
        _ => {
            return Err(StoreError::Refused(
                "a report on that game can only be saved as a file".to_owned(),
            ));
        }
    };
    file(
        store.home(),
        Some(store.user()),
        &format!("user {}", fold(&store.user)),
        subject,
        report,
    )
}

/// Takes a report from whoever has a link.
pub(crate) fn send_by_link(
    home: &Home,
    token: Hash,
    shared: &SharedSlot,
    report: &BugReport,
) -> Result<ReportNumber, StoreError> {
    let owner = LocalStore::new(home.clone(), shared.owner.clone());
    let subject = slot_subject(&owner, &shared.slot, version_of(report)?)?;
    file(
        home,
        None,
        &format!("link {}", Hash::of(&token.0)),
        subject,
        report,
    )
}

/// `sender` is what its rate is counted by.
fn file(
    home: &Home,
    tester: Option<Name>,
    sender: &str,
    subject: Subject,
    report: &BugReport,
) -> Result<ReportNumber, StoreError> {
    let ticks = report.ticks()?;
    if !subject.has_version {
        return Err(StoreError::Refused(format!(
            "the version that was played is none that {} has had",
            subject.words
        )));
    }
    let plain = |text: &str| {
        text.chars()
            .filter(|letter| !letter.is_control())
            .take(LONGEST_MAP_NAME)
            .collect()
    };
    let mut record = Record {
        report: Report {
            number: ReportNumber(0),
            tester,
            time: history::now(),
            game: subject.words,
            version: version_of(report)?,
            note: report
                .note
                .replace(|letter: char| letter.is_control() && letter != '\n', " "),
            map: plain(&report.map),
            at: report.at,
            ticks,
            hash: plain(&report.hash),
            closed: false,
            answer: String::new(),
            answered_by: None,
        },
        readers: subject.readers,
    };
    let now = record.report.time.timestamp();
    Records::open(home)?.write(|sql| {
        for (most, seconds, period) in RATES {
            let query = "SELECT count(*) FROM reports WHERE sender = ? AND time > ?";
            let count: u32 =
                sql.query_row(query, params![sender, now - i64::from(seconds)], |row| {
                    row.get(0)
                })?;
            if count >= most {
                let cause = format!(
                    "{most} reports {period} is the most; send this one later, or save it as a file"
                );
                return Ok(Err(StoreError::TooSoon(cause)));
            }
        }
        record.report.number = ReportNumber(next_number(sql, "reports")?);
        let row = params![
            record.report.number.0,
            sender,
            now,
            json!(record).to_string(),
            report.to_json()
        ];
        sql.execute("INSERT INTO reports VALUES (?, ?, ?, ?, ?)", row)?;
        Ok(Ok(record.report.number))
    })?
}

pub(super) fn all(home: &Home) -> Result<Vec<Record>, StoreError> {
    Records::facts(home, "SELECT facts FROM reports ORDER BY number DESC", [])
}

pub(super) fn list(store: &LocalStore) -> Result<Vec<Record>, StoreError> {
    let is_publisher = store.open_home()?.is_publisher(&store.user);
    let is_user = |name: &Name| same_name(name, &store.user);
    let mut records = all(store.home())?;
    records.retain(|record| {
        record.report.tester.as_ref().is_some_and(is_user)
            || match &record.readers {
                Readers::Everyone => true,
                Readers::Owner(owner) => is_user(owner),
                Readers::AuthorAndPublishers(author) => is_user(author) || is_publisher,
            }
    });
    Ok(records)
}

fn missing(store: &LocalStore, number: ReportNumber) -> StoreError {
    StoreError::Missing(format!("report {number} that {} may see", store.user))
}

pub(super) fn find(store: &LocalStore, number: ReportNumber) -> Result<Record, StoreError> {
    let found = list(store)?
        .into_iter()
        .find(|record| record.report.number == number);
    found.ok_or_else(|| missing(store, number))
}

/// The version that a report is of. Having sent one on a slot gives no right to that slot's files.
pub(super) fn game_of(store: &LocalStore, number: ReportNumber) -> Result<Hash, StoreError> {
    let Record { report, readers } = find(store, number)?;
    match readers {
        Readers::Owner(owner) if !same_name(&owner, &store.user) => Err(StoreError::Missing(
            format!("game of report {number} that {} may open", store.user),
        )),
        _ => Ok(report.version),
    }
}

pub(super) fn read(store: &LocalStore, number: ReportNumber) -> Result<BugReport, StoreError> {
    find(store, number)?;
    let mut found = Records::facts(
        store.home(),
        "SELECT report FROM reports WHERE number = ?",
        [number.0],
    )?;
    found.pop().ok_or_else(|| missing(store, number))
}

pub(super) fn answer(
    store: &LocalStore,
    number: ReportNumber,
    answer: &str,
    is_closed: bool,
) -> Result<(), StoreError> {
    let mut record = find(store, number)?;
    let answer = one_line(answer)?;
    if !answer.is_empty() || record.report.answer.is_empty() {
        record.report.answer = answer;
        record.report.answered_by = Some(store.user());
    }
    record.report.closed = is_closed;
    let row = params![json!(record).to_string(), number.0];
    Records::open(store.home())?.write(|sql| {
        sql.execute("UPDATE reports SET facts = ? WHERE number = ?", row)
            .map(drop)
    })
}
