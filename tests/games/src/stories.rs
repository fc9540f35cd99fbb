//! Games for trying out rules, on the map of `two_rooms`.

use dungeon_content::Stored;
use serde_json::{Value, json};

use crate::cast;

/// The `abilities.csv` of [`story`].
pub const STORY_ABILITIES: &str = "Name,Kind,Stack,Target,Cooldown,Battle Stats,Opens
Jam,item,1
Berry,item
Jar,item
Lock,lock
Key,key,,,,,Lock
Flash,ability,,burst,40,damage:0 stun:1 scare:90 light:1 range:1
Hook,ability,,line,20,range:5";

/// The Hero at 1, 2, at the left end of a clear row that runs to 7, 2, and these others.
pub fn story(hero: Value, others: Value, conditions: Value) -> Stored {
    let mut actors =
        vec![json!({"Unique Name": "Hero", "X": 1, "Y": 2, "Facing": "right", "HP": 3})];
    actors[0]
        .as_object_mut()
        .unwrap()
        .extend(hero.as_object().unwrap().clone());
    actors.extend(others.as_array().unwrap().clone());
    cast(
        json!(actors),
        STORY_ABILITIES,
        &[("conditions.json", conditions.to_string().into_bytes())],
    )
}

/// A game of format 2 with two maps. Left of the Hero is Wren, who joins, brings experience and lays the floor to a
/// portal at the right. Past that, a Rat guards the Goal.
pub fn chapter() -> Stored {
    let actions = json!([{"Join": "self"}, {"Gain": 10}, {"Roll": "die", "To": 100}, {"Set Tile": "floor", "Layer": "ground", "At": {"X": 2, "Y": 0}}]);
    let cast = json!({
        "H": {"Growth": {"Attack": 2}},
        "w": {"Unique Name": "Wren", "Blocking": true, "Rules": [{"When": "interact", "Do": actions}]},
        "p": {"Portal": {"Map": "cellar", "X": 0, "Y": 0}},
        "r": {"Unique Name": "Rat", "Hostile": true, "HP": 9, "Drops": {"Gem": 50}},
    });
    let mut sketch = crate::Sketch::drawn(&["wH#p|..rG"], cast);
    sketch.is_format_2 = true;
    sketch.game()
}

/// With a Cook just ahead of the Hero, who does this when spoken to.
pub fn cook(actions: Value, others: Value) -> Stored {
    let cook = json!({"Unique Name": "Cook", "X": 2, "Y": 2, "Blocking": true, "Rules": [{"When": "interact", "Do": actions}]});
    story(
        json!({}),
        json!([&[cook], others.as_array().unwrap().as_slice()].concat()),
        json!({}),
    )
}
