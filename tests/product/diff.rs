//! What `dungeon diff` says.

use dungeon_slots::Location;
use dungeon_tests::*;

/// Each change replaces the first of some text in a file of `two_rooms`.
fn diff(changes: &[(&str, &str, &str)]) -> String {
    let (old, mut files) = (two_rooms(), two_rooms().files().clone());
    for (path, from, to) in changes {
        let text = if from.is_empty() {
            String::new()
        } else {
            text_of(&files, path)
        };
        assert!(text.contains(from), "{text}");
        files.insert(
            dungeon_content::GamePath::new(path),
            text.replacen(from, to, 1).into_bytes().into(),
        );
    }
    let sandbox = Sandbox::with_game(&old);
    sandbox.put(&Location::Folder(sandbox.path("new")), "guest", &files);
    sandbox.dungeon("diff game new").succeeded().stdout
}

#[test]
fn changes_are_told_by_actor_ability_image_and_cell() {
    let changes = [
        (
            "actor.json",
            "\"Hero\"",
            "\"Mira\", \"Id\": \"Hero\", \"Sight\": 9",
        ),
        ("abilities.csv", "Potion,item", "Potion,equipment"),
        ("tiles/wall.csv", "#", "#0"),
        ("tiles/dot.csv", "", "#FFFFFF"),
        ("maps/hall/ground.csv", "2", "1h"),
        ("conditions.json", "", r#"{"Types": {"Ghost": {"HP": 3}}}"#),
    ];
    let expected = [
        "changed map hall\n  layer ground: 1 cell\n    0, 0: wall -> floor (h)\n",
        "added image dot\n  Size: 1×1\n",
        "changed actor Mira\n  Unique Name: Hero -> Mira\n  Sight: (not set) -> 9\n",
        "changed ability Potion\n  Kind: item -> equipment\n",
        "added type Ghost\n  HP: 3\n",
        "changed file tiles/wall.csv\n",
    ];
    let text = diff(&changes);
    for lines in &expected {
        assert!(text.contains(lines), "{lines} is not in\n{text}");
    }
}

#[test]
fn cells_are_compared_by_tile_and_a_change_of_spelling_is_still_listed() {
    let text = diff(&[
        ("maps/hall/map.json", "\"floor\"", "\"was floor\""),
        ("game.json", "{", "{ "),
    ]);
    assert!(
        text.contains("1, 1: floor -> was floor") && text.ends_with("changed file game.json\n"),
        "{text}"
    );
    assert_eq!(diff(&[]), "");
}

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
fn a_file_that_cannot_be_read_is_not_taken_for_empty() {
    assert_eq!(
        diff(&[("actor.json", "", "[{")]).lines().next(),
        Some("changed file actor.json")
    );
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
    let hero = crate::dumped_actor(&merged, "Hero");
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
