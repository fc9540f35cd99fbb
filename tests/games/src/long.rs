//! Games of a realistic size, for the solver.

use serde_json::{Value, json};

use crate::{Dice, Sketch, at, holding};

const SIDE: i32 = 64;
const ACTORS_A_MAP: usize = 50;

/// A chain of maps. Each has a key, a locked door before the way on, a side quest, chests, enemies and villagers. Every
/// fifth has a shop, and every tenth an inn.
pub fn long_game(maps: usize) -> Sketch {
    let mut sketch = Sketch { abilities: "Name,Kind,Value,Opens,Battle Stats\nPotion,item,5,,heal:5\nSword,equipment,30,,attack:2\n".to_owned(), ..Sketch::default() };
    let mut dice = Dice::new(1);
    sketch.place(
        "Hero",
        "m0",
        at(2, 1),
        json!({"HP": 5000, "Attack": 50, "Ess": 20}),
    );
    for number in 0..maps {
        let is_wall =
            |x, y| x == 0 || y == 0 || x == SIDE - 1 || y == SIDE - 1 || x == SIDE - 4 && y != 1;
        let row = |y| {
            (0..SIDE)
                .map(|x| if is_wall(x, y) { b'#' } else { b'.' })
                .collect()
        };
        let map = format!("m{number}");
        sketch
            .maps
            .insert(map.clone(), (0..SIDE).map(row).collect());
        sketch.abilities += &format!(
            "Key {number},key,,Lock {number},\nLock {number},lock,,,\nToken {number},item,,,\n"
        );

        let portal =
            |to: usize, x: i32| json!({"Portal": {"Map": format!("m{to}"), "X": x, "Y": 1}});
        let exit = if number + 1 == maps {
            json!({"Goal": true})
        } else {
            portal(number + 1, 2)
        };
        let mut on_the_way = vec![
            (
                "Key",
                5,
                json!({"Pickup": true, "Inventory": holding(&format!("Key {number}"), 1.0)}),
            ),
            (
                "Door",
                SIDE - 4,
                json!({"Type": "Door", "Inventory": holding(&format!("Lock {number}"), 1.0)}),
            ),
            ("Exit", SIDE - 2, exit),
        ];
        if number > 0 {
            on_the_way.push(("Back", 1, portal(number - 1, SIDE - 3)));
        }
        let others = (on_the_way.len()..ACTORS_A_MAP).enumerate();
        for (kind, x, actor) in on_the_way {
            sketch.place(&format!("{kind} {number}"), &map, at(x, 1), actor);
        }
        let mut free: Vec<_> = (1..SIDE / 2 - 3)
            .flat_map(|x| (2..SIDE / 2 - 1).map(move |y| at(2 * x, 2 * y)))
            .collect();
        for (index, _) in others {
            let cell = dice.take(&mut free).expect("a map has room");
            sketch.place(
                &format!("Actor {index} of {number}"),
                &map,
                cell,
                resident(number, index),
            );
        }
    }
    sketch
}

fn resident(map: usize, index: usize) -> Value {
    let (token, done, met) = (
        format!("Token {map}"),
        format!("done{map}"),
        format!("met_{map}_{index}"),
    );
    let talker = |rules: Value| json!({"Blocking": true, "Rules": rules});
    match index {
        0 => json!({"Pickup": true, "Inventory": holding(&token, 1.0)}),
        1 => talker(json!([
            {"When": "interact", "If": done, "Do": [{"Say": "You found it."}]},
            {"When": "interact", "If": format!("has(\"{token}\")"), "Do": [{"Take": token}, {"Set": done}, {"Earn": 10}]},
            {"When": "interact", "Do": [{"Objective": "Find the token"}]},
        ])),
        2 if map.is_multiple_of(5) => {
            json!({"Blocking": true, "Trade": true, "Inventory": [{"Name": "Potion", "Amount": 9}, {"Name": "Sword", "Amount": 1}]})
        }
        3 if map.is_multiple_of(10) => talker(json!([{"When": "interact", "Do": [
            {"Ask": "A bed?", "Choices": [{"Text": "Yes", "Do": [{"Pay": 5}, {"Heal": 999}]}, {"Text": "No"}]},
        ]}])),
        _ if index.is_multiple_of(5) => {
            json!({"Type": "Chest", "Ess": 3, "Inventory": holding("Potion", 1.0)})
        }
        _ if index % 5 == 1 => {
            json!({"Hostile": true, "HP": 5, "Ess": 2, "Rules": [{"When": "defeat", "Do": [{"Toast": "Got it"}]}]})
        }
        _ => talker(json!([
            {"When": "interact", "If": met, "Do": [{"Say": "You again."}]},
            {"When": "interact", "Do": [{"Set": met}, {"Ask": "Your name?", "Choices": [{"Text": "Pip"}, {"Text": "None"}]}]},
        ])),
    }
}

/// A room of 6×6 cells, whose gate opens once its four blocks stand on its four plates.
pub fn block_room() -> Sketch {
    let rows = [
        "H.....##", ".B..B.##", "..pp..gG", "..pp..##", ".B..B.##", "......##",
    ];
    let mut sketch = Sketch::drawn(
        &rows,
        json!({"g": {"Sealed": true}, "p": {"Plate": true, "Heavy": true}}),
    );
    let mut plates = Vec::new();
    for (index, actor) in sketch.actors.iter_mut().enumerate() {
        if actor["Plate"] == true || actor["Pushable"] == true {
            actor["Unique Name"] = format!("Thing {index}").into();
        }
        if actor["Plate"] == true {
            plates.push(format!("open(\"Thing {index}\")"));
        }
    }
    for plate in sketch
        .actors
        .iter_mut()
        .filter(|actor| actor["Plate"] == true)
    {
        plate["Rules"] =
            json!([{"When": "press", "If": plates.join(" and "), "Do": [{"Open": "g6"}]}]);
    }
    sketch
}
