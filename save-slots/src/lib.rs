//! Where games live: the home folder with its private slots and public releases, a team's server, plain folders,
//! and the samples.
//!
//! A [`Store`] is one user's view of a home, on this disk or on a server. A [`Location`] names any game. Every write
//! is all or nothing, and every write to a home is a [`Version`].

mod backup;
mod completions;
mod connection;
mod edits;
mod error;
mod folder;
mod history;
mod home;
mod ink;
mod local;
mod location;
mod manifest;
mod publishing;
mod recovery;
mod remote;
mod sample;
mod server;
#[doc(hidden)]
pub mod ship;
mod store;
mod streaming;
mod team;
mod wire;

pub use completions::parse_arguments;
pub use connection::Connection;
pub use edits::{Edits, Side};
pub use error::StoreError;
#[doc(hidden)]
pub use history::local_time;
pub use history::{Deed, Version, VersionNumber};
pub use home::Home;
pub use ink::{InkError, ink};
pub use local::LocalStore;
pub use location::Location;
pub use manifest::{Hash, Manifest};
pub use publishing::{Publication, Review, Reviewed, Rollback, Verdict};
pub use recovery::{Abandoned, Recovery};
pub use remote::{ReleaseUrl, RemoteStore, ServerUrl, read_password};
pub use sample::Sample;
#[doc(hidden)]
pub use server::Loopback;
pub use server::run_server_command_line;
pub use store::{IfExists, Place, Release, SlotInfo, Store};
pub use team::{
    Acceptance, GameSource, Handed, Link, Offer, OfferNumber, OfferReview, OfferState, Pruned,
    Report, ReportNumber, SharedSlot, Sharing, Standing, Team, Update, Usage,
};
