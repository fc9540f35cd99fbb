//! Importing a map again over itself.

use dungeon_content::{Flips, Properties, Subject, Value, property};
use dungeon_tests::*;
use serde_json::json;

use super::tiled::with_art;
use super::walls::{column, floored, properties};
use super::*;
use crate::dumped_actor;

fn cave(walls: &str, objects: &[(u32, &str, i32, &str)]) -> String {
    let object = |(id, name, x, hp): &(u32, &str, i32, &str)| {
        format!(
            r#"<object id="{id}" name="{name}" x="{}" y="8" width="8" height="8">{}</object>"#,
            x * 8,
            properties(&[("HP", hp)])
        )
    };
    floored(
        "",
        &format!(
            "{walls}<objectgroup>{}</objectgroup>",
            objects.iter().map(object).collect::<String>()
        ),
    )
}

fn first() -> String {
    cave(
        &column("Walls"),
        &[
            (1, "player", 0, "9"),
            (2, "Rat", 1, "3"),
            (3, "Rat", 3, "3"),
            (4, "Bat", 4, "3"),
            (5, "Imp", 5, "3"),
            (6, "Elf", 5, "3"),
        ],
    )
}

fn second() -> String {
    let walls = column("Walls").replacen("0,0,2", "0,0,0", 1);
    cave(
        &walls,
        &[
            (7, "Rat", 0, "1"),
            (1, "player", 0, "9"),
            (2, "Rat", 4, "3"),
            (3, "Rat", 3, "8"),
            (6, "Elf", 5, "3"),
        ],
    )
}

fn designed() -> Sandbox {
    let sandbox = with_art();
    sandbox.write("cave.tmx", first());
    import(&sandbox, "cave.tmx");
    edit(&sandbox, |transaction| {
        let game = transaction.content().clone();
        let actor = |name: &str| Subject::Actor(game.actor_named(name).unwrap());
        let rules = || {
            Some(Value::Raw(
                json!([{"When": "interact", "Do": [{"Say": "Squeak"}]}]),
            ))
        };
        transaction.set_property(&actor("Rat"), "Rules", rules())?;
        transaction.set_property(&actor("Imp"), "Rules", rules())?;
        transaction.set_property(&actor("Rat 2"), "Y", Some(Value::Integer(4)))?;
        transaction.rename(&actor("Rat"), "King")?;
        transaction.remove(&actor("Elf"))?;
        let mut own = Properties::new(property::actor::ALL);
        own.set("Unique Name", Value::Text("Mine".to_owned()));
        own.set_place("cave", at(1, 3));
        transaction.add_actor(own)?;
        transaction.paint("cave", 0, Some(("sheet-07", Flips::default())), [at(5, 4)])?;
        transaction.add_layer("cave", &name("moss")).map(drop)
    });
    sandbox
}

#[test]
fn an_update_applies_what_the_file_changed_and_keeps_what_was_done_here() {
    let sandbox = designed();
    let before = content(&sandbox);
    import(&sandbox, "cave.tmx --update");
    assert!(
        content(&sandbox) == before,
        "an unchanged file changes nothing"
    );

    edit(&sandbox, |transaction| {
        transaction
            .rename(&Subject::Map(name("cave")), "Cavern")
            .map(drop)
    });
    sandbox.write("cave.tmx", second());
    let said = import(&sandbox, "cave.tmx --update");
    assert!(
        said.contains("1 updated map") && said.contains("Imp is gone from the file, and stays"),
        "{said}"
    );
    let game = content(&sandbox);
    assert_eq!(
        actor_names(&game),
        ["player", "King", "Rat 2", "Imp", "Mine", "Rat"]
    );
    let [king, rat] = ["King", "Rat 2"].map(|name| dumped_actor(&game, name));
    assert_eq!(
        json!([king["X"], king["Rules"][0]["When"], rat["HP"], rat["Y"]]),
        json!([4, "interact", 8, 4])
    );
    assert_eq!(
        walls_of(&game, "Cavern"),
        "...... ..#... ..#... ..#... ..#..."
    );
    assert_eq!(cell(&game, "Cavern", "ground", 5, 4), "sheet-07");
    assert!(
        game.maps().len() == 1
            && game
                .maps()
                .get("Cavern")
                .unwrap()
                .layer_index("moss")
                .is_some()
    );
    assert!(dumped_actor(&game, "player")["Sprite"][0].is_string());
}

#[test]
fn a_map_that_grows_or_loses_a_layer_follows() {
    let sandbox = designed();
    let wider = cave("", &[(1, "player", 0, "9")])
        .replace("width=\"6\"", "width=\"10\"")
        .replace("height=\"5\"", "height=\"3\"");
    sandbox.write("cave.tmx", wider);
    assert!(
        import(&sandbox, "cave.tmx --update")
            .contains("on no map, unless the file places them: Rat 2, Mine")
    );
    let game = content(&sandbox);
    assert_eq!(walls_of(&game, "cave"), [".........."; 3].join(" "));
    assert_eq!(cell(&game, "cave", "ground", 9, 2), "sheet-00");
    assert_eq!(
        game.maps()
            .get("cave")
            .unwrap()
            .layers()
            .iter()
            .map(|layer| layer.name().as_str())
            .collect::<Vec<_>>(),
        ["ground", "moss"]
    );
    assert!(
        game.actor_named("Mine").is_some(),
        "it is cut off, and kept"
    );
}

#[test]
fn a_damaged_record_is_refused_and_with_none_actors_are_known_by_their_names() {
    let (sandbox, record) = (designed(), "game/maps/cave/imported.json");
    for text in ["", "{\"Size\": [0, 99999]}", "{\"Size\": [6, 5],}"] {
        sandbox.write(record, text);
        sandbox
            .dungeon("import cave.tmx game --update")
            .refused(1, "maps/cave/imported.json is damaged");
    }
    std::fs::remove_file(sandbox.path(record)).unwrap();
    assert!(
        import(&sandbox, "cave.tmx --update").contains("Nothing says what cave was imported from")
    );
    let game = content(&sandbox);
    assert_eq!(
        actor_names(&game)
            .iter()
            .filter(|name| name.starts_with("Imp"))
            .count(),
        1
    );
    assert!(dumped_actor(&game, "Imp")["Rules"].is_array() && game.actor_named("Mine").is_some());
}

#[test]
fn of_two_files_with_one_name_each_updates_its_own_map() {
    let sandbox = with_art();
    let put = |folder: &str, body: &str| {
        sandbox.write(
            &format!("{folder}/cave.tmx"),
            floored("", body).replace("art/", "../art/"),
        )
    };
    for folder in ["a", "b"] {
        put(folder, "");
        import(&sandbox, &format!("{folder}/cave.tmx"));
    }
    put("b", &column("Walls"));
    import(&sandbox, "b/cave.tmx --update");
    let game = content(&sandbox);
    assert_eq!(
        ["cave", "cave 2"].map(|map| walls_of(&game, map).contains('#')),
        [false, true]
    );
}

#[test]
fn a_layer_that_is_renamed_on_either_side_is_still_the_same_layer() {
    let sandbox = designed();
    edit(&sandbox, |transaction| {
        let walls = transaction
            .content()
            .maps()
            .get("cave")
            .unwrap()
            .layer_index("Walls")
            .unwrap();
        transaction
            .rename(&Subject::Layer(name("cave"), walls), "Stone")
            .map(drop)
    });
    let layers = |game: &Content| {
        Vec::from_iter(
            game.maps()
                .get("cave")
                .unwrap()
                .layers()
                .iter()
                .map(|layer| layer.name().to_string()),
        )
    };
    let before = layers(&content(&sandbox));
    sandbox.write("cave.tmx", second().replace("\"ground\"", "\"floor\""));
    for _ in 0..2 {
        import(&sandbox, "cave.tmx --update");
        let game = content(&sandbox);
        assert_eq!(layers(&game), before);
        assert_eq!(
            walls_of(&game, "cave"),
            "...... ..#... ..#... ..#... ..#..."
        );
        assert_eq!(cell(&game, "cave", "ground", 5, 4), "sheet-07");
    }
}

#[test]
fn what_was_painted_over_a_tile_stays_when_that_tile_is_redrawn() {
    let sandbox = designed();
    sandbox.write("art/sheet.png", png(noise(39, 30, 9, true)));
    import(&sandbox, "cave.tmx --update");
    let game = content(&sandbox);
    assert_eq!(
        [4, 5].map(|x| cell(&game, "cave", "ground", x, 4)),
        ["sheet-00 2", "sheet-07"]
    );
}

#[test]
fn a_tile_follows_the_file_and_the_choices_and_keeps_what_was_set_here() {
    let sandbox = with_art();
    let put = |pairs: &[(&str, &str)]| {
        sandbox.write(
            "m.tmx",
            floored(
                &format!("<tile id=\"1\">{}</tile>", properties(pairs)),
                &column("things"),
            ),
        )
    };
    let state = |arguments: &str| {
        import(&sandbox, arguments);
        let game = content(&sandbox);
        assert_eq!(cell(&game, "m", "things", 2, 0), "sheet-01");
        let cost = game
            .tile_entries()
            .get("sheet-01")
            .unwrap()
            .value("cost")
            .unwrap()
            .to_json();
        json!([walls_of(&game, "m").contains('#'), cost])
    };
    put(&[("solid", "true"), ("cost", "1")]);
    assert_eq!(state("m.tmx"), json!([true, 1]));
    edit(&sandbox, |transaction| {
        transaction.set_property(
            &Subject::Tile(name("sheet-01")),
            "cost",
            Some(Value::Raw(json!(5))),
        )
    });
    assert_eq!(state("m.tmx --name n"), json!([true, 5]));
    assert_eq!(cell(&content(&sandbox), "n", "things", 2, 0), "sheet-01");
    assert_eq!(
        state("m.tmx --update --not-blocking solid"),
        json!([false, 5])
    );
    assert_eq!(state("m.tmx --update --blocking solid"), json!([true, 5]));
    put(&[("cost", "2")]);
    assert_eq!(state("m.tmx --update"), json!([false, 2]));
}

#[test]
fn a_portal_changes_only_when_the_file_changes_where_it_leads() {
    let sandbox = with_art();
    let put = |x: i32, pairs: &[(&str, &str)]| {
        let door = format!(
            r#"<object id="1" name="door" x="{}" y="0" width="8" height="8">{}</object>"#,
            x * 8,
            properties(pairs)
        );
        sandbox.write(
            "a.tmx",
            floored("", &format!("<objectgroup>{door}</objectgroup>")),
        );
    };
    let to = |map| [("dest_map", map), ("dest_x", "1"), ("dest_y", "1")];
    let portal = |arguments: &str| {
        import(&sandbox, arguments);
        dumped_actor(&content(&sandbox), "door")["Portal"].clone()
    };
    for map in ["b.tmx", "c.tmx"] {
        sandbox.write(map, floored("", ""));
    }
    import(&sandbox, "b.tmx");
    put(0, &to("b.tmx"));
    assert_eq!(portal("a.tmx")["Map"], "b");
    put(0, &to("c.tmx"));
    assert!(portal("a.tmx --update").is_null());
    assert_eq!(portal("c.tmx"), json!({"Map": "c", "X": 1, "Y": 1}));

    edit(&sandbox, |transaction| {
        let door = Subject::Actor(transaction.content().actor_named("door").unwrap());
        transaction.set_property(
            &door,
            "Portal",
            Some(Value::Portal(dungeon_content::Portal::new("c", at(4, 4)))),
        )
    });
    put(3, &to("c.tmx"));
    assert_eq!(portal("a.tmx --update")["X"], 4);
    sandbox.write("a.tmx", floored("", ""));
    assert_eq!(portal("a.tmx --update")["X"], 4);
}

#[test]
fn an_update_moves_no_map_and_no_actor_that_the_file_has_not_moved() {
    let sandbox = with_art();
    let endless = |chunks: &[i32]| {
        let chunk = |x: &i32| {
            format!(
                r#"<chunk x="{x}" y="0" width="16" height="16">{}</chunk>"#,
                ["1"; 256].join(",")
            )
        };
        let cells: String = chunks.iter().map(chunk).collect();
        let body = format!(
            r#"<layer name="far"><data encoding="csv">{cells}</data></layer><objectgroup><object id="1" name="Cat" x="8" y="8"/></objectgroup>"#
        );
        super::tiled::map(
            "infinite=\"1\"",
            &format!(
                "<tileset firstgid=\"1\" {}</tileset>{body}",
                super::tiled::SHEET
            ),
        )
    };
    sandbox.write("a.tmx", endless(&[0]));
    sandbox.write("b.tmx", floored("", ""));
    sandbox.write(
        "w.world",
        json!({"maps": [{"fileName": "a.tmx"}, {"fileName": "b.tmx", "x": 128}]}).to_string(),
    );
    import(&sandbox, "w.world");
    edit(&sandbox, |transaction| {
        let cat = Subject::Actor(transaction.content().actor_named("Cat").unwrap());
        transaction.change_properties(&cat, |own| own.set_place("a", at(9, 9)))?;
        transaction.place_map(&name("b"), at(200, 200))
    });
    sandbox.write("a.tmx", endless(&[-16, 0]));
    import(&sandbox, "w.world --update");
    let game = content(&sandbox);
    assert_eq!(dumped_actor(&game, "Cat")["X"], 25);
    assert_eq!(
        game.maps().get("b").unwrap().world_area().unwrap().origin,
        at(200, 200)
    );
}

#[test]
fn a_redrawn_tile_keeps_its_marks_and_a_deleted_map_leaves_no_record() {
    let sandbox = with_art();
    sandbox.write("cave.tmx", floored("", &column("rocks")));
    import(&sandbox, "cave.tmx");
    edit(&sandbox, |transaction| {
        transaction.set_property(
            &Subject::Tile(name("sheet-01")),
            "Blocking",
            Some(Value::Flag(true)),
        )
    });
    sandbox.write("art/sheet.png", png(noise(39, 30, 9, true)));
    import(&sandbox, "cave.tmx --update");
    let game = content(&sandbox);
    assert_eq!(
        (
            &*cell(&game, "cave", "rocks", 2, 0),
            walls_of(&game, "cave")
        ),
        ("sheet-01 2", ["..#..."; 5].join(" "))
    );

    edit(&sandbox, |transaction| {
        transaction.remove(&Subject::Map(name("cave")))
    });
    assert!(!sandbox.path("game/maps/cave/imported.json").exists());
}

#[test]
fn maps_whose_tilesets_share_a_name_and_differ_update_to_what_they_were() {
    let sandbox = with_art();
    let marked = format!("<tile id=\"0\">{}</tile>", properties(&[("cost", "2")]));
    for (file, tiles) in [("a", &*marked), ("b", "")] {
        sandbox.write(
            &format!("maps/{file}.tmx"),
            floored(tiles, "").replace("art/", "../art/"),
        );
    }
    import(&sandbox, "maps");
    let before = content(&sandbox);
    import(&sandbox, "maps --update");
    assert!(content(&sandbox).tile_entries() == before.tile_entries());
}
