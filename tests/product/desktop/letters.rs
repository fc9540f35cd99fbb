//! The system's fonts, a game's own, and a real input method.

use serde_json::json;

use super::*;

/// The picture of a game whose first line of dialogue is `text`. Also gives the warnings.
fn screenshot(text: &str, more: &[(&str, Vec<u8>)], has_system_fonts: bool) -> (Vec<u8>, String) {
    let rules = json!([{"When": "start", "Do": [{"Say": text}]}]);
    let sandbox = Sandbox::with_game(&cast(
        json!([{"Unique Name": "Hero", "X": 1, "Y": 1, "Rules": rules}]),
        "Name\n",
        more,
    ));
    sandbox.write("talk.play", "screenshot shot.png");
    sandbox.write("no-fonts.conf", "<fontconfig></fontconfig>");
    let mut command = sandbox.command("run game --script talk.play");
    if !has_system_fonts {
        command.env("FONTCONFIG_FILE", sandbox.path("no-fonts.conf"));
    }
    let warnings = Outcome::of(&mut command.into()).succeeded().stderr;
    (std::fs::read(sandbox.path("shot.png")).unwrap(), warnings)
}

/// All boxes look alike, so two letters differ only if they are drawn.
#[test]
fn each_script_is_drawn_with_the_systems_fonts() {
    for pair in [
        ["あ", "の"],
        ["国", "水"],
        ["한", "글"],
        ["ก", "ข"],
        ["क", "ख"],
        ["ب", "م"],
        ["א", "ש"],
        ["。", "「"],
    ] {
        let [first, second] = pair.map(|letter| screenshot(letter, &[], true).0);
        assert!(first != second, "{pair:?}");
    }
}

#[test]
fn a_font_of_the_game_draws_on_a_machine_with_none_and_ends_the_warning() {
    let found = Command::new("fc-match")
        .args(["-f", "%{file}", "Noto Sans Thai"])
        .output()
        .unwrap();
    let font = [(
        "fonts/Thai.ttf",
        std::fs::read(String::from_utf8(found.stdout).unwrap()).unwrap(),
    )];
    let [first, second] = ["ก", "ข"].map(|letter| screenshot(letter, &[], false));
    assert!(first.0 == second.0 && first.1.contains("no font of the game"));
    let [first, second] = ["ก", "ข"].map(|letter| screenshot(letter, &font, false));
    assert!(first.0 != second.0 && !first.1.contains("warning"));
}

#[test]
fn an_input_method_types_into_a_field() {
    let (sandbox, mut screen) = (Sandbox::with_game(&two_rooms()), Screen::new());
    // It needs a locale of its language's name, whatever is in that.
    let mut localedef = Command::new("localedef");
    localedef
        .args(["-i", "C", "-f", "UTF-8"])
        .arg(sandbox.path("ko_KR.UTF-8"));
    assert!(localedef.status().unwrap().success());
    screen.variables = vec![
        ("HOME", sandbox.path("")),
        ("LOCPATH", sandbox.path("")),
        ("LC_ALL", "ko_KR.UTF-8".into()),
        ("XMODIFIERS", "@im=uim".into()),
    ];
    let mut uim = screen.command("uim-xim");
    let mut uim = Process(
        uim.arg("--engine=byeoru")
            .stdout(Stdio::null())
            .spawn()
            .unwrap(),
    );
    eventually("the input method is there", || {
        let servers = screen
            .command("xprop")
            .args(["-root", "XIM_SERVERS"])
            .output()
            .unwrap();
        String::from_utf8_lossy(&servers.stdout).contains("@server=uim")
    });
    let _editor = screen.open(&sandbox, "dungeon", &["edit", "game"], "game.*Dungeon");
    eventually("the hero is renamed in Korean", || {
        assert_eq!(uim.0.try_wait().unwrap(), None);
        // Shift+Space turns the input method on and off. These keys then spell two syllables.
        screen.keys("F2 shift+space g k s r m f shift+space Return ctrl+s");
        let is_renamed = sandbox.read("game/actor.json").contains("\"한글\"");
        if !is_renamed {
            // A busy window can miss one Shift+Space, which would leave every later try the wrong way round.
            screen.keys("F2 shift+space Return");
        }
        is_renamed
    });
}
