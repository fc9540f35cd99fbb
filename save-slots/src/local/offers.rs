//! Making, listing and turning down offers. Accepting one changes a release, and so is in `releases`.

use dungeon_content::{Name, same_name};
use rusqlite::params;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::LocalStore;
use super::records::{Records, next_number};
use super::releases::one_line;
use crate::folder::LockedFolder;
use crate::history::{self, Namespace};
use crate::{Offer, OfferNumber, OfferState, Place, Release, Store, StoreError};

const MOST_WAITING: usize = 50;

/// An offer as it is stored. It stays `waiting` there once it is accepted, which the release's log says.
#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) offer: Offer,
    /// The sequence of the slot's version.
    pub(super) sequence: i64,
}

/// Everyone's offers, the newest first.
pub(super) fn all(home: &crate::Home) -> Result<Vec<Record>, StoreError> {
    let mut records: Vec<Record> =
        Records::facts(home, "SELECT facts FROM offers ORDER BY number DESC", [])?;
    let history = home.open()?.history()?;
    for release in Release::ALL {
        for entry in history
            .of_game(&Namespace::Releases, release.name())
            .versions()?
        {
            let is_it = |record: &&mut Record| {
                (Some(record.offer.number), Some(record.offer.hash)) == (entry.offer, entry.parent)
            };
            if let Some(Record { offer, .. }) = records.iter_mut().find(is_it) {
                offer.state = OfferState::Accepted;
                offer.publisher = entry.user;
                if entry.note != offer.note {
                    offer.answer = entry.note;
                }
            }
        }
    }
    Ok(records)
}

/// The offers that the user may see.
pub(super) fn list(store: &LocalStore) -> Result<Vec<Record>, StoreError> {
    for release in Release::ALL {
        store.settle(&Place::Release(release))?;
    }
    let mut records = all(store.home())?;
    records.retain(|record| store.may_publish() || same_name(&record.offer.author, &store.user));
    Ok(records)
}

pub(super) fn find(store: &LocalStore, number: OfferNumber) -> Result<Record, StoreError> {
    let found = list(store)?
        .into_iter()
        .find(|record| record.offer.number == number);
    found.ok_or_else(|| StoreError::Missing(format!("offer {number} that {} may see", store.user)))
}

pub(super) fn require_waiting(offer: &Offer) -> Result<(), StoreError> {
    if offer.is_waiting() {
        return Ok(());
    }
    Err(StoreError::Refused(format!(
        "offer {} has been {} already",
        offer.number, offer.state
    )))
}

/// Whatever ends an offer asks this under the lock of its release, so that only one thing does.
pub(super) fn require_still_waiting(
    store: &LocalStore,
    offer: &Offer,
    release: &LockedFolder,
) -> Result<(), StoreError> {
    let history = store.open_home()?.history()?;
    history
        .of_game(&Namespace::Releases, offer.release.name())
        .catch_up(release)?;
    let records = all(store.home())?;
    let mut now = records
        .iter()
        .filter(|record| record.offer.number == offer.number);
    now.try_for_each(|record| require_waiting(&record.offer))
}

pub(super) fn add(
    store: &LocalStore,
    slot: &Name,
    release: Release,
    note: &str,
) -> Result<Offer, StoreError> {
    let note = one_line(note)?;
    let (version, files) = store.saved_version(slot)?;
    if let Some((path, reason)) = files
        .iter()
        .find_map(|(path, data)| Some((path, data.fault()?)))
    {
        return Err(StoreError::bad_file(path.as_str().as_ref(), reason));
    }
    let is_own_and_waiting = |record: &&Record| {
        record.offer.is_waiting() && same_name(&record.offer.author, &store.user)
    };
    if list(store)?.iter().filter(is_own_and_waiting).count() >= MOST_WAITING {
        return Err(StoreError::TooLarge(format!(
            "{MOST_WAITING} offers of yours are waiting; withdraw one first"
        )));
    }
    Records::open(store.home())?.write(|sql| {
        let offer = Offer {
            number: OfferNumber(next_number(sql, "offers")?),
            author: store.user(),
            slot: slot.clone(),
            release,
            note,
            time: history::now(),
            state: OfferState::Waiting,
            publisher: None,
            answer: String::new(),
            hash: version.hash,
        };
        let record = Record {
            offer,
            sequence: version.sequence,
        };
        sql.execute(
            "INSERT INTO offers VALUES (?, ?)",
            params![record.offer.number.0, json!(record).to_string()],
        )?;
        Ok(record.offer)
    })
}

pub(super) fn decline(
    store: &LocalStore,
    number: OfferNumber,
    note: &str,
) -> Result<(), StoreError> {
    store.as_publisher()?;
    let mut record = find(store, number)?;
    record.offer.answer = one_line(note)?;
    if record.offer.answer.is_empty() {
        return Err(StoreError::Refused(
            "declining needs a note, so that the author knows why".to_owned(),
        ));
    }
    record.offer.publisher = Some(store.user());
    end(store, record, OfferState::Declined)
}

pub(super) fn withdraw(store: &LocalStore, number: OfferNumber) -> Result<(), StoreError> {
    let record = find(store, number)?;
    if !same_name(&record.offer.author, &store.user) {
        let author = &record.offer.author;
        return Err(StoreError::Refused(format!(
            "only {author} can withdraw offer {number}; a publisher declines it"
        )));
    }
    end(store, record, OfferState::Withdrawn)
}

fn end(store: &LocalStore, mut record: Record, state: OfferState) -> Result<(), StoreError> {
    let release = LockedFolder::in_home(&store.open_home()?.release_folder(record.offer.release)?)?;
    require_still_waiting(store, &record.offer, &release)?;
    record.offer.state = state;
    let row = params![json!(record).to_string(), record.offer.number.0];
    Records::open(store.home())?.write(|sql| {
        sql.execute("UPDATE offers SET facts = ? WHERE number = ?", row)
            .map(drop)
    })
}
