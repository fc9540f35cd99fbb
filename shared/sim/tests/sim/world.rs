//! Actors that move, pushing, auto-walk among them, and player saves.

use dungeon_sim::{Action, Game, Input, Save, SaveError};
use dungeon_test_games::*;
use serde_json::{Value, json};

/// The Hero stands at 1, 1.
fn hall(others: Value) -> dungeon_content::Stored {
    let hero = json!({"Unique Name": "Hero", "X": 1, "Y": 1});
    cast(
        [hero]
            .iter()
            .chain(others.as_array().unwrap())
            .cloned()
            .collect(),
        "Name\nGem\n",
        &[],
    )
}

fn place(game: &Game, actor: &str) -> (i64, i64) {
    let actor = &game.report()["actors"][actor];
    (actor["X"].as_i64().unwrap(), actor["Y"].as_i64().unwrap())
}

#[test]
fn a_pushable_actor_goes_as_far_as_the_wall() {
    let game = play(
        &hall(json!([{"Unique Name": "Crate", "X": 2, "Y": 1, "Pushable": true}])),
        "move right 3; expect x == 2",
    )
    .unwrap();
    assert_eq!(place(&game, "Crate"), (3, 1));
}

#[test]
fn a_chaser_comes_only_on_sight_and_a_coward_keeps_away() {
    let game = hall(
        json!([{"Unique Name": "Hound", "X": 5, "Y": 1, "Hostile": true, "Movement": "chase"}]),
    );
    play(
        &game,
        r#"wait 200; expect mode == "world"; walk-to 4 2; wait 60; expect mode == "battle""#,
    )
    .unwrap();
    let game = play(
        &hall(json!([{"Unique Name": "Mouse", "X": 2, "Y": 2, "Movement": "flee", "Sight": 3}])),
        "wait 200",
    )
    .unwrap();
    assert_eq!(place(&game, "Mouse"), (3, 3));
}

#[test]
fn auto_walk_gets_through_a_gap_that_a_patrol_and_a_wanderer_keep_crossing() {
    let game = hall(json!([
        {"Unique Name": "Guard", "X": 3, "Y": 2, "Blocking": true, "Movement": "patrol", "Path": [{"X": 3, "Y": 1}, {"X": 3, "Y": 3}]},
        {"Unique Name": "Stray", "X": 6, "Y": 1, "Blocking": true, "Movement": "wander"},
    ]));
    for seed in 0..20 {
        let steps = format!(
            "seed {seed}; wait {}; walk-to 7 2; walk-to 1 3; expect x == 1 and y == 3",
            seed * 3
        );
        assert_eq!(
            play(&game, &steps).unwrap().hash(),
            play(&game, &steps).unwrap().hash()
        );
    }
}

#[test]
fn a_follower_steps_where_the_leader_stood() {
    assert_eq!(
        place(
            &play(
                &hall(json!([{"Unique Name": "Mate"}])),
                "move right 2; move down"
            )
            .unwrap(),
            "Mate"
        ),
        (3, 1)
    );
}

#[test]
fn a_save_loads_by_id_in_a_game_that_has_changed_since() {
    let gem = |name: &str, id: &str, x: i32| json!({"Unique Name": name, "Id": id, "X": x, "Y": 1, "Pickup": true, "Inventory": [{"Name": "Gem", "Amount": 0.3}]});
    let old = hall(json!([
        gem("Near", "a", 2),
        gem("Cut", "b", 3),
        gem("Far", "c", 5)
    ]));
    let bytes = play(
        &old,
        "set fed 2.5; move right 2; move down; press pause; choose Save",
    )
    .unwrap()
    .last_save()
    .unwrap()
    .to_bytes();

    let mut game = Game::new(
        hall(json!([
            gem("New", "d", 7),
            gem("Far", "c", 6),
            gem("Renamed", "a", 2)
        ]))
        .content(),
        0,
    )
    .unwrap();
    game.show_title();
    game.offer_save(Save::from_bytes(&bytes).unwrap());
    game.tick(&[Input::Press(Action::Confirm)]);
    let state = game.report();
    assert_eq!(
        [
            place(&game, "Hero"),
            place(&game, "Far"),
            place(&game, "New")
        ],
        [(3, 2), (6, 1), (7, 1)]
    );
    assert_eq!(
        json!([
            state["actors"]["Renamed"],
            state["actors"]["Hero"]["Inventory"][0]["Amount"],
            state["flags"]["fed"]
        ])
        .to_string(),
        "[null,0.6,2.5]"
    );

    assert!((0..bytes.len()).step_by(7).all(|length| matches!(
        Save::from_bytes(&bytes[..length]),
        Err(SaveError::Damaged(_))
    )));
    assert_eq!(
        Save::from_bytes(br#"{"Version": 2}"#),
        Err(SaveError::Newer)
    );
}

#[test]
fn a_click_on_a_body_bag_walks_there_and_opens_it() {
    let mut game = play(
        &hall(json!([{"Unique Name": "Bag", "X": 3, "Y": 2, "Type": "Body Bag"}])),
        "",
    )
    .unwrap();
    game.tick(&[Input::Visit(at(3, 2))]);
    for _ in 0..40 {
        game.tick(&[]);
    }
    assert_eq!(
        (game.position(), game.mode()),
        (at(3, 2), dungeon_sim::Mode::Shop)
    );
}

#[test]
fn a_friend_that_corners_the_party_changes_places_with_it() {
    let game = hall(
        json!([{"Unique Name": "Post", "X": 1, "Y": 2, "Blocking": true}, {"Unique Name": "Dog", "X": 3, "Y": 1, "Blocking": true, "Movement": "chase"}]),
    );
    play(&game, "wait 60; move right; expect x == 2").unwrap();
}

#[test]
fn a_patrol_passes_over_a_point_in_a_wall() {
    let game = hall(
        json!([{"Unique Name": "Guard", "X": 5, "Y": 1, "Movement": "patrol", "Path": [{"X": 4, "Y": 1}, {"X": 7, "Y": 3}]}]),
    );
    assert_eq!(place(&play(&game, "wait 200").unwrap(), "Guard"), (7, 3));
}

#[test]
fn a_crate_buries_no_pickup_and_a_pickups_ess_is_taken() {
    let game = hall(
        json!([{"Unique Name": "Crate", "X": 2, "Y": 1, "Pushable": true}, {"Unique Name": "Coins", "X": 3, "Y": 1, "Pickup": true, "Ess": 5}]),
    );
    play(
        &game,
        "move right; expect x == 1; walk-to 3 1; expect ess == 5",
    )
    .unwrap();
}

#[test]
fn any_input_leaves_the_starter_game_playable_and_its_saves_loadable() {
    use proptest::prelude::*;
    let starter = sample_game("catacombs");
    let input = prop_oneof![
        prop::sample::select(Action::ALL.to_vec()).prop_map(Input::Press),
        prop::sample::select(Action::ALL.to_vec()).prop_map(Input::Release),
        (0..8usize).prop_map(Input::Choose),
        (-1..28, -1..18).prop_map(|(x, y)| Input::Visit(at(x, y))),
    ];
    let starts = ["", r#"walk-to "Merchant""#, r#"walk-to "Skeleton 1""#]
        .map(|steps| play(&starter, steps).unwrap());
    let run = property_runner(24).run(
        &(0..starts.len(), prop::collection::vec((input, 0..40), 200)),
        |(start, inputs)| {
            let mut game = starts[start].clone();
            for (input, wait) in inputs {
                game.tick(&[input]);
                for _ in 0..wait {
                    game.tick(&[]);
                }
                prop_assert!(
                    game.menus()
                        .iter()
                        .all(|menu| menu.cursor < menu.rows.len())
                );
                prop_assert!(game.map().1.size().contains(game.position()));
            }
            prop_assert!(
                game.last_save()
                    .is_none_or(|save| Save::from_bytes(&save.to_bytes()).as_ref() == Ok(save))
            );
            Ok(())
        },
    );
    run.unwrap();
}
