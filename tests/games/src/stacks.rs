//! Tiny rooms in which actors of every kind are heaped on a few cells.

use serde_json::{Value, json};

use crate::{Dice, Sketch, at, holding};

pub fn stacked_dungeon(seed: u64) -> Sketch {
    let mut dice = Dice::new(seed);
    let rooms: [&[&str]; 4] = [
        &["H...."],
        &["H...", ".#.."],
        &["H..", "..."],
        &["H...", "#.##"],
    ];
    let rows = dice.one_of(&rooms);
    let mut sketch = Sketch::drawn(rows, json!({}));
    let mut floor = Vec::new();
    for (y, row) in (0..).zip(rows) {
        floor.extend(
            (0..)
                .zip(row.chars())
                .filter(|(_, cell)| *cell == '.')
                .map(|(x, _)| at(x, y)),
        );
    }
    let heaps: Vec<_> = (0..3).map(|_| dice.one_of(&floor)).collect();
    let mut cast = Vec::new();
    for _ in 0..2 + dice.below(4) {
        let landing = dice.one_of(&floor);
        let portal = json!({"Portal": {"Map": "hall", "X": landing.x, "Y": landing.y}});
        cast.push(dice.one_of(&[extras(), vec![portal]].concat()));
    }
    cast.insert(dice.below(cast.len() + 1), dice.one_of(&goals()));
    for (index, mut actor) in cast.into_iter().enumerate() {
        if let Some(z_index) = dice.one_of(&[None, Some(-1), Some(0), Some(1), Some(2), Some(200)])
        {
            actor["ZIndex"] = z_index.into();
        }
        sketch.place(&format!("a{index}"), "hall", dice.one_of(&heaps), actor);
    }
    sketch
}

fn rule(when: &str, condition: &str, actions: Value) -> Value {
    json!([{"When": when, "If": condition, "Do": actions}])
}

fn goals() -> Vec<Value> {
    let win = |condition| rule("interact", condition, json!([{"Win": true}]));
    vec![
        json!({"Goal": true}),
        json!({"Goal": true, "Blocking": true}),
        json!({"Goal": true, "Inventory": holding("Lock", 1.0)}),
        json!({"Rules": win("f")}),
        json!({"Rules": win("1"), "Blocking": true}),
    ]
}

fn extras() -> Vec<Value> {
    let (key, lock) = (holding("Key", 1.0), holding("Lock", 1.0));
    let set = |flag| json!([{"Set": flag, "To": 1}]);
    let talk = json!([{"Say": "Hm."}]);
    vec![
        json!({"Blocking": true}),
        json!({"Type": "Door"}),
        json!({"Type": "Door", "Inventory": lock}),
        json!({"Inventory": lock}),
        json!({"Pickup": true, "Inventory": key}),
        json!({"Type": "Body Bag", "Inventory": key}),
        json!({"Type": "Chest", "Inventory": key}),
        json!({"Hostile": true, "HP": 1, "Attack": 0, "Inventory": key}),
        json!({"Pushable": true}),
        json!({"Rules": rule("interact", "1", set("f"))}),
        json!({"Rules": rule("interact", "1", set("f")), "Blocking": true}),
        json!({"Rules": rule("step", "1", set("f"))}),
        json!({"Rules": rule("interact", "1", set("g"))}),
        json!({"Rules": rule("interact", "not met", set("met")), "Blocking": true}),
        json!({"Rules": rule("interact", "g", talk.clone()), "Blocking": true}),
        json!({"Rules": rule("interact", "1", talk)}),
        json!({"Rules": rule("interact", "1", json!([{"Remove": "a0"}]))}),
        json!({"Rules": rule("interact", "not g", json!([{"Set": "g", "To": 1}, {"Give": "Key"}]))}),
    ]
}
