//! Own values, calls, rolls, the party, changed tiles and the journal.

use dungeon_content::property::actor;
use dungeon_content::{Direction, Document, Subject};
use dungeon_sim::{Action, Input, RuleOwner, Timeline};

use super::*;

#[test]
fn one_granter_reads_and_sets_the_values_of_each_receiver() {
    let mut chest = doing(
        json!([{"If": "self.opened", "Do": [{"Say": "Empty"}], "Else": [{"Give": "{self.Item}"}, {"Set": "self.opened"}, {"Say": "{self.Long_Text}"}]}]),
    );
    chest["Unique Name"] = "Box".into();
    chest["Granter"] = true.into();
    chest["Display Name"] = "Old box".into();
    let cast = json!({"a": {"Receiver": "Box", "Item": "Gem", "Long Text": "Shiny"}, "b": {"Receiver": "Box", "Item": "Key"}});
    let game = rpg(&["aHb"], cast, json!([chest]), json!({}));
    assert_eq!(problems(&game), [""; 0]);
    let played = check(
        &game,
        "move left; expect has(\"Gem\") and a0.opened and not b2.opened",
    );
    assert_eq!(
        played.report()["dialogue"],
        json!({"speaker": "Old box", "text": "Shiny"})
    );
    check(
        &game,
        "move left; read; move left; read; move right; expect amount(\"Gem\") == 1 and has(\"Key\") and b2.Long_Text == 0",
    );
}

#[test]
fn a_treasure_gives_all_at_once_and_stays_open() {
    let treasure = json!({"Type": "Treasure", "Ess": 7, "Inventory": ["Gem", "Key"]});
    let game = rpg(&["Ht"], json!({"t": treasure}), json!([]), json!({}));
    check(
        &game,
        "move right 2; expect mode == \"world\" and ess == 7 and amount(\"Gem\") == 1 and has(\"Key\") and open(\"t1\") and x == 0",
    );
}

#[test]
fn a_call_has_the_same_self_and_a_circle_of_calls_is_stopped_and_named() {
    let call = |name, actions| json!({"When": "call", "Name": name, "Do": actions});
    let rules = json!([
        call(
            "Greet",
            json!([{"Set": "who", "To": "self"}, {"Stop": true}, {"Set": "never"}])
        ),
        call("Ping", json!([{"Call": "Pong"}])),
        call("Pong", json!([{"Call": "Ping"}])),
    ]);
    let cast = json!({"a": doing(json!([{"Call": "greet"}, {"Set": "after"}])), "b": doing(json!([{"Call": "Ping"}]))});
    let game = rpg(&["aHb"], cast, json!([]), json!({"Rules": rules}));
    check(
        &game,
        "move left; expect who == \"a0\" and after and not never",
    );
    let fault = play(&game, "move right").err().unwrap();
    assert!(
        fault.contains("loops for ever, by the calls Ping → Pong → Ping"),
        "{fault}"
    );
}

#[test]
fn a_roll_follows_the_seed_and_takes_every_value() {
    let game = rpg(
        &["Ha"],
        json!({"a": doing(json!([{"Roll": "die", "From": -1, "To": 2}]))}),
        json!([]),
        json!({}),
    );
    let rolled = |seed| {
        check(&game, &format!("seed {seed}; move right")).report()["flags"]["die"].to_string()
    };
    let values: std::collections::BTreeSet<_> = (0..40).map(rolled).collect();
    assert_eq!(Vec::from_iter(values), ["-1", "0", "1", "2"]);
    assert_eq!(rolled(7), rolled(7));
}

#[test]
fn a_member_joins_with_its_things_follows_and_stays_where_it_leaves() {
    let mut wren = doing(json!([{"Join": "self"}]));
    wren["Inventory"] = json!(["Key"]);
    let cast = json!({"w": wren, "a": doing(json!([{"Leave": "w1"}])), "b": doing(json!([{"Leave": "Hero"}]))});
    let game = rpg(&["Hw...a", "b...b."], cast, json!([]), json!({}));
    let joined = check(&game, "move right 5; expect x == 4 and has(\"Key\")").report();
    assert_eq!(
        (&joined["party"], &joined["actors"]["w1"]["X"]),
        (&json!(["Hero", "w1"]), &json!(3))
    );
    check(
        &game,
        "move right 6; expect not has(\"Key\") and present(\"w1\"); move left; expect has(\"Key\")",
    );
    check(
        &game,
        "ess 5; move right 5; move down; expect leader == \"w1\" and ess == 5",
    );
    assert!(
        play(&game, "move down")
            .err()
            .unwrap()
            .contains("the last of the party")
    );
}

fn bridge() -> Stored {
    let lever = doing(
        json!([{"Set Tile": "floor", "Layer": "ground", "At": {"X": 2, "Y": 0}, "Width": 2}, {"Say": "Clunk"}]),
    );
    rpg(&["aH##.G"], json!({"a": lever}), json!([]), json!({}))
}

#[test]
fn changed_tiles_change_what_blocks() {
    check(
        &bridge(),
        "move right; expect x == 1; move left; read; walk-to 5 0; expect won",
    );
}

#[test]
fn changed_tiles_are_rewound_and_outlast_a_live_edit() {
    let stored = bridge();
    let mut timeline = Timeline::new(Game::new(stored.content(), 0).unwrap());
    let tile = |timeline: &Timeline| {
        let map = timeline.game().map().1;
        let cell = dungeon_content::Surface::get(&**map.layers()[0].cells(), at(3, 0));
        map.tile(cell).unwrap().to_owned()
    };
    timeline.tick(&[]);
    timeline.tick(&[Input::Press(Action::Move(Direction::Left))]);
    assert_eq!(tile(&timeline), "floor");
    let waiting = timeline.game().blocks_waiting();
    assert_eq!(
        timeline.game().blocks_run().skip(1).collect::<Vec<_>>(),
        waiting
    );
    assert_eq!(waiting[0].owner, RuleOwner::Actor("a0".to_owned()));

    let mut document = Document::new(stored.content().clone());
    let (hero, _) = stored.content().actors().nth(1).unwrap();
    let value = dungeon_content::Value::Flag(true);
    document
        .edit("Edit", |edit| {
            edit.set_property(&Subject::Actor(hero), actor::HEAVY.name, Some(value))
        })
        .unwrap();
    timeline.edit(document.content()).unwrap();
    assert_eq!(tile(&timeline), "floor");
    timeline.seek(1);
    assert_eq!(tile(&timeline), "wall");
}

#[test]
fn a_move_in_the_background_lets_play_go_on() {
    let walker = doing(json!([{"Move": "self", "To": {"X": 5, "Y": 0}, "Background": true}]));
    let game = rpg(&["Ha...."], json!({"a": walker}), json!([]), json!({}));
    let report = check(&game, "move right; expect mode == \"world\"; wait 200").report();
    assert_eq!(report["actors"]["a1"]["X"], 5);
}

#[test]
fn a_shop_block_waits_for_the_panel() {
    let shop = json!({"Unique Name": "Stock", "Trade": true, "Inventory": ["Gem"]});
    let cast = json!({"a": doing(json!([{"Shop": "Stock"}, {"Set": "after"}, {"Music": "boss"}]))});
    let game = rpg(&["Ha"], cast, json!([shop]), json!({}));
    let steps = "ess 10; move right; expect mode == \"shop\" and not after; choose Gem; press cancel; expect after and has(\"Gem\")";
    assert_eq!(check(&game, steps).music(), "boss");
}

#[test]
fn people_face_the_leader_and_bags_are_left_as_the_conditions_say() {
    let cast = json!({"a": doing(json!([{"Set": "met"}])), "r": {"Hostile": true, "HP": 1}});
    for (is_on, facing, bags) in [(true, "right", 0), (false, "down", 1)] {
        let conditions = json!({"Story": {"Face Leader": is_on}, "Battle": {"Empty Bags": !is_on}});
        let game = rpg(&["aHr"], cast.clone(), json!([]), conditions);
        let steps = format!(
            "move left; move right; choose Attack; choose r2; expect count(\"Body Bag\") == {bags}"
        );
        assert_eq!(
            check(&game, &steps).report()["actors"]["a0"]["Facing"],
            facing
        );
    }
}

#[test]
fn the_journal_keeps_several_quests() {
    let objective = |quest, text| json!({"Objective": text, "Quest": quest});
    let cast = json!({"a": doing(json!([objective("Rats", "Clear the cellar"), objective("Ring", "Find the ring")])), "b": doing(json!([objective("Ring", "")]))});
    let game = rpg(&["aHb"], cast, json!([]), json!({}));
    assert_eq!(check(&game, "move left").objective(), "Find the ring");
    let played = check(&game, "move left; move right; press pause; choose Journal");
    assert_eq!(played.objective(), "Clear the cellar");
    let rows = played.menus().pop().unwrap().rows;
    let rows: Vec<_> = rows
        .iter()
        .map(|row| (row.label.as_str(), row.detail.as_str()))
        .collect();
    assert_eq!(rows, [("Rats", ""), ("Ring", "done"), ("Back", "")]);
}

#[test]
fn a_line_shows_display_names_and_a_field_takes_unique_ones() {
    let mut slime = doing(json!([{"Open": "{self}"}, {"Say": "{self} greets {leader}"}]));
    slime["Display Name"] = "Slime".into();
    let game = rpg(
        &["Ha"],
        json!({"a": slime, "H": {"Display Name": "Ada"}}),
        json!([]),
        json!({}),
    );
    assert_eq!(
        check(&game, "move right; expect open(\"a1\")")
            .speech()
            .unwrap()
            .text,
        "Slime greets Ada"
    );
}

#[test]
fn with_keep_keys_a_key_is_neither_sold_nor_dropped() {
    for (keeps, left) in [(true, 1), (false, 0)] {
        let cast = json!({"H": {"Inventory": ["Key"]}, "s": {"Trade": true, "Blocking": true}});
        let game = rpg(
            &["sH.G"],
            cast,
            json!([]),
            json!({"Shop": {"Keep Keys": keeps}}),
        );
        check(
            &game,
            &format!("press party; choose Key; choose Drop; expect amount(\"Key\") == {left}"),
        );
        assert_eq!(play(&game, "move left; choose Key").is_err(), keeps);
    }
}

#[test]
fn with_round_sales_a_shop_pays_no_fraction() {
    for (is_rounded, paid) in [(true, "2"), (false, "2.5")] {
        let cast =
            json!({"H": {"Inventory": ["Nut"]}, "s": {"Trade": true, "Blocking": true, "Ess": 9}});
        let mut sketch = Sketch::drawn(&["sH.G"], cast);
        sketch.is_format_2 = true;
        sketch.abilities = "Name,Value\nNut,5\n".to_owned();
        sketch.conditions = json!({"Shop": {"Round Sales": is_rounded}});
        check(
            &sketch.game(),
            &format!("move left; choose Nut; expect ess == {paid}"),
        );
    }
}

#[test]
fn an_enemy_stops_using_an_item_that_it_has_run_out_of() {
    let boss = json!({"Hostile": true, "HP": 30, "Attack": 0, "Speed": 0, "Inventory": ["Salve"],
        "Rules": [{"When": "turn", "Do": [{"Use": "Salve"}]}]});
    let mut sketch = Sketch::drawn(&["bH.G"], json!({"b": boss, "H": {"Attack": 5, "HP": 50}}));
    sketch.is_format_2 = true;
    sketch.abilities =
        "Name,Kind,Target,Depletion,Battle Stats\nSalve,item,ally,1,heal:5\n".to_owned();
    let rounds = "; choose Attack; press confirm; wait 200".repeat(3);
    check(
        &sketch.game(),
        &format!("move left{rounds}; expect hp(\"b0\") == 20"),
    );
}
