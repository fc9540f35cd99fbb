//! Who else may open a slot. A row of `shares` names either a user, or a link's token and when that expires.

use chrono::{DateTime, TimeDelta};
use dungeon_content::{Name, fold, same_name};
use rusqlite::params;

use super::LocalStore;
use super::records::Records;
use crate::{Hash, Home, Link, SharedSlot, Sharing, Store, StoreError, history};

const MOST_SHARES: usize = 100;
const OF_SLOT: &str = "shelf = ?1 AND folded = ?2";

/// The values of [`OF_SLOT`].
fn key(store: &LocalStore, slot: &Name) -> Result<[String; 2], StoreError> {
    Ok([
        store.open_home()?.slot_namespace(&store.user).key(),
        fold(slot).into_owned(),
    ])
}

pub(super) fn of(store: &LocalStore, slot: &Name) -> Result<Sharing, StoreError> {
    store.saves()?.existing(slot)?;
    let query = format!("SELECT user, token, expires FROM shares WHERE {OF_SLOT} ORDER BY rowid");
    let mut sharing = Sharing::default();
    for (user, token, expires) in Records::rows::<(Option<String>, Option<Hash>, Option<i64>)>(
        store.home(),
        &query,
        key(store, slot)?,
    )? {
        sharing
            .users
            .extend(user.and_then(|user| Name::new(&user).ok()));
        if let Some((token, expires)) = token.zip(expires.and_then(DateTime::from_timestamp_secs))
            && expires > history::now()
        {
            sharing.links.push(Link { token, expires });
        }
    }
    Ok(sharing)
}

fn insert(
    store: &LocalStore,
    slot: &Name,
    user: Option<&Name>,
    link: Option<&Link>,
) -> Result<(), StoreError> {
    let Sharing { users, links } = of(store, slot)?;
    if users.len() + links.len() >= MOST_SHARES {
        return Err(StoreError::TooLarge(format!(
            "a slot has {MOST_SHARES} users and links at most"
        )));
    }
    let [shelf, folded] = key(store, slot)?;
    let expires = link.map(|link| link.expires.timestamp());
    let row = params![
        shelf,
        folded,
        slot.as_str(),
        store.user.as_str(),
        user.map(Name::as_str),
        link.map(|link| link.token),
        expires
    ];
    Records::open(store.home())?.write(|sql| {
        sql.execute(
            "DELETE FROM shares WHERE expires <= ?",
            [history::now().timestamp()],
        )?;
        sql.execute("INSERT INTO shares VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            .map(drop)
    })
}

/// Removes a slot's rows in which `column` has `value`, and says whether there were any.
fn remove(
    store: &LocalStore,
    slot: &Name,
    column: &str,
    value: &dyn rusqlite::ToSql,
) -> Result<bool, StoreError> {
    let [shelf, folded] = key(store, slot)?;
    let statement = format!("DELETE FROM shares WHERE {OF_SLOT} AND {column} = ?3");
    Ok(Records::open(store.home())?
        .write(|sql| sql.execute(&statement, params![shelf, folded, value]))?
        > 0)
}

pub(super) fn share(
    store: &LocalStore,
    slot: &Name,
    user: &Name,
    is_shared: bool,
) -> Result<(), StoreError> {
    let known = of(store, slot)?
        .users
        .into_iter()
        .find(|known| same_name(known, user));
    match (known, is_shared) {
        (None, true) if same_name(user, &store.user) => {
            Err(StoreError::Refused(format!("{slot} is your own slot")))
        }
        (None, true) => insert(store, slot, Some(user), None),
        (Some(known), false) => remove(store, slot, "user", &known.as_str()).map(drop),
        (Some(_), true) | (None, false) => Ok(()),
    }
}

pub(super) fn add_link(store: &LocalStore, slot: &Name, days: u32) -> Result<Link, StoreError> {
    if !(1..=Link::MOST_DAYS).contains(&days) {
        return Err(StoreError::Refused(format!(
            "a link lasts from 1 to {} days",
            Link::MOST_DAYS
        )));
    }
    let link = Link {
        token: Hash::random()?,
        expires: history::now() + TimeDelta::days(days.into()),
    };
    insert(store, slot, None, Some(&link)).map(|()| link)
}

pub(super) fn revoke_link(store: &LocalStore, slot: &Name, token: Hash) -> Result<(), StoreError> {
    if remove(store, slot, "token", &token)? {
        return Ok(());
    }
    Err(StoreError::Missing(format!("such link to {slot}")))
}

/// Ends all sharing of a slot, so that a later one of its name starts private.
pub(super) fn end(store: &LocalStore, slot: &Name) -> Result<(), StoreError> {
    let key = key(store, slot)?;
    let Some(records) = Records::existing(store.home())? else {
        return Ok(());
    };
    records.write(|sql| {
        sql.execute(&format!("DELETE FROM shares WHERE {OF_SLOT}"), key)
            .map(drop)
    })
}

pub(super) fn rename(store: &LocalStore, slot: &Name, new_name: &Name) -> Result<(), StoreError> {
    if !same_name(slot, new_name) {
        end(store, new_name)?;
    }
    let [shelf, folded] = key(store, slot)?;
    let Some(records) = Records::existing(store.home())? else {
        return Ok(());
    };
    let statement = format!("UPDATE shares SET folded = ?3, slot = ?4 WHERE {OF_SLOT}");
    records.write(|sql| {
        sql.execute(
            &statement,
            params![shelf, folded, fold(new_name), new_name.as_str()],
        )
        .map(drop)
    })
}

/// The slots of the rows that `condition` picks, each with the row's user. Those of another flavor are left out.
fn slots(
    home: &Home,
    condition: &str,
    values: &[&dyn rusqlite::ToSql],
) -> Result<Vec<(SharedSlot, Option<String>)>, StoreError> {
    let settings = home.open()?;
    let query = format!(
        "SELECT shelf, owner, slot, user FROM shares WHERE {condition} ORDER BY shelf, folded"
    );
    let shared = |(shelf, owner, slot, user): (String, String, String, Option<String>)| {
        let shared = SharedSlot::new(Name::new(&owner).ok()?, Name::new(&slot).ok()?);
        (settings.slot_namespace(&shared.owner).key() == shelf).then_some((shared, user))
    };
    Ok(Records::rows(home, &query, values)?
        .into_iter()
        .filter_map(shared)
        .collect())
}

pub(super) fn shared_with(store: &LocalStore) -> Result<Vec<SharedSlot>, StoreError> {
    let mut rows = slots(store.home(), "user IS NOT NULL", &[])?;
    rows.retain(|(_, user)| {
        user.as_ref()
            .is_some_and(|user| same_name(user, &store.user))
    });
    Ok(rows.into_iter().map(|(shared, _)| shared).collect())
}

/// The store of a shared slot's owner, if it is shared with the user.
pub(super) fn owner_of(store: &LocalStore, wanted: &SharedSlot) -> Result<LocalStore, StoreError> {
    let is_it = |shared: &SharedSlot| {
        same_name(&shared.owner, &wanted.owner) && same_name(&shared.slot, &wanted.slot)
    };
    match shared_with(store)?.into_iter().find(is_it) {
        Some(shared) => Ok(LocalStore::new(store.home().clone(), shared.owner)),
        None => Err(StoreError::Missing(format!(
            "slot \"{}\" that {} has shared with {}",
            wanted.slot, wanted.owner, store.user
        ))),
    }
}

/// The slot that a link leads to, while it lasts.
pub(crate) fn follow_link(home: &Home, token: Hash) -> Result<Option<SharedSlot>, StoreError> {
    let rows = slots(
        home,
        "token = ? AND expires > ?",
        params![token, history::now().timestamp()],
    )?;
    Ok(rows.into_iter().next().map(|(shared, _)| shared))
}
