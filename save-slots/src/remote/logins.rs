//! The tokens that this machine has been given, in `logins.json` in its home. Passwords are never kept.

use std::io::BufRead;

use dungeon_content::{Name, same_name};
use serde::{Deserialize, Serialize};

use crate::folder::{Lock, disk};
use crate::{Home, ServerUrl, StoreError};

const FILE: &str = "logins.json";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Login {
    server: String,
    pub(super) user: Name,
    pub(super) token: String,
}

/// Every login that is kept, the newest first. A damaged file only means signing in again.
fn all(home: &Home) -> Vec<Login> {
    let bytes = std::fs::read(home.path().join(FILE)).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}

impl Login {
    fn is_for(&self, server: &ServerUrl, user: Option<&Name>) -> bool {
        self.server == server.to_string() && user.is_none_or(|user| same_name(user, &self.user))
    }
}

/// Finds the login of `user`, or of whoever signed in last.
pub(super) fn find(home: &Home, server: &ServerUrl, user: Option<&Name>) -> Option<Login> {
    all(home)
        .into_iter()
        .find(|login| login.is_for(server, user))
}

/// Keeps a token, or with `None` forgets it.
pub(super) fn set(
    home: &Home,
    server: &ServerUrl,
    user: &Name,
    token: Option<String>,
) -> Result<(), StoreError> {
    disk::create_folders(home.path())?;
    let _lock = Lock::on(home.path())?;
    let others = all(home)
        .into_iter()
        .filter(|login| !login.is_for(server, Some(user)));
    let new = token.map(|token| Login {
        server: server.to_string(),
        user: user.clone(),
        token,
    });
    let logins: Vec<_> = new.into_iter().chain(others).collect();
    let path = home.path().join(FILE);
    disk::create_private(&disk::staging_path(&path))?;
    disk::replace_file(&path, serde_json::json!(logins).to_string().as_bytes())
}

/// The first line of standard input, for `--password-stdin`.
pub fn read_password() -> Result<String, StoreError> {
    let mut line = String::new();
    let refusal = |cause: &dyn std::fmt::Display| {
        StoreError::Refused(format!(
            "could not read a password from standard input: {cause}"
        ))
    };
    std::io::stdin()
        .lock()
        .read_line(&mut line)
        .map_err(|cause| refusal(&cause))?;
    // PowerShell puts a byte-order mark before what it pipes.
    match line
        .trim_start_matches('\u{FEFF}')
        .trim_end_matches(['\r', '\n'])
    {
        "" => Err(refusal(&"it is empty")),
        password => Ok(password.to_owned()),
    }
}
