//! Comparing games, and merging two people's changes to one.

use dungeon_test_games::*;

#[test]
fn of_a_long_list_only_what_differs_is_told() {
    let actors = |amount: u32| {
        let slots =
            [1, amount, 1].map(|amount| serde_json::json!({"Name": "Potion", "Amount": amount}));
        cast(
            serde_json::json!([{"Unique Name": "Hero", "Inventory": slots}]),
            "Name\nPotion",
            &[],
        )
    };
    let found = dungeon_content::diff::between(&actors(2), &actors(5));
    let expected = [2, 5].map(|amount| Some(format!("Potion ×{amount}, beside 2 unchanged")));
    assert_eq!(found[0].properties[0].texts(), expected);
}

#[test]
fn changes_to_different_things_merge_and_to_one_thing_do_not() {
    use dungeon_content::{Content, diff::merge};
    let edited = |changes: &[(&str, &str, &str)]| -> Content {
        let mut files = two_rooms().files().clone();
        for (path, from, to) in changes {
            files.insert(
                dungeon_content::GamePath::new(path),
                text_of(&files, path)
                    .replacen(from, to, 1)
                    .into_bytes()
                    .into(),
            );
        }
        dungeon_content::Stored::read(files)
            .unwrap()
            .content()
            .clone()
    };
    let (legend, ground) = ("maps/hall/map.json", "maps/hall/ground.csv");
    let mine = edited(&[
        (legend, "\"wall\"", "\"wall\", \"key\""),
        (ground, "2,2", "3,2"),
        ("actor.json", "\"Hero\"", "\"Hero\", \"Sight\": 9"),
    ]);
    let theirs = [
        (legend, "\"wall\"", "\"wall\", \"door\""),
        (ground, "2,2", "2,3"),
        ("actor.json", "\"Hero\"", "\"Hero\", \"Light\": 2"),
    ];
    let merged = merge(&edited(&[]), &mine, &edited(&theirs)).unwrap();
    assert_eq!(
        [0, 1].map(|x| cell(&merged, "hall", "ground", x, 0)),
        ["key", "door"]
    );
    let hero = dumped_actor(&merged, "Hero");
    assert_eq!([&hero["Sight"], &hero["Light"]], [9, 2]);
    for clash in [
        (ground, "2,2", "1,2"),
        ("actor.json", "\"Hero\"", "\"Hero\", \"Sight\": 1"),
        ("tiles.json", "{", "{{"),
    ] {
        assert!(
            merge(&edited(&[]), &mine, &edited(&[clash])).is_none(),
            "{clash:?}"
        );
    }
}
