//! What only a home on this disk can show: its layout, links, and processes that die.

use dungeon_content::Files;
use dungeon_slots::{IfExists, Location, Sample, Store};
use dungeon_tests::*;

use super::*;

#[test]
fn first_use_makes_the_home_with_the_starter_game_in_both_releases() {
    let sandbox = Sandbox::default();
    sandbox
        .store("guest")
        .write_slot(&name("one"), two_rooms().files(), IfExists::Refuse)
        .unwrap();
    for release in ["alpha", "official"] {
        assert_eq!(
            files_of(&sandbox.path(&format!("home/public/{release}/Dungeon/assets"))),
            Sample::STARTER.files()
        );
    }
    assert_eq!(
        &files_of(&sandbox.path("home/local-private/users/guest/Dungeon/saves/one/assets")),
        two_rooms().files()
    );
    assert!(sandbox.read("home/home.json").contains("\"joy\""));
}

#[cfg(unix)]
#[test]
fn a_link_is_reported_and_neither_followed_nor_removed() {
    let sandbox = Sandbox::with_game(&two_rooms());
    sandbox.write("secret.txt", "#FFFFFF");
    std::os::unix::fs::symlink(
        sandbox.path("secret.txt"),
        sandbox.path("game/tiles/link.csv"),
    )
    .unwrap();
    sandbox
        .dungeon("check game")
        .refused(1, "tiles/link.csv: error: it is a symbolic link");
    sandbox
        .dungeon("copy game copied")
        .refused(1, "tiles/link.csv: it cannot be copied");
    sandbox
        .dungeon("copy game game --force --rewrite")
        .succeeded();
    sandbox
        .dungeon("copy sample:empty game --force")
        .refused(1, "link.csv: this would destroy it");
    assert!(sandbox.path("game/tiles/link.csv").is_symlink());
}

#[cfg(unix)]
#[test]
fn a_save_keeps_a_files_permissions_and_a_copy_keeps_odd_names() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::with_game(&two_rooms_with(&[
        ("notes 10:30.txt", "kept"),
        ("tiles.json", "{ }"),
    ]));
    std::fs::set_permissions(
        sandbox.path("game/tiles.json"),
        PermissionsExt::from_mode(0o640),
    )
    .unwrap();
    sandbox
        .dungeon("copy game game --force --rewrite")
        .succeeded();
    assert_eq!(
        (
            sandbox.read("game/tiles.json").as_str(),
            sandbox
                .path("game/tiles.json")
                .metadata()
                .unwrap()
                .permissions()
                .mode()
                & 0o777
        ),
        ("{}\r\n", 0o640)
    );
    assert_eq!(sandbox.read("game/notes 10:30.txt"), "kept");
}

#[test]
fn a_hundred_kills_in_mid_save_each_leave_the_old_game_or_the_new() {
    const FILES: usize = 60;
    let sandbox = Sandbox::default();
    let games = ["a", "b"].map(|side| {
        let mut files = Files::new();
        set(&mut files, "game.json", "{}");
        for number in 0..FILES {
            set(
                &mut files,
                &format!("part {}/{number}.txt", number % 7),
                &format!("{side} {number}"),
            );
        }
        set(&mut files, &format!("only/{side}.txt"), side);
        sandbox.put(&Location::Folder(sandbox.path(side)), "guest", &files);
        files
    });
    let store = sandbox.store("guest");
    put(&store, "draft", &games[0]);
    let staging = sandbox.path(&Sandbox::slot_file("guest", "draft", ".dungeon-save"));
    let (mut now, mut versions, mut outcomes) = (0, 1, [0; 2]);
    for round in 0.. {
        // In turn, once some file is staged, and once the save is committed and some file has been moved.
        let file = staging.join((round * 7 % FILES).to_string());
        let after_commit = round % 2 == 1;
        let is_due = || {
            if after_commit {
                staging.join("journal.json").exists() && !file.exists()
            } else {
                file.exists()
            }
        };
        let mut command = sandbox.command(&format!("copy {} slot:draft --force", ["b", "a"][now]));
        let mut process = command.stderr(std::process::Stdio::null()).spawn().unwrap();
        while !is_due() && process.try_wait().unwrap().is_none() {}
        process.kill().unwrap();
        process.wait().unwrap();
        let was_in_mid_save = staging.exists();

        let game = store.read(&slot("draft")).unwrap();
        let is_new = game != games[now];
        now ^= usize::from(is_new);
        versions += usize::from(is_new);
        assert!(game == games[now], "round {round} left a torn game");
        let history = store.history(&slot("draft")).unwrap();
        assert!(
            history.len() == versions && history[0].user.is_some(),
            "round {round}: {history:?}"
        );
        outcomes[usize::from(is_new)] += usize::from(was_in_mid_save);
        if outcomes[0] + outcomes[1] >= 100 && !outcomes.contains(&0) {
            break;
        }
        assert!(
            round < 2000,
            "the process is never caught in mid-save: {outcomes:?}"
        );
    }
}

#[test]
fn a_damaged_or_newer_history_is_named_and_the_games_still_open() {
    let sandbox = Sandbox::default();
    sandbox.dungeon("copy sample:empty slot:draft").succeeded();
    let mut bytes = std::fs::read(sandbox.path("home/history.sqlite")).unwrap();
    // The user version in SQLite's header.
    bytes[63] = 99;
    for (bytes, words) in [
        (bytes, "a newer Dungeon wrote it"),
        (
            b"not a database, whatever its name".repeat(9),
            "history.sqlite: it is damaged",
        ),
    ] {
        sandbox.write("home/history.sqlite", bytes);
        sandbox
            .dungeon("copy sample:catacombs slot:draft --force")
            .refused(1, words);
        assert_eq!(
            sandbox.open("guest", "slot:draft").files(),
            &Sample::EMPTY.files()
        );
    }
    std::fs::remove_file(sandbox.path("home/history.sqlite")).unwrap();
    assert_eq!(
        deeds(&sandbox.store("guest"), &slot("draft")),
        ["As first seen"]
    );
}

#[test]
fn contents_are_stored_once_and_compressed() {
    let sandbox = Sandbox::default();
    let text: String = (0..200_000)
        .map(|number| format!("{},", number % 997))
        .collect();
    for number in 0..10 {
        put(
            &sandbox.store("guest"),
            &format!("copy {number}"),
            &game_with("big.txt", &text),
        );
    }
    assert!(
        sandbox
            .path("home/history.sqlite")
            .metadata()
            .unwrap()
            .len()
            < text.len() as u64 / 4
    );
}
