//! What `check` says of files and text that load, but may not be what was meant.

use dungeon_content::Stored;
use dungeon_test_games::*;
use serde_json::json;

#[track_caller]
fn assert_warns(game: &Stored, expected: &[&str]) {
    let found = problems(game);
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (problem, words) in found.iter().zip(expected) {
        assert!(
            problem.contains("warning") && problem.contains(words),
            "{problem}"
        );
    }
}

fn with_rule(actions: serde_json::Value, more: &[(&str, Vec<u8>)]) -> Stored {
    let guard = json!({"Unique Name": "Guard", "X": 2, "Y": 2, "Rules": [{"When": "interact", "Do": actions}]});
    cast(
        json!([{"Unique Name": "Hero", "X": 1, "Y": 1}, guard]),
        "Name\n",
        more,
    )
}

#[test]
fn a_file_that_is_not_unicode_is_named_with_the_encoding_that_was_used() {
    // "Лечит" in Windows-1251.
    let word = b"\xcb\xe5\xf7\xe8\xf2".as_slice();
    for (path, before, after) in [
        ("abilities.csv", "Name,Description\nHerb,", "\n"),
        ("conditions.json", "{\n// ", "\n}"),
        ("playtests/a.play", "seed 1\n# ", "\n"),
    ] {
        let game = with_rule(
            json!([]),
            &[(path, [before.as_bytes(), word, after.as_bytes()].concat())],
        );
        assert_warns(
            &game,
            &[&format!(
                "{path}:2: warning: this file is not Unicode, so it was read as Windows-1252"
            )],
        );
        assert!(problems(&game)[0].contains("Ëå÷èò"));
    }
    assert_warns(&with_rule(json!([]), &[("notes.txt", word.to_vec())]), &[]);
}

#[test]
fn a_track_that_cannot_be_played_and_a_kept_file_are_named() {
    let files = [
        ("abilities.csv.kept-2", b"Name".to_vec()),
        ("fonts/torn.ttf", b"no font".to_vec()),
        (
            "sounds/buzz.ogg",
            std::fs::read(fixture("faults/zero-in-codebook.ogg")).unwrap(),
        ),
        ("sounds/drip.wav", Vec::new()),
        (
            "sounds/tune.mp3",
            b"not a sound, whatever its name".to_vec(),
        ),
    ];
    assert_warns(
        &with_rule(json!([]), &files),
        &[
            "abilities.csv.kept-2: warning: another program wrote abilities.csv",
            "fonts/torn.ttf: warning: this font cannot be read",
            "sounds/buzz.ogg: warning: this track cannot be played: the file is damaged",
            "sounds/drip.wav: warning: this track cannot be played: the file is empty",
            "sounds/tune.mp3: warning: this track cannot be played",
        ],
    );
}

#[test]
fn letters_that_no_font_of_the_game_or_the_player_has_are_named() {
    let ask = json!([{"Ask": "Grüße, Ελλάδα, Привет… \u{200f}", "Choices": [{"Text": "שלום"}]}, {"Say": "はい"}]);
    assert_warns(
        &with_rule(ask, &[]),
        &["Guard: no font of the game has the letters ש ל ו ם は い,"],
    );
    let described = ("abilities.csv", "Name,Description\nHerb,ยา\n".into());
    assert_warns(
        &with_rule(json!([]), &[described]),
        &["abilities.csv:2: warning: Herb: no font"],
    );
}

#[test]
fn a_move_into_a_wall_is_named() {
    let to = |x: i32| json!({"X": x, "Y": 0});
    let moves = json!([
        {"Move": "self", "To": {"X": 2, "Y": 1}},
        {"If": "1", "Do": [{"Move": "self", "To": to(2)}]},
        {"Teleport": {"Map": "hall", "X": 3, "Y": 0}},
        {"Teleport": to(3), "Actor": "self"},
    ]);
    assert_warns(
        &with_rule(moves, &[]),
        &[
            "Move leads into a wall, at 2, 0 on hall",
            "Teleport leads into a wall, at 3, 0 on hall",
        ],
    );
}

#[test]
fn a_battle_stat_that_is_no_amount_is_reported() {
    let game = cast(
        json!([{"Unique Name": "Hero", "X": 1, "Y": 1}]),
        "Name,Battle Stats\nTonic,heal:lots cure\n",
        &[],
    );
    assert!(
        problems(&game)
            .iter()
            .any(|problem| problem.starts_with("abilities.csv:2: warning")
                && problem.contains("heal counts as 0"))
    );
}
