//! The real `dungeon` binary.

use dungeon_tests::*;
use serde_json::json;

#[test]
fn the_sample_games_check_clean_and_win_their_playtests() {
    let sandbox = Sandbox::with_game(&two_rooms());
    for game in ["game", "sample:catacombs"] {
        assert_eq!(
            sandbox
                .dungeon(&format!("check {game} --json"))
                .succeeded()
                .json(),
            json!([])
        );
        assert!(
            sandbox
                .dungeon(&format!("test {game}"))
                .succeeded()
                .stdout
                .starts_with("ok      win")
        );
    }
    assert!(
        !sandbox.path("home").exists(),
        "folders and samples need no home"
    );
}

#[test]
fn check_fails_on_errors_only() {
    let sandbox = Sandbox::with_game(&two_rooms_with(&[("tiles/key.csv", "#FFFFFF\nnope,.")]));
    let found = sandbox.dungeon("check game --json").refused(1, "").json();
    assert_eq!(
        json!([found[0]["severity"], found[0]["file"], found[0]["line"]]),
        json!(["error", "tiles/key.csv", 2])
    );
    assert_eq!(
        sandbox
            .dungeon("check sample:empty --json")
            .succeeded()
            .json()[0]["severity"],
        "warning"
    );
}

#[test]
fn check_answers_in_json_for_a_bad_script_and_for_a_newer_format() {
    let sandbox = Sandbox::with_game(&two_rooms_with(&[("playtests/odd.play", "wait 1\nbogus")]));
    let found = sandbox.dungeon("check game --json").succeeded().json();
    assert_eq!(
        json!([found[0]["severity"], found[0]["file"], found[0]["line"]]),
        json!(["warning", "playtests/odd.play", 2])
    );
    sandbox.write("game/game.json", r#"{"Format": 3}"#);
    let found = sandbox.dungeon("check game --json").refused(1, "").json();
    assert_eq!(
        json!([found[0]["severity"], found[0]["file"]]),
        json!(["error", "game.json"])
    );
}

#[test]
fn an_output_holds_what_its_extension_says() {
    let sandbox = Sandbox::with_game(&two_rooms());
    sandbox
        .dungeon("tile game/tiles/key.csv -o key.png")
        .succeeded();
    assert!(
        std::fs::read(sandbox.path("key.png"))
            .unwrap()
            .starts_with(b"\x89PNG")
    );
    sandbox
        .dungeon("render game --map hall -o hall.jpg")
        .refused(1, "should end in .png");
}

#[test]
fn a_name_too_long_for_the_disk_is_refused_by_name() {
    let command = format!("copy sample:empty slot:{}", "𐐀".repeat(64));
    Sandbox::default()
        .dungeon(&command)
        .refused(2, "does not fit in a file name");
}

#[test]
fn dump_gives_effective_values_and_exact_amounts() {
    let dump = Sandbox::with_game(&two_rooms())
        .dungeon("dump game")
        .succeeded()
        .json();
    let (chest, potion) = (&dump["actors"][3], &dump["abilities"][1]);
    assert_eq!(
        json!([
            chest["Trade"],
            chest["Inventory"][0]["Amount"],
            dump["tiles"]["wall"]["Blocking"]
        ]),
        json!([true, 1.1, true])
    );
    assert_eq!(
        json!([potion["Depletion"], potion["Frames"]]),
        json!([0.25, ["potion_1.csv", "potion_2.csv"]])
    );
    assert_eq!(
        json!([
            dump["maps"]["hall"]["Width"],
            dump["conditions"]["Movement"]["Buffer Ticks"]
        ]),
        json!([9, 6])
    );
}

#[test]
fn run_prints_the_state_and_only_run_writes_files() {
    let script = "move down 2\ndump half way.json\nexpect y == 1\n";
    let sandbox = Sandbox::with_game(&two_rooms_with(&[("playtests/lose.play", script)]));
    sandbox.dungeon("test game").refused(
        1,
        "playtests/lose.play: line 3: expected y == 1, but y is 3",
    );
    assert!(!sandbox.path("half way.json").exists());
    sandbox
        .dungeon("run game --script game/playtests/lose.play")
        .refused(1, "line 3");
    assert!(sandbox.read("half way.json").contains("Iron Key"));

    let run = |seed: u8| {
        sandbox
            .dungeon(&format!(
                "run game --script game/playtests/win.play --seed {seed}"
            ))
            .succeeded()
            .json()
    };
    let state = run(1);
    assert_eq!(
        json!([
            state["mode"],
            state["map"],
            state["x"],
            state["y"],
            state["won"],
            state["actors"]["Iron Door"]["Open"]
        ]),
        json!(["won", "hall", 7, 2, true, true])
    );
    assert!(state["hash"] == run(1)["hash"] && state["hash"] != run(2)["hash"]);
}

#[test]
fn copy_keeps_every_byte_and_replaces_only_a_game_and_only_when_forced() {
    let game = two_rooms_with(&[
        ("game.json", "{\"format\": 1} // mine"),
        ("notes.txt", "kept"),
    ]);
    let sandbox = Sandbox::with_game(&game);
    sandbox.dungeon("copy game slot:one").succeeded();
    sandbox.dungeon("copy slot:ONE backup/one").succeeded();
    assert_eq!(&files_of(&sandbox.path("backup/one")), game.files());
    assert_eq!(sandbox.dungeon("slots list").succeeded().stdout, "one\n");
    assert_eq!(
        sandbox.dungeon("slots list --json").json()[0]["name"],
        "one"
    );

    sandbox
        .dungeon("copy game tidy --rewrite")
        .refused(0, "leaves its comments out");
    assert_eq!(
        sandbox.read("tidy/game.json"),
        "{\r\n\t\"Format\": 1\r\n}\r\n"
    );
    assert!(
        sandbox
            .read("tidy/abilities.csv")
            .starts_with("\u{feff}Name,")
    );

    sandbox.write("game/.git/HEAD", "spared");
    sandbox
        .dungeon("copy sample:empty game")
        .refused(1, "--force");
    sandbox
        .dungeon("copy sample:empty game --force")
        .succeeded();
    assert_eq!(std::fs::read_dir(sandbox.path("game")).unwrap().count(), 2);
    assert_eq!(sandbox.read("game/.git/HEAD"), "spared");

    sandbox.write("photos/cat.png", "");
    sandbox
        .dungeon("copy sample:empty photos --force")
        .refused(1, "holds other files");
    sandbox
        .dungeon("--user joy copy game public:alpha --force")
        .refused(1, "read-only");
}

#[test]
fn a_newer_format_is_refused_untouched() {
    let sandbox = Sandbox::default();
    for settings in ["{\"Format\": 3}", "{\"Format\": 3, ~ a newer syntax"] {
        sandbox.write("game/game.json", settings);
        for command in [
            "check game",
            "edit game",
            "copy game other",
            "copy sample:catacombs game --force",
        ] {
            sandbox.dungeon(command).refused(1, "Format 3");
        }
        assert_eq!(
            (
                sandbox.read("game/game.json").as_str(),
                std::fs::read_dir(sandbox.path("game")).unwrap().count()
            ),
            (settings, 1)
        );
    }
}

#[test]
fn publish_needs_a_publisher_and_stops_at_problems_unless_they_are_allowed() {
    let broken = two_rooms_with(&[("playtests/lose.play", "expect won")]);
    let sandbox = Sandbox::with_game(&broken);
    for user in ["guest", "joy"] {
        sandbox
            .dungeon(&format!("copy game slot:one --user {user}"))
            .succeeded();
    }
    sandbox
        .dungeon("publish one --allow-problems")
        .refused(1, "guest may not publish");
    sandbox
        .dungeon("publish one --user joy")
        .refused(1, "playtests/lose.play:1: playtest fails");
    sandbox
        .dungeon("publish one --user joy --release official --allow-problems")
        .succeeded();
    assert_eq!(
        sandbox.open("guest", "public:official").files(),
        broken.files()
    );
}

#[test]
fn tile_flips_then_rolls() {
    let sandbox = Sandbox::default();
    sandbox.write("a.csv", "#000001,#000002,#000003\n#000004,.,#00000680\n");
    assert_eq!(
        sandbox
            .dungeon("tile a.csv --flip-h --roll-x 1")
            .succeeded()
            .stdout,
        "#000001,#000003,#000002\n#000004,#00000680,.\n"
    );
    sandbox
        .dungeon("tile a.csv --flip-v --roll-y -3 --roll-x -1 -o a.csv")
        .succeeded();
    assert_eq!(
        sandbox.read("a.csv"),
        "#000002,#000003,#000001\n.,#00000680,#000004\n"
    );
}

#[test]
fn wrong_usage_is_2_and_a_refusal_is_1() {
    let sandbox = Sandbox::default();
    for command in [
        "frobnicate",
        "check",
        "check slot:../up",
        "check public:beta",
        "--user a/b slots list",
        "render sample:empty --map a -o a.png --scale 0",
    ] {
        sandbox.dungeon(command).refused(2, "error");
    }
    for (command, words) in [
        ("check nowhere", "could not open nowhere"),
        ("check .", "no game.json"),
        ("check slot:none", "no slot named"),
        ("tile none.csv", "none.csv"),
    ] {
        sandbox.dungeon(command).refused(1, words);
    }
}
