//! A driver and a disk that fail.

use super::*;

/// A screen whose only Vulkan driver fails when the file `fail` or `lose` appears in the sandbox.
fn faulty_screen(sandbox: &Sandbox) -> Screen {
    let driver = serde_json::json!({"library_path": faulty_library(sandbox, "vulkan"), "api_version": "1.3.0"});
    sandbox.write(
        "driver.json",
        serde_json::json!({"file_format_version": "1.0.0", "ICD": driver}).to_string(),
    );
    let mut screen = Screen::new();
    screen.variables = vec![
        ("VK_ICD_FILENAMES", sandbox.path("driver.json")),
        ("FAIL_TO_OPEN", sandbox.path("fail")),
        ("LOSE_DEVICE", sandbox.path("lose")),
    ];
    screen
}

#[test]
fn if_an_adapter_fails_to_open_the_next_is_used() {
    let sandbox = Sandbox::default();
    let screen = faulty_screen(&sandbox);
    sandbox.write("fail", "");
    let mut render = screen.command(binary("dungeon"));
    render
        .args(["render", "sample:catacombs", "--map", "Crypt", "-o"])
        .arg(sandbox.path("crypt.png"));
    Outcome::of(&mut render.into()).succeeded();
    assert!(!sandbox.path("fail").exists() && sandbox.path("crypt.png").exists());

    sandbox.write("fail", "");
    let _player = screen.open(&sandbox, "dungeon-player", &[], "Catacombs");
    assert!(!sandbox.path("fail").exists());
}

#[test]
fn after_a_lost_device_the_editor_starts_again_and_offers_the_edits() {
    let sandbox = Sandbox::with_game(&two_rooms());
    let screen = faulty_screen(&sandbox);
    let mut editor = screen.open(&sandbox, "dungeon", &["edit", "game"], "game.*Dungeon");
    let saved_title = screen.title();
    eventually("the hero is moved", || {
        screen.keys("alt+Down");
        screen.title() != saved_title
    });
    sandbox.write("lose", "");
    screen.keys("ctrl+g");
    eventually("the editor starts again", || {
        let variables = std::fs::read(format!("/proc/{}/environ", editor.0.id())).unwrap();
        String::from_utf8_lossy(&variables).contains("the graphics device stopped working")
    });
    eventually("the edits are recovered and saved", || {
        screen.xdotool("search --onlyvisible --name game.*Dungeon windowfocus");
        screen.keys("Return ctrl+s");
        sandbox.read("game/actor.json") != text_of(two_rooms().files(), "actor.json")
    });
    eventually("the editor quits", || {
        screen.keys("ctrl+q");
        editor.0.try_wait().unwrap().is_some()
    });
    assert!(editor.0.wait().unwrap().success() && !sandbox.path("lose").exists());
}

#[test]
fn a_disk_that_cannot_sync_still_saves() {
    let sandbox = Sandbox::with_game(&two_rooms());
    sandbox.write("hall.tmx", "old");
    let library = faulty_library(&sandbox, "sync");
    for arguments in ["copy game copied", "export game --map hall -o hall.tmx"] {
        let mut command = sandbox.command(arguments);
        command.env("LD_PRELOAD", &library);
        Outcome::of(&mut command.into()).succeeded();
    }
    assert_eq!(&files_of(&sandbox.path("copied")), two_rooms().files());
    assert!(sandbox.read("hall.tmx").contains("<map"));
}
