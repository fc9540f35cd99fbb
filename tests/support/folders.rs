//! Reading a game folder as the product does.

use std::path::Path;

use dungeon_content::Files;
use dungeon_slots::{Home, LocalStore, Location};

use crate::name;

pub fn files_of(folder: &Path) -> Files {
    let unused = LocalStore::new(Home::new(Some(folder.join("no home"))), name("nobody"));
    Location::Folder(folder.to_owned())
        .open(&unused)
        .unwrap()
        .files()
        .clone()
}
