//! Shops, chests and Body Bags.

use std::collections::BTreeMap;

use dungeon_content::{Decimal, Stored};
use dungeon_sim::{Action, Event, Game, Input, Mode};
use dungeon_test_games::*;
use proptest::prelude::*;
use serde_json::{Value, json};

const ABILITIES: &str = "Name,Value,Stack\nGem,12,2\nDust,0.333333,\nOre,2.5,0.75\n";

fn slots(held: &[(&str, f64)]) -> Value {
    held.iter()
        .map(|(name, amount)| json!({"Name": name, "Amount": amount}))
        .collect()
}

fn market(ours: &[(&str, f64)], ess: u32, theirs: &[(&str, f64)], is_free: bool) -> Stored {
    let shop = json!({"Unique Name": "Shop", "X": 2, "Y": 1, "Trade": true, "Purge": is_free, "Blocking": true, "Ess": 8, "Inventory": slots(theirs)});
    let mate = json!({"Unique Name": "Mate", "Inventory": slots(&[("Gem", 2.0); 15])});
    cast(
        json!([{"Unique Name": "Hero", "X": 1, "Y": 1, "Ess": ess, "Inventory": slots(ours)}, mate, shop]),
        ABILITIES,
        &[],
    )
}

/// In millionths, with Ess under its own name.
fn totals(game: &Game) -> BTreeMap<String, i64> {
    let mut totals = BTreeMap::new();
    for actor in game.actors_in_view() {
        let slots = actor
            .inventory
            .iter()
            .map(|slot| (&*slot.name, slot.amount));
        for (name, amount) in slots.chain([("Ess", actor.ess)]) {
            *totals.entry(name.to_owned()).or_default() += Decimal::from(amount).millionths();
        }
    }
    totals
}

#[test]
fn a_shop_sells_a_unit_or_what_is_left_and_buys_at_its_rate() {
    let game = market(&[("Dust", 1.0)], 20, &[("Gem", 1.25)], false);
    play(
        &game,
        r#"move right; choose Gem; expect ess == 8; choose Gem; expect ess == 5 and amount("Gem", "Hero") == 1.25; choose Dust; expect ess == 5.166666"#,
    )
    .unwrap();
    let rows = &play(&game, "move right").unwrap().menus()[0].rows;
    assert_eq!(rows[0].detail, "×2  ·  12 Ess");
}

#[test]
fn a_full_bag_or_a_short_purse_changes_nothing_and_says_why() {
    for (ours, ess, reason) in [
        (&[("Gem", 2.0); 15][..], 99, "No room for Gem"),
        (&[], 11, "Gem costs 12 Ess, and Hero has 11 Ess"),
    ] {
        let mut game = play(&market(ours, ess, &[("Gem", 1.0)], false), "move right").unwrap();
        let before = game.report()["actors"].clone();
        assert_eq!(
            game.tick(&[Input::Choose(0)]),
            [Event::Refused(reason.to_owned())]
        );
        assert_eq!(game.report()["actors"], before);
    }
}

#[test]
fn no_transfer_makes_or_loses_any_amount_or_ess() {
    let bag = || {
        prop::collection::vec(
            (
                prop::sample::select(vec!["Gem", "Dust", "Ore"]),
                (1..3000u32).prop_map(|count| f64::from(count) / 1000.0),
            ),
            0..16,
        )
    };
    let cases = (
        bag(),
        0..40u32,
        bag(),
        any::<bool>(),
        prop::collection::vec(0..1000usize, 80),
    );
    let changed = std::cell::Cell::new(0);
    let run = property_runner(48).run(&cases, |(ours, ess, theirs, is_free, choices)| {
        let mut game = play(&market(&ours, ess, &theirs, is_free), "move right").unwrap();
        let (before, start) = (totals(&game), game.report()["actors"].clone());
        for choice in choices {
            let input = match game.menus().last() {
                None => Input::Press(if choice % 2 == 0 {
                    Action::Confirm
                } else {
                    Action::Party
                }),
                Some(_) if choice % 9 == 0 && game.mode() == Mode::Party => {
                    Input::Press(Action::Cancel)
                }
                // Using an item is no transfer.
                Some(menu) if menu.rows[choice % menu.rows.len()].label == "Use" => continue,
                Some(menu) => Input::Choose(choice % menu.rows.len()),
            };
            game.tick(&[input]);
            prop_assert_eq!(&totals(&game), &before);
            prop_assert!(
                game.actors_in_view()
                    .all(|actor| actor.inventory.len() <= 15
                        && actor.inventory.iter().all(|slot| !slot.amount.is_zero()))
            );
        }
        changed.set(changed.get() + u32::from(game.report()["actors"]["Shop"] != start["Shop"]));
        Ok(())
    });
    run.unwrap();
    assert!(changed.get() > 36, "only {} cases traded", changed.get());
}

#[test]
fn a_shop_that_sets_no_ess_can_always_pay() {
    let actors = json!([{"Unique Name": "Hero", "X": 1, "Y": 1, "Inventory": slots(&[("Gem", 1.0)])}, {"Unique Name": "Shop", "X": 2, "Y": 1, "Trade": true, "Blocking": true}]);
    play(
        &cast(actors, ABILITIES, &[]),
        "move right; choose Gem; expect ess == 6",
    )
    .unwrap();
}
