//! What users stored with the first release. The files in `fixtures/format-1` are frozen: every later release must open
//! them as they are, so a failure here is mended in the code.

use std::path::Path;

use dungeon_content::{Stored, dump};
use dungeon_slots::{Home, RemoteStore};
use dungeon_tests::*;
use serde_json::Value;

fn copy_folder(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name())),
            false => _ = std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
        }
    }
}

fn game() -> Stored {
    Stored::read(files_of(&fixture("format-1/game"))).unwrap()
}

/// A later release may know more keys.
#[track_caller]
fn assert_holds(now: &Value, frozen: &Value, place: &str) {
    match (now, frozen) {
        (_, Value::Object(entries)) => {
            for (key, frozen) in entries {
                assert_holds(&now[key], frozen, &format!("{place}/{key}"));
            }
        }
        (Value::Array(now), Value::Array(frozen)) if now.len() == frozen.len() => {
            for (now, frozen) in now.iter().zip(frozen) {
                assert_holds(now, frozen, place);
            }
        }
        _ => assert_eq!(now, frozen, "{place}"),
    }
}

#[test]
fn the_game_means_what_it_meant_and_is_still_won() {
    let game = game();
    let frozen = std::fs::read(fixture("format-1/dump.json")).unwrap();
    assert_holds(
        &dump(game.content()),
        &serde_json::from_slice(&frozen).unwrap(),
        "",
    );
    assert_eq!(game.write(game.content()).files(), game.files());
    Sandbox::with_game(&game).dungeon("check game").succeeded();
    assert_eq!(
        play(&game, &text_of(game.files(), "playtests/win.play"))
            .unwrap()
            .mode(),
        dungeon_sim::Mode::Won
    );
}

#[test]
fn the_home_keeps_its_slots_versions_log_and_accounts() {
    let sandbox = Sandbox::default();
    copy_folder(&fixture("format-1/home"), &sandbox.path("home"));
    assert_eq!(sandbox.open("joy", "slot:draft").files(), game().files());
    assert!(
        sandbox
            .dungeon("log")
            .succeeded()
            .stdout
            .contains("First light")
    );
    sandbox
        .dungeon("--user joy slots restore draft 1")
        .succeeded();
    sandbox
        .dungeon("--user joy slots restore old 1")
        .succeeded();
    let published = sandbox.open("joy", "public:alpha");
    for slot in &["slot:draft", "slot:old"] {
        assert_eq!(sandbox.open("joy", slot).files(), published.files());
    }
    sandbox.dungeon("--user joy rollback").succeeded();
    assert_eq!(sandbox.open("joy", "public:alpha").files().len(), 1);

    let server = Server::start(&sandbox.path("home"), &[]);
    assert!(
        RemoteStore::sign_in(
            Home::new(Some(sandbox.path("client"))),
            server.url().parse().unwrap(),
            &name("joy"),
            "format-one-fixture"
        )
        .is_ok()
    );
}
