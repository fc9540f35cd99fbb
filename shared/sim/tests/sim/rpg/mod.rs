//! What format 2 adds to play: own values, the party, levels, states, saves and changed tiles.

mod battles;
mod blocks;
mod puzzle;
mod saves;
mod solving;

use dungeon_content::Stored;
use dungeon_sim::Game;
use dungeon_test_games::*;
use serde_json::{Value, json};

const ABILITIES: &str = "Name,Kind,Value,Opens,Target,Battle Stats
Key,key,4,Lock,,
Lock,lock,,,,
Gem,item,10,,,
Sword,equipment,5,,,attack:6
Fire,ability,,,enemy,damage:1 element:fire mp:2
Mend,ability,,,self,heal:6
Sting,ability,,,enemy,state:Venom turns:2
Bomb,item,,,enemy,damage:50
Ether,item,,,self,restore:3
";

/// A game of format 2, drawn as [`Sketch::drawn`] says. `offstage` are actors on no map.
fn rpg(rows: &[&str], cast: Value, offstage: Value, conditions: Value) -> Stored {
    let mut sketch = Sketch::drawn(rows, cast);
    sketch.is_format_2 = true;
    sketch.abilities = ABILITIES.to_owned();
    sketch.actors.extend(offstage.as_array().unwrap().clone());
    sketch.actors.push(json!({"Unique Name": "Venom", "Granter": true, "Attack": 2, "Rules": [{"When": "turn", "Do": [{"Hurt": 5, "Actor": "self"}]}]}));
    sketch.conditions = conditions;
    sketch.game()
}

/// Someone in the way, who does this when spoken to.
fn doing(actions: Value) -> Value {
    json!({"Blocking": true, "Rules": [{"When": "interact", "Do": actions}]})
}

#[track_caller]
fn check(game: &Stored, steps: &str) -> Game {
    play(game, steps).unwrap_or_else(|error| panic!("{error}, of {steps}"))
}
