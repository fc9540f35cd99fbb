//! Users and their tokens, in `accounts.sqlite`. Whoever reads that file learns neither a password nor a token.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use dungeon_content::{Name, fold};
use rusqlite::{OptionalExtension, params};

use crate::history::database::Database;
use crate::wire::Token;
use crate::{Hash, Home, StoreError};

pub(super) const LONGEST_PASSWORD: usize = 1024;
const FILE: &str = "accounts.sqlite";
const SCHEMAS: &[&str] = &["
    CREATE TABLE users (folded TEXT PRIMARY KEY, name TEXT NOT NULL, argon2 TEXT NOT NULL);
    CREATE TABLE tokens (
        hash BLOB PRIMARY KEY, user TEXT NOT NULL REFERENCES users ON DELETE CASCADE, expires INTEGER NOT NULL);
"];

pub(super) struct Accounts(Database);

pub(super) struct UserSummary {
    pub(super) name: String,
    pub(super) live_tokens: u32,
}

struct Account {
    name: String,
    password_hash: String,
}

fn now() -> i64 {
    chrono::Utc::now().timestamp()
}

fn hash_password(password: &str) -> Result<String, StoreError> {
    if password.len() > LONGEST_PASSWORD {
        return Err(StoreError::TooLarge(format!(
            "a password has {LONGEST_PASSWORD} bytes at most"
        )));
    }
    let hash = Argon2::default().hash_password(password.as_bytes());
    hash.map(|hash| hash.to_string())
        .map_err(|cause| StoreError::Refused(format!("could not hash the password: {cause}")))
}

fn require_row(count: usize, user: &Name) -> Result<(), StoreError> {
    if count == 0 {
        return Err(StoreError::Refused(format!(
            "there is no user named \"{user}\""
        )));
    }
    Ok(())
}

impl Accounts {
    pub(super) fn open(home: &Home) -> Result<Self, StoreError> {
        Database::open(&home.path().join(FILE), SCHEMAS).map(Self)
    }

    /// Lists the users in alphabetical order.
    pub(super) fn users(&self) -> Result<Vec<UserSummary>, StoreError> {
        self.0.read(|sql| {
            sql.prepare("SELECT name, (SELECT count(*) FROM tokens WHERE user = folded AND expires > ?) FROM users ORDER BY folded")?
                .query_map([now()], |row| Ok(UserSummary { name: row.get(0)?, live_tokens: row.get(1)? }))?
                .collect()
        })
    }

    pub(super) fn add(&self, user: &Name, password: &str) -> Result<(), StoreError> {
        let row = params![fold(user), user.as_str(), hash_password(password)?];
        match self
            .0
            .write(|sql| sql.execute("INSERT OR IGNORE INTO users VALUES (?, ?, ?)", row))?
        {
            0 => Err(StoreError::Refused(format!(
                "there is already a user named \"{user}\"; `user password` changes the password"
            ))),
            _ => Ok(()),
        }
    }

    /// Changes a user's password, and revokes their tokens.
    pub(super) fn set_password(&self, user: &Name, password: &str) -> Result<(), StoreError> {
        let hash = hash_password(password)?;
        let count = self.0.write(|sql| {
            sql.execute("DELETE FROM tokens WHERE user = ?", [fold(user)])?;
            sql.execute(
                "UPDATE users SET argon2 = ? WHERE folded = ?",
                params![hash, fold(user)],
            )
        })?;
        require_row(count, user)
    }

    pub(super) fn remove(&self, user: &Name) -> Result<(), StoreError> {
        require_row(
            self.0
                .write(|sql| sql.execute("DELETE FROM users WHERE folded = ?", [fold(user)]))?,
            user,
        )
    }

    pub(super) fn require(&self, user: &Name) -> Result<(), StoreError> {
        require_row(self.find(user)?.iter().count(), user)
    }

    pub(super) fn revoke_all(&self, user: &Name) -> Result<(), StoreError> {
        self.require(user)?;
        self.0.write(|sql| {
            sql.execute("DELETE FROM tokens WHERE user = ?", [fold(user)])
                .map(drop)
        })
    }

    pub(super) fn revoke(&self, token: &str) -> Result<(), StoreError> {
        self.0.write(|sql| {
            sql.execute(
                "DELETE FROM tokens WHERE hash = ?",
                [Hash::of(token.as_bytes())],
            )
            .map(drop)
        })
    }

    /// Gives a new token, or `None` for a wrong name or a wrong password. Both take as long.
    pub(super) fn sign_in(
        &self,
        user: &str,
        password: &str,
        seconds: u32,
    ) -> Result<Option<Token>, StoreError> {
        let Some(Account {
            name,
            password_hash: hash,
        }) = self.find(user)?
        else {
            let _ = Argon2::default().hash_password(password.as_bytes());
            return Ok(None);
        };
        let is_right = PasswordHash::new(&hash).is_ok_and(|hash| {
            Argon2::default()
                .verify_password(password.as_bytes(), &hash)
                .is_ok()
        });
        let Some(user) = Name::new(&name).ok().filter(|_| is_right) else {
            return Ok(None);
        };
        let token = Hash::random()?.to_string();
        let count = self.0.write(|sql| {
            sql.execute("DELETE FROM tokens WHERE expires <= ?", [now()])?;
            // Not if the password has been changed meanwhile.
            sql.execute(
                "INSERT INTO tokens SELECT ?, folded, ? FROM users WHERE folded = ? AND argon2 = ?",
                params![
                    Hash::of(token.as_bytes()),
                    now() + i64::from(seconds),
                    fold(&user),
                    hash
                ],
            )
        })?;
        Ok((count > 0).then_some(Token { token, user }))
    }

    /// Whose token it is, while it lasts.
    pub(super) fn bearer(&self, token: &str) -> Result<Option<Name>, StoreError> {
        let query =
            "SELECT name FROM tokens JOIN users ON user = folded WHERE hash = ? AND expires > ?";
        let name: Option<String> = self.0.read(|sql| {
            sql.query_row(query, params![Hash::of(token.as_bytes()), now()], |row| {
                row.get(0)
            })
            .optional()
        })?;
        Ok(name.and_then(|name| Name::new(&name).ok()))
    }

    fn find(&self, user: &str) -> Result<Option<Account>, StoreError> {
        self.0.read(|sql| {
            sql.query_row(
                "SELECT name, argon2 FROM users WHERE folded = ?",
                [fold(user)],
                |row| {
                    Ok(Account {
                        name: row.get(0)?,
                        password_hash: row.get(1)?,
                    })
                },
            )
            .optional()
        })
    }
}
