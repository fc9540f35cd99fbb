//! The twisting puzzle as a lock. Its own rules are tested beside them.

use dungeon_content::Direction;
use dungeon_sim::puzzle::Autoplay;
use dungeon_sim::{Action, Input, Mode, Script, Timeline, Verdict};

use super::solving::solved;
use super::*;

fn lock(charges: u32, on_win: Value, on_giving_up: Value) -> Value {
    let puzzle = json!({"Puzzle": "twist", "Charges": charges, "Do": on_win, "Else": on_giving_up});
    doing(json!([puzzle, {"Set": "tries", "To": "tries + 1"}]))
}

fn vault(hero: Value, conditions: Value) -> Stored {
    let harvest = json!([{"Give": "Gem", "Amount": 3}, {"Give": "Key"}]);
    let cast = json!({"H": hero, "l": lock(2, harvest, json!([{"Set": "quit"}]))});
    rpg(&["lH.DG"], cast, json!([]), conditions)
}

#[test]
fn a_win_gives_the_harvest_once_and_at_once_however_long_it_is_shown() {
    let steps = "move left; expect mode == \"puzzle\"; solve-puzzle; expect amount(\"Gem\") == 3 and tries == 1 and not quit; \
        wait 400; expect amount(\"Gem\") == 3 and mode == \"world\"";
    let hashes = [0, 5].map(|seconds| {
        let game = vault(json!({}), json!({"Twist": {"Harvest Time": seconds}}));
        check(&game, steps).hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_harvest_that_a_full_bag_has_no_room_for_lies_at_the_partys_feet() {
    let mut sketch = Sketch::drawn(
        &["lH.DG"],
        json!({
            "H": {"Inventory": Vec::from_iter((0..14).map(|index| format!("Junk {index}")))},
            "l": lock(1, json!([{"Give": "Gem", "Amount": 3}, {"Give": "Key"}]), json!([])),
        }),
    );
    sketch.is_format_2 = true;
    sketch
        .abilities
        .extend((0..14).map(|index| format!("Junk {index},item,,\n")));
    let game = sketch.game();
    let won =
        "move left; solve-puzzle; expect amount(\"Gem\") == 3 and not has(\"Key\") and tries == 1";
    let report = check(&game, won).report();
    let bags = report["actors"]
        .as_object()
        .unwrap()
        .iter()
        .filter(|(name, _)| name.starts_with("Body Bag"));
    let bags: Vec<_> = bags
        .map(|(_, bag)| (&bag["X"], &bag["Inventory"]))
        .collect();
    assert_eq!(bags, [(&json!(1), &json!([{"Name": "Key", "Amount": 1}]))]);
    solved(&game, Verdict::Winnable);
}

#[test]
fn pausing_holds_the_piece_and_giving_up_runs_else() {
    let game = vault(json!({}), json!({}));
    let piece = |steps: &str| check(&game, steps).report()["puzzle"]["piece"].clone();
    assert_ne!(piece("move left"), piece("move left; wait 100"));
    assert_eq!(
        piece("move left"),
        piece("move left; press cancel; wait 100; choose Resume")
    );
    check(
        &game,
        "move left; press pause; choose \"Give up\"; expect quit and tries == 1 and not has(\"Gem\")",
    );
    assert!(play(&game, "press pause; choose \"Give up\"").is_err());
    assert!(play(&game, "solve-puzzle").is_err_and(|error| error.contains("no puzzle")));
}

#[test]
fn skipping_a_scene_stops_at_its_puzzle() {
    let cast = json!({"l": doing(json!([{"Wait": 100}, {"Puzzle": "twist"}]))});
    let game = rpg(&["lH.G"], cast, json!([]), json!({}));
    let opened = check(
        &game,
        "move left; press cancel; wait 5; expect mode == \"puzzle\"",
    );
    assert_eq!(opened.report()["puzzle"]["needed"], 4);
}

#[test]
fn a_run_with_a_puzzle_rewinds_to_any_moment_and_is_recorded_as_a_playtest() {
    let game = vault(json!({}), json!({}));
    let mut timeline = Timeline::new(Game::new(game.content(), 0).unwrap());
    let (mut autoplay, mut hashes) = (Autoplay::default(), Vec::new());
    let mut next = Some(Action::Move(Direction::Left));
    while hashes.is_empty() || timeline.game().mode() == Mode::Puzzle {
        timeline.tick(&Vec::from_iter(
            next.into_iter()
                .flat_map(|own| [Input::Press(own), Input::Release(own)]),
        ));
        hashes.push(timeline.game().hash());
        next = timeline
            .game()
            .puzzle()
            .and_then(|puzzle| autoplay.next(puzzle));
    }
    let script = timeline.record("", game.content()).unwrap();
    assert!(
        script.contains("solve-puzzle") && script.contains("amount(\"Gem\") == 3"),
        "{script}"
    );
    script
        .parse::<Script>()
        .unwrap()
        .play(game.content())
        .unwrap();
    for moment in (1..=hashes.len()).rev().step_by(7) {
        timeline.seek(moment as u64);
        assert_eq!(timeline.game().hash(), hashes[moment - 1]);
    }
}

#[test]
fn the_solver_takes_it_as_won_and_says_so_and_its_script_wins_it() {
    let solution = solved(&vault(json!({}), json!({})), Verdict::Winnable);
    assert!(solution.assumes.contains("puzzles are won"));
    assert!(solution.script.unwrap().contains("solve-puzzle"));
    assert!(solution.dead_ends.is_empty());

    let with = |on_win, on_giving_up| {
        rpg(
            &["lH.DG"],
            json!({"l": lock(1, on_win, on_giving_up)}),
            json!([]),
            json!({}),
        )
    };
    let key = json!([{"Give": "Key"}]);
    solved(
        &with(json!([{"Give": "Gem"}]), json!([])),
        Verdict::Unwinnable,
    );
    let by_giving_up = solved(&with(json!([]), key.clone()), Verdict::Winnable);
    assert!(by_giving_up.script.unwrap().contains("Give up"));
    let one_try = solved(&with(key, json!([{"Remove": "self"}])), Verdict::Winnable);
    assert!(
        one_try.dead_ends[0].cause.contains("Give up"),
        "{:?}",
        one_try.dead_ends
    );
}

#[test]
fn charges_that_no_puzzle_can_have_are_named() {
    let with = |charges: Value| {
        let cast = json!({"l": doing(json!([{"Puzzle": "twist", "Charges": charges}]))});
        rpg(&["lH.G"], cast, json!([]), json!({}))
    };
    for charges in [json!(0), json!(7), json!(1.5)] {
        assert!(problems(&with(charges)).concat().contains("from 1 to 6"));
    }
    assert!(
        play(&with("x + 9".into()), "move left").is_err_and(|error| error.contains("from 1 to 6"))
    );
}

#[test]
fn a_harvest_of_many_bags_is_all_there_and_follows_a_teleport() {
    let harvest = json!([{"Give": "Nut", "Amount": 90}, {"Teleport": {"X": 3, "Y": 0}}]);
    let mut sketch = Sketch::drawn(&["lH#.G"], json!({"l": lock(1, harvest, json!([]))}));
    sketch.is_format_2 = true;
    sketch.abilities = "Name,Stack\nNut,2\n".to_owned();
    let game = check(
        &sketch.game(),
        "move left; solve-puzzle; expect amount(\"Nut\") == 30",
    );
    let bags = game.actors_in_view().filter(|own| own.is_body_bag);
    let bags: Vec<_> = bags
        .map(|own| (own.area.origin.x, own.inventory.len()))
        .collect();
    assert_eq!(bags, [(3, 15), (3, 15)]);
}

#[test]
fn the_solver_gets_past_a_puzzle_that_comes_again_until_it_is_given_up() {
    let again =
        json!({"While": "1", "Do": [{"Puzzle": "twist", "Charges": 1, "Else": [{"Stop": true}]}]});
    let cast = json!({"p": {"Rules": [{"When": "enter", "Do": [again]}]}});
    solved(
        &rpg(&["Hp.G"], cast, json!([]), json!({})),
        Verdict::Winnable,
    );
}

#[test]
fn what_a_boss_gives_is_not_lost_to_full_bags_either() {
    let boss = doing(json!([{"Battle": "self", "Do": [{"Give": "Key"}]}]));
    let junk = Vec::from_iter((0..15).map(|index| format!("Junk {index}")));
    let mut sketch = Sketch::drawn(
        &["bH.DG"],
        json!({"b": boss, "H": {"Attack": 99, "Inventory": junk}}),
    );
    sketch.is_format_2 = true;
    sketch
        .abilities
        .extend(junk.iter().map(|name| format!("{name},item,,\n")));
    let game = check(
        &sketch.game(),
        "move left; choose Attack; press confirm; wait 100",
    );
    let mut bags = game.actors_in_view().filter(|own| own.is_body_bag);
    assert!(bags.any(|bag| bag.inventory.iter().any(|slot| &*slot.name == "Key")));
}

#[test]
fn a_harvest_too_large_for_twenty_bags_loses_nothing() {
    let harvest = json!([{"Give": "Nut", "Amount": 1000}]);
    let mut sketch = Sketch::drawn(&["lH#.G"], json!({"l": lock(1, harvest, json!([]))}));
    sketch.is_format_2 = true;
    sketch.abilities = "Name,Stack\nNut,1\n".to_owned();
    let game = check(
        &sketch.game(),
        "move left; solve-puzzle; expect amount(\"Nut\") == 15",
    );
    let bags = game.actors_in_view().filter(|own| own.is_body_bag);
    let lying: u64 = bags
        .flat_map(|bag| bag.inventory)
        .map(|slot| slot.amount.shown())
        .sum();
    assert_eq!(lying, 985);
}

#[test]
fn the_pieces_do_not_depend_on_what_the_lock_is_called() {
    let boards = ["l", "k"].map(|letter| {
        let cast = json!({letter: lock(4, json!([]), json!([]))});
        let game = rpg(&[&format!("{letter}H.G")], cast, json!([]), json!({}));
        let steps = format!("move left{}", "; press confirm; wait 60".repeat(5));
        check(&game, &steps).report()["puzzle"].clone()
    });
    assert!(boards[0].is_object() && boards[0] == boards[1]);
}
