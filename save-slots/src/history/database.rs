//! Opening a SQLite file of the home, and saying what went wrong with it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::types::{FromSql, FromSqlResult, ToSqlOutput, ValueRef};
use rusqlite::{Connection, ErrorCode, ToSql, Transaction, TransactionBehavior};

use crate::error::During;
use crate::folder::{Operation, disk};
use crate::{Hash, StoreError};

/// How long one program waits for another's transaction.
const BUSY_TIMEOUT: Duration = Duration::from_secs(120);

pub(crate) struct Database {
    connection: Connection,
    pub(super) path: PathBuf,
}

impl Database {
    /// `schemas` are the steps from an empty file to the present form. The file remembers how many it has had.
    pub(crate) fn open(path: &Path, schemas: &[&str]) -> Result<Self, StoreError> {
        disk::create_private(path)?;
        let database = Self {
            connection: Connection::open(path).map_err(|error| explain(path, &error))?,
            path: path.to_owned(),
        };
        let steps_done = |connection: &Connection| {
            connection
                .pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))
                .map(|done| done as usize)
        };
        let done = database.read(|connection| {
            connection.busy_timeout(BUSY_TIMEOUT)?;
            connection.pragma_update(None, "synchronous", "EXTRA")?;
            // Only this reaches the platter on macOS. Where a disk refuses it, SQLite syncs in the plain way.
            connection.pragma_update(None, "fullfsync", true)?;
            connection.pragma_update(None, "foreign_keys", true)?;
            steps_done(connection)
        })?;
        if done > schemas.len() {
            return Err(StoreError::bad_file(
                path,
                "a newer Dungeon wrote it; update Dungeon to use it",
            ));
        } else if done < schemas.len() {
            database.write(|connection| {
                for schema in schemas.iter().skip(steps_done(connection)?) {
                    connection.execute_batch(schema)?;
                }
                connection.pragma_update(None, "user_version", schemas.len() as u32)
            })?;
        }
        Ok(database)
    }

    pub(crate) fn read<T>(
        &self,
        query: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        query(&self.connection).map_err(|error| explain(&self.path, &error))
    }

    /// Runs `change` in a transaction, which is all or nothing, and is durable when this returns.
    pub(crate) fn write<T>(
        &self,
        change: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        Operation::Transaction.run().during("write", &self.path)?;
        self.read(|connection| {
            let transaction =
                Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
            let value = change(&transaction)?;
            transaction.commit().map(|()| value)
        })
    }

    /// Copies a database as it is between two transactions, whoever else has it open.
    pub(crate) fn copy(from: &Path, to: &Path) -> Result<(), StoreError> {
        disk::create_private(to)?;
        let copy = || {
            let connection = Connection::open(from)?;
            connection.busy_timeout(BUSY_TIMEOUT)?;
            connection.execute("VACUUM INTO ?", [to.to_string_lossy()])
        };
        copy().map(drop).map_err(|error| explain(from, &error))
    }

    pub(crate) fn damaged(&self, cause: &str) -> StoreError {
        damaged(&self.path, cause)
    }
}

fn damaged(path: &Path, cause: &str) -> StoreError {
    StoreError::Database {
        path: path.to_owned(),
        cause: format!(
            "it is damaged ({cause}). Put a backup in its place, or move it away to start a new one; the games themselves are not in it"
        ),
    }
}

fn explain(path: &Path, error: &rusqlite::Error) -> StoreError {
    match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
            damaged(path, &error.to_string())
        }
        _ => StoreError::Database {
            path: path.to_owned(),
            cause: error.to_string(),
        },
    }
}

impl ToSql for Hash {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        self.0.to_sql()
    }
}

impl FromSql for Hash {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        FromSql::column_result(value).map(Self)
    }
}
