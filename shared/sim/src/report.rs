//! The state of a run, as `dungeon run` prints it.

use serde_json::{Value as Json, json};

use crate::{ActorId, Game, Mode};

impl Game {
    /// Equal for two runs exactly when their states are.
    pub fn hash(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        serde_json::to_writer(&mut hasher, &self.state)
            .expect("the state has only text keys, and a hasher takes any bytes");
        hasher.finalize().to_hex()[..32].to_owned()
    }

    /// `tick`, `mode`, `map`, `x`, `y`, `won`, `hash`, `flags`, the `actors` that have not been removed, the `objective`,
    /// and any open `dialogue` and `menu`.
    pub fn report(&self) -> Json {
        let mut actors = serde_json::Map::new();
        for (index, actor) in self
            .state
            .actors
            .iter()
            .enumerate()
            .filter(|(_, actor)| !actor.is_removed)
        {
            actors.entry(self.name(ActorId(index))).or_insert_with(|| {
                json!({
                    "Map": actor.map.map(|map| self.world.map(map).name.as_str()),
                    "X": actor.map.map(|_| actor.position.x),
                    "Y": actor.map.map(|_| actor.position.y),
                    "Facing": actor.facing.name(),
                    "HP": actor.hp,
                    "Ess": actor.ess,
                    "Open": actor.is_open,
                    "Inventory": actor.inventory,
                })
            });
        }
        json!({
            "tick": self.ticks(),
            "mode": self.mode(),
            "map": self.map().0.as_str(),
            "x": self.position().x,
            "y": self.position().y,
            "won": self.mode() == Mode::Won,
            "hash": self.hash(),
            "flags": self.state.flags.values().map(|(name, value)| (name.clone(), json!(value))).collect::<Json>(),
            "actors": actors,
            "objective": self.objective(),
            "dialogue": self.speech().map(|speech| json!({"speaker": speech.speaker, "text": speech.text})),
            "menu": self.menu().map(|menu| json!({"rows": menu.rows, "cursor": menu.cursor})),
        })
    }
}
