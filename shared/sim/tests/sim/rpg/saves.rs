//! Several saves, and what format 2 puts in them.

use dungeon_sim::{Save, Setup};

use super::*;

fn labels(game: &Game) -> Vec<String> {
    let rows = game.menus().pop().unwrap().rows;
    rows.iter()
        .map(|row| format!("{} {}", row.label, row.detail).trim().to_owned())
        .collect()
}

#[test]
fn all_that_the_new_blocks_change_is_in_a_save() {
    let offstage = json!([{"Unique Name": "Wren", "MP": 4}, {"Unique Name": "Charm", "Granter": true, "Defense": 5}]);
    let actions = json!([
        {"Join": "Wren"}, {"Gain": 11}, {"Set": "self.mood", "To": "\"glad\""}, {"Set": "Wren.MP", "To": 1}, {"Afflict": "Charm"},
        {"Set Tile": "floor", "Layer": "ground", "At": {"X": 2, "Y": 0}}, {"Objective": "Go", "Quest": "Way"}, {"Music": "boss"}, {"Save": true},
    ]);
    let game = rpg(
        &["aH#G"],
        json!({"a": doing(actions)}),
        offstage,
        json!({"Growth": {"Level XP": [10]}}),
    );
    let before = check(&game, "move left");
    let mut setup = Setup::default();
    setup.is_from_title = true;
    setup.save = Some(Save::from_bytes(&before.last_save().unwrap().to_bytes()).unwrap());
    let steps = format!("{setup}choose Continue; expect Hero.Defense == 5 and Wren.Level == 2");
    let after = check(&game, &steps);
    for key in ["actors", "party", "quests", "music"] {
        assert_eq!(after.report()[key], before.report()[key], "{key}");
    }
    check(&game, &format!("{steps}; walk-to 3 0; expect won"));
}

#[test]
fn a_player_keeps_several_saves_and_one_is_made_at_each_new_map() {
    let cast = json!({"p": {"Portal": {"Map": "cellar", "X": 0, "Y": 0}}});
    let game = rpg(&["H.p|..."], cast, json!([]), json!({}));
    let steps = "move right; press pause; choose Save; move right; wait 60; move right; press pause; choose \"Save as\"; choose \"Save 3\"; press pause; choose Load";
    let rows = labels(&check(&game, steps));
    let starts = ["Automatic cellar", "Save 1 hall", "Save 3 cellar", "Back"];
    assert!(
        rows.len() == 4
            && rows
                .iter()
                .zip(starts)
                .all(|(row, start)| row.starts_with(start)),
        "{rows:?}"
    );
    check(
        &game,
        &format!("{steps}; choose \"Save 1\"; expect map == \"hall\" and x == 1"),
    );
    let again = format!("{steps}; press cancel; choose \"Save as\"; choose \"Save 1\"");
    let loaded = "choose Load; choose \"Save 1\"";
    check(
        &game,
        &format!("{again}; press confirm; press cancel; {loaded}; expect map == \"hall\""),
    );
    check(
        &game,
        &format!("{again}; choose \"Save 1\"; press pause; {loaded}; expect map == \"cellar\""),
    );
    check(
        &game,
        &format!("{steps}; choose Automatic; expect map == \"cellar\" and x == 0"),
    );
}

#[test]
fn a_save_on_a_cell_that_a_rule_has_walled_up_keeps_its_place() {
    let crumbling = json!({"Rules": [{"When": "step", "Do": [{"Set Tile": "wall", "Layer": "ground"}, {"Save": true}]}]});
    let game = rpg(&["H.c."], json!({"c": crumbling}), json!([]), json!({}));
    check(
        &game,
        "move right 3; press pause; choose Load; choose Automatic; expect x == 2",
    );
}
