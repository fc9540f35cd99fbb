//! Reading and writing a game folder.

use dungeon_content::*;
use dungeon_test_games::*;
use serde_json::json;

/// The game after one edit and a save.
fn edited(
    game: &Stored,
    change: impl FnOnce(&mut Transaction<'_>) -> Result<(), EditError>,
) -> Stored {
    let mut document = Document::new(game.content().clone());
    document.edit("", change).unwrap();
    game.write(document.content())
}

fn set_hero_hp(transaction: &mut Transaction<'_>) -> Result<(), EditError> {
    let hero = Subject::Actor(transaction.content().leader().unwrap());
    transaction.set_property(&hero, "HP", Some(Value::Amount(Amount::whole(7))))
}

fn describe_first_ability(
    text: &'static str,
) -> impl FnOnce(&mut Transaction<'_>) -> Result<(), EditError> {
    move |transaction| {
        transaction.change_abilities(|table| {
            Ok(std::sync::Arc::make_mut(&mut table.rows[0]).set_cell(Column::Description, text)?)
        })
    }
}

fn as_saved() -> Vec<(&'static str, Vec<u8>)> {
    let stand_ins = [
        ("abilities.csv", "abilities.semicolons-cp1252.csv"),
        ("abilities.csv", "abilities.tabs-utf16.csv"),
        ("abilities.csv", "abilities.title-and-blank-rows.csv"),
        ("actor.json", "actor.typed-by-hand.json"),
        ("tiles/wall.csv", "wall.loose-colours.csv"),
    ];
    stand_ins
        .map(|(path, file)| (path, std::fs::read(fixture("as-saved").join(file)).unwrap()))
        .into()
}

#[test]
fn files_as_people_save_them_read_the_same_and_are_not_touched_by_a_save() {
    for change in as_saved() {
        let game = two_rooms_with(std::slice::from_ref(&change));
        assert_eq!(game.content(), two_rooms().content(), "{}", change.0);
        let is_unicode = !problems(&game)
            .iter()
            .any(|problem| problem.contains("read as Windows-1252"));
        assert_eq!(is_unicode, change.1 != as_saved()[0].1, "{}", change.0);
        assert_eq!(problems(&game).len(), usize::from(!is_unicode));
        assert_eq!(game.write(game.content()).files(), game.files());
    }
}

#[test]
fn a_table_that_gains_its_first_letter_beyond_ascii_gains_a_byte_order_mark() {
    for (old, text, has_mark) in [
        ("Key,plain", "plain too", false),
        ("Key,plain", "clé", true),
        ("Key,é", "clé", false),
    ] {
        let game = two_rooms_with(&[("abilities.csv", format!("Name,Description\n{old}\n"))]);
        let mut document = Document::new(game.content().clone());
        document.edit("", describe_first_ability(text)).unwrap();
        let saved = text_of(game.write(document.content()).files(), "abilities.csv");
        assert_eq!(saved.starts_with('\u{feff}'), has_mark, "{saved}");
        assert!(
            document
                .content()
                .abilities()
                .to_clipboard(&[0])
                .starts_with("Name")
        );
    }
}

#[test]
fn the_samples_are_clean_and_survive_being_rewritten() {
    for sample in sample_names() {
        let game = sample_game(&sample);
        assert!(
            !game.problems(game.content()).iter().any(Problem::is_error),
            "{sample}: {:?}",
            problems(&game)
        );
        assert_eq!(
            Stored::read(game.rewritten()).unwrap().content(),
            game.content(),
            "{sample}"
        );
    }
}

#[test]
fn a_save_writes_only_the_files_that_changed() {
    let game = two_rooms();
    let saved = edited(&game, |transaction| {
        transaction.paint(
            "hall",
            0,
            Some((
                "wall",
                Flips {
                    diagonal: true,
                    horizontal: false,
                    vertical: true,
                },
            )),
            [at(2, 1)],
        )
    });
    let changes = Changes::between(game.files(), saved.files());
    assert_eq!(
        changes
            .written
            .iter()
            .map(|(path, _)| path.as_str())
            .collect::<Vec<_>>(),
        ["maps/hall/ground.csv"]
    );
    assert!(text_of(saved.files(), "maps/hall/ground.csv").contains("\r\n2,1,2dv,1,2,1,1,1,2\r\n"));
}

#[test]
fn an_edited_file_keeps_its_separator_line_ends_and_encoding() {
    let semicolons = edited(
        &two_rooms_with(&as_saved()[..1]),
        describe_first_ability("Été"),
    );
    let bytes = semicolons.files()[&GamePath::new("abilities.csv")]
        .bytes()
        .unwrap();
    assert!(
        bytes.windows(6).any(|window| window == b";\xC9t\xE9;;")
            && text_of(semicolons.files(), "abilities.csv").contains(";12;0,25;5;")
    );

    let beyond = edited(
        &two_rooms_with(&as_saved()[..1]),
        describe_first_ability("剣"),
    );
    assert!(text_of(beyond.files(), "abilities.csv").starts_with("\u{feff}Name;Kind"));
    let wide = edited(
        &two_rooms_with(&as_saved()[1..2]),
        describe_first_ability("剣"),
    );
    assert!(
        wide.files()[&GamePath::new("abilities.csv")]
            .bytes()
            .unwrap()
            .starts_with(b"\xFF\xFEN\0a\0m\0e\0\t\0")
    );

    let unix = text_of(two_rooms().files(), "actor.json").replace("\r\n", "\n");
    let saved = edited(&two_rooms_with(&[("actor.json", &unix)]), set_hero_hp);
    assert_eq!(
        text_of(saved.files(), "actor.json"),
        unix.replace("\"HP\": 10", "\"HP\": 7")
    );
}

#[test]
fn unknown_keys_columns_and_files_survive_an_edit() {
    let game = two_rooms_with(&[
        (
            "actor.json",
            r#"[{"Unique Name": "Hero", "Mood": {"big": 123456789012345678901234567890}, "Inventory": [{"Name": "Slash", "Amount": 1, "Note": "old"}]}]"#,
        ),
        ("abilities.csv", "Rarity,name\r\nrare,Slash\r\n"),
        (
            "maps/hall/map.json",
            r#"{"Width": 9, "Height": 5, "Weather": "wet", "Legend": ["floor", "wall"], "Layers": [{"Name": "ground", "Tint": 3}]}"#,
        ),
        ("notes/plan.txt", "keep me"),
    ]);
    let saved = edited(&game, |transaction| {
        set_hero_hp(transaction)?;
        describe_first_ability("cut")(transaction)?;
        transaction.paint("hall", 0, Some(("door", Flips::default())), [at(0, 0)])
    });
    for (path, words) in [
        ("actor.json", "123456789012345678901234567890"),
        ("actor.json", "\"Note\": \"old\""),
        (
            "abilities.csv",
            "Frame 4,Rarity\r\nSlash,,cut,,,,,,,,,,,,rare\r\n",
        ),
        ("maps/hall/map.json", "\"Weather\": \"wet\""),
        ("maps/hall/map.json", "\"Tint\": 3"),
        ("notes/plan.txt", "keep me"),
    ] {
        assert!(
            text_of(saved.files(), path).contains(words),
            "{path} lost {words}"
        );
    }
}

#[test]
fn a_save_that_would_drop_comments_or_a_title_says_so_first() {
    let game = two_rooms_with(&as_saved()[2..4]);
    assert_eq!(game.losses(game.content()), []);
    assert_eq!(
        game.losses(edited(&game, set_hero_hp).content()),
        [(GamePath::new("actor.json"), "comments")]
    );
    assert_eq!(
        game.losses(edited(&game, describe_first_ability("x")).content()),
        [(GamePath::new("abilities.csv"), "title row")]
    );
}

#[test]
fn text_that_a_spreadsheet_would_run_is_written_as_text() {
    for text in [
        "=1+1",
        "+x",
        "-x",
        "@x",
        "'x",
        "a\\f\"b,c",
        "two\nlines",
        "0f",
    ] {
        let saved = edited(&two_rooms(), describe_first_ability(text));
        assert_eq!(
            Stored::read(saved.files().clone())
                .unwrap()
                .content()
                .abilities()
                .rows[0]
                .cell(Column::Description),
            text
        );
    }
    assert!(
        text_of(
            edited(&two_rooms(), describe_first_ability("=1+1")).files(),
            "abilities.csv"
        )
        .contains("Slash,ability,'=1+1,")
    );
}

#[test]
fn both_sprite_forms_give_frames_and_are_written_in_step() {
    let table = "Name,Battle Stats,Frame 1,Frame 2,Frame 3,Frame 4\n\
        Token,\"heal:2 sprite:a.csv,b\"\nColumns,sprite:old.csv,a,b.csv\nLong,\"sprite:a,b,c,d,e\",a,b,c,d\nPlain,odd,a\n";
    let saved = edited(
        &two_rooms_with(&[("abilities.csv", table)]),
        describe_first_ability("x"),
    );
    let frames: Vec<_> = saved
        .content()
        .abilities()
        .rows
        .iter()
        .map(|ability| ability.frames().frames().concat())
        .collect();
    assert_eq!(frames, ["ab", "ab", "abcde", "a"]);
    let written = text_of(saved.files(), "abilities.csv");
    for ending in [
        "\"heal:2 sprite:a.csv,b.csv\",a.csv,b.csv,,\n",
        ",\"sprite:a.csv,b.csv\",a.csv,b.csv,,\n",
        "d.csv,e.csv\",a.csv,b.csv,c.csv,d.csv\n",
        ",odd,a.csv,,,\n",
    ] {
        assert!(written.contains(ending), "{ending} is not in {written}");
    }
    let by_position = two_rooms_with(&[("abilities.csv", "Potion,item,,12,0.25,,,,,,potion_1")]);
    assert_eq!(
        dump(by_position.content())["abilities"][0]["Frames"],
        json!(["potion_1.csv"])
    );
}

#[test]
fn a_bad_file_is_named_with_its_line_and_cause_and_survives_a_save() {
    let crowd = format!("[{}{{}}]", "{},".repeat(100_001));
    let deep = "[".repeat(70) + &"]".repeat(70);
    let wide = ".,".repeat(300) + "#FFFFFF";
    for (path, text, expected) in [
        (
            "actor.json",
            "[\n{\"Unique Name\": \"Hero\"},\n{\"X\": }\n]",
            "actor.json:3: error: not valid JSON at column 7",
        ),
        (
            "actor.json",
            "[\n{\"X\": 1,\n\"x\": 2}]",
            "actor.json:3: error: \"x\" is set twice",
        ),
        (
            "actor.json",
            &crowd,
            "actor.json:1: error: a file has 100000 actors",
        ),
        (
            "abilities.csv",
            "Name,Battle Stats,Frame 1\nPotion,sprite:a,b,",
            "abilities.csv:2: error: this row has 4 cells and the header 3",
        ),
        ("actor.json", "", "actor.json:1: error: the file is empty"),
        (
            "actor.json",
            &deep,
            "actor.json:1: error: this is nested more than 64 deep",
        ),
        (
            "conditions.json",
            "{\n\"Types\": []}",
            "conditions.json:2: error: Types must be in { }",
        ),
        (
            "tiles.json",
            "\0\0\0",
            "tiles.json:1: error: this is binary data",
        ),
        (
            "tiles/key.csv",
            ".,.\r\n\r\n.,#12345G\r\n",
            "tiles/key.csv:3: error: column 2: \"#12345G\" is not a colour",
        ),
        (
            "tiles/key.csv",
            &wide,
            "tiles/key.csv:1: error: an image has 256×256 pixels at most",
        ),
        (
            "tiles/a.b.csv",
            "#FFFFFF",
            "tiles/a.b.csv:1: error: rename this file",
        ),
        (
            "abilities.csv",
            "Name,Description\nSlash,\"cut off\nPotion",
            "abilities.csv:2: error: a double quote is opened here and never closed",
        ),
        (
            "abilities.csv",
            "Name,Value\nGem,\"1,250\"",
            "abilities.csv:2: error: Value: 1,250 could be 1250 or a fraction",
        ),
        (
            "maps/hall/ground.csv",
            "1,1\n1,3\n",
            "maps/hall/ground.csv:2: error: column 2: 3 is past the end of the Legend",
        ),
        (
            "maps/hall/map.json",
            "{\n\"Width\": 9,\n\"Height\": 4097}",
            "maps/hall/map.json:3: error: Height must be from 1 to 4096",
        ),
    ] {
        let game = two_rooms_with(&[(path, text)]);
        let found = problems(&game);
        assert!(
            found.iter().any(|problem| problem.starts_with(expected)),
            "{expected} is not among {found:#?}"
        );
        let saved = edited(&game, |transaction| {
            transaction.change_image("floor", |image| image.set(at(0, 0), Color::TRANSPARENT))
        });
        assert_eq!(text_of(saved.files(), path), text);
        assert_eq!(text_of(&saved.rewritten(), path), text);
        assert_eq!(saved.files().len(), game.files().len());
    }
}

#[test]
fn an_edit_that_would_land_in_a_bad_file_waits_until_that_is_set_aside() {
    let game = two_rooms_with(&[("maps/hall/ground.csv", "1,?")]);
    let path = GamePath::new("maps/hall/ground.csv");
    let paint = |transaction: &mut Transaction<'_>| {
        transaction.paint("hall", 0, Some(("wall", Flips::default())), [at(0, 0)])
    };
    let mut document = Document::new(game.content().clone());
    assert_eq!(
        document.edit("", paint),
        Err(EditError::Unreadable(path.clone()))
    );
    assert!(!document.is_unsaved());

    document
        .edit("", |transaction| transaction.set_aside(&path))
        .unwrap();
    document.edit("", paint).unwrap();
    let saved = Stored::read(game.write(document.content()).files().clone()).unwrap();
    assert_eq!(
        text_of(saved.files(), "set-aside/maps/hall/ground.csv"),
        "1,?"
    );
    assert_eq!(
        (
            cell(saved.content(), "hall", "ground", 0, 0).as_str(),
            problems(&saved).len()
        ),
        ("wall", 0)
    );
}

#[test]
fn a_value_that_does_not_suit_is_reported_on_its_line_and_kept() {
    let actors = "[{\n\"Unique Name\": \"Hero\", \"Map\": \"HALL\",\n\"X\": \"1\", \"y\": 1.0, \"hidden\": \"yes\",\n\"Speed\": \"fast\",\n\"Ess\": 0.12345678,\n\"Sprite\": \"sprite:hero.csv,nobody\"\n}]";
    let game = two_rooms_with(&[("actor.json", actors), ("tiles.json", "{}")]);
    assert_eq!(
        problems(&game),
        [
            "actor.json:4: error: Hero: Speed: \"fast\" is not a number; write it like 12 or 0.25",
            "actor.json:6: error: Hero: Sprite names \"nobody\", and there is no such image",
            "actor.json:5: warning: Ess: 0.12345678 has more than six places, and is read as 0.123457",
        ]
    );
    let hero = dumped_actor(game.content(), "Hero");
    assert_eq!(
        json!([hero["X"], hero["Y"], hero["Hidden"], hero["Speed"]]),
        json!([1, 1, true, 1])
    );
    assert!(
        text_of(edited(&game, set_hero_hp).files(), "actor.json").contains("\"Speed\": \"fast\"")
    );
}

#[test]
fn two_spellings_of_one_file_are_both_kept_and_neither_is_guessed_at() {
    let game = two_rooms_with(&[("tiles/Key.csv", "#FFFFFF")]);
    assert!(problems(&game)[0].contains("tiles/Key.csv and tiles/key.csv are the same name"));
    assert_eq!(edited(&game, set_hero_hp).files().len(), game.files().len());
}

#[test]
fn empty_cells_titles_and_separators_never_shift_what_a_file_means() {
    let image = |text: &str| {
        let game = two_rooms_with(&[("tiles/key.csv", text)]);
        (
            game.content().image("key").unwrap().size().to_string(),
            problems(&game).len(),
        )
    };
    assert_eq!(image("#FFFFFF,.,.\n,,\n.,.,\n"), ("3×3".into(), 0));
    assert_eq!(image("#FFFFFF,.\n.,.\n,\n"), ("2×2".into(), 1));

    let layer = two_rooms_with(&[(
        "maps/hall/ground.csv",
        "Ground floor,,\n,,\n.,.\n.,2\n.,.\n.,.\n.,.\n",
    )]);
    assert_eq!(cell(layer.content(), "hall", "ground", 1, 1), "wall");

    for (text, expected) in [
        ("Name\nSlash\nSalt; fine", "Slash|Salt; fine"),
        ("Slash,ability,a;b;c;d", "Slash"),
        ("Slash,ability\nTag,item,Name", "Slash|Tag"),
    ] {
        let game = two_rooms_with(&[("abilities.csv", text)]);
        assert_eq!(
            game.content()
                .abilities()
                .rows
                .iter()
                .map(|ability| ability.name())
                .collect::<Vec<_>>()
                .join("|"),
            expected
        );
    }
}

#[test]
fn a_track_with_two_files_and_a_name_that_windows_refuses_are_warned_of() {
    let problems = problems(&two_rooms_with(&[
        ("sounds/a.mp3", ""),
        ("sounds/A.ogg", ""),
        ("notes/why?.txt", ""),
    ]))
    .join("\n");
    assert!(
        problems.contains("sounds/A.ogg: warning: another file is the track A too")
            && problems.contains("notes/why?.txt: warning: Windows cannot"),
        "{problems}"
    );
}

#[test]
fn a_small_table_that_would_fill_the_memory_is_refused() {
    let header: String = (0..5000).map(|column| format!(",c{column}")).collect();
    let game = two_rooms_with(&[(
        "abilities.csv",
        format!("Name,Kind{header}\n{}", "a\n".repeat(20_000)),
    )]);
    assert!(problems(&game).iter().any(|problem| {
        problem.starts_with("abilities.csv:420: error: the table has 2097152 cells at most")
    }));
}
