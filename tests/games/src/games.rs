//! Games in memory.

use dungeon_content::{
    Content, Document, EditError, FileData, Files, GamePath, Name, Position, Stored, Surface,
    Transaction,
};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::{fixture, read_folder};

pub fn name(text: &str) -> Name {
    Name::new(text).unwrap()
}

pub fn at(x: i32, y: i32) -> Position {
    Position::new(x, y)
}

/// One map, `hall`: the Hero at 1, 1, a key at 1, 3, a chest at 3, 3, a locked door at 4, 2 and the Goal at 7, 2.
pub fn two_rooms() -> Stored {
    two_rooms_with::<&str>(&[])
}

/// With some files added or replaced.
pub fn two_rooms_with<T: AsRef<[u8]>>(changes: &[(&str, T)]) -> Stored {
    let mut files = read_folder(&fixture("two-rooms"));
    files.extend(
        changes
            .iter()
            .map(|(path, bytes)| (GamePath::new(path), FileData::from(bytes.as_ref().to_vec()))),
    );
    Stored::read(files).unwrap()
}

pub fn text_of(files: &Files, path: &str) -> String {
    String::from_utf8_lossy(
        files
            .get(&GamePath::new(path))
            .unwrap_or_else(|| panic!("there is no {path}"))
            .bytes()
            .unwrap(),
    )
    .into_owned()
}

/// The name of the tile in a cell, or `.`.
pub fn cell(content: &Content, map: &str, layer: &str, x: i32, y: i32) -> String {
    let map = content.maps().get(map).unwrap();
    map.tile(
        map.layers()[map.layer_index(layer).unwrap()]
            .cells()
            .get(at(x, y)),
    )
    .unwrap_or(".")
    .to_owned()
}

/// Runs the same cases every time.
pub fn property_runner(cases: u32) -> TestRunner {
    let config = Config {
        cases,
        failure_persistence: None,
        ..Config::default()
    };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

/// The map of `two_rooms` with these actors, which stand on it if they have an `X`, and these abilities. The party is
/// the Hero, and the Mate if there is one.
pub fn cast(actors: serde_json::Value, abilities: &str, more: &[(&str, Vec<u8>)]) -> Stored {
    let mut actors = actors.as_array().unwrap().clone();
    for actor in actors.iter_mut().filter(|actor| actor.get("X").is_some()) {
        actor["Map"] = "hall".into();
    }
    actors.push(serde_json::json!({"Unique Name": "Solid", "Granter": true, "Blocking": true}));
    let party: Vec<_> = ["Hero", "Mate"]
        .into_iter()
        .filter(|member| actors.iter().any(|actor| actor["Unique Name"] == *member))
        .collect();
    let files = [
        (
            "game.json",
            serde_json::json!({"Format": 1, "Party": party}).to_string(),
        ),
        ("actor.json", serde_json::json!(actors).to_string()),
        ("abilities.csv", abilities.to_owned()),
    ];
    two_rooms_with(
        &files
            .map(|(path, text)| (path, text.into_bytes()))
            .into_iter()
            .chain(more.iter().cloned())
            .collect::<Vec<_>>(),
    )
}

/// Runs a script whose steps are parted by `;`.
pub fn play(game: &Stored, steps: &str) -> Result<dungeon_sim::Game, String> {
    let script: dungeon_sim::Script = steps
        .replace(';', "\n")
        .parse()
        .map_err(|error| format!("{error}"))?;
    let mut game = dungeon_sim::Game::new(game.content(), script.seed()).unwrap();
    script
        .run(&mut game, &mut |_, _| Ok(()))
        .map(|()| game)
        .map_err(|error| error.to_string())
}

/// The game as it is read again after that edit has been saved.
pub fn edited(
    game: &Stored,
    change: impl FnOnce(&mut Transaction<'_>) -> Result<(), EditError>,
) -> Stored {
    let mut document = Document::new(game.content().clone());
    document.edit("", change).unwrap();
    Stored::read(game.write(document.content()).files().clone()).unwrap()
}

/// The game with these files added, or in the place of its own.
pub fn with_files<T: AsRef<[u8]>>(game: &Stored, changes: &[(&str, T)]) -> Stored {
    let mut files = game.files().clone();
    for (path, bytes) in changes {
        files.insert(GamePath::new(path), bytes.as_ref().to_vec().into());
    }
    Stored::read(files).unwrap()
}
