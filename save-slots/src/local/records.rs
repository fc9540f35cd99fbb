//! `team.sqlite`: offers, reports, shares, links and quotas. The games that they name are in the history, by hash.

use rusqlite::{Connection, Params};
use serde::de::DeserializeOwned;

use crate::history::database::Database;
use crate::{Home, StoreError};

const FILE: &str = "team.sqlite";
const SCHEMAS: &[&str] = &["
    CREATE TABLE offers (number INTEGER PRIMARY KEY AUTOINCREMENT, facts TEXT NOT NULL);
    CREATE TABLE reports (
        number INTEGER PRIMARY KEY AUTOINCREMENT, sender TEXT NOT NULL, time INTEGER NOT NULL, facts TEXT NOT NULL,
        report TEXT NOT NULL);
    CREATE TABLE shares (
        shelf TEXT NOT NULL, folded TEXT NOT NULL, slot TEXT NOT NULL, owner TEXT NOT NULL,
        user TEXT, token BLOB UNIQUE, expires INTEGER);
    CREATE TABLE quotas (user TEXT PRIMARY KEY, mebibytes INTEGER NOT NULL);
    CREATE TABLE changes (count INTEGER NOT NULL);
    INSERT INTO changes VALUES (0);
"];

pub(super) struct Records(Database);

impl Records {
    pub(super) fn open(home: &Home) -> Result<Self, StoreError> {
        Database::open(&home.path().join(FILE), SCHEMAS).map(Self)
    }

    /// Gives `None` for a home that has none yet, so that working alone makes none.
    pub(super) fn existing(home: &Home) -> Result<Option<Self>, StoreError> {
        home.path()
            .join(FILE)
            .exists()
            .then(|| Self::open(home))
            .transpose()
    }

    /// Gives the rows of a query, each as a tuple.
    pub(super) fn rows<T>(
        home: &Home,
        query: &str,
        values: impl Params,
    ) -> Result<Vec<T>, StoreError>
    where
        T: for<'a> TryFrom<&'a rusqlite::Row<'a>, Error = rusqlite::Error>,
    {
        let Some(records) = Self::existing(home)? else {
            return Ok(Vec::new());
        };
        records.0.read(|sql| {
            sql.prepare(query)?
                .query_map(values, |row| row.try_into())?
                .collect()
        })
    }

    /// Gives the rows of a query for one column of JSON.
    pub(super) fn facts<T: DeserializeOwned>(
        home: &Home,
        query: &str,
        values: impl Params,
    ) -> Result<Vec<T>, StoreError> {
        let parse = |(facts,): (String,)| {
            serde_json::from_str(&facts)
                .map_err(|cause| StoreError::bad_file(&home.path().join(FILE), cause))
        };
        Self::rows(home, query, values)?
            .into_iter()
            .map(parse)
            .collect()
    }

    pub(super) fn write<T>(
        &self,
        change: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        self.0.write(|sql| {
            sql.execute("UPDATE changes SET count = count + 1", [])?;
            change(sql)
        })
    }
}

/// The number that the next row of a table will have.
pub(super) fn next_number(sql: &Connection, table: &str) -> rusqlite::Result<u32> {
    let query = "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = ?";
    sql.query_row(query, [table], |row| row.get(0))
}
