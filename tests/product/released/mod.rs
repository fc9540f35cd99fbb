//! What users stored with each release. The files in `fixtures/format-N` are frozen: every later release must open them
//! as they are, so a failure here is mended in the code.

mod format_1;
mod format_2;

use std::path::Path;

use dungeon_content::{Stored, dump};
use dungeon_sim::Mode;
use dungeon_tests::*;
use serde_json::Value;

fn home_of(format: &str) -> Sandbox {
    let sandbox = Sandbox::default();
    copy_folder(&fixture(format).join("home"), &sandbox.path("home"));
    sandbox
}

fn copy_folder(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name())),
            false => _ = std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
        }
    }
}

/// It means what it meant, a save changes no byte of it, it has no error, and it is still won.
#[track_caller]
fn assert_game_is_whole(format: &str) {
    let game = Stored::read(files_of(&fixture(format).join("game"))).unwrap();
    let frozen = std::fs::read(fixture(format).join("dump.json")).unwrap();
    assert_holds(
        &dump(game.content()),
        &serde_json::from_slice(&frozen).unwrap(),
        "",
    );
    assert_eq!(game.write(game.content()).files(), game.files());
    Sandbox::with_game(&game).dungeon("check game").succeeded();
    let end = play(&game, &text_of(game.files(), "playtests/win.play"));
    assert_eq!(end.unwrap().mode(), Mode::Won);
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
