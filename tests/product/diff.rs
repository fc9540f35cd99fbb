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
fn a_file_that_cannot_be_read_is_not_taken_for_empty() {
    assert_eq!(
        diff(&[("actor.json", "", "[{")]).lines().next(),
        Some("changed file actor.json")
    );
}
