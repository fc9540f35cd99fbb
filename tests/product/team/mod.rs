//! A team's loop: updates, offers, sharing, reports, and looking after the home.

#[cfg(target_os = "linux")]
mod browser;
mod care;
mod editor;
mod first_client;
mod offers;
mod reports;
mod sharing;
mod updates;

use dungeon_content::{EditError, Flips, Stored, Subject, Transaction, Value};
use dungeon_sim::{BugReport, Game, Input, Timeline};
use dungeon_slots::{Edits, Location, Manifest, Place, Publication, Release, Store};
use dungeon_tests::*;

use crate::store::{deeds, put, slot};

const ALPHA: Place = Place::Release(Release::Alpha);

/// Publishes `two_rooms` to alpha, and gives each of these users a `draft` of it.
fn team_of<const N: usize>(sandbox: &Sandbox, users: [&str; N]) -> [Box<dyn Store>; N] {
    let admin = sandbox.client("admin");
    put(&*admin, "draft", two_rooms().files());
    publish(&*admin);
    users.map(|user| {
        let store = sandbox.client(user);
        put(&*store, "draft", &store.read(&ALPHA).unwrap());
        store
    })
}

fn publish(store: &dyn Store) {
    store
        .publish(&Publication::new(slot("draft"), Release::Alpha))
        .unwrap();
}

fn draft(store: &dyn Store) -> Stored {
    Location::Slot(name("draft")).open(store).unwrap()
}

fn alpha(store: &dyn Store) -> Stored {
    Location::Public(Release::Alpha).open(store).unwrap()
}

/// Edits the user's `draft`, and saves it.
fn save(store: &dyn Store, change: impl FnOnce(&mut Transaction<'_>) -> Result<(), EditError>) {
    let old = draft(store);
    let edits = Edits::between(old.files(), edited(&old, change).files());
    store.save_slot(&name("draft"), &edits).unwrap();
}

/// Paints a cell of the hall's top wall, where no playtest walks.
fn paint(x: i32, tile: &str) -> impl FnOnce(&mut Transaction<'_>) -> Result<(), EditError> {
    move |game| game.paint("hall", 0, Some((tile, Flips::default())), [at(x, 0)])
}

fn set_sight(sight: i32) -> impl FnOnce(&mut Transaction<'_>) -> Result<(), EditError> {
    move |game| {
        let hero = Subject::Actor(game.content().actor_named("Hero").unwrap());
        game.set_property(&hero, "Sight", Some(Value::Integer(sight)))
    }
}

/// The first three cells of the top wall.
fn top_row(game: &Stored) -> String {
    [0, 1, 2]
        .map(|x| cell(game.content(), "hall", "ground", x, 0))
        .join(" ")
}

/// A report from the cell 3, 1 of the hall.
pub(crate) fn report_on(game: &Stored, note: &str) -> BugReport {
    let mut timeline = Timeline::new(Game::new(game.content(), 7).unwrap());
    timeline.tick(&[Input::WalkTo(at(3, 1))]);
    for _ in 0..60 {
        timeline.tick(&[]);
    }
    BugReport::of(
        &timeline,
        &Manifest::of(game.files()).hash().to_string(),
        note,
    )
    .unwrap()
}
