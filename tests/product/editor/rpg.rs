//! The parts of an ordinary first chapter, each made from a blank game and played.

use dungeon_content::{Format, Stored};
use dungeon_sim::{Game, Mode};
use dungeon_slots::Sample;
use dungeon_tests::*;
use egui::Key;

use super::rules::{add, pick};

/// One map, with the Hero at 1, 2.
pub(super) fn blank_game() -> Driver {
    let mut editor = Driver::editing(&Stored::read(Sample::EMPTY.files()).unwrap());
    editor.click_through(&["Make a map", "Create"]);
    place(&mut editor, "Hero", 1, 2);
    editor
}

pub(super) fn place<'a>(editor: &'a mut Driver, name: &str, x: i32, y: i32) -> &'a mut Driver {
    editor
        .click_through(&["Map panel", "New actor"])
        .click_cell(x, y)
        .enter("Unique Name", name)
}

pub(super) fn place_enemy<'a>(
    editor: &'a mut Driver,
    name: &str,
    x: i32,
    y: i32,
) -> &'a mut Driver {
    place(editor, name, x, y)
        .type_into("Find a property", "Hostile")
        .click("Hostile")
}

pub(super) fn place_ready<'a>(
    editor: &'a mut Driver,
    name: &str,
    x: i32,
    y: i32,
) -> &'a mut Driver {
    editor
        .click_through(&["Ready Granters", &format!("Ready {name}")])
        .click_cell(x, y)
}

/// Finds each property of the selected actor, and types its value.
pub(super) fn set(editor: &mut Driver, values: &[(&str, &str)]) {
    for (name, value) in values {
        editor
            .type_into("Find a property", name.split(" in ").last().unwrap())
            .enter(name, value);
    }
    editor.type_into("Find a property", "");
}

pub(super) fn game(editor: &Driver) -> &Game {
    editor.editor().running_game().unwrap()
}

#[track_caller]
pub(super) fn expect(editor: &Driver, condition: &str) {
    assert!(
        game(editor).evaluate(condition).unwrap().is_true(),
        "{condition}: {:#}",
        game(editor).report()["actors"]
    );
}

/// Waits for a row of the game's panel, clicks it, and waits until the player has a say again.
#[track_caller]
pub(super) fn choose<'a>(editor: &'a mut Driver, row: &str) -> &'a mut Driver {
    editor.wait_for(|editor| {
        game(editor)
            .menus()
            .last()
            .is_some_and(|menu| menu.rows.iter().any(|own| own.label == row))
    });
    while game(editor)
        .menus()
        .last()
        .is_some_and(|menu| menu.rows[menu.cursor].label != row)
    {
        editor.key(Key::ArrowDown);
    }
    editor.walk(Key::Enter, 1)
}

pub(super) fn read_line(editor: &mut Driver) -> String {
    let line = game(editor).speech().unwrap().text.clone();
    editor.wait_for(|editor| editor.has(&line));
    if game(editor).menus().is_empty() {
        editor.key(Key::Enter);
    }
    line
}

#[test]
fn ten_different_signs_come_from_one_granter() {
    let mut editor = blank_game();
    for x in 1..=10 {
        place_ready(&mut editor, "Sign", x, 1)
            .type_text(&format!("Milestone {x}"))
            .key(Key::Enter);
    }
    assert!(editor.node("Text").rect().bottom() < editor.node("Unique Name").rect().top());
    let saved = editor.saved();
    assert_eq!(
        (saved.content().format(), saved.content().actors().len()),
        (Format::Two, 12)
    );
    assert_eq!(problems(&saved), [""; 0]);

    editor
        .click_through(&["Edit", "Edit the dialogue"])
        .enter("Line of Sign 10, Text", "The end");
    editor.key(Key::F5);
    for x in 1..=10 {
        editor.key(Key::W);
        assert_eq!(game(&editor).speech().unwrap().speaker, "Sign");
        let wanted = if x < 10 {
            format!("Milestone {x}")
        } else {
            "The end".to_owned()
        };
        assert_eq!(read_line(&mut editor), wanted);
        editor.walk(Key::D, 1);
    }
}

#[test]
fn a_companion_joins_and_fights() {
    let mut editor = blank_game();
    set(
        place(&mut editor, "Wren", 1, 1).click("Blocking"),
        &[("Attack", "7"), ("Speed", "9")],
    );
    add(&mut editor, "rule 1", "interact");
    add(&mut editor, "rule 1, action 1", "join");
    pick(&mut editor, "Join of rule 1, action 1", "self");
    set(
        place_enemy(&mut editor, "Slime 1", 3, 2),
        &[("Display Name", "Slime"), ("HP", "7")],
    );

    editor.key(Key::F5).walk(Key::W, 1);
    assert!(editor.has("Wren joins the party"));
    editor.walk(Key::D, 2);
    assert!(editor.has("Turns: Wren, Hero, Slime"));
    choose(choose(&mut editor, "Attack"), "Slime");
    expect(&editor, "mode == \"world\" and not present(\"Slime 1\")");
}

#[test]
fn a_level_is_gained_and_shown_with_what_it_brings() {
    let mut editor = blank_game();
    editor.key(Key::F5).key(Key::I);
    assert!(game(&editor).mode() == Mode::Party && !editor.has("Level 1"));
    editor
        .key(Key::F5)
        .click_through(&["Game", "New ability"])
        .enter("Name", "Spark");
    editor.click_through(&["Map panel", "Hero"]);
    set(
        &mut editor,
        &[
            ("Speed", "5"),
            ("MP", "4"),
            ("HP in Growth", "3"),
            ("Attack in Growth", "2"),
        ],
    );
    pick(&mut editor, "Add to Learns", "Spark");
    set(
        place_enemy(&mut editor, "Rat", 2, 2),
        &[("HP", "1"), ("XP", "12")],
    );

    choose(choose(editor.key(Key::F5).walk(Key::D, 1), "Attack"), "Rat");
    for words in [
        "+12 XP",
        "Reached Level 2!",
        "+3 HP  +2 Attack",
        "Learned Spark",
    ] {
        assert!(editor.has(words), "{words}");
    }
    editor.key(Key::I);
    assert!(editor.has("Level 2") && editor.has("18 XP to go") && editor.has("4/4 MP"));
}

#[test]
fn a_lever_lays_a_bridge() {
    let mut editor = blank_game();
    for tile in ["bridge", "water"] {
        editor
            .click_through(&["Game", "New tile…"])
            .enter("Name", tile);
    }
    editor
        .click_through(&["Blocking", "Map panel"])
        .key(Key::B)
        .drag(&[(2, 2), (3, 2)]);
    place_ready(&mut editor, "Lever", 1, 1);
    add(editor.ctrl(Key::L), "rule 1", "interact");
    add(&mut editor, "rule 1, action 1", "set tile");
    pick(&mut editor, "Set Tile of rule 1, action 1", "bridge");
    add(&mut editor, "rule 1, action 2", "open");
    pick(&mut editor, "Open of rule 1, action 2", "self");
    let layer = editor.content().maps().iter().next().unwrap().1.layers()[0]
        .name()
        .to_string();
    editor.click_through(&["Layer of rule 1, action 1", &layer]);
    editor.enter("Width of rule 1, action 1", "2");
    editor
        .click("Pick a cell for At of rule 1, action 1")
        .click_cell(2, 2);
    assert_eq!(problems(&editor.saved()), [""; 0]);

    assert_eq!(editor.key(Key::F5).walk(Key::D, 1).hero(), (1, 2));
    assert_eq!(editor.walk(Key::W, 1).walk(Key::D, 3).hero(), (4, 2));
    expect(&editor, "open(\"Lever 1\")");
}

#[test]
fn a_boss_heals_when_low_and_can_be_lost_to() {
    let mut editor = blank_game();
    set(
        &mut editor,
        &[("HP", "10"), ("Attack", "3"), ("Speed", "5")],
    );
    editor
        .click_through(&["Game", "New ability"])
        .enter("Name", "Mend");
    editor
        .click_through(&["Kind", "ability", "Target", "self"])
        .enter("heal", "6");
    set(
        place(&mut editor, "Ogre", 2, 2).click("Blocking"),
        &[("HP", "8"), ("Attack", "5")],
    );
    pick(&mut editor, "Slot 1: empty", "Mend");
    add(editor.ctrl(Key::L), "rule 1", "turn");
    editor.enter("If of rule 1", "self.HP < 4");
    add(&mut editor, "rule 1, action 1", "use");
    pick(&mut editor, "Use of rule 1, action 1", "Mend");
    add(&mut editor, "rule 2", "interact");
    add(&mut editor, "rule 2, action 1", "battle");
    pick(&mut editor, "Battle of rule 2, action 1", "self");
    editor.click_through(&["Menu of rule 2, action 1", "Add Else"]);
    add(&mut editor, "rule 2, action 1, else action 1", "say");
    editor.enter(
        "Say of rule 2, action 1, else action 1",
        "Come back stronger.",
    );
    assert_eq!(problems(&editor.saved()), [""; 0]);

    editor.key(Key::F5).walk(Key::D, 1);
    for hit_points in [
        "Ogre.HP == 5 and Hero.HP == 5",
        "Ogre.HP == 8 and Hero.HP == 5",
    ] {
        expect(choose(choose(&mut editor, "Attack"), "Ogre"), hit_points);
    }
    choose(choose(&mut editor, "Attack"), "Ogre");
    assert_eq!(read_line(&mut editor), "Come back stronger.");
    expect(
        &editor,
        "mode == \"world\" and Hero.HP > 0 and present(\"Ogre\")",
    );
}
