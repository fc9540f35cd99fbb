//! Where games live: the home folder with its private slots and public releases, plain folders, and the samples.
//!
//! A [`Store`] is one user's view of a home. A [`Location`] names any game. Every write is all or nothing.

mod error;
mod folder;
mod home;
mod local;
mod location;
mod sample;
mod store;

pub use error::StoreError;
pub use home::Home;
pub use local::LocalStore;
pub use location::Location;
pub use sample::Sample;
pub use store::{IfExists, Objections, Release, SlotInfo, Store};
