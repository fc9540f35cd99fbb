//! The Rules and Dialogue panels, rules that never run, and the cells of rules on the map.

use dungeon_tests::*;
use egui::{Key, Modifiers, PointerButton, Shape};
use egui_kittest::kittest::{NodeT, Queryable};
use serde_json::{Value, json};

use crate::dumped_actor;

/// With the Hero selected. The Cook has a rule, and another from the Granter Host; the game has one too.
fn with_rules(rules: Value) -> Driver {
    let say = |text| json!([{"When": "interact", "Do": [{"Say": text}]}]);
    let actors = json!([
        {"Unique Name": "Hero", "X": 1, "Y": 1, "Rules": rules},
        {"Unique Name": "Cook", "X": 3, "Y": 3, "Receiver": "Host", "Rules": say("Soup is on.")},
        {"Unique Name": "Host", "Granter": true, "Rules": say("Welcome.")},
    ]);
    let conditions = json!({"Rules": [{"When": "start", "Do": [{"Banner": "The Inn"}]}]});
    let cellar = json!({"Width": 4, "Height": 3, "Legend": [], "Layers": []});
    let more = [
        ("conditions.json", conditions),
        ("maps/cellar/map.json", cellar),
    ];
    let more = more.map(|(path, json)| (path, json.to_string().into()));
    Driver::editing(&cast(actors, "Name\nJam", &more))
}

fn rules(editor: &Driver) -> Value {
    dumped_actor(editor.content(), "Hero")["Rules"].clone()
}

fn count(editor: &Driver, label: &str) -> usize {
    editor.harness.query_all_by_label(label).count()
}

fn is_in_view(editor: &Driver, label: &str) -> bool {
    let (top, bottom) = (editor.node("Rules panel"), editor.node("Problems panel"));
    (top.rect().bottom()..bottom.rect().top()).contains(&editor.node(label).rect().center().y)
}

/// The colour in which the last frame painted this text, if it did.
fn painted(editor: &Driver, words: &str) -> Option<egui::Color32> {
    let mut shapes = editor.harness.output().shapes.iter();
    shapes.find_map(|clipped| match &clipped.shape {
        Shape::Text(text) if text.galley.text() == words => {
            Some(text.galley.job.sections[0].format.color)
        }
        _ => None,
    })
}

fn open_dialogue(editor: &mut Driver) -> &mut Driver {
    editor.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::D)
}

#[test]
fn the_rules_tab_comes_when_asked_for_and_goes_between_owners() {
    let mut editor = with_rules(json!([{"When": "step", "Do": [{"Give": "Jam"}]}]));
    assert!(!editor.has("Rules panel") && !editor.has("Dialogue panel"));
    editor.click("Open in the Rules tab");
    assert_eq!(count(&editor, "Give of rule 1, action 1"), 1);
    let [item, amount] =
        ["Give", "Amount"].map(|name| editor.node(&format!("{name} of rule 1, action 1")).rect());
    assert!((item.top() - amount.top()).abs() < 4.0 && amount.left() > item.right());

    editor.click("Rules of The game");
    editor.enter("Banner of rule 1, action 1", "The Hall");
    assert_eq!(
        editor.content().conditions().rules().unwrap()[0]["Do"],
        json!([{"Banner": "The Hall"}])
    );
    editor.type_into("Find an owner", "coo");
    assert!(!editor.has("Rules of Hero"));
    editor.click("Rules of Cook");
    assert!(editor.has("Go to rule 1 of Host") && editor.says("Then 1 rule from the Granter"));
    editor.click("Go to the rules of Host");
    editor.enter("Say of rule 1, action 1", "Come in.");
    assert_eq!(
        dumped_actor(editor.content(), "Host")["Rules"][0]["Do"][0]["Say"],
        "Come in."
    );

    editor.click("Close the Rules tab");
    assert!(!editor.has("Rules panel") && editor.has("Say of rule 1, action 1"));
    editor.choose_tile("wall").ctrl(Key::L).click("Add rule");
    editor.type_text("defeat").key(Key::Enter);
    assert!(editor.says("Never runs, since a tile has no defeat event"));
}

#[test]
fn rules_stand_beside_the_map_and_follow_what_is_clicked_there() {
    let mut editor = with_rules(json!([{"When": "step", "Do": [{"Wait": 5}]}]));
    editor.click_through(&["Edit", "Rules beside the map"]);
    assert!(editor.node("Map canvas").rect().right() < editor.node("Fold all").rect().left());
    editor.click("Drag rule 1, action 1").ctrl(Key::D);
    assert_eq!(rules(&editor)[0]["Do"], json!([{"Wait": 5}, {"Wait": 5}]));
    assert!(editor.click_cell(3, 3).has("Say of rule 1, action 1"));
    editor.click_through(&["Choose whose rules", "Rules of The game"]);
    assert!(editor.has("Banner of rule 1, action 1") && editor.has("Map canvas"));
    editor.click("Rules beside the map");
    assert!(editor.has("Fold all") && !editor.has("Map canvas"));
}

#[test]
fn any_block_with_lists_folds_to_a_summary_and_its_fold_moves_with_it() {
    let ask = json!({"Ask": "Jam?", "Choices": [{"Text": "Yes", "Do": [{"Give": "Jam"}]}, {"Text": "No"}]});
    let branch = json!({"If": "1", "Do": [{"Wait": 5}], "Else": [{"Win": true}]});
    let mut editor = with_rules(json!([{"When": "step", "Do": [ask, branch]}]));
    let (give, wait) = (
        "Give of rule 1, action 1, choice 1, action 1",
        "Wait of rule 1, action 2, action 1",
    );
    editor.ctrl(Key::L).click("Fold rule 1, action 1, choice 1");
    assert!(!editor.has(give) && editor.has("Give Jam"));
    editor.click("Fold rule 1, action 1");
    assert!(editor.has("“Yes”, “No”") && editor.has(wait));
    editor.click_through(&["Menu of rule 1, action 1", "Move down"]);
    assert!(editor.has("Unfold rule 1, action 2") && editor.has("Fold rule 1, action 1"));

    editor.click("Close the Rules tab").ctrl(Key::L);
    assert!(editor.has("Unfold rule 1, action 2"));

    editor.ctrl(Key::Z).click("Fold all");
    assert!(editor.has("Ask “Jam?”, If 1"));
    assert!(editor.click("Unfold rule 1").has("Wait 5; else Win"));
    assert!(editor.click("Unfold all").has(give) && editor.has(wait));
    assert!(!editor.editor().is_unsaved());
}

#[test]
fn a_problem_lands_on_its_block_in_the_rules_tab_however_far_down_and_folded() {
    let fine = json!({"When": "step", "If": "1", "Do": [{"Wait": 1}]});
    let mut many = vec![fine; 40];
    many.push(json!({"When": "step", "Do": [{"If": "1", "Do": [{"Say": ""}]}]}));
    let mut editor = with_rules(json!(many));
    editor.ctrl(Key::L).click_through(&[
        "Fold all",
        "Rules of Cook",
        "Map panel",
        "Problems panel",
        "Hero: rule 41, action 1, action 1 has no text",
    ]);
    assert!(is_in_view(&editor, "Say of rule 41, action 1, action 1"));
}

#[test]
fn a_new_rule_goes_before_the_one_that_would_hide_it() {
    let mut many = vec![json!({"When": "interact", "If": "1", "Do": []}); 30];
    many.extend([
        json!({"When": "hit", "With": "Jam"}),
        json!({"When": "timer", "Every": 5}),
        json!({"When": "interact", "Do": [{"Give": ""}]}),
        json!({"When": "timer", "Every": 60}),
    ]);
    let mut editor = with_rules(json!(many));
    let add = |editor: &mut Driver, event| {
        _ = editor.click("Add rule").type_text(event).key(Key::Enter);
    };
    add(editor.ctrl(Key::L), "interact");
    assert!(is_in_view(&editor, "If of rule 33"));
    editor.type_text("2").key(Key::Enter);
    assert_eq!(rules(&editor)[32], json!({"When": "interact", "If": 2}));
    add(&mut editor, "timer");
    assert_eq!(rules(&editor)[34], json!({"When": "timer"}));
    add(&mut editor, "hit");
    assert_eq!(rules(&editor)[36], json!({"When": "hit"}));
    assert!(is_in_view(&editor, "If of rule 37"));
    editor.key(Key::Delete);
    assert_eq!(rules(&editor).as_array().unwrap().len(), 36);
}

#[test]
fn a_rule_that_never_runs_says_why_and_is_moved_to_where_it_does() {
    let [plain, special] = [
        json!({"When": "step", "Do": [{"Wait": 1}]}),
        json!({"When": "step", "If": "1", "Do": [{"Wait": 2}]}),
    ];
    for opens_tab in [false, true] {
        let mut editor = with_rules(json!([plain, special, plain]));
        if opens_tab {
            editor.ctrl(Key::L);
        }
        assert!(editor.has("Never runs, since rule 1 has no If and comes first."));
        assert!(editor.says("Give that one an If") && !editor.has("Move rule 3 above rule 1"));
        editor.click("Move rule 2 above rule 1");
        assert_eq!(rules(&editor), json!([special, plain, plain]));
        assert!(!editor.enter("If of rule 2", "2").says("Never runs"));
    }
}

#[test]
fn a_cell_is_picked_on_any_map_and_then_the_rule_is_back() {
    let mut editor = with_rules(json!([{"When": "step", "Do": [{"Teleport": "Cook"}]}]));
    let other = "cellar";
    let pick = "Pick a cell for Teleport of rule 1, action 1";
    editor.ctrl(Key::L).click(pick);
    assert!(editor.says("Click the cell for the rule") && !editor.has("Fold all"));
    assert!(editor.click(other).key(Key::Escape).has("Fold all"));
    editor.click(pick);
    editor.click_at(editor.point(1, 1), PointerButton::Secondary);
    assert!(editor.has("Fold all") && !editor.editor().is_unsaved());

    editor.click_through(&[pick, other]).click_cell(2, 1);
    editor.enter("Y of Teleport of rule 1, action 1", "2");
    assert_eq!(
        rules(&editor)[0]["Do"],
        json!([{"Teleport": {"Map": other, "X": 2, "Y": 2}}])
    );
    assert_eq!(editor.editor().undo_steps().len(), 2);
    editor.click("Map panel");
    assert_eq!(painted(&editor, "Hero: Teleport"), None);
    assert!(painted(editor.click(other), "Hero: Teleport").is_some());
}

#[test]
fn a_cell_is_picked_during_play_beside_the_rules() {
    let mut editor = with_rules(json!([{"When": "hit", "Do": [{"Teleport": "Cook"}]}]));
    editor
        .click_through(&["Edit", "Rules beside the map"])
        .key(Key::F5);
    assert!(editor.node("Timeline").rect().width() > 50.0);
    editor
        .click("Pick a cell for Teleport of rule 1, action 1")
        .click_cell(2, 2);
    assert_eq!(
        rules(&editor)[0]["Do"][0]["Teleport"],
        json!({"Map": "hall", "X": 2, "Y": 2})
    );
    assert!(
        editor.editor().running_game().is_some() && editor.has("X of Teleport of rule 1, action 1")
    );
}

#[test]
fn a_pick_is_given_up_when_its_rule_changes_and_a_cell_can_be_typed() {
    let mut editor = with_rules(json!([{"When": "step", "Do": [{"Camera": "Cook"}]}]));
    editor.click("Camera of rule 1, action 1");
    editor.type_text("a cell").key(Key::Enter);
    editor.enter("X of Camera of rule 1, action 1", "3");
    assert_eq!(
        rules(&editor)[0]["Do"][0]["Camera"],
        json!({"Map": "hall", "X": 3, "Y": 0})
    );
    editor.click("Pick a cell for Camera of rule 1, action 1");
    assert!(!editor.ctrl(Key::Z).says("Click the cell for the rule"));
}

#[test]
fn the_cells_of_the_selected_actors_rules_are_drawn_and_the_chosen_one_stands_out() {
    let walk = json!({"Move": "Cook", "To": {"X": 4, "Y": 1}});
    let spawn = json!({"Spawn": "Host", "At": {"Map": "hall", "X": 2, "Y": 2}});
    let mut editor =
        with_rules(json!([{"When": "step", "Do": [walk, {"If": "1", "Do": [spawn]}]}]));
    let colors = |editor: &Driver| ["Move Cook", "Spawn Host"].map(|label| painted(editor, label));
    let [quiet, same] = colors(&editor);
    assert!(quiet.is_some() && quiet == same);
    let [strong, same] = colors(editor.click("Drag rule 1, action 1"));
    assert!(strong != quiet && same == quiet);
    assert_eq!(
        colors(editor.click("Drag rule 1, action 2")),
        [quiet, strong]
    );
    assert_eq!(colors(editor.click("Cook")), [None, None]);
}

#[test]
fn the_dialogue_table_is_searched_edited_and_leads_to_the_block() {
    let ask = json!({"Ask": "Jam?", "Speaker": "Mouse", "Choices": [{"Text": "Yes"}]});
    let mut editor = with_rules(json!([{"When": "step", "Do": [ask]}]));
    assert!(open_dialogue(&mut editor).has("5 lines"));
    for (search, found) in [("mouse", 1), ("choice", 1), ("say", 2), ("cook soup", 1)] {
        editor.type_into("Search the dialogue", search);
        assert!(editor.has(&format!("{found} of 5 lines")), "{search}");
    }
    let line = "Line of Cook, rule 1, action 1";
    assert!(editor.enter(line, "Stew is on.").has(line));
    assert_eq!(editor.editor().undo_steps().len(), 1);
    editor.click("Go to Cook, rule 1, action 1");
    let text = editor.node("Say of rule 1, action 1").accesskit_node();
    assert_eq!(text.value().unwrap(), "Stew is on.");
    assert!(!editor.ctrl(Key::Z).editor().is_unsaved());
    open_dialogue(&mut editor).type_into("Search the dialogue", "dragon");
    assert!(editor.has("0 of 5 lines") && editor.says("Try fewer"));
}

#[test]
fn the_dialogue_table_says_how_to_begin_and_makes_only_the_rows_in_view() {
    let mut editor = Driver::editing(&two_rooms());
    assert!(open_dialogue(&mut editor).says("No dialogue yet"));
    assert!(editor.click("Open the Rules tab").has("Add rule"));

    let talker = |number| {
        let say = |line| json!({"Say": format!("Line {line}x{number}z")});
        let says: Vec<_> = (0..100).map(say).collect();
        json!({"Unique Name": format!("Talker {number}"), "Rules": [{"When": "interact", "Do": says}]})
    };
    let mut actors: Vec<_> = (0..200).map(talker).collect();
    actors.push(json!({"Unique Name": "Hero", "X": 1, "Y": 1}));
    let mut editor = Driver::editing(&cast(json!(actors), "Name", &[]));
    assert!(open_dialogue(&mut editor).has("20000 lines"));
    assert!(
        editor
            .harness
            .query_all_by_label_contains("Line of")
            .count()
            < 50
    );
    editor.type_into("Search the dialogue", "99x199z");
    editor.enter("Line of Talker 199, rule 1, action 100", "The last word");
    assert_eq!(
        dumped_actor(editor.content(), "Talker 199")["Rules"][0]["Do"][99]["Say"],
        "The last word"
    );
}
