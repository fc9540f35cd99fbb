//! A game folder that other programs, users and machines use too.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::Duration;

use dungeon_slots::Location;

use super::*;

/// As a spreadsheet has a file open: others may read it, and no more.
#[cfg(windows)]
fn hold(sandbox: &Sandbox, path: &str) -> File {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ: u32 = 1;
    File::options()
        .read(true)
        .write(true)
        .share_mode(SHARE_READ)
        .open(sandbox.path(path))
        .unwrap()
}

/// `two_rooms` in `game`, and in `new` with two files changed.
#[cfg(windows)]
fn old_and_new() -> Sandbox {
    let sandbox = Sandbox::with_game(&two_rooms());
    let abilities = text_of(two_rooms().files(), "abilities.csv") + "Torch,item\r\n";
    let new = two_rooms_with(&[("abilities.csv", abilities.as_str()), ("a.txt", "new")]);
    sandbox.put(&Location::Folder(sandbox.path("new")), "guest", new.files());
    sandbox
}

#[cfg(windows)]
#[test]
fn a_held_file_stops_a_save_before_it_commits_and_is_named() {
    let sandbox = old_and_new();
    let held = hold(&sandbox, "game/abilities.csv");
    sandbox.dungeon("copy new game --force").refused(
        1,
        "abilities.csv: another program, such as a spreadsheet, has it open",
    );
    assert!(!sandbox.path("game/.dungeon-save").exists());
    sandbox.dungeon("check game").succeeded();
    assert_eq!(&files_of(&sandbox.path("game")), two_rooms().files());

    drop(held);
    sandbox.dungeon("copy new game --force").succeeded();
    assert_eq!(
        files_of(&sandbox.path("game")),
        files_of(&sandbox.path("new"))
    );
}

#[cfg(windows)]
#[test]
fn a_file_that_is_held_only_for_a_moment_is_waited_for() {
    let sandbox = old_and_new();
    let (held, new) = (
        hold(&sandbox, "game/abilities.csv"),
        files_of(&sandbox.path("new")),
    );
    let staged = sandbox.path("game/.dungeon-save/1");
    std::thread::scope(|scope| {
        let saver =
            scope.spawn(|| sandbox.put(&Location::Folder(sandbox.path("game")), "guest", &new));
        while !staged.exists() && !saver.is_finished() {}
        std::thread::sleep(Duration::from_millis(100));
        drop(held);
    });
    assert_eq!(files_of(&sandbox.path("game")), new);
}

#[cfg(windows)]
#[test]
fn a_save_that_a_held_file_keeps_from_finishing_is_read_whole_and_finished_later() {
    let sandbox = Sandbox::with_game(&two_rooms());
    sandbox.write("game/.dungeon-save/0", "Name\r\nTorch\r\n");
    sandbox.write(
        "game/.dungeon-save/journal.json",
        r#"{"Written": ["abilities.csv"], "Removed": []}"#,
    );
    let held = hold(&sandbox, "game/abilities.csv");
    assert!(
        sandbox
            .dungeon("dump game")
            .succeeded()
            .stdout
            .contains("Torch")
    );
    drop(held);
    sandbox.dungeon("dump game").succeeded();
    assert_eq!(sandbox.read("game/abilities.csv"), "Name\r\nTorch\r\n");
}

#[test]
fn a_read_only_file_stops_a_save_before_it_commits_and_is_named() {
    let sandbox = Sandbox::with_game(&two_rooms());
    let path = sandbox.path("game/abilities.csv");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    let mut command = sandbox.command("copy sample:empty game --force");
    if cfg!(target_os = "linux") && File::options().append(true).open(&path).is_ok() {
        // Root may write anything, until it gives that up.
        let mut plain = std::process::Command::new("setpriv");
        plain
            .args(["--bounding-set", "-dac_override"])
            .arg(command.get_program())
            .args(command.get_args());
        plain.current_dir(sandbox.path(""));
        command = plain;
    }
    Outcome::of(&mut command.into()).refused(1, "abilities.csv: it is read-only");
    assert_eq!(&files_of(&sandbox.path("game")), two_rooms().files());
}

#[test]
fn a_reader_waits_for_the_lock_of_another_machine_and_leaves_its_staged_files() {
    let sandbox = Sandbox::with_game(&two_rooms());
    sandbox.write("game/.dungeon-save/0", "being saved");
    let lock = File::create(sandbox.path("game/.dungeon-lock")).unwrap();
    lock.lock().unwrap();
    let mut reader = sandbox
        .command("check game")
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    // Long enough for a reader that takes no notice to end.
    sandbox.dungeon("check sample:catacombs").succeeded();
    std::thread::sleep(Duration::from_millis(300));
    assert!(reader.try_wait().unwrap().is_none() && sandbox.path("game/.dungeon-save/0").exists());
    drop(lock);
    assert!(reader.wait().unwrap().success());
    let names = fs::read_dir(sandbox.path("game"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    assert_eq!(
        names
            .filter(|name| name.as_encoded_bytes().starts_with(b"."))
            .count(),
        0
    );
}

#[test]
fn explorers_files_are_left_alone() {
    let sandbox = Sandbox::with_game(&two_rooms());
    for path in [
        "game/desktop.ini",
        "game/tiles/Thumbs.db",
        "empty/Desktop.ini",
    ] {
        sandbox.write(path, "Explorer's");
    }
    sandbox.dungeon("copy game empty").succeeded();
    assert!(!sandbox.path("empty/tiles/Thumbs.db").exists());
    // As a version from before they were left alone may hold one.
    sandbox.put(
        &Location::Folder(sandbox.path("game")),
        "guest",
        &game_with("desktop.ini", "old"),
    );
    assert_eq!(&files_of(&sandbox.path("game")), two_rooms().files());
    sandbox
        .dungeon("copy sample:empty game --force")
        .succeeded();
    assert_eq!(
        ["game/desktop.ini", "game/tiles/Thumbs.db"].map(|path| sandbox.read(path)),
        ["Explorer's"; 2]
    );
}

#[test]
fn a_name_that_windows_cannot_hold_travels_and_is_left_out_only_there() {
    let sandbox = Sandbox::default();
    for odd in ["plan 12:30.txt", "why?.txt", "notes/aux.txt"] {
        let game = game_with(odd, "kept");
        // As a server lists a release.
        let listing = serde_json::to_string(&dungeon_slots::Manifest::of(&game)).unwrap();
        assert_eq!(
            serde_json::from_str::<dungeon_slots::Manifest>(&listing).unwrap(),
            dungeon_slots::Manifest::of(&game)
        );
        let warning = crate::problems(&two_rooms_with(&[(odd, "kept")])).concat();
        assert!(
            warning.starts_with(odd) && warning.contains("left out"),
            "{warning}"
        );

        let store = sandbox.store("guest");
        put(&store, "draft", &game);
        let expected = if cfg!(windows) {
            two_rooms().files().clone()
        } else {
            game
        };
        assert_eq!(store.read(&slot("draft")).unwrap(), expected);
        assert!(
            store
                .history(&slot("draft"))
                .unwrap()
                .iter()
                .all(|version| version.user.is_some())
        );
    }
}
