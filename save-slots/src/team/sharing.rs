//! Letting others open and play a slot.

use chrono::{DateTime, Utc};
use dungeon_content::Name;
use serde::{Deserialize, Serialize};

use crate::Hash;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sharing {
    pub users: Vec<Name>,
    pub links: Vec<Link>,
}

/// Whoever has it can play the slot in a browser, as it was last saved, and send reports.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Link {
    /// 32 random bytes.
    pub token: Hash,
    pub expires: DateTime<Utc>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SharedSlot {
    pub owner: Name,
    pub slot: Name,
}

impl Link {
    pub const USUAL_DAYS: u32 = 7;
    pub const MOST_DAYS: u32 = 365;

    /// The path of its page, after a server's address.
    pub fn route(&self) -> String {
        format!("/play/{}/", self.token)
    }
}

impl SharedSlot {
    pub fn new(owner: Name, slot: Name) -> Self {
        Self { owner, slot }
    }
}
