//! What `dungeon export --web` and `--desktop` write.

use std::io::Write;

use dungeon_content::pack::Pack;
use dungeon_tests::*;

use super::{names_in, ready, titled};

fn pack_in(sandbox: &Sandbox, folder: &str) -> Pack {
    let page = sandbox.read(&format!("{folder}/index.html"));
    let name = page
        .split('"')
        .find(|word| word.ends_with(".pack"))
        .unwrap();
    Pack::read(std::fs::File::open(sandbox.path(folder).join(name)).unwrap()).unwrap()
}

#[test]
fn an_export_has_what_play_needs_and_the_notices_and_nothing_private() {
    let sandbox = ready(&two_rooms());
    sandbox.dungeon("copy sample:catacombs full").succeeded();
    for private in [
        "notes.txt",
        "actor.json.c2-migration.bak",
        "presets/rich.play",
        "maps/Crypt/old.csv",
        "sounds/broken.ogg",
    ] {
        sandbox.write(&format!("full/{private}"), "");
    }
    sandbox.write("full/input.json", "{}");
    sandbox.dungeon("export full --web -o site").succeeded();
    let permissions = |path: &str| std::fs::metadata(sandbox.path(path)).unwrap().permissions();
    assert_eq!(
        permissions("site/index.html"),
        permissions("full/notes.txt")
    );
    let mut expected = sandbox.open("guest", "sample:catacombs").files().clone();
    let for_editing = ["playtests/", "palettes/", "stamps/", "patterns.json"];
    expected.retain(|path, _| {
        !for_editing
            .iter()
            .any(|start| path.as_str().starts_with(start))
    });
    expected.insert(
        dungeon_content::GamePath::new("input.json"),
        b"{}".as_slice().into(),
    );
    let mut pack = pack_in(&sandbox, "site");
    assert!(
        pack.addresses
            .keys()
            .any(|path| path.as_str() == "sounds/title.ogg")
    );
    for (path, address) in &pack.addresses {
        pack.files.insert(
            path.clone(),
            std::fs::read(sandbox.path("site").join(address))
                .unwrap()
                .into(),
        );
    }
    assert_eq!(
        Vec::from_iter(pack.files.keys()),
        Vec::from_iter(expected.keys())
    );
    assert!(pack.files == expected);

    let notices = sandbox.read("site/third-party-notices.txt");
    for words in [
        "\nwgpu ",
        "\nsymphonia ",
        "SIL OPEN FONT LICENSE",
        "Mozilla Public License",
    ] {
        assert!(notices.contains(words), "{words}");
    }
    for words in ["\ndungeon", "sqlite", "\ntiled ", "\naxum "] {
        assert!(!notices.contains(words), "{words}");
    }
}

#[test]
fn the_player_is_at_most_two_and_a_half_megabytes_in_gzip() {
    let sandbox = ready(&two_rooms());
    sandbox.dungeon("export game --web -o site").succeeded();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    for name in names_in(&sandbox, "site")
        .iter()
        .filter(|name| name.starts_with("player-") || name.ends_with(".html"))
    {
        gzip.write_all(&std::fs::read(sandbox.path("site").join(name)).unwrap())
            .unwrap();
    }
    let bytes = gzip.finish().unwrap().len();
    assert!((1_000_000..=2_500_000).contains(&bytes), "{bytes}");
}

#[test]
fn a_folder_keeps_the_export_before_and_anything_that_is_not_an_exports() {
    let sandbox = ready(&two_rooms());
    sandbox.write("site/game-notes.txt", "mine");
    let packs = ["First", "Second", "Third"].map(|title| {
        sandbox.write(
            "game/game.json",
            text_of(titled(title).files(), "game.json"),
        );
        sandbox.dungeon("export game --web -o site").succeeded();
        sandbox
            .read("site/index.html")
            .split('"')
            .find(|word| word.ends_with(".pack"))
            .unwrap()
            .to_owned()
    });
    assert_eq!(
        packs.map(|pack| sandbox.path("site").join(pack).exists()),
        [false, true, true]
    );
    assert_eq!(sandbox.read("site/game-notes.txt"), "mine");

    sandbox.write("blog/index.html", "mine");
    sandbox
        .dungeon("export game --web -o blog")
        .refused(1, "is not from an earlier export");
    assert_eq!(names_in(&sandbox, "blog"), ["index.html"]);
}

#[test]
fn what_stops_a_publish_stops_an_export() {
    let sandbox = ready(&two_rooms_with(&[("playtests/lost.play", "expect won")]));
    sandbox
        .dungeon("export game --web -o site")
        .refused(1, "playtests/lost.play:1: playtest fails")
        .refused(1, "--allow-problems");
    assert!(!sandbox.path("site").exists());
    sandbox
        .dungeon("export game --web -o site --allow-problems")
        .succeeded();
    sandbox
        .dungeon("export sample:empty --web -o empty --allow-problems")
        .refused(1, "Party is empty");
}

#[test]
fn a_missing_player_is_answered_with_the_one_command() {
    let sandbox = Sandbox::with_game(&two_rooms());
    for (flags, command) in [
        ("--web", "“./dev players web”"),
        ("--desktop windows", "“./dev players windows”"),
    ] {
        let mut export = sandbox.command(&format!("export game {flags} -o out"));
        export.env("DUNGEON_PLAYERS", sandbox.path("none"));
        Outcome::of(&mut export.into()).refused(1, command);
    }
}

#[test]
fn a_bundle_for_macos_has_the_games_name_icon_and_pack() {
    let sandbox = Sandbox::with_game(&titled("Salt & Stone: 2/3"));
    for file in ["player", "notices.txt"] {
        sandbox.write(
            &format!("home/prebuilt/{}/macos/{file}", env!("CARGO_PKG_VERSION")),
            file,
        );
    }
    let outcome = sandbox
        .dungeon("export game --desktop macos -o out")
        .succeeded();
    assert!(outcome.stderr.contains("never been tried"));
    let name = dungeon_content::Name::nearest("Salt & Stone: 2/3");
    assert_eq!(
        names_in(&sandbox, "out"),
        [format!("{name}.app"), "third-party-notices.txt".to_owned()]
    );
    let inside = |path: &str| {
        std::fs::read(sandbox.path(&format!("out/{name}.app/Contents/{path}"))).unwrap()
    };
    assert!(
        String::from_utf8(inside("Info.plist"))
            .unwrap()
            .contains("<string>Salt &amp; Stone")
    );
    assert_eq!(inside(&format!("MacOS/{name}")), b"player");
    assert_eq!(
        image::load_from_memory(&inside("Resources/icon.icns")[16..])
            .unwrap()
            .width(),
        512
    );
    assert!(Pack::read(inside("Resources/game.pack").as_slice()).is_ok());
}

#[test]
fn a_damaged_pack_is_refused() {
    let whole = Pack::of(&two_rooms()).to_bytes().unwrap();
    assert_eq!(
        Pack::read(whole.as_slice()).unwrap(),
        Pack::of(&two_rooms())
    );
    for place in (10..whole.len() - 1).step_by(7) {
        let mut damaged = whole.clone();
        damaged[place] ^= 1;
        for bytes in [&damaged[..], &whole[..place]] {
            assert!(
                Pack::read(bytes)
                    .ok()
                    .is_none_or(|pack| pack == Pack::of(&two_rooms())),
                "{place}"
            );
        }
    }
}
