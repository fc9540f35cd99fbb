//! What an admin is told of a home.

use dungeon_content::Name;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Usage {
    pub user: Name,
    /// The user's slots, and what their history holds that no release does.
    pub bytes: u64,
    /// The quota, in MiB.
    pub quota: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pruned {
    pub versions: usize,
    pub bytes: u64,
}

impl Usage {
    /// Gives text such as `12.5 MiB`.
    pub fn size_in_words(bytes: u64) -> String {
        format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20))
    }
}

impl std::fmt::Display for Pruned {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let plural = if self.versions == 1 { "" } else { "s" };
        let size = Usage::size_in_words(self.bytes);
        write!(
            f,
            "Removed {} version{plural}, and freed {size}",
            self.versions
        )
    }
}
