//! Any bytes as one file of a game. The first byte says which.

#![no_main]

use dungeon_content::{Files, GamePath, Migration, Stored};

const FILES: [(&str, &str); 11] = [
    ("game.json", r#"{"Party": ["Hero"]}"#),
    ("actor.json", r#"[{"Unique Name": "Hero", "Map": "m"}]"#),
    ("npc.json", "[]"),
    ("abilities.csv", "Name\nKey"),
    ("conditions.json", "{}"),
    ("input.json", "{}"),
    ("tiles.json", "{}"),
    ("tiles/t.csv", "#102030"),
    (
        "maps/m/map.json",
        r#"{"Width": 3, "Height": 2, "Legend": ["t"], "Layers": [{"Name": "l"}]}"#,
    ),
    ("maps/m/l.csv", "1,1,1\n1,1,1"),
    ("playtests/p.play", "wait 1"),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((which, bytes)) = bytes.split_first() else {
        return;
    };
    let mut files: Files = FILES
        .iter()
        .map(|(path, text)| (GamePath::new(path), text.as_bytes().into()))
        .collect();
    let path = GamePath::new(FILES[usize::from(*which) % FILES.len()].0);
    if path.as_str() == "npc.json" {
        files.retain(|path, _| !["game.json", "actor.json"].contains(&path.as_str()));
    }
    files.insert(path.clone(), bytes.to_vec().into());
    let _ = dungeon_sim::Script::read(&path, bytes);
    let Ok(game) = Stored::read(files.clone()) else {
        return;
    };
    game.problems(game.content());
    let _ = dungeon_sim::Game::new(game.content(), 0).map(|mut game| game.tick(&[]).len());
    assert!(
        game.write(game.content()).files() == &files,
        "a save with no edit changed a file"
    );
    Stored::read(game.rewritten()).expect("what is written can be read");
    if let Ok(migrated) = Migration::of(&files) {
        assert!(
            Migration::reverting(&migrated.files).is_ok_and(|reverted| reverted.files == files),
            "reverting was not exact"
        );
    }
});
