//! Pictures, fonts, the game's own words and the HUD's switches.

use dungeon_content::assets::Asset;
use dungeon_content::merge::{Choices, Merge};
use dungeon_content::pack::Pack;
use dungeon_content::{Format, GamePath, Stored, Subject, Value};
use dungeon_sim::{Game, Mode};
use dungeon_stage::Gpu;
use dungeon_tests::*;
use egui::Key;
use image::{DynamicImage, ImageFormat, Rgb, RgbImage};
use serde_json::json;

const TEAL: [u8; 3] = [0, 128, 128];

fn png(image: impl Into<DynamicImage>) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn teal(width: u32, height: u32) -> Vec<u8> {
    png(RgbImage::from_pixel(width, height, Rgb(TEAL)))
}

/// The picture `view` is its title, its icon and the backdrop of its battles, and the Cook shows it.
fn pictured(picture: Vec<u8>) -> Stored {
    let rat = json!([{"Unique Name": "Rat", "X": 1, "Y": 3, "Hostile": true, "Blocking": true}]);
    let settings = json!({"Format": 2, "Party": ["Hero"], "Title Picture": "pictures/View.png", "Icon": "view"});
    let files = [
        ("game.json", settings.to_string().into()),
        (
            "conditions.json",
            json!({"Look": {"Battle Picture": "view.png"}})
                .to_string()
                .into(),
        ),
        ("pictures/view.png", picture),
    ];
    with_files(
        &cook(json!([{"Picture": "view"}, {"Set": "seen"}]), rat),
        &files,
    )
}

/// The share of a screenshot that is teal, in percent.
fn teal_share(gpu: &mut Gpu, game: &Game) -> usize {
    let picture = dungeon_stage::screenshot(gpu, game).unwrap();
    let pixels = picture.bytes.as_chunks::<4>().0;
    100 * pixels.iter().filter(|pixel| pixel[..3] == TEAL).count() / pixels.len()
}

fn view() -> Subject {
    Subject::File(GamePath::new("pictures/view.png"))
}

#[test]
fn a_picture_fills_the_title_a_scene_and_a_battle() {
    let mut gpu = Gpu::headless().unwrap();
    let deep = DynamicImage::from(RgbImage::from_pixel(16, 9, Rgb(TEAL))).into_rgba16();
    for picture in [teal(320, 180), teal(4096, 2304), png(deep)] {
        let game = pictured(picture);
        assert_eq!(problems(&game), [""; 0]);
        let mut title = Game::new(game.content(), 0).unwrap();
        assert_eq!(teal_share(&mut gpu, &title), 0);
        title.show_title();
        let (scene, battle) = (
            play(&game, "move right").unwrap(),
            play(&game, "move down").unwrap(),
        );
        assert_eq!(
            (scene.mode(), battle.mode()),
            (Mode::Dialogue, Mode::Battle)
        );
        assert_eq!(scene.report()["dialogue"]["picture"], "view");
        for shown in [title, scene, battle] {
            assert!(teal_share(&mut gpu, &shown) > 60, "{:?}", shown.mode());
        }
        assert_eq!(game.content().icon().unwrap().to_rgba()[..3], TEAL);
        play(
            &game,
            "move right; expect not seen; press confirm; expect seen",
        )
        .unwrap();
    }
}

#[test]
fn a_damaged_or_too_large_picture_or_font_is_named_and_play_goes_on_without_it() {
    let (mut gpu, whole) = (Gpu::headless().unwrap(), teal(64, 64));
    let mut flipped = whole.clone();
    flipped[60] ^= 1;
    let hash = play(&pictured(whole.clone()), "move right; press confirm")
        .unwrap()
        .hash();
    for (bytes, words) in [
        (whole[..70].to_vec(), "cut short"),
        (flipped, "damaged"),
        (b"\xFF\xD8\xFF\xE0 a JPEG".to_vec(), "not a PNG"),
        (teal(4097, 1), "4096×4096 pixels at most"),
    ] {
        let game = pictured(bytes);
        let found = problems(&game);
        assert!(
            matches!(&found[..], [only] if only.starts_with("pictures/view.png") && only.contains(words)),
            "{found:?}"
        );
        assert_eq!(teal_share(&mut gpu, &play(&game, "move right").unwrap()), 0);
        assert_eq!(
            play(&game, "move right; press confirm").unwrap().hash(),
            hash
        );
        assert!(
            Pack::of(&game)
                .files
                .keys()
                .all(|path| Asset::at(path).is_none())
        );
    }

    let font = sample_game("catacombs").content().fonts().remove(0).bytes;
    let patched = |table: &[u8], change: &dyn Fn(&mut [u8])| {
        let mut bytes = font.to_vec();
        let record = bytes.windows(4).position(|own| own == table).unwrap();
        let number = |at: usize| u32::from_be_bytes(font[at..at + 4].try_into().unwrap()) as usize;
        change(&mut bytes[number(record + 8)..][..number(record + 12)]);
        bytes
    };
    let mut without_outlines = font.to_vec();
    without_outlines[font.windows(4).position(|own| own == b"glyf").unwrap() + 3] = b'g';
    for (bytes, words) in [
        (patched(b"head", &|head| head.fill(0)), "damaged"),
        (
            patched(b"head", &|head| head[18..20].copy_from_slice(&[0, 1])),
            "damaged",
        ),
        (patched(b"glyf", &|glyphs| glyphs.fill(0)), "damaged"),
        (without_outlines, "no outlines"),
        (font[..font.len() / 2].to_vec(), "cut short"),
        (vec![0; 65 << 20], "64 MiB at most"),
    ] {
        let settings = json!({"Format": 2, "Party": ["Hero"], "Font": "own"}).to_string();
        let game = with_files(
            &two_rooms(),
            &[
                ("game.json", settings.into_bytes()),
                ("fonts/own.ttf", bytes),
            ],
        );
        let found = problems(&game);
        assert!(
            matches!(&found[..], [only] if only.starts_with("fonts/own.ttf") && only.contains(words)),
            "{found:?}"
        );
        assert_eq!(
            teal_share(&mut gpu, &play(&game, "press pause").unwrap()),
            0
        );
    }
}

#[test]
fn a_picture_is_followed_by_a_rename_a_check_and_a_merge() {
    let base = pictured(teal(8, 8));
    assert_eq!(base.content().uses(&view()).len(), 4);
    let renamed = edited(&base, |transaction| {
        transaction.rename(&view(), "vista").map(drop)
    });
    assert_eq!(problems(&renamed), [""; 0]);
    assert_eq!(
        play(&renamed, "move right").unwrap().report()["dialogue"]["picture"],
        "vista"
    );
    let removed = edited(&base, |transaction| transaction.remove(&view()));
    assert_eq!(
        problems(&removed)
            .iter()
            .filter(|own| own.contains("no such picture"))
            .count(),
        4
    );

    let hall = Subject::Map(name("hall"));
    let used = edited(&base, |transaction| {
        transaction.set_property(&hall, "Battle Picture", Some(Value::Text("view".into())))
    });
    let merge = |mine| Merge::of(&base, mine, &used, &Choices::default()).unwrap();
    let followed = merge(&renamed);
    assert!(followed.conflicts.is_empty() && problems(&followed.game).is_empty());
    assert!(
        merge(&removed).conflicts[0]
            .to_string()
            .contains("now used by The map hall")
    );
}

#[test]
fn in_format_1_the_new_names_are_the_designers_own() {
    let files = [
        (
            "game.json",
            json!({"Format": 1, "Party": ["Hero"], "Title": "Old", "Id": 7, "Credits": "Me"}),
        ),
        ("conditions.json", json!({"Words": {"Currency": "Gold"}})),
    ];
    let old = two_rooms_with(&files.map(|(path, json)| (path, json.to_string())));
    assert_eq!(
        problems(&old)
            .iter()
            .filter(|own| own.contains("format 2 would give it a meaning"))
            .count(),
        3
    );
    assert_eq!(old.content().id(), "old");
    let raised = edited(&old, |transaction| {
        transaction.set_property(&Subject::Settings, "Id", Some(Value::Text("Keep".into())))
    });
    assert_eq!(
        (raised.content().format(), raised.content().id().as_str()),
        (Format::Two, "keep")
    );
    assert!(text_of(raised.files(), "game.json").contains("\"Custom Credits\": \"Me\""));
    assert!(text_of(raised.files(), "conditions.json").contains("Custom Words"));
}

#[test]
fn the_games_own_words_and_switches_reach_the_hud() {
    let with = |conditions: serde_json::Value| {
        let game = cook(
            json!([{"Objective": "Find the pot"}, {"Pay": 5}]),
            json!([]),
        );
        let settings = json!({"Format": 2, "Party": ["Hero"]});
        let files = [
            ("conditions.json", conditions.to_string()),
            ("game.json", settings.to_string()),
        ];
        let mut editor = Driver::editing(&with_files(&game, &files));
        editor.key(Key::F5).walk(Key::D, 1);
        editor
    };
    let mut editor = with(json!({"Words": {"Currency": "Gold", "Defense": "Guard"}}));
    assert!(editor.has("0 Gold") && editor.has("That costs 5 Gold, and there is 0 Gold"));
    assert!(editor.key(Key::Tab).has("Guard 0"));

    let parts = [
        ("Overlay", "Overlay"),
        ("Rankings", "Rankings"),
        ("Purse", "0 Ess"),
        ("Hints", "Press party"),
    ];
    let usual = with(json!({}));
    assert!(parts.iter().all(|(_, label)| usual.has(label)));
    for (part, _) in parts {
        let editor = with(json!({"Look": {format!("Show {part}"): false}}));
        for (other, label) in parts {
            assert_eq!(editor.has(label), other != part, "{label} without {part}");
        }
    }
}

#[test]
fn a_colour_or_a_language_that_is_none_is_a_problem_and_the_usual_one_is_used() {
    let files = [
        (
            "game.json",
            json!({"Format": 2, "Party": ["Hero"], "Language": "French"}),
        ),
        ("conditions.json", json!({"Look": {"Text Color": "beige"}})),
    ];
    let game = two_rooms_with(&files.map(|(path, json)| (path, json.to_string())));
    let found = problems(&game).join("\n");
    assert!(
        found.contains("is not a colour") && found.contains("is not the code of a language"),
        "{found}"
    );
    let color = game
        .content()
        .conditions()
        .color(&dungeon_content::conditions::look::TEXT_COLOR);
    assert_eq!(
        (
            color.to_string().as_str(),
            game.content().source_language().as_str()
        ),
        ("#F2ECD8", "en")
    );
}
