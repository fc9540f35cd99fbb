//! Reporting a problem from `dungeon-player`.

use dungeon_slots::{Location, Store};
use dungeon_tests::*;

use super::{Screen, eventually};

#[test]
fn one_key_a_note_and_enter_send_a_report_or_save_it() {
    let (sandbox, screen) = (Sandbox::with_game(&two_rooms()), Screen::new());
    sandbox.put(&Location::Slot(name("draft")), "guest", two_rooms().files());
    let report_from = |game: &str, has_arrived: &dyn Fn() -> bool| {
        let _player = screen.open(
            &sandbox,
            "dungeon-player",
            &["--user", "guest", game],
            "^Two",
        );
        screen.xdotool("sleep 2");
        // The note's letters are the game's keys too, and must not reach it.
        screen.keys("Return Right F4 s a d Return");
        eventually("the report arrives", has_arrived);
    };
    let store = sandbox.store("guest");
    let reports = || store.team().unwrap().reports().unwrap();
    report_from("slot:draft", &|| !reports().is_empty());
    assert_eq!(
        (reports()[0].note.as_str(), reports()[0].at),
        ("sad", at(2, 1))
    );

    let key = Location::Folder(sandbox.path("game")).key(&store);
    let file = sandbox.path(&format!("home/players/guest/{key}/reports/report-1.json"));
    let read = || dungeon_sim::BugReport::from_bytes(&std::fs::read(&file).unwrap_or_default());
    report_from("game", &|| read().is_ok());
    assert!(
        read()
            .unwrap()
            .replay(two_rooms().content(), &mut || true)
            .unwrap()
            .is_as_reported
    );
}
