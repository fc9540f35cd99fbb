//! The windows open, take keys and close.

use std::process::Command;

use dungeon_tests::*;

use super::{Screen, eventually};

#[test]
fn the_editor_takes_real_keys_and_saves_and_quits() {
    let (sandbox, screen) = (Sandbox::with_game(&two_rooms()), Screen::new());
    let mut editor = screen.open(&sandbox, "dungeon", &["edit", "game"], "game.*Dungeon");
    // The leader starts selected, and Alt with an arrow nudges it.
    eventually("the hero is moved and saved", || {
        screen.xdotool("key alt+Down ctrl+s");
        sandbox.read("game/actor.json") != text_of(two_rooms().files(), "actor.json")
    });
    screen.xdotool("key ctrl+q");
    eventually("the editor quits", || {
        editor.0.try_wait().unwrap().is_some()
    });
    assert!(editor.0.wait().unwrap().success());
}

#[test]
fn the_player_opens_the_official_release() {
    let (sandbox, screen) = (Sandbox::default(), Screen::new());
    let _player = screen.open(&sandbox, "dungeon-player", &[], "Catacombs");
    assert_eq!(
        screen.xdotool("getwindowfocus getwindowname").trim(),
        "Catacombs"
    );
}

#[test]
fn the_player_opens_a_release_by_its_url_also_once_the_server_is_gone() {
    let (sandbox, served) = (Sandbox::default(), Sandbox::served(&[]));
    let url = format!("{}/public/alpha", served.server().url());
    for server in [Some(served), None] {
        let screen = Screen::new();
        let _player = screen.open(&sandbox, "dungeon-player", &[&url], "Catacombs");
        assert!(
            !sandbox.path("home/public").exists(),
            "it played a local release"
        );
        drop(server);
    }
}

#[test]
fn with_no_display_the_message_says_what_is_needed() {
    let sandbox = Sandbox::default();
    let output = Command::new(binary("dungeon"))
        .arg("--home")
        .arg(sandbox.path("home"))
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("A window needs a display"));
}

/// On OpenGL 3.3 with compute shaders, wgpu gives all of a shader's textures one unit, and no tile is drawn. What
/// refuses such a device is wgpu's check of indirect draws, so that check stays on although nothing draws indirectly.
#[test]
fn opengl_3_3_draws_the_right_picture_or_says_what_to_install() {
    let sandbox = Sandbox::default();
    let render = "render sample:catacombs --map Crypt --no-actors -o";
    let mut command = sandbox.command(&format!("{render} old.png"));
    command
        .env("WGPU_BACKEND", "gl")
        .env("MESA_GL_VERSION_OVERRIDE", "3.3")
        .env("MESA_GLSL_VERSION_OVERRIDE", "330");
    let outcome = Outcome::of(&mut command.into());

    let picture = |name| std::fs::read(sandbox.path(name)).ok();
    if outcome.status == 0 {
        sandbox.dungeon(&format!("{render} usual.png")).succeeded();
        assert!(picture("old.png") == picture("usual.png"));
    } else {
        assert!(outcome.stderr.contains("libvulkan1"), "{outcome:#?}");
        assert_eq!(picture("old.png"), None);
    }
}
