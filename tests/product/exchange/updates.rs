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
    import(&sandbox, "cave.tmx --update");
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
fn with_no_record_or_a_damaged_one_actors_are_known_by_their_names() {
    for record in ["", "{\"Size\": [0, 99999]}"] {
        let sandbox = designed();
        sandbox.write("game/maps/cave/imported.json", record);
        assert!(
            import(&sandbox, "cave.tmx --update")
                .contains("Nothing says what cave was imported from")
        );
        let game = content(&sandbox);
        assert_eq!(
            game.actors()
                .filter(|(_, own)| own.unique_name().starts_with("Imp"))
                .count(),
            1
        );
        assert!(
            dumped_actor(&game, "Imp")["Rules"].is_array() && game.actor_named("Mine").is_some()
        );
    }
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
