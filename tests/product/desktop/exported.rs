//! A game that was exported for Linux.

use std::path::Path;

use dungeon_tests::*;

use super::{Process, Screen, eventually};

#[test]
fn it_plays_on_an_empty_home_and_keeps_its_save_when_it_is_moved() {
    let settings = r#"{"Format": 1, "Title": "Two Rooms", "Party": ["Hero"]}"#;
    let (sandbox, screen) = (
        Sandbox::with_game(&two_rooms_with(&[("game.json", settings)])),
        Screen::new(),
    );
    give_players(&sandbox);
    sandbox
        .dungeon("export game --desktop linux -o out")
        .succeeded();
    let save = sandbox.path("user/.local/share/dungeon-games/two rooms/save.json");
    let step_and_save = |program: &Path, keys: &str, place: serde_json::Value| {
        let mut command = screen.command(program);
        let _game = Process(
            command
                .current_dir("/")
                .env("HOME", sandbox.path("user"))
                .env_remove("XDG_DATA_HOME")
                .spawn()
                .unwrap(),
        );
        eventually("the window opens", || {
            !screen
                .xdotool("search --onlyvisible --name ^Two.Rooms$ windowfocus getwindowname")
                .is_empty()
        });
        screen.xdotool("sleep 2");
        screen.keys(&format!("Return {keys} Escape Down Return"));
        eventually("it is saved", || {
            let saved = serde_json::from_slice::<serde_json::Value>(
                &std::fs::read(&save).unwrap_or_default(),
            );
            saved.is_ok_and(|saved| {
                saved["Actors"]
                    .as_object()
                    .unwrap()
                    .values()
                    .any(|actor| actor["Place"][1] == place)
            })
        });
    };
    step_and_save(
        &sandbox.path("out/Two Rooms"),
        "Down",
        serde_json::json!(at(1, 2)),
    );
    std::fs::rename(sandbox.path("out/Two Rooms"), sandbox.path("moved")).unwrap();
    step_and_save(&sandbox.path("moved"), "Right", serde_json::json!(at(2, 2)));
}
