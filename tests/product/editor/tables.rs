//! The abilities table, the conditions and the sounds.

use dungeon_content::{Column, dump};
use dungeon_tests::*;
use egui::{Event, Key};
use serde_json::json;

use crate::{dumped_actor, problems};

fn on_abilities() -> Driver {
    let mut editor = Driver::editing(&two_rooms());
    editor.click("Abilities panel");
    editor
}

/// The abilities in view, from the top.
fn shown(editor: &Driver) -> Vec<String> {
    let mut names: Vec<_> = editor
        .content()
        .abilities()
        .rows
        .iter()
        .map(|ability| ability.name().to_owned())
        .filter(|name| editor.has(&format!("Sprite of {name}")))
        .collect();
    names.sort_by_key(|name| editor.node(&format!("Sprite of {name}")).rect().top() as i32);
    names
}

#[test]
fn the_table_sorts_and_filters_without_touching_the_file() {
    let mut editor = on_abilities();
    assert_eq!(
        shown(editor.click("Sort by Name")),
        ["Iron Key", "Iron Lock", "Potion", "Slash"]
    );
    assert_eq!(
        shown(editor.click("Sort by Value").click("Sort by Value"))[..2],
        ["Potion", "Iron Key"]
    );
    assert_eq!(
        shown(editor.type_into("Filter abilities", "iron lock")),
        ["Iron Key", "Iron Lock"]
    );
    assert!(!editor.editor().is_unsaved());
}

#[test]
fn abilities_are_added_copied_typed_into_and_deleted() {
    let mut editor = on_abilities();
    editor
        .click("New ability")
        .enter("Name of New Item", "Bomb")
        .enter("Value of Bomb", "cheap");
    assert!(editor.says("Value of Bomb is unchanged: \"cheap\" is not a number"));
    editor
        .enter("Value of Bomb", "0.000002")
        .type_into("Search tiles", "none")
        .click_through(&["Kind of Bomb", "key", "Opens", "Iron Lock"])
        .enter("damage", "7");
    editor
        .click_through(&["Add to Battle Stats", "One of your own…"])
        .enter("Name", "say")
        .enter("say", "big; bang")
        .click_through(&["Frame 3", "potion_2", "Frame 1", "key", "Frame 2", "chest"])
        .ctrl(Key::D);
    let row =
        "key,,0.000002,,,,,Iron Lock,\"damage:7 say:\"\"big; bang\"\"\",key.csv,chest.csv,,\r\n";
    assert!(
        text_of(editor.saved().files(), "abilities.csv")
            .ends_with(&format!("Bomb,{row}Bomb 2,{row}")),
        "{}",
        text_of(editor.saved().files(), "abilities.csv")
    );
    assert_eq!(editor.key(Key::Delete).content().abilities().rows.len(), 5);
    assert!(
        editor
            .click("Sprite of Iron Lock")
            .key(Key::Delete)
            .says("It has 3 uses")
    );
}

#[test]
fn rows_from_a_spreadsheet_update_and_add() {
    let mut editor = on_abilities();
    editor
        .send(Event::Paste(
            "Value\tname\tRarity\n0,5\tpotion\trare\n3\t\"Rope, long\"\t\n".into(),
        ))
        .send(Event::Paste("Torch\titem\tBurns; slowly\n".into()));
    let abilities = dump(editor.content())["abilities"].clone();
    assert_eq!(
        json!([
            abilities[1]["Value"],
            abilities[1]["Depletion"],
            abilities[1]["Rarity"],
            abilities[4]["Name"],
            abilities[5]["Description"]
        ]),
        json!([0.5, 0.25, "rare", "Rope, long", "Burns; slowly"])
    );
    editor.send(Event::Paste("Good\titem\nBad\tweapon\n".into()));
    assert!(
        editor.says("pasted line 2, Kind: \"weapon\" is not one of")
            && editor.content().abilities().rows.len() == 6
    );
}

#[test]
fn renaming_an_ability_reaches_inventories_keys_and_playtests_in_one_step() {
    let mut editor = on_abilities();
    editor
        .enter("Name of Iron Key", "Old \"Key\"")
        .enter("Name of Iron Lock", "Padlock")
        .click("Iron Door")
        .enter("Unique Name", "Gate");
    let saved = editor.saved();
    assert_eq!(
        (problems(&saved).len(), editor.editor().undo_steps().len()),
        (0, 3)
    );
    assert!(
        dungeon_sim::run_playtests(saved.content())[0]
            .outcome
            .is_ok()
            && text_of(saved.files(), "playtests/win.play").contains("open(\"Gate\") and x == 3\n")
    );
}

#[test]
fn awkward_text_survives_every_kind_of_text_field() {
    for text in ["a\\f\"b,c", "two\nlines", "0f"] {
        let mut editor = Driver::editing(&two_rooms());
        editor
            .click_through(&["Add to Custom", "Text"])
            .enter("Name", "Note")
            .enter("Note", text)
            .enter("Id", text)
            .enter("Unique Name", text);
        editor
            .click("Game settings")
            .enter("Title", text)
            .click("Abilities panel")
            .enter("Description of Slash", text)
            .click("Sprite of Potion")
            .click_through(&["Add to Battle Stats", "One of your own…"])
            .enter("Name", "say")
            .enter("say", text)
            .enter("Description", text)
            .enter("Name", text);
        let saved = editor.saved();
        let hero = dumped_actor(saved.content(), text);
        let rows = &saved.content().abilities().rows;
        assert_eq!(
            [
                &hero["Note"],
                &hero["Id"],
                &dump(saved.content())["game"]["Title"]
            ],
            [text; 3]
        );
        assert_eq!(
            [
                rows[0].cell(Column::Description),
                rows[1].cell(Column::Description),
                rows[1].name()
            ],
            [text; 3]
        );
        assert_eq!(
            (
                problems(&saved).len(),
                rows[1].stat("say").unwrap().as_str()
            ),
            (0, text)
        );
    }
}

#[test]
fn a_condition_has_a_range_and_a_reset_and_tunes_the_game() {
    let mut editor = Driver::editing(&two_rooms());
    assert!(
        editor
            .click("Conditions panel")
            .says("From 1 to 120; 9 by default.")
    );
    assert!(
        editor
            .enter("Step Ticks", "0")
            .says("0 is not from 1 to 120")
    );
    assert_eq!(
        text_of(
            editor.enter("Step Ticks", "30").saved().files(),
            "conditions.json"
        ),
        "{\r\n\t\"Movement\": {\r\n\t\t\"Step Ticks\": 30\r\n\t}\r\n}\r\n"
    );
    assert_eq!(
        dungeon_sim::run_playtests(editor.content())[0].outcome,
        Ok(9 * 30 + 12)
    );
    assert_eq!(
        editor.click("Revert Step Ticks").content(),
        two_rooms().content()
    );
}

#[test]
fn types_are_made_given_and_renamed() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .click_through(&["Conditions panel", "New Type…"])
        .enter("Name", "Rock")
        .click_through(&["Blocking", "Dropped Key", "Type", "Rock"]);
    editor
        .click("Conditions panel")
        .right_click("Rock")
        .click("Rename…")
        .enter("Name", "Boulder");
    let key = dumped_actor(editor.saved().content(), "Dropped Key");
    assert_eq!(
        json!([key["Type"], key["Blocking"]]),
        json!(["Boulder", true])
    );
}

/// A tenth of a second of a square wave.
fn wave_file() -> Vec<u8> {
    let samples: Vec<u8> = (0..800)
        .map(|index| if index / 10 % 2 == 0 { 120 } else { 136 })
        .collect();
    let format = [1_u16, 1, 8000, 0, 8000, 0, 1, 8]
        .map(u16::to_le_bytes)
        .concat();
    [
        b"RIFF".as_slice(),
        &836_u32.to_le_bytes(),
        b"WAVEfmt ",
        &16_u32.to_le_bytes(),
        &format,
        b"data",
        &800_u32.to_le_bytes(),
        &samples,
    ]
    .concat()
}

#[test]
fn a_track_is_added_heard_given_and_renamed() {
    let mut editor = Driver::editing(&two_rooms());
    editor.sandbox.write("deep.dark.WAV", wave_file());
    editor.sandbox.write("noise.mp3", "not a sound");
    let add = |editor: &mut Driver, file: &str| {
        let path = editor.sandbox.path(file).display().to_string();
        editor
            .click_through(&["Sounds panel", "Add a sound file"])
            .enter("Path of the file", &path);
    };
    add(&mut editor, "noise.mp3");
    assert!(editor.says("noise.mp3: it is not a sound that can be played"));
    add(editor.click("Close"), "deep.dark.WAV");
    editor.click("Hear deep_dark");
    assert!(
        editor.has("Stop deep_dark") || editor.has("Hear deep_dark") && !editor.says("not a sound"),
        "it plays, has ended, or has no sound card"
    );

    editor
        .click_through(&["Hero", "Sound and light group", "BGM", "deep_dark"])
        .right_click("deep_dark")
        .click("Rename…")
        .enter("Name", "theme");
    let saved = editor.saved();
    assert_eq!(
        (
            dumped_actor(saved.content(), "Hero")["BGM"].clone(),
            problems(&saved).len()
        ),
        (json!("theme"), 0)
    );
    assert_eq!(
        saved.files()[&dungeon_content::GamePath::new("sounds/theme.wav")]
            .bytes()
            .unwrap(),
        &wave_file()
    );
}

#[test]
fn a_new_ability_is_named_in_the_table_while_its_form_is_out_of_view() {
    for hiding in ["Undo panel", "Enlarge this panel"] {
        let mut editor = Driver::editing(&two_rooms());
        editor
            .click_through(&["Abilities panel", hiding, "New ability"])
            .type_text("Rope")
            .key(Key::Enter);
        assert!(editor.content().abilities().get("Rope").is_some());
        assert!(!editor.has("Add to Battle Stats"), "{hiding}");
    }
}

#[test]
fn a_new_ability_takes_its_name_at_once_and_a_new_terrain_waits_for_its_first_tile() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .click_through(&["Abilities panel", "New ability"])
        .type_text("Rope")
        .key(Key::Enter);
    assert!(editor.content().abilities().get("Rope").is_some());
    editor
        .click_through(&["Terrains panel", "Make a terrain"])
        .enter("Name", "moss");
    assert!(
        editor
            .click("Map panel")
            .click("Terrains panel")
            .has("moss")
    );
}
