//! The ready Granters, the controls for what format 2 adds, breakpoints, and the balance.

use dungeon_content::{Format, Stored};
use dungeon_tests::*;
use egui::Key;
use serde_json::json;

use super::rpg::{
    blank_game, choose, expect, game, place, place_enemy, place_ready, read_line, set,
};
use super::rules::{add, pick};
use crate::dumped_actor;

#[test]
fn each_ready_granter_works_as_it_comes_and_is_one_undo_step() {
    let mut editor = blank_game();
    let before = editor.content().clone();
    editor
        .click_through(&["Ready Granters", "Ready Villager"])
        .ctrl(Key::Z);
    assert!(*editor.content() == before && before.format() == Format::One);

    editor
        .click_through(&["Game", "New ability"])
        .enter("Name", "Gem");
    set(place(&mut editor, "Gate", 9, 3), &[]);
    editor.click_through(&["Puzzle group", "Sealed"]);
    pick(
        place_ready(&mut editor, "Treasure Chest", 1, 1).enter("Ess", "12"),
        "Slot 1: empty",
        "Gem",
    );
    place_ready(&mut editor, "Inn", 2, 1).enter("Price", "7");
    pick(place_ready(&mut editor, "Lever", 3, 1), "Opens", "Gate");
    place_ready(&mut editor, "Save Point", 4, 1);
    place_ready(&mut editor, "Villager", 5, 1);
    editor.click("Gate").enter("Unique Name", "Portcullis");
    assert_eq!(problems(&editor.saved()), [""; 0]);

    assert!(
        editor
            .key(Key::F5)
            .walk(Key::W, 1)
            .has("Found Gem and 12 Ess")
    );
    assert!(editor.walk(Key::W, 1).has("Chest is empty"));
    read_line(editor.walk(Key::D, 1).walk(Key::W, 1));
    read_line(choose(&mut editor, "Rest for 7 of your 12 Ess"));
    expect(&editor, "ess == 5");
    expect(
        editor.walk(Key::D, 1).walk(Key::W, 1),
        "open(\"Portcullis\")",
    );
    expect(editor.walk(Key::W, 1), "not open(\"Portcullis\")");
    assert!(editor.walk(Key::D, 1).walk(Key::W, 1).has("Saved"));
    assert_eq!(
        read_line(editor.walk(Key::D, 1).walk(Key::W, 1)),
        "Fine weather for it."
    );
}

#[test]
fn elements_states_and_drops_are_set_by_pickers_and_seen_in_battle() {
    let mut editor = blank_game();
    set(
        editor
            .click_through(&["Game", "New Granter…"])
            .enter("Name", "On Fire"),
        &[("Display Name", "Burning")],
    );
    editor
        .click_through(&["Game", "New ability"])
        .enter("Name", "Torch");
    editor
        .click_through(&["Target", "enemy"])
        .enter("damage", "1");
    editor.click_through(&[
        "Add to Battle Stats",
        "Add element",
        "Add to Battle Stats",
        "Add state",
        "On Fire",
    ]);
    editor
        .click_through(&["Add to Battle Stats", "Add turns"])
        .enter("turns", "3");
    editor.click_through(&["Map panel", "Hero"]);
    pick(&mut editor, "Slot 1: empty", "Torch");
    set(
        place_enemy(&mut editor, "Bush", 2, 2),
        &[("HP", "20"), ("Attack", "0")],
    );
    editor.click_through(&["Add to Weak", "fire"]);
    pick(&mut editor, "Add to Drops", "Torch");
    editor.enter("Torch in Drops", "150");
    assert!(editor.says("150 is not a chance from 0 to 100"));
    editor.enter("Torch in Drops", "25");
    let bush = dumped_actor(editor.saved().content(), "Bush");
    assert_eq!(
        (&bush["Weak"], &bush["Drops"]),
        (&json!(["fire"]), &json!({"Torch": 25}))
    );

    editor.key(Key::F5).walk(Key::D, 1);
    assert!(!editor.has("weak to fire"));
    choose(choose(&mut editor, "Torch"), "Bush");
    assert!(editor.has("weak to fire") && editor.has("Burning 2"));
}

#[test]
fn a_rule_is_given_an_own_value_a_call_and_a_note() {
    let mut editor = blank_game();
    editor
        .click_through(&["Game", "New ability"])
        .enter("Name", "Gem");
    add(
        editor.ctrl(Key::L).click("Rules of The game"),
        "rule 1",
        "call",
    );
    editor.enter("Name of rule 1", "Gift");
    add(&mut editor, "rule 1, action 1", "give");
    pick(&mut editor, "Give of rule 1, action 1", "an own value");
    add(&mut editor, "rule 1, action 2", "note");
    editor.enter("Note of rule 1, action 2", "Each giver says what.");
    add(
        place(&mut editor, "Aunt", 2, 2).click("Blocking"),
        "rule 1",
        "interact",
    );
    add(&mut editor, "rule 1, action 1", "call");
    pick(
        editor.click_through(&["Call of rule 1, action 1", "Gift"]),
        "Item",
        "Gem",
    );
    editor
        .ctrl(Key::L)
        .click("Rules of The game")
        .enter("Name of rule 1", "Present");
    assert_eq!(problems(&editor.saved()), [""; 0]);
    expect(editor.key(Key::F5).walk(Key::D, 1), "has(\"Gem\")");
}

#[test]
fn the_running_block_is_lit_and_a_breakpoint_pauses_on_it() {
    let mut editor = Driver::editing(&cook(
        json!([{"Wait": 5}, {"Say": "Soup."}, {"Set": "fed"}]),
        json!([]),
    ));
    editor
        .click("Cook")
        .click_through(&["Menu of rule 1, action 2", "Pause Play here"]);
    editor.click_through(&["Menu of rule 1, action 1", "Duplicate"]);
    assert!(
        editor.has("Breakpoint at rule 1, action 3")
            && !editor.has("Breakpoint at rule 1, action 2")
    );

    editor
        .click("Hero")
        .key(Key::F5)
        .key(Key::D)
        .wait_for(|editor| editor.says("Paused at rule 1, action 3"));
    let tick = game(&editor).ticks();
    assert!(
        editor.settle().has("Running rule 1, action 3")
            && editor.has("Game")
            && game(&editor).ticks() == tick
    );
    editor.click("Breakpoint at rule 1, action 3").key(Key::F9);
    editor.wait_for(|editor| !editor.has("Running rule 1, action 2"));
    assert!(
        editor.has("Running rule 1, action 3") && !editor.has("Breakpoint at rule 1, action 3")
    );
    assert!(!editor.key(Key::F5).says("Running rule"));
}

fn duel() -> Stored {
    let cast = json!({"H": {"Speed": 2}, "o": {"Unique Name": "Ogre", "Hostile": true, "HP": 6, "Attack": 4}});
    Sketch::drawn(&["H........oG"], cast).game()
}

#[test]
fn the_balance_is_plotted_and_the_review_says_what_changed() {
    let sandbox = Sandbox::default();
    sandbox.put(
        &dungeon_slots::Location::Slot(name("duel")),
        "joy",
        duel().files(),
    );
    sandbox.dungeon("--user joy publish duel").succeeded();
    let mut editor = Driver::start(
        sandbox,
        "joy",
        Some(dungeon_slots::Location::Slot(name("duel"))),
    );
    editor
        .click_through(&["Play", "Measure the balance"])
        .wait_for(|editor| editor.says("Won on 100% of 200 seeds"));
    assert!(
        editor.has("Chance of a win of Ogre: 100%, in 200 fights")
            && editor.says("HP on arrival of Ogre: 10")
    );

    set(editor.click("Go to Ogre"), &[("HP", "9")]);
    editor.click("Balance panel");
    assert!(editor.says("The game has been edited since"));
    set(place_enemy(&mut editor, "Rat", 1, 0), &[("HP", "1")]);
    editor
        .click("Publish…")
        .wait_for(|editor| editor.says("Rat is new on the way"));
}

#[test]
fn the_balance_is_printed_as_a_table_or_as_json() {
    let sandbox = Sandbox::with_game(&duel());
    let json = sandbox
        .dungeon("balance ./game --seeds 7 --json")
        .succeeded()
        .json();
    assert_eq!(
        (
            &json["seeds"],
            &json["fights"][0]["actor"],
            &json["fights"][0]["win_rate"]
        ),
        (&json!(7), &json!("Ogre"), &json!(1.0))
    );
    assert!(
        sandbox
            .dungeon("balance ./game")
            .succeeded()
            .stdout
            .contains("Ogre   100%     10/10")
    );
    sandbox
        .dungeon("balance ./game --seeds 0")
        .refused(2, "--seeds");
    let shut = Sandbox::with_game(&Sketch::drawn(&["HDG"], json!({})).game());
    shut.dungeon("balance ./game").refused(1, "no way to win");
}

#[test]
fn a_letter_that_misses_its_field_in_the_rules_tab_chooses_no_tool() {
    let mut editor = blank_game();
    assert!(editor.ctrl(Key::L).key(Key::E).has("Fold all"));
    assert!(editor.click("Map panel").key(Key::B).says("paint"));
}

#[test]
fn a_whole_dungeon_is_made_of_ready_granters() {
    let mut editor = blank_game();
    for (name, x) in [("Locked Door", 2), ("Locked Door", 3), ("Goal", 4)] {
        place_ready(&mut editor, name, x, 2);
    }
    for x in [1, 2] {
        editor
            .click_through(&["Ready Granters", "Picture of Key"])
            .click_cell(x, 1);
    }
    assert_eq!(problems(&editor.saved()), [""; 0]);

    assert_eq!(editor.key(Key::F5).walk(Key::D, 2).hero(), (1, 2));
    editor.walk(Key::W, 1).walk(Key::S, 1).walk(Key::D, 4);
    expect(
        &editor,
        "open(\"Locked Door 1\") and not open(\"Locked Door 2\")",
    );
    editor.walk(Key::W, 1).walk(Key::S, 1).walk(Key::D, 3);
    assert_eq!(game(&editor).mode(), dungeon_sim::Mode::Won);
}

#[test]
fn a_new_hero_beats_the_ready_slime() {
    let mut editor = blank_game();
    set(
        place_ready(&mut editor, "Slime", 2, 2),
        &[("Step Ticks", "600")],
    );
    let fight = format!(
        "move right{}",
        "; choose Attack; press confirm; wait 200".repeat(3)
    );
    let end = play(&editor.saved(), &fight).unwrap();
    assert!(
        end.evaluate("mode == \"world\" and leader.Experience == 2")
            .unwrap()
            .is_true()
    );
}

#[test]
fn a_click_on_an_actors_portrait_chooses_its_sprite() {
    let mut editor = blank_game();
    place_ready(&mut editor, "Sign", 1, 1).click_through(&[
        "Hero",
        "Choose its Sprite",
        "ready_sign",
    ]);
    assert_eq!(
        dumped_actor(editor.content(), "Hero")["Sprite"],
        json!(["ready_sign.csv"])
    );
}

#[test]
fn the_ready_shopkeeper_sells_and_the_ready_companion_joins() {
    let mut editor = blank_game();
    editor
        .click_through(&["Game", "New ability"])
        .enter("Name", "Gem");
    editor.click("Map panel");
    pick(
        place_ready(&mut editor, "Shopkeeper", 1, 1),
        "Slot 1: empty",
        "Gem",
    );
    place_ready(&mut editor, "Companion", 2, 2);
    let steps = "move right; read; move up; choose Gem; expect has(\"Gem\")";
    assert_eq!(play(&editor.saved(), steps).unwrap().party().len(), 2);
}

#[test]
fn a_click_in_the_actors_list_keeps_the_rules_tab_in_view() {
    let mut editor = blank_game();
    place_ready(&mut editor, "Sign", 1, 1)
        .key(Key::Enter)
        .ctrl(Key::L)
        .click("Hero");
    assert!(editor.has("Add rule") && editor.has("Rules of Hero"));
    assert!(!editor.has("Map canvas"));
}

#[test]
fn by_name_finds_a_character_as_it_is_typed() {
    let mut editor = blank_game();
    place_ready(&mut editor, "Companion", 2, 2);
    place(&mut editor, "Twin", 4, 4);
    pick(&mut editor, "By name", "ready_companion");
    let animations = &dumped_actor(editor.content(), "Twin")["Animations"];
    assert!(animations.to_string().contains("ready_companion_walk_up_1"));
}

#[test]
fn a_door_that_gets_a_new_picture_opens_as_that_one_does() {
    let mut editor = Driver::editing(&sample_game("stolen-wind"));
    place_ready(&mut editor, "Locked Door", 3, 6).enter("Unique Name", "Wicket");
    pick(&mut editor, "Choose its Sprite", "gate");
    assert_eq!(
        dumped_actor(editor.content(), "Wicket")["Open Sprite"],
        json!(["gate_open.csv"])
    );
}
