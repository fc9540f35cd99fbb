//! The state of a run, as `dungeon run` prints it.

use dungeon_content::language::Wording;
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
    /// and any open `dialogue` and `menu`. Format 2 adds the `party`, the `quests`, the `music` and any open `puzzle`.
    pub fn report(&self) -> Json {
        let is_later = self.world.format == dungeon_content::Format::Two;
        let mut actors = serde_json::Map::new();
        for (index, actor) in self
            .state
            .actors
            .iter()
            .enumerate()
            .filter(|(_, actor)| !actor.is_removed)
        {
            actors.entry(self.name(ActorId(index))).or_insert_with(|| {
                let mut own = json!({
                    "Map": actor.map.map(|map| self.play_map(map).name.as_str()),
                    "X": actor.map.map(|_| actor.position.x),
                    "Y": actor.map.map(|_| actor.position.y),
                    "Facing": actor.facing.name(),
                    "HP": actor.hp,
                    "Ess": actor.ess,
                    "Open": actor.is_open,
                    "Inventory": actor.inventory,
                });
                if is_later {
                    let standing = self.standing_of(ActorId(index));
                    own["Level"] = json!(standing.level);
                    own["Experience"] = json!(standing.experience);
                    own["MP"] = json!(standing.mp);
                    own["States"] = json!(actor.states);
                    own["Values"] = json!(actor.values);
                }
                own
            });
        }
        let mut report = json!({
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
            "dialogue": self.speech(),
            "menu": self.menu().map(|menu| json!({"rows": menu.rows, "cursor": menu.cursor})),
        });
        if is_later {
            report["party"] = self
                .party()
                .iter()
                .map(|member| self.name(*member))
                .collect();
            report["quests"] = json!(self.quests());
            report["music"] = json!(self.music());
        }
        if let Some(puzzle) = self.puzzle() {
            let stuck = puzzle.board().cells().map(|(at, _)| at);
            report["puzzle"] = json!({
                "charges": puzzle.charges(),
                "needed": puzzle.charges_needed(),
                "piece": Vec::from_iter(puzzle.piece().cells()),
                "stuck": Vec::from_iter(stuck),
            });
        }
        report
    }

    /// The [`Self::report`], with what the player is `shown` of any dialogue and menu.
    #[doc(hidden)]
    pub fn report_in(&self, wording: &Wording) -> Json {
        let mut report = self.report();
        if let Some(speech) = self.speech() {
            report["dialogue"]["shown"] = self.translate(&speech.text, wording).into();
        }
        if let Some(menu) = self.menu() {
            let labels = menu.rows.iter().map(|row| self.label_of(row, wording));
            report["menu"]["shown"] = labels.collect();
        }
        report
    }
}
