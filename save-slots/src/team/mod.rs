//! What the users of one home hand each other: updates, offers, shared slots and reports; and what its admins do.

mod care;
mod handed;
mod offer;
mod report;
mod sharing;
mod update;

use dungeon_content::{Files, Name};
use dungeon_sim::BugReport;

pub use care::{Pruned, Usage};
pub use handed::{GameSource, Handed};
pub use offer::{Acceptance, Offer, OfferNumber, OfferReview, OfferState};
pub use report::{Report, ReportNumber};
pub use sharing::{Link, SharedSlot, Sharing};
pub use update::{Standing, Update};

use crate::{Edits, Hash, IfExists, Release, StoreError, Version};

pub(crate) mod sealed {
    pub trait Sealed {}
}

/// The calls that [`Store::team`](crate::Store::team) gives. Each may wait for a disk or a network. Only Dungeon's own
/// stores have them, so that more can be added.
pub trait Team: sealed::Sealed + Send + Sync {
    /// A hash that changes whenever a release, a slot of the user's, an offer, a share or a report does. It costs little.
    fn news(&self) -> Result<Hash, StoreError>;

    /// Reads a game that is not the user's own slot, if they may.
    fn read_handed(&self, game: &Handed) -> Result<Files, StoreError>;

    /// Which game of a release a slot came from, and what has been published since.
    fn standing(&self, slot: &Name, release: Release) -> Result<Standing, StoreError>;

    /// Saves the edits of an [`Update`], and notes that the slot now has all of the release's game `merged`.
    fn save_update(
        &self,
        slot: &Name,
        edits: &Edits,
        release: Release,
        merged: Hash,
    ) -> Result<(), StoreError>;

    /// Like [`Store::write_slot`](crate::Store::write_slot), for an edited copy of the game `original`. The slot
    /// comes from whatever that did.
    fn write_copy(
        &self,
        slot: &Name,
        files: &Files,
        if_exists: IfExists,
        original: Hash,
    ) -> Result<(), StoreError>;

    /// Offers a slot's saved state to the publishers.
    fn offer(&self, slot: &Name, release: Release, note: &str) -> Result<Offer, StoreError>;

    /// The user's own offers, or for a publisher everyone's. The newest is first.
    fn offers(&self) -> Result<Vec<Offer>, StoreError>;

    /// Merges an offer into its release, and gives the new entry of the log.
    fn accept(&self, acceptance: &Acceptance) -> Result<Version, StoreError>;

    fn decline(&self, offer: OfferNumber, note: &str) -> Result<(), StoreError>;

    fn withdraw(&self, offer: OfferNumber) -> Result<(), StoreError>;

    /// Who may open one of the user's slots, and its links that have not expired.
    fn sharing(&self, slot: &Name) -> Result<Sharing, StoreError>;

    /// Lets a user open and play a slot, or stops that.
    fn share(&self, slot: &Name, user: &Name, is_shared: bool) -> Result<(), StoreError>;

    fn add_link(&self, slot: &Name, days: u32) -> Result<Link, StoreError>;

    fn revoke_link(&self, slot: &Name, token: Hash) -> Result<(), StoreError>;

    /// The slots that others have shared with the user.
    fn shared_slots(&self) -> Result<Vec<SharedSlot>, StoreError>;

    /// Files a report on a release, an offer, a shared slot or the user's own. It must be of a version of that game.
    fn send_report(
        &self,
        game: &GameSource,
        report: &BugReport,
    ) -> Result<ReportNumber, StoreError>;

    /// The reports that the user may see, the newest first.
    fn reports(&self) -> Result<Vec<Report>, StoreError>;

    fn read_report(&self, report: ReportNumber) -> Result<BugReport, StoreError>;

    /// Closes a report or opens it again. An empty `answer` leaves the one that it has.
    fn answer_report(
        &self,
        report: ReportNumber,
        answer: &str,
        is_closed: bool,
    ) -> Result<(), StoreError>;

    /// What each user stores. This and the calls below are for publishers.
    fn usage(&self) -> Result<Vec<Usage>, StoreError>;

    fn set_quota(&self, user: &Name, mebibytes: Option<u32>) -> Result<(), StoreError>;

    /// Removes the saves of slots that are older than this. See [`Home::prune`](crate::Home::prune).
    fn prune(&self, days: u32) -> Result<Pruned, StoreError>;

    /// Copies the home into its own `backups` folder, and gives the copy's path from the home.
    fn back_up(&self) -> Result<String, StoreError>;
}

/// Defines a number that counts things of one kind from 1.
macro_rules! counting_number {
    ($(#[$doc:meta])* $name:ident, $noun:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub struct $name(pub u32);

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let digits = text.strip_prefix(concat!($noun, ":")).unwrap_or(text);
                let number = digits.parse().map(Self);
                number.map_err(|_| concat!("give the ", $noun, "'s number, as `dungeon ", $noun, "s list` prints it").to_owned())
            }
        }
    };
}
use counting_number;
