//! Palettes and saved stamps, and a game that starts with another's art.

use dungeon_content::*;
use dungeon_test_games::*;

#[test]
fn a_palette_as_a_spreadsheet_saves_it_follows_a_rename_and_keeps_its_separator() {
    let game = two_rooms_with(&[(
        "palettes/Own.csv",
        "\u{FEFF}wall;;floor:h\r\n.;Wall.csv\r\n",
    )]);
    let palette = game.content().palette("own").unwrap();
    assert_eq!(
        (palette.size(), palette.get(at(1, 0))),
        (Size::new(3, 2), None)
    );
    let mut document = Document::new(game.content().clone());
    document
        .edit("", |game| {
            game.rename(&Subject::Tile(name("wall")), "stone")
        })
        .unwrap();
    assert_eq!(
        text_of(game.write(document.content()).files(), "palettes/Own.csv"),
        "\u{FEFF}stone;.;floor:h\r\n.;stone;.\r\n"
    );
    assert_eq!(document.content().format(), Format::One);
}

#[test]
fn a_damaged_palette_stamp_or_set_is_a_warning_and_is_never_written_over() {
    let game = two_rooms_with(&[
        ("palettes/Own.csv", "wall:q"),
        ("stamps/Own.json", "{\"Width\": 0}"),
        ("patterns.json", "{\"Sets\": [{}]}"),
    ]);
    let found = check(game.content());
    assert!(
        found.len() == 3 && !found.iter().any(Problem::is_error),
        "{found:?}"
    );
    let mut document = Document::new(game.content().clone());
    assert!(
        document
            .edit("", |game| game
                .set_palette(&name("Own"), Some(Stamp::single("wall"))))
            .is_err()
    );
    assert!(
        document
            .edit("", |game| game.add_starter_patterns(&name("Own")))
            .is_err()
    );
    assert_eq!(game.write(document.content()).files(), game.files());
}

#[test]
fn the_art_of_a_sample_comes_without_its_story_and_draws_a_room() {
    for sample in ["catacombs", "moonfall-cove"] {
        let sample = sample_game(sample);
        let (source, mut document) = (sample.content(), Document::new(Content::default()));
        document.edit("", |game| game.take_art_of(source)).unwrap();
        let content = document.content();
        assert_eq!(
            (content.images().len(), content.tracks().count()),
            (source.images().len(), source.tracks().count())
        );
        assert_eq!(
            (content.terrains(), content.pattern_sets()),
            (source.terrains(), source.pattern_sets())
        );
        assert!(content.palette_names().eq(source.palette_names()));
        assert!(
            content.maps().is_empty()
                && content.playtests().count() == 0
                && content.actors().all(|(_, own)| own.place().is_none())
        );
        let errors: Vec<_> = check(content)
            .into_iter()
            .filter(Problem::is_error)
            .collect();
        assert_eq!(errors, []);
    }
}

const STAMP: &str =
    r#"{"Width": 2, "Layers": [{"Name": "ground", "Blocking": "soon", "Rows": ["wall,floor"]}]}"#;

#[test]
fn a_stamp_loses_a_deleted_tile_and_is_raised_with_the_game() {
    let game = two_rooms_with(&[("stamps/Own.json", STAMP)]);
    assert_eq!(
        game.content().renamed_by_raising(),
        ["Stamp Own: Blocking becomes Custom Blocking"]
    );
    let mut document = Document::new(game.content().clone());
    document
        .edit("", |game| {
            game.remove(&Subject::Tile(name("wall")))?;
            game.raise_format()
        })
        .unwrap();
    let text = text_of(game.write(document.content()).files(), "stamps/Own.json");
    assert!(
        text.contains(r#""Custom Blocking": "soon""#) && text.contains(r#"".,floor""#),
        "{text}"
    );
}

#[test]
fn rows_that_are_larger_than_their_stamp_are_refused() {
    let game = two_rooms_with(&[("stamps/Own.json", STAMP.replace("floor", "floor,floor"))]);
    let found = check(game.content());
    assert!(
        found[0].message.contains("Rows: it is 2×1 at most"),
        "{found:?}"
    );
}
